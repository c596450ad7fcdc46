//! Tables of what may be found: at a place, on a zombie, or in a tree.

use anyhow::Result;
use serde::Deserialize;

use super::{Content, DataFile, ItemDef};
use crate::base::Rng;

const MOST_ROLLS: f32 = 8.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LootTable {
    /// That a roll finds anything.
    pub chance: f32,
    /// How many things one place may hold.
    #[serde(default = "once")]
    pub rolls: u8,
    items: Vec<Entry>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    item: String,
    weight: f32,
    /// The least and the most.
    #[serde(default = "single")]
    count: [u16; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Addition {
    adds_to: String,
    items: Vec<Entry>,
}

fn check(entries: &[Entry], file: &DataFile, content: &Content) {
    for Entry { item, weight, count: [least, most] } in entries {
        let stack = file.item(item, content).map_or(u16::MAX, |it| it.stack.get());
        file.within("weight", *weight, 0.0..=1e6);
        let rises = (1..=*most).contains(least) && *most <= stack;
        file.require(rises, item, format!("its `count` must rise from 1 to at most {stack}"));
    }
}

fn once() -> u8 {
    1
}

fn single() -> [u16; 2] {
    [1, 1]
}

impl LootTable {
    pub(super) fn read(file: &DataFile, content: &Content) -> Result<Self> {
        let table: Self = file.parse()?;
        file.within("chance", table.chance, 0.0..=1.0);
        file.within("rolls", table.rolls.into(), 1.0..=MOST_ROLLS);
        check(&table.items, file, content);
        Ok(table)
    }

    /// Adds a file's items to the table that it names.
    pub(super) fn extend(file: &DataFile, content: &mut Content) -> Result<()> {
        let Addition { adds_to, items } = file.parse()?;
        check(&items, file, content);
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
        let Entry { item, count: [least, most], .. } = self.items.iter().find(|it| {
            left -= it.weight;
            left < 0.0
        })?;
        let count = rng.between(f32::from(*least), f32::from(*most) + 1.0) as u16;
        Some((content.item_named(item).ok()?, count.min(*most)))
    }
}
