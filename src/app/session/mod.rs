//! A game without its picture or sound: the players at this machine, and wherever their server is.

pub mod local_player;
pub mod tick_meter;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};

use super::launch::open_world::open_server;
use super::multiplayer::{
    ConnectAttempt, JoinInstructions, LocalIdentities, RemoteServer, ServerThread,
};
use super::{LaunchOptions, LoadingStep};
use crate::client::{Client, JoiningClient, LinkState, MapCache};
use crate::content::Content;
use crate::net::{IncomingPlayer, LinkConditions, WelcomeMessage, loopback};
use crate::profile::milliseconds;
use crate::server::{PlayerRole, Server, ServerLog};
use crate::settings::Settings;
use local_player::LocalPlayer;
use tick_meter::TickMeter;

const NEW_PLAYER_WARNING: &str = "you are new to this world. It knows players by the `keys` in their data folders, so to be who you were elsewhere, bring that folder";

enum ServerHandle {
    /// It runs a tick for each of the players', and so stops when they do.
    Private(Box<Server>, LinkConditions),
    Hosted(ServerThread),
    Remote(RemoteServer),
    /// Only while a private server is handed to its thread.
    Transferring,
}

pub struct GameSession {
    /// Never empty.
    pub players: Vec<LocalPlayer>,
    /// Players join and leave until there are this many.
    pub wanted_players: usize,
    pending_join: Option<JoiningClient>,
    /// Why the last of them could not join or stay, until somebody takes it.
    pub join_error: Option<anyhow::Error>,
    /// What standard error has been told, and a window should show too.
    pub warnings: Vec<String>,
    server: ServerHandle,
    maps: MapCache,
    pub identities: LocalIdentities,
    pub settings: Settings,
    pub tick_meter: TickMeter,
}

impl GameSession {
    /// On a server of its own, or on the one that `launch` says to join.
    pub fn start(
        launch: &LaunchOptions,
        content: Arc<Content>,
        settings: Settings,
        mut progress: impl FnMut(LoadingStep),
    ) -> Result<Self> {
        let passport = LocalIdentities::new(launch);
        let company = &launch.multiplayer;
        let maps = MapCache::new(content.clone());
        let mut session = if let Some(address) = &company.connect {
            if launch.rules != Default::default() {
                tracing::warn!("a server has its own rules, so `--set rules.*` does nothing here");
            }
            progress(LoadingStep::Connecting);
            let remote = RemoteServer::new(address, company, &passport, &content)?;
            let mut call = remote.connect(passport.player_key(0)?, passport.name(0))?;
            let welcome = call.wait()?;
            progress(LoadingStep::Joining);
            Self::from_connection(call, *welcome, maps, passport, settings)?
        } else {
            progress(LoadingStep::GeneratingWorld);
            if launch.world_choice().is_some() {
                // Without their key they would come as a stranger, and what they then did would be nobody's.
                passport.player_key(0)?;
            }
            let server = open_server(launch, content, ServerLog::default())?;
            let mut venue = ServerHandle::Private(server.into(), company.conditions);
            progress(LoadingStep::Joining);
            let client = venue.connect(0, &passport)?.enter_local(&maps)?;
            if let ServerHandle::Private(server, _) = &mut venue
                && server.is_new_to_played_world(client.id())
            {
                server.log.warn(NEW_PLAYER_WARNING.to_owned());
            }
            Self::new(client, venue, maps, passport, settings)
        };
        session.wanted_players += company.extra_players;
        session.update_player_count();
        Ok(session)
    }

    pub fn from_connection(
        mut call: ConnectAttempt,
        welcome: WelcomeMessage,
        maps: MapCache,
        passport: LocalIdentities,
        settings: Settings,
    ) -> Result<Self> {
        call.pin_key(&passport);
        Ok(Self::new(
            call.joining.enter(welcome, &maps)?,
            ServerHandle::Remote(call.remote),
            maps,
            passport,
            settings,
        ))
    }

    fn new(
        client: Client,
        venue: ServerHandle,
        maps: MapCache,
        passport: LocalIdentities,
        settings: Settings,
    ) -> Self {
        let mut session = Self {
            players: Vec::new(),
            warnings: Vec::new(),
            wanted_players: 1,
            pending_join: None,
            join_error: None,
            server: venue,
            maps,
            identities: passport,
            settings,
            tick_meter: TickMeter::default(),
        };
        session.add_player(client);
        session
    }

    /// With the character in their profile.
    fn add_player(&mut self, client: Client) {
        let (character, warnings) =
            self.identities.profile(self.players.len()).character(&client.content);
        self.players.push(LocalPlayer::new(client, character));
        self.warn(warnings);
    }

    /// Passes on `warnings`, and any that a private server has.
    fn warn(&mut self, mut warnings: Vec<String>) {
        if let ServerHandle::Private(server, _) = &mut self.server {
            self.warnings.append(&mut server.log.player_notices);
        }
        for text in warnings.iter() {
            tracing::warn!("{text}");
        }
        self.warnings.append(&mut warnings);
    }

    /// For a game that is about to be closed, while it can still go on. One that is hosted is not tried.
    pub fn try_saving(&mut self) -> Result<()> {
        if let ServerHandle::Private(server, _) = &mut self.server {
            server.save_now()
        } else {
            Ok(())
        }
    }

    /// Saves the world, if this machine keeps one. Nothing that happens afterwards is saved.
    pub fn close(&mut self) -> Result<()> {
        match &mut self.server {
            ServerHandle::Private(server, _) => {
                let closed = server.close_world_file();
                self.warn(Vec::new());
                closed
            }
            ServerHandle::Hosted(hosting) => hosting.close(),
            ServerHandle::Remote(_) | ServerHandle::Transferring => Ok(()),
        }
    }

    /// The first player's.
    pub fn client(&self) -> &Client {
        &self.players[0].client
    }

    /// The first player's simulated time, `blend` of the way from the last tick but one to the last.
    pub fn seconds(&self, blend: f32) -> f64 {
        self.players[0].seconds(blend)
    }

    /// Whether time stands still when this machine's does.
    pub fn is_private(&self) -> bool {
        matches!(self.server, ServerHandle::Private(..))
    }

    pub fn invitation(&self) -> Option<&JoinInstructions> {
        if let ServerHandle::Hosted(hosting) = &self.server {
            Some(&hosting.join_instructions)
        } else {
            None
        }
    }

    /// Lets others join the game as it is.
    pub fn host(&mut self, address: SocketAddr, password: Option<String>) -> Result<()> {
        let take_server = || match std::mem::replace(&mut self.server, ServerHandle::Transferring) {
            ServerHandle::Private(server, _) => Ok(*server),
            other => {
                self.server = other;
                bail!("others can join this game already");
            }
        };
        self.server = ServerHandle::Hosted(ServerThread::start(
            address,
            password,
            &self.identities,
            &self.maps.content,
            take_server,
        )?);
        Ok(())
    }

    /// Runs one fixed step. `progress` hears of it if a map loads.
    pub fn tick(&mut self, mut progress: impl FnMut(LoadingStep)) -> Result<()> {
        let started = Instant::now();
        self.update_player_count();
        for seat in self.players.iter_mut() {
            seat.send_input(&self.settings);
        }
        let acted = Instant::now();
        if let ServerHandle::Private(server, _) = &mut self.server {
            let round = server.round();
            server.tick();
            if server.round() != round {
                progress(LoadingStep::Joining);
            }
        }
        self.warn(Vec::new());
        let server_ms = milliseconds(acted.elapsed());
        self.receive()?;
        let troubles = self
            .players
            .iter_mut()
            .filter_map(|it| self.identities.records.update(&mut it.client).err());
        let troubles = troubles.map(|it| format!("the best time is not kept: {it:#}")).collect();
        self.warn(troubles);
        self.tick_meter.record_tick(
            server_ms,
            milliseconds(started.elapsed()) - server_ms,
            &self.players[0].client,
        );
        Ok(())
    }

    /// Only the first player's loss of the server ends the session.
    fn receive(&mut self) -> Result<()> {
        // They rejoin in their order, since a server numbers players of one name as they come.
        let mut may_call = true;
        for (number, seat) in self.players.iter_mut().enumerate() {
            let received = match &self.server {
                ServerHandle::Remote(remote) => seat.receive_or_rejoin(
                    &self.settings,
                    remote,
                    &self.identities,
                    number,
                    may_call,
                ),
                ServerHandle::Private(..)
                | ServerHandle::Hosted(_)
                | ServerHandle::Transferring => seat.receive(&self.settings),
            };
            may_call &= seat.client.link_state() == LinkState::Connected;
            match received {
                Ok(()) => {}
                Err(error) if number == 0 => return Err(error.context("lost the server")),
                Err(error) => {
                    // A seat's key goes by its place, so none may move up.
                    self.players.truncate(number);
                    self.abandon_join(error);
                    break;
                }
            }
        }
        Ok(())
    }

    fn abandon_join(&mut self, why: anyhow::Error) {
        self.wanted_players = self.players.len();
        self.pending_join = None;
        self.join_error = Some(why.context("another player cannot play at this machine"));
    }

    pub fn update_player_count(&mut self) {
        self.players.truncate(self.wanted_players);
        self.pending_join.take_if(|_| self.players.len() == self.wanted_players);
        while self.players.len() < self.wanted_players {
            match self.poll_next_join() {
                Ok(Some(client)) => self.add_player(client),
                Ok(None) => break,
                Err(error) => self.abandon_join(error),
            }
        }
    }

    /// `None` while they are on their way.
    fn poll_next_join(&mut self) -> Result<Option<Client>> {
        let mut joining = match self.pending_join.take() {
            Some(joining) => joining,
            None => self.server.connect(self.players.len(), &self.identities)?,
        };
        let Some(welcome) = joining.poll()? else {
            self.pending_join = Some(joining);
            return Ok(None);
        };
        joining.enter(*welcome, &self.maps).map(Some)
    }
}

impl Drop for GameSession {
    fn drop(&mut self) {
        // A panic may have struck in the middle of a tick, and the last save is at least whole.
        if !std::thread::panicking()
            && let Err(error) = self.close()
        {
            tracing::error!("{error:#}");
        }
    }
}

impl ServerHandle {
    /// Whoever sits at the server's own machine is an admin.
    fn connect(&mut self, seat: usize, passport: &LocalIdentities) -> Result<JoiningClient> {
        let applicant = |conditions: LinkConditions| {
            let (near, link) = loopback(conditions);
            (
                JoiningClient(near),
                IncomingPlayer { id: passport.local_id(seat), name: passport.name(seat), link },
            )
        };
        Ok(match self {
            Self::Private(server, conditions) => {
                let (joining, applicant) = applicant(*conditions);
                server.admit(PlayerRole::Admin, applicant);
                joining
            }
            Self::Hosted(hosting) => {
                let (joining, applicant) = applicant(LinkConditions::default());
                hosting.admit(applicant);
                joining
            }
            Self::Remote(remote) => {
                remote.connect(passport.player_key(seat)?, passport.name(seat))?.joining
            }
            Self::Transferring => bail!("the server has gone"),
        })
    }
}
