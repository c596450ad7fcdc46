//! A base's grid of cells and storeys.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::heading;
use crate::content::Role;

/// In metres.
pub const STOREY: f32 = 3.2;
const UNIT: f32 = 0.5;
/// In units.
pub const CELL: i16 = 8;
pub const HALF: i16 = CELL / 2;
pub const DEGREES_A_TURN: f32 = 30.0;
/// In turns.
pub const QUARTER: u8 = 3;
pub const WHOLE: u8 = 4 * QUARTER;

/// None is ever used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BaseId(pub u32);

impl BaseId {
    /// Of a base that a foundation would start.
    pub const NEW: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub id: BaseId,
    /// The middle of the top of its first foundation.
    pub origin: Vec3,
    pub yaw: f32,
}

impl Base {
    pub fn to_world(self, local: Vec3) -> Vec3 {
        self.origin + heading(self.yaw) * local
    }

    pub fn to_local(self, point: Vec3) -> Vec3 {
        heading(-self.yaw) * (point - self.origin)
    }

    /// The cell that `point` is in, by the level of its floor.
    pub fn cell_at(self, point: Vec3) -> Spot {
        let local = self.to_local(point);
        let middle =
            |metres: f32| ((metres / UNIT / f32::from(CELL)).round() as i16).wrapping_mul(CELL);
        Spot { x: middle(local.x), z: middle(local.z), level: (local.y / STOREY).floor() as i8 }
    }
}

/// A cell's middle is at multiples of `CELL`, its edges `HALF` off one way, and its corners both ways.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Spot {
    pub x: i16,
    pub z: i16,
    pub level: i8,
}

impl Spot {
    pub fn nearest(local: Vec3) -> Self {
        Self {
            x: (local.x / UNIT).round() as i16,
            z: (local.z / UNIT).round() as i16,
            level: (local.y / STOREY).round() as i8,
        }
    }

    pub fn local(self) -> Vec3 {
        Vec3::new(
            f32::from(self.x) * UNIT,
            f32::from(self.level) * STOREY,
            f32::from(self.z) * UNIT,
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

    /// Whether one is straight above the other.
    pub fn is_in_line_with(self, other: Self) -> bool {
        (self.x, self.z) == (other.x, other.z)
    }

    /// The one that it lies in.
    #[must_use]
    pub fn cell(self) -> Self {
        let middle = |at: i16| at.wrapping_add(HALF).div_euclid(CELL).wrapping_mul(CELL);
        Self { x: middle(self.x), z: middle(self.z), ..self }
    }

    /// This many units north, east, south and west.
    pub fn around(self, units: i16) -> [Self; 4] {
        [(0, -units), (units, 0), (0, units), (-units, 0)].map(|(x, z)| self.shifted(x, z))
    }

    /// A cell's corners, or the cells round a corner, in order going round.
    pub fn diagonals(self) -> [Self; 4] {
        [(-HALF, -HALF), (HALF, -HALF), (HALF, HALF), (-HALF, HALF)]
            .map(|(x, z)| self.shifted(x, z))
    }

    /// Of an edge.
    pub fn runs_along_x(self) -> bool {
        self.x % CELL == 0
    }

    /// The two cells that an edge is between.
    pub fn sides(self) -> [Self; 2] {
        [-HALF, HALF]
            .map(|by| if self.runs_along_x() { self.shifted(0, by) } else { self.shifted(by, 0) })
    }

    /// Of an edge.
    pub fn ends(self) -> [Self; 2] {
        [-HALF, HALF]
            .map(|by| if self.runs_along_x() { self.shifted(by, 0) } else { self.shifted(0, by) })
    }
}

/// A spot holds at most one piece of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Deck,
    Flight,
    Edge,
    Corner,
    Door,
    Furniture,
}

impl Layer {
    pub fn of(role: Role) -> Self {
        match role {
            Role::Floor | Role::Roof => Self::Deck,
            Role::Stairs => Self::Flight,
            Role::Wall | Role::Doorway | Role::Rampart => Self::Edge,
            Role::Pillar | Role::Post => Self::Corner,
            Role::Door => Self::Door,
            Role::Furniture | Role::Bed => Self::Furniture,
        }
    }

    /// In turns.
    pub fn rotation_step(self) -> u8 {
        match self {
            Self::Deck | Self::Flight | Self::Furniture => QUARTER,
            Self::Edge | Self::Door => 2 * QUARTER,
            Self::Corner => 1,
        }
    }

    /// Whether its pieces can lie like that at all.
    pub fn takes(self, spot: Spot, turn: u8) -> bool {
        let offsets = [spot.x, spot.z].map(|at| at.rem_euclid(CELL));
        match self {
            Self::Deck | Self::Flight => offsets == [0, 0] && turn.is_multiple_of(QUARTER),
            Self::Edge | Self::Door => {
                matches!((offsets, turn % (2 * QUARTER)), ([0, HALF], 0) | ([HALF, 0], QUARTER))
            }
            Self::Corner => offsets == [HALF, HALF],
            Self::Furniture => turn.is_multiple_of(QUARTER),
        }
    }
}

/// Exactly where a piece is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub base: Base,
    pub spot: Spot,
    /// Clockwise from the base's yaw, and less than `WHOLE`.
    pub turn: u8,
}

impl Site {
    pub fn position(self) -> Vec3 {
        self.base.to_world(self.spot.local())
    }

    pub fn yaw(self) -> f32 {
        (self.base.yaw + f32::from(self.turn) * DEGREES_A_TURN).rem_euclid(360.0)
    }

    pub fn place(self) -> Affine3A {
        Affine3A::from_rotation_translation(heading(self.yaw()), self.position())
    }

    /// The next cell in the way that it faces.
    pub fn ahead(self) -> Spot {
        self.spot.around(CELL)[usize::from(self.turn % WHOLE / QUARTER)]
    }
}
