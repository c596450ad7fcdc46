//! Turns the client's world into a `render::Frame`.

mod catalog;
mod clouds;
mod costume;
mod course;
mod daylight;
mod effects;
mod entities;
mod harvested;
mod lamps;
mod meshes;
mod model_viewer;
mod mythic;
mod pool;
mod structures;
mod terrain;
mod vehicles;
mod viewmodel;
mod vision;
mod water;

pub use catalog::{ModelCatalog, item_models};
pub use costume::PlayerCostume;
use effects::VisualEffects;
use glam::{UVec2, Vec2, Vec3};
use harvested::HarvestedPropVisuals;
pub use model_viewer::ModelViewerScene;
use structures::StructureVisuals;
use viewmodel::ViewmodelState;

use crate::base::{PlayerId, smoothstep};
use crate::camera::{CameraView, lens_radius};
use crate::client::{Client, PlacementGhost};
use crate::content::VisionEffect;
use crate::profile::EffectPoolStats;
use crate::render::{
    EnvironmentLighting, Frame, HallucinationEffect, RenderView, ScopeEffect, ScopeRendering, Size,
};
use crate::settings::{ScopeMode, Settings};
use crate::sim::{GameEvent, Ray};

/// Lens radii that the eye box moves for each degree of kick, and of sway.
const EYE_BOX_KICK: f32 = 0.45;
const EYE_BOX_SWAY: f32 = 0.06;
/// A scope's focus is where its ray strikes within the first of these metres, and else at the second.
const FOCUS_RANGE: f32 = 600.0;
const DEFAULT_FOCUS_DISTANCE: f32 = 400.0;
/// The renderer's clock wraps after this many seconds, to keep its precision.
const CLOCK_PERIOD: f64 = 3600.0;

/// The instant that a frame shows.
#[derive(Clone, Copy)]
pub struct FrameContext<'a> {
    pub client: &'a Client,
    pub camera: CameraView,
    pub settings: &'a Settings,
    /// How far it lies between the last two ticks.
    pub blend: f32,
    /// Of simulated time.
    pub seconds: f64,
}

impl<'a> FrameContext<'a> {
    pub fn costume(&self, id: PlayerId) -> PlayerCostume<'a> {
        let client = self.client;
        PlayerCostume {
            content: &client.content,
            appearance: client.appearance(id),
            team: client.team_of(id),
            hides_backpack: false,
        }
    }

    pub fn ghost(&self) -> Option<PlacementGhost> {
        self.camera.can_build().then(|| self.client.ghost(self.camera.pointer))?
    }

    pub fn is_submerged(&self) -> bool {
        self.client.space.water_depth(self.camera.viewpoint.position) > 0.0
    }
}

/// What the picture remembers from one frame to the next. It needs no GPU.
#[derive(Default)]
pub struct SceneBuilder {
    effects: VisualEffects,
    structures: StructureVisuals,
    harvested: HarvestedPropVisuals,
    viewmodel: ViewmodelState,
}

impl SceneBuilder {
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext) {
        let is_mine = event.by() == context.client.id();
        let muzzle = || match is_mine
            && context.camera.is_first_person
            && context.client.pawn().ride.is_none()
        {
            true => self.viewmodel.muzzle_position(context),
            false => entities::muzzle_position(event.by(), context),
        };
        self.effects.on_event(event, muzzle, context);
        self.structures.on_event(event, context.seconds);
        self.harvested.on_event(event, context);
        if is_mine && context.client.pawn().ride.is_none() {
            self.viewmodel.on_event(event, context);
        }
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        self.viewmodel.update(seconds, context);
        self.structures.update(seconds, context);
    }

    /// For a new catalog.
    pub fn clear_mesh_caches(&mut self) {
        (self.structures, self.harvested) = Default::default();
    }

    pub fn pool_stats(&self, now: f64) -> Vec<EffectPoolStats> {
        self.effects.pool_stats(now).into_iter().chain([self.viewmodel.pool_stats(now)]).collect()
    }

    /// Fills `frame`, all but its overlay, reusing its lists.
    pub fn build_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        size: Size,
        frame: &mut Frame,
    ) {
        let optics = context.camera.optics;
        let daylight = daylight::darken_for_cave(
            daylight::lighting_at(context.client.time()),
            context.camera.side.cave_darkness,
        );
        let daylight =
            if context.is_submerged() { water::underwater_lighting(daylight) } else { daylight };
        frame.size = size;
        frame.is_blank = false;
        frame.counts_overdraw = false;
        frame.brightness =
            context.settings.display.brightness * (1.0 - context.camera.side.fade).powi(3);
        let strength = context.camera.hallucination;
        frame.hallucination = (strength > 0.0).then_some(HallucinationEffect {
            color: strength,
            warp: strength * context.settings.camera.distortion,
        });
        frame.seconds = (context.seconds % CLOCK_PERIOD) as f32;
        frame.view = build_view(
            context,
            daylight,
            optics.view_zoom,
            optics.view_vision,
            optics.through_goggles,
        );
        frame.scope = optics.scope.map(|mode| self.scope(context, mode, daylight, size));

        frame.clear();
        frame
            .dynamic_instances
            .extend(catalog.deep_seabed.iter().filter(|_| daylight.is_submerged));
        entities::add_to_frame(context, &self.effects, catalog, frame);
        self.structures.add_to_frame(context, catalog, daylight.night, frame);
        vehicles::add_to_frame(context, catalog, &daylight, frame);
        course::add(context, catalog, frame);
        self.harvested.add_to_frame(context, catalog, frame);
        self.effects.add_to_frame(context, &daylight, frame);
        clouds::add_clouds(context.seconds, catalog, frame);
        lamps::add_lamps(
            &context.client.space.layout.attachments.lamps,
            daylight.night,
            context.seconds,
            frame,
        );
        self.viewmodel.add_to_frame(context, catalog, frame);
    }

    fn scope(
        &self,
        context: &FrameContext,
        mode: ScopeMode,
        daylight: EnvironmentLighting,
        size: Size,
    ) -> ScopeEffect {
        let optics = context.camera.optics;
        let screen: Vec2 = UVec2::from(size).as_vec2();
        let radius = lens_radius(screen);
        let (drawing, strength) = match mode {
            ScopeMode::Dual => {
                let mut lens =
                    build_view(context, daylight, optics.sight_zoom, optics.lens_vision, false);
                // The texture holds only the part of the zoomed view that the lens covers.
                lens.tan_half_fov *= 2.0 * radius / screen.y;
                (ScopeRendering::Dual(lens), optics.aim_alpha)
            }
            ScopeMode::Single => (ScopeRendering::Single, optics.aim_alpha),
            ScopeMode::Overlay => (ScopeRendering::Overlay, smoothstep(0.4, 0.8, optics.aim_alpha)),
        };
        let eye_box = self.viewmodel.misalignment(context) * EYE_BOX_KICK
            - context.client.pawn().aim.sway * EYE_BOX_SWAY;
        ScopeEffect { rendering: drawing, radius, strength, eye_box: eye_box.clamp_length_max(0.7) }
    }
}

fn build_view(
    context: &FrameContext,
    daylight: EnvironmentLighting,
    zoom: f32,
    vision: Option<VisionEffect>,
    has_rim: bool,
) -> RenderView {
    let CameraView { viewpoint, optics, .. } = context.camera;
    let is_focused = if optics.scope.is_some() { zoom == optics.sight_zoom } else { zoom > 1.0 };
    RenderView {
        position: viewpoint.position,
        rotation: viewpoint.rotation,
        tan_half_fov: viewpoint.half_tangent(zoom),
        magnification: zoom,
        focus: is_focused.then(|| focus_point(context)),
        lighting: vision.map_or(daylight, |vision| vision::lighting(vision, daylight)),
        intensifier: vision.and_then(|vision| vision::intensifier(vision, has_rim)),
    }
}

/// The ray passes through people, or the change in detail would give away one who is behind a bush.
fn focus_point(context: &FrameContext) -> Vec3 {
    let viewpoint = context.camera.viewpoint;
    let ray = Ray { origin: viewpoint.position, direction: viewpoint.forward() };
    context
        .client
        .space
        .cast_ray(ray, FOCUS_RANGE)
        .map_or(ray.at(DEFAULT_FOCUS_DISTANCE), |hit| hit.point)
}
