//! What outlasts a connection and a process: players, pieces and the things on the ground, as plain values.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::{Groups, Lying, Player, Score, Stock, VehicleRecord, World};
use crate::base::{Guid, Look, PlayerId, TimeOfDay};
use crate::content::Role;
use crate::sim::building::{Piece, Site};
use crate::sim::{Career, Difficulty, FULL_HEALTH, Kit, Skills, Stance, Store, Stowed};

/// Of those who left with nothing. Whoever owns anything is never forgotten.
const MOST_EMPTY_HANDED: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct MapRecord {
    pub time: TimeOfDay,
    /// Shared, so that those who are away cost nothing to save again.
    pub players: BTreeMap<PlayerId, Arc<PlayerRecord>>,
    pub ground: Vec<Lying>,
    pub pieces: Vec<PieceRecord>,
    pub groups: Groups,
    /// A world from before there were difficulties has none.
    pub difficulty: Option<Difficulty>,
    /// Where a tree or a rock stood, and the ticks until it is back.
    pub stumps: Vec<(Vec3, u32)>,
    /// Of the loot that has ever been taken.
    pub stocks: Vec<Stock>,
    pub vehicles: Vec<VehicleRecord>,
}

impl MapRecord {
    pub fn empty(time: TimeOfDay) -> Self {
        let (players, ground, pieces, groups, difficulty, stumps, stocks, vehicles) =
            Default::default();
        Self { time, players, ground, pieces, groups, difficulty, stumps, stocks, vehicles }
    }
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
}

/// Of somebody who is alive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Whereabouts {
    pub position: Vec3,
    pub look: Look,
    pub health: f32,
    pub broken_ticks: u32,
    pub food: f32,
    pub water: f32,
    /// Metres a second. Leaving is no way out of a fall.
    pub falling: f32,
    pub is_seated: bool,
}

impl Player {
    fn record(&self, name: &str) -> Arc<PlayerRecord> {
        let (pawn, vitals) = (&self.pawn, &self.pawn.vitals);
        let whereabouts = vitals.is_alive().then(|| Whereabouts {
            position: pawn.motion.position,
            look: pawn.look(),
            health: vitals.health,
            broken_ticks: vitals.broken_ticks,
            food: vitals.food,
            water: vitals.water,
            falling: (-pawn.motion.velocity.y).max(0.0),
            is_seated: pawn.ride.is_some(),
        });
        Arc::new(PlayerRecord {
            name: name.to_owned(),
            kit: self.kit.clone(),
            score: self.score,
            career: self.career,
            skills: pawn.skills,
            whereabouts,
        })
    }
}

impl World {
    /// A skirmish or a course keeps nobody and nothing.
    pub fn record<'a>(&self, name_of: impl Fn(PlayerId) -> &'a str) -> MapRecord {
        let ((ground, pieces), groups) = (self.mislaid.clone(), self.groups.clone());
        let mut record = MapRecord {
            time: self.time,
            players: self.absent.clone(),
            ground,
            pieces,
            groups,
            difficulty: self.space.layout.map.survival.then_some(self.rules.difficulty),
            stumps: self.stumps().collect(),
            vehicles: self.vehicle_records(),
            stocks: self.caches.iter().map(|it| it.stock).filter(|it| it.round > 0).collect(),
        };
        if self.keeps_players() {
            record
                .players
                .extend(self.players.iter().map(|(id, it)| (*id, it.record(name_of(*id)))));
            record.ground.extend(self.lying());
            record.pieces.splice(..0, self.piece_records());
        }
        record
    }

    fn keeps_players(&self) -> bool {
        self.standing.is_none() && !self.is_a_course()
    }

    fn piece_records(&self) -> impl Iterator<Item = PieceRecord> {
        self.space.built().iter().map(|(id, piece)| {
            let Piece { kind, site, health, owner, is_open, role } = *piece;
            let sleepers = self
                .estate
                .beds
                .iter()
                .take_while(|_| role == Role::Bed)
                .filter(|(_, bed)| **bed == id);
            let items = self.estate.stores.get(&id).map(|it| it.items.clone()).unwrap_or_default();
            PieceRecord {
                kind,
                site,
                health,
                owner,
                is_open,
                items,
                sleepers: sleepers.map(|(id, _)| *id).collect(),
            }
        })
    }

    /// For a world that nobody has joined yet.
    pub fn restore(&mut self, record: MapRecord) {
        let MapRecord {
            time,
            players,
            ground,
            pieces,
            groups,
            difficulty,
            stumps,
            stocks,
            vehicles,
        } = record;
        self.rules.difficulty = difficulty.unwrap_or(self.rules.difficulty);
        self.restore_stumps(&stumps);
        self.restore_stocks(&stocks);
        self.restore_vehicles(vehicles);
        (self.time, self.absent, self.groups) = (time, players, groups);
        for lying in ground {
            self.lay(PlayerId::NOBODY, lying, Vec3::ZERO);
        }
        for record in pieces {
            self.estate.last_base = self.estate.last_base.max(record.site.base.id.0);
            if self.rebuild(&record).is_none() {
                self.mislaid.1.push(record);
            }
        }
        self.estate.changed.clear();
    }

    /// `None` if its kind is unknown, or its place was taken while that was so.
    fn rebuild(&mut self, record: &PieceRecord) -> Option<()> {
        let PieceRecord { kind, site, health, owner, is_open, .. } = *record;
        let (new, size) =
            (Piece::new(kind, site, owner, &self.content)?, self.content.buildable(kind)?.storage);
        self.space.built().at(site.base.id, site.spot, new.layer()).is_none().then_some(())?;
        let id = self
            .add_piece(Piece {
                health: health.clamp(1, new.health),
                is_open: is_open && new.role == Role::Door,
                ..new
            })
            .ok()?;
        self.estate.beds.extend(
            record.sleepers.iter().filter(|_| new.role == Role::Bed).map(|sleeper| (*sleeper, id)),
        );
        if !record.items.is_empty() {
            let mut store = Store { size, items: record.items.clone() };
            self.tip_out(
                site.position(),
                store.settle(&self.content).into_iter().map(|it| it.item),
            );
            self.estate.stores.insert(id, store);
        }
        Some(())
    }

    /// Whether it has players, none of whom is `id`.
    pub fn is_strange_to(&self, id: PlayerId) -> bool {
        !self.absent.is_empty() && !self.absent.contains_key(&id)
    }

    pub fn remembers(&self, id: PlayerId) -> bool {
        self.absent.contains_key(&id)
    }

    pub fn leave(&mut self, id: PlayerId, name: &str) {
        let Some(player) = self.players.remove(&id).filter(|_| self.keeps_players()) else {
            return;
        };
        self.call_off(Some(id));
        let has_nothing = |it: &&Arc<PlayerRecord>| {
            (&it.kit, it.career, it.skills)
                == (&Kit::default(), Career::default(), Skills::default())
        };
        let record = player.record(name);
        if !has_nothing(&&record)
            || self.absent.values().filter(has_nothing).count() < MOST_EMPTY_HANDED
        {
            self.absent.insert(id, record);
        }
    }

    /// Gives somebody who has just joined what they had when they left.
    pub(super) fn welcome_back(&mut self, id: PlayerId) -> Option<()> {
        let PlayerRecord { mut kit, score, career, skills, whereabouts, .. } =
            Arc::unwrap_or_clone(self.absent.remove(&id)?);
        let homeless = kit.revive(&self.content);
        let player = self.players.get_mut(&id)?;
        player.pawn.outfit = kit.wardrobe.outfit(&self.content);
        player.pawn.hold(kit.in_hand(&self.content));
        (player.kit, player.score, player.career, player.pawn.skills) =
            (kit, score, career, skills);
        whereabouts.and_then(|it| self.put_back(id, it));
        let pawn = self.players.get(&id)?.pawn;
        self.spill(&pawn, homeless);
        Some(())
    }

    fn put_back(&mut self, id: PlayerId, whereabouts: Whereabouts) -> Option<()> {
        let Whereabouts { position, look, health, broken_ticks, food, water, falling, is_seated } =
            whereabouts;
        let player = self.players.get_mut(&id)?;
        (player.pawn.vitals.health, player.pawn.vitals.broken_ticks) =
            (health.clamp(1.0, FULL_HEALTH), broken_ticks);
        [player.pawn.vitals.food, player.pawn.vitals.water] =
            [food, water].map(|it| it.clamp(0.0, 1.0));
        player.pawn.hand = look.limited(Stance::Stand.pitches());
        if is_seated {
            return self.reseat(id, position).ok();
        }
        // Where there is no longer room to stand, they stay at the spawn.
        self.teleport(id, position).ok()?;
        self.players.get_mut(&id)?.pawn.motion.velocity.y = -falling;
        Some(())
    }
}
