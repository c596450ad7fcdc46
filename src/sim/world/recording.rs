//! Handing a world's changes to a save, and bringing a saved world back.
//!
//! A piece, a group or a heap is copied in the tick in which it changes, so a save only has to copy
//! the players who are present and the map's state.

use super::{Changes, Ground, MapRecord, MapState, PieceRecord, World};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::Role;
use crate::sim::Store;
use crate::sim::building::{MOST_PIECES, Piece, PieceId};

/// A day of ticks. Everything that the age times goes evenly into it, and no start comes near an overflow.
const MAX_SAVED_AGE: u32 = 24 * 60 * 60 * TICKS_PER_SECOND;

/// A saved arena was played on terrain of another shape.
#[derive(Debug, thiserror::Error)]
#[error(
    "the ground of the map `{0}` is not what this world was played on, so its bases could be buried or left in the air"
)]
pub struct OtherGround(String);

impl World {
    /// A skirmish or a course keeps nobody and nothing.
    pub fn keeps_things(&self) -> bool {
        self.standing.is_none() && !self.is_a_course()
    }

    pub fn state(&self) -> MapState {
        let mut lying = self.mislaid.clone();
        if self.keeps_things() {
            lying.reserve(self.loose.len());
            lying.extend(self.lying());
        }
        let is_kept = self.keeps_things();
        MapState {
            grenades: self.live_grenades().filter(|_| is_kept).collect(),
            zombies: if is_kept { self.zombie_records() } else { Vec::new() },
            has_filled_sites: is_kept && self.horde.has_filled_sites,
            age: self.age % MAX_SAVED_AGE,
            time: self.time,
            ground: self.ground,
            difficulty: self.space.layout.map.survival.then_some(self.rules.difficulty),
            lying,
            stumps: self.stumps().collect(),
            vehicles: self.vehicle_records(),
            stocks: self.caches.iter().map(|it| it.stock).filter(|it| it.round > 0).collect(),
        }
    }

    /// The world forgets those who are away, who must then be recalled before they join.
    pub fn take_changes<'a>(&mut self, name_of: impl Fn(PlayerId) -> &'a str) -> Changes {
        self.note_heaps();
        let mut changes = std::mem::take(&mut self.unsaved);
        if !self.keeps_things() {
            return Changes::default();
        }
        for (id, player) in &self.players {
            changes.players.insert(*id, Some(self.record_of(player, name_of(*id))));
        }
        changes
    }

    /// Follows every change to a piece, to what it holds or to who sleeps in it.
    pub(super) fn note_piece(&mut self, id: PieceId) {
        self.unsaved.pieces.insert(id, self.piece_record(id));
    }

    fn piece_record(&self, id: PieceId) -> Option<PieceRecord> {
        let Piece { kind, site, health, owner, is_open, role } = *self.space.built().get(id)?;
        let mut sleepers = Vec::new();
        if role == Role::Bed {
            let own = self.estate.beds.iter().filter(|(_, bed)| **bed == id);
            sleepers.extend(own.map(|(sleeper, _)| *sleeper));
        }
        let items = self.estate.stores.get(&id).map(|it| it.items.clone()).unwrap_or_default();
        Some(PieceRecord { kind, site, health, owner, is_open, items, sleepers, is_mislaid: false })
    }

    /// For a world that nobody has joined yet.
    pub fn restore(&mut self, record: MapRecord) -> Result<(), OtherGround> {
        let MapRecord { state, players, pieces, groups, heaps } = record;
        let MapState { time, ground, difficulty, lying, stumps, stocks, vehicles, .. } = state;
        if ground.checksum.is_some() && ground.checksum != self.ground.checksum {
            return Err(OtherGround(self.arena.map.clone()));
        }
        self.ground = Ground { revision: ground.revision, ..self.ground };
        self.rules.difficulty = difficulty.unwrap_or(self.rules.difficulty);
        self.restore_stumps(&stumps);
        self.restore_stocks(&stocks);
        self.restore_vehicles(vehicles);
        self.time = time;
        self.groups = groups;
        self.heaps = heaps;
        for (id, player) in players {
            self.recall(id, player);
        }
        for thing in lying {
            self.lay(thing, glam::Vec3::ZERO);
        }
        self.estate.reserve(pieces.keys().copied());
        let (mislaid, standing): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|(_, piece)| piece.is_mislaid);
        for (id, piece) in standing.into_iter().chain(mislaid) {
            self.restore_piece(id, piece);
        }
        self.estate.changed.clear();
        self.horde.settle();
        self.age = state.age % MAX_SAVED_AGE;
        self.horde.has_filled_sites = state.has_filled_sites;
        for zombie in state.zombies {
            self.restore_zombie(zombie);
        }
        for grenade in state.grenades {
            self.add_grenade(grenade);
        }
        Ok(())
    }

    fn restore_piece(&mut self, id: PieceId, record: PieceRecord) {
        self.estate.last_base = self.estate.last_base.max(record.site.base.id.0);
        let now = match self.rebuild(id, &record) {
            Some(()) => self.piece_record(id),
            None => Some(PieceRecord { is_mislaid: true, ..record.clone() }),
        };
        if now != Some(record) {
            self.unsaved.pieces.insert(id, now);
        }
    }

    /// `None` if its kind is unknown, or its place was taken while that was so.
    fn rebuild(&mut self, id: PieceId, record: &PieceRecord) -> Option<()> {
        let PieceRecord { kind, site, health, owner, is_open, .. } = *record;
        let new = Piece::new(kind, site, owner, &self.content)?;
        let size = self.content.buildable(kind)?.storage;
        let is_taken = self.space.built().at(site.base.id, site.spot, new.layer()).is_some();
        if is_taken || id.index() >= MOST_PIECES {
            return None;
        }
        let health = health.clamp(1, new.health);
        let is_open = is_open && new.role == Role::Door;
        self.place_piece(id, Some(Piece { health, is_open, ..new }));
        if new.role == Role::Bed {
            self.estate.beds.extend(record.sleepers.iter().map(|sleeper| (*sleeper, id)));
        }
        if !record.items.is_empty() {
            let mut store = Store { size, items: record.items.clone() };
            let homeless = store.settle(&self.content);
            self.tip_out(&new, homeless.into_iter().map(|it| it.item));
            self.estate.stores.insert(id, store);
        }
        Some(())
    }

    /// All that the world holds, copied afresh. Every series of saves must add up to this.
    #[cfg(test)]
    pub fn record(&self, name: &str) -> MapRecord {
        let away = self.unsaved.players.iter().filter_map(|(id, it)| Some((*id, it.clone()?)));
        let present = self.players.iter().map(|(id, it)| (*id, self.record_of(it, name)));
        let ids = self.space.built().iter().map(|(id, _)| id);
        MapRecord {
            state: self.state(),
            players: away.chain(present).collect(),
            pieces: ids.map(|id| (id, self.piece_record(id).unwrap())).collect(),
            groups: self.groups.clone(),
            heaps: self.heaps.clone(),
        }
    }
}
