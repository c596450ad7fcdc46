//! The row of posts that shows where a safezone ends.

use glam::{Vec3, Vec3Swizzles};

use crate::content::map::MapLayout;

pub const POST_MODEL: &str = "safezone_post";
/// Posts stand about this many metres apart, and no more than this many on a side.
const SPACING: f32 = 5.0;
const MAX_PER_SIDE: f32 = 200.0;

/// Lists the foot of each post. None stands in water, or on a road.
pub fn posts(layout: &MapLayout) -> Vec<Vec3> {
    let terrain = &layout.terrain;
    let mut feet = Vec::new();
    for zone in &layout.map.safezones {
        let (min, max) = (zone.min.xz(), zone.max.xz());
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x), min];
        for side in corners.windows(2) {
            let count = (side[0].distance(side[1]) / SPACING).ceil().min(MAX_PER_SIDE);
            let points =
                (0..count as u8).map(|index| side[0].lerp(side[1], f32::from(index) / count));
            feet.extend(points.map(|point| terrain.on_ground(point)));
        }
    }
    let is_dry = |foot: &Vec3| terrain.water_level(foot.xz()).is_none_or(|level| level < foot.y);
    let is_paved = |foot: &Vec3| layout.paving.iter().any(|patch| patch.distance(foot.xz()) <= 0.0);
    feet.retain(|foot| is_dry(foot) && !is_paved(foot));
    feet
}
