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
    pub fn on_event(&mut self, event: &GameEvent, moment: &FrameContext) {
        let is_mine = event.by() == moment.client.id();
        let muzzle = || match is_mine
            && moment.camera.is_first_person
            && moment.client.pawn().ride.is_none()
        {
            true => self.viewmodel.muzzle_position(moment),
            false => entities::muzzle_position(event.by(), moment),
        };
        self.effects.on_event(event, muzzle, moment);
        self.structures.on_event(event, moment.seconds);
        self.harvested.on_event(event, moment);
        if is_mine && moment.client.pawn().ride.is_none() {
            self.viewmodel.on_event(event, moment);
        }
    }

    pub fn update(&mut self, seconds: f32, moment: &FrameContext) {
        self.viewmodel.update(seconds, moment);
        self.structures.update(seconds, moment);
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
        moment: &FrameContext,
        catalog: &ModelCatalog,
        size: Size,
        frame: &mut Frame,
    ) {
        let optics = moment.camera.optics;
        let daylight = daylight::darken_for_cave(
            daylight::lighting_at(moment.client.time()),
            moment.camera.side.cave_darkness,
        );
        let daylight =
            if moment.is_submerged() { water::underwater_lighting(daylight) } else { daylight };
        frame.size = size;
        frame.is_blank = false;
        frame.counts_overdraw = false;
        frame.brightness =
            moment.settings.display.brightness * (1.0 - moment.camera.side.fade).powi(3);
        let strength = moment.camera.hallucination;
        frame.hallucination = (strength > 0.0).then_some(HallucinationEffect {
            color: strength,
            warp: strength * moment.settings.camera.distortion,
        });
        frame.seconds = (moment.seconds % CLOCK_PERIOD) as f32;
        frame.view = build_view(
            moment,
            daylight,
            optics.view_zoom,
            optics.view_vision,
            optics.through_goggles,
        );
        frame.scope = optics.scope.map(|mode| self.scope(moment, mode, daylight, size));

        frame.clear();
        frame
            .dynamic_instances
            .extend(catalog.deep_seabed.iter().filter(|_| daylight.is_submerged));
        entities::add_to_frame(moment, &self.effects, catalog, frame);
        self.structures.add_to_frame(moment, catalog, daylight.night, frame);
        vehicles::add_to_frame(moment, catalog, &daylight, frame);
        course::add(moment, catalog, frame);
        self.harvested.add_to_frame(moment, catalog, frame);
        self.effects.add_to_frame(moment, &daylight, frame);
        clouds::add_clouds(moment.seconds, catalog, frame);
        lamps::add_lamps(
            &moment.client.space.layout.attachments.lamps,
            daylight.night,
            moment.seconds,
            frame,
        );
        self.viewmodel.add_to_frame(moment, catalog, frame);
    }

    fn scope(
        &self,
        moment: &FrameContext,
        mode: ScopeMode,
        daylight: EnvironmentLighting,
        size: Size,
    ) -> ScopeEffect {
        let optics = moment.camera.optics;
        let screen: Vec2 = UVec2::from(size).as_vec2();
        let radius = lens_radius(screen);
        let (drawing, strength) = match mode {
            ScopeMode::Dual => {
                let mut lens =
                    build_view(moment, daylight, optics.sight_zoom, optics.lens_vision, false);
                // The texture holds only the part of the zoomed view that the lens covers.
                lens.tan_half_fov *= 2.0 * radius / screen.y;
                (ScopeRendering::Dual(lens), optics.aim_alpha)
            }
            ScopeMode::Single => (ScopeRendering::Single, optics.aim_alpha),
            ScopeMode::Overlay => (ScopeRendering::Overlay, smoothstep(0.4, 0.8, optics.aim_alpha)),
        };
        let eye_box = self.viewmodel.misalignment(moment) * EYE_BOX_KICK
            - moment.client.pawn().aim.sway * EYE_BOX_SWAY;
        ScopeEffect { rendering: drawing, radius, strength, eye_box: eye_box.clamp_length_max(0.7) }
    }
}

fn build_view(
    moment: &FrameContext,
    daylight: EnvironmentLighting,
    zoom: f32,
    vision: Option<VisionEffect>,
    has_rim: bool,
) -> RenderView {
    let CameraView { viewpoint, optics, .. } = moment.camera;
    let is_focused = if optics.scope.is_some() { zoom == optics.sight_zoom } else { zoom > 1.0 };
    RenderView {
        position: viewpoint.position,
        rotation: viewpoint.rotation,
        tan_half_fov: viewpoint.half_tangent(zoom),
        magnification: zoom,
        focus: is_focused.then(|| focus_point(moment)),
        lighting: vision.map_or(daylight, |vision| vision::lighting(vision, daylight)),
        intensifier: vision.and_then(|vision| vision::intensifier(vision, has_rim)),
    }
}

/// The ray passes through people, or the change in detail would give away one who is behind a bush.
fn focus_point(moment: &FrameContext) -> Vec3 {
    let viewpoint = moment.camera.viewpoint;
    let ray = Ray { origin: viewpoint.position, direction: viewpoint.forward() };
    moment
        .client
        .space
        .cast_ray(ray, FOCUS_RANGE)
        .map_or(ray.at(DEFAULT_FOCUS_DISTANCE), |hit| hit.point)
}
