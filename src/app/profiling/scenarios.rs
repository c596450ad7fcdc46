//! Setting a game up for profiling, from a built-in scenario or any other script.

use anyhow::Result;

use super::scripted_game::ScriptedGame;
use super::target::FPS;
use crate::app::game::Game;
use crate::app::{ConsoleScript, LaunchOptions, runner};
use crate::base::AssetFolder;
use crate::console::{self, AdminCommand, ConsoleCommand, LocalCommand};
use crate::settings::TIER_KEY;

const SCENARIO_DIR: &str = "scripts/scenarios";

pub fn scenario_names() -> Vec<String> {
    AssetFolder::built_in_assets().file_stems(SCENARIO_DIR, "txt")
}

pub fn scenario_script(launch: &LaunchOptions, name: &str) -> Result<String> {
    launch.assets().read_text(&format!("{SCENARIO_DIR}/{name}.txt"))
}

/// Returns a game that is ready for the first frame of a scenario.
pub fn start_scenario(launch: &LaunchOptions, name: &str) -> Result<ScriptedGame> {
    start_with_script(launch, name, &scenario_script(launch, name)?)
}

/// Returns a game in which `script` has run as far as `start_timing`, or else to its end. `--set`
/// beats the script.
pub fn start_with_script(launch: &LaunchOptions, name: &str, script: &str) -> Result<ScriptedGame> {
    set_up(runner::start(launch)?, launch, name, script)
}

/// Starts the script afresh in `game`, which keeps its renderer.
pub fn restart(
    mut game: Game,
    launch: &LaunchOptions,
    name: &str,
    script: &str,
) -> Result<ScriptedGame> {
    game.replace_session(runner::start(launch)?.session);
    set_up(game, launch, name, script)
}

fn set_up(
    mut game: Game,
    launch: &LaunchOptions,
    name: &str,
    script: &str,
) -> Result<ScriptedGame> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(script.lines()) {
        match key_set_by(line).filter(|key| is_overridden(launch, key)) {
            Some(key) => {
                tracing::warn!(
                    "{name}:{number}: skipping `{}`, since --set gives {key}",
                    line.trim()
                );
                lines.push("");
            }
            None => lines.push(line),
        }
    }
    let starts_timing = |line: &&str| {
        matches!(console::parse(line), Ok(Some(ConsoleCommand::Local(LocalCommand::StartTiming))))
    };
    // Blank lines stand in for the setup, so that errors give the right line.
    let timed_lines = lines.iter().position(starts_timing).map(|first| {
        let text = "\n".repeat(first) + lines.split_off(first).join("\n").as_str();
        ConsoleScript::from_text(name, &text)
    });
    // Standard output is for the results alone.
    runner::run_to_end(
        &mut game,
        ConsoleScript::from_text(name, &lines.join("\n")),
        FPS,
        |text| {
            tracing::info!("{text}");
            Ok(())
        },
    )?;
    // A script that sets the tier has reset every other graphics option.
    for (key, value) in launch.overrides.iter().filter(|(key, _)| key != TIER_KEY) {
        game.session.settings.set(key, value)?;
    }
    // A `hitch` at the end of the setup is over before the run begins.
    game.hitch_seconds = None;
    Ok(ScriptedGame::new(game, timed_lines))
}

/// Returns the setting or the rule that a script's line changes.
fn key_set_by(line: &str) -> Option<String> {
    match console::parse(line) {
        Ok(Some(
            ConsoleCommand::Local(LocalCommand::Set { key, .. })
            | ConsoleCommand::Admin(AdminCommand::SetRule { key, .. }),
        )) => Some(key),
        _ => None,
    }
}

fn is_overridden(launch: &LaunchOptions, key: &str) -> bool {
    let settings = launch.overrides.iter().map(|(key, _)| key);
    settings.chain(&launch.overridden_rules).any(|overridden| overridden == key)
}
