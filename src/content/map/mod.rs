//! A map's file, and the terrain and props that it and a seed lay out.
//!
//! Only IEEE arithmetic and `libm` go into a layout, so every machine makes the same one.

mod clearings;
mod course;
mod heightmap;
mod layout;
mod paving;
mod roads;
mod scatter;
mod sky_occlusion;
mod terrain;
mod terrain_def;

pub use course::{CameraFocusZone, CourseBlock, CourseBlockKind, CourseDef, CourseEnemyKind};
use glam::{Vec2, Vec3};
pub use heightmap::Heightmap;
pub use layout::{MapLayout, PropId, PropInstance};
pub use paving::{GroundPolygon, PavingDef};
use roads::RoadDef;
use scatter::PropScatterRule;
use serde::{Deserialize, Serialize};
pub use terrain::Terrain;
pub use terrain_def::{Lake, TerrainDef, WaterPool};

use super::item::default_factor;
use crate::base::{Aabb, TimeOfDay};

/// Places on the ground are pairs of X and Z.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapDef {
    pub name: String,
    pub gravity: f32,
    pub jump_height: f32,
    /// When the day starts. With none it is noon, and time stands still.
    pub day_from: Option<MapStartTime>,
    /// Hunger, thirst, harvesting, goals, and hordes by night.
    #[serde(default)]
    pub survival: bool,
    /// With one, it is played from the side.
    pub course: Option<CourseDef>,
    /// Never empty.
    pub spawns: Vec<SpawnPoint>,
    pub terrain: TerrainDef,
    #[serde(default)]
    pub sites: Vec<MapSite>,
    pub chart: Option<MapScreenView>,
    #[serde(default)]
    pub roads: Vec<RoadDef>,
    #[serde(default)]
    pub props: Vec<PropPlacement>,
    #[serde(default)]
    pub scatter: Vec<PropScatterRule>,
    /// Scatter that only the picture needs.
    #[serde(default)]
    pub undergrowth: Vec<PropScatterRule>,
    #[serde(default)]
    pub plates: Vec<TargetPlateDef>,
    #[serde(default)]
    pub dummies: Vec<SpawnPoint>,
    #[serde(default)]
    pub vehicles: Vec<VehicleSpawn>,
    /// Besides those that the sites' models bring.
    #[serde(default)]
    pub loot: Vec<LootPoint>,
    #[serde(default)]
    pub safezones: Vec<Safezone>,
    #[serde(default)]
    pub no_build: Vec<Aabb>,
    /// The route of the `fly` command. Heights are above the ground or the water.
    #[serde(default)]
    pub flight: Vec<Vec3>,
    /// What the camera looks at all the way, if not ahead.
    pub flight_subject: Option<Vec3>,
}

impl MapDef {
    pub fn site_at(&self, point: Vec2) -> Option<&MapSite> {
        self.sites.iter().find(|site| site.distance(point) <= 0.0)
    }

    pub fn is_in_safezone(&self, point: Vec3) -> bool {
        self.safezones.iter().any(|zone| zone.bounds().contains(point))
    }

    /// Each prop that is placed by hand, with its site if it has one.
    pub fn placements(&self) -> impl Iterator<Item = (Option<&MapSite>, &PropPlacement)> {
        let in_sites =
            self.sites.iter().flat_map(|site| site.props.iter().map(move |it| (Some(site), it)));
        self.props.iter().map(|it| (None, it)).chain(in_sites)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Safezone {
    pub min: Vec3,
    pub max: Vec3,
    #[serde(default)]
    pub allows_building: bool,
}

impl Safezone {
    pub fn bounds(self) -> Aabb {
        Aabb { min: self.min, max: self.max }
    }
}

/// A time of day, written as `"HH:MM"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct MapStartTime(pub TimeOfDay);

impl TryFrom<String> for MapStartTime {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        text.parse().map(Self)
    }
}

/// The least X and Z, then the greatest.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct GroundRect([f32; 4]);

impl GroundRect {
    pub fn corners(self) -> (Vec2, Vec2) {
        (Vec2::from_slice(&self.0[..2]), Vec2::from_slice(&self.0[2..]))
    }

    fn contains(self, point: Vec2) -> bool {
        self.distance(point) == 0.0
    }

    /// Zero inside.
    fn distance(self, point: Vec2) -> f32 {
        let (min, max) = self.corners();
        (min - point).max(point - max).max(Vec2::ZERO).length()
    }
}

/// A named place on levelled ground. Its props and paving are placed from `at`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapSite {
    pub name: String,
    pub at: Vec2,
    pub radius: f32,
    /// Draws it out by this much to each side, as for a runway.
    #[serde(default)]
    stretch: Vec2,
    height: Option<f32>,
    /// The table for the loot points of its models.
    pub loot: Option<String>,
    #[serde(default)]
    pub zombies: ZombiePopulation,
    #[serde(default)]
    pub paving: Vec<PavingDef>,
    #[serde(default)]
    props: Vec<PropPlacement>,
}

/// What the map screen shows, in place of the whole terrain: a square, `size` metres a side.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapScreenView {
    pub center: Vec2,
    pub size: f32,
    #[serde(default)]
    pub marks: Vec<MapLabel>,
}

/// A named place that, unlike a site, changes nothing on the ground.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapLabel {
    pub name: String,
    pub at: Vec2,
}

/// How many zombies of each kind a site keeps.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ZombiePopulation {
    pub walkers: u8,
    pub runners: u8,
    pub brutes: u8,
}

impl MapSite {
    /// From its edge. Negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        let ends = [self.at - self.stretch, self.at + self.stretch];
        point.distance(ends[0].lerp(ends[1], closest_fraction(ends, point))) - self.radius
    }
}

/// How far from one end of a line to the other its nearest place to `point` is, from 0 to 1.
fn closest_fraction([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON)).clamp(0.0, 1.0)
}

/// How many, and the step from one to the next.
#[derive(Clone, Copy, Debug, Deserialize)]
struct PlacementRepeat(u16, Vec2);

impl PlacementRepeat {
    fn positions(row: Option<Self>, first: Vec2) -> impl Iterator<Item = Vec2> {
        let Self(count, step) = row.unwrap_or(Self(1, Vec2::ZERO));
        (0..count).map(move |index| first + step * f32::from(index))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropPlacement {
    pub model: String,
    at: Vec2,
    /// Above the ground.
    #[serde(default)]
    height: f32,
    /// `height` is above the water instead.
    #[serde(default)]
    afloat: bool,
    #[serde(default)]
    yaw: f32,
    #[serde(default = "default_factor")]
    pub scale: f32,
    row: Option<PlacementRepeat>,
}

/// A steel disc that hangs in a frame and faces +Z.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TargetPlateDef {
    pub at: Vec2,
    pub diameter: f32,
}

/// Where a vehicle starts, and comes back after it is wrecked.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleSpawn {
    pub kind: String,
    pub at: Vec2,
    pub yaw: f32,
    /// A share of the tank.
    #[serde(default = "default_factor")]
    pub fuel: f32,
}

/// Where somebody stands, and which way they face.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpawnPoint {
    pub at: Vec2,
    pub yaw: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LootPoint {
    pub at: Vec3,
    pub table: String,
}

#[cfg(test)]
mod tests;
