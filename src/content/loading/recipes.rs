//! Loads `recipes/`. A mod's recipe for an item replaces the base game's.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::references::look_up_item;
use crate::content::data::ContentFiles;
use crate::content::{Content, CraftingRecipe, SpannedTomlFile};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeFile {
    recipes: Vec<RawCraftingRecipe>,
}

/// A recipe as it is written, with item ids in place of GUIDs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawCraftingRecipe {
    makes: String,
    count: Option<u16>,
    near: Option<String>,
    takes: BTreeMap<String, u16>,
}

pub fn load(content: &mut Content, files: &ContentFiles) {
    let files = files.files_by_id("recipes");
    let mut base_game_first: Vec<_> = files.iter().collect();
    base_game_first.sort_by_key(|(_, file)| file.is_from_mod());
    for (group, file) in base_game_first {
        let Some(RecipeFile { recipes }) = file.ok_or_report(file.parse()) else { continue };
        for raw in recipes {
            let Some(recipe) = resolve(content, file, group, raw) else { continue };
            content.recipes.retain(|earlier| earlier.output != recipe.output);
            content.recipes.push(recipe);
        }
    }
    content.manifest.add("recipe book", &files);
}

fn resolve(
    content: &Content,
    file: &SpannedTomlFile,
    group: &str,
    raw: RawCraftingRecipe,
) -> Option<CraftingRecipe> {
    let count = raw.count.unwrap_or(1);
    file.check_range("count", count.into(), 1.0..=1000.0);
    file.check_range("takes", raw.takes.len() as f32, 1.0..=8.0);
    let mut ingredients = Vec::new();
    for (id, needed) in raw.takes {
        file.check_range(&id, needed.into(), 1.0..=1000.0);
        if let Some(item) = look_up_item(content, file, &id) {
            ingredients.push((item.guid, needed));
        }
    }
    if let Some(near) = &raw.near {
        let mut places = content.models.values().flat_map(|model| &model.attachments.crafting);
        let message = format!("no model has `crafting = \"{near}\"`");
        file.require(places.any(|place| place.kind == *near), near, message);
    }
    let output = look_up_item(content, file, &raw.makes)?.guid;
    Some(CraftingRecipe { group: group.to_owned(), output, count, near: raw.near, ingredients })
}
