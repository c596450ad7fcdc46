//! The `[terrain]` table of a map's file.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec2;
use serde::Deserialize;

use super::{GroundRect, Heightmap};
use crate::base::smoothstep;
use crate::content::SpannedTomlFile;

/// Noise moves a lake's shore by up to this many metres.
pub(super) const LAKE_NOISE_METRES: f32 = 12.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainDef {
    pub center: Vec2,
    /// The number of cells along each side. The type takes any integer, so that the range check
    /// reports a bad value and not serde.
    pub cells: i64,
    pub cell_size: f32,
    pub(super) shape: TerrainShape,
    pub sea_level: Option<f32>,
    #[serde(default)]
    pub lakes: Vec<Lake>,
    #[serde(default)]
    pub pools: Vec<WaterPool>,
}

impl TerrainDef {
    /// Reads the PNG that the shape names, if it is a heightmap.
    pub(in crate::content) fn read_heightmap(&mut self, map_file: &SpannedTomlFile) -> Result<()> {
        let TerrainShape::Heightmap { file, pixels, .. } = &mut self.shape else { return Ok(()) };
        let heightmap = map_file.decode_attachment(file, |_, bytes| Heightmap::decode(&bytes))?;
        *pixels = Some(Arc::new(heightmap));
        Ok(())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(super) enum TerrainShape {
    /// Ground at exactly height 0, ringed by a berm and then by hills.
    Basin { level: GroundRect, berm_height: f32, hill_height: f32 },
    /// The union of the `land` discs less the `bays`, with rolling ground of each disc's height.
    Island(IslandShape),
    /// A PNG beside the map's file, stretched over the whole terrain.
    Heightmap {
        file: String,
        black: f32,
        white: f32,
        #[serde(skip)]
        pixels: Option<Arc<Heightmap>>,
    },
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct IslandShape {
    pub land: Vec<TerrainDisc>,
    pub bays: Vec<TerrainDisc>,
    pub hills: Vec<TerrainDisc>,
    pub cliffs: Vec<TerrainDisc>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TerrainDisc {
    pub at: Vec2,
    pub radius: f32,
    #[serde(default)]
    pub height: f32,
}

impl TerrainDisc {
    /// The disc has its full height within the fraction `plateau` of its radius, and none at its edge.
    pub fn height_at(&self, point: Vec2, plateau: f32) -> f32 {
        self.height * smoothstep(self.radius, self.radius * plateau, self.at.distance(point))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lake {
    pub at: Vec2,
    pub(super) radius: f32,
    pub level: f32,
}

impl Lake {
    /// Returns the radius at which the banks are above the water all round.
    pub fn rim_radius(&self) -> f32 {
        self.radius + 2.0 * LAKE_NOISE_METRES
    }
}

/// A rectangular pit full of water. Its sides slope over one cell, for a model's deck to cover.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterPool {
    pub area: GroundRect,
    pub level: f32,
    pub depth: f32,
}
