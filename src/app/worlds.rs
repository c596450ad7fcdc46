//! Opening a server on a world's file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Launch, note};
use crate::content::Content;
use crate::save::{Archive, Opened, Saved, WorldFile};
use crate::server::Server;

#[derive(Clone, Debug)]
pub struct WorldChoice {
    pub path: PathBuf,
    /// A world that exists goes on in the mode that it was left in, whatever the launch's is.
    pub resumes: bool,
    /// The game is on a virtual clock.
    pub waits_for_disk: bool,
}

/// Its warnings say if a backup had to be used.
pub fn open_server(launch: &Launch, content: Arc<Content>) -> Result<Server> {
    let Some(choice) = &launch.world else {
        return Server::new(content, launch.mode, launch.seed, launch.rules);
    };
    // Past a limit on the size of files, a write then fails, where it would have ended the process.
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block().ok();
    let Opened { file, saved, notice } = WorldFile::open(&choice.path)?;
    let saved = saved.unwrap_or(Saved { seed: launch.seed, maps: Vec::new() });
    if ![0, saved.seed].contains(&launch.seed) {
        note(format_args!("warning: this world keeps its own seed, {}", saved.seed));
    }
    let mode = saved.last_mode().filter(|_| choice.resumes).unwrap_or(launch.mode);
    let mut server = Server::new(content, mode, saved.seed, launch.rules)?;
    server.keep_in(Archive::start(file, saved)?, choice.waits_for_disk);
    server.warnings.extend(notice);
    Ok(server)
}
