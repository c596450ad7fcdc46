//! The whole simulated world, which only the server has.

mod absence;
mod ageing;
mod belongings;
mod caches;
mod combat;
mod commands;
mod danger;
mod estate;
mod fittings;
mod garage;
mod gauntlet;
mod groups;
mod harvest;
mod horde;
mod loose;
mod mauling;
mod night;
mod outbreak;
mod past;
mod placing;
mod progress;
mod record;
mod recording;
mod seats;
mod skirmish;
mod spawning;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use ageing::{HeapKey, Pile, Remains};
use anyhow::Result;
pub use belongings::Destination;
use caches::Cache;
pub use caches::Stock;
use estate::Estate;
use garage::Garage;
pub use garage::VehicleRecord;
use glam::Vec3;
pub use groups::GroupId;
use groups::Groups;
use harvest::Harvest;
use horde::Horde;
use loose::Loose;
pub use loose::{Fall, LiveGrenade, LooseId, Lying, Strewn};
pub use night::is_night;
pub use outbreak::MOST_ZOMBIES;
use past::Past;
pub use progress::ingredients;
pub use record::{Changes, Ground, MapRecord, MapState, PieceRecord, PlayerRecord, Whereabouts};
pub use recording::OtherGround;
pub use skirmish::{Score, Standing, Team, Verdict};
use slotmap::SlotMap;
use smallvec::SmallVec;
pub use spawning::RESPAWN_TICKS;

use super::building::{Piece, PieceId, Plan};
use super::{
    Actor, ActorId, Arena, Career, Character, Event, Figure, Kit, Mode, Pawn, Refusal, Rules,
    Skills, Space, Spawnable, Surroundings,
};
use crate::base::{Bounds, PlayerId, Rng, TICKS_PER_SECOND, TimeOfDay};
use crate::content::map::Stand;
use crate::content::{Content, Role};

pub struct Player {
    pub pawn: Pawn,
    pub kit: Kit,
    pub character: Character,
    /// Counts the changes to the pawn that no command made, and so no client could predict.
    pub interventions: u32,
    pub career: Career,
    /// Until they are no longer an aggressor.
    aggressor_ticks: u32,
    /// After these ticks they can leave a fight without their body staying in it.
    danger_ticks: u32,
    /// Milliseconds of tonight that they have spent in a safezone, or out of the game.
    sheltered_ms: u32,
    /// Their last command claimed this many ticks of lag.
    pub lag: u8,
    is_by_a_lamp: bool,
    pub team: Option<Team>,
    pub score: Score,
    /// By its place among the content's.
    pub loadout: u8,
    pub invited_by: Option<PlayerId>,
    /// Of the piece that they are building.
    plan: Option<Plan>,
    open_store: Option<PieceId>,
    pub remains: Remains,
    /// For how long they have held use in a flying aircraft.
    leaving_ticks: Option<u32>,
    /// Where they joined, and outside a skirmish come back.
    home: Stand,
}

impl Player {
    pub fn figure(&self) -> Figure {
        Figure { team: self.team, ..Figure::of(&self.pawn) }
    }

    pub fn set_character(&mut self, character: Character) {
        self.pawn.is_left_handed = character.is_left_handed();
        // Or one could buy every skill at half price, a skillset at a time.
        if self.pawn.skills == Skills::default() {
            self.career.skillset = character.skillset();
        }
        self.character = character;
        self.interventions += 1;
    }
}

pub struct World {
    pub content: Arc<Content>,
    pub arena: Arena,
    rules: Rules,
    pub space: Space,
    pub time: TimeOfDay,
    pub players: BTreeMap<PlayerId, Player>,
    /// What no save has taken yet. With no saves, those who have left stay here.
    unsaved: Changes,
    /// Those who left with nothing, and are remembered all the same.
    empty_handed: BTreeSet<PlayerId>,
    ground: Ground,
    pub actors: SlotMap<ActorId, Actor>,
    /// What has been dropped or thrown.
    loose: SlotMap<LooseId, Loose>,
    heaps: BTreeMap<HeapKey, Vec<Lying>>,
    /// The heaps that have changed in this tick.
    heaped: BTreeSet<HeapKey>,
    pub estate: Estate,
    pub harvest: Harvest,
    pub garage: Garage,
    horde: Horde,
    caches: Vec<Cache>,
    seed: u64,
    rng: Rng,
    /// In ticks.
    age: u32,
    groups: Groups,
    /// What lay on the ground and is of a mod that is missing.
    mislaid: Vec<Lying>,
    /// Of the match, in a skirmish.
    pub standing: Option<Standing>,
    past: Past,
    /// Since the server last took them.
    pub events: Vec<Event>,
}

fn absent(id: PlayerId) -> Refusal {
    Refusal::UnknownPlayer(id.0.to_string())
}

fn change_of_perspective(before: &Pawn, after: &Pawn) -> Option<Event> {
    let by = after.id;
    let is_third_person = after.outlook.is_third_person;
    (is_third_person != before.outlook.is_third_person)
        .then_some(Event::ChangedPerspective { by, is_third_person })
}

impl World {
    pub fn new(content: Arc<Content>, arena: impl Into<Arena>, seed: u64) -> Result<Self> {
        let arena = arena.into();
        let layout = arena.lay_out(&content, seed)?;
        let mode = arena.mode;
        let map = &layout.map;
        let terrain = &layout.terrain;
        let mut actors = SlotMap::with_key();
        for plate in &map.plates {
            actors.insert(Actor::plate(terrain.on_ground(plate.at), plate.diameter));
        }
        for stand in &map.dummies {
            actors.insert(Actor::spawned(Spawnable::Dummy, terrain.on_ground(stand.at), stand.yaw));
        }
        let caches = caches::caches(&layout, &content);
        let time = map.day_from.map_or(TimeOfDay::NOON, |hour| hour.0);
        let space = Space::new(layout, &content);
        let players = BTreeMap::new();
        let events = Vec::new();
        let mut world = Self {
            content,
            arena,
            rules: Rules::default(),
            space,
            time,
            players,
            unsaved: Changes::default(),
            empty_handed: BTreeSet::new(),
            ground: Ground::default(),
            actors,
            estate: Estate::default(),
            harvest: Harvest::default(),
            garage: Garage::default(),
            horde: Horde::default(),
            caches,
            seed,
            rng: Rng::keyed(&[seed]),
            age: 0,
            groups: Groups::new(),
            mislaid: Vec::new(),
            heaps: BTreeMap::new(),
            heaped: BTreeSet::new(),
            loose: SlotMap::with_key(),
            standing: (mode == Mode::Skirmish).then(Standing::default),
            past: Past::default(),
            events,
        };
        if world.keeps_things() {
            world.ground.checksum = Some(world.space.layout.terrain.checksum());
        }
        for berth in 0..world.space.layout.map.vehicles.len() {
            world.fill_berth(berth);
        }
        world.place_enemies();
        Ok(world)
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// They apply to everyone at once.
    pub fn set_rules(&mut self, rules: Rules) {
        if std::mem::replace(&mut self.rules, rules).teams != rules.teams {
            self.begin_match();
        }
        for Player { pawn, interventions, .. } in self.players.values_mut() {
            let before = *pawn;
            pawn.outlook.obey(&rules, before.is_driving());
            *interventions += 1;
            self.events.extend(change_of_perspective(&before, pawn));
        }
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings { content: &self.content, space: &self.space, rules: self.rules, bodies: &[] }
    }

    /// Moves everything that no player drives by one tick.
    pub fn step(&mut self) {
        let map = &self.space.layout.map;
        let rules = self.rules;
        let before = self.time;
        self.age = self.age.wrapping_add(1);
        if map.day_from.is_some() && rules.day_minutes > 0.0 {
            self.time = self.time.ticked(rules.day_minutes);
        }
        for actor in self.actors.values_mut() {
            actor.step(map.gravity);
        }
        self.step_vehicles();
        self.tend_outbreak(before);
        self.tend_players();
        self.step_horde();
        self.tend_caches();
        if self.age.is_multiple_of(TICKS_PER_SECOND) {
            self.regrow();
            self.age_things();
        }
        self.step_loose();
        self.estate.rooms.step();
        self.step_match();
        self.note_heaps();
    }

    /// What zombies can tell of each is brought up to date twice a second, a few in each tick.
    fn tend_players(&mut self) {
        const TICKS: usize = TICKS_PER_SECOND as usize / 2;
        for player in self.players.values_mut() {
            player.aggressor_ticks = player.aggressor_ticks.saturating_sub(1);
            player.danger_ticks = player.danger_ticks.saturating_sub(1);
        }
        let due = self.players.keys().copied().skip(self.age as usize % TICKS).step_by(TICKS);
        for id in due.collect::<SmallVec<[PlayerId; 4]>>() {
            self.make_footfalls(id);
            let is_lit = self.is_by_a_lamp(self.players[&id].pawn.motion.position);
            self.players.entry(id).and_modify(|it| it.is_by_a_lamp = is_lit);
        }
    }

    fn is_by_a_lamp(&self, feet: Vec3) -> bool {
        const METRES: f32 = 7.0;
        let has_a_lamp = |piece: &Piece| {
            let model = self
                .content
                .buildable(piece.kind)
                .and_then(|it| self.content.models.get(&it.model));
            model.is_some_and(|it| !it.fittings.lamps.is_empty())
        };
        let mut near = self.space.pieces_in(Bounds::around([feet]).grown(METRES));
        self.space.layout.fittings.lamps.iter().any(|it| it.at.distance(feet) < METRES)
            || near.any(|(_, it)| it.role == Role::Furniture && has_a_lamp(it))
    }

    fn distance_to_players(&self, point: Vec3) -> f32 {
        self.players
            .values()
            .map(|it| it.pawn.motion.position.distance(point))
            .fold(f32::MAX, f32::min)
    }
}
