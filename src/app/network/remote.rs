//! Joining a server on another machine.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Company, Passport};
use crate::base::TICK_SECONDS;
use crate::client::Joining;
use crate::content::{Content, Manifest};
use crate::net::{self, Call, Conditions, Fingerprint, Identity, LinkError, Welcome};

/// For a server that answers and then says nothing. One that never answers is given up on sooner.
const PATIENCE: Duration = Duration::from_secs(20);

/// All that it takes to bring another player to a server.
#[derive(Clone, Debug)]
pub struct Remote {
    pub address: String,
    password: Option<String>,
    /// Once there is one, every call must meet it.
    key: Option<Fingerprint>,
    conditions: Conditions,
    content: Manifest,
}

impl Remote {
    pub fn new(
        address: &str,
        company: &Company,
        passport: &Passport,
        content: &Content,
    ) -> Result<Self> {
        let key = if company.trusts_new_key { None } else { passport.book.key_of(address)? };
        let password = company.password.clone();
        let conditions = company.conditions;
        Ok(Self {
            address: address.to_owned(),
            password,
            key,
            conditions,
            content: content.manifest.clone(),
        })
    }

    pub fn dial(&self, identity: Identity, name: String) -> Result<Dialling> {
        let Self { address, password, key: known_key, conditions, content } = self.clone();
        let (link, offered) =
            net::dial(Call { address, known_key, identity, name, password, content, conditions })?;
        let joining = Joining(link);
        Ok(Dialling { joining, remote: self.clone(), offered, since: Instant::now() })
    }
}

/// A call that has not been answered yet.
pub struct Dialling {
    pub joining: Joining,
    pub remote: Remote,
    offered: Arc<OnceLock<Fingerprint>>,
    since: Instant,
}

impl Dialling {
    /// Never waits.
    pub fn poll(&mut self) -> Result<Option<Box<Welcome>>> {
        ensure!(self.since.elapsed() < PATIENCE, LinkError::Silence);
        self.joining.poll()
    }

    /// For the command line, whose remedies are flags.
    pub fn wait(&mut self) -> Result<Box<Welcome>> {
        loop {
            let polled = self.poll().map_err(|error| {
                let remedy = match error.downcast_ref() {
                    Some(LinkError::KeyChanged { .. }) => {
                        ". If the host confirms the new key, add `--trust-new-key`"
                    }
                    Some(LinkError::Parted(net::Parting::NoPassword)) => {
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
    pub fn pin_key(&mut self, passport: &Passport) {
        self.remote.key = self.offered.get().copied();
        if let Some(Err(error)) =
            self.remote.key.map(|key| passport.book.remember(&self.remote.address, key))
        {
            tracing::warn!("{error:#}");
        }
    }
}
