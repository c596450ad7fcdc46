//! The closed rooms of bases, which nobody can see into or out of.
//!
//! This is cell-and-portal visibility with the portals left out: a room is the cells of a lattice
//! that are joined by anything but a solid wall, a shut door, a floor or a whole roof. A region that
//! reaches the sky is no room. Rooms are flood-filled on demand, and cached until their base changes.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::lattice::{CELL_UNITS, HALF_CELL, STOREY_HEIGHT};
use super::{BaseId, BuildContext, BuildingPiece, LatticeSpot, PieceId, PieceLayer};
use crate::base::{Aabb, TICKS_PER_SECOND};
use crate::content::PieceRole;

/// A room with more cells than this, or a ceiling more storeys up, counts as open.
const MAX_CELLS: usize = 1024;
const MAX_STOREYS: i8 = 12;
/// A door is seen to swing for a moment after it has shut.
const CLOSING_TICKS: u32 = TICKS_PER_SECOND / 2;

/// A room is identified by the least of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomId {
    pub base: BaseId,
    cell: LatticeSpot,
}

struct ClosingDoor {
    id: PieceId,
    base: BaseId,
    ticks_left: u32,
}

#[derive(Default)]
pub struct RoomGraph {
    /// A cell that is known to be outdoors maps to `None`.
    cells: HashMap<BaseId, HashMap<LatticeSpot, Option<RoomId>>>,
    closing_doors: Vec<ClosingDoor>,
    /// These bases' rooms may have changed since the server last drained this list.
    pub changed: Vec<BaseId>,
}

impl RoomGraph {
    pub fn invalidate(&mut self, base: BaseId) {
        // Nobody can be relying on a base that was never asked about.
        if self.cells.remove(&base).is_some() {
            self.changed.push(base);
        }
    }

    pub fn begin_closing(&mut self, id: PieceId, base: BaseId) {
        self.closing_doors.push(ClosingDoor { id, base, ticks_left: CLOSING_TICKS });
    }

    /// Advances closing doors by one tick.
    pub fn step(&mut self) {
        for door in &mut self.closing_doors {
            door.ticks_left -= 1;
        }
        let shut: Vec<_> = self.closing_doors.extract_if(.., |door| door.ticks_left == 0).collect();
        for door in shut {
            self.invalidate(door.base);
        }
    }

    pub fn room_at(&mut self, point: Vec3, context: BuildContext) -> Option<RoomId> {
        let column =
            Aabb { min: point, max: point + Vec3::Y * STOREY_HEIGHT * f32::from(MAX_STOREYS) };
        let mut decks =
            context.space.pieces_in(column).filter(|(_, piece)| piece.layer() == PieceLayer::Deck);
        decks.find_map(|(_, deck)| {
            let base = deck.site.base;
            self.room_of_cell(base.id, base.cell_at(point), context)
        })
    }

    /// Returns the rooms from which a piece can be seen, or `None` if it is not wholly indoors.
    pub fn rooms_around(
        &mut self,
        piece: &BuildingPiece,
        context: BuildContext,
    ) -> Option<[RoomId; 2]> {
        let base = piece.site.base.id;
        let spot = piece.site.spot;
        let [one, other] = match piece.layer() {
            PieceLayer::Furniture | PieceLayer::Stairs => [spot.cell(); 2],
            PieceLayer::Edge | PieceLayer::Door => spot.sides(),
            PieceLayer::Deck | PieceLayer::Corner => return None,
        };
        Some([self.room_of_cell(base, one, context)?, self.room_of_cell(base, other, context)?])
    }

    fn room_of_cell(
        &mut self,
        base: BaseId,
        start: LatticeSpot,
        context: BuildContext,
    ) -> Option<RoomId> {
        if let Some(known) = self.cells.get(&base).and_then(|cells| cells.get(&start)) {
            return *known;
        }
        let mut reached = HashSet::from([start]);
        let is_closed = self.flood(base, start, &mut reached, context);
        let room =
            if is_closed { reached.iter().min().map(|&cell| RoomId { base, cell }) } else { None };
        self.cells.entry(base).or_default().extend(reached.into_iter().map(|cell| (cell, room)));
        room
    }

    /// Returns whether the fill stayed indoors. It stops at the first way out.
    fn flood(
        &self,
        base: BaseId,
        start: LatticeSpot,
        reached: &mut HashSet<LatticeSpot>,
        context: BuildContext,
    ) -> bool {
        let mut open = vec![start];
        while let Some(cell) = open.pop() {
            let is_known_open =
                self.cells.get(&base).is_some_and(|cells| cells.contains_key(&cell));
            let has_deck =
                |levels: i8| context.at(base, cell.raised(levels), PieceLayer::Deck).is_some();
            if is_known_open || reached.len() > MAX_CELLS || !(1..=MAX_STOREYS).any(has_deck) {
                return false;
            }
            let walls = cell.around(HALF_CELL).map(|edge| (edge, PieceLayer::Edge));
            let decks = [(cell, PieceLayer::Deck), (cell.raised(1), PieceLayer::Deck)];
            let neighbours =
                cell.around(CELL_UNITS).into_iter().chain([cell.raised(-1), cell.raised(1)]);
            for ((face, layer), next) in walls.into_iter().chain(decks).zip(neighbours) {
                if !self.is_sealed(base, face, layer, context) && reached.insert(next) {
                    open.push(next);
                }
            }
        }
        true
    }

    fn is_sealed(
        &self,
        base: BaseId,
        spot: LatticeSpot,
        layer: PieceLayer,
        context: BuildContext,
    ) -> bool {
        context.at(base, spot, layer).is_some_and(|(id, piece)| {
            !piece.is_open
                && self.closing_doors.iter().all(|door| door.id != id)
                && context.space.fills_its_face(piece.kind, context.content)
                && (piece.role != PieceRole::Doorway
                    || self.is_sealed(base, spot, PieceLayer::Door, context))
        })
    }
}
