//! Draws sprites, which come last in a lit pass.

use std::ops::Range;

use crate::profile::GeometryCategory;
use crate::render::EffectSprite;
use crate::render::frame::RESERVED_SPRITES;
use crate::render::graph::{BufferDesc, FrameGraph, PassBuilder};
use crate::render::instances::GpuSpriteInstance;
use crate::render::mesh_pipeline::LitShading;
use crate::render::shader::{DepthMode, Program, VertexInput};

const QUAD_VERTICES: u32 = 6;
/// The world, a lens and the viewmodel each have a list.
const CAPACITY: usize = 3 * RESERVED_SPRITES;

static SPRITE: Program = Program::new("sprite").with_switches(&["MOTION", "SHOWS_OVERDRAW"]);
static INSTANCES: BufferDesc =
    BufferDesc::new::<GpuSpriteInstance>("sprite instances", wgpu::BufferUsages::VERTEX)
        .with_capacity(CAPACITY);

pub struct SpriteStream(Vec<GpuSpriteInstance>);

impl Default for SpriteStream {
    fn default() -> Self {
        Self(Vec::with_capacity(CAPACITY))
    }
}

impl SpriteStream {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn upload(&self, graph: &mut FrameGraph) {
        graph.upload(&INSTANCES, 0, &self.0);
    }

    pub fn draw(&mut self, pass: &mut PassBuilder, sprites: &[EffectSprite], shading: &LitShading) {
        if sprites.is_empty() {
            return;
        }
        let start = self.0.len() as u32;
        self.0.extend(sprites.iter().map(GpuSpriteInstance::new));
        let instances: Range<u32> = start..self.0.len() as u32;
        let pipeline =
            SPRITE.pipeline().with_input(VertexInput::Sprites).with_depth(DepthMode::Test);
        pass.set_pipeline(shading.finish(pipeline.blended())).set_vertex_buffer(0, &INSTANCES);
        pass.draw(QUAD_VERTICES, instances, GeometryCategory::Effects);
    }
}
