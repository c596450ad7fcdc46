//! The saved form of the weather.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::sim::{Weather, WeatherConditions, Wind};

#[derive(Serialize, Deserialize)]
pub struct SavedWeather {
    kind: String,
    overcast: f32,
    fog: f32,
    rain: f32,
    storm: f32,
    wetness: f32,
    /// A wind is its speed and its bearing.
    wind: [f32; 2],
    coming_wind: [f32; 2],
    cloud_drift: [f32; 2],
    spell_ticks: u32,
    ticks: u32,
    moon_ms: u32,
}

impl SavedWeather {
    pub fn of(weather: Weather) -> Self {
        let WeatherConditions { overcast, fog, rain, storm } = weather.conditions;
        let pair = |wind: Wind| [wind.speed, wind.bearing];
        Self {
            kind: weather.kind.to_string(),
            overcast,
            fog,
            rain,
            storm,
            wetness: weather.wetness,
            wind: pair(weather.wind),
            coming_wind: pair(weather.coming_wind),
            cloud_drift: weather.cloud_drift.into(),
            spell_ticks: weather.spell_ticks,
            ticks: weather.ticks,
            moon_ms: weather.moon.milliseconds(),
        }
    }

    pub fn read(self) -> Result<Weather> {
        let Self { overcast, fog, rain, storm, wetness, spell_ticks, ticks, .. } = self;
        let wind = |[speed, bearing]: [f32; 2]| Wind { speed, bearing };
        let weather = Weather {
            kind: self.kind.parse()?,
            conditions: WeatherConditions { overcast, fog, rain, storm },
            wind: wind(self.wind),
            coming_wind: wind(self.coming_wind),
            wetness,
            cloud_drift: self.cloud_drift.into(),
            spell_ticks,
            ticks,
            moon: self.moon_ms.into(),
        };
        Ok(weather.clamped())
    }
}
