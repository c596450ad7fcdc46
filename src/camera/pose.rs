//! A free camera's place and angles, and their text: `[x, y, z]:pitch,yaw`, where pitch 0 is level.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use glam::Vec3;

use crate::base::Look;

/// Metres from the origin along each axis. Further out, the picture would lose its precision.
pub const FURTHEST: f32 = 10_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub look: Look,
}

impl fmt::Display for Pose {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Vec3 { x, y, z } = self.position;
        let Look { yaw, pitch } = self.look;
        write!(out, "[{x}, {y}, {z}]:{},{yaw}", pitch - Look::NORTH.pitch)
    }
}

impl FromStr for Pose {
    type Err = Error;

    /// The message never repeats `text`, which may be anything that was on the clipboard.
    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (position, angles) = text.split_once(':')?;
            let position =
                Vec3::from(numbers(position.trim().strip_prefix('[')?.strip_suffix(']')?)?);
            let [pitch, yaw] = numbers(angles)?;
            let look = Look { yaw, pitch: Look::NORTH.pitch + pitch }.limited(Look::ANY_PITCH);
            (position.abs().max_element() <= FURTHEST).then_some(Self { position, look })
        };
        read().with_context(|| {
            format!("a pose is [x, y, z]:pitch,yaw, within {FURTHEST} m of the origin")
        })
    }
}

/// Exactly `N` finite ones, with commas between.
fn numbers<const N: usize>(list: &str) -> Option<[f32; N]> {
    let number = |word: &str| word.trim().parse().ok().filter(|it: &f32| it.is_finite());
    list.splitn(N + 1, ',').map(number).collect::<Option<Vec<f32>>>()?.try_into().ok()
}
