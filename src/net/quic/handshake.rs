//! A client's first two messages: its version as plain text, and then a `ClientHello`.
//! The server answers with an empty message, or with its manifest if the two differ in content.
//!
//! Its proofs are over a secret that only the two ends of this one connection share, so a server
//! cannot pass them on to another, and the password itself is never sent.

use ring::hmac;
use serde::{Deserialize, Serialize};

use crate::base::PlayerId;
use crate::net::identity::{PublicKey, verify_signer};
use crate::net::{DisconnectReason, IdentityKey};

/// Raise the protocol's number with any change to a message or to the step function.
pub const VERSION: &str = concat!("Nightglass ", env!("CARGO_PKG_VERSION"), " (protocol 8)");
pub const MAX_VERSION_BYTES: usize = 80;
pub const MAX_HELLO_BYTES: usize = 512;
pub const MAX_MANIFEST_BYTES: usize = 1 << 20;

pub type HandshakeSecret = [u8; 32];

pub fn export_secret(connection: &quinn::Connection) -> Result<HandshakeSecret, DisconnectReason> {
    let mut secret = HandshakeSecret::default();
    let exported = connection.export_keying_material(&mut secret, b"nightglass greeting", b"");
    exported.map(|()| secret).map_err(|_| DisconnectReason::Malformed)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ClientHello {
    pub name: String,
    pub content_digest: u64,
    key: PublicKey,
    signature: Vec<u8>,
    password_proof: Option<Vec<u8>>,
}

fn password_key(password: &str) -> hmac::Key {
    // HMAC pads its key with zeros, so that without the length two passwords could be one.
    hmac::Key::new(hmac::HMAC_SHA256, format!("{}:{password}", password.len()).as_bytes())
}

impl ClientHello {
    pub fn new(
        identity: &IdentityKey,
        name: &str,
        password: Option<&str>,
        content: u64,
        secret: &HandshakeSecret,
    ) -> Self {
        Self {
            name: name.to_owned(),
            content_digest: content,
            key: identity.public_key(),
            signature: identity.sign(secret),
            password_proof: password
                .map(|it| hmac::sign(&password_key(it), secret).as_ref().to_vec()),
        }
    }

    /// Who it is, if they may come in.
    pub fn verify(
        &self,
        password: Option<&str>,
        secret: &HandshakeSecret,
    ) -> Result<PlayerId, DisconnectReason> {
        if let Some(password) = password {
            let proof = self.password_proof.as_ref().ok_or(DisconnectReason::NoPassword)?;
            hmac::verify(&password_key(password), secret, proof)
                .map_err(|_| DisconnectReason::WrongPassword)?;
        }
        verify_signer(&self.key, secret, &self.signature).ok_or(DisconnectReason::Malformed)
    }
}
