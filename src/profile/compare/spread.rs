//! placeholder
use super::{ProfileMetric, RepeatedRuns};
pub fn from_frames(_: [RepeatedRuns; 2], _: ProfileMetric, _: Option<&str>) -> f64 {
    0.0
}
