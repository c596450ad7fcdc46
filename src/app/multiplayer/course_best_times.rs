//! `records.toml`: the best time on the course, for all who play at this machine.

use std::path::Path;

use anyhow::Result;
use toml_edit::value;

use crate::base::{SharedTomlFile, TICKS_PER_SECOND};
use crate::client::Client;

const BEST_TIME_KEY: &str = "course_seconds";

#[derive(Clone, Debug)]
pub struct CourseBestTimes {
    file: SharedTomlFile,
    is_loaded: bool,
    best_ticks: Option<u32>,
}

impl CourseBestTimes {
    /// The record lasts only until the game ends if there is no folder.
    pub fn in_dir(dir: Option<&Path>) -> Self {
        Self {
            file: SharedTomlFile(dir.map(|dir| dir.join("records.toml"))),
            is_loaded: false,
            best_ticks: None,
        }
    }

    /// Gives `client` the best time, and saves a new record. It is called once a tick, and returns
    /// each error with the file only once.
    pub fn update(&mut self, client: &mut Client) -> Result<()> {
        let Some(run) = client.player_state.pawn.course_run else { return Ok(()) };
        if !self.is_loaded {
            self.is_loaded = true;
            self.best_ticks = self.read()?;
        }
        let beats = |best: Option<u32>| best.is_none_or(|best| run.ticks < best);
        let is_better = run.is_finished && !run.has_skipped && beats(self.best_ticks);
        if is_better {
            self.best_ticks = Some(run.ticks);
        }
        client.best_ticks = self.best_ticks;
        // Another process may have saved a better time since the file was read.
        if is_better && beats(self.read()?) {
            let seconds =
                (f64::from(run.ticks) / f64::from(TICKS_PER_SECOND) * 1000.0).round() / 1000.0;
            self.file.edit(None, |table| {
                table.insert(BEST_TIME_KEY, value(seconds));
            })?;
        }
        Ok(())
    }

    fn read(&self) -> Result<Option<u32>> {
        let document = self.file.parse()?;
        let Some(item) = document.get(BEST_TIME_KEY) else { return Ok(None) };
        match item.as_float().or(item.as_integer().map(|whole| whole as f64)) {
            Some(seconds) if seconds > 0.0 => {
                Ok(Some((seconds * f64::from(TICKS_PER_SECOND)).round() as u32))
            }
            _ => {
                Err(self.file.error_at(document.raw(), item.span(), "that is no number of seconds"))
            }
        }
    }
}
