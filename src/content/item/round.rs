//! How a round flies.

use std::ops::RangeInclusive;

use serde::Deserialize;
use strum::{Display, EnumString};

use super::GunDef;

/// The reference shape whose drag a ballistic coefficient is measured against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Display, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum DragFunction {
    /// A flat-based bullet, as pistols have.
    #[default]
    #[serde(alias = "g1")]
    G1,
    /// A long, boat-tailed rifle bullet.
    #[serde(alias = "g7")]
    G7,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoundDef {
    pub drag: DragFunction,
    /// The ballistic coefficient, in pounds a square inch.
    pub bc: f32,
    /// The speed is in metres a second.
    pub muzzle_speed: f32,
}

impl RoundDef {
    pub const COEFFICIENTS: RangeInclusive<f32> = 0.02..=5.0;
    pub const MUZZLE_SPEEDS: RangeInclusive<f32> = 20.0..=2000.0;

    /// Guesses at the rounds of a gun whose ammunition does not say: buckshot, a pistol's or a rifle's.
    pub(in crate::content) fn likely_for(gun: &GunDef) -> Self {
        const MAX_PISTOL_RANGE: f32 = 200.0;
        if gun.pellets.get() > 1 {
            Self { drag: DragFunction::G1, bc: 0.05, muzzle_speed: 400.0 }
        } else if gun.range <= MAX_PISTOL_RANGE {
            Self { drag: DragFunction::G1, bc: 0.15, muzzle_speed: 360.0 }
        } else {
            Self { drag: DragFunction::G7, bc: 0.2, muzzle_speed: 820.0 }
        }
    }
}
