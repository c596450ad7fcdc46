//! Running a server that others can join, in real time.

use std::collections::VecDeque;
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::LocalIdentities;
use crate::base::trace;
use crate::base::{FixedTimestep, PlayerId, TICK_SECONDS, TICKS_PER_SECOND};
use crate::content::Content;
use crate::net::{IncomingPlayer, KeyFingerprint, ListenConfig, QuicListener};
use crate::profile::milliseconds;
use crate::server::{PlayerRole, Server};

/// The server loop keeps the durations of about this many ticks.
const TICK_HISTORY_LENGTH: usize = 60 * TICKS_PER_SECOND as usize;

/// Paces a loop at the tick rate, in real time.
pub struct TickPacer {
    step: FixedTimestep,
    last: Instant,
}

impl TickPacer {
    pub fn start() -> Self {
        Self { step: FixedTimestep::default(), last: Instant::now() }
    }

    /// Sleeps until the next tick, and returns how many are due.
    pub fn wait(&mut self) -> u32 {
        let pause = Duration::from_secs_f32((1.0 - self.step.interpolation_alpha()) * TICK_SECONDS);
        std::thread::sleep(pause.saturating_sub(self.last.elapsed()));
        let now = Instant::now();
        let elapsed = now - self.last;
        self.last = now;
        self.step.advance(elapsed.as_secs_f64())
    }
}

/// Opens the server's port. An empty password is no password.
pub fn listen(
    address: SocketAddr,
    password: Option<String>,
    identities: &LocalIdentities,
    content: &Content,
) -> Result<QuicListener> {
    let password = password.filter(|password| !password.is_empty());
    QuicListener::open(ListenConfig {
        address,
        identity: identities.server_key()?,
        password,
        content: content.manifest.clone(),
    })
}

/// Runs `server` until `before_tick` returns false, and then saves its world. `before_tick` is given
/// the durations of the last minute's ticks, in milliseconds.
pub fn run_server_loop(
    mut server: Server,
    listener: QuicListener,
    admins: &[PlayerId],
    mut before_tick: impl FnMut(&mut Server, &VecDeque<f32>) -> bool,
) -> Result<()> {
    let mut timer = TickPacer::start();
    let mut tick_times = VecDeque::new();
    server.log.is_public = true;
    while before_tick(&mut server, &tick_times) {
        for arrival in listener.arrivals() {
            match arrival {
                Ok(player) if admins.contains(&player.id) => {
                    server.admit(PlayerRole::Admin, player)
                }
                Ok(player) => server.admit(PlayerRole::Guest, player),
                Err(reason) => server.log.info(reason),
            }
        }
        for _ in 0..timer.wait() {
            let started = Instant::now();
            server.tick();
            tick_times.truncate(TICK_HISTORY_LENGTH);
            tick_times.push_front(milliseconds(started.elapsed()));
        }
    }
    let closed = server.close_world_file();
    // The server's links must send their disconnect reasons before the listener closes the socket.
    drop(server);
    closed
}

/// What other players need to know to join this server.
#[derive(Clone, Debug, PartialEq)]
pub struct ServerJoinDetails {
    /// The server's addresses on this machine's own networks, the likeliest to work first.
    pub addresses: Vec<SocketAddr>,
    pub port: u16,
    pub key: KeyFingerprint,
}

impl ServerJoinDetails {
    pub fn for_listener(listener: &QuicListener) -> Self {
        let bound = listener.address.ip();
        let port = listener.address.port();
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        let all = interfaces
            .iter()
            .map(if_addrs::Interface::ip)
            .filter(|ip| ip.is_ipv4() || bound.is_ipv6());
        let mut ips: Vec<IpAddr> = if bound.is_unspecified() { all.collect() } else { vec![bound] };
        ips.sort_by_key(|ip| {
            (ip.is_loopback(), ip.is_ipv6(), !ip.to_string().starts_with("192.168."))
        });
        Self {
            addresses: ips.into_iter().map(|ip| (ip, port).into()).collect(),
            port,
            key: listener.key,
        }
    }
}

impl fmt::Display for ServerJoinDetails {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let addresses: Vec<String> = self.addresses.iter().map(ToString::to_string).collect();
        writeln!(out, "nearby players join at {}", addresses.join(" or "))?;
        writeln!(out, "for others, forward UDP port {} to this machine", self.port)?;
        write!(out, "this server's key is {}", self.key)
    }
}

/// A listen server. It has its own thread, so that a blocked window stalls no other player.
pub struct ServerThread {
    pub join_instructions: ServerJoinDetails,
    /// Players at this machine join through this channel. The thread ends when it is dropped.
    local_joins: Option<Sender<IncomingPlayer>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl ServerThread {
    /// `take_server` is called only once the port is open, so that a failure leaves the game as it was.
    pub fn start(
        address: SocketAddr,
        password: Option<String>,
        identities: &LocalIdentities,
        content: &Content,
        take_server: impl FnOnce() -> Result<Server>,
    ) -> Result<Self> {
        let listener = listen(address, password, identities, content)?;
        let join_instructions = ServerJoinDetails::for_listener(&listener);
        tracing::info!("listening on {}\n{join_instructions}", listener.address);
        let server = take_server()?;
        let (sender, receiver) = channel();
        let before_tick = move |server: &mut Server, _: &VecDeque<f32>| match receiver.try_recv() {
            Ok(player) => {
                server.admit(PlayerRole::Admin, player);
                true
            }
            Err(TryRecvError::Empty) => true,
            Err(TryRecvError::Disconnected) => false,
        };
        let thread =
            trace::spawn("server", move || run_server_loop(server, listener, &[], before_tick))?;
        Ok(Self { join_instructions, local_joins: Some(sender), thread: Some(thread) })
    }

    /// Admits a player at this machine, as an admin.
    pub fn admit(&self, player: IncomingPlayer) {
        // If the thread has ended, the player's link reports the disconnection.
        if let Some(sender) = &self.local_joins {
            sender.send(player).ok();
        }
    }

    /// Waits for the server to save and stop.
    pub fn close(&mut self) -> Result<()> {
        self.local_joins = None;
        let Some(thread) = self.thread.take() else { return Ok(()) };
        // A panic on the thread has been reported by the panic hook.
        thread.join().unwrap_or(Ok(()))
    }
}
