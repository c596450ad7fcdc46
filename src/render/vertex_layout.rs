//! The vertex buffers of each kind of pipeline.

use wgpu::{VertexBufferLayout, VertexStepMode};

use super::MeshVertex;
use super::instances::{GpuMeshInstance, GpuSpriteInstance};
use super::passes::UiVertex;
use super::shader::VertexInput;

/// An indirect draw's instance is one word, which `lib/geometry.wgsl` unpacks.
const INDIRECT_INSTANCE: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<u32>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![4 => Uint32],
};

pub fn vertex_buffers(input: VertexInput) -> Vec<Option<VertexBufferLayout<'static>>> {
    let layouts = match input {
        VertexInput::None => vec![],
        VertexInput::Ui => vec![UiVertex::VERTEX_LAYOUT],
        VertexInput::Sprites => vec![GpuSpriteInstance::VERTEX_LAYOUT],
        VertexInput::Meshes { is_indirect, is_textured } => {
            let instance =
                if is_indirect { INDIRECT_INSTANCE } else { GpuMeshInstance::VERTEX_LAYOUT };
            let mut layouts = vec![MeshVertex::VERTEX_LAYOUT, instance];
            layouts.extend(is_textured.then_some(MeshVertex::UV_LAYOUT));
            layouts
        }
    };
    layouts.into_iter().map(Some).collect()
}
