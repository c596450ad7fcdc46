//! Hosting, joining and leaving, from the menu.

use anyhow::{Error, Result};

use super::Playing;
use crate::app::network::{ANY_ADDRESS, Company, Remote};
use crate::app::session::Session;
use crate::app::{Launch, Loading, note};
use crate::client::Maps;
use crate::net::{LinkError, Parting};
use crate::sim::Mode;
use crate::ui::menu::{Dialog, Field, Page};

/// What stands behind the main menu.
pub fn backdrop(launch: &Launch) -> Launch {
    let company = Company { connect: None, guests: 0, ..launch.company.clone() };
    Launch { mode: Mode::Survival, company, ..launch.clone() }
}

impl Playing {
    fn start_session(&mut self, launch: &Launch) -> Result<()> {
        let (old, stage) = (&self.game.session, &mut self.game.stage);
        let session =
            Session::start(launch, old.client().content.clone(), old.settings.clone(), |step| {
                stage.show_progress(step)
            })?;
        self.game.replace_session(session);
        Ok(())
    }

    /// With the rules and the players that the menu has been set to.
    pub(super) fn play(&mut self, mode: Mode) -> Result<()> {
        let (old, launch) = (&self.game.session, backdrop(&self.launch));
        let company = Company { guests: old.wanted_seats - 1, ..launch.company.clone() };
        self.game.stage.ui.menu.start_at(None);
        self.start_session(&Launch { mode, rules: old.client().rules(), company, ..launch })
    }

    pub(super) fn leave(&mut self) -> Result<()> {
        self.game.stage.ui.menu.start_at(Some(Page::Main));
        self.start_session(&backdrop(&self.launch))
    }

    /// Any other error is passed on.
    pub(super) fn survive(&mut self, error: Error) -> Result<()> {
        let Some(why) = error.downcast_ref::<LinkError>() else { return Err(error) };
        note(format_args!("{error:#}"));
        self.leave()?;
        self.game.stage.ui.menu.show_dialog(Dialog::Disconnected(why.to_string()));
        Ok(())
    }

    pub(super) fn open_doors(&mut self) -> Result<()> {
        let (lobby, mut address) =
            (&self.game.stage.ui.lobby, self.launch.company.bind.unwrap_or(ANY_ADDRESS));
        address.set_port(lobby.port);
        self.game.session.host(address, Some(lobby.password.clone()))
    }

    /// Shows the addresses, or else why there are none, and where to try another port.
    pub(super) fn host(&mut self, mode: Option<Mode>) -> Result<()> {
        mode.map_or(Ok(()), |mode| self.play(mode))?;
        if let Err(error) = self.open_doors() {
            self.game.stage.notify(format!("{error:#}"));
        }
        if mode.is_some() {
            self.game.stage.ui.menu.start_at(Some(Page::Together));
        }
        Ok(())
    }

    pub(super) fn fill(&mut self, field: Field, text: String) {
        let (stage, name) = (&mut self.game.stage, text.trim().to_owned());
        match field {
            Field::Name => {
                if let Err(error) = self.game.session.passport.rename(&name) {
                    stage.notify(format!("{error:#}"));
                }
                (self.launch.company.name, stage.ui.lobby.name) = (Some(name.clone()), name);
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
    }

    pub(super) fn call(&mut self) {
        let (session, address) = (&self.game.session, self.game.stage.ui.lobby.address.clone());
        let (passport, content) = (&session.passport, session.client().content.digest);
        let remote = Remote::new(&address, &self.asking, passport, content);
        match remote.and_then(|remote| remote.dial(passport.player_key(0)?, passport.name())) {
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
                let (old, stage) = (&self.game.session, &mut self.game.stage);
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
        note(format_args!("cannot join {}: {error:#}", self.game.stage.ui.lobby.address));
        self.game.stage.ui.menu.show_dialog(match error.downcast_ref() {
            Some(LinkError::Parted(Parting::NoPassword)) => asking(false),
            Some(LinkError::Parted(Parting::WrongPassword)) => asking(true),
            Some(LinkError::KeyChanged { .. }) => Dialog::KeyChanged(error.to_string()),
            _ => Dialog::NotJoined(format!("{error:#}")),
        });
    }
}
