//! What is played, and where.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::GameMode;
use crate::base::fold_name;
use crate::content::Content;
use crate::content::map::{AdditionId, MapLayout};

/// A mode on a map. A world file keeps each arena apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arena {
    pub mode: GameMode,
    pub map: String,
}

impl Arena {
    pub fn new(mode: GameMode, map: Option<&str>) -> Self {
        Self { mode, map: fold_name(map.unwrap_or(mode.default_map())) }
    }

    pub fn generate_layout(
        &self,
        content: &Content,
        seed: u64,
        left_out: &BTreeSet<AdditionId>,
    ) -> Result<MapLayout> {
        let map = &self.map;
        let is_a_course = content.map(&self.map)?.course.is_some();
        let is_side_on = self.mode.rules().is_side_on();
        ensure!(is_a_course || !is_side_on, "the map `{map}` has no `course`");
        ensure!(!is_a_course || is_side_on, "the map `{map}` is for the mode `course`");
        let has_stages = !content.map(map)?.trials.is_empty();
        ensure!(has_stages || !self.mode.rules().stages, "the map `{map}` has no `trials`");
        content.generate_layout(map, seed, left_out)
    }
}

impl From<GameMode> for Arena {
    fn from(mode: GameMode) -> Self {
        Self::new(mode, None)
    }
}

/// A world file stores an arena as `survival`, or on another map `survival:valley`.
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
