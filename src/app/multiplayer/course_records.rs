//! `records.toml`: the best time on the course, for all who play at this machine.

use std::path::Path;

use anyhow::Result;
use toml_edit::{Item, value};

use crate::base::SharedTomlFile;
use crate::base::TICKS_PER_SECOND;
use crate::client::Client;

const BEST_TIME_KEY: &str = "course_seconds";

#[derive(Clone, Debug)]
pub struct CourseRecords {
    file: SharedTomlFile,
    is_loaded: bool,
    best_ticks: Option<u32>,
}

impl CourseRecords {
    /// With no folder it remembers only until the game ends.
    pub fn in_dir(dir: Option<&Path>) -> Self {
        Self {
            file: SharedTomlFile(dir.map(|dir| dir.join("records.toml"))),
            is_loaded: false,
            best_ticks: None,
        }
    }

    /// Once a tick. Each trouble with the file is told once.
    pub fn update(&mut self, client: &mut Client) -> Result<()> {
        let Some(run) = client.player_state.pawn.course_run else { return Ok(()) };
        if !std::mem::replace(&mut self.is_loaded, true) {
            self.best_ticks = self.read()?;
        }
        let is_better =
            run.is_finished && !run.has_skipped && self.best_ticks.is_none_or(|it| run.ticks < it);
        self.best_ticks = if is_better { Some(run.ticks) } else { self.best_ticks };
        client.best_ticks = self.best_ticks;
        if is_better && self.read()?.is_none_or(|it| run.ticks < it) {
            let seconds =
                (f64::from(run.ticks) / f64::from(TICKS_PER_SECOND) * 1000.0).round() / 1000.0;
            self.file.edit(None, |all| drop(all.insert(BEST_TIME_KEY, value(seconds))))?;
        }
        Ok(())
    }

    fn read(&self) -> Result<Option<u32>> {
        let document = self.file.parse()?;
        let ticks = |item: &Item| {
            let seconds =
                item.as_float().or(item.as_integer().map(|it| it as f64)).filter(|it| *it > 0.0);
            let problem =
                || self.file.error_at(document.raw(), item.span(), "that is no number of seconds");
            seconds.map(|it| (it * f64::from(TICKS_PER_SECOND)).round() as u32).ok_or_else(problem)
        };
        document.get(BEST_TIME_KEY).map(ticks).transpose()
    }
}
