//! Turns the client's world into a `render::Frame`.

mod auto_gain;
mod bodies;
mod catalog;
mod context;
mod costume;
mod course;

mod doors;
mod dropped_items;
mod effects;
mod focus;
mod glint;
mod gun_lamps;
mod harvested;
mod headlamps;
mod heat;
mod indoor;
mod lamps;
mod lens_glints;
mod levers;
mod meshes;
mod mirror;
mod model_viewer;
mod mythic;
mod pool;
mod power;
mod safezone;
mod scope_glass;
mod sky;
mod spit;
mod story;
mod structures;
mod terrain;
mod vehicles;
mod viewmodel;
mod vision;
mod water;
mod wind;

use auto_gain::AutoGain;
use bodies::BodyVisuals;
pub use bodies::PosedPlayer;
pub use catalog::{ModelCatalog, item_models};
pub use context::FrameContext;
use doors::DoorVisuals;
use dropped_items::DroppedItemVisuals;
use effects::VisualEffects;
use focus::ScopeFocus;
use glam::{UVec2, Vec2, Vec3};
use harvested::HarvestedPropVisuals;
use heat::HeatHistory;
use indoor::EyeAdaptation;
pub use model_viewer::ModelViewerScene;
use power::PowerVisuals;
use scope_glass::ScopeGlassState;
pub use sky::darkness;
use spit::SpitVisuals;
use structures::StructureVisuals;
use viewmodel::ViewmodelState;
use vision::VisionFit;
use wind::WindAnimation;

use crate::base::smoothstep;
use crate::camera::{CameraView, lens_radius};
use crate::content::VisionEffect;
use crate::profile::EffectPoolStats;
use crate::render::{
    EntityId, EnvironmentLighting, Glint, HallucinationEffect, LightVolumeId, RenderView,
    ScopeEffect, ScopeRendering, Size, SkyRadiance, ViewportFrame,
};
use crate::settings::ScopeMode;
use crate::sim::GameEvent;

/// The scope's eye box moves by this many lens radii for each degree of kick, and of sway.
const EYE_BOX_KICK: f32 = 0.45;
const EYE_BOX_SWAY: f32 = 0.06;
/// The renderer's clock wraps after this many seconds, to keep its precision.
const CLOCK_PERIOD: f64 = 3600.0;

/// Builds each `ViewportFrame`, and holds the visual state that lasts between frames. It needs no GPU.
#[derive(Default)]
pub struct FrameBuilder {
    bodies: BodyVisuals,
    effects: VisualEffects,
    structures: StructureVisuals,
    harvested: HarvestedPropVisuals,
    doors: DoorVisuals,
    power: PowerVisuals,
    spit: SpitVisuals,
    dropped_items: DroppedItemVisuals,
    viewmodel: ViewmodelState,
    focus: ScopeFocus,
    wind: WindAnimation,
    adaptation: EyeAdaptation,
    auto_gain: AutoGain,
    heat: HeatHistory,
    glass: ScopeGlassState,
}

impl FrameBuilder {
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext) {
        let is_mine = event.by() == context.client.id();
        let uses_viewmodel =
            is_mine && context.client.pawn().ride.is_none_or(|ride| ride.gun.is_none());
        let muzzle = || {
            if uses_viewmodel && context.camera.is_first_person {
                self.viewmodel.muzzle_position(context)
            } else {
                self.bodies.muzzle_position(event.by(), context)
            }
        };
        self.effects.on_event(event, muzzle, context);
        self.bodies.on_event(event, context);
        self.auto_gain.on_event(event, context);
        self.heat.on_event(event);
        self.structures.on_event(event, context.seconds);
        self.harvested.on_event(event, context);
        self.spit.on_event(event, context);
        if uses_viewmodel {
            self.viewmodel.on_event(event, context);
        }
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        self.bodies.update(seconds, context);
        self.effects.update(context);
        self.viewmodel.update(seconds, context);
        self.structures.update(seconds, context);
        self.doors.update(seconds, context);
        self.focus.update(seconds, context);
        self.wind.update(seconds, context);
        self.adaptation.update(seconds, context);
        self.heat.update(seconds, context);
        self.glass.update(seconds, context);
    }

    /// Call this when the catalog is replaced, since the cached batches hold its mesh ids.
    pub fn clear_mesh_caches(&mut self) {
        self.structures = StructureVisuals::default();
        self.power = PowerVisuals::default();
        self.harvested = HarvestedPropVisuals::default();
        self.dropped_items = DroppedItemVisuals::default();
    }

    /// Waits for the work on other threads, which in play is taken up whenever it is done.
    pub fn finish_background_work(&mut self) {
        self.structures.lighting.finish_solve();
    }

    pub fn pool_stats(&self, now: f64) -> Vec<EffectPoolStats> {
        self.effects.pool_stats(now).into_iter().chain([self.viewmodel.pool_stats(now)]).collect()
    }

    /// Fills in what the player sees, reusing the lists of `frame`.
    pub fn build_frame(
        &mut self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        size: Size,
        frame: &mut ViewportFrame,
    ) {
        let optics = context.camera.optics;
        let daylight;
        (daylight, frame.sky) = environment(context);
        frame.wind = wind::velocity(context);
        frame.sway = self.wind.sway(context);
        frame.size = size;
        frame.lens_radius = lens_radius(UVec2::from(size).as_vec2());
        frame.brightness = context.settings.display.brightness
            * self.adaptation.gain(daylight.night)
            * (1.0 - context.camera.side.fade).powi(3);
        let strength = context.camera.hallucination;
        frame.hallucination = (strength > 0.0).then_some(HallucinationEffect {
            color: strength,
            warp: strength * context.settings.camera.distortion,
        });
        frame.seconds = (context.seconds % CLOCK_PERIOD) as f32;
        frame.view = self.build_view(context, daylight, optics.view_zoom, optics.view_vision);
        frame.scope = optics.scope.map(|mode| self.scope(context, mode, daylight, size));

        frame.clear();
        if daylight.is_submerged {
            frame.entities.add(EntityId::new("sea bed", ())).extend(&catalog.deep_seabed);
        }
        self.bodies.add_to_frame(context, catalog, frame);
        headlamps::add_to_frame(context, frame);
        gun_lamps::add_to_frame(&self.bodies, context, frame);
        lens_glints::add_to_frame(context, &daylight, frame);
        self.heat.add_barrels(&self.bodies, context, frame);
        levers::add_to_frame(context, catalog, frame);
        self.dropped_items.add_to_frame(context, catalog, frame);
        self.structures.add_to_frame(context, catalog, &daylight, frame);
        self.doors.add_to_frame(context, catalog, frame);
        self.power.add_to_frame(context, catalog, frame);
        self.spit.add_to_frame(context, catalog, frame);
        vehicles::add_to_frame(context, catalog, &daylight, &self.heat, frame);
        course::add_to_frame(context, catalog, frame);
        self.harvested.add_to_frame(context, catalog, frame);
        self.effects.add_to_frame(context, &daylight, frame);
        wind::add_vanes(context, catalog, frame);
        if let Some(strike) = context.client.weather.lightning()
            && !context.settings.camera.reduced_flashes
            && !daylight.is_submerged
        {
            sky::add_bolt(strike, frame);
        }
        let of_map = &context.client.space.layout.attachments;
        let powered = of_map.lamps.iter().filter(|lamp| context.client.has_power(lamp.at));
        let of_story = story::add_to_frame(context, catalog, frame);
        lamps::add_lamps(powered.chain(&of_story.lamps), daylight.night, context, frame);
        effects::add_smoke_columns(
            of_map.smoke.iter().chain(&of_story.smoke),
            &daylight,
            context,
            frame,
        );
        self.viewmodel.add_to_frame(context, catalog, frame);
        let at_eye = self.assign_light_volumes(catalog, frame);
        self.add_intensifiers(context, frame);
        vision::darken_sealed_room(at_eye, frame);
        mirror::choose_mirrors(&context.client.space.layout.terrain, frame);
    }

    /// A tube's gain depends on the frame's lights, so this comes after them.
    fn add_intensifiers(&mut self, context: &FrameContext, frame: &mut ViewportFrame) {
        let optics = context.camera.optics;
        let glare = self.auto_gain.adapt(&frame.lights, context);
        let [width, height] = frame.size.map(|side| side as f32);
        let span = if optics.through_goggles { width } else { 2.0 * frame.lens_radius };
        let fit = VisionFit { has_rim: optics.through_goggles, sensor_span: span / height, glare };
        let view = &mut frame.view;
        view.intensifier =
            optics.view_vision.and_then(|vision| vision::intensifier(vision, &view.lighting, fit));
        if let Some(ScopeEffect { rendering: ScopeRendering::Dual(lens), .. }) = &mut frame.scope {
            let fit = VisionFit { has_rim: false, sensor_span: 1.0, glare };
            lens.intensifier = optics
                .lens_vision
                .and_then(|vision| vision::intensifier(vision, &lens.lighting, fit));
        }
    }

    /// Returns the volume that the eye is in.
    fn assign_light_volumes(
        &self,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) -> LightVolumeId {
        let volume_at = |point: Vec3| {
            let in_base = || self.structures.lighting.volume_at(point);
            catalog.buildings.volume_at(point).or_else(in_base).unwrap_or_default()
        };
        // A body's origin is on the floor, which may be the very edge of a volume.
        frame.entities.assign_light_volumes(|origin| volume_at(origin + Vec3::Y * 0.3));
        let at_eye = volume_at(frame.view.position);
        for part in &mut frame.viewmodel.parts {
            part.light_volume = at_eye;
        }
        at_eye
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
        let (rendering, strength) = match mode {
            ScopeMode::Dual => {
                let mut lens =
                    self.build_view(context, daylight, optics.sight_zoom, optics.lens_vision);
                // The texture holds only the part of the zoomed view that the lens covers.
                lens.tan_half_fov *= 2.0 * lens_radius(screen) / screen.y;
                (ScopeRendering::Dual(lens), optics.aim_alpha)
            }
            ScopeMode::Single => (ScopeRendering::Single, optics.aim_alpha),
            ScopeMode::Overlay => (ScopeRendering::Overlay, smoothstep(0.4, 0.8, optics.aim_alpha)),
        };
        let eye_box = self.viewmodel.misalignment(context) * EYE_BOX_KICK
            - context.client.pawn().aim.sway * EYE_BOX_SWAY;
        ScopeEffect {
            rendering,
            strength,
            eye_box: eye_box.clamp_length_max(0.7),
            eye_box_narrowing: scope_glass::eye_box_narrowing(daylight.night, context),
            glass: self.glass.glass(&daylight, self.focus.point(context), context),
        }
    }

    fn build_view(
        &self,
        context: &FrameContext,
        daylight: EnvironmentLighting,
        zoom: f32,
        vision: Option<VisionEffect>,
    ) -> RenderView {
        let CameraView { viewpoint, optics, .. } = context.camera;
        let is_focused =
            if optics.scope.is_some() { zoom == optics.sight_zoom } else { zoom > 1.0 };
        RenderView {
            position: viewpoint.position,
            rotation: viewpoint.rotation,
            tan_half_fov: viewpoint.half_tangent(zoom),
            magnification: zoom,
            focus: is_focused.then(|| self.focus.point(context)),
            mirror_height: None,
            glint: Glint::default(),
            lighting: vision.map_or(daylight, |vision| vision::lighting(vision, daylight, context)),
            intensifier: None,
        }
    }
}

/// Returns the light and the sky of the hour and the weather, as they are where the camera is.
fn environment(context: &FrameContext) -> (EnvironmentLighting, SkyRadiance) {
    let client = context.client;
    let lowland = client.space.layout.terrain.sea_level.unwrap_or(0.0);
    let (mut lighting, sky) = sky::lighting_at(client.time(), &client.weather, lowland);
    if let Some(strike) = client.weather.lightning() {
        lighting =
            sky::light_by_lightning(lighting, strike, context.settings.camera.reduced_flashes);
    }
    lighting.mote_light =
        sky::mote_light(&lighting, &client.space.layout, context.camera.viewpoint.position);
    lighting = sky::darken_for_cave(lighting, context.camera.side.cave_darkness);
    (if context.is_submerged() { water::underwater_lighting(lighting) } else { lighting }, sky)
}
