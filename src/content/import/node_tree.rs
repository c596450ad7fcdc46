//! The default scene's nodes, flattened.

use anyhow::{Result, ensure};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::extensions::scene::khr_lights_punctual::Type;
use gltf::json::validation::Checked;
use gltf::json::{Index, Node, Root};

use super::GltfCamera;
use super::document::find;
use crate::content::NodePose;

/// The limits are in radians. A camera beyond them could not be drawn.
const FOV_LIMITS: [f32; 2] = [0.01, 3.0];

/// A node of the default scene.
pub struct PlacedNode<'a> {
    pub index: usize,
    pub node: &'a Node,
    /// The name is in lower case.
    pub name: String,
    /// This is an index into the flattened list, in which a parent comes before its children.
    pub parent: Option<usize>,
    pub transform: Affine3A,
}

pub fn flatten(root: &Root) -> Result<Vec<PlacedNode<'_>>> {
    let mut pending: Vec<_> = roots(root)?.into_iter().rev().map(|node| (node, None)).collect();
    let mut seen = vec![false; root.nodes.len()];
    let mut placed: Vec<PlacedNode> = Vec::new();
    while let Some((index, parent)) = pending.pop() {
        let node = find("node", &root.nodes, index)?;
        ensure!(!seen[index.value()], "node {index} is in its scene twice");
        seen[index.value()] = true;
        let transform =
            parent.map_or(Affine3A::IDENTITY, |at: usize| placed[at].transform) * local_pose(node);
        ensure!(transform.is_finite(), "node {index} has a transform that is not a number");
        let children = node.children.iter().flatten().rev();
        pending.extend(children.map(|&child| (child, Some(placed.len()))));
        let name = crate::base::fold_name(node.name.as_deref().unwrap_or_default());
        placed.push(PlacedNode { index: index.value(), node, name, parent, transform });
    }
    Ok(placed)
}

/// Gives each of the file's nodes its place in `nodes`, if it is in the scene.
pub fn places_by_index(root: &Root, nodes: &[PlacedNode]) -> Vec<Option<usize>> {
    let mut places = vec![None; root.nodes.len()];
    for (place, node) in nodes.iter().enumerate() {
        places[node.index] = Some(place);
    }
    places
}

/// A file with no scene shows every node.
fn roots(root: &Root) -> Result<Vec<Index<Node>>> {
    if root.scene.is_some() || !root.scenes.is_empty() {
        return Ok(find("scene", &root.scenes, root.scene.unwrap_or(Index::new(0)))?.nodes.clone());
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: std::collections::HashSet<usize> = children.map(Index::value).collect();
    Ok((0..root.nodes.len())
        .filter(|index| !children.contains(index))
        .map(|index| Index::new(index as u32))
        .collect())
}

pub fn local_pose(node: &Node) -> Affine3A {
    if let Some(matrix) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    }
    written_pose(node).transform()
}

pub fn written_pose(node: &Node) -> NodePose {
    NodePose {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: node
            .rotation
            .map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0).normalize()),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

pub fn camera(root: &Root, node: &Node, pose: Affine3A) -> Option<GltfCamera> {
    let fov = root.cameras.get(node.camera?.value())?.perspective.as_ref()?.yfov;
    pose.matrix3
        .determinant()
        .is_normal()
        .then(|| GltfCamera { pose, fov: fov.clamp(FOV_LIMITS[0], FOV_LIMITS[1]) })
}

pub fn sun(root: &Root, node: &Node, pose: Affine3A) -> Option<Vec3> {
    let index = node.extensions.as_ref()?.khr_lights_punctual.as_ref()?.light;
    let light =
        root.extensions.as_ref()?.khr_lights_punctual.as_ref()?.lights.get(index.value())?;
    let toward = pose.transform_vector3(Vec3::Z).try_normalize()?;
    (light.type_ == Checked::Valid(Type::Directional)).then_some(toward)
}
