//! The one command language of the console, scripts and the dedicated server's terminal.
//!
//! Each command is a row in `table.rs`, which gives its syntax, its help and its parser. Names
//! of items, actions and settings stay text here, and the command's handler looks them up.

mod arguments;
mod commands;
mod completion;
mod parse;
mod spec;
mod table;

use std::collections::BTreeMap;

pub use commands::{
    AdminCommand, ConsoleCommand, FrameChoice, FreeCameraCommand, FreezeMode, FrontendCommand,
    GameplayCommand, LocalCommand, ModerationCommand, ScriptedInputCommand, ToggleablePanel,
};
pub use completion::{CompletionArgumentKind, complete};
pub use parse::{parse, split_words};
use spec::ConsoleCommandSpec;
use table::COMMANDS;

/// The most players who can share one machine's screen.
pub const MAX_LOCAL_PLAYERS: usize = 4;

/// Keys that start with this are the server's rules, and the rest are the player's settings.
pub const RULE_PREFIX: &str = "rules.";

fn find_command(name: &str) -> Option<&'static ConsoleCommandSpec> {
    COMMANDS.iter().find(|spec| spec.name.eq_ignore_ascii_case(name))
}

pub fn is_command(name: &str) -> bool {
    find_command(name).is_some()
}

/// Lists every command. `plugin_commands` maps each name that a plugin adds to its help.
pub fn player_help(plugin_commands: &BTreeMap<String, String>) -> String {
    help(COMMANDS.iter(), plugin_commands)
}

/// Lists the commands that a dedicated server's terminal takes.
pub fn server_help(plugin_commands: &BTreeMap<String, String>) -> String {
    help(COMMANDS.iter().filter(|spec| spec.runs_on_server), plugin_commands)
}

fn help<'a>(
    built_in: impl Iterator<Item = &'a ConsoleCommandSpec>,
    plugin_commands: &BTreeMap<String, String>,
) -> String {
    let line = |usage: &str, help: &str| format!("{usage:<28}{help}");
    let mut lines: Vec<String> = built_in.map(|spec| line(&spec.usage(), spec.help)).collect();
    lines.extend(plugin_commands.iter().map(|(name, help)| line(name, help)));
    lines.join("\n")
}
