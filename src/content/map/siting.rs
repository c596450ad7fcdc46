//! Finds ground for a place among the trees and rocks of one seed.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::clearings::{PropClearingGrid, PropClearingLevel};
use super::{PlaceDef, PropInstance, Terrain};
use crate::base::{Aabb, yaw_rotation};
use crate::content::model::Model;

/// Positions are tried, and a prop's ground is sampled, this many metres apart.
const CANDIDATE_SPACING: f32 = 3.0;
const SAMPLE_SPACING: f32 = 1.0;
/// Each sample adds one of these to a position's cost, which is in metres from where it was wanted.
const BUSH_COST: f32 = 0.5;
const OBSTACLE_COST: f32 = 30.0;
const WATER_COST: f32 = 1000.0;
/// Each metre by which the ground under a prop is not level costs this much.
const UNEVENNESS_COST: f32 = 12.0;
/// What is higher than this many metres above a prop's foot does not stand on the ground.
const FOOT_HEIGHT: f32 = 2.0;

/// The cost of building on each square metre, for what stands there.
pub struct ObstacleGrid {
    origin: Vec2,
    side: i32,
    cells: Vec<Obstacle>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    None,
    Bush,
    Solid,
}

impl ObstacleGrid {
    /// The grid covers only the ground that `place` can reach.
    pub fn around<'a>(
        place: &PlaceDef,
        props: impl Iterator<Item = (&'a String, &'a [PropInstance])>,
        models: &BTreeMap<String, Model>,
    ) -> Self {
        /// No prop of a place is further than this many metres from its middle.
        const PLACE_RADIUS: f32 = 40.0;
        let reach = place.search + PLACE_RADIUS;
        let side = (2.0 * reach) as i32;
        let cells = vec![Obstacle::None; (side * side) as usize];
        let mut grid = Self { origin: place.at - reach, side, cells };
        for (id, instances) in props {
            let Some(model) = models.get(id) else { continue };
            let (obstacle, bounds) = ground_bounds(model);
            for prop in instances {
                if (prop.position.xz() - place.at).abs().max_element() < reach {
                    grid.mark(bounds.transformed(prop.transform()), obstacle);
                }
            }
        }
        grid
    }

    fn mark(&mut self, bounds: Aabb, obstacle: Obstacle) {
        let [first, last] = [bounds.min, bounds.max].map(|corner| self.cell_at(corner.xz()));
        for x in first.x..=last.x {
            for z in first.y..=last.y {
                let cell = &mut self.cells[(x * self.side + z) as usize];
                *cell = obstacle.max(*cell);
            }
        }
    }

    fn cell_at(&self, point: Vec2) -> IVec2 {
        (point - self.origin).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(self.side - 1))
    }

    fn cost_at(&self, point: Vec2) -> f32 {
        let cell = self.cell_at(point);
        match self.cells[(cell.x * self.side + cell.y) as usize] {
            Obstacle::None => 0.0,
            Obstacle::Bush => BUSH_COST,
            Obstacle::Solid => OBSTACLE_COST,
        }
    }
}

/// Returns what a model is to a builder, and the box in which it is so. A tree counts by its trunk.
fn ground_bounds(model: &Model) -> (Obstacle, Aabb) {
    let corners = model.hulls.iter().flat_map(|hull| hull.points.iter().copied());
    let mut low = corners.filter(|corner| corner.y < FOOT_HEIGHT).peekable();
    match low.peek() {
        Some(_) => (Obstacle::Solid, Aabb::from_points(low)),
        None => (Obstacle::Bush, model.bounds),
    }
}

/// Returns the middle that suits `place` best, within its `search` of where it asks to be.
pub fn find_site(
    place: &PlaceDef,
    obstacles: &ObstacleGrid,
    terrain: &Terrain,
    clearings: &PropClearingGrid,
    models: &BTreeMap<String, Model>,
) -> Vec2 {
    let footprints = footprints(place, models);
    let cost_of = |samples: &[Vec2], middle: Vec2| {
        let mut cost = 0.0;
        let [mut lowest, mut highest] = [f32::MAX, f32::MIN];
        for point in samples.iter().map(|offset| middle + *offset) {
            let height = terrain.height(point);
            lowest = lowest.min(height);
            highest = highest.max(height);
            cost += obstacles.cost_at(point);
            if clearings.at(point) == PropClearingLevel::Bare {
                cost += OBSTACLE_COST;
            }
            if terrain.height_above_shore(point, height) < Terrain::BEACH_HEIGHT / 2.0 {
                cost += WATER_COST;
            }
        }
        cost + UNEVENNESS_COST * (highest - lowest)
    };

    let steps = (place.search / CANDIDATE_SPACING) as i32;
    let mut offsets: Vec<IVec2> =
        (-steps..=steps).flat_map(|x| (-steps..=steps).map(move |z| IVec2::new(x, z))).collect();
    offsets.retain(|offset| offset.length_squared() <= steps * steps);
    offsets.sort_by_key(|offset| offset.length_squared());

    let mut best = place.at;
    let mut least_cost = f32::MAX;
    for offset in offsets.into_iter().map(|offset| offset.as_vec2() * CANDIDATE_SPACING) {
        let mut cost = offset.length();
        for samples in &footprints {
            if cost < least_cost {
                cost += cost_of(samples, place.at + offset);
            }
        }
        if cost < least_cost {
            least_cost = cost;
            best = place.at + offset;
        }
    }
    best
}

/// Lists the points under each of a place's props and ground posts, relative to its middle.
fn footprints(place: &PlaceDef, models: &BTreeMap<String, Model>) -> Vec<Vec<Vec2>> {
    let posts = place.raiders.iter().flat_map(|post| post.patrol.iter().chain([&post.at]));
    let mut footprints: Vec<Vec<Vec2>> = posts.map(|point| vec![*point]).collect();
    for placement in &place.props {
        let Some(model) = models.get(&placement.model) else { continue };
        let bounds = ground_bounds(model).1;
        let size = (bounds.max - bounds.min) * placement.scale;
        let counts = (size / SAMPLE_SPACING).ceil().clamp(Vec3::ONE, Vec3::splat(40.0));
        let mut samples = Vec::new();
        for x in 0..=counts.x as u8 {
            for z in 0..=counts.z as u8 {
                let share = Vec3::new(f32::from(x), 0.0, f32::from(z)) / counts;
                let local = bounds.min * placement.scale + size * share;
                samples.push((yaw_rotation(placement.yaw) * local).xz());
            }
        }
        for point in placement.positions(Vec2::ZERO) {
            footprints.push(samples.iter().map(|sample| point + *sample).collect());
        }
    }
    footprints
}
