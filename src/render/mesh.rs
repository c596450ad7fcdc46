//! Meshes and their instances, before they reach the GPU.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use super::{LightVolumeId, MeshVertex};
use crate::base::{AlphaMode, JointWeights, Material};
use crate::profile::GeometryCategory;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshInstance {
    pub mesh: MeshId,
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// The mesh's colours are multiplied by this, which is at most 2.
    pub tint: Vec3,
    /// How warm it looks in a thermal sight, from 0 to 1.
    pub heat: f32,
    pub light_volume: LightVolumeId,
    /// The renderer sets this to where its entity's joints are in the frame's `JointStream`.
    pub first_joint: u32,
}

impl MeshInstance {
    /// `transform` must neither shear nor mirror.
    pub fn new(mesh: MeshId, transform: Affine3A) -> Self {
        let (scale, rotation, position) = transform.to_scale_rotation_translation();
        Self::from_parts(mesh, position, rotation, scale)
    }

    pub fn from_parts(mesh: MeshId, position: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self {
            mesh,
            position,
            rotation,
            scale,
            tint: Vec3::ONE,
            heat: 0.0,
            light_volume: LightVolumeId::default(),
            first_joint: 0,
        }
    }

    pub(super) fn transform(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// The meshes, materials and unmoving props of one world, which are uploaded once.
#[derive(Default)]
pub struct StaticScene {
    pub(super) meshes: Vec<Mesh>,
    pub(super) materials: Vec<Material>,
    pub props: Vec<MeshInstance>,
}

impl StaticScene {
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        self.meshes.push(mesh);
        MeshId(self.meshes.len() - 1)
    }

    /// Returns the cheapest way to draw `material`, and adds it to the scene if that needs it.
    pub fn mesh_material(&mut self, material: &Material) -> MeshMaterial {
        if material.is_plain() {
            return MeshMaterial::VertexColored;
        }
        let id = self.add_material(material.clone());
        match material.alpha_mode {
            AlphaMode::Opaque => MeshMaterial::Textured(id),
            AlphaMode::Mask(_) => MeshMaterial::Masked(id),
            AlphaMode::Blend => MeshMaterial::Blended(id),
        }
    }

    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        MaterialId(self.materials.len() - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MaterialId(pub(super) usize);

/// A mesh's material, whose kind selects the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MeshMaterial {
    VertexColored,
    Textured(MaterialId),
    Masked(MaterialId),
    /// The base texture holds the water's depth, as `water.wgsl` describes.
    Water(MaterialId),
    /// Water that is too deep to need that texture.
    DeepSea(MaterialId),
    Blended(MaterialId),
}

impl MeshMaterial {
    pub(super) fn id(self) -> Option<MaterialId> {
        match self {
            Self::VertexColored => None,
            Self::Textured(id)
            | Self::Masked(id)
            | Self::Water(id)
            | Self::DeepSea(id)
            | Self::Blended(id) => Some(id),
        }
    }

    /// Transparent meshes are drawn after opaque ones, from far to near.
    pub(super) fn is_transparent(self) -> bool {
        matches!(self, Self::Water(_) | Self::DeepSea(_) | Self::Blended(_))
    }

    pub(super) fn is_opaque(self) -> bool {
        !self.is_transparent()
    }
}

/// All of a mesh that selects its pipeline and its bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawState {
    pub material: MeshMaterial,
    pub is_skinned: bool,
}

pub struct Mesh {
    /// The name that the profiler shows. Several meshes may share one.
    pub name: Arc<str>,
    pub kind: GeometryCategory,
    /// The LODs run from finest to coarsest.
    pub lods: Vec<MeshLod>,
    pub casts_shadow: bool,
    /// A wall stops the light of lamps on every tier.
    pub is_wall: bool,
    pub material: MeshMaterial,
}

impl Mesh {
    pub(super) fn is_skinned(&self) -> bool {
        self.lods.iter().any(|lod| !lod.geometry.joint_weights.is_empty())
    }

    pub fn with_one_lod(
        name: &str,
        kind: GeometryCategory,
        geometry: MeshGeometry,
        material: MeshMaterial,
    ) -> Self {
        let lods = vec![MeshLod { range: LodRange::UNLIMITED, geometry, extras: LodExtras::None }];
        let casts_shadow = !material.is_transparent();
        Self { name: name.into(), kind, lods, casts_shadow, is_wall: false, material }
    }
}

pub struct MeshLod {
    pub range: LodRange,
    pub geometry: MeshGeometry,
    pub extras: LodExtras,
}

/// What a LOD has that the next one lacks, and that some views leave out at any distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LodExtras {
    None,
    /// Trim is too shallow for a coarse shadow map to show.
    Trim,
    /// Thicker grass and leaves, for a high detail setting.
    Lush,
}

impl LodExtras {
    /// Lush parts and leaves are drawn from this detail setting.
    pub const MIN_LUSH_DETAIL: f32 = 1.25;
    /// Lush parts have sunk into the ground by this many metres, times the detail setting.
    pub const LUSH_DISTANCE: f32 = 14.0;
    /// Leaves have sunk into their crown by this many metres, times the detail setting. `LEAF_REACH` in
    /// `geometry.wgsl` must match the factor.
    pub const LEAF_DISTANCE: f32 = 4.0 * Self::LUSH_DISTANCE;
}

/// The distance up to which a LOD is drawn, in metres.
///
/// A change that could show or hide a player happens at the same distance on every tier. Only the
/// loss of decoration follows the detail setting, which keeps the tiers fair.
#[derive(Clone, Copy, Debug)]
pub struct LodRange {
    cover: f32,
    decoration: f32,
}

impl LodRange {
    pub const UNLIMITED: Self = Self::cover(f32::INFINITY);

    pub const fn cover(metres: f32) -> Self {
        Self { cover: metres, decoration: f32::INFINITY }
    }

    /// Also ends the range at `metres` times the detail setting, if that is nearer.
    #[must_use]
    pub fn or_decoration(self, metres: f32) -> Self {
        Self { decoration: self.decoration.min(metres), ..self }
    }

    pub(super) fn max_distance(self, detail: f32) -> f32 {
        self.cover.min(self.decoration * detail)
    }

    /// Returns the ranges of cover and of decoration for a shader, which cannot rely on infinity.
    pub(super) fn to_finite(self) -> Vec2 {
        /// `cull.wgsl` has the same number.
        const UNLIMITED: f32 = 1e20;
        Vec2::new(self.cover, self.decoration).min(Vec2::splat(UNLIMITED))
    }

    pub(super) fn is_unlimited(self) -> bool {
        self.max_distance(1.0).is_infinite()
    }
}

#[derive(Default)]
pub struct MeshGeometry {
    pub(super) vertices: Vec<MeshVertex>,
    /// Each textured vertex has its first UV set in XY, and its second in ZW.
    pub(super) uvs: Vec<Vec4>,
    /// Either every vertex of a mesh has these, or none.
    pub(super) joint_weights: Vec<JointWeights>,
    pub(super) indices: Vec<u32>,
}

impl MeshGeometry {
    /// Triangles must be wound anticlockwise, and all `indices` must be within `vertices`.
    pub fn indexed(vertices: Vec<MeshVertex>, uvs: Vec<Vec4>, indices: Vec<u32>) -> Self {
        Self { vertices, uvs, joint_weights: Vec::new(), indices }
    }

    /// Adds the UVs that a textured pipeline needs, for a material that has no texture.
    #[must_use]
    pub fn with_zero_uvs(self) -> Self {
        Self { uvs: vec![Vec4::ZERO; self.vertices.len()], ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub(super) fn append(&mut self, other: &Self) {
        let base = self.vertices.len();
        if !other.uvs.is_empty() {
            self.uvs.resize(base, Vec4::ZERO);
            self.uvs.extend(&other.uvs);
        }
        if !other.joint_weights.is_empty() {
            self.joint_weights.resize(base, JointWeights::default());
            self.joint_weights.extend(&other.joint_weights);
        }
        self.vertices.extend(&other.vertices);
        self.indices.extend(other.indices.iter().map(|index| base as u32 + index));
    }

    /// Appends the UVs of the vertices that were added last.
    pub fn push_uvs(&mut self, uvs: impl IntoIterator<Item = Vec4>) {
        self.uvs.extend(uvs);
    }

    /// Appends the joint weights of the vertices that were added last.
    pub fn push_joint_weights(&mut self, weights: impl IntoIterator<Item = JointWeights>) {
        self.joint_weights.extend(weights);
    }

    /// Adds a convex polygon, wound anticlockwise.
    pub fn push_polygon(&mut self, vertices: impl IntoIterator<Item = MeshVertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        let last = self.vertices.len() as u32;
        self.indices.extend((first + 2..last).flat_map(|index| [first, index - 1, index]));
    }
}
