//! Meshes and their places, before they reach the GPU.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Placed;
use crate::base::Srgb;

/// The most that the wind can move a vertex, in metres. `geometry.wgsl` has the same number.
const LARGEST_SWAY: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshId(pub(super) usize);

/// All that a world needs on the GPU for as long as it lasts.
#[derive(Default)]
pub struct Scenery {
    pub(super) meshes: Vec<Mesh>,
    pub props: Vec<Placed>,
}

impl Scenery {
    /// Meshes are drawn in the order that they were added, so add first what hides most.
    pub fn add(&mut self, mesh: Mesh) -> MeshId {
        self.meshes.push(mesh);
        MeshId(self.meshes.len() - 1)
    }
}

pub struct Mesh {
    /// From finest to coarsest.
    pub levels: Vec<Level>,
    pub casts_shadow: bool,
}

pub struct Level {
    /// It is drawn up to this distance, in metres.
    pub until: f32,
    pub geometry: Geometry,
}

#[derive(Default)]
pub struct Geometry {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
}

impl Geometry {
    /// Adds a convex polygon, wound anticlockwise.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        let last = self.vertices.len() as u32;
        self.indices.extend((first + 2..last).flat_map(|corner| [first, corner - 1, corner]));
    }
}

/// How a face takes light. `world.wgsl` has the same numbers.
#[derive(Clone, Copy, Debug)]
pub enum Material {
    Matte = 0,
    Ground = 1,
    Soft = 2,
    Lamp = 3,
    Unlit = 4,
    Cloud = 5,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub(super) position: [f32; 3],
    /// Then the sway.
    normal: [i8; 4],
    /// Gamma-encoded, and then the exposure to the sky.
    color: [u8; 4],
    /// The material, then the gloss.
    finish: [u8; 4],
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

fn signed_byte(share: f32) -> i8 {
    (share * 127.0).round() as i8
}

impl Vertex {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Uint8x4],
    };

    /// The look of a face, to be given its corners with `at`.
    pub fn painted(
        normal: Vec3,
        Srgb([red, green, blue]): Srgb,
        material: Material,
        gloss: f32,
    ) -> Self {
        Self {
            position: [0.0; 3],
            normal: normal.extend(0.0).to_array().map(signed_byte),
            color: [red, green, blue, u8::MAX],
            finish: [material as u8, byte(gloss), 0, 0],
        }
    }

    /// `exposure` is the share of the sky's light that reaches it, and `sway` is in metres.
    #[must_use]
    pub fn at(mut self, position: Vec3, exposure: f32, sway: f32) -> Self {
        self.position = position.into();
        self.color[3] = byte(exposure);
        self.normal[3] = signed_byte(sway / LARGEST_SWAY);
        self
    }
}
