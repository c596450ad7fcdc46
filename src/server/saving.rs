//! When the world is written to its file, and who is told how that went.

use std::path::PathBuf;

use anyhow::Result;

use super::ServerLog;
use super::chat::ChatService;
use super::players::PlayerTable;
use crate::base::{PlayerId, seconds_to_ticks};
use crate::net::ChatLine;
use crate::save::{SaveBatch, SaveJobHandle, SaveThread, WorldFileHandle};
use crate::sim::systems::rejoining;
use crate::sim::{GameMode, PlayerRecord, RequestRefusal, World};

#[derive(Clone, Copy, PartialEq)]
pub enum SaveRequester {
    Automatic,
    Console,
    Player(PlayerId),
}

/// The server's side of the save thread. In a game with no world file it does nothing.
#[derive(Default)]
pub struct WorldSaver {
    /// The file that a game with no world opens when it changes to survival.
    pub survival_file: Option<PathBuf>,
    thread: Option<SaveThread>,
    /// Whether a `save` command holds up the tick, so that a virtual clock does not run on.
    waits_for_disk: bool,
    ticks_since_save: u32,
    pending: Vec<(SaveJobHandle<()>, SaveRequester)>,
    /// Whether the last save failed.
    is_failing: bool,
}

impl WorldSaver {
    /// Hands `file` to a new save thread.
    pub fn attach(&mut self, file: WorldFileHandle, waits_for_disk: bool) -> Result<()> {
        self.thread = Some(SaveThread::start(file)?);
        self.waits_for_disk = waits_for_disk;
        Ok(())
    }

    pub fn has_file(&self) -> bool {
        self.thread.is_some()
    }

    /// Opens the survival file, if the game has no file yet and `mode` is saved by default.
    pub fn open_survival_file(&self, mode: GameMode, seed: u64) -> Result<Option<WorldFileHandle>> {
        match &self.survival_file {
            Some(path) if mode.rules().saves_by_default && !self.has_file() => {
                Ok(Some(WorldFileHandle::open(path, seed)?))
            }
            _ => Ok(None),
        }
    }

    /// Runs `job` on the save thread, or returns `None` if there is no file. It holds up the tick,
    /// so it is only for what is rare.
    pub fn query<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut WorldFileHandle) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.thread.as_ref().map(|thread| thread.submit(job).wait()).transpose()
    }

    /// Starts to read a player's record. Returns `None` if the file can add nothing to `world`.
    pub fn read_player(
        &self,
        id: PlayerId,
        world: &World,
    ) -> Option<SaveJobHandle<Option<PlayerRecord>>> {
        let thread = self.thread.as_ref()?;
        if !rejoining::needs_saved_player(world, id) {
            return None;
        }
        let arena = world.arena.clone();
        Some(thread.submit(move |file| file.player(&arena, id)))
    }

    pub fn start_save(&mut self, batch: SaveBatch, requester: SaveRequester) {
        if let Some(thread) = &self.thread {
            self.pending.push((thread.submit(move |file| Ok(file.save(batch)?)), requester));
            self.ticks_since_save = 0;
        }
    }

    pub fn save_and_wait(&self, batch: SaveBatch) -> Result<()> {
        self.query(move |file| {
            file.stage(batch);
            file.commit()
        })?;
        Ok(())
    }

    /// Writes the last save and a backup, and releases the file.
    pub fn close(self, batch: SaveBatch, log: &mut ServerLog) -> Result<()> {
        let Some(thread) = &self.thread else { return Ok(()) };
        let outcome = thread.submit(move |file| Ok(file.save_and_back_up(batch)?)).wait();
        log.warn_all(thread.notices());
        outcome
    }

    /// Whether a save that this player asked for has yet to reach the disk.
    pub fn is_saving_for(&self, id: PlayerId) -> bool {
        self.pending.iter().any(|(_, requester)| *requester == SaveRequester::Player(id))
    }

    /// An interval of 0 turns autosaving off.
    pub fn is_autosave_due(&self, interval_seconds: f32) -> bool {
        self.has_file()
            && interval_seconds > 0.0
            && self.ticks_since_save >= seconds_to_ticks(interval_seconds)
            && self.pending.is_empty()
    }

    /// Counts a tick, and reports the saves that have finished.
    pub fn update(
        &mut self,
        players: &mut PlayerTable,
        chat: &mut ChatService,
        log: &mut ServerLog,
    ) {
        let Some(thread) = &self.thread else { return };
        self.ticks_since_save = self.ticks_since_save.saturating_add(1);
        let mut finished = Vec::new();
        for (job, requester) in std::mem::take(&mut self.pending) {
            let waits = self.waits_for_disk && requester != SaveRequester::Automatic;
            let outcome = if waits { Some(job.wait()) } else { job.poll() };
            match outcome {
                Some(outcome) => finished.push((outcome, requester)),
                None => self.pending.push((job, requester)),
            }
        }
        log.warn_all(thread.notices());
        for (outcome, requester) in finished {
            let outcome = outcome.map_err(|error| error.to_string());
            self.announce_change(&outcome, chat, log);
            answer(requester, outcome, players, log);
        }
    }

    /// Tells everyone when saving stops working, and when it works again.
    fn announce_change(
        &mut self,
        outcome: &Result<(), String>,
        chat: &mut ChatService,
        log: &mut ServerLog,
    ) {
        if outcome.is_err() == self.is_failing {
            return;
        }
        self.is_failing = outcome.is_err();
        let text = match outcome {
            Ok(()) => "the world is being saved again".to_owned(),
            Err(why) => why.clone(),
        };
        chat.push(ChatLine::Said { by: None, text: text.clone(), to_team: false });
        log.warn(text);
    }
}

/// Tells whoever asked for a save how it went.
fn answer(
    requester: SaveRequester,
    outcome: Result<(), String>,
    players: &mut PlayerTable,
    log: &ServerLog,
) {
    match requester {
        SaveRequester::Automatic => {}
        SaveRequester::Console => match outcome {
            Ok(()) => log.info("saved the world"),
            Err(why) => log.info(format_args!("error: {why}")),
        },
        SaveRequester::Player(id) => {
            if let Some(connection) = players.get_mut(id).and_then(|player| player.connection_mut())
            {
                connection.on_save_finished(outcome.map_err(RequestRefusal::NotSaved));
            }
        }
    }
}
