//! The game's handshake, after TLS. A client sends its version as plain text, and then a `ClientHello`.
//! The server answers with an empty message, or with its manifest if the two differ in content.
//!
//! The hello's proofs are over a secret that only the two ends of this connection share. So a server
//! cannot replay them to another, and the password itself is never sent.

use ring::hmac;
use serde::{Deserialize, Serialize};

use crate::base::{PlayerId, text};
use crate::net::identity::{PublicKey, verify_signer};
use crate::net::{DisconnectReason, IdentityKey, LinkError};

/// Raise the protocol's number with any change to a message or to the step function.
pub const VERSION: &str = concat!("Nightglass ", env!("CARGO_PKG_VERSION"), " (protocol 13)");
pub const MAX_VERSION_BYTES: usize = 80;
pub const MAX_HELLO_BYTES: usize = 512;
pub const MAX_MANIFEST_BYTES: usize = 1 << 20;

pub type HandshakeSecret = [u8; 32];

pub fn version_mismatch(theirs: &[u8]) -> LinkError {
    let theirs = text::sanitize_line(&String::from_utf8_lossy(theirs), MAX_VERSION_BYTES);
    LinkError::VersionMismatch { theirs, ours: VERSION.to_owned() }
}

/// Derives the connection's secret from its TLS session.
pub fn export_secret(connection: &quinn::Connection) -> Result<HandshakeSecret, DisconnectReason> {
    let mut secret = HandshakeSecret::default();
    connection
        .export_keying_material(&mut secret, b"nightglass greeting", b"")
        .map_err(|_| DisconnectReason::Malformed)?;
    Ok(secret)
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
    // HMAC pads its key with zeros, so without the length two passwords could give the same key.
    hmac::Key::new(hmac::HMAC_SHA256, format!("{}:{password}", password.len()).as_bytes())
}

impl ClientHello {
    pub fn new(
        identity: &IdentityKey,
        name: &str,
        password: Option<&str>,
        content_digest: u64,
        secret: &HandshakeSecret,
    ) -> Self {
        Self {
            name: name.to_owned(),
            content_digest,
            key: identity.public_key(),
            signature: identity.sign(secret),
            password_proof: password
                .map(|password| hmac::sign(&password_key(password), secret).as_ref().to_vec()),
        }
    }

    /// Checks the password and the signature, and returns the player's id.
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
