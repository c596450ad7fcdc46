use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Refusal, Zone};
use crate::base::{Guid, PlayerId};
use crate::content::{Slot, Surface};

/// Something that happened, for effects, sound and the HUD to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// The bullet flew from the eyes at `from` to `to`, where it hit or ran out of range.
    Fired {
        by: PlayerId,
        gun: Guid,
        from: Vec3,
        to: Vec3,
    },
    Hit {
        by: PlayerId,
        hit: Hit,
    },
    BeganReload {
        by: PlayerId,
    },
    Clicked {
        by: PlayerId,
    },
    /// Took from the rack.
    Took {
        by: PlayerId,
        item: Guid,
    },
    CouldNotTake {
        by: PlayerId,
        why: Refusal,
    },
    /// Drew or put away a gun, or changed its sight.
    Handled {
        by: PlayerId,
    },
    /// `garment` went on or came off.
    Dressed {
        by: PlayerId,
        slot: Slot,
        garment: Guid,
    },
    Switched {
        by: PlayerId,
        glasses: Guid,
        on: bool,
    },
}

impl Event {
    pub fn by(&self) -> PlayerId {
        match *self {
            Self::Fired { by, .. }
            | Self::Hit { by, .. }
            | Self::BeganReload { by }
            | Self::Clicked { by }
            | Self::Took { by, .. }
            | Self::CouldNotTake { by, .. }
            | Self::Handled { by }
            | Self::Dressed { by, .. }
            | Self::Switched { by, .. } => by,
        }
    }

    /// Whether the player who did it has seen it already, from their own prediction.
    pub fn is_predicted(&self) -> bool {
        matches!(self, Self::Fired { .. } | Self::BeganReload { .. } | Self::Clicked { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
    pub struck: Struck,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Struck {
    World(Surface),
    Plate { diameter: f32 },
    Body(Zone),
}
