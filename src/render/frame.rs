//! Everything that one picture shows, as plain values. Colours are linear amounts of light.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::static_batch::HiddenProps;
use super::{MeshInstance, RenderView, Size, StaticBatch};
use crate::profile::CpuSpanTimes;

#[derive(Default)]
pub struct Frame {
    pub size: Size,
    /// A split screen is a blank frame with one of these for each player. They have no overlay of their own.
    pub viewports: Vec<Frame>,
    /// Of a pane: where its top left pixel is on the screen.
    pub origin: [u32; 2],
    /// Nothing but panes and the overlay is drawn, as while loading.
    pub is_blank: bool,
    /// Each pass draws one of everything, into one pixel. `rehearsal.rs` says why.
    pub is_warmup: bool,
    /// The world adds up how often each pixel is shaded.
    pub counts_overdraw: bool,
    /// Drives wind and grain.
    pub seconds: f32,
    /// Multiplies the light before tone mapping.
    pub brightness: f32,
    pub view: RenderView,
    pub scope: Option<ScopeEffect>,
    pub hallucination: Option<HallucinationEffect>,
    /// What moves. What never does is in the `StaticScene`.
    pub dynamic_instances: Vec<MeshInstance>,
    pub static_batches: Vec<Arc<StaticBatch>>,
    pub hidden_props: HiddenProps,
    /// What is seen only by its shadow, as the player's own body is.
    pub shadow_casters: Vec<MeshInstance>,
    pub sprites: Vec<EffectSprite>,
    pub lights: Vec<PunctualLight>,
    pub viewmodel: ViewmodelLayer,
    pub overlay: UiDrawData,
    /// The name of a pass whose output is shown in place of the picture.
    pub inspected_pass: Option<String>,
    /// The CPU time that went into the frame before the renderer got it.
    pub spans: CpuSpanTimes,
    /// The time since the frame before began.
    pub interval_ms: f32,
}

/// Room that is made once, so that a fight allocates nothing.
pub(super) const RESERVED_SPRITES: usize = 4096;
pub(super) const RESERVED_PARTS: usize = 1024;

impl Frame {
    /// Empties its lists, to be filled again.
    pub fn clear(&mut self) {
        fn reset<T>(list: &mut Vec<T>, capacity: usize) {
            list.clear();
            list.reserve(capacity);
        }
        reset(&mut self.dynamic_instances, RESERVED_PARTS);
        reset(&mut self.shadow_casters, RESERVED_PARTS);
        reset(&mut self.viewmodel.parts, RESERVED_PARTS);
        reset(&mut self.sprites, RESERVED_SPRITES);
        reset(&mut self.viewmodel.sprites, RESERVED_SPRITES);
        reset(&mut self.lights, RESERVED_PARTS);
        self.static_batches.clear();
    }

    /// Night vision would turn a count of overdraw into a picture of one.
    pub fn count_overdraw(&mut self) {
        self.counts_overdraw = true;
        self.hallucination = None;
        self.view.intensifier = None;
        if let Some(ScopeEffect { rendering: ScopeRendering::Dual(lens), .. }) = &mut self.scope {
            lens.intensifier = None;
        }
    }

    /// How the scope is drawn, once it is all the way up.
    pub(super) fn raised_scope(&self) -> Option<&ScopeRendering> {
        let scope = self.scope.as_ref()?;
        let is_raised = scope.strength == 1.0 && self.viewmodel.lens.is_some();
        is_raised.then_some(&scope.rendering)
    }

    /// The view that looks through a raised scope, and what it looks at.
    pub(super) fn scope_focus(&self) -> Option<(&RenderView, Vec3)> {
        let view = match &self.scope.as_ref()?.rendering {
            ScopeRendering::Dual(lens) => lens,
            ScopeRendering::Single | ScopeRendering::Overlay => &self.view,
        };
        Some((view, view.focus?))
    }
}

/// How far the finished picture's colours run, and how far it swims. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct HallucinationEffect {
    pub color: f32,
    pub warp: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct ScopeEffect {
    pub rendering: ScopeRendering,
    /// Of the lens, in pixels. It is always centred.
    pub radius: f32,
    /// From 0 to 1: how far the effect has faded in.
    pub strength: f32,
    /// Where the centre of the eye box is, in lens radii right and down.
    pub eye_box: Vec2,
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
    /// 0 is dark glass, and 1 shows the picture.
    pub clarity: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct EffectSprite {
    pub shape: SpriteShape,
    pub position: Vec3,
    pub radius: f32,
    /// Premultiplied: with an alpha of 0 it only adds light.
    pub color: Vec4,
    pub heat: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum SpriteShape {
    /// Bright in the middle and faint far out.
    Glow,
    Puff,
    /// A star, turned by `angle` radians.
    Flash {
        angle: f32,
    },
    /// Bright at the sprite's position, and fading toward `tail`.
    Streak {
        tail: Vec3,
    },
    /// Widens from the sprite's position to its full radius at `end`, and fades as it goes.
    Beam {
        end: Vec3,
    },
    /// Lies on a surface.
    Decal {
        normal: Vec3,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct PunctualLight {
    pub position: Vec3,
    pub color: Vec3,
    pub range: f32,
    pub direction: Vec3,
    /// The cosine of half the cone's angle. −1 shines all round.
    pub cos_half_angle: f32,
}

/// The HUD, ready to draw.
#[derive(Default)]
pub struct UiDrawData {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
}
