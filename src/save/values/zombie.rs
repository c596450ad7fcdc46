//! A living zombie, and what it has in mind.

use anyhow::Result;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::finite;
use crate::base::PlayerId;
use crate::sim::{self, Gait, ZombieRecord};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Origin {
    Site(usize),
    Horde(u64),
    Straggler,
    Placed,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Purpose {
    Wander,
    Search([f32; 3]),
    Chase(u64),
}

#[derive(Serialize, Deserialize)]
pub struct Zombie {
    kind: String,
    position: [f32; 3],
    yaw: f32,
    /// Its speed, and the metres that it has walked.
    gait: [f32; 2],
    /// How far a blow has tipped it, and how fast that changes.
    tilt: [f32; 2],
    health: f32,
    origin: Origin,
    home: [f32; 3],
    purpose: Purpose,
    patience_ticks: u32,
    swing_ticks: u32,
    phase: u32,
    blocked: bool,
    /// Where it is to be at its next thought, and the ticks until then.
    bound_for: [f32; 3],
    thought_ticks: u32,
}

impl Zombie {
    pub fn of(zombie: &ZombieRecord) -> Self {
        let [yaw, health] = finite([zombie.yaw, zombie.health]);
        Self {
            kind: <&str>::from(zombie.breed).to_owned(),
            position: finite(zombie.position),
            yaw,
            gait: finite([zombie.gait.speed, zombie.gait.walked]),
            tilt: finite([zombie.tilt, zombie.tilt_speed]),
            health,
            origin: match zombie.origin {
                sim::Origin::Den(site) => Origin::Site(site),
                sim::Origin::Horde(prey) => Origin::Horde(prey.0),
                sim::Origin::Straggler => Origin::Straggler,
                sim::Origin::Placed => Origin::Placed,
            },
            home: finite(zombie.home),
            purpose: match zombie.purpose {
                sim::Purpose::Wander => Purpose::Wander,
                sim::Purpose::Search(at) => Purpose::Search(finite(at)),
                sim::Purpose::Chase(prey) => Purpose::Chase(prey.0),
            },
            patience_ticks: zombie.patience,
            swing_ticks: zombie.swing,
            phase: zombie.phase,
            blocked: zombie.is_blocked,
            bound_for: finite(zombie.bound_for),
            thought_ticks: zombie.ticks_to_thought,
        }
    }

    pub fn read(self) -> Result<ZombieRecord> {
        Ok(ZombieRecord {
            breed: self.kind.parse()?,
            position: Vec3::from(self.position),
            yaw: self.yaw,
            gait: Gait { speed: self.gait[0], walked: self.gait[1], ..Gait::default() },
            tilt: self.tilt[0],
            tilt_speed: self.tilt[1],
            health: self.health,
            origin: match self.origin {
                Origin::Site(site) => sim::Origin::Den(site),
                Origin::Horde(prey) => sim::Origin::Horde(PlayerId(prey)),
                Origin::Straggler => sim::Origin::Straggler,
                Origin::Placed => sim::Origin::Placed,
            },
            home: self.home.into(),
            purpose: match self.purpose {
                Purpose::Wander => sim::Purpose::Wander,
                Purpose::Search(at) => sim::Purpose::Search(at.into()),
                Purpose::Chase(prey) => sim::Purpose::Chase(PlayerId(prey)),
            },
            patience: self.patience_ticks,
            swing: self.swing_ticks,
            phase: self.phase,
            is_blocked: self.blocked,
            bound_for: self.bound_for.into(),
            ticks_to_thought: self.thought_ticks,
        })
    }
}
