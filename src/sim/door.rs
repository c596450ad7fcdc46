//! The state of one of the map's own doors.

use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum DoorState {
    /// The door has never been opened, so it is locked if it has a key.
    #[default]
    Untouched,
    Shut,
    Open,
    /// Zombies have broken the door down. It is back at dawn.
    Broken,
}

impl DoorState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Broken)
    }
}
