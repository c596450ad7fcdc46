//! A reticle's marks. Places are in milliradians right and up from the point of aim, and widths in points.

use anyhow::Result;
use glam::Vec2;
use serde::Deserialize;

use super::SpannedTomlFile;
use super::data::default_factor;

const MAX_ENTRIES: usize = 200;
const MAX_MARKS_IN_SCALE: f32 = 200.0;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ReticleDef {
    pub lines: Vec<ReticleLine>,
    pub dots: Vec<ReticleDot>,
    pub scales: Vec<ReticleScale>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReticleLine {
    pub from: Vec2,
    pub to: Vec2,
    #[serde(default = "default_factor")]
    pub width: f32,
    /// The line has a mirror image on the other side of the vertical.
    #[serde(default)]
    pub mirror: bool,
    /// It glows by day too. Any other mark is black until dark.
    #[serde(default)]
    pub lit: bool,
}

/// A dot always glows.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReticleDot {
    #[serde(default)]
    pub at: Vec2,
    pub radius: f32,
}

/// Evenly spaced marks, outward from the point of aim.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReticleScale {
    pub arms: Vec<ReticleArm>,
    pub step: f32,
    pub until: f32,
    /// A tick is this many milliradians long. Without a length the marks are dots.
    pub length: Option<f32>,
    #[serde(default)]
    pub numbered: bool,
    #[serde(default)]
    pub lit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReticleArm {
    Left,
    Right,
    Up,
    Down,
}

impl ReticleArm {
    pub fn direction(self) -> Vec2 {
        match self {
            Self::Left => Vec2::NEG_X,
            Self::Right => Vec2::X,
            Self::Up => Vec2::Y,
            Self::Down => Vec2::NEG_Y,
        }
    }
}

impl ReticleScale {
    /// Lists each mark's distance from the point of aim.
    pub fn distances(&self) -> impl Iterator<Item = f32> {
        // The slack keeps the last mark of a step such as 0.1, which a float cannot hold exactly.
        let count = (self.until / self.step + 1e-3) as u16;
        (1..=count).map(|index| f32::from(index) * self.step)
    }
}

impl ReticleDef {
    pub(super) fn read(file: &SpannedTomlFile) -> Result<Self> {
        let reticle: Self = file.parse()?;
        let counts = [reticle.lines.len(), reticle.dots.len(), reticle.scales.len()];
        for (key, count) in ["lines", "dots", "scales"].into_iter().zip(counts) {
            file.require(count <= MAX_ENTRIES, key, format!("it may have at most {MAX_ENTRIES}"));
        }
        file.require(counts != [0; 3], "lines", "a reticle needs a line, a dot or a scale");
        for line in &reticle.lines {
            file.check_range("width", line.width, 0.1..=20.0);
        }
        for dot in &reticle.dots {
            file.check_range("radius", dot.radius, 0.1..=20.0);
        }
        for scale in &reticle.scales {
            file.check_range("step", scale.step, 0.01..=1000.0);
            file.check_range("until", scale.until, scale.step..=scale.step * MAX_MARKS_IN_SCALE);
            file.check_range("length", scale.length.unwrap_or(0.0), 0.0..=1000.0);
            file.require(scale.arms.len() <= 4, "arms", "a scale has at most four arms");
        }
        Ok(reticle)
    }
}
