//! Saves the settings that the player changes by hand.

use crate::app::Frontend;
use crate::settings::{Settings, SettingsFile};

pub struct SettingsWriter {
    /// There is no file in safe mode, or without a data folder.
    file: Option<SettingsFile>,
}

impl SettingsWriter {
    pub fn new(file: Option<SettingsFile>) -> Self {
        Self { file }
    }

    /// Returns whether settings are kept, but none has been saved yet.
    pub fn is_first_run(&self) -> bool {
        self.file.as_ref().is_some_and(|file| !file.exists())
    }

    /// Writes the present values of `keys`. A failure becomes a notice.
    pub fn save<'a>(
        &self,
        keys: impl IntoIterator<Item = &'a str>,
        settings: &Settings,
        frontend: &Frontend,
    ) {
        let Some(file) = &self.file else { return };
        let language = &frontend.ui.language;
        let keys_with_help = keys.into_iter().map(|key| (key, language.setting_help(key)));
        if let Err(error) = file.save(settings, keys_with_help) {
            let reason = format!("{error:#}");
            frontend.notices.info(language.format("notice.not_saved", &[("reason", &reason)]));
        }
    }
}
