//! The player's options, by type and by key, and the file that keeps them.

/// Declares an option whose values are written in snake case.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames, strum::VariantArray)]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($(#[$variant_doc])* $variant),+ }
    };
}

mod bindings;
mod display;
mod file;
mod graphics;
mod key;
mod keys;
mod ladder;
mod steps;

pub use bindings::{Binding, Bindings, Control};
pub use display::{Display, Output, Resolution, WindowMode};
pub use file::SettingsFile;
pub use graphics::{Antialiasing, Graphics, Occlusion, ScopeMode, Shadows, Tier};
pub use key::Key;
pub use keys::{FREE_SPEED_KEY, TIER_KEY, Value};
pub use ladder::ladder;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub graphics: Graphics,
    pub display: Display,
    pub camera: Camera,
    pub input: Input,
    pub bindings: Bindings,
    pub audio: Audio,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Vertical, in degrees.
    pub fov: f32,
    /// The share of the widening that sprinting adds.
    pub sprint_boost: f32,
    /// The share of the gun's swing in step with the feet.
    pub bob: f32,
    pub flinch: Flinch,
    pub flinch_intensity: f32,
    pub shake_intensity: f32,
    /// The share of a hallucination's swimming. Its colours stay.
    pub distortion: f32,
    /// Of the free camera, in metres a second.
    pub free_speed: f32,
    /// Dims muzzle flashes, and leaves out what flashes the whole screen.
    pub reduced_flashes: bool,
    pub in_cars: Chase,
    pub in_aircraft: Chase,
    /// A pilot's detached camera swings after the aircraft.
    pub trail_heading: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// Degrees for each mouse count.
    pub sensitivity: f32,
    /// Degrees a second at a full push of the stick.
    pub stick_speed: f32,
    pub invert_look: bool,
    pub invert_turn: bool,
    pub invert_flight: bool,
    pub zoom_sensitivity: ZoomSensitivity,
    /// The point of the screen, in half heights from its centre, whose speed `ProjectionRatio` keeps.
    pub projection_coefficient: f32,
    /// The share of each stick's travel that counts as released.
    pub move_dead_zone: f32,
    pub look_dead_zone: f32,
    pub rumble: f32,
    pub aim: Grip,
    pub sprint: Grip,
    pub crouch: Grip,
    pub prone: Grip,
    pub lean: Grip,
    pub hold_breath: Grip,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Audio {
    /// Multiplies the others.
    pub volume: f32,
    pub effects: f32,
    pub ambience: f32,
    pub interface: f32,
}

choices! {
    /// How looking slows down behind a magnifying sight.
    ZoomSensitivity { Legacy, ZoomFactor, ProjectionRatio }
}

choices! {
    /// Whether the camera behind a vehicle turns and tilts with it.
    Chase { Fixed, Detached }
}

choices! {
    /// How a hit turns the picture.
    Flinch { Directional, RollOnly, Off }
}

choices! {
    /// Whether an action lasts while its key is down, or until the next press.
    Grip { Hold, Toggle }
}

impl Settings {
    pub fn on_tier(tier: Tier) -> Self {
        Self {
            graphics: tier.graphics(),
            display: Display::default(),
            camera: Camera {
                fov: 90.0,
                sprint_boost: 1.0,
                bob: 1.0,
                flinch: Flinch::Directional,
                flinch_intensity: 1.0,
                shake_intensity: 1.0,
                distortion: 1.0,
                free_speed: 16.0,
                reduced_flashes: false,
                in_cars: Chase::Fixed,
                in_aircraft: Chase::Detached,
                trail_heading: true,
            },
            input: Input {
                sensitivity: 0.1,
                stick_speed: 200.0,
                invert_look: false,
                invert_turn: false,
                invert_flight: false,
                zoom_sensitivity: ZoomSensitivity::ProjectionRatio,
                projection_coefficient: 1.0,
                move_dead_zone: 0.12,
                look_dead_zone: 0.12,
                rumble: 1.0,
                aim: Grip::Hold,
                sprint: Grip::Hold,
                crouch: Grip::Hold,
                prone: Grip::Hold,
                lean: Grip::Hold,
                hold_breath: Grip::Hold,
            },
            bindings: Bindings::default(),
            audio: Audio { volume: 0.8, effects: 1.0, ambience: 1.0, interface: 1.0 },
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::on_tier(Tier::High)
    }
}
