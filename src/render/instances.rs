//! The per-instance vertex data of meshes and sprites.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{EffectSprite, MeshInstance, SpriteShape};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GpuMeshInstance {
    position: [f32; 3],
    scale: [f32; 3],
    rotation: [f32; 4],
    /// RGB is half the tint, and A is the heat.
    tint_and_heat: [u8; 4],
    /// A bit is set for each of the view's lights that reaches the instance.
    light_mask: u32,
}

impl GpuMeshInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x4, 7 => Unorm8x4, 8 => Uint32],
    };

    pub fn new(instance: &MeshInstance, light_mask: u32) -> Self {
        let tint_and_heat = (instance.tint / 2.0).extend(instance.heat) * 255.0;
        Self {
            position: instance.position.into(),
            scale: instance.scale.into(),
            rotation: instance.rotation.into(),
            tint_and_heat: tint_and_heat.round().to_array().map(|value| value as u8),
            light_mask,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GpuSpriteInstance {
    position_and_radius: [f32; 4],
    /// XYZ depends on the shape, and W is the heat.
    detail_and_heat: [f32; 4],
    color: [f32; 4],
    /// The shape numbers must match `sprite.wgsl`.
    shape: u32,
}

impl GpuSpriteInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32],
    };

    pub fn new(sprite: &EffectSprite) -> Self {
        let (shape, detail) = match sprite.shape {
            SpriteShape::Glow => (0, Vec3::ZERO),
            SpriteShape::Puff => (1, Vec3::ZERO),
            SpriteShape::Flash { angle } => (2, Vec3::X * angle),
            SpriteShape::Streak { tail } => (3, tail),
            SpriteShape::Decal { normal } => (4, normal),
            SpriteShape::Beam { end } => (5, end),
        };
        Self {
            position_and_radius: sprite.position.extend(sprite.radius).into(),
            detail_and_heat: detail.extend(sprite.heat).into(),
            color: sprite.color.into(),
            shape,
        }
    }
}
