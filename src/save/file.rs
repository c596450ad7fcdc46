//! A world's file, with the lock and the backups that stand beside it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::schema::{self, Unusable};
use super::{Saved, rows};

const BACKUPS: usize = 3;

/// While it exists, no other process can open the same world.
pub struct WorldFile {
    path: PathBuf,
    /// A file of its own, since on Windows a lock on the world would shut SQLite out too.
    _lock: File,
}

pub struct Opened {
    pub file: WorldFile,
    /// A new world has none.
    pub saved: Option<Saved>,
    /// Says so if a backup had to be used.
    pub notice: Option<String>,
}

/// `None` if there is nothing in it yet. Reading changes nothing, even in a file that it must migrate.
fn load(path: &Path) -> Result<Option<Saved>> {
    let mut database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    if schema::version(&database)? == 0 {
        return Ok(None);
    }
    let verdict: String = database.pragma_query_value(None, "integrity_check", |row| row.get(0))?;
    ensure!(verdict == "ok", "{}", verdict.lines().last().unwrap_or_default());
    let transaction = database.transaction()?;
    schema::migrate(&transaction)?;
    rows::read(&transaction).map(Some)
}

/// Whether the fault is in the file's bytes, and not in the disk, the permissions or this game's age.
fn is_damage(error: &Error) -> bool {
    use ErrorCode::*;
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    let is_outside = matches!(
        code,
        Some(
            PermissionDenied
                | DatabaseBusy
                | DatabaseLocked
                | ReadOnly
                | SystemIoFailure
                | DiskFull
                | CannotOpen
                | OutOfMemory
        )
    );
    !is_outside && !error.is::<Unusable>()
}

/// In a player's words, and without SQLite's code.
fn plainly(error: Error) -> Error {
    match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::DiskFull) => Error::msg("the disk is full"),
        Some(ErrorCode::SystemIoFailure) => Error::msg("the disk is full or failing"),
        Some(_) => Error::msg(error.to_string()),
        None => error,
    }
}

impl WorldFile {
    /// A file that does not exist is a new world.
    pub fn open(path: &Path) -> Result<Opened> {
        let opened = Self::lock(path).and_then(|file| {
            let (saved, notice) = file.read()?;
            Ok(Opened { file, saved, notice })
        });
        opened.with_context(|| format!("cannot open the world {}", path.display()))
    }

    fn lock(path: &Path) -> Result<Self> {
        ensure!(!path.is_dir(), "it is a folder; name a file in it");
        // Two names for one file must come to one lock.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Windows cannot lock a file that is open only for appending.
        let lock = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path.with_added_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, _lock: lock }),
            Err(TryLockError::WouldBlock) => {
                bail!("another game or server has it open; stop that one first")
            }
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    fn beside(&self, ending: &str) -> PathBuf {
        self.path.with_added_extension(ending)
    }

    /// The newest is first.
    fn backups(&self) -> [PathBuf; BACKUPS] {
        std::array::from_fn(|index| self.beside(&format!("backup{}", index + 1)))
    }

    /// Where damaged files are kept.
    fn sick_bays(&self) -> impl Iterator<Item = PathBuf> {
        (1..).map(|number: u32| self.beside(&format!("damaged{number}")))
    }

    fn read(&self) -> Result<(Option<Saved>, Option<String>)> {
        let damage = match self.path.exists().then(|| load(&self.path)) {
            Some(Ok(None)) if self.backups().iter().any(|it| it.exists()) => {
                Error::msg("it is empty")
            }
            Some(Err(error)) if is_damage(&error) => plainly(error),
            Some(Err(error)) if error.is::<Unusable>() && self.backups()[0].exists() => {
                bail!(
                    "{error}. If that cannot be, it is damaged: copy {} over it",
                    self.backups()[0].display()
                )
            }
            None => return Ok((None, self.spare_backup()?)),
            read => return Ok((read.transpose().map_err(plainly)?.flatten(), None)),
        };
        let good =
            self.backups().into_iter().find_map(|backup| Some((load(&backup).ok()??, backup)));
        let Some((saved, backup)) = good else {
            bail!(
                "it is damaged or is no world ({damage:#}), and it has no good backup. It was left as it is"
            );
        };
        let aside = self.sick_bays().find(|it| !it.exists()).unwrap_or_default();
        // Copies, so that the world's own name never stands for nothing.
        self.copy(&self.path, &aside)
            .and_then(|()| self.copy(&backup, &self.path))
            .context("it is damaged, and cannot be replaced")?;
        let notice = format!(
            "the world was damaged ({damage:#}), so its backup {} is used. The damaged file is kept as {}",
            backup.display(),
            aside.display()
        );
        Ok((Some(saved), Some(notice)))
    }

    /// A new world must not roll over the backups of one that has gone, perhaps by mistake.
    fn spare_backup(&self) -> Result<Option<String>> {
        let mut backups = self.backups().into_iter().filter(|it| it.exists());
        let Some(newest) = backups.next() else { return Ok(None) };
        let aside = (1..)
            .map(|number: u32| self.beside(&format!("earlier{number}")))
            .find(|it| !it.exists())
            .unwrap_or_default();
        fs::rename(newest, &aside)?;
        backups.try_for_each(fs::remove_file)?;
        Ok(Some(format!(
            "this is a new world. A backup of the last with its name is kept as {}",
            aside.display()
        )))
    }

    /// Leaves a whole copy or none.
    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        let draft = self.beside("new");
        let copied = fs::copy(from, &draft)
            .and_then(|_| File::options().write(true).open(&draft)?.sync_all());
        Ok(copied
            .and_then(|()| fs::rename(&draft, to))
            .inspect_err(|_| drop(fs::remove_file(&draft)))?)
    }

    /// In one transaction, so that a failure or a crash leaves the last save.
    pub fn write(&self, saved: &Saved) -> Result<()> {
        let write = || -> Result<()> {
            let mut database = Connection::open(&self.path)?;
            let transaction = database.transaction()?;
            schema::migrate(&transaction)?;
            rows::write(&transaction, saved)?;
            Ok(transaction.commit()?)
        };
        write().map_err(plainly)
    }

    /// Only right after a write that succeeded. The oldest makes way once the copy is whole.
    pub fn back_up(&self) -> Result<()> {
        let (backups, fresh) = (self.backups(), self.beside("backup0"));
        self.copy(&self.path, &fresh)?;
        for pair in backups.windows(2).rev().filter(|pair| pair[0].exists()) {
            fs::rename(&pair[0], &pair[1])?;
        }
        Ok(fs::rename(fresh, &backups[0])?)
    }

    /// With its backups, unless somebody has it open.
    pub fn delete(path: &Path) -> Result<()> {
        let delete = |file: Self| -> Result<()> {
            let others =
                file.backups().into_iter().chain(file.sick_bays().take_while(|it| it.exists()));
            let all: Vec<_> = [file.path.clone()]
                .into_iter()
                .chain(others)
                .chain([file.beside("lock")])
                .collect();
            drop(file);
            Ok(all.iter().filter(|it| it.exists()).try_for_each(fs::remove_file)?)
        };
        Self::lock(path)
            .and_then(delete)
            .with_context(|| format!("cannot delete {}", path.display()))
    }
}
