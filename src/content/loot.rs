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

fn once() -> u8 {
    1
}

fn single() -> [u16; 2] {
    [1, 1]
}

impl LootTable {
    pub(super) fn read(file: &DataFile, content: &Content) -> Result<Self> {
        let table: Self = file.parse()?;
        file.within("chance", table.chance, 0.0..=1.0)?;
        file.within("rolls", table.rolls.into(), 1.0..=MOST_ROLLS)?;
        for Entry { item, weight, count: [least, most] } in &table.items {
            let stack = file.item(item, content)?.stack.get();
            file.within("weight", *weight, 0.0..=1e6)?;
            if !(1..=*most).contains(least) || *most > stack {
                return Err(
                    file.problem(item, format!("its `count` must rise from 1 to at most {stack}"))
                );
            }
        }
        Ok(table)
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
