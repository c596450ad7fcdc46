//! Makes, lists and restores a world's backups. Each is a whole copy, named by when it was saved.
//!
//! The few most recent backups lie beside the world, and older ones in a folder.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::SaveTime;
use super::database::{self, WorldSummary, check};
use super::files::{DraftFile, LockedWorldFiles, RECENT_BACKUPS, WorldPaths};
use super::retention::{self, BackupCandidate, BackupReason};

const REPLACED_SUFFIX: &str = "-replaced";
const MIGRATION_SUFFIX: &str = "-format";

pub struct WorldBackup {
    /// The name stays the same when the backup moves to the folder.
    pub name: String,
    pub saved_at: SaveTime,
    pub path: PathBuf,
}

impl WorldBackup {
    /// A backup with no readable header takes its name and its time from its file.
    fn from_recent_file(path: PathBuf) -> Option<Self> {
        let modified = path.metadata().ok().filter(fs::Metadata::is_file)?.modified().ok()?;
        let (name, saved_at) = match database::saved_at(&path) {
            Some(time) => (time.name(), time),
            None => (path.extension()?.to_str()?.to_owned(), modified.into()),
        };
        Some(Self { name, saved_at, path })
    }

    fn from_older_file(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_owned();
        let backup = Self { saved_at: SaveTime::split_name(&name)?.0, name, path };
        backup.reason().map(|_| backup)
    }

    /// Returns `None` for a file that the game did not name, and so never deletes.
    pub(super) fn reason(&self) -> Option<BackupReason> {
        match SaveTime::split_name(&self.name)?.1 {
            "" => Some(BackupReason::Routine),
            REPLACED_SUFFIX => Some(BackupReason::Replaced),
            suffix => {
                let format = suffix.strip_prefix(MIGRATION_SUFFIX)?;
                format.parse::<u32>().is_ok().then_some(BackupReason::Migration)
            }
        }
    }

    pub fn was_replaced(&self) -> bool {
        self.reason() == Some(BackupReason::Replaced)
    }
}

/// Returns the backups in the folder, the newest first.
fn older(paths: &WorldPaths) -> Vec<WorldBackup> {
    let Ok(entries) = paths.backup_folder().read_dir() else { return Vec::new() };
    let mut backups: Vec<WorldBackup> =
        entries.flatten().filter_map(|entry| WorldBackup::from_older_file(entry.path())).collect();
    backups.sort_by_key(|backup| Reverse(backup.saved_at));
    backups
}

/// Returns every backup, starting with the last that was made.
pub(super) fn all(paths: &WorldPaths) -> Vec<WorldBackup> {
    let recent = paths.recent_backups().into_iter().filter_map(WorldBackup::from_recent_file);
    recent.chain(older(paths)).collect()
}

pub(super) fn newest_good(paths: &WorldPaths) -> Option<WorldBackup> {
    all(paths).into_iter().find(|backup| check(&backup.path).is_ok())
}

/// Checks and lists every backup, the newest first. A game may have the world open.
pub fn list(world: &Path) -> Result<Vec<(WorldBackup, Result<WorldSummary>)>> {
    let paths = WorldPaths::of(world).with_context(|| world.display().to_string())?;
    let backups = all(&paths);
    ensure!(world.exists() || !backups.is_empty(), "there is no world {}", world.display());
    let mut listed: Vec<_> =
        backups.into_iter().map(|backup| (check(&backup.path), backup)).collect();
    listed.sort_by_key(|(summary, backup)| {
        (Reverse(backup.saved_at), backup.name.clone(), summary.is_err())
    });
    // A backup that has been restored is there twice.
    listed.dedup_by(|(_, later), (_, earlier)| later.name == earlier.name);
    Ok(listed.into_iter().map(|(summary, backup)| (backup, summary)).collect())
}

/// Backs the world up. Nothing is deleted until the copy has been verified, which fails if the world is corrupt.
pub(super) fn make(files: &LockedWorldFiles) -> Result<()> {
    let draft = files.draft_copy(&files.paths.world)?;
    database::verify(draft.path())?;
    add(files, draft)?;
    prune(&files.paths)
}

/// Adds `draft` as the newest backup. If the recent slots are full, the oldest moves to the folder.
fn add(files: &LockedWorldFiles, draft: DraftFile) -> Result<()> {
    let recent = files.paths.recent_backups();
    let rename = |from: &Path, to: &Path| {
        fs::rename(from, to).with_context(|| format!("cannot write {}", to.display()))
    };
    let free = recent.iter().position(|path| !path.is_file());
    if free.is_none() {
        let oldest = &recent[RECENT_BACKUPS - 1];
        rename(oldest, &path_in_folder(&files.paths, oldest, "")?)?;
    }
    for index in (0..free.unwrap_or(RECENT_BACKUPS - 1)).rev() {
        rename(&recent[index], &recent[index + 1])?;
    }
    draft.persist(&recent[0])
}

/// Picks the path in the folder for `file`. It reuses a taken name only if that file has the same bytes.
fn path_in_folder(paths: &WorldPaths, file: &Path, suffix: &str) -> Result<PathBuf> {
    let mut time = match database::saved_at(file) {
        Some(time) => time,
        None => file.metadata()?.modified()?.into(),
    };
    loop {
        let path = paths.make_backup_folder()?.join(time.name() + suffix);
        if !path.exists() || fs::read(&path).ok() == Some(fs::read(file)?) {
            return Ok(path);
        }
        time.0 += 1;
    }
}

fn keep_world_as(files: &LockedWorldFiles, suffix: &str) -> Result<PathBuf> {
    let path = path_in_folder(&files.paths, &files.paths.world, suffix)?;
    files.draft_copy(&files.paths.world)?.persist(&path)?;
    Ok(path)
}

pub(super) fn keep_before_migration(files: &LockedWorldFiles, format: u32) -> Result<()> {
    keep_world_as(files, &format!("{MIGRATION_SUFFIX}{format}"))?;
    Ok(())
}

fn prune(paths: &WorldPaths) -> Result<()> {
    let backups = older(paths);
    let describe = |backup: &WorldBackup| BackupCandidate {
        saved_at: backup.saved_at,
        reason: backup.reason().unwrap_or(BackupReason::Routine),
        bytes: backup.path.metadata().map_or(0, |file| file.len()),
    };
    let candidates: Vec<BackupCandidate> = backups.iter().map(describe).collect();
    for (backup, is_kept) in backups.iter().zip(retention::choose(&candidates, SaveTime::now())) {
        if !is_kept {
            fs::remove_file(&backup.path)
                .with_context(|| format!("cannot delete {}", backup.path.display()))?;
        }
    }
    Ok(())
}

/// Returns the name of the backup that the replaced world has become, if there was a world.
pub fn restore(world: &Path, name: &str) -> Result<Option<String>> {
    let restore = || -> Result<Option<String>> {
        ensure!(!all(&WorldPaths::of(world)?).is_empty(), "it has no backups");
        let files = LockedWorldFiles::lock(world)?;
        let backup = find_good(&files.paths, name)?;
        let replaced =
            if world.exists() { Some(keep_world_as(&files, REPLACED_SUFFIX)?) } else { None };
        files.replace_world(files.draft_copy(&backup.path)?)?;
        // The restored world becomes the newest backup, or later damage would undo the restore.
        add(&files, files.draft_copy(&files.paths.world)?)?;
        Ok(replaced.and_then(WorldBackup::from_older_file).map(|backup| backup.name))
    };
    restore().with_context(|| format!("cannot restore {}", world.display()))
}

/// Finds an intact backup by name. A recent one also goes by its file's extension, such as `backup1`.
fn find_good(paths: &WorldPaths, name: &str) -> Result<WorldBackup> {
    let is_named = |backup: &WorldBackup| {
        backup.name == name
            || backup.path == paths.world.with_added_extension(name.replace(['/', '\\'], ""))
    };
    let mut damage = None;
    for backup in all(paths).into_iter().filter(is_named) {
        match check(&backup.path) {
            Ok(_) => return Ok(backup),
            Err(error) => damage = Some(error),
        }
    }
    let unknown = || format!("it has no backup `{name}`; `nightglass world list` names them");
    Err(damage.with_context(unknown)?.context(format!("the backup {name} is damaged")))
}
