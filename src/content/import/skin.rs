//! Skins: their joints, and the weights that tie a primitive's vertices to them.

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Vec3, Vec4};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Index, Skin};
use smallvec::SmallVec;

use super::document::{GltfDocument, find};
use super::{GltfVertex, accessor};
use crate::base::JointWeights;
use crate::content::RigJoint;

/// Each set gives a vertex four joints. Further sets hold only the lightest weights.
const MAX_WEIGHT_SETS: u32 = 4;

/// What is done with a mesh's joints as it is read.
#[derive(Clone, Copy)]
pub enum Skinning<'a> {
    None,
    /// The vertices are moved once and for all, by these matrices of the skin's joints.
    Baked(&'a [Affine3A]),
    /// The vertices keep their weights. This gives each of the skin's joints its index in a rig.
    Weighted(&'a [u8]),
    /// All the vertices follow this joint of a rig.
    Rigid(u8),
}

/// `places` comes from `node_tree::places_by_index`.
pub fn read_joints(
    document: &GltfDocument,
    index: Index<Skin>,
    places: &[Option<usize>],
) -> Result<Vec<RigJoint>> {
    let skin = find("skin", &document.root.skins, index)?;
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(matrices) => accessor::read_transforms(document, matrices)?,
        None => vec![Affine3A::IDENTITY; skin.joints.len()],
    };
    ensure!(
        inverse_binds.len() >= skin.joints.len(),
        "skin {index} has too few inverse bind matrices"
    );
    ensure!(
        inverse_binds.iter().all(Affine3A::is_finite),
        "skin {index} has a matrix that is not a number"
    );
    let joints = skin.joints.iter().zip(inverse_binds).map(|(joint, inverse_bind)| {
        let node = places.get(joint.value()).copied().flatten().with_context(|| {
            format!("node {joint} is a joint of skin {index}, but is not in the scene; export the armature too")
        })?;
        Ok(RigJoint { node, inverse_bind })
    });
    joints.collect()
}

impl Skinning<'_> {
    pub fn apply(
        self,
        document: &GltfDocument,
        primitive: &Primitive,
        vertices: &mut [GltfVertex],
    ) -> Result<()> {
        match self {
            Self::None => {}
            Self::Rigid(joint) => {
                for vertex in vertices {
                    vertex.weights = JointWeights::rigid(joint);
                }
            }
            Self::Baked(matrices) => {
                let sets = WeightSets::read(document, primitive, vertices.len())?;
                for (index, vertex) in vertices.iter_mut().enumerate() {
                    bake(vertex, &sets.influences(index, matrices)?);
                }
            }
            Self::Weighted(rig_joints) => {
                let sets = WeightSets::read(document, primitive, vertices.len())?;
                let unweighted =
                    JointWeights::rigid(*rig_joints.first().context("its skin has no joints")?);
                for (index, vertex) in vertices.iter_mut().enumerate() {
                    let mut influences = sets.influences(index, rig_joints)?;
                    vertex.weights = JointWeights::heaviest(&mut influences).unwrap_or(unweighted);
                }
            }
        }
        Ok(())
    }
}

/// A vertex with no weight stays where it is.
fn bake(vertex: &mut GltfVertex, influences: &[(Affine3A, f32)]) {
    let total: f32 = influences.iter().map(|(_, weight)| weight).sum();
    if total == 0.0 {
        return;
    }
    let blend = |transform: &dyn Fn(&Affine3A) -> Vec3| {
        influences.iter().map(|(matrix, weight)| transform(matrix) * weight / total).sum::<Vec3>()
    };
    vertex.position = blend(&|matrix| matrix.transform_point3(vertex.position));
    vertex.normal = blend(&|matrix| matrix.transform_vector3(vertex.normal)).normalize_or_zero();
}

/// Each set is the `JOINTS_n` and the `WEIGHTS_n` of every vertex.
struct WeightSets(Vec<[Vec<Vec4>; 2]>);

impl WeightSets {
    fn read(document: &GltfDocument, primitive: &Primitive, vertex_count: usize) -> Result<Self> {
        let attribute =
            |semantic: Semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
        let mut sets = Vec::new();
        for set in 0..MAX_WEIGHT_SETS {
            let Some((joints, weights)) =
                attribute(Semantic::Joints(set)).zip(attribute(Semantic::Weights(set)))
            else {
                break;
            };
            let pair = [
                accessor::read_vectors(document, joints)?,
                accessor::read_vectors(document, weights)?,
            ];
            ensure!(
                pair.iter().all(|values| values.len() == vertex_count),
                "its attributes differ in length"
            );
            sets.push(pair);
        }
        Ok(Self(sets))
    }

    /// Lists the entries of `joints` that pull on a vertex, with their weights.
    fn influences<T: Copy>(&self, vertex: usize, joints: &[T]) -> Result<SmallVec<[(T, f32); 8]>> {
        let pairs = self.0.iter().flat_map(|[indices, weights]| {
            indices[vertex].to_array().into_iter().zip(weights[vertex].to_array())
        });
        pairs
            .filter(|(_, weight)| *weight > 0.0)
            .map(|(index, weight)| {
                let joint = joints
                    .get(index as usize)
                    .context("a vertex names a joint that its skin lacks")?;
                Ok((*joint, weight))
            })
            .collect()
    }
}
