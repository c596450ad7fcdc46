//! The replicated state of one entity, of any kind.

use glam::Vec3;
use slotmap::{Key, KeyData};

use super::words::{EntityWords, WORDS_PER_ENTITY};
use super::{NetId, actor, dropped_item, player, vehicle};
use crate::base::{PlayerId, Tick};
use crate::content::Content;
use crate::sim::{
    Actor, ActorId, DroppedItemId, DroppedItemState, PlayerFigure, Vehicle, VehicleId,
};

/// Every kind keeps its 64-bit simulation id in the last two words.
const ID_LOW_WORD: usize = WORDS_PER_ENTITY - 2;
const ID_HIGH_WORD: usize = WORDS_PER_ENTITY - 1;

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
            Self::Player(_, figure) => figure.position,
            Self::Actor(_, actor) => actor.position,
            Self::DroppedItem(_, item) => item.position,
            Self::Vehicle(_, vehicle) => vehicle.chassis.position,
        }
    }

    /// Whether this is the same entity as `earlier`, and has neither teleported nor respawned since.
    pub fn is_continuous_with(&self, earlier: &Self) -> bool {
        let has_jumped = match (self, earlier) {
            (Self::Player(_, now), Self::Player(_, then)) => now.teleports != then.teleports,
            // A respawned vehicle may have the id that its wreck had.
            (Self::Vehicle(_, now), Self::Vehicle(_, then)) => then.is_wreck() && !now.is_wreck(),
            _ => false,
        };
        self.id_bits() == earlier.id_bits() && !has_jumped
    }

    #[must_use]
    pub fn lerp(self, later: Self, blend: f32) -> Self {
        match (self, later) {
            (Self::Player(_, from), Self::Player(id, to)) => Self::Player(id, from.lerp(to, blend)),
            (Self::Actor(_, from), Self::Actor(id, to)) => Self::Actor(id, from.lerp(to, blend)),
            (Self::DroppedItem(_, from), Self::DroppedItem(id, to)) => {
                Self::DroppedItem(id, from.lerp(to, blend))
            }
            (Self::Vehicle(_, from), Self::Vehicle(id, to)) => {
                Self::Vehicle(id, from.lerp(to, blend))
            }
            (Self::Player(..) | Self::Actor(..) | Self::DroppedItem(..) | Self::Vehicle(..), _) => {
                later
            }
        }
    }

    pub(in crate::net) fn pack(&self, tick: Tick, content: &Content) -> EntityWords {
        let fields: &[i32] = match self {
            Self::Player(_, state) => &player::pack(state, content),
            Self::Actor(_, state) => &actor::pack(state, tick),
            Self::DroppedItem(_, state) => &dropped_item::pack(state, content),
            Self::Vehicle(_, state) => &vehicle::pack(state),
        };
        let mut words = EntityWords::default();
        words[..fields.len()].copy_from_slice(fields);
        words[ID_LOW_WORD] = self.id_bits() as i32;
        words[ID_HIGH_WORD] = (self.id_bits() >> 32) as i32;
        words
    }

    /// Returns `None` if the words describe nothing that could exist.
    pub(in crate::net) fn unpack(
        net_id: NetId,
        words: &EntityWords,
        tick: Tick,
        content: &Content,
    ) -> Option<Self> {
        let low = u64::from(words[ID_LOW_WORD].cast_unsigned());
        let high = u64::from(words[ID_HIGH_WORD].cast_unsigned());
        let id_bits = high << 32 | low;
        let key = KeyData::from_ffi(id_bits);
        let state = if let Some(id) = net_id.vehicle() {
            Self::Vehicle(id, vehicle::unpack(words, content)?)
        } else if net_id.is_player() {
            Self::Player(PlayerId(id_bits), player::unpack(words, content)?)
        } else if net_id.is_actor() {
            Self::Actor(key.into(), actor::unpack(words, tick)?)
        } else {
            Self::DroppedItem(key.into(), dropped_item::unpack(words, content)?)
        };
        Some(state)
    }

    fn id_bits(&self) -> u64 {
        match self {
            Self::Player(id, _) => id.0,
            Self::Vehicle(id, _) => id.0.into(),
            Self::Actor(id, _) => id.data().as_ffi(),
            Self::DroppedItem(id, _) => id.data().as_ffi(),
        }
    }
}
