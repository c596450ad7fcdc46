//! Items, models, sounds and maps: read from `assets/` and from mods, checked once, and then trusted.

mod bone;
mod buildable;
mod checks;
mod data;
mod garment;
mod gun;
pub mod import;
mod item;
mod language;
mod loading;
mod loadout;
mod looks;
mod loot;
mod manifest;
pub mod map;
pub mod model;
mod palette;
mod picture;
mod recipe;
mod recording;
mod resource;
mod sound;
#[cfg(test)]
mod tests;
mod tools;
mod vehicle;
mod vision;

use std::collections::BTreeMap;

use anyhow::Result;
pub use bone::Bone;
pub use buildable::{Buildable, Role};
use data::Files;
pub use data::{DataFile, Problem, Problems, Source};
pub use garment::{Attire, Garment, Slot};
pub use gun::{FireMode, Gun, Posture};
pub use item::{Cells, ItemDef, Pouch, Reticle, Sight, Usage};
pub use language::Language;
pub use loadout::Loadout;
pub use looks::{Cosmetic, Drift, Hue, ItemSkin, Looks, Mythic, Style};
pub use loot::LootTable;
pub use manifest::Manifest;
use map::Map;
use model::Model;
pub use palette::{Palette, Surface};
pub use recipe::Recipe;
pub use recording::Recording;
pub use resource::{Labour, Resources};
#[cfg(all(test, feature = "client"))]
pub use sound::SAMPLE_RATE;
pub use sound::{Clip, Sound};
pub use tools::{Consumable, Damage, Grenade, Manner, Melee, MeleeMotion};
pub use vehicle::{Engine, VehicleDef, VehicleKind};
pub use vision::{Vision, VisionKind};

use crate::base::{Guid, text};

/// Every name that one file gives for another is known to exist.
#[derive(Debug, Default)]
pub struct Content {
    pub palette: Palette,
    pub models: BTreeMap<String, Model>,
    pub sounds: BTreeMap<String, Sound>,
    /// Never empty.
    pub loadouts: Vec<Loadout>,
    pub looks: Looks,
    pub loot: BTreeMap<String, LootTable>,
    /// At most one for each item.
    pub recipes: Vec<Recipe>,
    pub resources: Resources,
    pub vehicles: Vec<VehicleDef>,
    pub manifest: Manifest,
    maps: BTreeMap<String, Map>,
    items: BTreeMap<Guid, ItemDef>,
    /// The keys of `items`.
    guids: Vec<Guid>,
}

impl Content {
    pub fn recipe(&self, makes: Guid) -> Option<&Recipe> {
        self.recipes.iter().find(|it| it.makes == makes)
    }

    pub fn items(&self) -> impl Iterator<Item = &ItemDef> {
        self.items.values()
    }

    pub fn item(&self, guid: Guid) -> Option<&ItemDef> {
        self.items.get(&guid)
    }

    /// The GUID of the item that declares the legacy id that `guid` stands in for, or else `guid`.
    pub fn resolve(&self, guid: Guid) -> Guid {
        let declarer = |id: u16| self.items().find(|item| item.legacy_id == Some(id));
        guid.legacy_id().and_then(declarer).map_or(guid, |item| item.guid)
    }

    /// An item's place among all of them, which is shorter on the wire than its GUID.
    pub fn item_number(&self, guid: Guid) -> Option<usize> {
        self.guids.binary_search(&guid).ok()
    }

    pub fn item_numbered(&self, number: usize) -> Option<Guid> {
        self.guids.get(number).copied()
    }

    pub fn item_named(&self, id: &str) -> Result<&ItemDef> {
        self.items().find(|item| item.id == id).ok_or_else(|| {
            let mut known: Vec<&str> = self.items().map(|item| item.id.as_str()).collect();
            known.sort_unstable();
            text::unknown("item", id, known)
        })
    }

    pub fn gun(&self, guid: Guid) -> Option<&Gun> {
        self.item(guid)?.gun.as_ref()
    }

    pub fn usage(&self, guid: Guid) -> Option<Usage<'_>> {
        self.item(guid)?.usage()
    }

    pub fn melee(&self, guid: Guid) -> Option<&Melee> {
        self.item(guid)?.melee.as_ref()
    }

    pub fn sight(&self, guid: Guid) -> Option<&Sight> {
        self.item(guid)?.sight.as_ref()
    }

    pub fn buildable(&self, guid: Guid) -> Option<&Buildable> {
        self.item(guid)?.piece.as_ref()
    }

    pub fn garment(&self, guid: Guid) -> Option<&Garment> {
        self.item(guid)?.garment.as_ref()
    }

    pub fn vehicle(&self, kind: VehicleKind) -> Option<&VehicleDef> {
        self.vehicles.get(usize::from(kind.0))
    }

    pub fn vehicle_named(&self, id: &str) -> Result<VehicleKind> {
        let ids = || self.vehicles.iter().map(|it| it.id.as_str());
        let place =
            ids().position(|it| it == id).ok_or_else(|| text::unknown("vehicle", id, ids()))?;
        Ok(VehicleKind(place as u16))
    }

    pub fn map(&self, id: &str) -> Result<&Map> {
        self.maps.get(id).ok_or_else(|| text::unknown("map", id, self.maps.keys()))
    }

    /// With their ids.
    pub fn maps(&self) -> impl Iterator<Item = (&str, &Map)> {
        self.maps.iter().map(|(id, map)| (id.as_str(), map))
    }
}

#[cfg(test)]
impl Content {
    /// The built-in content, loaded once for all tests.
    pub fn shared() -> std::sync::Arc<Self> {
        use std::sync::{Arc, LazyLock};
        static SHARED: LazyLock<Arc<Content>> = LazyLock::new(|| {
            Arc::new(
                Content::load(&Source::base(crate::base::Folder::built_in_assets()), &[]).unwrap(),
            )
        });
        SHARED.clone()
    }

    pub fn guid(&self, id: &str) -> Guid {
        self.item_named(id).unwrap().guid
    }
}
