//! The per-instance vertex data of meshes and sprites.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::shader::shader_struct;

use super::{EffectSprite, MeshInstance, SpriteShape};

shader_struct! {
    /// The GPU's scene holds these, and the CPU's draws take them as vertex attributes.
    pub struct GpuMeshInstance {
        position: Vec3,
        /// The bytes are half the tint, and the heat.
        tint_and_heat: u32,
        scale: Vec3,
        /// The index of its previous transform, which is 0 if it has not moved.
        previous: u32,
        rotation: Vec4,
        mesh: u32,
        flags: u32,
        light_volume: u32,
        first_joint: u32,
    }
}

/// The discriminants must match `cull.wgsl`.
#[derive(Clone, Copy)]
pub enum InstanceFlags {
    None = 0,
    Hidden = 1,
    ShadowOnly = 2,
}

impl GpuMeshInstance {
    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Unorm8x4, 6 => Float32x3, 7 => Uint32, 8 => Float32x4, 10 => Uint32x4],
    };

    pub fn new(instance: &MeshInstance, previous: u32) -> Self {
        let bytes = (instance.tint / 2.0).extend(instance.heat) * 255.0 + 0.5;
        Self {
            position: instance.position,
            tint_and_heat: u32::from_le_bytes(bytes.to_array().map(|value| value as u8)),
            scale: instance.scale,
            previous,
            rotation: instance.rotation.into(),
            mesh: instance.mesh.0 as u32,
            flags: InstanceFlags::None as u32,
            light_volume: instance.light_volume.0,
            first_joint: instance.first_joint,
        }
    }

    #[must_use]
    pub fn with_flags(self, flags: InstanceFlags) -> Self {
        Self { flags: flags as u32, ..self }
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
    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32],
    };

    pub fn new(sprite: &EffectSprite) -> Self {
        let (shape, detail) = match sprite.shape {
            SpriteShape::Glow => (0, Vec3::ZERO),
            SpriteShape::Smoke { angle, seed } => (1, Vec3::new(angle, seed, 0.0)),
            SpriteShape::Flash { angle } => (2, Vec3::X * angle),
            SpriteShape::Streak { tail } => (3, tail),
            SpriteShape::Decal { normal } => (4, normal),
            SpriteShape::Mark { normal } => (5, normal),
            SpriteShape::Ring { normal } => (6, normal),
            SpriteShape::Dust { angle, seed } => (7, Vec3::new(angle, seed, 0.0)),
            SpriteShape::Chip { angle, aspect } => (8, Vec3::new(angle, aspect, 0.0)),
            SpriteShape::LampGlow => (9, Vec3::ZERO),
            SpriteShape::Halo => (10, Vec3::ZERO),
            SpriteShape::Laser { tail } => (11, tail),
            SpriteShape::Glint => (12, Vec3::X * 0.3),
        };
        Self {
            position_and_radius: sprite.position.extend(sprite.radius).into(),
            detail_and_heat: detail.extend(sprite.heat).into(),
            color: sprite.color.into(),
            shape,
        }
    }
}
