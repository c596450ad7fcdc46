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
mod graphics_keys;
mod input_key;
mod menu_steps;
mod registry;
mod tier_file;

pub use bindings::{BindableAction, KeyBinding, KeyBindings};
pub use display::{DisplaySettings, ResolutionSetting, VideoOutputSettings, WindowMode};
pub use file::SettingsFile;
pub use graphics::{
    AmbientOcclusionMode, AntialiasingMode, CloudQuality, GraphicsSettings, LampShadowQuality,
    LightingMode, QualityTier, RainQuality, ScopeMode, ShadowQuality, StrategySetting,
    WaterQuality,
};
pub use input_key::InputKey;
pub use registry::{FREE_SPEED_KEY, STRATEGY_KEY, SettingValue, TIER_KEY};
pub use tier_file::NamedTier;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub graphics: GraphicsSettings,
    pub strategy: StrategySetting,
    pub display: DisplaySettings,
    pub camera: CameraSettings,
    pub input: InputSettings,
    pub bindings: KeyBindings,
    pub audio: AudioSettings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraSettings {
    /// The field of view is vertical, in degrees.
    pub fov: f32,
    /// This factor scales how much sprinting widens the view.
    pub sprint_boost: f32,
    /// This factor scales the gun's swing in step with the feet.
    pub bob: f32,
    pub flinch: FlinchMode,
    pub flinch_intensity: f32,
    pub shake_intensity: f32,
    /// This factor scales how much a hallucination warps the picture. Its colours stay.
    pub distortion: f32,
    /// The free camera flies at this many metres a second.
    pub free_speed: f32,
    /// This option dims muzzle flashes, and leaves out effects that flash the whole screen.
    pub reduced_flashes: bool,
    pub blood: bool,
    pub in_cars: ChaseCameraMode,
    pub in_aircraft: ChaseCameraMode,
    /// A pilot's detached camera swings after the aircraft.
    pub trail_heading: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputSettings {
    /// The view turns by this many degrees for each mouse count.
    pub sensitivity: f32,
    /// The view turns by this many degrees a second at a full push of the stick.
    pub stick_speed: f32,
    pub invert_look: bool,
    pub invert_turn: bool,
    pub invert_flight: bool,
    pub zoom_sensitivity: ZoomSensitivityMode,
    /// `ProjectionRatio` keeps the speed of the point that is this many half heights from the screen's centre.
    pub projection_coefficient: f32,
    /// This fraction of the stick's travel counts as released.
    pub move_dead_zone: f32,
    pub look_dead_zone: f32,
    pub rumble: f32,
    pub aim: HoldOrToggle,
    pub sprint: HoldOrToggle,
    pub crouch: HoldOrToggle,
    pub prone: HoldOrToggle,
    pub lean: HoldOrToggle,
    pub hold_breath: HoldOrToggle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AudioSettings {
    /// The master volume multiplies the others.
    pub volume: f32,
    pub effects: f32,
    pub ambience: f32,
    pub interface: f32,
}

choices! {
    /// How looking slows down behind a magnifying sight.
    ZoomSensitivityMode { Legacy, ZoomFactor, ProjectionRatio }
}

choices! {
    /// Whether the camera behind a vehicle turns and tilts with it.
    ChaseCameraMode { Fixed, Detached }
}

choices! {
    /// How a hit turns the picture.
    FlinchMode { Directional, RollOnly, Off }
}

choices! {
    /// Whether an action lasts while its key is down, or until the next press.
    HoldOrToggle { Hold, Toggle }
}

impl Settings {
    pub fn for_tier(tier: QualityTier) -> Self {
        Self {
            graphics: tier.graphics(),
            strategy: StrategySetting::Auto,
            display: DisplaySettings::default(),
            camera: CameraSettings {
                fov: 90.0,
                sprint_boost: 1.0,
                bob: 1.0,
                flinch: FlinchMode::Directional,
                flinch_intensity: 1.0,
                shake_intensity: 1.0,
                distortion: 1.0,
                free_speed: 16.0,
                reduced_flashes: false,
                blood: true,
                in_cars: ChaseCameraMode::Fixed,
                in_aircraft: ChaseCameraMode::Detached,
                trail_heading: true,
            },
            input: InputSettings {
                sensitivity: 0.1,
                stick_speed: 200.0,
                invert_look: false,
                invert_turn: false,
                invert_flight: false,
                zoom_sensitivity: ZoomSensitivityMode::ProjectionRatio,
                projection_coefficient: 1.0,
                move_dead_zone: 0.12,
                look_dead_zone: 0.12,
                rumble: 1.0,
                aim: HoldOrToggle::Hold,
                sprint: HoldOrToggle::Hold,
                crouch: HoldOrToggle::Hold,
                prone: HoldOrToggle::Hold,
                lean: HoldOrToggle::Hold,
                hold_breath: HoldOrToggle::Hold,
            },
            bindings: KeyBindings::default(),
            audio: AudioSettings { volume: 0.8, effects: 1.0, ambience: 1.0, interface: 1.0 },
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::for_tier(QualityTier::High)
    }
}
