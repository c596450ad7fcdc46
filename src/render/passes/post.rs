//! Fullscreen post-processing: bloom, tone mapping, FXAA and rescaling.

use super::{PassJob, PassRecordContext};
use crate::render::graph::{FrameGraph, PassRecorder, TextureDesc, TextureHandle};
use crate::render::{Frame, ScopeRendering};
use crate::settings::{AntialiasingMode, GraphicsSettings};

/// Bloom is this many pixels high whatever the view's size, so that it always looks the same.
const BLOOM_HEIGHT: u32 = 144;

/// Returns a small, blurred copy of everything that is brighter than white.
pub fn add_bloom(
    graph: &mut FrameGraph<PassJob>,
    graphics: &GraphicsSettings,
    color: TextureHandle,
) -> Option<TextureHandle> {
    let names = ["bloom", "bloom/across", "bloom/down"];
    graphics.bloom.then(|| add_blurred(graph, names, PassJob::Bloom, color, BLOOM_HEIGHT))
}

/// Adds `bright_pass`, which downsamples `color` to `height` pixels, and two passes that blur the
/// result.
pub fn add_blurred(
    graph: &mut FrameGraph<PassJob>,
    names: [&'static str; 3],
    bright_pass: PassJob,
    mut color: TextureHandle,
    height: u32,
) -> TextureHandle {
    let small = graph.desc(color).with_max_height(height);
    let jobs = [bright_pass, PassJob::BlurHorizontal, PassJob::BlurVertical];
    for (name, job) in names.into_iter().zip(jobs) {
        let target = graph.texture("glare", small);
        color = graph.pass(name, job).read(color).write_color(target);
    }
    color
}

/// Adds the passes from HDR colour to the screen. `glare` is night vision's glow, or else the
/// bloom. FXAA follows tone mapping, because it must find edges as the eye sees them.
pub fn add_output(
    graph: &mut FrameGraph<PassJob>,
    frame: &Frame,
    graphics: &GraphicsSettings,
    color: TextureHandle,
    glare: Option<TextureHandle>,
    screen: TextureHandle,
) -> TextureHandle {
    let ldr = TextureDesc { size: graph.desc(color).size, ..graph.desc(screen) };
    let has_fxaa = graphics.antialiasing == AntialiasingMode::Fxaa;
    // A hallucination resamples the image anyway, and so rescales it too.
    let resampling = match frame.hallucination {
        Some(_) => Some(("hallucination", PassJob::Hallucination)),
        None => (ldr != graph.desc(screen)).then_some(("rescale", PassJob::Rescale)),
    };
    let target = |graph: &mut FrameGraph<PassJob>, is_last: bool| {
        if is_last { screen } else { graph.texture("picture", ldr) }
    };

    let to = target(graph, !has_fxaa && resampling.is_none());
    let mut color = graph.pass("tonemap", PassJob::Tonemap).read(color).read(glare).write_color(to);
    if has_fxaa {
        let to = target(graph, resampling.is_none());
        color = graph.pass("antialias", PassJob::Fxaa).read(color).write_color(to);
    }
    if let Some((name, job)) = resampling {
        color = graph.pass(name, job).read(color).write_color(screen);
    }
    color
}

/// The blur around a single scope has no edges to smooth, so it is only copied.
pub fn record_fxaa(context: &PassRecordContext, recorder: &mut PassRecorder) {
    if let Some(ScopeRendering::Single) = context.frame.raised_scope() {
        let [inner, outer] = &context.pipelines.fxaa_rings;
        recorder.draw_rings(inner, 0..1);
        recorder.draw_rings(outer, 1..2);
    } else {
        recorder.draw_fullscreen(&context.pipelines.fxaa);
    }
}
