//! A client's first two messages: its version as plain text, and then a `Hello`.
//! The server answers with an empty message, or with its manifest if the two differ in content.
//!
//! Its proofs are over a secret that only the two ends of this one connection share, so a server
//! cannot pass them on to another, and the password itself is never sent.

use ring::hmac;
use serde::{Deserialize, Serialize};

use crate::base::PlayerId;
use crate::net::identity::{PublicKey, signer};
use crate::net::{Identity, Parting};

/// Raise the protocol's number with any change to a message or to the step function.
pub const VERSION: &str = concat!("Nightglass ", env!("CARGO_PKG_VERSION"), " (protocol 8)");
pub const LONGEST_VERSION: usize = 80;
pub const LONGEST_HELLO: usize = 512;
pub const LONGEST_MANIFEST: usize = 1 << 20;

pub type Secret = [u8; 32];

pub fn secret(connection: &quinn::Connection) -> Result<Secret, Parting> {
    let mut secret = Secret::default();
    let exported = connection.export_keying_material(&mut secret, b"nightglass greeting", b"");
    exported.map(|()| secret).map_err(|_| Parting::Malformed)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    pub content: u64,
    key: PublicKey,
    signature: Vec<u8>,
    password_proof: Option<Vec<u8>>,
}

fn keyed(password: &str) -> hmac::Key {
    // HMAC pads its key with zeros, so that without the length two passwords could be one.
    hmac::Key::new(hmac::HMAC_SHA256, format!("{}:{password}", password.len()).as_bytes())
}

impl Hello {
    pub fn new(
        identity: &Identity,
        name: &str,
        password: Option<&str>,
        content: u64,
        secret: &Secret,
    ) -> Self {
        Self {
            name: name.to_owned(),
            content,
            key: identity.public_key(),
            signature: identity.sign(secret),
            password_proof: password.map(|it| hmac::sign(&keyed(it), secret).as_ref().to_vec()),
        }
    }

    /// Who it is, if they may come in.
    pub fn check(&self, password: Option<&str>, secret: &Secret) -> Result<PlayerId, Parting> {
        if let Some(password) = password {
            let proof = self.password_proof.as_ref().ok_or(Parting::NoPassword)?;
            hmac::verify(&keyed(password), secret, proof).map_err(|_| Parting::WrongPassword)?;
        }
        signer(&self.key, secret, &self.signature).ok_or(Parting::Malformed)
    }
}
