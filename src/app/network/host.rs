//! A server that others can join, on a thread of its own, so that a blocked window stalls nobody.

use std::collections::VecDeque;
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Passport;
use crate::app::logging::SERVER;
use crate::base::{FixedStep, PlayerId, TICK_SECONDS, TICKS_PER_SECOND};
use crate::content::Content;
use crate::net::{Applicant, Door, Fingerprint, Listener};
use crate::profile::milliseconds;
use crate::server::{Role, Server};

/// Whole ticks in real time.
pub struct Metronome {
    step: FixedStep,
    last: Instant,
}

impl Metronome {
    pub fn start() -> Self {
        Self { step: FixedStep::default(), last: Instant::now() }
    }

    /// Sleeps until the next tick, and returns how many are due.
    pub fn wait(&mut self) -> u32 {
        let pause = Duration::from_secs_f32((1.0 - self.step.blend()) * TICK_SECONDS);
        std::thread::sleep(pause.saturating_sub(self.last.elapsed()));
        let now = Instant::now();
        self.step.advance((now - std::mem::replace(&mut self.last, now)).as_secs_f64())
    }
}

pub fn listen(
    address: SocketAddr,
    password: Option<String>,
    passport: &Passport,
    content: &Content,
) -> Result<Listener> {
    let password = password.filter(|password| !password.is_empty());
    Listener::open(Door {
        address,
        identity: passport.server_key()?,
        password,
        content: content.manifest.clone(),
    })
}

/// Runs `server` for as long as `attend` says to. That gets a turn before each tick, with the
/// milliseconds that the last minute's ticks took.
pub fn keep_open(
    mut server: Server,
    listener: Listener,
    admins: &[PlayerId],
    mut attend: impl FnMut(&mut Server, &VecDeque<f32>) -> bool,
) -> Result<()> {
    let mut metronome = Metronome::start();
    let mut ticks = VecDeque::new();
    server.log.get_or_insert_default();
    while attend(&mut server, &ticks) {
        for arrival in listener.arrivals() {
            let role =
                |it: &Applicant| if admins.contains(&it.id) { Role::Admin } else { Role::Guest };
            match arrival {
                Ok(applicant) => server.admit(role(&applicant), applicant),
                Err(why) => tracing::info!(target: SERVER, "{why}"),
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
    let closed = server.close_file();
    drain_log(&mut server);
    // Its links must say why they close before the socket does.
    drop(server);
    closed
}

fn drain_log(server: &mut Server) {
    for line in server.log.iter_mut().flat_map(|log| log.drain(..)) {
        tracing::info!(target: SERVER, "{line}");
    }
    for warning in server.warnings.drain(..) {
        tracing::warn!(target: SERVER, "{warning}");
    }
}

/// What friends need to know.
#[derive(Clone, Debug, PartialEq)]
pub struct Invitation {
    /// On this machine's own networks, the likeliest first.
    pub addresses: Vec<SocketAddr>,
    pub port: u16,
    pub key: Fingerprint,
}

impl Invitation {
    pub fn to(listener: &Listener) -> Self {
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

impl fmt::Display for Invitation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let addresses: Vec<String> = self.addresses.iter().map(ToString::to_string).collect();
        writeln!(out, "nearby players join at {}", addresses.join(" or "))?;
        writeln!(out, "for others, forward UDP port {} to this machine", self.port)?;
        write!(out, "this server's key is {}", self.key)
    }
}

pub struct Hosting {
    pub invitation: Invitation,
    /// For players at this machine. The thread ends when it is shut.
    side_door: Option<Sender<Applicant>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Hosting {
    /// `take_server` is called only once the port is open, so that a failure leaves the game as it was.
    pub fn start(
        address: SocketAddr,
        password: Option<String>,
        passport: &Passport,
        content: &Content,
        take_server: impl FnOnce() -> Result<Server>,
    ) -> Result<Self> {
        let listener = listen(address, password, passport, content)?;
        tracing::info!("listening on {}\n{}", listener.address, Invitation::to(&listener));
        let invitation = Invitation::to(&listener);
        let server = take_server()?;
        let (side_door, locals) = channel();
        let attend = move |server: &mut Server, _: &VecDeque<f32>| {
            let local = locals.try_recv().map(|applicant| server.admit(Role::Admin, applicant));
            local != Err(TryRecvError::Disconnected)
        };
        let thread = std::thread::Builder::new()
            .name("server".to_owned())
            .spawn(move || keep_open(server, listener, &[], attend))?;
        Ok(Self { invitation, side_door: Some(side_door), thread: Some(thread) })
    }

    pub fn admit(&self, applicant: Applicant) {
        // If the thread has gone, the applicant's link says so.
        if let Some(door) = &self.side_door {
            door.send(applicant).ok();
        }
    }

    /// Waits for the server to save and stop.
    pub fn close(&mut self) -> Result<()> {
        self.side_door = None;
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }
}
