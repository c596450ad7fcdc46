//! The single-render scope. These passes make a small, blurred copy of the zoomed view. `viewmodel`
//! then starts from an empty target, and draws that copy around the tube and the view itself in the
//! lens.
//!
//! Once the scope is fully raised, `world` draws only the lens's part of the view. The rest is
//! drawn here, no finer than the blur needs.

use super::ViewportContext;
use super::context::ViewDesc;
use super::lens::Lens;
use super::lighting::SceneLighting;
use super::mask::{MaskRegion, OpticMask};
use super::world::{self, WorldPassNames, WorldView};
use crate::render::graph::{PassBuilder, TextureHandle};
use crate::render::shader::{DepthMode, Program};
use crate::render::{RenderView, ScopeRendering};

/// The blur is made this many pixels high whatever the view's size.
const BLUR_HEIGHT: u32 = 108;
/// The blur is this many pixels of the surround's view wide, so finer detail is wasted.
const BLUR_WIDTH: f32 = 4.0;

/// The surround is about to be blurred, so it goes without the effects.
const SURROUND_PASSES: WorldPassNames = WorldPassNames { world: "zoom/surround", effects: None };

const SWITCHES: &[&str] = &["MOTION"];
static DOWNSAMPLE: Program =
    Program::new("zoom").with_fragment("downsample").with_switches(SWITCHES);
static BLUR: Program = Program::new("zoom").with_fragment("blur").with_switches(SWITCHES);
static RISING: Program = Program::new("zoom").with_fragment("rising").with_switches(SWITCHES);
static SURROUND: Program = Program::new("zoom").with_fragment("surround").with_switches(SWITCHES);

#[derive(Clone, Copy)]
pub struct ZoomImages {
    pub sharp: TextureHandle,
    blurred: TextureHandle,
}

pub fn add(
    context: &mut ViewportContext,
    lens: &Lens,
    color: TextureHandle,
    lighting: SceneLighting,
) -> Option<ZoomImages> {
    let frame = context.frame;
    frame.scope.filter(|scope| matches!(scope.rendering, ScopeRendering::Single))?;
    let sharp = context.graph.resolved(color);
    let full = context.graph.desc(sharp);
    let mut source = sharp;
    if frame.raised_scope().is_some() {
        let camera = RenderView { magnification: 1.0, focus: None, ..frame.view };
        let view = WorldView {
            names: &SURROUND_PASSES,
            desc: ViewDesc {
                target: full.with_max_height(2 * BLUR_HEIGHT),
                ..context.full_view(camera, None)
            },
            mask: Some(OpticMask {
                region: MaskRegion::Middle { radii: lens.radii },
                is_read: false,
            }),
            coarseness: BLUR_WIDTH,
            detail: 1.0,
        };
        source = world::add(context, &view, lighting, None).color;
    }
    let graph = &mut *context.graph;
    let region = graph.desc(source).uv_region();
    let shrunk = graph.texture("shrunk", full.with_max_height(BLUR_HEIGHT));
    let shrunk =
        graph.fullscreen("zoom", &DOWNSAMPLE).params(&region).read("source", source).write(shrunk);
    let blurred = graph.texture("blurred", graph.desc(shrunk));
    let blurred = graph.fullscreen("zoom/blur", &BLUR).read("source", shrunk).write(blurred);
    Some(ZoomImages { sharp, blurred })
}

impl ZoomImages {
    /// Covers the target before the gun is drawn, while the scope comes up.
    pub fn draw_rising(&self, pass: &mut PassBuilder, lens: &Lens) {
        pass.uniform("lens", lens.uniform).read("image", self.sharp).read("blurred", self.blurred);
        pass.draw_fullscreen(RISING.pipeline().with_depth(DepthMode::Test));
    }

    /// Fills in around the gun and the lens, once the scope is up.
    pub fn draw_surround(&self, pass: &mut PassBuilder, has_motion: bool) {
        let pipeline = SURROUND.pipeline().with("MOTION", has_motion).with_depth(DepthMode::Test);
        pass.read("blurred", self.blurred).draw_fullscreen(pipeline);
    }
}
