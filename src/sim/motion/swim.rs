//! Swimming and diving. Depths are those of the feet, in metres.

use glam::Vec3;

use super::{MoveIntent, MoveResult, MovementState, MovementSupport, approach};
use crate::base::{TICK_SECONDS, yaw_rotation};
use crate::sim::{CollisionSpace, CommandButton, Stance};

/// Swimming starts a little deeper than it ends, so that the state does not flicker.
const START_SWIMMING_DEPTH: f32 = 1.3;
const STOP_SWIMMING_DEPTH: f32 = 1.25;
/// A swimmer at the surface has the feet this many metres under it, and the eyes well clear.
const FLOATING_DEPTH: f32 = 1.45;
const SURFACE_BAND: f32 = 0.05;
/// At the surface, a swimmer goes down only when looking further down than this pitch.
const DIVING_PITCH: f32 = 115.0;
/// An idle swimmer rises, or settles from too high, at this many metres a second.
const DRIFT: f32 = 0.6;
/// A jump at a wall within `BANK_REACH` lifts the feet by `BANK_LEAP`, onto a bank or a pier.
const BANK_REACH: f32 = 0.4;
const BANK_LEAP: f32 = 2.3;

impl MovementState {
    pub(super) fn is_out_of_depth(&self, space: &CollisionSpace) -> bool {
        space.water_depth(self.position) > START_SWIMMING_DEPTH
    }

    /// Starts and ends swimming. After a fall, returns the speed at which the bottom is met.
    pub(super) fn update_water_state(&mut self, space: &CollisionSpace) -> Option<f32> {
        match self.support {
            MovementSupport::Water if space.water_depth(self.position) < STOP_SWIMMING_DEPTH => {
                self.support = MovementSupport::Air;
                self.wish_velocity.y = 0.0;
            }
            MovementSupport::Water | MovementSupport::Ladder(_) => {}
            // Whoever leaps for the bank is still deep in the water at first.
            MovementSupport::Air if self.wish_velocity.y > 0.0 => {}
            MovementSupport::Ground { .. }
            | MovementSupport::Leaving { .. }
            | MovementSupport::Air => {
                if self.is_out_of_depth(space) && self.has_room_for(Stance::Swim, space) {
                    self.support = MovementSupport::Water;
                    return Some(-self.wish_velocity.y * space.water_cushion(self.position));
                }
            }
        }
        None
    }

    pub(super) fn swim(&mut self, intent: &MoveIntent, space: &CollisionSpace) -> MoveResult {
        let to_surface = space.water_depth(self.position) - FLOATING_DEPTH;
        let floats = to_surface < SURFACE_BAND;
        let mover = self.mover(space);
        let ahead = yaw_rotation(intent.look.yaw) * Vec3::NEG_Z;
        if floats && intent.presses_jump() && mover.is_blocked(self.position, ahead * BANK_REACH) {
            self.jump(BANK_LEAP, space);
            return MoveResult { jumped: true, landing_speed: None };
        }
        let stroke = stroke(intent, floats) * Stance::Swim.speed() * intent.speed_factor;
        let is_adrift = stroke == Vec3::ZERO && to_surface > 0.0;
        self.wish_velocity =
            approach(self.wish_velocity, if is_adrift { Vec3::Y * DRIFT } else { stroke });
        let mut path = self.wish_velocity * TICK_SECONDS;
        if path.y > to_surface {
            path.y = to_surface.max(-DRIFT * TICK_SECONDS).min(path.y);
            self.wish_velocity.y = self.wish_velocity.y.min(0.0);
        }
        self.position = self.mover_among_bodies(intent, space).water_move(self.position, path);
        MoveResult::default()
    }
}

/// Returns the direction of swimming, which is no longer than 1. Jump rises and crouch sinks.
fn stroke(intent: &MoveIntent, floats: bool) -> Vec3 {
    let keeps_level = floats && intent.look.pitch < DIVING_PITCH;
    let push = if keeps_level {
        intent.level_wish_direction()
    } else {
        intent.look.rotation() * intent.wish_direction()
    };
    let sinks = intent.holds(CommandButton::Crouch) || intent.holds(CommandButton::Prone);
    let rise = f32::from(!floats && intent.holds(CommandButton::Jump)) - f32::from(sinks);
    (push + Vec3::Y * rise).clamp_length_max(1.0)
}
