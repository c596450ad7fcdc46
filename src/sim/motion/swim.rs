//! Swimming and diving. Depths are those of the feet, in metres.

use glam::Vec3;

use super::{Effort, Intent, Motion, Support, approach};
use crate::base::{TICK_SECONDS, heading};
use crate::sim::{Button, Space, Stance};

/// Swimming starts at the first depth and ends at the second, so that neither flickers.
const SWIMMING_DEPTHS: [f32; 2] = [1.3, 1.25];
/// A swimmer at the surface has the eyes well clear of it.
const FLOATING_DEPTH: f32 = 1.45;
const SURFACE_BAND: f32 = 0.05;
/// At the surface, a swimmer goes down only when looking further down than this pitch.
const DIVING_PITCH: f32 = 115.0;
/// Metres a second, at which an idle swimmer rises, or settles from too high.
const DRIFT: f32 = 0.6;
/// A jump at a wall within the first of these lifts the feet by the second, onto a bank or a pier.
const BANK_REACH: f32 = 0.4;
const BANK_LEAP: f32 = 2.3;

impl Motion {
    pub(super) fn is_out_of_depth(&self, space: &Space) -> bool {
        space.water_depth(self.position) > SWIMMING_DEPTHS[0]
    }

    /// Starts and ends swimming. After a fall, returns the speed at which the bottom is met.
    pub(super) fn follow_water(&mut self, space: &Space) -> Option<f32> {
        match self.support {
            Support::Water if space.water_depth(self.position) < SWIMMING_DEPTHS[1] => {
                self.support = Support::Air;
                self.drive.y = 0.0;
            }
            Support::Water | Support::Ladder(_) => {}
            // Whoever leaps for the bank is still deep in the water at first.
            Support::Air if self.drive.y > 0.0 => {}
            _ if self.is_out_of_depth(space) && self.has_room_for(Stance::Swim, space) => {
                self.support = Support::Water;
                return Some(-self.drive.y * space.water_cushion(self.position));
            }
            _ => {}
        }
        None
    }

    pub(super) fn swim(&mut self, intent: &Intent, space: &Space) -> Effort {
        let to_surface = space.water_depth(self.position) - FLOATING_DEPTH;
        let floats = to_surface < SURFACE_BAND;
        let walker = self.walker(space);
        let ahead = heading(intent.look.yaw) * Vec3::NEG_Z;
        if floats && intent.presses_jump() && walker.is_blocked(self.position, ahead * BANK_REACH) {
            self.leap(BANK_LEAP, space);
            return Effort { jumped: true, landing: None };
        }
        let stroke = stroke(intent, floats) * Stance::Swim.speed() * intent.speed_factor;
        let is_adrift = stroke == Vec3::ZERO && to_surface > 0.0;
        self.drive = approach(self.drive, if is_adrift { Vec3::Y * DRIFT } else { stroke });
        let mut path = self.drive * TICK_SECONDS;
        if path.y > to_surface {
            path.y = to_surface.max(-DRIFT * TICK_SECONDS).min(path.y);
            self.drive.y = self.drive.y.min(0.0);
        }
        self.position = self.walker_among(intent, space).paddle(self.position, path);
        Effort::default()
    }
}

/// No longer than 1. Jump rises and crouch sinks.
fn stroke(intent: &Intent, floats: bool) -> Vec3 {
    let keeps_level = floats && intent.look.pitch < DIVING_PITCH;
    let push =
        if keeps_level { intent.level_push() } else { intent.look.rotation() * intent.push() };
    let sinks = intent.holds(Button::Crouch) || intent.holds(Button::Prone);
    let rise = f32::from(!floats && intent.holds(Button::Jump)) - f32::from(sinks);
    (push + Vec3::Y * rise).clamp_length_max(1.0)
}
