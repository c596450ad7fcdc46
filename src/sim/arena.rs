//! What is played, and where.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::base::fold_name;
use crate::content::Content;
use crate::content::map::MapLayout;

/// A way to play.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum GameMode {
    Range,
    Survival,
    Skirmish,
    Course,
}

impl GameMode {
    const ALL: [Self; 4] = [Self::Range, Self::Survival, Self::Skirmish, Self::Course];

    /// The one that it has unless another is chosen.
    pub fn default_map(self) -> &'static str {
        match self {
            Self::Range => "range",
            Self::Survival => "island",
            Self::Skirmish => "depot",
            Self::Course => "course",
        }
    }

    /// The ids and names of the maps that mods have added, and that it can be played on.
    pub fn added_maps(self, content: &Content) -> impl Iterator<Item = (&str, &str)> {
        let added =
            content.maps().filter(|(id, _)| Self::ALL.iter().all(|it| it.default_map() != *id));
        let suited = added.filter(move |(_, map)| map.course.is_some() == (self == Self::Course));
        suited.map(|(id, map)| (id, map.name.as_str()))
    }
}

/// A mode on a map. A world's file keeps each apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arena {
    pub mode: GameMode,
    pub map: String,
}

impl Arena {
    pub fn new(mode: GameMode, map: Option<&str>) -> Self {
        Self { mode, map: fold_name(map.unwrap_or(mode.default_map())) }
    }

    pub fn generate_layout(&self, content: &Content, seed: u64) -> Result<MapLayout> {
        let map = &self.map;
        let is_a_course = content.map(&self.map)?.course.is_some();
        ensure!(is_a_course || self.mode != GameMode::Course, "the map `{map}` has no `course`");
        ensure!(
            !is_a_course || self.mode == GameMode::Course,
            "the map `{map}` is for the mode `course`"
        );
        content.generate_layout(map, seed)
    }
}

impl From<GameMode> for Arena {
    fn from(mode: GameMode) -> Self {
        Self::new(mode, None)
    }
}

/// As a world's file has it: `survival`, or on another map `survival:valley`.
impl fmt::Display for Arena {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { mode, map } = self;
        if map == mode.default_map() { mode.fmt(out) } else { write!(out, "{mode}:{map}") }
    }
}

impl FromStr for Arena {
    type Err = strum::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (mode, map) =
            text.split_once(':').map_or((text, None), |(mode, map)| (mode, Some(map)));
        Ok(Self::new(mode.parse()?, map))
    }
}
