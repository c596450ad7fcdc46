//! The frontend of a build with no `client` feature: scripts run, but nothing can be drawn.

use anyhow::{Result, ensure};

use super::launch::saved_tiers::SavedTiers;
use super::session::GameSession;
use super::state::MenuFocusJson;
use super::{LaunchOptions, LoadingStep};
use crate::console::FrontendCommand;

pub struct Frontend {
    pub tiers: SavedTiers,
}

impl Frontend {
    pub fn shows_menu(&self) -> bool {
        false
    }

    pub fn new(launch: &LaunchOptions) -> Self {
        Self { tiers: launch.saved_tiers() }
    }

    pub fn reset(&mut self) {}

    pub fn show_progress(&mut self, _: LoadingStep) {}

    pub fn on_tick(&mut self, _: &GameSession) {}

    pub fn end_ticks(&mut self, _: &GameSession) {}

    pub fn advance(&mut self, _seconds: f32, _blend: f32, _: &GameSession) {}

    pub fn run_command(
        &mut self,
        command: &FrontendCommand,
        _seat: usize,
        _: &GameSession,
    ) -> Result<Option<String>> {
        // Showing or hiding a panel changes nothing that a script can read. All else needs a renderer or a menu.
        let is_harmless =
            matches!(command, FrontendCommand::Show(..) | FrontendCommand::Inventory(_));
        ensure!(is_harmless, "this build cannot draw; build it with the default `client` feature");
        Ok(None)
    }

    pub fn menu_focus(&mut self, _: &GameSession) -> Option<MenuFocusJson> {
        None
    }
}
