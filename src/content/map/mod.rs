//! A map's file, and the terrain and props that it and a seed lay out.

mod layout;
mod terrain;

use glam::{Vec2, Vec3};
pub use layout::{Layout, Prop};
use serde::Deserialize;
pub use terrain::Terrain;

use super::item::unchanged;

/// Places on the ground are pairs of X and Z.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    pub gravity: f32,
    pub jump_height: f32,
    pub spawn: Vec3,
    pub terrain: Landform,
    pub props: Vec<Placement>,
    pub scatter: Vec<Scatter>,
    pub plates: Vec<Plate>,
    pub dummies: Vec<Dummy>,
    pub pickups: Vec<Pickup>,
}

/// Level ground, ringed by a berm and then by hills.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landform {
    center: Vec2,
    /// Along each side.
    pub cells: u16,
    pub cell_size: f32,
    /// Exactly at height 0.
    level: Area,
    berm_height: f32,
    hill_height: f32,
}

/// The least X and Z, then the greatest.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Area([f32; 4]);

impl Area {
    fn corners(self) -> (Vec2, Vec2) {
        (Vec2::from_slice(&self.0[..2]), Vec2::from_slice(&self.0[2..]))
    }

    /// Zero inside.
    fn distance(self, point: Vec2) -> f32 {
        let (min, max) = self.corners();
        (min - point).max(point - max).max(Vec2::ZERO).length()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    pub model: String,
    at: Vec2,
    /// Above the ground.
    #[serde(default)]
    height: f32,
    #[serde(default)]
    yaw: f32,
    #[serde(default = "unchanged")]
    pub scale: f32,
    /// Makes a row: how many, and the step from one to the next.
    row: Option<(u16, Vec2)>,
}

/// Props strewn at random.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scatter {
    pub models: Vec<String>,
    area: Area,
    #[serde(default)]
    keep_out: Vec<Area>,
    /// How many places are tried.
    count: u16,
    pub scale: [f32; 2],
    /// Only where the terrain's woodedness, from −1 to 1, is in this range.
    woods: Option<[f32; 2]>,
}

/// A steel disc that hangs in a frame and faces +Z.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plate {
    pub at: Vec2,
    pub diameter: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dummy {
    pub at: Vec2,
    pub yaw: f32,
}

/// An item on show, of which anyone may take a copy.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pickup {
    pub item: String,
    /// For a gun: the sight that it comes with.
    pub sight: Option<String>,
    pub at: Vec3,
    pub yaw: f32,
    /// Half the size of the box that the player must look at.
    pub extent: Vec3,
}
