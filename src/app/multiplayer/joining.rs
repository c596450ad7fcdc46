//! Joining a server on another machine.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::LocalIdentities;
use crate::app::MultiplayerOptions;
use crate::base::TICK_SECONDS;
use crate::client::JoiningClient;
use crate::content::{Content, ContentManifest};
use crate::net::{
    self, DialConfig, IdentityKey, KeyFingerprint, LinkConditions, LinkError, WelcomeMessage,
};

/// A server that connects gets this long to send its welcome. One that never answers times out sooner.
const WELCOME_TIMEOUT: Duration = Duration::from_secs(20);

/// A server on another machine, with all that is needed to connect a local player to it.
#[derive(Clone, Debug)]
pub struct RemoteServer {
    pub address: String,
    password: Option<String>,
    /// The pinned key. Once there is one, every connection must present it.
    key: Option<KeyFingerprint>,
    conditions: LinkConditions,
    manifest: ContentManifest,
}

impl RemoteServer {
    pub fn new(
        address: &str,
        options: &MultiplayerOptions,
        identities: &LocalIdentities,
        content: &Content,
    ) -> Result<Self> {
        let key =
            if options.trusts_new_key { None } else { identities.known_servers.key_of(address)? };
        let password = options.password.clone();
        let conditions = options.conditions;
        Ok(Self {
            address: address.to_owned(),
            password,
            key,
            conditions,
            manifest: content.manifest.clone(),
        })
    }

    pub fn connect(&self, identity: IdentityKey, name: String) -> Result<ConnectAttempt> {
        let Self { address, password, key: known_key, conditions, manifest: content } =
            self.clone();
        let (link, offered_key) = net::dial(DialConfig {
            address,
            known_key,
            identity,
            name,
            password,
            content,
            conditions,
        })?;
        let joining = JoiningClient(link);
        Ok(ConnectAttempt { joining, remote: self.clone(), offered_key, started: Instant::now() })
    }
}

/// A connection that the server has not welcomed yet.
pub struct ConnectAttempt {
    pub joining: JoiningClient,
    pub remote: RemoteServer,
    offered_key: Arc<OnceLock<KeyFingerprint>>,
    started: Instant,
}

impl ConnectAttempt {
    /// Returns the server's welcome once it has come, and never blocks.
    pub fn poll(&mut self) -> Result<Option<Box<WelcomeMessage>>> {
        ensure!(self.started.elapsed() < WELCOME_TIMEOUT, LinkError::TimedOut);
        self.joining.poll()
    }

    /// Blocks until the welcome comes. This is for the command line, so its errors suggest flags.
    pub fn wait(&mut self) -> Result<Box<WelcomeMessage>> {
        loop {
            let polled = self.poll().map_err(|error| {
                let remedy = match error.downcast_ref() {
                    Some(LinkError::KeyChanged { .. }) => {
                        ". If the host confirms the new key, add `--trust-new-key`"
                    }
                    Some(LinkError::Disconnected(net::DisconnectReason::NoPassword)) => {
                        "; give it with `--password`"
                    }
                    _ => "",
                };
                anyhow::anyhow!("cannot join {}: {error:#}{remedy}", self.remote.address)
            });
            match polled? {
                Some(welcome) => return Ok(welcome),
                None => std::thread::sleep(Duration::from_secs_f32(TICK_SECONDS)),
            }
        }
    }

    /// Trusts the server's key on first use: after the welcome, only this key is accepted for the address.
    pub fn pin_key(&mut self, identities: &LocalIdentities) {
        self.remote.key = self.offered_key.get().copied();
        if let Some(key) = self.remote.key
            && let Err(error) = identities.known_servers.remember(&self.remote.address, key)
        {
            tracing::warn!("{error:#}");
        }
    }
}
