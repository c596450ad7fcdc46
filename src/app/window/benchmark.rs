//! Tuning and measuring from the menu. A benchmark has a thread and a GPU device of its own, and
//! meanwhile the window draws only its progress.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::app::profiling::tuning::{
    GraphicsTuningResult, QUICK_TUNING_SCENARIOS, TUNING_SCENARIOS, TuningOptions,
};
use crate::app::profiling::{costs, tuning};
use crate::app::{Frontend, LaunchOptions, TaskProgress};
use crate::profile::GraphicsOptionCosts;
use crate::settings::{GraphicsSettings, Settings};
use crate::sim::GameMode;
use crate::ui::menu::{GraphicsBenchmarkKind, MenuDialog};

const FIRST_TUNING_FPS: f32 = 60.0;
const FIRST_TUNING_TIME: Duration = Duration::from_secs(20);

enum BenchmarkResult {
    Tuned { result: GraphicsTuningResult, target_fps: f32 },
    Measured(GraphicsOptionCosts),
}

struct RunningBenchmark {
    kind: GraphicsBenchmarkKind,
    progress: Arc<TaskProgress>,
    /// This is `None` once the thread has been joined.
    handle: Option<JoinHandle<Result<BenchmarkResult>>>,
}

/// A driver may crash if the program ends while a thread is inside it.
impl Drop for RunningBenchmark {
    fn drop(&mut self) {
        self.progress.cancel();
        if let Some(handle) = self.handle.take() {
            handle.join().ok();
        }
    }
}

#[derive(Default)]
pub struct BenchmarkRunner {
    /// A cancelled thread stays here until it has finished.
    thread: Option<RunningBenchmark>,
}

impl BenchmarkRunner {
    pub fn start(
        &mut self,
        kind: GraphicsBenchmarkKind,
        launch: &LaunchOptions,
        settings: &Settings,
        frontend: &Frontend,
    ) {
        let overrides = vec![
            ("display.adapter".to_owned(), frontend.ui.profiler.adapter.clone()),
            (crate::settings::STRATEGY_KEY.to_owned(), settings.strategy.to_string()),
            ("camera.fov".to_owned(), settings.camera.fov.to_string()),
        ];
        let launch = LaunchOptions {
            mode: GameMode::Range,
            map: None,
            is_backdrop: true,
            world: None,
            rules: Default::default(),
            overridden_rules: Vec::new(),
            multiplayer: Default::default(),
            size: frontend.size,
            data_dir: None,
            overrides,
            is_quiet: true,
            ..launch.clone()
        };
        let graphics = settings.graphics;
        let tuning_fps = settings.display.tuning_fps;
        let progress = Arc::<TaskProgress>::default();
        let shared = progress.clone();
        let handle = std::thread::spawn(move || {
            let tune = |target_fps: f32, scenarios: &[&str], time_limit: Option<Duration>| {
                let workloads = tuning::scenario_workloads(&launch, scenarios)?;
                let options =
                    TuningOptions { workloads, budget_ms: 1000.0 / target_fps, time_limit };
                let result = tuning::tune(&launch, &options, &shared)?;
                Ok(BenchmarkResult::Tuned { result, target_fps })
            };
            match kind {
                GraphicsBenchmarkKind::FirstTuning => {
                    tune(FIRST_TUNING_FPS, &QUICK_TUNING_SCENARIOS, Some(FIRST_TUNING_TIME))
                }
                GraphicsBenchmarkKind::Tuning => tune(tuning_fps, &TUNING_SCENARIOS, None),
                GraphicsBenchmarkKind::Measuring => {
                    costs::measure_option_costs(&launch, graphics, &shared)
                        .map(BenchmarkResult::Measured)
                }
            }
        });
        self.thread = Some(RunningBenchmark { kind, progress, handle: Some(handle) });
    }

    pub fn is_running(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.progress.is_cancelled())
    }

    pub fn cancel(&self) {
        if let Some(thread) = &self.thread {
            thread.progress.cancel();
        }
    }

    /// Shows the progress or the result. Returns settings that are to be used without asking.
    pub fn update(&mut self, frontend: &mut Frontend) -> Option<GraphicsSettings> {
        let is_wanted = self.is_running();
        let menu = &mut frontend.ui.menu;
        let thread = self.thread.as_mut()?;
        let kind = thread.kind;
        let Some(handle) = thread.handle.take_if(|handle| handle.is_finished()) else {
            if is_wanted {
                menu.show_dialog(MenuDialog::Working {
                    kind,
                    progress: thread.progress.fraction(),
                });
            }
            return None;
        };
        self.thread = None;
        if !is_wanted {
            return None;
        }
        menu.close_dialog();
        match handle.join().unwrap_or_else(|_| Err(anyhow!("the measuring stopped short"))) {
            Ok(BenchmarkResult::Measured(costs)) => frontend.ui.machine.costs = costs,
            Ok(BenchmarkResult::Tuned { result, target_fps }) => {
                let graphics = result.graphics;
                let fps = 1000.0 / result.hardest.p95_ms;
                let is_noisy = result.is_noisy();
                let is_applied = kind == GraphicsBenchmarkKind::FirstTuning;
                menu.show_dialog(MenuDialog::Tuned {
                    graphics,
                    fps,
                    target_fps,
                    is_noisy,
                    is_applied,
                });
                return is_applied.then_some(graphics);
            }
            Err(error) => frontend.notices.failure(&error),
        }
        None
    }
}
