//! Chooses which rig has the picture, and passes each what it needs.

mod tools;

use glam::{Quat, Vec3};

use super::free::{CameraAnchor, FreeCamera};
use super::hallucination::HallucinationState;
use super::shake::{CameraShake, ShakeReceiver, ShakeSource};
use super::side::{SideCameraInput, SideScrollCamera};
use super::vehicle;
use super::vehicle::VehicleOrbitCamera;
use super::viewpoint::SmoothedFov;
use super::{
    CameraMode, CameraTool, CameraToolSet, CameraView, CameraViewpoint, FlythroughCamera,
    ViewOptics, look_scale, on_foot,
};
use crate::base::{Rng, Tick, ViewAngles, ViewDelta};
use crate::content::VehicleDef;
use crate::settings::Settings;
use crate::sim::building::BuildPointer;
use crate::sim::{
    CameraBoom, GameEvent, InterpolatedPawn, Pawn, PermissionSet, PlayerKit, Ray, RideState, Skill,
    StepContext,
};

/// A camera within this many metres of the line from feet to eyes would see the body from inside.
const MIN_BODY_DISTANCE: f32 = 0.6;

/// The player whom the cameras follow, at one instant.
#[derive(Clone, Copy)]
pub struct CameraSubject<'a> {
    pub surroundings: StepContext<'a>,
    pub pawn: &'a Pawn,
    pub kit: &'a PlayerKit,
    pub permissions: PermissionSet,
    pub settings: &'a Settings,
    pub interpolated: InterpolatedPawn,
    /// The player's own angles, which are always the newest.
    pub input_look: ViewAngles,
    pub tick: Tick,
    /// How far the instant lies between the last two ticks.
    pub blend: f32,
}

impl CameraSubject<'_> {
    /// With recoil and sway.
    fn look(&self) -> ViewAngles {
        self.pawn.look_with(self.input_look) + self.interpolated.look_offset
    }

    fn vehicle(&self) -> Option<(RideState, &VehicleDef)> {
        let ride = self.interpolated.ride?;
        Some((ride, self.surroundings.content.vehicle(ride.vehicle.kind)?))
    }

    fn world_look(&self) -> ViewAngles {
        self.interpolated.ride.map_or(self.look(), |it| {
            ViewAngles::from_direction(it.facing(self.look()) * Vec3::NEG_Z)
        })
    }

    fn anchor(&self) -> CameraAnchor {
        CameraAnchor {
            feet: self.interpolated.boom.feet,
            pivot: self.interpolated.boom.pivot(self.surroundings.space),
        }
    }
}

#[derive(Debug, Default)]
pub struct CameraDirector {
    /// Takes the picture from every other rig while it lasts.
    pub flythrough: Option<FlythroughCamera>,
    tools: CameraToolSet,
    /// There is one just while `tools` free the camera.
    free: Option<FreeCamera>,
    fov: SmoothedFov,
    orbit: VehicleOrbitCamera,
    side: Option<SideScrollCamera>,
    shake: CameraShake,
    hallucination: HallucinationState,
    /// The simulated seconds that the rigs have reached. Jolts run ahead, to the end of their tick.
    seconds: Option<f64>,
    shake_seconds: f64,
}

impl CameraDirector {
    /// Brings the rigs up to `now`, in simulated seconds. They never run backward.
    pub fn update(&mut self, now: f64, subject: &CameraSubject) {
        let pawn = subject.pawn;
        let settings = &subject.settings.camera;
        let before = self.seconds.unwrap_or(now);
        let seconds = (*self.seconds.insert(now.max(before)) - before) as f32;
        if self.side.is_none() {
            // A course's first frame may come before its first tick.
            self.step_side_camera(subject, std::iter::empty());
        }
        self.fov.update(seconds, pawn.motion.stance, settings);
        self.orbit.update(seconds, subject.vehicle(), settings.trail_heading);
        if !pawn.boom_state.is_third_person || pawn.ride.is_some_and(|it| it.gun.is_some()) {
            self.recenter();
        }
        self.update_shake(now);
        let rng = Rng::keyed(&[pawn.spread_seed.into(), subject.tick.0.into()]);
        self.hallucination.update(seconds, pawn.vitals.hallucination_ticks, rng);
        self.drop_forbidden_tools(subject.permissions);
        if let Some(free) = &mut self.free {
            free.update(seconds, subject.anchor(), settings.free_speed, self.tools);
        }
    }

    /// Once a tick, with where the living enemies are.
    pub fn step_side_camera(
        &mut self,
        subject: &CameraSubject,
        enemies: impl Iterator<Item = Vec3>,
    ) -> Option<()> {
        let CameraSubject { pawn, interpolated, .. } = subject;
        let space = subject.surroundings.space;
        let course = space.layout.map.course.as_ref()?;
        let from = self.side.as_ref().map_or(interpolated.boom.eye, SideScrollCamera::position);
        let input = SideCameraInput {
            enemies: enemies.map(Vec3::truncate).collect(),
            ..SideCameraInput::new(pawn, interpolated, pawn.course_run?, from, space, course)
        };
        self.side.get_or_insert_with(|| SideScrollCamera::new(&input, course)).step(&input, course);
        Some(())
    }

    fn update_shake(&mut self, now: f64) {
        self.shake.update((now - self.shake_seconds).max(0.0) as f32);
        self.shake_seconds = self.shake_seconds.max(now);
    }

    /// For an event of the tick that ends at `now`.
    pub fn on_event(&mut self, event: &GameEvent, now: f64, subject: &CameraSubject) {
        let is_own = event.by() == subject.pawn.id;
        let settings = &subject.settings.camera;
        let victim = |view: CameraViewpoint| ShakeReceiver {
            view,
            toughness: subject.pawn.skills.mastery(Skill::Toughness),
            settings,
        };
        self.update_shake(now);
        match *event {
            GameEvent::Hurt { harm, .. } if is_own => {
                self.shake
                    .add_flinch(harm, victim(self.attached_viewpoint(subject, Quat::IDENTITY)));
            }
            GameEvent::Exploded { at, radius, shake: degrees, .. } => {
                let view = self.attached_viewpoint(subject, Quat::IDENTITY);
                self.shake.add_blast(ShakeSource { position: at, radius, degrees }, victim(view));
            }
            GameEvent::Respawned { .. } if is_own => self.shake = CameraShake::default(),
            GameEvent::ChangedPerspective { is_third_person: false, .. } if is_own => {
                self.return_to_first_person()
            }
            _ => {}
        }
    }

    /// Takes look input in degrees, and returns what is left of it for the body.
    pub fn apply_look_input(&mut self, turn: ViewDelta, subject: &CameraSubject) -> ViewDelta {
        let scale = look_scale(subject.settings, self.view(subject).optics.sight_zoom);
        let turn = self.apply_hallucination(turn * scale);
        let Some(free) = self.free.as_mut().filter(|_| self.tools.captures_look_input()) else {
            let orbits = subject.pawn.boom_state.is_third_person
                && subject.pawn.ride.is_some_and(|it| it.gun.is_none());
            self.orbit.yaw = (self.orbit.yaw + turn.x * f32::from(orbits)) % 360.0;
            return if orbits { turn.with_x(0.0) } else { turn };
        };
        free.turn(turn, self.tools);
        ViewDelta::ZERO
    }

    /// A hallucination may invert either axis.
    pub fn apply_hallucination(&self, turn: ViewDelta) -> ViewDelta {
        turn * self.hallucination.look_signs()
    }

    /// Swings the camera back behind the vehicle.
    pub fn recenter(&mut self) {
        self.orbit.yaw = 0.0;
    }

    fn attached_viewpoint(&self, subject: &CameraSubject, jolt: Quat) -> CameraViewpoint {
        if let Some(side) = &self.side {
            return side.interpolate(subject.blend).viewpoint();
        }
        let rig = if subject.pawn.vitals.is_alive() {
            on_foot::living_camera
        } else {
            on_foot::death_camera
        };
        let look = subject.look();
        let space = subject.surroundings.space;
        let (position, rotation) = match subject.vehicle() {
            None => rig(&subject.interpolated, look, jolt, space),
            Some((ride, def)) if subject.interpolated.boom.extension == 0.0 => (
                ride.eye(look, subject.interpolated.figure.eye_height, def),
                ride.facing(look) * jolt,
            ),
            Some(aboard) => self.orbit.view(aboard, look, jolt, &subject.settings.camera, space),
        };
        CameraViewpoint { position, rotation, fov: self.fov.degrees(&subject.settings.camera) }
    }

    fn detached_viewpoint(&self, subject: &CameraSubject) -> Option<CameraViewpoint> {
        let flown = self.flythrough.as_ref().map(|flight| {
            (
                flight.pose(&subject.surroundings.space.layout, subject.blend),
                subject.settings.camera.fov,
            )
        });
        let (pose, fov) = flown.or(self.free.as_ref().map(|free| (free.smoothed, free.fov)))?;
        Some(CameraViewpoint { position: pose.position, rotation: pose.look.rotation(), fov })
    }

    pub fn view(&self, subject: &CameraSubject) -> CameraView {
        let CameraSubject { pawn, interpolated, surroundings, .. } = subject;
        let away = self.detached_viewpoint(subject);
        let mode = if away.is_some() { CameraMode::Free } else { attached_mode(pawn) };
        let viewpoint =
            away.unwrap_or_else(|| self.attached_viewpoint(subject, self.shake.rotation()));
        let is_own_eyes = mode.can_aim() && interpolated.boom.extension == 0.0;
        let aim_alpha = if mode.can_aim() { interpolated.figure.aim_alpha } else { 0.0 };
        let drawing = ViewOptics::allowed_mode(
            subject.settings.graphics.scope_mode,
            surroundings.rules.scope_overlay,
        );
        CameraView {
            mode,
            viewpoint,
            look: subject.world_look(),
            local_look: subject.look(),
            side: self
                .side
                .as_ref()
                .filter(|_| away.is_none())
                .map(|it| it.interpolate(subject.blend))
                .unwrap_or_default(),
            wind: subject.vehicle().filter(|_| away.is_none()).map_or(0.0, vehicle::wind_strength),
            pointer: BuildPointer {
                in_workzone: self.tools.has(CameraTool::Workzone),
                ray: Ray {
                    origin: viewpoint.position,
                    direction: away.map_or(subject.look().forward(), |it| it.forward()),
                },
            },
            optics: ViewOptics::new(
                surroundings.content,
                pawn,
                subject.kit,
                aim_alpha,
                is_own_eyes.then_some(drawing),
            ),
            is_first_person: is_own_eyes,
            shows_body: !is_own_eyes && !is_inside_body(viewpoint.position, &interpolated.boom),
            tools: self.tools,
            hallucination: if away.is_some() { 0.0 } else { self.hallucination.strength() },
        }
    }
}

fn attached_mode(pawn: &Pawn) -> CameraMode {
    match pawn.boom_state.is_third_person {
        _ if pawn.course_run.is_some() => CameraMode::Side,
        _ if !pawn.vitals.is_alive() => CameraMode::Death,
        true if pawn.ride.is_some() => CameraMode::Vehicle,
        true => CameraMode::Third,
        false => CameraMode::First,
    }
}

fn is_inside_body(camera: Vec3, CameraBoom { feet, eye, .. }: &CameraBoom) -> bool {
    let share = (camera - *feet).dot(*eye - *feet) / eye.distance_squared(*feet);
    camera.distance(feet.lerp(*eye, share.clamp(0.0, 1.0))) < MIN_BODY_DISTANCE
}
