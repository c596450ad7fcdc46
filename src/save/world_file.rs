//! A world that is open for play. It keeps what has yet to be written, and mends damage that it meets.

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
use crate::sim::{Arena, GameMode, MapRecord, PlayerRecord, TerrainVersion, UnsavedChanges};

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

/// What the file is. Unless it is current, all rows are in memory, and the next save writes a new one.
enum WorldFileState {
    Current { header: SaveHeader, is_verified: bool },
    New,
    Outdated { format: u32 },
    Damaged,
}

pub struct WorldFile {
    files: LockedWorldFiles,
    state: WorldFileState,
    /// As the next save will have it.
    header: SaveHeader,
    /// Every row that is not lazy, as the next save will have it.
    rows: SaveRows,
    /// Kept until a commit succeeds, so a save that fails loses nothing.
    unwritten: SaveRowEdits,
    last_backup: Option<Instant>,
    /// What the host must be told, until it is taken.
    pub notices: Vec<String>,
}

impl WorldFile {
    /// With no file and no backups it is a new world, which gets `seed`.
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
        let is_blank = self.path().metadata().map_or(true, |it| it.len() == 0);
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
        let remark = match self.path().exists() {
            true => self.files.keep_damaged()?,
            false => ". To start afresh, delete its backups too".to_owned(),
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

    /// Each that has been played, the latest last.
    pub fn arenas(&self) -> Vec<Arena> {
        self.header.arenas.iter().filter_map(|it| it.parse().ok()).collect()
    }

    /// The last that was played, in `mode` or else in any.
    pub fn last_arena(&self, mode: Option<GameMode>) -> Option<Arena> {
        self.arenas().into_iter().rfind(|it| mode.is_none_or(|mode| it.mode == mode))
    }

    /// With those of `players` whom it knows, and no others.
    pub fn map(&mut self, arena: &Arena, players: &[PlayerId]) -> Result<Option<MapRecord>> {
        let map = records::read_map(&self.rows, arena);
        let Some(mut map) = map.with_context(|| format!("cannot read the world's {arena}"))? else {
            return Ok(None);
        };
        for &id in players {
            map.players.extend(self.player(arena, id)?.map(|record| (id, record)));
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
            // A damaged index would hide them too, and they would start again with nothing.
            self.verify()?;
        }
        self.unwritten.get(&id).cloned().flatten().map(|it| records::read_player(&it)).transpose()
    }

    /// All who have ever gone by the whole of `name`, in any letter case.
    pub fn players_named(&mut self, name: &str) -> Result<Vec<PlayerId>> {
        self.verify()?;
        self.lazy_ids(SaveRowKind::Name, &name.to_lowercase(), MAX_NAME_MATCHES)
    }

    /// At least `count` of them, if there are so many.
    pub fn list_players(&mut self, arena: &Arena, count: u32) -> Result<Vec<PlayerId>> {
        self.lazy_ids(SaveRowKind::Player, &arena.to_string(), count)
    }

    fn lazy_ids(&mut self, kind: SaveRowKind, scope: &str, limit: u32) -> Result<Vec<PlayerId>> {
        let mut rows = self.read_lazily(|path| database::scan(path, kind, scope, limit))?;
        rows.retain(|id, _| !self.unwritten.contains_key(id));
        let unwritten = scoped(&self.unwritten, kind, scope).filter(|(_, it)| it.is_some());
        let ids = rows.keys().chain(unwritten.map(|(id, _)| id));
        ids.map(|id| Ok(PlayerId(id.key.parse()?))).collect()
    }

    /// Finds nothing unless the file is current and sound, since its rows are otherwise among the unwritten.
    fn read_lazily<T: Default>(&mut self, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let WorldFileState::Current { .. } = self.state else { return Ok(T::default()) };
        read(self.path()).or_else(|error| self.recover_during_play(error).map(|()| T::default()))
    }

    /// Reads the whole file, unless this run has.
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

    /// For damage that is met during play, which must not stop it. Any other error is passed on.
    ///
    /// The rows that are not lazy are in memory. Each lazy one comes from the file if it is sound
    /// there, and else from the newest good backup.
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
                Some(it) => format!("are as the backup of {} has them", it.saved_at),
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

    /// It is written by the next commit.
    pub fn stage(&mut self, save: SaveBatch) {
        let arena = save.arena.to_string();
        self.header.arenas.retain(|it| *it != arena);
        self.header.arenas.push(arena);
        for (id, value) in save.into_edits() {
            let old = match &value {
                _ if id.kind.is_lazy() => None,
                Some(value) => self.rows.insert(id.clone(), value.clone()),
                None => self.rows.remove(&id),
            };
            if id.kind.is_lazy() || old != value {
                self.unwritten.insert(id, value);
            }
        }
    }

    /// All or nothing, so a failure or a crash leaves the last save.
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

    fn rewrite(&mut self) -> Result<()> {
        if let WorldFileState::Outdated { format } = self.state {
            backups::keep_before_migration(&self.files, format)?;
        }
        let lazy = self.unwritten.iter().filter(|(id, _)| id.kind.is_lazy());
        let rows = self.rows.iter().chain(lazy.filter_map(|(id, it)| Some((id, it.as_ref()?))));
        let draft = self.files.draft()?;
        let header = database::create(draft.path(), self.header.clone(), rows)?;
        self.files.replace_world(draft)?;
        self.state = WorldFileState::Current { header, is_verified: true };
        self.unwritten.clear();
        Ok(())
    }

    /// Only right after a commit. It reads the whole copy, so it also finds damage that no save has met.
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

    /// The first of a run is backed up, and then one every few minutes.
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

    /// For a tool that changes a world between games. The world is backed up before and after.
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

    /// Each arena takes whatever ground it is next opened on.
    pub fn accept_ground(&mut self) -> Result<()> {
        let mut saves = Vec::new();
        for arena in self.arenas() {
            let Some(MapRecord { mut state, .. }) = self.map(&arena, &[])? else { continue };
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
