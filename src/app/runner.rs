//! Runs a script with no window: on a virtual clock, unless the server is on another machine.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::game::{Game, LoopControl};
use super::platform::signals;
use super::script::{ConsoleScript, ScriptOutput, ScriptStatus};
use super::session::{GameSession, NoticeQueue};
use super::{Frontend, LaunchOptions, print};
use crate::settings::QualityTier;

/// The tier is the same on every machine, so that a script's pictures are too.
pub const DEFAULT_TIER: QualityTier = QualityTier::High;
pub const DEFAULT_FPS: f64 = 60.0;

pub fn run(launch: &LaunchOptions, script: ConsoleScript, fps: f64) -> Result<()> {
    if launch.world.is_some() {
        signals::install_handlers()?;
    }
    let mut game = start(launch)?;
    run_to_end(&mut game, script, fps, print)?;
    game.session.close()
}

pub(super) fn start(launch: &LaunchOptions) -> Result<Game> {
    let settings = launch.load_settings(DEFAULT_TIER)?;
    let mut frontend = Frontend::new(launch);
    // Notices reach the log as they are queued, and there is no window to show them in.
    let notices = NoticeQueue::default();
    let session = GameSession::start(launch, launch.load_content()?, settings, notices, |step| {
        frontend.show_progress(step)
    })?;
    Ok(Game::new(session, frontend))
}

/// Runs frames until `script` ends, and hands what it prints to `output`.
pub(super) fn run_to_end(
    game: &mut Game,
    script: ConsoleScript,
    fps: f64,
    mut output: impl FnMut(String) -> Result<()>,
) -> Result<()> {
    let is_virtual = game.session.is_private();
    let mut script = if is_virtual { script.blocking() } else { script };
    let mut run_script = |game: &mut Game| {
        let status = script.run(game, |result| match result {
            ScriptOutput::Text(text) => output(text),
            ScriptOutput::SettingChanged(_) => Ok(()),
        })?;
        Ok(if status == ScriptStatus::Waiting { LoopControl::Continue } else { LoopControl::Stop })
    };
    let mut last_frame = Instant::now();
    loop {
        let mut seconds = game.hitch_seconds.take().unwrap_or(1.0 / fps);
        if !is_virtual {
            std::thread::sleep(
                Duration::from_secs_f64(seconds).saturating_sub(last_frame.elapsed()),
            );
            let now = Instant::now();
            seconds = (now - last_frame).as_secs_f64();
            last_frame = now;
        }
        if game.frame(seconds, &mut run_script)? == LoopControl::Stop {
            return Ok(());
        }
    }
}
