//! A world that is open for play. It buffers changes until they are committed, and recovers from corruption.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail};

use super::database::{
    self, FORMAT, IncompatibleWorldError, WorldReadScope, is_corruption, to_plain_error,
};
use super::files::LockedWorldFiles;
use super::records::{self, PluginStoreValues, SaveBatch};
use super::rows::{SaveHeader, SaveRowEdits, SaveRowId, SaveRowKind, SaveRows, scoped};
use super::{SaveTime, backups};
use crate::base::PlayerId;
use crate::sim::{Arena, ArenaRecord, GameMode, PlayerRecord, TerrainVersion, UnsavedChanges};

const BACKUP_INTERVAL: Duration = Duration::from_secs(5 * 60);
/// A search by name returns at most this many players from the file.
const MAX_NAME_MATCHES: u32 = 32;

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("the world was not saved: {0:#}. Its last save is kept")]
    NotSaved(Error),
    #[error("the world was saved, but not backed up: {0:#}")]
    NotBackedUp(Error),
}

/// The state of the file on disk. Unless it is current, every row is in memory, and the next save
/// writes a new file.
enum WorldFileState {
    Current { header: SaveHeader, is_verified: bool },
    New,
    Outdated { format: u32 },
    Damaged,
}

pub struct WorldFileHandle {
    files: LockedWorldFiles,
    state: WorldFileState,
    /// The header that the next save will write.
    header: SaveHeader,
    /// Every row that is not lazy, as the next save will have it.
    rows: SaveRows,
    /// These edits are kept until a commit succeeds, so a save that fails loses nothing.
    unwritten: SaveRowEdits,
    last_backup: Option<Instant>,
    /// Messages for the host, which stay here until they are drained.
    pub notices: Vec<String>,
}

impl WorldFileHandle {
    /// Locks and reads a world. With no file and no backups it is a new world, which gets `seed`.
    pub fn open(path: &Path, seed: u64) -> Result<Self> {
        let open = || -> Result<Self> {
            let mut file = Self {
                files: LockedWorldFiles::lock(path)?,
                state: WorldFileState::New,
                header: SaveHeader { seed, ..SaveHeader::default() },
                rows: SaveRows::new(),
                unwritten: SaveRowEdits::new(),
                last_backup: None,
                notices: Vec::new(),
            };
            file.load().or_else(|error| file.recover_from_backup(error))?;
            Ok(file)
        };
        open().with_context(|| format!("cannot open the world {}", path.display()))
    }

    fn load(&mut self) -> Result<()> {
        let mut rows = SaveRows::new();
        let mut lazy = SaveRowEdits::new();
        let (format, header) = database::read(self.path(), WorldReadScope::Eager, |id, value| {
            if id.kind.is_lazy() {
                lazy.insert(id, Some(value));
            } else {
                rows.insert(id, value);
            }
        })?;
        self.state = match format {
            FORMAT => WorldFileState::Current { header: header.clone(), is_verified: false },
            _ => WorldFileState::Outdated { format },
        };
        self.header = header;
        self.rows = rows;
        self.unwritten = lazy;
        Ok(())
    }

    /// Goes back to the newest good backup, which is one whole save, so no item is in two places.
    fn recover_from_backup(&mut self, error: Error) -> Result<()> {
        let has_backups = !backups::all(&self.files.paths).is_empty();
        let is_blank = self.path().metadata().map_or(true, |metadata| metadata.len() == 0);
        if error.is::<IncompatibleWorldError>() && has_backups {
            bail!(
                "{error}. If that cannot be, it is damaged, and `nightglass world restore` brings a backup back"
            );
        } else if !is_corruption(&error) {
            return Err(to_plain_error(error));
        } else if is_blank && !has_backups {
            return Ok(());
        }
        let damage = to_plain_error(error);
        let Some(backup) = backups::newest_good(&self.files.paths) else {
            bail!(
                "it is damaged or is no world ({damage:#}), and it has no good backup. It was left as it is"
            );
        };
        let remark = if self.path().exists() {
            self.files.keep_damaged()?
        } else {
            ". To start afresh, delete its backups too".to_owned()
        };
        self.files.replace_world(self.files.draft_copy(&backup.path)?)?;
        self.notices.push(format!(
            "the world could not be read ({damage:#}), so its backup {}, saved at {}, is used{remark}",
            backup.path.display(),
            backup.saved_at
        ));
        self.load().map_err(to_plain_error)
    }

    pub fn path(&self) -> &Path {
        &self.files.paths.world
    }

    pub fn seed(&self) -> u64 {
        self.header.seed
    }

    /// Returns the arenas that have been played, the latest last.
    pub fn arenas(&self) -> Vec<Arena> {
        self.header.arenas.iter().filter_map(|name| name.parse().ok()).collect()
    }

    /// Returns the last arena that was played in `mode`, or with `None` in any mode.
    pub fn last_arena(&self, mode: Option<GameMode>) -> Option<Arena> {
        self.arenas().into_iter().rfind(|arena| mode.is_none_or(|mode| arena.mode == mode))
    }

    /// Reads an arena's record. Of its players, it loads only those in `players`.
    pub fn read_arena(
        &mut self,
        arena: &Arena,
        players: &[PlayerId],
    ) -> Result<Option<ArenaRecord>> {
        let map = records::read_arena(&self.rows, arena);
        let Some(mut map) = map.with_context(|| format!("cannot read the world's {arena}"))? else {
            return Ok(None);
        };
        for &id in players {
            if let Some(record) = self.player(arena, id)? {
                map.players.insert(id, record);
            }
        }
        Ok(Some(map))
    }

    pub fn stores(&self) -> BTreeMap<String, PluginStoreValues> {
        records::read_stores(&self.rows)
    }

    pub fn player(&mut self, arena: &Arena, id: PlayerId) -> Result<Option<PlayerRecord>> {
        let id = SaveRowId::new(SaveRowKind::Player, arena, id);
        if !self.unwritten.contains_key(&id) {
            if let Some(value) = self.read_lazily(|path| database::get(path, &id))? {
                return records::read_player(&value).map(Some);
            }
            // A damaged index would also hide the player, who would then start again with nothing.
            self.verify()?;
        }
        match self.unwritten.get(&id) {
            Some(Some(value)) => records::read_player(value).map(Some),
            Some(None) | None => Ok(None),
        }
    }

    /// Returns the players who have ever had exactly this name, in any letter case.
    pub fn players_named(&mut self, name: &str) -> Result<Vec<PlayerId>> {
        self.verify()?;
        self.lazy_ids(SaveRowKind::Name, &name.to_lowercase(), MAX_NAME_MATCHES)
    }

    /// Returns at least `count` of an arena's players, if it has that many.
    pub fn list_players(&mut self, arena: &Arena, count: u32) -> Result<Vec<PlayerId>> {
        self.lazy_ids(SaveRowKind::Player, &arena.to_string(), count)
    }

    fn lazy_ids(&mut self, kind: SaveRowKind, scope: &str, limit: u32) -> Result<Vec<PlayerId>> {
        let mut rows = self.read_lazily(|path| database::scan(path, kind, scope, limit))?;
        rows.retain(|id, _| !self.unwritten.contains_key(id));
        let unwritten = scoped(&self.unwritten, kind, scope).filter(|(_, value)| value.is_some());
        let ids = rows.keys().chain(unwritten.map(|(id, _)| id));
        ids.map(|id| Ok(PlayerId(id.key.parse()?))).collect()
    }

    /// Reads lazy rows from the file. It finds none unless the file is current and intact, since they
    /// are otherwise all in `unwritten`.
    fn read_lazily<T: Default>(&mut self, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let WorldFileState::Current { .. } = self.state else { return Ok(T::default()) };
        read(self.path()).or_else(|error| {
            self.recover_during_play(error)?;
            Ok(T::default())
        })
    }

    /// Checks the whole file, unless that has been done since it was opened.
    fn verify(&mut self) -> Result<()> {
        if let WorldFileState::Current { is_verified: false, .. } = self.state {
            self.read_lazily(|path| database::verify(path).map(drop))?;
            self.mark_verified();
        }
        Ok(())
    }

    fn mark_verified(&mut self) {
        if let WorldFileState::Current { is_verified, .. } = &mut self.state {
            *is_verified = true;
        }
    }

    /// Recovers from corruption that is found during play, without stopping it. Any other error is returned.
    ///
    /// The rows that are not lazy are in memory. Each lazy one comes from the file if it is intact
    /// there, and otherwise from the newest good backup.
    fn recover_during_play(&mut self, error: Error) -> Result<()> {
        let WorldFileState::Current { header, .. } = &self.state else {
            return Err(to_plain_error(error));
        };
        if !is_corruption(&error) && !error.is::<IncompatibleWorldError>() {
            return Err(to_plain_error(error));
        }
        let mut rows = database::salvage(self.path());
        let expected = header.tally(SaveRowKind::Player).rows as usize;
        let players = rows.keys().filter(|id| id.kind == SaveRowKind::Player).count();
        let mut notice = format!(
            "the world's file was damaged ({:#}), and is written anew",
            to_plain_error(error)
        );
        let backup = backups::newest_good(&self.files.paths);
        if let Some(backup) = &backup {
            database::read(&backup.path, WorldReadScope::Whole, |id, value| {
                if id.kind == SaveRowKind::Name
                    || (id.kind == SaveRowKind::Player && players < expected)
                {
                    rows.entry(id).or_insert(value);
                }
            })?;
        }
        if players < expected {
            let fate = match backup {
                Some(backup) => format!("are as the backup of {} has them", backup.saved_at),
                None => "are lost, since there is no good backup".to_owned(),
            };
            notice +=
                &format!(". The saves of {} player(s) who are away {fate}", expected - players);
        }
        let remark = self.files.keep_damaged()?;
        self.notices.push(format!("{notice}{remark}"));
        for (id, value) in rows {
            self.unwritten.entry(id).or_insert(Some(value));
        }
        self.state = WorldFileState::Damaged;
        Ok(())
    }

    /// Adds a save's changes to those that the next commit will write.
    pub fn stage(&mut self, save: SaveBatch) {
        let arena = save.arena.to_string();
        self.header.arenas.retain(|other| *other != arena);
        self.header.arenas.push(arena);
        for (id, value) in save.into_edits() {
            if id.kind.is_lazy() {
                self.unwritten.insert(id, value);
                continue;
            }
            let old = match &value {
                Some(value) => self.rows.insert(id.clone(), value.clone()),
                None => self.rows.remove(&id),
            };
            if old != value {
                self.unwritten.insert(id, value);
            }
        }
    }

    /// Writes the staged changes atomically, so a failure or a crash leaves the last save.
    pub fn commit(&mut self) -> Result<()> {
        self.header.saved_at = SaveTime::now();
        if let WorldFileState::Current { header, .. } = &mut self.state {
            let path = &self.files.paths.world;
            match database::commit(path, header, self.header.clone(), &self.unwritten) {
                Ok(written) => {
                    *header = written;
                    self.unwritten.clear();
                    return Ok(());
                }
                Err(error) => self.recover_during_play(error)?,
            }
        }
        self.rewrite().map_err(to_plain_error)
    }

    /// Replaces the file with a new one, made from the rows in memory.
    fn rewrite(&mut self) -> Result<()> {
        if let WorldFileState::Outdated { format } = self.state {
            backups::keep_before_migration(&self.files, format)?;
        }
        let lazy = self.unwritten.iter().filter(|(id, _)| id.kind.is_lazy());
        let lazy = lazy.filter_map(|(id, value)| Some((id, value.as_ref()?)));
        let rows = self.rows.iter().chain(lazy);
        let draft = self.files.draft()?;
        let header = database::create(draft.path(), self.header.clone(), rows)?;
        self.files.replace_world(draft)?;
        self.state = WorldFileState::Current { header, is_verified: true };
        self.unwritten.clear();
        Ok(())
    }

    /// Call this only right after a commit. It verifies the whole copy, so it also finds corruption that
    /// no save has met.
    fn back_up(&mut self) -> Result<()> {
        if let Err(error) = backups::make(&self.files) {
            self.recover_during_play(error)?;
            self.commit()?;
            backups::make(&self.files).map_err(to_plain_error)?;
        }
        self.mark_verified();
        self.last_backup = Some(Instant::now());
        Ok(())
    }

    /// Stages and commits a save. The first of a run is backed up, and then one every `BACKUP_INTERVAL`.
    pub fn save(&mut self, save: SaveBatch) -> Result<(), SaveError> {
        self.stage(save);
        self.commit().map_err(SaveError::NotSaved)?;
        if self.last_backup.is_none_or(|at| at.elapsed() >= BACKUP_INTERVAL) {
            self.back_up().map_err(SaveError::NotBackedUp)?;
        }
        Ok(())
    }

    pub fn save_and_back_up(&mut self, save: SaveBatch) -> Result<(), SaveError> {
        self.last_backup = None;
        self.save(save)
    }

    /// Applies a tool's changes to a world that nobody is playing, with a backup before and after.
    pub fn amend(&mut self, saves: Vec<SaveBatch>) -> Result<()> {
        self.commit().and_then(|()| self.back_up()).context("cannot back the world up first")?;
        let arenas = self.header.arenas.clone();
        for save in saves {
            self.stage(save);
        }
        self.header.arenas = arenas;
        self.commit().context("the world was not changed")?;
        self.back_up().map_err(|error| SaveError::NotBackedUp(error).into())
    }

    /// Forgets each arena's terrain checksum, so that it accepts whatever terrain it is next opened on.
    pub fn forget_terrain_checksums(&mut self) -> Result<()> {
        let mut saves = Vec::new();
        for arena in self.arenas() {
            let Some(ArenaRecord { mut state, .. }) = self.read_arena(&arena, &[])? else {
                continue;
            };
            state.terrain_version = TerrainVersion {
                checksum: None,
                revision: state.terrain_version.revision.wrapping_add(1),
            };
            saves.push(SaveBatch {
                arena,
                state,
                changes: UnsavedChanges::default(),
                stores: BTreeMap::new(),
            });
        }
        self.amend(saves)
    }
}
