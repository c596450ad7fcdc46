//! Zombies: their kinds, their AI state and their saved form.
//!
//! A zombie thinks ten times a second, or once when nobody is near. Each time it sweeps its capsule
//! to where it will be when it next thinks, and in between it only glides. So it is as solid as a
//! player, at a sixth of the cost.

mod locomotion;
mod perception;
mod reach;
mod spit;

use glam::Vec3;
pub use locomotion::{
    BATTERING_DISTANCE, CrowdSeparation, Waypoint, ZombieLocomotion, is_off_limits,
};
pub use perception::{EYE_HEIGHT, Illumination, ZombiePrey, visibility};
pub use reach::{ARM_REACH, Barrier, BarrierId, ChaseTarget};
pub use spit::SpitGlob;

use super::Gait;
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::ZombieKind;

/// A wandering zombie or animal walks at this many metres a second.
pub const WANDER_SPEED: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ZombieGoal {
    #[default]
    Wander,
    /// The zombie heard a noise here, or last saw its prey here.
    Search(Vec3),
    Chase(PlayerId),
}

/// Why a zombie exists, which decides when it is removed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZombieOrigin {
    /// The zombie belongs to the site with this index on the map.
    Site(usize),
    /// The zombie knows where this player is, until dawn.
    Horde(PlayerId),
    /// The zombie makes for a besieged station, until dawn.
    Siege,
    /// The zombie is left over from a horde, and goes once nobody is near.
    Straggler,
    /// A command or a course put the zombie there.
    Placed,
}

/// A zombie's AI state, which only the server has.
pub struct ZombieBrain {
    pub goal: ZombieGoal,
    pub origin: ZombieOrigin,
    /// The zombie wanders about this point.
    pub home: Vec3,
    /// The zombie gives its goal up after this many ticks.
    pub patience_ticks: u32,
    /// The phase staggers its thinking against that of the others, and seeds its wandering.
    pub phase: u32,
    pub next_think_tick: u32,
    /// The zombie's attack began this many ticks ago. This is 0 between attacks.
    pub swing_ticks: u32,
    /// The zombie has been close behind its prey for about this many ticks.
    pub rush_ticks: u32,
    /// The zombie has been drawing breath to scream or to spit for this many ticks.
    pub windup_ticks: u32,
    /// It can scream or spit again after this many ticks.
    pub rest_ticks: u32,
    pub locomotion: ZombieLocomotion,
}

impl ZombieBrain {
    const CHASE_TICKS: u32 = 5 * TICKS_PER_SECOND;
    const SEARCH_TICKS: u32 = 25 * TICKS_PER_SECOND;

    pub fn new(origin: ZombieOrigin, home: Vec3, phase: u32) -> Self {
        Self {
            goal: ZombieGoal::Wander,
            origin,
            home,
            patience_ticks: 0,
            phase,
            next_think_tick: 0,
            swing_ticks: 0,
            rush_ticks: 0,
            windup_ticks: 0,
            rest_ticks: 0,
            locomotion: ZombieLocomotion::default(),
        }
    }

    pub fn chase(&mut self, id: PlayerId) {
        self.goal = ZombieGoal::Chase(id);
        self.patience_ticks = Self::CHASE_TICKS;
    }

    pub fn search(&mut self, at: Vec3) {
        self.goal = ZombieGoal::Search(at);
        self.patience_ticks = Self::SEARCH_TICKS;
    }

    /// A noise never takes a zombie off a chase.
    pub fn hear(&mut self, at: Vec3) {
        if !matches!(self.goal, ZombieGoal::Chase(_)) {
            self.search(at);
        }
    }
}

/// A living zombie, as it is saved. It finds its route again.
#[derive(Clone, Debug, PartialEq)]
pub struct ZombieRecord {
    pub zombie_kind: ZombieKind,
    /// The id of a mod's creature. Without that mod, the zombie is a plain one of its kind.
    pub creature: Option<String>,
    pub position: Vec3,
    pub yaw: f32,
    /// Gait and tilt pose the zombie, and so decide what an attack on it meets.
    pub gait: Gait,
    pub tilt: f32,
    pub tilt_speed: f32,
    pub health: f32,
    pub origin: ZombieOrigin,
    pub home: Vec3,
    pub goal: ZombieGoal,
    pub patience_ticks: u32,
    pub swing_ticks: u32,
    pub rush_ticks: u32,
    pub windup_ticks: u32,
    pub rest_ticks: u32,
    pub phase: u32,
    pub is_blocked: bool,
    pub step_end: Vec3,
    pub ticks_to_think: u32,
}
