//! The player's options, by type and by key, and the file that keeps them.

mod file;
mod graphics;
mod keys;
mod ladder;

pub use file::SettingsFile;
pub use graphics::{Antialiasing, Graphics, Occlusion, ScopeMode, Shadows, Tier};
pub use keys::{TIER_KEY, Value};
pub use ladder::ladder;
use strum::{Display, EnumString, VariantNames};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub graphics: Graphics,
    pub camera: Camera,
    pub input: Input,
    pub audio: Audio,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Vertical, in degrees.
    pub fov: f32,
    /// The share of the widening that sprinting adds.
    pub sprint_boost: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// Degrees for each mouse count.
    pub sensitivity: f32,
    /// Degrees a second at a full push of the stick.
    pub stick_speed: f32,
    pub invert_look: bool,
    pub zoom_sensitivity: ZoomSensitivity,
    /// The point of the screen, in half heights from its centre, whose speed `ProjectionRatio` keeps.
    pub projection_coefficient: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Audio {
    pub volume: f32,
}

/// How looking slows down behind a magnifying sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum ZoomSensitivity {
    Legacy,
    ZoomFactor,
    ProjectionRatio,
}

impl Settings {
    pub fn on_tier(tier: Tier) -> Self {
        Self {
            graphics: tier.graphics(),
            camera: Camera { fov: 90.0, sprint_boost: 1.0 },
            input: Input {
                sensitivity: 0.1,
                stick_speed: 200.0,
                invert_look: false,
                zoom_sensitivity: ZoomSensitivity::ProjectionRatio,
                projection_coefficient: 1.0,
            },
            audio: Audio { volume: 0.8 },
        }
    }
}
