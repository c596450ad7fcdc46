//! Items, models, sounds and maps: read from `assets/`, checked once, and then trusted.

mod bone;
mod checks;
mod file;
mod gun;
pub mod import;
mod item;
mod language;
mod loadout;
pub mod map;
pub mod model;
mod palette;
mod recording;
mod sound;
mod tools;
mod vision;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
pub use bone::Bone;
use file::DataFile;
pub use gun::{FireMode, Gun, Posture};
use include_dir::{Dir, include_dir};
pub use item::{Garment, ItemDef, Pouch, Reticle, Sight, Slot, Usage};
pub use language::Language;
pub use loadout::Loadout;
use map::Map;
use model::Model;
pub use palette::{Palette, Surface};
pub use recording::Recording;
pub use sound::{Clip, SAMPLE_RATE, Sound};
pub use tools::{Consumable, Damage, Grenade, Manner, Melee, MeleeMotion};
pub use vision::{Vision, VisionKind};

use crate::base::{Folder, Guid, text};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// The assets that are built into the binary.
pub const BUILT_IN: Folder = Folder::Embedded(&ASSETS);

/// Every name that one file gives for another is known to exist.
#[derive(Debug)]
pub struct Content {
    pub palette: Palette,
    pub models: BTreeMap<String, Model>,
    pub sounds: BTreeMap<String, Sound>,
    /// Never empty.
    pub loadouts: Vec<Loadout>,
    /// Of the files that decide how the game plays. Two machines must agree on it to play together.
    pub digest: u64,
    maps: BTreeMap<String, Map>,
    items: BTreeMap<Guid, ItemDef>,
    /// The keys of `items`.
    guids: Vec<Guid>,
}

impl Content {
    pub fn load(assets: &Folder) -> Result<Self> {
        let palette = DataFile::read(assets, "palette.toml")?.parse()?;
        let model_files = DataFile::read_all(assets, "models")?;
        let mut content = Self {
            models: model::build_all(&model_files, &palette)?,
            palette,
            sounds: BTreeMap::new(),
            loadouts: Vec::new(),
            digest: 0,
            maps: BTreeMap::new(),
            items: BTreeMap::new(),
            guids: Vec::new(),
        };
        for (id, file) in DataFile::read_all(assets, "sounds")? {
            content.sounds.insert(id, Sound::read(assets, &file)?);
        }
        let item_files = DataFile::read_all(assets, "items")?;
        for (id, file) in &item_files {
            let item = ItemDef { id: id.clone(), ..file.parse()? };
            checks::guid_is_free(&content, file, &item)?;
            content.items.insert(item.guid, item);
        }
        content.guids = content.items.keys().copied().collect();
        for item in content.items() {
            checks::item(&content, &item_files[&item.id], item)?;
        }
        for (id, model) in &content.models {
            checks::pickups(&content, &model_files[id], model)?;
        }
        let map_files = DataFile::read_all(assets, "maps")?;
        for (id, file) in &map_files {
            let mut map: Map = file.parse()?;
            map.terrain.read_heightmap(assets, file)?;
            checks::map(&content, file, &map)?;
            content.maps.insert(id.clone(), map);
        }
        let loadouts = DataFile::read(assets, "loadouts.toml")?;
        content.loadouts = loadout::read(&loadouts, &content)?;
        let files = [&model_files, &item_files, &map_files].into_iter().flat_map(BTreeMap::values);
        content.digest = files.chain([&loadouts]).fold(0, |digest, file| file.mix_into(digest));
        Ok(content)
    }

    pub fn items(&self) -> impl Iterator<Item = &ItemDef> {
        self.items.values()
    }

    pub fn item(&self, guid: Guid) -> Option<&ItemDef> {
        self.items.get(&guid)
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

    pub fn garment(&self, guid: Guid) -> Option<&Garment> {
        self.item(guid)?.garment.as_ref()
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
            LazyLock::new(|| Arc::new(Content::load(&BUILT_IN).unwrap()));
        SHARED.clone()
    }

    pub fn guid(&self, id: &str) -> Guid {
        self.item_named(id).unwrap().guid
    }
}
