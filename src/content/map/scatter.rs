//! Props strewn at random, wherever the ground suits them.

use std::collections::HashSet;

use glam::Vec2;
use serde::Deserialize;

use super::clearings::ClearingLevel;
use super::{GroundRect, MapLayout, PropInstance, Terrain};
use crate::base::Rng;

/// Strewn props take one of a few sizes, so that they can share collision shapes.
const SCALE_STEP: f32 = 0.1;
/// The share of a square's width, at each edge, that spaced props keep off.
const SQUARE_MARGIN: f32 = 0.2;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropScatterRule {
    pub models: Vec<String>,
    /// The whole terrain, if there is none.
    area: Option<GroundRect>,
    #[serde(default)]
    keep_out: Vec<GroundRect>,
    /// How many places are tried.
    pub count: u32,
    pub scale: [f32; 2],
    /// At most one stands in each square this wide, and none near its edge.
    spacing: Option<f32>,
    /// Only where the terrain's woodedness, from −1 to 1, is in this range.
    woods: Option<[f32; 2]>,
    /// Only this high above the water.
    #[serde(default = "default_shore")]
    shore: [f32; 2],
    /// Only on slopes of this many degrees.
    #[serde(default = "default_slope")]
    slope: [f32; 2],
}

fn default_shore() -> [f32; 2] {
    [Terrain::BEACH_HEIGHT + 0.3, f32::INFINITY]
}

fn default_slope() -> [f32; 2] {
    [0.0, 37.0]
}

impl PropScatterRule {
    /// Its props on ground that is no more cleared than `tolerated`, each with its model.
    pub(super) fn generate(
        &self,
        layout: &MapLayout,
        tolerated: ClearingLevel,
        mut rng: Rng,
    ) -> Vec<(&str, PropInstance)> {
        let terrain = &layout.terrain;
        let (min, max) = self
            .area
            .map_or((terrain.origin, terrain.origin + terrain.size()), GroundRect::corners);
        let mut taken = HashSet::new();
        let attempt = |_| {
            let point = Vec2::new(rng.between(min.x, max.x), rng.between(min.y, max.y));
            let scale = (rng.between(self.scale[0], self.scale[1]) / SCALE_STEP).round().max(1.0)
                * SCALE_STEP;
            let yaw = rng.between(0.0, 360.0);
            let tint = rng.signed();
            let model = rng.pick(&self.models)?;
            let point = match self.spacing {
                Some(side) => claim_square(point, side, &mut taken)?,
                None => point,
            };
            let is_free = layout.clearings.at(point) <= tolerated
                && self.is_suitable(terrain, point)
                && (tolerated > ClearingLevel::Wild || layout.map.site_at(point).is_none());
            is_free.then(|| {
                (
                    model.as_str(),
                    PropInstance { position: terrain.on_ground(point), yaw, scale, tint },
                )
            })
        };
        (0..self.count).filter_map(attempt).collect()
    }

    fn is_suitable(&self, terrain: &Terrain, point: Vec2) -> bool {
        let within = |[low, high]: [f32; 2], value: f32| (low..=high).contains(&value);
        let (height, normal) = terrain.height_and_normal(point);
        within(self.shore, terrain.height_above_shore(point, height))
            && within(self.slope, libm::acosf(normal.y.min(1.0)).to_degrees())
            && self.keep_out.iter().all(|area| area.distance(point) > 0.0)
            && self.woods.is_none_or(|woods| within(woods, terrain.forest_density(point)))
    }
}

/// `point`, moved in from the edges of its square, unless that square is `taken` already.
fn claim_square(point: Vec2, side: f32, taken: &mut HashSet<[i32; 2]>) -> Option<Vec2> {
    let square = (point / side).floor();
    let within = SQUARE_MARGIN + (point / side - square) * (1.0 - 2.0 * SQUARE_MARGIN);
    taken.insert(square.as_ivec2().into()).then_some((square + within) * side)
}
