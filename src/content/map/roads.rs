//! Roads: a smooth line through a few points, which cuts and banks the terrain to an even grade.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;

use super::{GroundPolygon, MapDef, Terrain, closest_fraction};
use crate::base::{catmull_rom, smoothstep};

/// Roughly, in metres.
const SAMPLE_SPACING: f32 = 5.0;
const SMOOTHING_PASSES: usize = 300;
/// Metres of level ground, and then of slope, beyond each edge.
const VERGE_WIDTH: f32 = 3.0;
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
    /// Along its middle.
    pub fn centerline(&self) -> Vec<Vec2> {
        let legs = self.points.windows(2).enumerate().flat_map(|(leg, ends)| {
            let count = (ends[0].distance(ends[1]) / SAMPLE_SPACING).ceil().max(1.0) as u32;
            (0..count)
                .map(move |step| catmull_rom(&self.points, leg as f32 + step as f32 / count as f32))
        });
        legs.chain(self.points.last().copied()).collect()
    }

    /// The stations with their heights: the ground's, smoothed, but level with each site on the way.
    fn graded_centerline(&self, map: &MapDef, terrain: &Terrain) -> Vec<Vec3> {
        let lowest = terrain.sea_level.map_or(f32::MIN, |sea| sea + MIN_HEIGHT_ABOVE_SEA);
        let mut line: Vec<Vec3> =
            self.centerline().into_iter().map(|it| terrain.on_ground(it)).collect();
        let free: Vec<usize> = (1..line.len().saturating_sub(1))
            .filter(|&it| map.site_at(line[it].xz()).is_none())
            .collect();
        for &index in (0..SMOOTHING_PASSES).flat_map(|_| &free) {
            line[index].y =
                ((line[index - 1].y + 2.0 * line[index].y + line[index + 1].y) / 4.0).max(lowest);
        }
        line
    }

    /// `unclaimed` is the share of each node that earlier roads have left for this one to move.
    pub(super) fn carve(&self, map: &MapDef, terrain: &mut Terrain, unclaimed: &mut [f32]) {
        let flat = self.width / 2.0 + VERGE_WIDTH;
        let mut nearest = vec![(f32::MAX, 0.0); terrain.heights.len()];
        for leg in self.graded_centerline(map, terrain).windows(2) {
            let ends = [leg[0].xz(), leg[1].xz()];
            for (index, point) in
                terrain.nodes_near(ends[0], flat + BANK_WIDTH + 2.0 * SAMPLE_SPACING)
            {
                let on_road = leg[0].lerp(leg[1], closest_fraction(ends, point));
                let away = on_road.xz().distance(point);
                if away < nearest[index].0 {
                    nearest[index] = (away, on_road.y);
                }
            }
        }
        for ((height, unclaimed), (away, level)) in
            terrain.heights.iter_mut().zip(unclaimed).zip(nearest)
        {
            *height = height.lerp(level, smoothstep(flat + BANK_WIDTH, flat, away) * *unclaimed);
            *unclaimed *= smoothstep(flat, flat + BANK_WIDTH / 2.0, away);
        }
    }

    /// Its shoulders, its surface and its dashes, each of which lies on the one before.
    pub(super) fn layers(&self) -> [Vec<GroundPolygon>; 3] {
        let stations = self.centerline();
        let aside = |index: usize| {
            let before = index.saturating_sub(1);
            let after = (index + 1).min(stations.len() - 1);
            (stations[after] - stations[before]).perp().normalize_or_zero() / 2.0
        };
        let strip = |color: Option<&String>, width: f32, every: usize| {
            let Some(color) = color else { return Vec::new() };
            let leg = |to: usize| {
                let edge = |index: usize, side: f32| stations[index] + aside(index) * width * side;
                GroundPolygon::new(
                    color,
                    vec![edge(to - 1, -1.0), edge(to, -1.0), edge(to, 1.0), edge(to - 1, 1.0)],
                )
            };
            (1..stations.len()).step_by(every).map(leg).collect()
        };
        [
            strip(self.shoulder.as_ref(), self.width + 2.0 * SHOULDER_WIDTH, 1),
            strip(Some(&self.color), self.width, 1),
            strip(self.dashes.as_ref(), DASH_WIDTH, 2),
        ]
    }
}
