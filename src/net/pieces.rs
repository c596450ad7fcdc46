//! Pieces on the wire, in about 12 bytes each. A batch says how some stand now, or that they have gone,
//! so telling of one twice does no harm.

use serde::{Deserialize, Serialize};

use super::Parting;
use crate::base::PlayerId;
use crate::content::Content;
use crate::sim::building::{Base, MOST_PIECES, Piece, PieceId, Site, Spot};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    bases: Vec<Base>,
    owners: Vec<PlayerId>,
    entries: Vec<(PieceId, Option<Entry>)>,
}

/// Its kind is by the content's numbers, and its base and owner by their places in the batch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    kind: usize,
    base: usize,
    owner: usize,
    spot: Spot,
    turn: u8,
    health: u16,
    is_open: bool,
}

fn place_of<T: PartialEq>(all: &mut Vec<T>, it: T) -> usize {
    all.iter().rposition(|other| *other == it).unwrap_or_else(|| {
        all.push(it);
        all.len() - 1
    })
}

impl Batch {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn add(&mut self, id: PieceId, piece: Option<&Piece>, content: &Content) {
        let entry = piece.and_then(
            |&Piece { kind, site: Site { base, spot, turn }, health, owner, is_open, .. }| {
                let base = place_of(&mut self.bases, base);
                let owner = place_of(&mut self.owners, owner);
                Some(Entry {
                    kind: content.item_number(kind)?,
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
    ) -> impl Iterator<Item = Result<(PieceId, Option<Piece>), Parting>> {
        let piece = |Entry { kind, base, owner, spot, turn, health, is_open }: Entry| {
            let site = Site { base: *self.bases.get(base)?, spot, turn };
            Some(Piece {
                health,
                is_open,
                ..Piece::new(content.item_numbered(kind)?, site, *self.owners.get(owner)?, content)?
            })
        };
        self.entries.iter().map(move |&(id, entry)| match entry.map(piece) {
            _ if id.index() >= MOST_PIECES => Err(Parting::Oversized),
            Some(None) => Err(Parting::Malformed),
            piece => Ok((id, piece.flatten())),
        })
    }
}
