use std::net::Ipv6Addr;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use quinn::{Connection, RecvStream, SendStream};

use super::connect::{OutgoingConnection, connect_to_host};
use super::handshake::{ClientHello, MAX_MANIFEST_BYTES, VERSION, export_secret};
use super::pump::{close, pump, read_frame, write_frame};
use super::{DEFAULT_PORT, NetworkThread, tls};
use crate::base::text;
use crate::content::ContentManifest;
use crate::net::link::{NetLink, NetMessage, PacketPipe};
use crate::net::{
    ClientLink, DisconnectReason, IdentityKey, KeyFingerprint, LinkConditions, LinkError,
    ServerMessage, codec,
};

/// In letters. They quote the server.
const MAX_DIFFERENCES_CHARS: usize = 600;

pub struct DialConfig {
    /// A name or an IP address, and perhaps a port.
    pub address: String,
    /// The key that the server must have, if it is known.
    pub known_key: Option<KeyFingerprint>,
    pub identity: IdentityKey,
    pub name: String,
    pub password: Option<String>,
    pub content: ContentManifest,
    /// What to add to the network's own delay and loss.
    pub conditions: LinkConditions,
}

impl DialConfig {
    /// The host and the port, the same however they were written.
    pub fn split(address: &str) -> Result<(String, u16), LinkError> {
        let text = address.trim().to_lowercase();
        let bad = || LinkError::BadAddress(address.to_owned());
        let bare = |host: &str| {
            host.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(host).to_owned()
        };
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if bare(&text).parse::<Ipv6Addr>().is_err() => {
                (bare(host), port.parse().map_err(|_| bad())?)
            }
            _ => (bare(&text), DEFAULT_PORT),
        };
        let is_sound = !host.is_empty()
            && !host.contains(|it: char| it.is_whitespace() || "[]".contains(it))
            && port != 0;
        is_sound.then_some((host, port)).ok_or_else(bad)
    }
}

/// Returns at once. A failure to get in shows as the link's ending. The cell gets the server's key.
pub fn dial(call: DialConfig) -> Result<(ClientLink, Arc<OnceLock<KeyFingerprint>>)> {
    dial_as(call, VERSION)
}

pub(super) fn dial_as(
    call: DialConfig,
    version: &'static str,
) -> Result<(ClientLink, Arc<OnceLock<KeyFingerprint>>)> {
    let (near, mut far) = PacketPipe::pair();
    let key = Arc::new(OnceLock::new());
    let config = tls::client_config()?;
    let mut link = NetLink::new(near, true);
    let offered = key.clone();
    link.thread = Some(NetworkThread::start(NetworkThread::runtime()?, async move {
        let reached = tokio::select! {
            reached = connect_to_host(&call.address, config, !call.conditions.are_perfect()) => reached,
            () = far.outgoing.closed() => return,
        };
        let ending = match reached {
            Ok(reached) => {
                let error =
                    match send_handshake(&reached.connection, &call, version, &offered).await {
                        Ok(streams) => {
                            pump_conditioned(&reached, streams, call.conditions, &mut far).await
                        }
                        Err(error) => error,
                    };
                close(&reached.connection, error)
            }
            Err(error) => error,
        };
        far.status.close_reason.get_or_init(|| ending);
    })?);
    Ok((link, key))
}

/// The greeting and the farewell are spared `conditions`, so that even the worst can be tried.
async fn pump_conditioned(
    reached: &OutgoingConnection,
    streams: (SendStream, RecvStream),
    conditions: LinkConditions,
    wire: &mut PacketPipe,
) -> LinkError {
    let impose = |conditions: LinkConditions| {
        if let Some(conditioner) = &reached.conditioner {
            conditioner.set_conditions(conditions);
        }
    };
    impose(conditions);
    let ending = pump(&reached.connection, streams, wire, ServerMessage::MAX_BYTES).await;
    impose(LinkConditions::default());
    ending
}

async fn send_handshake(
    connection: &Connection,
    call: &DialConfig,
    version: &str,
    key: &OnceLock<KeyFingerprint>,
) -> Result<(SendStream, RecvStream), LinkError> {
    let offered = tls::server_fingerprint(connection).ok_or(DisconnectReason::Malformed)?;
    if let Some(known) = call.known_key.filter(|known| *known != offered) {
        return Err(LinkError::KeyChanged { known, offered });
    }
    key.get_or_init(|| offered);
    let hello = ClientHello::new(
        &call.identity,
        &call.name,
        call.password.as_deref(),
        call.content.digest(),
        &export_secret(connection)?,
    );
    let mut streams = connection.open_bi().await.map_err(LinkError::network)?;
    write_frame(&mut streams.0, version.as_bytes()).await?;
    write_frame(&mut streams.0, &codec::encode(&hello)).await?;
    let manifest = read_frame(&mut streams.1, MAX_MANIFEST_BYTES).await?;
    if !manifest.is_empty() {
        let differences = call.content.describe_differences(&codec::decode(&manifest)?);
        return Err(LinkError::ContentMismatch(text::sanitize_line(
            &differences,
            MAX_DIFFERENCES_CHARS,
        )));
    }
    Ok(streams)
}
