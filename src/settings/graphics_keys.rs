//! The graphics settings by key, and how two choices of them differ.

use anyhow::Result;

use super::{GraphicsSettings, QualityTier, STRATEGY_KEY, SettingValue, Settings, TIER_KEY};

impl GraphicsSettings {
    /// Returns whether a tier sets `key`.
    pub fn has_key(key: &str) -> bool {
        key.starts_with("graphics.") && key != STRATEGY_KEY
    }

    /// Lists each key with its value, the tier first.
    pub fn values(self) -> impl Iterator<Item = (&'static str, SettingValue)> {
        let all = Settings { graphics: self, ..Settings::for_tier(self.tier) }.values();
        all.filter(|(key, _)| Self::has_key(key))
    }

    /// Lists the fewest keys that restore these settings: the tier, and then what differs from it.
    pub fn keys_to_save(self) -> impl Iterator<Item = &'static str> {
        [TIER_KEY].into_iter().chain(self.differences(self.tier.graphics()).map(|(key, ..)| key))
    }

    /// Lists each option that differs from `ultra`, with its value here and there.
    pub fn differences_from_ultra(
        self,
    ) -> impl Iterator<Item = (&'static str, SettingValue, SettingValue)> {
        self.differences(QualityTier::Ultra.graphics()).filter(|(key, ..)| *key != TIER_KEY)
    }

    /// Returns a copy with one value changed.
    pub fn with(self, key: &str, word: &str) -> Result<Self> {
        let mut settings = Settings { graphics: self, ..Settings::default() };
        settings.set(key, word)?;
        Ok(settings.graphics)
    }

    /// Lists each key whose value differs, with its value here and in `other`.
    pub fn differences(
        self,
        other: Self,
    ) -> impl Iterator<Item = (&'static str, SettingValue, SettingValue)> {
        let pairs = self.values().zip(other.values());
        pairs
            .filter(|(here, there)| here != there)
            .map(|((key, here), (_, there))| (key, here, there))
    }
}
