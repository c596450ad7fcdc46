//! Creating a server, and loading its world from a file.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::app::LaunchOptions;
use crate::content::Content;
use crate::save::WorldFileHandle;
use crate::server::{AccessControl, Server, ServerLog};
use crate::sim::Arena;

/// Creates a server with its world, access list and plugins. It warns in `log` if a backup
/// had to be used, or a plugin failed to load.
pub fn open_server(
    launch: &LaunchOptions,
    content: Arc<Content>,
    log: ServerLog,
) -> Result<Server> {
    let data_dir = if launch.is_backdrop { None } else { launch.data_dir.as_deref() };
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
    let file = WorldFileHandle::open(&options.path, launch.seed)?;
    if launch.seed != 0 && launch.seed != file.seed() {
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
