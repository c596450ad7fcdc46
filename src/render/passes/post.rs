//! Passes that are one shader over the whole picture.

use super::{Job, Resources};
use crate::render::graph::{Graph, Handle, Recorder, TextureDesc};
use crate::render::{Frame, ScopeDrawing};
use crate::settings::{Antialiasing, Graphics};

/// Bloom is this many pixels high whatever the view's size, so that it always looks the same.
const BLOOM_HEIGHT: u32 = 144;

/// A small, blurred copy of all that is brighter than white.
pub fn add_bloom(graph: &mut Graph<Job>, graphics: &Graphics, color: Handle) -> Option<Handle> {
    let names = ["bloom", "bloom/across", "bloom/down"];
    graphics.bloom.then(|| add_blurred(graph, names, Job::Bloom, color, BLOOM_HEIGHT))
}

/// Three passes: `gather` picks light out of `color` into a picture `height` high, and two blur it.
pub fn add_blurred(
    graph: &mut Graph<Job>,
    names: [&'static str; 3],
    gather: Job,
    color: Handle,
    height: u32,
) -> Handle {
    let small = graph.desc(color).at_most(height);
    names.into_iter().zip([gather, Job::BlurAcross, Job::BlurDown]).fold(
        color,
        |from, (name, job)| {
            let to = graph.texture("glare", small);
            graph.pass(name, job).read(from).paint(to)
        },
    )
}

/// From light to the screen. `glare` is the tube's glow, or else the bloom. FXAA follows tone mapping,
/// because it must find edges as the eye sees them.
pub fn add_finish(
    graph: &mut Graph<Job>,
    frame: &Frame,
    graphics: &Graphics,
    color: Handle,
    glare: Option<Handle>,
    screen: Handle,
) -> Handle {
    let picture = TextureDesc { size: graph.desc(color).size, ..graph.desc(screen) };
    let smooths = graphics.antialiasing == Antialiasing::Fxaa;
    // A hallucination resamples the picture anyway, and so scales it too.
    let resampling = match frame.hallucination {
        Some(_) => Some(("hallucination", Job::Hallucination)),
        None => (picture != graph.desc(screen)).then_some(("rescale", Job::Rescale)),
    };
    let target = |graph: &mut Graph<Job>, is_last: bool| {
        if is_last { screen } else { graph.texture("picture", picture) }
    };

    let to = target(graph, !smooths && resampling.is_none());
    let mut color = graph.pass("tonemap", Job::Tonemap).read(color).read(glare).paint(to);
    if smooths {
        let to = target(graph, resampling.is_none());
        color = graph.pass("antialias", Job::Antialias).read(color).paint(to);
    }
    resampling.map_or(color, |(name, job)| graph.pass(name, job).read(color).paint(screen))
}

/// The blur round a single scope has no edges to smooth.
pub fn record_antialias(with: &Resources, out: &mut Recorder) {
    if let Some(ScopeDrawing::Single) = with.frame.raised() {
        for (ring, it) in (0..).zip(&with.pipelines.antialias_rings) {
            out.fill_rings(it, ring..ring + 1);
        }
    } else {
        out.fill(&with.pipelines.antialias);
    }
}
