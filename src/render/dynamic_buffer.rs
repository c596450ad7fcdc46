//! A GPU buffer that is rewritten on each frame.

use wgpu::BufferUsages;

use super::Gpu;

/// A vertex or index buffer that is reallocated only when it must grow.
pub struct DynamicBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
}

impl DynamicBuffer {
    /// The starting sizes hold a busy frame's instances and a busy UI.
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
