//! Handing a world's changes to a save, and bringing a saved world back.
//!
//! A piece, a group or a heap is copied in the tick in which it changes, so a save only has to copy
//! the players who are present and the map's state.

use super::{MapRecord, MapStateRecord, PieceRecord, TerrainVersion, UnsavedChanges, World};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::PieceRole;
use crate::sim::StorageContainer;
use crate::sim::building::{BuildingPiece, MAX_PIECES, PieceId};

/// A day of ticks. Everything that the age times goes evenly into it, and no start comes near an overflow.
const MAX_SAVED_AGE: u32 = 24 * 60 * 60 * TICKS_PER_SECOND;

/// A saved arena was played on terrain of another shape.
#[derive(Debug, thiserror::Error)]
#[error(
    "the ground of the map `{0}` is not what this world was played on, so its bases could be buried or left in the air"
)]
pub struct TerrainMismatchError(String);

impl World {
    /// A skirmish or a course keeps nobody and nothing.
    pub fn is_persistent(&self) -> bool {
        self.match_state.is_none() && !self.is_course()
    }

    pub fn state(&self) -> MapStateRecord {
        let mut lying = self.missing_mod_items.clone();
        if self.is_persistent() {
            lying.reserve(self.dropped_items.len());
            lying.extend(self.dropped_item_records());
        }
        let is_kept = self.is_persistent();
        MapStateRecord {
            grenades: self.live_grenades().filter(|_| is_kept).collect(),
            zombies: if is_kept { self.zombie_records() } else { Vec::new() },
            has_filled_sites: is_kept && self.zombie_ai.has_filled_sites,
            age: self.age % MAX_SAVED_AGE,
            time: self.time,
            terrain_version: self.terrain_version,
            difficulty: self.space.layout.map.survival.then_some(self.rules.difficulty),
            dropped_items: lying,
            stumps: self.stumps().collect(),
            vehicles: self.vehicle_records(),
            loot_spawns: self
                .loot_spawns
                .iter()
                .map(|it| it.record)
                .filter(|it| it.round > 0)
                .collect(),
        }
    }

    /// The world forgets those who are away, who must then be recalled before they join.
    pub fn take_changes<'a>(&mut self, name_of: impl Fn(PlayerId) -> &'a str) -> UnsavedChanges {
        self.record_heaps();
        let mut changes = std::mem::take(&mut self.unsaved);
        if !self.is_persistent() {
            return UnsavedChanges::default();
        }
        for (id, player) in &self.players {
            changes.players.insert(*id, Some(self.player_record(player, name_of(*id))));
        }
        changes
    }

    /// Follows every change to a piece, to what it holds or to who sleeps in it.
    pub(super) fn record_piece(&mut self, id: PieceId) {
        self.unsaved.pieces.insert(id, self.piece_record(id));
    }

    fn piece_record(&self, id: PieceId) -> Option<PieceRecord> {
        let BuildingPiece { kind, site, health, owner, is_open, role } =
            *self.space.pieces().get(id)?;
        let mut sleepers = Vec::new();
        if role == PieceRole::Bed {
            let own = self.structures.beds.iter().filter(|(_, bed)| **bed == id);
            sleepers.extend(own.map(|(sleeper, _)| *sleeper));
        }
        let items =
            self.structures.containers.get(&id).map(|it| it.items.clone()).unwrap_or_default();
        Some(PieceRecord { kind, site, health, owner, is_open, items, sleepers, is_mislaid: false })
    }

    /// For a world that nobody has joined yet.
    pub fn restore(&mut self, record: MapRecord) -> Result<(), TerrainMismatchError> {
        let MapRecord { state, players, pieces, groups, heaps } = record;
        let MapStateRecord {
            time,
            terrain_version: ground,
            difficulty,
            dropped_items: lying,
            stumps,
            loot_spawns: stocks,
            vehicles,
            ..
        } = state;
        if ground.checksum.is_some() && ground.checksum != self.terrain_version.checksum {
            return Err(TerrainMismatchError(self.arena.map.clone()));
        }
        self.terrain_version = TerrainVersion { revision: ground.revision, ..self.terrain_version };
        self.rules.difficulty = difficulty.unwrap_or(self.rules.difficulty);
        self.restore_stumps(&stumps);
        self.restore_loot_spawns(&stocks);
        self.restore_vehicles(vehicles);
        self.time = time;
        self.groups = groups;
        self.heaps = heaps;
        for (id, player) in players {
            self.load_saved_player(id, player);
        }
        for thing in lying {
            self.add_dropped_item(thing, glam::Vec3::ZERO);
        }
        self.structures.reserve(pieces.keys().copied());
        let (mislaid, standing): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|(_, piece)| piece.is_mislaid);
        for (id, piece) in standing.into_iter().chain(mislaid) {
            self.restore_piece(id, piece);
        }
        self.structures.changed.clear();
        self.zombie_ai.clear_changes();
        self.age = state.age % MAX_SAVED_AGE;
        self.zombie_ai.has_filled_sites = state.has_filled_sites;
        for zombie in state.zombies {
            self.restore_zombie(zombie);
        }
        for grenade in state.grenades {
            self.add_grenade(grenade);
        }
        Ok(())
    }

    fn restore_piece(&mut self, id: PieceId, record: PieceRecord) {
        self.structures.last_base = self.structures.last_base.max(record.site.base.id.0);
        let now = match self.rebuild_piece(id, &record) {
            Some(()) => self.piece_record(id),
            None => Some(PieceRecord { is_mislaid: true, ..record.clone() }),
        };
        if now != Some(record) {
            self.unsaved.pieces.insert(id, now);
        }
    }

    /// `None` if its kind is unknown, or its place was taken while that was so.
    fn rebuild_piece(&mut self, id: PieceId, record: &PieceRecord) -> Option<()> {
        let PieceRecord { kind, site, health, owner, is_open, .. } = *record;
        let new = BuildingPiece::new(kind, site, owner, &self.content)?;
        let size = self.content.piece(kind)?.storage;
        let is_taken = self.space.pieces().at(site.base.id, site.spot, new.layer()).is_some();
        if is_taken || id.index() >= MAX_PIECES {
            return None;
        }
        let health = health.clamp(1, new.health);
        let is_open = is_open && new.role == PieceRole::Door;
        self.place_piece(id, Some(BuildingPiece { health, is_open, ..new }));
        if new.role == PieceRole::Bed {
            self.structures.beds.extend(record.sleepers.iter().map(|sleeper| (*sleeper, id)));
        }
        if !record.items.is_empty() {
            let mut store = StorageContainer { size, items: record.items.clone() };
            let homeless = store.evict_misfits(&self.content);
            self.spill_container(&new, homeless.into_iter().map(|it| it.item));
            self.structures.containers.insert(id, store);
        }
        Some(())
    }

    /// All that the world holds, copied afresh. Every series of saves must add up to this.
    #[cfg(test)]
    pub fn record(&self, name: &str) -> MapRecord {
        let away = self.unsaved.players.iter().filter_map(|(id, it)| Some((*id, it.clone()?)));
        let present = self.players.iter().map(|(id, it)| (*id, self.player_record(it, name)));
        let ids = self.space.pieces().iter().map(|(id, _)| id);
        MapRecord {
            state: self.state(),
            players: away.chain(present).collect(),
            pieces: ids.map(|id| (id, self.piece_record(id).unwrap())).collect(),
            groups: self.groups.clone(),
            heaps: self.heaps.clone(),
        }
    }
}
