//! The command line. Exit 0 is success, 1 is a failure and 2 is wrong usage.
//!
//! The doc comments on the arguments in this module are the text of `--help`.

mod ballistics;
mod check;
mod check_mods;
mod compare;
#[cfg(feature = "client")]
mod doctor;
mod load_testing;
mod network;
mod options;
mod output;
#[cfg(feature = "client")]
mod play;
#[cfg(feature = "client")]
mod profile;
mod run;
mod serve;
#[cfg(feature = "client")]
mod tune;
mod wardrobe;
mod world;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::app;
use crate::app::diagnostics::crash;
use crate::app::diagnostics::logging::{self, LogWriteMode};
use crate::app::launch::saved_tiers::UnknownTier;
use crate::app::platform::{self, CommandOutputTarget};
use crate::profile::SystemInfo;

const WRONG_USAGE: u8 = 2;

/// A survival shooter about optics. With no command, it opens the main menu.
#[derive(Parser)]
#[command(name = "nightglass", version, args_conflicts_with_subcommands = true)]
struct CliArgs {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[cfg(feature = "client")]
    #[command(flatten)]
    play: play::PlayArgs,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Play in a window
    #[cfg(feature = "client")]
    Play(play::PlayArgs),
    /// Run a script of console commands on a virtual clock, with no window
    Run(run::RunArgs),
    /// Run a server for others to join, with no window
    Serve(serve::ServeArgs),
    /// Load a server with bots, each on a connection of its own
    Bots(load_testing::BotsArgs),
    /// Time frames off screen, and report what each pass costs
    #[cfg(feature = "client")]
    Profile(Box<profile::ProfileArgs>),
    /// Compare profiles, or time the server
    #[cfg(not(feature = "client"))]
    #[command(subcommand)]
    Profile(compare::ProfileSubcommand),
    /// Find the best-looking settings that hold a frame rate on this machine
    #[cfg(feature = "client")]
    Tune(tune::TuneArgs),
    /// Check this machine's graphics, display, sound and gamepads, and write a file for a bug report
    #[cfg(feature = "client")]
    Doctor(doctor::DoctorArgs),
    /// Read mods, models, sounds, heightmaps, plugins, settings or server.toml, and say what they hold or what is wrong with them
    Check(check::CheckArgs),
    /// Fly a gun's bullet, and print its time, speed, drop and drift at each 100 m
    Ballistics(ballistics::BallisticsArgs),
    /// Show and convert Clothing.dat files, and move them in and out of a world
    #[command(subcommand)]
    Wardrobe(wardrobe::WardrobeSubcommand),
    /// Check a world, list its backups, or go back to one
    #[command(subcommand)]
    World(world::WorldSubcommand),
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let mut matches = CliArgs::command().get_matches();
    let (command, arguments) = matches.subcommand().unwrap_or(("play", &matches));
    let data_dir_flag = arguments.try_get_one::<PathBuf>("data_dir").ok().flatten().cloned();
    let data_dir = data_dir_flag.clone().or_else(app::default_data_dir);
    let has_window = cfg!(feature = "client") && command == "play";
    platform::prepare_process(if has_window {
        CommandOutputTarget::Window
    } else {
        CommandOutputTarget::Terminal
    });
    // The other commands leave the platform's data folder alone.
    let keeps_files = matches!(command, "play" | "serve" | "tune");
    let log_dir = if keeps_files { data_dir.as_deref() } else { data_dir_flag.as_deref() };
    let log_mode = if matches!(command, "play" | "serve") {
        LogWriteMode::NonBlocking
    } else {
        LogWriteMode::Blocking
    };
    if let Err(error) = logging::start(log_dir, log_mode) {
        CliArgs::command().error(clap::error::ErrorKind::Io, error).exit();
    }
    tracing::debug!("{}: {command}", SystemInfo::current());
    crash::install_panic_hook(data_dir.clone());

    let cli = CliArgs::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
    let logs = data_dir.unwrap_or_default().join("logs");
    let advice = format!("The logs are in {}", logs.display());
    let outcome = catch_unwind(AssertUnwindSafe(|| execute(cli)));
    if let Ok(Err(error)) = &outcome {
        tracing::error!("{error:#}");
    }
    logging::flush();
    match outcome {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) if error.is::<UnknownTier>() => ExitCode::from(WRONG_USAGE),
        Ok(Err(error)) => {
            platform::show_fatal_error(&format!("{error:#}\n\n{advice}"));
            ExitCode::FAILURE
        }
        Err(panic) => {
            platform::show_fatal_error(&format!("Nightglass has crashed.\n\n{advice}"));
            resume_unwind(panic)
        }
    }
}

fn execute(cli: CliArgs) -> Result<()> {
    match cli.command {
        Some(CliCommand::Run(run)) => run.execute(),
        Some(CliCommand::Serve(serve)) => serve.execute(),
        Some(CliCommand::Bots(bots)) => bots.execute(),
        Some(CliCommand::Wardrobe(tool)) => tool.execute(),
        Some(CliCommand::World(tool)) => tool.execute(),
        Some(CliCommand::Ballistics(table)) => table.execute(),
        Some(CliCommand::Check(check)) => check.execute(),
        #[cfg(feature = "client")]
        Some(CliCommand::Play(play)) => play.execute(),
        Some(CliCommand::Profile(profile)) => profile.execute(),
        #[cfg(feature = "client")]
        Some(CliCommand::Tune(tune)) => tune.execute(),
        #[cfg(feature = "client")]
        Some(CliCommand::Doctor(doctor)) => doctor.execute(),
        #[cfg(feature = "client")]
        None => cli.play.execute_without_subcommand(),
        #[cfg(not(feature = "client"))]
        None => anyhow::bail!("this build has no window; `nightglass --help` lists what it can do"),
    }
}
