//! The files that decide how the game plays. Two machines must agree on them to play together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::DataFile;

const FNV_PRIME: u64 = 0x100_0000_01b3;
const MOST_NAMED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest(Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// Such as "item `cap`".
    what: String,
    /// The mod that it comes from.
    origin: Option<String>,
    digest: u64,
}

/// FNV-1a, which is the same on every machine.
fn digest(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0, |digest, byte| (digest ^ u64::from(byte)).wrapping_mul(FNV_PRIME))
}

impl Entry {
    fn origin(&self) -> String {
        self.origin.as_ref().map_or("the base game".to_owned(), |name| format!("the mod `{name}`"))
    }
}

impl Manifest {
    pub(super) fn add(&mut self, kind: &str, files: &BTreeMap<String, DataFile>) {
        self.0.extend(files.iter().map(|(id, file)| Entry {
            what: format!("{kind} `{id}`"),
            origin: file.source.mod_name.clone(),
            digest: digest(file.text().bytes()),
        }));
    }

    /// What a mod's folder is called makes no difference to it.
    pub fn digest(&self) -> u64 {
        digest(self.0.iter().flat_map(|it| it.what.bytes().chain(it.digest.to_le_bytes())))
    }

    /// The first few ways in which this differs from a `server`'s, in words.
    pub fn differences(&self, server: &Self) -> String {
        let ours = self
            .0
            .iter()
            .filter(|it| server.find(it).is_none())
            .map(|it| format!("the server lacks the {} of {}", it.what, it.origin()));
        let theirs = server.0.iter().filter_map(|it| match self.find(it) {
            None => Some(format!("this game lacks the {} of {}", it.what, it.origin())),
            Some(own) if own.digest == it.digest => None,
            Some(own) => Some(format!(
                "the {} differs: the server has it from {}, and this game from {}",
                it.what,
                it.origin(),
                own.origin()
            )),
        });
        let mut all: Vec<String> = theirs.chain(ours).collect();
        let more = all.drain(all.len().min(MOST_NAMED)..).count();
        all.extend((more > 0).then(|| format!("and {more} more")));
        all.join("; ")
    }

    fn find(&self, like: &Entry) -> Option<&Entry> {
        self.0.iter().find(|it| it.what == like.what)
    }
}
