//! glTF 2.0 models, as `.gltf` or `.glb`.
//!
//! The `gltf` crate parses the file. Every index and offset is then looked up here, with a check,
//! since the crate's own readers panic on some damaged files. Nothing is animated or skinned.

mod accessor;
mod document;
mod limits;
mod material;
mod node_tree;
mod primitive;

use std::path::Path;

use anyhow::{Context, Result};
use document::{ExternalFileReader, GltfDocument};
use glam::{Affine3A, Vec3};
pub use material::GltfMaterial;
pub use primitive::{GltfPrimitive, GltfVertex};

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
        let meshes = document.root.meshes.iter().enumerate().map(|(index, mesh)| {
            let weights = mesh.weights.as_deref().unwrap_or_default();
            let primitives = mesh
                .primitives
                .iter()
                .map(|primitive| primitive::read(&document, primitive, weights, &materials));
            primitives.collect::<Result<_>>().with_context(|| format!("mesh {index}"))
        });
        let meshes = meshes.collect::<Result<_>>()?;
        let mut scene = Self { materials, meshes, ..Self::default() };
        node_tree::flatten(&document, &mut scene)?;
        Ok(scene)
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
