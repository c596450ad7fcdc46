//! Shows one pass's output in place of the final image. Every other pass still runs and is timed.

use super::job::TextureInspectMode;
use super::{PassJob, PassRecordContext};
use crate::render::graph::{FrameGraph, PassRecorder, TextureHandle};
use crate::render::texture::{DEPTH_FORMAT, HDR_FORMAT};

/// Adds nothing if the inspected pass does not run, or draws straight to the screen.
pub fn add(graph: &mut FrameGraph<PassJob>, pass: &str, screen: TextureHandle) -> TextureHandle {
    let Some((output, layer)) = graph.output_of(pass) else { return screen };
    let output = graph.resolved(output);
    let format = match graph.desc(output).format {
        DEPTH_FORMAT => TextureInspectMode::Depth { layer },
        HDR_FORMAT => TextureInspectMode::Hdr,
        _ => TextureInspectMode::Ldr,
    };
    let copy = graph.texture("inspected", graph.desc(screen));
    let copy = graph.pass("inspect", PassJob::Inspect(format)).read(output).write_color(copy);
    // Later passes may draw over the output, or take its texture.
    graph.move_last_after(pass);
    graph.pass("inspect/show", PassJob::Rescale).read(copy).write_color(screen)
}

/// The instance index tells `inspect.wgsl` the format.
pub fn record(
    format: TextureInspectMode,
    context: &PassRecordContext,
    recorder: &mut PassRecorder,
) {
    let instance = match format {
        TextureInspectMode::Hdr => 0,
        TextureInspectMode::Ldr => 1,
        TextureInspectMode::Depth { layer } => 2 + layer,
    };
    recorder.pass.set_pipeline(&context.pipelines.inspect);
    recorder.draw(3, instance..instance + 1);
}
