//! How long things stay on the ground.
//!
//! A thing's clock runs only while its owner is alive and in the game, and it never vanishes in
//! front of anybody. One whose clock has stopped, far from everybody, is put in a heap: a plain list
//! that costs no tick and no save anything, until somebody comes near or its owner comes back.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{IVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::World;
use super::dropped_items::{DropCause, DroppedItem, DroppedItemId, DroppedItemRecord};
use crate::base::{PlayerId, TICKS_PER_SECOND};

/// Metres. A thing's last second waits while anybody is this near.
const IN_VIEW: f32 = 40.0;
/// Metres along the side of a heap's square.
const SQUARE_SIZE: f32 = 64.0;
/// In squares from a player's: heaps are laid out within the first, and made beyond the second.
const UNPACK_WITHIN: i32 = 2;
const HEAP_BEYOND: i32 = 3;
/// A player is told of this many of their death piles, the newest.
const MAX_PILES: usize = 3;

/// Where a heap is, and whose things it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemHeapKey {
    pub square: [i32; 2],
    pub owner: PlayerId,
}

/// What a player's deaths have left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeathMarkers {
    pub last_death: Option<Vec3>,
    /// The newest is first.
    pub piles: Vec<DeathPile>,
}

/// What is left of the things that fell at one death.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeathPile {
    pub at: Vec3,
    pub seconds_left: u32,
}

fn square_of(point: Vec3) -> IVec2 {
    (point.xz() / SQUARE_SIZE).floor().as_ivec2()
}

impl World {
    /// Once a second.
    pub(super) fn age_dropped_items(&mut self) {
        let squares: Vec<IVec2> =
            self.players.values().map(|it| square_of(it.pawn.motion.position)).collect();
        let things = self.dropped_items.iter().filter(|(_, it)| it.cause().is_some());
        for id in things.map(|(id, _)| id).collect::<Vec<_>>() {
            self.age_dropped_item(id, &squares);
        }
        for square in squares {
            self.unpack_heaps_near(square);
        }
        self.update_death_piles();
    }

    /// `squares` are those of the players.
    fn age_dropped_item(&mut self, id: DroppedItemId, squares: &[IVec2]) {
        let thing = &self.dropped_items[id];
        let at = self.space.body_pose(thing.body).0;
        if !self.is_ageing(thing) {
            let is_near =
                |square: &IVec2| (*square - square_of(at)).abs().max_element() <= HEAP_BEYOND;
            if !squares.iter().any(is_near)
                && let Some(lying) = thing.record(&self.space)
            {
                self.remove_dropped_item(id);
                self.add_to_heap(lying);
            }
        } else if thing.ticks_left > TICKS_PER_SECOND {
            self.dropped_items[id].ticks_left -= TICKS_PER_SECOND;
        } else if !self.is_persistent() || self.distance_to_players(at) > IN_VIEW {
            self.remove_dropped_item(id);
        }
    }

    fn is_ageing(&self, thing: &DroppedItem) -> bool {
        match thing.owner {
            _ if !self.is_persistent() => true,
            PlayerId::NOBODY => {
                thing.cause() == Some(DropCause::Dropped) && !self.players.is_empty()
            }
            owner => self.players.get(&owner).is_some_and(|it| it.pawn.vitals.is_alive()),
        }
    }

    pub(super) fn add_to_heap(&mut self, lying: DroppedItemRecord) {
        let key = ItemHeapKey { square: square_of(lying.position).into(), owner: lying.owner };
        self.heaps.entry(key).or_default().push(lying);
        self.changed_heaps.insert(key);
    }

    /// Once a tick, so that a heap is copied once however much was put in it.
    pub(super) fn record_heaps(&mut self) {
        for key in std::mem::take(&mut self.changed_heaps) {
            self.unsaved.heaps.insert(key, self.heaps.get(&key).cloned());
        }
    }

    /// For somebody who has just joined: their own things, and those around them.
    pub(super) fn unpack_heaps_for(&mut self, id: PlayerId) {
        let own: Vec<ItemHeapKey> =
            self.heaps.keys().copied().filter(|it| it.owner == id).collect();
        for key in own {
            self.unpack_heap(key);
        }
        if let Some(player) = self.players.get(&id) {
            self.unpack_heaps_near(square_of(player.pawn.motion.position));
        }
        self.update_death_piles();
    }

    fn unpack_heaps_near(&mut self, center: IVec2) {
        let least = center - UNPACK_WITHIN;
        let most = center + UNPACK_WITHIN;
        for x in least.x..=most.x {
            let first = ItemHeapKey { square: [x, least.y], owner: PlayerId(u64::MIN) };
            let last = ItemHeapKey { square: [x, most.y], owner: PlayerId(u64::MAX) };
            let keys: Vec<ItemHeapKey> =
                self.heaps.range(first..=last).map(|(key, _)| *key).collect();
            for key in keys {
                self.unpack_heap(key);
            }
        }
    }

    /// What the ground has no room for yet stays in the heap.
    fn unpack_heap(&mut self, key: ItemHeapKey) {
        let Some(heap) = self.heaps.remove(&key) else { return };
        let mut waiting = Vec::new();
        for lying in heap {
            if self.has_room_for(lying.cause) {
                self.add_dropped_item(lying, Vec3::ZERO);
                self.changed_heaps.insert(key);
            } else {
                waiting.push(lying);
            }
        }
        if !waiting.is_empty() {
            self.heaps.insert(key, waiting);
        }
    }

    /// Things that fell together have the same time left, and that makes them one pile.
    pub(super) fn update_death_piles(&mut self) {
        let mut piles = BTreeMap::new();
        if self.is_persistent() {
            for thing in
                self.dropped_items.values().filter(|it| it.cause() == Some(DropCause::Died))
            {
                piles.entry((thing.owner, Reverse(thing.ticks_left))).or_insert(thing.body);
            }
        }
        for player in self.players.values_mut() {
            player.death_markers.piles.clear();
        }
        for ((owner, Reverse(ticks_left)), body) in piles {
            let Some(player) = self.players.get_mut(&owner) else { continue };
            if player.death_markers.piles.len() < MAX_PILES {
                let at = self.space.body_pose(body).0.round();
                let seconds_left = ticks_left.div_ceil(TICKS_PER_SECOND);
                player.death_markers.piles.push(DeathPile { at, seconds_left });
            }
        }
    }
}
