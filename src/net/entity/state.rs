//! Something in the world that a client is told of.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use slotmap::Key;

use crate::base::PlayerId;
use crate::sim::{
    Actor, ActorId, DroppedItemId, DroppedItemState, MAX_VEHICLES, PlayerFigure, Vehicle, VehicleId,
};

pub const MAX_PLAYERS: usize = 100;
/// Tags below this are players', and take one byte.
const FIRST_VEHICLE_ID: u16 = 128;
/// Vehicles have those between.
const FIRST_DYNAMIC_ID: u16 = FIRST_VEHICLE_ID + MAX_VEHICLES as u16;

/// A short name for something while it exists. Another may have it afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NetId(pub u16);

impl NetId {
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntityState {
    Player(PlayerId, PlayerFigure),
    Actor(ActorId, Actor),
    DroppedItem(DroppedItemId, DroppedItemState),
    Vehicle(VehicleId, Vehicle),
}

impl EntityState {
    pub fn position(&self) -> Vec3 {
        match self {
            Self::Player(_, PlayerFigure { position, .. })
            | Self::Actor(_, Actor { position, .. })
            | Self::DroppedItem(_, DroppedItemState { position, .. }) => *position,
            Self::Vehicle(_, it) => it.chassis.position,
        }
    }

    /// Whether this is `earlier`, and got here without a jump.
    pub fn is_continuous_with(&self, earlier: &Self) -> bool {
        let is_same_life = match (self, earlier) {
            (Self::Player(_, now), Self::Player(_, then)) => now.teleports == then.teleports,
            // One that is back at its berth may have the number that its wreck had.
            (Self::Vehicle(_, now), Self::Vehicle(_, then)) => now.is_wreck() || !then.is_wreck(),
            _ => true,
        };
        self.id_bits() == earlier.id_bits() && is_same_life
    }

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        match (self, later) {
            (Self::Player(_, from), Self::Player(id, to)) => Self::Player(id, from.lerp(to, share)),
            (Self::Actor(_, from), Self::Actor(id, to)) => Self::Actor(id, from.lerp(to, share)),
            (Self::DroppedItem(_, from), Self::DroppedItem(id, to)) => {
                Self::DroppedItem(id, from.lerp(to, share))
            }
            (Self::Vehicle(_, from), Self::Vehicle(id, to)) => {
                Self::Vehicle(id, from.lerp(to, share))
            }
            _ => later,
        }
    }

    pub(in crate::net) fn id_bits(&self) -> u64 {
        match self {
            Self::Player(id, _) => id.0,
            Self::Vehicle(id, _) => id.0.into(),
            Self::Actor(id, _) => id.data().as_ffi(),
            Self::DroppedItem(id, _) => id.data().as_ffi(),
        }
    }
}
