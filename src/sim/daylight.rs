//! How much of the day's light there is to see by, as zombies, animals and raiders judge it.

use glam::Vec3;

use crate::base::{TimeOfDay, smoothstep};
use crate::sim::CollisionSpace;

/// The result is from 0 at night and underground, to 1 by day.
pub fn daylight_at(point: Vec3, time: TimeOfDay, space: &CollisionSpace) -> f32 {
    if space.layout.cellar_at(point).is_some() {
        return 0.0;
    }
    smoothstep(7.5, 6.0, (time.hours() - 12.0).abs())
}
