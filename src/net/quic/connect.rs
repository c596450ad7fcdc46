//! From an address as it was typed to a QUIC connection with whichever of its IP addresses answers.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use quinn::{ClientConfig, Connection};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::conditioned_socket::ConditionedSocket;
use super::pump::to_link_error;
use super::{DialConfig, socket, tls};
use crate::net::LinkError;

/// For finding the server and its first answer together.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
/// Each address has this long to answer before the next is tried beside it, as in RFC 8305.
const ATTEMPT_DELAY: Duration = Duration::from_millis(250);

pub struct OutgoingConnection {
    pub connection: Connection,
    /// There is one only if it was asked for.
    pub conditioner: Option<Arc<ConditionedSocket>>,
}

pub async fn connect_to_host(
    address: &str,
    config: ClientConfig,
    is_conditioned: bool,
) -> Result<OutgoingConnection, LinkError> {
    let (host, port) = DialConfig::split(address)?;
    let deadline = Instant::now() + CONNECT_TIMEOUT;
    let Ok(Ok(found)) = timeout_at(deadline, tokio::net::lookup_host((host.clone(), port))).await
    else {
        return Err(LinkError::BadAddress(address.to_owned()));
    };
    let answered = timeout_at(deadline, race(found.collect(), config, is_conditioned)).await;
    answered.unwrap_or(Err(LinkError::NoAnswer { host, port }))
}

/// The first of `servers` to answer. If all fail, it is the last one's error.
pub(super) async fn race(
    mut servers: Vec<SocketAddr>,
    config: ClientConfig,
    is_conditioned: bool,
) -> Result<OutgoingConnection, LinkError> {
    // A server listens on IPv4 unless it is told otherwise.
    servers.sort_by_key(SocketAddr::is_ipv6);
    let mut attempts = JoinSet::new();
    for (server, place) in servers.into_iter().zip(0..) {
        let config = config.clone();
        attempts.spawn(async move {
            tokio::time::sleep(ATTEMPT_DELAY * place).await;
            connect_to_address(server, config, is_conditioned).await
        });
    }
    let mut failure = LinkError::network("the name has no address");
    while let Some(attempt) = attempts.join_next().await {
        match attempt.map_err(LinkError::network)? {
            Ok(reached) => return Ok(reached),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

async fn connect_to_address(
    mut server: SocketAddr,
    config: ClientConfig,
    is_conditioned: bool,
) -> Result<OutgoingConnection, LinkError> {
    server.set_ip(unspecified_to_loopback(server.ip()));
    // A socket on loopback alone raises no firewall's question.
    let own: IpAddr = match server.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => ip.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let mut socket = socket::bind((own, 0).into()).map_err(LinkError::network)?;
    let mut conditioner = None;
    if is_conditioned {
        let wrapped = ConditionedSocket::wrap(socket).map_err(LinkError::network)?;
        socket = wrapped.clone();
        conditioner = Some(wrapped);
    }
    let endpoint = socket::endpoint(socket, None).map_err(LinkError::network)?;
    let connecting =
        endpoint.connect_with(config, server, tls::NAME).map_err(LinkError::network)?;
    let connection = connecting.await.map_err(|it| to_link_error(&it))?;
    Ok(OutgoingConnection { connection, conditioner })
}

/// A server says that it listens on 0.0.0.0, and whoever types that means this machine.
fn unspecified_to_loopback(ip: IpAddr) -> IpAddr {
    match ip {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    }
}
