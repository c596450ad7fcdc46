//! The figures of each kind of zombie, and of the hordes. Distances are in metres, and speeds in metres a second.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumString, FromRepr, IntoStaticStr, VariantArray};

use super::map::ClockTime;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    FromRepr,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ZombieKind {
    Walker,
    Runner,
    Brute,
    Screamer,
    Spitter,
    Climber,
}

/// The contents of `zombies.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZombieCatalog {
    /// Every kind has an entry, under its name.
    pub(super) kinds: BTreeMap<String, ZombieDef>,
    pub hordes: HordeDef,
}

impl ZombieCatalog {
    pub fn of(&self, kind: ZombieKind) -> &ZombieDef {
        &self.kinds[<&str>::from(kind)]
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZombieDef {
    /// Each zombie wears one of these. There is at least one.
    pub models: Vec<String>,
    /// It makes this sound as it notices somebody, and all its other sounds at this pitch.
    pub cry: String,
    #[serde(default = "super::data::default_factor")]
    pub pitch: f32,
    pub health: f32,
    /// It starts a chase at this speed. A player walks at 4.5 and sprints at 7.
    pub speed: f32,
    /// It works up to this speed while it stays close behind its prey.
    pub rush_speed: Option<f32>,
    pub damage: f32,
    pub piece_damage: f32,
    /// A blow that lands holds the player for this long.
    #[serde(default)]
    pub grab_seconds: f32,
    /// A blow of this much damage staggers it fully.
    pub poise: f32,
    /// It sees somebody who stands in daylight from this far.
    pub sight: f32,
    pub xp: u16,
    /// It scales walls up to this height.
    #[serde(default)]
    pub climb_height: f32,
    pub scream: Option<ScreamDef>,
    pub spit: Option<SpitDef>,
}

/// A scream sets every zombie within `radius` on the screamer's prey.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScreamDef {
    pub radius: f32,
    pub windup_seconds: f32,
    pub rest_seconds: f32,
    pub sound: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpitDef {
    pub range: f32,
    pub damage: f32,
    pub windup_seconds: f32,
    pub rest_seconds: f32,
    pub sound: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HordeDef {
    pub waves: Vec<WaveDef>,
    /// Each night survived adds this many zombies to a wave, for up to `max_growth_nights`.
    pub growth_per_night: f32,
    pub max_growth_nights: u16,
    /// Each further player of a party draws this share of a wave of their own.
    pub companion_share: f32,
    pub mix: Vec<HordeMix>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaveDef {
    pub at: ClockTime,
    /// The wave has this many zombies on a player's first night.
    pub size: f32,
}

/// Each zombie whose number in its horde is a multiple of `every` is of this kind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HordeMix {
    pub kind: ZombieKind,
    pub every: u16,
    /// The kind joins hordes once their prey has survived this many nights.
    #[serde(default)]
    pub after_nights: u16,
}

impl HordeDef {
    /// `number` counts from 1.
    pub fn kind_of(&self, number: usize, nights: u16) -> ZombieKind {
        let fits =
            |mix: &&HordeMix| nights >= mix.after_nights && number.is_multiple_of(mix.every.into());
        self.mix.iter().find(fits).map_or(ZombieKind::Walker, |mix| mix.kind)
    }
}
