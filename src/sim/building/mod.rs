//! Bases: where a piece may go, what holds it up, and where its ghost is.
//!
//! A base's first foundation fixes a lattice, and every piece has whole-number coordinates in that.
//! Nothing is ever placed relative to a neighbour, so no error adds up and a ring closes exactly.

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
pub use snapping::{BuildPointer, GhostAdjustment};
pub use support::SupportRequirement;
pub use town::generate_town;
pub use validate::{PlacementError, PlacementObstacle, PlacementRequest, SiteOccupant};

use super::CollisionSpace;
use crate::content::Content;

/// The world, as the building rules see it.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub space: &'a CollisionSpace,
    pub content: &'a Content,
    /// One that is being moved is as good as gone.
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
