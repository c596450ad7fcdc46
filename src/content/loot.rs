//! Loot tables: weighted lists of what may be found at a loot point, on a zombie or in a tree.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::base::Rng;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LootTable {
    /// The probability that a roll finds anything.
    pub chance: f32,
    /// The number of rolls that one loot point has.
    #[serde(default = "default_rolls")]
    pub rolls: u8,
    /// Maps the id of each item that the table always gives, whatever it rolls, to its count.
    #[serde(default)]
    pub always: BTreeMap<String, u16>,
    pub(super) items: Vec<LootEntry>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LootEntry {
    pub item: String,
    pub weight: f32,
    /// The minimum and maximum number found, both inclusive.
    #[serde(default = "default_count")]
    pub count: [u16; 2],
}

fn default_rolls() -> u8 {
    1
}

fn default_count() -> [u16; 2] {
    [1, 1]
}

impl LootTable {
    #[cfg(test)]
    pub fn possible_items(&self) -> impl Iterator<Item = &String> {
        self.always.keys().chain(self.items.iter().map(|entry| &entry.item))
    }

    /// Returns the id of the item that is found, and how many.
    pub(super) fn roll(&self, chance_factor: f32, rng: &mut Rng) -> Option<(&str, u16)> {
        let finds_something = rng.unit() < self.chance * chance_factor;
        if !finds_something {
            return None;
        }
        let total_weight: f32 = self.items.iter().map(|entry| entry.weight).sum();
        let mut remaining = rng.unit() * total_weight;
        for entry in &self.items {
            remaining -= entry.weight;
            if remaining < 0.0 {
                let [min, max] = entry.count;
                let count = rng.between(f32::from(min), f32::from(max) + 1.0) as u16;
                return Some((&entry.item, count.min(max)));
            }
        }
        None
    }
}
