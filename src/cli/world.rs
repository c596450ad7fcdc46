//! `nightglass world`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use serde_json::json;

use crate::app::print;
use crate::save::backups::{self, WorldBackup};
use crate::save::{self, WorldFileHandle, WorldSummary};

#[derive(Subcommand)]
pub enum WorldSubcommand {
    /// Read each backup of a world, and say when it was saved and what it holds
    List {
        world: PathBuf,
        /// Print a line of JSON for each backup
        #[arg(long)]
        json: bool,
    },
    /// Go back to a backup, and keep the world that it replaces as another
    Restore {
        /// The world's file, which no game may have open
        world: PathBuf,
        /// The backup's, as `list` gives it
        name: String,
    },
    /// Read all of a world, and say whether it is damaged
    Check { world: PathBuf },
    /// Let a world be opened on a map whose ground has changed. It is backed up first
    AcceptGround {
        /// The world's file, which no game may have open
        world: PathBuf,
    },
}

impl WorldSubcommand {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::List { world, json } => list_backups(&world, json),
            Self::Restore { world, name } => match backups::restore(&world, &name)? {
                Some(replaced) => {
                    print(format!("restored {name}; what it replaced is the backup {replaced}"))
                }
                None => print(format!("restored {name}")),
            },
            Self::Check { world } => {
                let summary = check(&world)?;
                print(format!(
                    "{}: ok, saved at {}, {}",
                    world.display(),
                    summary.saved_at,
                    describe_contents(&summary)
                ))
            }
            Self::AcceptGround { world } => {
                open_existing(&world)?.forget_terrain_checksums()?;
                print("the world will take the ground that it is next opened on")
            }
        }
    }
}

pub fn check(world: &Path) -> Result<WorldSummary> {
    ensure!(world.is_file(), "there is no world {}", world.display());
    let remedy = "`nightglass world list` shows its backups";
    save::check(world).with_context(|| format!("{} cannot be used ({remedy})", world.display()))
}

/// Opens a world that has been saved. Unlike `WorldFileHandle::open`, it never creates one.
pub fn open_existing(world: &Path) -> Result<WorldFileHandle> {
    ensure!(world.exists(), "there is no world {}", world.display());
    let mut file = WorldFileHandle::open(world, 0)?;
    for notice in file.notices.drain(..) {
        tracing::warn!("{notice}");
    }
    ensure!(!file.arenas().is_empty(), "{} has never been saved", world.display());
    Ok(file)
}

fn describe_contents(summary: &WorldSummary) -> String {
    format!("{} piece(s), {} player(s)", summary.pieces, summary.players)
}

fn list_backups(world: &Path, as_json: bool) -> Result<()> {
    let all = backups::list(world)?;
    if all.is_empty() && !as_json {
        return print("it has no backups yet");
    }
    for (WorldBackup { name, saved_at, .. }, found) in all {
        let line = match (as_json, &found) {
            (true, _) => json!({
                "name": name,
                "saved_at": saved_at.to_string(),
                "ok": found.is_ok(),
                "pieces": found.as_ref().ok().map(|summary| summary.pieces),
                "players": found.as_ref().ok().map(|summary| summary.players),
            })
            .to_string(),
            (false, Ok(summary)) => format!("{name:<34}ok, {}", describe_contents(summary)),
            (false, Err(error)) => format!("{name:<34}cannot be used: {error:#}"),
        };
        print(line)?;
    }
    Ok(())
}
