//! Using doors, crates and beds.

use glam::Vec3;

use super::{World, unknown_player};
use crate::base::PlayerId;
use crate::content::PieceRole;
use crate::sim::building::{
    BuildingPiece, PieceId, PieceLayer, PlacementError, PlacementObstacle, SiteOccupant,
};
use crate::sim::space::{PlacedPieceShape, PlacementBlocker};
use crate::sim::{
    InventoryCell, InventoryPage, ItemPlacement, PieceAction, RequestRefusal, StorageContainer,
};

/// Metres from the eyes, beyond which a crate shuts.
const CONTAINER_REACH: f32 = 4.5;
/// Metres above a bed's foot, from where room to stand is looked for.
const WAKING_HEIGHT: f32 = 0.4;

impl World {
    /// A crate opens to anybody who can get at it. Doors and beds are only for their owner's group.
    pub(super) fn use_piece(
        &mut self,
        by: PlayerId,
        id: PieceId,
        piece: BuildingPiece,
    ) -> Result<(), RequestRefusal> {
        let work = match piece.role {
            PieceRole::Door | PieceRole::Bed if !self.are_allied(by, piece.owner) => {
                return Err(RequestRefusal::NotYours);
            }
            PieceRole::Door => {
                let swung = BuildingPiece { is_open: !piece.is_open, ..piece };
                if let Some(form) = swung.placed_shape(&self.space, &self.content) {
                    SiteOccupant::check(&form, self.occupants())?;
                    self.check_swing(&swung, &form)?;
                }
                self.set_piece(id, Some(swung));
                PieceAction::Swung
            }
            PieceRole::Bed => {
                self.claim_bed(by, id);
                PieceAction::Claimed
            }
            _ => {
                let size = self.content.piece(piece.kind).map(|it| it.storage).unwrap_or_default();
                self.structures
                    .containers
                    .entry(id)
                    .or_insert(StorageContainer { size, items: Vec::new() });
                self.players.get_mut(&by).ok_or_else(|| unknown_player(by))?.open_container =
                    Some(id);
                PieceAction::Opened
            }
        };
        self.raise_piece_event(by, &piece, work);
        Ok(())
    }

    /// A door must not open through the wall of another base.
    fn check_swing(
        &self,
        door: &BuildingPiece,
        form: &PlacedPieceShape,
    ) -> Result<(), PlacementError> {
        let is_in_the_way = |id: PieceId| {
            self.space.pieces().get(id).is_some_and(|other| {
                other.site.base.id != door.site.base.id
                    && matches!(other.layer(), PieceLayer::Edge | PieceLayer::Door)
            })
        };
        match self.space.find_blocker(form, is_in_the_way) {
            Some(PlacementBlocker::Piece(_)) if door.is_open => {
                Err(PlacementError::Obstructed(PlacementObstacle::Thing("wall".to_owned())))
            }
            _ => Ok(()),
        }
    }

    /// They give up any other.
    pub(super) fn claim_bed(&mut self, by: PlayerId, id: PieceId) {
        if let Some(old) = self.structures.beds.insert(by, id) {
            self.record_piece(old);
        }
        self.record_piece(id);
    }

    /// Of the crate that they have open.
    pub fn open_container_of(&self, by: PlayerId) -> Option<&StorageContainer> {
        self.structures.containers.get(&self.players.get(&by)?.open_container?)
    }

    /// Once for each of their commands.
    pub(super) fn close_distant_container(&mut self, by: PlayerId) -> Option<()> {
        let player = self.players.get_mut(&by)?;
        let id = player.open_container?;
        let eye = player.pawn.motion.eye();
        let middle = self.space.pieces().get(id)?.site.position() + Vec3::Y * WAKING_HEIGHT;
        let is_near = middle.distance(eye) < CONTAINER_REACH
            && self.space.first_between(eye, middle).is_none_or(|it| it.piece == Some(id));
        player.open_container = is_near.then_some(id);
        Some(())
    }

    /// Within the inventory, or into, out of or within the crate that they have open.
    pub fn move_item(
        &mut self,
        by: PlayerId,
        from: InventoryCell,
        to: ItemPlacement,
    ) -> Result<(), RequestRefusal> {
        if ![from.page, to.corner.page].contains(&InventoryPage::CONTAINER) {
            return self.change_kit(by, |kit, content| kit.move_item(content, from, to));
        }
        let mut store = self.open_container_of(by).ok_or(RequestRefusal::OutOfReach)?.clone();
        self.change_kit(by, |kit, content| {
            kit.move_item_with_container(&mut store, content, from, to)
        })?;
        if let Some(id) = self.players[&by].open_container {
            self.structures.containers.insert(id, store);
            self.record_piece(id);
        }
        Ok(())
    }

    /// Where they come back to life, if they have a bed that is still theirs.
    pub(super) fn bed_of(&self, by: PlayerId) -> Option<Vec3> {
        let bed = self
            .space
            .pieces()
            .get(*self.structures.beds.get(&by)?)
            .filter(|it| self.are_allied(by, it.owner))?;
        Some(bed.site.position() + Vec3::Y * WAKING_HEIGHT)
    }
}
