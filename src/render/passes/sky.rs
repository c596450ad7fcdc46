//! Draws the sky's dome, the sun and the moon, within a pass of the world.

use glam::Vec3;

use crate::profile::GeometryCategory;
use crate::render::EnvironmentLighting;
use crate::render::environment::SKY_RINGS;
use crate::render::graph::PassBuilder;
use crate::render::mesh_pipeline::LitShading;
use crate::render::shader::{DepthMode, Program};

/// `sky.wgsl` has the same number.
const SEGMENTS: u32 = 24;

const SWITCHES: &[&str] = &["NIGHT", "MARCHED_CLOUDS", "MOTION", "SHOWS_OVERDRAW"];
static DOME: Program = Program::new("sky").with_switches(SWITCHES);
static BELOW_HORIZON: Program =
    Program::new("sky").with_fragment("below_horizon").with_switches(SWITCHES);
static BODY: Program =
    Program::new("sky").with_vertex("body_vertex").with_fragment("body").with_switches(SWITCHES);

pub fn draw(
    pass: &mut PassBuilder,
    lighting: &EnvironmentLighting,
    has_marched_clouds: bool,
    shading: &LitShading,
) {
    let pipeline = |program: &'static Program, is_night: bool| {
        let desc =
            program.pipeline().with("NIGHT", is_night).with("MARCHED_CLOUDS", has_marched_clouds);
        shading.finish(desc.with_depth(DepthMode::Test))
    };
    let is_night = lighting.night > 0.0 && !lighting.shows_heat;
    // Each instance is the band under one ring.
    pass.set_pipeline(pipeline(&BELOW_HORIZON, false));
    pass.draw(6 * SEGMENTS, 0..1, GeometryCategory::Clouds);
    pass.set_pipeline(pipeline(&DOME, is_night));
    pass.draw(6 * SEGMENTS, 1..SKY_RINGS as u32, GeometryCategory::Clouds);
    let bodies = [(lighting.sun_disc != Vec3::ZERO, false), (is_night, true)];
    for (_, is_moon) in bodies.into_iter().filter(|(is_shown, _)| *is_shown) {
        pass.set_pipeline(pipeline(&BODY, is_moon).blended()).draw(
            6,
            0..1,
            GeometryCategory::Clouds,
        );
    }
}
