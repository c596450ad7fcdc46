//! The saved form of a living zombie and of its AI state.

use anyhow::Result;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{finite, is_default};
use crate::base::PlayerId;
use crate::sim::{self, Gait, ZombieRecord};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedZombieOrigin {
    Site(usize),
    Horde(u64),
    Siege,
    Straggler,
    Placed,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedZombieGoal {
    Wander,
    Search([f32; 3]),
    Chase(u64),
}

#[derive(Serialize, Deserialize)]
pub struct SavedZombie {
    kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    creature: Option<String>,
    position: [f32; 3],
    yaw: f32,
    /// The zombie's speed, and the phase of its gait.
    gait: [f32; 2],
    /// How far a blow has tipped the zombie, and how fast that changes.
    tilt: [f32; 2],
    health: f32,
    origin: SavedZombieOrigin,
    home: [f32; 3],
    purpose: SavedZombieGoal,
    patience_ticks: u32,
    swing_ticks: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    rush_ticks: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    windup_ticks: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    rest_ticks: u32,
    phase: u32,
    blocked: bool,
    /// The position that the zombie will reach at its next think, which is `thought_ticks` away.
    bound_for: [f32; 3],
    thought_ticks: u32,
}

impl SavedZombie {
    pub fn of(zombie: &ZombieRecord) -> Self {
        let [yaw, health] = finite([zombie.yaw, zombie.health]);
        Self {
            kind: <&str>::from(zombie.zombie_kind).to_owned(),
            creature: zombie.creature.clone(),
            position: finite(zombie.position),
            yaw,
            gait: finite([zombie.gait.speed, zombie.gait.phase]),
            tilt: finite([zombie.tilt, zombie.tilt_speed]),
            health,
            origin: match zombie.origin {
                sim::ZombieOrigin::Site(site) => SavedZombieOrigin::Site(site),
                sim::ZombieOrigin::Horde(prey) => SavedZombieOrigin::Horde(prey.0),
                sim::ZombieOrigin::Siege => SavedZombieOrigin::Siege,
                sim::ZombieOrigin::Straggler => SavedZombieOrigin::Straggler,
                sim::ZombieOrigin::Placed => SavedZombieOrigin::Placed,
            },
            home: finite(zombie.home),
            purpose: match zombie.goal {
                sim::ZombieGoal::Wander => SavedZombieGoal::Wander,
                sim::ZombieGoal::Search(at) => SavedZombieGoal::Search(finite(at)),
                sim::ZombieGoal::Chase(prey) => SavedZombieGoal::Chase(prey.0),
            },
            patience_ticks: zombie.patience_ticks,
            swing_ticks: zombie.swing_ticks,
            rush_ticks: zombie.rush_ticks,
            windup_ticks: zombie.windup_ticks,
            rest_ticks: zombie.rest_ticks,
            phase: zombie.phase,
            blocked: zombie.is_blocked,
            bound_for: finite(zombie.step_end),
            thought_ticks: zombie.ticks_to_think,
        }
    }

    pub fn read(self) -> Result<ZombieRecord> {
        Ok(ZombieRecord {
            zombie_kind: self.kind.parse()?,
            creature: self.creature,
            position: Vec3::from(self.position),
            yaw: self.yaw,
            gait: Gait { speed: self.gait[0], phase: self.gait[1], ..Gait::default() },
            tilt: self.tilt[0],
            tilt_speed: self.tilt[1],
            health: self.health,
            origin: match self.origin {
                SavedZombieOrigin::Site(site) => sim::ZombieOrigin::Site(site),
                SavedZombieOrigin::Horde(prey) => sim::ZombieOrigin::Horde(PlayerId(prey)),
                SavedZombieOrigin::Siege => sim::ZombieOrigin::Siege,
                SavedZombieOrigin::Straggler => sim::ZombieOrigin::Straggler,
                SavedZombieOrigin::Placed => sim::ZombieOrigin::Placed,
            },
            home: self.home.into(),
            goal: match self.purpose {
                SavedZombieGoal::Wander => sim::ZombieGoal::Wander,
                SavedZombieGoal::Search(at) => sim::ZombieGoal::Search(at.into()),
                SavedZombieGoal::Chase(prey) => sim::ZombieGoal::Chase(PlayerId(prey)),
            },
            patience_ticks: self.patience_ticks,
            swing_ticks: self.swing_ticks,
            rush_ticks: self.rush_ticks,
            windup_ticks: self.windup_ticks,
            rest_ticks: self.rest_ticks,
            phase: self.phase,
            is_blocked: self.blocked,
            step_end: self.bound_for.into(),
            ticks_to_think: self.thought_ticks,
        })
    }
}
