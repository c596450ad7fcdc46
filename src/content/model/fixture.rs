//! Fixtures: the parts of a building that a player can use. Each is a model of its own.

use glam::Affine3A;
use serde::Deserialize;

use crate::content::GridSize;

/// A model's `fixture` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FixtureDef {
    pub kind: FixtureKind,
    /// Players see this name.
    pub name: String,
    /// Only somebody who carries this item can open it.
    pub key: Option<String>,
    pub sound: Option<String>,
    /// A container with no loot table of its own takes that of its place.
    pub loot: Option<String>,
    #[serde(default = "default_size")]
    pub size: GridSize,
    /// Zombies break a door down with this much damage.
    #[serde(default = "default_health")]
    pub health: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FixtureKind {
    /// The hinge is the model's Y axis. The leaf lies along +X, and swings toward −Z.
    Door,
    Container,
    /// A step of the map's arc is carried out here.
    Station,
}

/// A fixture that another model includes.
#[derive(Clone, Debug)]
pub struct IncludedFixture {
    pub model: String,
    pub transform: Affine3A,
}

fn default_size() -> GridSize {
    GridSize(4, 3)
}

fn default_health() -> f32 {
    120.0
}
