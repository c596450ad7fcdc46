use serde::{Deserialize, Serialize};

/// A width and a height, in cells of the inventory's grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridSize(pub u8, pub u8);

impl GridSize {
    /// No item or pocket is wider or taller than this.
    pub const MAX_SIDE: u8 = 12;

    pub fn one() -> Self {
        Self(1, 1)
    }

    pub fn area(self) -> u16 {
        u16::from(self.0) * u16::from(self.1)
    }

    #[must_use]
    pub fn rotated(self, is_rotated: bool) -> Self {
        if is_rotated { Self(self.1, self.0) } else { self }
    }
}

impl std::fmt::Display for GridSize {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} × {}", self.0, self.1)
    }
}
