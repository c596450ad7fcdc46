//! Baked sky occlusion: how much of the sky's light reaches each place. It is the same on every tier.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::{PropInstance, Terrain};
use crate::base::{Aabb, smoothstep};
use crate::content::model::Model;

/// A room is this open to the sounds of the outdoors. Its light comes from its light volume.
const INDOOR_EXPOSURE: f32 = 0.55;
/// The fraction of the sky that one tree's crown hides from the ground under it.
const CROWN_SHADE: f32 = 0.2;
const MIN_FOREST_EXPOSURE: f32 = 0.68;
/// The trees' shade fades out between these heights above the ground, in metres.
const CANOPY_HEIGHTS: [f32; 2] = [4.0, 12.0];

pub struct BakedSkyOcclusion {
    /// The exposure at each of the terrain's nodes.
    ground: Vec<f32>,
    rooms: Vec<PlacedRoom>,
}

struct PlacedRoom {
    world_bounds: Aabb,
    model_from_world: Affine3A,
    model_bounds: Aabb,
}

impl PlacedRoom {
    fn contains(&self, point: Vec3) -> bool {
        self.world_bounds.contains(point)
            && self.model_bounds.contains(self.model_from_world.transform_point3(point))
    }
}

impl BakedSkyOcclusion {
    pub fn new(terrain: &Terrain) -> Self {
        Self { ground: vec![1.0; terrain.heights.len()], rooms: Vec::new() }
    }

    pub fn add(&mut self, model: &Model, prop: &PropInstance, terrain: &Terrain) {
        self.rooms.extend(model.rooms.iter().map(|room| PlacedRoom {
            world_bounds: room.transformed(prop.transform()),
            model_from_world: prop.transform().inverse(),
            model_bounds: *room,
        }));
        let Some(canopy) = model.canopy_radius else { return };
        let center = prop.position.xz();
        let radius = canopy * prop.scale + terrain.cell_size / 2.0;
        for (index, point) in terrain.nodes_near(center, radius) {
            let hidden = CROWN_SHADE * smoothstep(radius, radius / 3.0, point.distance(center));
            self.ground[index] = (self.ground[index] * (1.0 - hidden)).max(MIN_FOREST_EXPOSURE);
        }
    }

    /// This ignores rooms, and so is quick.
    pub fn outdoor_exposure(&self, point: Vec3, terrain: &Terrain) -> f32 {
        let under = terrain.interpolate(&self.ground, point.xz()).0;
        let above = point.y - terrain.height(point.xz());
        under + (1.0 - under) * smoothstep(CANOPY_HEIGHTS[0], CANOPY_HEIGHTS[1], above)
    }

    /// Returns whether `point` is likely to be among the leaves of trees.
    pub fn is_in_canopy(&self, point: Vec3, terrain: &Terrain) -> bool {
        let above = point.y - terrain.height(point.xz());
        (CANOPY_HEIGHTS[0]..CANOPY_HEIGHTS[1]).contains(&above)
            && terrain.interpolate(&self.ground, point.xz()).0 < 1.0 - CROWN_SHADE / 2.0
    }

    pub fn exposure(&self, point: Vec3, terrain: &Terrain) -> f32 {
        let is_indoors = self.rooms.iter().any(|room| room.contains(point));
        if is_indoors { INDOOR_EXPOSURE } else { self.outdoor_exposure(point, terrain) }
    }
}
