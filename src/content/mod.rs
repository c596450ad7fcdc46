//! Items, models, sounds and maps: read from `assets/` and from mods, checked once, and then trusted.

mod appearance;
mod audio_file;
mod bone;
mod checks;
mod data;
mod garment;
mod gun;
mod held_items;
mod image_file;
pub mod import;
mod item;
mod language;
mod loading;
mod loadout;
mod loot;
mod manifest;
pub mod map;
pub mod model;
mod palette;
mod piece;
mod recipe;
mod resource;
mod sound;
#[cfg(test)]
mod tests;
mod vehicle;
mod vision;

use std::collections::BTreeMap;

use anyhow::Result;
pub use appearance::{
    AppearanceCatalog, AppearanceColor, CosmeticDef, CosmeticParticleEffect, HeadStyleOption,
    ItemSkinDef, ParticleDrift,
};
pub use audio_file::DecodedAudio;
pub use bone::Bone;
use data::DataFilesById;
pub use data::{ContentSource, DataFile, DataProblem, ProblemCollector};
pub use garment::{ClothingSlot, GarmentDef, WornModel};
pub use gun::{FireMode, FiringPosture, GunDef};
pub use held_items::{
    ConsumableDef, ConsumeAnimation, GrenadeDef, HitZoneDamage, MeleeDef, MeleeMotion,
};
pub use item::{GridSize, HeldItemCategory, ItemDef, ItemUsage, ReticleStyle, SightDef};
pub use language::StringTable;
pub use loadout::Loadout;
pub use loot::LootTable;
pub use manifest::ContentManifest;
use map::MapDef;
use model::Model;
pub use palette::{Palette, SurfaceKind};
pub use piece::{PieceDef, PieceRole};
pub use recipe::CraftingRecipe;
pub use resource::{HarvestKind, ResourceNodeCatalog};
#[cfg(all(test, feature = "client"))]
pub use sound::SAMPLE_RATE;
pub use sound::{AudioClip, SoundDef};
pub use vehicle::{VehicleDef, VehicleDefId, VehicleEngineKind};
pub use vision::{VisionEffect, VisionEffectKind};

use crate::base::{Guid, text};

/// Every name that one file gives for another is known to exist.
#[derive(Debug, Default)]
pub struct Content {
    pub palette: Palette,
    pub models: BTreeMap<String, Model>,
    pub sounds: BTreeMap<String, SoundDef>,
    /// Never empty.
    pub loadouts: Vec<Loadout>,
    pub appearance: AppearanceCatalog,
    pub loot: BTreeMap<String, LootTable>,
    /// At most one for each item.
    pub recipes: Vec<CraftingRecipe>,
    pub resources: ResourceNodeCatalog,
    pub vehicles: Vec<VehicleDef>,
    pub manifest: ContentManifest,
    maps: BTreeMap<String, MapDef>,
    items: BTreeMap<Guid, ItemDef>,
    /// The keys of `items`.
    guids: Vec<Guid>,
}

impl Content {
    pub fn recipe(&self, makes: Guid) -> Option<&CraftingRecipe> {
        self.recipes.iter().find(|it| it.output == makes)
    }

    pub fn items(&self) -> impl Iterator<Item = &ItemDef> {
        self.items.values()
    }

    pub fn item(&self, guid: Guid) -> Option<&ItemDef> {
        self.items.get(&guid)
    }

    /// The GUID of the item that declares the legacy id that `guid` stands in for, or else `guid`.
    pub fn resolve_legacy_guid(&self, guid: Guid) -> Guid {
        let declarer = |id: u16| self.items().find(|item| item.legacy_id == Some(id));
        guid.legacy_id().and_then(declarer).map_or(guid, |item| item.guid)
    }

    /// An item's place among all of them, which is shorter on the wire than its GUID.
    pub fn item_index(&self, guid: Guid) -> Option<usize> {
        self.guids.binary_search(&guid).ok()
    }

    pub fn item_at_index(&self, number: usize) -> Option<Guid> {
        self.guids.get(number).copied()
    }

    pub fn item_named(&self, id: &str) -> Result<&ItemDef> {
        self.items().find(|item| item.id == id).ok_or_else(|| {
            let mut known: Vec<&str> = self.items().map(|item| item.id.as_str()).collect();
            known.sort_unstable();
            text::unknown("item", id, known)
        })
    }

    pub fn gun(&self, guid: Guid) -> Option<&GunDef> {
        self.item(guid)?.gun.as_ref()
    }

    pub fn usage(&self, guid: Guid) -> Option<ItemUsage<'_>> {
        self.item(guid)?.usage()
    }

    pub fn melee(&self, guid: Guid) -> Option<&MeleeDef> {
        self.item(guid)?.melee.as_ref()
    }

    pub fn sight(&self, guid: Guid) -> Option<&SightDef> {
        self.item(guid)?.sight.as_ref()
    }

    pub fn piece(&self, guid: Guid) -> Option<&PieceDef> {
        self.item(guid)?.piece.as_ref()
    }

    pub fn garment(&self, guid: Guid) -> Option<&GarmentDef> {
        self.item(guid)?.garment.as_ref()
    }

    pub fn vehicle(&self, kind: VehicleDefId) -> Option<&VehicleDef> {
        self.vehicles.get(usize::from(kind.0))
    }

    pub fn vehicle_named(&self, id: &str) -> Result<VehicleDefId> {
        let ids = || self.vehicles.iter().map(|it| it.id.as_str());
        let place =
            ids().position(|it| it == id).ok_or_else(|| text::unknown("vehicle", id, ids()))?;
        Ok(VehicleDefId(place as u16))
    }

    pub fn map(&self, id: &str) -> Result<&MapDef> {
        self.maps.get(id).ok_or_else(|| text::unknown("map", id, self.maps.keys()))
    }

    /// With their ids.
    pub fn maps(&self) -> impl Iterator<Item = (&str, &MapDef)> {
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
                Content::load(
                    &ContentSource::base(crate::base::AssetFolder::built_in_assets()),
                    &[],
                )
                .unwrap(),
            )
        });
        SHARED.clone()
    }

    pub fn guid(&self, id: &str) -> Guid {
        self.item_named(id).unwrap().guid
    }
}
