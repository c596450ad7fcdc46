//! A game without its picture or sound: the local players, and a handle to their server.
//!
//! A "seat" is a local player's index, from 0, which also decides their key and their profile.

pub mod local_player;
mod notices;
mod server_handle;
pub mod tick_meter;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};

use super::launch::open_world::open_server;
use super::multiplayer::{
    ConnectAttempt, LocalIdentities, RemoteServer, ServerJoinDetails, ServerThread,
};
use super::{LaunchOptions, LoadingStep};
use crate::base::trace::{self, SpanKind};
use crate::client::{Client, JoiningClient, LinkState, MapCache};
use crate::content::Content;
use crate::net::WelcomeMessage;
use crate::profile::milliseconds;
use crate::server::ServerLog;
use crate::settings::Settings;
use crate::sim::Permission;
use local_player::LocalPlayer;
pub use notices::NoticeQueue;
use server_handle::ServerHandle;
use tick_meter::TickMeter;

const NEW_PLAYER_WARNING: &str = "you are new to this world. It knows players by the `keys` in their data folders, so to be who you were elsewhere, bring that folder";

pub struct GameSession {
    /// There is always at least one player.
    pub players: Vec<LocalPlayer>,
    /// Players join and leave until there are this many.
    pub wanted_players: usize,
    pending_join: Option<JoiningClient>,
    /// Why a local player could not join or stay. A waiting script or the window takes it.
    pub join_error: Option<anyhow::Error>,
    notices: NoticeQueue,
    server: ServerHandle,
    maps: MapCache,
    pub identities: LocalIdentities,
    pub settings: Settings,
    pub tick_meter: TickMeter,
}

impl GameSession {
    /// Starts a private server and joins it, or else joins the one that `launch` names.
    pub fn start(
        launch: &LaunchOptions,
        content: Arc<Content>,
        settings: Settings,
        notices: NoticeQueue,
        mut progress: impl FnMut(LoadingStep),
    ) -> Result<Self> {
        let identities = LocalIdentities::new(launch);
        let multiplayer = &launch.multiplayer;
        let maps = MapCache::new(content.clone());
        let mut session = if let Some(address) = &multiplayer.connect {
            if launch.rules != Default::default() {
                tracing::warn!("a server has its own rules, so `--set rules.*` does nothing here");
            }
            progress(LoadingStep::Connecting);
            let remote = RemoteServer::new(address, multiplayer, &identities, &content)?;
            let mut attempt = remote.connect(identities.player_key(0)?, identities.name(0))?;
            let welcome = attempt.wait()?;
            progress(LoadingStep::Joining);
            Self::from_connection(attempt, *welcome, maps, identities, settings, notices)?
        } else {
            progress(LoadingStep::GeneratingWorld);
            if launch.world_choice().is_some() {
                // Without their key the player would join as a stranger, and lose what they then did.
                identities.player_key(0)?;
            }
            let server = open_server(launch, content, ServerLog::default())?;
            let mut handle = ServerHandle::Private(server.into(), multiplayer.conditions);
            progress(LoadingStep::Joining);
            let client = handle.connect(0, &identities)?.enter_local(&maps)?;
            if let ServerHandle::Private(server, _) = &mut handle
                && server.is_new_to_played_world(client.id())
            {
                server.log.warn(NEW_PLAYER_WARNING.to_owned());
            }
            Self::new(client, handle, maps, identities, settings, notices)
        };
        session.wanted_players += multiplayer.extra_players;
        session.update_player_count();
        Ok(session)
    }

    pub fn from_connection(
        mut attempt: ConnectAttempt,
        welcome: WelcomeMessage,
        maps: MapCache,
        identities: LocalIdentities,
        settings: Settings,
        notices: NoticeQueue,
    ) -> Result<Self> {
        attempt.pin_key(&identities);
        let client = attempt.joining.enter(welcome, &maps)?;
        let server = ServerHandle::Remote(attempt.remote);
        Ok(Self::new(client, server, maps, identities, settings, notices))
    }

    fn new(
        client: Client,
        server: ServerHandle,
        maps: MapCache,
        identities: LocalIdentities,
        settings: Settings,
        notices: NoticeQueue,
    ) -> Self {
        let mut session = Self {
            players: Vec::new(),
            notices,
            wanted_players: 1,
            pending_join: None,
            join_error: None,
            server,
            maps,
            identities,
            settings,
            tick_meter: TickMeter::default(),
        };
        session.add_player(client);
        session
    }

    /// Adds a local player, with the character that their profile holds.
    fn add_player(&mut self, client: Client) {
        let (character, warnings) =
            self.identities.profile(self.players.len()).character(&client.content);
        self.players.push(LocalPlayer::new(client, character));
        for warning in warnings {
            self.notices.warn(warning);
        }
        self.show_server_notices();
    }

    fn show_server_notices(&mut self) {
        for warning in self.server.take_notices() {
            self.notices.show_warning(warning);
        }
    }

    /// Saves a private server's world while the game can still go on. A hosted one is not tried.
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
            ServerHandle::Private(server, _) => server.close_world_file(),
            ServerHandle::Hosted(hosting) => hosting.close(),
            ServerHandle::Remote(_) | ServerHandle::Transferring => Ok(()),
        }
    }

    /// Returns the first player's client.
    pub fn client(&self) -> &Client {
        &self.players[0].client
    }

    /// Returns the first player's simulated time, `blend` of the way between the last two ticks.
    pub fn seconds(&self, blend: f32) -> f64 {
        self.players[0].seconds(blend)
    }

    /// Returns whether the server ticks in this game loop, and so can be paused.
    pub fn is_private(&self) -> bool {
        matches!(self.server, ServerHandle::Private(..))
    }

    /// Debug views would show what the dark hides, so with others in the game they need a permission.
    pub fn may_use_debug_views(&self) -> bool {
        self.is_private() || self.client().permissions().has(Permission::SpectatorStats)
    }

    pub fn join_instructions(&self) -> Option<&ServerJoinDetails> {
        if let ServerHandle::Hosted(hosting) = &self.server {
            Some(&hosting.join_instructions)
        } else {
            None
        }
    }

    /// Moves the private server to a thread, where others can join it.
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

    /// Runs one fixed step. `progress` is called if a map loads.
    pub fn tick(&mut self, mut progress: impl FnMut(LoadingStep)) -> Result<()> {
        let _span = trace::span(SpanKind::Tick);
        let started = Instant::now();
        self.update_player_count();
        for player in &mut self.players {
            player.send_input(&self.settings);
        }
        let server_started = Instant::now();
        if let ServerHandle::Private(server, _) = &mut self.server {
            let round = server.round();
            server.tick();
            if server.round() != round {
                progress(LoadingStep::Joining);
            }
        }
        self.show_server_notices();
        let server_ms = milliseconds(server_started.elapsed());
        self.receive()?;
        for player in &mut self.players {
            let scores = self.identities.best_scores.update(&mut player.client);
            if let Err(error) = self.identities.best_times.update(&mut player.client).and(scores) {
                self.notices.warn(format!("the best time is not kept: {error:#}"));
            }
        }
        self.tick_meter.record_tick(
            server_ms,
            milliseconds(started.elapsed()) - server_ms,
            &self.players[0].client,
        );
        Ok(())
    }

    /// Only the first player's loss of the server ends the session.
    fn receive(&mut self) -> Result<()> {
        // Players rejoin in their order, since a server numbers those of one name as they come.
        let mut may_rejoin = true;
        for (seat, player) in self.players.iter_mut().enumerate() {
            let received = if let ServerHandle::Remote(remote) = &self.server {
                player.receive_or_rejoin(&self.settings, remote, &self.identities, seat, may_rejoin)
            } else {
                player.receive(&self.settings)
            };
            may_rejoin &= player.client.link_state() == LinkState::Connected;
            match received {
                Ok(()) => {}
                Err(error) if seat == 0 => return Err(error.context("lost the server")),
                Err(error) => {
                    // A player's key goes by their seat, so those after them leave too.
                    self.players.truncate(seat);
                    self.abandon_join(error);
                    break;
                }
            }
        }
        Ok(())
    }

    fn abandon_join(&mut self, error: anyhow::Error) {
        self.wanted_players = self.players.len();
        self.pending_join = None;
        self.join_error = Some(error.context("another player cannot play at this machine"));
    }

    /// Drops or joins local players, towards `wanted_players`.
    pub fn update_player_count(&mut self) {
        self.players.truncate(self.wanted_players);
        if self.players.len() == self.wanted_players {
            self.pending_join = None;
        }
        while self.players.len() < self.wanted_players {
            match self.poll_next_join() {
                Ok(Some(client)) => self.add_player(client),
                Ok(None) => break,
                Err(error) => self.abandon_join(error),
            }
        }
    }

    /// Returns `None` while the next player is still connecting.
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
