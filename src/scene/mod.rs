//! Turns the client's world into a `render::Frame`.

mod catalog;
mod costume;
mod course;
mod daylight;
mod effects;
mod estate;
mod figures;
mod ground;
mod held;
mod lamps;
mod meshes;
mod mythic;
mod pool;
mod showcase;
mod sky;
mod stumps;
mod vehicles;
mod vision;
mod water;

pub use catalog::{Catalog, assembly};
pub use costume::Costume;
use effects::Effects;
use estate::Estate;
use glam::{UVec2, Vec2, Vec3};
use held::Held;
pub use showcase::Showcase;
use stumps::Stumps;

use crate::base::{PlayerId, smoothstep};
use crate::camera::{Perspective, lens_radius};
use crate::client::{Client, Ghost};
use crate::content::Vision;
use crate::profile::PoolLoad;
use crate::render::{Frame, Hallucination, Lighting, Scope, ScopeDrawing, Size, View};
use crate::settings::{ScopeMode, Settings};
use crate::sim::{Event, Ray};

/// Lens radii that the eye box moves for each degree of kick, and of sway.
const EYE_BOX_KICK: f32 = 0.45;
const EYE_BOX_SWAY: f32 = 0.06;
/// A scope's focus is where its ray strikes within the first of these metres, and else at the second.
const FOCUS_RANGE: f32 = 600.0;
const OPEN_FOCUS: f32 = 400.0;
/// The renderer's clock wraps after this many seconds, to keep its precision.
const CLOCK_PERIOD: f64 = 3600.0;

/// The instant that a frame shows.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub client: &'a Client,
    pub perspective: Perspective,
    pub settings: &'a Settings,
    /// How far it lies between the last two ticks.
    pub blend: f32,
    /// Of simulated time.
    pub seconds: f64,
}

impl<'a> Moment<'a> {
    pub fn costume(&self, id: PlayerId) -> Costume<'a> {
        let client = self.client;
        Costume {
            content: &client.content,
            appearance: client.appearance(id),
            team: client.team_of(id),
            hides_backpack: false,
        }
    }

    pub fn ghost(&self) -> Option<Ghost> {
        self.perspective.can_build().then(|| self.client.ghost(self.perspective.pointer))?
    }

    pub fn is_submerged(&self) -> bool {
        self.client.space.water_depth(self.perspective.viewpoint.position) > 0.0
    }
}

/// What the picture remembers from one frame to the next. It needs no GPU.
#[derive(Default)]
pub struct Scene {
    effects: Effects,
    estate: Estate,
    stumps: Stumps,
    held: Held,
}

impl Scene {
    pub fn witness(&mut self, event: &Event, moment: &Moment) {
        let is_mine = event.by() == moment.client.id();
        let muzzle = || match is_mine
            && moment.perspective.is_own_eyes
            && moment.client.pawn().ride.is_none()
        {
            true => self.held.muzzle(moment),
            false => figures::muzzle(event.by(), moment),
        };
        self.effects.witness(event, muzzle, moment);
        self.estate.witness(event, moment.seconds);
        self.stumps.witness(event, moment);
        if is_mine && moment.client.pawn().ride.is_none() {
            self.held.witness(event, moment);
        }
    }

    pub fn advance(&mut self, seconds: f32, moment: &Moment) {
        self.held.advance(seconds, moment);
        self.estate.advance(seconds, moment);
    }

    /// For a new catalog.
    pub fn forget_meshes(&mut self) {
        (self.estate, self.stumps) = Default::default();
    }

    pub fn pools(&self, now: f64) -> Vec<PoolLoad> {
        self.effects.pools(now).into_iter().chain([self.held.pool(now)]).collect()
    }

    /// Fills `frame`, all but its overlay, reusing its lists.
    pub fn build(&mut self, moment: &Moment, catalog: &Catalog, size: Size, frame: &mut Frame) {
        let optics = moment.perspective.optics;
        let daylight =
            daylight::gloomy(daylight::at(moment.client.time()), moment.perspective.side.gloom);
        let daylight = if moment.is_submerged() { water::submerged(daylight) } else { daylight };
        frame.size = size;
        frame.is_blank = false;
        frame.counts_overdraw = false;
        frame.brightness =
            moment.settings.display.brightness * (1.0 - moment.perspective.side.fade).powi(3);
        let strength = moment.perspective.hallucination;
        frame.hallucination = (strength > 0.0).then_some(Hallucination {
            color: strength,
            warp: strength * moment.settings.camera.distortion,
        });
        frame.seconds = (moment.seconds % CLOCK_PERIOD) as f32;
        frame.view =
            view(moment, daylight, optics.view_zoom, optics.view_vision, optics.through_goggles);
        frame.scope = optics.scope.map(|mode| self.scope(moment, mode, daylight, size));

        frame.clear();
        frame.bodies.extend(catalog.deeps.iter().filter(|_| daylight.is_submerged));
        figures::add(moment, &self.effects, catalog, frame);
        self.estate.add(moment, catalog, daylight.night, frame);
        vehicles::add(moment, catalog, &daylight, frame);
        course::add(moment, catalog, frame);
        self.stumps.add(moment, catalog, frame);
        self.effects.add(moment, &daylight, frame);
        sky::add_clouds(moment.seconds, catalog, frame);
        lamps::add(
            &moment.client.space.layout.fittings.lamps,
            daylight.night,
            moment.seconds,
            frame,
        );
        self.held.build(moment, catalog, frame);
    }

    fn scope(&self, moment: &Moment, mode: ScopeMode, daylight: Lighting, size: Size) -> Scope {
        let optics = moment.perspective.optics;
        let screen: Vec2 = UVec2::from(size).as_vec2();
        let radius = lens_radius(screen);
        let (drawing, strength) = match mode {
            ScopeMode::Dual => {
                let mut lens = view(moment, daylight, optics.sight_zoom, optics.lens_vision, false);
                // The texture holds only the part of the zoomed view that the lens covers.
                lens.half_tangent *= 2.0 * radius / screen.y;
                (ScopeDrawing::Dual(lens), optics.aim_alpha)
            }
            ScopeMode::Single => (ScopeDrawing::Single, optics.aim_alpha),
            ScopeMode::Overlay => (ScopeDrawing::Overlay, smoothstep(0.4, 0.8, optics.aim_alpha)),
        };
        let eye_box = self.held.misalignment(moment) * EYE_BOX_KICK
            - moment.client.pawn().aim.sway * EYE_BOX_SWAY;
        Scope { drawing, radius, strength, eye_box: eye_box.clamp_length_max(0.7) }
    }
}

fn view(
    moment: &Moment,
    daylight: Lighting,
    zoom: f32,
    vision: Option<Vision>,
    has_rim: bool,
) -> View {
    let Perspective { viewpoint, optics, .. } = moment.perspective;
    let is_focused = if optics.scope.is_some() { zoom == optics.sight_zoom } else { zoom > 1.0 };
    View {
        position: viewpoint.position,
        rotation: viewpoint.rotation,
        half_tangent: viewpoint.half_tangent(zoom),
        magnification: zoom,
        focus: is_focused.then(|| focus(moment)),
        lighting: vision.map_or(daylight, |vision| vision::lighting(vision, daylight)),
        intensifier: vision.and_then(|vision| vision::intensifier(vision, has_rim)),
    }
}

/// The ray passes through people, or the change in detail would give away one who is behind a bush.
fn focus(moment: &Moment) -> Vec3 {
    let viewpoint = moment.perspective.viewpoint;
    let ray = Ray { origin: viewpoint.position, direction: viewpoint.forward() };
    moment.client.space.cast_ray(ray, FOCUS_RANGE).map_or(ray.at(OPEN_FOCUS), |hit| hit.point)
}
