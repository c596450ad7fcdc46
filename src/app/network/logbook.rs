//! The log of a server that others can join: standard error, and with the time `logs/server.log`.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::app::note;
use crate::server::Server;

/// Past this the file becomes `server.old.log`, so a server that runs for weeks fills no disk.
const LARGEST_BYTES: u64 = 16 << 20;

/// With no path, or one that cannot be written, there is only standard error.
pub struct Logbook(Option<PathBuf>);

impl Logbook {
    pub fn in_dir(dir: Option<&Path>) -> Self {
        Self(dir.map(|it| it.join("logs/server.log")))
    }

    pub fn take_from(&self, server: &mut Server) {
        server.log.iter_mut().flat_map(|log| log.drain(..)).for_each(|line| self.write(line));
        server.warnings.drain(..).for_each(|text| self.write(format_args!("warning: {text}")));
    }

    pub fn write(&self, line: impl Display) {
        note(&line);
        self.0.as_deref().and_then(|path| append(path, line).ok());
    }
}

fn append(path: &Path, line: impl Display) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    if path.metadata().is_ok_and(|it| it.len() > LARGEST_BYTES) {
        std::fs::rename(path, path.with_extension("old.log"))?;
    }
    let now =
        time::OffsetDateTime::UNIX_EPOCH + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let (hour, minute, second) = now.to_hms();
    let entry = format!("{}T{hour:02}:{minute:02}:{second:02}Z {line}\n", now.date());
    File::options().create(true).append(true).open(path)?.write_all(entry.as_bytes())
}
