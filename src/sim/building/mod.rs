//! Bases: where a piece may go, what holds it up, and where its ghost is.
//!
//! A base's first foundation fixes a lattice, and every piece has whole-number coordinates in that.
//! Nothing is ever placed relative to a neighbour, so no error adds up and a ring closes exactly.

mod built;
mod enclosure;
mod lattice;
mod propose;
mod rooms;
mod support;
mod township;
mod validate;

pub use built::{Built, Chunk, ChunkKey, MOST_PIECES, Piece, PieceId};
pub use enclosure::Enclosure;
pub use lattice::{Base, BaseId, Layer, Site, Spot};
pub use propose::{Adjustment, Pointer};
pub use rooms::{RoomId, Rooms};
pub use support::Need;
pub use township::township;
pub use validate::{Denial, Obstacle, Occupant, Plan};

use super::Space;
use crate::content::Content;

/// The world, as the building rules see it.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub space: &'a Space,
    pub content: &'a Content,
    /// One that is being moved is as good as gone.
    pub ignoring: Option<PieceId>,
}

impl<'a> Survey<'a> {
    pub fn new(space: &'a Space, content: &'a Content) -> Self {
        Self { space, content, ignoring: None }
    }

    pub fn at(&self, base: BaseId, spot: Spot, layer: Layer) -> Option<(PieceId, &'a Piece)> {
        let id =
            self.space.built().at(base, spot, layer).filter(|id| Some(*id) != self.ignoring)?;
        Some((id, self.space.built().get(id)?))
    }
}
