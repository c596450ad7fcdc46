//! The keys by which players and servers are known.

use std::path::Path;
use std::{fmt, str};

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ring::digest::{SHA256, digest};
use ring::rand::{SecureRandom, SystemRandom};
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};

use crate::base::{FileLock, PlayerId, disk, text};

pub type PublicKey = [u8; 32];
type KeySeed = [u8; 32];

/// These bytes precede an Ed25519 seed in a PKCS #8 document (RFC 8410).
const PKCS8_PREFIX: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

/// A player's or a server's Ed25519 key pair. Its file holds the seed, in Base64.
pub struct IdentityKey {
    seed: KeySeed,
    pair: Ed25519KeyPair,
}

impl IdentityKey {
    fn from_seed(seed: KeySeed) -> Result<Self> {
        let pair = Ed25519KeyPair::from_seed_unchecked(&seed)
            .map_err(|error| anyhow!("bad key: {error}"))?;
        Ok(Self { seed, pair })
    }

    /// Makes a random key, and does not store it.
    pub fn generate() -> Result<Self> {
        let mut seed = KeySeed::default();
        SystemRandom::new().fill(&mut seed).ok().context("the system gave no random numbers")?;
        Self::from_seed(seed)
    }

    /// Derives a key from `name`. Anybody can do the same, so the key is no secret.
    pub fn from_name(name: &str) -> Result<Self> {
        Self::from_seed(first_bytes(digest(&SHA256, name.as_bytes()).as_ref()))
    }

    /// Reads the key file, or creates it if there is none. A damaged file is never replaced.
    pub fn load_or_create(path: &Path) -> Result<Self> {
        let exists = || path.symlink_metadata().is_ok();
        if !exists() {
            // Two games that start together must end up with the same key.
            let _lock = FileLock::acquire_for_edit(path)?;
            if !exists() {
                disk::write_private(path, BASE64_STANDARD.encode(Self::generate()?.seed) + "\n")?;
            }
        }
        Self::read(path)
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = BASE64_STANDARD.decode(text::read(path)?.trim()).ok();
        let seed = bytes.and_then(|bytes| KeySeed::try_from(bytes).ok()).with_context(|| {
            format!(
                "{}:1: this is no key; restore the file, or delete it to get a new one",
                path.display()
            )
        })?;
        Self::from_seed(seed)
    }

    pub fn id(&self) -> PlayerId {
        player_id_of(&self.public_key())
    }

    pub(super) fn public_key(&self) -> PublicKey {
        first_bytes(self.pair.public_key().as_ref())
    }

    pub(super) fn sign(&self, message: &[u8]) -> Vec<u8> {
        self.pair.sign(message).as_ref().to_vec()
    }

    pub(super) fn pkcs8(&self) -> Vec<u8> {
        [PKCS8_PREFIX, &self.seed].concat()
    }
}

/// Returns the id of the player who owns `key`, if they made `signature` over `message`.
pub(super) fn verify_signer(key: &PublicKey, message: &[u8], signature: &[u8]) -> Option<PlayerId> {
    UnparsedPublicKey::new(&ED25519, key).verify(message, signature).ok()?;
    Some(player_id_of(key))
}

fn player_id_of(key: &PublicKey) -> PlayerId {
    PlayerId(u64::from_be_bytes(first_bytes(digest(&SHA256, key).as_ref())))
}

fn first_bytes<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.first_chunk().copied().unwrap_or([0; N])
}

/// The first half of the SHA-256 of a server's public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyFingerprint(u128);

impl KeyFingerprint {
    pub(super) fn of(public_key: &[u8]) -> Self {
        Self(u128::from_be_bytes(first_bytes(digest(&SHA256, public_key).as_ref())))
    }
}

impl fmt::Display for KeyFingerprint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

impl str::FromStr for KeyFingerprint {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32);
        number.map(Self).context("a server's key is written as 32 hexadecimal digits")
    }
}
