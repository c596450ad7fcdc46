//! The closed rooms of bases, which nobody can see into or out of.
//!
//! This is cell-and-portal visibility with the portals left out: a room is the cells of a lattice
//! that are joined by anything but a solid wall, a shut door, a floor or a whole roof. One that
//! reaches the sky is no room. Rooms are flooded when first asked for, and forgotten when their base changes.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::lattice::{CELL, HALF, STOREY};
use super::{BaseId, Layer, Piece, PieceId, Spot, Survey};
use crate::base::{Bounds, TICKS_PER_SECOND};
use crate::content::Role;

/// A room with more cells than this, or a ceiling more storeys up, counts as open.
const MAX_CELLS: usize = 1024;
const MAX_STOREYS: i8 = 12;
/// A door is seen to swing for a moment after it has shut.
const SHUTTING_TICKS: u32 = TICKS_PER_SECOND / 2;

/// A room goes by the least of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomId {
    pub base: BaseId,
    cell: Spot,
}

struct ShuttingDoor {
    id: PieceId,
    base: BaseId,
    ticks_left: u32,
}

#[derive(Default)]
pub struct Rooms {
    /// A cell that is known to be open has `None`.
    cells: HashMap<BaseId, HashMap<Spot, Option<RoomId>>>,
    shutting: Vec<ShuttingDoor>,
    /// The bases whose rooms may have changed since the server last drained this list.
    pub changed: Vec<BaseId>,
}

impl Rooms {
    pub fn forget(&mut self, base: BaseId) {
        // Nobody can be relying on a base that was never asked about.
        if self.cells.remove(&base).is_some() {
            self.changed.push(base);
        }
    }

    pub fn begin_shutting(&mut self, id: PieceId, base: BaseId) {
        self.shutting.push(ShuttingDoor { id, base, ticks_left: SHUTTING_TICKS });
    }

    /// Once a tick.
    pub fn step(&mut self) {
        for door in &mut self.shutting {
            door.ticks_left -= 1;
        }
        let shut: Vec<_> = self.shutting.extract_if(.., |door| door.ticks_left == 0).collect();
        for door in shut {
            self.forget(door.base);
        }
    }

    pub fn at(&mut self, point: Vec3, survey: Survey) -> Option<RoomId> {
        let column = Bounds { min: point, max: point + Vec3::Y * STOREY * f32::from(MAX_STOREYS) };
        let mut decks = survey.space.pieces_in(column).filter(|(_, it)| it.layer() == Layer::Deck);
        decks.find_map(|(_, deck)| {
            let base = deck.site.base;
            self.of_cell(base.id, base.cell_at(point), survey)
        })
    }

    /// The rooms from which a piece can be seen, or `None` if it is not wholly indoors.
    pub fn around(&mut self, piece: &Piece, survey: Survey) -> Option<[RoomId; 2]> {
        let base = piece.site.base.id;
        let spot = piece.site.spot;
        let [one, other] = match piece.layer() {
            Layer::Furniture | Layer::Flight => [spot.cell(); 2],
            Layer::Edge | Layer::Door => spot.sides(),
            Layer::Deck | Layer::Corner => return None,
        };
        Some([self.of_cell(base, one, survey)?, self.of_cell(base, other, survey)?])
    }

    fn of_cell(&mut self, base: BaseId, start: Spot, survey: Survey) -> Option<RoomId> {
        if let Some(known) = self.cells.get(&base).and_then(|cells| cells.get(&start)) {
            return *known;
        }
        let mut reached = HashSet::from([start]);
        let is_closed = self.flood(base, start, &mut reached, survey);
        let room = reached.iter().min().filter(|_| is_closed).map(|&cell| RoomId { base, cell });
        self.cells.entry(base).or_default().extend(reached.into_iter().map(|cell| (cell, room)));
        room
    }

    /// Returns whether it stayed indoors. It stops at the first way out.
    fn flood(
        &self,
        base: BaseId,
        start: Spot,
        reached: &mut HashSet<Spot>,
        survey: Survey,
    ) -> bool {
        let mut open = vec![start];
        while let Some(cell) = open.pop() {
            let is_known_open = self.cells.get(&base).is_some_and(|it| it.contains_key(&cell));
            let has_deck = |levels: i8| survey.at(base, cell.raised(levels), Layer::Deck).is_some();
            if is_known_open || reached.len() > MAX_CELLS || !(1..=MAX_STOREYS).any(has_deck) {
                return false;
            }
            let walls = cell.around(HALF).map(|edge| (edge, Layer::Edge));
            let decks = [(cell, Layer::Deck), (cell.raised(1), Layer::Deck)];
            let neighbours = cell.around(CELL).into_iter().chain([cell.raised(-1), cell.raised(1)]);
            for ((face, layer), next) in walls.into_iter().chain(decks).zip(neighbours) {
                if !self.is_sealed(base, face, layer, survey) && reached.insert(next) {
                    open.push(next);
                }
            }
        }
        true
    }

    fn is_sealed(&self, base: BaseId, spot: Spot, layer: Layer, survey: Survey) -> bool {
        survey.at(base, spot, layer).is_some_and(|(id, piece)| {
            !piece.is_open
                && self.shutting.iter().all(|door| door.id != id)
                && survey.space.fills_its_face(piece.kind, survey.content)
                && (piece.role != Role::Doorway || self.is_sealed(base, spot, Layer::Door, survey))
        })
    }
}
