//! From files to content, each kind after those that it names.

use std::collections::BTreeMap;

use anyhow::Result;

use super::data::ContentFiles;
use super::map::{CourseDef, MapDef};
use super::{
    Content, ContentSource, DataFile, DataFilesById, ItemDef, LootTable, Palette, ProblemCollector,
    ResourceNodeCatalog, SoundDef, StringTable, VehicleDef, appearance, checks, loadout, model,
    recipe,
};
use crate::base::{Guid, text};

/// An item with this key starts as a copy of the built-in item that it names.
const LIKE_KEY: &str = "like";

impl Content {
    pub fn load(base: &ContentSource, mods: &[ContentSource]) -> Result<Self> {
        let (content, problems) = Self::read(base, mods);
        problems.to_result().map(|()| content)
    }

    /// All that stops `mods` from loading, and what the game would pass over in silence.
    pub fn check(base: &ContentSource, mods: &[ContentSource]) -> ProblemCollector {
        let (_, problems) = Self::read(base, mods);
        for source in mods {
            source.report_unread_files(&problems);
            StringTable::check(source, &problems);
        }
        problems
    }

    /// With any problem, the content is not to be trusted.
    fn read(base: &ContentSource, mods: &[ContentSource]) -> (Self, ProblemCollector) {
        let library = ContentFiles::new([base].into_iter().chain(mods));
        let mut content = Self {
            palette: Palette::read(&library.read_list_files("palette.toml")),
            ..Self::default()
        };
        let models = library.files_by_id("models");
        let workshop = model::ModelLoader::default();
        content.models =
            library.build_each(&models, |_, it| workshop.build(&models, &content.palette, it));
        content.manifest.add("model", &models);
        content.sounds =
            library.build_each(&library.files_by_id("sounds"), |_, file| SoundDef::read(file));
        content.add_items(&library);
        content.add_loot(&library);
        content.add_recipes(&library.files_by_id("recipes"));
        for (id, model) in &content.models {
            if let Some(file) = models.get(id) {
                checks::check_pickups(&content, file, model);
            }
        }
        let vehicles = library.files_by_id("vehicles");
        content.vehicles = library
            .build_each(&vehicles, |id, it| VehicleDef::read(id, it, &content))
            .into_values()
            .collect();
        content.manifest.add("vehicle", &vehicles);
        content.add_maps(&library);
        content.add_lists(&library, &models, &workshop);
        (content, library.problems)
    }

    fn add_items(&mut self, library: &ContentFiles) {
        let (originals, mut added): (Vec<_>, Vec<_>) = library
            .read_folder("items")
            .into_iter()
            .partition(|(_, it)| it.source.mod_name.is_none());
        let original_of = |file: &DataFile| file.top_level_text(LIKE_KEY).map(String::from);
        let copies: Vec<_> =
            added.iter().filter_map(|(id, it)| Some((id.clone(), original_of(it)?))).collect();
        added.retain_mut(|(id, file)| inherit_from_original(id, file, &originals));
        // Worlds know an item by its GUID, so one that is replaced keeps that.
        let replaced = originals.iter().filter(|(id, _)| added.iter().any(|it| it.0 == *id));
        let kept: BTreeMap<String, Guid> = replaced
            .filter_map(|(id, it)| Some((id.clone(), it.parse::<ItemDef>().ok()?.guid)))
            .collect();
        let files = library.apply_overrides(originals.into_iter().chain(added).collect());
        let read = |id: &str, file: &DataFile| {
            let item: ItemDef = file.parse()?;
            Ok(ItemDef {
                id: id.to_owned(),
                guid: kept.get(id).copied().unwrap_or(item.guid),
                ..item
            })
        };
        let mut items: Vec<_> = library.build_each(&files, read).into_values().collect();
        // In a clash, it is the mod that must change.
        items.sort_by_key(|item| files[&item.id].source.mod_name.is_some());
        for mut item in items {
            item.guid = checks::unique_guid(self, &files, &item);
            self.items.insert(item.guid, item);
        }
        self.guids = self.items.keys().copied().collect();
        for ItemDef { model, piece, .. } in self.items.values_mut() {
            let Some(piece) = piece else { continue };
            piece.model.clone_from(model);
            if let Some(miniature) = self.models.get(model).map(model::Model::miniature) {
                model.push_str("/miniature");
                self.models.insert(model.clone(), miniature);
            }
        }
        for item in self.items() {
            checks::check_item(self, &files[&item.id], item);
        }
        self.fit_sights(&copies);
        self.manifest.add("item", &files);
    }

    /// Tells each gun of the sights that say that they fit it, and of the `copies` of those that it takes.
    fn fit_sights(&mut self, copies: &[(String, String)]) {
        let copies: Vec<_> = copies
            .iter()
            .filter(|(id, _)| self.item_named(id).is_ok_and(|it| it.sight.is_some()))
            .collect();
        for gun in self.items.values_mut().flat_map(|it| &mut it.gun) {
            let fitting = copies
                .iter()
                .filter(|(id, original)| gun.sights.contains(original) && !gun.sights.contains(id));
            gun.sights.extend(fitting.map(|it| it.0.clone()).collect::<Vec<_>>());
        }
        let sights =
            self.items().filter_map(|it| Some((it.id.clone(), it.sight.as_ref()?.fits.clone())));
        for (sight, guns) in sights.collect::<Vec<_>>() {
            let named = self.items.values_mut().filter(|it| guns.contains(&it.id));
            for gun in named.flat_map(|it| &mut it.gun) {
                gun.sights.push(sight.clone());
            }
        }
    }

    fn add_loot(&mut self, library: &ContentFiles) {
        let (additions, tables): (DataFilesById, DataFilesById) = library
            .files_by_id("loot")
            .into_iter()
            .partition(|(_, it)| it.top_level_text("adds_to").is_some());
        self.loot = library.build_each(&tables, |_, file| LootTable::read(file, self));
        library.build_each(&additions, |_, file| LootTable::extend(file, self));
        for files in [tables, additions].iter() {
            self.manifest.add("loot table", files);
        }
    }

    /// A mod's recipe for an item replaces the base game's.
    fn add_recipes(&mut self, files: &DataFilesById) {
        let mut books: Vec<_> = files.iter().collect();
        books.sort_by_key(|(_, file)| file.source.mod_name.is_some());
        for (group, file) in books {
            for recipe in file.ok_or_report(recipe::read(group, file, self)).unwrap_or_default() {
                self.recipes.retain(|it| it.output != recipe.output);
                self.recipes.push(recipe);
            }
        }
        self.manifest.add("recipe book", files);
    }

    fn add_maps(&mut self, library: &ContentFiles) {
        let files = library.files_by_id("maps");
        self.maps = library.build_each(&files, |_, file| {
            let mut map: MapDef = file.parse()?;
            file.ok_or_report(map.terrain.read_heightmap(file));
            checks::check_map(self, file, &map);
            Ok(map)
        });
        for (id, map) in &self.maps {
            for (index, block) in map.course.iter().flat_map(|it| &it.blocks).enumerate() {
                self.models.insert(
                    CourseDef::block_model_id(id, index),
                    model::course_block_model(block, &self.palette),
                );
            }
        }
        self.manifest.add("map", &files);
    }

    /// Mods add to the loadouts, and replace the other two.
    fn add_lists(
        &mut self,
        library: &ContentFiles,
        models: &DataFilesById,
        workshop: &model::ModelLoader,
    ) {
        for file in library.read_list_files("loadouts.toml") {
            file.ok_or_report(loadout::add(&file, self));
            self.manifest.add_one("list", "loadouts", &file);
        }
        let files = library.apply_overrides(
            library.read_matching(|path| ["looks.toml", "resources.toml"].contains(&path)),
        );
        library.build_each(&files, |id, file| match id {
            "looks" => self.add_looks(file, models, workshop),
            _ => ResourceNodeCatalog::read(file, self).map(|it| self.resources = it),
        });
        self.manifest.add("list", &files);
    }

    fn add_looks(
        &mut self,
        file: &DataFile,
        models: &DataFilesById,
        workshop: &model::ModelLoader,
    ) -> Result<()> {
        self.appearance = appearance::read(file, self)?;
        for skin in &self.appearance.skins {
            let Some(plain) = self.item_named(&skin.item).ok().and_then(|it| models.get(&it.model))
            else {
                continue;
            };
            let model =
                workshop.build_recolored(models, &self.palette, plain, (file, &skin.recolor));
            self.models.extend(plain.ok_or_report(model).map(|it| (skin.model.clone(), it)));
        }
        Ok(())
    }
}

/// Returns whether `file` can be used. One that replaces its own original keeps that one's ids.
fn inherit_from_original(id: &str, file: &mut DataFile, originals: &[(String, DataFile)]) -> bool {
    let Some(name) = file.top_level_text(LIKE_KEY).map(String::from) else { return true };
    match originals.iter().find(|(it, _)| *it == name) {
        Some((_, original)) => {
            file.inherit(LIKE_KEY, original, if name == id { &[] } else { &["guid", "legacy_id"] });
            true
        }
        None => {
            let known = originals.iter().map(|(id, _)| id);
            file.report(file.problem(&name, text::unknown("built-in item", &name, known)));
            file.mark_failed(id);
            false
        }
    }
}
