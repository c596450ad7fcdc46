//! Joining a server on another machine.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{LocalIdentities, MultiplayerOptions};
use crate::base::TICK_SECONDS;
use crate::client::JoiningClient;
use crate::content::{Content, ContentManifest};
use crate::net::{
    self, DialConfig, IdentityKey, KeyFingerprint, LinkConditions, LinkError, WelcomeMessage,
};

/// For a server that answers and then says nothing. One that never answers is given up on sooner.
const WELCOME_TIMEOUT: Duration = Duration::from_secs(20);

/// All that it takes to bring another player to a server.
#[derive(Clone, Debug)]
pub struct RemoteServer {
    pub address: String,
    password: Option<String>,
    /// Once there is one, every call must meet it.
    key: Option<KeyFingerprint>,
    conditions: LinkConditions,
    manifest: ContentManifest,
}

impl RemoteServer {
    pub fn new(
        address: &str,
        company: &MultiplayerOptions,
        passport: &LocalIdentities,
        content: &Content,
    ) -> Result<Self> {
        let key =
            if company.trusts_new_key { None } else { passport.known_servers.key_of(address)? };
        let password = company.password.clone();
        let conditions = company.conditions;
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
        let (link, offered) = net::dial(DialConfig {
            address,
            known_key,
            identity,
            name,
            password,
            content,
            conditions,
        })?;
        let joining = JoiningClient(link);
        Ok(ConnectAttempt {
            joining,
            remote: self.clone(),
            offered_key: offered,
            started: Instant::now(),
        })
    }
}

/// A call that has not been answered yet.
pub struct ConnectAttempt {
    pub joining: JoiningClient,
    pub remote: RemoteServer,
    offered_key: Arc<OnceLock<KeyFingerprint>>,
    started: Instant,
}

impl ConnectAttempt {
    /// Never waits.
    pub fn poll(&mut self) -> Result<Option<Box<WelcomeMessage>>> {
        ensure!(self.started.elapsed() < WELCOME_TIMEOUT, LinkError::TimedOut);
        self.joining.poll()
    }

    /// For the command line, whose remedies are flags.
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

    /// Once it is answered: from now on, only this key will do for the address.
    pub fn pin_key(&mut self, passport: &LocalIdentities) {
        self.remote.key = self.offered_key.get().copied();
        if let Some(Err(error)) =
            self.remote.key.map(|key| passport.known_servers.remember(&self.remote.address, key))
        {
            tracing::warn!("{error:#}");
        }
    }
}
