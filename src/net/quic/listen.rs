use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use quinn::{Connection, Incoming, RecvStream, SendStream};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{Instant, timeout};

use super::greeting::{Hello, LONGEST_HELLO, LONGEST_VERSION, VERSION, secret};
use super::pump::{close, other_version, pump, read_frame, write_frame};
use super::{Worker, socket, tls};
use crate::content::Manifest;
use crate::net::link::{Link, Message, Wire};
use crate::net::{
    Applicant, Fingerprint, Identity, LinkError, MOST_PLAYERS, Parting, ToServer, bounds,
};

/// How many may be on their way in at once, and for how long each.
const MOST_GREETINGS: usize = 2 * MOST_PLAYERS;
const GREETING_TIME: Duration = Duration::from_secs(5);
/// An address earns one wrong password in the first of these, and may save up the second's worth.
const GUESS_TIME: Duration = Duration::from_secs(1);
const SAVED_GUESS_TIME: Duration = Duration::from_secs(20);

/// Where a server listens, and what it asks of those who come.
pub struct Door {
    pub address: SocketAddr,
    pub identity: Identity,
    pub password: Option<String>,
    pub content: Manifest,
}

pub struct Listener {
    /// With the port that was picked, if that was left open.
    pub address: SocketAddr,
    pub key: Fingerprint,
    arrivals: Receiver<Result<Applicant, String>>,
    /// Dropping it stops the worker, so it comes first.
    _stop: oneshot::Sender<()>,
    _worker: Worker,
}

struct Porter {
    door: Door,
    arrivals: Sender<Result<Applicant, String>>,
    greetings: Semaphore,
    /// When each address will have paid off its wrong passwords.
    debts: Mutex<HashMap<IpAddr, Instant>>,
}

impl Listener {
    pub fn open(door: Door) -> Result<Self> {
        let (config, key) = tls::server(&door.identity)?;
        let runtime = Worker::runtime()?;
        let endpoint = runtime
            .block_on(async { socket::endpoint(socket::bind(door.address)?, Some(config)) })
            .with_context(|| {
                format!(
                    "cannot listen on {}; if another server has that port, choose a different one",
                    door.address
                )
            })?;
        let address = endpoint.local_addr()?;
        let (sender, arrivals) = channel();
        let (stop, stopped) = oneshot::channel();
        let greetings = Semaphore::new(MOST_GREETINGS);
        let porter =
            Arc::new(Porter { door, arrivals: sender, greetings, debts: Mutex::default() });
        let worker = Worker::start(runtime, async move {
            let accepting = async {
                while let Some(incoming) = endpoint.accept().await {
                    tokio::spawn(porter.clone().attend(incoming));
                }
            };
            tokio::select! { () = accepting => {}, _ = stopped => {} }
            endpoint.close(0u8.into(), &bounds::encode(&Parting::ShutDown));
        })?;
        Ok(Self {
            address,
            key: key.context("the server's key is unusable")?,
            arrivals,
            _stop: stop,
            _worker: worker,
        })
    }

    /// Those who have come since the last call, or for the log why they were turned away.
    pub fn arrivals(&self) -> impl Iterator<Item = Result<Applicant, String>> {
        self.arrivals.try_iter()
    }
}

impl Porter {
    async fn attend(self: Arc<Self>, incoming: Incoming) {
        // Only an address that can be answered may take up a place.
        if !incoming.remote_address_validated() {
            return drop(incoming.retry());
        }
        let Ok(place) = self.greetings.try_acquire() else { return incoming.refuse() };
        let Ok(Ok(connection)) = timeout(GREETING_TIME, incoming).await else { return };
        let (near, mut far) = Wire::pair();
        let greeted = timeout(GREETING_TIME, self.greet(&connection, near)).await;
        drop(place);
        match greeted.unwrap_or(Err(LinkError::Silence)) {
            Ok(streams) => {
                let error = pump(&connection, streams, &mut far, ToServer::LONGEST).await;
                let ending = close(&connection, error);
                far.status.ending.get_or_init(|| ending);
            }
            Err(error) => {
                let why = match close(&connection, error) {
                    LinkError::Version { theirs, ours } => {
                        format!("it runs {theirs}, and this server {ours}")
                    }
                    other => other.to_string(),
                };
                self.arrivals
                    .send(Err(format!("turned away {}: {why}", connection.remote_address())))
                    .ok();
            }
        }
    }

    async fn greet(
        &self,
        connection: &Connection,
        wire: Wire,
    ) -> Result<(SendStream, RecvStream), LinkError> {
        let mut streams = connection.accept_bi().await.map_err(LinkError::network)?;
        let version = read_frame(&mut streams.1, LONGEST_VERSION).await?;
        if version != VERSION.as_bytes() {
            return Err(other_version(&version));
        }
        let hello: Hello = bounds::decode(&read_frame(&mut streams.1, LONGEST_HELLO).await?)?;
        let secret = secret(connection)?;
        let id = self.limit_guesses(connection.remote_address().ip(), || {
            hello.check(self.door.password.as_deref(), &secret)
        })?;
        if hello.content != self.door.content.digest() {
            write_frame(&mut streams.0, &bounds::encode(&self.door.content)).await?;
            connection.closed().await;
            return Err(Parting::OtherContent.into());
        }
        write_frame(&mut streams.0, &[]).await?;
        let mut applicant = Applicant { id, name: hello.name, link: Link::over(wire, true) };
        applicant.link.address = Some(connection.remote_address().ip().to_canonical());
        self.arrivals.send(Ok(applicant)).map_err(|_| Parting::ShutDown)?;
        Ok(streams)
    }

    fn limit_guesses<T>(
        &self,
        from: IpAddr,
        check: impl FnOnce() -> Result<T, Parting>,
    ) -> Result<T, Parting> {
        let mut debts = self.debts.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        debts.retain(|_, paid_at| *paid_at > now);
        if debts.get(&from).is_some_and(|paid_at| *paid_at > now + SAVED_GUESS_TIME) {
            return Err(Parting::TooManyTries);
        }
        check().inspect_err(|why| {
            if *why == Parting::WrongPassword {
                *debts.entry(from).or_insert(now) += GUESS_TIME;
            }
        })
    }
}
