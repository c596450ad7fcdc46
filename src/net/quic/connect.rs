//! Resolves a host name, and connects to whichever of its addresses answers first ("happy eyeballs").

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use quinn::{ClientConfig, Connection};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::close::to_link_error;
use super::conditioned_socket::ConditionedSocket;
use super::{socket, tls};
use crate::net::{LinkConditions, LinkError, split_host_port};

/// The DNS lookup and the server's first answer share this time.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
/// Each address has this long to answer before the next is tried beside it, as in RFC 8305.
const ATTEMPT_DELAY: Duration = Duration::from_millis(250);

pub struct OutgoingConnection {
    pub connection: Connection,
    conditioner: Option<Arc<ConditionedSocket>>,
}

impl OutgoingConnection {
    /// This does nothing unless the connection was opened as a conditioned one.
    pub fn set_conditions(&self, conditions: LinkConditions) {
        if let Some(conditioner) = &self.conditioner {
            conditioner.set_conditions(conditions);
        }
    }
}

pub async fn connect_to_host(
    address: &str,
    config: ClientConfig,
    is_conditioned: bool,
) -> Result<OutgoingConnection, LinkError> {
    let (host, port) = split_host_port(address)?;
    let deadline = Instant::now() + CONNECT_TIMEOUT;
    let Ok(Ok(found)) = timeout_at(deadline, tokio::net::lookup_host((host.clone(), port))).await
    else {
        return Err(LinkError::BadAddress(address.to_owned()));
    };
    let answered = timeout_at(deadline, race(found.collect(), config, is_conditioned)).await;
    answered.unwrap_or(Err(LinkError::NoAnswer { host, port }))
}

/// Connects to the first of `servers` that answers. If all fail, it returns the last error.
pub(super) async fn race(
    mut servers: Vec<SocketAddr>,
    config: ClientConfig,
    is_conditioned: bool,
) -> Result<OutgoingConnection, LinkError> {
    // A server listens on IPv4 unless it is told otherwise.
    servers.sort_by_key(SocketAddr::is_ipv6);
    let mut attempts = JoinSet::new();
    for (server, position) in servers.into_iter().zip(0..) {
        let config = config.clone();
        attempts.spawn(async move {
            tokio::time::sleep(ATTEMPT_DELAY * position).await;
            connect_to_address(server, config, is_conditioned).await
        });
    }
    let mut failure = LinkError::network("the name has no address");
    while let Some(attempt) = attempts.join_next().await {
        match attempt.map_err(LinkError::network)? {
            Ok(outgoing) => return Ok(outgoing),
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
    // A socket that is bound to loopback triggers no firewall prompt.
    let local_ip: IpAddr = match server.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => ip.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let mut socket = socket::bind((local_ip, 0).into()).map_err(LinkError::network)?;
    let mut conditioner = None;
    if is_conditioned {
        let wrapped = ConditionedSocket::wrap(socket).map_err(LinkError::network)?;
        socket = wrapped.clone();
        conditioner = Some(wrapped);
    }
    let endpoint = socket::endpoint(socket, None).map_err(LinkError::network)?;
    let connecting =
        endpoint.connect_with(config, server, tls::NAME).map_err(LinkError::network)?;
    let connection = connecting.await.map_err(|error| to_link_error(&error))?;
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
