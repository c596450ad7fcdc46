//! What two profiles can be compared by.

use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

use super::saved::{SavedPassSample, SavedProfileRun};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProfileMetric {
    /// The median frame time for a run, and the mean GPU time for a pass.
    Time,
    P99,
    Draws,
    Triangles,
    /// The area of each pass's target.
    Pixels,
    /// How often the fragment shaders ran in the first frame.
    Fragments,
    /// The percentage of the first frame's pixels that changed.
    Picture,
}

impl ProfileMetric {
    /// A time is noisy, and means nothing on another adapter. The other metrics are exact.
    pub fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::P99)
    }

    pub(super) fn of_pass(self, pass: &SavedPassSample) -> Option<f64> {
        match self {
            Self::Time => pass.gpu_ms,
            Self::P99 => pass.gpu_ms_p99,
            Self::Draws => Some(pass.draws.into()),
            Self::Triangles => Some(pass.triangles.into()),
            Self::Pixels => Some(pass.size.map(f64::from).iter().product()),
            Self::Fragments => pass.invocations.map(|counts| counts.fragment as f64),
            Self::Picture => None,
        }
    }

    pub(super) fn of_run(self, run: &SavedProfileRun) -> Option<f64> {
        match self {
            Self::Time => Some(run.frame_ms.p50.into()),
            Self::P99 => Some(run.frame_ms.p99.into()),
            Self::Draws | Self::Triangles | Self::Pixels | Self::Fragments | Self::Picture => {
                run.passes.iter().filter_map(|pass| self.of_pass(pass)).reduce(|a, b| a + b)
            }
        }
    }
}
