//! Daylight indoors: a light volume for each building of the map, and for each part of a player's base.

mod adaptation;
mod bases;
mod buildings;
mod solver;
mod voxels;

use std::sync::Arc;

pub use adaptation::EyeAdaptation;
pub use bases::BaseLighting;
pub use buildings::BuildingLighting;
use fnv::FnvHashMap;
use glam::{Affine3A, Vec3, Vec3Swizzles};
use voxels::VoxelWalls;

use crate::base::{Aabb, yaw_rotation};
use crate::content::model::Model;
use crate::render::{LightGrid, LightVolume, LightVolumeId, MAX_LIGHT_GRID};

/// The side of a voxel in metres, unless the building is too large. Built walls then stand on voxels' centres.
const VOXEL_SIZE: f32 = 0.4;
/// A grid reaches this many metres past its building, so that its border is in the open.
const MARGIN: f32 = 1.2;
/// Volumes are indexed by squares of this many metres.
const CELL_SIZE: f32 = 16.0;

/// A solved grid, in the space of its building.
#[derive(Clone)]
struct LocalVolume {
    grid: Arc<LightGrid>,
    origin: Vec3,
    voxel_size: f32,
}

impl LocalVolume {
    fn solve<'a>(bounds: Aabb, models: impl Iterator<Item = (&'a Model, Affine3A)>) -> Self {
        let origin = (bounds.min / VOXEL_SIZE).round() * VOXEL_SIZE;
        let span = bounds.max - origin;
        let voxel_size = (span / MAX_LIGHT_GRID.as_vec3()).max_element().max(VOXEL_SIZE);
        let size = ((span / voxel_size).round().as_uvec3() + 1).min(MAX_LIGHT_GRID);
        let into_grid = Affine3A::from_scale(Vec3::splat(voxel_size.recip()))
            * Affine3A::from_translation(-origin);
        let walls = VoxelWalls::new(size, models.map(|(model, place)| (model, into_grid * place)));
        Self { grid: Arc::new(solver::solve(&walls)), origin, voxel_size }
    }

    fn placed(&self, position: Vec3, yaw: f32, scale: f32) -> LightVolume {
        LightVolume {
            grid: self.grid.clone(),
            origin: position + yaw_rotation(yaw) * self.origin * scale,
            yaw,
            voxel_size: self.voxel_size * scale,
        }
    }
}

/// Finds the volume that a point stands in.
#[derive(Default)]
struct VolumeIndex(FnvHashMap<[i32; 2], Vec<(LightVolumeId, Affine3A, Aabb)>>);

impl VolumeIndex {
    /// `transform` takes `bounds` into the world.
    fn insert(&mut self, id: LightVolumeId, bounds: Aabb, transform: Affine3A) {
        let Aabb { min, max } = bounds.transformed(transform);
        let ([left, top], [right, bottom]) = (cell_of(min), cell_of(max));
        for cell in (top..=bottom).flat_map(|z| (left..=right).map(move |x| [x, z])) {
            self.0.entry(cell).or_default().push((id, transform.inverse(), bounds));
        }
    }

    fn find(&self, point: Vec3) -> Option<LightVolumeId> {
        let mut near = self.0.get(&cell_of(point))?.iter();
        near.find(|(_, to_local, bounds)| bounds.contains(to_local.transform_point3(point)))
            .map(|it| it.0)
    }
}

fn cell_of(point: Vec3) -> [i32; 2] {
    (point.xz() / CELL_SIZE).floor().as_ivec2().to_array()
}
