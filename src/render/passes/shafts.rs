//! Light shafts: a march through the sun's shadow maps at half size, which takes from the fog the
//! sunlight that shadows keep out of it.

use super::ViewportContext;
use super::context::SceneView;
use super::lighting::SceneLighting;
use crate::render::graph::{TextureDesc, TextureHandle};
use crate::render::shader::{BlendMode, Program};

const SWITCHES: &[&str] =
    &["MULTISAMPLED", "THIRD_CASCADE", "FOURTH_CASCADE", "FOCUS_CASCADE", "SOFT_SHADOWS"];
static MARCH: Program = Program::new("shafts").with_switches(SWITCHES);
static BLEND: Program = Program::new("shafts").with_fragment("blend").with_switches(SWITCHES);

/// `names` has those of the march and of the pass that blends it into `color`.
pub(super) fn add(
    context: &mut ViewportContext,
    names: [&'static str; 2],
    view: &SceneView,
    lighting: SceneLighting,
    color: TextureHandle,
    depth: TextureHandle,
) -> TextureHandle {
    let graphics = context.options.graphics;
    if !graphics.shafts || lighting.shadows.is_none() {
        return color;
    }
    let graph = &mut *context.graph;
    let full = graph.desc(color);
    let cascades = graphics.shadows.cascade_distances().len();
    let variant = |program: &'static Program| {
        program
            .pipeline()
            .with("MULTISAMPLED", full.samples > 1)
            .with("THIRD_CASCADE", cascades >= 3)
            .with("FOURTH_CASCADE", cascades >= 4)
    };
    let shade = graph.texture("shafts", TextureDesc { samples: 1, ..full.half_size() });
    let mut pass = graph.fullscreen(names[0], variant(&MARCH));
    lighting.bind(&mut pass, view);
    let shade = pass.read("depths", depth).write(shade);
    graph
        .fullscreen(names[1], variant(&BLEND).with_blend(0, BlendMode::Over))
        .uniform("view", view.uniform)
        .offer_with_region(["source", "source_region"], Some(shade))
        .read("depths", depth)
        .write(color)
}
