//! Props that yield something: trees, rocks, wells and fuel pumps.

use serde::Deserialize;

/// The kind of work that harvests a resource. A tool suits at most one kind.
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
    /// The node yields `count` of this item in all, in step with the health that it loses.
    pub item: String,
    pub count: u16,
    /// The loot table that is rolled when the node is used up.
    pub bonus: Option<String>,
    /// The model that replaces the node until it grows back.
    pub remains: String,
    pub sound: String,
    pub end_sound: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResourceNodeCatalog {
    /// The models of props that players can drink from.
    pub wells: Vec<String>,
    /// The models of props that refuel a vehicle which stops beside them.
    pub pumps: Vec<String>,
    pub(super) resources: Vec<ResourceNodeDef>,
}

impl ResourceNodeCatalog {
    pub fn find_by_model(&self, model: &str) -> Option<&ResourceNodeDef> {
        self.resources.iter().find(|resource| resource.models.iter().any(|id| id == model))
    }
}
