//! The vertex buffers of each kind of pipeline.

use wgpu::{VertexBufferLayout, VertexStepMode};

use super::MeshVertex;
use super::instances::{GpuMeshInstance, GpuSpriteInstance};
use super::passes::UiVertex;
use super::shader::VertexInput;
use super::skinning::JOINT_WEIGHTS_LAYOUT;

/// An indirect draw's instance is one word, which `lib/geometry.wgsl` unpacks.
const INDIRECT_INSTANCE: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<u32>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![4 => Uint32],
};

pub fn vertex_buffers(input: VertexInput) -> Vec<Option<VertexBufferLayout<'static>>> {
    match input {
        VertexInput::None => vec![],
        VertexInput::Ui => vec![Some(UiVertex::VERTEX_LAYOUT)],
        VertexInput::Sprites => vec![Some(GpuSpriteInstance::VERTEX_LAYOUT)],
        VertexInput::Meshes { is_indirect, is_textured, is_skinned } => vec![
            Some(MeshVertex::VERTEX_LAYOUT),
            Some(if is_indirect { INDIRECT_INSTANCE } else { GpuMeshInstance::VERTEX_LAYOUT }),
            is_textured.then_some(MeshVertex::UV_LAYOUT),
            is_skinned.then_some(JOINT_WEIGHTS_LAYOUT),
        ],
    }
}
