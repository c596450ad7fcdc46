//! Base building: placement checks, snapping, structural support and closed rooms.
//!
//! A base's first foundation fixes a lattice, and every piece has integer coordinates in that.
//! Nothing is ever placed relative to a neighbour, so no error adds up and a ring closes exactly.

mod claims;
mod enclosure;
mod lattice;
mod pieces;
mod rooms;
mod snapping;
mod support;
mod town;
mod validate;

pub use enclosure::EnclosureQuery;
pub use lattice::{BaseId, BaseLattice, LatticeSpot, PieceLayer, PieceSite};
pub use pieces::{BuildingPiece, BuiltPieces, MAX_PIECES, PieceChunk, PieceChunkKey, PieceId};
pub use rooms::{RoomGraph, RoomId};
pub use snapping::{BuildAimRay, GhostAdjustment};
pub use support::PieceSupportRequirement;
pub use town::generate_town;
pub use validate::{BuildSiteOccupant, PlacementError, PlacementObstacle, PlacementPose};

use super::CollisionSpace;
use crate::content::Content;

/// The part of the world that the building rules read. The client and the server each make one.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub space: &'a CollisionSpace,
    pub content: &'a Content,
    /// The rules treat this piece as gone, as when it is being moved.
    pub ignoring: Option<PieceId>,
}

impl<'a> BuildContext<'a> {
    pub fn new(space: &'a CollisionSpace, content: &'a Content) -> Self {
        Self { space, content, ignoring: None }
    }

    pub fn at(
        &self,
        base: BaseId,
        spot: LatticeSpot,
        layer: PieceLayer,
    ) -> Option<(PieceId, &'a BuildingPiece)> {
        let id =
            self.space.pieces().at(base, spot, layer).filter(|id| Some(*id) != self.ignoring)?;
        Some((id, self.space.pieces().get(id)?))
    }
}
