//! Dormant items. A heap is a plain list, with no rigid bodies, that costs no tick and no save
//! anything until it changes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::DroppedItemRecord;
use crate::base::PlayerId;

/// Metres along the side of a heap's square.
const SQUARE_SIZE: f32 = 64.0;

/// Where a heap is, and whose items it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemHeapKey {
    pub square: [i32; 2],
    pub owner: PlayerId,
}

pub fn square_of(point: Vec3) -> IVec2 {
    (point.xz() / SQUARE_SIZE).floor().as_ivec2()
}

#[derive(Default)]
pub struct ItemHeaps {
    heaps: BTreeMap<ItemHeapKey, Vec<DroppedItemRecord>>,
    /// The heaps that have changed in this tick.
    changed: BTreeSet<ItemHeapKey>,
    /// Copies of the heaps that have changed since the last save. `None` is one that has gone.
    unsaved: BTreeMap<ItemHeapKey, Option<Vec<DroppedItemRecord>>>,
}

impl ItemHeaps {
    pub fn add(&mut self, record: DroppedItemRecord) {
        let key = ItemHeapKey { square: square_of(record.position).into(), owner: record.owner };
        self.heaps.entry(key).or_default().push(record);
        self.changed.insert(key);
    }

    pub fn clear(&mut self) {
        self.changed.extend(std::mem::take(&mut self.heaps).into_keys());
    }

    pub fn owned_by(&self, owner: PlayerId) -> Vec<ItemHeapKey> {
        self.heaps.keys().copied().filter(|key| key.owner == owner).collect()
    }

    /// The heaps within `squares` of `center`, along each axis.
    pub fn near(&self, center: IVec2, squares: i32) -> Vec<ItemHeapKey> {
        let min = center - squares;
        let max = center + squares;
        let mut keys = Vec::new();
        for x in min.x..=max.x {
            let first = ItemHeapKey { square: [x, min.y], owner: PlayerId(u64::MIN) };
            let last = ItemHeapKey { square: [x, max.y], owner: PlayerId(u64::MAX) };
            keys.extend(self.heaps.range(first..=last).map(|(key, _)| *key));
        }
        keys
    }

    /// Lends a heap out to be unpacked. `put_back` must follow.
    pub(super) fn take(&mut self, key: ItemHeapKey) -> Vec<DroppedItemRecord> {
        self.heaps.remove(&key).unwrap_or_default()
    }

    pub(super) fn put_back(
        &mut self,
        key: ItemHeapKey,
        rest: Vec<DroppedItemRecord>,
        has_changed: bool,
    ) {
        if has_changed {
            self.changed.insert(key);
        }
        if !rest.is_empty() {
            self.heaps.insert(key, rest);
        }
    }

    /// Runs once a tick, so that a heap is copied once however much was put in it.
    pub fn record_changes(&mut self) {
        for key in std::mem::take(&mut self.changed) {
            self.unsaved.insert(key, self.heaps.get(&key).cloned());
        }
    }

    pub fn take_unsaved(&mut self) -> BTreeMap<ItemHeapKey, Option<Vec<DroppedItemRecord>>> {
        self.record_changes();
        std::mem::take(&mut self.unsaved)
    }

    pub fn restore(&mut self, heaps: BTreeMap<ItemHeapKey, Vec<DroppedItemRecord>>) {
        self.heaps = heaps;
    }

    #[cfg(test)]
    pub fn all(&self) -> &BTreeMap<ItemHeapKey, Vec<DroppedItemRecord>> {
        &self.heaps
    }
}
