//! The files that decide how the game plays. Two machines must agree on them to play together.

use serde::{Deserialize, Serialize};

use super::{DataFile, DataFilesById};

const FNV_PRIME: u64 = 0x100_0000_01b3;
const MAX_DIFFERENCES_LISTED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContentManifest(Vec<ManifestEntry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ManifestEntry {
    /// Such as "item `cap`".
    label: String,
    /// The mod that it comes from.
    origin: Option<String>,
    digest: u64,
}

/// FNV-1a, which is the same on every machine. It goes on from the digest of what came `before`.
pub(super) fn digest(before: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(before, |digest, byte| (digest ^ u64::from(*byte)).wrapping_mul(FNV_PRIME))
}

impl ManifestEntry {
    fn describe_origin(&self) -> String {
        self.origin.as_ref().map_or("the base game".to_owned(), |name| format!("the mod `{name}`"))
    }
}

impl ContentManifest {
    pub(super) fn add(&mut self, kind: &str, files: &DataFilesById) {
        for (id, file) in files.iter() {
            self.add_one(kind, id, file);
        }
    }

    pub(super) fn add_one(&mut self, kind: &str, id: &str, file: &DataFile) {
        let origin = file.source.mod_name.clone();
        let digest = file.digest();
        let entry = ManifestEntry { label: format!("{kind} `{id}`"), origin, digest };
        // Items come first, since a player knows those by name.
        let items = self.0.partition_point(|it| it.label.starts_with("item"));
        self.0.insert(if kind == "item" { items } else { self.0.len() }, entry);
    }

    /// What a mod's folder is called makes no difference to it.
    pub fn digest(&self) -> u64 {
        let each = self.0.iter().map(|it| digest(it.digest, it.label.as_bytes()));
        each.fold(0, u64::wrapping_add)
    }

    /// The first few ways in which this differs from a `server`'s, in words.
    pub fn describe_differences(&self, server: &Self) -> String {
        let ours = self
            .0
            .iter()
            .filter(|it| {
                self.count(it) > server.count(it)
                    && server.find(it).is_none_or(|found| found.digest != it.digest)
            })
            .map(|it| format!("the server lacks the {} of {}", it.label, it.describe_origin()));
        let theirs = server.0.iter().filter_map(|it| match self.find(it) {
            None => Some(format!("this game lacks the {} of {}", it.label, it.describe_origin())),
            Some(own) if own.digest == it.digest => None,
            Some(own) if own.origin == it.origin => Some(format!(
                "the {} differs: this game has another version of {}",
                it.label,
                it.describe_origin()
            )),
            Some(own) => Some(format!(
                "the {} differs: the server has it from {}, and this game from {}",
                it.label,
                it.describe_origin(),
                own.describe_origin()
            )),
        });
        let mut all: Vec<String> = theirs.chain(ours).collect();
        let more = all.drain(all.len().min(MAX_DIFFERENCES_LISTED)..).count();
        all.extend((more > 0).then(|| format!("and {more} more")));
        all.join("; ")
    }

    fn count(&self, like: &ManifestEntry) -> usize {
        self.0.iter().filter(|it| it.label == like.label).count()
    }

    fn find(&self, like: &ManifestEntry) -> Option<&ManifestEntry> {
        let namesakes = || self.0.iter().filter(|it| it.label == like.label);
        namesakes().find(|it| it.digest == like.digest).or_else(|| namesakes().next_back())
    }
}
