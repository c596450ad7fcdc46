//! Light volumes: grids that say how much of the sky's light reaches each place in a building, and from
//! where. They are kept in one atlas, and each instance names the volume that it stands in.

use std::sync::Arc;

use glam::{UVec3, Vec2, Vec3};

use super::graph::{FrameGraph, Uniform};
use super::shader::shader_struct;
use crate::base::yaw_rotation;

/// A grid has at most this many voxels along each axis. Its layers lie side by side in one row of the atlas.
pub const MAX_LIGHT_GRID: UVec3 = UVec3::new(64, 32, 64);
/// The atlas has this many rows. `lib/indoor.wgsl` has the same numbers.
pub const MAX_LIGHT_GRIDS: usize = 64;

/// A frame has at most this many volumes. With the open air they fill the largest uniform that every adapter has.
pub const MAX_LIGHT_VOLUMES: usize = 2047;

/// An index among a frame's `light_volumes`, counted from 1. The default is the open air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LightVolumeId(pub u32);

pub struct LightGrid {
    pub size: UVec3,
    /// X varies fastest, and then Z. The first three bytes are the mean direction to the light, about a
    /// half. The last is the square root of the light's mean over all directions.
    pub voxels: Vec<[u8; 4]>,
}

#[derive(Clone)]
pub struct LightVolume {
    pub grid: Arc<LightGrid>,
    /// The centre of the first voxel.
    pub origin: Vec3,
    pub yaw: f32,
    /// The side of a voxel, in metres.
    pub voxel_size: f32,
}

impl LightVolume {
    /// Whether none of the sky's light reaches `point`. Its own voxel may be dark only because a wall
    /// touches it, so those around it must be dark too.
    pub fn is_sealed_at(&self, point: Vec3) -> bool {
        let size = self.grid.size;
        let local = yaw_rotation(self.yaw).inverse() * (point - self.origin) / self.voxel_size;
        (0..27).map(|index| UVec3::new(index % 3, index / 3 % 3, index / 9)).all(|step| {
            let voxel = (local.round() + step.as_vec3() - 1.0).as_uvec3().min(size - 1);
            self.grid.voxels[((voxel.y * size.z + voxel.z) * size.x + voxel.x) as usize][3] == 0
        })
    }
}

shader_struct! {
    pub struct GpuLightVolume {
        origin: Vec3,
        /// This is 0 for the open air.
        voxels_per_metre: f32,
        /// The cosine and the sine of the yaw.
        turn: Vec2,
        row: f32,
        _padding: f32,
    }
}

/// Which grid each row of a viewport's atlas holds.
pub struct LightGridCache {
    rows: [Option<Arc<LightGrid>>; MAX_LIGHT_GRIDS],
    /// The frame must fill these rows.
    pub new_rows: Vec<(usize, Arc<LightGrid>)>,
    /// A shader reads the table as a uniform, which on a software adapter is far faster than a storage buffer.
    table: Box<[GpuLightVolume; MAX_LIGHT_VOLUMES + 1]>,
    volume_count: usize,
}

impl Default for LightGridCache {
    fn default() -> Self {
        Self {
            rows: [const { None }; MAX_LIGHT_GRIDS],
            new_rows: Vec::new(),
            table: Box::new([GpuLightVolume::default(); _]),
            volume_count: 0,
        }
    }
}

impl LightGridCache {
    pub fn uniform(&self, graph: &mut FrameGraph) -> Uniform {
        graph.partial_uniform(&self.table, 1 + self.volume_count)
    }

    /// A volume whose grid finds no row counts as the open air.
    pub fn update(&mut self, volumes: &[Option<LightVolume>]) {
        self.new_rows.clear();
        for row in &mut self.rows {
            row.take_if(|grid| !volumes.iter().flatten().any(|it| Arc::ptr_eq(&it.grid, grid)));
        }
        self.volume_count = volumes.len().min(MAX_LIGHT_VOLUMES);
        for (index, volume) in (1..=MAX_LIGHT_VOLUMES).zip(volumes) {
            let placed = volume.as_ref().and_then(|volume| {
                Some(GpuLightVolume {
                    row: self.row_of(&volume.grid)? as f32,
                    origin: volume.origin,
                    voxels_per_metre: volume.voxel_size.recip(),
                    turn: Vec2::from_angle(volume.yaw.to_radians()),
                    _padding: 0.0,
                })
            });
            self.table[index] = placed.unwrap_or_default();
        }
    }

    fn row_of(&mut self, grid: &Arc<LightGrid>) -> Option<usize> {
        let holds_it =
            |row: &Option<Arc<LightGrid>>| row.as_ref().is_some_and(|it| Arc::ptr_eq(it, grid));
        self.rows.iter().position(holds_it).or_else(|| {
            let free = self.rows.iter().position(Option::is_none)?;
            self.rows[free] = Some(grid.clone());
            self.new_rows.push((free, grid.clone()));
            Some(free)
        })
    }
}
