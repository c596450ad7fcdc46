//! The ways that something is carried in view, and how each gesture moves it.

use std::f32::consts::TAU;
use std::ops::{Add, Mul};

use glam::Vec3;

use crate::base::smoothstep;
use crate::sim::Move;

/// A change from the hip position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Carry {
    /// In metres: right, up and back.
    pub shift: Vec3,
    /// In degrees: up, left and anticlockwise.
    pub turn: Vec3,
}

const fn carry(shift: [f32; 3], turn: [f32; 3]) -> Carry {
    Carry { shift: Vec3::from_array(shift), turn: Vec3::from_array(turn) }
}

const REST: Carry = carry([0.0; 3], [0.0; 3]);
pub const HIP: Carry = carry([0.0; 3], [1.0, 5.0, -5.0]);
pub const SPRINTING: Carry = carry([-0.03, -0.03, 0.02], [-12.0, 36.0, 14.0]);
pub const RELOADING: Carry = carry([-0.03, 0.035, 0.0], [13.0, 17.0, -27.0]);
pub const HOLSTERED: Carry = carry([0.02, -0.26, 0.08], [-38.0, 14.0, 0.0]);
pub const LOWERED: Carry = carry([-0.02, -0.02, 0.07], [-20.0, 48.0, 16.0]);
pub const SAWING: Carry = carry([-0.14, 0.03, -0.12], [-6.0, 6.0, 4.0]);
/// How far a bayonet's jab thrusts the gun forward, in metres.
pub const JAB: f32 = 0.8;

/// Where `kind` has taken the hands, `progress` of the way through.
pub fn gesturing(kind: Move, progress: f32) -> Carry {
    let (wound, spent) = match kind {
        Move::Punch => {
            (carry([0.03, 0.12, 0.04], [0.0; 3]), carry([-0.13, 0.22, -0.3], [8.0, 10.0, 70.0]))
        }
        Move::Bash => (
            carry([0.04, -0.01, 0.06], [0.0, -6.0, 0.0]),
            carry([-0.1, 0.07, -0.26], [6.0, 62.0, 28.0]),
        ),
        Move::Jab => {
            (carry([0.01, 0.0, 0.07], [0.0; 3]), carry([-0.06, 0.03, -JAB], [2.0, 0.0, 8.0]))
        }
        Move::Thrust => (
            carry([0.03, 0.02, 0.06], [-45.0, 0.0, 0.0]),
            carry([-0.11, 0.09, -0.3], [-72.0, 12.0, 10.0]),
        ),
        Move::Swing => (
            carry([0.06, 0.17, 0.06], [26.0, -8.0, -24.0]),
            carry([-0.2, 0.06, -0.2], [-62.0, 26.0, 26.0]),
        ),
        Move::Throw => (
            carry([0.09, 0.12, 0.1], [30.0, 0.0, -12.0]),
            carry([-0.08, 0.1, -0.3], [-25.0, 8.0, 10.0]),
        ),
        Move::Saw => return REST,
        Move::Build => (
            carry([0.0, 0.1, 0.05], [14.0, 0.0, 0.0]),
            carry([-0.2, -0.02, -0.3], [-18.0, 14.0, 6.0]),
        ),
        Move::Salvage => {
            return lingering(carry([-0.14, 0.04, -0.16], [-48.0, 14.0, 20.0]), progress, 3.0);
        }
        Move::Eat => {
            return lingering(carry([-0.15, -0.01, 0.17], [38.0, 22.0, 10.0]), progress, 4.0);
        }
        Move::Drink => {
            return lingering(carry([-0.19, 0.04, 0.17], [82.0, 18.0, 6.0]), progress, 3.0);
        }
        Move::Apply | Move::Tend => {
            return lingering(carry([-0.13, -0.02, -0.02], [-8.0, 18.0, 38.0]), progress, 5.0);
        }
    };
    let climax = kind.climax();
    let wound_at = kind.climax() * 0.55;
    let strike = smoothstep(wound_at, climax, progress);
    (wound * smoothstep(0.0, wound_at, progress) * (1.0 - strike) + spent * strike)
        * smoothstep(1.0, climax, progress)
}

/// At `place` for most of the time, going round in small circles there.
fn lingering(place: Carry, progress: f32, circles: f32) -> Carry {
    let (sin, cos) = (progress * circles * TAU).sin_cos();
    let circling = carry([0.0, 0.012 * sin, 0.012 * cos], [4.0 * sin, 0.0, 0.0]);
    (place + circling) * smoothstep(0.0, 0.18, progress) * smoothstep(1.0, 0.88, progress)
}

impl Add for Carry {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { shift: self.shift + other.shift, turn: self.turn + other.turn }
    }
}

impl Mul<f32> for Carry {
    type Output = Self;

    fn mul(self, weight: f32) -> Self {
        Self { shift: self.shift * weight, turn: self.turn * weight }
    }
}
