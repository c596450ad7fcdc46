//! The skinned meshes of every person's model, and a body that wears some of them.

use fnv::FnvHashMap;
use glam::{Affine3A, Vec3};
use smallvec::SmallVec;
use strum::VariantArray;

use super::coverage::{BodyRegion, BodyRegionSet, BodySamples};
use crate::base::{Aabb, JointWeights};
use crate::content::model::{Model, ModelFace};
use crate::content::{Bone, Content, PersonJoint, SkinJoint};
use crate::profile::GeometryCategory;
use crate::render::{MeshId, MeshInstance, SkinPose, StaticScene};
use crate::scene::ModelCatalog;
use crate::scene::catalog::MIRROR;
use crate::scene::costume::{BODY_MODEL, CostumeLayer};
use crate::scene::meshes::{self, MeshFaceFilter};
use crate::sim::SkeletonPose;

struct SkinnedMesh {
    /// Only the bare body is split into regions.
    region: Option<BodyRegion>,
    mesh: MeshId,
    /// This copy is for the left-handed.
    mirrored: MeshId,
}

struct SkinnedModel {
    meshes: Vec<SkinnedMesh>,
    covers: BodyRegionSet,
    /// The bounds of the vertices that each joint moves.
    joint_bounds: Vec<(usize, Aabb)>,
}

#[derive(Default)]
pub struct SkinnedModels(FnvHashMap<String, SkinnedModel>);

/// A part with no bone of its own moves with the whole body.
pub fn weights_of(face: &ModelFace, vertex: usize) -> JointWeights {
    match face.joint.as_deref().and_then(PersonJoint::named) {
        Some(joint) => joint.weights_at(face.vertices[vertex].position.y),
        None => JointWeights::rigid(SkinJoint::Root.index() as u8),
    }
}

impl SkinnedModels {
    pub fn new(content: &Content, scenery: &mut StaticScene) -> Self {
        let samples = content.models.get(BODY_MODEL).map(BodySamples::of);
        let people = content.models.iter().filter(|(_, model)| model.is_person());
        let skinned = people.map(|(id, model)| {
            let samples = samples.as_ref().filter(|_| id != BODY_MODEL);
            let covers = samples.map(|samples| samples.covered_by(model)).unwrap_or_default();
            (
                id.clone(),
                SkinnedModel {
                    meshes: skinned_meshes(id, model, scenery),
                    covers,
                    joint_bounds: joint_bounds(model, weights_of),
                },
            )
        });
        Self(skinned.collect())
    }

    pub fn covered_by(&self, layers: &[CostumeLayer]) -> BodyRegionSet {
        let models = layers.iter().filter_map(|layer| self.0.get(layer.model));
        models.fold(BodyRegionSet::default(), |covered, model| covered.union(model.covers))
    }
}

fn skinned_meshes(id: &str, model: &Model, scenery: &mut StaticScene) -> Vec<SkinnedMesh> {
    let kind = GeometryCategory::People;
    let mirrored = model.mirrored();
    let region_of = |face: &ModelFace| BodyRegion::of(face).filter(|_| id == BODY_MODEL);
    let mut skinned = Vec::new();
    for (material, mesh_material) in meshes::mesh_materials(model, kind, scenery) {
        for region in BodyRegion::VARIANTS.iter().copied().map(Some).chain([None]) {
            let filter = MeshFaceFilter {
                accepts: &|face| region_of(face) == region,
                material,
                mesh_material,
                weights: Some(&weights_of),
            };
            if let [Some(mesh), Some(mirrored)] =
                [model, &mirrored].map(|model| meshes::build_mesh(id, model, filter, kind))
            {
                skinned.push(SkinnedMesh {
                    region,
                    mesh: scenery.add_mesh(mesh),
                    mirrored: scenery.add_mesh(mirrored),
                });
            }
        }
    }
    skinned
}

/// Lists each joint with the bounds of the vertices that it moves.
pub(super) fn joint_bounds(
    model: &Model,
    weights_of: impl Fn(&ModelFace, usize) -> JointWeights,
) -> Vec<(usize, Aabb)> {
    let mut bounds: FnvHashMap<usize, Aabb> = FnvHashMap::default();
    for face in &model.faces {
        for (index, position) in face.positions().enumerate() {
            let point = Aabb::from_points([position]);
            for (joint, _) in weights_of(face, index).influences() {
                bounds.entry(joint).and_modify(|it| *it = it.union(point)).or_insert(point);
            }
        }
    }
    bounds.into_iter().collect()
}

/// Some models in one pose.
pub struct DressedBody<'a> {
    catalog: &'a ModelCatalog,
    layers: SmallVec<[CostumeLayer<'a>; 12]>,
    transform: Affine3A,
    joints: [Affine3A; SkinJoint::COUNT],
    bounds: Aabb,
}

impl<'a> DressedBody<'a> {
    /// `transform` may mirror the body.
    pub fn new(
        catalog: &'a ModelCatalog,
        layers: &[CostumeLayer<'a>],
        skeleton: &SkeletonPose,
        transform: Affine3A,
    ) -> Self {
        let mut joints = skeleton.skin_joints(transform);
        // A blend of two joints puts a vertex between where each would, so these bounds hold it.
        let models = layers.iter().filter_map(|layer| catalog.skins.0.get(layer.model));
        let posed = models
            .flat_map(|model| &model.joint_bounds)
            .map(|(joint, bounds)| bounds.transformed(joints[*joint]));
        let bounds = posed.reduce(Aabb::union).unwrap_or_default();
        if transform.matrix3.determinant() < 0.0 {
            joints = joints.map(|joint| joint * MIRROR);
        }
        Self { catalog, layers: layers.into(), transform, joints, bounds }
    }

    /// Shrinks all that is on these bones into `point`, where it draws nothing.
    pub fn hide(&mut self, bones: &[Bone], point: Vec3) {
        let collapsed = Affine3A::from_translation(point) * Affine3A::from_scale(Vec3::splat(1e-6));
        for joint in bones.iter().flat_map(|&bone| [SkinJoint::Bone(bone), SkinJoint::Half(bone)]) {
            self.joints[joint.index()] = collapsed;
        }
    }

    pub fn pose(&self) -> SkinPose<'_> {
        SkinPose { joints: &self.joints, bounds: self.bounds }
    }

    /// Every instance takes its layer's tint times `tint`.
    pub fn add_instances(&self, tint: Vec3, heat: f32, out: &mut Vec<MeshInstance>) {
        let covered = self.catalog.skins.covered_by(&self.layers);
        let is_mirrored = self.transform.matrix3.determinant() < 0.0;
        for layer in &self.layers {
            let painted =
                |instance: MeshInstance| MeshInstance { tint: layer.tint * tint, heat, ..instance };
            let Some(model) = self.catalog.skins.0.get(layer.model) else {
                out.extend(self.catalog.instances(layer.model, self.transform).map(painted));
                continue;
            };
            let shown = model
                .meshes
                .iter()
                .filter(|it| it.region.is_none_or(|region| !covered.contains(region)));
            out.extend(shown.map(|it| {
                painted(self.pose().instance(if is_mirrored { it.mirrored } else { it.mesh }))
            }));
        }
    }
}
