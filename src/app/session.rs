//! A game without its picture or sound: the players at this machine, and wherever their server is.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};

use super::meter::Meter;
use super::network::{Dialling, Hosting, Invitation, Passport, Remote};
use super::seat::Seat;
use super::worlds::open_server;
use super::{Launch, Loading};
use crate::client::{Client, Joining, LinkState, Maps};
use crate::content::Content;
use crate::net::{Applicant, Conditions, Welcome, loopback};
use crate::profile::milliseconds;
use crate::server::{Role, Server};
use crate::settings::Settings;

const STRANGER: &str = "you are new to this world. It knows players by the `keys` in their data folders, so to be who you were elsewhere, bring that folder";

enum Venue {
    /// It runs a tick for each of the players', and so stops when they do.
    Private(Box<Server>, Conditions),
    Hosted(Hosting),
    Remote(Remote),
    /// Only while a private server is handed to its thread.
    Moving,
}

pub struct Session {
    /// Never empty.
    pub seats: Vec<Seat>,
    /// Players join and leave until there are this many.
    pub wanted_seats: usize,
    arriving: Option<Joining>,
    /// Why the last of them could not join or stay, until somebody takes it.
    pub mishap: Option<anyhow::Error>,
    /// What standard error has been told, and a window should show too.
    pub warnings: Vec<String>,
    venue: Venue,
    maps: Maps,
    pub passport: Passport,
    pub settings: Settings,
    pub meter: Meter,
}

impl Session {
    /// On a server of its own, or on the one that `launch` says to join.
    pub fn start(
        launch: &Launch,
        content: Arc<Content>,
        settings: Settings,
        mut progress: impl FnMut(Loading),
    ) -> Result<Self> {
        let passport = Passport::new(launch);
        let company = &launch.company;
        let maps = Maps::new(content.clone());
        let mut session = if let Some(address) = &company.connect {
            if launch.rules != Default::default() {
                tracing::warn!("a server has its own rules, so `--set rules.*` does nothing here");
            }
            progress(Loading::Calling);
            let remote = Remote::new(address, company, &passport, &content)?;
            let mut call = remote.dial(passport.player_key(0)?, passport.name(0))?;
            let welcome = call.wait()?;
            progress(Loading::Joining);
            Self::answered(call, *welcome, maps, passport, settings)?
        } else {
            progress(Loading::Land);
            if launch.world_choice().is_some() {
                // Without their key they would come as a stranger, and what they then did would be nobody's.
                passport.player_key(0)?;
            }
            let server = open_server(launch, content)?;
            let mut venue = Venue::Private(server.into(), company.conditions);
            progress(Loading::Joining);
            let client = venue.knock(0, &passport)?.enter_at_once(&maps)?;
            if let Venue::Private(server, _) = &mut venue
                && server.is_strange_to(client.id())
            {
                server.warnings.push(STRANGER.to_owned());
            }
            Self::of(client, venue, maps, passport, settings)
        };
        session.wanted_seats += company.guests;
        session.fill_seats();
        Ok(session)
    }

    pub fn answered(
        mut call: Dialling,
        welcome: Welcome,
        maps: Maps,
        passport: Passport,
        settings: Settings,
    ) -> Result<Self> {
        call.pin_key(&passport);
        Ok(Self::of(
            call.joining.enter(welcome, &maps)?,
            Venue::Remote(call.remote),
            maps,
            passport,
            settings,
        ))
    }

    fn of(
        client: Client,
        venue: Venue,
        maps: Maps,
        passport: Passport,
        settings: Settings,
    ) -> Self {
        let mut session = Self {
            seats: Vec::new(),
            warnings: Vec::new(),
            wanted_seats: 1,
            arriving: None,
            mishap: None,
            venue,
            maps,
            passport,
            settings,
            meter: Meter::default(),
        };
        session.seat(client);
        session
    }

    /// With the character in their profile.
    fn seat(&mut self, client: Client) {
        let (character, warnings) =
            self.passport.profile(self.seats.len()).character(&client.content);
        self.seats.push(Seat::new(client, character));
        self.warn(warnings);
    }

    /// Passes on `warnings`, and any that a private server has.
    fn warn(&mut self, mut warnings: Vec<String>) {
        if let Venue::Private(server, _) = &mut self.venue {
            for line in server.log.iter_mut().flat_map(|log| log.drain(..)) {
                tracing::info!("{line}");
            }
            warnings.append(&mut server.warnings);
        }
        for text in warnings.iter() {
            tracing::warn!("{text}");
        }
        self.warnings.append(&mut warnings);
    }

    /// For a game that is about to be closed, while it can still go on. One that is hosted is not tried.
    pub fn try_saving(&mut self) -> Result<()> {
        if let Venue::Private(server, _) = &mut self.venue { server.save_now() } else { Ok(()) }
    }

    /// Saves the world, if this machine keeps one. Nothing that happens afterwards is saved.
    pub fn close(&mut self) -> Result<()> {
        match &mut self.venue {
            Venue::Private(server, _) => {
                let closed = server.close_file();
                self.warn(Vec::new());
                closed
            }
            Venue::Hosted(hosting) => hosting.close(),
            Venue::Remote(_) | Venue::Moving => Ok(()),
        }
    }

    /// The first player's.
    pub fn client(&self) -> &Client {
        &self.seats[0].client
    }

    /// The first player's simulated time, `blend` of the way from the last tick but one to the last.
    pub fn seconds(&self, blend: f32) -> f64 {
        self.seats[0].seconds(blend)
    }

    /// Whether time stands still when this machine's does.
    pub fn is_private(&self) -> bool {
        matches!(self.venue, Venue::Private(..))
    }

    pub fn invitation(&self) -> Option<&Invitation> {
        if let Venue::Hosted(hosting) = &self.venue { Some(&hosting.invitation) } else { None }
    }

    /// Lets others join the game as it is.
    pub fn host(&mut self, address: SocketAddr, password: Option<String>) -> Result<()> {
        let take_server = || match std::mem::replace(&mut self.venue, Venue::Moving) {
            Venue::Private(server, _) => Ok(*server),
            other => {
                self.venue = other;
                bail!("others can join this game already");
            }
        };
        self.venue = Venue::Hosted(Hosting::start(
            address,
            password,
            &self.passport,
            &self.maps.content,
            take_server,
        )?);
        Ok(())
    }

    /// Runs one fixed step. `progress` hears of it if a map loads.
    pub fn tick(&mut self, mut progress: impl FnMut(Loading)) -> Result<()> {
        let started = Instant::now();
        self.fill_seats();
        for seat in self.seats.iter_mut() {
            seat.act(&self.settings);
        }
        let acted = Instant::now();
        if let Venue::Private(server, _) = &mut self.venue {
            let round = server.round();
            server.tick();
            if server.round() != round {
                progress(Loading::Joining);
            }
        }
        self.warn(Vec::new());
        let server_ms = milliseconds(acted.elapsed());
        self.receive()?;
        let troubles = self
            .seats
            .iter_mut()
            .filter_map(|it| self.passport.records.watch(&mut it.client).err());
        let troubles = troubles.map(|it| format!("the best time is not kept: {it:#}")).collect();
        self.warn(troubles);
        self.meter.count(
            server_ms,
            milliseconds(started.elapsed()) - server_ms,
            &self.seats[0].client,
        );
        Ok(())
    }

    /// Only the first player's loss of the server ends the session.
    fn receive(&mut self) -> Result<()> {
        // They rejoin in their order, since a server numbers players of one name as they come.
        let mut may_call = true;
        for (number, seat) in self.seats.iter_mut().enumerate() {
            let received = match &self.venue {
                Venue::Remote(remote) => {
                    seat.receive_or_rejoin(&self.settings, remote, &self.passport, number, may_call)
                }
                Venue::Private(..) | Venue::Hosted(_) | Venue::Moving => {
                    seat.receive(&self.settings)
                }
            };
            may_call &= seat.client.link_state() == LinkState::Connected;
            match received {
                Ok(()) => {}
                Err(error) if number == 0 => return Err(error.context("lost the server")),
                Err(error) => {
                    // A seat's key goes by its place, so none may move up.
                    self.seats.truncate(number);
                    self.give_up_seat(error);
                    break;
                }
            }
        }
        Ok(())
    }

    fn give_up_seat(&mut self, why: anyhow::Error) {
        self.wanted_seats = self.seats.len();
        self.arriving = None;
        self.mishap = Some(why.context("another player cannot play at this machine"));
    }

    pub fn fill_seats(&mut self) {
        self.seats.truncate(self.wanted_seats);
        self.arriving.take_if(|_| self.seats.len() == self.wanted_seats);
        while self.seats.len() < self.wanted_seats {
            match self.next_guest() {
                Ok(Some(client)) => self.seat(client),
                Ok(None) => break,
                Err(error) => self.give_up_seat(error),
            }
        }
    }

    /// `None` while they are on their way.
    fn next_guest(&mut self) -> Result<Option<Client>> {
        let mut joining = match self.arriving.take() {
            Some(joining) => joining,
            None => self.venue.knock(self.seats.len(), &self.passport)?,
        };
        let Some(welcome) = joining.poll()? else {
            self.arriving = Some(joining);
            return Ok(None);
        };
        joining.enter(*welcome, &self.maps).map(Some)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // A panic may have struck in the middle of a tick, and the last save is at least whole.
        if !std::thread::panicking()
            && let Err(error) = self.close()
        {
            tracing::error!("{error:#}");
        }
    }
}

impl Venue {
    /// Whoever sits at the server's own machine is an admin.
    fn knock(&mut self, seat: usize, passport: &Passport) -> Result<Joining> {
        let applicant = |conditions: Conditions| {
            let (near, link) = loopback(conditions);
            (
                Joining(near),
                Applicant { id: passport.local_id(seat), name: passport.name(seat), link },
            )
        };
        Ok(match self {
            Self::Private(server, conditions) => {
                let (joining, applicant) = applicant(*conditions);
                server.admit(Role::Admin, applicant);
                joining
            }
            Self::Hosted(hosting) => {
                let (joining, applicant) = applicant(Conditions::default());
                hosting.admit(applicant);
                joining
            }
            Self::Remote(remote) => {
                remote.dial(passport.player_key(seat)?, passport.name(seat))?.joining
            }
            Self::Moving => bail!("the server has gone"),
        })
    }
}
