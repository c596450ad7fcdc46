//! What outlasts a connection and a process, as plain values.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{
    DroppedItemRecord, GroupId, GroupMembership, ItemHeapKey, LiveGrenadeRecord, LootSpawnRecord,
    PlayerScore, VehicleRecord,
};
use crate::base::{Guid, PlayerId, TimeOfDay};
use crate::sim::building::{PieceId, PieceSite, PlacementRequest};
use crate::sim::{
    Difficulty, InventoryEntry, PawnRecord, PlayerCareer, PlayerKit, SkillLevels, ZombieRecord,
};

/// One arena. It need not have all of its players, since each can be recalled as they come.
#[derive(Clone, Debug, PartialEq)]
pub struct MapRecord {
    pub state: MapStateRecord,
    pub players: BTreeMap<PlayerId, PlayerRecord>,
    pub pieces: BTreeMap<PieceId, PieceRecord>,
    pub groups: GroupMembership,
    pub heaps: BTreeMap<ItemHeapKey, Vec<DroppedItemRecord>>,
}

impl MapRecord {
    pub fn of(state: MapStateRecord) -> Self {
        let (players, pieces, groups, heaps) = Default::default();
        Self { state, players, pieces, groups, heaps }
    }
}

/// The part of an arena that changes with every tick, and so is in every save. Its size is bounded.
#[derive(Clone, Debug, PartialEq)]
pub struct MapStateRecord {
    pub time: TimeOfDay,
    pub terrain_version: TerrainVersion,
    /// Only a map for survival has one.
    pub difficulty: Option<Difficulty>,
    /// All that is on the ground and in no heap.
    pub dropped_items: Vec<DroppedItemRecord>,
    /// Where a tree or a rock stood, and the ticks until it is back.
    pub stumps: Vec<(Vec3, u32)>,
    /// Of the loot that has ever been taken.
    pub loot_spawns: Vec<LootSpawnRecord>,
    pub vehicles: Vec<VehicleRecord>,
    pub grenades: Vec<LiveGrenadeRecord>,
    pub zombies: Vec<ZombieRecord>,
    /// Without it, each site gets all of its zombies at once.
    pub has_filled_sites: bool,
    /// It times the zombies' thoughts and their return.
    pub age: u32,
}

impl MapStateRecord {
    pub fn at(time: TimeOfDay) -> Self {
        let (ground, difficulty, lying, stumps, stocks, vehicles) = Default::default();
        let (grenades, zombies, has_filled_sites, age) = Default::default();
        Self {
            time,
            terrain_version: ground,
            difficulty,
            dropped_items: lying,
            stumps,
            loot_spawns: stocks,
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
pub struct TerrainVersion {
    /// With none, any terrain is accepted.
    pub checksum: Option<u32>,
    /// Counts the times that the host has accepted other terrain.
    pub revision: u32,
}

/// The parts of an arena that have changed since its last save. `None` is one that has gone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnsavedChanges {
    pub players: BTreeMap<PlayerId, Option<PlayerRecord>>,
    pub pieces: BTreeMap<PieceId, Option<PieceRecord>>,
    pub groups: BTreeMap<PlayerId, Option<GroupId>>,
    pub heaps: BTreeMap<ItemHeapKey, Option<Vec<DroppedItemRecord>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PieceRecord {
    pub kind: Guid,
    pub site: PieceSite,
    pub health: u16,
    pub owner: PlayerId,
    pub is_open: bool,
    /// In a crate.
    pub items: Vec<InventoryEntry>,
    /// Whose bed it is.
    pub sleepers: Vec<PlayerId>,
    /// It is out of play, so it gives way to whatever is built in its place meanwhile.
    pub is_mislaid: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerRecord {
    /// Only so that a host can tell who it is.
    pub name: String,
    pub kit: PlayerKit,
    pub score: PlayerScore,
    pub career: PlayerCareer,
    pub skills: SkillLevels,
    /// With none, they start afresh at a spawn.
    pub living: Option<LivingPlayerRecord>,
    pub last_death: Option<Vec3>,
}

/// Of somebody who is alive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LivingPlayerRecord {
    pub pawn: PawnRecord,
    /// Where the piece goes that they are building.
    pub placement: Option<PlacementRequest>,
    pub aggressor_ticks: u32,
    pub danger_ticks: u32,
    pub sheltered_ms: u32,
    /// The time of day when they stood there, if it is known.
    pub time: Option<TimeOfDay>,
    /// The `Ground::revision` at the time that they stood there.
    pub terrain_revision: u32,
}
