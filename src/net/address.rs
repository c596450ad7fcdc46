use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result};

use super::DEFAULT_PORT;

pub const ANY_ADDRESS: SocketAddr =
    SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), DEFAULT_PORT);

/// An address, a port, or both.
pub fn parse_bind(word: &str) -> Result<SocketAddr> {
    let port = word.trim_start_matches(':').parse().ok().filter(|_| !word.starts_with("::"));
    let ip = word.parse::<IpAddr>().ok().map(|ip| (ip, DEFAULT_PORT).into());
    let named = || {
        word.to_socket_addrs()
            .or((word, DEFAULT_PORT).to_socket_addrs())
            .ok()?
            .min_by_key(SocketAddr::is_ipv6)
    };
    let address = port.map(|port: u16| (ANY_ADDRESS.ip(), port).into()).or(ip).or_else(named);
    address.context("write it as IP:PORT, such as 0.0.0.0:27400")
}
