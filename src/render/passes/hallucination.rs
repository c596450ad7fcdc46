//! Warps the finished image and shifts its colours. It resamples the image anyway, and so brings it to
//! the viewport's size too.

use glam::Vec4;

use super::ViewportContext;
use crate::render::graph::{TextureDesc, TextureHandle};
use crate::render::shader::{Program, shader_struct};
use crate::render::view_uniform::aspect_of;

static HALLUCINATION: Program = Program::new("hallucination");

shader_struct! {
    struct HallucinationParams {
        region: Vec4,
        color: f32,
        warp: f32,
        aspect: f32,
        seconds: f32,
    }
}

pub fn add(context: &mut ViewportContext, image: TextureHandle) -> TextureHandle {
    let (frame, graph) = (context.frame, &mut *context.graph);
    let Some(effect) = frame.hallucination else { return image };
    let params = HallucinationParams {
        region: graph.desc(image).uv_region(),
        color: effect.color,
        warp: effect.warp,
        aspect: aspect_of(frame.size),
        seconds: frame.seconds,
    };
    let output = graph.texture("picture", TextureDesc::new(frame.size, graph.desc(image).format));
    graph
        .fullscreen("hallucination", &HALLUCINATION)
        .params(&params)
        .read("source", image)
        .write(output)
}
