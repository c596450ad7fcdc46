use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use quinn::{Connection, Endpoint};

use super::greeting::{Hello, LONGEST_MANIFEST, VERSION, secret};
use super::pump::{close, explain, pump, read_frame, write_frame};
use super::{DEFAULT_PORT, Worker, tls};
use crate::base::text;
use crate::content::Manifest;
use crate::net::link::{Link, Message, Wire};
use crate::net::{ClientLink, Fingerprint, Identity, LinkError, Parting, ToClient, bounds};

/// For finding the server and its first answer together.
const PATIENCE: Duration = Duration::from_secs(4);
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
}

impl Call {
    /// The host and the port, the same however they were written.
    pub fn split(address: &str) -> Result<(String, u16), LinkError> {
        let (text, bad) =
            (address.trim().to_lowercase(), || LinkError::BadAddress(address.to_owned()));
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
    let ((near, mut far), key, config) = (Wire::pair(), Arc::new(OnceLock::new()), tls::client()?);
    let (mut link, offered) = (Link::over(near, true), key.clone());
    link.worker = Some(Worker::start(Worker::runtime()?, async move {
        let reached = tokio::select! {
            reached = reach(&call.address, config) => reached,
            () = far.outgoing.closed() => return,
        };
        let ending = match reached {
            Ok(connection) => {
                let Err(error) = talk(&connection, &call, version, &offered, &mut far).await;
                close(&connection, error)
            }
            Err(error) => error,
        };
        far.status.ending.get_or_init(|| ending);
    })?);
    Ok((link, key))
}

async fn reach(address: &str, config: quinn::ClientConfig) -> Result<Connection, LinkError> {
    let ((host, port), deadline) = (Call::split(address)?, tokio::time::Instant::now() + PATIENCE);
    let found =
        tokio::time::timeout_at(deadline, tokio::net::lookup_host((host.as_str(), port))).await;
    // A server listens on IPv4 unless it is told otherwise.
    let found = found.ok().and_then(|found| found.ok()?.min_by_key(SocketAddr::is_ipv6));
    let server = found.ok_or_else(|| LinkError::BadAddress(address.to_owned()))?;
    let server = SocketAddr::new(reachable(server.ip()), port);
    let own: IpAddr = match server.ip() {
        ip if ip.is_loopback() && ip.is_ipv6() => ip,
        ip if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let endpoint = Endpoint::client((own, 0).into()).map_err(LinkError::network)?;
    let connecting =
        endpoint.connect_with(config, server, tls::NAME).map_err(LinkError::network)?;
    let answered = tokio::time::timeout_at(deadline, connecting).await;
    answered.map_err(|_| LinkError::NoAnswer { host, port })?.map_err(|it| explain(&it))
}

/// A server says that it listens on 0.0.0.0, and whoever types that means this machine.
fn reachable(ip: IpAddr) -> IpAddr {
    match ip {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    }
}

async fn talk(
    connection: &Connection,
    call: &Call,
    version: &str,
    key: &OnceLock<Fingerprint>,
    wire: &mut Wire,
) -> Result<std::convert::Infallible, LinkError> {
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
    Err(pump(connection, streams, wire, ToClient::LONGEST).await)
}
