//! The shapes that a bullet meets. They are given on the mannequin, and take the bones' matrices as a skin does.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::{BodyPose, SIDES, SkeletonPose};
use crate::content::{Bone, HitZoneDamage, SkinJoint};
use crate::sim::space::ray_to_capsule;
use crate::sim::{HitSurface, Ray, TraceHit};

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

/// A capsule of radius 1 between `ends`, which `transform` stretches into place.
#[derive(Clone, Copy)]
pub struct HitCapsule {
    pub zone: HitZone,
    pub transform: Affine3A,
    pub ends: [Vec3; 2],
}

impl HitCapsule {
    /// Whether `ray`'s line meets a sphere round the capsule, which most lines miss.
    fn may_be_hit(&self, ray: Ray) -> bool {
        let [from, to] = self.ends.map(|end| self.transform.transform_point3(end));
        // No direction is stretched by more than the matrix's Frobenius norm.
        let stretch = self
            .transform
            .matrix3
            .to_cols_array()
            .iter()
            .map(|cell| cell * cell)
            .sum::<f32>()
            .sqrt();
        let radius = from.distance(to) / 2.0 + stretch;
        (from.midpoint(to) - ray.origin).reject_from_normalized(ray.direction).length() <= radius
    }

    fn cast_ray(&self, ray: Ray) -> Option<f32> {
        let inverse = self.transform.inverse();
        let (direction, stretch) = inverse.transform_vector3(ray.direction).normalize_and_length();
        let local = Ray { origin: inverse.transform_point3(ray.origin), direction };
        Some(ray_to_capsule(local, self.ends, 1.0)? / stretch)
    }
}

/// Finds the first of `capsules` along `ray`. `transform` takes them to the world.
pub fn cast_at_capsules(
    capsules: impl Iterator<Item = HitCapsule>,
    transform: Affine3A,
    ray: Ray,
) -> Option<TraceHit> {
    let inverse = transform.inverse();
    let local = Ray {
        origin: inverse.transform_point3(ray.origin),
        direction: inverse.transform_vector3(ray.direction),
    };
    let hits = capsules
        .filter(|capsule| capsule.may_be_hit(local))
        .filter_map(|capsule| Some((capsule.cast_ray(local)?, capsule.zone)));
    let (distance, zone) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let struck = HitSurface::Body(zone);
    Some(TraceHit { point: ray.at(distance), normal: -ray.direction, distance, struck })
}

impl BodyPose {
    /// Whether `ray` passes near enough to `feet` for the pose to be worth computing.
    pub fn may_be_hit(feet: Vec3, ray: Ray) -> bool {
        (feet - ray.origin).reject_from_normalized(ray.direction).length_squared()
            <= Self::MAX_REACH.powi(2)
    }
}

impl SkeletonPose {
    /// The capsules are in model space, and are the size of a body in ordinary clothes.
    pub fn hit_capsules(&self) -> impl Iterator<Item = HitCapsule> {
        use HitZone::{Arm, Head, Leg, Torso};
        use SkinJoint::{Bone as Whole, Half};
        let joints = self.skin_joints(Affine3A::IDENTITY);
        let capsule = |joint: SkinJoint, zone: HitZone, ends: [[f32; 3]; 2], radii: [f32; 3]| {
            let radii = Vec3::from(radii);
            let transform = joints[joint.index()] * Affine3A::from_scale(radii);
            HitCapsule { zone, transform, ends: ends.map(|end| Vec3::from(end) / radii) }
        };
        let upright =
            |joint: SkinJoint, zone: HitZone, x: f32, heights: [f32; 2], radii: [f32; 3]| {
                capsule(joint, zone, heights.map(|y| [x, y, 0.0]), radii)
            };
        let trunk = [
            upright(Whole(Bone::Hips), Torso, 0.0, [0.94, 1.07], [0.205, 0.095, 0.132]),
            upright(Whole(Bone::Chest), Torso, 0.0, [1.2, 1.32], [0.205, 0.11, 0.132]),
            capsule(
                Whole(Bone::Chest),
                Torso,
                [[-0.12, 1.41, 0.0], [0.12, 1.41, 0.0]],
                [0.13, 0.135, 0.14],
            ),
            upright(Whole(Bone::Head), Head, 0.0, [1.53, 1.6], [0.065; 3]),
            upright(Whole(Bone::Head), Head, 0.0, [1.66, 1.75], [0.14, 0.1, 0.14]),
        ];
        let limbs = [0, 1].map(|index| {
            let [arm, forearm, hand] = Bone::ARMS[index];
            let [thigh, shin, foot] = Bone::LEGS[index];
            let [arm_x, leg_x] = [0.31, 0.115].map(|x| x * SIDES[index]);
            [
                upright(Whole(arm), Arm, arm_x, [1.44, 1.34], [0.076; 3]),
                upright(Whole(arm), Arm, arm_x, [1.34, 1.17], [0.062; 3]),
                upright(Whole(forearm), Arm, arm_x, [1.15, 0.95], [0.052; 3]),
                upright(Whole(hand), Arm, arm_x, [0.88, 0.83], [0.044, 0.05, 0.056]),
                upright(Half(thigh), Leg, leg_x, [0.92, 0.88], [0.092, 0.06, 0.108]),
                upright(Whole(thigh), Leg, leg_x, [0.82, 0.72], [0.096, 0.1, 0.11]),
                upright(Whole(thigh), Leg, leg_x, [0.72, 0.56], [0.082, 0.07, 0.088]),
                upright(Half(shin), Leg, leg_x, [0.51, 0.49], [0.076, 0.04, 0.082]),
                upright(Whole(shin), Leg, leg_x, [0.44, 0.14], [0.068, 0.068, 0.072]),
                capsule(
                    Whole(foot),
                    Leg,
                    [[leg_x, 0.05, 0.04], [leg_x, 0.035, -0.135]],
                    [0.072, 0.06, 0.05],
                ),
            ]
        });
        trunk.into_iter().chain(limbs.into_iter().flatten())
    }

    /// Finds the first hit zone along `ray`. `transform` places the feet in the world.
    pub fn cast_ray(&self, transform: Affine3A, ray: Ray) -> Option<TraceHit> {
        cast_at_capsules(self.hit_capsules(), transform, ray)
    }
}
