//! The renderer's whole input for one frame, as plain values. Colours are linear.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::shader::shader_struct;
use super::static_batch::HiddenProps;
use super::{
    Entities, ImageIntensifier, LightVolume, MeshInstance, RenderView, Size, SkyRadiance,
    StaticBatch, Thumbnails, WindSway,
};
use crate::base::Aabb;
use crate::profile::{CpuStageTimes, FrameStart, FrameView};
use crate::settings::GraphicsSettings;

pub const MAX_VIEWPORTS: usize = 4;

#[derive(Default)]
pub struct Frame {
    pub size: Size,
    /// Each local player has a viewport. While the game loads there is none.
    pub viewports: Vec<ViewportFrame>,
    /// The small pictures that the overlay shows.
    pub thumbnails: Thumbnails,
    pub overlay: UiDrawData,
    /// The CPU time that went into the frame before the renderer got it.
    pub stages: CpuStageTimes,
    /// Only a frame of the game loop has a start, and so takes the threads' spans into its sample.
    pub start: Option<FrameStart>,
    /// The view is passed on to the frame's sample.
    pub view: Option<FrameView>,
    /// The time since the previous frame began.
    pub interval_ms: f32,
}

/// What one player sees.
#[derive(Default)]
pub struct ViewportFrame {
    /// The viewport's top left pixel on the screen.
    pub origin: [u32; 2],
    pub size: Size,
    /// Dynamic resolution draws the world smaller by this fraction along each side.
    pub resolution_cut: f32,
    /// The radius that a scope's lens has or would have, in pixels. It is always centred.
    pub lens_radius: f32,
    /// The time that animates waves, rain and grain.
    pub seconds: f32,
    /// The wind's velocity, in metres a second.
    pub wind: Vec3,
    pub sway: WindSway,
    pub sky: SkyRadiance,
    /// The HDR colour is multiplied by this before tone mapping.
    pub brightness: f32,
    pub view: RenderView,
    pub scope: Option<ScopeEffect>,
    pub hallucination: Option<HallucinationEffect>,
    /// All that can move. What never does is in the `StaticScene`.
    pub entities: Entities,
    pub static_batches: Vec<Arc<StaticBatch>>,
    pub hidden_props: HiddenProps,
    pub sprites: Vec<EffectSprite>,
    pub lights: Vec<PunctualLight>,
    pub beams: Vec<LightBeam>,
    /// Instances name these by `LightVolumeId`. One that is missing counts as the open air.
    pub light_volumes: Vec<Option<LightVolume>>,
    pub viewmodel: ViewmodelLayer,
    /// The name of a pass whose output replaces the final image.
    pub inspected_pass: Option<String>,
    pub comparison: Option<ComparisonSide>,
}

/// One side of a split view, which draws the whole screen with its own settings and shows a part of it.
#[derive(Clone, Debug)]
pub struct ComparisonSide {
    pub graphics: GraphicsSettings,
    pub columns: Range<u32>,
}

/// The frame's lists keep this capacity, so that a fight allocates nothing.
pub(super) const RESERVED_SPRITES: usize = 4096;
pub(super) const RESERVED_PARTS: usize = 1024;
const RESERVED_BEAMS: usize = 8;

impl ViewportFrame {
    /// Empties the frame's lists, and keeps their memory.
    pub fn clear(&mut self) {
        fn reset<T>(list: &mut Vec<T>, capacity: usize) {
            list.clear();
            list.reserve(capacity);
        }
        self.entities.clear();
        reset(&mut self.viewmodel.parts, RESERVED_PARTS);
        reset(&mut self.sprites, RESERVED_SPRITES);
        reset(&mut self.viewmodel.sprites, RESERVED_SPRITES);
        reset(&mut self.lights, RESERVED_PARTS);
        reset(&mut self.light_volumes, RESERVED_PARTS);
        reset(&mut self.beams, RESERVED_BEAMS);
        self.static_batches.clear();
    }

    /// Returns the point that a scope or any other zoom is aimed at.
    pub fn focus(&self) -> Option<Vec3> {
        self.scope_focus().map(|(_, focus)| focus).or(self.view.focus)
    }

    pub(super) fn has_light_volume(&self, instance: &MeshInstance) -> bool {
        let index = (instance.light_volume.0 as usize).checked_sub(1);
        index.and_then(|index| self.light_volumes.get(index)).is_some_and(Option::is_some)
    }

    pub(super) fn own_graphics(&self) -> Option<GraphicsSettings> {
        self.comparison.as_ref().map(|side| side.graphics)
    }

    /// Turns off the effects that would distort a debug view's false colours.
    pub fn remove_filters(&mut self) {
        self.hallucination = None;
        if let Some(scope) = &mut self.scope {
            scope.glass = None;
        }
        self.view.intensifier = None;
        if let Some(ScopeEffect { rendering: ScopeRendering::Dual(lens), .. }) = &mut self.scope {
            lens.intensifier = None;
        }
    }

    /// Returns how the scope is rendered, if it is fully raised.
    pub(super) fn raised_scope(&self) -> Option<&ScopeRendering> {
        let scope = self.scope.as_ref()?;
        let is_raised = scope.strength == 1.0 && self.viewmodel.lens.is_some();
        is_raised.then_some(&scope.rendering)
    }

    pub(super) fn lens_intensifier(&self) -> Option<ImageIntensifier> {
        match &self.scope.as_ref()?.rendering {
            ScopeRendering::Dual(lens) => lens.intensifier,
            ScopeRendering::Single | ScopeRendering::Overlay => None,
        }
    }

    /// Returns the view that looks through the scope, and its focus point.
    pub(super) fn scope_focus(&self) -> Option<(&RenderView, Vec3)> {
        let view = match &self.scope.as_ref()?.rendering {
            ScopeRendering::Dual(lens) => lens,
            ScopeRendering::Single | ScopeRendering::Overlay => &self.view,
        };
        Some((view, view.focus?))
    }
}

/// The strengths of the colour shift and of the warp, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct HallucinationEffect {
    pub color: f32,
    pub warp: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct ScopeEffect {
    pub rendering: ScopeRendering,
    /// How far the effect has faded in, from 0 to 1.
    pub strength: f32,
    /// The centre of the eye box, in lens radii to the right and down.
    pub eye_box: Vec2,
    /// The eye box has shrunk by this share, as it does when the exit pupil is small.
    pub eye_box_narrowing: f32,
    pub glass: Option<ScopeGlass>,
}

shader_struct! {
    /// What the glass and the air do to the picture in a lens. Lengths are in lens radii, with Y down.
    pub struct ScopeGlass {
        /// Sunlight that scatters in the glass adds this, most of all toward `sun`.
        pub veil: Vec3,
        /// This share of the light reaches the eye.
        pub transmission: f32,
        pub sun: Vec2,
        /// Mirage moves the picture by up to this much. Its pattern has this many cells to a lens radius.
        pub mirage: f32,
        pub mirage_frequency: f32,
        /// The pattern has drifted by this many cells.
        pub mirage_drift: Vec2,
        /// This share of the places for a raindrop have one.
        pub raindrops: f32,
        pub _padding: f32,
    }
}

#[derive(Clone, Copy, Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "a frame has one, and a box would allocate each frame"
)]
pub enum ScopeRendering {
    Dual(RenderView),
    Single,
    Overlay,
}

/// The gun and hands. They are placed relative to the eye, along the world's axes, and have a
/// projection and a depth buffer of their own, so they never enter a wall.
#[derive(Default)]
pub struct ViewmodelLayer {
    pub tan_half_fov: f32,
    pub parts: Vec<MeshInstance>,
    pub sprites: Vec<EffectSprite>,
    pub lens: Option<EyepieceLens>,
}

/// The glass of a scope's eyepiece, which faces +Z.
#[derive(Clone, Copy, Debug, Default)]
pub struct EyepieceLens {
    pub center: Vec3,
    pub rotation: Quat,
    pub radius: f32,
    /// A clarity of 0 is dark glass, and 1 shows the scope's image.
    pub clarity: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct EffectSprite {
    pub shape: SpriteShape,
    pub position: Vec3,
    pub radius: f32,
    /// The colour is premultiplied, so with an alpha of 0 it only adds light.
    pub color: Vec4,
    pub heat: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum SpriteShape {
    /// A spot that is bright in the middle and faint far out.
    Glow,
    /// A lamp's glow in the air, which an image intensifier replaces with a halo.
    LampGlow,
    /// The disc that a light makes in an image intensifier, in front of everything and at any distance.
    /// The radius is the share that it has of a full halo's angle, and the colour its share of a full one's light.
    Halo,
    /// An infrared beam from `tail`, which only an image intensifier shows. Its colour is as a halo's.
    Laser { tail: Vec3 },
    /// A star that never looks smaller than its radius, which is in radians at the eye.
    Glint,
    /// A faceted cloud that is lit from above. Each `seed` from 0 to 1 gives another outline.
    Smoke { angle: f32, seed: f32 },
    /// This is like smoke, but fades before it covers much of the view.
    Dust { angle: f32, seed: f32 },
    /// A fragment with two faces, which is `aspect` times as wide as it is long.
    Chip { angle: f32, aspect: f32 },
    /// A star, turned by `angle` radians.
    Flash { angle: f32 },
    /// A line that is bright at the sprite's position and fades toward `tail`.
    Streak { tail: Vec3 },
    /// A soft disc that lies flat on a surface.
    Decal { normal: Vec3 },
    /// A jagged patch on a surface, which is strongest in its middle.
    Mark { normal: Vec3 },
    /// A thin ring on a surface.
    Ring { normal: Vec3 },
}

#[derive(Clone, Copy, Debug)]
pub struct PunctualLight {
    pub position: Vec3,
    pub color: Vec3,
    pub range: f32,
    pub direction: Vec3,
    /// The cosine of half the cone's angle. With −1 this is a point light.
    pub cos_half_angle: f32,
    pub mobility: LightMobility,
    /// Only an image intensifier sees by it.
    pub is_infrared: bool,
}

/// How a light moves, which decides how its shadows are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightMobility {
    Fixed,
    Moving,
    /// It lasts a few frames.
    Flash,
}

impl PunctualLight {
    pub fn point(position: Vec3, color: Vec3, range: f32, mobility: LightMobility) -> Self {
        Self {
            position,
            color,
            range,
            direction: Vec3::Y,
            cos_half_angle: -1.0,
            mobility,
            is_infrared: false,
        }
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb { min: self.position - self.range, max: self.position + self.range }
    }

    pub(super) fn reaches(&self, bounds: Aabb) -> bool {
        let furthest_ahead = self.direction.dot(bounds.center() - self.position)
            + self.direction.abs().dot(bounds.half_extents());
        bounds.distance(self.position) < self.range
            && (self.cos_half_angle < 0.0 || furthest_ahead > 0.0)
    }
}

shader_struct! {
    /// A narrow cone of light that shows in the air. Nothing stops it.
    pub struct LightBeam {
        pub position: Vec3,
        pub length: f32,
        pub direction: Vec3,
        /// It has fallen by a factor of e this many radians off its axis.
        pub spread: f32,
        pub color: Vec4,
    }
}

/// The UI as egui has tessellated it.
#[derive(Default)]
pub struct UiDrawData {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
}
