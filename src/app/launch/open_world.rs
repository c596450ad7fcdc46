//! Creating a server, and loading its world from a file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::app::LaunchOptions;
use crate::content::Content;
use crate::save::WorldFile;
use crate::server::{AccessControl, Server, ServerLog};
use crate::sim::Arena;

/// The file that a world is loaded from and saved in.
#[derive(Clone, Debug)]
pub struct WorldFileOptions {
    pub path: PathBuf,
    /// An existing world goes on in the mode that it was left in, whatever `LaunchOptions::mode` says.
    pub resumes_last_mode: bool,
    /// A save blocks the tick until it is written. This suits a game on a virtual clock.
    pub waits_for_disk: bool,
}

/// Creates a server with its world, access list and plugins. It warns in `log` if a backup
/// had to be used, or a plugin failed to load.
pub fn open_server(
    launch: &LaunchOptions,
    content: Arc<Content>,
    log: ServerLog,
) -> Result<Server> {
    let data_dir = launch.data_dir.as_deref().filter(|_| !launch.is_backdrop);
    let access = AccessControl::read(data_dir)?;
    let mut server = open_world(launch, content, log)?;
    server.access = access;
    if let Some(dir) = data_dir {
        server.start_plugins(&dir.join("plugins"))?;
    }
    Ok(server)
}

fn open_world(launch: &LaunchOptions, content: Arc<Content>, log: ServerLog) -> Result<Server> {
    let requested_arena = Arena::new(launch.mode, launch.map.as_deref());
    let Some(options) = launch.world_choice() else {
        let mut server = Server::new(content, requested_arena, launch.seed, launch.rules)?;
        server.log = log;
        server.set_survival_file(launch.survival_file());
        return Ok(server);
    };
    let file = WorldFile::open(&options.path, launch.seed)?;
    if ![0, file.seed()].contains(&launch.seed) {
        tracing::warn!("this world keeps its own seed, {}", file.seed());
    }
    if launch.world.is_none() {
        tracing::info!("this game is saved in {}", options.path.display());
    }
    let mode = if options.resumes_last_mode { None } else { Some(launch.mode) };
    let last_arena = if launch.map.is_some() { None } else { file.last_arena(mode) };
    if let Some(Arena { map, .. }) = &last_arena {
        let remedy = || {
            format!(
                "this world is on the map `{map}`; put its mod back, or choose another with `--map`"
            )
        };
        content.map(map).with_context(remedy)?;
    }
    let mut server =
        Server::new(content, last_arena.unwrap_or(requested_arena), file.seed(), launch.rules)?;
    server.log = log;
    server.open_world_file(file, options.waits_for_disk)?;
    Ok(server)
}
