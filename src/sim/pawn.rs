//! The one step function, which the server runs for real and the client runs to predict.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::aim::{Aim, Raised};
use super::motion::Motion;
use super::skill::Mastery;
use super::{Button, Command, Deed, Ray, Space, Weapon};
use crate::base::{Look, PlayerId, Rng, Turn};
use crate::content::{Content, Gun, Sight};

const AIMING_SPEED_FACTOR: f32 = 0.75;

/// All of a player that their commands change. It crosses the wire exactly, so a client that
/// replays the same commands from the same pawn arrives where the server did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pawn {
    pub id: PlayerId,
    pub motion: Motion,
    /// The player's own angles, from the last command.
    hand: Look,
    pub aim: Aim,
    pub weapon: Option<Weapon>,
    /// With any gun. It seeds spread and recoil.
    pub shots_fired: u32,
    /// From clothing.
    pub speed_multiplier: f32,
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub content: &'a Content,
    pub space: &'a Space,
}

impl Pawn {
    pub fn new(id: PlayerId, space: &Space) -> Self {
        let spawns = &space.layout.map.spawns;
        let spawn = spawns[(id.0.wrapping_sub(1) % spawns.len() as u64) as usize];
        let ground = space.layout.terrain.on_ground(spawn.at);
        Self {
            id,
            motion: Motion::standing_at(ground.with_y(space.terrain_under(ground).0), space),
            hand: Look { yaw: spawn.yaw.rem_euclid(360.0), ..Look::NORTH },
            aim: Aim::default(),
            weapon: None,
            shots_fired: 0,
            speed_multiplier: 1.0,
        }
    }

    pub fn gun<'a>(&self, content: &'a Content) -> Option<&'a Gun> {
        content.gun(self.weapon?.gun)
    }

    pub fn sight<'a>(&self, content: &'a Content) -> Option<&'a Sight> {
        content.sight(self.weapon?.sight?)
    }

    /// Where the player would face with their own angles at `hand`, before sway.
    pub fn look_with(&self, hand: Look) -> Look {
        (hand + self.aim.offset).limited(self.motion.stance.pitches())
    }

    pub fn look(&self) -> Look {
        self.look_with(self.hand)
    }

    /// The one ray for shooting and using.
    pub fn aim_ray(&self) -> Ray {
        Ray { origin: self.motion.eye(), direction: (self.look() + self.aim.sway).forward() }
    }

    /// The half angle of the cone that a shot would now leave in, in degrees.
    pub fn spread(&self, gun: &Gun) -> f32 {
        gun.spread * self.pose_factor(gun)
    }

    /// What the pose multiplies recoil and kick by. Aiming makes a gun far more exact, but only
    /// somewhat tamer, hence the root.
    pub fn unsteadiness(&self, gun: &Gun) -> f32 {
        self.pose_factor(gun).max(0.0).sqrt()
    }

    fn pose_factor(&self, gun: &Gun) -> f32 {
        gun.poses.factor(self.motion.stance.posture(), self.motion.is_moving(), self.aim.alpha)
    }

    /// Runs one tick. A shot's ray is for the caller to trace, so that replaying has no effects.
    pub fn step(&mut self, command: &Command, around: Surroundings) -> Option<Deed<Ray>> {
        let gun = self.gun(around.content);
        let aims =
            command.held.has(Button::Aim) && self.weapon.is_some_and(|it| !it.is_reloading());
        let shoots = command.held.has(Button::Fire) && gun.is_some();
        self.hand = command.look;

        self.motion.choose_stance(command, !aims && !shoots, around.space);
        let speed_factor = self.speed_multiplier * if aims { AIMING_SPEED_FACTOR } else { 1.0 };
        self.motion.step(command, self.look().yaw, speed_factor, around.space);

        let gun = gun?;
        // The shot leaves before the sway moves on, so that it goes where the picture showed.
        let deed = self.weapon.as_mut()?.step(gun, command).map(|deed| match deed {
            Deed::Fired(()) => Deed::Fired(self.shoot(gun)),
            Deed::BeganReload => Deed::BeganReload,
            Deed::Clicked => Deed::Clicked,
        });
        let raised = aims.then(|| Raised {
            zoom: self.sight(around.content).map_or(1.0, |sight| sight.zoom),
            stance: self.motion.stance,
            lungs: Mastery::NONE,
        });
        self.aim.step(raised, gun.aim_seconds, command.held.has(Button::HoldBreath));
        deed
    }

    fn shoot(&mut self, gun: &Gun) -> Ray {
        let mut rng = Rng::keyed(&[self.id.0, u64::from(self.shots_fired)]);
        self.shots_fired = self.shots_fired.wrapping_add(1);
        let unsteadiness = self.unsteadiness(gun);

        let stray = rng.in_disc() * libm::tanf(self.spread(gun).to_radians());
        let facing = (self.look() + self.aim.sway).rotation();
        let direction = facing * Vec3::new(stray.x, stray.y, -1.0).normalize();

        let [yaw, rise] =
            [gun.recoil.yaw, gun.recoil.rise].map(|[low, high]| rng.between(low, high));
        self.aim.recoil(Turn::new(yaw, -rise) * unsteadiness, gun.recoil.recovery);
        Ray { origin: self.motion.eye(), direction }
    }
}
