//! Starts, hosts and leaves games from the menu, each as a new session in the same window.

use std::path::PathBuf;

use anyhow::{Error, Result};

use crate::app::game::Game;
use crate::app::session::GameSession;
use crate::app::{LaunchOptions, MultiplayerOptions, WorldFileOptions};
use crate::net::{ANY_ADDRESS, LinkError};
use crate::server::TerrainChangedError;
use crate::sim::GameMode;
use crate::ui::menu::{MenuDialog, MenuPage, WorldHostingMode};

/// Returns the options for the game that runs behind the main menu.
pub fn backdrop(launch: &LaunchOptions) -> LaunchOptions {
    let multiplayer =
        MultiplayerOptions { connect: None, extra_players: 0, ..launch.multiplayer.clone() };
    LaunchOptions {
        mode: GameMode::Survival,
        map: None,
        is_backdrop: true,
        world: None,
        multiplayer,
        ..launch.clone()
    }
}

pub struct SessionLauncher {
    /// Each new session starts from these options.
    pub launch: LaunchOptions,
    /// The player has been told that leaving would lose what could not be saved.
    was_warned_of_loss: bool,
}

impl SessionLauncher {
    pub fn new(launch: LaunchOptions) -> Self {
        Self { launch, was_warned_of_loss: false }
    }

    /// Starts `mode` with the menu's map, rules and players. A failure leaves the menu open.
    pub fn play(
        &self,
        mode: GameMode,
        world: Option<WorldFileOptions>,
        game: &mut Game,
    ) -> Result<()> {
        let client = game.session.client();
        let chosen_map = game.frontend.ui.lobby.map.take();
        let is_new_world = world.as_ref().is_none_or(|world| !world.path.exists());
        let suits_mode = |map: &String| mode.added_maps(&client.content).any(|(id, _)| id == map);
        let mut launch = LaunchOptions {
            mode,
            map: chosen_map.filter(|map| is_new_world && suits_mode(map)),
            is_backdrop: false,
            world,
            rules: client.rules(),
            ..backdrop(&self.launch)
        };
        launch.multiplayer.extra_players = game.session.wanted_players - 1;
        start_session(&launch, game)?;
        game.frontend.ui.menu.reset_to(None);
        Ok(())
    }

    /// Plays the world called `name`, which is created if there is no file at `path`.
    pub fn enter_world(
        &self,
        name: String,
        path: PathBuf,
        open_mode: WorldHostingMode,
        game: &mut Game,
    ) -> Result<()> {
        let world = WorldFileOptions { path, resumes_last_mode: false, waits_for_disk: false };
        match self.play(GameMode::Survival, Some(world), game) {
            Ok(()) if open_mode == WorldHostingMode::Hosting => self.host_and_show_addresses(game),
            Ok(()) => {}
            Err(error) if error.is::<TerrainChangedError>() => {
                game.frontend.ui.menu.show_dialog(MenuDialog::GroundChanged(name, open_mode));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Lets others join the game under way, with the menu's port and password.
    pub fn host(&self, game: &mut Game) -> Result<()> {
        let lobby = &game.frontend.ui.lobby;
        let mut address = self.launch.multiplayer.bind.unwrap_or(ANY_ADDRESS);
        address.set_port(lobby.port);
        game.session.host(address, Some(lobby.password.clone()))
    }

    /// The page opens even if hosting fails, since it is also where another port can be tried.
    pub fn host_and_show_addresses(&self, game: &mut Game) {
        if let Err(error) = self.host(game) {
            game.frontend.notices.failure(&error);
        }
        game.frontend.ui.menu.reset_to(Some(MenuPage::Multiplayer));
    }

    /// Saves the world, and returns whether the player may leave it. The first failure to save keeps
    /// the game going, so that the player can make room on the disk.
    pub fn prepare_to_leave(&mut self, game: &mut Game) -> bool {
        match game.session.try_saving() {
            Err(error) if !self.was_warned_of_loss => {
                self.was_warned_of_loss = true;
                let reason = format!("{error:#}");
                let text =
                    game.frontend.ui.language.format("notice.not_left", &[("reason", &reason)]);
                game.frontend.notices.info(text);
                false
            }
            Ok(()) | Err(_) => {
                self.was_warned_of_loss = false;
                true
            }
        }
    }

    /// Closes the session, and returns to the main menu.
    pub fn leave(&self, game: &mut Game) -> Result<()> {
        if let Err(error) = game.session.close() {
            game.frontend.notices.failure(&error);
        }
        game.frontend.ui.menu.reset_to(Some(MenuPage::Main));
        game.frontend.list_worlds();
        start_session(&backdrop(&self.launch), game)
    }

    /// Returns to the main menu if `error` is the loss of the server. Any other error is passed on.
    pub fn recover_from_disconnect(&self, error: Error, game: &mut Game) -> Result<()> {
        let Some(reason) = error.downcast_ref::<LinkError>() else { return Err(error) };
        tracing::info!("{error:#}");
        self.leave(game)?;
        game.frontend.ui.menu.show_dialog(MenuDialog::Disconnected(reason.to_string()));
        Ok(())
    }
}

fn start_session(launch: &LaunchOptions, game: &mut Game) -> Result<()> {
    let content = game.session.client().content.clone();
    let settings = game.session.settings.clone();
    let notices = game.frontend.notices.clone();
    let show_progress = |step| game.frontend.show_progress(step);
    let session = GameSession::start(launch, content, settings, notices, show_progress)?;
    game.replace_session(session);
    Ok(())
}
