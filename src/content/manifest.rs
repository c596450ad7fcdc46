//! Digests of the files that affect gameplay. A client and a server must agree on them.

use serde::{Deserialize, Serialize};

use super::data::{DataFilesById, SpannedTomlFile, digest};

const MAX_DIFFERENCES_LISTED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContentManifest(Vec<ManifestEntry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ManifestEntry {
    /// The file's kind and id, such as "item `cap`". Labels repeat where mods add to one list.
    label: String,
    /// The mod that the file comes from, or `None` for the base game.
    origin: Option<String>,
    digest: u64,
}

impl ManifestEntry {
    fn describe_origin(&self) -> String {
        self.origin.as_ref().map_or("the base game".to_owned(), |name| format!("the mod `{name}`"))
    }
}

impl ContentManifest {
    pub(super) fn add(&mut self, kind: &str, files: &DataFilesById) {
        for (id, file) in files {
            self.add_one(kind, id, file);
        }
    }

    pub(super) fn add_one(&mut self, kind: &str, id: &str, file: &SpannedTomlFile) {
        let entry = ManifestEntry {
            label: format!("{kind} `{id}`"),
            origin: file.source.mod_name.clone(),
            digest: file.digest(),
        };
        if kind == "item" {
            // Items are listed first in a refusal, since a player knows them by name.
            let item_count = self.0.partition_point(|entry| entry.label.starts_with("item"));
            self.0.insert(item_count, entry);
        } else {
            self.0.push(entry);
        }
    }

    /// The digest depends on neither the names of the mods' folders nor the order of the entries.
    pub fn digest(&self) -> u64 {
        let digests = self.0.iter().map(|entry| digest(entry.digest, entry.label.as_bytes()));
        digests.fold(0, u64::wrapping_add)
    }

    /// Describes the first few ways in which this differs from the `server`'s manifest.
    pub fn describe_differences(&self, server: &Self) -> String {
        let mut differences = Vec::new();
        for theirs in &server.0 {
            let label = &theirs.label;
            let origin = theirs.describe_origin();
            differences.push(match self.find(theirs) {
                None => format!("this game lacks the {label} of {origin}"),
                Some(ours) if ours.digest == theirs.digest => continue,
                Some(ours) if ours.origin == theirs.origin => {
                    format!("the {label} differs: this game has another version of {origin}")
                }
                Some(ours) => format!(
                    "the {label} differs: the server has it from {origin}, and this game from {}",
                    ours.describe_origin()
                ),
            });
        }
        for ours in &self.0 {
            let is_extra = self.count(&ours.label) > server.count(&ours.label)
                && server.find(ours).is_none_or(|theirs| theirs.digest != ours.digest);
            if is_extra {
                let origin = ours.describe_origin();
                differences.push(format!("the server lacks the {} of {origin}", ours.label));
            }
        }
        if differences.len() > MAX_DIFFERENCES_LISTED {
            let unlisted = differences.len() - MAX_DIFFERENCES_LISTED;
            differences.truncate(MAX_DIFFERENCES_LISTED);
            differences.push(format!("and {unlisted} more"));
        }
        differences.join("; ")
    }

    fn count(&self, label: &str) -> usize {
        self.0.iter().filter(|entry| entry.label == label).count()
    }

    /// Finds the entry with the same label and digest, or else the last with the same label.
    fn find(&self, other: &ManifestEntry) -> Option<&ManifestEntry> {
        let same_label = || self.0.iter().filter(|entry| entry.label == other.label);
        same_label().find(|entry| entry.digest == other.digest).or_else(|| same_label().next_back())
    }
}
