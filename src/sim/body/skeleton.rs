//! Solves a pose for its bones, and gives the matrices that skin a mesh to them.

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3};
use strum::{EnumCount, VariantArray};

use super::pose::tipped;
use super::{BodyPose, LimbTarget, Physique, SIDES};
use crate::content::{Bone, SkinJoint};

/// What a closed hand holds is this far from its wrist, on the right of the mannequin.
const GRIP_OFFSET: Vec3 = Vec3::new(-0.012, -0.075, 0.0);
/// A fully bent limb is still this share of its length, so that its halves never coincide.
const MIN_EXTENSION: f32 = 0.2;
/// A half joint is widened by up to this factor, as the mitre of a bent pipe is.
const MAX_MITRE: f32 = 1.3;

#[derive(Clone, Copy, Default)]
struct PosedBone {
    pivot: Vec3,
    rotation: Quat,
}

#[derive(Clone)]
pub struct SkeletonPose {
    physique: &'static Physique,
    bones: [PosedBone; Bone::COUNT],
}

/// Returns the target of an arm whose hand, with `rotation`, is closed round `point`.
pub(super) fn gripping(side: f32, point: Vec3, rotation: Quat, pole: Vec3) -> LimbTarget {
    LimbTarget::firm(point - rotation * (GRIP_OFFSET * Vec3::ONE.with_x(side)), pole, rotation)
}

/// Returns the rotation of a hand that holds an item upright by its grip, so that −Z runs along the fingers.
pub(super) fn hand_holding(item: Quat) -> Quat {
    item * tipped(90.0)
}

impl BodyPose {
    pub fn skeleton(&self) -> SkeletonPose {
        let mut bones = [PosedBone::default(); Bone::COUNT];
        bones[Bone::Hips as usize] = PosedBone { pivot: self.pelvis, rotation: self.hips };
        bones[Bone::Chest as usize] = PosedBone { pivot: self.waist(), rotation: self.chest };
        bones[Bone::Head as usize] = PosedBone { pivot: self.neck(), rotation: self.head };
        for (index, side) in SIDES.into_iter().enumerate() {
            // An elbow points backward, and a knee forward.
            let arm = (Bone::ARMS[index], self.shoulder(side), self.arms[index], -1.0);
            let leg = (Bone::LEGS[index], self.hip(side), self.legs[index], 1.0);
            for (limb, root, target, hinge_sign) in [arm, leg] {
                let solved = solve_limb(root, target, self.physique.lengths(limb), hinge_sign);
                for (bone, posed) in limb.into_iter().zip(solved) {
                    bones[bone as usize] = posed;
                }
            }
        }
        SkeletonPose { physique: self.physique, bones }
    }
}

/// This is two-bone inverse kinematics, by the law of cosines. A limb that is too short points at its target.
fn solve_limb(
    root: Vec3,
    target: LimbTarget,
    [upper, lower]: [f32; 2],
    hinge_sign: f32,
) -> [PosedBone; 3] {
    let offset = target.end - root;
    let direction = offset.normalize_or(Vec3::NEG_Y);
    let distance = offset.length().max(MIN_EXTENSION * (upper + lower)).min(upper + lower);
    let outward = target.pole.reject_from_normalized(direction).try_normalize();
    let outward = outward.unwrap_or_else(|| direction.any_orthonormal_vector());
    let along = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
    let middle =
        root + direction * along + outward * (upper * upper - along * along).max(0.0).sqrt();
    let end = root + direction * distance;

    let hinge = direction.cross(outward) * hinge_sign;
    let hanging = |from: Vec3, to: Vec3| {
        let up = (from - to).normalize_or(Vec3::Y);
        let rotation = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
        PosedBone { pivot: from, rotation: rotation.normalize() }
    };
    let lower = hanging(middle, end);
    let tip =
        PosedBone { pivot: end, rotation: lower.rotation.lerp(target.rotation, target.stiffness) };
    [hanging(root, middle), lower, tip]
}

impl SkeletonPose {
    pub fn physique(&self) -> &'static Physique {
        self.physique
    }

    pub fn pivot(&self, bone: Bone) -> Vec3 {
        self.bones[bone as usize].pivot
    }

    pub fn rotation(&self, bone: Bone) -> Quat {
        self.bones[bone as usize].rotation
    }

    /// Takes the parts of a bone from the mannequin to this pose.
    pub fn bone_transform(&self, bone: Bone) -> Affine3A {
        self.joint_transform(bone, self.rotation(bone), self.physique.scale(bone))
    }

    fn joint_transform(&self, bone: Bone, rotation: Quat, scale: Vec3) -> Affine3A {
        let matrix3 = Mat3A::from_quat(rotation).mul_diagonal_scale(scale);
        Affine3A { matrix3, translation: (self.pivot(bone) - matrix3 * bone.pivot()).into() }
    }

    /// Returns the matrix of each `SkinJoint`, for a body that `transform` places.
    pub fn skin_joints(&self, transform: Affine3A) -> [Affine3A; SkinJoint::COUNT] {
        let mut joints = [transform; SkinJoint::COUNT];
        for &bone in Bone::VARIANTS {
            joints[bone as usize] = transform * self.bone_transform(bone);
        }
        for [parent, bone] in SkinJoint::HALVED {
            let half = self.rotation(parent).lerp(self.rotation(bone), 0.5);
            let cosine = (half * Vec3::Y).dot(self.rotation(bone) * Vec3::Y);
            let scale =
                self.physique.scale(bone) * Vec3::ONE.with_z(cosine.max(MAX_MITRE.recip()).recip());
            joints[SkinJoint::Half(bone).index()] =
                transform * self.joint_transform(bone, half, scale);
        }
        joints
    }

    /// Returns where a closed hand holds something. The right hand's index is 0.
    pub fn grip_point(&self, index: usize) -> Vec3 {
        let hand = Bone::ARMS[index][2];
        self.pivot(hand) + self.rotation(hand) * (GRIP_OFFSET * Vec3::ONE.with_x(SIDES[index]))
    }

    /// Returns the transform of the grip of what the right hand holds.
    pub fn held_transform(&self) -> Affine3A {
        let rotation = self.rotation(Bone::HandRight) * tipped(-90.0);
        Affine3A::from_rotation_translation(rotation, self.grip_point(0))
    }
}
