//! Parses network addresses as people type them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result};

use super::LinkError;

pub const DEFAULT_PORT: u16 = 27400;
pub const ANY_ADDRESS: SocketAddr =
    SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), DEFAULT_PORT);

/// Parses the address that a server listens on, which may be a host, a port or both.
pub fn parse_bind(text: &str) -> Result<SocketAddr> {
    if !text.starts_with("::")
        && let Ok(port) = text.trim_start_matches(':').parse::<u16>()
    {
        return Ok(SocketAddr::new(ANY_ADDRESS.ip(), port));
    }
    text.to_socket_addrs()
        .or_else(|_| (text, DEFAULT_PORT).to_socket_addrs())
        .ok()
        .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6))
        .context("write it as IP:PORT, such as 0.0.0.0:27400")
}

/// Splits a server's address into a host and a port, which are the same however they were written.
pub fn split_host_port(address: &str) -> Result<(String, u16), LinkError> {
    let text = address.trim().to_lowercase();
    let bad_address = || LinkError::BadAddress(address.to_owned());
    let is_bare_ipv6 = strip_brackets(&text).parse::<Ipv6Addr>().is_ok();
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !is_bare_ipv6 => (host, port.parse().map_err(|_| bad_address())?),
        _ => (text.as_str(), DEFAULT_PORT),
    };
    let host = strip_brackets(host);
    let is_forbidden = |letter: char| letter.is_whitespace() || "[]".contains(letter);
    if host.is_empty() || host.contains(is_forbidden) || port == 0 {
        return Err(bad_address());
    }
    Ok((host.to_owned(), port))
}

fn strip_brackets(host: &str) -> &str {
    host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(host)
}
