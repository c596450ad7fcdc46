//! Props strewn at random, wherever the ground suits them.

use std::collections::HashSet;

use glam::Vec2;
use serde::Deserialize;

use super::clearings::Clearing;
use super::{Area, Layout, Prop, Terrain};
use crate::base::Rng;

/// Strewn props take one of a few sizes, so that they can share collision shapes.
const SCALE_STEP: f32 = 0.1;
/// The share of a square's width, at each edge, that spaced props keep off.
const SQUARE_MARGIN: f32 = 0.2;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scatter {
    pub models: Vec<String>,
    /// The whole terrain, if there is none.
    area: Option<Area>,
    #[serde(default)]
    keep_out: Vec<Area>,
    /// How many places are tried.
    pub count: u32,
    pub scale: [f32; 2],
    /// At most one stands in each square this wide, and none near its edge.
    spacing: Option<f32>,
    /// Only where the terrain's woodedness, from −1 to 1, is in this range.
    woods: Option<[f32; 2]>,
    /// Only this high above the water.
    #[serde(default = "past_the_beach")]
    shore: [f32; 2],
    /// Only on slopes of this many degrees.
    #[serde(default = "gentle")]
    slope: [f32; 2],
}

fn past_the_beach() -> [f32; 2] {
    [Terrain::BEACH_HEIGHT + 0.3, f32::INFINITY]
}

fn gentle() -> [f32; 2] {
    [0.0, 37.0]
}

impl Scatter {
    /// Its props on ground that is no more cleared than `tolerated`, each with its model.
    pub(super) fn strew(
        &self,
        layout: &Layout,
        tolerated: Clearing,
        mut rng: Rng,
    ) -> Vec<(&str, Prop)> {
        let terrain = &layout.terrain;
        let (min, max) =
            self.area.map_or((terrain.origin, terrain.origin + terrain.size()), Area::corners);
        let mut taken = HashSet::new();
        let attempt = |_| {
            let point = Vec2::new(rng.between(min.x, max.x), rng.between(min.y, max.y));
            let scale = (rng.between(self.scale[0], self.scale[1]) / SCALE_STEP).round().max(1.0)
                * SCALE_STEP;
            let yaw = rng.between(0.0, 360.0);
            let tint = rng.signed();
            let model = rng.pick(&self.models)?;
            let point = match self.spacing {
                Some(side) => spaced(point, side, &mut taken)?,
                None => point,
            };
            let is_free = layout.clearings.at(point) <= tolerated
                && self.suits(terrain, point)
                && (tolerated > Clearing::Wild || layout.map.site_at(point).is_none());
            is_free.then(|| {
                (model.as_str(), Prop { position: terrain.on_ground(point), yaw, scale, tint })
            })
        };
        (0..self.count).filter_map(attempt).collect()
    }

    fn suits(&self, terrain: &Terrain, point: Vec2) -> bool {
        let within = |[low, high]: [f32; 2], value: f32| (low..=high).contains(&value);
        let (height, normal) = terrain.surface(point);
        within(self.shore, terrain.above_shore(point, height))
            && within(self.slope, libm::acosf(normal.y.min(1.0)).to_degrees())
            && self.keep_out.iter().all(|area| area.distance(point) > 0.0)
            && self.woods.is_none_or(|woods| within(woods, terrain.woodedness(point)))
    }
}

/// `point`, moved in from the edges of its square, unless that square is `taken` already.
fn spaced(point: Vec2, side: f32, taken: &mut HashSet<[i32; 2]>) -> Option<Vec2> {
    let square = (point / side).floor();
    let within = SQUARE_MARGIN + (point / side - square) * (1.0 - 2.0 * SQUARE_MARGIN);
    taken.insert(square.as_ivec2().into()).then_some((square + within) * side)
}
