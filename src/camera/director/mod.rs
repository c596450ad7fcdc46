//! Chooses which rig has the picture, and passes each what it needs.

mod tools;

use glam::{Quat, Vec3};

use super::aboard::{self, Orbit};
use super::free::{Anchor, FreeCamera};
use super::hallucination::Hallucination;
use super::jolts::{Blast, Jolts, Victim};
use super::side::{Senses, SideCamera};
use super::viewpoint::FieldOfView;
use super::{CameraMode, Flight, Optics, Perspective, Tool, Tools, Viewpoint, look_scale, on_foot};
use crate::base::{Look, Rng, Tick, Turn};
use crate::content::VehicleDef;
use crate::settings::Settings;
use crate::sim::building::Pointer;
use crate::sim::{Boom, Event, Kit, Pawn, Permissions, Ray, Ride, Skill, Stride, Surroundings};

/// A camera within this many metres of the line from feet to eyes would see the body from inside.
const NEAREST_BODY: f32 = 0.6;

/// The player whom the cameras follow, at one instant.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub around: Surroundings<'a>,
    pub pawn: &'a Pawn,
    pub kit: &'a Kit,
    pub permissions: Permissions,
    pub settings: &'a Settings,
    pub stride: Stride,
    /// The player's own angles, which are always the newest.
    pub hand: Look,
    pub tick: Tick,
    /// How far the instant lies between the last two ticks.
    pub blend: f32,
}

impl Subject<'_> {
    /// With recoil and sway.
    fn look(&self) -> Look {
        self.pawn.look_with(self.hand) + self.stride.drift
    }

    fn aboard(&self) -> Option<(Ride, &VehicleDef)> {
        let ride = self.stride.ride?;
        Some((ride, self.around.content.vehicle(ride.vehicle.kind)?))
    }

    fn look_in_the_world(&self) -> Look {
        self.stride.ride.map_or(self.look(), |it| Look::along(it.facing(self.look()) * Vec3::NEG_Z))
    }

    fn anchor(&self) -> Anchor {
        Anchor { feet: self.stride.boom.feet, pivot: self.stride.boom.pivot(self.around.space) }
    }
}

#[derive(Debug, Default)]
pub struct Director {
    /// Takes the picture from every other rig while it lasts.
    pub flight: Option<Flight>,
    tools: Tools,
    /// There is one just while `tools` free the camera.
    free: Option<FreeCamera>,
    fov: FieldOfView,
    orbit: Orbit,
    side: Option<SideCamera>,
    jolts: Jolts,
    hallucination: Hallucination,
    /// The simulated seconds that the rigs have reached. Jolts run ahead, to the end of their tick.
    seconds: Option<f64>,
    jolt_seconds: f64,
}

impl Director {
    /// Brings the rigs up to `now`, in simulated seconds. They never run backward.
    pub fn advance(&mut self, now: f64, subject: &Subject) {
        let pawn = subject.pawn;
        let settings = &subject.settings.camera;
        let before = self.seconds.unwrap_or(now);
        let seconds = (*self.seconds.insert(now.max(before)) - before) as f32;
        if self.side.is_none() {
            // A course's first frame may come before its first tick.
            self.follow_course(subject, std::iter::empty());
        }
        self.fov.update(seconds, pawn.motion.stance, settings);
        self.orbit.update(seconds, subject.aboard(), settings.trail_heading);
        if !pawn.outlook.is_third_person || pawn.ride.is_some_and(|it| it.gun.is_some()) {
            self.recenter();
        }
        self.advance_jolts(now);
        let rng = Rng::keyed(&[pawn.luck.into(), subject.tick.0.into()]);
        self.hallucination.update(seconds, pawn.vitals.hallucination_ticks, rng);
        self.drop_forbidden_tools(subject.permissions);
        if let Some(free) = &mut self.free {
            free.update(seconds, subject.anchor(), settings.free_speed, self.tools);
        }
    }

    /// Once a tick, with where the living enemies are.
    pub fn follow_course(
        &mut self,
        subject: &Subject,
        enemies: impl Iterator<Item = Vec3>,
    ) -> Option<()> {
        let Subject { pawn, stride, .. } = subject;
        let space = subject.around.space;
        let course = space.layout.map.course.as_ref()?;
        let from = self.side.as_ref().map_or(stride.boom.eye, SideCamera::position);
        let senses = Senses {
            enemies: enemies.map(Vec3::truncate).collect(),
            ..Senses::of(pawn, stride, pawn.run?, from, space, course)
        };
        self.side.get_or_insert_with(|| SideCamera::new(&senses, course)).step(&senses, course);
        Some(())
    }

    fn advance_jolts(&mut self, now: f64) {
        self.jolts.update((now - self.jolt_seconds).max(0.0) as f32);
        self.jolt_seconds = self.jolt_seconds.max(now);
    }

    /// For an event of the tick that ends at `now`.
    pub fn witness(&mut self, event: &Event, now: f64, subject: &Subject) {
        let is_own = event.by() == subject.pawn.id;
        let settings = &subject.settings.camera;
        let victim = |view: Viewpoint| Victim {
            view,
            toughness: subject.pawn.skills.mastery(Skill::Toughness),
            settings,
        };
        self.advance_jolts(now);
        match *event {
            Event::Hurt { harm, .. } if is_own => {
                self.jolts.flinch(harm, victim(self.with_the_body(subject, Quat::IDENTITY)));
            }
            Event::Exploded { at, radius, shake: degrees, .. } => {
                let view = self.with_the_body(subject, Quat::IDENTITY);
                self.jolts.shake(Blast { at, radius, degrees }, victim(view));
            }
            Event::Respawned { .. } if is_own => self.jolts = Jolts::default(),
            Event::ChangedPerspective { is_third_person: false, .. } if is_own => {
                self.return_to_the_eyes()
            }
            _ => {}
        }
    }

    /// Takes look input in degrees, and returns what is left of it for the body.
    pub fn turn(&mut self, turn: Turn, subject: &Subject) -> Turn {
        let scale = look_scale(subject.settings, self.perspective(subject).optics.sight_zoom);
        let turn = self.muddled(turn * scale);
        let Some(free) = self.free.as_mut().filter(|_| self.tools.take_the_look()) else {
            let orbits = subject.pawn.outlook.is_third_person
                && subject.pawn.ride.is_some_and(|it| it.gun.is_none());
            self.orbit.yaw = (self.orbit.yaw + turn.x * f32::from(orbits)) % 360.0;
            return if orbits { turn.with_x(0.0) } else { turn };
        };
        free.turn(turn, self.tools);
        Turn::ZERO
    }

    /// A hallucination may invert either axis.
    pub fn muddled(&self, turn: Turn) -> Turn {
        turn * self.hallucination.signs()
    }

    /// Swings the camera back behind the vehicle.
    pub fn recenter(&mut self) {
        self.orbit.yaw = 0.0;
    }

    fn with_the_body(&self, subject: &Subject, jolt: Quat) -> Viewpoint {
        if let Some(side) = &self.side {
            return side.framing(subject.blend).viewpoint();
        }
        let rig = if subject.pawn.vitals.is_alive() { on_foot::living } else { on_foot::dead };
        let look = subject.look();
        let space = subject.around.space;
        let (position, rotation) = match subject.aboard() {
            None => rig(&subject.stride, look, jolt, space),
            Some((ride, def)) if subject.stride.boom.extension == 0.0 => {
                (ride.eye(look, subject.stride.figure.eye_height, def), ride.facing(look) * jolt)
            }
            Some(aboard) => self.orbit.view(aboard, look, jolt, &subject.settings.camera, space),
        };
        Viewpoint { position, rotation, fov: self.fov.degrees(&subject.settings.camera) }
    }

    fn away(&self, subject: &Subject) -> Option<Viewpoint> {
        let flown = self.flight.as_ref().map(|flight| {
            (flight.view(&subject.around.space.layout, subject.blend), subject.settings.camera.fov)
        });
        let (pose, fov) = flown.or(self.free.as_ref().map(|free| (free.shown, free.fov)))?;
        Some(Viewpoint { position: pose.position, rotation: pose.look.rotation(), fov })
    }

    pub fn perspective(&self, subject: &Subject) -> Perspective {
        let Subject { pawn, stride, around, .. } = subject;
        let away = self.away(subject);
        let mode = if away.is_some() { CameraMode::Free } else { mode_with_the_body(pawn) };
        let viewpoint = away.unwrap_or_else(|| self.with_the_body(subject, self.jolts.rotation()));
        let is_own_eyes = mode.is_in_play() && stride.boom.extension == 0.0;
        let aim_alpha = if mode.is_in_play() { stride.figure.aim_alpha } else { 0.0 };
        let drawing =
            Optics::allowed_mode(subject.settings.graphics.scope_mode, around.rules.scope_overlay);
        Perspective {
            mode,
            viewpoint,
            look: subject.look_in_the_world(),
            own_look: subject.look(),
            side: self
                .side
                .as_ref()
                .filter(|_| away.is_none())
                .map(|it| it.framing(subject.blend))
                .unwrap_or_default(),
            wind: subject.aboard().filter(|_| away.is_none()).map_or(0.0, aboard::wind),
            pointer: Pointer {
                in_workzone: self.tools.has(Tool::Workzone),
                ray: Ray {
                    origin: viewpoint.position,
                    direction: away.map_or(subject.look().forward(), |it| it.forward()),
                },
            },
            optics: Optics::of(
                around.content,
                pawn,
                subject.kit,
                aim_alpha,
                is_own_eyes.then_some(drawing),
            ),
            is_own_eyes,
            shows_body: !is_own_eyes && !is_within_body(viewpoint.position, &stride.boom),
            tools: self.tools,
            hallucination: if away.is_some() { 0.0 } else { self.hallucination.strength() },
        }
    }
}

fn mode_with_the_body(pawn: &Pawn) -> CameraMode {
    match pawn.outlook.is_third_person {
        _ if pawn.run.is_some() => CameraMode::Side,
        _ if !pawn.vitals.is_alive() => CameraMode::Death,
        true if pawn.ride.is_some() => CameraMode::Vehicle,
        true => CameraMode::Third,
        false => CameraMode::First,
    }
}

fn is_within_body(camera: Vec3, Boom { feet, eye, .. }: &Boom) -> bool {
    let share = (camera - *feet).dot(*eye - *feet) / eye.distance_squared(*feet);
    camera.distance(feet.lerp(*eye, share.clamp(0.0, 1.0))) < NEAREST_BODY
}
