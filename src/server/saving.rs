//! When the world goes to its file, and who is told how that went.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Server;
use crate::base::{PlayerId, seconds_to_ticks};
use crate::net::ChatLine;
use crate::save::{SaveBatch, SaveJobHandle, SaveThread, WorldFile};
use crate::sim::{Arena, GameMode, MapRecord, RequestRefusal, TerrainMismatchError, World};

pub struct WorldSaver {
    pub archive: SaveThread,
    /// A `save` command then holds up the tick, so that a virtual clock does not run on meanwhile.
    waits_for_disk: bool,
    ticks_since_save: u32,
    pending: Vec<(SaveJobHandle<()>, SaveRequester)>,
    is_failing: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SaveRequester {
    Timer,
    Console,
    Player(PlayerId),
}

/// A world that is not opened, with the two ways on.
#[derive(Debug, thiserror::Error)]
#[error(
    "{why}. Put the map back as it was, or go on with the new ground after `nightglass world accept-ground \"{}\"`",
    file.display()
)]
pub struct TerrainChangedError {
    why: TerrainMismatchError,
    file: PathBuf,
}

/// Gives a fresh world what `file` has of its arena.
fn resume(
    world: &mut World,
    map: Option<MapRecord>,
    file: &Path,
) -> Result<(), TerrainChangedError> {
    let restored = map.map_or(Ok(()), |map| world.restore(map));
    restored.map_err(|why| TerrainChangedError { why, file: file.to_owned() })
}

impl Server {
    /// Only before anybody has joined, and before the plugins start.
    pub fn open_world_file(&mut self, mut file: WorldFile, waits_for_disk: bool) -> Result<()> {
        let map = file.map(&self.world.arena, &[])?;
        let is_known = map.is_some();
        resume(&mut self.world, map, file.path())?;
        self.adopt(file, waits_for_disk)?;
        if !is_known {
            self.save(SaveRequester::Timer)?;
        }
        Ok(())
    }

    fn adopt(&mut self, mut file: WorldFile, waits_for_disk: bool) -> Result<()> {
        self.warnings.append(&mut file.notices);
        self.seed = file.seed();
        self.plugins.stores.move_to_world(file.stores());
        self.saving = Some(WorldSaver {
            archive: SaveThread::start(file)?,
            waits_for_disk,
            ticks_since_save: 0,
            pending: Vec::new(),
            is_failing: false,
        });
        Ok(())
    }

    /// For a game that has no world: the file that it takes once it comes to survival.
    pub fn set_survival_file(&mut self, path: Option<PathBuf>) {
        self.survival_file = path;
    }

    /// Waits for the file, so it is only for what is rare. `None` if there is no file.
    pub(super) fn ask_file<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut WorldFile) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.saving.as_ref().map(|it| it.archive.submit(job).wait()).transpose()
    }

    /// The world that follows this one: as the file has it, or else afresh. With no `map`, it is on
    /// the one that the file last had `mode` on. After an error the game goes on as it was.
    pub(super) fn next_world(&mut self, mode: GameMode, map: Option<&str>) -> Result<World> {
        let present: Vec<PlayerId> = self.members.keys().copied().collect();
        let is_first = mode == GameMode::Survival && self.saving.is_none();
        if let Some(path) = self.survival_file.as_ref().filter(|_| is_first) {
            let mut file = WorldFile::open(path, self.seed)?;
            let last = file.last_arena(Some(mode)).filter(|_| map.is_none());
            let mut world = self.fresh_world(last.unwrap_or(Arena::new(mode, map)), file.seed())?;
            let saved = file.map(&world.arena, &present)?;
            resume(&mut world, saved, file.path())?;
            self.stop_plugins();
            self.adopt(file, false)?;
            return Ok(world);
        }
        self.save(SaveRequester::Timer).ok();
        let last = self.ask_file(move |file| Ok(file.last_arena(Some(mode))))?.flatten();
        let arena = last.filter(|_| map.is_none()).unwrap_or(Arena::new(mode, map));
        let mut world = self.fresh_world(arena.clone(), self.seed)?;
        let saved =
            self.ask_file(move |file| Ok((file.map(&arena, &present)?, file.path().to_owned())))?;
        if let Some((saved, path)) = saved {
            resume(&mut world, saved, &path)?;
        }
        Ok(world)
    }

    fn fresh_world(&self, arena: Arena, seed: u64) -> Result<World> {
        let mut world = World::new(self.world.content.clone(), arena, seed)?;
        world.set_rules(self.world.rules());
        Ok(world)
    }

    /// The world and the plugins' stores as of one moment.
    fn take_save(&mut self) -> SaveBatch {
        let name_of = |id: PlayerId| self.members.get(&id).map_or("", |member| &member.name);
        SaveBatch {
            changes: self.world.take_changes(name_of),
            arena: self.world.arena.clone(),
            state: self.world.state(),
            stores: self.plugins.stores.take_changes(),
        }
    }

    pub(super) fn save(&mut self, asker: SaveRequester) -> Result<()> {
        let mut saving = self
            .saving
            .take()
            .context("this game has no world file; start it with `--world FILE`")?;
        let save = self.take_save();
        saving.pending.push((saving.archive.submit(move |file| Ok(file.save(save)?)), asker));
        saving.ticks_since_save = 0;
        self.saving = Some(saving);
        Ok(())
    }

    /// Their answer comes only once the disk has the world.
    pub(super) fn is_saving_for(&self, player: PlayerId) -> bool {
        self.saving
            .iter()
            .flat_map(|it| &it.pending)
            .any(|(_, asker)| *asker == SaveRequester::Player(player))
    }

    /// Once a tick, when no item is on its way from one place to another.
    pub(super) fn tend_saves(&mut self) {
        let (seconds, Some(saving)) = (self.world.rules().autosave_seconds, &mut self.saving)
        else {
            return;
        };
        saving.ticks_since_save = saving.ticks_since_save.saturating_add(1);
        let mut ended = Vec::new();
        saving.pending.retain(|(receipt, asker)| {
            let waits = saving.waits_for_disk && *asker != SaveRequester::Timer;
            let outcome = if waits { Some(receipt.wait()) } else { receipt.poll() };
            outcome.map(|outcome| ended.push((outcome, *asker))).is_none()
        });
        self.warnings.extend(saving.archive.notices());
        if seconds > 0.0
            && saving.ticks_since_save >= seconds_to_ticks(seconds)
            && saving.pending.is_empty()
        {
            self.save(SaveRequester::Timer).ok();
        }
        for (outcome, asker) in ended {
            self.report(outcome.map_err(|error| error.to_string()), asker);
        }
    }

    /// Everyone hears when saving stops working, and when it works again.
    fn report(&mut self, outcome: Result<(), String>, asker: SaveRequester) {
        let was_failing = self
            .saving
            .as_mut()
            .is_some_and(|it| std::mem::replace(&mut it.is_failing, outcome.is_err()));
        match (&outcome, was_failing) {
            (Err(why), false) => self.warn(why),
            (Ok(()), true) => self.warn("the world is being saved again"),
            _ => {}
        }
        match asker {
            SaveRequester::Timer => {}
            SaveRequester::Console => self.note(|| {
                outcome
                    .clone()
                    .map_or_else(|why| format!("error: {why}"), |()| "saved the world".to_owned())
            }),
            SaveRequester::Player(id) => {
                let asker =
                    self.connections.iter_mut().find(|it| it.player == id && it.awaits_a_save);
                if let Some(it) = asker {
                    it.on_save_finished(outcome.clone().map_err(RequestRefusal::NotSaved));
                }
            }
        }
    }

    fn warn(&mut self, text: &str) {
        self.notices.push(ChatLine::Said { by: None, text: text.to_owned(), to_team: false });
        self.warnings.push(text.to_owned());
    }

    /// Waits for the disk. A game with no world has nothing to lose, and succeeds.
    pub fn save_now(&mut self) -> Result<()> {
        if self.saving.is_none() {
            return Ok(());
        }
        let save = self.take_save();
        let commit = move |file: &mut WorldFile| {
            file.stage(save);
            file.commit()
        };
        self.ask_file(commit).map(drop)
    }

    /// Saves for the last time, and lets go of the file.
    pub fn close_world_file(&mut self) -> Result<()> {
        self.stop_plugins();
        self.survival_file = None;
        let stores = self.plugins.stores.close_files();
        let Some(WorldSaver { archive, .. }) = self.saving.take() else { return stores };
        let save = self.take_save();
        let outcome = archive.submit(move |file| Ok(file.save_and_back_up(save)?)).wait();
        self.warnings.extend(archive.notices());
        outcome.and(stores)
    }
}
