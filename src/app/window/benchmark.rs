//! Tuning and measuring from the menu. The work has a thread and a device of its own, and meanwhile
//! the window draws only its progress.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::GameWindow;
use crate::app::profiling::costs;
use crate::app::profiling::tuning;
use crate::app::profiling::tuning::TuningResult;
use crate::app::{LaunchOptions, TaskProgress};
use crate::profile::GraphicsOptionCosts;
use crate::sim::GameMode;
use crate::ui::menu::{BenchmarkKind, MenuDialog};

const FIRST_TUNING_FPS: f32 = 60.0;
const FIRST_TUNING_TIME: Duration = Duration::from_secs(20);

enum BenchmarkResult {
    Tuned(TuningResult, f32),
    Measured(GraphicsOptionCosts),
}

pub struct BenchmarkThread {
    work: BenchmarkKind,
    pub progress: Arc<TaskProgress>,
    /// Until it has been joined.
    thread: Option<JoinHandle<Result<BenchmarkResult>>>,
}

/// A driver may crash if the program ends while a thread is inside it.
impl Drop for BenchmarkThread {
    fn drop(&mut self) {
        self.progress.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

impl GameWindow {
    pub(super) fn start_work(&mut self, work: BenchmarkKind) {
        let stage = &self.game.frontend;
        let settings = &self.game.session.settings;
        let overrides = [
            ("display.adapter", stage.ui.profiler.adapter.clone()),
            ("camera.fov", settings.camera.fov.to_string()),
        ];
        let launch = LaunchOptions {
            mode: GameMode::Range,
            map: None,
            is_backdrop: true,
            world: None,
            rules: Default::default(),
            multiplayer: Default::default(),
            size: stage.size,
            data_dir: None,
            overrides: overrides.map(|(key, value)| (key.to_owned(), value)).into(),
            is_quiet: true,
            ..self.launch.clone()
        };
        let graphics = settings.graphics;
        let fps = settings.display.tuning_fps;
        let progress = Arc::<TaskProgress>::default();
        let shared = progress.clone();
        let thread = std::thread::spawn(move || {
            let tune = |fps: f32, limit: Option<Duration>| {
                tuning::tune(&launch, 1000.0 / fps, limit, &shared)
                    .map(|it| BenchmarkResult::Tuned(it, fps))
            };
            match work {
                BenchmarkKind::FirstTuning => tune(FIRST_TUNING_FPS, Some(FIRST_TUNING_TIME)),
                BenchmarkKind::Tuning => tune(fps, None),
                BenchmarkKind::Measuring => costs::measure_option_costs(&launch, graphics, &shared)
                    .map(BenchmarkResult::Measured),
            }
        });
        self.bench = Some(BenchmarkThread { work, progress, thread: Some(thread) });
    }

    pub(super) fn is_working(&self) -> bool {
        self.bench.as_ref().is_some_and(|bench| !bench.progress.is_cancelled())
    }

    /// Once a frame.
    pub(super) fn tend_work(&mut self) {
        let is_wanted = self.is_working();
        let stage = &mut self.game.frontend;
        let Some(BenchmarkThread { work, progress, thread }) = &mut self.bench else { return };
        let work = *work;
        let Some(thread) = thread.take_if(|thread| thread.is_finished()) else {
            if is_wanted {
                stage.ui.menu.show_dialog(MenuDialog::Working { work, share: progress.fraction() });
            }
            return;
        };
        self.bench = None;
        if !is_wanted {
            return;
        }
        stage.ui.menu.close_dialog();
        match thread.join().unwrap_or_else(|_| Err(anyhow!("the measuring stopped short"))) {
            Ok(BenchmarkResult::Measured(costs)) => stage.ui.machine.costs = costs,
            Ok(BenchmarkResult::Tuned(TuningResult { graphics, trial, .. }, target_fps)) => {
                let fps = 1000.0 / trial.p95_ms;
                let is_applied = work == BenchmarkKind::FirstTuning;
                stage.ui.menu.show_dialog(MenuDialog::Tuned {
                    graphics,
                    fps,
                    target_fps,
                    is_applied,
                });
                if is_applied {
                    self.use_graphics(graphics);
                }
            }
            Err(error) => stage.notify(format!("{error:#}")),
        }
    }
}
