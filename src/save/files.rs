//! The files that make up a world, their lock, and atomic replacement.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::base::{FileLock, disk};

/// This many backups lie beside the world, and older ones in a folder.
pub const RECENT_BACKUPS: usize = 3;

pub struct WorldPaths {
    pub world: PathBuf,
}

impl WorldPaths {
    /// The path is made canonical, so that two names for one world share a lock.
    pub fn of(world: &Path) -> Result<Self> {
        ensure!(!world.is_dir(), "it is a folder; name a file in it");
        Ok(Self { world: world.canonicalize().or_else(|_| std::path::absolute(world))? })
    }

    fn with_suffix(&self, suffix: &str) -> PathBuf {
        self.world.with_added_extension(suffix)
    }

    /// Returns the paths of the recent backups, the newest first.
    pub fn recent_backups(&self) -> [PathBuf; RECENT_BACKUPS] {
        std::array::from_fn(|index| self.with_suffix(&format!("backup{}", index + 1)))
    }

    pub fn backup_folder(&self) -> PathBuf {
        self.with_suffix("backups")
    }

    fn damaged(&self) -> impl Iterator<Item = PathBuf> {
        (1..).map(|number: u32| self.with_suffix(&format!("damaged{number}")))
    }

    /// A host who restores a backup as root must not take the files away from the server's own user.
    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has owners"))]
    fn match_owner(&self, file: &Path) {
        #[cfg(unix)]
        if let Some(existing) = self.world.ancestors().find_map(|path| path.metadata().ok()) {
            use std::os::unix::fs::{MetadataExt, chown};
            // Only root may change an owner, and any other user owns the file already.
            chown(file, Some(existing.uid()), Some(existing.gid())).ok();
        }
    }

    /// Returns the folder of the older backups, which is made if it is not there.
    pub fn make_backup_folder(&self) -> Result<PathBuf> {
        let folder = self.backup_folder();
        if !folder.is_dir() {
            fs::create_dir(&folder)
                .with_context(|| format!("cannot write {}", folder.display()))?;
            self.match_owner(&folder);
        }
        Ok(folder)
    }

    fn journal(&self) -> PathBuf {
        let mut name = self.world.clone().into_os_string();
        name.push("-journal");
        name.into()
    }
}

/// While this value exists, no other process can change the same world.
pub struct LockedWorldFiles {
    pub paths: WorldPaths,
    _lock: FileLock,
}

fn remove_if_exists(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

impl LockedWorldFiles {
    pub fn lock(world: &Path) -> Result<Self> {
        let paths = WorldPaths::of(world)?;
        let lock = FileLock::try_acquire(&paths.world)?;
        let lock = lock.context("another game or server has it open; stop that one first")?;
        paths.match_owner(&paths.with_suffix("lock"));
        Ok(Self { paths, _lock: lock })
    }

    /// Creates an empty draft. Every draft has the same name, so crashes cannot leave copies to pile up.
    pub fn draft(&self) -> Result<DraftFile> {
        let path = self.paths.with_suffix("new");
        // A world holds its plugins' stores, which may hold secrets.
        remove_if_exists(&path)
            .and_then(|()| disk::private_options().write(true).create_new(true).open(&path))
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.paths.match_owner(&path);
        Ok(DraftFile(path))
    }

    pub fn draft_copy(&self, original: &Path) -> Result<DraftFile> {
        let draft = self.draft()?;
        fs::copy(original, &draft.0)?;
        Ok(draft)
    }

    /// Replaces the world's file atomically, and keeps its permissions.
    pub fn replace_world(&self, draft: DraftFile) -> Result<()> {
        if let Ok(old) = self.paths.world.metadata() {
            fs::set_permissions(&draft.0, old.permissions())?;
        }
        // SQLite would replay a journal of the old file into the new one.
        remove_if_exists(&self.paths.journal())?;
        draft.persist(&self.paths.world)
    }

    /// Copies a damaged world aside, and returns a sentence that says where. That is empty if the file is missing.
    pub fn keep_damaged(&self) -> Result<String> {
        if !self.paths.world.exists() {
            return Ok(String::new());
        }
        let aside = self.paths.damaged().find(|path| !path.exists()).unwrap_or_default();
        self.draft_copy(&self.paths.world)?.persist(&aside)?;
        Ok(format!(". The damaged file is kept as {}", aside.display()))
    }
}

/// A file that takes its real name only once it is whole. It is deleted if it never does.
pub struct DraftFile(PathBuf);

impl DraftFile {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn persist(self, path: &Path) -> Result<()> {
        let keep = || -> io::Result<()> {
            let folder = path.parent().unwrap_or(path);
            File::options().write(true).open(&self.0)?.sync_all()?;
            fs::rename(&self.0, path)?;
            // Windows cannot open a folder as a file, and journals a rename by itself.
            if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
        };
        keep().with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Drop for DraftFile {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
    }
}

/// Deletes a world and its backups, unless a game has it open.
pub fn delete(world: &Path) -> Result<()> {
    let delete = || -> Result<()> {
        let LockedWorldFiles { paths, _lock: lock } = LockedWorldFiles::lock(world)?;
        if paths.backup_folder().exists() {
            fs::remove_dir_all(paths.backup_folder())?;
        }
        let damaged: Vec<PathBuf> = paths.damaged().take_while(|path| path.exists()).collect();
        // The world goes last, or a crash here would leave a backup to bring it back.
        let last = [paths.journal(), paths.world.clone()];
        for path in paths.recent_backups().into_iter().chain(damaged).chain(last) {
            remove_if_exists(&path)?;
        }
        drop(lock);
        Ok(remove_if_exists(&paths.with_suffix("lock"))?)
    };
    delete().with_context(|| format!("cannot delete {}", world.display()))
}
