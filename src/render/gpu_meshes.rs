//! The scenery on the GPU, with every mesh in one set of buffers, and the frame's instances.

use anyhow::{Result, ensure};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use super::bindings::BindGroupLayouts;
use super::materials::GpuMaterials;
use super::{Gpu, MeshGeometry};
use crate::base::Material;

pub struct GpuMeshes {
    pub vertices: wgpu::Buffer,
    /// Alongside `vertices`, as far as the last that has a skin.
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

/// A vertex buffer that is refilled each frame, and replaced only when it must grow.
pub struct DynamicBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
}

impl DynamicBuffer {
    /// Room for a busy frame's instances, and for a busy interface. Both grow if they must.
    const INSTANCE_BYTES: u64 = 1 << 21;
    const SMALL_BYTES: u64 = 1 << 19;

    pub fn new(device: &wgpu::Device, label: &'static str) -> Self {
        Self::with_size(device, label, BufferUsages::VERTEX, Self::INSTANCE_BYTES)
    }

    pub fn small(device: &wgpu::Device, label: &'static str, usage: BufferUsages) -> Self {
        Self::with_size(device, label, usage, Self::SMALL_BYTES)
    }

    fn with_size(
        device: &wgpu::Device,
        label: &'static str,
        usage: BufferUsages,
        size: u64,
    ) -> Self {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { buffer, label }
    }

    pub fn upload(&mut self, gpu: &Gpu, items: &[impl bytemuck::Pod]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if bytes.len() as u64 > self.buffer.size() {
            *self = Self::with_size(
                &gpu.device,
                self.label,
                self.buffer.usage(),
                (bytes.len() as u64).next_power_of_two(),
            );
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytes);
    }
}
