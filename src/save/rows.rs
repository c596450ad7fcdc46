//! A world as rows of JSON, each with a checksum, under a header that accounts for them all.
//!
//! A row's checksum finds a change to it. The header's tallies find one that has gone, come back or
//! been left as an older save had it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::SaveTime;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SaveRowKind {
    Header,
    Map,
    Piece,
    Member,
    Heap,
    /// The row marks that a plugin has a store here, even an empty one.
    Plugin,
    Store,
    Player,
    Name,
}

impl SaveRowKind {
    /// Lazy rows grow with every player who has ever come, so each is read only when it is needed.
    pub fn is_lazy(self) -> bool {
        matches!(self, Self::Player | Self::Name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SaveRowId {
    pub kind: SaveRowKind,
    /// The scope is an arena, a plugin, or a name in lower case.
    pub scope: String,
    pub key: String,
}

impl SaveRowId {
    pub fn new(kind: SaveRowKind, scope: impl ToString, key: impl ToString) -> Self {
        Self { kind, scope: scope.to_string(), key: key.to_string() }
    }

    pub fn header() -> Self {
        Self::new(SaveRowKind::Header, "", "")
    }

    /// Returns the CRC-32 of the row's four texts, each followed by a zero byte.
    pub fn checksum(&self, value: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for text in [self.kind.into(), self.scope.as_str(), self.key.as_str(), value] {
            hasher.update(text.as_bytes());
            hasher.update(&[0]);
        }
        hasher.finalize()
    }
}

pub type SaveRows = BTreeMap<SaveRowId, String>;
/// `None` deletes its row.
pub type SaveRowEdits = BTreeMap<SaveRowId, Option<String>>;

/// Returns the rows of one kind and scope.
pub fn scoped<'a, T>(
    rows: &'a BTreeMap<SaveRowId, T>,
    kind: SaveRowKind,
    scope: &'a str,
) -> impl Iterator<Item = (&'a SaveRowId, &'a T)> {
    let from_the_first = rows.range(SaveRowId::new(kind, scope, "")..);
    from_the_first.take_while(move |(id, _)| id.kind == kind && id.scope == scope)
}

/// The count of the rows of one kind, and the sum of their checksums. Both numbers wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowChecksumTally {
    pub rows: u32,
    pub checksum_sum: u32,
}

impl RowChecksumTally {
    pub fn add(&mut self, checksum: u32) {
        self.rows = self.rows.wrapping_add(1);
        self.checksum_sum = self.checksum_sum.wrapping_add(checksum);
    }

    pub fn remove(&mut self, checksum: u32) {
        self.rows = self.rows.wrapping_sub(1);
        self.checksum_sum = self.checksum_sum.wrapping_sub(checksum);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SaveHeader {
    pub seed: u64,
    pub saved_at: SaveTime,
    /// The arenas that have been played, the latest last.
    pub arenas: Vec<String>,
    pub tallies: BTreeMap<SaveRowKind, RowChecksumTally>,
}

impl SaveHeader {
    pub fn tally(&self, kind: SaveRowKind) -> RowChecksumTally {
        self.tallies.get(&kind).copied().unwrap_or_default()
    }
}
