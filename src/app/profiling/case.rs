//! One scene on one choice of settings, which a profile runs once for each repeat.

use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::options::{ProfileWorkload, SweptValues};
use super::scenarios::{scenario_script, start_with_script};
use super::target::ProfileFrameSource;
use super::turntable::ModelTurntable;
use super::window::ProfilingOsWindow;
use crate::app::{LaunchOptions, WorldFileOptions};
use crate::base::text;
use crate::content::import::GltfScene;
use crate::profile::ProfileRun;
use crate::settings::{NamedTier, TIER_KEY};

/// A subject whose file has been read.
pub struct LoadedWorkload {
    pub name: String,
    source: WorkloadSource,
}

enum WorkloadSource {
    Script(String),
    Scene(Box<GltfScene>),
}

impl LoadedWorkload {
    pub fn load(subject: &ProfileWorkload, launch: &LaunchOptions) -> Result<Self> {
        let (name, source) = match subject {
            ProfileWorkload::Scenario(name) => {
                (name.clone(), WorkloadSource::Script(scenario_script(launch, name)?))
            }
            ProfileWorkload::Script(path) => {
                (path.display().to_string(), WorkloadSource::Script(read_script(path)?))
            }
            ProfileWorkload::Scene(path) => {
                let name = path.display().to_string();
                let scene = GltfScene::read(path).context(name.clone())?;
                (name, WorkloadSource::Scene(Box::new(scene)))
            }
        };
        Ok(Self { name, source })
    }
}

/// The path `-` is standard input.
pub fn read_script(path: &Path) -> Result<String> {
    if path.as_os_str() == "-" {
        Ok(std::io::read_to_string(std::io::stdin())?)
    } else {
        text::read(path)
    }
}

pub struct ProfileCase<'a> {
    pub workload: &'a LoadedWorkload,
    pub tier: &'a Option<NamedTier>,
    pub swept: &'a SweptValues,
}

impl ProfileCase<'_> {
    /// A swept value beats `--set`.
    pub fn launch_options(&self, common: &LaunchOptions) -> Result<LaunchOptions> {
        let mut launch = LaunchOptions { tier: self.tier.clone(), ..common.clone() };
        for (key, value) in self.swept {
            launch.add_override(key, value)?;
        }
        Ok(launch)
    }

    pub fn create_target<'a>(
        &self,
        launch: &LaunchOptions,
        profiling_window: Option<&'a mut ProfilingOsWindow>,
    ) -> Result<Box<dyn ProfileFrameSource + 'a>> {
        let LoadedWorkload { name, source } = self.workload;
        Ok(match (source, profiling_window) {
            (WorkloadSource::Scene(file), None) => {
                Box::new(ModelTurntable::new(launch, file, None)?)
            }
            (WorkloadSource::Scene(file), Some(profiling_window)) => {
                let window = profiling_window.pump()?;
                Box::new(profiling_window.show(ModelTurntable::new(launch, file, Some(window))?))
            }
            (WorkloadSource::Script(script), None) => {
                Box::new(start_with_script(launch, name, script)?)
            }
            (WorkloadSource::Script(script), Some(profiling_window)) => {
                let mut scripted = start_with_script(launch, name, script)?;
                let window = profiling_window.pump()?;
                let settings = &scripted.game.session.settings;
                let output = &settings.display.output;
                let graphics = (settings.graphics, settings.strategy);
                scripted.game.frontend.open_window(&window, output, |_| Ok(graphics))?;
                Box::new(profiling_window.show(scripted))
            }
        })
    }

    /// Returns the name of the tier that was asked for, unless another has since replaced it.
    pub fn tier_name(&self, target: &mut dyn ProfileFrameSource) -> Result<String> {
        let drawn = target.renderer()?.options().graphics.tier;
        let is_swept = self.swept.iter().any(|(key, _)| key == TIER_KEY);
        let asked = self.tier.as_ref().filter(|tier| tier.graphics.tier == drawn && !is_swept);
        Ok(asked.map_or(drawn.to_string(), |tier| tier.name.clone()))
    }

    /// Returns a file name such as `range-high.png` that is not among those `taken`.
    pub fn picture_name(&self, tier: &str, taken: &[String]) -> String {
        let scenario = Path::new(&self.workload.name).file_stem().unwrap_or_default();
        let mut stem = format!("{}-{tier}", scenario.to_string_lossy());
        for (_, value) in self.swept {
            let is_portable = |letter: &char| letter.is_alphanumeric() || "._".contains(*letter);
            stem.extend(std::iter::once('-').chain(value.chars().filter(is_portable).take(32)));
        }
        let is_free = |name: &String| !taken.iter().any(|other| other.eq_ignore_ascii_case(name));
        let numbered = (2..).map(|number: u32| format!("{stem}-{number}.png"));
        std::iter::once(format!("{stem}.png")).chain(numbered).find(is_free).unwrap_or_default()
    }

    pub fn label(&self, run: ProfileRun, tier: String, picture: Option<String>) -> ProfileRun {
        ProfileRun { tier, picture, sweep: self.swept.iter().cloned().collect(), ..run }
    }
}

/// Makes `launch` play in a copy of `world`, which lasts as long as the folder that is returned.
pub fn use_world_copy(world: &Path, launch: &mut LaunchOptions) -> Result<TempDir> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let path = folder.path().join("copy.world");
    std::fs::copy(world, &path).with_context(|| format!("cannot read {}", world.display()))?;
    launch.world = Some(WorldFileOptions { path, resumes_last_mode: true, waits_for_disk: true });
    Ok(folder)
}
