//! The page that loads, saves and shares graphics tiers.

use super::rows::{MenuAction, MenuRow, MenuWidget};
use super::{MenuContext, MenuDialog, MenuPage, MenuRequest, MenuTextField};
use crate::settings::GraphicsSettings;

/// A file in the folder of tiers.
pub struct TierListEntry {
    pub name: String,
    /// The error says why the file cannot be used.
    pub graphics: Result<GraphicsSettings, String>,
}

impl MenuContext<'_> {
    pub(super) fn tier_rows(&self) -> Vec<MenuRow> {
        let mut rows: Vec<MenuRow> =
            self.machine.tiers.iter().map(|entry| self.saved_tier_row(entry)).collect();
        let ask_for_name =
            MenuDialog::Typing { field: MenuTextField::Tier, text: String::new(), is_retry: false };
        rows.extend([
            self.button("menu.save_tier", MenuAction::Open(MenuPage::Dialog(ask_for_name))),
            self.request_button("menu.copy_tier", MenuRequest::CopyTier),
            self.request_button("menu.paste_tier", MenuRequest::PasteTier),
            self.back(),
        ]);
        rows
    }

    fn saved_tier_row(&self, entry: &TierListEntry) -> MenuRow {
        let text = |key: &str| self.localizer.language.text(key).to_owned();
        let row = match &entry.graphics {
            Ok(graphics) => {
                let is_used = *graphics == self.settings.graphics;
                let state = text(if is_used { "menu.tier_in_use" } else { "menu.load_tier" });
                let load = MenuAction::Request(MenuRequest::UseGraphics(*graphics));
                self.row("menu.saved_tier", MenuWidget::Value(state, load))
            }
            Err(why) => MenuRow {
                description: why.clone(),
                ..self.row("menu.saved_tier", MenuWidget::Label(text("menu.bad_tier")))
            },
        };
        MenuRow { label: entry.name.clone(), ..row }
    }
}
