//! Hits and damage: what a bullet or a melee attack meets, and what hurts a player.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::HitZone;
use crate::base::PlayerId;
use crate::content::SurfaceKind;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceHit {
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
    pub struck: HitSurface,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum HitSurface {
    World(SurfaceKind),
    Plate { diameter: f32 },
    Body(HitZone),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DamageInfo {
    pub amount: f32,
    pub cause: DamageCause,
    /// The damage travelled along this unit vector.
    pub direction: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DamageCause {
    Shot(PlayerId),
    Melee(PlayerId),
    Explosion(PlayerId),
    Fall,
    Crash,
    Drowning,
    Zombie,
    Spikes,
    /// Thirst counts as starvation too.
    Starvation,
    /// The console's `damage` command dealt the damage.
    Command,
}

impl DamageCause {
    /// Returns the player who gets the credit.
    pub fn attacker(self) -> Option<PlayerId> {
        match self {
            Self::Shot(by) | Self::Melee(by) | Self::Explosion(by) => Some(by),
            Self::Fall
            | Self::Crash
            | Self::Drowning
            | Self::Zombie
            | Self::Spikes
            | Self::Starvation
            | Self::Command => None,
        }
    }
}
