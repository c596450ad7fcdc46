//! What a bullet or a blow meets, and what hurts a player.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Zone;
use crate::base::PlayerId;
use crate::content::Surface;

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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Harm {
    pub amount: f32,
    pub cause: Cause,
    /// The way that it travelled. Of length 1.
    pub direction: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Shot(PlayerId),
    Blow(PlayerId),
    Blast(PlayerId),
    Fall,
    Crash,
    Drowning,
    Zombie,
    /// Hunger or thirst.
    Want,
    /// The `damage` command.
    Decree,
}

impl Cause {
    /// Who gets the credit.
    pub fn dealer(self) -> Option<PlayerId> {
        match self {
            Self::Shot(by) | Self::Blow(by) | Self::Blast(by) => Some(by),
            Self::Fall
            | Self::Crash
            | Self::Drowning
            | Self::Zombie
            | Self::Want
            | Self::Decree => None,
        }
    }
}
