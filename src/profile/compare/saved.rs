//! What `compare` reads of a folder that `profile --out` wrote. Fields that it does not know are passed over.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::base::text;
use crate::profile::export::SUMMARY_FILE;
use crate::profile::summary::run_title;
use crate::profile::{GpuAdapterInfo, Percentiles};

#[derive(Deserialize)]
pub struct SavedProfile {
    pub adapter: GpuAdapterInfo,
    pub runs: Vec<SavedProfileRun>,
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Deserialize)]
pub struct SavedProfileRun {
    scenario: String,
    tier: String,
    size: [u32; 2],
    pub frames: usize,
    pub frame_ms: Percentiles,
    pub passes: Vec<SavedPassSample>,
    #[serde(default)]
    pub settings: BTreeMap<String, String>,
    pub picture: Option<String>,
}

#[derive(Deserialize)]
pub struct SavedPassSample {
    pub name: String,
    pub size: [u32; 2],
    pub gpu_ms: Option<f64>,
    pub draws: u32,
    pub triangles: u32,
}

impl SavedProfile {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(SUMMARY_FILE);
        let json =
            text::read(&path).context("compare takes two folders that `profile --out` wrote")?;
        let saved = serde_json::from_str(&json)
            .with_context(|| format!("{} is not a profile's summary", path.display()))?;
        Ok(Self { folder: folder.to_owned(), ..saved })
    }

    /// Groups the repeats of each run under its title, in the order in which the titles first appear.
    pub fn by_title(&self) -> Vec<(String, Vec<&SavedProfileRun>)> {
        let mut groups: Vec<(String, Vec<&SavedProfileRun>)> = Vec::new();
        for run in &self.runs {
            let title = run_title(&run.scenario, &run.tier, run.size);
            match groups.iter_mut().find(|(other, _)| *other == title) {
                Some((_, repeats)) => repeats.push(run),
                None => groups.push((title, vec![run])),
            }
        }
        groups
    }
}
