//! Climbing. Each hand and foot holds a rung while the body passes, and then moves on by two.

use glam::{Affine3A, FloatExt, Quat, Vec3, Vec3Swizzles};

use super::pose::{sided, tipped, turned};
use super::skeleton::gripping;
use super::{BodyPose, LimbTarget, Physique, SIDES};
use crate::base::smoothstep;
use crate::content::model::ModelAttachments;

/// A ladder belongs to a climber whose feet are within this many metres of its line.
const MAX_DISTANCE: f32 = 1.2;
/// A ladder whose model lists no rungs is taken to have them this far apart, and this far from its line.
const DEFAULT_SPACING: f32 = 0.375;
const DEFAULT_STANDOFF: f32 = 0.5;
/// On average, the hands and the feet are on the rungs at these heights above the body's position.
const HAND_HEIGHT: f32 = 1.62;
const FOOT_HEIGHT: f32 = 0.3;
/// The pelvis keeps this many metres from the rungs.
const PELVIS_STANDOFF: f32 = 0.42;

/// The rungs of one ladder, in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rungs {
    lowest: Vec3,
    spacing: f32,
    count: f32,
    /// This is the level direction from the climber toward the ladder.
    inward: Vec3,
}

impl Rungs {
    pub fn near(feet: Vec3, attachments: &ModelAttachments) -> Option<Self> {
        let ladder = attachments.ladders.iter().find(|ladder| {
            ladder.foot.xz().distance(feet.xz()) < MAX_DISTANCE
                && (ladder.foot.y - 1.0..ladder.top.y + 1.0).contains(&feet.y)
        })?;
        let inward = (ladder.top - ladder.foot).with_y(0.0).try_normalize()?;
        let heights = ladder.foot.y - 0.5..ladder.top.y + 0.5;
        let own = attachments
            .rungs
            .iter()
            .filter(|rung| rung.xz().distance(ladder.foot.xz()) < 1.0 && heights.contains(&rung.y));
        let lowest = own.clone().min_by(|a, b| a.y.total_cmp(&b.y));
        let top = own.clone().map(|rung| rung.y).fold(f32::MIN, f32::max);
        let count = own.count() as f32;
        Some(match lowest {
            Some(&lowest) if top > lowest.y => {
                Self { lowest, spacing: (top - lowest.y) / (count - 1.0), count, inward }
            }
            _ => {
                let lowest =
                    ladder.foot + inward * DEFAULT_STANDOFF + Vec3::Y * DEFAULT_SPACING / 2.0;
                let count = ((ladder.top.y - ladder.foot.y) / DEFAULT_SPACING).round().max(1.0);
                Self { lowest, spacing: DEFAULT_SPACING, count, inward }
            }
        })
    }

    /// Returns where a limb is that would be at `height` if it slid. It takes only the rungs of one `parity`.
    fn hold(&self, height: f32, parity: f32) -> Vec3 {
        let pairs = ((height - self.lowest.y) / self.spacing - parity) / 2.0;
        let moved = smoothstep(0.25, 0.75, pairs - pairs.floor());
        let rung = (2.0 * (pairs.floor() + moved) + parity).clamp(0.0, self.count - 1.0);
        let clearance = 0.4 * moved * (1.0 - moved);
        self.lowest + Vec3::Y * rung * self.spacing - self.inward * clearance
    }
}

impl BodyPose {
    /// The body faces the ladder wherever `transform` faces, and the head turns `pitch` degrees up.
    pub(super) fn climbing(rungs: Rungs, transform: Affine3A, pitch: f32) -> Self {
        let to_model = transform.inverse();
        let inward = to_model.transform_vector3(rungs.inward);
        let facing = Quat::from_rotation_y((-inward.x).atan2(-inward.z));
        let hold = |height: f32, parity: f32| {
            facing.inverse()
                * to_model.transform_point3(rungs.hold(transform.translation.y + height, parity))
        };
        let hands = [0.0, 1.0].map(|parity| hold(HAND_HEIGHT, parity));
        let feet = [1.0, 0.0].map(|parity| hold(FOOT_HEIGHT, parity));

        // At the top the hands run out of rungs, and the body bends over them.
        let stoop = smoothstep(1.3, 0.3, hands[0].y.max(hands[1].y));
        let sway = (hands[0].y - hands[1].y) / rungs.spacing;
        let rungs_z = hands[0].z.min(hands[1].z);
        let pelvis =
            Vec3::new(hands[0].x - 0.03 * sway, 0.93.lerp(0.62, stoop), rungs_z + PELVIS_STANDOFF);
        let rotations = [
            turned(-8.0 - 30.0 * stoop, 0.0, -3.0 * sway),
            turned(-6.0 - 60.0 * stoop, 0.0, 5.0 * sway),
            Quat::IDENTITY,
        ];
        let mut pose = Self::trunk(&Physique::AVERAGE, pelvis, rotations);
        for (index, side) in SIDES.into_iter().enumerate() {
            let overhand = tipped(125.0) * turned(0.0, side * 90.0, 0.0);
            pose.arms[index] = gripping(
                side,
                hands[index] + Vec3::X * side * 0.18,
                overhand,
                sided(side, 0.7, -1.0, 0.5),
            );
            let ankle = feet[index] + sided(side, 0.12, 0.118, 0.1);
            pose.legs[index] =
                LimbTarget::firm(ankle, sided(side, 0.55, 0.3, -1.0), Quat::IDENTITY);
        }
        let pose = pose.moved(facing, Vec3::ZERO);
        Self { head: facing.rotate_towards(Quat::IDENTITY, 1.2) * tipped(0.7 * pitch), ..pose }
    }
}
