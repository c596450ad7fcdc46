//! Building pieces that have arrived from the server, and wait to be added to the collision space.

use std::collections::VecDeque;

use crate::content::Content;
use crate::net::{DisconnectReason, PieceUpdateBatch};
use crate::sim::building::{BuildingPiece, MAX_PIECES, PieceId};

/// On a network link, a frame applies at most this many pieces, however many have piled up.
const MAX_PIECES_PER_FRAME: usize = 128;
/// A server that sends more than this many pieces ahead is flooding the client.
const MAX_QUEUED_PIECES: usize = 4 * MAX_PIECES;

#[derive(Default)]
pub struct ReceivedPieceQueue {
    /// `None` removes the piece.
    queue: VecDeque<(PieceId, Option<BuildingPiece>)>,
    applied_this_frame: usize,
}

impl ReceivedPieceQueue {
    pub fn begin_frame(&mut self) {
        self.applied_this_frame = 0;
    }

    pub fn push(
        &mut self,
        batch: &PieceUpdateBatch,
        content: &Content,
    ) -> Result<(), DisconnectReason> {
        for piece in batch.pieces(content) {
            self.queue.push_back(piece?);
        }
        if self.queue.len() > MAX_QUEUED_PIECES {
            return Err(DisconnectReason::Flooding);
        }
        Ok(())
    }

    /// Takes the next piece, unless the queue `is_throttled` and this frame has had its share.
    pub fn pop(&mut self, is_throttled: bool) -> Option<(PieceId, Option<BuildingPiece>)> {
        if is_throttled && self.applied_this_frame >= MAX_PIECES_PER_FRAME {
            return None;
        }
        let piece = self.queue.pop_front()?;
        self.applied_this_frame += 1;
        Some(piece)
    }
}
