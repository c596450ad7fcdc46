//! Player movement: stances, speed, jumping and falling.
//!
//! `MovementState::step` is the one move function. It reads only its own state, a `MoveIntent` and
//! the collision space, so the server and a predicting client arrive at the same bits.
//! Ladders, water, lying prone, the eyes and other bodies each have a file.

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
use serde::{Deserialize, Serialize};

use super::{
    CollisionSpace, CommandButton, Gait, MovementMedium, PlayerCommand, Stance, StepClock,
};
use crate::base::{TICK_SECONDS, ViewAngles, ease, yaw_rotation};

pub const SPEED_EASING: f32 = 10.0;
/// A velocity within this many metres a second of its target snaps to it.
const SPEED_SNAP: f32 = 0.1;
const TERMINAL_SPEED: f32 = 55.0;
/// A fall of over this many metres a second ends if it covers less than this share of its way.
const HELD_SPEED: f32 = 12.0;
const HELD_SHARE: f32 = 0.2;
/// The next jump may come 0.1 s after landing.
const LANDING_TICKS: u8 = 6;
/// A jump still counts for 0.15 s after walking off an edge (coyote time).
const GRACE_TICKS: u8 = 9;
/// Anything slower than this many metres a second counts as still.
const STILL_SPEED: f32 = 0.5;
/// In water deeper than this many metres, a player can only stand, and moves at a swimmer's pace.
const WADING_DEPTH: f32 = 0.9;
const WADING_FACTOR: f32 = 2.0 / 3.0;
/// A stance must keep the eyes this many metres above water.
const EYE_CLEARANCE: f32 = 0.15;
/// A player slides out of another's body at this many metres a second.
const SEPARATION_SPEED: f32 = 1.5;

/// All that one tick of movement hands to the next.
///
/// These invariants hold between ticks, for anybody who is not seated:
///
/// - The capsule of `stance` above `position` overlaps no solid. Every move is swept, and a taller
///   stance is taken only where it fits.
/// - `position` is on the map, and not under the terrain.
/// - `wish_velocity` is level while `support` is `Ground`. In the air its Y is the true speed of
///   the jump or the fall, and never falls faster than `TERMINAL_SPEED`.
/// - Ducking and leaning are swept too, so the eyes never pass through a ceiling or a wall.
///
/// The struct crosses the wire exactly, as part of the `Pawn`, so a new field is predicted with
/// no more work. One that must outlast a connection also goes in `MovementRecord`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MovementState {
    /// This is the position of the feet, at the bottom of the capsule.
    pub position: Vec3,
    /// The player is trying for this velocity, in metres a second. A wall does not reduce it.
    wish_velocity: Vec3,
    /// The last tick really moved at this velocity, in metres a second.
    pub velocity: Vec3,
    pub stance: Stance,
    pub eye_height: f32,
    /// The lean runs from −1, fully left, to 1.
    pub lean: f32,
    /// Leaning has moved the eyes this far.
    lean_offset: Vec3,
    support: MovementSupport,
    step_clock: StepClock,
}

/// What holds the body up, which selects how it moves in the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MovementSupport {
    Ground {
        ticks_until_jump: u8,
    },
    /// The body has just walked off an edge, and may still jump.
    Leaving {
        ticks_of_grace: u8,
    },
    Air,
    /// The number indexes the map's ladders.
    Ladder(usize),
    Water,
}

/// The part of a `MovementState` that is saved, which is all that the next tick depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MovementRecord {
    pub position: Vec3,
    pub wish_velocity: Vec3,
    pub stance: Stance,
    pub eye_height: f32,
    pub support: MovementSupport,
}

impl MovementRecord {
    /// Makes an upright body that is coming down at `speed`, which may be 0.
    pub fn falling_at(position: Vec3, speed: f32) -> Self {
        let wish_velocity = Vec3::NEG_Y * speed;
        let stance = Stance::Stand;
        Self {
            position,
            wish_velocity,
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
    /// The angles include recoil.
    pub look: ViewAngles,
    pub speed_factor: f32,
    pub may_sprint: bool,
    pub may_jump: bool,
    pub is_dead: bool,
    pub bodies: &'a [BlockingBody],
}

impl MoveIntent<'_> {
    /// Returns the push before the view angles turn it. It is no longer than 1.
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

/// What happened in a tick of movement that costs stamina or health.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveResult {
    pub jumped: bool,
    /// The feet met the ground at this speed, if they did.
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
            step_clock: StepClock::default(),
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
        let Self { position, wish_velocity, stance, eye_height, support, .. } = *self;
        MovementRecord { position, wish_velocity, stance, eye_height, support }
    }

    /// Restores `record` if there is still room for it, and returns whether there is.
    pub fn resume(&mut self, record: MovementRecord, space: &CollisionSpace) -> bool {
        let MovementRecord { position, wish_velocity, stance, eye_height, support } = record;
        let fits = !stance.is_seated()
            && space.clamp_to_map(position) == position
            && space.body_fits(position, stance.capsule_height());
        if fits {
            *self = Self {
                position,
                wish_velocity,
                velocity: wish_velocity,
                stance,
                eye_height,
                support,
                ..*self
            };
        }
        fits
    }

    /// Puts the body where a vehicle carries it.
    pub fn sit(&mut self, stance: Stance, position: Vec3, eye: Vec3, velocity: Vec3) {
        self.stance = stance;
        self.position = position;
        self.velocity = velocity;
        self.lean = 0.0;
        self.lean_offset = eye - self.upright_eye();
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
        let heading = Gait::heading_of(self.velocity);
        Gait { speed: self.gait_speed(), heading, phase: self.step_clock.phase, medium }
    }

    /// Returns the speed that the limbs keep time with.
    fn gait_speed(&self) -> f32 {
        match self.stance {
            Stance::Drive | Stance::Sit => 0.0,
            Stance::Climb | Stance::Swim => self.velocity.length(),
            Stance::Stand | Stance::Sprint | Stance::Crouch | Stance::Prone => {
                self.velocity.with_y(0.0).length()
            }
        }
    }

    /// Runs one tick: it chooses the support and the stance, moves, and then places the eyes.
    pub fn step(&mut self, intent: MoveIntent, space: &CollisionSpace) -> MoveResult {
        let water_landing_speed = self.update_water_state(space);
        self.grab_ladder(&intent, space);
        self.choose_stance(&intent, space);
        let before = self.position;
        let result = match self.support {
            MovementSupport::Ladder(index) => self.climb(index, &intent, space),
            MovementSupport::Water => self.swim(&intent, space),
            MovementSupport::Ground { .. }
            | MovementSupport::Leaving { .. }
            | MovementSupport::Air => self.move_on_foot(&intent, space),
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
        if self.support != MovementSupport::Air {
            self.step_clock.step(self.stance, self.gait_speed(), intent.look.yaw);
        }
        self.update_eyes(&intent, space);
        MoveResult { landing_speed: result.landing_speed.or(water_landing_speed), ..result }
    }

    /// Stops all movement but a fall, as the dead do.
    pub fn go_limp(&mut self) {
        self.release_ladder();
        self.wish_velocity = Vec3::Y * self.wish_velocity.y.min(0.0);
        self.velocity = self.wish_velocity;
    }

    fn release_ladder(&mut self) {
        if let MovementSupport::Ladder(_) = self.support {
            self.support = MovementSupport::Air;
        }
    }

    /// Prone beats crouch, and crouch beats sprint. Rising needs head room, and lying needs leg room.
    fn choose_stance(&mut self, intent: &MoveIntent, space: &CollisionSpace) {
        let moves = intent.command.direction() != Vec2::ZERO;
        let on_foot = if intent.holds(CommandButton::Prone) {
            Stance::Prone
        } else if intent.holds(CommandButton::Crouch) {
            Stance::Crouch
        } else if moves && intent.may_sprint && intent.holds(CommandButton::Sprint) {
            Stance::Sprint
        } else {
            Stance::Stand
        };
        let deepest = WADING_DEPTH.min(on_foot.eye_height() - EYE_CLEARANCE);
        let wanted = match self.support {
            MovementSupport::Ladder(_) => Stance::Climb,
            MovementSupport::Water => Stance::Swim,
            MovementSupport::Ground { .. }
            | MovementSupport::Leaving { .. }
            | MovementSupport::Air => {
                if space.water_depth(self.position) > deepest {
                    Stance::Stand
                } else if on_foot == Stance::Prone
                    && !self.has_room_to_lie(intent.look.yaw, self.mover(space))
                {
                    Stance::Crouch
                } else {
                    on_foot
                }
            }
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
        let mover = self.mover_among_bodies(intent, space);
        let landing = if self.on_ground() { None } else { self.air_move(mover) };
        let grounded = if self.on_ground() { self.ground_move(mover) } else { landing.is_some() };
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

    /// Returns whether the body is still on the ground.
    fn ground_move(&mut self, mover: CapsuleMover) -> bool {
        let separation =
            BlockingBody::separation_direction(mover.bodies, self.position, mover.height);
        let velocity = separation.map_or(self.wish_velocity, |direction| {
            self.wish_velocity + direction * SEPARATION_SPEED
        });
        let moved = mover.ground_move(self.position, velocity * TICK_SECONDS);
        self.position = moved.feet;
        moved.on_ground
    }

    /// Returns the speed of the landing, if there is one.
    fn air_move(&mut self, mover: CapsuleMover) -> Option<f32> {
        let gravity = mover.space.layout.map.gravity;
        let before = self.wish_velocity.y;
        let rise = (before - gravity * TICK_SECONDS).max(-TERMINAL_SPEED);
        // The mean of the two speeds follows the parabola exactly, so a jump peaks where it should.
        let path = self.wish_velocity.with_y((before + rise) / 2.0) * TICK_SECONDS;
        let moved = mover.air_move(self.position, path);
        let drop = self.position.y - moved.feet.y;
        // A body wedged between two walls has stopped falling, and must be able to jump out.
        let is_wedged = path.y < -SPEED_SNAP && drop <= 0.0;
        // One that only creeps along a crease would gather speed that it never had, and be hurt by it.
        let is_held = rise < -HELD_SPEED && drop < -path.y * HELD_SHARE;
        let landed = moved.on_ground || is_wedged || is_held;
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

/// Eases `velocity` one tick nearer to `target`.
fn approach(velocity: Vec3, target: Vec3) -> Vec3 {
    let eased = ease(velocity, target, SPEED_EASING, TICK_SECONDS);
    if eased.distance(target) < SPEED_SNAP { target } else { eased }
}

impl MovementSupport {
    /// Returns the support after a tick on foot.
    fn next(self, grounded: bool) -> Self {
        match (self, grounded) {
            (Self::Ground { ticks_until_jump }, true) => {
                Self::Ground { ticks_until_jump: ticks_until_jump.saturating_sub(1) }
            }
            (Self::Leaving { .. }, true) => Self::Ground { ticks_until_jump: 0 },
            (Self::Air | Self::Ladder(_) | Self::Water, true) => {
                Self::Ground { ticks_until_jump: LANDING_TICKS }
            }
            (Self::Ground { .. }, false) => Self::Leaving { ticks_of_grace: GRACE_TICKS },
            (Self::Leaving { ticks_of_grace: left @ 2.. }, false) => {
                Self::Leaving { ticks_of_grace: left - 1 }
            }
            (Self::Leaving { .. } | Self::Air | Self::Ladder(_) | Self::Water, false) => Self::Air,
        }
    }
}
