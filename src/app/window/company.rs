//! Starting, hosting, joining and leaving, from the menu.

use anyhow::{Error, Result};

use super::Playing;
use crate::app::network::{Company, Remote};
use crate::app::session::Session;
use crate::app::shelf::Shelf;
use crate::app::{Launch, Loading, WorldChoice};
use crate::client::Maps;
use crate::net::{ANY_ADDRESS, LinkError, Parting};
use crate::sim::{Character, Mode};
use crate::ui::menu::{Dialog, Field, Page};

/// What stands behind the main menu.
pub fn backdrop(launch: &Launch) -> Launch {
    let company = Company { connect: None, guests: 0, ..launch.company.clone() };
    Launch {
        mode: Mode::Survival,
        map: None,
        is_for_show: true,
        world: None,
        company,
        ..launch.clone()
    }
}

impl Playing {
    fn start_session(&mut self, launch: &Launch) -> Result<()> {
        let old = &self.game.session;
        let stage = &mut self.game.stage;
        let session =
            Session::start(launch, old.client().content.clone(), old.settings.clone(), |step| {
                stage.show_progress(step)
            })?;
        self.game.replace_session(session);
        Ok(())
    }

    /// With the rules and the players that the menu has been set to. A failure leaves the menu as it was.
    pub(super) fn play(&mut self, mode: Mode, world: Option<WorldChoice>) -> Result<()> {
        let old = &self.game.session;
        let launch = backdrop(&self.launch);
        let company = Company { guests: old.wanted_seats - 1, ..launch.company.clone() };
        let chosen = self.game.stage.ui.lobby.map.take();
        let is_new = world.as_ref().is_none_or(|it| !it.path.exists());
        let suits = |map: &String| mode.added_maps(&old.client().content).any(|(id, _)| id == map);
        self.start_session(&Launch {
            mode,
            map: chosen.filter(|map| is_new && suits(map)),
            is_for_show: false,
            world,
            rules: old.client().rules(),
            company,
            ..launch
        })?;
        self.game.stage.ui.menu.start_at(None);
        Ok(())
    }

    pub(super) fn leave(&mut self) -> Result<()> {
        if let Err(error) = self.game.session.close() {
            self.game.stage.notify(format!("{error:#}"));
        }
        self.game.stage.ui.menu.start_at(Some(Page::Main));
        self.game.stage.list_worlds();
        self.start_session(&backdrop(&self.launch))
    }

    /// Any other error is passed on.
    pub(super) fn survive(&mut self, error: Error) -> Result<()> {
        let Some(why) = error.downcast_ref::<LinkError>() else { return Err(error) };
        tracing::info!("{error:#}");
        self.leave()?;
        self.game.stage.ui.menu.show_dialog(Dialog::Disconnected(why.to_string()));
        Ok(())
    }

    pub(super) fn open_doors(&mut self) -> Result<()> {
        let lobby = &self.game.stage.ui.lobby;
        let mut address = self.launch.company.bind.unwrap_or(ANY_ADDRESS);
        address.set_port(lobby.port);
        self.game.session.host(address, Some(lobby.password.clone()))
    }

    /// A new game of `mode`, or else the one under way.
    pub(super) fn host(&mut self, mode: Option<Mode>) -> Result<()> {
        let Some(mode) = mode else { return self.open_doors() };
        self.play(mode, None).map(|()| self.invite())
    }

    /// Shows the addresses, or else why there are none, and where to try another port.
    pub(super) fn invite(&mut self) {
        if let Err(error) = self.open_doors() {
            self.game.stage.notify(format!("{error:#}"));
        }
        self.game.stage.ui.menu.start_at(Some(Page::Together));
    }

    pub(super) fn fill(&mut self, field: Field, text: String) -> Result<()> {
        let stage = &mut self.game.stage;
        let name = text.trim().to_owned();
        match field {
            Field::CharacterName => {
                let seat = stage.menu_seat;
                let name = name.replace('"', "'");
                self.run_line(seat, format!("character {} \"{name}\"", Character::NAME_KEY));
            }
            Field::Name => {
                let seat = stage.menu_seat;
                self.launch.company.name =
                    if seat == 0 { Some(name.clone()) } else { self.launch.company.name.take() };
                stage.ui.lobby.name.clone_from(&name);
                self.game.session.passport.rename(seat, &name)?;
            }
            Field::World(outing) => {
                self.enter_world(&Shelf::of(&self.launch).free_name(&name)?, outing)?
            }
            Field::Password => stage.ui.lobby.password = text,
            Field::Port => match text.trim().parse() {
                Ok(port @ 1..) => stage.ui.lobby.port = port,
                _ => stage.notify(stage.ui.language.say("notice.bad_port").to_owned()),
            },
            Field::Address => {
                stage.ui.lobby.address = text.trim().to_owned();
                self.asking = Company {
                    password: self.launch.company.password.clone(),
                    ..Company::default()
                };
                self.call();
            }
            Field::ServersPassword => {
                self.asking.password = Some(text);
                self.call();
            }
        }
        Ok(())
    }

    pub(super) fn call(&mut self) {
        let session = &self.game.session;
        let address = self.game.stage.ui.lobby.address.clone();
        let passport = &session.passport;
        let content = &session.client().content;
        let remote = Remote::new(&address, &self.asking, passport, content);
        match remote.and_then(|remote| remote.dial(passport.player_key(0)?, passport.name(0))) {
            Ok(call) => {
                self.call = Some(call);
                self.game.stage.ui.menu.show_dialog(Dialog::Calling(address));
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
                let stage = &mut self.game.stage;
                stage.ui.menu.start_at(None);
                stage.show_progress(Loading::Joining);
                let maps = Maps::new(old.client().content.clone());
                let mut session = Session::answered(
                    call,
                    *welcome,
                    maps,
                    old.passport.clone(),
                    old.settings.clone(),
                )?;
                session.wanted_seats = old.wanted_seats;
                stage.ui.lobby.remembered = session.passport.book.servers();
                self.game.replace_session(session);
            }
        }
        Ok(())
    }

    fn explain_failure(&mut self, error: &Error) {
        let asking = |is_retry: bool| Dialog::Typing {
            field: Field::ServersPassword,
            text: String::new(),
            is_retry,
        };
        tracing::info!("cannot join {}: {error:#}", self.game.stage.ui.lobby.address);
        self.game.stage.ui.menu.show_dialog(match error.downcast_ref() {
            Some(LinkError::Parted(Parting::NoPassword)) => asking(false),
            Some(LinkError::Parted(Parting::WrongPassword)) => asking(true),
            Some(LinkError::KeyChanged { .. }) => Dialog::KeyChanged(error.to_string()),
            _ => Dialog::NotJoined(format!("{error:#}")),
        });
    }
}
