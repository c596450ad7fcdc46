//! The state of a player who is placing a building piece.

use super::RequestTicket;
use crate::base::Guid;
use crate::sim::building::{GhostAdjustment, PieceId, PlacementError, PlacementPose};

/// The see-through preview of a piece that is about to be built or moved.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacementGhost {
    pub kind: Guid,
    pub plan: PlacementPose,
    pub verdict: Result<(), PlacementError>,
    /// The piece would start a new base, so its height can be changed.
    pub is_freestanding: bool,
}

#[derive(Default)]
pub struct PiecePlacementState {
    pub adjustment: GhostAdjustment,
    /// The piece that has been picked up in the workzone.
    pub selected: Option<PieceId>,
    /// The ghost stays still from the build request until the work ends.
    pub(super) frozen: Option<PlacementGhost>,
    /// The ticket of the frozen ghost's request, until the server responds.
    pub(super) ticket: Option<RequestTicket>,
}
