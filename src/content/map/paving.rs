//! What is laid flat on the ground: roads, yards, fields and painted marks.

use glam::Vec2;
use serde::Deserialize;

use super::{MapDef, PlacementRepeat};

const ROUND_SIDES: u8 = 14;

/// As a site's file has it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PavingDef {
    pub color: String,
    at: Vec2,
    size: Vec2,
    #[serde(default)]
    round: bool,
    row: Option<PlacementRepeat>,
}

/// A convex polygon, wound from +X toward +Z.
#[derive(Clone, Debug)]
pub struct GroundPolygon {
    pub color: String,
    pub vertices: Vec<Vec2>,
    pub min: Vec2,
    pub max: Vec2,
}

impl GroundPolygon {
    pub(super) fn new(color: &str, corners: Vec<Vec2>) -> Self {
        let min = corners.iter().copied().fold(Vec2::MAX, Vec2::min);
        let max = corners.iter().copied().fold(Vec2::MIN, Vec2::max);
        Self { color: color.to_owned(), vertices: corners, min, max }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        let is_near = self.min.cmple(point).all() && point.cmple(self.max).all();
        is_near && self.edges().all(|(corner, inward)| inward.dot(point - corner) >= 0.0)
    }

    /// Each as a corner, and the direction into the patch from the edge that starts there.
    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let next = self.vertices.iter().cycle().skip(1);
        self.vertices
            .iter()
            .zip(next)
            .map(|(&from, &to)| (from, (to - from).perp().normalize_or_zero()))
    }

    /// How far outside its furthest edge `point` is. Negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.edges().map(|(corner, inward)| inward.dot(corner - point)).fold(f32::MIN, f32::max)
    }
}

/// Each lies on those before it.
pub fn build_polygons(map: &MapDef) -> Vec<GroundPolygon> {
    let mut layers: [Vec<GroundPolygon>; 3] = Default::default();
    for road in &map.roads {
        for (layer, patches) in layers.iter_mut().zip(road.layers()) {
            layer.extend(patches);
        }
    }
    let yards =
        map.sites.iter().flat_map(|site| site.paving.iter().flat_map(|it| it.polygons(site.at)));
    layers.into_iter().flatten().chain(yards).collect()
}

impl PavingDef {
    fn polygons(&self, origin: Vec2) -> impl Iterator<Item = GroundPolygon> {
        let on_circle = |side: u8| {
            let (sin, cos) =
                libm::sincosf(std::f32::consts::TAU * f32::from(side) / f32::from(ROUND_SIDES));
            Vec2::new(cos, sin)
        };
        let outline: Vec<Vec2> = match self.round {
            true => (0..ROUND_SIDES).map(on_circle).collect(),
            false => [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(Vec2::from).into(),
        };
        PlacementRepeat::positions(self.row, origin + self.at).map(move |center| {
            GroundPolygon::new(
                &self.color,
                outline.iter().map(|it| center + *it * self.size.abs() / 2.0).collect(),
            )
        })
    }
}
