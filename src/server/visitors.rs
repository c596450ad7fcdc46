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
/// A world remembers the names of all its players besides.
const MAX_VISITS: usize = 2000;

/// The last of one player under one name.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlayerVisit {
    pub id: PlayerId,
    pub name: String,
    pub address: Option<IpAddr>,
    at: SaveTime,
}

#[derive(Default)]
struct VisitList {
    /// The latest is first.
    visits: Vec<PlayerVisit>,
    has_changed: bool,
}

#[derive(Default)]
pub struct VisitorLog {
    list: Arc<Mutex<VisitList>>,
    writer: Option<PeriodicTask>,
}

fn lock(register: &Mutex<VisitList>) -> MutexGuard<'_, VisitList> {
    register.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It grants and forbids nothing, so a file that cannot be read is begun again.
fn read(path: &Path) -> Vec<PlayerVisit> {
    text::read(path).ok().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Another server may share the file, so what is in it is merged in.
fn write(path: &Path, mut visits: Vec<PlayerVisit>) -> Result<()> {
    let _lock = FileLock::acquire_for_edit(path)?;
    visits.extend(read(path));
    visits.sort_by_key(|it| Reverse(it.at));
    let mut seen = BTreeSet::new();
    visits.retain(|it| seen.insert((it.id, it.name.clone())));
    visits.truncate(MAX_VISITS);
    disk::write_private(path, serde_json::to_string(&visits)?)
}

impl VisitorLog {
    pub fn open(dir: &Path) -> Result<Self> {
        let path = dir.join(FILE);
        let register = Arc::new(Mutex::new(VisitList { visits: read(&path), has_changed: false }));
        let shared = register.clone();
        let writer = PeriodicTask::start(move || {
            let mut register = lock(&shared);
            if !std::mem::take(&mut register.has_changed) {
                return Ok(());
            }
            let visits = register.visits.clone();
            drop(register);
            write(&path, visits).inspect_err(|_| lock(&shared).has_changed = true)
        })?;
        Ok(Self { list: register, writer: Some(writer) })
    }

    pub fn record(&mut self, id: PlayerId, name: &str, address: Option<IpAddr>) {
        let VisitList { visits, has_changed } = &mut *lock(&self.list);
        visits.retain(|it| (it.id, it.name.as_str()) != (id, name));
        visits.insert(0, PlayerVisit { id, name: name.to_owned(), address, at: SaveTime::now() });
        visits.truncate(MAX_VISITS);
        *has_changed = true;
    }

    pub fn last_visit(&self, id: PlayerId) -> Option<PlayerVisit> {
        lock(&self.list).visits.iter().find(|it| it.id == id).cloned()
    }

    /// `name` is in lower case.
    pub fn named(&self, name: &str) -> Vec<PlayerId> {
        let visits = &lock(&self.list).visits;
        visits.iter().filter(|it| it.name.to_lowercase() == name).map(|it| it.id).collect()
    }

    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.writer.iter().flat_map(PeriodicTask::failures)
    }
}
