//! A base's grid of cells and storeys.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::yaw_rotation;
use crate::content::PieceRole;

/// A storey is this many metres high.
pub const STOREY_HEIGHT: f32 = 3.2;
/// Horizontal coordinates count units of this many metres.
const UNIT_METRES: f32 = 0.5;
pub const CELL_UNITS: i16 = 8;
pub const HALF_CELL: i16 = CELL_UNITS / 2;
/// Rotations count turns of this many degrees.
pub const DEGREES_PER_TURN: f32 = 30.0;
pub const QUARTER_TURN: u8 = 3;
pub const FULL_TURN: u8 = 4 * QUARTER_TURN;

/// Identifies a base. No id is ever used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BaseId(pub u32);

impl BaseId {
    /// This stands for the base that a free-standing foundation would start.
    pub const NEW: Self = Self(0);
}

/// The coordinate frame that all pieces of one base share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BaseLattice {
    pub id: BaseId,
    /// The origin is the middle of the top of the first foundation.
    pub origin: Vec3,
    pub yaw: f32,
}

impl BaseLattice {
    pub fn to_world(self, local: Vec3) -> Vec3 {
        self.origin + yaw_rotation(self.yaw) * local
    }

    pub fn to_local(self, point: Vec3) -> Vec3 {
        yaw_rotation(-self.yaw) * (point - self.origin)
    }

    /// Returns the cell that `point` is in, at the level of the floor below it.
    pub fn cell_at(self, point: Vec3) -> LatticeSpot {
        let local = self.to_local(point);
        let middle = |metres: f32| {
            ((metres / UNIT_METRES / f32::from(CELL_UNITS)).round() as i16).wrapping_mul(CELL_UNITS)
        };
        LatticeSpot {
            x: middle(local.x),
            z: middle(local.z),
            level: (local.y / STOREY_HEIGHT).floor() as i8,
        }
    }
}

/// Integer coordinates in a base's lattice.
///
/// A cell's middle is at multiples of `CELL_UNITS`. Its edges are `HALF_CELL` off along one axis,
/// and its corners along both.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct LatticeSpot {
    pub x: i16,
    pub z: i16,
    pub level: i8,
}

impl LatticeSpot {
    pub fn nearest(local: Vec3) -> Self {
        Self {
            x: (local.x / UNIT_METRES).round() as i16,
            z: (local.z / UNIT_METRES).round() as i16,
            level: (local.y / STOREY_HEIGHT).round() as i8,
        }
    }

    pub fn local(self) -> Vec3 {
        Vec3::new(
            f32::from(self.x) * UNIT_METRES,
            f32::from(self.level) * STOREY_HEIGHT,
            f32::from(self.z) * UNIT_METRES,
        )
    }

    #[must_use]
    pub fn shifted(self, x: i16, z: i16) -> Self {
        Self { x: self.x.wrapping_add(x), z: self.z.wrapping_add(z), ..self }
    }

    #[must_use]
    pub fn raised(self, levels: i8) -> Self {
        Self { level: self.level.wrapping_add(levels), ..self }
    }

    pub fn is_same_column(self, other: Self) -> bool {
        (self.x, self.z) == (other.x, other.z)
    }

    /// Returns the middle of the cell that this spot lies in.
    #[must_use]
    pub fn cell(self) -> Self {
        let middle =
            |at: i16| at.wrapping_add(HALF_CELL).div_euclid(CELL_UNITS).wrapping_mul(CELL_UNITS);
        Self { x: middle(self.x), z: middle(self.z), ..self }
    }

    /// Returns the spots this many units to the north, east, south and west.
    pub fn around(self, units: i16) -> [Self; 4] {
        [(0, -units), (units, 0), (0, units), (-units, 0)].map(|(x, z)| self.shifted(x, z))
    }

    /// Returns a cell's corners, or the cells round a corner, in order going round.
    pub fn diagonals(self) -> [Self; 4] {
        [
            (-HALF_CELL, -HALF_CELL),
            (HALF_CELL, -HALF_CELL),
            (HALF_CELL, HALF_CELL),
            (-HALF_CELL, HALF_CELL),
        ]
        .map(|(x, z)| self.shifted(x, z))
    }

    /// This spot must be an edge.
    pub fn runs_along_x(self) -> bool {
        self.x % CELL_UNITS == 0
    }

    /// Returns the two cells that an edge lies between.
    pub fn sides(self) -> [Self; 2] {
        [-HALF_CELL, HALF_CELL]
            .map(|by| if self.runs_along_x() { self.shifted(0, by) } else { self.shifted(by, 0) })
    }

    /// Returns the two corners that an edge joins.
    pub fn ends(self) -> [Self; 2] {
        [-HALF_CELL, HALF_CELL]
            .map(|by| if self.runs_along_x() { self.shifted(by, 0) } else { self.shifted(0, by) })
    }
}

/// Which pieces compete for a spot. A spot holds at most one piece of each layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceLayer {
    /// Floors and roofs are decks.
    Deck,
    Stairs,
    Edge,
    Corner,
    Door,
    Furniture,
}

impl PieceLayer {
    pub fn of(role: PieceRole) -> Self {
        match role {
            PieceRole::Floor | PieceRole::Roof => Self::Deck,
            PieceRole::Stairs => Self::Stairs,
            PieceRole::Wall | PieceRole::Doorway | PieceRole::Rampart => Self::Edge,
            PieceRole::Pillar | PieceRole::Post => Self::Corner,
            PieceRole::Door => Self::Door,
            PieceRole::Furniture | PieceRole::Bed => Self::Furniture,
        }
    }

    /// The step is in turns of `DEGREES_PER_TURN`.
    pub fn rotation_step(self) -> u8 {
        match self {
            Self::Deck | Self::Stairs | Self::Furniture => QUARTER_TURN,
            Self::Edge | Self::Door => 2 * QUARTER_TURN,
            Self::Corner => 1,
        }
    }

    /// Whether a piece of this layer can lie at `spot` with that rotation at all.
    pub fn accepts(self, spot: LatticeSpot, turn: u8) -> bool {
        let offsets = [spot.x, spot.z].map(|at| at.rem_euclid(CELL_UNITS));
        match self {
            Self::Deck | Self::Stairs => offsets == [0, 0] && turn.is_multiple_of(QUARTER_TURN),
            Self::Edge | Self::Door => {
                matches!(
                    (offsets, turn % (2 * QUARTER_TURN)),
                    ([0, HALF_CELL], 0) | ([HALF_CELL, 0], QUARTER_TURN)
                )
            }
            Self::Corner => offsets == [HALF_CELL, HALF_CELL],
            Self::Furniture => turn.is_multiple_of(QUARTER_TURN),
        }
    }
}

/// A piece's exact position and rotation in its base.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceSite {
    pub base: BaseLattice,
    pub spot: LatticeSpot,
    /// Turns go clockwise from the base's yaw, and are fewer than `FULL_TURN`.
    pub turn: u8,
}

impl PieceSite {
    pub fn position(self) -> Vec3 {
        self.base.to_world(self.spot.local())
    }

    pub fn yaw(self) -> f32 {
        (self.base.yaw + f32::from(self.turn) * DEGREES_PER_TURN).rem_euclid(360.0)
    }

    pub fn transform(self) -> Affine3A {
        Affine3A::from_rotation_translation(yaw_rotation(self.yaw()), self.position())
    }

    /// Returns the next cell in the direction that the piece faces.
    pub fn cell_ahead(self) -> LatticeSpot {
        self.spot.around(CELL_UNITS)[usize::from(self.turn % FULL_TURN / QUARTER_TURN)]
    }
}
