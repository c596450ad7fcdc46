//! Poses for empty hands: climbing, swimming, or being bandaged. All are in camera space.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use crate::base::smoothstep;
use crate::sim::{Gait, MovementMedium};

/// An idle hand waits here, below the screen.
pub const OUT_OF_SIGHT: Vec3 = Vec3::new(0.2, -0.34, -0.34);

/// `degrees` are up, left and anticlockwise, for a right hand. A `side` of −1 mirrors it.
fn hand_transform(side: f32, position: Vec3, degrees: Vec3) -> Affine3A {
    let angles = (degrees * Vec3::new(1.0, side, side)).map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
    Affine3A::from_rotation_translation(rotation, position * Vec3::new(side, 1.0, 1.0))
}

/// Returns the right and the left hand, raised into view by `shown`, from 0 to 1.
pub fn climbing_or_swimming(gait: Gait, shown: f32) -> Option<[Affine3A; 2]> {
    let is_climbing = gait.medium == MovementMedium::Ladder;
    if !is_climbing && gait.medium != MovementMedium::Water {
        return None;
    }
    let rise = Vec3::NEG_Y * (1.0 - shown) * 0.35;
    let rate = if is_climbing { 2.0 } else { 1.0 };
    let (sin, cos) = Gait { speed: 1.0, ..gait }.cycle(rate);
    let hand = |side: f32| {
        if is_climbing {
            let position =
                Vec3::new(0.2, -0.03 - 0.15 * side * sin, -0.48 + 0.04 * (side * cos).min(0.0));
            hand_transform(side, position + rise, Vec3::new(38.0, -8.0, 75.0))
        } else {
            let effort = 0.25 + 0.75 * smoothstep(0.3, 2.0, gait.speed);
            let position = Vec3::new(0.26 + 0.17 * sin * effort, -0.2, -0.5 - 0.13 * cos * effort);
            hand_transform(side, position + rise, Vec3::new(4.0, -12.0 - 25.0 * sin * effort, 80.0))
        }
    };
    Some([hand(1.0), hand(-1.0)])
}

/// Returns the left forearm's transform, held across the view to be bandaged.
pub fn bandaged_arm(progress: f32) -> Affine3A {
    let shown = smoothstep(0.0, 0.15, progress) * smoothstep(1.0, 0.88, progress);
    hand_transform(
        -1.0,
        OUT_OF_SIGHT.lerp(Vec3::new(-0.1, -0.1, -0.54), shown),
        Vec3::new(-12.0, 42.0, 0.0),
    )
}
