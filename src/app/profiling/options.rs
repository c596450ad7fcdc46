//! What `nightglass profile` was asked to measure.

use std::path::PathBuf;

use crate::settings::QualityTier;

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

pub struct ProfileOptions {
    pub subjects: Vec<ProfileWorkload>,
    /// Each subject is run on each tier. `None` leaves the tier to the settings.
    pub tiers: Vec<Option<QualityTier>>,
    pub frames: usize,
    pub repeats: usize,
    /// The folder for the exports and an image of each run.
    pub out: Option<PathBuf>,
    pub in_window: bool,
    /// The runs of one repeat take turns, a frame each.
    pub interleaves: bool,
}
