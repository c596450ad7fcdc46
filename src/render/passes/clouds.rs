//! Clouds: the noise that gives them their shapes, and the march that gives them volume.

use wgpu::TextureFormat;

use super::ViewportContext;
use super::context::SceneView;
use crate::render::graph::{TextureDesc, TextureHandle};
use crate::render::shader::Program;
use crate::render::texture::HDR_FORMAT;
use crate::settings::CloudQuality;

/// `cloud_noise.wgsl` and `clouds.wgsl` have the same sizes.
const MAP_SIZE: u32 = 512;
const DETAIL_SIZE: [u32; 2] = [8 * 33, 4 * 33];

static MAP: Program = Program::new("cloud_noise").with_fragment("map");
static DETAIL: Program = Program::new("cloud_noise").with_fragment("detail");
static MARCH: Program = Program::new("clouds").with_switches(&["FINE"]);
static SMOOTH: Program = Program::new("clouds").with_fragment("smoothen").with_switches(&["FINE"]);

/// Two textures of noise that tile, and never change.
#[derive(Clone, Copy)]
pub struct CloudNoise {
    /// The clouds as seen from above. It also gives their shadows.
    pub map: TextureHandle,
    /// The slices of a small volume, which gives them billows.
    detail: TextureHandle,
}

pub fn add_noise(context: &mut ViewportContext) -> CloudNoise {
    // A warm-up pass would spoil the textures, and the first real frame compiles these pipelines anyway.
    let is_drawn =
        std::mem::replace(&mut context.state.has_cloud_noise, true) || context.is_warmup();
    let mut add = |name: &'static str, program: &'static Program, desc: TextureDesc| {
        let texture = context.graph.persistent_texture(name, desc);
        if is_drawn { texture } else { context.graph.fullscreen(name, program).write(texture) }
    };
    CloudNoise {
        map: add("clouds/map", &MAP, TextureDesc::new([MAP_SIZE; 2], TextureFormat::Rgba8Unorm)),
        detail: add(
            "clouds/detail",
            &DETAIL,
            TextureDesc::new(DETAIL_SIZE, TextureFormat::Rg8Unorm),
        ),
    }
}

/// Returns the clouds of one view, premultiplied, unless the sky is to draw them flat. `names` has those
/// of the march and of its filter.
pub(super) fn add(
    context: &mut ViewportContext,
    names: [&'static str; 2],
    view: &SceneView,
    target: TextureDesc,
    noise: CloudNoise,
) -> Option<TextureHandle> {
    let half = TextureDesc { samples: 1, format: HDR_FORMAT, ..target.half_size() };
    let (desc, is_fine) = match context.options.graphics.clouds {
        CloudQuality::Flat => return None,
        CloudQuality::Volumetric => (half.half_size(), false),
        CloudQuality::Fine => (half, true),
    };
    let graph = &mut *context.graph;
    let dithered = graph.texture("dithered clouds", desc);
    let dithered = graph
        .fullscreen(names[0], MARCH.pipeline().with("FINE", is_fine))
        .uniform("view", view.uniform)
        .read("cloud_map", noise.map)
        .read("cloud_detail", noise.detail)
        .write(dithered);
    let smooth = graph.texture("clouds", desc);
    let mut pass = graph.fullscreen(names[1], &SMOOTH);
    Some(pass.params(&desc.uv_region()).read("source", dithered).write(smooth))
}
