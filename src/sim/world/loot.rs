//! Loot. It lies in the world only while somebody is near, and what is there is fixed until it is taken.

use glam::Vec3;

use super::{DroppedItemId, DroppedItemRecord, World};
use crate::base::{Rng, TICKS_PER_SECOND, yaw_rotation};
use crate::content::map::MapLayout;
use crate::content::{Content, ItemDef};
use crate::sim::ItemStack;

const RESTOCK_TICKS: u32 = 12 * 60 * TICKS_PER_SECOND;
/// Metres from the nearest player: it is laid out within the first, and cleared away beyond the second.
const PRESENCE: [f32; 2] = [70.0, 110.0];
/// Nothing comes back with somebody this near.
const MIN_RESTOCK_DISTANCE: f32 = 15.0;
/// Metres from a point to each of the things at it, and above it.
const SPREAD: f32 = 0.22;
const LIFT: f32 = 0.2;

/// What is saved of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LootSpawnRecord {
    pub at: Vec3,
    /// How often it has been filled again, which seeds what it holds.
    pub round: u32,
    /// Until it is. With 0 it is full.
    pub ticks_left: u32,
}

pub struct LootSpawn {
    pub record: LootSpawnRecord,
    table: String,
    item: Option<DroppedItemId>,
}

pub fn loot_spawns(layout: &MapLayout, content: &Content) -> Vec<LootSpawn> {
    let at_each = layout.loot.iter().flat_map(|point| {
        let rolls = content.loot.get(&point.table).map_or(0, |table| table.rolls);
        (0..rolls).map(move |roll| {
            let aside = yaw_rotation(360.0 * f32::from(roll) / f32::from(rolls)) * Vec3::X * SPREAD;
            let stock = LootSpawnRecord {
                at: point.at + aside * f32::from(rolls > 1),
                round: 0,
                ticks_left: 0,
            };
            LootSpawn { record: stock, table: point.table.clone(), item: None }
        })
    });
    at_each.collect()
}

/// A gun comes loaded.
pub fn loot_item((def, count): (&ItemDef, u16)) -> ItemStack {
    ItemStack { count, ..ItemStack::new(def) }
}

impl World {
    /// Once a tick, for a sixtieth of them.
    pub(super) fn update_loot_spawns(&mut self) {
        for index in ((self.age % TICKS_PER_SECOND) as usize..self.loot_spawns.len())
            .step_by(TICKS_PER_SECOND as usize)
        {
            let nearest = self.distance_to_players(self.loot_spawns[index].record.at);
            let LootSpawn { record: stock, item: lying, .. } = &mut self.loot_spawns[index];
            match (*lying, stock.ticks_left) {
                (Some(_), _) if nearest > PRESENCE[1] => {
                    drop(lying.take().map(|id| self.remove_dropped_item(id)))
                }
                (None, 0) if nearest < PRESENCE[0] => self.spawn_loot(index),
                (None, 1..=TICKS_PER_SECOND) if nearest < MIN_RESTOCK_DISTANCE => {}
                (_, left) => stock.ticks_left = left.saturating_sub(TICKS_PER_SECOND),
            }
        }
    }

    fn spawn_loot(&mut self, index: usize) {
        let content = self.content.clone();
        let LootSpawn { record: stock, table, .. } = &self.loot_spawns[index];
        let at = stock.at;
        let mut rng = Rng::keyed(&[self.seed, index as u64, stock.round.into()]);
        let plenty = self.rules.difficulty.loot_factor();
        let item = content.roll_loot(table, plenty, &mut rng);
        let lying = item.map(loot_item).map(|item| DroppedItemRecord {
            rotation: self.resting_rotation(&item, rng.unit() * 360.0),
            ..DroppedItemRecord::fresh(item, at + Vec3::Y * LIFT)
        });
        self.loot_spawns[index].item = lying.map(|it| self.add_loot(it));
        if self.loot_spawns[index].item.is_none() {
            self.loot_spawns[index].mark_taken();
        }
    }

    /// At once, so that no save holds it both here and with whoever took it.
    pub(super) fn on_loot_removed(&mut self, id: DroppedItemId) {
        self.loot_spawns
            .iter_mut()
            .filter(|it| it.item == Some(id))
            .for_each(LootSpawn::mark_taken);
    }

    pub(super) fn restore_loot_spawns(&mut self, stocks: &[LootSpawnRecord]) {
        for LootSpawn { record: stock, .. } in &mut self.loot_spawns {
            let saved = stocks.iter().find(|it| it.at.distance(stock.at) < SPREAD / 4.0);
            *stock = saved.map_or(*stock, |it| LootSpawnRecord { at: stock.at, ..*it });
        }
    }
}

impl LootSpawn {
    fn mark_taken(&mut self) {
        self.record = LootSpawnRecord {
            round: self.record.round.wrapping_add(1),
            ticks_left: RESTOCK_TICKS,
            ..self.record
        };
        self.item = None;
    }
}
