//! A road is a spline through a few points, which cuts and banks the terrain to an even grade.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use super::geometry::closest_fraction;
use super::{GroundPolygon, MapSite, Terrain};
use crate::base::{catmull_rom, smoothstep};

/// The centreline has a point about this many metres apart.
const SAMPLE_SPACING: f32 = 5.0;
const SMOOTHING_PASSES: usize = 300;
/// The ground stays level for this many metres beyond each edge.
const VERGE_WIDTH: f32 = 3.0;
/// Past the verge, it blends back to its own height over this many metres.
const BANK_WIDTH: f32 = 18.0;
/// A road stays this far above the sea.
const MIN_HEIGHT_ABOVE_SEA: f32 = 2.5;
const SHOULDER_WIDTH: f32 = 0.9;
const DASH_WIDTH: f32 = 0.16;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoadDef {
    pub points: Vec<Vec2>,
    pub width: f32,
    pub color: String,
    pub shoulder: Option<String>,
    /// The colour of a broken line down its middle.
    pub dashes: Option<String>,
}

impl RoadDef {
    /// Returns evenly spaced points along the spline through `points`.
    pub fn centerline(&self) -> Vec<Vec2> {
        let mut line = Vec::new();
        for (segment, ends) in self.points.windows(2).enumerate() {
            let count = (ends[0].distance(ends[1]) / SAMPLE_SPACING).ceil().max(1.0) as u32;
            for step in 0..count {
                line.push(catmull_rom(&self.points, segment as f32 + step as f32 / count as f32));
            }
        }
        if let Some(&end) = self.points.last() {
            line.push(end);
        }
        line
    }

    /// Returns the centreline with the ground's heights smoothed along it. The ends, and the points
    /// inside a site, keep their height.
    fn graded_centerline(&self, sites: &[MapSite], terrain: &Terrain) -> Vec<Vec3> {
        let min_height = terrain.sea_level.map_or(f32::MIN, |sea| sea + MIN_HEIGHT_ABOVE_SEA);
        let mut line: Vec<Vec3> =
            self.centerline().into_iter().map(|point| terrain.on_ground(point)).collect();
        let movable: Vec<usize> = (1..line.len().saturating_sub(1))
            .filter(|&index| !sites.iter().any(|site| site.contains(line[index].xz())))
            .collect();
        for _ in 0..SMOOTHING_PASSES {
            for &index in &movable {
                let smoothed = (line[index - 1].y + 2.0 * line[index].y + line[index + 1].y) / 4.0;
                line[index].y = smoothed.max(min_height);
            }
        }
        line
    }

    /// Cuts and banks the terrain to the road's grade. `unclaimed` has a weight for each terrain
    /// node: how much of it earlier roads have left for this one to move.
    pub(super) fn carve(&self, sites: &[MapSite], terrain: &mut Terrain, unclaimed: &mut [f32]) {
        let flat = self.width / 2.0 + VERGE_WIDTH;
        // This holds each node's distance from the road, and the road's height there.
        let mut nearest = vec![(f32::MAX, 0.0); terrain.heights.len()];
        for segment in self.graded_centerline(sites, terrain).windows(2) {
            let ends = [segment[0].xz(), segment[1].xz()];
            let reach = flat + BANK_WIDTH + 2.0 * SAMPLE_SPACING;
            for (index, point) in terrain.nodes_near(ends[0], reach) {
                let on_road = segment[0].lerp(segment[1], closest_fraction(ends, point));
                let distance = on_road.xz().distance(point);
                if distance < nearest[index].0 {
                    nearest[index] = (distance, on_road.y);
                }
            }
        }
        for (index, (distance, road_height)) in nearest.into_iter().enumerate() {
            let weight = smoothstep(flat + BANK_WIDTH, flat, distance) * unclaimed[index];
            terrain.heights[index] = terrain.heights[index].lerp(road_height, weight);
            unclaimed[index] *= smoothstep(flat, flat + BANK_WIDTH / 2.0, distance);
        }
    }

    /// Returns the shoulders, the surface and the dashes, in drawing order.
    pub(super) fn layers(&self) -> [Vec<GroundPolygon>; 3] {
        let line = self.centerline();
        let half_normal = |index: usize| {
            let before = index.saturating_sub(1);
            let after = (index + 1).min(line.len() - 1);
            (line[after] - line[before]).perp().normalize_or_zero() / 2.0
        };
        let strip = |color: Option<&String>, width: f32, stride: usize| {
            let Some(color) = color else { return Vec::new() };
            let quad = |to: usize| {
                let edge =
                    |index: usize, side: f32| line[index] + half_normal(index) * width * side;
                GroundPolygon::new(
                    color,
                    vec![edge(to - 1, -1.0), edge(to, -1.0), edge(to, 1.0), edge(to - 1, 1.0)],
                )
            };
            (1..line.len()).step_by(stride).map(quad).collect()
        };
        [
            strip(self.shoulder.as_ref(), self.width + 2.0 * SHOULDER_WIDTH, 1),
            strip(Some(&self.color), self.width, 1),
            strip(self.dashes.as_ref(), DASH_WIDTH, 2),
        ]
    }
}
