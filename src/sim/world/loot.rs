//! Loot spawns. Their items lie in the world only while somebody is near, and what each holds is
//! fixed until it is taken.

use std::sync::Arc;

use glam::Vec3;

use super::{DroppedItemId, DroppedItems, Players};
use crate::base::{Rng, TICKS_PER_SECOND, yaw_rotation};
use crate::content::map::LootPoint;
use crate::content::{Content, ItemDef};
use crate::sim::{CollisionSpace, Difficulty, ItemStack};

const RESTOCK_TICKS: u32 = 12 * 60 * TICKS_PER_SECOND;
/// An item appears when a player comes within this many metres.
const SPAWN_DISTANCE: f32 = 70.0;
/// The item is put away again when every player is more than this many metres off.
const DESPAWN_DISTANCE: f32 = 110.0;
/// Nothing is restocked with a player within this many metres.
const MIN_RESTOCK_DISTANCE: f32 = 15.0;
/// The items of one loot point lie this many metres from it, and start this far above it.
const SPREAD: f32 = 0.22;
const LIFT: f32 = 0.2;

/// What is saved of a loot spawn. Its position identifies it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LootSpawnRecord {
    pub at: Vec3,
    /// How often the spawn has been restocked, which seeds what it holds.
    pub round: u32,
    /// Ticks until the spawn is restocked. A full spawn has 0.
    pub ticks_left: u32,
}

struct LootSpawn {
    record: LootSpawnRecord,
    table: String,
    item: Option<DroppedItemId>,
}

impl LootSpawn {
    fn mark_taken(&mut self) {
        self.record.round = self.record.round.wrapping_add(1);
        self.record.ticks_left = RESTOCK_TICKS;
        self.item = None;
    }
}

/// A gun comes loaded.
pub fn loot_item(def: &ItemDef, count: u16) -> ItemStack {
    ItemStack { count, ..ItemStack::new(def) }
}

pub struct LootSpawns {
    content: Arc<Content>,
    seed: u64,
    spawns: Vec<LootSpawn>,
}

impl LootSpawns {
    /// Each point has a spawn for each roll of its table.
    pub fn new(content: Arc<Content>, points: &[LootPoint], seed: u64) -> Self {
        let mut spawns = Vec::new();
        for point in points {
            let rolls = content.loot.get(&point.table).map_or(0, |table| table.rolls);
            for roll in 0..rolls {
                let bearing = 360.0 * f32::from(roll) / f32::from(rolls);
                let offset =
                    if rolls > 1 { yaw_rotation(bearing) * Vec3::X * SPREAD } else { Vec3::ZERO };
                let record = LootSpawnRecord { at: point.at + offset, round: 0, ticks_left: 0 };
                spawns.push(LootSpawn { record, table: point.table.clone(), item: None });
            }
        }
        Self { content, seed, spawns }
    }

    /// Visits a sixtieth of the spawns in each tick, so each once a second.
    pub fn step(
        &mut self,
        age: u32,
        difficulty: Difficulty,
        players: &Players,
        items: &mut DroppedItems,
        space: &mut CollisionSpace,
    ) {
        let due = self.spawns.iter_mut().enumerate().skip((age % TICKS_PER_SECOND) as usize);
        for (index, spawn) in due.step_by(TICKS_PER_SECOND as usize) {
            let nearest = players.distance_to(spawn.record.at);
            match (spawn.item, spawn.record.ticks_left) {
                (Some(id), _) if nearest > DESPAWN_DISTANCE => {
                    items.remove(space, id);
                    spawn.item = None;
                }
                (None, 0) if nearest < SPAWN_DISTANCE => {
                    let mut rng = Rng::keyed(&[self.seed, index as u64, spawn.record.round.into()]);
                    let factor = difficulty.loot_factor();
                    match self.content.roll_loot(&spawn.table, factor, &mut rng) {
                        Some((def, count)) => {
                            let position = spawn.record.at + Vec3::Y * LIFT;
                            let yaw = rng.unit() * 360.0;
                            let id = items.add_loot(space, loot_item(def, count), position, yaw);
                            spawn.item = Some(id);
                        }
                        None => spawn.mark_taken(),
                    }
                }
                (None, 1..=TICKS_PER_SECOND) if nearest < MIN_RESTOCK_DISTANCE => {}
                (_, left) => spawn.record.ticks_left = left.saturating_sub(TICKS_PER_SECOND),
            }
        }
    }

    /// Must follow the taking at once, so that no save holds the item both here and with its taker.
    pub fn on_taken(&mut self, id: DroppedItemId) {
        if let Some(spawn) = self.spawns.iter_mut().find(|spawn| spawn.item == Some(id)) {
            spawn.mark_taken();
        }
    }

    pub fn on_ground_cleared(&mut self) {
        for spawn in self.spawns.iter_mut().filter(|spawn| spawn.item.is_some()) {
            spawn.mark_taken();
        }
    }

    /// Only spawns that have ever been emptied need saving.
    pub fn records(&self) -> Vec<LootSpawnRecord> {
        self.spawns.iter().map(|spawn| spawn.record).filter(|record| record.round > 0).collect()
    }

    pub fn restore(&mut self, records: &[LootSpawnRecord]) {
        for spawn in &mut self.spawns {
            let at = spawn.record.at;
            if let Some(saved) = records.iter().find(|saved| saved.at.distance(at) < SPREAD / 4.0) {
                spawn.record = LootSpawnRecord { at, ..*saved };
            }
        }
    }
}
