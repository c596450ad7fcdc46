//! The physical textures behind a plan's slots, which are kept from frame to frame.

use super::declare::GraphSmallVec;
use super::{FrameGraphPlan, TextureDesc};
use crate::profile::{GpuMemoryUsage, RenderTargetAllocation};

pub struct PooledTexture {
    pub desc: TextureDesc,
    /// The names of the textures that shared it in the frame that made it.
    pub label: String,
    pub sampled_view: wgpu::TextureView,
    /// Each layer has a view to draw into.
    pub layer_views: Vec<wgpu::TextureView>,
}

/// The pool only grows, so that raising a scope a second time allocates nothing. The renderer
/// replaces it when the screen's size or a graphics option changes.
#[derive(Default)]
pub struct TexturePool(pub Vec<PooledTexture>);

impl TexturePool {
    /// Returns the index of a different texture for each slot. The same slots always get the same
    /// textures.
    pub fn assign<Job>(
        &mut self,
        device: &wgpu::Device,
        plan: &FrameGraphPlan<Job>,
    ) -> GraphSmallVec<usize> {
        let mut assigned = GraphSmallVec::new();
        for (slot, desc) in plan.slots.iter().enumerate() {
            let free = (0..self.0.len())
                .find(|index| self.0[*index].desc == *desc && !assigned.contains(index));
            assigned.push(free.unwrap_or_else(|| {
                let assignments =
                    plan.assignments.iter().filter(|(_, assigned_to)| *assigned_to == slot);
                let mut names: Vec<&str> = assignments.map(|(name, _)| *name).collect();
                names.dedup();
                self.0.push(PooledTexture::new(device, *desc, names.join(" + ")));
                self.0.len() - 1
            }));
        }
        assigned
    }

    /// `assignments` holds the last frame's textures, each with its index in the pool.
    pub fn memory(&self, assignments: &[(&'static str, usize)]) -> GpuMemoryUsage {
        let allocation = |(index, pooled): (usize, &PooledTexture)| RenderTargetAllocation {
            names: assignments
                .iter()
                .filter(|(_, assigned_to)| *assigned_to == index)
                .map(|(name, _)| *name)
                .collect(),
            size: pooled.desc.size,
            bytes: pooled.desc.bytes(),
        };
        GpuMemoryUsage {
            targets: self.0.iter().enumerate().map(allocation).collect(),
            unshared_bytes: assignments.iter().map(|(_, index)| self.0[*index].desc.bytes()).sum(),
            ..GpuMemoryUsage::default()
        }
    }
}

impl PooledTexture {
    fn new(device: &wgpu::Device, desc: TextureDesc, label: String) -> Self {
        let texture = desc.create(device, &label);
        let layer = |base_array_layer: u32| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some(&format!("{label}, layer {base_array_layer}")),
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        let layer_views = (0..desc.layers).map(layer).collect();
        Self { desc, sampled_view: desc.sampled_view(&texture, &label), layer_views, label }
    }
}

impl TextureDesc {
    pub fn create(&self, device: &wgpu::Device, label: &str) -> wgpu::Texture {
        device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d {
                width: self.size[0],
                height: self.size[1],
                depth_or_array_layers: self.layers,
            },
            mip_level_count: 1,
            sample_count: self.samples,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }

    /// Shaders read every depth texture as an array, even of one layer.
    pub fn sampled_view(&self, texture: &wgpu::Texture, label: &str) -> wgpu::TextureView {
        let is_array = self.format.has_depth_aspect() && self.samples == 1;
        let dimension = is_array.then_some(wgpu::TextureViewDimension::D2Array);
        texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some(label),
            dimension,
            ..Default::default()
        })
    }

    fn bytes(&self) -> u64 {
        let texel = self.format.block_copy_size(None).unwrap_or_default();
        [self.size[0], self.size[1], self.layers, self.samples, texel]
            .map(u64::from)
            .iter()
            .product()
    }
}
