//! `nightglass profile`: sets a scene up with a script, and then times frames of it off screen.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::game::{Flow, Game};
use super::{Launch, Script, note, runner};
use crate::base::{TICKS_PER_SECOND, text};
use crate::content;
use crate::profile::{FrameSample, Run, Summary, milliseconds};
use crate::settings::Tier;

const SCENARIO_DIR: &str = "scripts/scenarios";
/// These pay for compiling shaders and first touching memory, and are left out.
const WARM_UP_FRAMES: usize = 5;
/// Each frame is one tick, however long it really takes, so every run shows the same pictures.
const FPS: f64 = TICKS_PER_SECOND as f64;

/// What sets the scene up.
#[derive(Clone, Debug)]
pub enum Subject {
    Scenario(String),
    Script(PathBuf),
}

pub struct Plan {
    pub subjects: Vec<Subject>,
    /// `None` leaves the tier to the settings.
    pub tiers: Vec<Option<Tier>>,
    pub frames: usize,
    pub repeats: usize,
}

pub fn scenarios() -> Vec<String> {
    content::BUILT_IN.stems(SCENARIO_DIR, "txt")
}

impl Subject {
    /// Its name, and its script's text.
    fn read(&self, launch: &Launch) -> Result<(String, String)> {
        Ok(match self {
            Self::Scenario(name) => {
                (name.clone(), launch.assets().read(&format!("{SCENARIO_DIR}/{name}.txt"))?)
            }
            Self::Script(path) if path.as_os_str() == "-" => {
                ("-".to_owned(), std::io::read_to_string(std::io::stdin())?)
            }
            Self::Script(path) => (path.display().to_string(), text::read(path)?),
        })
    }
}

pub fn profile(launch: &Launch, plan: &Plan) -> Result<Summary> {
    let subjects =
        plan.subjects.iter().map(|subject| subject.read(launch)).collect::<Result<Vec<_>>>()?;
    let (mut adapter, mut runs) = (None, Vec::new());
    // Repeats are outermost, so that a slow spell of the machine falls on every run alike.
    for (name, script) in (0..plan.repeats).flat_map(|_| &subjects) {
        for &tier in &plan.tiers {
            let mut game = runner::start(&Launch { tier, ..launch.clone() })?;
            // Standard output is for the results alone.
            runner::play_through(&mut game, Script::of_text(name, script), FPS, |text| {
                note(text);
                Ok(())
            })?;
            runs.push(time(&mut game, name, plan.frames)?);
            adapter = Some(game.stage.renderer(&game.session)?.gpu.describe());
        }
    }
    Ok(Summary { adapter: adapter.context("there was nothing to profile")?, runs })
}

fn time(game: &mut Game, name: &str, frames: usize) -> Result<Run> {
    let tier = game.session.settings.graphics.tier.to_string();
    note(format_args!("timing {frames} frames of {name} on {tier}"));
    let samples = (0..WARM_UP_FRAMES + frames).map(|_| frame(game)).collect::<Result<Vec<_>>>()?;
    let gpu_bytes = game.stage.renderer(&game.session)?.gpu_bytes();
    Ok(Run::of(name, &tier, game.stage.size, gpu_bytes, &samples[WARM_UP_FRAMES..]))
}

fn frame(game: &mut Game) -> Result<FrameSample> {
    let started = Instant::now();
    let _: Flow = game.frame(1.0 / FPS, |_| Ok(Flow::Continue))?;
    let simulated_ms = milliseconds(started.elapsed());
    let sample = game.stage.draw_off_screen(&game.session, game.blend())?;
    Ok(FrameSample {
        frame_ms: milliseconds(started.elapsed()),
        cpu_ms: simulated_ms + sample.cpu_ms,
        ..sample
    })
}
