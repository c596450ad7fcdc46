//! Runs each subject on each tier, and gathers the results.

use anyhow::{Context, Result};

use super::options::{ProfileOptions, ProfileWorkload};
use super::recorder::{ProfileRunRecorder, record_interleaved};
use super::scenarios::{scenario_script, start_with_script};
use super::target::ProfileFrameSource;
use super::turntable::ModelTurntable;
use super::window::ProfilingOsWindow;
use crate::app::LaunchOptions;
use crate::base::text;
use crate::content::import::GltfScene;
use crate::profile::{ProfileSummary, SystemInfo};

/// A subject whose file has been read.
enum LoadedProfileWorkload {
    Script(String),
    Scene(Box<GltfScene>),
}

impl LoadedProfileWorkload {
    /// Returns the subject's name in the report too.
    fn load(subject: &ProfileWorkload, launch: &LaunchOptions) -> Result<(String, Self)> {
        match subject {
            ProfileWorkload::Scenario(name) => {
                Ok((name.clone(), Self::Script(scenario_script(launch, name)?)))
            }
            ProfileWorkload::Script(path) => {
                let script = if path.as_os_str() == "-" {
                    std::io::read_to_string(std::io::stdin())?
                } else {
                    text::read(path)?
                };
                Ok((path.display().to_string(), Self::Script(script)))
            }
            ProfileWorkload::Scene(path) => {
                let name = path.display().to_string();
                let scene = GltfScene::read(path).context(name.clone())?;
                Ok((name, Self::Scene(Box::new(scene))))
            }
        }
    }

    fn create_target<'a>(
        &self,
        launch: &LaunchOptions,
        name: &str,
        profiling_window: Option<&'a mut ProfilingOsWindow>,
    ) -> Result<Box<dyn ProfileFrameSource + 'a>> {
        Ok(match (self, profiling_window) {
            (Self::Scene(file), None) => Box::new(ModelTurntable::new(launch, file, None)?),
            (Self::Scene(file), Some(profiling_window)) => {
                let window = profiling_window.pump()?;
                Box::new(profiling_window.show(ModelTurntable::new(launch, file, Some(window))?))
            }
            (Self::Script(script), None) => Box::new(start_with_script(launch, name, script)?),
            (Self::Script(script), Some(profiling_window)) => {
                let mut game = start_with_script(launch, name, script)?;
                let window = profiling_window.pump()?;
                let settings = &game.session.settings;
                let output = &settings.display.output;
                let graphics = (settings.graphics, settings.strategy);
                game.frontend.open_window(&window, output, |_| Ok(graphics))?;
                Box::new(profiling_window.show(game))
            }
        })
    }
}

pub fn profile(launch: &LaunchOptions, options: &ProfileOptions) -> Result<ProfileSummary> {
    let mut subjects = Vec::new();
    for subject in &options.subjects {
        subjects.push(LoadedProfileWorkload::load(subject, launch)?);
    }
    let mut cases = Vec::new();
    for (name, subject) in &subjects {
        for &tier in &options.tiers {
            cases.push((name, subject, tier));
        }
    }
    let group_size = if options.interleaves { cases.len() } else { 1 };
    let mut window =
        if options.in_window { Some(ProfilingOsWindow::open(launch.size)?) } else { None };

    let mut adapter = None;
    let mut runs = Vec::new();
    // Repeats are outermost, so that a slow spell of the machine falls on every run alike.
    for _ in 0..options.repeats {
        for group in cases.chunks(group_size) {
            let mut recorders = Vec::new();
            let mut window = window.as_mut();
            for &(name, subject, tier) in group {
                let launch = LaunchOptions { tier, ..launch.clone() };
                let target = subject.create_target(&launch, name, window.take())?;
                recorders.push(ProfileRunRecorder::begin(target, name, options)?);
            }
            record_interleaved(&mut recorders, options.frames)?;
            for recorder in recorders {
                let (run, used_adapter) = recorder.finish(launch.seed)?;
                runs.push(run);
                adapter = Some(used_adapter);
            }
        }
    }

    let adapter = adapter.context("there was nothing to profile")?;
    let summary = ProfileSummary { adapter, host: SystemInfo::current(), runs };
    if let Some(folder) = &options.out {
        summary.export(folder)?;
    }
    Ok(summary)
}
