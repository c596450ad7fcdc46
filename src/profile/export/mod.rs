//! A summary as files for other tools. Names come from users, so each format keeps them plain text.

mod frames_csv;

mod trace;

use std::path::Path;

use anyhow::Result;

use crate::base::disk;

use super::report::Report;
use super::{Hitch, ProfileRun, ProfileSummary, REPORT_FILE};

pub const SUMMARY_FILE: &str = "summary.json";
pub const FRAMES_FILE: &str = "frames.csv";
/// This many of a run's worst hitches get a script.
const MAX_HITCH_SCRIPTS: usize = 10;

impl ProfileSummary {
    /// Writes every format into `folder`. The runs' images must be there already.
    pub fn export(&mut self, folder: &Path) -> Result<()> {
        for run in &mut self.runs {
            write_hitch_scripts(run, folder)?;
        }
        let files = [
            (SUMMARY_FILE, serde_json::to_vec_pretty(self)?),
            (FRAMES_FILE, frames_csv::csv(self)?),
            ("trace.json", serde_json::to_vec(&trace::json(self))?),
            (REPORT_FILE, Report::of(self, folder)?.html()?.into_bytes()),
        ];
        for (name, contents) in files {
            disk::write(&folder.join(name), contents)?;
        }
        Ok(())
    }
}

/// The scripts are named after the run's picture, as in `walk-high-frame37.txt`.
fn write_hitch_scripts(run: &mut ProfileRun, folder: &Path) -> Result<()> {
    let Some(stem) = run.picture.as_ref().and_then(|name| name.strip_suffix(".png")) else {
        return Ok(());
    };
    for index in Hitch::worst(&run.hitches, MAX_HITCH_SCRIPTS) {
        let hitch = &mut run.hitches[index];
        if let Some(view) = &run.samples[hitch.frame].view {
            let name = format!("{stem}-frame{}.txt", hitch.frame);
            disk::write(&folder.join(&name), view.script())?;
            hitch.script = Some(name);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
