use std::net::Ipv6Addr;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use quinn::{Connection, RecvStream, SendStream};

use super::greeting::{Hello, LONGEST_MANIFEST, VERSION, secret};
use super::pump::{close, pump, read_frame, write_frame};
use super::reach::{Reached, reach};
use super::{DEFAULT_PORT, Worker, tls};
use crate::base::text;
use crate::content::Manifest;
use crate::net::link::{Link, Message, Wire};
use crate::net::{
    ClientLink, Conditions, Fingerprint, Identity, LinkError, Parting, ToClient, bounds,
};

/// In letters. They quote the server.
const LONGEST_DIFFERENCES: usize = 600;

pub struct Call {
    /// A name or an IP address, and perhaps a port.
    pub address: String,
    /// The key that the server must have, if it is known.
    pub known_key: Option<Fingerprint>,
    pub identity: Identity,
    pub name: String,
    pub password: Option<String>,
    pub content: Manifest,
    /// What to add to the network's own delay and loss.
    pub conditions: Conditions,
}

impl Call {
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
pub fn dial(call: Call) -> Result<(ClientLink, Arc<OnceLock<Fingerprint>>)> {
    dial_as(call, VERSION)
}

pub(super) fn dial_as(
    call: Call,
    version: &'static str,
) -> Result<(ClientLink, Arc<OnceLock<Fingerprint>>)> {
    let (near, mut far) = Wire::pair();
    let key = Arc::new(OnceLock::new());
    let config = tls::client()?;
    let mut link = Link::over(near, true);
    let offered = key.clone();
    link.worker = Some(Worker::start(Worker::runtime()?, async move {
        let reached = tokio::select! {
            reached = reach(&call.address, config, !call.conditions.are_perfect()) => reached,
            () = far.outgoing.closed() => return,
        };
        let ending = match reached {
            Ok(reached) => {
                let error = match greet(&reached.connection, &call, version, &offered).await {
                    Ok(streams) => play(&reached, streams, call.conditions, &mut far).await,
                    Err(error) => error,
                };
                close(&reached.connection, error)
            }
            Err(error) => error,
        };
        far.status.ending.get_or_init(|| ending);
    })?);
    Ok((link, key))
}

/// The greeting and the farewell are spared `conditions`, so that even the worst can be tried.
async fn play(
    reached: &Reached,
    streams: (SendStream, RecvStream),
    conditions: Conditions,
    wire: &mut Wire,
) -> LinkError {
    let impose = |conditions: Conditions| {
        if let Some(conditioner) = &reached.conditioner {
            conditioner.set_conditions(conditions);
        }
    };
    impose(conditions);
    let ending = pump(&reached.connection, streams, wire, ToClient::LONGEST).await;
    impose(Conditions::default());
    ending
}

async fn greet(
    connection: &Connection,
    call: &Call,
    version: &str,
    key: &OnceLock<Fingerprint>,
) -> Result<(SendStream, RecvStream), LinkError> {
    let offered = tls::key_of_server(connection).ok_or(Parting::Malformed)?;
    if let Some(known) = call.known_key.filter(|known| *known != offered) {
        return Err(LinkError::KeyChanged { known, offered });
    }
    key.get_or_init(|| offered);
    let hello = Hello::new(
        &call.identity,
        &call.name,
        call.password.as_deref(),
        call.content.digest(),
        &secret(connection)?,
    );
    let mut streams = connection.open_bi().await.map_err(LinkError::network)?;
    write_frame(&mut streams.0, version.as_bytes()).await?;
    write_frame(&mut streams.0, &bounds::encode(&hello)).await?;
    let manifest = read_frame(&mut streams.1, LONGEST_MANIFEST).await?;
    if !manifest.is_empty() {
        let differences = call.content.differences(&bounds::decode(&manifest)?);
        return Err(LinkError::Content(text::tidy(&differences, LONGEST_DIFFERENCES)));
    }
    Ok(streams)
}
