use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use quinn::{Connection, Incoming, RecvStream, SendStream};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{Instant, timeout};

use super::handshake::{ClientHello, MAX_HELLO_BYTES, MAX_VERSION_BYTES, VERSION, export_secret};
use super::pump::{close, pump, read_frame, version_mismatch, write_frame};
use super::{NetworkThread, socket, tls};
use crate::content::ContentManifest;
use crate::net::link::{NetLink, NetMessage, PacketPipe};
use crate::net::{
    ClientMessage, DisconnectReason, IdentityKey, IncomingPlayer, KeyFingerprint, LinkError,
    MAX_PLAYERS, codec,
};

/// How many may be on their way in at once, and for how long each.
const MAX_HANDSHAKES: usize = 2 * MAX_PLAYERS;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// An address earns one wrong password in the first of these, and may save up the second's worth.
const GUESS_INTERVAL: Duration = Duration::from_secs(1);
const GUESS_BURST: Duration = Duration::from_secs(20);

/// Where a server listens, and what it asks of those who come.
pub struct ListenConfig {
    pub address: SocketAddr,
    pub identity: IdentityKey,
    pub password: Option<String>,
    pub content: ContentManifest,
}

pub struct QuicListener {
    /// With the port that was picked, if that was left open.
    pub address: SocketAddr,
    pub key: KeyFingerprint,
    arrivals: Receiver<Result<IncomingPlayer, String>>,
    /// Dropping it stops the worker, so it comes first.
    _stop: oneshot::Sender<()>,
    _thread: NetworkThread,
}

struct ConnectionAcceptor {
    config: ListenConfig,
    arrivals: Sender<Result<IncomingPlayer, String>>,
    handshake_permits: Semaphore,
    /// When each address will have paid off its wrong passwords.
    guess_debts: Mutex<HashMap<IpAddr, Instant>>,
}

impl QuicListener {
    pub fn open(door: ListenConfig) -> Result<Self> {
        let (config, key) = tls::server_config(&door.identity)?;
        let runtime = NetworkThread::runtime()?;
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
        let greetings = Semaphore::new(MAX_HANDSHAKES);
        let porter = Arc::new(ConnectionAcceptor {
            config: door,
            arrivals: sender,
            handshake_permits: greetings,
            guess_debts: Mutex::default(),
        });
        let worker = NetworkThread::start(runtime, async move {
            let accepting = async {
                while let Some(incoming) = endpoint.accept().await {
                    tokio::spawn(porter.clone().serve_connection(incoming));
                }
            };
            tokio::select! { () = accepting => {}, _ = stopped => {} }
            endpoint.close(0u8.into(), &codec::encode(&DisconnectReason::ShutDown));
        })?;
        Ok(Self {
            address,
            key: key.context("the server's key is unusable")?,
            arrivals,
            _stop: stop,
            _thread: worker,
        })
    }

    /// Those who have come since the last call, or for the log why they were turned away.
    pub fn arrivals(&self) -> impl Iterator<Item = Result<IncomingPlayer, String>> {
        self.arrivals.try_iter()
    }
}

impl ConnectionAcceptor {
    async fn serve_connection(self: Arc<Self>, incoming: Incoming) {
        // Only an address that can be answered may take up a place.
        if !incoming.remote_address_validated() {
            return drop(incoming.retry());
        }
        let Ok(place) = self.handshake_permits.try_acquire() else { return incoming.refuse() };
        let Ok(Ok(connection)) = timeout(HANDSHAKE_TIMEOUT, incoming).await else { return };
        let (near, mut far) = PacketPipe::pair();
        let greeted = timeout(HANDSHAKE_TIMEOUT, self.handshake(&connection, near)).await;
        drop(place);
        match greeted.unwrap_or(Err(LinkError::TimedOut)) {
            Ok(streams) => {
                let error = pump(&connection, streams, &mut far, ClientMessage::MAX_BYTES).await;
                let ending = close(&connection, error);
                far.status.close_reason.get_or_init(|| ending);
            }
            Err(error) => {
                let why = match close(&connection, error) {
                    LinkError::VersionMismatch { theirs, ours } => {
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

    async fn handshake(
        &self,
        connection: &Connection,
        wire: PacketPipe,
    ) -> Result<(SendStream, RecvStream), LinkError> {
        let mut streams = connection.accept_bi().await.map_err(LinkError::network)?;
        let version = read_frame(&mut streams.1, MAX_VERSION_BYTES).await?;
        if version != VERSION.as_bytes() {
            return Err(version_mismatch(&version));
        }
        let hello: ClientHello =
            codec::decode(&read_frame(&mut streams.1, MAX_HELLO_BYTES).await?)?;
        let secret = export_secret(connection)?;
        let id = self.limit_guesses(connection.remote_address().ip(), || {
            hello.verify(self.config.password.as_deref(), &secret)
        })?;
        if hello.content_digest != self.config.content.digest() {
            write_frame(&mut streams.0, &codec::encode(&self.config.content)).await?;
            connection.closed().await;
            return Err(DisconnectReason::ContentMismatch.into());
        }
        write_frame(&mut streams.0, &[]).await?;
        let mut applicant = IncomingPlayer { id, name: hello.name, link: NetLink::new(wire, true) };
        applicant.link.address = Some(connection.remote_address().ip().to_canonical());
        self.arrivals.send(Ok(applicant)).map_err(|_| DisconnectReason::ShutDown)?;
        Ok(streams)
    }

    fn limit_guesses<T>(
        &self,
        from: IpAddr,
        check: impl FnOnce() -> Result<T, DisconnectReason>,
    ) -> Result<T, DisconnectReason> {
        let mut debts = self.guess_debts.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        debts.retain(|_, paid_at| *paid_at > now);
        if debts.get(&from).is_some_and(|paid_at| *paid_at > now + GUESS_BURST) {
            return Err(DisconnectReason::TooManyTries);
        }
        check().inspect_err(|why| {
            if *why == DisconnectReason::WrongPassword {
                *debts.entry(from).or_insert(now) += GUESS_INTERVAL;
            }
        })
    }
}
