//! Tuning and measuring from the menu. The work has a thread and a device of its own, and meanwhile
//! the window draws only its progress.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::Playing;
use crate::app::tuning::{self, Tuned};
use crate::app::{Launch, Progress, costs};
use crate::profile::Costs;
use crate::sim::Mode;
use crate::ui::menu::{Dialog, Work};

const FIRST_TUNING_FPS: f32 = 60.0;
const FIRST_TUNING_TIME: Duration = Duration::from_secs(20);

enum Outcome {
    Tuned(Tuned, f32),
    Measured(Costs),
}

pub struct Bench {
    work: Work,
    pub progress: Arc<Progress>,
    /// Until it has been joined.
    thread: Option<JoinHandle<Result<Outcome>>>,
}

/// A driver may crash if the program ends while a thread is inside it.
impl Drop for Bench {
    fn drop(&mut self) {
        self.progress.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Playing {
    pub(super) fn start_work(&mut self, work: Work) {
        let stage = &self.game.stage;
        let settings = &self.game.session.settings;
        let overrides = [
            ("display.adapter", stage.ui.profiler.adapter.clone()),
            ("camera.fov", settings.camera.fov.to_string()),
        ];
        let launch = Launch {
            mode: Mode::Range,
            map: None,
            is_for_show: true,
            world: None,
            rules: Default::default(),
            company: Default::default(),
            size: stage.size,
            data_dir: None,
            overrides: overrides.map(|(key, value)| (key.to_owned(), value)).into(),
            is_quiet: true,
            ..self.launch.clone()
        };
        let graphics = settings.graphics;
        let fps = settings.display.tuning_fps;
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        let thread = std::thread::spawn(move || {
            let tune = |fps: f32, limit: Option<Duration>| {
                tuning::tune(&launch, 1000.0 / fps, limit, &shared)
                    .map(|it| Outcome::Tuned(it, fps))
            };
            match work {
                Work::FirstTuning => tune(FIRST_TUNING_FPS, Some(FIRST_TUNING_TIME)),
                Work::Tuning => tune(fps, None),
                Work::Measuring => {
                    costs::measure(&launch, graphics, &shared).map(Outcome::Measured)
                }
            }
        });
        self.bench = Some(Bench { work, progress, thread: Some(thread) });
    }

    pub(super) fn is_working(&self) -> bool {
        self.bench.as_ref().is_some_and(|bench| !bench.progress.is_cancelled())
    }

    /// Once a frame.
    pub(super) fn tend_work(&mut self) {
        let is_wanted = self.is_working();
        let stage = &mut self.game.stage;
        let Some(Bench { work, progress, thread }) = &mut self.bench else { return };
        let work = *work;
        let Some(thread) = thread.take_if(|thread| thread.is_finished()) else {
            if is_wanted {
                stage.ui.menu.show_dialog(Dialog::Working { work, share: progress.share() });
            }
            return;
        };
        self.bench = None;
        if !is_wanted {
            return;
        }
        stage.ui.menu.close_dialog();
        match thread.join().unwrap_or_else(|_| Err(anyhow!("the measuring stopped short"))) {
            Ok(Outcome::Measured(costs)) => stage.ui.machine.costs = costs,
            Ok(Outcome::Tuned(Tuned { graphics, trial, .. }, target_fps)) => {
                let fps = 1000.0 / trial.p95_ms;
                let is_applied = work == Work::FirstTuning;
                stage.ui.menu.show_dialog(Dialog::Tuned { graphics, fps, target_fps, is_applied });
                if is_applied {
                    self.use_graphics(graphics);
                }
            }
            Err(error) => stage.notify(format!("{error:#}")),
        }
    }
}
