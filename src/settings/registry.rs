//! Settings by name, for the console, the command line and the file.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::Serialize;
use strum::{VariantArray, VariantNames};

use super::{BindableAction, KeyBinding, ResolutionSetting, Settings};
use crate::base::text;

pub const TIER_KEY: &str = "graphics.tier";
pub const STRATEGY_KEY: &str = "graphics.strategy";
pub const FREE_SPEED_KEY: &str = "camera.free_speed";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SettingValue {
    Choice(String),
    Number(f32),
    Switch(bool),
}

impl Display for SettingValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Choice(name) => name.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Switch(on) => on.fmt(out),
        }
    }
}

/// A mutable reference to one field of `Settings`.
enum SettingRef<'a> {
    Choice(&'a mut dyn EnumSetting),
    Number(&'a mut f32, RangeInclusive<f32>),
    Switch(&'a mut bool),
    Name(&'a mut String),
    Resolution(&'a mut ResolutionSetting),
    Binding(&'a mut KeyBinding),
}

trait EnumSetting: Display {
    fn set_from_str(&mut self, key: &str, word: &str) -> Result<()>;
    fn variant_names(&self) -> &'static [&'static str];
}

impl<T: Display + FromStr + VariantNames> EnumSetting for T {
    fn set_from_str(&mut self, key: &str, word: &str) -> Result<()> {
        *self = text::parse_choice(key, word)?;
        Ok(())
    }

    fn variant_names(&self) -> &'static [&'static str] {
        T::VARIANTS
    }
}

type SettingAccessor = (&'static str, fn(&mut Settings) -> SettingRef<'_>);

/// The tier comes first, because it overwrites the other graphics values.
const SETTINGS: &[SettingAccessor] = &[
    (TIER_KEY, |all| SettingRef::Choice(&mut all.graphics.tier)),
    ("graphics.scope_mode", |all| SettingRef::Choice(&mut all.graphics.scope_mode)),
    ("graphics.scope_quality", |all| SettingRef::Choice(&mut all.graphics.scope_quality)),
    ("graphics.shadows", |all| SettingRef::Choice(&mut all.graphics.shadows)),
    ("graphics.lighting", |all| SettingRef::Choice(&mut all.graphics.lighting)),
    ("graphics.lamp_shadows", |all| SettingRef::Choice(&mut all.graphics.lamp_shadows)),
    ("graphics.indoor_light", |all| SettingRef::Choice(&mut all.graphics.indoor_light)),
    ("graphics.clouds", |all| SettingRef::Choice(&mut all.graphics.clouds)),
    ("graphics.shafts", |all| SettingRef::Switch(&mut all.graphics.shafts)),
    ("graphics.rain", |all| SettingRef::Choice(&mut all.graphics.rain)),
    ("graphics.water", |all| SettingRef::Choice(&mut all.graphics.water)),
    ("graphics.antialiasing", |all| SettingRef::Choice(&mut all.graphics.antialiasing)),
    ("graphics.bloom", |all| SettingRef::Switch(&mut all.graphics.bloom)),
    ("graphics.occlusion", |all| SettingRef::Choice(&mut all.graphics.occlusion)),
    ("graphics.render_scale", |all| SettingRef::Number(&mut all.graphics.render_scale, 0.25..=2.0)),
    ("graphics.detail", |all| SettingRef::Number(&mut all.graphics.detail, 0.25..=4.0)),
    (STRATEGY_KEY, |all| SettingRef::Choice(&mut all.strategy)),
    ("display.window_mode", |all| SettingRef::Choice(&mut all.display.output.mode)),
    ("display.monitor", |all| SettingRef::Number(&mut all.display.output.monitor, 0.0..=16.0)),
    ("display.resolution", |all| SettingRef::Resolution(&mut all.display.output.resolution)),
    ("display.adapter", |all| SettingRef::Name(&mut all.display.output.adapter)),
    ("display.vsync", |all| SettingRef::Switch(&mut all.display.vsync)),
    ("display.frames_in_flight", |all| {
        SettingRef::Number(&mut all.display.frames_in_flight, 1.0..=3.0)
    }),
    ("display.frame_cap", |all| SettingRef::Number(&mut all.display.frame_cap, 0.0..=1000.0)),
    ("display.menu_frame_cap", |all| {
        SettingRef::Number(&mut all.display.menu_frame_cap, 0.0..=1000.0)
    }),
    ("display.unfocused_frame_cap", |all| {
        SettingRef::Number(&mut all.display.unfocused_frame_cap, 0.0..=1000.0)
    }),
    ("display.dynamic_resolution_fps", |all| {
        SettingRef::Number(&mut all.display.dynamic_resolution_fps, 0.0..=1000.0)
    }),
    ("display.tuning_fps", |all| SettingRef::Number(&mut all.display.tuning_fps, 1.0..=1000.0)),
    ("display.brightness", |all| SettingRef::Number(&mut all.display.brightness, 0.5..=2.0)),
    ("display.ui_scale", |all| SettingRef::Number(&mut all.display.ui_scale, 0.5..=1.5)),
    ("display.language", |all| SettingRef::Name(&mut all.display.language)),
    ("camera.fov", |all| SettingRef::Number(&mut all.camera.fov, 60.0..=110.0)),
    ("camera.sprint_boost", |all| SettingRef::Number(&mut all.camera.sprint_boost, 0.0..=1.0)),
    ("camera.bob", |all| SettingRef::Number(&mut all.camera.bob, 0.0..=1.0)),
    ("camera.flinch", |all| SettingRef::Choice(&mut all.camera.flinch)),
    ("camera.flinch_intensity", |all| {
        SettingRef::Number(&mut all.camera.flinch_intensity, 0.0..=1.0)
    }),
    ("camera.shake_intensity", |all| {
        SettingRef::Number(&mut all.camera.shake_intensity, 0.0..=1.0)
    }),
    ("camera.distortion", |all| SettingRef::Number(&mut all.camera.distortion, 0.0..=1.0)),
    (FREE_SPEED_KEY, |all| SettingRef::Number(&mut all.camera.free_speed, 0.5..=128.0)),
    ("camera.blood", |all| SettingRef::Switch(&mut all.camera.blood)),
    ("camera.reduced_flashes", |all| SettingRef::Switch(&mut all.camera.reduced_flashes)),
    ("camera.in_cars", |all| SettingRef::Choice(&mut all.camera.in_cars)),
    ("camera.in_aircraft", |all| SettingRef::Choice(&mut all.camera.in_aircraft)),
    ("camera.trail_heading", |all| SettingRef::Switch(&mut all.camera.trail_heading)),
    ("input.sensitivity", |all| SettingRef::Number(&mut all.input.sensitivity, 0.001..=10.0)),
    ("input.stick_speed", |all| SettingRef::Number(&mut all.input.stick_speed, 10.0..=1000.0)),
    ("input.invert_look", |all| SettingRef::Switch(&mut all.input.invert_look)),
    ("input.invert_turn", |all| SettingRef::Switch(&mut all.input.invert_turn)),
    ("input.invert_flight", |all| SettingRef::Switch(&mut all.input.invert_flight)),
    ("input.zoom_sensitivity", |all| SettingRef::Choice(&mut all.input.zoom_sensitivity)),
    ("input.projection_coefficient", |all| {
        SettingRef::Number(&mut all.input.projection_coefficient, 0.01..=4.0)
    }),
    ("input.move_dead_zone", |all| SettingRef::Number(&mut all.input.move_dead_zone, 0.0..=0.6)),
    ("input.look_dead_zone", |all| SettingRef::Number(&mut all.input.look_dead_zone, 0.0..=0.6)),
    ("input.rumble", |all| SettingRef::Number(&mut all.input.rumble, 0.0..=1.0)),
    ("input.aim", |all| SettingRef::Choice(&mut all.input.aim)),
    ("input.sprint", |all| SettingRef::Choice(&mut all.input.sprint)),
    ("input.crouch", |all| SettingRef::Choice(&mut all.input.crouch)),
    ("input.prone", |all| SettingRef::Choice(&mut all.input.prone)),
    ("input.lean", |all| SettingRef::Choice(&mut all.input.lean)),
    ("input.hold_breath", |all| SettingRef::Choice(&mut all.input.hold_breath)),
    ("audio.volume", |all| SettingRef::Number(&mut all.audio.volume, 0.0..=1.0)),
    ("audio.effects", |all| SettingRef::Number(&mut all.audio.effects, 0.0..=1.0)),
    ("audio.ambience", |all| SettingRef::Number(&mut all.audio.ambience, 0.0..=1.0)),
    ("audio.interface", |all| SettingRef::Number(&mut all.audio.interface, 0.0..=1.0)),
];

impl Settings {
    pub fn keys() -> impl Iterator<Item = &'static str> {
        SETTINGS
            .iter()
            .map(|(name, _)| *name)
            .chain(BindableAction::VARIANTS.iter().map(|action| action.setting_key()))
    }

    fn field(&mut self, key: &str) -> Result<SettingRef<'_>> {
        if let Some(&action) =
            BindableAction::VARIANTS.iter().find(|action| action.setting_key() == key)
        {
            return Ok(SettingRef::Binding(&mut self.bindings[action]));
        }
        let found = SETTINGS.iter().find(|(name, _)| *name == key);
        let (_, field) = found.ok_or_else(|| text::unknown("setting", key, Self::keys()))?;
        Ok(field(self))
    }

    pub fn get(&self, key: &str) -> Result<SettingValue> {
        Ok(match self.clone().field(key)? {
            SettingRef::Choice(choice) => SettingValue::Choice(choice.to_string()),
            SettingRef::Number(number, _) => SettingValue::Number(*number),
            SettingRef::Switch(on) => SettingValue::Switch(*on),
            SettingRef::Name(name) => SettingValue::Choice(name.clone()),
            SettingRef::Resolution(size) => SettingValue::Choice(size.to_string()),
            SettingRef::Binding(keys) => SettingValue::Choice(keys.to_string()),
        })
    }

    pub fn values(self) -> impl Iterator<Item = (&'static str, SettingValue)> {
        Self::keys().filter_map(move |key| Some((key, self.get(key).ok()?)))
    }

    /// A bad key or value changes nothing.
    pub fn set(&mut self, key: &str, word: &str) -> Result<()> {
        match self.field(key)? {
            SettingRef::Choice(choice) => choice.set_from_str(key, word)?,
            SettingRef::Number(number, range) => *number = text::parse_number(key, word, range)?,
            SettingRef::Switch(on) => *on = text::parse_bool(key, word)?,
            SettingRef::Name(name) => {
                ensure!(!word.is_empty(), "{key} must be a name");
                *name = word.to_owned();
            }
            SettingRef::Resolution(size) => *size = word.parse()?,
            SettingRef::Binding(keys) => *keys = word.parse()?,
        }
        if key == TIER_KEY {
            self.graphics = self.graphics.tier.graphics();
        }
        Ok(())
    }

    /// Returns the words that `key` takes, if they can be listed.
    pub fn choices(key: &str) -> &'static [&'static str] {
        match Self::default().field(key) {
            Ok(SettingRef::Choice(choice)) => choice.variant_names(),
            Ok(SettingRef::Switch(_)) => &["false", "true"],
            _ => &[],
        }
    }

    /// Returns the range of `key`, if it takes a number.
    pub fn range(key: &str) -> Option<RangeInclusive<f32>> {
        match Self::default().field(key) {
            Ok(SettingRef::Number(_, range)) => Some(range),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{QualityTier, ScopeMode};
    use super::*;

    #[test]
    fn a_tier_sets_the_values_and_each_can_then_change_alone() {
        let mut settings = Settings::for_tier(QualityTier::Low);
        settings.set("graphics.tier", "Ultra").unwrap();
        settings.set("graphics.scope_mode", "single").unwrap();
        assert_eq!(settings.graphics.scope_mode, ScopeMode::Single);
        assert_eq!(settings.graphics.scope_quality.texture_size(), None);
        assert_eq!(settings.graphics.shadows.cascade_distances().last(), Some(&300.0));
    }

    #[test]
    fn a_bad_value_changes_nothing_and_names_what_is_allowed() {
        let mut settings = Settings::for_tier(QualityTier::High);
        let message = settings.set("camera.fov", "120").unwrap_err().to_string();
        assert!(message.contains("60 to 110"), "{message}");
        assert_eq!(settings, Settings::for_tier(QualityTier::High));
    }

    #[test]
    fn every_key_takes_the_value_that_it_gives() {
        let mut settings = Settings::for_tier(QualityTier::High);
        for key in Settings::keys() {
            settings.set(key, &settings.get(key).unwrap().to_string()).unwrap();
        }
        assert_eq!(settings, Settings::for_tier(QualityTier::High));
    }
}
