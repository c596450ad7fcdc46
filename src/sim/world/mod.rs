//! The whole simulated world, which only the server has.
//!
//! `World` is a list of parts. Each part keeps its own invariants, notes its own changes for the
//! next save, and is handed only what it needs. Rules that span parts are in `sim::systems`.

mod absent_players;
pub(super) mod actors;
pub(super) mod animals;
pub(super) mod bullets;
pub(super) mod dropped_items;
mod fixtures;
pub(super) mod garrisons;
mod groups;
pub(super) mod harvest;
mod lag_compensation;
pub(super) mod loot;
mod place_marks;
mod player;
mod players;
mod record;
mod structures;
pub(super) mod targets;
pub(super) mod vehicles;
pub(super) mod zombies;

use std::collections::BTreeSet;
use std::sync::Arc;

use absent_players::AbsentPlayers;
use actors::Actors;
pub use animals::AnimalRecord;
use anyhow::Result;
use bullets::Bullet;
use dropped_items::DroppedItems;
pub use dropped_items::{
    DeathMarkers, DeathPile, DroppedItemId, DroppedItemRecord, DroppedItemState, ItemDropCause,
    ItemHeapKey, LiveGrenadeRecord,
};
pub use fixtures::{FixtureContainerRecord, RESTOCK_TICKS};
pub use garrisons::{PostId, RaiderDuty};
use glam::Vec3;
pub use groups::GroupId;
use groups::Groups;
use harvest::HarvestState;
use lag_compensation::LagCompensation;
pub use loot::LootSpawnRecord;
use loot::LootSpawns;
pub use place_marks::PlaceMark;
use place_marks::PlaceMarks;
pub use player::{MAX_PINS, Player, PlayerScore, Team};
pub use players::Players;
pub use record::{
    ArenaRecord, ArenaStateRecord, LivingPlayerRecord, PieceRecord, PlayerRecord, StoryRecord,
    TerrainVersion, UnsavedChanges,
};
use smallvec::SmallVec;
use structures::Structures;
use targets::{Target, TargetIndex};
pub use vehicles::VehicleRecord;
use vehicles::Vehicles;
pub use zombies::MAX_ZOMBIES;
use zombies::{ZombieAi, ZombieSites};

use super::building::{BuildContext, BuildSiteOccupant};
use super::space::CoverHit;
use super::{
    Arena, CollisionSpace, ContainerId, DamageTarget, GameEvent, GameRules, ModeRules, ModeState,
    PlayerFigure, PoseContext, Ray, Skill, Smoke, SpitGlob, StepContext, StepProgress,
    StorageContainer, StoryState, StoryTally, TraceHit, VehicleId, Weather, trace,
};
use crate::base::{PlayerId, Rng, TimeOfDay};
use crate::content::Content;
use crate::content::map::AdditionId;

pub struct World {
    pub content: Arc<Content>,
    pub arena: Arena,
    pub mode_rules: ModeRules,
    pub mode_state: ModeState,
    /// The host's rules, which only `set_rules` changes once anybody has joined.
    pub(super) rules: GameRules,
    /// A lever has switched the bullets from what the rules say.
    pub is_lever_pulled: bool,
    pub space: CollisionSpace,
    pub time: TimeOfDay,
    pub weather: Weather,
    pub smoke: Smoke,
    /// Ticks since the world began. The count wraps.
    pub(super) age: u32,
    pub(super) seed: u64,
    pub(super) rng: Rng,
    pub(super) terrain_version: TerrainVersion,

    pub players: Players,
    pub absent_players: AbsentPlayers,
    pub groups: Groups,
    pub actors: Actors,
    pub zombie_ai: ZombieAi,
    pub(super) animal_ai: animals::AnimalAi,
    pub(super) zombie_sites: ZombieSites,
    pub dropped_items: DroppedItems,
    pub(super) loot_spawns: LootSpawns,
    pub structures: Structures,
    pub harvest: HarvestState,
    pub vehicles: Vehicles,
    pub fixtures: fixtures::Fixtures,
    pub story: StoryState,
    pub tally: StoryTally,
    /// Zombies batter the station here, while a siege lasts.
    pub(super) besieged_station: Option<Vec3>,
    pub garrisons: garrisons::Garrisons,
    /// Each glob in flight, with the damage that it does.
    pub(super) spit: Vec<(SpitGlob, f32)>,
    pub lag_compensation: LagCompensation,
    pub bullets: Vec<Bullet>,
    /// This is scratch space for the bullets' broad phase.
    pub(super) target_index: TargetIndex,
    pub place_marks: PlaceMarks,

    /// Events raised since the server last drained this list.
    pub events: Vec<GameEvent>,
}

impl World {
    pub fn new(content: Arc<Content>, arena: impl Into<Arena>, seed: u64) -> Result<Self> {
        Self::without(content, arena.into(), seed, &BTreeSet::new())
    }

    /// Makes a world that lacks some of what its map's places add.
    pub(super) fn without(
        content: Arc<Content>,
        arena: Arena,
        seed: u64,
        left_out: &BTreeSet<AdditionId>,
    ) -> Result<Self> {
        let mut space =
            CollisionSpace::new(arena.generate_layout(&content, seed, left_out)?, &content);
        let layout = space.layout.clone();
        let mode_rules = arena.mode.rules_on(&layout.map);
        let controller = arena.mode.controller();
        let mut world = Self {
            arena,
            mode_rules,
            mode_state: ModeState::default(),
            rules: GameRules::default(),
            time: mode_rules.day_from.unwrap_or(TimeOfDay::NOON),
            weather: if mode_rules.changing_weather { Weather::fair() } else { Weather::default() },
            smoke: Smoke::default(),
            age: 0,
            seed,
            rng: Rng::keyed(&[seed]),
            terrain_version: TerrainVersion {
                checksum: mode_rules.is_persistent.then(|| layout.terrain.checksum()),
                revision: 0,
            },
            players: Players::default(),
            absent_players: AbsentPlayers::default(),
            groups: Groups::default(),
            actors: actors::targets_of(&layout, &content),
            zombie_ai: ZombieAi::new(mode_rules.movement),
            animal_ai: animals::AnimalAi::default(),
            zombie_sites: ZombieSites::of(&layout),
            dropped_items: DroppedItems::new(content.clone(), &mode_rules),
            loot_spawns: LootSpawns::new(content.clone(), &layout.loot, seed),
            structures: Structures::default(),
            harvest: HarvestState::default(),
            vehicles: Vehicles::of_map(&mut space, &content),
            fixtures: fixtures::Fixtures::default(),
            story: StoryState {
                steps: vec![
                    StepProgress::default();
                    layout.map.story.as_ref().map_or(0, |story| story.steps.len())
                ],
                ..StoryState::default()
            },
            tally: StoryTally::default(),
            besieged_station: None,
            garrisons: garrisons::Garrisons::default(),
            spit: Vec::new(),
            lag_compensation: LagCompensation::default(),
            bullets: Vec::new(),
            target_index: TargetIndex::default(),
            place_marks: PlaceMarks::default(),
            is_lever_pulled: false,
            events: Vec::new(),
            space,
            content,
        };
        controller.on_start(&mut world);
        Ok(world)
    }

    pub fn rules(&self) -> GameRules {
        self.rules
    }

    /// New rules apply to everyone at once.
    pub fn set_rules(&mut self, rules: GameRules) {
        let before = std::mem::replace(&mut self.rules, rules);
        if before.teams != rules.teams {
            self.arena.mode.controller().restart(self);
        }
        if before.weather != rules.weather {
            self.apply_weather_rule();
        }
        for player in self.players.values_mut() {
            player.apply_rules(&rules, &mut self.events);
        }
    }

    pub(super) fn apply_weather_rule(&mut self) {
        if let Some(kind) = self.rules.weather.fixed_kind()
            && kind != self.weather.kind
        {
            self.weather.set_kind(kind);
        }
    }

    pub fn step_context(&self) -> StepContext<'_> {
        StepContext {
            content: &self.content,
            space: &self.space,
            rules: self.rules,
            mode_rules: self.mode_rules,
            bodies: &[],
        }
    }

    pub fn build_context(&self) -> BuildContext<'_> {
        BuildContext::new(&self.space, &self.content)
    }

    /// Every body that a new piece must keep clear of.
    pub(super) fn occupants(&self) -> impl Iterator<Item = BuildSiteOccupant> {
        let players = self.players.iter();
        let players =
            players.filter_map(|(id, player)| BuildSiteOccupant::player(*id, &player.figure()));
        players.chain(self.actors.values().filter_map(BuildSiteOccupant::actor))
    }

    /// Whether shots are flying bullets, and not instant rays.
    pub fn bullets_fly(&self) -> bool {
        self.rules.bullets_fly(&self.mode_rules) != self.is_lever_pulled
    }

    /// What a ray of `by`'s hits, in the world as `by` saw it. Whoever has since died is left out.
    pub fn trace(
        &self,
        by: PlayerId,
        ray: Ray,
        range: f32,
    ) -> Option<(TraceHit, Option<DamageTarget>)> {
        let cover = self.lag_compensation.first_cover(&self.space, ray, range, self.vehicle_of(by));
        let range = cover.map_or(range, |cover| cover.contact.distance);
        let near = Target::all(&self.players, &self.actors).filter(|it| it.is_near(ray, range));
        let near: SmallVec<[DamageTarget; 32]> = near.map(|target| target.id).collect();
        self.trace_among(by, &near, cover, ray, range)
    }

    pub(super) fn vehicle_of(&self, id: PlayerId) -> Option<VehicleId> {
        Some(self.players.get(&id)?.pawn.ride?.seat.vehicle)
    }

    /// Does what `trace` does, once the cover and the bodies near the ray have been found.
    pub(super) fn trace_among(
        &self,
        by: PlayerId,
        bodies: &[DamageTarget],
        cover: Option<CoverHit>,
        ray: Ray,
        range: f32,
    ) -> Option<(TraceHit, Option<DamageTarget>)> {
        let figures = bodies.iter().filter_map(|body| {
            let DamageTarget::Player(id) = *body else { return None };
            let player = self.players.get(&id).filter(|player| id != by && player.is_alive())?;
            Some(self.lag_compensation.rewound_player(player))
        });
        let actors = bodies.iter().filter_map(|body| {
            let DamageTarget::Actor(id) = *body else { return None };
            Some(self.lag_compensation.rewound_actor(id, self.actors.get(id)?))
        });
        let pose = |id: PlayerId, figure: &PlayerFigure| {
            let vehicle = figure.seat.and_then(|seat| self.vehicles.get(seat.vehicle)).copied();
            let context = PoseContext { content: &self.content, space: &self.space, vehicle };
            self.lag_compensation.animator(id, figure, &self.space).pose(figure, context)
        };
        trace((&self.space, &self.content), cover, actors, figures, pose, ray, range)
    }

    pub fn container_opened_by(&self, player: &Player) -> Option<&StorageContainer> {
        match player.open_container? {
            ContainerId::Piece(id) => self.structures.container(id),
            ContainerId::Fixture(id) => self.fixtures.container(id),
        }
    }

    pub(super) fn set_container(&mut self, id: ContainerId, container: StorageContainer) {
        match id {
            ContainerId::Piece(id) => self.structures.set_container(&self.space, id, container),
            ContainerId::Fixture(id) => self.fixtures.set_container(id, container),
        }
    }

    /// Plays a sound for the players near by.
    pub fn sound(&mut self, by: PlayerId, at: Vec3, sound: &str) {
        self.events.push(GameEvent::Sounded { by, at, sound: sound.to_owned(), carries: false });
    }

    /// Plays a sound for every player whom it reaches.
    pub fn far_sound(&mut self, at: Vec3, sound: &str) {
        self.events.push(GameEvent::Sounded {
            by: PlayerId::NOBODY,
            at,
            sound: sound.to_owned(),
            carries: true,
        });
    }

    /// Zombies within `radius` metres hear the noise, or within less if `by` is stealthy or it rains.
    pub(super) fn make_noise(&mut self, by: PlayerId, at: Vec3, radius: f32) {
        let loudness = match self.players.get(&by) {
            Some(player) => player.pawn.skills.mastery(Skill::Stealth).reduces_by(0.5),
            None => 1.0,
        };
        let radius = radius * loudness * self.weather.hearing_factor();
        self.zombie_ai.hear(&self.actors, at, radius);
        self.animal_ai.hear(&self.actors, at, radius);
    }
}
