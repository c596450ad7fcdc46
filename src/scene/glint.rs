//! Finds whether hills keep the sun or the moon from glinting on the water.
//!
//! Shadow maps end long before a low sun's glint does, so the ground itself is sampled.

use glam::{Vec3, Vec3Swizzles};

use crate::base::smoothstep;
use crate::render::{Glint, RenderView};

/// The moon takes over once the sine of the sun's elevation is under this.
const SUNSET: f32 = -0.05;
/// The ground is sampled in steps that grow from the first distance, to about 700 m.
const STEPS: i32 = 24;
const FIRST_DISTANCE: f32 = 8.0;
const STEP_GROWTH: f32 = 1.215;
/// The glint fades out as its source sinks from this slope above the skyline to as far below it.
const FADE_SLOPE: f32 = 0.02;
/// A lower source counts as having this slope, which keeps its image within reach.
const MIN_SLOPE: f32 = 0.01;

/// `ground_under` returns the ground's height at a point's X and Z.
pub fn glint(view: &RenderView, ground_under: impl Fn(Vec3) -> f32) -> Glint {
    let light = &view.lighting;
    let direction =
        if light.sun_direction.y > SUNSET { light.sun_direction } else { light.moon_direction };
    let ahead = direction.with_y(0.0).normalize_or(Vec3::X);
    let slope = (direction.y / direction.xz().length()).max(MIN_SLOPE);

    // The light must reach the spot where flat water would mirror it, or the land that lies there instead.
    let level = view.mirror_height.unwrap_or(view.position.y);
    let spot = view.position + ahead * ((view.position.y - level) / slope);
    let height = level.max(ground_under(spot));
    let skyline = (0..STEPS)
        .map(|step| FIRST_DISTANCE * STEP_GROWTH.powi(step))
        .map(|distance| (ground_under(spot + ahead * distance) - height) / distance)
        .fold(f32::MIN, f32::max);
    Glint { direction, visibility: smoothstep(-FADE_SLOPE, FADE_SLOPE, slope - skyline) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The eye is 10 m over a lake, and a 30 m cliff starts 200 m along X.
    fn visibility(sun: Vec3, moon: Vec3) -> f32 {
        let mut view =
            RenderView { position: Vec3::Y * 10.0, mirror_height: Some(0.0), ..Default::default() };
        view.lighting.sun_direction = sun.normalize();
        view.lighting.moon_direction = moon.normalize();
        glint(&view, |point| if point.x > 200.0 { 30.0 } else { -3.0 }).visibility
    }

    #[test]
    fn a_glint_shows_only_where_its_source_clears_the_mirrored_skyline() {
        // The cliff's top has a slope of 0.1 from the eye, and of 0.2 from the eye's mirror image.
        for (x, slope, expected) in
            [(1.0, 0.07, 0.0), (1.0, 0.13, 0.0), (1.0, 0.25, 1.0), (-1.0, 0.07, 1.0)]
        {
            let source = Vec3::new(x, slope, 0.0);
            assert_eq!(visibility(source, -source), expected, "the sun at {source}");
            assert_eq!(visibility(-source, source), expected, "the moon at {source}");
        }
        assert_eq!(visibility(Vec3::Y, Vec3::NEG_Y), 1.0);
    }
}
