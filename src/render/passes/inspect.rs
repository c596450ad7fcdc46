//! Shows what one pass drew, in place of the picture. Every other pass still runs and is timed.

use super::{Job, Resources};
use crate::render::graph::{Graph, Handle, Recorder};
use crate::render::pipelines::{DEPTH, HDR};

/// How a target's texels become colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texels {
    Light,
    Colors,
    Depth { layer: u32 },
}

/// A pass that does not run, or that draws straight to the screen, leaves the picture as it is.
pub fn add(graph: &mut Graph<Job>, pass: &str, screen: Handle) -> Handle {
    let Some((output, layer)) = graph.output_of(pass) else { return screen };
    let output = graph.resolved(output);
    let texels = match graph.desc(output).format {
        DEPTH => Texels::Depth { layer },
        HDR => Texels::Light,
        _ => Texels::Colors,
    };
    let copy = graph.texture("inspected", graph.desc(screen));
    let copy = graph.pass("inspect", Job::Inspect(texels)).read(output).paint(copy);
    // Later passes may draw over the output, or take its texture.
    graph.move_last_after(pass);
    graph.pass("inspect/show", Job::Rescale).read(copy).paint(screen)
}

/// The instance's number tells `inspect.wgsl` what it reads.
pub fn record(texels: Texels, with: &Resources, out: &mut Recorder) {
    let instance = match texels {
        Texels::Light => 0,
        Texels::Colors => 1,
        Texels::Depth { layer } => 2 + layer,
    };
    out.pass.set_pipeline(&with.pipelines.inspect);
    out.draw(3, instance..instance + 1);
}
