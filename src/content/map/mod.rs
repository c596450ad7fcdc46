//! A map's definition, and the terrain and props that are generated from it and a seed.
//!
//! Generation uses only IEEE arithmetic and `libm`, so every machine makes the same layout. Saved
//! worlds depend on it: the order of operations and of random draws here must never change.

mod clearings;
mod course;
mod course_blocks;
mod fixture;
mod geometry;
mod height_sampler;
mod heightmap;
mod layout;
mod layout_builder;
mod noise;
mod paving;
mod place;
mod prop;
mod roads;
mod scatter;
mod site;
mod siting;
mod sky_occlusion;
mod terrain;
mod terrain_def;
mod terrain_generation;
mod trial;

pub use course::{CameraFocusZone, CourseBlock, CourseBlockKind, CourseDef, CourseEnemyKind};
pub(super) use course_blocks::course_block_model;
pub use fixture::{FixtureId, MapFixture};
pub use geometry::{GroundPolygon, GroundRect};
use glam::{Vec2, Vec3};
pub use heightmap::Heightmap;
pub use layout::MapLayout;
pub use place::{AdditionId, MapAddition, PlaceDef, PropRefit};
pub use prop::{PropId, PropInstance, PropPlacement};
use roads::RoadDef;
use scatter::PropScatterRule;
use serde::{Deserialize, Serialize};
pub use site::{MapSite, SiteZombieCounts};
pub use terrain::Terrain;
pub use terrain_def::{Lake, TerrainDef, WaterPool};
pub use trial::{TrialMarker, TrialSky, TrialStageDef, TrialTargetDef};

use super::data::default_factor;
use crate::base::{Aabb, TimeOfDay};
use crate::content::StoryDef;

/// A map's file. A `Vec2` in it is a position on the ground: X and Z.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapDef {
    pub name: String,
    #[serde(skip)]
    pub(super) is_from_mod: bool,
    pub gravity: f32,
    pub jump_height: f32,
    /// The time of day that a new world starts at. Without one it is noon, and time stands still.
    pub day_from: Option<ClockTime>,
    /// Hunger, thirst, harvesting, goals, and hordes by night.
    #[serde(default)]
    pub survival: bool,
    /// A map with a course is played from the side.
    pub course: Option<CourseDef>,
    /// There is always at least one spawn.
    pub spawns: Vec<SpawnPoint>,
    pub terrain: TerrainDef,
    #[serde(default)]
    pub sites: Vec<MapSite>,
    /// The files in `places/` that name this map, in the order of their ids.
    #[serde(skip)]
    pub places: Vec<PlaceDef>,
    /// The file in `stories/` that has this map's id.
    #[serde(skip)]
    pub story: Option<StoryDef>,
    pub chart: Option<MapScreenDef>,
    #[serde(default)]
    pub roads: Vec<RoadDef>,
    #[serde(default)]
    pub props: Vec<PropPlacement>,
    #[serde(default)]
    pub scatter: Vec<PropScatterRule>,
    /// Scatter that is only decoration, so only clients generate it.
    #[serde(default)]
    pub undergrowth: Vec<PropScatterRule>,
    #[serde(default)]
    pub plates: Vec<TargetPlateDef>,
    #[serde(default)]
    pub dummies: Vec<SpawnPoint>,
    /// Each lever switches between instant and flying bullets.
    #[serde(default)]
    pub levers: Vec<SpawnPoint>,
    #[serde(default)]
    pub trials: Vec<TrialStageDef>,
    #[serde(default)]
    pub vehicles: Vec<VehicleSpawn>,
    /// Loot points that are added to those in the sites' models.
    #[serde(default)]
    pub loot: Vec<LootPoint>,
    #[serde(default)]
    pub safezones: Vec<Safezone>,
    #[serde(default)]
    pub no_build: Vec<Aabb>,
    /// The route of the `fly` command. Heights are above the ground or the water.
    #[serde(default)]
    pub flight: Vec<Vec3>,
    /// A point for the camera to face during the flight. Without one it faces ahead.
    pub flight_subject: Option<Vec3>,
}

impl MapDef {
    pub fn site_at(&self, point: Vec2) -> Option<&MapSite> {
        self.sites.iter().find(|site| site.contains(point))
    }

    pub fn is_in_safezone(&self, point: Vec3) -> bool {
        self.safezones.iter().any(|zone| zone.bounds().contains(point))
    }

    /// Iterates over the props that are placed by hand, each with its site if it has one.
    pub fn placements(&self) -> impl Iterator<Item = (Option<&MapSite>, &PropPlacement)> {
        let in_sites = self
            .sites
            .iter()
            .flat_map(|site| site.props.iter().map(move |prop| (Some(site), prop)));
        self.props.iter().map(|prop| (None, prop)).chain(in_sites)
    }

    /// Whether a prop that is placed by hand stands at `point`.
    pub(super) fn has_prop_at(&self, point: Vec2) -> bool {
        self.placements().any(|(site, placement)| {
            let mut points = placement.positions(site.map_or(Vec2::ZERO, |site| site.at));
            points.any(|at| at.distance(point) < PropRefit::TOLERANCE)
        })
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
pub struct ClockTime(pub TimeOfDay);

impl TryFrom<String> for ClockTime {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        text.parse().map(Self)
    }
}

/// The square that the map screen shows in place of the whole terrain. `size` is its side, in metres.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapScreenDef {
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
    /// The fuel that it starts with, as a fraction of the tank.
    #[serde(default = "default_factor")]
    pub fuel: f32,
    /// In a story, nobody can get in until this item has been fitted.
    pub needs: Option<String>,
}

/// Where a player, a dummy or a lever stands, and which way it faces.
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
