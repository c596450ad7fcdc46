//! Setting a game up for profiling, from a built-in scenario or any other script.

use anyhow::Result;

use super::target::FPS;
use crate::app::game::Game;
use crate::app::{ConsoleScript, LaunchOptions, runner};
use crate::base::AssetFolder;

const SCENARIO_DIR: &str = "scripts/scenarios";

pub fn scenario_names() -> Vec<String> {
    AssetFolder::built_in_assets().file_stems(SCENARIO_DIR, "txt")
}

pub fn scenario_script(launch: &LaunchOptions, name: &str) -> Result<String> {
    launch.assets().read_text(&format!("{SCENARIO_DIR}/{name}.txt"))
}

/// Returns a game that is ready for the first frame of a scenario.
pub fn start_scenario(launch: &LaunchOptions, name: &str) -> Result<Game> {
    start_with_script(launch, name, &scenario_script(launch, name)?)
}

/// Returns a game in which `script` has run to its end.
pub fn start_with_script(launch: &LaunchOptions, name: &str, script: &str) -> Result<Game> {
    let mut game = runner::start(launch)?;
    // Standard output is for the results alone.
    runner::run_to_end(&mut game, ConsoleScript::from_text(name, script), FPS, |text| {
        tracing::info!("{text}");
        Ok(())
    })?;
    Ok(game)
}
