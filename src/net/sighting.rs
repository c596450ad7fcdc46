//! Something in the world that a client is told of.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use slotmap::Key;

use crate::base::PlayerId;
use crate::sim::{Actor, ActorId, Figure, LooseId, MOST_VEHICLES, Strewn, Vehicle, VehicleId};

pub const MOST_PLAYERS: usize = 100;
/// Tags below this are players', and take one byte.
const PLAYER_TAGS: u16 = 128;
/// Vehicles have those between.
const FIRST_THING: u16 = PLAYER_TAGS + MOST_VEHICLES as u16;

/// A short name for something while it exists. Another may have it afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tag(pub u16);

impl Tag {
    pub(super) const LIMIT: u16 = 8192;

    pub fn of_actor(id: ActorId) -> Self {
        Self(FIRST_THING + 2 * id.data().as_ffi() as u16)
    }

    pub fn of_loose(id: LooseId) -> Self {
        Self(FIRST_THING + 2 * id.data().as_ffi() as u16 + 1)
    }

    pub fn of_vehicle(id: VehicleId) -> Self {
        Self(PLAYER_TAGS + u16::from(id.0))
    }

    pub fn vehicle(self) -> Option<VehicleId> {
        (PLAYER_TAGS..FIRST_THING)
            .contains(&self.0)
            .then(|| VehicleId((self.0 - PLAYER_TAGS) as u8))
    }

    pub fn is_a_players(self) -> bool {
        self.0 < PLAYER_TAGS
    }

    pub fn is_an_actors(self) -> bool {
        self.0 >= FIRST_THING && self.0.is_multiple_of(2)
    }

    pub fn is_loose(self) -> bool {
        self.0 >= FIRST_THING && !self.is_an_actors()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sighting {
    Player(PlayerId, Figure),
    Actor(ActorId, Actor),
    Loose(LooseId, Strewn),
    Vehicle(VehicleId, Vehicle),
}

impl Sighting {
    pub fn position(&self) -> Vec3 {
        match self {
            Self::Player(_, Figure { position, .. })
            | Self::Actor(_, Actor { position, .. })
            | Self::Loose(_, Strewn { position, .. }) => *position,
            Self::Vehicle(_, it) => it.chassis.position,
        }
    }

    /// Whether this is `earlier`, and got here without a jump.
    pub fn follows(&self, earlier: &Self) -> bool {
        let is_same_life = match (self, earlier) {
            (Self::Player(_, now), Self::Player(_, then)) => now.teleports == then.teleports,
            // One that is back at its berth may have the number that its wreck had.
            (Self::Vehicle(_, now), Self::Vehicle(_, then)) => {
                now.is_a_wreck() || !then.is_a_wreck()
            }
            _ => true,
        };
        self.id_bits() == earlier.id_bits() && is_same_life
    }

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        match (self, later) {
            (Self::Player(_, from), Self::Player(id, to)) => Self::Player(id, from.lerp(to, share)),
            (Self::Actor(_, from), Self::Actor(id, to)) => Self::Actor(id, from.lerp(to, share)),
            (Self::Loose(_, from), Self::Loose(id, to)) => Self::Loose(id, from.lerp(to, share)),
            (Self::Vehicle(_, from), Self::Vehicle(id, to)) => {
                Self::Vehicle(id, from.lerp(to, share))
            }
            _ => later,
        }
    }

    pub(super) fn id_bits(&self) -> u64 {
        match self {
            Self::Player(id, _) => id.0,
            Self::Vehicle(id, _) => id.0.into(),
            Self::Actor(id, _) => id.data().as_ffi(),
            Self::Loose(id, _) => id.data().as_ffi(),
        }
    }
}
