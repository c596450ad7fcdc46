//! Scatters props at random, wherever the ground suits them.

use std::collections::HashSet;

use glam::Vec2;
use serde::Deserialize;

use super::{GroundRect, PropInstance, Terrain};
use crate::base::Rng;

/// Scales are rounded to a multiple of this, so that scattered props can share colliders.
const SCALE_STEP: f32 = 0.1;
/// Spaced props keep this fraction of a square's width away from each of its edges.
const SQUARE_MARGIN: f32 = 0.2;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropScatterRule {
    pub models: Vec<String>,
    /// Without an area, the rule covers the whole terrain.
    area: Option<GroundRect>,
    #[serde(default)]
    keep_out: Vec<GroundRect>,
    /// The number of positions that are tried. Fewer props may result.
    pub count: u32,
    pub scale: [f32; 2],
    /// At most one prop stands in each square of this width, and none near a square's edge.
    spacing: Option<f32>,
    /// The range of `Terrain::forest_density` that a prop needs.
    woods: Option<[f32; 2]>,
    /// The range of heights above the water that a prop needs, in metres.
    #[serde(default = "default_shore")]
    shore: [f32; 2],
    /// The range of slopes that a prop needs, in degrees.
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
    /// Returns the rule's props, each with the id of its model. A prop stands only where the ground
    /// suits the rule and `is_allowed`.
    pub(super) fn generate(
        &self,
        terrain: &Terrain,
        is_allowed: impl Fn(Vec2) -> bool,
        mut rng: Rng,
    ) -> Vec<(&str, PropInstance)> {
        let (min, max) = match self.area {
            Some(area) => area.corners(),
            None => (terrain.origin, terrain.origin + terrain.size()),
        };
        let mut taken_squares = HashSet::new();
        let mut props = Vec::new();
        for _ in 0..self.count {
            // Every attempt draws all its numbers first, so that a rejected one moves no other prop.
            let mut point = Vec2::new(rng.between(min.x, max.x), rng.between(min.y, max.y));
            let scale = (rng.between(self.scale[0], self.scale[1]) / SCALE_STEP).round().max(1.0)
                * SCALE_STEP;
            let yaw = rng.between(0.0, 360.0);
            let tint = rng.signed();
            let Some(model_id) = rng.pick(&self.models) else { continue };

            if let Some(side) = self.spacing {
                let Some(spaced) = claim_square(point, side, &mut taken_squares) else { continue };
                point = spaced;
            }
            if is_allowed(point) && self.is_suitable(terrain, point) {
                let position = terrain.on_ground(point);
                props.push((model_id.as_str(), PropInstance { position, yaw, scale, tint }));
            }
        }
        props
    }

    fn is_suitable(&self, terrain: &Terrain, point: Vec2) -> bool {
        let in_range = |[low, high]: [f32; 2], value: f32| (low..=high).contains(&value);
        let (height, normal) = terrain.height_and_normal(point);
        in_range(self.shore, terrain.height_above_shore(point, height))
            && in_range(self.slope, libm::acosf(normal.y.min(1.0)).to_degrees())
            && self.keep_out.iter().all(|area| area.distance(point) > 0.0)
            && self.woods.is_none_or(|woods| in_range(woods, terrain.forest_density(point)))
    }
}

/// Claims the square that holds `point`, and returns the point moved in from its edges. Returns
/// `None` if the square is `taken` already.
fn claim_square(point: Vec2, side: f32, taken: &mut HashSet<[i32; 2]>) -> Option<Vec2> {
    let square = (point / side).floor();
    let in_square = SQUARE_MARGIN + (point / side - square) * (1.0 - 2.0 * SQUARE_MARGIN);
    taken.insert(square.as_ivec2().into()).then_some((square + in_square) * side)
}
