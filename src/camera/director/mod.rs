//! Chooses the active camera, and updates each camera with what it needs.

mod tools;

use glam::{Quat, Vec3};

use super::free::{FreeCamera, FreeCameraAnchor};
use super::hallucination::HallucinationState;
use super::shake::{CameraShake, ShakeReceiver, ShakeSource};
use super::side::{SideCameraFrame, SideCameraInput, SideScrollCamera};
use super::vehicle::chase_mode;
use super::vehicle::{self, VehicleOrbitCamera};
use super::viewpoint::SmoothedFov;
use super::{
    CameraMode, CameraTool, CameraToolSet, CameraView, CameraViewpoint, FlythroughCamera,
    ViewOptics, look_scale, on_foot,
};
use crate::base::{Rng, Tick, ViewAngles, ViewDelta};
use crate::content::VehicleDef;
use crate::settings::Settings;
use crate::sim::building::BuildAimRay;
use crate::sim::{
    CameraBoom, GameEvent, InterpolatedPawn, Pawn, PermissionSet, PlayerGear, Ray, RideState,
    Skill, StepContext,
};

/// A camera within this many metres of the line from feet to eyes would see the body from inside.
const MIN_BODY_DISTANCE: f32 = 0.6;

/// The player whom the cameras follow, at one instant.
#[derive(Clone, Copy)]
pub struct CameraSubject<'a> {
    pub step_context: StepContext<'a>,
    pub pawn: &'a Pawn,
    pub gear: &'a PlayerGear,
    pub permissions: PermissionSet,
    pub settings: &'a Settings,
    pub interpolated: InterpolatedPawn,
    /// The look angles from input, which are newer than the pawn's.
    pub input_look: ViewAngles,
    pub tick: Tick,
    /// The interpolation factor between the last two ticks, from 0 to 1.
    pub blend: f32,
}

impl CameraSubject<'_> {
    /// Returns the look angles with recoil and sway, relative to any vehicle.
    fn look(&self) -> ViewAngles {
        self.pawn.look_with(self.input_look) + self.interpolated.look_offset
    }

    fn vehicle(&self) -> Option<(RideState, &VehicleDef)> {
        let ride = self.interpolated.ride?;
        Some((ride, self.step_context.content.vehicle(ride.vehicle.kind)?))
    }

    fn world_look(&self) -> ViewAngles {
        self.interpolated.ride.map_or(self.look(), |ride| {
            ViewAngles::from_direction(ride.facing(self.look()) * Vec3::NEG_Z)
        })
    }

    fn anchor(&self) -> FreeCameraAnchor {
        FreeCameraAnchor {
            feet: self.interpolated.boom.feet,
            pivot: self.interpolated.boom.pivot(self.step_context.space),
        }
    }
}

/// Owns one local player's cameras, and picks the one that is shown.
#[derive(Debug, Default)]
pub struct CameraDirector {
    /// A flythrough overrides every other camera while it lasts.
    pub flythrough: Option<FlythroughCamera>,
    tools: CameraToolSet,
    /// This is `Some` exactly while `tools` detach the camera.
    free: Option<FreeCamera>,
    fov: SmoothedFov,
    orbit: VehicleOrbitCamera,
    side: Option<SideScrollCamera>,
    shake: CameraShake,
    hallucination: HallucinationState,
    /// The simulated time that the cameras have reached, in seconds.
    seconds: Option<f64>,
    /// The shake has its own clock, which runs ahead to the end of the tick of its last event.
    shake_seconds: f64,
}

impl CameraDirector {
    /// Advances the cameras to `now`, in simulated seconds. They never run backward.
    pub fn update(&mut self, now: f64, subject: &CameraSubject) {
        let pawn = subject.pawn;
        let settings = &subject.settings.camera;
        let before = self.seconds.unwrap_or(now);
        let reached = now.max(before);
        self.seconds = Some(reached);
        let seconds = (reached - before) as f32;
        if self.side.is_none() {
            // A course's first frame may come before its first tick.
            self.step_side_camera(subject, std::iter::empty());
        }
        self.fov.update(seconds, pawn.motion.stance, settings);
        self.orbit.update(seconds, subject.vehicle(), settings.trail_heading);
        if !pawn.boom_state.is_third_person || pawn.aims_from_seat() {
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

    /// Steps the side-scrolling camera by one tick. `enemies` are the living enemies' positions.
    pub fn step_side_camera(
        &mut self,
        subject: &CameraSubject,
        enemies: impl Iterator<Item = Vec3>,
    ) {
        let CameraSubject { pawn, interpolated, .. } = subject;
        let space = subject.step_context.space;
        let (Some(course), Some(run)) = (&space.layout.map.course, pawn.course_run) else { return };
        let from = self.side.as_ref().map_or(interpolated.boom.eye, SideScrollCamera::position);
        let input = SideCameraInput {
            enemies: enemies.map(Vec3::truncate).collect(),
            ..SideCameraInput::new(pawn, interpolated, run, from, space, course)
        };
        self.side.get_or_insert_with(|| SideScrollCamera::new(&input, course)).step(&input, course);
    }

    fn update_shake(&mut self, now: f64) {
        self.shake.update((now - self.shake_seconds).max(0.0) as f32);
        self.shake_seconds = self.shake_seconds.max(now);
    }

    /// Reacts to an event of the tick that ends at `now`.
    pub fn on_event(&mut self, event: &GameEvent, now: f64, subject: &CameraSubject) {
        let is_own = event.by() == subject.pawn.id;
        let settings = &subject.settings.camera;
        let receiver = |view: CameraViewpoint| ShakeReceiver {
            view,
            toughness: subject.pawn.skills.mastery(Skill::Toughness),
            settings,
        };
        self.update_shake(now);
        match *event {
            GameEvent::Hurt { damage, .. } if is_own => {
                self.shake
                    .add_flinch(damage, receiver(self.attached_viewpoint(subject, Quat::IDENTITY)));
            }
            GameEvent::Exploded { at, radius, shake: degrees, .. } => {
                let view = self.attached_viewpoint(subject, Quat::IDENTITY);
                self.shake.add_blast(ShakeSource { position: at, radius, degrees }, receiver(view));
            }
            GameEvent::Respawned { .. } if is_own => self.shake = CameraShake::default(),
            GameEvent::ChangedPerspective { is_third_person: false, .. } if is_own => {
                self.return_to_first_person()
            }
            _ => {}
        }
    }

    /// Applies look input, in degrees, to the active camera. Returns the part that turns the body.
    pub fn apply_look_input(&mut self, turn: ViewDelta, subject: &CameraSubject) -> ViewDelta {
        let scale = look_scale(subject.settings, self.view(subject).optics.sight_zoom);
        let turn = self.apply_hallucination(turn * scale);
        if self.tools.captures_look_input()
            && let Some(free) = &mut self.free
        {
            free.turn(turn, self.tools);
            return ViewDelta::ZERO;
        }
        let orbits = subject.pawn.boom_state.is_third_person
            && subject.pawn.ride.is_some()
            && !subject.pawn.aims_from_seat();
        if orbits {
            self.orbit.yaw = (self.orbit.yaw + turn.x) % 360.0;
            return turn.with_x(0.0);
        }
        turn
    }

    /// A hallucination may invert either axis.
    pub fn apply_hallucination(&self, turn: ViewDelta) -> ViewDelta {
        turn * self.hallucination.look_signs()
    }

    /// Swings the camera back behind the vehicle.
    pub fn recenter(&mut self) {
        self.orbit.yaw = 0.0;
    }

    /// Returns the viewpoint of the camera that follows the player's body.
    fn attached_viewpoint(&self, subject: &CameraSubject, shake: Quat) -> CameraViewpoint {
        if let Some(side) = &self.side {
            return side.interpolate(subject.blend).viewpoint();
        }
        let look = subject.look();
        let space = subject.step_context.space;
        let (position, rotation) = match subject.vehicle() {
            None if subject.pawn.vitals.is_alive() => {
                on_foot::living_camera(&subject.interpolated, look, shake, space)
            }
            None => on_foot::death_camera(&subject.interpolated, look, shake, space),
            Some((ride, def)) if subject.interpolated.boom.extension == 0.0 => (
                ride.eye(look, subject.interpolated.figure.eye_height, def),
                ride.facing(look) * shake,
            ),
            Some(ride) => {
                let mode =
                    chase_mode(ride.1, subject.pawn.aims_from_seat(), &subject.settings.camera);
                self.orbit.view(ride, look, shake, mode, space)
            }
        };
        CameraViewpoint { position, rotation, fov: self.fov.degrees(&subject.settings.camera) }
    }

    /// Returns the viewpoint of the flythrough or the free camera, if either is active.
    fn detached_viewpoint(&self, subject: &CameraSubject) -> Option<CameraViewpoint> {
        let (pose, fov) = if let Some(flythrough) = &self.flythrough {
            let layout = &subject.step_context.space.layout;
            (flythrough.pose(layout, subject.blend), subject.settings.camera.fov)
        } else {
            let free = self.free.as_ref()?;
            (free.smoothed, free.fov)
        };
        Some(CameraViewpoint { position: pose.position, rotation: pose.look.rotation(), fov })
    }

    pub fn view(&self, subject: &CameraSubject) -> CameraView {
        let CameraSubject { pawn, interpolated, step_context, .. } = subject;
        let detached = self.detached_viewpoint(subject);
        let mode = if detached.is_some() { CameraMode::Free } else { attached_mode(pawn) };
        let viewpoint =
            detached.unwrap_or_else(|| self.attached_viewpoint(subject, self.shake.rotation()));
        let is_first_person = mode.can_aim() && interpolated.boom.extension == 0.0;
        let aim_alpha = if mode.can_aim() { interpolated.figure.aim_alpha } else { 0.0 };
        let scope_mode = ViewOptics::allowed_mode(
            subject.settings.graphics.scope_mode,
            step_context.rules.scope_overlay,
        );
        let side = match &self.side {
            Some(side) if detached.is_none() => side.interpolate(subject.blend),
            _ => SideCameraFrame::default(),
        };
        CameraView {
            mode,
            viewpoint,
            look: subject.world_look(),
            local_look: subject.look(),
            side,
            wind: subject
                .vehicle()
                .filter(|_| detached.is_none())
                .map_or(0.0, vehicle::wind_strength),
            pointer: BuildAimRay {
                in_workzone: self.tools.has(CameraTool::Workzone),
                ray: Ray {
                    origin: viewpoint.position,
                    direction: detached
                        .map_or(subject.look().forward(), |viewpoint| viewpoint.forward()),
                },
            },
            optics: ViewOptics::new(
                step_context.content,
                pawn,
                subject.gear,
                aim_alpha,
                is_first_person.then_some(scope_mode),
            ),
            is_first_person,
            shows_body: !is_first_person && !is_inside_body(viewpoint.position, &interpolated.boom),
            tools: self.tools,
            hallucination: if detached.is_some() { 0.0 } else { self.hallucination.strength() },
        }
    }
}

fn attached_mode(pawn: &Pawn) -> CameraMode {
    if pawn.is_side_on() {
        CameraMode::Side
    } else if !pawn.vitals.is_alive() {
        CameraMode::Death
    } else if !pawn.boom_state.is_third_person {
        CameraMode::First
    } else if pawn.ride.is_some() {
        CameraMode::Vehicle
    } else {
        CameraMode::Third
    }
}

fn is_inside_body(camera: Vec3, CameraBoom { feet, eye, .. }: &CameraBoom) -> bool {
    let share = (camera - *feet).dot(*eye - *feet) / eye.distance_squared(*feet);
    camera.distance(feet.lerp(*eye, share.clamp(0.0, 1.0))) < MIN_BODY_DISTANCE
}
