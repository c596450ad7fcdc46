//! The passes of a frame. Each file declares its pass with `add`, gathers what it will draw with
//! `prepare`, and draws it with `record`. A pass that is only a shader needs just the first.

mod context;
mod nightvision;
mod overlay;
mod post;
mod shadow;
mod viewmodel;
mod world;

pub use context::{Preparing, Resources, ViewSlot};
pub use overlay::OverlayPainter;
use wgpu::TextureFormat;

use super::batches::DrawList;
use super::graph::{Graph, Handle, Recorder, TextureDesc};
use super::{Frame, Intensifier, ScopeDrawing, Size};
use crate::settings::Graphics;

/// Lists the frame's passes, and returns the finished screen.
pub fn declare(frame: &Frame, graphics: &Graphics, format: TextureFormat) -> (Graph<Job>, Handle) {
    let (mut graph, screen) = Graph::new(TextureDesc::new(frame.size, format));
    let shadows = shadow::add(&mut graph, graphics.shadows);
    let lens = scope(&mut graph, frame, graphics, shadows);
    let color =
        world::add(&mut graph, Eye::Main, frame.size, graphics.antialiasing.samples(), shadows);
    let color = post::add_zoom(&mut graph, frame, color);
    let color = viewmodel::add(&mut graph, color, shadows, lens);
    let color = nightvision::add(&mut graph, Eye::Main, frame, color);
    let screen = post::add_tonemap(&mut graph, graphics.antialiasing, color, screen);
    let screen = overlay::add(&mut graph, screen);
    (graph, screen)
}

/// A dual scope is the world and its vision once more, into a square.
fn scope(
    graph: &mut Graph<Job>,
    frame: &Frame,
    graphics: &Graphics,
    shadows: Option<Handle>,
) -> Option<Handle> {
    Eye::Scope.view(frame)?;
    let size: Size = [graphics.scope_quality.pixels(); 2];
    let color = world::add(graph, Eye::Scope, size, 1, shadows);
    Some(nightvision::add(graph, Eye::Scope, frame, color))
}

/// Which of a frame's views a pass belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eye {
    Main,
    Scope,
}

impl Eye {
    fn view(self, frame: &Frame) -> Option<&super::View> {
        match (self, frame.scope.as_ref().map(|scope| &scope.drawing)) {
            (Self::Main, _) => Some(&frame.view),
            (Self::Scope, Some(ScopeDrawing::Dual(view))) => Some(view),
            (Self::Scope, _) => None,
        }
    }

    fn intensifier(self, frame: &Frame) -> Option<Intensifier> {
        self.view(frame)?.intensifier
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Shadow { cascade: usize },
    World(Eye),
    Zoom,
    Viewmodel,
    Glow(Eye),
    NightVision(Eye),
    Tonemap,
    Antialias,
    Overlay,
}

impl Job {
    pub fn prepare(self, size: Size, work: &mut Preparing) -> DrawList {
        match self {
            Self::Shadow { cascade } => shadow::prepare(work, cascade),
            Self::World(eye) => world::prepare(work, eye, size),
            Self::Viewmodel => viewmodel::prepare(work),
            Self::Overlay => overlay::prepare(work),
            Self::Zoom | Self::Glow(_) | Self::NightVision(_) | Self::Tonemap | Self::Antialias => {
                DrawList::default()
            }
        }
    }

    pub fn record(self, list: &DrawList, with: &Resources, out: &mut Recorder) {
        out.pass.set_bind_group(0, &with.views[self.view_slot().index()].group, &[]);
        match self {
            Self::Shadow { .. } => with.meshes(&with.pipelines.shadow, list, out),
            Self::World(eye) => world::record(eye, list, with, out),
            Self::Zoom => out.fill(&with.pipelines.zoom),
            Self::Viewmodel => viewmodel::record(list, with, out),
            Self::Glow(_) => out.fill(&with.pipelines.glow),
            Self::NightVision(_) => out.fill(&with.pipelines.nightvision),
            Self::Tonemap => out.fill(&with.pipelines.tonemap),
            Self::Antialias => out.fill(&with.pipelines.antialias),
            Self::Overlay => overlay::record(with, out),
        }
    }

    fn view_slot(self) -> ViewSlot {
        match self {
            Self::Shadow { cascade } => ViewSlot::Cascade(cascade),
            Self::World(eye) | Self::Glow(eye) | Self::NightVision(eye) => ViewSlot::Eye(eye),
            Self::Viewmodel => ViewSlot::Viewmodel,
            Self::Zoom | Self::Tonemap | Self::Antialias | Self::Overlay => {
                ViewSlot::Eye(Eye::Main)
            }
        }
    }
}

#[cfg(test)]
mod tests;
