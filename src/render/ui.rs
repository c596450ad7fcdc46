//! Draws what egui has tessellated.
//!
//! egui's own painter hands its shader to the driver as WGSL. With labels on, wgpu then copies that
//! source into the SPIR-V, under a language number that older Vulkan tools reject.

use std::collections::HashMap;
use std::ops::Range;

use egui::TextureId;
use egui::epaint::{ImageData, ImageDelta, Primitive};
use glam::{UVec2, Vec2};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::bindings::BindGroupLayouts;
use super::dynamic_buffer::DynamicBuffer;
use super::graph::{InputTexture, PassRecorder};
use super::texture::{create_target, create_view};
use super::{Frame, Gpu};

/// egui's textures are in gamma space, and are filtered there.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct UiVertex {
    /// The position is in clip space.
    position: Vec2,
    uv: Vec2,
    color: [u8; 4],
}

impl UiVertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
    };
}

struct UiDrawCall {
    texture: TextureId,
    /// The scissor rectangle is in pixels.
    scissor_origin: UVec2,
    scissor_size: UVec2,
    indices: Range<u32>,
}

pub struct UiRenderer {
    textures: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
    /// The vertex, index and draw lists are reused, so that a steady frame does not allocate them.
    vertices: Vec<UiVertex>,
    indices: Vec<u32>,
    draws: Vec<UiDrawCall>,
    vertex_buffer: DynamicBuffer,
    index_buffer: DynamicBuffer,
}

impl UiRenderer {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            textures: HashMap::new(),
            vertices: Vec::new(),
            indices: Vec::new(),
            draws: Vec::new(),
            vertex_buffer: DynamicBuffer::small(device, "interface vertices", BufferUsages::VERTEX),
            index_buffer: DynamicBuffer::small(device, "interface indices", BufferUsages::INDEX),
        }
    }

    /// This must be called for every frame, even one that is never drawn.
    pub fn update_textures(
        &mut self,
        gpu: &Gpu,
        layouts: &BindGroupLayouts,
        changes: &mut egui::TexturesDelta,
    ) {
        for (id, deltas) in &changes.set {
            for delta in deltas {
                self.update_texture(gpu, layouts, *id, delta);
            }
        }
        self.textures.retain(|id, _| !changes.free.contains(id));
        changes.clear();
    }

    fn update_texture(
        &mut self,
        gpu: &Gpu,
        layouts: &BindGroupLayouts,
        id: TextureId,
        delta: &ImageDelta,
    ) {
        let ImageData::Color(image) = &delta.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        // A delta with no position replaces the whole texture.
        if delta.pos.is_none() {
            let label = format!("interface {id:?}");
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let texture = create_target(&gpu.device, &label, [width, height], FORMAT, usage);
            let input = InputTexture { view: &create_view(&texture, &label), format: FORMAT };
            let group = layouts.bind_inputs(&gpu.device, &label, &[input]);
            self.textures.insert(id, (texture, group));
        }
        let Some((texture, _)) = self.textures.get(&id) else { return };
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

    /// Gathers the frame's meshes into one pair of buffers, for `record`.
    pub fn upload(&mut self, gpu: &Gpu, frame: &Frame) {
        self.vertices.clear();
        self.indices.clear();
        self.draws.clear();
        let screen = UVec2::from(frame.size).as_vec2();
        let pixels =
            |point: egui::Pos2| Vec2::new(point.x, point.y) * frame.overlay.pixels_per_point;
        for clipped in &frame.overlay.primitives {
            let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
            let [scissor_origin, end] = [clipped.clip_rect.min, clipped.clip_rect.max]
                .map(|point| pixels(point).round().clamp(Vec2::ZERO, screen).as_uvec2());
            let first_vertex = self.vertices.len() as u32;
            let first_index = self.indices.len() as u32;
            self.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
            self.vertices.extend(mesh.vertices.iter().map(|vertex| UiVertex {
                position: (pixels(vertex.pos) / screen * 2.0 - 1.0) * Vec2::new(1.0, -1.0),
                uv: Vec2::new(vertex.uv.x, vertex.uv.y),
                color: vertex.color.to_array(),
            }));
            self.draws.push(UiDrawCall {
                texture: mesh.texture_id,
                scissor_origin,
                scissor_size: end.saturating_sub(scissor_origin),
                indices: first_index..self.indices.len() as u32,
            });
        }
        self.vertex_buffer.upload(gpu, &self.vertices);
        self.index_buffer.upload(gpu, &self.indices);
    }

    pub fn record(&self, pipeline: &wgpu::RenderPipeline, recorder: &mut PassRecorder) {
        recorder.pass.set_pipeline(pipeline);
        recorder.pass.set_vertex_buffer(0, self.vertex_buffer.buffer.slice(..));
        recorder
            .pass
            .set_index_buffer(self.index_buffer.buffer.slice(..), wgpu::IndexFormat::Uint32);
        for UiDrawCall { texture, scissor_origin, scissor_size, indices } in &self.draws {
            if let Some((_, group)) = self.textures.get(texture) {
                recorder.pass.set_bind_group(1, group, &[]);
                recorder.pass.set_scissor_rect(
                    scissor_origin.x,
                    scissor_origin.y,
                    scissor_size.x,
                    scissor_size.y,
                );
                recorder.draw_indexed(indices.clone(), 0..1);
            }
        }
    }
}
