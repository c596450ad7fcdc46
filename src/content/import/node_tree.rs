//! The default scene's nodes, flattened.

use anyhow::{Result, ensure};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::extensions::scene::khr_lights_punctual::Type;
use gltf::json::validation::Checked;
use gltf::json::{Index, Node, Root};

use super::document::{GltfDocument, find};
use super::{GltfCamera, GltfScene};

/// The limits are in radians. A camera beyond them could not be drawn.
const FOV_LIMITS: [f32; 2] = [0.01, 3.0];

pub fn flatten(GltfDocument { root, .. }: &GltfDocument, scene: &mut GltfScene) -> Result<()> {
    let mut pending: Vec<_> =
        roots(root)?.into_iter().rev().map(|node| (node, Affine3A::IDENTITY)).collect();
    let mut seen = vec![false; root.nodes.len()];
    while let Some((index, parent)) = pending.pop() {
        let node = find("node", &root.nodes, index)?;
        ensure!(!seen[index.value()], "node {index} is in its scene twice");
        seen[index.value()] = true;
        let pose = parent * local_pose(node);
        ensure!(pose.is_finite(), "node {index} has a transform that is not a number");
        let name = crate::base::fold_name(node.name.as_deref().unwrap_or_default());
        if let Some(mesh) = node.mesh {
            find("mesh", &root.meshes, mesh)?;
            scene.instances.push((mesh.value(), pose));
            scene.instance_names.push(name);
        } else {
            scene.empty_nodes.push((name, pose.translation.into()));
        }
        scene.camera = scene.camera.or_else(|| camera(root, node, pose));
        scene.sun_direction = scene.sun_direction.or_else(|| sun(root, node, pose));
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, pose)));
    }
    Ok(())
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

fn local_pose(node: &Node) -> Affine3A {
    if let Some(matrix) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    }
    Affine3A::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0).normalize()),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

fn camera(root: &Root, node: &Node, pose: Affine3A) -> Option<GltfCamera> {
    let fov = root.cameras.get(node.camera?.value())?.perspective.as_ref()?.yfov;
    pose.matrix3
        .determinant()
        .is_normal()
        .then(|| GltfCamera { pose, fov: fov.clamp(FOV_LIMITS[0], FOV_LIMITS[1]) })
}

fn sun(root: &Root, node: &Node, pose: Affine3A) -> Option<Vec3> {
    let index = node.extensions.as_ref()?.khr_lights_punctual.as_ref()?.light;
    let light =
        root.extensions.as_ref()?.khr_lights_punctual.as_ref()?.lights.get(index.value())?;
    let toward = pose.transform_vector3(Vec3::Z).try_normalize()?;
    (light.type_ == Checked::Valid(Type::Directional)).then_some(toward)
}
