//! Hands each of the menu's requests to the part of the window that carries it out.

use anyhow::Result;

use super::game_window::GameWindow;
use crate::app::script::QueuedConsoleCommand;
use crate::console::{ConsoleCommand, LocalCommand};
use crate::net::AdminRequest;
use crate::settings::{GraphicsSettings, TIER_KEY, VideoOutputSettings};
use crate::sim::Character;
use crate::ui::menu::{Menu, MenuContext, MenuPage, MenuRequest, MenuTextField};

impl GameWindow {
    /// Gives the menu some input, and carries out the requests that result.
    pub(super) fn use_menu(&mut self, input: impl FnOnce(&mut Menu, &MenuContext)) {
        for request in self.game.frontend.use_menu(&self.game.session, input) {
            if let Err(error) = self.on_menu_request(request) {
                self.game.frontend.notices.failure(&error);
            }
        }
    }

    fn on_menu_request(&mut self, request: MenuRequest) -> Result<()> {
        let game = &mut self.game;
        let seat = game.frontend.menu_owner(&game.session);
        match request {
            MenuRequest::Set { key, value } => {
                game.session.settings.set(key, &value)?;
                self.on_setting_changed(key);
            }
            MenuRequest::UseGraphics(graphics) => self.use_graphics(graphics),
            MenuRequest::ListTiers => {
                game.frontend.list_tiers();
                game.frontend.ui.menu.open(MenuPage::Tiers);
            }
            MenuRequest::SaveTier(name) => self.save_tier(&name)?,
            MenuRequest::CopyTier => self.copy_tier()?,
            MenuRequest::PasteTier => self.paste_tier()?,
            MenuRequest::KeepDisplayChange => {
                for key in self.display.confirm_change(&game.session.settings) {
                    self.settings_writer.save([key], &game.session.settings, &game.frontend);
                }
            }
            MenuRequest::RevertDisplayChange => {
                self.display.revert_change(&mut game.session.settings.display.output);
            }

            MenuRequest::Command(command) => {
                self.commands.push(seat, QueuedConsoleCommand::Command(command))
            }
            MenuRequest::Server(request) => {
                self.commands.push(seat, QueuedConsoleCommand::Server(request))
            }
            MenuRequest::SetRule { key, value } => {
                self.commands
                    .push(seat, QueuedConsoleCommand::Admin(AdminRequest::SetRule { key, value }));
            }
            MenuRequest::Restart { mode, map } => {
                self.commands
                    .push(seat, QueuedConsoleCommand::Admin(AdminRequest::Restart { mode, map }));
            }
            MenuRequest::SetCameraTool(tool, is_on) => {
                let player = &mut game.session.players[seat];
                if let Err(error) =
                    player.set_camera_tool(tool, Some(is_on), &game.session.settings)
                {
                    game.frontend.announce(seat, &format!("{error:#}"), &game.session);
                }
            }

            MenuRequest::Play(mode) => {
                // The other modes start from the main page, which shows no choice of map.
                if MenuPage::setup_for(mode).is_none() {
                    game.frontend.ui.lobby.map = None;
                }
                self.launcher.play(mode, None, game)?;
            }
            MenuRequest::Host(None) => self.launcher.host(game)?,
            MenuRequest::Host(Some(mode)) => {
                self.launcher.play(mode, None, game)?;
                self.launcher.host_and_show_addresses(game);
            }
            MenuRequest::Leave => {
                if self.launcher.prepare_to_leave(game) {
                    self.launcher.leave(game)?;
                }
            }
            MenuRequest::Quit => self.is_quitting |= self.launcher.prepare_to_leave(game),

            MenuRequest::EnterWorld(name, open_mode) => {
                let path = self.world_browser.worlds.path(&name);
                self.launcher.enter_world(name, path, open_mode, game)?;
            }
            MenuRequest::AcceptChangedTerrain(name, open_mode) => {
                self.world_browser.accept_changed_terrain(&name)?;
                self.on_menu_request(MenuRequest::EnterWorld(name, open_mode))?;
            }
            MenuRequest::DeleteWorld(name) => {
                self.world_browser.delete(&name, &mut game.frontend)?
            }
            MenuRequest::ListBackups(name) => {
                self.world_browser.list_backups(name, &mut game.frontend.ui)
            }
            MenuRequest::RestoreBackup(name, backup) => {
                self.world_browser.restore(&name, &backup, &mut game.frontend)?;
            }

            MenuRequest::TrustNewKey => self.joiner.retry_trusting_new_key(game),
            MenuRequest::CancelJoin => self.joiner.cancel(),

            MenuRequest::StartBenchmark(kind) => {
                self.benchmark.start(
                    kind,
                    &self.launcher.launch,
                    &game.session.settings,
                    &game.frontend,
                );
            }
            MenuRequest::CancelBenchmark => {
                self.benchmark.cancel();
                // The next start offers no tuning if the settings file exists.
                if self.settings_writer.is_first_run() {
                    self.settings_writer.save([TIER_KEY], &game.session.settings, &game.frontend);
                }
            }

            MenuRequest::SubmitField(field, text) => self.on_field_submitted(field, text)?,
            MenuRequest::SelectMap(map) => game.frontend.ui.lobby.map = map,
            MenuRequest::SelectHostMode(mode) => game.frontend.ui.lobby.host_mode = mode,
            MenuRequest::Copy(text) => {
                self.egui.set_clipboard_text(text.clone());
                game.frontend.ui.lobby.copied = text;
            }
            // The menu has already done this itself.
            MenuRequest::ReplacePage(_) => {}
        }
        Ok(())
    }

    fn on_field_submitted(&mut self, field: MenuTextField, text: String) -> Result<()> {
        let frontend = &mut self.game.frontend;
        let seat = frontend.menu_seat;
        let trimmed = text.trim().to_owned();
        match field {
            MenuTextField::CharacterName => {
                // The console could not quote a name that had a double quote in it.
                let choice = trimmed.replace('"', "'");
                let feature = Character::NAME_KEY.to_owned();
                let command = ConsoleCommand::Local(LocalCommand::Character { feature, choice });
                self.commands.push(seat, QueuedConsoleCommand::Command(command));
            }
            MenuTextField::Name => {
                if seat == 0 {
                    self.launcher.launch.multiplayer.name = Some(trimmed.clone());
                }
                frontend.ui.lobby.name.clone_from(&trimmed);
                self.game.session.identities.rename(seat, &trimmed)?;
            }
            MenuTextField::World(open_mode) => {
                let name = self.world_browser.worlds.validate_new_name(&trimmed)?;
                self.on_menu_request(MenuRequest::EnterWorld(name, open_mode))?;
            }
            MenuTextField::Tier => self.save_new_tier(&trimmed)?,
            MenuTextField::Password => frontend.ui.lobby.password = text,
            MenuTextField::Port => match trimmed.parse() {
                Ok(port @ 1..) => frontend.ui.lobby.port = port,
                _ => frontend.notices.info(frontend.ui.language.text("notice.bad_port")),
            },
            MenuTextField::Address => {
                let password = self.launcher.launch.multiplayer.password.clone();
                self.joiner.join(trimmed, password, &mut self.game);
            }
            MenuTextField::ServersPassword => self.joiner.retry_with_password(text, &mut self.game),
        }
        Ok(())
    }

    pub(super) fn use_graphics(&mut self, graphics: GraphicsSettings) {
        let settings = &mut self.game.session.settings;
        settings.graphics = graphics;
        self.settings_writer.save(graphics.keys_to_save(), settings, &self.game.frontend);
    }

    /// Saves a setting that the player has just changed, unless they must first confirm it.
    pub(super) fn on_setting_changed(&mut self, key: &str) {
        let settings = &self.game.session.settings;
        let frontend = &self.game.frontend;
        let needs_confirming = VideoOutputSettings::KEYS.contains(&key)
            && self.display.begin_change(&settings.display.output, frontend.size);
        if !needs_confirming {
            self.settings_writer.save([key], settings, frontend);
        }
    }
}
