//! When the world goes to its file, and who is told how that went.

use anyhow::{Result, anyhow};

use super::Server;
use crate::base::{PlayerId, ticks_in};
use crate::net::Notice;
use crate::save::{Archive, Receipt};
use crate::sim::{Arena, MapRecord, Mode, Refusal};

pub struct Saving {
    archive: Archive,
    /// A `save` command then holds up the tick, so that a virtual clock does not run on meanwhile.
    waits_for_disk: bool,
    ticks_since_save: u32,
    under_way: Vec<(Receipt, Asker)>,
    is_failing: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Asker {
    Timer,
    Console,
    Player(PlayerId),
}

fn failure(why: &str) -> String {
    format!("the world was not saved: {why}. Its last save is kept")
}

impl Server {
    /// Only before anybody has joined.
    pub fn keep_in(&mut self, archive: Archive, waits_for_disk: bool) {
        self.saving = Some(Saving {
            archive,
            waits_for_disk,
            ticks_since_save: 0,
            under_way: Vec::new(),
            is_failing: false,
        });
        self.resume();
        self.save(Asker::Timer).ok();
    }

    /// Gives a fresh world what was saved of its mode.
    pub(super) fn resume(&mut self) -> Option<()> {
        let map = self.saving.as_mut()?.archive.shelf.map(&self.world.arena)?;
        self.world.restore(map.clone());
        Some(())
    }

    /// With no map, on the one that the world's file last had it on.
    pub(super) fn arena(&self, mode: Mode, map: Option<&str>) -> Arena {
        let last = self.saving.as_ref().and_then(|it| it.archive.shelf.last(Some(mode)));
        last.filter(|_| map.is_none()).unwrap_or_else(|| Arena::new(mode, map))
    }

    /// For a mode that is about to end.
    pub(super) fn shelve(&mut self) {
        let (arena, map) = (self.world.arena.clone(), self.record());
        self.save(Asker::Timer).ok();
        self.saving.iter_mut().for_each(|it| it.archive.shelf.update(arena.clone(), map.clone()));
    }

    fn record(&self) -> MapRecord {
        self.world.record(|id| self.members.get(&id).map_or("", |member| &member.name))
    }

    pub(super) fn save(&mut self, asker: Asker) -> Result<()> {
        let map = self.record();
        let no_file = || anyhow!("this game has no world file; start it with `--world FILE`");
        let saving = self.saving.as_mut().ok_or_else(no_file)?;
        saving.under_way.push((saving.archive.save(self.world.arena.clone(), map), asker));
        saving.ticks_since_save = 0;
        Ok(())
    }

    /// Their answer comes only once the disk has the world.
    pub(super) fn is_saving_for(&self, player: PlayerId) -> bool {
        self.saving
            .iter()
            .flat_map(|it| &it.under_way)
            .any(|(_, asker)| *asker == Asker::Player(player))
    }

    /// Once a tick, when no item is on its way from one place to another.
    pub(super) fn tend_saves(&mut self) {
        let (seconds, Some(saving)) = (self.world.rules().autosave_seconds, &mut self.saving)
        else {
            return;
        };
        saving.ticks_since_save = saving.ticks_since_save.saturating_add(1);
        let mut ended = Vec::new();
        saving.under_way.retain(|(receipt, asker)| {
            let waits = saving.waits_for_disk && *asker != Asker::Timer;
            let outcome = if waits { Some(receipt.wait()) } else { receipt.poll() };
            outcome.map(|outcome| ended.push((outcome, *asker))).is_none()
        });
        if seconds > 0.0
            && saving.ticks_since_save >= ticks_in(seconds)
            && saving.under_way.is_empty()
        {
            self.save(Asker::Timer).ok();
        }
        ended
            .into_iter()
            .for_each(|(outcome, asker)| self.report(outcome.map_err(|why| failure(&why)), asker));
    }

    /// Everyone hears when saving stops working, and when it works again.
    fn report(&mut self, outcome: Result<(), String>, asker: Asker) {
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
            Asker::Timer => {}
            Asker::Console => self.note(|| {
                outcome
                    .clone()
                    .map_or_else(|why| format!("error: {why}"), |()| "saved the world".to_owned())
            }),
            Asker::Player(id) => {
                let asker =
                    self.connections.iter_mut().find(|it| it.player == id && it.awaits_a_save);
                asker
                    .into_iter()
                    .for_each(|it| it.hear_of_save(outcome.clone().map_err(Refusal::NotSaved)));
            }
        }
    }

    fn warn(&mut self, text: &str) {
        self.notices.push(Notice::Said { by: None, text: text.to_owned(), to_team: false });
        self.warnings.push(text.to_owned());
    }

    /// Saves for the last time, and lets go of the file.
    pub fn close_file(&mut self) -> Result<()> {
        self.stop_plugins();
        let Some(Saving { archive, .. }) = self.saving.take() else { return Ok(()) };
        archive
            .save(self.world.arena.clone(), self.record())
            .wait()
            .map_err(|why| anyhow!(failure(&why)))
    }
}
