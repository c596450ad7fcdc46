//! The files that decide how the game plays. Two machines must agree on them to play together.

use serde::{Deserialize, Serialize};

use super::{DataFile, Files};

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

/// FNV-1a, which is the same on every machine. It goes on from the digest of what came `before`.
pub(super) fn digest(before: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(before, |digest, byte| (digest ^ u64::from(*byte)).wrapping_mul(FNV_PRIME))
}

impl Entry {
    fn origin(&self) -> String {
        self.origin.as_ref().map_or("the base game".to_owned(), |name| format!("the mod `{name}`"))
    }
}

impl Manifest {
    pub(super) fn add(&mut self, kind: &str, files: &Files) {
        for (id, file) in files.iter() {
            self.add_one(kind, id, file);
        }
    }

    pub(super) fn add_one(&mut self, kind: &str, id: &str, file: &DataFile) {
        let origin = file.source.mod_name.clone();
        let digest = file.digest();
        let entry = Entry { what: format!("{kind} `{id}`"), origin, digest };
        // Items come first, since a player knows those by name.
        let items = self.0.partition_point(|it| it.what.starts_with("item"));
        self.0.insert(if kind == "item" { items } else { self.0.len() }, entry);
    }

    /// What a mod's folder is called makes no difference to it.
    pub fn digest(&self) -> u64 {
        let each = self.0.iter().map(|it| digest(it.digest, it.what.as_bytes()));
        each.fold(0, u64::wrapping_add)
    }

    /// The first few ways in which this differs from a `server`'s, in words.
    pub fn differences(&self, server: &Self) -> String {
        let ours = self
            .0
            .iter()
            .filter(|it| {
                self.count(it) > server.count(it)
                    && server.find(it).is_none_or(|found| found.digest != it.digest)
            })
            .map(|it| format!("the server lacks the {} of {}", it.what, it.origin()));
        let theirs = server.0.iter().filter_map(|it| match self.find(it) {
            None => Some(format!("this game lacks the {} of {}", it.what, it.origin())),
            Some(own) if own.digest == it.digest => None,
            Some(own) if own.origin == it.origin => Some(format!(
                "the {} differs: this game has another version of {}",
                it.what,
                it.origin()
            )),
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

    fn count(&self, like: &Entry) -> usize {
        self.0.iter().filter(|it| it.what == like.what).count()
    }

    fn find(&self, like: &Entry) -> Option<&Entry> {
        let namesakes = || self.0.iter().filter(|it| it.what == like.what);
        namesakes().find(|it| it.digest == like.digest).or_else(|| namesakes().next_back())
    }
}
