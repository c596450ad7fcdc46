//! Copies an image into a target of another size.

use crate::render::graph::{FrameGraph, TextureHandle};
use crate::render::shader::Program;
use crate::render::{ComparisonSide, ViewportFrame};

static RESCALE: Program = Program::new("rescale");

/// Gets the finished image into `target`. If the two are alike, the last pass draws straight into it.
pub fn add(graph: &mut FrameGraph, image: TextureHandle, target: TextureHandle) -> TextureHandle {
    graph.redirect(image, target).unwrap_or_else(|| resample(graph, "rescale", image, target))
}

pub fn resample(
    graph: &mut FrameGraph,
    name: &'static str,
    image: TextureHandle,
    target: TextureHandle,
) -> TextureHandle {
    let region = graph.desc(image).uv_region();
    graph.fullscreen(name, &RESCALE).params(&region).read("source", image).write(target)
}

/// Copies each player's finished image to its part of the screen.
pub fn add_split_screen(
    graph: &mut FrameGraph,
    viewports: &[ViewportFrame],
    images: &[TextureHandle],
    screen: TextureHandle,
) -> TextureHandle {
    let mut pass = graph.pass("split");
    pass.params(&glam::Vec4::ONE);
    for (viewport, image) in viewports.iter().zip(images) {
        pass.set_viewport(viewport.origin, viewport.size, 0.0..1.0);
        if let Some(ComparisonSide { columns, .. }) = &viewport.comparison {
            pass.set_scissor([columns.start, 0], [columns.len() as u32, viewport.size[1]]);
        }
        pass.read("source", *image).draw_fullscreen(&RESCALE);
    }
    pass.leaving_gaps(true).write(screen)
}
