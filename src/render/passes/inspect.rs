//! Shows one pass's output in place of the final image. Every other pass still runs and is timed.

use glam::{UVec2, Vec2};

use super::{ViewportContext, rescale};
use crate::render::graph::TextureHandle;
use crate::render::shader::{Program, shader_struct};
use crate::render::texture::{DEPTH_FORMAT, HDR_FORMAT};

static INSPECT: Program = Program::new("inspect").with_switches(&["HDR", "DEPTH"]);

shader_struct! {
    struct InspectParams {
        source_extent: Vec2,
        target_size: Vec2,
    }
}

/// Adds nothing if the inspected pass does not run, has no target, or draws straight to the screen.
pub fn add(context: &mut ViewportContext, target: TextureHandle) -> TextureHandle {
    let target_size = context.screen_size();
    let graph = &mut *context.graph;
    let inspected = context.frame.inspected_pass.as_deref();
    let Some((output, position)) = inspected.and_then(|name| graph.output_of(name)) else {
        return target;
    };
    let output = graph.resolved(output);
    let desc = graph.desc(output);
    let pipeline = INSPECT
        .pipeline()
        .with("HDR", desc.format == HDR_FORMAT)
        .with("DEPTH", desc.format == DEPTH_FORMAT);
    let params = InspectParams { source_extent: UVec2::from(desc.extent).as_vec2(), target_size };
    let copy = graph.texture("inspected", graph.desc(target));
    let copy =
        graph.fullscreen("inspect", pipeline).params(&params).read("source", output).write(copy);
    // Later passes may draw over the output, or take its texture.
    graph.move_last_to(position);
    rescale::resample(graph, "inspect/show", copy, target)
}
