//! A server that others can join, on a thread of its own, so that a blocked window stalls nobody.

use std::collections::VecDeque;
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::LocalIdentities;
use crate::app::diagnostics::logging::SERVER_TARGET;
use crate::base::{FixedTimestep, PlayerId, TICK_SECONDS, TICKS_PER_SECOND};
use crate::content::Content;
use crate::net::{IncomingPlayer, KeyFingerprint, ListenConfig, QuicListener};
use crate::profile::milliseconds;
use crate::server::{PlayerRole, Server};

/// Whole ticks in real time.
pub struct TickTimer {
    step: FixedTimestep,
    last: Instant,
}

impl TickTimer {
    pub fn start() -> Self {
        Self { step: FixedTimestep::default(), last: Instant::now() }
    }

    /// Sleeps until the next tick, and returns how many are due.
    pub fn wait(&mut self) -> u32 {
        let pause = Duration::from_secs_f32((1.0 - self.step.interpolation_alpha()) * TICK_SECONDS);
        std::thread::sleep(pause.saturating_sub(self.last.elapsed()));
        let now = Instant::now();
        self.step.advance((now - std::mem::replace(&mut self.last, now)).as_secs_f64())
    }
}

pub fn listen(
    address: SocketAddr,
    password: Option<String>,
    passport: &LocalIdentities,
    content: &Content,
) -> Result<QuicListener> {
    let password = password.filter(|password| !password.is_empty());
    QuicListener::open(ListenConfig {
        address,
        identity: passport.server_key()?,
        password,
        content: content.manifest.clone(),
    })
}

/// Runs `server` for as long as `attend` says to. That gets a turn before each tick, with the
/// milliseconds that the last minute's ticks took.
pub fn run_server_loop(
    mut server: Server,
    listener: QuicListener,
    admins: &[PlayerId],
    mut attend: impl FnMut(&mut Server, &VecDeque<f32>) -> bool,
) -> Result<()> {
    let mut metronome = TickTimer::start();
    let mut ticks = VecDeque::new();
    server.log.get_or_insert_default();
    while attend(&mut server, &ticks) {
        for arrival in listener.arrivals() {
            let role = |it: &IncomingPlayer| {
                if admins.contains(&it.id) { PlayerRole::Admin } else { PlayerRole::Guest }
            };
            match arrival {
                Ok(applicant) => server.admit(role(&applicant), applicant),
                Err(why) => tracing::info!(target: SERVER_TARGET, "{why}"),
            }
        }
        for _ in 0..metronome.wait() {
            let started = Instant::now();
            server.tick();
            ticks.truncate(60 * TICKS_PER_SECOND as usize);
            ticks.push_front(milliseconds(started.elapsed()));
        }
        drain_log(&mut server);
    }
    let closed = server.close_world_file();
    drain_log(&mut server);
    // Its links must say why they close before the socket does.
    drop(server);
    closed
}

fn drain_log(server: &mut Server) {
    for line in server.log.iter_mut().flat_map(|log| log.drain(..)) {
        tracing::info!(target: SERVER_TARGET, "{line}");
    }
    for warning in server.warnings.drain(..) {
        tracing::warn!(target: SERVER_TARGET, "{warning}");
    }
}

/// What friends need to know.
#[derive(Clone, Debug, PartialEq)]
pub struct JoinInstructions {
    /// On this machine's own networks, the likeliest first.
    pub addresses: Vec<SocketAddr>,
    pub port: u16,
    pub key: KeyFingerprint,
}

impl JoinInstructions {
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

impl fmt::Display for JoinInstructions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let addresses: Vec<String> = self.addresses.iter().map(ToString::to_string).collect();
        writeln!(out, "nearby players join at {}", addresses.join(" or "))?;
        writeln!(out, "for others, forward UDP port {} to this machine", self.port)?;
        write!(out, "this server's key is {}", self.key)
    }
}

pub struct ServerThread {
    pub join_instructions: JoinInstructions,
    /// For players at this machine. The thread ends when it is shut.
    local_joins: Option<Sender<IncomingPlayer>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl ServerThread {
    /// `take_server` is called only once the port is open, so that a failure leaves the game as it was.
    pub fn start(
        address: SocketAddr,
        password: Option<String>,
        passport: &LocalIdentities,
        content: &Content,
        take_server: impl FnOnce() -> Result<Server>,
    ) -> Result<Self> {
        let listener = listen(address, password, passport, content)?;
        tracing::info!(
            "listening on {}\n{}",
            listener.address,
            JoinInstructions::for_listener(&listener)
        );
        let invitation = JoinInstructions::for_listener(&listener);
        let server = take_server()?;
        let (side_door, locals) = channel();
        let attend = move |server: &mut Server, _: &VecDeque<f32>| {
            let local =
                locals.try_recv().map(|applicant| server.admit(PlayerRole::Admin, applicant));
            local != Err(TryRecvError::Disconnected)
        };
        let thread = std::thread::Builder::new()
            .name("server".to_owned())
            .spawn(move || run_server_loop(server, listener, &[], attend))?;
        Ok(Self {
            join_instructions: invitation,
            local_joins: Some(side_door),
            thread: Some(thread),
        })
    }

    pub fn admit(&self, applicant: IncomingPlayer) {
        // If the thread has gone, the applicant's link says so.
        if let Some(door) = &self.local_joins {
            door.send(applicant).ok();
        }
    }

    /// Waits for the server to save and stop.
    pub fn close(&mut self) -> Result<()> {
        self.local_joins = None;
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }
}
