//! Settings that this machine cannot meet. The next best is used, and the player is told once.

use anyhow::Result;

use super::Frontend;
use crate::content::StringTable;
use crate::settings::{AntialiasingMode, Settings, VideoOutputSettings};

#[derive(Default)]
pub struct SettingFallbacks {
    /// What was last asked for, so that only a change is looked into.
    language: String,
    wants_msaa: bool,
    wants_tearing: bool,
    /// For a window to show.
    notices: Vec<String>,
}

impl Frontend {
    /// On standard error, and in a window too.
    pub fn notify(&mut self, text: String) {
        tracing::info!("{text}");
        self.fallbacks.notices.push(text);
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.fallbacks.notices)
    }

    /// An adapter that the settings name may have been taken out since. One named by a flag must be there.
    pub(super) fn open_adapter<T>(
        &mut self,
        output: &VideoOutputSettings,
        mut open: impl FnMut(&mut Self, Option<&str>) -> Result<T>,
    ) -> Result<T> {
        let Some(name) = output.wanted_adapter() else { return open(self, None) };
        open(self, Some(name)).or_else(|error| {
            if self.launch.adapter.as_deref() == Some(name) {
                return Err(error);
            }
            self.notify(self.ui.language.format("notice.no_adapter", &[("name", &name)]));
            open(self, None)
        })
    }

    pub fn apply_settings(&mut self, settings: &Settings) {
        if self.fallbacks.language != settings.display.language {
            self.fallbacks.language.clone_from(&settings.display.language);
            let loaded =
                StringTable::load(&settings.display.language, &self.launch.language_folders());
            self.ui.language = loaded.unwrap_or_else(|error| {
                self.notify(format!("{error:#}; using English"));
                StringTable::default()
            });
        }
        let Some(gpu) = self.renderer.as_ref().map(|renderer| &renderer.gpu) else { return };
        let begins = |wanted: &mut bool, now: bool| !std::mem::replace(wanted, now) && now;
        let SettingFallbacks { wants_msaa, wants_tearing, .. } = &mut self.fallbacks;
        let lacks_msaa =
            begins(wants_msaa, settings.graphics.antialiasing == AntialiasingMode::Msaa)
                && !gpu.supports_msaa();
        let lacks_tearing = begins(wants_tearing, !settings.display.vsync)
            && self.surface.as_ref().is_some_and(|surface| !surface.can_skip_vsync(gpu));
        for (lacks, key) in [(lacks_msaa, "notice.no_msaa"), (lacks_tearing, "notice.no_tearing")] {
            if lacks {
                self.notify(self.ui.language.text(key).to_owned());
            }
        }
    }
}
