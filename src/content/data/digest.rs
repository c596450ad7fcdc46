use std::hash::Hasher;

use fnv::FnvHasher;

/// Continues the digest `before` over `bytes`. It is FNV-1a, so it is the same on every machine.
pub fn digest(before: u64, bytes: &[u8]) -> u64 {
    let mut hasher = FnvHasher::with_key(before);
    hasher.write(bytes);
    hasher.finish()
}
