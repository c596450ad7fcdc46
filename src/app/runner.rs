//! The real game with no window: on a virtual clock, unless its server is on another machine.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::game::{Flow, Game};
use super::script::{Output, Pause, Script};
use super::session::Session;
use super::{Launch, Stage, print, signals};
use crate::settings::Tier;

/// The same on every machine, so that a script's pictures are too.
pub const DEFAULT_TIER: Tier = Tier::High;
pub const DEFAULT_FPS: f64 = 60.0;

pub fn run(launch: &Launch, script: Script, fps: f64) -> Result<()> {
    if launch.world.is_some() {
        signals::watch()?;
    }
    let mut game = start(launch)?;
    play_through(&mut game, script, fps, print)?;
    game.session.close()
}

pub(super) fn start(launch: &Launch) -> Result<Game> {
    let settings = launch.settings(DEFAULT_TIER)?;
    let mut stage = Stage::new(launch);
    let session =
        Session::start(launch, launch.content()?, settings, |step| stage.show_progress(step))?;
    Ok(Game::new(session, stage))
}

/// Runs frames until `script` ends, and hands what it prints to `output`.
pub(super) fn play_through(
    game: &mut Game,
    script: Script,
    fps: f64,
    mut output: impl FnMut(String) -> Result<()>,
) -> Result<()> {
    let is_virtual = game.session.is_private();
    let mut script = if is_virtual { script.patient() } else { script };
    let mut turn = |game: &mut Game| {
        let pause = script.run(game, |result| match result {
            Output::Text(text) => output(text),
            Output::Changed(_) => Ok(()),
        })?;
        Ok(if pause == Pause::Waiting { Flow::Continue } else { Flow::Stop })
    };
    let mut last_frame = Instant::now();
    loop {
        let mut seconds = game.hitch.take().unwrap_or(1.0 / fps);
        if !is_virtual {
            std::thread::sleep(
                Duration::from_secs_f64(seconds).saturating_sub(last_frame.elapsed()),
            );
            let now = Instant::now();
            seconds = (now - std::mem::replace(&mut last_frame, now)).as_secs_f64();
        }
        if game.frame(seconds, &mut turn)? == Flow::Stop {
            return Ok(());
        }
    }
}
