//! Who has lately come or been turned away, so that a host can still name them after a restart.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::base::{FileLock, PeriodicTask, PlayerId, disk, text};
use crate::save::SaveTime;

const FILE: &str = "visitors.json";
/// Older names are still found in the world file, which keeps those of all its players.
const MAX_VISITS: usize = 2000;

/// The last visit of one player under one name.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlayerVisit {
    pub id: PlayerId,
    pub name: String,
    pub address: Option<IpAddr>,
    at: SaveTime,
}

#[derive(Default)]
struct RecentPlayerVisits {
    /// The latest visit is first.
    visits: Vec<PlayerVisit>,
    has_changed: bool,
}

#[derive(Default)]
pub struct VisitorLog {
    list: Arc<Mutex<RecentPlayerVisits>>,
    writer: Option<PeriodicTask>,
}

fn lock(list: &Mutex<RecentPlayerVisits>) -> MutexGuard<'_, RecentPlayerVisits> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The file grants and forbids nothing, so one that cannot be read is started afresh.
fn read(path: &Path) -> Vec<PlayerVisit> {
    text::read(path).ok().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Another server may share the file, so what is in it is merged in.
fn write(path: &Path, mut visits: Vec<PlayerVisit>) -> Result<()> {
    let _lock = FileLock::acquire_for_edit(path)?;
    visits.extend(read(path));
    visits.sort_by_key(|visit| Reverse(visit.at));
    let mut seen = BTreeSet::new();
    visits.retain(|visit| seen.insert((visit.id, visit.name.clone())));
    visits.truncate(MAX_VISITS);
    disk::write_private(path, serde_json::to_string(&visits)?)
}

impl VisitorLog {
    pub fn open(dir: &Path) -> Result<Self> {
        let path = dir.join(FILE);
        let list =
            Arc::new(Mutex::new(RecentPlayerVisits { visits: read(&path), has_changed: false }));
        let shared = list.clone();
        let writer = PeriodicTask::start(move || {
            let mut list = lock(&shared);
            if !std::mem::take(&mut list.has_changed) {
                return Ok(());
            }
            let visits = list.visits.clone();
            drop(list);
            write(&path, visits).inspect_err(|_| lock(&shared).has_changed = true)
        })?;
        Ok(Self { list, writer: Some(writer) })
    }

    pub fn record(&mut self, id: PlayerId, name: &str, address: Option<IpAddr>) {
        let RecentPlayerVisits { visits, has_changed } = &mut *lock(&self.list);
        visits.retain(|visit| (visit.id, visit.name.as_str()) != (id, name));
        visits.insert(0, PlayerVisit { id, name: name.to_owned(), address, at: SaveTime::now() });
        visits.truncate(MAX_VISITS);
        *has_changed = true;
    }

    pub fn last_visit(&self, id: PlayerId) -> Option<PlayerVisit> {
        lock(&self.list).visits.iter().find(|visit| visit.id == id).cloned()
    }

    /// The players who have visited under `name`, which is in lower case.
    pub fn named(&self, name: &str) -> Vec<PlayerId> {
        let visits = &lock(&self.list).visits;
        visits
            .iter()
            .filter(|visit| visit.name.to_lowercase() == name)
            .map(|visit| visit.id)
            .collect()
    }

    /// Takes the errors from writing the file.
    pub fn take_write_errors(&self) -> impl Iterator<Item = String> {
        self.writer.iter().flat_map(PeriodicTask::failures)
    }
}
