//! The static scene on the GPU. All meshes share one set of vertex and index buffers.

use anyhow::{Result, ensure};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use super::bindings::BindGroupLayouts;
use super::materials::GpuMaterials;
use super::{Gpu, MeshGeometry};
use crate::base::Material;

pub struct GpuMeshes {
    pub vertices: wgpu::Buffer,
    /// This runs parallel to `vertices`, as far as the last textured vertex.
    pub uvs: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub materials: GpuMaterials,
}

impl GpuMeshes {
    pub fn new(
        gpu: &Gpu,
        layouts: &BindGroupLayouts,
        geometry: &MeshGeometry,
        materials: &[Material],
    ) -> Result<Self> {
        let buffer = |label: &str, contents: &[u8], usage: BufferUsages| {
            let max_size = gpu.device.limits().max_buffer_size;
            ensure!(
                contents.len() as u64 <= max_size,
                "the scene's {label} take over {} MiB, which is the most that one buffer holds",
                max_size >> 20
            );
            let descriptor =
                wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage };
            Ok(gpu.device.create_buffer_init(&descriptor))
        };
        let vertices = bytemuck::cast_slice(&geometry.vertices);
        let uvs = bytemuck::cast_slice(&geometry.uvs);
        Ok(Self {
            vertices: buffer("vertices", vertices, BufferUsages::VERTEX)?,
            uvs: buffer("texture coordinates", uvs, BufferUsages::VERTEX)?,
            indices: buffer(
                "indices",
                bytemuck::cast_slice(&geometry.indices),
                BufferUsages::INDEX,
            )?,
            materials: GpuMaterials::new(gpu, layouts, materials),
        })
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.uvs.size() + self.indices.size() + self.materials.bytes
    }
}
