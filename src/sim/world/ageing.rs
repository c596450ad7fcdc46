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
use super::loose::{Fall, Loose, LooseId, Lying};
use crate::base::{PlayerId, TICKS_PER_SECOND};

/// Metres. A thing's last second waits while anybody is this near.
const IN_VIEW: f32 = 40.0;
/// Metres along the side of a heap's square.
const SQUARE_SIZE: f32 = 64.0;
/// In squares from a player's: heaps are laid out within the first, and made beyond the second.
const LAY_OUT_WITHIN: i32 = 2;
const HEAP_BEYOND: i32 = 3;
/// A player is told of this many of their death piles, the newest.
const MAX_PILES: usize = 3;

/// Where a heap is, and whose things it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeapKey {
    pub square: [i32; 2],
    pub owner: PlayerId,
}

/// What a player's deaths have left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remains {
    pub last_death: Option<Vec3>,
    /// The newest is first.
    pub piles: Vec<Pile>,
}

/// What is left of the things that fell at one death.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pile {
    pub at: Vec3,
    pub seconds_left: u32,
}

fn square_of(point: Vec3) -> IVec2 {
    (point.xz() / SQUARE_SIZE).floor().as_ivec2()
}

impl World {
    /// Once a second.
    pub(super) fn age_things(&mut self) {
        let squares: Vec<IVec2> =
            self.players.values().map(|it| square_of(it.pawn.motion.position)).collect();
        let things = self.loose.iter().filter(|(_, it)| it.fall().is_some());
        for id in things.map(|(id, _)| id).collect::<Vec<_>>() {
            self.age_thing(id, &squares);
        }
        for square in squares {
            self.lay_out_heaps_near(square);
        }
        self.count_piles();
    }

    /// `squares` are those of the players.
    fn age_thing(&mut self, id: LooseId, squares: &[IVec2]) {
        let thing = &self.loose[id];
        let at = self.space.body_pose(thing.body).0;
        if !self.is_ageing(thing) {
            let is_near =
                |square: &IVec2| (*square - square_of(at)).abs().max_element() <= HEAP_BEYOND;
            if !squares.iter().any(is_near)
                && let Some(lying) = thing.lying(&self.space)
            {
                self.remove_loose(id);
                self.heap_up(lying);
            }
        } else if thing.ticks_left > TICKS_PER_SECOND {
            self.loose[id].ticks_left -= TICKS_PER_SECOND;
        } else if !self.keeps_things() || self.distance_to_players(at) > IN_VIEW {
            self.remove_loose(id);
        }
    }

    fn is_ageing(&self, thing: &Loose) -> bool {
        match thing.owner {
            _ if !self.keeps_things() => true,
            PlayerId::NOBODY => thing.fall() == Some(Fall::Dropped) && !self.players.is_empty(),
            owner => self.players.get(&owner).is_some_and(|it| it.pawn.vitals.is_alive()),
        }
    }

    pub(super) fn heap_up(&mut self, lying: Lying) {
        let key = HeapKey { square: square_of(lying.position).into(), owner: lying.owner };
        self.heaps.entry(key).or_default().push(lying);
        self.heaped.insert(key);
    }

    /// Once a tick, so that a heap is copied once however much was put in it.
    pub(super) fn note_heaps(&mut self) {
        for key in std::mem::take(&mut self.heaped) {
            self.unsaved.heaps.insert(key, self.heaps.get(&key).cloned());
        }
    }

    /// For somebody who has just joined: their own things, and those around them.
    pub(super) fn lay_out_heaps_for(&mut self, id: PlayerId) {
        let own: Vec<HeapKey> = self.heaps.keys().copied().filter(|it| it.owner == id).collect();
        for key in own {
            self.lay_out_heap(key);
        }
        if let Some(player) = self.players.get(&id) {
            self.lay_out_heaps_near(square_of(player.pawn.motion.position));
        }
        self.count_piles();
    }

    fn lay_out_heaps_near(&mut self, center: IVec2) {
        let least = center - LAY_OUT_WITHIN;
        let most = center + LAY_OUT_WITHIN;
        for x in least.x..=most.x {
            let first = HeapKey { square: [x, least.y], owner: PlayerId(u64::MIN) };
            let last = HeapKey { square: [x, most.y], owner: PlayerId(u64::MAX) };
            let keys: Vec<HeapKey> = self.heaps.range(first..=last).map(|(key, _)| *key).collect();
            for key in keys {
                self.lay_out_heap(key);
            }
        }
    }

    /// What the ground has no room for yet stays in the heap.
    fn lay_out_heap(&mut self, key: HeapKey) {
        let Some(heap) = self.heaps.remove(&key) else { return };
        let mut waiting = Vec::new();
        for lying in heap {
            if self.has_room_for(lying.fall) {
                self.lay(lying, Vec3::ZERO);
                self.heaped.insert(key);
            } else {
                waiting.push(lying);
            }
        }
        if !waiting.is_empty() {
            self.heaps.insert(key, waiting);
        }
    }

    /// Things that fell together have the same time left, and that makes them one pile.
    pub(super) fn count_piles(&mut self) {
        let mut piles = BTreeMap::new();
        if self.keeps_things() {
            for thing in self.loose.values().filter(|it| it.fall() == Some(Fall::Died)) {
                piles.entry((thing.owner, Reverse(thing.ticks_left))).or_insert(thing.body);
            }
        }
        for player in self.players.values_mut() {
            player.remains.piles.clear();
        }
        for ((owner, Reverse(ticks_left)), body) in piles {
            let Some(player) = self.players.get_mut(&owner) else { continue };
            if player.remains.piles.len() < MAX_PILES {
                let at = self.space.body_pose(body).0.round();
                let seconds_left = ticks_left.div_ceil(TICKS_PER_SECOND);
                player.remains.piles.push(Pile { at, seconds_left });
            }
        }
    }
}
