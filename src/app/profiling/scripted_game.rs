//! A game that a script has set up, as a source of frames to time.

use std::time::Duration;

use anyhow::Result;
use image::RgbImage;

use super::target::{FPS, ProfileFrameSource, WindowedFrameSource};
use crate::app::ConsoleScript;
use crate::app::game::{Game, LoopControl};
use crate::app::script::{ScriptOutput, ScriptStatus};
use crate::profile::{FrameSample, FrameStart};
use crate::render::{GpuQueryLevel, Renderer, Size};

pub struct ScriptedGame {
    pub game: Game,
    /// The script's lines after `start_timing`, until they end.
    timed_lines: Option<ConsoleScript>,
    is_timing: bool,
}

impl ScriptedGame {
    pub fn new(game: Game, timed_lines: Option<ConsoleScript>) -> Self {
        Self { game, timed_lines, is_timing: false }
    }

    /// Runs one tick. A fly-through is stretched over the run, so that it shows the same places at any length.
    pub fn step(&mut self, progress: f32) -> Result<()> {
        let flythrough = self.game.session.players[0].camera.flythrough.take();
        self.tick()?;
        if let Some(flythrough) = flythrough {
            let camera = &mut self.game.session.players[0].camera;
            camera.flythrough = Some(flythrough.with_progress(progress));
        }
        Ok(())
    }

    pub fn tick(&mut self) -> Result<()> {
        let Self { game, timed_lines, is_timing } = self;
        let _: LoopControl = game.frame(1.0 / FPS, |game| {
            if let Some(script) = timed_lines.as_mut().filter(|_| *is_timing)
                && script.run(game, log_output)? != ScriptStatus::Waiting
            {
                *timed_lines = None;
            }
            Ok(LoopControl::Continue)
        })?;
        Ok(())
    }

    /// Sleeps through a script's `hitch`, and returns its milliseconds.
    fn sleep_through_hitch(&mut self) -> f32 {
        let Some(seconds) = self.game.hitch_seconds.take() else { return 0.0 };
        let start = FrameStart::now();
        std::thread::sleep(Duration::from_secs_f64(seconds));
        start.elapsed_ms()
    }
}

/// Standard output is for the results alone.
fn log_output(output: ScriptOutput) -> Result<()> {
    if let ScriptOutput::Text(text) = output {
        tracing::info!("{text}");
    }
    Ok(())
}

impl ProfileFrameSource for ScriptedGame {
    fn time_frame(&mut self, progress: f32) -> Result<FrameSample> {
        let start = FrameStart::now();
        self.step(progress)?;
        let blend = self.game.blend();
        let sample = self.game.frontend.time_off_screen(&self.game.session, blend, start)?;
        Ok(FrameSample { frame_ms: sample.frame_ms + self.sleep_through_hitch(), ..sample })
    }

    fn start_timing(&mut self) {
        self.is_timing = true;
    }

    fn draw_still(&mut self, level: GpuQueryLevel) -> Result<FrameSample> {
        let blend = self.game.blend();
        self.game.frontend.draw_with_queries(&self.game.session, blend, level)
    }

    fn read_image(&mut self) -> Result<RgbImage> {
        self.game.frontend.last_picture()
    }

    fn renderer(&mut self) -> Result<&mut Renderer> {
        self.game.frontend.renderer(&self.game.session)
    }

    fn advance(&mut self, progress: f32) -> Result<()> {
        self.step(progress)
    }

    fn fov(&self) -> f32 {
        self.game.session.settings.camera.fov
    }

    fn size(&self) -> Size {
        self.game.frontend.size
    }
}

impl WindowedFrameSource for ScriptedGame {
    fn present(&mut self, size: Size, progress: f32, interval_ms: f32) -> Result<Vec<FrameSample>> {
        let start = FrameStart::now();
        self.game.frontend.size = size;
        self.step(progress)?;
        let blend = self.game.blend();
        let Game { session, frontend, .. } = &mut self.game;
        frontend.present(session, blend, None, start, interval_ms)?;
        let samples = std::iter::from_fn(|| frontend.take_sample(session, 0.0)).collect();
        self.sleep_through_hitch();
        Ok(samples)
    }
}
