//! Chooses which rig has the picture, and passes each what it needs.

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3};

use super::aboard::{self, Orbit};
use super::free::{Anchor, FreeCamera};
use super::hallucination::Hallucination;
use super::jolts::{Blast, Jolts, Victim};
use super::side::{Senses, SideCamera};
use super::viewpoint::FieldOfView;
use super::{
    CameraMode, Flight, Optics, Perspective, Pose, Tool, Tools, Viewpoint, look_scale, on_foot,
};
use crate::base::{Look, Rng, Tick, Turn};
use crate::content::VehicleDef;
use crate::settings::Settings;
use crate::sim::building::Pointer;
use crate::sim::{
    Boom, Button, Command, Event, Kit, Pawn, Permission, Permissions, Ray, Ride, Skill, Stride,
    Surroundings,
};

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
        let (pawn, settings) = (subject.pawn, &subject.settings.camera);
        let before = self.seconds.unwrap_or(now);
        let seconds = (*self.seconds.insert(now.max(before)) - before) as f32;
        self.fov.update(seconds, pawn.motion.stance, settings);
        self.orbit.update(seconds, subject.aboard());
        if !pawn.outlook.is_third_person || pawn.ride.is_some_and(|it| it.gun.is_some()) {
            self.recenter();
        }
        self.advance_jolts(now);
        let rng = Rng::keyed(&[pawn.luck.into(), subject.tick.0.into()]);
        self.hallucination.update(seconds, pawn.vitals.hallucination_ticks, rng);
        if !subject.permissions.has(Permission::FreeCamera) {
            self.flight = None;
            self.end_free_camera();
        }
        for tool in [Tool::Workzone, Tool::Stats]
            .into_iter()
            .filter(|it| !subject.permissions.has(it.permission()))
        {
            self.tools.set(tool, false);
        }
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
        let (Subject { pawn, stride, .. }, space) = (subject, subject.around.space);
        let (course, from) = (
            space.layout.map.course.as_ref()?,
            self.side.as_ref().map_or(stride.boom.eye, SideCamera::position),
        );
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
        let (is_own, settings) = (event.by() == subject.pawn.id, &subject.settings.camera);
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
        let turn = turn * scale * self.hallucination.signs();
        let Some(free) = self.free.as_mut().filter(|_| self.tools.take_the_look()) else {
            let orbits = subject.pawn.outlook.is_third_person
                && subject.pawn.ride.is_some_and(|it| it.gun.is_none());
            self.orbit.yaw = (self.orbit.yaw + turn.x * f32::from(orbits)) % 360.0;
            return if orbits { turn.with_x(0.0) } else { turn };
        };
        free.turn(turn, self.tools);
        Turn::ZERO
    }

    /// Swings the camera back behind the vehicle.
    pub fn recenter(&mut self) {
        self.orbit.yaw = 0.0;
    }

    /// Takes a tick's command, and returns what is left of it for the body.
    pub fn share(&mut self, mut command: Command, pawn: &Pawn) -> Command {
        // The free camera counts as a third person, so the switch leads from it to the first.
        if self.free.is_some() && command.pressed.has(Button::Perspective) && pawn.vitals.is_alive()
        {
            self.return_to_the_eyes();
            if !pawn.outlook.is_third_person {
                command.pressed = command.pressed.without(Button::Perspective);
            }
        }
        for button in [Button::Fire, Button::Aim, Button::Melee, Button::Use]
            .into_iter()
            .filter(|_| self.tools.has(Tool::Workzone))
        {
            (command.held, command.pressed) =
                (command.held.without(button), command.pressed.without(button));
        }
        self.free.as_mut().map_or(command, |free| free.share(command, pawn, self.tools))
    }

    pub fn tools(&self) -> Tools {
        self.tools
    }

    pub fn switch(&mut self, tool: Tool, is_on: bool, subject: &Subject) -> Result<()> {
        let permission = tool.permission();
        ensure!(
            !is_on || subject.permissions.has(permission),
            "that needs the permission `{permission}`, which an admin can `grant`"
        );
        self.tools.set(tool, is_on);
        if self.tools.free_the_camera() && self.free.is_none() {
            self.free = Some(self.take_off(tool, subject));
        }
        match (&mut self.free, tool) {
            (Some(_), _) if !self.tools.free_the_camera() => self.end_free_camera(),
            (Some(_), Tool::Track) if is_on => self.tools.set(Tool::Smooth, true),
            (Some(free), Tool::Lock) => free.pinned = subject.anchor().pivot,
            _ => {}
        }
        Ok(())
    }

    /// Flying starts from the present view. The others are for seeing the body, so they start outside it.
    fn take_off(&self, tool: Tool, subject: &Subject) -> FreeCamera {
        let mut subject = *subject;
        if tool != Tool::Fly {
            subject.stride.boom.extension = 1.0;
        }
        let view = self.with_the_body(&subject, Quat::IDENTITY);
        let look = if subject.pawn.vitals.is_alive() {
            subject.look_in_the_world()
        } else {
            Look::along(view.forward())
        };
        let pose = Pose { position: view.position, look: look.limited(Look::ANY_PITCH) };
        FreeCamera::new(pose, subject.settings.camera.fov, subject.anchor())
    }

    pub fn end_free_camera(&mut self) {
        let before = std::mem::take(&mut self.tools);
        self.free = None;
        [Tool::Workzone, Tool::Stats].into_iter().for_each(|it| self.tools.set(it, before.has(it)));
    }

    /// It closes the workzone too.
    pub fn return_to_the_eyes(&mut self) {
        self.end_free_camera();
        self.tools.set(Tool::Workzone, false);
    }

    pub fn pose(&self) -> Result<Pose> {
        Ok(self.free.as_ref().context("the free camera is off; `camera fly` starts it")?.shown)
    }

    /// Starts flying, if the camera is not yet free.
    pub fn jump_to(&mut self, pose: Pose, subject: &Subject) -> Result<()> {
        if self.free.is_none() {
            self.switch(Tool::Fly, true, subject)?;
        }
        self.free.iter_mut().for_each(|free| free.jump_to(pose));
        Ok(())
    }

    fn with_the_body(&self, subject: &Subject, jolt: Quat) -> Viewpoint {
        if let Some(side) = &self.side {
            return side.shot(subject.blend).viewpoint();
        }
        let rig = if subject.pawn.vitals.is_alive() { on_foot::living } else { on_foot::dead };
        let (look, space) = (subject.look(), subject.around.space);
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
        let (Subject { pawn, stride, around, .. }, away) = (subject, self.away(subject));
        let mode = match away {
            Some(_) => CameraMode::Free,
            None if pawn.run.is_some() => CameraMode::Side,
            None if !pawn.vitals.is_alive() => CameraMode::Death,
            None if pawn.outlook.is_third_person && pawn.ride.is_some() => CameraMode::Vehicle,
            None if pawn.outlook.is_third_person => CameraMode::Third,
            None => CameraMode::First,
        };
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
                .map(|it| it.shot(subject.blend))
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

fn is_within_body(camera: Vec3, Boom { feet, eye, .. }: &Boom) -> bool {
    let share = (camera - *feet).dot(*eye - *feet) / eye.distance_squared(*feet);
    camera.distance(feet.lerp(*eye, share.clamp(0.0, 1.0))) < NEAREST_BODY
}
