//! The real game on a virtual clock, with no window.

use anyhow::Result;

use super::game::{Flow, Game};
use super::script::{Output, Pause, Script};
use super::session::Session;
use super::{Launch, Stage, print};
use crate::settings::Tier;

/// The same on every machine, so that a script's pictures are too.
pub const DEFAULT_TIER: Tier = Tier::High;

pub fn run(launch: &Launch, script: Script, fps: f64) -> Result<()> {
    play_through(&mut start(launch)?, script, fps, print)
}

pub(super) fn start(launch: &Launch) -> Result<Game> {
    let (settings, mut stage) = (launch.settings(DEFAULT_TIER)?, Stage::new(launch));
    let session = Session::solo(launch.content()?, launch.mode, launch.seed, settings, |step| {
        stage.show_progress(step)
    })?;
    Ok(Game::new(session, stage))
}

/// Runs frames until `script` ends, and hands what it prints to `output`.
pub(super) fn play_through(
    game: &mut Game,
    script: Script,
    fps: f64,
    mut output: impl FnMut(String) -> Result<()>,
) -> Result<()> {
    let mut script = script.patient();
    let mut turn = |game: &mut Game| {
        let pause = script.run(game, |result| match result {
            Output::Text(text) => output(text),
            Output::Changed(_) => Ok(()),
        })?;
        Ok(if pause == Pause::Waiting { Flow::Continue } else { Flow::Stop })
    };
    loop {
        let seconds = game.hitch.take().unwrap_or(1.0 / fps);
        if game.frame(seconds, &mut turn)? == Flow::Stop {
            return Ok(());
        }
    }
}
