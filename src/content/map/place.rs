//! Places: buildings that are added to a map once its ground, trees and rocks stand.
//!
//! A world stores only a seed, so a place changes none of those. Each of its props is an addition,
//! which a world leaves out if something that it had saved is in the way.

use glam::Vec2;
use serde::Deserialize;

use super::{PropInstance, PropPlacement, SiteZombieCounts};

/// A place's file. All its positions are relative to `at`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceDef {
    /// The id is the name of the place's file.
    #[serde(skip)]
    pub id: String,
    pub map: String,
    /// The map screen shows a place that has a name.
    pub name: Option<String>,
    pub at: Vec2,
    /// The place moves by up to this many metres, to level ground that the seed has left clear.
    #[serde(default)]
    pub search: f32,
    /// The loot points and containers of its models take this loot table.
    pub loot: Option<String>,
    #[serde(default)]
    pub props: Vec<PropPlacement>,
    #[serde(default)]
    pub refits: Vec<PropRefit>,
    #[serde(default)]
    pub zombies: SiteZombieCounts,
    #[serde(default)]
    pub raiders: Vec<RaiderPostDef>,
}

/// Another model for the map's own prop at `at`. The old one still decides where no tree grows.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropRefit {
    pub at: Vec2,
    pub model: String,
    /// The building has this loot table in place of the place's.
    pub loot: Option<String>,
}

impl PropRefit {
    /// A refit finds its prop within this many metres.
    pub const TOLERANCE: f32 = 0.1;
}

/// Where one raider stands guard.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RaiderPostDef {
    pub kind: String,
    pub at: Vec2,
    /// The floor is looked for from this many metres above the ground.
    #[serde(default)]
    pub height: f32,
    #[serde(default)]
    pub yaw: f32,
    /// The raider walks through these points and back to the post, again and again.
    #[serde(default)]
    pub patrol: Vec<Vec2>,
}

/// Names an addition in a saved world. It changes if the addition's model or position does.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct AdditionId(pub u32);

/// A prop that a place adds, or puts in the stead of one of the map's own.
#[derive(Clone, Debug)]
pub struct MapAddition {
    pub model: String,
    pub prop: PropInstance,
    /// A refit stands in for this model.
    pub replaces: Option<String>,
}

impl MapAddition {
    pub fn id(&self) -> AdditionId {
        let [x, z] = [self.prop.position.x, self.prop.position.z].map(|axis| (axis * 10.0).round());
        AdditionId(crc32fast::hash(format!("{} {} {}", self.model, x as i32, z as i32).as_bytes()))
    }
}
