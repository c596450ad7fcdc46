//! Settings that this machine cannot meet. The next best is used, and the player is told once.

use anyhow::Result;

use super::Frontend;
use crate::content::StringTable;
use crate::settings::{AntialiasingMode, Settings, VideoOutputSettings};

/// The settings that were last asked for, so that only a change is looked into.
#[derive(Default)]
pub struct LastRequestedSettings {
    language: String,
    wants_msaa: bool,
    wants_tearing: bool,
}

impl Frontend {
    /// Falls back to any adapter if the one in the settings has gone. One named by a flag must be there.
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
            self.notices.info(self.ui.language.format("notice.no_adapter", &[("name", &name)]));
            open(self, None)
        })
    }

    pub fn apply_settings(&mut self, settings: &Settings) {
        if self.fallbacks.language != settings.display.language {
            self.fallbacks.language.clone_from(&settings.display.language);
            let loaded =
                StringTable::load(&settings.display.language, &self.launch.language_folders());
            self.ui.language = loaded.unwrap_or_else(|error| {
                self.notices.info(format!("{error:#}; using English"));
                StringTable::default()
            });
        }
        let Some(gpu) = self.renderer.as_ref().map(|renderer| &renderer.gpu) else { return };
        let language = &self.ui.language;
        let wants_msaa = settings.graphics.antialiasing == AntialiasingMode::Msaa;
        if wants_msaa && !self.fallbacks.wants_msaa && !gpu.supports_msaa {
            self.notices.info(language.text("notice.no_msaa"));
        }
        self.fallbacks.wants_msaa = wants_msaa;
        let wants_tearing = !settings.display.vsync;
        if wants_tearing
            && !self.fallbacks.wants_tearing
            && self.surface.as_ref().is_some_and(|surface| !surface.can_skip_vsync(gpu))
        {
            self.notices.info(language.text("notice.no_tearing"));
        }
        self.fallbacks.wants_tearing = wants_tearing;
    }
}
