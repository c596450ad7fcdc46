//! Opening a server on a world's file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Launch;
use crate::content::Content;
use crate::save::{Archive, Opened, Saved, WorldFile};
use crate::server::{Access, Server};
use crate::sim::Arena;

#[derive(Clone, Debug)]
pub struct WorldChoice {
    pub path: PathBuf,
    /// A world that exists goes on in the mode that it was left in, whatever the launch's is.
    pub resumes: bool,
    /// The game is on a virtual clock.
    pub waits_for_disk: bool,
}

/// Its warnings say if a backup had to be used, or a plugin could not.
pub fn open_server(launch: &Launch, content: Arc<Content>) -> Result<Server> {
    let home = launch.data_dir.as_deref().filter(|_| !launch.is_for_show);
    let access = Access::read(home)?;
    let mut server = open_world(launch, content)?;
    server.access = access;
    home.into_iter().for_each(|dir| server.start_plugins(&dir.join("plugins")));
    Ok(server)
}

fn open_world(launch: &Launch, content: Arc<Content>) -> Result<Server> {
    let asked = Arena::new(launch.mode, launch.map.as_deref());
    let Some(choice) = &launch.world else {
        return Server::new(content, asked, launch.seed, launch.rules);
    };
    let Opened { file, saved, notice } = WorldFile::open(&choice.path)?;
    let saved = saved.unwrap_or(Saved { seed: launch.seed, maps: Vec::new() });
    if ![0, saved.seed].contains(&launch.seed) {
        tracing::warn!("this world keeps its own seed, {}", saved.seed);
    }
    let last =
        saved.last(Some(launch.mode).filter(|_| !choice.resumes)).filter(|_| launch.map.is_none());
    if let Some(Arena { map, .. }) = &last {
        let remedy = || {
            format!(
                "this world is on the map `{map}`; put its mod back, or choose another with `--map`"
            )
        };
        content.map(map).with_context(remedy)?;
    }
    let mut server = Server::new(content, last.unwrap_or(asked), saved.seed, launch.rules)?;
    server.keep_in(Archive::start(file, saved)?, choice.waits_for_disk);
    server.warnings.extend(notice);
    Ok(server)
}
