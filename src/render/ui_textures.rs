//! egui's textures on the GPU.

use std::collections::HashMap;

use egui::TextureId;
use egui::epaint::{ImageData, ImageDelta};
use wgpu::TextureUsages;

use super::texture::{UI_FORMAT, create_target, create_view, texture_layout_entry};
use super::{Gpu, Size};

pub struct UiTextures {
    pub layout: wgpu::BindGroupLayout,
    textures: HashMap<TextureId, UiTexture>,
    /// This transparent texture stands in for one that egui has already freed.
    blank: UiTexture,
}

struct UiTexture {
    texture: wgpu::Texture,
    bind_group: wgpu::BindGroup,
}

impl UiTexture {
    fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, label: &str, size: Size) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = create_target(&gpu.device, label, size, UI_FORMAT, usage);
        let resource = wgpu::BindingResource::TextureView(&create_view(&texture, label));
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries,
        });
        Self { texture, bind_group }
    }
}

impl UiTextures {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("interface"),
            entries: &[texture_layout_entry(0)],
        });
        let blank = UiTexture::new(gpu, &layout, "blank", [1, 1]);
        Self { layout, textures: HashMap::new(), blank }
    }

    pub fn bind_group(&self, id: TextureId) -> &wgpu::BindGroup {
        &self.textures.get(&id).unwrap_or(&self.blank).bind_group
    }

    /// This must be called for every frame, even one that is never drawn.
    pub fn update(&mut self, gpu: &Gpu, changes: &mut egui::TexturesDelta) {
        for (id, deltas) in &changes.set {
            for delta in deltas {
                self.update_texture(gpu, *id, delta);
            }
        }
        self.textures.retain(|id, _| !changes.free.contains(id));
        changes.clear();
    }

    fn update_texture(&mut self, gpu: &Gpu, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        // A delta with no position replaces the whole texture.
        if delta.pos.is_none() {
            let label = format!("interface {id:?}");
            self.textures.insert(id, UiTexture::new(gpu, &self.layout, &label, [width, height]));
        }
        let Some(UiTexture { texture, .. }) = self.textures.get(&id) else { return };
        let [x, y] = delta.pos.unwrap_or_default().map(|pixels| pixels as u32);
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..texture.as_image_copy()
            },
            image.as_raw(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}
