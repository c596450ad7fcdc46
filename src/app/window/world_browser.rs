//! Checks, restores and deletes saved worlds, for the menu.

use std::path::Path;
use std::thread::JoinHandle;

use anyhow::Result;

use crate::app::launch::saved_worlds::SavedWorlds;
use crate::app::{Frontend, LaunchOptions};
use crate::save::backups::{self, WorldBackup};
use crate::save::{self, WorldFileHandle, WorldSummary};
use crate::ui::GameUi;
use crate::ui::menu::{BackupListEntry, MenuPage, WorldCheckResult};

pub struct WorldBrowser {
    pub worlds: SavedWorlds,
    /// The thread that checks a world and its backups.
    check: Option<JoinHandle<Vec<WorldCheckResult>>>,
}

impl WorldBrowser {
    pub fn new(launch: &LaunchOptions) -> Self {
        Self { worlds: SavedWorlds::new(launch), check: None }
    }

    /// The backups of a large world take seconds to read, so their page opens before they are.
    pub fn list_backups(&mut self, name: String, ui: &mut GameUi) {
        let path = self.worlds.path(&name);
        self.check = Some(std::thread::spawn(move || check_world_and_backups(&path)));
        ui.lobby.world_checks = None;
        ui.menu.open(MenuPage::Backups(name));
    }

    /// Hands the menu the results of a check that has finished.
    pub fn update(&mut self, ui: &mut GameUi) {
        if let Some(check) = self.check.take_if(|check| check.is_finished()) {
            ui.lobby.world_checks = Some(check.join().unwrap_or_default());
        }
    }

    /// Lets a world be opened although its map's terrain is not what it was saved on.
    pub fn accept_changed_terrain(&self, name: &str) -> Result<()> {
        WorldFileHandle::open(&self.worlds.path(name), 0)?.forget_terrain_checksums()?;
        Ok(())
    }

    pub fn restore(&self, name: &str, backup: &str, frontend: &mut Frontend) -> Result<()> {
        backups::restore(&self.worlds.path(name), backup)?;
        frontend.ui.menu.go_back();
        frontend.list_worlds();
        frontend.notices.info(frontend.ui.language.text("dialog.restored"));
        Ok(())
    }

    pub fn delete(&self, name: &str, frontend: &mut Frontend) -> Result<()> {
        save::delete(&self.worlds.path(name))?;
        frontend.ui.menu.go_back();
        frontend.list_worlds();
        Ok(())
    }
}

/// The world's own result comes first.
fn check_world_and_backups(world: &Path) -> Vec<WorldCheckResult> {
    let mut results = vec![check_result(save::check(world), None)];
    for (backup, summary) in backups::list(world).unwrap_or_default() {
        results.push(check_result(summary, Some(backup_label(&backup))));
    }
    results
}

fn check_result(
    summary: Result<WorldSummary>,
    backup: Option<BackupListEntry>,
) -> WorldCheckResult {
    let contents = match summary {
        Ok(summary) => Ok([summary.pieces, summary.players]),
        Err(error) => Err(format!("{error:#}")),
    };
    WorldCheckResult { contents, backup }
}

fn backup_label(backup: &WorldBackup) -> BackupListEntry {
    let timestamp = backup.saved_at.to_string().replace('T', " ");
    BackupListEntry {
        name: backup.name.clone(),
        saved_at: timestamp.split('.').next().unwrap_or_default().to_owned(),
        age: backup.saved_at.age(),
        was_replaced: backup.was_replaced(),
    }
}
