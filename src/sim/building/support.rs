//! What holds a piece up.
//!
//! Each rule looks only down, or sideways to a roof that is held from below, so support never goes round
//! in a circle. A piece with any support left therefore has a path to a foundation, and no search is needed.

use super::lattice::{CELL, HALF};
use super::{BaseId, Layer, Piece, PieceId, Site, Spot, Survey};
use crate::base::Bounds;
use crate::content::Role;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// Both of a pair of pillars.
    ToBeBuilt,
    /// Either of them.
    ToStand,
}

impl Need {
    fn is_met(self, [one, other]: [bool; 2]) -> bool {
        if self == Self::ToBeBuilt { one && other } else { one || other }
    }
}

impl Survey<'_> {
    fn has(&self, base: BaseId, spot: Spot, role: Role) -> bool {
        self.at(base, spot, Layer::of(role)).is_some_and(|(_, piece)| piece.role == role)
    }

    fn has_pillars_under(&self, base: BaseId, cell: Spot, need: Need) -> bool {
        let pillars =
            cell.raised(-1).diagonals().map(|corner| self.has(base, corner, Role::Pillar));
        (0..4).any(|edge| need.is_met([pillars[edge], pillars[(edge + 1) % 4]]))
    }

    /// A foundation needs the ground as well.
    pub fn holds_up(&self, role: Role, site: Site, need: Need) -> bool {
        let base = site.base.id;
        let spot = site.spot;
        let has = |spot: Spot, role: Role| self.has(base, spot, role);
        let has_deck = |cell: Spot| self.at(base, cell, Layer::Deck).is_some();
        let is_propped = |cell: Spot| self.has_pillars_under(base, cell, need);
        match role {
            Role::Floor => {
                need == Need::ToStand
                    || base == BaseId::NEW
                    || spot.around(CELL).into_iter().any(|it| has(it, Role::Floor))
            }
            Role::Roof => {
                is_propped(spot)
                    || spot.around(CELL).into_iter().any(|it| has(it, Role::Roof) && is_propped(it))
            }
            Role::Stairs => has_deck(spot) || has(site.ahead().raised(1), Role::Floor),
            Role::Wall | Role::Doorway => need.is_met(spot.ends().map(|it| has(it, Role::Pillar))),
            Role::Rampart => {
                need.is_met(spot.ends().map(|it| self.at(base, it, Layer::Corner).is_some()))
            }
            Role::Pillar | Role::Post => {
                spot.diagonals().into_iter().any(has_deck) || has(spot.raised(-1), Role::Pillar)
            }
            Role::Door => has(spot, Role::Doorway),
            Role::Furniture | Role::Bed => has_deck(spot.cell()),
        }
    }

    /// Whether anything would fall if this piece went.
    pub fn is_load_bearing(&self, id: PieceId, piece: &Piece) -> bool {
        let mut dependents = Vec::new();
        self.dependents(piece, &mut dependents);
        let without = Self { ignoring: Some(id), ..*self };
        let others = dependents.into_iter().filter(|other| *other != id);
        others
            .filter_map(|other| self.space.built().get(other))
            .any(|it| !without.holds_up(it.role, it.site, Need::ToStand))
    }

    /// Adds to `out` all that `gone` may have been holding up.
    pub fn dependents(&self, gone: &Piece, out: &mut Vec<PieceId>) {
        let Site { base, spot, .. } = gone.site;
        let mut add = |layer: Layer, spots: &[Spot]| {
            out.extend(spots.iter().filter_map(|it| Some(self.at(base.id, *it, layer)?.0)))
        };
        match gone.layer() {
            Layer::Corner => {
                add(Layer::Edge, &spot.around(HALF));
                add(Layer::Corner, &[spot.raised(1)]);
                for cell in spot.raised(1).diagonals() {
                    add(Layer::Deck, &cell.around(CELL));
                }
            }
            Layer::Deck => {
                add(Layer::Corner, &spot.diagonals());
                add(Layer::Deck, &spot.around(CELL));
                add(Layer::Flight, &[spot]);
                add(Layer::Flight, &spot.raised(-1).around(CELL));
                let top =
                    Bounds::around(spot.diagonals().map(|it| base.to_world(it.local()))).grown(0.1);
                out.extend(
                    self.space
                        .pieces_in(top)
                        .filter(|(_, it)| it.layer() == Layer::Furniture)
                        .map(|(id, _)| id),
                );
            }
            Layer::Edge => add(Layer::Door, &[spot]),
            Layer::Flight | Layer::Door | Layer::Furniture => {}
        }
    }
}
