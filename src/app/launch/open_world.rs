//! Opening a server on a world's file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::app::LaunchOptions;
use crate::content::Content;
use crate::save::WorldFile;
use crate::server::{AccessControl, Server};
use crate::sim::Arena;

#[derive(Clone, Debug)]
pub struct WorldFileOptions {
    pub path: PathBuf,
    /// A world that exists goes on in the mode that it was left in, whatever the launch's is.
    pub resumes_last_mode: bool,
    /// The game is on a virtual clock.
    pub waits_for_disk: bool,
}

/// Its warnings say if a backup had to be used, or a plugin could not.
pub fn open_server(launch: &LaunchOptions, content: Arc<Content>) -> Result<Server> {
    let home = launch.data_dir.as_deref().filter(|_| !launch.is_backdrop);
    let access = AccessControl::read(home)?;
    let mut server = open_world(launch, content)?;
    server.access = access;
    if let Some(dir) = home {
        server.start_plugins(&dir.join("plugins"))?;
    }
    Ok(server)
}

fn open_world(launch: &LaunchOptions, content: Arc<Content>) -> Result<Server> {
    let asked = Arena::new(launch.mode, launch.map.as_deref());
    let Some(choice) = launch.world_choice() else {
        let mut server = Server::new(content, asked, launch.seed, launch.rules)?;
        server.set_survival_file(launch.survival_file());
        return Ok(server);
    };
    let file = WorldFile::open(&choice.path, launch.seed)?;
    if ![0, file.seed()].contains(&launch.seed) {
        tracing::warn!("this world keeps its own seed, {}", file.seed());
    }
    if launch.world.is_none() {
        tracing::info!("this game is saved in {}", choice.path.display());
    }
    let mode = Some(launch.mode).filter(|_| !choice.resumes_last_mode);
    let last = file.last_arena(mode).filter(|_| launch.map.is_none());
    if let Some(Arena { map, .. }) = &last {
        let remedy = || {
            format!(
                "this world is on the map `{map}`; put its mod back, or choose another with `--map`"
            )
        };
        content.map(map).with_context(remedy)?;
    }
    let mut server = Server::new(content, last.unwrap_or(asked), file.seed(), launch.rules)?;
    server.open_world_file(file, choice.waits_for_disk)?;
    Ok(server)
}
