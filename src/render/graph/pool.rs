//! The textures and buffers behind a graph's resources, which are kept from frame to frame.

use wgpu::BufferUsages;

use super::plan::TextureSlot;
use super::texture::TextureLifetime;
use super::{BufferDesc, FrameGraph, FrameGraphPlan, TextureDesc, TextureHandle};
use crate::profile::{GpuMemoryUsage, RenderTargetAllocation};
use crate::render::Gpu;

struct PooledTexture {
    desc: TextureDesc,
    lifetime: TextureLifetime,
    /// This holds every layer and mip.
    array_view: wgpu::TextureView,
    /// Each mip of each layer has a view of its own.
    image_views: Vec<wgpu::TextureView>,
}

/// The pool only grows, so that raising a scope a second time allocates nothing. The renderer drops
/// its textures when the screen's size or a graphics option changes.
#[derive(Default)]
pub(super) struct ResourcePool {
    textures: Vec<PooledTexture>,
    buffers: Vec<(&'static BufferDesc, wgpu::Buffer)>,
    /// The index in `textures` of each slot of the last plan.
    slots: Vec<usize>,
    /// The number of textures and buffers that have been made.
    pub created: u32,
    /// This is set when a resource is dropped or replaced, which outdates the bind groups.
    pub has_replaced: bool,
}

impl ResourcePool {
    pub fn drop_textures(&mut self) {
        self.textures.clear();
        self.slots.clear();
        self.has_replaced = true;
    }

    pub fn drop_buffers(&mut self) {
        self.buffers.clear();
        self.has_replaced = true;
    }

    pub fn drop_buffer(&mut self, desc: &BufferDesc) {
        self.buffers.retain(|(other, _)| *other != desc);
        self.has_replaced = true;
    }

    /// Finds a different texture for each slot. The same slots always get the same textures.
    pub fn assign_textures(&mut self, gpu: &Gpu, graph: &FrameGraph, plan: &FrameGraphPlan) {
        self.slots.clear();
        for (index, slot) in plan.slots.iter().enumerate() {
            let is_transient = slot.lifetime == TextureLifetime::Transient;
            let found = (0..self.textures.len()).find(|index| {
                let pooled = &self.textures[*index];
                pooled.lifetime == slot.lifetime
                    && (!is_transient || pooled.desc.is_compatible(&slot.desc))
                    && !self.slots.contains(index)
            });
            self.slots.push(found.unwrap_or(self.textures.len()));
            if found.is_some_and(|found| self.textures[found].desc.is_compatible(&slot.desc)) {
                continue;
            }
            let mut names: Vec<&str> = names_in_slot(graph, plan, index).collect();
            names.dedup();
            let texture = PooledTexture::new(&gpu.device, slot, &names.join(" + "));
            self.created += 1;
            match found {
                Some(outgrown) => {
                    self.textures[outgrown] = texture;
                    self.has_replaced = true;
                }
                None => self.textures.push(texture),
            }
        }
    }

    /// Returns the texture's index in the pool, or `None` for the screen.
    pub fn texture_index(&self, plan: &FrameGraphPlan, handle: TextureHandle) -> Option<usize> {
        plan.texture_slots[handle.texture].map(|slot| self.slots[slot])
    }

    pub fn image_view(&self, index: usize, layer: u32, mip: u32) -> &wgpu::TextureView {
        let texture = &self.textures[index];
        &texture.image_views[(layer * texture.desc.mips + mip) as usize]
    }

    pub fn array_view(&self, index: usize) -> &wgpu::TextureView {
        &self.textures[index].array_view
    }

    /// Makes or grows the buffer until it has `bytes`, and returns its index in the pool.
    pub fn reserve_buffer(&mut self, gpu: &Gpu, desc: &'static BufferDesc, bytes: u64) -> usize {
        let found = self.buffers.iter().position(|(other, _)| *other == desc);
        if let Some(index) = found.filter(|index| self.buffers[*index].1.size() >= bytes) {
            return index;
        }
        // What has had to grow once is likely to grow again.
        let wanted = if found.is_some() { bytes + bytes / 4 } else { bytes };
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        let size = wanted.min(limit).max(bytes).max(desc.capacity * desc.stride);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(desc.name),
            size: size.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
            usage: desc.usage | BufferUsages::COPY_DST | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        self.created += 1;
        let Some(index) = found else {
            self.buffers.push((desc, buffer));
            return self.buffers.len() - 1;
        };
        // The copy is submitted now, or it would come after this frame's uploads and undo them.
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("grow a buffer") };
        let mut encoder = gpu.device.create_command_encoder(&descriptor);
        encoder.copy_buffer_to_buffer(&self.buffers[index].1, 0, &buffer, 0, None);
        gpu.queue.submit([encoder.finish()]);
        self.buffers[index].1 = buffer;
        self.has_replaced = true;
        index
    }

    pub fn buffer(&self, index: usize) -> &wgpu::Buffer {
        &self.buffers[index].1
    }

    /// The buffer must have been reserved.
    pub fn buffer_index(&self, desc: &BufferDesc) -> usize {
        self.buffers.iter().take_while(|(other, _)| *other != desc).count()
    }

    /// Counts the buffers that `is_scenery` apart from the others. `plan` is the last that ran.
    pub fn memory(
        &self,
        graph: &FrameGraph,
        plan: &FrameGraphPlan,
        is_scenery: impl Fn(&BufferDesc) -> bool,
    ) -> GpuMemoryUsage {
        let mut memory = GpuMemoryUsage::default();
        for (index, pooled) in self.textures.iter().enumerate() {
            let slot = self.slots.iter().position(|assigned| *assigned == index);
            let names: Vec<_> =
                slot.into_iter().flat_map(|slot| names_in_slot(graph, plan, slot)).collect();
            let bytes = pooled.desc.bytes();
            memory.unshared_bytes += bytes * names.len() as u64;
            memory.targets.push(RenderTargetAllocation { names, size: pooled.desc.size, bytes });
        }
        for (desc, buffer) in &self.buffers {
            if is_scenery(desc) {
                memory.scenery_bytes += buffer.size();
            } else {
                memory.instance_bytes += buffer.size();
            }
        }
        memory
    }
}

fn names_in_slot(
    graph: &FrameGraph,
    plan: &FrameGraphPlan,
    slot: usize,
) -> impl Iterator<Item = &'static str> {
    let assignments = graph.textures.iter().zip(&plan.texture_slots);
    assignments
        .filter(move |(_, assigned)| **assigned == Some(slot))
        .map(|(texture, _)| texture.name)
}

impl PooledTexture {
    fn new(device: &wgpu::Device, slot: &TextureSlot, label: &str) -> Self {
        let desc = slot.desc;
        let [width, height] = desc.size;
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: desc.layers },
            mip_level_count: desc.mips,
            sample_count: desc.samples,
            dimension: wgpu::TextureDimension::D2,
            format: desc.format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let image_view = |index: u32| {
            let (layer, mip) = (index / desc.mips, index % desc.mips);
            texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some(&format!("{label}, layer {layer}, mip {mip}")),
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer,
                array_layer_count: Some(1),
                base_mip_level: mip,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        let array_view = texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some(label),
            // A texture with MSAA cannot be an array.
            dimension: (desc.samples == 1).then_some(wgpu::TextureViewDimension::D2Array),
            ..Default::default()
        });
        let image_views = (0..desc.layers * desc.mips).map(image_view).collect();
        Self { desc, lifetime: slot.lifetime, array_view, image_views }
    }
}
