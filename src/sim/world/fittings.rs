//! Using doors, crates and beds.

use glam::Vec3;

use super::{World, absent};
use crate::base::PlayerId;
use crate::content::Role;
use crate::sim::building::{Denial, Layer, Obstacle, Occupant, Piece, PieceId};
use crate::sim::space::{Blocker, Form};
use crate::sim::{Cell, Page, Place, Refusal, Store, Work};

/// Metres from the eyes, beyond which a crate shuts.
const STORE_REACH: f32 = 4.5;
/// Metres above a bed's foot, from where room to stand is looked for.
const WAKING_HEIGHT: f32 = 0.4;

impl World {
    /// A crate opens to anybody who can get at it. Doors and beds are only for their owner's group.
    pub(super) fn work_fitting(
        &mut self,
        by: PlayerId,
        id: PieceId,
        piece: Piece,
    ) -> Result<(), Refusal> {
        let work = match piece.role {
            Role::Door | Role::Bed if !self.are_allied(by, piece.owner) => {
                return Err(Refusal::NotYours);
            }
            Role::Door => {
                let swung = Piece { is_open: !piece.is_open, ..piece };
                if let Some(form) = swung.form(&self.space, &self.content) {
                    Occupant::check(&form, self.occupants())?;
                    self.check_swing(&swung, &form)?;
                }
                self.set_piece(id, Some(swung));
                Work::Swung
            }
            Role::Bed => {
                self.claim_bed(by, id);
                Work::Claimed
            }
            _ => {
                let size =
                    self.content.buildable(piece.kind).map(|it| it.storage).unwrap_or_default();
                self.estate.stores.entry(id).or_insert(Store { size, items: Vec::new() });
                self.players.get_mut(&by).ok_or_else(|| absent(by))?.open_store = Some(id);
                Work::Opened
            }
        };
        self.tell_of(by, &piece, work);
        Ok(())
    }

    /// A door must not open through the wall of another base.
    fn check_swing(&self, door: &Piece, form: &Form) -> Result<(), Denial> {
        let is_in_the_way = |id: PieceId| {
            self.space.built().get(id).is_some_and(|other| {
                other.site.base.id != door.site.base.id
                    && matches!(other.layer(), Layer::Edge | Layer::Door)
            })
        };
        match self.space.blocker(form, is_in_the_way) {
            Some(Blocker::Piece(_)) if door.is_open => {
                Err(Denial::Obstructed(Obstacle::Thing("wall".to_owned())))
            }
            _ => Ok(()),
        }
    }

    /// They give up any other.
    pub(super) fn claim_bed(&mut self, by: PlayerId, id: PieceId) {
        if let Some(old) = self.estate.beds.insert(by, id) {
            self.note_piece(old);
        }
        self.note_piece(id);
    }

    /// Of the crate that they have open.
    pub fn store_of(&self, by: PlayerId) -> Option<&Store> {
        self.estate.stores.get(&self.players.get(&by)?.open_store?)
    }

    /// Once for each of their commands.
    pub(super) fn shut_distant_store(&mut self, by: PlayerId) -> Option<()> {
        let player = self.players.get_mut(&by)?;
        let id = player.open_store?;
        let eye = player.pawn.motion.eye();
        let middle = self.space.built().get(id)?.site.position() + Vec3::Y * WAKING_HEIGHT;
        let is_near = middle.distance(eye) < STORE_REACH
            && self.space.first_between(eye, middle).is_none_or(|it| it.piece == Some(id));
        player.open_store = is_near.then_some(id);
        Some(())
    }

    /// Within the inventory, or into, out of or within the crate that they have open.
    pub fn move_item(&mut self, by: PlayerId, from: Cell, to: Place) -> Result<(), Refusal> {
        if ![from.page, to.corner.page].contains(&Page::STORE) {
            return self.change_kit(by, |kit, content| kit.shift(content, from, to));
        }
        let mut store = self.store_of(by).ok_or(Refusal::OutOfReach)?.clone();
        self.change_kit(by, |kit, content| kit.shift_with(&mut store, content, from, to))?;
        if let Some(id) = self.players[&by].open_store {
            self.estate.stores.insert(id, store);
            self.note_piece(id);
        }
        Ok(())
    }

    /// Where they come back to life, if they have a bed that is still theirs.
    pub(super) fn bed_of(&self, by: PlayerId) -> Option<Vec3> {
        let bed = self
            .space
            .built()
            .get(*self.estate.beds.get(&by)?)
            .filter(|it| self.are_allied(by, it.owner))?;
        Some(bed.site.position() + Vec3::Y * WAKING_HEIGHT)
    }
}
