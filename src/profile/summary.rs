//! The results of profiling runs, as they are written to `summary.json`.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::stats::{FpsStats, Percentiles, mean};
use super::{
    FrameSample, GpuMemoryUsage, GraphLayout, Hitch, ModelDrawStats, PassSample, TextureSnapshot,
};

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
    /// The run's value of each key that was swept.
    pub sweep: BTreeMap<String, String>,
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
    pub passes: Vec<PassSummary>,
    pub hitches: Vec<Hitch>,
    /// The last frame's graph.
    pub graph: GraphLayout,
    /// The settings that change what a frame costs.
    pub settings: BTreeMap<String, String>,
    /// The name of the image of the run's first frame, which lies beside the summary.
    pub picture: Option<String>,
    #[serde(skip)]
    pub samples: VecDeque<FrameSample>,
    /// Small copies of the graph's textures, for the report.
    #[serde(skip)]
    pub snapshots: Vec<TextureSnapshot>,
}

/// One pass over the frames that ran it.
#[derive(Clone, Debug, Serialize)]
pub struct PassSummary {
    #[serde(flatten)]
    pub mean: PassSample,
    pub gpu_ms_p99: Option<f32>,
    pub gpu_ms_max: Option<f32>,
}

impl ProfileRun {
    pub fn from_samples(
        scenario: &str,
        tier: &str,
        size: [u32; 2],
        memory: GpuMemoryUsage,
        frames: VecDeque<FrameSample>,
    ) -> Self {
        Self {
            scenario: scenario.to_owned(),
            tier: tier.to_owned(),
            sweep: BTreeMap::new(),
            size,
            frames: frames.len(),
            frame_ms: Percentiles::of(frames.iter().map(|frame| frame.frame_ms)),
            cpu_ms: Percentiles::of(frames.iter().map(FrameSample::cpu_ms)),
            gpu_ms: Percentiles::of(frames.iter().filter_map(|frame| frame.gpu_ms)),
            gpu_bytes: memory.bytes(),
            memory,
            triangles: mean_triangles(&frames),
            fps: FpsStats::of(frames.iter().map(|frame| frame.frame_ms)),
            passes: summarize_passes(frames.iter()),
            hitches: Hitch::find_all(&frames),
            graph: GraphLayout::default(),
            models: Vec::new(),
            settings: BTreeMap::new(),
            picture: None,
            samples: frames,
            snapshots: Vec::new(),
        }
    }

    pub fn title(&self) -> String {
        run_title(&self.scenario, &self.tier, &self.sweep, self.size)
    }
}

pub(super) fn run_title(
    scenario: &str,
    tier: &str,
    sweep: &BTreeMap<String, String>,
    [width, height]: [u32; 2],
) -> String {
    let swept: String = sweep.iter().map(|(key, value)| format!(", {key}={value}")).collect();
    format!("{scenario} on {tier}{swept}, {width}x{height}")
}

fn mean_triangles(frames: &VecDeque<FrameSample>) -> BTreeMap<&'static str, u32> {
    let mut sums: BTreeMap<&'static str, u64> = BTreeMap::new();
    for (kind, count) in frames.iter().flat_map(|frame| frame.triangles.iter()) {
        *sums.entry(kind.into()).or_default() += u64::from(count);
    }
    sums.into_iter().map(|(kind, sum)| (kind, (sum / frames.len() as u64) as u32)).collect()
}

/// Lists the passes in the order of the first frame that has each.
pub fn summarize_passes<'a>(frames: impl Iterator<Item = &'a FrameSample>) -> Vec<PassSummary> {
    let mut by_name: Vec<Vec<&PassSample>> = Vec::new();
    for pass in frames.flat_map(|frame| &frame.passes) {
        match by_name.iter_mut().find(|samples| samples[0].name == pass.name) {
            Some(samples) => samples.push(pass),
            None => by_name.push(vec![pass]),
        }
    }
    by_name.iter().map(|samples| summarize_pass(samples)).collect()
}

fn summarize_pass(samples: &[&PassSample]) -> PassSummary {
    let mean_of = |part: fn(&PassSample) -> f32| {
        mean(samples.iter().map(|pass| part(pass))).unwrap_or_default()
    };
    let gpu_ms = Percentiles::of(samples.iter().filter_map(|pass| pass.gpu_ms));
    let mean = PassSample {
        gpu_ms: gpu_ms.map(|times| times.mean),
        cpu_ms: mean_of(|pass| pass.cpu_ms),
        draws: mean_of(|pass| pass.draws as f32).round() as u32,
        triangles: mean_of(|pass| pass.triangles as f32).round() as u32,
        ..*samples[0]
    };
    PassSummary {
        mean,
        gpu_ms_p99: gpu_ms.map(|times| times.p99),
        gpu_ms_max: gpu_ms.map(|times| times.max),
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
        assert_eq!((pass.mean.gpu_ms, pass.mean.draws), (Some(2.0), 4));
        assert_eq!((pass.gpu_ms_p99, pass.gpu_ms_max), (Some(3.0), Some(3.0)));
    }

    #[test]
    fn a_time_that_was_never_measured_is_null() {
        let run = ProfileRun::from_samples(
            "range",
            "low",
            [8, 8],
            GpuMemoryUsage::default(),
            [frame(None, 1)].into(),
        );
        let json = serde_json::to_value(run).unwrap();
        assert!(json["gpu_ms"].is_null() && json["passes"][0]["gpu_ms"].is_null());
    }
}
