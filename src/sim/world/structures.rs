//! What only the server knows of built pieces: their ids, contents, beds, rooms and changes.
//! The pieces themselves and their colliders are in the `CollisionSpace`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;
use smallvec::SmallVec;

use super::{Groups, PieceRecord};
use crate::base::{Aabb, PlayerId};
use crate::content::{Content, PieceRole};
use crate::sim::building::{BaseId, BuildingPiece, MAX_PIECES, PieceId, PieceSite, RoomGraph};
use crate::sim::{CollisionSpace, StorageContainer};

/// Room to wake in is looked for from this many metres above a bed's foot.
const WAKING_HEIGHT: f32 = 0.4;

#[derive(Default)]
pub struct Structures {
    /// Pieces changed since the server last drained this list.
    pub changed: Vec<PieceId>,
    /// Pieces of which only the health has changed, each listed once. Sending them can wait.
    pub damaged: VecDeque<PieceId>,
    /// Where solids have gone from since the server last drained this list.
    pub cleared: Vec<Aabb>,
    pub rooms: RoomGraph,
    /// Only a container that has ever been opened has an entry.
    containers: BTreeMap<PieceId, StorageContainer>,
    beds: BTreeMap<PlayerId, PieceId>,
    last_base: u32,
    /// The ids below `next_id` that no piece has.
    free_ids: Vec<PieceId>,
    next_id: u32,
    /// Copies of the pieces changed since the last save. `None` is one that has gone.
    unsaved: BTreeMap<PieceId, Option<PieceRecord>>,
}

impl Structures {
    /// A saved piece keeps its id, even while it is out of play.
    pub fn reserve_ids(&mut self, ids: impl Iterator<Item = PieceId>) {
        let taken: BTreeSet<PieceId> = ids.filter(|id| id.index() < MAX_PIECES).collect();
        self.next_id = taken.last().map_or(0, |id| id.0 + 1);
        let all = (0..self.next_id).rev().map(PieceId);
        self.free_ids = all.filter(|id| !taken.contains(id)).collect();
    }

    pub fn allocate_id(&mut self) -> Option<PieceId> {
        if self.free_ids.is_empty() && (self.next_id as usize) < MAX_PIECES {
            self.free_ids.push(PieceId(self.next_id));
            self.next_id += 1;
        }
        self.free_ids.pop()
    }

    pub fn next_base_id(&self) -> BaseId {
        BaseId(self.last_base.saturating_add(1))
    }

    pub fn reserve_base_id(&mut self, id: BaseId) {
        self.last_base = self.last_base.max(id.0);
    }

    /// Gives the site's base an id, if the base is new.
    pub fn assign_base_id(&mut self, mut site: PieceSite) -> PieceSite {
        if site.base.id == BaseId::NEW {
            site.base.id = self.next_base_id();
        }
        self.reserve_base_id(site.base.id);
        site
    }

    /// Puts `piece` in the space under `id`, and returns the bounds in which solids have changed.
    pub fn place(
        &mut self,
        space: &mut CollisionSpace,
        content: &Content,
        id: PieceId,
        piece: Option<BuildingPiece>,
    ) -> SmallVec<[Aabb; 2]> {
        self.changed.push(id);
        let old = space.set_piece(id, piece, content);
        let pose = |piece: BuildingPiece| (piece.site, piece.is_open);
        if old.map(pose) == piece.map(pose) {
            return SmallVec::new();
        }
        let bounds = |piece: BuildingPiece| Some(piece.placed_shape(space, content)?.bounds());
        let old_bounds = old.and_then(bounds);
        self.cleared.extend(old_bounds);
        for changed in old.iter().chain(&piece) {
            self.rooms.invalidate(changed.site.base.id);
        }
        if let Some((old, new)) = old.zip(piece)
            && old.is_open
            && !new.is_open
        {
            self.rooms.begin_closing(id, old.site.base.id);
        }
        old_bounds.into_iter().chain(piece.and_then(bounds)).collect()
    }

    /// Stores a piece of which only the health has changed.
    pub fn update_health(
        &mut self,
        space: &mut CollisionSpace,
        content: &Content,
        id: PieceId,
        piece: BuildingPiece,
    ) {
        space.set_piece(id, Some(piece), content);
        self.record_change(space, id);
        if !self.damaged.contains(&id) {
            self.damaged.push_back(id);
        }
    }

    /// Frees all that a removed piece had, and returns what it held.
    pub fn release(&mut self, id: PieceId, piece: &BuildingPiece) -> Option<StorageContainer> {
        self.free_ids.push(id);
        if piece.role == PieceRole::Bed {
            self.beds.retain(|_, bed| *bed != id);
        }
        self.containers.remove(&id)
    }

    /// The sleeper gives up any other bed.
    pub fn claim_bed(&mut self, space: &CollisionSpace, sleeper: PlayerId, id: PieceId) {
        if let Some(old) = self.beds.insert(sleeper, id) {
            self.record_change(space, old);
        }
        self.record_change(space, id);
    }

    /// Where `sleeper` respawns, if they have a bed that is still their group's.
    pub fn bed_of(
        &self,
        space: &CollisionSpace,
        groups: &Groups,
        sleeper: PlayerId,
    ) -> Option<Vec3> {
        let bed = space.pieces().get(*self.beds.get(&sleeper)?)?;
        groups.are_allied(sleeper, bed.owner).then(|| bed.site.position() + Vec3::Y * WAKING_HEIGHT)
    }

    pub fn open_container(&mut self, content: &Content, id: PieceId, piece: &BuildingPiece) {
        let size = content.piece(piece.kind).map(|def| def.storage).unwrap_or_default();
        self.containers.entry(id).or_insert(StorageContainer { size, items: Vec::new() });
    }

    pub fn container(&self, id: PieceId) -> Option<&StorageContainer> {
        self.containers.get(&id)
    }

    pub fn set_container(
        &mut self,
        space: &CollisionSpace,
        id: PieceId,
        container: StorageContainer,
    ) {
        self.containers.insert(id, container);
        self.record_change(space, id);
    }

    /// Must follow every change to a piece, to what it holds or to who sleeps in it.
    pub fn record_change(&mut self, space: &CollisionSpace, id: PieceId) {
        self.unsaved.insert(id, self.record(space, id));
    }

    pub fn record(&self, space: &CollisionSpace, id: PieceId) -> Option<PieceRecord> {
        let BuildingPiece { kind, site, health, owner, is_open, role } = *space.pieces().get(id)?;
        let mut sleepers = Vec::new();
        if role == PieceRole::Bed {
            let claims = self.beds.iter().filter(|(_, bed)| **bed == id);
            sleepers.extend(claims.map(|(sleeper, _)| *sleeper));
        }
        let container = self.containers.get(&id);
        let items = container.map(|container| container.items.clone()).unwrap_or_default();
        Some(PieceRecord {
            kind,
            site,
            health,
            owner,
            is_open,
            items,
            sleepers,
            is_out_of_play: false,
        })
    }

    pub fn take_unsaved(&mut self) -> BTreeMap<PieceId, Option<PieceRecord>> {
        std::mem::take(&mut self.unsaved)
    }

    pub fn restore_bed(&mut self, id: PieceId, sleepers: &[PlayerId]) {
        self.beds.extend(sleepers.iter().map(|sleeper| (*sleeper, id)));
    }

    pub fn restore_container(&mut self, id: PieceId, container: StorageContainer) {
        self.containers.insert(id, container);
    }

    /// Notes a piece for the next save if loading has left it other than `saved`.
    pub fn finish_restore(
        &mut self,
        space: &CollisionSpace,
        id: PieceId,
        saved: PieceRecord,
        is_in_play: bool,
    ) {
        let now = if is_in_play {
            self.record(space, id)
        } else {
            Some(PieceRecord { is_out_of_play: true, ..saved.clone() })
        };
        if now != Some(saved) {
            self.unsaved.insert(id, now);
        }
    }
}
