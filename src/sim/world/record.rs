//! What outlasts a connection and a process, as plain values.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{GroupId, Groups, HeapKey, LiveGrenade, Lying, Score, Stock, VehicleRecord};
use crate::base::{Guid, PlayerId, TimeOfDay};
use crate::sim::building::{PieceId, Plan, Site};
use crate::sim::{Career, Difficulty, Kit, PawnRecord, Skills, Stowed, ZombieRecord};

/// One arena. It need not have all of its players, since each can be recalled as they come.
#[derive(Clone, Debug, PartialEq)]
pub struct MapRecord {
    pub state: MapState,
    pub players: BTreeMap<PlayerId, PlayerRecord>,
    pub pieces: BTreeMap<PieceId, PieceRecord>,
    pub groups: Groups,
    pub heaps: BTreeMap<HeapKey, Vec<Lying>>,
}

impl MapRecord {
    pub fn of(state: MapState) -> Self {
        let (players, pieces, groups, heaps) = Default::default();
        Self { state, players, pieces, groups, heaps }
    }
}

/// The part of an arena that changes with every tick, and so is in every save. Its size is bounded.
#[derive(Clone, Debug, PartialEq)]
pub struct MapState {
    pub time: TimeOfDay,
    pub ground: Ground,
    /// Only a map for survival has one.
    pub difficulty: Option<Difficulty>,
    /// All that is on the ground and in no heap.
    pub lying: Vec<Lying>,
    /// Where a tree or a rock stood, and the ticks until it is back.
    pub stumps: Vec<(Vec3, u32)>,
    /// Of the loot that has ever been taken.
    pub stocks: Vec<Stock>,
    pub vehicles: Vec<VehicleRecord>,
    pub grenades: Vec<LiveGrenade>,
    pub zombies: Vec<ZombieRecord>,
    /// Without it, each site gets all of its zombies at once.
    pub has_filled_sites: bool,
    /// It times the zombies' thoughts and their return.
    pub age: u32,
}

impl MapState {
    pub fn at(time: TimeOfDay) -> Self {
        let (ground, difficulty, lying, stumps, stocks, vehicles) = Default::default();
        let (grenades, zombies, has_filled_sites, age) = Default::default();
        Self {
            time,
            ground,
            difficulty,
            lying,
            stumps,
            stocks,
            vehicles,
            grenades,
            zombies,
            has_filled_sites,
            age,
        }
    }
}

/// The terrain that an arena's bases and players stand on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ground {
    /// With none, any terrain is accepted.
    pub checksum: Option<u32>,
    /// Counts the times that the host has accepted other terrain.
    pub revision: u32,
}

/// The parts of an arena that have changed since its last save. `None` is one that has gone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub players: BTreeMap<PlayerId, Option<PlayerRecord>>,
    pub pieces: BTreeMap<PieceId, Option<PieceRecord>>,
    pub groups: BTreeMap<PlayerId, Option<GroupId>>,
    pub heaps: BTreeMap<HeapKey, Option<Vec<Lying>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PieceRecord {
    pub kind: Guid,
    pub site: Site,
    pub health: u16,
    pub owner: PlayerId,
    pub is_open: bool,
    /// In a crate.
    pub items: Vec<Stowed>,
    /// Whose bed it is.
    pub sleepers: Vec<PlayerId>,
    /// It is out of play, so it gives way to whatever is built in its place meanwhile.
    pub is_mislaid: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerRecord {
    /// Only so that a host can tell who it is.
    pub name: String,
    pub kit: Kit,
    pub score: Score,
    pub career: Career,
    pub skills: Skills,
    /// With none, they start afresh at a spawn.
    pub whereabouts: Option<Whereabouts>,
    pub last_death: Option<Vec3>,
}

/// Of somebody who is alive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Whereabouts {
    pub pawn: PawnRecord,
    /// Where the piece goes that they are building.
    pub plan: Option<Plan>,
    pub aggressor_ticks: u32,
    pub danger_ticks: u32,
    pub sheltered_ms: u32,
    /// The time of day when they stood there, if it is known.
    pub time: Option<TimeOfDay>,
    /// The `Ground::revision` at the time that they stood there.
    pub ground_revision: u32,
}
