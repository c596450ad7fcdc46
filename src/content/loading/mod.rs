//! Loads `Content` from the base game and its mods, and checks what a file's types cannot express:
//! that the ids it names exist, and that its numbers are in range.
//!
//! Each kind of content is loaded after the kinds that it refers to. A problem is reported and
//! loading goes on, so that one run finds them all.

mod appearance;
mod creatures;
mod enemies;
mod item_checks;
mod items;
mod loadouts;
mod loot;
mod maps;
mod places;
mod recipes;
mod references;
mod resources;
mod stories;
mod vehicles;

use anyhow::Result;

use super::data::{
    ContentFiles, ContentSource, DataFilesById, ProblemCollector, apply_overrides, build_each,
};
use super::model::ModelLoader;
use super::{Content, Palette, ReticleDef, SoundDef, StringTable};

impl Content {
    pub fn load(base: &ContentSource, mods: &[ContentSource]) -> Result<Self> {
        let (content, problems) = read(base, mods);
        problems.to_result()?;
        Ok(content)
    }

    /// Finds every problem that stops `mods` from loading, and also the files and language keys
    /// that the game would silently ignore.
    pub fn check(base: &ContentSource, mods: &[ContentSource]) -> ProblemCollector {
        let (_, problems) = read(base, mods);
        for source in mods {
            source.report_unread_files(&problems);
            StringTable::check(source, &problems);
        }
        problems
    }
}

/// If there is any problem, the content holds placeholders and must not be played.
fn read(base: &ContentSource, mods: &[ContentSource]) -> (Content, ProblemCollector) {
    let files = ContentFiles::new([base].into_iter().chain(mods));
    let palette = Palette::read(&files.read_list_files("palette.toml"));
    let mut content = Content { palette, ..Content::default() };

    let model_files = files.files_by_id("models");
    let model_loader = ModelLoader::default();
    content.models = build_each(&model_files, |_, file| {
        model_loader.build(&model_files, &content.palette, file)
    });
    content.manifest.add("model", &model_files);
    content.sounds = build_each(&files.files_by_id("sounds"), |_, file| SoundDef::read(file));
    let reticle_files = files.files_by_id("reticles");
    content.reticles = build_each(&reticle_files, |_, file| ReticleDef::read(file));
    content.manifest.add("reticle", &reticle_files);

    items::load(&mut content, &files);
    loot::load(&mut content, &files);
    recipes::load(&mut content, &files);
    check_pickups(&content, &model_files);
    places::check_fixtures(&content, &model_files);
    vehicles::load(&mut content, &files);
    creatures::load(&mut content, &files);
    enemies::load(&mut content, &files);
    maps::load(&mut content, &files);
    places::load(&mut content, &files);
    stories::load(&mut content, &files);
    loadouts::load(&mut content, &files);

    // A mod's copy of one of these two lists replaces the base game's whole.
    let lists = files.read_matching(|path| ["looks.toml", "resources.toml"].contains(&path));
    let lists = apply_overrides(lists);
    build_each(&lists, |id, file| {
        if id == "looks" {
            appearance::load(&mut content, file, &model_files, &model_loader)
        } else {
            resources::load(&mut content, file)
        }
    });
    content.manifest.add("list", &lists);

    (content, files.problems)
}

/// Models are loaded before items, so the items that they put on show are checked afterwards.
fn check_pickups(content: &Content, model_files: &DataFilesById) {
    for (id, model) in &content.models {
        let Some(file) = model_files.get(id) else { continue };
        for pickup in &model.attachments.pickups {
            if let Some(sight) = &pickup.sight {
                references::look_up_item(content, file, sight);
            }
            references::look_up_item(content, file, &pickup.item);
        }
    }
}
