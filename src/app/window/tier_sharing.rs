//! Carries out what the menu's page of tiers asks for.

use anyhow::{Context, Result};

use super::game_window::GameWindow;
use crate::app::launch::saved_tiers::SavedTiers;
use crate::settings::GraphicsSettings;
use crate::ui::menu::MenuDialog;

impl GameWindow {
    /// Asks first if a tier has that name already.
    pub(super) fn save_new_tier(&mut self, wanted: &str) -> Result<()> {
        let name = SavedTiers::name_for(wanted)?;
        if self.game.frontend.tiers.file_of(&name).is_some() {
            self.game.frontend.ui.menu.show_dialog(MenuDialog::ReplaceTier(name));
            return Ok(());
        }
        self.save_tier(&name)
    }

    pub(super) fn save_tier(&mut self, name: &str) -> Result<()> {
        let frontend = &mut self.game.frontend;
        let path = frontend.tiers.save(name, self.game.session.settings.graphics)?;
        frontend.list_tiers();
        let text = frontend.ui.language.format("hud.saved", &[("path", &path.display())]);
        frontend.notices.info(text);
        Ok(())
    }

    pub(super) fn copy_tier(&mut self) -> Result<()> {
        self.egui.set_clipboard_text(self.game.session.settings.graphics.to_toml()?);
        let frontend = &self.game.frontend;
        frontend.notices.info(frontend.ui.language.text("notice.tier_copied"));
        Ok(())
    }

    /// The error never repeats the clipboard, which may hold anything, and would reach the log.
    pub(super) fn paste_tier(&mut self) -> Result<()> {
        let pasted = self.egui.clipboard_text().map(|text| without_chat_markup(&text));
        let graphics = pasted.and_then(|text| GraphicsSettings::from_toml("clipboard", text).ok());
        let language = &self.game.frontend.ui.language;
        let graphics = graphics.with_context(|| language.text("notice.no_tier").to_owned())?;
        self.game.frontend.notices.info(language.text("notice.tier_pasted"));
        self.use_graphics(graphics);
        Ok(())
    }
}

/// Chats and forums put a fence round code, and turn its spaces into ones that do not break.
fn without_chat_markup(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("```"));
    lines.collect::<Vec<_>>().join("\n").replace('\u{a0}', " ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::QualityTier;

    #[test]
    fn a_tier_survives_a_chat() {
        let pasted = without_chat_markup("```toml\r\n[graphics]\r\ntier\u{a0}= 'low'\r\n```");
        assert_eq!(GraphicsSettings::from_toml("", pasted).unwrap(), QualityTier::Low.graphics());
    }
}
