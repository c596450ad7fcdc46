//! A summary as files for other tools. Names come from users, so each format keeps them plain text.

mod frames_csv;
mod report;
mod trace;

use std::path::Path;

use anyhow::Result;

use crate::base::disk;

use super::ProfileSummary;

pub const SUMMARY_FILE: &str = "summary.json";

impl ProfileSummary {
    /// Writes every format into `folder`. The runs' images must be there already.
    pub fn export(&self, folder: &Path) -> Result<()> {
        let files = [
            (SUMMARY_FILE, serde_json::to_vec_pretty(self)?),
            ("frames.csv", frames_csv::csv(self)?),
            ("trace.json", serde_json::to_vec(&trace::json(self))?),
            ("report.html", report::html(self, folder)?.into_bytes()),
        ];
        for (name, contents) in files {
            disk::write(&folder.join(name), contents)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
