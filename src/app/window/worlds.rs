//! Entering, checking, restoring and deleting worlds, from the menu.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::GameWindow;
use crate::app::WorldFileOptions;
use crate::app::launch::saved_worlds::SavedWorlds;
use crate::save::backups::{self, WorldBackup};
use crate::save::{self, WorldFile, WorldSummary};
use crate::server::TerrainChangedError;
use crate::sim::GameMode;
use crate::ui::menu::{BackupLabel, MenuDialog, MenuPage, WorldCheckResult, WorldOpenMode};

/// The world's own comes first.
fn inspect(world: &Path) -> Vec<WorldCheckResult> {
    let finding = |found: Result<WorldSummary>, backup: Option<BackupLabel>| WorldCheckResult {
        contents: found.map(|it| [it.pieces, it.players]).map_err(|why| format!("{why:#}")),
        backup,
    };
    let mut findings = vec![finding(save::check(world), None)];
    for (backup, found) in backups::list(world).unwrap_or_default() {
        findings.push(finding(found, Some(label(&backup))));
    }
    findings
}

fn label(backup: &WorldBackup) -> BackupLabel {
    let stamp = backup.saved_at.to_string().replace('T', " ");
    BackupLabel {
        name: backup.name.clone(),
        saved_at: stamp.split('.').next().unwrap_or_default().to_owned(),
        age: backup.saved_at.age(),
        was_replaced: backup.was_replaced(),
    }
}

impl GameWindow {
    fn world_path(&self, name: &str) -> PathBuf {
        SavedWorlds::new(&self.launch).path(name)
    }

    /// A name that no world has makes one.
    pub(super) fn enter_world(&mut self, name: &str, outing: WorldOpenMode) -> Result<()> {
        let choice = WorldFileOptions {
            path: self.world_path(name),
            resumes_last_mode: false,
            waits_for_disk: false,
        };
        match self.play(GameMode::Survival, Some(choice)) {
            Ok(()) if outing == WorldOpenMode::Hosting => self.invite(),
            Ok(()) => {}
            Err(error) if error.is::<TerrainChangedError>() => self
                .game
                .frontend
                .ui
                .menu
                .show_dialog(MenuDialog::GroundChanged(name.to_owned(), outing)),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The first time that a world cannot be saved as it is left, the game goes on, so that the player can make room.
    pub(super) fn may_leave(&mut self) -> bool {
        let failure = self.game.session.try_saving().err().filter(|_| !self.was_warned_of_loss);
        self.was_warned_of_loss = failure.is_some();
        let Some(why) = failure else { return true };
        let stage = &mut self.game.frontend;
        stage.notify(
            stage.ui.language.format("notice.not_left", &[("reason", &format!("{why:#}"))]),
        );
        false
    }

    pub(super) fn accept_ground(&mut self, name: &str, outing: WorldOpenMode) -> Result<()> {
        WorldFile::open(&self.world_path(name), 0)?.accept_ground()?;
        self.enter_world(name, outing)
    }

    /// The backups of a large world take seconds to read, so the page opens before they have been.
    pub(super) fn inspect_world(&mut self, name: &str) {
        let path = self.world_path(name);
        self.inspection = Some(std::thread::spawn(move || inspect(&path)));
        self.game.frontend.ui.lobby.world_checks = None;
        self.game.frontend.ui.menu.open(MenuPage::Backups(name.to_owned()));
    }

    /// Once a frame.
    pub(super) fn tend_inspection(&mut self) {
        if let Some(done) = self.inspection.take_if(|it| it.is_finished()) {
            self.game.frontend.ui.lobby.world_checks = Some(done.join().unwrap_or_default());
        }
    }

    pub(super) fn restore_world(&mut self, name: &str, backup: &str) -> Result<()> {
        backups::restore(&self.world_path(name), backup)?;
        let stage = &mut self.game.frontend;
        stage.ui.menu.go_back();
        stage.list_worlds();
        stage.notify(stage.ui.language.text("dialog.restored").to_owned());
        Ok(())
    }

    pub(super) fn delete_world(&mut self, name: &str) -> Result<()> {
        save::delete(&self.world_path(name))?;
        self.game.frontend.ui.menu.go_back();
        self.game.frontend.list_worlds();
        Ok(())
    }
}
