//! Claims: a flag keeps strangers from building near it.

use glam::Vec3;

use super::{BuildContext, PlacementError};
use crate::base::{Aabb, Guid, PlayerId};
use crate::content::{PieceDef, PieceRole};

impl BuildContext<'_> {
    /// Refuses a piece in a stranger's claim, and a flag whose claim would take in a stranger's foundation.
    pub fn check_claims(
        &self,
        kind: Guid,
        position: Vec3,
        is_allied: impl Fn(PlayerId) -> bool,
    ) -> Result<(), PlacementError> {
        let radius_of = |kind: Guid| self.content.piece(kind).map_or(0.0, |def| def.claim_radius);
        let own_radius = radius_of(kind);
        let near = self
            .space
            .pieces_in(Aabb::from_points([position]).expanded(PieceDef::MAX_CLAIM_RADIUS));
        for (_, piece) in near {
            let radius = match piece.role {
                PieceRole::Floor => own_radius,
                PieceRole::Furniture => radius_of(piece.kind),
                _ => continue,
            };
            if piece.site.position().distance(position) < radius && !is_allied(piece.owner) {
                let is_claimed = piece.role == PieceRole::Furniture;
                return Err(if is_claimed {
                    PlacementError::Claimed
                } else {
                    PlacementError::NearStranger
                });
            }
        }
        Ok(())
    }
}
