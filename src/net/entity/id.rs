//! The short ids by which snapshots name entities.

use serde::{Deserialize, Serialize};
use slotmap::Key;

use crate::sim::{ActorId, DroppedItemId, MAX_VEHICLES, VehicleId};

pub const MAX_PLAYERS: usize = 100;
/// Raiders have the ids from `MAX_PLAYERS` up to this.
pub const PLAYER_SLOTS: usize = 128;
/// Players have the ids below this, which take one byte on the wire.
const FIRST_VEHICLE_ID: u16 = PLAYER_SLOTS as u16;
/// From here on, actors have the even ids and dropped items the odd ones.
const FIRST_DYNAMIC_ID: u16 = FIRST_VEHICLE_ID + MAX_VEHICLES as u16;

/// An entity's id on the wire, which also gives its kind. It may be reused once the entity is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NetId(pub u16);

impl NetId {
    /// Only entities with ids below this are replicated.
    pub(in crate::net) const LIMIT: u16 = 8192;

    pub fn of_actor(id: ActorId) -> Self {
        Self(FIRST_DYNAMIC_ID + 2 * id.data().as_ffi() as u16)
    }

    pub fn of_dropped_item(id: DroppedItemId) -> Self {
        Self(FIRST_DYNAMIC_ID + 2 * id.data().as_ffi() as u16 + 1)
    }

    pub fn of_vehicle(id: VehicleId) -> Self {
        Self(FIRST_VEHICLE_ID + u16::from(id.0))
    }

    pub fn vehicle(self) -> Option<VehicleId> {
        (FIRST_VEHICLE_ID..FIRST_DYNAMIC_ID)
            .contains(&self.0)
            .then(|| VehicleId((self.0 - FIRST_VEHICLE_ID) as u8))
    }

    pub fn is_player(self) -> bool {
        self.0 < FIRST_VEHICLE_ID
    }

    pub fn is_actor(self) -> bool {
        self.0 >= FIRST_DYNAMIC_ID && self.0.is_multiple_of(2)
    }

    pub fn is_dropped_item(self) -> bool {
        self.0 >= FIRST_DYNAMIC_ID && !self.is_actor()
    }

    pub(in crate::net) fn index(self) -> usize {
        usize::from(self.0)
    }
}
