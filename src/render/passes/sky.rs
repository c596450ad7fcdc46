//! Draws the sky's dome, within a pass of the world.

use crate::profile::GeometryCategory;
use crate::render::EnvironmentLighting;
use crate::render::environment::SKY_RINGS;
use crate::render::graph::PassBuilder;
use crate::render::mesh_pipeline::LitShading;
use crate::render::shader::{DepthMode, Program};

/// `sky.wgsl` has the same number.
const SEGMENTS: u32 = 24;

static SKY: Program =
    Program::new("sky").with_switches(&["NIGHT", "MARCHED_CLOUDS", "MOTION", "SHOWS_OVERDRAW"]);

pub fn draw(
    pass: &mut PassBuilder,
    lighting: &EnvironmentLighting,
    has_marched_clouds: bool,
    shading: &LitShading,
) {
    let pipeline = SKY
        .pipeline()
        .with("NIGHT", lighting.night > 0.0 && !lighting.shows_heat)
        .with("MARCHED_CLOUDS", has_marched_clouds)
        .with_depth(DepthMode::Test);
    // Each instance is the band under one ring.
    pass.set_pipeline(shading.finish(pipeline));
    pass.draw(6 * SEGMENTS, 0..SKY_RINGS as u32, GeometryCategory::Clouds);
}
