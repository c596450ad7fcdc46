//! Where the plugins' stores are kept: in the world, so that the two are saved together, or in a
//! game with no world in a JSON file beside each script.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::bridge::lock;
use super::store::{PluginStore, SharedPluginStore};
use crate::base::{FileLock, PeriodicTask, disk};
use crate::save::{PluginStoreChanges, PluginStoreValues};

#[derive(Default)]
pub struct PluginStores {
    /// The stores by plugin name. They outlast a `reload`.
    all: BTreeMap<String, SharedPluginStore>,
    is_in_a_world: bool,
    /// In a game with no world, a task writes each store's file.
    writers: BTreeMap<String, PeriodicTask>,
    /// This keeps other games from writing those files too.
    lock: Option<FileLock>,
}

impl PluginStores {
    /// Replaces the stores with those saved in a world. Call it only while no plugin runs.
    pub fn move_to_world(&mut self, saved: BTreeMap<String, PluginStoreValues>) {
        let shared = |(name, values)| (name, Arc::new(Mutex::new(PluginStore::new(values))));
        self.writers.clear();
        self.all = saved.into_iter().map(shared).collect();
        self.is_in_a_world = true;
        self.lock = None;
    }

    /// Locks the store files in `dir`. Call it before any plugin there starts.
    pub fn claim(&mut self, dir: &Path) -> Result<()> {
        if self.is_in_a_world || self.lock.is_some() {
            return Ok(());
        }
        // In a folder that cannot be written, no game can overwrite another's stores.
        let Ok(lock) = FileLock::try_acquire(&dir.join(".stores")) else { return Ok(()) };
        let remedy = "stop it first, or give this one a `--world` or another `--data-dir`";
        let why =
            || format!("another game keeps its plugins' stores in {}; {remedy}", dir.display());
        self.lock = Some(lock.with_context(why)?);
        Ok(())
    }

    /// Returns a plugin's store. A world that has none imports `file`, and leaves it as it is.
    pub fn open(&mut self, name: &str, file: &Path) -> Result<SharedPluginStore> {
        // A file that is up to date is read again, since its host may have edited it.
        let is_in_its_file = self.writers.get(name).is_some_and(|writer| writer.run_now().is_ok());
        if !is_in_its_file && let Some(store) = self.all.get(name) {
            return Ok(store.clone());
        }
        let store = Arc::new(Mutex::new(PluginStore::read(file)?));
        if !self.is_in_a_world {
            lock(&store).unsaved.clear();
            let shared = store.clone();
            let file = file.to_owned();
            self.writers
                .insert(name.to_owned(), PeriodicTask::start(move || write(&shared, &file))?);
        }
        self.all.insert(name.to_owned(), store.clone());
        Ok(store)
    }

    /// Takes each store's unsaved changes, for a save of the world.
    pub fn take_changes(&mut self) -> BTreeMap<String, PluginStoreChanges> {
        let take = |(name, store): (&String, &SharedPluginStore)| {
            let changes = std::mem::take(&mut lock(store).unsaved);
            (!changes.is_empty()).then(|| (name.clone(), changes))
        };
        self.all.iter().filter_map(take).collect()
    }

    /// Takes the errors from writing the files.
    pub fn take_write_errors(&self) -> impl Iterator<Item = String> {
        self.writers.values().flat_map(PeriodicTask::failures)
    }

    /// Writes every file, even if one fails, and releases the lock.
    pub fn close_files(&mut self) -> Result<()> {
        let outcomes: Vec<Result<()>> = self.writers.values().map(PeriodicTask::run_now).collect();
        self.writers.clear();
        self.lock = None;
        outcomes.into_iter().collect()
    }
}

fn write(store: &SharedPluginStore, file: &Path) -> Result<()> {
    let mut locked = lock(store);
    let mut written = std::mem::take(&mut locked.unsaved);
    if written.is_empty() {
        return Ok(());
    }
    let json = locked.to_json();
    drop(locked);
    // The whole file is written each time, so here it matters only that something is unsaved.
    disk::write_private(file, json).inspect_err(|_| lock(store).unsaved.append(&mut written))
}
