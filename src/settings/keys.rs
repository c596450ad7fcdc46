//! Settings by name, for the console, the command line and the file.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::Serialize;
use strum::{VariantArray, VariantNames};

use super::{Binding, Control, Resolution, Settings};
use crate::base::text;

pub const TIER_KEY: &str = "graphics.tier";
pub const FREE_SPEED_KEY: &str = "camera.free_speed";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Choice(String),
    Number(f32),
    Switch(bool),
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Choice(name) => name.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Switch(on) => on.fmt(out),
        }
    }
}

/// One setting, borrowed from its place.
enum Field<'a> {
    Choice(&'a mut dyn Choice),
    Number(&'a mut f32, RangeInclusive<f32>),
    Switch(&'a mut bool),
    Name(&'a mut String),
    Resolution(&'a mut Resolution),
    Binding(&'a mut Binding),
}

trait Choice: Display {
    fn choose(&mut self, key: &str, word: &str) -> Result<()>;
    fn names(&self) -> &'static [&'static str];
}

impl<T: Display + FromStr + VariantNames> Choice for T {
    fn choose(&mut self, key: &str, word: &str) -> Result<()> {
        *self = text::choice(key, word)?;
        Ok(())
    }

    fn names(&self) -> &'static [&'static str] {
        T::VARIANTS
    }
}

type Key = (&'static str, fn(&mut Settings) -> Field<'_>);

/// The tier comes first, because it overwrites the other graphics values.
const KEYS: &[Key] = &[
    (TIER_KEY, |all| Field::Choice(&mut all.graphics.tier)),
    ("graphics.scope_mode", |all| Field::Choice(&mut all.graphics.scope_mode)),
    ("graphics.scope_quality", |all| Field::Choice(&mut all.graphics.scope_quality)),
    ("graphics.shadows", |all| Field::Choice(&mut all.graphics.shadows)),
    ("graphics.antialiasing", |all| Field::Choice(&mut all.graphics.antialiasing)),
    ("graphics.bloom", |all| Field::Switch(&mut all.graphics.bloom)),
    ("graphics.occlusion", |all| Field::Choice(&mut all.graphics.occlusion)),
    ("graphics.render_scale", |all| Field::Number(&mut all.graphics.render_scale, 0.25..=2.0)),
    ("graphics.detail", |all| Field::Number(&mut all.graphics.detail, 0.25..=4.0)),
    ("display.window_mode", |all| Field::Choice(&mut all.display.output.mode)),
    ("display.monitor", |all| Field::Number(&mut all.display.output.monitor, 0.0..=16.0)),
    ("display.resolution", |all| Field::Resolution(&mut all.display.output.resolution)),
    ("display.adapter", |all| Field::Name(&mut all.display.output.adapter)),
    ("display.vsync", |all| Field::Switch(&mut all.display.vsync)),
    ("display.frames_in_flight", |all| Field::Number(&mut all.display.frames_in_flight, 1.0..=3.0)),
    ("display.frame_cap", |all| Field::Number(&mut all.display.frame_cap, 0.0..=1000.0)),
    ("display.menu_frame_cap", |all| Field::Number(&mut all.display.menu_frame_cap, 0.0..=1000.0)),
    ("display.unfocused_frame_cap", |all| {
        Field::Number(&mut all.display.unfocused_frame_cap, 0.0..=1000.0)
    }),
    ("display.dynamic_resolution_fps", |all| {
        Field::Number(&mut all.display.dynamic_resolution_fps, 0.0..=1000.0)
    }),
    ("display.tuning_fps", |all| Field::Number(&mut all.display.tuning_fps, 1.0..=1000.0)),
    ("display.brightness", |all| Field::Number(&mut all.display.brightness, 0.5..=2.0)),
    ("display.ui_scale", |all| Field::Number(&mut all.display.ui_scale, 0.5..=1.5)),
    ("display.language", |all| Field::Name(&mut all.display.language)),
    ("camera.fov", |all| Field::Number(&mut all.camera.fov, 60.0..=110.0)),
    ("camera.sprint_boost", |all| Field::Number(&mut all.camera.sprint_boost, 0.0..=1.0)),
    ("camera.bob", |all| Field::Number(&mut all.camera.bob, 0.0..=1.0)),
    ("camera.flinch", |all| Field::Choice(&mut all.camera.flinch)),
    ("camera.flinch_intensity", |all| Field::Number(&mut all.camera.flinch_intensity, 0.0..=1.0)),
    ("camera.shake_intensity", |all| Field::Number(&mut all.camera.shake_intensity, 0.0..=1.0)),
    ("camera.distortion", |all| Field::Number(&mut all.camera.distortion, 0.0..=1.0)),
    (FREE_SPEED_KEY, |all| Field::Number(&mut all.camera.free_speed, 0.5..=128.0)),
    ("camera.reduced_flashes", |all| Field::Switch(&mut all.camera.reduced_flashes)),
    ("camera.in_cars", |all| Field::Choice(&mut all.camera.in_cars)),
    ("camera.in_aircraft", |all| Field::Choice(&mut all.camera.in_aircraft)),
    ("camera.trail_heading", |all| Field::Switch(&mut all.camera.trail_heading)),
    ("input.sensitivity", |all| Field::Number(&mut all.input.sensitivity, 0.001..=10.0)),
    ("input.stick_speed", |all| Field::Number(&mut all.input.stick_speed, 10.0..=1000.0)),
    ("input.invert_look", |all| Field::Switch(&mut all.input.invert_look)),
    ("input.invert_turn", |all| Field::Switch(&mut all.input.invert_turn)),
    ("input.invert_flight", |all| Field::Switch(&mut all.input.invert_flight)),
    ("input.zoom_sensitivity", |all| Field::Choice(&mut all.input.zoom_sensitivity)),
    ("input.projection_coefficient", |all| {
        Field::Number(&mut all.input.projection_coefficient, 0.01..=4.0)
    }),
    ("input.move_dead_zone", |all| Field::Number(&mut all.input.move_dead_zone, 0.0..=0.6)),
    ("input.look_dead_zone", |all| Field::Number(&mut all.input.look_dead_zone, 0.0..=0.6)),
    ("input.rumble", |all| Field::Number(&mut all.input.rumble, 0.0..=1.0)),
    ("input.aim", |all| Field::Choice(&mut all.input.aim)),
    ("input.sprint", |all| Field::Choice(&mut all.input.sprint)),
    ("input.crouch", |all| Field::Choice(&mut all.input.crouch)),
    ("input.prone", |all| Field::Choice(&mut all.input.prone)),
    ("input.lean", |all| Field::Choice(&mut all.input.lean)),
    ("input.hold_breath", |all| Field::Choice(&mut all.input.hold_breath)),
    ("audio.volume", |all| Field::Number(&mut all.audio.volume, 0.0..=1.0)),
    ("audio.effects", |all| Field::Number(&mut all.audio.effects, 0.0..=1.0)),
    ("audio.ambience", |all| Field::Number(&mut all.audio.ambience, 0.0..=1.0)),
    ("audio.interface", |all| Field::Number(&mut all.audio.interface, 0.0..=1.0)),
];

impl Settings {
    pub fn keys() -> impl Iterator<Item = &'static str> {
        KEYS.iter().map(|(name, _)| *name).chain(Control::VARIANTS.iter().map(|it| it.key()))
    }

    fn field(&mut self, key: &str) -> Result<Field<'_>> {
        if let Some(&control) = Control::VARIANTS.iter().find(|it| it.key() == key) {
            return Ok(Field::Binding(&mut self.bindings[control]));
        }
        let found = KEYS.iter().find(|(name, _)| *name == key);
        let (_, field) = found.ok_or_else(|| text::unknown("setting", key, Self::keys()))?;
        Ok(field(self))
    }

    pub fn get(&self, key: &str) -> Result<Value> {
        Ok(match self.clone().field(key)? {
            Field::Choice(choice) => Value::Choice(choice.to_string()),
            Field::Number(number, _) => Value::Number(*number),
            Field::Switch(on) => Value::Switch(*on),
            Field::Name(name) => Value::Choice(name.clone()),
            Field::Resolution(size) => Value::Choice(size.to_string()),
            Field::Binding(keys) => Value::Choice(keys.to_string()),
        })
    }

    pub fn values(self) -> impl Iterator<Item = (&'static str, Value)> {
        Self::keys().filter_map(move |key| Some((key, self.get(key).ok()?)))
    }

    /// A bad key or value changes nothing.
    pub fn set(&mut self, key: &str, word: &str) -> Result<()> {
        match self.field(key)? {
            Field::Choice(choice) => choice.choose(key, word)?,
            Field::Number(number, range) => *number = text::number(key, word, range)?,
            Field::Switch(on) => *on = text::switch(key, word)?,
            Field::Name(name) => {
                ensure!(!word.is_empty(), "{key} must be a name");
                *name = word.to_owned();
            }
            Field::Resolution(size) => *size = word.parse()?,
            Field::Binding(keys) => *keys = word.parse()?,
        }
        if key == TIER_KEY {
            self.graphics = self.graphics.tier.graphics();
        }
        Ok(())
    }

    /// The words that `key` takes, if they can be listed.
    pub fn choices(key: &str) -> &'static [&'static str] {
        match Self::default().field(key) {
            Ok(Field::Choice(choice)) => choice.names(),
            Ok(Field::Switch(_)) => &["false", "true"],
            _ => &[],
        }
    }

    /// The numbers that `key` takes, if it takes any.
    pub fn range(key: &str) -> Option<RangeInclusive<f32>> {
        match Self::default().field(key) {
            Ok(Field::Number(_, range)) => Some(range),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{ScopeMode, Tier};
    use super::*;

    #[test]
    fn a_tier_sets_the_values_and_each_can_then_change_alone() {
        let mut settings = Settings::on_tier(Tier::Low);
        settings.set("graphics.tier", "Ultra").unwrap();
        settings.set("graphics.scope_mode", "single").unwrap();
        assert_eq!(settings.graphics.scope_mode, ScopeMode::Single);
        assert_eq!(settings.graphics.scope_quality.pixels(), 2048);
        assert_eq!(settings.graphics.shadows.reaches().last(), Some(&300.0));
    }

    #[test]
    fn a_bad_value_changes_nothing_and_names_what_is_allowed() {
        let mut settings = Settings::on_tier(Tier::High);
        let message = settings.set("camera.fov", "120").unwrap_err().to_string();
        assert!(message.contains("60 to 110"), "{message}");
        assert_eq!(settings, Settings::on_tier(Tier::High));
    }

    #[test]
    fn every_key_takes_the_value_that_it_gives() {
        let mut settings = Settings::on_tier(Tier::High);
        for key in Settings::keys() {
            settings.set(key, &settings.get(key).unwrap().to_string()).unwrap();
        }
        assert_eq!(settings, Settings::on_tier(Tier::High));
    }
}
