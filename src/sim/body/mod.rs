//! The humanoid skeleton. Rendering and hitboxes use the same pose, so what is seen is what is hit.

mod gestures;
mod poses;

use glam::{Affine3A, Quat, Vec3, Vec3A};
pub use poses::{Gait, MovementMedium};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::space::ray_to_capsule;
use super::{HitSurface, Ray, TraceHit};
use crate::content::{Bone, HitZoneDamage};

const BONE_COUNT: usize = Bone::VARIANTS.len();
/// The right hand is here in the rest pose, and moves with its forearm.
const RIGHT_HAND: Vec3 = Vec3::new(0.33, 0.86, 0.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HitZone {
    Head,
    Torso,
    Arm,
    Leg,
}

impl HitZone {
    pub fn damage_from(self, damage: HitZoneDamage) -> f32 {
        match self {
            Self::Head => damage.head,
            Self::Torso => damage.torso,
            Self::Arm | Self::Leg => damage.limb,
        }
    }
}

/// A bone and its hitbox in the rest pose, which stands upright at the origin and faces −Z.
struct BoneSpec {
    parent: Option<Bone>,
    pivot: Vec3,
    /// The hitbox is a capsule between these heights, straight above and below the pivot.
    span: [f32; 2],
    radius: f32,
    zone: HitZone,
}

fn bone_spec(bone: Bone) -> BoneSpec {
    use Bone::*;
    let (parent, [x, y], span, radius, zone) = match bone {
        Hips => (None, [0.0, 0.95], [0.98, 1.0], 0.19, HitZone::Torso),
        Chest => (Some(Hips), [0.0, 1.05], [1.12, 1.31], 0.22, HitZone::Torso),
        Head => (Some(Chest), [0.0, 1.54], [1.66, 1.74], 0.14, HitZone::Head),
        ArmRight => (Some(Chest), [0.3, 1.44], [1.18, 1.42], 0.08, HitZone::Arm),
        ArmLeft => (Some(Chest), [-0.3, 1.44], [1.18, 1.42], 0.08, HitZone::Arm),
        ForearmRight => (Some(ArmRight), [0.32, 1.16], [0.88, 1.16], 0.075, HitZone::Arm),
        ForearmLeft => (Some(ArmLeft), [-0.32, 1.16], [0.88, 1.16], 0.075, HitZone::Arm),
        ThighRight => (Some(Hips), [0.115, 0.92], [0.52, 0.85], 0.11, HitZone::Leg),
        ThighLeft => (Some(Hips), [-0.115, 0.92], [0.52, 0.85], 0.11, HitZone::Leg),
        ShinRight => (Some(ThighRight), [0.115, 0.5], [0.12, 0.5], 0.1, HitZone::Leg),
        ShinLeft => (Some(ThighLeft), [-0.115, 0.5], [0.12, 0.5], 0.1, HitZone::Leg),
    };
    BoneSpec { parent, pivot: Vec3::new(x, y, 0.0), span, radius, zone }
}

/// The offset of the hips, and each bone's rotation relative to its parent.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyPose {
    root_offset: Vec3,
    /// Angles are degrees about X, Y and Z. A positive X swings a hanging limb forward, and tips
    /// the head back.
    bone_angles: [Vec3; BONE_COUNT],
}

/// Takes a bone from the rest pose to an animated one.
#[derive(Clone, Copy, Default)]
pub struct BonePose {
    pub rotation: Quat,
    pub translation: Vec3A,
}

pub struct SkeletonPose([BonePose; BONE_COUNT]);

impl BodyPose {
    /// No pose reaches further from the feet than this many metres.
    pub const MAX_REACH: f32 = 2.4;

    /// Whether `ray` passes near enough to `feet` for the pose to be worth computing.
    pub fn may_be_hit(feet: Vec3, ray: Ray) -> bool {
        (feet - ray.origin).reject_from_normalized(ray.direction).length_squared()
            <= Self::MAX_REACH.powi(2)
    }

    pub fn skeleton(&self) -> SkeletonPose {
        let root = BonePose { rotation: Quat::IDENTITY, translation: self.root_offset.into() };
        let mut bones = [root; BONE_COUNT];
        for (&bone, angles) in Bone::VARIANTS.iter().zip(self.bone_angles) {
            let BoneSpec { parent, pivot, .. } = bone_spec(bone);
            let parent = parent.map_or(root, |parent| bones[parent as usize]);
            let pivot = Vec3A::from(pivot);
            let rotation = parent.rotation * bone_rotation(angles);
            let translation = parent.translation + parent.rotation * pivot - rotation * pivot;
            bones[bone as usize] = BonePose { rotation, translation };
        }
        SkeletonPose(bones)
    }

    /// Finds the first hitbox along `ray`. `transform` places the feet in the world.
    pub fn cast_ray(&self, transform: Affine3A, ray: Ray) -> Option<TraceHit> {
        let skeleton = self.skeleton();
        let hits = Bone::VARIANTS.iter().filter_map(|&bone| {
            let spec = bone_spec(bone);
            let to_world = transform * skeleton.bone_transform(bone);
            let ends = spec.span.map(|y| to_world.transform_point3(spec.pivot.with_y(y)));
            Some((ray_to_capsule(ray, ends, spec.radius)?, spec.zone))
        });
        let (distance, zone) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let point = ray.at(distance);
        let normal = -ray.direction;
        Some(TraceHit { point, normal, distance, struck: HitSurface::Body(zone) })
    }
}

/// The angles are in degrees, and apply in the order Z, X, Y.
fn bone_rotation(angles: Vec3) -> Quat {
    let Vec3 { x, y, z } = angles.map(f32::to_radians);
    // Most joints are hinges, which need a third of the trigonometry.
    if y == 0.0 && z == 0.0 {
        return Quat::from_rotation_x(x);
    }
    Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z)
}

impl SkeletonPose {
    pub fn bone(&self, bone: Bone) -> BonePose {
        self.0[bone as usize]
    }

    pub fn bone_transform(&self, bone: Bone) -> Affine3A {
        let BonePose { rotation, translation } = self.bone(bone);
        Affine3A::from_rotation_translation(rotation, translation.into())
    }

    /// The hand's −Z runs along the forearm, as a held model expects.
    pub fn right_hand(&self) -> Affine3A {
        let hanging = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
        self.bone_transform(Bone::ForearmRight)
            * Affine3A::from_rotation_translation(hanging, RIGHT_HAND)
    }
}
