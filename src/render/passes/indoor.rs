//! Copies new light grids into their atlas.

use glam::UVec4;
use wgpu::TextureFormat;

use super::ViewportContext;
use crate::render::graph::{BufferDesc, TextureDesc, TextureHandle};
use crate::render::light_volumes::{MAX_LIGHT_GRID, MAX_LIGHT_GRIDS};
use crate::render::shader::Program;

static COPY: Program = Program::new("light_grid");
static VOXELS: BufferDesc = BufferDesc::storage::<u32>("voxels");

/// Returns the atlas.
pub fn add(context: &mut ViewportContext) -> TextureHandle {
    let is_warmup = context.is_warmup();
    let ViewportContext { graph, state, streams, .. } = context;
    let size = [MAX_LIGHT_GRID.x * MAX_LIGHT_GRID.y, MAX_LIGHT_GRID.z * MAX_LIGHT_GRIDS as u32];
    let desc = TextureDesc::new(size, TextureFormat::Rgba8Unorm);
    let atlas = graph.persistent_texture("light grids", desc);
    let new_rows = &state.light_grids.new_rows;
    if new_rows.is_empty() && !is_warmup {
        return atlas;
    }
    let mut first_voxel = streams.voxel_count;
    for (_, grid) in new_rows {
        graph.upload(&VOXELS, streams.voxel_count, &grid.voxels);
        streams.voxel_count += grid.voxels.len();
    }
    let mut pass = graph.pass("indoor_light");
    pass.read_buffer(&VOXELS);
    if is_warmup {
        pass.params(&UVec4::ONE).draw_fullscreen(&COPY);
    }
    for (row, grid) in new_rows {
        // The grid's border is repeated to fill its row, so a shader need not know its size.
        let drawn = [size[0], MAX_LIGHT_GRID.z];
        pass.set_viewport([0, *row as u32 * MAX_LIGHT_GRID.z], drawn, 0.0..1.0);
        pass.params(&grid.size.extend(first_voxel as u32)).draw_fullscreen(&COPY);
        first_voxel += grid.voxels.len();
    }
    pass.resuming(true).write(atlas)
}
