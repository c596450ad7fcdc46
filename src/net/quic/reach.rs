//! From an address as it was typed to a QUIC connection with whichever of its IP addresses answers.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use quinn::{ClientConfig, Connection};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::conditioner::ConditionedSocket;
use super::pump::explain;
use super::{Call, socket, tls};
use crate::net::LinkError;

/// For finding the server and its first answer together.
const PATIENCE: Duration = Duration::from_secs(4);
/// Each address has this long to answer before the next is tried beside it, as in RFC 8305.
const HEAD_START: Duration = Duration::from_millis(250);

pub struct Reached {
    pub connection: Connection,
    /// There is one only if it was asked for.
    pub conditioner: Option<Arc<ConditionedSocket>>,
}

pub async fn reach(
    address: &str,
    config: ClientConfig,
    is_conditioned: bool,
) -> Result<Reached, LinkError> {
    let (host, port) = Call::split(address)?;
    let deadline = Instant::now() + PATIENCE;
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
) -> Result<Reached, LinkError> {
    // A server listens on IPv4 unless it is told otherwise.
    servers.sort_by_key(SocketAddr::is_ipv6);
    let mut attempts = JoinSet::new();
    for (server, place) in servers.into_iter().zip(0..) {
        let config = config.clone();
        attempts.spawn(async move {
            tokio::time::sleep(HEAD_START * place).await;
            connect(server, config, is_conditioned).await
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

async fn connect(
    mut server: SocketAddr,
    config: ClientConfig,
    is_conditioned: bool,
) -> Result<Reached, LinkError> {
    server.set_ip(reachable(server.ip()));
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
    let connection = connecting.await.map_err(|it| explain(&it))?;
    Ok(Reached { connection, conditioner })
}

/// A server says that it listens on 0.0.0.0, and whoever types that means this machine.
fn reachable(ip: IpAddr) -> IpAddr {
    match ip {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    }
}
