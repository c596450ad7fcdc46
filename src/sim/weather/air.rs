//! How thick the air is. The renderer's fog and the raiders' eyes share these figures.

use glam::FloatExt;

use super::WeatherConditions;
use crate::base::{TimeOfDay, smoothstep};

/// A density is an extinction coefficient, per metre. Fog leaves a twentieth of the light at 170 m.
const FOG_DENSITY: f32 = 0.018;
const RAIN_DENSITY: f32 = 0.0042;
const OVERCAST_DENSITY: f32 = 0.0004;
const DAWN_MIST_DENSITY: f32 = 0.004;
const EVENING_MIST_DENSITY: f32 = 0.0007;

/// What the weather adds to a fair day's haze.
#[derive(Clone, Copy, Debug)]
pub struct AirDensity {
    /// This part is the same at any height.
    pub even: f32,
    /// This part is that at sea level, and thins with height.
    pub mist: f32,
}

impl AirDensity {
    /// Mist gathers in the evening, is thickest at dawn, and has burnt off by nine.
    pub fn at(time: TimeOfDay, conditions: WeatherConditions) -> Self {
        let WeatherConditions { overcast, fog, rain, .. } = conditions;
        let hours = time.hours();
        let dawn = smoothstep(2.0, 5.5, hours) * smoothstep(9.0, 6.3, hours);
        let evening = smoothstep(16.0, 18.0, hours).max(smoothstep(5.5, 2.0, hours));
        let mist = (DAWN_MIST_DENSITY * dawn + EVENING_MIST_DENSITY * evening) * (1.0 - rain);
        Self {
            even: OVERCAST_DENSITY * overcast + RAIN_DENSITY * rain,
            mist: mist.lerp(FOG_DENSITY, fog * fog),
        }
    }
}
