//! Items, models, sounds and maps: read from `assets/` and from mods, checked once, and then trusted.

mod bone;
mod buildable;
mod checks;
mod file;
mod garment;
mod gun;
pub mod import;
mod item;
mod language;
mod loadout;
mod looks;
mod loot;
mod manifest;
pub mod map;
pub mod model;
mod palette;
mod recipe;
mod recording;
mod resource;
mod sound;
mod source;
mod tools;
mod vehicle;
mod vision;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
pub use bone::Bone;
pub use buildable::{Buildable, Role};
use file::DataFile;
pub use garment::{Attire, Garment, Slot};
pub use gun::{FireMode, Gun, Posture};
use include_dir::{Dir, include_dir};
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
pub use sound::{Clip, SAMPLE_RATE, Sound};
pub use source::Source;
pub use tools::{Consumable, Damage, Grenade, Manner, Melee, MeleeMotion};
pub use vehicle::{Engine, VehicleDef, VehicleKind};
pub use vision::{Vision, VisionKind};

use crate::base::{Folder, Guid, text};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// The assets that are built into the binary.
pub const BUILT_IN: Folder = Folder::Embedded(&ASSETS);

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
    pub fn load(base: &Source, mods: &[Source]) -> Result<Self> {
        let read_all = |dir: &str| source::read_all([base].into_iter().chain(mods), dir);
        let [models, items, maps] = [read_all("models")?, read_all("items")?, read_all("maps")?];
        let palette = Palette::read(base, mods)?;
        let mut content =
            Self { models: model::build_all(&models, &palette)?, palette, ..Self::default() };
        for (id, file) in read_all("sounds")? {
            content.sounds.insert(id, Sound::read(&file.source.folder, &file)?);
        }
        content.add_items(&items)?;
        let [loot, recipes] = [read_all("loot")?, read_all("recipes")?];
        for (id, file) in &loot {
            content.loot.insert(id.clone(), LootTable::read(file, &content)?);
        }
        content.add_recipes(&recipes)?;
        for (id, file) in &models {
            checks::pickups(&content, file, &content.models[id])?;
        }
        let vehicles = read_all("vehicles")?;
        for (id, file) in &vehicles {
            content.vehicles.push(VehicleDef::read(id, file, &content)?);
        }
        for (id, file) in &maps {
            let mut map: Map = file.parse()?;
            map.terrain.read_heightmap(&file.source.folder, file)?;
            checks::map(&content, file, &map)?;
            for it in &map.vehicles {
                content.vehicle_named(&it.kind).map_err(|error| file.problem(&it.kind, error))?;
            }
            for (index, block) in map.course.iter().flat_map(|it| &it.blocks).enumerate() {
                let model = model::of_block(block, &content.palette);
                content.models.insert(map::Course::block_model(id, index), model);
            }
            content.maps.insert(id.clone(), map);
        }
        let read =
            |id: &str| DataFile::read(base, &format!("{id}.toml")).map(|it| (id.to_owned(), it));
        let lists = BTreeMap::from([read("loadouts")?, read("looks")?, read("resources")?]);
        content.resources = Resources::read(&lists["resources"], &content)?;
        content.loadouts = loadout::read(&lists["loadouts"], &content)?;
        content.add_looks(&lists["looks"], &models)?;
        for (kind, files) in [
            ("item", &items),
            ("model", &models),
            ("map", &maps),
            ("list", &lists),
            ("recipe book", &recipes),
            ("vehicle", &vehicles),
        ] {
            content.manifest.add(kind, files);
        }
        Ok(content)
    }

    fn add_items(&mut self, files: &BTreeMap<String, DataFile>) -> Result<()> {
        for (id, file) in files {
            let item = ItemDef { id: id.clone(), ..file.parse()? };
            checks::ids_are_free(self, file, &item)?;
            self.items.insert(item.guid, item);
        }
        self.guids = self.items.keys().copied().collect();
        for ItemDef { model, piece, .. } in self.items.values_mut() {
            if let Some((piece, whole)) = piece.as_mut().zip(self.models.get(model)) {
                let miniature = whole.miniature();
                piece.model = std::mem::replace(model, format!("{model}/miniature"));
                self.models.insert(model.clone(), miniature);
            }
        }
        self.items().try_for_each(|item| checks::item(self, &files[&item.id], item))
    }

    /// A mod's recipe for an item replaces the base game's.
    fn add_recipes(&mut self, files: &BTreeMap<String, DataFile>) -> Result<()> {
        let mut files: Vec<_> = files.iter().collect();
        files.sort_by_key(|(_, file)| file.source.mod_name.is_some());
        for (group, file) in files {
            for recipe in recipe::read(group, file, self)? {
                self.recipes.retain(|it| it.makes != recipe.makes);
                self.recipes.push(recipe);
            }
        }
        Ok(())
    }

    pub fn recipe(&self, makes: Guid) -> Option<&Recipe> {
        self.recipes.iter().find(|it| it.makes == makes)
    }

    fn add_looks(&mut self, file: &DataFile, models: &BTreeMap<String, DataFile>) -> Result<()> {
        self.looks = looks::read(file, self)?;
        for skin in &self.looks.skins {
            let plain = file.look_up("model", &self.item_named(&skin.item)?.model, models)?;
            let model = model::build_recolored(models, &self.palette, plain, &skin.recolor, file)?;
            self.models.insert(skin.model.clone(), model);
        }
        Ok(())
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
        self.maps.get(id).with_context(|| format!("assets/maps/{id}.toml: no such file"))
    }
}

#[cfg(test)]
impl Content {
    /// The built-in content, loaded once for all tests.
    pub fn shared() -> std::sync::Arc<Self> {
        use std::sync::{Arc, LazyLock};
        static SHARED: LazyLock<Arc<Content>> =
            LazyLock::new(|| Arc::new(Content::load(&Source::base(BUILT_IN), &[]).unwrap()));
        SHARED.clone()
    }

    pub fn guid(&self, id: &str) -> Guid {
        self.item_named(id).unwrap().guid
    }
}
