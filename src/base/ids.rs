use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// Names a kind of item for good, whatever its file is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Guid(Uuid);

impl Guid {
    pub fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(Uuid::from_bytes(bytes))
    }

    pub fn bytes(self) -> [u8; 16] {
        self.0.into_bytes()
    }

    /// Makes a placeholder for an old 16-bit id that no item declares. The id 0 gives the nil GUID.
    pub fn from_legacy_id(id: u16) -> Self {
        Self(Uuid::from_u128(id.into()))
    }

    pub fn legacy_id(self) -> Option<u16> {
        self.0.as_u128().try_into().ok()
    }
}

/// A GUID is written as 32 hex digits.
impl std::fmt::Display for Guid {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.simple().fmt(out)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(pub u64);

impl PlayerId {
    /// This id stands for the cause of anything that no player did.
    pub const NOBODY: Self = Self(0);
}

impl std::fmt::Display for PlayerId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}
