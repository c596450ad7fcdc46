use anyhow::Result;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::base::text;

/// A way to play, with its own map.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    Range,
}

impl Mode {
    pub fn map(self) -> &'static str {
        match self {
            Self::Range => "range",
        }
    }
}

/// What the server decides for everyone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub scope_overlay: ScopeOverlay,
}

/// Which scope modes are replaced by the flat overlay, around which nobody can see.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum ScopeOverlay {
    #[default]
    Off,
    Single,
    All,
}

const SCOPE_OVERLAY: &str = "rules.scope_overlay";

impl Rules {
    pub const KEYS: [&str; 1] = [SCOPE_OVERLAY];

    pub fn get(&self, key: &str) -> Result<String> {
        match key {
            SCOPE_OVERLAY => Ok(self.scope_overlay.to_string()),
            _ => Err(text::unknown("rule", key, Self::KEYS)),
        }
    }

    pub fn set(&mut self, key: &str, word: &str) -> Result<()> {
        match key {
            SCOPE_OVERLAY => self.scope_overlay = text::choice(key, word)?,
            _ => return Err(text::unknown("rule", key, Self::KEYS)),
        }
        Ok(())
    }

    pub fn choices(key: &str) -> &'static [&'static str] {
        if key == SCOPE_OVERLAY { ScopeOverlay::VARIANTS } else { &[] }
    }
}
