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
    pub display: Window,
    pub camera: Camera,
    pub input: Input,
    pub audio: Audio,
}

/// How frames reach the screen. A tier leaves these alone. A rate of 0 is off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub vsync: bool,
    /// A whole number. More is smoother, and adds lag.
    pub frames_in_flight: f32,
    pub frame_cap: f32,
    pub unfocused_frame_cap: f32,
    /// The frame rate that dynamic resolution holds.
    pub dynamic_resolution_fps: f32,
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
            display: Window {
                vsync: true,
                frames_in_flight: 2.0,
                frame_cap: 0.0,
                unfocused_frame_cap: 30.0,
                dynamic_resolution_fps: 0.0,
            },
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
