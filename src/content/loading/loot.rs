//! Loads `loot/`. A file is either a whole table, or more entries for another file's table.

use anyhow::Result;
use serde::Deserialize;

use super::references::look_up_item;
use crate::content::data::{ContentFiles, DataFilesById, build_each};
use crate::content::loot::{LootEntry, LootTable};
use crate::content::{Content, SpannedTomlFile};

const MAX_ROLLS: f32 = 8.0;
const MAX_CERTAIN_ITEMS: f32 = 16.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LootTableExtension {
    adds_to: String,
    items: Vec<LootEntry>,
}

pub fn load(content: &mut Content, files: &ContentFiles) {
    let (extensions, tables): (DataFilesById, DataFilesById) = files
        .files_by_id("loot")
        .into_iter()
        .partition(|(_, file)| file.top_level_text("adds_to").is_some());
    content.loot = build_each(&tables, |_, file| read_table(content, file));
    build_each(&extensions, |_, file| extend_table(content, file));
    content.manifest.add("loot table", &tables);
    content.manifest.add("loot table", &extensions);
}

fn read_table(content: &Content, file: &SpannedTomlFile) -> Result<LootTable> {
    let table: LootTable = file.parse()?;
    file.check_range("chance", table.chance, 0.0..=1.0);
    file.check_range("rolls", table.rolls.into(), 1.0..=MAX_ROLLS);
    check_entries(content, file, &table.items);
    file.check_range("always", table.always.len() as f32, 0.0..=MAX_CERTAIN_ITEMS);
    for (id, count) in &table.always {
        let stack = look_up_item(content, file, id).map_or(u16::MAX, |item| item.stack.get());
        file.check_range(id, (*count).into(), 1.0..=stack.into());
    }
    Ok(table)
}

fn extend_table(content: &mut Content, file: &SpannedTomlFile) -> Result<()> {
    let LootTableExtension { adds_to, items } = file.parse()?;
    check_entries(content, file, &items);
    file.look_up("table", &adds_to, &content.loot);
    if let Some(table) = content.loot.get_mut(&adds_to) {
        table.items.extend(items);
    }
    Ok(())
}

fn check_entries(content: &Content, file: &SpannedTomlFile, entries: &[LootEntry]) {
    for entry in entries {
        let item = look_up_item(content, file, &entry.item);
        let stack = item.map_or(u16::MAX, |item| item.stack.get());
        file.check_range("weight", entry.weight, 0.0..=1e6);
        let [min, max] = entry.count;
        file.require(
            1 <= min && min <= max && max <= stack,
            &entry.item,
            format!("its `count` must rise from 1 to at most {stack}"),
        );
    }
}
