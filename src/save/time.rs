//! The time of a save, which also names its backup.

use std::fmt;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use time::UtcDateTime;
use time::format_description::StaticFormatDescription;
use time::macros::format_description;

/// RFC 3339, always with milliseconds.
const DISPLAY_FORMAT: StaticFormatDescription =
    format_description!("[year]-[month]-[day]T[hour]:[minute]:[second].[subsecond digits:3]Z");
/// A backup's name has no colons, which Windows allows in no file name.
const NAME_FORMAT: StaticFormatDescription =
    format_description!("[year]-[month]-[day]T[hour]-[minute]-[second].[subsecond digits:3]Z");
const NANOS_PER_MILLI: i128 = 1_000_000;

/// Milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SaveTime(pub u64);

impl SaveTime {
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    pub fn age(self) -> Duration {
        Duration::from_millis(Self::now().0.saturating_sub(self.0))
    }

    /// Returns the name of a backup that was saved at this time.
    pub fn name(self) -> String {
        self.format(NAME_FORMAT)
    }

    /// Parses the time at the start of a backup's name, and returns it with the suffix that follows.
    pub fn split_name(name: &str) -> Option<(Self, &str)> {
        let (stamp, suffix) = name.split_at(name.find('Z')? + 1);
        let nanos = UtcDateTime::parse(stamp, NAME_FORMAT).ok()?.unix_timestamp_nanos();
        Some((Self((nanos / NANOS_PER_MILLI).try_into().ok()?), suffix))
    }

    fn format(self, format: StaticFormatDescription) -> String {
        UtcDateTime::from_unix_timestamp_nanos(i128::from(self.0) * NANOS_PER_MILLI)
            .unwrap_or(UtcDateTime::UNIX_EPOCH)
            .format(format)
            .expect("a date and time has every component that these formats name")
    }
}

impl From<SystemTime> for SaveTime {
    fn from(time: SystemTime) -> Self {
        Self(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64)
    }
}

impl fmt::Display for SaveTime {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.format(DISPLAY_FORMAT))
    }
}
