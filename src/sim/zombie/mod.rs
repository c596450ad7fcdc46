//! Zombies: what kinds there are, and how one makes up its mind and gets about.
//!
//! A zombie thinks ten times a second, or once when nobody is near. Each time it sweeps its capsule
//! to where it will be at its next thought, and in between it only glides. So it is as solid as a
//! player, at a sixth of the cost.

mod arms;
mod legs;
mod senses;

pub use arms::{ARM, Barrier, Quarry};
use glam::Vec3;
pub use legs::{BATTERING_DISTANCE, Crowd, Legs, Waypoint, is_barred};
pub use senses::{Prey, conspicuousness};
use serde::{Deserialize, Serialize};

use super::Gait;
use crate::base::{PlayerId, TICKS_PER_SECOND};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::FromRepr,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum Breed {
    Walker,
    Runner,
    Brute,
}

pub struct Build {
    pub health: f32,
    /// Metres a second, in a chase. A player walks at 4.5 and sprints at 7.
    pub speed: f32,
    /// Of a blow, to a player and to a piece.
    pub damage: [f32; 2],
    pub xp: i32,
}

impl Breed {
    pub fn build(self) -> Build {
        match self {
            Self::Walker => Build { health: 100.0, speed: 3.0, damage: [12.0, 6.0], xp: 3 },
            Self::Runner => Build { health: 55.0, speed: 5.5, damage: [8.0, 4.0], xp: 4 },
            Self::Brute => Build { health: 400.0, speed: 2.5, damage: [30.0, 30.0], xp: 15 },
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Wander,
    /// Of a noise, or where its prey was last seen.
    Search(Vec3),
    Chase(PlayerId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// By the site's place among the map's.
    Den(usize),
    /// It knows where this player is, until dawn.
    Horde(PlayerId),
    /// What is left of a horde. It goes once nobody is near.
    Straggler,
    Placed,
}

/// What only the server knows of one.
pub struct Mind {
    pub purpose: Purpose,
    pub origin: Origin,
    /// It wanders about this.
    pub home: Vec3,
    /// Ticks until it gives its purpose up.
    pub patience: u32,
    /// It offsets its thoughts from those of the others, and seeds its wandering.
    pub phase: u32,
    /// The tick of its next thought.
    pub wakes_at: u32,
    /// Ticks since its blow began, or 0.
    pub swing: u32,
    pub legs: Legs,
}

impl Mind {
    const CHASE_TICKS: u32 = 5 * TICKS_PER_SECOND;
    const SEARCH_TICKS: u32 = 25 * TICKS_PER_SECOND;

    pub fn new(origin: Origin, home: Vec3, phase: u32) -> Self {
        Self {
            purpose: Purpose::Wander,
            origin,
            home,
            patience: 0,
            phase,
            wakes_at: 0,
            swing: 0,
            legs: Legs::default(),
        }
    }

    pub fn chase(&mut self, id: PlayerId) {
        self.purpose = Purpose::Chase(id);
        self.patience = Self::CHASE_TICKS;
    }

    pub fn search(&mut self, at: Vec3) {
        self.purpose = Purpose::Search(at);
        self.patience = Self::SEARCH_TICKS;
    }

    /// A noise never takes it off a chase.
    pub fn hear(&mut self, at: Vec3) {
        if !matches!(self.purpose, Purpose::Chase(_)) {
            self.search(at);
        }
    }
}

/// A living zombie, as it is saved. It finds its route again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ZombieRecord {
    pub breed: Breed,
    pub position: Vec3,
    pub yaw: f32,
    /// Gait and tilt pose it, and so decide what a blow meets.
    pub gait: Gait,
    pub tilt: f32,
    pub tilt_speed: f32,
    pub health: f32,
    pub origin: Origin,
    pub home: Vec3,
    pub purpose: Purpose,
    pub patience: u32,
    pub swing: u32,
    pub phase: u32,
    pub is_blocked: bool,
    pub bound_for: Vec3,
    pub ticks_to_thought: u32,
}
