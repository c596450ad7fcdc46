//! glTF 2.0 models, as `.gltf` or `.glb`.
//!
//! The `gltf` crate parses the file. Every index and offset is then looked up here, with a check,
//! since the crate's own readers panic on some damaged files.
//!
//! A `GltfScene` stands still in the pose that its nodes give it. A `RiggedScene` can be animated.

mod accessor;
mod animation;
mod document;
mod limits;
mod material;
mod node_tree;
mod primitive;
mod rigged;
mod skin;

use std::path::Path;

use anyhow::{Context, Result};
use document::{ExternalFileReader, GltfDocument, find};
use glam::{Affine3A, Vec3};
use gltf::json::{Index, Mesh};
pub use material::GltfMaterial;
use node_tree::PlacedNode;
pub use primitive::{GltfPrimitive, GltfVertex};
pub use rigged::RiggedScene;
use skin::Skinning;

use crate::base::{Aabb, read_file};

/// This limit applies to a scene that is opened by itself, and counts every instance.
const MAX_INSTANCED_TRIANGLES: u64 = 100_000_000;

/// A file's default scene.
#[derive(Default)]
pub struct GltfScene {
    pub materials: Vec<GltfMaterial>,
    pub meshes: Vec<Vec<GltfPrimitive>>,
    /// An instance is the index of a mesh, and its transform.
    pub instances: Vec<(usize, Affine3A)>,
    /// Each instance has its node's name here, at the same index.
    pub instance_names: Vec<String>,
    /// Each node without a mesh has its name and position here.
    pub empty_nodes: Vec<(String, Vec3)>,
    pub camera: Option<GltfCamera>,
    /// This vector points toward the scene's first directional light.
    pub sun_direction: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub struct GltfCamera {
    pub pose: Affine3A,
    /// The field of view is vertical, in radians.
    pub fov: f32,
}

impl GltfScene {
    pub fn read(path: &Path) -> Result<Self> {
        let read_external = |name: &str| {
            let path = path.with_file_name(name);
            read_file(&path).with_context(|| format!("it belongs at {}", path.display()))
        };
        Self::decode(
            read_file(path).context("cannot read it")?,
            &read_external,
            MAX_INSTANCED_TRIANGLES,
        )
    }

    pub(super) fn decode(
        bytes: Vec<u8>,
        read_external: ExternalFileReader,
        max_triangles: u64,
    ) -> Result<Self> {
        let document = GltfDocument::read(bytes, read_external, max_triangles)?;
        let materials = material::read_all(&document)?;
        let root = &document.root;
        let read_mesh = |index: Index<Mesh>, morph_weights: Option<&[f32]>, skinning: Skinning| {
            primitive::read_mesh(&document, index, morph_weights, skinning, &materials)
        };
        let meshes = (0..root.meshes.len())
            .map(|index| read_mesh(Index::new(index as u32), None, Skinning::None));
        let mut scene = Self { meshes: meshes.collect::<Result<_>>()?, ..Self::default() };
        let nodes = node_tree::flatten(root)?;
        let places = node_tree::places_by_index(root, &nodes);
        for PlacedNode { node, name, transform, .. } in &nodes {
            scene.camera = scene.camera.or_else(|| node_tree::camera(root, node, *transform));
            scene.sun_direction =
                scene.sun_direction.or_else(|| node_tree::sun(root, node, *transform));
            let Some(mesh) = node.mesh else {
                scene.empty_nodes.push((name.clone(), transform.translation.into()));
                continue;
            };
            let morph_weights = node.weights.as_deref();
            if let Some(skin) = node.skin {
                // The joints alone place a skinned mesh, whatever its own node's transform.
                let joints = skin::read_joints(&document, skin, &places)?;
                let matrices: Vec<_> = joints
                    .iter()
                    .map(|joint| nodes[joint.node].transform * joint.inverse_bind)
                    .collect();
                scene.add_instance(scene.meshes.len(), Affine3A::IDENTITY, name);
                scene.meshes.push(read_mesh(mesh, morph_weights, Skinning::Baked(&matrices))?);
            } else if morph_weights.is_some() {
                scene.add_instance(scene.meshes.len(), *transform, name);
                scene.meshes.push(read_mesh(mesh, morph_weights, Skinning::None)?);
            } else {
                find("mesh", &root.meshes, mesh)?;
                scene.add_instance(mesh.value(), *transform, name);
            }
        }
        Ok(Self { materials, ..scene })
    }

    fn add_instance(&mut self, mesh: usize, transform: Affine3A, name: &str) {
        self.instances.push((mesh, transform));
        self.instance_names.push(name.to_owned());
    }

    /// Counts the triangles of every instance, leaving out points and lines.
    pub fn triangle_count(&self) -> usize {
        self.primitive_instances()
            .filter(|(primitive, _)| primitive.is_surface)
            .map(|(primitive, _)| primitive.indices.len() / 3)
            .sum()
    }

    /// Returns the bounds of the scene's triangles, without its points and lines.
    pub fn bounds(&self) -> Aabb {
        self.bounds_of(|primitive| primitive.is_surface)
    }

    /// These bounds include points and lines.
    pub fn visible_bounds(&self) -> Aabb {
        self.bounds_of(|_| true)
    }

    fn bounds_of(&self, include: impl Fn(&GltfPrimitive) -> bool) -> Aabb {
        let primitives = self.primitive_instances().filter(|(primitive, _)| include(primitive));
        Aabb::from_points(primitives.flat_map(|(primitive, transform)| {
            primitive.indices.iter().map(move |&index| {
                transform.transform_point3(primitive.vertices[index as usize].position)
            })
        }))
    }

    fn primitive_instances(&self) -> impl Iterator<Item = (&GltfPrimitive, Affine3A)> {
        self.instances.iter().flat_map(|&(mesh, transform)| {
            self.meshes[mesh].iter().map(move |primitive| (primitive, transform))
        })
    }
}
