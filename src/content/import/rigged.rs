//! A scene that is read to be animated: its meshes with their weights, its rig and its clips.

use anyhow::{Context, Result, anyhow};
use glam::Affine3A;

use super::document::{ExternalFileReader, GltfDocument};
use super::node_tree::{self, PlacedNode};
use super::skin::{self, Skinning};
use super::{GltfScene, animation, material, primitive};
use crate::base::{fold_name, text};
use crate::content::{AnimationClip, NodePose, Rig, RigJoint, RigNode};

pub struct RiggedScene<'a> {
    document: GltfDocument<'a>,
    places: Vec<Option<usize>>,
    /// Every vertex has weights. Once it has taken its instance's transform, it is in the rig's bind pose.
    pub scene: GltfScene,
    pub rig: Rig,
}

impl<'a> RiggedScene<'a> {
    /// The meshes of the nodes that are named in `hidden` are left out.
    pub fn decode(
        bytes: Vec<u8>,
        read_external: ExternalFileReader<'a>,
        max_triangles: u64,
        hidden: &[String],
    ) -> Result<Self> {
        let document = GltfDocument::read(bytes, read_external, max_triangles)?;
        let nodes = node_tree::flatten(&document.root)?;
        let places = node_tree::places_by_index(&document.root, &nodes);
        let mut rig = Rig { nodes: nodes.iter().map(rig_node).collect(), joints: Vec::new() };
        let hidden: Vec<usize> =
            hidden.iter().map(|name| rig.node_named(name)).collect::<Result<_>>()?;
        let mut scene =
            GltfScene { materials: material::read_all(&document)?, ..GltfScene::default() };
        for (place, placed) in nodes.iter().enumerate() {
            let Some(mesh) = placed.node.mesh else { continue };
            // A node that is scaled to nothing shows nothing, and has no inverse.
            let is_flat =
                placed.node.skin.is_none() && !placed.transform.matrix3.determinant().is_normal();
            if is_flat || hidden.iter().any(|&ancestor| rig.is_within(place, ancestor)) {
                continue;
            }
            let morph_weights = placed.node.weights.as_deref();
            let read = |skinning: Skinning| {
                primitive::read_mesh(&document, mesh, morph_weights, skinning, &scene.materials)
            };
            let (primitives, transform) = match placed.node.skin {
                Some(skin) => {
                    let joints = skin::read_joints(&document, skin, &places)?;
                    let indices: Vec<u8> = joints
                        .into_iter()
                        .map(|joint| add_joint(&mut rig, joint))
                        .collect::<Result<_>>()?;
                    (read(Skinning::Weighted(&indices))?, Affine3A::IDENTITY)
                }
                None => {
                    let joint = RigJoint { node: place, inverse_bind: placed.transform.inverse() };
                    (read(Skinning::Rigid(add_joint(&mut rig, joint)?))?, placed.transform)
                }
            };
            scene.add_instance(scene.meshes.len(), transform, &placed.name);
            scene.meshes.push(primitives);
        }
        Ok(Self { document, places, scene, rig })
    }

    /// A clip with no name is known by its number, from 0.
    pub fn clip(&self, name: &str) -> Result<AnimationClip> {
        let animations = &self.document.root.animations;
        let names: Vec<String> = animations
            .iter()
            .enumerate()
            .map(|(index, animation)| animation.name.clone().unwrap_or_else(|| index.to_string()))
            .collect();
        let index = names.iter().position(|known| fold_name(known) == fold_name(name));
        let index = index.ok_or_else(|| text::unknown("clip", name, &names))?;
        animation::read_clip(&self.document, &animations[index], &self.places)
            .with_context(|| format!("the clip `{name}`"))
    }
}

fn rig_node(placed: &PlacedNode) -> RigNode {
    let node = placed.node;
    let (scale, rotation, translation) =
        node_tree::local_pose(node).to_scale_rotation_translation();
    // The parts are taken as written where the file has them, since a mirror can be split up in several ways.
    let rest = match node.matrix {
        Some(_) => NodePose { translation, rotation, scale },
        None => node_tree::written_pose(node),
    };
    RigNode { name: placed.name.clone(), parent: placed.parent, rest }
}

/// Returns the index of `joint`, which meshes that share a skin share.
fn add_joint(rig: &mut Rig, joint: RigJoint) -> Result<u8> {
    let index = rig.joints.iter().position(|known| *known == joint).unwrap_or_else(|| {
        rig.joints.push(joint);
        rig.joints.len() - 1
    });
    u8::try_from(index)
        .map_err(|_| anyhow!("it has over 256 joints; export only the bones that deform it"))
}
