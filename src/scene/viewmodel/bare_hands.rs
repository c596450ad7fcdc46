//! Poses for empty hands: boxing, swimming, or being bandaged. All are in camera space.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::arms::{Hand, HandShape};
use crate::base::{catmull_rom, smoothstep};
use crate::sim::{Gait, GestureKind, SIDES};

/// A right hand's position in metres, and its degrees up, left and anticlockwise.
#[derive(Clone, Copy)]
struct HandPose {
    position: Vec3,
    degrees: Vec3,
}

const fn pose(position: [f32; 3], degrees: [f32; 3]) -> HandPose {
    HandPose { position: Vec3::from_array(position), degrees: Vec3::from_array(degrees) }
}

const OUT_OF_SIGHT: HandPose = pose([0.22, -0.4, -0.3], [10.0, 5.0, -60.0]);
const GUARD: HandPose = pose([0.17, -0.13, -0.42], [42.0, 18.0, -62.0]);
const COCKED: HandPose = pose([0.22, -0.15, -0.34], [38.0, 12.0, -75.0]);
const PUNCHED: HandPose = pose([0.035, -0.06, -0.7], [14.0, 12.0, -6.0]);
const BANDAGED: HandPose = pose([-0.12, -0.09, -0.56], [16.0, 66.0, 10.0]);
/// The arm that is bandaged passes through this point.
pub const BANDAGED_FOREARM: Vec3 = Vec3::new(0.0, -0.125, -0.5);
/// A breaststroke reaches, sweeps out, pulls back and gathers under the chin.
const BREASTSTROKE: [HandPose; 5] = [
    pose([0.07, -0.13, -0.68], [14.0, 10.0, -10.0]),
    pose([0.27, -0.13, -0.62], [10.0, -18.0, 35.0]),
    pose([0.38, -0.19, -0.45], [-8.0, -12.0, 50.0]),
    pose([0.16, -0.24, -0.34], [0.0, 42.0, -45.0]),
    pose([0.06, -0.17, -0.46], [22.0, 22.0, -60.0]),
];

impl HandPose {
    fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            degrees: self.degrees.lerp(other.degrees, share),
        }
    }

    /// A `side` of −1 mirrors the pose for the left hand.
    fn hand(self, side: f32, shape: HandShape) -> Hand {
        let angles = (self.degrees * Vec3::new(1.0, side, side)).map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
        let transform =
            Affine3A::from_rotation_translation(rotation, self.position * Vec3::ONE.with_x(side));
        Hand { side, shape, transform }
    }
}

/// `raised` brings the fists into view, from 0 to 1. A punch is the side that throws it, and its progress.
pub fn boxing(raised: f32, punch: Option<(f32, f32)>) -> [Hand; 2] {
    let guard = OUT_OF_SIGHT.lerp(GUARD, raised);
    SIDES.map(|side| {
        let Some((punching_side, progress)) = punch else {
            return guard.hand(side, HandShape::Fist);
        };
        let impact = GestureKind::Punch.effect_point();
        let extended =
            smoothstep(0.35 * impact, impact, progress) * smoothstep(0.9, impact + 0.08, progress);
        let cocked =
            smoothstep(0.0, 0.35 * impact, progress) * smoothstep(impact, 0.35 * impact, progress);
        // The other fist draws back as the shoulders turn.
        let pose = if side == punching_side {
            guard.lerp(COCKED, cocked).lerp(PUNCHED, extended)
        } else {
            guard.lerp(COCKED, extended)
        };
        pose.hand(side, HandShape::Fist)
    })
}

/// Somebody who treads water only sculls. `shown` raises the hands into view, from 0 to 1.
pub fn swimming(gait: Gait, shown: f32) -> [Hand; 2] {
    // The keys wrap round, so that the spline is smooth where the stroke repeats.
    let keys: [HandPose; 8] =
        std::array::from_fn(|index| BREASTSTROKE[(index + 4) % BREASTSTROKE.len()]);
    let along = 1.0 + gait.phase.rem_euclid(1.0) * BREASTSTROKE.len() as f32;
    let stroke = HandPose {
        position: catmull_rom(&keys.map(|key| key.position), along),
        degrees: catmull_rom(&keys.map(|key| key.degrees), along),
    };
    let (sin, cos) = gait.cycle();
    let sculling =
        pose([0.25 + 0.09 * sin, -0.2, -0.52 - 0.03 * cos], [8.0, 8.0 - 14.0 * sin, 28.0 * cos]);
    let pose = OUT_OF_SIGHT.lerp(sculling.lerp(stroke, smoothstep(0.3, 2.0, gait.speed)), shown);
    SIDES.map(|side| pose.hand(side, HandShape::Open))
}

/// Returns the left hand, held across the view while its arm is bandaged.
pub fn bandaged(shown: f32) -> Hand {
    OUT_OF_SIGHT.lerp(BANDAGED, shown).hand(-1.0, HandShape::Fist)
}
