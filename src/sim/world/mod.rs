//! The whole simulated world, which only the server has.
//!
//! `World` is a list of parts. Each part keeps its own invariants, notes its own changes for the
//! next save, and is handed only what it needs. Rules that span parts are in `sim::systems`.

mod absent_players;
pub(super) mod actors;
pub(super) mod animals;
pub(super) mod dropped_items;
mod groups;
pub(super) mod harvest;
mod lag_compensation;
pub(super) mod loot;
mod player;
mod players;
mod record;
mod structures;
pub(super) mod vehicles;
pub(super) mod zombies;

use std::sync::Arc;

use absent_players::AbsentPlayers;
use actors::Actors;
use anyhow::Result;
use dropped_items::DroppedItems;
pub use dropped_items::{
    DeathMarkers, DeathPile, DroppedItemId, DroppedItemRecord, DroppedItemState, ItemDropCause,
    ItemHeapKey, LiveGrenadeRecord,
};
use glam::Vec3;
pub use groups::GroupId;
use groups::Groups;
use harvest::HarvestState;
use lag_compensation::LagCompensation;
pub use loot::LootSpawnRecord;
use loot::LootSpawns;
pub use player::{Player, PlayerScore, Team};
pub use players::Players;
pub use record::{
    ArenaRecord, ArenaStateRecord, LivingPlayerRecord, PieceRecord, PlayerRecord, TerrainVersion,
    UnsavedChanges,
};
use structures::Structures;
pub use vehicles::VehicleRecord;
use vehicles::Vehicles;
pub use zombies::MAX_ZOMBIES;
use zombies::{ZombieAi, ZombieSites};

use super::building::{BuildContext, BuildSiteOccupant};
use super::{
    Arena, CollisionSpace, DamageTarget, GameEvent, GameRules, ModeRules, ModeState, PlayerFigure,
    PoseContext, Ray, Skill, Smoke, StepContext, TraceHit, Weather, trace,
};
use crate::base::{PlayerId, Rng, TimeOfDay};
use crate::content::Content;

pub struct World {
    pub content: Arc<Content>,
    pub arena: Arena,
    pub mode_rules: ModeRules,
    pub mode_state: ModeState,
    /// The host's rules, which only `set_rules` changes once anybody has joined.
    pub(super) rules: GameRules,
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
    pub lag_compensation: LagCompensation,

    /// Events raised since the server last drained this list.
    pub events: Vec<GameEvent>,
}

impl World {
    pub fn new(content: Arc<Content>, arena: impl Into<Arena>, seed: u64) -> Result<Self> {
        let arena = arena.into();
        let mut space = CollisionSpace::new(arena.generate_layout(&content, seed)?, &content);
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
            actors: actors::targets_of(&layout),
            zombie_ai: ZombieAi::new(mode_rules.movement),
            animal_ai: animals::AnimalAi::default(),
            zombie_sites: ZombieSites::of(&layout.map),
            dropped_items: DroppedItems::new(content.clone(), &mode_rules),
            loot_spawns: LootSpawns::new(content.clone(), &layout.loot, seed),
            structures: Structures::default(),
            harvest: HarvestState::default(),
            vehicles: Vehicles::of_map(&mut space, &content),
            lag_compensation: LagCompensation::default(),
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

    /// What a bullet of `by`'s hits, among the bodies as `by` saw them.
    pub fn trace(
        &self,
        by: PlayerId,
        ray: Ray,
        range: f32,
    ) -> Option<(TraceHit, Option<DamageTarget>)> {
        let figures = self.lag_compensation.rewound_players(&self.players, by);
        let actors = self.lag_compensation.rewound_actors(&self.actors, ray);
        let ride = self.players.get(&by).and_then(|shooter| shooter.pawn.ride);
        let pose = |id: PlayerId, figure: &PlayerFigure| {
            let vehicle = figure.seat.and_then(|seat| self.vehicles.get(seat.vehicle)).copied();
            let context = PoseContext { content: &self.content, space: &self.space, vehicle };
            self.lag_compensation.animator(id, figure, &self.space).pose(figure, context)
        };
        trace(
            (&self.space, &self.content),
            actors,
            figures,
            pose,
            ride.map(|ride| ride.seat.vehicle),
            ray,
            range,
        )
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
