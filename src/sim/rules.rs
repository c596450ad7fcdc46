use anyhow::Result;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::base::text;

/// A way to play, with its own map.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    Range,
    Survival,
    Skirmish,
}

impl Mode {
    pub fn map(self) -> &'static str {
        match self {
            Self::Range => "range",
            Self::Survival => "island",
            Self::Skirmish => "depot",
        }
    }
}

/// What the server decides for everyone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub scope_overlay: ScopeOverlay,
    pub camera: CameraRule,
    /// Otherwise the third-person camera looks over the head.
    pub shoulder_camera: bool,
    /// Real minutes for a day and a night, on a map that has them. 0 stops the clock.
    pub day_minutes: f32,
    /// Shots and blows are judged against what the attacker saw.
    pub rewind: bool,
    /// Whether a death by another player's hand takes the clothes, and whether any other does.
    pub lose_clothes_pvp: bool,
    pub lose_clothes_pve: bool,
    /// Pieces that nothing holds up any more fall.
    pub collapse: bool,
    /// How often a world that has a file is saved. With 0 it is saved only when asked, and at the end.
    pub autosave_seconds: f32,
    /// The rest are for a skirmish alone.
    pub teams: bool,
    pub friendly_fire: bool,
    /// Bots take those of these places that no player does.
    pub places: u8,
    /// The kills with which a player or a team wins. With 0 there is no limit, here or to the time.
    pub kill_limit: u16,
    pub match_minutes: f32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            scope_overlay: ScopeOverlay::Off,
            camera: CameraRule::Both,
            shoulder_camera: true,
            day_minutes: 48.0,
            rewind: true,
            lose_clothes_pvp: true,
            lose_clothes_pve: true,
            collapse: true,
            autosave_seconds: 30.0,
            teams: false,
            friendly_fire: false,
            places: 8,
            kill_limit: 25,
            match_minutes: 10.0,
        }
    }
}

/// Which scope modes are replaced by the flat overlay, around which nobody can see.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum ScopeOverlay {
    #[default]
    Off,
    Single,
    All,
}

/// The views that players may have.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum CameraRule {
    First,
    Third,
    Both,
    /// Third person only while driving.
    Vehicle,
}

impl CameraRule {
    /// Whether somebody on foot is in third person, given whether they want to be.
    pub fn is_third_person(self, is_wanted: bool) -> bool {
        match self {
            Self::First | Self::Vehicle => false,
            Self::Third => true,
            Self::Both => is_wanted,
        }
    }
}

const CAMERA: &str = "rules.camera";
const SHOULDER_CAMERA: &str = "rules.shoulder_camera";
const SCOPE_OVERLAY: &str = "rules.scope_overlay";
const DAY_MINUTES: &str = "rules.day_minutes";
const REWIND: &str = "rules.rewind";
const LOSE_CLOTHES_PVP: &str = "rules.lose_clothes_pvp";
const LOSE_CLOTHES_PVE: &str = "rules.lose_clothes_pve";
const COLLAPSE: &str = "rules.collapse";
const AUTOSAVE_SECONDS: &str = "rules.autosave_seconds";
const TEAMS: &str = "rules.teams";
const FRIENDLY_FIRE: &str = "rules.friendly_fire";
const PLACES: &str = "rules.places";
const KILL_LIMIT: &str = "rules.kill_limit";
const MATCH_MINUTES: &str = "rules.match_minutes";

impl Rules {
    pub const KEYS: [&str; 14] = [
        CAMERA,
        SHOULDER_CAMERA,
        SCOPE_OVERLAY,
        DAY_MINUTES,
        REWIND,
        LOSE_CLOTHES_PVP,
        LOSE_CLOTHES_PVE,
        COLLAPSE,
        AUTOSAVE_SECONDS,
        TEAMS,
        FRIENDLY_FIRE,
        PLACES,
        KILL_LIMIT,
        MATCH_MINUTES,
    ];

    /// As JSON.
    pub fn get(&self, key: &str) -> Result<String> {
        match key {
            CAMERA => Ok(format!("\"{}\"", self.camera)),
            SHOULDER_CAMERA => Ok(self.shoulder_camera.to_string()),
            SCOPE_OVERLAY => Ok(format!("\"{}\"", self.scope_overlay)),
            DAY_MINUTES => Ok(serde_json::to_string(&self.day_minutes)?),
            REWIND => Ok(self.rewind.to_string()),
            LOSE_CLOTHES_PVP => Ok(self.lose_clothes_pvp.to_string()),
            LOSE_CLOTHES_PVE => Ok(self.lose_clothes_pve.to_string()),
            COLLAPSE => Ok(self.collapse.to_string()),
            AUTOSAVE_SECONDS => Ok(serde_json::to_string(&self.autosave_seconds)?),
            TEAMS => Ok(self.teams.to_string()),
            FRIENDLY_FIRE => Ok(self.friendly_fire.to_string()),
            PLACES => Ok(self.places.to_string()),
            KILL_LIMIT => Ok(self.kill_limit.to_string()),
            MATCH_MINUTES => Ok(serde_json::to_string(&self.match_minutes)?),
            _ => Err(text::unknown("rule", key, Self::KEYS)),
        }
    }

    pub fn set(&mut self, key: &str, word: &str) -> Result<()> {
        match key {
            CAMERA => self.camera = text::choice(key, word)?,
            SHOULDER_CAMERA => self.shoulder_camera = text::switch(key, word)?,
            SCOPE_OVERLAY => self.scope_overlay = text::choice(key, word)?,
            DAY_MINUTES => self.day_minutes = text::number(key, word, 0.0..=1440.0)?,
            REWIND => self.rewind = text::switch(key, word)?,
            LOSE_CLOTHES_PVP => self.lose_clothes_pvp = text::switch(key, word)?,
            LOSE_CLOTHES_PVE => self.lose_clothes_pve = text::switch(key, word)?,
            COLLAPSE => self.collapse = text::switch(key, word)?,
            AUTOSAVE_SECONDS => self.autosave_seconds = text::number(key, word, 0.0..=86_400.0)?,
            TEAMS => self.teams = text::switch(key, word)?,
            FRIENDLY_FIRE => self.friendly_fire = text::switch(key, word)?,
            PLACES => self.places = text::number(key, word, 0..=32)?,
            KILL_LIMIT => self.kill_limit = text::number(key, word, 0..=10_000)?,
            MATCH_MINUTES => self.match_minutes = text::number(key, word, 0.0..=1000.0)?,
            _ => return Err(text::unknown("rule", key, Self::KEYS)),
        }
        Ok(())
    }

    pub fn choices(key: &str) -> &'static [&'static str] {
        match key {
            CAMERA => CameraRule::VARIANTS,
            SHOULDER_CAMERA | COLLAPSE | REWIND | LOSE_CLOTHES_PVP | LOSE_CLOTHES_PVE | TEAMS
            | FRIENDLY_FIRE => &["on", "off"],
            SCOPE_OVERLAY => ScopeOverlay::VARIANTS,
            _ => &[],
        }
    }
}
