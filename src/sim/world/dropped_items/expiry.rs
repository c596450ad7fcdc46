//! How long items stay on the ground.
//!
//! An item's clock runs only while its owner is alive and in the game, and it never vanishes in
//! front of anybody. An item whose clock has stopped, far from everybody, is put in a heap until
//! somebody comes near or its owner comes back.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{IVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::heaps::square_of;
use super::{DroppedItem, DroppedItemId, DroppedItems, ItemDropCause, ItemHeapKey};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::sim::{CollisionSpace, Players};

/// An item's last second waits while anybody is within this many metres.
const IN_VIEW: f32 = 40.0;
/// Heaps within this many squares of a player are unpacked.
const UNPACK_WITHIN: i32 = 2;
/// Items beyond this many squares from every player may go into heaps.
const HEAP_BEYOND: i32 = 3;
/// A player is told of this many of their death piles, the newest.
const MAX_PILES: usize = 3;

/// Where a player last died, and what their deaths have left on the ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeathMarkers {
    pub last_death: Option<Vec3>,
    /// The newest pile is first.
    pub piles: Vec<DeathPile>,
}

/// What is left of the items that fell at one death.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeathPile {
    pub at: Vec3,
    pub seconds_left: u32,
}

impl DroppedItems {
    /// Runs once a second.
    pub fn expire_old(&mut self, space: &mut CollisionSpace, players: &mut Players) {
        let squares: Vec<IVec2> = players.people().map(|player| square_of(player.feet())).collect();
        let fallen = self.items.iter().filter(|(_, dropped)| dropped.cause().is_some());
        for id in fallen.map(|(id, _)| id).collect::<Vec<_>>() {
            self.age_item(id, space, players, &squares);
        }
        for square in squares {
            self.unpack(space, self.heaps.near(square, UNPACK_WITHIN));
        }
        self.update_death_piles(space, players);
    }

    fn age_item(
        &mut self,
        id: DroppedItemId,
        space: &mut CollisionSpace,
        players: &Players,
        player_squares: &[IVec2],
    ) {
        let dropped = &self.items[id];
        let position = dropped.position(space);
        if !self.is_ageing(dropped, players) {
            let is_near =
                |square: &IVec2| (*square - square_of(position)).abs().max_element() <= HEAP_BEYOND;
            if !player_squares.iter().any(is_near)
                && let Some(record) = dropped.record(space)
            {
                self.remove(space, id);
                self.heaps.add(record);
            }
        } else if dropped.ticks_left > TICKS_PER_SECOND {
            self.items[id].ticks_left -= TICKS_PER_SECOND;
        } else if !self.is_persistent || players.distance_to(position) > IN_VIEW {
            self.remove(space, id);
        }
    }

    fn is_ageing(&self, dropped: &DroppedItem, players: &Players) -> bool {
        if !self.is_persistent {
            true
        } else if dropped.owner == PlayerId::NOBODY {
            dropped.cause() == Some(ItemDropCause::Dropped) && !players.is_empty()
        } else {
            players.get(&dropped.owner).is_some_and(|owner| owner.is_alive())
        }
    }

    /// Unpacks a newcomer's own heaps, and those around them.
    pub fn on_join(&mut self, space: &mut CollisionSpace, players: &mut Players, id: PlayerId) {
        self.unpack(space, self.heaps.owned_by(id));
        if let Some(player) = players.get(&id) {
            self.unpack(space, self.heaps.near(square_of(player.feet()), UNPACK_WITHIN));
        }
        self.update_death_piles(space, players);
    }

    /// What the ground has no room for yet stays in its heap.
    fn unpack(&mut self, space: &mut CollisionSpace, keys: Vec<ItemHeapKey>) {
        for key in keys {
            let mut waiting = Vec::new();
            let mut has_changed = false;
            for record in self.heaps.take(key) {
                if self.has_room_for(record.cause) {
                    self.add(space, record, Vec3::ZERO);
                    has_changed = true;
                } else {
                    waiting.push(record);
                }
            }
            self.heaps.put_back(key, waiting, has_changed);
        }
    }

    /// Items that fell together have the same time left, and that makes them one pile.
    pub fn update_death_piles(&self, space: &CollisionSpace, players: &mut Players) {
        let mut piles = BTreeMap::new();
        for dropped in self.items.values() {
            if self.is_persistent && dropped.cause() == Some(ItemDropCause::Died) {
                piles.entry((dropped.owner, Reverse(dropped.ticks_left))).or_insert(dropped);
            }
        }
        for player in players.values_mut() {
            player.death_markers.piles.clear();
        }
        for ((owner, Reverse(ticks_left)), dropped) in piles {
            let Some(player) = players.get_mut(&owner) else { continue };
            if player.death_markers.piles.len() < MAX_PILES {
                let at = dropped.position(space).round();
                let seconds_left = ticks_left.div_ceil(TICKS_PER_SECOND);
                player.death_markers.piles.push(DeathPile { at, seconds_left });
            }
        }
    }
}
