//! Tables of what may be found: at a place, on a zombie, or in a tree.

use anyhow::Result;
use serde::Deserialize;

use super::{Content, DataFile, ItemDef};
use crate::base::Rng;

const MAX_ROLLS: f32 = 8.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LootTable {
    /// That a roll finds anything.
    pub chance: f32,
    /// How many things one place may hold.
    #[serde(default = "default_rolls")]
    pub rolls: u8,
    items: Vec<LootEntry>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct LootEntry {
    item: String,
    weight: f32,
    /// The least and the most.
    #[serde(default = "default_count")]
    count: [u16; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LootTableExtension {
    adds_to: String,
    items: Vec<LootEntry>,
}

fn check_entries(entries: &[LootEntry], file: &DataFile, content: &Content) {
    for LootEntry { item, weight, count: [least, most] } in entries {
        let stack = file.look_up_item(item, content).map_or(u16::MAX, |it| it.stack.get());
        file.check_range("weight", *weight, 0.0..=1e6);
        let rises = (1..=*most).contains(least) && *most <= stack;
        file.require(rises, item, format!("its `count` must rise from 1 to at most {stack}"));
    }
}

fn default_rolls() -> u8 {
    1
}

fn default_count() -> [u16; 2] {
    [1, 1]
}

impl LootTable {
    pub(super) fn read(file: &DataFile, content: &Content) -> Result<Self> {
        let table: Self = file.parse()?;
        file.check_range("chance", table.chance, 0.0..=1.0);
        file.check_range("rolls", table.rolls.into(), 1.0..=MAX_ROLLS);
        check_entries(&table.items, file, content);
        Ok(table)
    }

    /// Adds a file's items to the table that it names.
    pub(super) fn extend(file: &DataFile, content: &mut Content) -> Result<()> {
        let LootTableExtension { adds_to, items } = file.parse()?;
        check_entries(&items, file, content);
        file.look_up("table", &adds_to, &content.loot);
        content.loot.entry(adds_to).and_modify(|table| table.items.extend(items));
        Ok(())
    }

    /// `plenty` multiplies the chance.
    pub fn roll<'a>(
        &self,
        plenty: f32,
        rng: &mut Rng,
        content: &'a Content,
    ) -> Option<(&'a ItemDef, u16)> {
        (rng.unit() < self.chance * plenty).then_some(())?;
        let mut left = rng.unit() * self.items.iter().map(|it| it.weight).sum::<f32>();
        let LootEntry { item, count: [least, most], .. } = self.items.iter().find(|it| {
            left -= it.weight;
            left < 0.0
        })?;
        let count = rng.between(f32::from(*least), f32::from(*most) + 1.0) as u16;
        Some((content.item_named(item).ok()?, count.min(*most)))
    }
}
