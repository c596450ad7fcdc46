//! The vertex format of all meshes, and how the wind moves a vertex.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::base::Srgb;

/// The largest sway of a vertex, in metres. `geometry.wgsl` has the same number.
const MAX_SWAY: f32 = 0.5;
/// A gale moves a vertex by this many times its sway.
pub const MAX_BEND: f32 = 2.2;
const GUST_DIRECTION: Vec3 = Vec3::new(0.9, 0.0, 0.44);

/// How the wind bends plants at one instant.
#[derive(Clone, Copy, Debug, Default)]
pub struct WindSway {
    /// The furthest that a vertex moves along X and Z, per metre of its sway.
    pub bend: Vec2,
    /// How much of the present gust has passed, from 0 to 1.
    pub phase: f32,
}

impl WindSway {
    /// Returns the offset, per metre of sway, of a vertex at `position` that is `height` up its mesh.
    /// `geometry.wgsl` must do exactly the same.
    pub(super) fn offset(self, position: Vec3, height: f32) -> Vec3 {
        let turns = self.phase - position.dot(GUST_DIRECTION) * 0.056 + height * 0.064;
        let phase = (turns - turns.floor()) * 2.0 - 1.0;
        Vec3::new(self.bend.x, 0.0, self.bend.y) * (0.3 + 2.8 * phase * (phase.abs() - 1.0))
    }
}

/// How a face responds to light. The discriminants must match `shading.wgsl`.
#[derive(Clone, Copy, Debug)]
pub enum ShadingModel {
    Matte = 0,
    Ground = 1,
    Soft = 2,
    Lamp = 3,
    Unlit = 4,
    Cloud = 5,
}

/// How a vertex hides before its LOD ends, so that it never pops. The discriminants must match `geometry.wgsl`.
#[derive(Clone, Copy, Debug)]
pub enum VertexSinking {
    None = 0,
    /// The vertex moves down as its distance nears `LodExtras::LUSH_DISTANCE`.
    IntoGround = 1,
    /// The vertex moves against its normal as its distance nears `LodExtras::LEAF_DISTANCE`.
    IntoSurface = 2,
}

/// A bit set of shading models.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShadingModelSet(u8);

impl ShadingModelSet {
    pub fn of<'a>(vertices: impl Iterator<Item = &'a MeshVertex>) -> Self {
        Self(vertices.fold(0, |bits, vertex| bits | (1 << vertex.surface[0])))
    }

    pub fn contains(self, shading_model: ShadingModel) -> bool {
        self.0 & (1 << shading_model as u8) != 0
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct MeshVertex {
    position: [f32; 3],
    /// XYZ is the normal, and W is the sway.
    normal: [i8; 4],
    /// RGB is the square root of the linear colour, which is cheaper to undo than gamma. A is the
    /// exposure to the sky.
    color: [u8; 4],
    /// The bytes are the shading model, the gloss, the alpha, and the way to the middle of the face, whose top
    /// two bits are a `VertexSinking`.
    surface: [u8; 4],
}

const GAMMA: f32 = 2.2;
/// The way to a face's middle has two bits for each axis, in which 1 is no step.
const AT_FACE_MIDDLE: u8 = 0b01_01_01;
const SINKING_SHIFT: u8 = 6;

fn to_unorm8(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

fn to_snorm8(value: f32) -> i8 {
    (value * 127.0).round() as i8
}

impl MeshVertex {
    pub(super) const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Uint8x4],
    };

    pub(super) const UV_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vec4>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![9 => Float32x4],
    };

    /// Makes a template for a face's vertices, which `at` then positions.
    pub fn new(normal: Vec3, Srgb(color): Srgb, shading_model: ShadingModel, gloss: f32) -> Self {
        let [red, green, blue] =
            color.map(|channel| to_unorm8((f32::from(channel) / 255.0).powf(GAMMA / 2.0)));
        Self {
            position: [0.0; 3],
            normal: normal.extend(0.0).to_array().map(to_snorm8),
            color: [red, green, blue, u8::MAX],
            surface: [shading_model as u8, to_unorm8(gloss), u8::MAX, AT_FACE_MIDDLE],
        }
    }

    /// `exposure` is the fraction of the sky's light that reaches the vertex, and `sway` is in
    /// metres.
    #[must_use]
    pub fn at(mut self, position: Vec3, exposure: f32, sway: f32) -> Self {
        self.position = position.into();
        self.color[3] = to_unorm8(exposure);
        self.normal[3] = to_snorm8(sway / MAX_SWAY);
        self
    }

    #[must_use]
    pub fn with_alpha(mut self, alpha: f32) -> Self {
        self.surface[2] = to_unorm8(alpha);
        self
    }

    /// A corner is often hidden in a wall, so indoor light is looked up a little way toward the face's middle.
    #[must_use]
    pub fn with_face_middle(mut self, middle: Vec3) -> Self {
        /// Along an axis on which the middle is nearer than this many metres, the lookup stays put.
        const MIN_OFFSET: f32 = 0.45;
        let offset = middle - Vec3::from(self.position);
        let code = |axis: usize| {
            1 + u8::from(offset[axis] > MIN_OFFSET) - u8::from(offset[axis] < -MIN_OFFSET)
        };
        self.surface[3] = code(0) | code(1) << 2 | code(2) << 4;
        self
    }

    #[must_use]
    pub fn with_sinking(mut self, sinking: VertexSinking) -> Self {
        self.surface[3] |= (sinking as u8) << SINKING_SHIFT;
        self
    }

    pub(super) fn sinks(&self) -> bool {
        self.surface[3] >> SINKING_SHIFT != VertexSinking::None as u8
    }

    pub(super) fn normal(&self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| f32::from(self.normal[axis])))
    }

    /// Returns whether both have the same shading model and gloss, and nearly the same colour.
    pub(super) fn has_same_surface(&self, other: &Self) -> bool {
        let is_near = |(a, b): (&u8, &u8)| a.abs_diff(*b) <= a.max(b) / 4 + 4;
        self.surface[..2] == other.surface[..2]
            && self.color[..3].iter().zip(&other.color).all(is_near)
    }

    pub(super) fn with_normal_and_color_of(mut self, other: &Self) -> Self {
        self.normal[..3].copy_from_slice(&other.normal[..3]);
        self.color[..3].copy_from_slice(&other.color[..3]);
        self
    }

    /// XYZ is the position, and W is the sway in metres.
    pub(super) fn position_and_sway(&self) -> Vec4 {
        Vec3::from(self.position).extend(f32::from(self.normal[3]) / 127.0 * MAX_SWAY)
    }

    /// Returns points that bound the vertex as it sways, whichever way its mesh is turned.
    pub(super) fn sway_extremes(&self) -> impl Iterator<Item = Vec3> + Clone + use<> {
        let position = Vec3::from(self.position);
        let sway = self.position_and_sway().w * MAX_BEND;
        let count = if sway == 0.0 { 1 } else { 4 };
        [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
            .into_iter()
            .take(count)
            .map(move |(x, z)| position + Vec3::new(x, 0.0, z) * sway)
    }
}
