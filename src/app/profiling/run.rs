//! Runs each subject on each tier with each swept value, and gathers the results.

use anyhow::{Context, Result};

use super::case::{LoadedWorkload, ProfileCase, use_world_copy};
use super::options::ProfileOptions;
use super::recorder::{ProfileRunRecorder, record_interleaved};
use super::window::ProfilingOsWindow;
use crate::app::LaunchOptions;
use crate::profile::{GpuAdapterInfo, ProfileRun, ProfileSummary, SystemInfo, report_texels};
use crate::render::SnapshotRequest;

pub fn profile(launch: &LaunchOptions, options: &ProfileOptions) -> Result<ProfileSummary> {
    let mut workloads = Vec::new();
    for subject in &options.subjects {
        workloads.push(LoadedWorkload::load(subject, launch)?);
    }
    let combinations = options.swept_values()?;
    let mut cases = Vec::new();
    for workload in &workloads {
        for tier in &options.tiers {
            cases.extend(combinations.iter().map(|swept| ProfileCase { workload, tier, swept }));
        }
    }
    let group_size = match options {
        // A window shows one run at a time.
        ProfileOptions { in_window: true, .. } => 1,
        ProfileOptions { interleaves: true, .. } => cases.len(),
        ProfileOptions { .. } => combinations.len(),
    };
    let window = options.in_window.then(|| ProfilingOsWindow::open(launch.size)).transpose()?;
    let mut session = ProfilingSession {
        launch,
        options,
        window,
        adapter: None,
        runs: Vec::new(),
        case_count: cases.len(),
    };
    // Repeats are outermost, so that a slow spell of the machine falls on every run alike.
    for _ in 0..options.repeats {
        for group in cases.chunks(group_size) {
            session.run_together(group)?;
        }
    }

    let adapter = session.adapter.context("there was nothing to profile")?;
    let mut summary = ProfileSummary { adapter, host: SystemInfo::current(), runs: session.runs };
    if let Some(folder) = &options.out {
        summary.export(folder)?;
    }
    Ok(summary)
}

struct ProfilingSession<'a> {
    launch: &'a LaunchOptions,
    options: &'a ProfileOptions,
    window: Option<ProfilingOsWindow>,
    adapter: Option<GpuAdapterInfo>,
    /// Each repeat adds a run for each case, in the same order.
    runs: Vec<ProfileRun>,
    case_count: usize,
}

impl ProfilingSession<'_> {
    fn run_together(&mut self, group: &[ProfileCase]) -> Result<()> {
        let options = self.options;
        let is_first_repeat = self.runs.len() < self.case_count;
        let first_case = self.runs.len() % self.case_count;
        let earlier = &self.runs[..first_case];
        let mut pictures: Vec<String> =
            earlier.iter().flat_map(|run| run.picture.clone()).collect();
        // The worlds are declared first, so that they outlive the games that play in them.
        let mut worlds = Vec::new();
        let (mut recorders, mut labels) = (Vec::new(), Vec::new());
        let mut window = self.window.as_mut();
        for case in group {
            let mut launch = case.launch_options(self.launch)?;
            if let Some(world) = &options.world {
                worlds.push(use_world_copy(world, &mut launch)?);
            }
            let mut target = case.create_target(&launch, window.take())?;
            let tier = case.tier_name(target.as_mut())?;
            tracing::info!("timing {} frames of {} on {tier}", options.frames, case.workload.name);
            let picture = options.out.is_some().then(|| case.picture_name(&tier, &pictures));
            pictures.extend(picture.clone());
            let path = options.out.as_ref().zip(picture.as_ref()).map(|(dir, name)| dir.join(name));
            recorders.push(ProfileRunRecorder::begin(target, path, options)?);
            labels.push((tier, picture));
        }
        record_interleaved(&mut recorders, options.frames)?;
        let request = if options.out.is_some() && is_first_repeat {
            SnapshotRequest::All { max_texels: report_texels(self.case_count) }
        } else {
            SnapshotRequest::Nothing
        };
        for ((case, recorder), (tier, picture)) in group.iter().zip(recorders).zip(labels) {
            let (run, adapter) =
                recorder.finish(&case.workload.name, self.launch.seed, request.clone())?;
            self.runs.push(case.label(run, tier, picture));
            self.adapter = Some(adapter);
        }
        Ok(())
    }
}
