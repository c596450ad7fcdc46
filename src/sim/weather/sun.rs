//! Where the sun and the moon are, and the glint of a lens that faces the sun.

use std::f32::consts::TAU;

use glam::Vec3;

use super::Weather;
use crate::base::{TimeOfDay, smoothstep, yaw_rotation};
use crate::sim::Ray;

// The latitude and the sun's declination, in degrees, give a spring day in the middle latitudes.
const LATITUDE: f32 = 45.0;
const DECLINATION: f32 = 12.0;
/// The sky is rotated by this, so that noon lights targets from one side and the sun sets
/// downrange.
const SKY_BEARING: f32 = 54.0;
/// A glint fades in as a lens comes from the first to the second of these degrees from the sun.
const GLINT_SUN_DEGREES: [f32; 2] = [30.0, 28.0];
/// It fades in likewise as the lens turns toward whoever sees it.
const GLINT_BEAM_DEGREES: [f32; 2] = [8.0, 4.0];

/// Returns the direction toward a celestial body that is highest when `hours` is 12.
pub fn celestial_direction(hours: f32) -> Vec3 {
    let (west, high) = ((hours - 12.0) / 24.0 * TAU).sin_cos();
    let (sin_latitude, cos_latitude) = LATITUDE.to_radians().sin_cos();
    let (sin_declination, cos_declination) = DECLINATION.to_radians().sin_cos();
    let up = sin_latitude * sin_declination + cos_latitude * cos_declination * high;
    let south = sin_latitude * cos_declination * high - cos_latitude * sin_declination;
    yaw_rotation(SKY_BEARING) * Vec3::new(-cos_declination * west, up, south)
}

/// Returns how brightly, from 0 to 1, a lens that looks along `lens` flashes at `viewer`, if nothing shades it.
pub fn glint_strength(lens: Ray, viewer: Vec3, time: TimeOfDay, weather: &Weather) -> f32 {
    let within = |[outer, inner]: [f32; 2], direction: Vec3| {
        smoothstep(outer, inner, lens.direction.angle_between(direction).to_degrees())
    };
    let to_viewer = (viewer - lens.origin).normalize_or(-lens.direction);
    // A server asks this of every pair of players, and few point at each other.
    if lens.direction.dot(to_viewer) < GLINT_BEAM_DEGREES[0].to_radians().cos() {
        return 0.0;
    }
    let sun = celestial_direction(time.hours());
    let conditions = weather.conditions;
    within(GLINT_SUN_DEGREES, sun)
        * within(GLINT_BEAM_DEGREES, to_viewer)
        * smoothstep(0.0, 0.04, sun.y)
        * smoothstep(0.7, 0.3, conditions.overcast.max(conditions.fog))
}
