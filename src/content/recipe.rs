//! What can be made, and from what.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::{Content, DataFile};
use crate::base::Guid;

#[derive(Clone, Debug)]
pub struct Recipe {
    /// The id of its file. The crafting page shows one at a time.
    pub group: String,
    pub makes: Guid,
    pub count: u16,
    pub takes: Vec<(Guid, u16)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    makes: String,
    count: Option<u16>,
    takes: BTreeMap<String, u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Book {
    recipes: Vec<Written>,
}

pub(super) fn read(group: &str, file: &DataFile, content: &Content) -> Result<Vec<Recipe>> {
    let checked = |Written { makes, count, takes }: Written| {
        let count = count.unwrap_or(1);
        file.within("count", count.into(), 1.0..=1000.0);
        file.within("takes", takes.len() as f32, 1.0..=8.0);
        let part = |(id, count): (String, u16)| {
            file.within(&id, count.into(), 1.0..=1000.0);
            Some((file.item(&id, content)?.guid, count))
        };
        let takes = takes.into_iter().filter_map(part).collect();
        Some(Recipe {
            group: group.to_owned(),
            makes: file.item(&makes, content)?.guid,
            count,
            takes,
        })
    };
    Ok(file.parse::<Book>()?.recipes.into_iter().filter_map(checked).collect())
}
