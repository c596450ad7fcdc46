//! What `compare` reads of a folder that `profile --out` wrote. Fields that it does not know are passed over.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::saved_frames::SavedFrames;
use crate::base::text;
use crate::profile::export::{FRAMES_FILE, SUMMARY_FILE};
use crate::profile::summary::run_title;
use crate::profile::{GpuAdapterInfo, Percentiles, ShaderInvocations};

#[derive(Deserialize)]
pub struct SavedProfile {
    pub adapter: GpuAdapterInfo,
    pub runs: Vec<SavedProfileRun>,
}

#[derive(Deserialize)]
pub struct SavedProfileRun {
    scenario: String,
    pub tier: String,
    #[serde(default)]
    sweep: BTreeMap<String, String>,
    size: [u32; 2],
    pub frames: usize,
    pub frame_ms: Percentiles,
    pub passes: Vec<SavedPassSample>,
    #[serde(default)]
    pub settings: BTreeMap<String, String>,
    /// The JSON holds the picture's file name, which loading turns into a path.
    pub picture: Option<PathBuf>,
    /// There are no frames if only the summary was kept.
    #[serde(skip)]
    pub times: SavedFrames,
    /// The whole run, for the report.
    #[serde(skip)]
    pub json: Value,
}

#[derive(Deserialize)]
pub struct SavedPassSample {
    pub name: String,
    pub size: [u32; 2],
    pub gpu_ms: Option<f64>,
    pub gpu_ms_p99: Option<f64>,
    pub draws: u32,
    pub triangles: u32,
    pub invocations: Option<ShaderInvocations>,
}

impl SavedProfile {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(SUMMARY_FILE);
        let text = text::read(&path).context("compare takes folders that `profile --out` wrote")?;
        let not_a_summary = || format!("{} is not a profile's summary", path.display());
        let mut saved: Self = serde_json::from_str(&text).with_context(not_a_summary)?;
        let json: Value = serde_json::from_str(&text).with_context(not_a_summary)?;
        let mut frames = SavedFrames::read_all(&folder.join(FRAMES_FILE))?;
        for (index, run) in saved.runs.iter_mut().enumerate() {
            run.json = json["runs"][index].clone();
            run.times =
                frames.remove(&(index + 1)).filter(|it| it.len() == run.frames).unwrap_or_default();
            // A summary may come from anyone, so it can name no file outside its folder.
            let name = run.picture.as_deref().and_then(Path::file_name);
            run.picture = name.map(|name| folder.join(name)).filter(|path| path.is_file());
        }
        Ok(saved)
    }

    /// Lists the tiers of the runs, each once.
    pub fn tiers(&self) -> Vec<&str> {
        let mut tiers: Vec<&str> = self.runs.iter().map(|run| run.tier.as_str()).collect();
        tiers.sort_unstable();
        tiers.dedup();
        tiers
    }

    /// Groups the repeats of each run under its title, in the order in which the titles first appear.
    /// With `only`, the runs on its first tier are taken, and titled as if on its second.
    pub fn by_title(&self, only: Option<(&str, &str)>) -> Vec<(String, Vec<&SavedProfileRun>)> {
        let mut groups: Vec<(String, Vec<&SavedProfileRun>)> = Vec::new();
        for run in self.runs.iter().filter(|run| only.is_none_or(|(tier, _)| tier == run.tier)) {
            let title = run.title_on(only.map_or(&run.tier, |(_, shown)| shown));
            match groups.iter_mut().find(|(other, _)| *other == title) {
                Some((_, repeats)) => repeats.push(run),
                None => groups.push((title, vec![run])),
            }
        }
        groups
    }
}

impl SavedProfileRun {
    pub fn title_on(&self, tier: &str) -> String {
        run_title(&self.scenario, tier, &self.sweep, self.size)
    }

    pub fn pass(&self, name: &str) -> Option<&SavedPassSample> {
        self.passes.iter().find(|pass| pass.name == name)
    }
}
