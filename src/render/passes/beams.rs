//! Draws beams of light in the air, within a pass of the world.

use crate::profile::GeometryCategory;
use crate::render::LightBeam;
use crate::render::graph::PassBuilder;
use crate::render::mesh_pipeline::LitShading;
use crate::render::shader::{DepthMode, Program};

/// A cone and its cap have this many triangles each. `beam.wgsl` has the same number.
const SIDES: u32 = 12;

static BEAM: Program = Program::new("beam").with_switches(&["MOTION", "SHOWS_OVERDRAW"]);

pub fn draw(pass: &mut PassBuilder, beams: &[LightBeam], shading: &LitShading) {
    for beam in beams {
        let pipeline = shading.finish(BEAM.pipeline().with_depth(DepthMode::Test).blended());
        pass.own_uniform("beam", beam).set_pipeline(pipeline);
        pass.draw(2 * 3 * SIDES, 0..1, GeometryCategory::Effects);
    }
}
