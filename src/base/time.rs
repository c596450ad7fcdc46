use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error};
use serde::{Deserialize, Serialize};

pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Past this the game slows down, so that a slow frame cannot cause a slower one.
const MAX_TICKS_PER_FRAME: u32 = 15;
const MILLISECONDS_PER_MINUTE: u32 = 60_000;
const MILLISECONDS_PER_DAY: u32 = 24 * 60 * MILLISECONDS_PER_MINUTE;

/// A count of fixed steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    #[must_use]
    pub fn after(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }

    /// The result is zero if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

/// A time between ticks, in sixteenths of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FractionalTick(u64);

impl FractionalTick {
    pub const ZERO: Self = Self(0);
    const STEPS_PER_TICK: f64 = 16.0;

    pub fn from_ticks(ticks: f64) -> Self {
        Self((ticks * Self::STEPS_PER_TICK).round() as u64)
    }

    pub fn ticks(self) -> f64 {
        self.0 as f64 / Self::STEPS_PER_TICK
    }
}

/// Rounds to the nearest tick.
pub fn seconds_to_ticks(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}

/// Turns frames of any length into whole ticks.
#[derive(Debug, Default)]
pub struct FixedTimestep {
    /// This many ticks have passed but are not yet simulated. The value is below 1 between frames.
    accumulator: f64,
}

impl FixedTimestep {
    /// Returns how many ticks are due after a frame of `seconds`.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        // Frames that add up to a tick must not fall short of it by a rounding error.
        const SLACK: f64 = 1e-9;
        self.accumulator += seconds * f64::from(TICKS_PER_SECOND);
        let due = (self.accumulator + SLACK).floor();
        self.accumulator -= due;
        (due as u32).min(MAX_TICKS_PER_FRAME)
    }

    /// Returns how far the frame lies between the last two ticks, from 0 to 1.
    pub fn interpolation_alpha(&self) -> f32 {
        self.accumulator.clamp(0.0, 1.0) as f32
    }
}

/// A time on the world's clock, in milliseconds since midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u32")]
pub struct TimeOfDay(u32);

/// A time from a link or a file wraps into the day, so that no arithmetic on it can overflow.
impl From<u32> for TimeOfDay {
    fn from(milliseconds: u32) -> Self {
        Self::from_milliseconds(milliseconds)
    }
}

impl TimeOfDay {
    pub const NOON: Self = Self::at(12, 0);
    /// Survival's night runs from the first horde until the last gives up.
    pub const DUSK: Self = Self::at(20, 30);
    pub const DAWN: Self = Self::at(5, 30);

    pub const fn at(hour: u32, minute: u32) -> Self {
        Self((hour * 60 + minute) * MILLISECONDS_PER_MINUTE % MILLISECONDS_PER_DAY)
    }

    pub fn from_milliseconds(milliseconds: u32) -> Self {
        Self(milliseconds % MILLISECONDS_PER_DAY)
    }

    pub fn is_night(self) -> bool {
        !(Self::DAWN..Self::DUSK).contains(&self)
    }

    pub fn milliseconds(self) -> u32 {
        self.0
    }

    /// Returns the milliseconds since the clock last showed `earlier`.
    pub const fn since(self, earlier: Self) -> u32 {
        (self.0 + MILLISECONDS_PER_DAY - earlier.0) % MILLISECONDS_PER_DAY
    }

    /// Formats the time as HH:MM:SS.
    pub fn with_seconds(self) -> String {
        format!("{self}:{:02}", self.0 % MILLISECONDS_PER_MINUTE / 1000)
    }

    pub fn hours(self) -> f32 {
        (self.0 % MILLISECONDS_PER_DAY) as f32 / (60 * MILLISECONDS_PER_MINUTE) as f32
    }

    /// Advances by one tick, in a world whose whole day takes `day_minutes` of real time.
    #[must_use]
    pub fn after_tick(self, day_minutes: f32) -> Self {
        let step = MILLISECONDS_PER_DAY as f32 * TICK_SECONDS / (day_minutes * 60.0);
        Self(self.0.saturating_add(step.round() as u32) % MILLISECONDS_PER_DAY)
    }
}

impl FromStr for TimeOfDay {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts: Option<Vec<u32>> = text.split(':').map(|part| part.parse().ok()).collect();
        let time = match parts.as_deref() {
            Some(&[hour @ ..24, minute @ ..60] | &[hour @ 24, minute @ 0]) => {
                Some(Self::at(hour, minute))
            }
            Some(&[hour @ ..24, minute @ ..60, second @ ..60]) => {
                Some(Self(Self::at(hour, minute).0 + second * 1000))
            }
            _ => None,
        };
        time.with_context(|| format!("`{text}` is not a time; write HH:MM, from 00:00 to 23:59"))
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let minutes = self.0 / MILLISECONDS_PER_MINUTE;
        write!(out, "{:02}:{:02}", minutes / 60, minutes % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_is_sixty_ticks_at_any_frame_rate() {
        for fps in [30, 60, 144, 240] {
            let mut step = FixedTimestep::default();
            let ticks: u32 = (0..fps).map(|_| step.advance(1.0 / f64::from(fps))).sum();
            assert_eq!(ticks, 60, "{fps} fps");
        }
    }

    #[test]
    fn a_long_frame_runs_fifteen_ticks_and_owes_none() {
        let mut step = FixedTimestep::default();
        assert_eq!(step.advance(0.5), 15);
        assert_eq!(step.advance(0.0), 0);
    }

    #[test]
    fn only_real_times_of_day_parse() {
        assert_eq!("6:05".parse::<TimeOfDay>().unwrap().to_string(), "06:05");
        for text in ["25:00", "12:60", "12", "noon", "-1:00"] {
            assert!(text.parse::<TimeOfDay>().is_err(), "{text}");
        }
    }
}
