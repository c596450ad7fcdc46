//! Structural support: which pieces hold up which.
//!
//! Each rule looks only down, or sideways to a roof that is held from below, so support never goes round
//! in a circle. A piece with any support left therefore has a path to a foundation, and no search is needed.

use super::lattice::{CELL_UNITS, HALF_CELL};
use super::{BaseId, BuildContext, BuildingPiece, LatticeSpot, PieceId, PieceLayer, PieceSite};
use crate::base::Aabb;
use crate::content::PieceRole;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PieceSupportRequirement {
    /// Building a piece takes both pillars of a pair.
    ToBeBuilt,
    /// A built piece stays up on either of them.
    ToStand,
}

impl PieceSupportRequirement {
    fn is_met(self, [one, other]: [bool; 2]) -> bool {
        match self {
            Self::ToBeBuilt => one && other,
            Self::ToStand => one || other,
        }
    }
}

impl BuildContext<'_> {
    fn has(&self, base: BaseId, spot: LatticeSpot, role: PieceRole) -> bool {
        self.at(base, spot, PieceLayer::of(role)).is_some_and(|(_, piece)| piece.role == role)
    }

    fn has_pillars_under(
        &self,
        base: BaseId,
        cell: LatticeSpot,
        requirement: PieceSupportRequirement,
    ) -> bool {
        let pillars =
            cell.raised(-1).diagonals().map(|corner| self.has(base, corner, PieceRole::Pillar));
        (0..4).any(|edge| requirement.is_met([pillars[edge], pillars[(edge + 1) % 4]]))
    }

    /// A foundation also needs the ground, which `validate_placement` checks.
    pub fn is_supported(
        &self,
        role: PieceRole,
        site: PieceSite,
        requirement: PieceSupportRequirement,
    ) -> bool {
        let base = site.base.id;
        let spot = site.spot;
        let has = |spot: LatticeSpot, role: PieceRole| self.has(base, spot, role);
        let has_deck = |cell: LatticeSpot| self.at(base, cell, PieceLayer::Deck).is_some();
        let is_propped = |cell: LatticeSpot| self.has_pillars_under(base, cell, requirement);
        match role {
            PieceRole::Floor => {
                requirement == PieceSupportRequirement::ToStand
                    || base == BaseId::NEW
                    || spot.around(CELL_UNITS).into_iter().any(|cell| has(cell, PieceRole::Floor))
            }
            PieceRole::Roof => {
                is_propped(spot)
                    || spot
                        .around(CELL_UNITS)
                        .into_iter()
                        .any(|cell| has(cell, PieceRole::Roof) && is_propped(cell))
            }
            PieceRole::Stairs => {
                has_deck(spot) || has(site.cell_ahead().raised(1), PieceRole::Floor)
            }
            PieceRole::Wall | PieceRole::Doorway => {
                requirement.is_met(spot.ends().map(|corner| has(corner, PieceRole::Pillar)))
            }
            PieceRole::Rampart => requirement.is_met(
                spot.ends().map(|corner| self.at(base, corner, PieceLayer::Corner).is_some()),
            ),
            PieceRole::Pillar | PieceRole::Post => {
                spot.diagonals().into_iter().any(has_deck)
                    || has(spot.raised(-1), PieceRole::Pillar)
            }
            PieceRole::Door => has(spot, PieceRole::Doorway),
            PieceRole::Furniture | PieceRole::Bed => {
                has_deck(spot.cell())
                    || (requirement == PieceSupportRequirement::ToStand
                        && self.is_on_dry_ground(site.position()))
            }
        }
    }

    /// Whether anything would fall if this piece went.
    pub fn is_load_bearing(&self, id: PieceId, piece: &BuildingPiece) -> bool {
        let mut dependents = Vec::new();
        self.collect_dependents(piece, &mut dependents);
        let without = Self { ignoring: Some(id), ..*self };
        let others = dependents.into_iter().filter(|other| *other != id);
        others.filter_map(|other| self.space.pieces().get(other)).any(|other| {
            !without.is_supported(other.role, other.site, PieceSupportRequirement::ToStand)
        })
    }

    /// Adds to `out` every piece that `removed` may have been holding up.
    pub fn collect_dependents(&self, removed: &BuildingPiece, out: &mut Vec<PieceId>) {
        let PieceSite { base, spot, .. } = removed.site;
        let mut add = |layer: PieceLayer, spots: &[LatticeSpot]| {
            out.extend(spots.iter().filter_map(|spot| Some(self.at(base.id, *spot, layer)?.0)))
        };
        match removed.layer() {
            PieceLayer::Corner => {
                add(PieceLayer::Edge, &spot.around(HALF_CELL));
                add(PieceLayer::Corner, &[spot.raised(1)]);
                for cell in spot.raised(1).diagonals() {
                    add(PieceLayer::Deck, &cell.around(CELL_UNITS));
                }
            }
            PieceLayer::Deck => {
                add(PieceLayer::Corner, &spot.diagonals());
                add(PieceLayer::Deck, &spot.around(CELL_UNITS));
                add(PieceLayer::Stairs, &[spot]);
                add(PieceLayer::Stairs, &spot.raised(-1).around(CELL_UNITS));
                let top =
                    Aabb::from_points(spot.diagonals().map(|corner| base.to_world(corner.local())))
                        .expanded(0.1);
                out.extend(
                    self.space
                        .pieces_in(top)
                        .filter(|(_, piece)| piece.layer() == PieceLayer::Furniture)
                        .map(|(id, _)| id),
                );
            }
            PieceLayer::Edge => add(PieceLayer::Door, &[spot]),
            PieceLayer::Stairs | PieceLayer::Door | PieceLayer::Furniture => {}
        }
    }
}
