//! What holds a piece up.
//!
//! Each rule looks only down, or sideways to a roof that is held from below, so support never goes round
//! in a circle. A piece with any support left therefore has a path to a foundation, and no search is needed.

use super::lattice::{CELL_UNITS, HALF_CELL};
use super::{BaseId, BuildContext, BuildingPiece, LatticeSpot, PieceId, PieceLayer, PieceSite};
use crate::base::Aabb;
use crate::content::PieceRole;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SupportRequirement {
    /// Both of a pair of pillars.
    ToBeBuilt,
    /// Either of them.
    ToStand,
}

impl SupportRequirement {
    fn is_met(self, [one, other]: [bool; 2]) -> bool {
        if self == Self::ToBeBuilt { one && other } else { one || other }
    }
}

impl BuildContext<'_> {
    fn has(&self, base: BaseId, spot: LatticeSpot, role: PieceRole) -> bool {
        self.at(base, spot, PieceLayer::of(role)).is_some_and(|(_, piece)| piece.role == role)
    }

    fn has_pillars_under(&self, base: BaseId, cell: LatticeSpot, need: SupportRequirement) -> bool {
        let pillars =
            cell.raised(-1).diagonals().map(|corner| self.has(base, corner, PieceRole::Pillar));
        (0..4).any(|edge| need.is_met([pillars[edge], pillars[(edge + 1) % 4]]))
    }

    /// A foundation needs the ground as well.
    pub fn is_supported(&self, role: PieceRole, site: PieceSite, need: SupportRequirement) -> bool {
        let base = site.base.id;
        let spot = site.spot;
        let has = |spot: LatticeSpot, role: PieceRole| self.has(base, spot, role);
        let has_deck = |cell: LatticeSpot| self.at(base, cell, PieceLayer::Deck).is_some();
        let is_propped = |cell: LatticeSpot| self.has_pillars_under(base, cell, need);
        match role {
            PieceRole::Floor => {
                need == SupportRequirement::ToStand
                    || base == BaseId::NEW
                    || spot.around(CELL_UNITS).into_iter().any(|it| has(it, PieceRole::Floor))
            }
            PieceRole::Roof => {
                is_propped(spot)
                    || spot
                        .around(CELL_UNITS)
                        .into_iter()
                        .any(|it| has(it, PieceRole::Roof) && is_propped(it))
            }
            PieceRole::Stairs => {
                has_deck(spot) || has(site.cell_ahead().raised(1), PieceRole::Floor)
            }
            PieceRole::Wall | PieceRole::Doorway => {
                need.is_met(spot.ends().map(|it| has(it, PieceRole::Pillar)))
            }
            PieceRole::Rampart => {
                need.is_met(spot.ends().map(|it| self.at(base, it, PieceLayer::Corner).is_some()))
            }
            PieceRole::Pillar | PieceRole::Post => {
                spot.diagonals().into_iter().any(has_deck)
                    || has(spot.raised(-1), PieceRole::Pillar)
            }
            PieceRole::Door => has(spot, PieceRole::Doorway),
            PieceRole::Furniture | PieceRole::Bed => has_deck(spot.cell()),
        }
    }

    /// Whether anything would fall if this piece went.
    pub fn is_load_bearing(&self, id: PieceId, piece: &BuildingPiece) -> bool {
        let mut dependents = Vec::new();
        self.collect_dependents(piece, &mut dependents);
        let without = Self { ignoring: Some(id), ..*self };
        let others = dependents.into_iter().filter(|other| *other != id);
        others
            .filter_map(|other| self.space.pieces().get(other))
            .any(|it| !without.is_supported(it.role, it.site, SupportRequirement::ToStand))
    }

    /// Adds to `out` all that `gone` may have been holding up.
    pub fn collect_dependents(&self, gone: &BuildingPiece, out: &mut Vec<PieceId>) {
        let PieceSite { base, spot, .. } = gone.site;
        let mut add = |layer: PieceLayer, spots: &[LatticeSpot]| {
            out.extend(spots.iter().filter_map(|it| Some(self.at(base.id, *it, layer)?.0)))
        };
        match gone.layer() {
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
                let top = Aabb::from_points(spot.diagonals().map(|it| base.to_world(it.local())))
                    .expanded(0.1);
                out.extend(
                    self.space
                        .pieces_in(top)
                        .filter(|(_, it)| it.layer() == PieceLayer::Furniture)
                        .map(|(id, _)| id),
                );
            }
            PieceLayer::Edge => add(PieceLayer::Door, &[spot]),
            PieceLayer::Stairs | PieceLayer::Door | PieceLayer::Furniture => {}
        }
    }
}
