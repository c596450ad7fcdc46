//! Game data: items, models, sounds and maps. It is read from `assets/` and from mods, checked
//! once, and then trusted.
//!
//! `data` reads TOML files and collects their problems. The definitions (`item`, `model`, `map` and
//! the rest) build on that, and `Content` holds them all. Only `loading` checks one against another.

mod appearance;
mod audio_clip;
mod audio_file;
mod bone;
mod creature;
mod data;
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
mod puppet;
mod raider;
mod recipe;
mod resource;
mod reticle;
mod rig;
mod sound;
mod story;
#[cfg(test)]
mod tests;
mod vehicle;
mod zombie;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
pub use appearance::{
    AppearanceCatalog, AppearanceColor, CosmeticDef, CosmeticParticleEffect, HeadStyleOption,
    ItemSkinDef, ParticleDrift,
};
pub use audio_clip::AudioClip;
pub use audio_file::DecodedAudio;
pub use bone::{Bone, BoneChain, PersonJoint, SkinJoint};
pub use creature::{CreatureDef, CreatureDefId, CreatureKind, CreatureMotion, GaitClip, HitBox};
pub use data::{ContentSource, DataProblem, ProblemCollector, SpannedTomlFile};
pub use item::{
    AccessoryDef, ClothingSlot, ConsumableDef, ConsumeAnimation, DragFunction, FireMode,
    FiringPosture, FocalPlane, GarmentDef, GrenadeDef, GridSize, GunDef, GunLampDef,
    HeldItemCategory, HitZoneDamage, ItemDef, ItemUsage, MeleeDef, MeleeMotion, PieceDef,
    PieceRole, RoundDef, SightDef, SuppressorDef, ViewerDef, VisionEffect, VisionEffectKind,
    WornModel,
};
pub use language::StringTable;
pub use loadout::Loadout;
pub use loot::LootTable;
pub use manifest::ContentManifest;
use map::{AdditionId, MapDef, MapLayout};
use model::Model;
pub use palette::{Palette, SurfaceKind};
pub use raider::RaiderDef;
pub use recipe::CraftingRecipe;
pub use resource::{HarvestKind, ResourceNodeCatalog};
pub use reticle::{ReticleArm, ReticleDef, ReticleScale};
pub use rig::{
    AnimationChannel, AnimationClip, ChannelProperty, KeyInterpolation, NodePose, Rig, RigJoint,
    RigNode,
};
#[cfg(all(test, feature = "client"))]
pub use sound::SAMPLE_RATE;
pub use sound::SoundDef;
pub use story::{SiegeDef, StoryDef, StoryStepDef};
pub use vehicle::{VehicleClass, VehicleDef, VehicleDefId};
pub use zombie::{ZombieCatalog, ZombieDef, ZombieKind};

use crate::base::{Guid, Rng, text};

/// A creature's id has ten bits on the wire.
const MAX_CREATURES: usize = 1000;

/// All the game data. Every id that one definition gives for another is known to exist.
#[derive(Debug, Default)]
pub struct Content {
    pub palette: Palette,
    pub models: BTreeMap<String, Model>,
    pub sounds: BTreeMap<String, SoundDef>,
    pub reticles: BTreeMap<String, ReticleDef>,
    /// There is always at least one loadout.
    pub loadouts: Vec<Loadout>,
    pub appearance: AppearanceCatalog,
    pub loot: BTreeMap<String, LootTable>,
    /// Each item has at most one recipe.
    pub recipes: Vec<CraftingRecipe>,
    pub resources: ResourceNodeCatalog,
    pub vehicles: Vec<VehicleDef>,
    pub creatures: Vec<CreatureDef>,
    pub zombies: ZombieCatalog,
    pub raiders: BTreeMap<String, RaiderDef>,
    pub manifest: ContentManifest,
    maps: BTreeMap<String, MapDef>,
    items: BTreeMap<Guid, ItemDef>,
    /// The keys of `items` in order, for looking an item up by its index.
    guids: Vec<Guid>,
}

impl Content {
    pub fn recipe(&self, output: Guid) -> Option<&CraftingRecipe> {
        self.recipes.iter().find(|recipe| recipe.output == output)
    }

    /// Rolls the loot table `table` once, with its chance multiplied by `chance_factor`. Returns the
    /// item that is found, and how many.
    pub fn roll_loot(
        &self,
        table: &str,
        chance_factor: f32,
        rng: &mut Rng,
    ) -> Option<(&ItemDef, u16)> {
        let (id, count) = self.loot.get(table)?.roll(chance_factor, rng)?;
        Some((self.item_named(id).ok()?, count))
    }

    /// Lists what the loot table `table` always holds, with the count of each.
    pub fn certain_loot(&self, table: &str) -> impl Iterator<Item = (&ItemDef, u16)> + use<'_> {
        let always = self.loot.get(table).into_iter().flat_map(|table| &table.always);
        always.filter_map(|(id, count)| Some((self.item_named(id).ok()?, *count)))
    }

    /// Returns all that one search of `table` finds: what it always holds, and then each of its rolls.
    pub fn find_loot(
        &self,
        table: &str,
        chance_factor: f32,
        rng: &mut Rng,
    ) -> Vec<(&ItemDef, u16)> {
        let rolls = self.loot.get(table).map_or(0, |table| table.rolls);
        let rolled = (0..rolls).filter_map(|_| self.roll_loot(table, chance_factor, rng));
        self.certain_loot(table).chain(rolled).collect()
    }

    pub fn items(&self) -> impl Iterator<Item = &ItemDef> {
        self.items.values()
    }

    pub fn item(&self, guid: Guid) -> Option<&ItemDef> {
        self.items.get(&guid)
    }

    /// If `guid` stands in for a legacy id that an item declares, returns that item's GUID.
    /// Otherwise it returns `guid`.
    pub fn resolve_legacy_guid(&self, guid: Guid) -> Guid {
        let Some(id) = guid.legacy_id() else { return guid };
        self.items().find(|item| item.legacy_id == Some(id)).map_or(guid, |item| item.guid)
    }

    /// Returns the item's index in GUID order, which is shorter on the wire than the GUID.
    pub fn item_index(&self, guid: Guid) -> Option<usize> {
        self.guids.binary_search(&guid).ok()
    }

    pub fn item_at_index(&self, index: usize) -> Option<Guid> {
        self.guids.get(index).copied()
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

    pub fn suppressor(&self, guid: Guid) -> Option<&SuppressorDef> {
        self.item(guid)?.accessory.as_ref()?.suppressor.as_ref()
    }

    pub fn gun_lamp(&self, guid: Guid) -> Option<&GunLampDef> {
        self.item(guid)?.accessory.as_ref()?.lamp.as_ref()
    }

    pub fn piece(&self, guid: Guid) -> Option<&PieceDef> {
        self.item(guid)?.piece.as_ref()
    }

    pub fn garment(&self, guid: Guid) -> Option<&GarmentDef> {
        self.item(guid)?.garment.as_ref()
    }

    pub fn vehicle(&self, id: VehicleDefId) -> Option<&VehicleDef> {
        self.vehicles.get(usize::from(id.0))
    }

    pub fn vehicle_named(&self, id: &str) -> Result<VehicleDefId> {
        match self.vehicles.iter().position(|vehicle| vehicle.id == id) {
            Some(index) => Ok(VehicleDefId(index as u16)),
            None => Err(text::unknown("vehicle", id, self.vehicles.iter().map(|known| &known.id))),
        }
    }

    pub fn creature(&self, id: CreatureDefId) -> Option<&CreatureDef> {
        self.creatures.get(usize::from(id.0))
    }

    pub fn creatures_with_ids(&self) -> impl Iterator<Item = (CreatureDefId, &CreatureDef)> {
        (0..).map(CreatureDefId).zip(&self.creatures)
    }

    pub fn creature_named(&self, id: &str) -> Option<CreatureDefId> {
        self.creatures_with_ids().find(|(_, creature)| creature.id == id).map(|(id, _)| id)
    }

    pub fn map(&self, id: &str) -> Result<&MapDef> {
        self.maps.get(id).ok_or_else(|| text::unknown("map", id, self.maps.keys()))
    }

    pub fn generate_layout(
        &self,
        map_id: &str,
        seed: u64,
        left_out: &BTreeSet<AdditionId>,
    ) -> Result<MapLayout> {
        let mut layout =
            MapLayout::generate(map_id, self.map(map_id)?, &self.models, seed, left_out);
        for (id, fixture) in (0..).map(map::FixtureId).zip(&layout.fixtures) {
            let table = fixture.def.loot.as_ref().and_then(|table| self.loot.get(table));
            for item in table.into_iter().flat_map(|table| table.always.keys()) {
                layout.caches.entry(item.clone()).or_default().push(id);
            }
        }
        Ok(layout)
    }

    /// Iterates over the maps with their ids.
    pub fn maps(&self) -> impl Iterator<Item = (&str, &MapDef)> {
        self.maps.iter().map(|(id, map)| (id.as_str(), map))
    }
}

#[cfg(test)]
impl Content {
    /// Returns the built-in content, which is loaded once for all tests.
    pub fn shared() -> std::sync::Arc<Self> {
        use std::sync::{Arc, LazyLock};
        static SHARED: LazyLock<Arc<Content>> = LazyLock::new(|| {
            let base = ContentSource::base(crate::base::AssetFolder::built_in_assets());
            Arc::new(Content::load(&base, &[]).unwrap())
        });
        SHARED.clone()
    }

    pub fn guid(&self, id: &str) -> Guid {
        self.item_named(id).unwrap().guid
    }
}
