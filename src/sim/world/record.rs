//! What outlasts a connection and a process, as plain values.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::groups::GroupMembership;
use super::{
    DroppedItemRecord, GroupId, ItemHeapKey, LiveGrenadeRecord, LootSpawnRecord, PlayerScore,
    VehicleRecord,
};
use crate::base::{Guid, PlayerId, TimeOfDay};
use crate::content::map::AdditionId;
use crate::sim::building::{PieceId, PieceSite, PlacementPose};
use crate::sim::{
    AirdropState, AnimalRecord, Difficulty, DoorState, FixtureContainerRecord, InventoryEntry,
    PawnRecord, PlayerCareer, PlayerGear, PostId, SkillLevels, StoryEnding, StoryTally, Weather,
    ZombieRecord,
};

/// One saved arena. It need not have all of its players, since each can be loaded as they join.
#[derive(Clone, Debug, PartialEq)]
pub struct ArenaRecord {
    pub state: ArenaStateRecord,
    pub players: BTreeMap<PlayerId, PlayerRecord>,
    pub pieces: BTreeMap<PieceId, PieceRecord>,
    pub groups: GroupMembership,
    pub heaps: BTreeMap<ItemHeapKey, Vec<DroppedItemRecord>>,
}

impl ArenaRecord {
    pub fn of(state: ArenaStateRecord) -> Self {
        Self {
            state,
            players: BTreeMap::new(),
            pieces: BTreeMap::new(),
            groups: GroupMembership::new(),
            heaps: BTreeMap::new(),
        }
    }
}

/// The part of an arena that changes with every tick, and so is in every save. Its size is bounded.
#[derive(Clone, Debug, PartialEq)]
pub struct ArenaStateRecord {
    pub time: TimeOfDay,
    /// A record with no weather gets that of a new world.
    pub weather: Option<Weather>,
    pub terrain_version: TerrainVersion,
    /// Only a mode that saves its difficulty has one.
    pub difficulty: Option<Difficulty>,
    /// The items that are on the ground and in no heap.
    pub dropped_items: Vec<DroppedItemRecord>,
    /// Where a tree or a rock stood, and the ticks until it is back.
    pub stumps: Vec<(Vec3, u32)>,
    /// Only the loot spawns that have ever been emptied are listed.
    pub loot_spawns: Vec<LootSpawnRecord>,
    pub vehicles: Vec<VehicleRecord>,
    pub grenades: Vec<LiveGrenadeRecord>,
    pub zombies: Vec<ZombieRecord>,
    /// While this is false, each site is due all of its zombies at once.
    pub has_filled_sites: bool,
    /// A record with no animals gets those of a new world.
    pub animals: Option<Vec<AnimalRecord>>,
    /// Each addition that the world has met, and whether it was built.
    pub additions: BTreeMap<AdditionId, bool>,
    /// Only the doors that have ever been opened are listed, each by its middle.
    pub doors: Vec<(Vec3, DoorState)>,
    pub containers: Vec<FixtureContainerRecord>,
    pub story: StoryRecord,
    /// Each of the raiders' empty posts has the ticks until it is manned again.
    pub vacancies: BTreeMap<PostId, u32>,
    /// The world's age in ticks, which times the zombies' thinking and their return.
    pub age: u32,
}

impl ArenaStateRecord {
    pub fn at(time: TimeOfDay) -> Self {
        Self {
            time,
            weather: None,
            terrain_version: TerrainVersion::default(),
            difficulty: None,
            dropped_items: Vec::new(),
            stumps: Vec::new(),
            loot_spawns: Vec::new(),
            vehicles: Vec::new(),
            grenades: Vec::new(),
            zombies: Vec::new(),
            has_filled_sites: false,
            animals: None,
            additions: BTreeMap::new(),
            doors: Vec::new(),
            containers: Vec::new(),
            story: StoryRecord::default(),
            vacancies: BTreeMap::new(),
            age: 0,
        }
    }
}

/// A story's progress, with its steps and their parts by id, so that it outlasts a change to the story.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoryRecord {
    pub dawns: u16,
    pub done: Vec<String>,
    /// Each step's id has the ids of the items that have been fitted.
    pub fitted: BTreeMap<String, Vec<String>>,
    /// The besieged step's id, and its station's health.
    pub siege: Option<(String, f32)>,
    pub airdrop: Option<AirdropState>,
    pub ending: Option<StoryEnding>,
    pub tally: StoryTally,
}

/// The terrain that an arena's bases and players stand on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TerrainVersion {
    /// A record with no checksum accepts any terrain.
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
    /// Only a container has items.
    pub items: Vec<InventoryEntry>,
    /// The players who have claimed this bed.
    pub sleepers: Vec<PlayerId>,
    /// A piece of a missing mod is out of play, and gives way to whatever is built in its place meanwhile.
    pub is_out_of_play: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerRecord {
    /// The name is kept only so that a host can tell who this is.
    pub name: String,
    pub gear: PlayerGear,
    pub score: PlayerScore,
    pub career: PlayerCareer,
    pub battery_used_ms: u32,
    pub skills: SkillLevels,
    /// A player with no living body starts afresh at a spawn.
    pub living: Option<LivingPlayerRecord>,
    pub last_death: Option<Vec3>,
    pub pins: Vec<Vec2>,
}

/// What is saved of a player's body while they are alive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LivingPlayerRecord {
    pub pawn: PawnRecord,
    /// Where the piece goes that the player is building.
    pub placement: Option<PlacementPose>,
    pub aggressor_ticks: u32,
    pub danger_ticks: u32,
    pub sheltered_ms: u32,
    /// The time of day at which the record was made, if it is known.
    pub time: Option<TimeOfDay>,
    /// The `TerrainVersion::revision` at the time that the record was made.
    pub terrain_revision: u32,
}
