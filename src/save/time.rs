//! The moment of a save, which also names its backup.

use std::fmt;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use time::{Date, OffsetDateTime};

/// Milliseconds since 1970 began, in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SaveTime(pub u64);

impl SaveTime {
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    pub fn age(self) -> Duration {
        Duration::from_millis(Self::now().0.saturating_sub(self.0))
    }

    /// As it is displayed, but with no colon, which Windows allows in no file's name.
    pub fn name(self) -> String {
        self.to_string().replace(':', "-")
    }

    /// Reads a name, and returns what follows it.
    pub fn split_name(name: &str) -> Option<(Self, &str)> {
        let (stamp, rest) = name.split_once('Z')?;
        let fields = stamp.split(['-', 'T', '.']).map(|field| field.parse::<u16>().ok());
        let [year, month, day, hour, minute, second, millisecond] =
            fields.collect::<Option<Vec<u16>>>()?[..]
        else {
            return None;
        };
        let date = Date::from_calendar_date(year.into(), (month as u8).try_into().ok()?, day as u8);
        let moment = date.ok()?.with_hms_milli(hour as u8, minute as u8, second as u8, millisecond);
        let nanoseconds = moment.ok()?.assume_utc().unix_timestamp_nanos();
        Some((Self((nanoseconds / 1_000_000).try_into().ok()?), rest))
    }
}

impl From<SystemTime> for SaveTime {
    fn from(time: SystemTime) -> Self {
        Self(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64)
    }
}

/// As RFC 3339 has it.
impl fmt::Display for SaveTime {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let moment = OffsetDateTime::from_unix_timestamp_nanos(i128::from(self.0) * 1_000_000)
            .unwrap_or(OffsetDateTime::UNIX_EPOCH);
        let (hour, minute, second, millisecond) = moment.to_hms_milli();
        write!(out, "{}T{hour:02}:{minute:02}:{second:02}.{millisecond:03}Z", moment.date())
    }
}
