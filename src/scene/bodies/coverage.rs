//! Finds the regions of the bare body that a garment encloses. Those are not drawn under it, so skin can
//! never show through, and a mod's garment needs no list of what it hides.

use std::f32::consts::TAU;

use glam::Vec3;
use strum::VariantArray;

use crate::base::{Aabb, AlphaMode};
use crate::content::model::{Model, ModelFace, PartLod};
use crate::content::{Bone, BoneChain, PersonJoint};

/// A region takes in both sides of the body. The head has none, and is always drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum BodyRegion {
    Torso,
    Pelvis,
    Shoulders,
    Arms,
    Hands,
    UpperThighs,
    Thighs,
    Shins,
    Feet,
}

impl BodyRegion {
    /// The heights are those of rings in `body.toml`.
    pub fn of(face: &ModelFace) -> Option<Self> {
        use Bone::*;
        use BoneChain::*;
        use PersonJoint::{Bending, Rigid};
        let height = face.center().y;
        let bands: &[(f32, Self)] = match PersonJoint::named(face.joint.as_deref()?)? {
            Rigid(Head) => return None,
            Rigid(Hips | Chest) | Bending(Trunk) => {
                &[(1.03, Self::Torso), (f32::MIN, Self::Pelvis)]
            }
            Rigid(ArmRight | ArmLeft | ForearmRight | ForearmLeft | HandRight | HandLeft)
            | Bending(WholeArmRight | WholeArmLeft) => {
                &[(1.33, Self::Shoulders), (0.96, Self::Arms), (f32::MIN, Self::Hands)]
            }
            Rigid(ThighRight | ThighLeft | ShinRight | ShinLeft | FootRight | FootLeft)
            | Bending(WholeLegRight | WholeLegLeft) => &[
                (0.78, Self::UpperThighs),
                (0.59, Self::Thighs),
                (0.17, Self::Shins),
                (f32::MIN, Self::Feet),
            ],
        };
        bands.iter().find(|(bottom, _)| height > *bottom).map(|(_, region)| *region)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BodyRegionSet(u16);

impl BodyRegionSet {
    pub fn contains(self, region: BodyRegion) -> bool {
        self.0 & 1 << region as u16 != 0
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The corners and the middles of the bare body's faces, by region.
pub struct BodySamples(Vec<Vec<Vec3>>);

impl BodySamples {
    pub fn of(body: &Model) -> Self {
        let mut regions = vec![Vec::new(); BodyRegion::VARIANTS.len()];
        for face in body.faces.iter().filter(|face| face.lod != PartLod::Far) {
            let Some(region) = BodyRegion::of(face) else { continue };
            let points: &mut Vec<Vec3> = &mut regions[region as usize];
            for point in face.positions().chain([face.center()]) {
                if !points.contains(&point) {
                    points.push(point);
                }
            }
        }
        Self(regions)
    }

    pub fn covered_by(&self, garment: &Model) -> BodyRegionSet {
        let hides = |face: &&ModelFace| {
            let is_opaque =
                face.textured.as_ref().is_none_or(|it| it.material.alpha_mode == AlphaMode::Opaque);
            is_opaque && matches!(face.lod, PartLod::Always | PartLod::Near)
        };
        let faces: Vec<&ModelFace> = garment.faces.iter().filter(hides).collect();
        let bounds = Aabb::from_points(faces.iter().flat_map(|face| face.positions()));
        let is_covered = |points: &[Vec3]| {
            points.iter().all(|point| bounds.contains(*point))
                && points.iter().all(|point| is_inside(*point, &faces))
        };
        let covered = self.0.iter().enumerate().filter(|(_, points)| is_covered(points));
        BodyRegionSet(covered.map(|(index, _)| 1 << index).sum())
    }
}

/// This is the generalised winding number, which also serves a surface that has holes for the neck and the hands.
pub fn is_inside(point: Vec3, faces: &[&ModelFace]) -> bool {
    let solid_angle = |face: &&ModelFace| -> f32 {
        let corner = |index: usize| (face.vertices[index].position - point).normalize_or_zero();
        let triangle = |index: usize| {
            let [a, b, c] = [0, index - 1, index].map(corner);
            2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        (2..face.vertices.len()).map(triangle).sum()
    };
    faces.iter().map(solid_angle).sum::<f32>() > TAU
}
