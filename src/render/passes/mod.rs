//! The passes of a frame. An `add` function declares a pass, `prepare` gathers what it will draw,
//! and `record` draws it. A fullscreen pass has only an `add`, and is recorded by its arm here.

mod context;
mod inspect;
mod job;
mod mask;
mod nightvision;
mod overlay;
mod post;
mod shadow;
mod split_screen;
mod ssao;
mod viewmodel;
mod world;
mod zoom;

pub use context::{PassPrepareContext, PassRecordContext, ViewUniformSlot};
pub use job::PassJob;
use job::WorldViewKind;
use wgpu::TextureFormat;

use super::batches::DrawList;
use super::cascades::CascadedShadowMaps;
use super::graph::{FrameGraph, PassRecorder, TextureDesc, TextureHandle};
use super::texture::HDR_FORMAT;
use super::{Frame, Size};
use crate::settings::GraphicsSettings;

/// Lists the frame's passes, and returns the finished screen.
pub fn declare(
    frame: &Frame,
    graphics: &GraphicsSettings,
    cascades: &CascadedShadowMaps,
    format: TextureFormat,
) -> (FrameGraph<PassJob>, TextureHandle) {
    let (mut graph, screen) = FrameGraph::new(TextureDesc::new(frame.size, format));
    let mut screen = if frame.has_no_scene {
        // In a split screen, each player's scene is already in a texture. While loading there are none.
        split_screen::add(&mut graph, frame, screen)
    } else {
        add_scene_passes(&mut graph, frame, graphics, cascades, screen)
    };
    if let Some(pass) = &frame.inspected_pass {
        screen = inspect::add(&mut graph, pass, screen);
    }
    let screen = overlay::add(&mut graph, screen);
    (graph, screen)
}

fn add_scene_passes(
    graph: &mut FrameGraph<PassJob>,
    frame: &Frame,
    graphics: &GraphicsSettings,
    cascades: &CascadedShadowMaps,
    screen: TextureHandle,
) -> TextureHandle {
    let size = scaled(frame.size, graphics.render_scale);
    let target = TextureDesc {
        samples: graphics.antialiasing.samples(),
        ..TextureDesc::new(size, HDR_FORMAT)
    };
    let shadows = shadow::add(graph, cascades);
    let lens = add_dual_scope(graph, frame, graphics, shadows);
    let ambient_occlusion = ssao::add(graph, graphics, size);
    let color = world::add(graph, frame, WorldViewKind::Main, target, shadows, ambient_occlusion);
    let zoomed = zoom::add(graph, frame, color, shadows);
    let color = viewmodel::add(graph, frame, color, shadows, lens, zoomed);
    // Night vision, which is an image intensifier, has a glow of its own in place of the usual bloom.
    let bloom = nightvision::add_glow(graph, WorldViewKind::Main, frame, color)
        .or_else(|| post::add_bloom(graph, graphics, color));
    post::add_output(graph, frame, graphics, color, bloom, screen)
}

fn scaled(size: Size, scale: f32) -> Size {
    /// The largest texture that every adapter offers.
    const MAX_TEXTURE_SIZE: f32 = 8192.0;
    let scale = scale.min(MAX_TEXTURE_SIZE / size[0].max(size[1]) as f32);
    size.map(|side| ((side as f32 * scale).round() as u32).max(1))
}

/// A dual scope draws the world and its night vision a second time, into a square texture.
fn add_dual_scope(
    graph: &mut FrameGraph<PassJob>,
    frame: &Frame,
    graphics: &GraphicsSettings,
    shadows: Option<TextureHandle>,
) -> Option<TextureHandle> {
    WorldViewKind::Scope.view(frame)?;
    let target = TextureDesc::new([graphics.scope_quality.texture_size(); 2], HDR_FORMAT);
    let color = world::add(graph, frame, WorldViewKind::Scope, target, shadows, None);
    Some(nightvision::add_to_lens(graph, frame, color))
}

impl PassJob {
    pub fn prepare(self, size: Size, context: &mut PassPrepareContext) -> DrawList {
        match self {
            Self::Shadow { cascade } => shadow::prepare(context, cascade),
            Self::World(view_kind) => world::prepare(context, view_kind, size),
            Self::SsaoDepth => ssao::prepare(context, size),
            Self::Viewmodel => viewmodel::prepare(context, size),
            Self::Overlay => overlay::prepare(context),
            Self::Ssao
            | Self::SsaoBlur
            | Self::Zoom
            | Self::ZoomBlur
            | Self::IntensifierGlow(_)
            | Self::LensIntensifier
            | Self::Bloom
            | Self::BlurHorizontal
            | Self::BlurVertical
            | Self::Tonemap
            | Self::Fxaa
            | Self::Rescale
            | Self::Hallucination
            | Self::Inspect(_)
            | Self::SplitScreen => DrawList::default(),
        }
    }

    pub fn record(self, list: &DrawList, context: &PassRecordContext, recorder: &mut PassRecorder) {
        let pipelines = context.pipelines;
        context.bind_view(self.view_slot(), recorder);
        if context.frame.is_warmup {
            recorder.pass.set_scissor_rect(0, 0, 1, 1);
        }
        match self {
            Self::Shadow { cascade } => shadow::record(cascade, list, context, recorder),
            Self::SsaoDepth => context.draw_meshes(
                |material, _| pipelines.depth_for(material),
                &list.opaque,
                recorder,
            ),
            Self::Ssao => recorder.draw_fullscreen(&pipelines.ssao),
            Self::SsaoBlur => recorder.draw_fullscreen(&pipelines.ssao_blur),
            Self::World(view_kind) => world::record(view_kind, list, context, recorder),
            Self::Zoom => recorder.draw_fullscreen(&pipelines.zoom),
            Self::ZoomBlur => recorder.draw_fullscreen(&pipelines.zoom_blur),
            Self::Viewmodel => viewmodel::record(list, context, recorder),
            Self::IntensifierGlow(_) => recorder.draw_fullscreen(&pipelines.intensifier_glow),
            Self::LensIntensifier => recorder.draw_fullscreen(&pipelines.lens_intensifier),
            Self::Bloom => recorder.draw_fullscreen(&pipelines.bloom),
            Self::BlurHorizontal => recorder.draw_fullscreen(&pipelines.blur_horizontal),
            Self::BlurVertical => recorder.draw_fullscreen(&pipelines.blur_vertical),
            Self::Tonemap if context.frame.view.intensifier.is_some() => {
                recorder.draw_fullscreen(&pipelines.tonemap_intensified)
            }
            Self::Tonemap => recorder.draw_fullscreen(&pipelines.tonemap),
            Self::Fxaa => post::record_fxaa(context, recorder),
            Self::Rescale => recorder.draw_fullscreen(&pipelines.rescale),
            Self::Hallucination => recorder.draw_fullscreen(&pipelines.hallucination),
            Self::Inspect(format) => inspect::record(format, context, recorder),
            Self::SplitScreen => split_screen::record(context, recorder),
            Self::Overlay => overlay::record(context, recorder),
        }
    }

    fn view_slot(self) -> ViewUniformSlot {
        match self {
            Self::Shadow { cascade } => ViewUniformSlot::Cascade(cascade),
            Self::SsaoDepth | Self::Ssao | Self::SsaoBlur => ViewUniformSlot::Ssao,
            Self::World(view_kind) | Self::IntensifierGlow(view_kind) => {
                ViewUniformSlot::World(view_kind)
            }
            Self::LensIntensifier => ViewUniformSlot::World(WorldViewKind::Scope),
            Self::Viewmodel => ViewUniformSlot::Viewmodel,
            Self::Inspect(_) | Self::SplitScreen | Self::Overlay => ViewUniformSlot::Screen,
            Self::Zoom
            | Self::ZoomBlur
            | Self::Bloom
            | Self::BlurHorizontal
            | Self::BlurVertical
            | Self::Tonemap
            | Self::Fxaa
            | Self::Rescale
            | Self::Hallucination => ViewUniformSlot::World(WorldViewKind::Main),
        }
    }
}

#[cfg(test)]
mod tests;
