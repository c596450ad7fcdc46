//! Pieces on the wire, in about 12 bytes each. A batch says how some stand now, or that they have gone,
//! so telling of one twice does no harm.

use serde::{Deserialize, Serialize};

use super::DisconnectReason;
use crate::base::PlayerId;
use crate::content::Content;
use crate::sim::building::{
    BaseLattice, BuildingPiece, LatticeSpot, MAX_PIECES, PieceId, PieceSite,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PieceBatch {
    bases: Vec<BaseLattice>,
    owners: Vec<PlayerId>,
    entries: Vec<(PieceId, Option<PackedPiece>)>,
}

/// Its kind is by the content's numbers, and its base and owner by their places in the batch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct PackedPiece {
    kind: usize,
    base: usize,
    owner: usize,
    spot: LatticeSpot,
    turn: u8,
    health: u16,
    is_open: bool,
}

fn intern<T: PartialEq>(all: &mut Vec<T>, it: T) -> usize {
    all.iter().rposition(|other| *other == it).unwrap_or_else(|| {
        all.push(it);
        all.len() - 1
    })
}

impl PieceBatch {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn add(&mut self, id: PieceId, piece: Option<&BuildingPiece>, content: &Content) {
        let entry = piece.and_then(
            |&BuildingPiece {
                 kind,
                 site: PieceSite { base, spot, turn },
                 health,
                 owner,
                 is_open,
                 ..
             }| {
                let base = intern(&mut self.bases, base);
                let owner = intern(&mut self.owners, owner);
                Some(PackedPiece {
                    kind: content.item_index(kind)?,
                    base,
                    owner,
                    spot,
                    turn,
                    health,
                    is_open,
                })
            },
        );
        self.entries.push((id, entry));
    }

    pub fn pieces(
        &self,
        content: &Content,
    ) -> impl Iterator<Item = Result<(PieceId, Option<BuildingPiece>), DisconnectReason>> {
        let piece =
            |PackedPiece { kind, base, owner, spot, turn, health, is_open }: PackedPiece| {
                let site = PieceSite { base: *self.bases.get(base)?, spot, turn };
                Some(BuildingPiece {
                    health,
                    is_open,
                    ..BuildingPiece::new(
                        content.item_at_index(kind)?,
                        site,
                        *self.owners.get(owner)?,
                        content,
                    )?
                })
            };
        self.entries.iter().map(move |&(id, entry)| match entry.map(piece) {
            _ if id.index() >= MAX_PIECES => Err(DisconnectReason::Oversized),
            Some(None) => Err(DisconnectReason::Malformed),
            piece => Ok((id, piece.flatten())),
        })
    }
}
