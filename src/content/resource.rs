//! Props that give something: trees, rocks and wells.

use anyhow::Result;
use serde::Deserialize;

use super::{Content, DataFile};

/// The kind of tool that suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HarvestKind {
    Chop,
    Mine,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResourceNodeDef {
    pub models: Vec<String>,
    pub labour: HarvestKind,
    pub health: f32,
    /// `count` of them come out, evenly as its health goes.
    pub item: String,
    pub count: u16,
    /// The loot table that is rolled at the end.
    pub bonus: Option<String>,
    /// The model that stands in for it until it is back.
    pub remains: String,
    pub sound: String,
    pub end_sound: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResourceNodeCatalog {
    /// Models that can be drunk from.
    pub wells: Vec<String>,
    /// Models that fill the tank of a vehicle which stops by them.
    pub pumps: Vec<String>,
    resources: Vec<ResourceNodeDef>,
}

impl ResourceNodeCatalog {
    pub(super) fn read(file: &DataFile, content: &Content) -> Result<Self> {
        let all: Self = file.parse()?;
        for it in &all.resources {
            for model in it.models.iter().chain([&it.remains]).chain(&all.wells).chain(&all.pumps) {
                file.look_up("model", model, &content.models);
            }
            for sound in [&it.sound, &it.end_sound] {
                file.look_up("sound", sound, &content.sounds);
            }
            it.bonus.as_ref().and_then(|id| file.look_up("table", id, &content.loot));
            file.look_up_item(&it.item, content);
            file.check_range("health", it.health, 1.0..=1e5);
        }
        Ok(all)
    }

    pub fn find_by_model(&self, model: &str) -> Option<&ResourceNodeDef> {
        self.resources.iter().find(|it| it.models.iter().any(|id| id == model))
    }
}
