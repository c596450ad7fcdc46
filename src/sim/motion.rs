//! Stances, speed, jumping and falling.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::walk::Walker;
use super::{Button, Command, Gait, Medium, Space, Stance};
use crate::base::{TICK_SECONDS, ease, heading};

const SPEED_EASING: f32 = 10.0;
/// Metres a second. Within this of its target, the speed is the target.
const SPEED_SNAP: f32 = 0.1;
const EYE_EASING: f32 = 4.0;
const TERMINAL_SPEED: f32 = 55.0;
/// 0.1 s between landing and the next jump.
const LANDING_TICKS: u8 = 6;
/// 0.15 s between walking off an edge and falling, in which a jump still counts.
const GRACE_TICKS: u8 = 9;
/// Slower than this, in metres a second, is keeping still.
const STILL_SPEED: f32 = 0.5;
/// From this depth of water on, in metres, one can only stand, and at the pace of a swimmer.
const WADING_DEPTH: f32 = 0.9;
const WADING_FACTOR: f32 = 2.0 / 3.0;
/// How far the eyes stay above water.
const EYE_CLEARANCE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// The feet. The capsule above them never overlaps a solid.
    pub position: Vec3,
    /// What the player is trying for; a wall does not reduce it. Level while on the ground.
    drive: Vec3,
    /// What the last tick really covered, in metres a second.
    pub velocity: Vec3,
    pub stance: Stance,
    pub eye_height: f32,
    pub support: Support,
    /// Metres, which time the steps of the body.
    walked: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Support {
    Ground { ticks_until_jump: u8 },
    Leaving { ticks_of_grace: u8 },
    Air,
}

impl Motion {
    pub fn standing_at(position: Vec3, space: &Space) -> Self {
        let stance = Stance::Stand;
        let (drive, velocity, eye_height) = (Vec3::ZERO, Vec3::ZERO, stance.eye_height());
        let mut motion = Self {
            position,
            drive,
            velocity,
            stance,
            eye_height,
            support: Support::Air,
            walked: 0.0,
        };
        motion.teleport(position, space);
        motion
    }

    pub fn teleport(&mut self, position: Vec3, space: &Space) {
        let stands = self.walker(space).stands(position);
        let support = if stands { Support::Ground { ticks_until_jump: 0 } } else { Support::Air };
        *self = Self { position, drive: Vec3::ZERO, velocity: Vec3::ZERO, support, ..*self };
    }

    pub fn eye(&self) -> Vec3 {
        self.position + Vec3::Y * self.eye_height
    }

    pub fn on_ground(&self) -> bool {
        matches!(self.support, Support::Ground { .. })
    }

    pub fn is_moving(&self) -> bool {
        self.velocity.length() > STILL_SPEED
    }

    pub fn gait(&self, space: &Space) -> Gait {
        let medium = match self.support {
            _ if space.water_depth(self.position) > WADING_DEPTH => Medium::Water,
            Support::Air => Medium::Air,
            Support::Ground { .. } | Support::Leaving { .. } => Medium::Ground,
        };
        Gait { speed: self.velocity.with_y(0.0).length(), walked: self.walked, medium }
    }

    /// Prone beats crouch, and crouch beats sprint. Rising needs head room.
    pub fn choose_stance(&mut self, command: &Command, may_sprint: bool, space: &Space) {
        let sprints =
            may_sprint && command.held.has(Button::Sprint) && command.direction() != Vec2::ZERO;
        let wanted = match (command.held.has(Button::Prone), command.held.has(Button::Crouch)) {
            (true, _) => Stance::Prone,
            (_, true) => Stance::Crouch,
            _ if sprints => Stance::Sprint,
            _ => Stance::Stand,
        };
        let depth = space.water_depth(self.position);
        let is_too_deep = depth > WADING_DEPTH || depth > wanted.eye_height() - EYE_CLEARANCE;
        let wanted = if is_too_deep { Stance::Stand } else { wanted };
        let height = wanted.capsule_height();
        if height <= self.stance.capsule_height() || space.body_fits(self.position, height) {
            self.stance = wanted;
        }
        self.eye_height = ease(self.eye_height, self.stance.eye_height(), EYE_EASING, TICK_SECONDS);
    }

    pub fn step(&mut self, command: &Command, yaw: f32, speed_factor: f32, space: &Space) {
        let direction = command.direction();
        let target = heading(yaw)
            * Vec3::new(direction.x, 0.0, -direction.y)
            * self.stance.speed()
            * speed_factor
            * if space.water_depth(self.position) > WADING_DEPTH { WADING_FACTOR } else { 1.0 };
        let eased = ease(self.drive.with_y(0.0), target, SPEED_EASING, TICK_SECONDS);
        self.drive =
            if eased.distance(target) < SPEED_SNAP { target } else { eased }.with_y(self.drive.y);

        let map = &space.layout.map;
        if command.pressed.has(Button::Jump) && self.may_jump() {
            self.drive.y = (2.0 * map.gravity * map.jump_height).sqrt();
            self.support = Support::Air;
        }
        let before = self.position;
        let grounded =
            if self.on_ground() { self.stride(space) } else { self.fly(map.gravity, space) };
        self.support = self.support.next(grounded);
        // Dividing the distance would add rounding noise to a speed that nothing hindered.
        let covered = ((self.position - before) / TICK_SECONDS).with_y(self.drive.y);
        self.velocity =
            if covered.distance(self.drive) < SPEED_SNAP { self.drive } else { covered };
        self.walked = (self.walked + self.velocity.with_y(0.0).length() * TICK_SECONDS) % Gait::LAP;
    }

    fn may_jump(&self) -> bool {
        let supported = matches!(
            self.support,
            Support::Ground { ticks_until_jump: 0 } | Support::Leaving { .. }
        );
        supported && self.stance != Stance::Prone
    }

    fn stride(&mut self, space: &Space) -> bool {
        let moved = self.walker(space).stride(self.position, self.drive * TICK_SECONDS);
        self.position = moved.feet;
        moved.on_ground
    }

    fn fly(&mut self, gravity: f32, space: &Space) -> bool {
        let rise = (self.drive.y - gravity * TICK_SECONDS).max(-TERMINAL_SPEED);
        // The mean of the two speeds follows the parabola exactly, so a jump peaks where it should.
        let path = self.drive.with_y((self.drive.y + rise) / 2.0) * TICK_SECONDS;
        let moved = self.walker(space).fly(self.position, path);
        // A body wedged between two walls has stopped falling, and must be able to jump out.
        let wedged = path.y < -SPEED_SNAP && moved.feet.y >= self.position.y;
        let landed = moved.on_ground || wedged;
        self.position = moved.feet;
        self.drive.y = if landed || (moved.hit_ceiling && rise > 0.0) { 0.0 } else { rise };
        landed
    }

    fn walker<'a>(&self, space: &'a Space) -> Walker<'a> {
        Walker { space, height: self.stance.capsule_height() }
    }
}

impl Support {
    fn next(self, grounded: bool) -> Self {
        match (self, grounded) {
            (Self::Ground { ticks_until_jump }, true) => {
                Self::Ground { ticks_until_jump: ticks_until_jump.saturating_sub(1) }
            }
            (Self::Leaving { .. }, true) => Self::Ground { ticks_until_jump: 0 },
            (Self::Air, true) => Self::Ground { ticks_until_jump: LANDING_TICKS },
            (Self::Ground { .. }, false) => Self::Leaving { ticks_of_grace: GRACE_TICKS },
            (Self::Leaving { ticks_of_grace: left @ 2.. }, false) => {
                Self::Leaving { ticks_of_grace: left - 1 }
            }
            (Self::Leaving { .. } | Self::Air, false) => Self::Air,
        }
    }
}
