//! A free camera's position and angles. Their text form is `[x, y, z]:pitch,yaw`, where pitch 0 is
//! level.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use glam::Vec3;

use crate::base::ViewAngles;

/// A pose stays within this many metres of the origin on each axis. Further out, rendering loses
/// precision.
pub const MAX_COORDINATE: f32 = 10_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraPose {
    pub position: Vec3,
    pub look: ViewAngles,
}

impl fmt::Display for CameraPose {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Vec3 { x, y, z } = self.position;
        let ViewAngles { yaw, pitch } = self.look;
        write!(out, "[{x}, {y}, {z}]:{},{yaw}", pitch - ViewAngles::NORTH.pitch)
    }
}

impl FromStr for CameraPose {
    type Err = Error;

    /// The message never repeats `text`, which may be anything that was on the clipboard.
    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (position, angles) = text.split_once(':')?;
            let position =
                Vec3::from(parse_numbers(position.trim().strip_prefix('[')?.strip_suffix(']')?)?);
            let [pitch, yaw] = parse_numbers(angles)?;
            let look = ViewAngles { yaw, pitch: ViewAngles::NORTH.pitch + pitch }
                .clamped(ViewAngles::FULL_PITCH_RANGE);
            (position.abs().max_element() <= MAX_COORDINATE).then_some(Self { position, look })
        };
        read().with_context(|| {
            format!("a pose is [x, y, z]:pitch,yaw, within {MAX_COORDINATE} m of the origin")
        })
    }
}

/// Parses exactly `N` finite numbers, separated by commas.
fn parse_numbers<const N: usize>(list: &str) -> Option<[f32; N]> {
    let number = |word: &str| word.trim().parse().ok().filter(|value: &f32| value.is_finite());
    list.splitn(N + 1, ',').map(number).collect::<Option<Vec<f32>>>()?.try_into().ok()
}
