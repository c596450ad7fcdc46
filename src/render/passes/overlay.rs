//! Draws what egui has tessellated, over the finished image.
//!
//! egui's own painter hands its shader to the driver as WGSL. With labels on, wgpu then copies that
//! source into the SPIR-V, under a language number that older Vulkan tools reject.

use egui::TextureId;
use egui::epaint::Primitive;
use glam::{UVec2, Vec2};
use wgpu::BufferUsages;

use super::ThumbnailSheets;
use crate::profile::GeometryCategory;
use crate::render::graph::{BufferDesc, FrameGraph, OwnTextures, PassBuilder};
use crate::render::shader::{Program, VertexInput};
use crate::render::{Size, UiDrawData};

/// This is room for a busy UI.
const RESERVED_VERTICES: usize = 1 << 15;
const RESERVED_INDICES: usize = 3 * RESERVED_VERTICES;

static UI: Program = Program::new("ui").with_switches(&["THUMBNAIL"]);
static VERTICES: BufferDesc =
    BufferDesc::new::<UiVertex>("interface vertices", BufferUsages::VERTEX)
        .with_capacity(RESERVED_VERTICES);
static INDICES: BufferDesc = BufferDesc::new::<u32>("interface indices", BufferUsages::INDEX)
    .with_capacity(RESERVED_INDICES);

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct UiVertex {
    /// The position is in clip space.
    position: Vec2,
    uv: Vec2,
    color: [u8; 4],
}

impl UiVertex {
    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
    };
}

/// All of a frame's UI meshes, in one pair of lists.
pub struct UiGeometry {
    vertices: Vec<UiVertex>,
    indices: Vec<u32>,
}

impl Default for UiGeometry {
    fn default() -> Self {
        Self {
            vertices: Vec::with_capacity(RESERVED_VERTICES),
            indices: Vec::with_capacity(RESERVED_INDICES),
        }
    }
}

impl UiGeometry {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
    }

    pub fn upload(&self, graph: &mut FrameGraph) {
        graph.upload(&VERTICES, 0, &self.vertices);
        graph.upload(&INDICES, 0, &self.indices);
    }

    pub fn draw(
        &mut self,
        pass: &mut PassBuilder,
        ui: &UiDrawData,
        size: Size,
        thumbnails: &ThumbnailSheets,
    ) {
        let screen = UVec2::from(size).as_vec2();
        let pixels = |point: egui::Pos2| Vec2::new(point.x, point.y) * ui.pixels_per_point;
        let clip_per_point = Vec2::new(2.0, -2.0) * ui.pixels_per_point / screen;
        let pipeline = UI.pipeline().with_input(VertexInput::Ui).blended();
        let mut has_plain_pipeline = false;
        pass.set_vertex_buffer(0, &VERTICES).set_index_buffer(&INDICES);
        for clipped in &ui.primitives {
            let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
            let (uv_origin, uv_size) = match mesh.texture_id {
                TextureId::User(thumbnail) => {
                    let Some(cell) = thumbnails.cell(thumbnail as usize) else { continue };
                    pass.read("sheet", cell.texture).set_pipeline(pipeline.with("THUMBNAIL", true));
                    has_plain_pipeline = false;
                    (cell.uv_origin, cell.uv_size)
                }
                TextureId::Managed(_) => {
                    if !std::mem::replace(&mut has_plain_pipeline, true) {
                        pass.set_pipeline(pipeline);
                    }
                    pass.set_own_textures(OwnTextures::Ui(mesh.texture_id));
                    (Vec2::ZERO, Vec2::ONE)
                }
            };
            let first_vertex = self.vertices.len() as u32;
            let first_index = self.indices.len() as u32;
            self.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
            self.vertices.extend(mesh.vertices.iter().map(|vertex| UiVertex {
                position: Vec2::new(vertex.pos.x, vertex.pos.y) * clip_per_point
                    + Vec2::new(-1.0, 1.0),
                uv: uv_origin + Vec2::new(vertex.uv.x, vertex.uv.y) * uv_size,
                color: vertex.color.to_array(),
            }));
            let [start, end] = [clipped.clip_rect.min, clipped.clip_rect.max]
                .map(|point| pixels(point).round().clamp(Vec2::ZERO, screen).as_uvec2());
            pass.set_scissor(start.into(), end.saturating_sub(start).into());
            pass.draw_indexed(
                first_index..self.indices.len() as u32,
                0..1,
                GeometryCategory::Screen,
            );
        }
    }
}
