//! The moon's phases.

use serde::{Deserialize, Serialize};

const MILLISECONDS_PER_DAY: u32 = 24 * 60 * 60 * 1000;

/// The time on the world's clock since the moon was new, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u32")]
pub struct MoonAge(u32);

impl From<u32> for MoonAge {
    fn from(milliseconds: u32) -> Self {
        Self(milliseconds % (Self::MONTH_DAYS * MILLISECONDS_PER_DAY))
    }
}

impl MoonAge {
    /// The month is short, so that players get to see all of it.
    pub const MONTH_DAYS: u32 = 16;
    /// A world begins with a waxing moon, so its first nights are the bright ones.
    pub(super) const FIRST: Self = Self(5 * MILLISECONDS_PER_DAY);

    pub fn from_days(days: f32) -> Self {
        Self::from((f64::from(days) * f64::from(MILLISECONDS_PER_DAY)) as u32)
    }

    pub fn days(self) -> f32 {
        self.0 as f32 / MILLISECONDS_PER_DAY as f32
    }

    pub fn milliseconds(self) -> u32 {
        self.0
    }

    /// Returns 0 for a new moon, and 0.5 for a full one.
    pub fn phase(self) -> f32 {
        self.days() / Self::MONTH_DAYS as f32
    }

    #[must_use]
    pub fn after(self, milliseconds: u32) -> Self {
        Self::from(self.0 + milliseconds % MILLISECONDS_PER_DAY)
    }
}
