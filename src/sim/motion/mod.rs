//! Stances, speed, jumping and falling. Ladders, water, lying, the eyes and other bodies each have a file.

mod blocking;
mod capsule_mover;
mod eyes;
mod ladder;
mod prone;
mod swim;

pub use blocking::{BlockingBody, PLAYER_STEPS, ZOMBIE_STEPS};
pub use capsule_mover::CapsuleMover;
pub use eyes::{HEIGHT_EASING, LEAN_DEGREES};
use glam::{Vec2, Vec3};
pub use prone::CORPSE_LENGTH;
use serde::{Deserialize, Serialize};

use super::{CollisionSpace, CommandButton, Gait, MovementMedium, PlayerCommand, Stance};
use crate::base::{TICK_SECONDS, ViewAngles, ease, yaw_rotation};

pub const SPEED_EASING: f32 = 10.0;
/// Metres a second. Within this of its target, the speed is the target.
const SPEED_SNAP: f32 = 0.1;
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
/// How far above water a stance must keep the eyes.
const EYE_CLEARANCE: f32 = 0.15;
/// Metres a second at which somebody slides out of another's body.
const SEPARATION_SPEED: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MovementState {
    /// The feet. The capsule above them never overlaps a solid.
    pub position: Vec3,
    /// What the player is trying for; a wall does not reduce it. Level while on the ground.
    wish_velocity: Vec3,
    /// What the last tick really covered, in metres a second.
    pub velocity: Vec3,
    pub stance: Stance,
    pub eye_height: f32,
    /// From −1, fully left, to 1.
    pub lean: f32,
    /// How far leaning has moved the eyes.
    lean_offset: Vec3,
    support: MovementSupport,
    /// Metres, which time the steps of the body.
    walked: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MovementSupport {
    Ground {
        ticks_until_jump: u8,
    },
    Leaving {
        ticks_of_grace: u8,
    },
    Air,
    /// By its place among the map's ladders.
    Ladder(usize),
    Water,
}

/// What a body's next tick of moving depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MovementRecord {
    pub position: Vec3,
    pub wish_velocity: Vec3,
    pub stance: Stance,
    pub eye_height: f32,
    pub support: MovementSupport,
}

impl MovementRecord {
    /// Upright, and coming down at `speed`, which may be 0.
    pub fn falling_at(position: Vec3, speed: f32) -> Self {
        let drive = Vec3::NEG_Y * speed;
        let stance = Stance::Stand;
        Self {
            position,
            wish_velocity: drive,
            stance,
            eye_height: stance.eye_height(),
            support: MovementSupport::Air,
        }
    }
}

/// A command, and what the player's state allows of it.
#[derive(Clone, Copy)]
pub struct MoveIntent<'a> {
    pub command: &'a PlayerCommand,
    /// With recoil.
    pub look: ViewAngles,
    pub speed_factor: f32,
    pub may_sprint: bool,
    pub may_jump: bool,
    pub is_dead: bool,
    pub bodies: &'a [BlockingBody],
}

impl MoveIntent<'_> {
    /// Where the player pushes, before it is turned by their angles. No longer than 1.
    fn wish_direction(&self) -> Vec3 {
        let direction = self.command.direction();
        Vec3::new(direction.x, 0.0, -direction.y)
    }

    fn level_wish_direction(&self) -> Vec3 {
        yaw_rotation(self.look.yaw) * self.wish_direction()
    }

    fn holds(&self, button: CommandButton) -> bool {
        self.command.held.has(button)
    }

    fn presses_jump(&self) -> bool {
        self.command.pressed.has(CommandButton::Jump)
    }
}

/// What a tick of moving cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveResult {
    pub jumped: bool,
    /// The speed at which the feet met the ground, if they did.
    pub landing_speed: Option<f32>,
}

impl MovementState {
    pub fn standing_at(position: Vec3, space: &CollisionSpace) -> Self {
        let mut motion = Self {
            position,
            wish_velocity: Vec3::ZERO,
            velocity: Vec3::ZERO,
            stance: Stance::Stand,
            eye_height: Stance::Stand.eye_height(),
            lean: 0.0,
            lean_offset: Vec3::ZERO,
            support: MovementSupport::Air,
            walked: 0.0,
        };
        motion.teleport(position, space);
        motion
    }

    pub fn teleport(&mut self, position: Vec3, space: &CollisionSpace) {
        let stands = self.mover(space).is_on_ground(position);
        self.support = if stands {
            MovementSupport::Ground { ticks_until_jump: 0 }
        } else {
            MovementSupport::Air
        };
        self.position = position;
        self.wish_velocity = Vec3::ZERO;
        self.velocity = Vec3::ZERO;
        self.lean = 0.0;
        self.lean_offset = Vec3::ZERO;
    }

    pub fn record(&self) -> MovementRecord {
        let Self { position, wish_velocity: drive, stance, eye_height, support, .. } = *self;
        MovementRecord { position, wish_velocity: drive, stance, eye_height, support }
    }

    /// Goes on from `record` if there is still room for that, and returns whether there is.
    pub fn resume(&mut self, record: MovementRecord, space: &CollisionSpace) -> bool {
        let MovementRecord { position, wish_velocity: drive, stance, eye_height, support } = record;
        let fits = !stance.is_seated()
            && space.clamp_to_map(position) == position
            && space.body_fits(position, stance.capsule_height());
        if fits {
            *self = Self {
                position,
                wish_velocity: drive,
                velocity: drive,
                stance,
                eye_height,
                support,
                ..*self
            };
        }
        fits
    }

    /// Carried by a vehicle.
    pub fn sit(&mut self, stance: Stance, position: Vec3, eye: Vec3, velocity: Vec3) {
        self.stance = stance;
        self.position = position;
        self.velocity = velocity;
        (self.lean, self.lean_offset) = (0.0, eye - self.upright_eye());
        self.support = MovementSupport::Ground { ticks_until_jump: 0 };
    }

    /// Starts a fall at `speed`, downward and in metres a second, unless that is hardly moving.
    pub fn fall_at(&mut self, speed: f32) {
        if speed > STILL_SPEED {
            self.support = MovementSupport::Air;
            self.wish_velocity.y = -speed.min(TERMINAL_SPEED);
            self.velocity.y = self.wish_velocity.y;
        }
    }

    pub fn on_ground(&self) -> bool {
        matches!(self.support, MovementSupport::Ground { .. })
    }

    pub fn is_moving(&self) -> bool {
        self.velocity.length() > STILL_SPEED
    }

    pub fn gait(&self) -> Gait {
        let medium = match self.support {
            MovementSupport::Ground { .. } | MovementSupport::Leaving { .. } => {
                MovementMedium::Ground
            }
            MovementSupport::Air => MovementMedium::Air,
            MovementSupport::Ladder(_) => MovementMedium::Ladder,
            MovementSupport::Water => MovementMedium::Water,
        };
        Gait { speed: self.gait_speed(), walked: self.walked, medium }
    }

    /// The speed that the limbs keep time with.
    fn gait_speed(&self) -> f32 {
        match self.stance {
            Stance::Drive | Stance::Sit => 0.0,
            Stance::Climb | Stance::Swim => self.velocity.length(),
            _ => self.velocity.with_y(0.0).length(),
        }
    }

    pub fn step(&mut self, intent: MoveIntent, space: &CollisionSpace) -> MoveResult {
        let plunge = self.update_water_state(space);
        self.grab_ladder(&intent, space);
        self.choose_stance(&intent, space);
        let before = self.position;
        let effort = match self.support {
            MovementSupport::Ladder(index) => self.climb(index, &intent, space),
            MovementSupport::Water => self.swim(&intent, space),
            _ => self.move_on_foot(&intent, space),
        };
        self.make_room_to_lie(intent.look.yaw, intent.is_dead, self.mover(space));
        let covered = (self.position - before) / TICK_SECONDS;
        let covered = if self.stance.needs_both_hands() {
            covered
        } else {
            covered.with_y(self.wish_velocity.y)
        };
        // Dividing the distance would add rounding noise to a speed that nothing hindered.
        self.velocity = if covered.distance(self.wish_velocity) < SPEED_SNAP {
            self.wish_velocity
        } else {
            covered
        };
        self.walked = (self.walked + self.gait_speed() * TICK_SECONDS) % Gait::WRAP_DISTANCE;
        self.update_eyes(&intent, space);
        MoveResult { landing_speed: effort.landing_speed.or(plunge), ..effort }
    }

    /// Stops at once but for falling, as the dead do.
    pub fn go_limp(&mut self) {
        self.release_ladder();
        self.wish_velocity = Vec3::Y * self.wish_velocity.y.min(0.0);
        self.velocity = self.wish_velocity;
    }

    /// Of any ladder.
    fn release_ladder(&mut self) {
        if let MovementSupport::Ladder(_) = self.support {
            self.support = MovementSupport::Air;
        }
    }

    /// Prone beats crouch, and crouch beats sprint. Rising needs head room, and lying leg room.
    fn choose_stance(&mut self, intent: &MoveIntent, space: &CollisionSpace) {
        let moves = intent.command.direction() != Vec2::ZERO;
        let on_foot =
            match (intent.holds(CommandButton::Prone), intent.holds(CommandButton::Crouch)) {
                (true, _) => Stance::Prone,
                (_, true) => Stance::Crouch,
                _ if moves && intent.may_sprint && intent.holds(CommandButton::Sprint) => {
                    Stance::Sprint
                }
                _ => Stance::Stand,
            };
        let deepest = WADING_DEPTH.min(on_foot.eye_height() - EYE_CLEARANCE);
        let wanted = match self.support {
            MovementSupport::Ladder(_) => Stance::Climb,
            MovementSupport::Water => Stance::Swim,
            _ if space.water_depth(self.position) > deepest => Stance::Stand,
            _ if on_foot == Stance::Prone
                && !self.has_room_to_lie(intent.look.yaw, self.mover(space)) =>
            {
                Stance::Crouch
            }
            _ => on_foot,
        };
        if self.has_room_for(wanted, space) {
            self.stance = wanted;
        }
    }

    fn has_room_for(&self, stance: Stance, space: &CollisionSpace) -> bool {
        let height = stance.capsule_height();
        height <= self.stance.capsule_height() || space.body_fits(self.position, height)
    }

    fn move_on_foot(&mut self, intent: &MoveIntent, space: &CollisionSpace) -> MoveResult {
        let wades = space.water_depth(self.position) > WADING_DEPTH;
        let speed =
            self.stance.speed() * intent.speed_factor * if wades { WADING_FACTOR } else { 1.0 };
        self.wish_velocity =
            approach(self.wish_velocity.with_y(0.0), intent.level_wish_direction() * speed)
                .with_y(self.wish_velocity.y);
        let jumped = intent.presses_jump() && intent.may_jump && self.can_jump();
        if jumped {
            self.jump(space.layout.map.jump_height, space);
        }
        let walker = self.mover_among_bodies(intent, space);
        let landing = if self.on_ground() { None } else { self.air_move(walker) };
        let grounded = if self.on_ground() { self.ground_move(walker) } else { landing.is_some() };
        self.support = self.support.next(grounded);
        MoveResult {
            jumped,
            landing_speed: landing.map(|speed| speed * space.water_cushion(self.position)),
        }
    }

    fn can_jump(&self) -> bool {
        let supported = matches!(
            self.support,
            MovementSupport::Ground { ticks_until_jump: 0 } | MovementSupport::Leaving { .. }
        );
        supported && self.stance != Stance::Prone
    }

    fn jump(&mut self, height: f32, space: &CollisionSpace) {
        self.wish_velocity.y = (2.0 * space.layout.map.gravity * height).sqrt();
        self.support = MovementSupport::Air;
    }

    fn ground_move(&mut self, walker: CapsuleMover) -> bool {
        let way_out =
            BlockingBody::separation_direction(walker.bodies, self.position, walker.height);
        let velocity =
            way_out.map_or(self.wish_velocity, |way| self.wish_velocity + way * SEPARATION_SPEED);
        let moved = walker.ground_move(self.position, velocity * TICK_SECONDS);
        self.position = moved.feet;
        moved.on_ground
    }

    /// Returns the speed of the landing, if there is one.
    fn air_move(&mut self, walker: CapsuleMover) -> Option<f32> {
        let gravity = walker.space.layout.map.gravity;
        let before = self.wish_velocity.y;
        let rise = (before - gravity * TICK_SECONDS).max(-TERMINAL_SPEED);
        // The mean of the two speeds follows the parabola exactly, so a jump peaks where it should.
        let path = self.wish_velocity.with_y((before + rise) / 2.0) * TICK_SECONDS;
        let moved = walker.air_move(self.position, path);
        let drop = self.position.y - moved.feet.y;
        // A body wedged between two walls has stopped falling, and must be able to jump out.
        let landed = moved.on_ground || (path.y < -SPEED_SNAP && drop <= 0.0);
        self.position = moved.feet;
        self.wish_velocity.y = if landed || (moved.hit_ceiling && rise > 0.0) { 0.0 } else { rise };
        // The ground comes part of the way through a tick.
        landed.then(|| (before * before + 2.0 * gravity * drop.max(0.0)).sqrt().min(TERMINAL_SPEED))
    }

    fn mover<'a>(&self, space: &'a CollisionSpace) -> CapsuleMover<'a> {
        CapsuleMover { space, height: self.stance.capsule_height(), bodies: &[] }
    }

    fn mover_among_bodies<'a>(
        &self,
        intent: &MoveIntent<'a>,
        space: &'a CollisionSpace,
    ) -> CapsuleMover<'a> {
        CapsuleMover { bodies: intent.bodies, ..self.mover(space) }
    }
}

/// `velocity`, one tick nearer to `target`.
fn approach(velocity: Vec3, target: Vec3) -> Vec3 {
    let eased = ease(velocity, target, SPEED_EASING, TICK_SECONDS);
    if eased.distance(target) < SPEED_SNAP { target } else { eased }
}

impl MovementSupport {
    /// After a tick on foot.
    fn next(self, grounded: bool) -> Self {
        match (self, grounded) {
            (Self::Ground { ticks_until_jump }, true) => {
                Self::Ground { ticks_until_jump: ticks_until_jump.saturating_sub(1) }
            }
            (Self::Leaving { .. }, true) => Self::Ground { ticks_until_jump: 0 },
            (_, true) => Self::Ground { ticks_until_jump: LANDING_TICKS },
            (Self::Ground { .. }, false) => Self::Leaving { ticks_of_grace: GRACE_TICKS },
            (Self::Leaving { ticks_of_grace: left @ 2.. }, false) => {
                Self::Leaving { ticks_of_grace: left - 1 }
            }
            (_, false) => Self::Air,
        }
    }
}
