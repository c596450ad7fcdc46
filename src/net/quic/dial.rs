//! The client's side of a connection, from its first packet to its close.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use quinn::{Connection, RecvStream, SendStream};

use super::close::close;
use super::connect::{OutgoingConnection, connect_to_host};
use super::handshake::{ClientHello, MAX_MANIFEST_BYTES, VERSION, export_secret};
use super::pump::{pump, read_frame, write_frame};
use super::tls;
use crate::base::text;
use crate::content::ContentManifest;
use crate::net::message::NetMessage;
use crate::net::packet::PacketPipe;
use crate::net::thread::NetworkThread;
use crate::net::{
    DisconnectReason, IdentityKey, KeyFingerprint, LinkConditions, LinkError, LinkToServer,
    ServerMessage, codec,
};

/// The description of a content mismatch quotes the server, so its length is capped.
const MAX_DIFFERENCES_CHARS: usize = 600;

/// The server that a client connects to, and the credentials that it presents.
pub struct DialConfig {
    /// A host name or an IP address, with an optional port.
    pub address: String,
    /// The key that the server must have, if it is known.
    pub known_key: Option<KeyFingerprint>,
    pub identity: IdentityKey,
    pub name: String,
    pub password: Option<String>,
    pub content: ContentManifest,
    /// These conditions add to the network's own delay and loss.
    pub conditions: LinkConditions,
}

/// Starts to connect, and returns at once. A failure shows as the link's close reason. The cell
/// is filled with the server's key once that is known.
pub fn dial(config: DialConfig) -> Result<(LinkToServer, Arc<OnceLock<KeyFingerprint>>)> {
    dial_as(config, VERSION)
}

pub(super) fn dial_as(
    config: DialConfig,
    version: &'static str,
) -> Result<(LinkToServer, Arc<OnceLock<KeyFingerprint>>)> {
    let (near, mut far) = PacketPipe::pair();
    let server_key = Arc::new(OnceLock::new());
    let tls_config = tls::client_config()?;
    let task = {
        let server_key = server_key.clone();
        async move {
            let is_conditioned = !config.conditions.are_perfect();
            let connected = tokio::select! {
                connected = connect_to_host(&config.address, tls_config, is_conditioned) => connected,
                () = far.outgoing.closed() => return,
            };
            let reason = match connected {
                Ok(outgoing) => {
                    run_connection(&outgoing, &config, version, &server_key, &mut far).await
                }
                Err(error) => error,
            };
            far.status.close_reason.get_or_init(|| reason);
        }
    };
    let mut link = LinkToServer::new(near, true);
    link.thread = Some(NetworkThread::start(NetworkThread::runtime()?, task)?);
    Ok((link, server_key))
}

/// Runs a connection from its handshake to its close, and returns why it ended.
async fn run_connection(
    outgoing: &OutgoingConnection,
    config: &DialConfig,
    version: &str,
    server_key: &OnceLock<KeyFingerprint>,
    pipe: &mut PacketPipe,
) -> LinkError {
    let connection = &outgoing.connection;
    let streams = match send_handshake(connection, config, version, server_key).await {
        Ok(streams) => streams,
        Err(error) => return close(connection, error),
    };
    // The handshake and the close are not conditioned, so that even the worst link can be tested.
    outgoing.set_conditions(config.conditions);
    let error = pump(connection, streams, pipe, ServerMessage::MAX_BYTES).await;
    outgoing.set_conditions(LinkConditions::default());
    close(connection, error)
}

async fn send_handshake(
    connection: &Connection,
    config: &DialConfig,
    version: &str,
    server_key: &OnceLock<KeyFingerprint>,
) -> Result<(SendStream, RecvStream), LinkError> {
    let offered = tls::server_fingerprint(connection).ok_or(DisconnectReason::Malformed)?;
    if let Some(known) = config.known_key
        && known != offered
    {
        return Err(LinkError::KeyChanged { known, offered });
    }
    server_key.get_or_init(|| offered);
    let hello = ClientHello::new(
        &config.identity,
        &config.name,
        config.password.as_deref(),
        config.content.digest(),
        &export_secret(connection)?,
    );
    let (mut send, mut receive) = connection.open_bi().await.map_err(LinkError::network)?;
    write_frame(&mut send, version.as_bytes()).await?;
    write_frame(&mut send, &codec::encode(&hello)).await?;
    let manifest = read_frame(&mut receive, MAX_MANIFEST_BYTES).await?;
    if !manifest.is_empty() {
        let differences = config.content.describe_differences(&codec::decode(&manifest)?);
        let differences = text::sanitize_line(&differences, MAX_DIFFERENCES_CHARS);
        return Err(LinkError::ContentMismatch(differences));
    }
    Ok((send, receive))
}
