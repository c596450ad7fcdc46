//! The weather, which comes in spells and changes by degrees.
//!
//! The server chooses each spell. Between spells `Weather::step` needs nothing else, so clients run it too.

mod air;
mod lightning;
mod moon;
mod sun;
mod wind;

pub use air::AirDensity;
use glam::{Vec2, Vec3};
pub use lightning::LightningStrike;
pub use moon::MoonAge;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
pub use sun::{celestial_direction, glint_strength};
pub use wind::Wind;

use super::ModeRules;
use crate::base::{Rng, TICK_SECONDS, move_toward, seconds_to_ticks};

/// The pattern of the clouds repeats after this many metres, and so their drift wraps there.
pub const CLOUD_PERIOD: f32 = 9600.0;
/// Clouds drift this many times as fast as the wind on the ground.
const CLOUD_SPEED_FACTOR: f32 = 2.0;
/// A condition takes this long to go from nothing to its strongest.
const CHANGE_SECONDS: f32 = 120.0;
const SOAKING_SECONDS: f32 = 45.0;
const DRYING_SECONDS: f32 = 240.0;
/// A new world stays clear for this long.
const FIRST_SPELL_SECONDS: f32 = 15.0 * 60.0;
/// The wind turns by up to this many degrees from one spell to the next.
const MAX_VEER: f32 = 70.0;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum WeatherKind {
    Clear,
    Overcast,
    Fog,
    Rain,
    Storm,
}

impl WeatherKind {
    fn conditions(self) -> WeatherConditions {
        let [overcast, fog, rain, storm] = match self {
            Self::Clear => [0.0, 0.0, 0.0, 0.0],
            Self::Overcast => [0.85, 0.0, 0.0, 0.0],
            Self::Fog => [0.55, 1.0, 0.0, 0.0],
            Self::Rain => [1.0, 0.0, 0.6, 0.0],
            Self::Storm => [1.0, 0.0, 1.0, 1.0],
        };
        WeatherConditions { overcast, fog, rain, storm }
    }

    /// Returns the usual wind, in metres a second.
    fn wind_speed(self) -> f32 {
        match self {
            Self::Clear => 3.0,
            Self::Overcast => 5.0,
            Self::Fog => 1.0,
            Self::Rain => 7.0,
            Self::Storm => 16.0,
        }
    }

    /// Returns the shortest and the longest spell, in minutes.
    fn minutes(self) -> [f32; 2] {
        match self {
            Self::Clear => [12.0, 24.0],
            Self::Overcast | Self::Fog | Self::Rain => [5.0, 9.0],
            Self::Storm => [4.0, 7.0],
        }
    }

    /// Lists what may come next, each as often as it is likely. Rain always has cloud before it.
    fn successors(self) -> &'static [Self] {
        match self {
            Self::Clear => &[Self::Overcast, Self::Overcast, Self::Fog],
            Self::Overcast => &[Self::Clear, Self::Rain, Self::Rain, Self::Storm],
            Self::Fog => &[Self::Clear],
            Self::Rain => &[Self::Clear, Self::Clear, Self::Fog, Self::Storm],
            Self::Storm => &[Self::Rain, Self::Clear],
        }
    }
}

/// How strong each part of the weather is, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WeatherConditions {
    /// At 0 there are only the clouds of a fair day.
    pub overcast: f32,
    pub fog: f32,
    pub rain: f32,
    pub storm: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weather {
    /// The conditions are those of this kind, or are on their way there.
    pub kind: WeatherKind,
    pub conditions: WeatherConditions,
    pub wind: Wind,
    /// The wind is on its way to this.
    pub coming_wind: Wind,
    /// How wet the ground is, from 0 to 1.
    pub wetness: f32,
    /// How far the wind has carried the clouds along X and Z, in metres.
    pub cloud_drift: Vec2,
    /// The present spell ends after this many more ticks.
    pub spell_ticks: u32,
    /// This count of ticks times the lightning, and wraps.
    pub ticks: u32,
    pub moon: MoonAge,
}

impl Default for Weather {
    /// The default is clear and still.
    fn default() -> Self {
        Self {
            kind: WeatherKind::Clear,
            conditions: WeatherConditions::default(),
            wind: Wind::STILL,
            coming_wind: Wind::STILL,
            wetness: 0.0,
            cloud_drift: Vec2::ZERO,
            spell_ticks: seconds_to_ticks(FIRST_SPELL_SECONDS),
            ticks: 0,
            moon: MoonAge::FIRST,
        }
    }
}

impl Weather {
    /// A course is played in one plane, which no wind may blow a bullet out of.
    pub fn wind_on_bullets(&self, mode: &ModeRules) -> Vec3 {
        if mode.is_side_on() { Vec3::ZERO } else { self.wind.velocity_3d() }
    }

    /// Returns the first weather of a world in which it changes.
    pub fn fair() -> Self {
        let wind = Wind { speed: WeatherKind::Clear.wind_speed(), ..Wind::STILL };
        Self { wind, coming_wind: wind, ..Self::default() }
    }

    /// Makes it `kind` at once, with that kind's usual wind, for its longest spell.
    pub fn set_kind(&mut self, kind: WeatherKind) {
        self.kind = kind;
        self.conditions = kind.conditions();
        self.wetness = f32::from(self.conditions.rain > 0.0);
        self.spell_ticks = seconds_to_ticks(kind.minutes()[1] * 60.0);
        self.set_wind(Wind { speed: kind.wind_speed(), ..self.wind });
    }

    pub fn set_wind(&mut self, wind: Wind) {
        self.wind = wind;
        self.coming_wind = wind;
    }

    pub(super) fn begin_next_spell(&mut self, mut rng: Rng) {
        self.kind = *rng.pick(self.kind.successors()).unwrap_or(&WeatherKind::Clear);
        let [shortest, longest] = self.kind.minutes();
        self.spell_ticks = seconds_to_ticks(rng.between(shortest, longest) * 60.0);
        let speed = self.kind.wind_speed() * rng.between(0.7, 1.3);
        self.coming_wind = Wind::new(speed, self.wind.bearing + rng.signed() * MAX_VEER);
    }

    /// Moves on by one tick, toward the present spell's conditions.
    pub fn step(&mut self) {
        let wanted = self.kind.conditions();
        let WeatherConditions { overcast, fog, rain, storm } = &mut self.conditions;
        let changes = [
            (overcast, wanted.overcast),
            (fog, wanted.fog),
            (rain, wanted.rain),
            (storm, wanted.storm),
        ];
        for (strength, wanted) in changes {
            *strength = move_toward(*strength, wanted, TICK_SECONDS / CHANGE_SECONDS);
        }
        let rain = self.conditions.rain;
        let soaking = if rain > 0.0 { rain / SOAKING_SECONDS } else { -1.0 / DRYING_SECONDS };
        self.wetness = (self.wetness + soaking * TICK_SECONDS).clamp(0.0, 1.0);
        self.wind = self.wind.after_tick(self.coming_wind);
        self.cloud_drift = self.cloud_drift_after(TICK_SECONDS);
        self.spell_ticks = self.spell_ticks.saturating_sub(1);
        self.ticks = self.ticks.wrapping_add(1);
    }

    pub fn cloud_drift_after(&self, seconds: f32) -> Vec2 {
        let drift = self.cloud_drift + self.wind.velocity() * CLOUD_SPEED_FACTOR * seconds;
        drift.rem_euclid(Vec2::splat(CLOUD_PERIOD))
    }

    /// Returns the share of their usual range at which zombies and bots see.
    pub fn sight_factor(&self) -> f32 {
        (1.0 - 0.5 * self.conditions.fog) * (1.0 - 0.2 * self.conditions.rain)
    }

    /// Returns the share of their usual range at which zombies and bots hear.
    pub fn hearing_factor(&self) -> f32 {
        1.0 - 0.5 * self.conditions.rain
    }

    /// Brings every value from a link or a file into its range.
    #[must_use]
    pub fn clamped(self) -> Self {
        let WeatherConditions { overcast, fog, rain, storm } = self.conditions;
        let [overcast, fog, rain, storm, wetness] =
            [overcast, fog, rain, storm, self.wetness].map(|value| within(value, 1.0));
        Self {
            conditions: WeatherConditions { overcast, fog, rain, storm },
            wind: Wind::new(self.wind.speed, self.wind.bearing),
            coming_wind: Wind::new(self.coming_wind.speed, self.coming_wind.bearing),
            wetness,
            cloud_drift: self.cloud_drift.map(|metres| within(metres, CLOUD_PERIOD)),
            ..self
        }
    }
}

/// Clamps `value` to between 0 and `max`. What is not a number becomes 0.
fn within(value: f32, max: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, max) }
}
