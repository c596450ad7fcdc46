//! The whole simulated world, which only the server has.

mod combat;
mod commands;
mod course;
mod danger;
mod dropped_items;
mod groups;
mod harvest;
mod item_expiry;
mod item_transfers;
mod lag_compensation;
mod loot;
mod night;
mod persistence;
mod placing;
mod progression;
mod record;
mod rejoining;
mod seats;
mod skirmish;
mod spawning;
mod structures;
mod usable_pieces;
mod vehicles;
mod zombie_ai;
mod zombie_attacks;
mod zombie_spawning;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use dropped_items::DroppedItem;
pub use dropped_items::{
    DropCause, DroppedItemId, DroppedItemRecord, DroppedItemState, LiveGrenadeRecord,
};
use glam::Vec3;
pub use groups::GroupId;
use groups::GroupMembership;
use harvest::HarvestState;
pub use item_expiry::{DeathMarkers, DeathPile, ItemHeapKey};
pub use item_transfers::PickupDestination;
use lag_compensation::LagCompensation;
use loot::LootSpawn;
pub use loot::LootSpawnRecord;
pub use night::is_night;
pub use persistence::TerrainMismatchError;
pub use progression::ingredients;
pub use record::{
    LivingPlayerRecord, MapRecord, MapStateRecord, PieceRecord, PlayerRecord, TerrainVersion,
    UnsavedChanges,
};
pub use skirmish::{MatchResult, MatchState, PlayerScore, Team};
use slotmap::SlotMap;
use smallvec::SmallVec;
pub use spawning::RESPAWN_TICKS;
use structures::Structures;
pub use vehicles::VehicleRecord;
use vehicles::Vehicles;
use zombie_ai::ZombieAi;
pub use zombie_spawning::MAX_ZOMBIES;

use super::building::{BuildingPiece, PieceId, PlacementRequest};
use super::{
    Actor, ActorId, Arena, Character, CollisionSpace, GameEvent, GameMode, GameRules, Pawn,
    PlayerCareer, PlayerFigure, PlayerKit, RequestRefusal, SkillLevels, SpawnKind, StepContext,
};
use crate::base::{Aabb, PlayerId, Rng, TICKS_PER_SECOND, TimeOfDay};
use crate::content::map::SpawnPoint;
use crate::content::{Content, PieceRole};

pub struct Player {
    pub pawn: Pawn,
    pub kit: PlayerKit,
    pub character: Character,
    /// Counts the changes to the pawn that no command made, and so no client could predict.
    pub interventions: u32,
    pub career: PlayerCareer,
    /// Until they are no longer an aggressor.
    aggressor_ticks: u32,
    /// After these ticks they can leave a fight without their body staying in it.
    danger_ticks: u32,
    /// Milliseconds of tonight that they have spent in a safezone, or out of the game.
    sheltered_ms: u32,
    /// Their last command claimed this many ticks of lag.
    pub lag: u8,
    is_near_lamp: bool,
    pub team: Option<Team>,
    pub score: PlayerScore,
    /// By its place among the content's.
    pub loadout: u8,
    pub invited_by: Option<PlayerId>,
    /// Of the piece that they are building.
    placement: Option<PlacementRequest>,
    open_container: Option<PieceId>,
    pub death_markers: DeathMarkers,
    /// For how long they have held use in a flying aircraft.
    leaving_ticks: Option<u32>,
    /// Where they joined, and outside a skirmish come back.
    home: SpawnPoint,
}

impl Player {
    pub fn figure(&self) -> PlayerFigure {
        PlayerFigure { team: self.team, ..PlayerFigure::of(&self.pawn) }
    }

    pub fn set_character(&mut self, character: Character) {
        self.pawn.is_left_handed = character.is_left_handed();
        // Or one could buy every skill at half price, a skillset at a time.
        if self.pawn.skills == SkillLevels::default() {
            self.career.skillset = character.skillset();
        }
        self.character = character;
        self.interventions += 1;
    }
}

pub struct World {
    pub content: Arc<Content>,
    pub arena: Arena,
    rules: GameRules,
    pub space: CollisionSpace,
    pub time: TimeOfDay,
    pub players: BTreeMap<PlayerId, Player>,
    /// What no save has taken yet. With no saves, those who have left stay here.
    unsaved: UnsavedChanges,
    /// Those who left with nothing, and are remembered all the same.
    empty_handed: BTreeSet<PlayerId>,
    terrain_version: TerrainVersion,
    pub actors: SlotMap<ActorId, Actor>,
    /// What has been dropped or thrown.
    dropped_items: SlotMap<DroppedItemId, DroppedItem>,
    heaps: BTreeMap<ItemHeapKey, Vec<DroppedItemRecord>>,
    /// The heaps that have changed in this tick.
    changed_heaps: BTreeSet<ItemHeapKey>,
    pub structures: Structures,
    pub harvest: HarvestState,
    pub vehicles: Vehicles,
    zombie_ai: ZombieAi,
    loot_spawns: Vec<LootSpawn>,
    seed: u64,
    rng: Rng,
    /// In ticks.
    age: u32,
    groups: GroupMembership,
    /// What lay on the ground and is of a mod that is missing.
    missing_mod_items: Vec<DroppedItemRecord>,
    /// Of the match, in a skirmish.
    pub match_state: Option<MatchState>,
    lag_compensation: LagCompensation,
    /// Since the server last took them.
    pub events: Vec<GameEvent>,
}

fn unknown_player(id: PlayerId) -> RequestRefusal {
    RequestRefusal::UnknownPlayer(id.0.to_string())
}

fn change_of_perspective(before: &Pawn, after: &Pawn) -> Option<GameEvent> {
    let by = after.id;
    let is_third_person = after.boom_state.is_third_person;
    (is_third_person != before.boom_state.is_third_person)
        .then_some(GameEvent::ChangedPerspective { by, is_third_person })
}

impl World {
    pub fn new(content: Arc<Content>, arena: impl Into<Arena>, seed: u64) -> Result<Self> {
        let arena = arena.into();
        let layout = arena.generate_layout(&content, seed)?;
        let mode = arena.mode;
        let map = &layout.map;
        let terrain = &layout.terrain;
        let mut actors = SlotMap::with_key();
        for plate in &map.plates {
            actors.insert(Actor::plate(terrain.on_ground(plate.at), plate.diameter));
        }
        for stand in &map.dummies {
            actors.insert(Actor::spawned(SpawnKind::Dummy, terrain.on_ground(stand.at), stand.yaw));
        }
        let caches = loot::loot_spawns(&layout, &content);
        let time = map.day_from.map_or(TimeOfDay::NOON, |hour| hour.0);
        let space = CollisionSpace::new(layout, &content);
        let players = BTreeMap::new();
        let events = Vec::new();
        let mut world = Self {
            content,
            arena,
            rules: GameRules::default(),
            space,
            time,
            players,
            unsaved: UnsavedChanges::default(),
            empty_handed: BTreeSet::new(),
            terrain_version: TerrainVersion::default(),
            actors,
            structures: Structures::default(),
            harvest: HarvestState::default(),
            vehicles: Vehicles::default(),
            zombie_ai: ZombieAi::default(),
            loot_spawns: caches,
            seed,
            rng: Rng::keyed(&[seed]),
            age: 0,
            groups: GroupMembership::new(),
            missing_mod_items: Vec::new(),
            heaps: BTreeMap::new(),
            changed_heaps: BTreeSet::new(),
            dropped_items: SlotMap::with_key(),
            match_state: (mode == GameMode::Skirmish).then(MatchState::default),
            lag_compensation: LagCompensation::default(),
            events,
        };
        if world.is_persistent() {
            world.terrain_version.checksum = Some(world.space.layout.terrain.checksum());
        }
        for berth in 0..world.space.layout.map.vehicles.len() {
            world.spawn_map_vehicle(berth);
        }
        world.spawn_course_enemies();
        Ok(world)
    }

    pub fn rules(&self) -> GameRules {
        self.rules
    }

    /// They apply to everyone at once.
    pub fn set_rules(&mut self, rules: GameRules) {
        if std::mem::replace(&mut self.rules, rules).teams != rules.teams {
            self.begin_match();
        }
        for Player { pawn, interventions, .. } in self.players.values_mut() {
            let before = *pawn;
            pawn.boom_state.apply_rules(&rules, before.is_driving());
            *interventions += 1;
            self.events.extend(change_of_perspective(&before, pawn));
        }
    }

    pub fn step_context(&self) -> StepContext<'_> {
        StepContext { content: &self.content, space: &self.space, rules: self.rules, bodies: &[] }
    }

    /// Moves everything that no player drives by one tick.
    pub fn step(&mut self) {
        let map = &self.space.layout.map;
        let rules = self.rules;
        let before = self.time;
        self.age = self.age.wrapping_add(1);
        if map.day_from.is_some() && rules.day_minutes > 0.0 {
            self.time = self.time.after_tick(rules.day_minutes);
        }
        for actor in self.actors.values_mut() {
            actor.step(map.gravity);
        }
        self.step_vehicles();
        self.update_zombie_spawning(before);
        self.update_players();
        self.step_zombies();
        self.update_loot_spawns();
        if self.age.is_multiple_of(TICKS_PER_SECOND) {
            self.regrow_props();
            self.age_dropped_items();
        }
        self.step_dropped_items();
        self.structures.rooms.step();
        self.step_match();
        self.record_heaps();
    }

    /// What zombies can tell of each is brought up to date twice a second, a few in each tick.
    fn update_players(&mut self) {
        const TICKS: usize = TICKS_PER_SECOND as usize / 2;
        for player in self.players.values_mut() {
            player.aggressor_ticks = player.aggressor_ticks.saturating_sub(1);
            player.danger_ticks = player.danger_ticks.saturating_sub(1);
        }
        let due = self.players.keys().copied().skip(self.age as usize % TICKS).step_by(TICKS);
        for id in due.collect::<SmallVec<[PlayerId; 4]>>() {
            self.make_footfalls(id);
            let is_lit = self.is_near_lamp(self.players[&id].pawn.motion.position);
            self.players.entry(id).and_modify(|it| it.is_near_lamp = is_lit);
        }
    }

    fn is_near_lamp(&self, feet: Vec3) -> bool {
        const METRES: f32 = 7.0;
        let has_a_lamp = |piece: &BuildingPiece| {
            let model =
                self.content.piece(piece.kind).and_then(|it| self.content.models.get(&it.model));
            model.is_some_and(|it| !it.attachments.lamps.is_empty())
        };
        let mut near = self.space.pieces_in(Aabb::from_points([feet]).expanded(METRES));
        self.space.layout.attachments.lamps.iter().any(|it| it.at.distance(feet) < METRES)
            || near.any(|(_, it)| it.role == PieceRole::Furniture && has_a_lamp(it))
    }

    fn distance_to_players(&self, point: Vec3) -> f32 {
        self.players
            .values()
            .map(|it| it.pawn.motion.position.distance(point))
            .fold(f32::MAX, f32::min)
    }
}
