//! What can be made, and from what.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::{Content, DataFile};
use crate::base::Guid;

#[derive(Clone, Debug)]
pub struct CraftingRecipe {
    /// The id of its file. The crafting page shows one at a time.
    pub group: String,
    pub output: Guid,
    pub count: u16,
    pub ingredients: Vec<(Guid, u16)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawCraftingRecipe {
    makes: String,
    count: Option<u16>,
    takes: BTreeMap<String, u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeFile {
    recipes: Vec<RawCraftingRecipe>,
}

pub(super) fn read(group: &str, file: &DataFile, content: &Content) -> Result<Vec<CraftingRecipe>> {
    let checked = |RawCraftingRecipe { makes, count, takes }: RawCraftingRecipe| {
        let count = count.unwrap_or(1);
        file.check_range("count", count.into(), 1.0..=1000.0);
        file.check_range("takes", takes.len() as f32, 1.0..=8.0);
        let part = |(id, count): (String, u16)| {
            file.check_range(&id, count.into(), 1.0..=1000.0);
            Some((file.look_up_item(&id, content)?.guid, count))
        };
        let takes = takes.into_iter().filter_map(part).collect();
        Some(CraftingRecipe {
            group: group.to_owned(),
            output: file.look_up_item(&makes, content)?.guid,
            count,
            ingredients: takes,
        })
    };
    Ok(file.parse::<RecipeFile>()?.recipes.into_iter().filter_map(checked).collect())
}
