//! Animation. A pose is a pure function of how somebody is moving, so it needs no state of its own.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec3};
use serde::{Deserialize, Serialize};

use super::Pose;
use crate::base::smoothstep;
use crate::content::Bone::{self, *};
use crate::sim::Stance;

/// Metres for a left and a right step. Smaller gaits take a whole number of cycles in one.
const STRIDE: f32 = 3.2;

/// How somebody is getting along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gait {
    /// Metres a second.
    pub speed: f32,
    /// Metres so far, which time the steps, so that feet never skate.
    pub walked: f32,
    pub medium: Medium,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Medium {
    #[default]
    Ground,
    Air,
    Water,
}

impl Gait {
    /// `walked` starts again after this far, to keep its precision.
    pub const LAP: f32 = 100.0 * STRIDE;

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        let walked = self.walked + (later.walked - self.walked).rem_euclid(Self::LAP) * share;
        Self { speed: self.speed.lerp(later.speed, share), walked, ..later }
    }

    /// The sine and cosine of the place in a cycle, of which there are `cycles` in a stride.
    fn swing(self, cycles: f32) -> (f32, f32) {
        let (sin, cos) = (self.walked / STRIDE * cycles * TAU).sin_cos();
        let moving = smoothstep(0.0, 0.6, self.speed);
        (sin * moving, cos * moving)
    }
}

impl Pose {
    /// `eye_height` blends the stances, and `pitch` is in degrees above level.
    pub fn person(gait: Gait, eye_height: f32, pitch: f32, is_armed: bool) -> Self {
        let [standing, crouching, prone] =
            [Stance::Stand, Stance::Crouch, Stance::Prone].map(Stance::eye_height);
        let lying = f32::inverse_lerp(crouching, prone, eye_height).clamp(0.0, 1.0);
        let upright = match gait.medium {
            Medium::Ground => Self::striding(gait),
            Medium::Air => Self::falling(),
            Medium::Water => return Self::treading_water(gait),
        };
        let pose = upright.lerp(
            Self::creeping(gait),
            f32::inverse_lerp(standing, crouching, eye_height).clamp(0.0, 1.0),
        );
        let pose = if is_armed { pose.aiming(pitch) } else { pose };
        pose.lerp(Self::crawling(gait), lying).bend(Head, pitch * 0.5)
    }

    /// A dragging walk, with the arms held out.
    pub fn shambling(gait: Gait) -> Self {
        let (sin, cos) = gait.swing(3.0);
        Self::default()
            .legs(|side| {
                [6.0 + 20.0 * side * sin, -14.0 - (18.0 + 8.0 * side) * (side * cos).max(0.0)]
            })
            .arms(|side| [66.0 + 14.0 * side + 6.0 * sin, 22.0 - 10.0 * side])
            .turn(Chest, Vec3::new(-13.0, 7.0 * sin, 5.0 + 4.0 * cos))
            .turn(Head, Vec3::new(6.0, 0.0, -16.0))
            .shifted(Vec3::NEG_Y * (0.01 + 0.03 * sin.abs()))
    }

    /// Knocked about at `jolt` radians a second, and `fallen` of the way to lying on the ground.
    #[must_use]
    pub fn reeling(self, jolt: f32, fallen: f32) -> Self {
        let sprawled = Self::default()
            .legs(|side| [12.0 + 10.0 * side, -22.0 - 18.0 * side])
            .turn(ArmRight, Vec3::Z * 70.0)
            .turn(ArmLeft, Vec3::Z * -35.0)
            .turn(Head, Vec3::Y * 40.0)
            .shifted(Vec3::NEG_Z * 0.12);
        let lag = (jolt * 16.0).clamp(-50.0, 50.0);
        self.lerp(sprawled, fallen).arms(|_| [lag, lag.abs()]).bend(Head, -lag / 2.0)
    }

    fn striding(gait: Gait) -> Self {
        let (sin, cos) = gait.swing(1.0);
        let run = smoothstep(1.0, Stance::Sprint.speed(), gait.speed);
        let reach = 24.0.lerp(48.0, run);
        Self::default()
            .legs(|side| {
                [reach * side * sin + 10.0 * run, -15.0 * run - 1.7 * reach * (side * cos).max(0.0)]
            })
            .arms(|side| [-reach * side * sin, 8.0 + 70.0 * run])
            .turn(Chest, Vec3::new(-12.0 * run, -6.0 * sin, 0.0))
            .bend(Head, 10.0 * run)
            .shifted(Vec3::NEG_Y * 0.07 * sin * sin)
    }

    fn creeping(gait: Gait) -> Self {
        let (sin, cos) = gait.swing(2.0);
        Self::default()
            .legs(|side| [80.0 + 20.0 * side * sin, -120.0 - 14.0 * side * cos])
            .arms(|side| [35.0 - 12.0 * side * sin, 45.0])
            .bend(Chest, -24.0)
            .bend(Head, 24.0)
            .shifted(Vec3::new(0.0, -0.45, 0.14))
    }

    /// The head stays over the origin, where the eyes are.
    fn crawling(gait: Gait) -> Self {
        let (sin, _) = gait.swing(3.0);
        Self::default()
            .arms(|side| [112.0 + 22.0 * side * sin, 55.0 - 20.0 * side * sin])
            .turn(ThighRight, Vec3::Z * (12.0 - 14.0 * sin))
            .turn(ThighLeft, Vec3::Z * (-12.0 - 14.0 * sin))
            .turn(Hips, Vec3::new(-88.0, 5.0 * sin, 0.0))
            .bend(Chest, 14.0)
            .bend(Head, 62.0)
            .shifted(Vec3::new(0.0, -0.8, 0.62))
    }

    fn falling() -> Self {
        Self::default()
            .legs(|side| [22.0 + 20.0 * side, -50.0])
            .arms(|_| [20.0, 40.0])
            .turn(ArmRight, Vec3::Z * 40.0)
            .turn(ArmLeft, Vec3::Z * -40.0)
    }

    fn treading_water(gait: Gait) -> Self {
        let (sin, cos) = gait.swing(2.0);
        Self::default()
            .legs(|side| [15.0 + 25.0 * side * sin, -50.0])
            .arms(|_| [95.0, 25.0 + 25.0 * cos])
            .turn(ArmRight, Vec3::Y * (-35.0 - 35.0 * sin))
            .turn(ArmLeft, Vec3::Y * (35.0 + 35.0 * sin))
            .bend(Hips, -20.0)
            .bend(Head, 20.0)
    }

    /// The chest takes half the pitch, and the arms the rest.
    fn aiming(mut self, pitch: f32) -> Self {
        let rise = pitch / 2.0 - self.turns[Chest as usize].x;
        let held = [
            (ArmRight, 28.0 + rise, 28.0),
            (ForearmRight, 88.0, 0.0),
            (ArmLeft, 68.0 + rise, -42.0),
            (ForearmLeft, 22.0, 0.0),
        ];
        for (bone, x, y) in held {
            self.turns[bone as usize] = Vec3::new(x, y, 0.0);
        }
        self.bend(Chest, pitch / 2.0)
    }

    /// `bends` gives the hip's and the knee's, for 1 on the right and −1 on the left.
    fn legs(self, bends: impl Fn(f32) -> [f32; 2]) -> Self {
        self.limb([ThighRight, ShinRight], bends(1.0)).limb([ThighLeft, ShinLeft], bends(-1.0))
    }

    fn arms(self, bends: impl Fn(f32) -> [f32; 2]) -> Self {
        self.limb([ArmRight, ForearmRight], bends(1.0)).limb([ArmLeft, ForearmLeft], bends(-1.0))
    }

    fn limb(self, bones: [Bone; 2], bends: [f32; 2]) -> Self {
        self.bend(bones[0], bends[0]).bend(bones[1], bends[1])
    }

    fn bend(self, bone: Bone, degrees: f32) -> Self {
        self.turn(bone, Vec3::X * degrees)
    }

    fn turn(mut self, bone: Bone, degrees: Vec3) -> Self {
        self.turns[bone as usize] += degrees;
        self
    }

    fn shifted(self, shift: Vec3) -> Self {
        Self { shift, ..self }
    }

    fn lerp(self, other: Self, share: f32) -> Self {
        let turns = std::array::from_fn(|bone| self.turns[bone].lerp(other.turns[bone], share));
        Self { shift: self.shift.lerp(other.shift, share), turns }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(pose: Pose, bone: Bone, at_rest: [f32; 3]) -> Vec3 {
        pose.skeleton().of(bone).transform_point3(at_rest.into())
    }

    #[test]
    fn in_every_stance_the_head_is_at_the_eyes_and_the_feet_are_near_the_ground() {
        for stance in [Stance::Stand, Stance::Sprint, Stance::Crouch, Stance::Prone] {
            for step in 0..32 {
                let gait =
                    Gait { speed: stance.speed(), walked: step as f32 * 0.1, ..Gait::default() };
                let pose = Pose::person(gait, stance.eye_height(), 0.0, false);
                let head = point(pose, Head, [0.0, 1.72, 0.0]);
                assert!(head.distance(Vec3::Y * stance.eye_height()) < 0.22, "{stance:?}: {head}");
                let soles = [(ShinRight, 0.115), (ShinLeft, -0.115)]
                    .map(|(shin, x)| point(pose, shin, [x, 0.0, 0.0]).y);
                assert!((-0.1..0.3).contains(&soles[0].min(soles[1])), "{stance:?}: {soles:?}");
            }
        }
    }

    #[test]
    fn the_feet_take_turns_in_front_and_rest_side_by_side() {
        let lead = |speed, walked| {
            let pose = Pose::person(Gait { speed, walked, ..Gait::default() }, 1.75, 0.0, true);
            point(pose, ShinLeft, [0.0; 3]).z - point(pose, ShinRight, [0.0; 3]).z
        };
        assert!(lead(4.5, STRIDE / 4.0) > 0.6 && lead(4.5, STRIDE * 0.75) < -0.6);
        assert_eq!(lead(0.0, STRIDE / 4.0), 0.0);
    }
}
