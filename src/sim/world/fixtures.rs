//! What only the server knows of the map's fixtures: what each container holds, and how battered each door is.
//! Whether a door is open is in the `CollisionSpace`.

use std::collections::BTreeMap;

use glam::Vec3;

use super::loot::loot_item;
use crate::base::{Rng, TICKS_PER_SECOND};
use crate::content::Content;
use crate::content::map::{FixtureId, MapFixture, MapLayout};
use crate::sim::{InventoryEntry, Players, StorageContainer};

/// A container that has been searched is topped up after this many ticks.
pub const RESTOCK_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;
/// Its time does not run out with a player within this many metres.
const MIN_RESTOCK_DISTANCE: f32 = 15.0;

/// What is saved of a container. Its middle identifies it.
#[derive(Clone, Debug, PartialEq)]
pub struct FixtureContainerRecord {
    pub at: Vec3,
    pub items: Vec<InventoryEntry>,
    pub round: u32,
    pub ticks_left: u32,
}

#[derive(Default)]
struct SearchedContainer {
    contents: StorageContainer,
    /// Counts the times that it has been stocked, which seeds what it gets.
    round: u32,
    /// At 0, it is topped up as it is next opened.
    ticks_left: u32,
}

#[derive(Default)]
pub struct Fixtures {
    /// Only a container that has ever been opened has an entry.
    containers: BTreeMap<FixtureId, SearchedContainer>,
    door_damage: BTreeMap<FixtureId, f32>,
    /// Doors that have changed since the server last drained this list.
    pub changed_doors: Vec<FixtureId>,
}

impl Fixtures {
    pub fn container(&self, id: FixtureId) -> Option<&StorageContainer> {
        Some(&self.containers.get(&id)?.contents)
    }

    pub fn set_container(&mut self, id: FixtureId, contents: StorageContainer) {
        self.containers.entry(id).or_default().contents = contents;
    }

    /// Stocks the container if it is due, and returns whether it was. Nothing that is in it is taken away.
    pub fn open_container(
        &mut self,
        id: FixtureId,
        fixture: &MapFixture,
        content: &Content,
        seed: u64,
        chance_factor: f32,
    ) -> bool {
        let container = self.containers.entry(id).or_default();
        container.contents.size = fixture.def.size;
        if container.ticks_left > 0 {
            return false;
        }
        let [x, y, z] = fixture.center().to_array().map(|axis| (axis * 10.0).round() as i64 as u64);
        let mut rng = Rng::keyed(&[seed, x, y, z, container.round.into()]);
        container.round = container.round.wrapping_add(1);
        container.ticks_left = RESTOCK_TICKS;

        let Some(table) = &fixture.def.loot else { return true };
        let contents = &mut container.contents;
        let left_over = contents.items.len();
        for (def, count) in content.certain_loot(table) {
            if contents.items.iter().all(|entry| entry.item.guid != def.guid) {
                contents.add(content, loot_item(def, count));
            }
        }
        let rolls = content.loot.get(table).map_or(0, |table| usize::from(table.rolls));
        for _ in left_over..rolls {
            if let Some((def, count)) = content.roll_loot(table, chance_factor, &mut rng) {
                contents.add(content, loot_item(def, count));
            }
        }
        true
    }

    /// Runs once a second.
    pub fn count_down(&mut self, layout: &MapLayout, players: &Players) {
        for (id, container) in &mut self.containers {
            let is_watched =
                |fixture: &MapFixture| players.distance_to(fixture.center()) < MIN_RESTOCK_DISTANCE;
            let waits = (1..=TICKS_PER_SECOND).contains(&container.ticks_left)
                && layout.fixture(*id).is_some_and(is_watched);
            if !waits {
                container.ticks_left = container.ticks_left.saturating_sub(TICKS_PER_SECOND);
            }
        }
    }

    /// Returns all the damage that the door has taken.
    pub fn damage_door(&mut self, id: FixtureId, amount: f32) -> f32 {
        let damage = self.door_damage.entry(id).or_default();
        *damage += amount;
        *damage
    }

    pub fn mend_doors(&mut self) {
        self.door_damage.clear();
    }

    pub fn container_records(&self, layout: &MapLayout) -> Vec<FixtureContainerRecord> {
        let record = |(id, container): (&FixtureId, &SearchedContainer)| {
            let SearchedContainer { ref contents, round, ticks_left } = *container;
            Some(FixtureContainerRecord {
                at: layout.fixture(*id)?.center(),
                items: contents.items.clone(),
                round,
                ticks_left,
            })
        };
        self.containers.iter().filter_map(record).collect()
    }

    /// Returns what has no place any more, because a mod has shrunk the container or taken it away.
    pub fn restore_container(
        &mut self,
        layout: &MapLayout,
        content: &Content,
        record: FixtureContainerRecord,
    ) -> Vec<InventoryEntry> {
        let FixtureContainerRecord { at, items, round, ticks_left } = record;
        let Some(id) = layout.fixture_at(at) else { return items };
        let mut contents =
            StorageContainer { size: layout.fixtures[id.0 as usize].def.size, items };
        let misfits = contents.evict_misfits(content);
        self.containers.insert(
            id,
            SearchedContainer { contents, round, ticks_left: ticks_left.min(RESTOCK_TICKS) },
        );
        misfits
    }
}
