//! The passes of a frame. Each file declares its pass with `add`, gathers what it will draw with
//! `prepare`, and draws it with `record`. A pass that is only a shader needs just the first.

mod context;
mod inspect;
mod mask;
mod nightvision;
mod occlusion;
mod overlay;
mod post;
mod shadow;
mod split;
mod viewmodel;
mod world;
mod zoom;

pub use context::{Preparing, Resources, ViewSlot};
use wgpu::TextureFormat;

use super::batches::DrawList;
use super::cascades::Cascades;
use super::graph::{Graph, Handle, Recorder, TextureDesc};
use super::pipelines::HDR;
use super::{Frame, Intensifier, ScopeDrawing, Size, View};
use crate::settings::Graphics;

/// Lists the frame's passes, and returns the finished screen.
pub fn declare(
    frame: &Frame,
    graphics: &Graphics,
    cascades: &Cascades,
    format: TextureFormat,
) -> (Graph<Job>, Handle) {
    let (mut graph, screen) = Graph::new(TextureDesc::new(frame.size, format));
    let screen = if frame.is_blank {
        split::add(&mut graph, frame, screen)
    } else {
        picture(&mut graph, frame, graphics, cascades, screen)
    };
    let screen = frame.inspected.iter().fold(screen, |to, pass| inspect::add(&mut graph, pass, to));
    let screen = overlay::add(&mut graph, screen);
    (graph, screen)
}

fn picture(
    graph: &mut Graph<Job>,
    frame: &Frame,
    graphics: &Graphics,
    cascades: &Cascades,
    screen: Handle,
) -> Handle {
    let size = scaled(frame.size, graphics.render_scale);
    let target =
        TextureDesc { samples: graphics.antialiasing.samples(), ..TextureDesc::new(size, HDR) };
    let shadows = shadow::add(graph, cascades);
    let lens = scope(graph, frame, graphics, shadows);
    let occlusion = occlusion::add(graph, graphics, size);
    let color = world::add(graph, frame, Eye::Main, target, shadows, occlusion);
    let zoomed = zoom::add(graph, frame, color, shadows);
    let color = viewmodel::add(graph, frame, color, shadows, lens, zoomed);
    let glow = nightvision::add_glow(graph, Eye::Main, frame, color);
    let glare = glow.or_else(|| post::add_bloom(graph, graphics, color));
    post::add_finish(graph, frame, graphics, color, glare, screen)
}

fn scaled(size: Size, scale: f32) -> Size {
    /// The largest texture that every adapter offers.
    const LONGEST_SIDE: f32 = 8192.0;
    let scale = scale.min(LONGEST_SIDE / size[0].max(size[1]) as f32);
    size.map(|side| ((side as f32 * scale).round() as u32).max(1))
}

/// A dual scope is the world and its vision once more, into a square.
fn scope(
    graph: &mut Graph<Job>,
    frame: &Frame,
    graphics: &Graphics,
    shadows: Option<Handle>,
) -> Option<Handle> {
    Eye::Scope.view(frame)?;
    let target = TextureDesc::new([graphics.scope_quality.pixels(); 2], HDR);
    let color = world::add(graph, frame, Eye::Scope, target, shadows, None);
    Some(nightvision::add_to_lens(graph, frame, color))
}

/// Which of a frame's views a pass belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eye {
    Main,
    Scope,
    /// What a single scope that is fully up blurs. `Main` then draws only the lens.
    Blur,
}

impl Eye {
    fn view(self, frame: &Frame) -> Option<View> {
        match (self, frame.scope.as_ref().map(|scope| &scope.drawing)) {
            (Self::Main, _) => Some(frame.view),
            (Self::Scope, Some(ScopeDrawing::Dual(view))) => Some(*view),
            (Self::Blur, Some(ScopeDrawing::Single)) => {
                frame.raised().map(|_| View { magnification: 1.0, focus: None, ..frame.view })
            }
            _ => None,
        }
    }

    fn intensifier(self, frame: &Frame) -> Option<Intensifier> {
        self.view(frame)?.intensifier
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Shadow { cascade: usize },
    OcclusionDepth,
    Occlusion,
    OcclusionBlur,
    World(Eye),
    Zoom,
    ZoomBlur,
    Viewmodel,
    Glow(Eye),
    LensTube,
    Bloom,
    BlurAcross,
    BlurDown,
    Tonemap,
    Antialias,
    Rescale,
    Hallucination,
    Inspect(inspect::Texels),
    Split,
    Overlay,
}

impl Job {
    pub fn prepare(self, size: Size, work: &mut Preparing) -> DrawList {
        match self {
            Self::Shadow { cascade } => shadow::prepare(work, cascade),
            Self::World(eye) => world::prepare(work, eye, size),
            Self::OcclusionDepth => occlusion::prepare(work, size),
            Self::Viewmodel => viewmodel::prepare(work, size),
            Self::Overlay => overlay::prepare(work),
            _ => DrawList::default(),
        }
    }

    pub fn record(self, list: &DrawList, with: &Resources, out: &mut Recorder) {
        let pipelines = with.pipelines;
        with.look_from(self.view_slot(), out);
        if with.frame.is_rehearsal {
            out.pass.set_scissor_rect(0, 0, 1, 1);
        }
        match self {
            Self::Shadow { cascade } => shadow::record(cascade, list, with, out),
            Self::OcclusionDepth => {
                with.meshes(|style, _| pipelines.depth_of(style), &list.solid, out)
            }
            Self::Occlusion => out.fill(&pipelines.occlusion),
            Self::OcclusionBlur => out.fill(&pipelines.occlusion_blur),
            Self::World(eye) => world::record(eye, list, with, out),
            Self::Zoom => out.fill(&pipelines.zoom),
            Self::ZoomBlur => out.fill(&pipelines.zoom_blur),
            Self::Viewmodel => viewmodel::record(list, with, out),
            Self::Glow(_) => out.fill(&pipelines.glow),
            Self::LensTube => out.fill(&pipelines.lens_tube),
            Self::Bloom => out.fill(&pipelines.bloom),
            Self::BlurAcross => out.fill(&pipelines.blur_across),
            Self::BlurDown => out.fill(&pipelines.blur_down),
            Self::Tonemap if with.frame.view.intensifier.is_some() => {
                out.fill(&pipelines.tonemap_tube)
            }
            Self::Tonemap => out.fill(&pipelines.tonemap),
            Self::Antialias => post::record_antialias(with, out),
            Self::Rescale => out.fill(&pipelines.rescale),
            Self::Hallucination => out.fill(&pipelines.hallucination),
            Self::Inspect(texels) => inspect::record(texels, with, out),
            Self::Split => split::record(with, out),
            Self::Overlay => overlay::record(with, out),
        }
    }

    fn view_slot(self) -> ViewSlot {
        match self {
            Self::Shadow { cascade } => ViewSlot::Cascade(cascade),
            Self::OcclusionDepth | Self::Occlusion | Self::OcclusionBlur => ViewSlot::Occlusion,
            Self::World(eye) | Self::Glow(eye) => ViewSlot::Eye(eye),
            Self::LensTube => ViewSlot::Eye(Eye::Scope),
            Self::Viewmodel => ViewSlot::Viewmodel,
            Self::Inspect(_) | Self::Split | Self::Overlay => ViewSlot::Screen,
            _ => ViewSlot::Eye(Eye::Main),
        }
    }
}

#[cfg(test)]
mod tests;
