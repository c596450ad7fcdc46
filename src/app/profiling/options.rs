//! What `nightglass profile` was asked to measure.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::settings::NamedTier;

/// The runs of a sweep take turns, so all are in memory at once.
const MAX_SWEPT_RUNS: usize = 32;

/// What sets up the scene of a run.
#[derive(Clone, Debug)]
pub enum ProfileWorkload {
    /// A built-in script, by name.
    Scenario(String),
    /// A file of console commands.
    Script(PathBuf),
    /// A glTF file, which is drawn alone.
    Scene(PathBuf),
}

/// A setting or a rule, and the values to make a run with.
#[derive(Clone, Debug)]
pub struct SettingSweep {
    pub key: String,
    pub values: Vec<String>,
}

/// A value for each key that is swept.
pub type SweptValues = Vec<(String, String)>;

pub struct ProfileOptions {
    pub subjects: Vec<ProfileWorkload>,
    /// Each subject is run on each tier. `None` leaves the tier to the settings.
    pub tiers: Vec<Option<NamedTier>>,
    pub sweeps: Vec<SettingSweep>,
    /// Each run plays in a copy of this world.
    pub world: Option<PathBuf>,
    pub frames: usize,
    pub repeats: usize,
    /// The folder for the exports and an image of each run.
    pub out: Option<PathBuf>,
    pub in_window: bool,
    /// The runs of one repeat take turns, a frame each.
    pub interleaves: bool,
}

impl ProfileOptions {
    /// Lists every combination of the sweeps' values. With no sweep there is one, which is empty.
    pub(super) fn swept_values(&self) -> Result<Vec<SweptValues>> {
        let mut combinations = vec![SweptValues::new()];
        for SettingSweep { key, values } in &self.sweeps {
            ensure!(
                combinations[0].iter().all(|(earlier, _)| earlier != key),
                "{key} is swept twice; list all its values in one --sweep"
            );
            ensure!(
                combinations.len() * values.len() <= MAX_SWEPT_RUNS,
                "the sweeps make over {MAX_SWEPT_RUNS} combinations; sweep fewer values at a time"
            );
            let mut longer = Vec::new();
            for combination in &combinations {
                for value in values {
                    longer.push([&combination[..], &[(key.clone(), value.clone())]].concat());
                }
            }
            combinations = longer;
        }
        Ok(combinations)
    }
}
