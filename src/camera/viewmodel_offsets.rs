//! The viewmodel's key poses, and its animation for each gesture.

use std::f32::consts::TAU;
use std::ops::{Add, Mul};

use glam::Vec3;

use crate::base::smoothstep;
use crate::sim::GestureKind;

/// An offset from the viewmodel's hip position.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewmodelOffset {
    /// The translation is in metres: right, up and back.
    pub translation: Vec3,
    /// The rotation is in degrees: up, left and anticlockwise.
    pub rotation: Vec3,
}

const fn offset(translation: [f32; 3], rotation: [f32; 3]) -> ViewmodelOffset {
    ViewmodelOffset {
        translation: Vec3::from_array(translation),
        rotation: Vec3::from_array(rotation),
    }
}

const REST: ViewmodelOffset = offset([0.0; 3], [0.0; 3]);
pub const HIP: ViewmodelOffset = offset([0.0; 3], [1.0, 5.0, -5.0]);
pub const SPRINTING: ViewmodelOffset = offset([-0.03, -0.03, 0.02], [-12.0, 36.0, 14.0]);
pub const RELOADING: ViewmodelOffset = offset([-0.03, 0.035, 0.0], [13.0, 17.0, -27.0]);
pub const HOLSTERED: ViewmodelOffset = offset([0.02, -0.26, 0.08], [-38.0, 14.0, 0.0]);
pub const LOWERED: ViewmodelOffset = offset([-0.02, -0.02, 0.07], [-20.0, 48.0, 16.0]);
pub const SAWING: ViewmodelOffset = offset([-0.14, 0.03, -0.12], [-6.0, 6.0, 4.0]);
const BITES: f32 = 3.0;
/// A bayonet's jab thrusts the gun forward by this many metres.
pub const JAB_DISTANCE: f32 = 0.8;

/// Returns the hands' offset during a gesture, at a `progress` from 0 to 1.
pub fn gesture_offset(kind: GestureKind, progress: f32) -> ViewmodelOffset {
    let (wind_up, follow_through) = match kind {
        GestureKind::Bash => (
            offset([0.04, -0.01, 0.06], [0.0, -6.0, 0.0]),
            offset([-0.1, 0.07, -0.26], [6.0, 62.0, 28.0]),
        ),
        GestureKind::Jab => (
            offset([0.01, 0.0, 0.07], [0.0; 3]),
            offset([-0.06, 0.03, -JAB_DISTANCE], [2.0, 0.0, 8.0]),
        ),
        GestureKind::Thrust => (
            offset([0.03, 0.02, 0.06], [-45.0, 0.0, 0.0]),
            offset([-0.11, 0.09, -0.3], [-72.0, 12.0, 10.0]),
        ),
        GestureKind::Swing => (
            offset([0.06, 0.17, 0.06], [26.0, -8.0, -24.0]),
            offset([-0.2, 0.06, -0.2], [-62.0, 26.0, 26.0]),
        ),
        GestureKind::Throw => (
            offset([0.09, 0.12, 0.1], [30.0, 0.0, -12.0]),
            offset([-0.08, 0.1, -0.3], [-25.0, 8.0, 10.0]),
        ),
        // A punch is thrown with empty hands, which have poses of their own.
        GestureKind::Punch | GestureKind::Saw => return REST,
        GestureKind::Build => (
            offset([0.0, 0.1, 0.05], [14.0, 0.0, 0.0]),
            offset([-0.2, -0.02, -0.3], [-18.0, 14.0, 6.0]),
        ),
        GestureKind::Salvage => {
            return sustained_offset(
                offset([-0.14, 0.04, -0.16], [-48.0, 14.0, 20.0]),
                progress,
                3.0,
            );
        }
        GestureKind::Eat => {
            // The food is held up in view, and goes to the mouth for each bite.
            let held = offset([-0.1, 0.06, 0.04], [14.0, 18.0, 6.0]);
            let bitten = offset([-0.18, 0.02, 0.22], [42.0, 34.0, 12.0]);
            let bite = smoothstep(0.1, 0.9, -(progress * BITES * TAU).cos());
            return sustained_offset(held * (1.0 - bite) + bitten * bite, progress, 0.0);
        }
        GestureKind::Drink => {
            let tipped = 60.0 + 40.0 * progress;
            return sustained_offset(offset([-0.2, 0.0, 0.15], [tipped, 8.0, 0.0]), progress, 3.0);
        }
        GestureKind::Apply | GestureKind::Tend => {
            return sustained_offset(
                offset([-0.13, -0.02, -0.02], [-8.0, 18.0, 38.0]),
                progress,
                5.0,
            );
        }
    };
    let impact = kind.effect_point();
    let wind_up_end = kind.effect_point() * 0.55;
    let strike = smoothstep(wind_up_end, impact, progress);
    (wind_up * smoothstep(0.0, wind_up_end, progress) * (1.0 - strike) + follow_through * strike)
        * smoothstep(1.0, impact, progress)
}

/// Holds `pose` for most of the gesture, moving in small circles about it.
fn sustained_offset(pose: ViewmodelOffset, progress: f32, circles: f32) -> ViewmodelOffset {
    let (sin, cos) = (progress * circles * TAU).sin_cos();
    let circling = offset([0.0, 0.012 * sin, 0.012 * cos], [4.0 * sin, 0.0, 0.0]);
    (pose + circling) * smoothstep(0.0, 0.18, progress) * smoothstep(1.0, 0.88, progress)
}

impl Add for ViewmodelOffset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            translation: self.translation + other.translation,
            rotation: self.rotation + other.rotation,
        }
    }
}

impl Mul<f32> for ViewmodelOffset {
    type Output = Self;

    fn mul(self, weight: f32) -> Self {
        Self { translation: self.translation * weight, rotation: self.rotation * weight }
    }
}
