//! The results of profiling runs, as they are written to `summary.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::stats::{FpsStats, Percentiles, mean};
use super::{FrameSample, GpuMemoryUsage, ModelDrawStats, PassSample};

/// Everything that `nightglass profile` reports.
#[derive(Clone, Debug, Serialize)]
pub struct ProfileSummary {
    pub adapter: GpuAdapterInfo,
    pub host: SystemInfo,
    pub runs: Vec<ProfileRun>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GpuAdapterInfo {
    pub name: String,
    pub backend: String,
    pub software: bool,
    #[serde(default)]
    pub driver: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct SystemInfo {
    pub version: &'static str,
    pub system: &'static str,
    pub architecture: &'static str,
    pub threads: usize,
}

impl SystemInfo {
    pub fn current() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            system: std::env::consts::OS,
            architecture: std::env::consts::ARCH,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ProfileRun {
    pub scenario: String,
    pub tier: String,
    pub size: [u32; 2],
    pub frames: usize,
    pub frame_ms: Option<Percentiles>,
    pub cpu_ms: Option<Percentiles>,
    pub gpu_ms: Option<Percentiles>,
    pub fps: Option<FpsStats>,
    pub gpu_bytes: u64,
    pub memory: GpuMemoryUsage,
    /// The mean triangles in a frame for each category of geometry, over all passes.
    pub triangles: BTreeMap<&'static str, u32>,
    pub models: Vec<ModelDrawStats>,
    pub passes: Vec<PassSample>,
    /// The settings that change what a frame costs.
    pub settings: BTreeMap<String, String>,
    /// The name of the image of the run's first frame, which lies beside the summary.
    pub picture: Option<String>,
    #[serde(skip)]
    pub samples: Vec<FrameSample>,
}

impl ProfileRun {
    pub fn from_samples(
        scenario: &str,
        tier: &str,
        size: [u32; 2],
        memory: GpuMemoryUsage,
        frames: Vec<FrameSample>,
    ) -> Self {
        Self {
            scenario: scenario.to_owned(),
            tier: tier.to_owned(),
            size,
            frames: frames.len(),
            frame_ms: Percentiles::of(frames.iter().map(|frame| frame.frame_ms)),
            cpu_ms: Percentiles::of(frames.iter().map(FrameSample::cpu_ms)),
            gpu_ms: Percentiles::of(frames.iter().filter_map(|frame| frame.gpu_ms)),
            gpu_bytes: memory.bytes(),
            memory,
            triangles: mean_triangles(&frames),
            fps: FpsStats::of(frames.iter().map(|frame| frame.frame_ms)),
            passes: mean_passes(frames.iter()),
            models: Vec::new(),
            settings: BTreeMap::new(),
            picture: None,
            samples: frames,
        }
    }

    pub fn title(&self) -> String {
        run_title(&self.scenario, &self.tier, self.size)
    }
}

pub(super) fn run_title(scenario: &str, tier: &str, [width, height]: [u32; 2]) -> String {
    format!("{scenario} on {tier}, {width}x{height}")
}

fn mean_triangles(frames: &[FrameSample]) -> BTreeMap<&'static str, u32> {
    let mut sums: BTreeMap<&'static str, u64> = BTreeMap::new();
    for (kind, count) in frames.iter().flat_map(|frame| frame.triangles.iter()) {
        *sums.entry(kind.into()).or_default() += u64::from(count);
    }
    sums.into_iter().map(|(kind, sum)| (kind, (sum / frames.len() as u64) as u32)).collect()
}

/// Each pass's mean over the frames that ran it, in the order of the first frame that has it.
pub fn mean_passes<'a>(frames: impl Iterator<Item = &'a FrameSample>) -> Vec<PassSample> {
    let mut by_name: Vec<Vec<&PassSample>> = Vec::new();
    for pass in frames.flat_map(|frame| &frame.passes) {
        match by_name.iter_mut().find(|samples| samples[0].name == pass.name) {
            Some(samples) => samples.push(pass),
            None => by_name.push(vec![pass]),
        }
    }
    by_name.iter().map(|samples| mean_pass(samples)).collect()
}

fn mean_pass(samples: &[&PassSample]) -> PassSample {
    let mean_of = |part: fn(&PassSample) -> f32| {
        mean(samples.iter().map(|pass| part(pass))).unwrap_or_default()
    };
    PassSample {
        gpu_ms: mean(samples.iter().filter_map(|pass| pass.gpu_ms)),
        cpu_ms: mean_of(|pass| pass.cpu_ms),
        draws: mean_of(|pass| pass.draws as f32).round() as u32,
        triangles: mean_of(|pass| pass.triangles as f32).round() as u32,
        ..*samples[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(gpu_ms: Option<f32>, draws: u32) -> FrameSample {
        let pass =
            PassSample { name: "world", size: [8, 8], gpu_ms, draws, ..PassSample::default() };
        FrameSample { frame_ms: 5.0, gpu_ms, passes: vec![pass], ..FrameSample::default() }
    }

    #[test]
    fn a_runs_pass_times_are_means_of_what_was_measured() {
        let frames = [frame(Some(1.0), 2), frame(None, 4), frame(Some(3.0), 6)];
        let pass = &ProfileRun::from_samples(
            "range",
            "low",
            [8, 8],
            GpuMemoryUsage::default(),
            frames.into(),
        )
        .passes[0];
        assert_eq!((pass.gpu_ms, pass.draws), (Some(2.0), 4));
    }

    #[test]
    fn a_time_that_was_never_measured_is_null() {
        let run = ProfileRun::from_samples(
            "range",
            "low",
            [8, 8],
            GpuMemoryUsage::default(),
            vec![frame(None, 1)],
        );
        let json = serde_json::to_value(run).unwrap();
        assert!(json["gpu_ms"].is_null() && json["passes"][0]["gpu_ms"].is_null());
    }
}
