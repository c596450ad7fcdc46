//! A pose as targets for inverse kinematics, which blend better than the angles of joints do.

use glam::{EulerRot, FloatExt, Quat, Vec3};

use super::Physique;
use crate::content::Bone;

/// Each pair of limbs has the right one first. A side multiplies X.
pub const SIDES: [f32; 2] = [1.0, -1.0];
/// The eyes are level with this point of the mannequin's head.
const EYES: Vec3 = Vec3::new(0.0, 1.72, 0.0);

/// Makes a rotation from degrees: tipped back, turned to the left, and rolled to the left.
pub(super) fn turned(back: f32, left: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, left.to_radians(), back.to_radians(), roll.to_radians())
}

pub(super) fn tipped(back: f32) -> Quat {
    Quat::from_rotation_x(back.to_radians())
}

/// Makes a point that is given for the right side.
pub(super) fn sided(side: f32, x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(side * x, y, z)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LimbTarget {
    /// The limb reaches for this with its wrist or its ankle.
    pub end: Vec3,
    /// The elbow or the knee points this way.
    pub pole: Vec3,
    /// The hand or the foot takes `stiffness` of this rotation. For the rest, it follows the limb.
    pub rotation: Quat,
    pub stiffness: f32,
}

impl LimbTarget {
    pub fn limp(end: Vec3, pole: Vec3) -> Self {
        Self { end, pole, rotation: Quat::IDENTITY, stiffness: 0.0 }
    }

    pub(super) fn firm(end: Vec3, pole: Vec3, rotation: Quat) -> Self {
        Self { end, pole, rotation, stiffness: 1.0 }
    }

    pub(super) fn lerp(self, other: Self, share: f32) -> Self {
        let stiffness = self.stiffness.lerp(other.stiffness, share);
        // A limp hand has no rotation of its own to blend from.
        let turn = if stiffness > 0.0 { other.stiffness * share / stiffness } else { 0.0 };
        Self {
            end: self.end.lerp(other.end, share),
            pole: self.pole.lerp(other.pole, share),
            rotation: self.rotation.lerp(other.rotation, turn),
            stiffness,
        }
    }

    fn moved(self, rotation: Quat, translation: Vec3) -> Self {
        Self {
            end: rotation * self.end + translation,
            pole: rotation * self.pole,
            rotation: rotation * self.rotation,
            ..self
        }
    }
}

/// All positions and rotations are in model space, and none is relative to a parent.
#[derive(Clone, Copy, Debug)]
pub struct BodyPose {
    pub physique: &'static Physique,
    /// The pivot of the hips.
    pub pelvis: Vec3,
    pub hips: Quat,
    pub chest: Quat,
    pub head: Quat,
    pub arms: [LimbTarget; 2],
    pub legs: [LimbTarget; 2],
}

impl BodyPose {
    /// No pose reaches further from the feet than this many metres.
    pub const MAX_REACH: f32 = 2.9;

    /// Makes a pose whose limbs are yet to be placed.
    pub fn trunk(
        physique: &'static Physique,
        pelvis: Vec3,
        [hips, chest, head]: [Quat; 3],
    ) -> Self {
        let limbs = [LimbTarget::default(); 2];
        Self { physique, pelvis, hips, chest, head, arms: limbs, legs: limbs }
    }

    pub fn waist(&self) -> Vec3 {
        self.pelvis + self.hips * self.physique.offset(Bone::Hips, Bone::Chest.pivot())
    }

    /// Returns where a point of the mannequin's chest is.
    pub(super) fn on_chest(&self, point: Vec3) -> Vec3 {
        self.waist() + self.chest * self.physique.offset(Bone::Chest, point)
    }

    pub fn neck(&self) -> Vec3 {
        self.on_chest(self.physique.neck)
    }

    pub(super) fn eyes(&self) -> Vec3 {
        self.neck() + self.head * self.physique.offset(Bone::Head, EYES)
    }

    /// A `side` of 0 gives the point between the shoulders.
    pub fn shoulder(&self, side: f32) -> Vec3 {
        self.on_chest(self.physique.shoulder * Vec3::ONE.with_x(side))
    }

    pub fn hip(&self, side: f32) -> Vec3 {
        let pivot = Bone::ThighRight.pivot() * Vec3::ONE.with_x(side);
        self.pelvis + self.hips * self.physique.offset(Bone::Hips, pivot)
    }

    /// Places an arm by degrees from hanging at the chest's side: forward, outward, and bent at the elbow.
    pub(super) fn free_arm(&self, side: f32, [forward, outward, bend]: [f32; 3]) -> LimbTarget {
        let upper =
            self.chest * Quat::from_rotation_z((side * outward).to_radians()) * tipped(forward);
        let [upper_length, lower_length] = self.physique.lengths(Bone::ARMS[0]);
        let (sin, cos) = bend.to_radians().sin_cos();
        let reach = Vec3::new(0.0, -upper_length - lower_length * cos, -lower_length * sin);
        let pole = Vec3::new(0.0, -sin, 1.0 + cos).normalize_or(Vec3::Z);
        LimbTarget::limp(self.shoulder(side) + upper * reach, upper * pole)
    }

    /// `angles` gives those of `free_arm` for each side.
    pub(super) fn with_free_arms(self, angles: impl Fn(f32) -> [f32; 3]) -> Self {
        Self { arms: SIDES.map(|side| self.free_arm(side, angles(side))), ..self }
    }

    /// Rotates the whole body about the origin, and then moves it.
    pub(super) fn moved(self, rotation: Quat, translation: Vec3) -> Self {
        Self {
            physique: self.physique,
            pelvis: rotation * self.pelvis + translation,
            hips: rotation * self.hips,
            chest: rotation * self.chest,
            head: rotation * self.head,
            arms: self.arms.map(|arm| arm.moved(rotation, translation)),
            legs: self.legs.map(|leg| leg.moved(rotation, translation)),
        }
    }

    /// Blends toward `other`, which is made only if it has any weight.
    pub(super) fn blend(self, share: f32, other: impl FnOnce() -> Self) -> Self {
        const NEGLIGIBLE: f32 = 1e-3;
        if share < NEGLIGIBLE {
            return self;
        }
        let other = other();
        Self {
            physique: self.physique,
            pelvis: self.pelvis.lerp(other.pelvis, share),
            hips: self.hips.lerp(other.hips, share),
            chest: self.chest.lerp(other.chest, share),
            head: self.head.lerp(other.head, share),
            arms: [0, 1].map(|index| self.arms[index].lerp(other.arms[index], share)),
            legs: [0, 1].map(|index| self.legs[index].lerp(other.legs[index], share)),
        }
    }
}
