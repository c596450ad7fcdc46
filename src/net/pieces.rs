//! Building pieces on the wire, in about 12 bytes each.
//!
//! A batch gives each piece's whole state, or says that it is gone, so a repeat does no harm.

use serde::{Deserialize, Serialize};

use super::DisconnectReason;
use crate::base::PlayerId;
use crate::content::Content;
use crate::sim::building::{
    BaseLattice, BuildingPiece, LatticeSpot, MAX_PIECES, PieceId, PieceSite,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PieceUpdateBatch {
    bases: Vec<BaseLattice>,
    owners: Vec<PlayerId>,
    /// `None` removes the piece.
    entries: Vec<(PieceId, Option<PackedPiece>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct PackedPiece {
    /// An index into the content's items.
    kind: usize,
    /// An index into the batch's `bases`.
    base: usize,
    /// An index into the batch's `owners`.
    owner: usize,
    spot: LatticeSpot,
    turn: u8,
    health: u16,
    is_open: bool,
}

/// Returns the index of `value` in `table`, and appends it if it is new.
fn intern<T: PartialEq>(table: &mut Vec<T>, value: T) -> usize {
    if let Some(index) = table.iter().rposition(|other| *other == value) {
        return index;
    }
    table.push(value);
    table.len() - 1
}

impl PieceUpdateBatch {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn add(&mut self, id: PieceId, piece: Option<&BuildingPiece>, content: &Content) {
        let packed = piece.and_then(|piece| self.pack(piece, content));
        self.entries.push((id, packed));
    }

    pub fn pieces(
        &self,
        content: &Content,
    ) -> impl Iterator<Item = Result<(PieceId, Option<BuildingPiece>), DisconnectReason>> {
        self.entries.iter().map(move |&(id, packed)| {
            if id.index() >= MAX_PIECES {
                return Err(DisconnectReason::Oversized);
            }
            let Some(packed) = packed else { return Ok((id, None)) };
            let piece = self.unpack(packed, content).ok_or(DisconnectReason::Malformed)?;
            Ok((id, Some(piece)))
        })
    }

    fn pack(&mut self, piece: &BuildingPiece, content: &Content) -> Option<PackedPiece> {
        Some(PackedPiece {
            base: intern(&mut self.bases, piece.site.base),
            owner: intern(&mut self.owners, piece.owner),
            kind: content.item_index(piece.kind)?,
            spot: piece.site.spot,
            turn: piece.site.turn,
            health: piece.health,
            is_open: piece.is_open,
        })
    }

    fn unpack(&self, packed: PackedPiece, content: &Content) -> Option<BuildingPiece> {
        let kind = content.item_at_index(packed.kind)?;
        let base = *self.bases.get(packed.base)?;
        let owner = *self.owners.get(packed.owner)?;
        let site = PieceSite { base, spot: packed.spot, turn: packed.turn };
        let piece = BuildingPiece::new(kind, site, owner, content)?;
        Some(BuildingPiece { health: packed.health, is_open: packed.is_open, ..piece })
    }
}
