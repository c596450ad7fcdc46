//! The stage of a build with no `client` feature: scripts run, but nothing can be drawn.

use anyhow::{Result, bail};

use super::session::Session;
use super::state::MenuPlace;
use super::{Launch, Loading};
use crate::console::ScreenCommand;

pub struct Frontend;

impl Stage {
    pub fn shows_menu(&self) -> bool {
        false
    }

    pub fn new(_: &Launch) -> Self {
        Self
    }

    pub fn reset(&mut self) {}

    pub fn show_progress(&mut self, _: Loading) {}

    pub fn on_tick(&mut self, _: &Session) {}

    pub fn end_ticks(&mut self, _: &Session) {}

    pub fn advance(&mut self, _seconds: f32, _blend: f32, _: &Session) {}

    pub fn run_command(
        &mut self,
        command: &ScreenCommand,
        _seat: usize,
        _: &Session,
    ) -> Result<Option<String>> {
        match command {
            ScreenCommand::Show(..) | ScreenCommand::Inventory(_) => Ok(None),
            _ => bail!("this build cannot draw; build it with the default `client` feature"),
        }
    }

    pub fn menu_focus(&mut self, _: &Session) -> Option<MenuPlace> {
        None
    }
}
