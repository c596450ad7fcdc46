//! Joins a remote server from the menu without blocking, and asks for a password or for trust in a
//! changed key where the server needs it.

use anyhow::{Error, Result};

use crate::app::game::Game;
use crate::app::multiplayer::{ConnectAttempt, RemoteServer};
use crate::app::session::GameSession;
use crate::app::{LoadingStep, MultiplayerOptions};
use crate::client::MapCache;
use crate::net::{DisconnectReason, LinkError};
use crate::ui::GameUi;
use crate::ui::menu::{MenuDialog, MenuTextField};

#[derive(Default)]
pub struct ServerJoiner {
    attempt: Option<ConnectAttempt>,
    /// The password and the trust that the player has given for this server so far.
    options: MultiplayerOptions,
}

impl ServerJoiner {
    pub fn join(&mut self, address: String, password: Option<String>, game: &mut Game) {
        game.frontend.ui.lobby.address = address;
        self.options = MultiplayerOptions { password, ..MultiplayerOptions::default() };
        self.connect(game);
    }

    pub fn retry_with_password(&mut self, password: String, game: &mut Game) {
        self.options.password = Some(password);
        self.connect(game);
    }

    pub fn retry_trusting_new_key(&mut self, game: &mut Game) {
        self.options.trusts_new_key = true;
        self.connect(game);
    }

    pub fn cancel(&mut self) {
        self.attempt = None;
    }

    /// Polls the attempt, and replaces the game's session once the server has let the player in.
    pub fn update(&mut self, game: &mut Game) -> Result<()> {
        let Some(mut attempt) = self.attempt.take() else { return Ok(()) };
        match attempt.poll() {
            Ok(None) => self.attempt = Some(attempt),
            Err(error) => show_failure(&error, &mut game.frontend.ui),
            Ok(Some(welcome)) => {
                let old = &game.session;
                let frontend = &mut game.frontend;
                frontend.ui.menu.reset_to(None);
                frontend.show_progress(LoadingStep::Joining);
                let mut session = GameSession::from_connection(
                    attempt,
                    *welcome,
                    MapCache::new(old.client().content.clone()),
                    old.identities.clone(),
                    old.settings.clone(),
                    frontend.notices.clone(),
                )?;
                session.wanted_players = old.wanted_players;
                frontend.ui.lobby.recent_servers = session.identities.known_servers.addresses();
                game.replace_session(session);
            }
        }
        Ok(())
    }

    fn connect(&mut self, game: &mut Game) {
        let ui = &mut game.frontend.ui;
        let identities = &game.session.identities;
        let content = &game.session.client().content;
        let attempt = RemoteServer::new(&ui.lobby.address, &self.options, identities, content)
            .and_then(|remote| remote.connect(identities.player_key(0)?, identities.name(0)));
        match attempt {
            Ok(attempt) => {
                self.attempt = Some(attempt);
                ui.menu.show_dialog(MenuDialog::Calling(ui.lobby.address.clone()));
            }
            Err(error) => show_failure(&error, ui),
        }
    }
}

fn show_failure(error: &Error, ui: &mut GameUi) {
    let ask_for_password = |is_retry: bool| MenuDialog::Typing {
        field: MenuTextField::ServersPassword,
        text: String::new(),
        is_retry,
    };
    tracing::info!("cannot join {}: {error:#}", ui.lobby.address);
    ui.menu.show_dialog(match error.downcast_ref() {
        Some(LinkError::Disconnected(DisconnectReason::NoPassword)) => ask_for_password(false),
        Some(LinkError::Disconnected(DisconnectReason::WrongPassword)) => ask_for_password(true),
        Some(LinkError::KeyChanged { .. }) => MenuDialog::KeyChanged(error.to_string()),
        _ => MenuDialog::NotJoined(format!("{error:#}")),
    });
}
