//! Starting, hosting, joining and leaving, from the menu.

use anyhow::{Error, Result};

use super::GameWindow;
use crate::app::launch::saved_worlds::SavedWorlds;
use crate::app::multiplayer::{MultiplayerOptions, RemoteServer};
use crate::app::session::GameSession;
use crate::app::{LaunchOptions, LoadingStep, WorldFileOptions};
use crate::client::MapCache;
use crate::net::{ANY_ADDRESS, DisconnectReason, LinkError};
use crate::sim::{Character, GameMode};
use crate::ui::menu::{MenuDialog, MenuPage, MenuTextField};

/// What stands behind the main menu.
pub fn backdrop(launch: &LaunchOptions) -> LaunchOptions {
    let company =
        MultiplayerOptions { connect: None, extra_players: 0, ..launch.multiplayer.clone() };
    LaunchOptions {
        mode: GameMode::Survival,
        map: None,
        is_backdrop: true,
        world: None,
        multiplayer: company,
        ..launch.clone()
    }
}

impl GameWindow {
    fn start_session(&mut self, launch: &LaunchOptions) -> Result<()> {
        let old = &self.game.session;
        let stage = &mut self.game.frontend;
        let session = GameSession::start(
            launch,
            old.client().content.clone(),
            old.settings.clone(),
            |step| stage.show_progress(step),
        )?;
        self.game.replace_session(session);
        Ok(())
    }

    /// With the rules and the players that the menu has been set to. A failure leaves the menu as it was.
    pub(super) fn play(&mut self, mode: GameMode, world: Option<WorldFileOptions>) -> Result<()> {
        let old = &self.game.session;
        let launch = backdrop(&self.launch);
        let company = MultiplayerOptions {
            extra_players: old.wanted_players - 1,
            ..launch.multiplayer.clone()
        };
        let chosen = self.game.frontend.ui.lobby.map.take();
        let is_new = world.as_ref().is_none_or(|it| !it.path.exists());
        let suits = |map: &String| mode.added_maps(&old.client().content).any(|(id, _)| id == map);
        self.start_session(&LaunchOptions {
            mode,
            map: chosen.filter(|map| is_new && suits(map)),
            is_backdrop: false,
            world,
            rules: old.client().rules(),
            multiplayer: company,
            ..launch
        })?;
        self.game.frontend.ui.menu.reset_to(None);
        Ok(())
    }

    pub(super) fn leave(&mut self) -> Result<()> {
        if let Err(error) = self.game.session.close() {
            self.game.frontend.notify(format!("{error:#}"));
        }
        self.game.frontend.ui.menu.reset_to(Some(MenuPage::Main));
        self.game.frontend.list_worlds();
        self.start_session(&backdrop(&self.launch))
    }

    /// Any other error is passed on.
    pub(super) fn survive(&mut self, error: Error) -> Result<()> {
        let Some(why) = error.downcast_ref::<LinkError>() else { return Err(error) };
        tracing::info!("{error:#}");
        self.leave()?;
        self.game.frontend.ui.menu.show_dialog(MenuDialog::Disconnected(why.to_string()));
        Ok(())
    }

    pub(super) fn open_doors(&mut self) -> Result<()> {
        let lobby = &self.game.frontend.ui.lobby;
        let mut address = self.launch.multiplayer.bind.unwrap_or(ANY_ADDRESS);
        address.set_port(lobby.port);
        self.game.session.host(address, Some(lobby.password.clone()))
    }

    /// A new game of `mode`, or else the one under way.
    pub(super) fn host(&mut self, mode: Option<GameMode>) -> Result<()> {
        let Some(mode) = mode else { return self.open_doors() };
        self.play(mode, None).map(|()| self.invite())
    }

    /// Shows the addresses, or else why there are none, and where to try another port.
    pub(super) fn invite(&mut self) {
        if let Err(error) = self.open_doors() {
            self.game.frontend.notify(format!("{error:#}"));
        }
        self.game.frontend.ui.menu.reset_to(Some(MenuPage::Multiplayer));
    }

    pub(super) fn fill(&mut self, field: MenuTextField, text: String) -> Result<()> {
        let stage = &mut self.game.frontend;
        let name = text.trim().to_owned();
        match field {
            MenuTextField::CharacterName => {
                let seat = stage.menu_seat;
                let name = name.replace('"', "'");
                self.run_line(seat, format!("character {} \"{name}\"", Character::NAME_KEY));
            }
            MenuTextField::Name => {
                let seat = stage.menu_seat;
                self.launch.multiplayer.name = if seat == 0 {
                    Some(name.clone())
                } else {
                    self.launch.multiplayer.name.take()
                };
                stage.ui.lobby.name.clone_from(&name);
                self.game.session.identities.rename(seat, &name)?;
            }
            MenuTextField::World(outing) => {
                self.enter_world(&SavedWorlds::new(&self.launch).validate_new_name(&name)?, outing)?
            }
            MenuTextField::Password => stage.ui.lobby.password = text,
            MenuTextField::Port => match text.trim().parse() {
                Ok(port @ 1..) => stage.ui.lobby.port = port,
                _ => stage.notify(stage.ui.language.text("notice.bad_port").to_owned()),
            },
            MenuTextField::Address => {
                stage.ui.lobby.address = text.trim().to_owned();
                self.asking = MultiplayerOptions {
                    password: self.launch.multiplayer.password.clone(),
                    ..MultiplayerOptions::default()
                };
                self.call();
            }
            MenuTextField::ServersPassword => {
                self.asking.password = Some(text);
                self.call();
            }
        }
        Ok(())
    }

    pub(super) fn call(&mut self) {
        let session = &self.game.session;
        let address = self.game.frontend.ui.lobby.address.clone();
        let passport = &session.identities;
        let content = &session.client().content;
        let remote = RemoteServer::new(&address, &self.asking, passport, content);
        match remote.and_then(|remote| remote.connect(passport.player_key(0)?, passport.name(0))) {
            Ok(call) => {
                self.call = Some(call);
                self.game.frontend.ui.menu.show_dialog(MenuDialog::Calling(address));
            }
            Err(error) => self.explain_failure(&error),
        }
    }

    /// Once a frame.
    pub(super) fn tend_call(&mut self) -> Result<()> {
        let Some(mut call) = self.call.take() else { return Ok(()) };
        match call.poll() {
            Ok(None) => self.call = Some(call),
            Err(error) => self.explain_failure(&error),
            Ok(Some(welcome)) => {
                let old = &self.game.session;
                let stage = &mut self.game.frontend;
                stage.ui.menu.reset_to(None);
                stage.show_progress(LoadingStep::Joining);
                let maps = MapCache::new(old.client().content.clone());
                let mut session = GameSession::from_connection(
                    call,
                    *welcome,
                    maps,
                    old.identities.clone(),
                    old.settings.clone(),
                )?;
                session.wanted_players = old.wanted_players;
                stage.ui.lobby.recent_servers = session.identities.known_servers.addresses();
                self.game.replace_session(session);
            }
        }
        Ok(())
    }

    fn explain_failure(&mut self, error: &Error) {
        let asking = |is_retry: bool| MenuDialog::Typing {
            field: MenuTextField::ServersPassword,
            text: String::new(),
            is_retry,
        };
        tracing::info!("cannot join {}: {error:#}", self.game.frontend.ui.lobby.address);
        self.game.frontend.ui.menu.show_dialog(match error.downcast_ref() {
            Some(LinkError::Disconnected(DisconnectReason::NoPassword)) => asking(false),
            Some(LinkError::Disconnected(DisconnectReason::WrongPassword)) => asking(true),
            Some(LinkError::KeyChanged { .. }) => MenuDialog::KeyChanged(error.to_string()),
            _ => MenuDialog::NotJoined(format!("{error:#}")),
        });
    }
}
