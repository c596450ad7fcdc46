//! The server's side: accepts connections, runs their handshakes, and hands the players over.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use quinn::{Connection, Incoming, RecvStream, SendStream};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{Instant, timeout};

use super::close::{CLOSE_WITH_REASON, close};
use super::handshake::{
    ClientHello, MAX_HELLO_BYTES, MAX_VERSION_BYTES, VERSION, export_secret, version_mismatch,
};
use super::pump::{pump, read_frame, write_frame};
use super::{socket, tls};
use crate::content::ContentManifest;
use crate::net::message::NetMessage;
use crate::net::packet::PacketPipe;
use crate::net::thread::NetworkThread;
use crate::net::{
    ClientMessage, DisconnectReason, IdentityKey, IncomingPlayer, KeyFingerprint, LinkError,
    LinkToClient, MAX_PLAYERS, codec,
};

/// At most this many handshakes run at once.
const MAX_HANDSHAKES: usize = 2 * MAX_PLAYERS;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// Each wrong password puts its address in debt for this long.
const GUESS_INTERVAL: Duration = Duration::from_secs(1);
/// An address that owes more than this is refused without a check of its password.
const GUESS_BURST: Duration = Duration::from_secs(20);

/// The address that a server listens on, and the password and content that clients must match.
pub struct ListenConfig {
    pub address: SocketAddr,
    pub identity: IdentityKey,
    pub password: Option<String>,
    pub content: ContentManifest,
}

pub struct QuicListener {
    /// The bound address. If port 0 was asked for, this has the port that the system picked.
    pub address: SocketAddr,
    pub key: KeyFingerprint,
    arrivals: Receiver<Result<IncomingPlayer, String>>,
    /// Dropping this sender stops the thread, so it must be declared before the thread.
    _stop: oneshot::Sender<()>,
    _thread: NetworkThread,
}

/// The state that the network thread's connection tasks share.
struct ConnectionAcceptor {
    config: ListenConfig,
    arrivals: Sender<Result<IncomingPlayer, String>>,
    handshake_permits: Semaphore,
    /// When each address will have paid off its wrong passwords.
    guess_debts: Mutex<HashMap<IpAddr, Instant>>,
}

impl QuicListener {
    pub fn open(config: ListenConfig) -> Result<Self> {
        let (tls_config, key) = tls::server_config(&config.identity)?;
        let runtime = NetworkThread::runtime()?;
        let endpoint = runtime
            .block_on(async { socket::endpoint(socket::bind(config.address)?, Some(tls_config)) })
            .with_context(|| {
                format!(
                    "cannot listen on {}; if another server has that port, choose a different one",
                    config.address
                )
            })?;
        let address = endpoint.local_addr()?;
        let (sender, arrivals) = channel();
        let (stop, stopped) = oneshot::channel();
        let acceptor = Arc::new(ConnectionAcceptor {
            config,
            arrivals: sender,
            handshake_permits: Semaphore::new(MAX_HANDSHAKES),
            guess_debts: Mutex::default(),
        });
        let thread = NetworkThread::start(runtime, async move {
            let accepting = async {
                while let Some(incoming) = endpoint.accept().await {
                    tokio::spawn(acceptor.clone().serve_connection(incoming));
                }
            };
            tokio::select! { () = accepting => {}, _ = stopped => {} }
            endpoint.close(CLOSE_WITH_REASON.into(), &codec::encode(&DisconnectReason::ShutDown));
        })?;
        Ok(Self {
            address,
            key: key.context("the server's key is unusable")?,
            arrivals,
            _stop: stop,
            _thread: thread,
        })
    }

    /// Drains the players who have connected. An error is a log line about one who was refused.
    pub fn arrivals(&self) -> impl Iterator<Item = Result<IncomingPlayer, String>> {
        self.arrivals.try_iter()
    }
}

impl ConnectionAcceptor {
    async fn serve_connection(self: Arc<Self>, incoming: Incoming) {
        // Only a validated address may take a permit, so spoofed packets cannot use them up.
        if !incoming.remote_address_validated() {
            incoming.retry().ok();
            return;
        }
        let Ok(permit) = self.handshake_permits.try_acquire() else { return incoming.refuse() };
        let Ok(Ok(connection)) = timeout(HANDSHAKE_TIMEOUT, incoming).await else { return };
        let (near, mut far) = PacketPipe::pair();
        let handshake = timeout(HANDSHAKE_TIMEOUT, self.handshake(&connection, near)).await;
        drop(permit);
        match handshake.unwrap_or(Err(LinkError::TimedOut)) {
            Ok(streams) => {
                let error = pump(&connection, streams, &mut far, ClientMessage::MAX_BYTES).await;
                let reason = close(&connection, error);
                far.status.close_reason.get_or_init(|| reason);
            }
            Err(error) => {
                let why = match close(&connection, error) {
                    LinkError::VersionMismatch { theirs, ours } => {
                        format!("it runs {theirs}, and this server {ours}")
                    }
                    other => other.to_string(),
                };
                let line = format!("turned away {}: {why}", connection.remote_address());
                self.arrivals.send(Err(line)).ok();
            }
        }
    }

    async fn handshake(
        &self,
        connection: &Connection,
        pipe: PacketPipe,
    ) -> Result<(SendStream, RecvStream), LinkError> {
        let (mut send, mut receive) = connection.accept_bi().await.map_err(LinkError::network)?;
        let version = read_frame(&mut receive, MAX_VERSION_BYTES).await?;
        if version != VERSION.as_bytes() {
            return Err(version_mismatch(&version));
        }
        let hello: ClientHello = codec::decode(&read_frame(&mut receive, MAX_HELLO_BYTES).await?)?;
        let secret = export_secret(connection)?;
        let id = self.limit_guesses(connection.remote_address().ip(), || {
            hello.verify(self.config.password.as_deref(), &secret)
        })?;
        if hello.content_digest != self.config.content.digest() {
            write_frame(&mut send, &codec::encode(&self.config.content)).await?;
            connection.closed().await;
            return Err(DisconnectReason::ContentMismatch.into());
        }
        write_frame(&mut send, &[]).await?;
        let mut link = LinkToClient::new(pipe, true);
        link.address = Some(connection.remote_address().ip().to_canonical());
        let player = IncomingPlayer { id, name: hello.name, link };
        self.arrivals.send(Ok(player)).map_err(|_| DisconnectReason::ShutDown)?;
        Ok((send, receive))
    }

    /// Runs a password check, unless the address has guessed wrong too often.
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
        let result = check();
        if matches!(result, Err(DisconnectReason::WrongPassword)) {
            *debts.entry(from).or_insert(now) += GUESS_INTERVAL;
        }
        result
    }
}
