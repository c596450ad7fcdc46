//! Making, listing and restoring a world's backups. Each is a whole copy, named by when it was saved.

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
    /// It stays the same as the backup grows older.
    pub name: String,
    pub saved_at: SaveTime,
    pub path: PathBuf,
}

impl WorldBackup {
    /// One that does not say when it was saved goes by its file's ending and time.
    fn from_recent_file(path: PathBuf) -> Option<Self> {
        let modified = path.metadata().ok().filter(|it| it.is_file())?.modified().ok()?;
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

    /// `None` for a file that the game did not name, which it never deletes.
    pub(super) fn reason(&self) -> Option<BackupReason> {
        match SaveTime::split_name(&self.name)?.1 {
            "" => Some(BackupReason::Routine),
            REPLACED_SUFFIX => Some(BackupReason::Replaced),
            rest => rest
                .strip_prefix(MIGRATION_SUFFIX)?
                .parse::<u32>()
                .ok()
                .map(|_| BackupReason::Migration),
        }
    }

    pub fn was_replaced(&self) -> bool {
        self.reason() == Some(BackupReason::Replaced)
    }
}

/// The newest is first.
fn older(paths: &WorldPaths) -> Vec<WorldBackup> {
    let entries = paths.backup_folder().read_dir().into_iter().flatten().flatten();
    let mut all: Vec<WorldBackup> =
        entries.filter_map(|it| WorldBackup::from_older_file(it.path())).collect();
    all.sort_by_key(|it| Reverse(it.saved_at));
    all
}

/// The last that was made is first.
pub(super) fn all(paths: &WorldPaths) -> Vec<WorldBackup> {
    let recent = paths.recent_backups().into_iter().filter_map(WorldBackup::from_recent_file);
    recent.chain(older(paths)).collect()
}

pub(super) fn newest_good(paths: &WorldPaths) -> Option<WorldBackup> {
    all(paths).into_iter().find(|it| check(&it.path).is_ok())
}

/// Each with what reading all of it finds, the newest first. A game may have the world open.
pub fn list(world: &Path) -> Result<Vec<(WorldBackup, Result<WorldSummary>)>> {
    let paths = WorldPaths::of(world).with_context(|| world.display().to_string())?;
    let backups = all(&paths);
    ensure!(world.exists() || !backups.is_empty(), "there is no world {}", world.display());
    let mut listed: Vec<_> = backups.into_iter().map(|it| (check(&it.path), it)).collect();
    listed.sort_by_key(|(found, it)| (Reverse(it.saved_at), it.name.clone(), found.is_err()));
    // A backup that has been restored is there twice.
    listed.dedup_by(|(_, later), (_, earlier)| later.name == earlier.name);
    Ok(listed.into_iter().map(|(found, backup)| (backup, found)).collect())
}

/// Nothing is deleted until the new copy has been read back whole. The error may be damage.
pub(super) fn make(files: &LockedWorldFiles) -> Result<()> {
    let draft = files.draft_copy(&files.paths.world)?;
    database::verify(draft.path())?;
    add(files, draft)?;
    prune(&files.paths)
}

/// As the newest. The oldest beside the world moves to the folder.
fn add(files: &LockedWorldFiles, draft: DraftFile) -> Result<()> {
    let recent = files.paths.recent_backups();
    let rename = |from: &Path, to: &Path| {
        fs::rename(from, to).with_context(|| format!("cannot write {}", to.display()))
    };
    let free = recent.iter().position(|it| !it.is_file());
    if free.is_none() {
        let oldest = &recent[RECENT_BACKUPS - 1];
        rename(oldest, &path_in_folder(&files.paths, oldest, "")?)?;
    }
    for index in (0..free.unwrap_or(RECENT_BACKUPS - 1)).rev() {
        rename(&recent[index], &recent[index + 1])?;
    }
    draft.persist(&recent[0])
}

/// It takes another's name only if that holds the same bytes.
fn path_in_folder(paths: &WorldPaths, file: &Path, suffix: &str) -> Result<PathBuf> {
    let mut time = match database::saved_at(file) {
        Some(time) => time,
        None => file.metadata()?.modified()?.into(),
    };
    loop {
        let place = paths.make_backup_folder()?.join(time.name() + suffix);
        if !place.exists() || fs::read(&place).ok() == Some(fs::read(file)?) {
            return Ok(place);
        }
        time.0 += 1;
    }
}

fn keep_world_as(files: &LockedWorldFiles, suffix: &str) -> Result<PathBuf> {
    let place = path_in_folder(&files.paths, &files.paths.world, suffix)?;
    files.draft_copy(&files.paths.world)?.persist(&place)?;
    Ok(place)
}

pub(super) fn keep_before_migration(files: &LockedWorldFiles, format: u32) -> Result<()> {
    keep_world_as(files, &format!("{MIGRATION_SUFFIX}{format}")).map(drop)
}

fn prune(paths: &WorldPaths) -> Result<()> {
    let backups = older(paths);
    let describe = |it: &WorldBackup| BackupCandidate {
        saved_at: it.saved_at,
        reason: it.reason().unwrap_or(BackupReason::Routine),
        bytes: it.path.metadata().map_or(0, |file| file.len()),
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
            world.exists().then(|| keep_world_as(&files, REPLACED_SUFFIX)).transpose()?;
        files.replace_world(files.draft_copy(&backup.path)?)?;
        // Or damage to the restored world would bring back what the host has just gone back on.
        add(&files, files.draft_copy(&files.paths.world)?)?;
        Ok(replaced.and_then(WorldBackup::from_older_file).map(|it| it.name))
    };
    restore().with_context(|| format!("cannot restore {}", world.display()))
}

/// A backup beside the world also goes by its file's ending.
fn find_good(paths: &WorldPaths, name: &str) -> Result<WorldBackup> {
    let is_named = |it: &WorldBackup| {
        it.name == name
            || it.path == paths.world.with_added_extension(name.replace(['/', '\\'], ""))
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
