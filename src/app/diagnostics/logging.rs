//! Where `tracing`'s events go: the game's own, and those of the libraries, which may use `log`.
//!
//! | To | By default |
//! |---|---|
//! | Standard error | The game's own, from `info` up, as plain sentences |
//! | `logs/nightglass.log` | The game's own from `debug` up, and the libraries' warnings and errors |
//! | `logs/server.log` | Those with the target `SERVER_TARGET` |
//!
//! `RUST_LOG` changes the first two.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{EnvFilter, FilterExt, Targets};
use tracing_subscriber::fmt::format::{Format, Writer};
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, layer};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use super::background_writer::BackgroundWriter;
use crate::base::disk;
use crate::server::SERVER_TARGET;

const CRATE_TARGET: &str = env!("CARGO_CRATE_NAME");
/// Past this size a log is rotated to `NAME.old.log`, so a game that runs for weeks fills no disk.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// Each log drops entries once this many bytes wait for its reader or its disk.
const MAX_QUEUED_BYTES: usize = 1 << 20;

static BACKGROUND_WRITERS: OnceLock<Vec<BackgroundWriter>> = OnceLock::new();

#[derive(Clone, Copy, PartialEq)]
pub enum LogWriteMode {
    /// A slow reader or disk blocks the program, so nothing is lost.
    Blocking,
    /// Entries are queued, and dropped if the queue is full, since players would feel a stall.
    NonBlocking,
}

fn report_dropped_lines(log: &mut impl Write, count: usize) {
    let line =
        format!("warning: {count} lines were dropped here, since the log was not read in time\n");
    log.write_all(line.as_bytes()).ok();
}

/// Waits until the queued entries are written, unless their reader has stalled.
pub fn flush() {
    let Some(writers) = BACKGROUND_WRITERS.get() else { return };
    for writer in writers {
        writer.wait_until_written();
    }
}

/// Installs the global subscriber. Without `data_dir`, it logs only to standard error.
pub fn start(data_dir: Option<&Path>, mode: LogWriteMode) -> io::Result<()> {
    let rust_log = std::env::var(EnvFilter::DEFAULT_ENV).unwrap_or_default();
    let mut writers = Vec::new();
    let mut make_writer = |sink: Box<dyn Write + Send>| -> io::Result<BoxMakeWriter> {
        if mode == LogWriteMode::Blocking {
            return Ok(BoxMakeWriter::new(Mutex::new(sink)));
        }
        let writer = BackgroundWriter::start(sink, MAX_QUEUED_BYTES, report_dropped_lines)?;
        writers.push(writer.clone());
        Ok(BoxMakeWriter::new(move || writer.clone()))
    };
    let standard_error = make_writer(Box::new(io::stderr()))?;
    let mut file = |name: &str| {
        let path = data_dir.map(|dir| dir.join("logs").join(name));
        path.map(|path| make_writer(Box::new(RotatingLogFile { path, max_bytes: MAX_FILE_BYTES })))
            .transpose()
    };
    // A command that fails says why, whatever `RUST_LOG` filters out.
    let errors = Targets::new().with_target(CRATE_TARGET, Level::ERROR);
    let terminal = layer()
        .event_format(PlainLogFormat { has_time: false })
        .with_writer(standard_error)
        .log_internal_errors(false)
        .with_filter(env_filter("nightglass=info", &rust_log).or(errors));
    let everything = file("nightglass.log")?.map(|file| {
        let layer = layer().with_writer(file).log_internal_errors(false);
        layer.with_filter(env_filter("warn,nightglass=debug", &rust_log))
    });
    let server = file("server.log")?.map(|file| {
        let layer = layer().event_format(PlainLogFormat { has_time: true }).with_writer(file);
        layer
            .log_internal_errors(false)
            .with_filter(Targets::new().with_target(SERVER_TARGET, Level::INFO))
    });
    tracing_subscriber::registry().with(terminal).with(everything).with(server).init();
    BACKGROUND_WRITERS.set(writers).ok();
    Ok(())
}

/// The directives in `rust_log` add to `defaults`, unless they give a level for every target.
fn env_filter(defaults: &str, rust_log: &str) -> EnvFilter {
    let is_level = |word: &str| !word.is_empty() && word.parse::<LevelFilter>().is_ok();
    let defaults = if rust_log.split(',').any(is_level) { "" } else { defaults };
    EnvFilter::builder().parse_lossy(format!("{defaults},{rust_log}"))
}

/// Formats the game's messages to its user as plain sentences, and other events in `tracing`'s own format.
struct PlainLogFormat {
    has_time: bool,
}

impl<S, Fields> FormatEvent<S, Fields> for PlainLogFormat
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    Fields: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<S, Fields>,
        mut out: Writer,
        event: &Event,
    ) -> std::fmt::Result {
        let is_own = event.metadata().target().starts_with(CRATE_TARGET);
        let prefix = match *event.metadata().level() {
            Level::ERROR if is_own => "error: ",
            Level::WARN if is_own => "warning: ",
            Level::INFO if is_own => "",
            _ => return Format::default().format_event(context, out, event),
        };
        if self.has_time {
            let mut time = String::new();
            SystemTime.format_time(&mut Writer::new(&mut time))?;
            write!(out, "{}Z ", time.split('.').next().unwrap_or_default())?;
        }
        out.write_str(prefix)?;
        context.format_fields(out.by_ref(), event)?;
        writeln!(out)
    }
}

/// A log file of bounded size. It is reopened for each entry, so that several processes can share it.
struct RotatingLogFile {
    path: PathBuf,
    max_bytes: u64,
}

impl Write for RotatingLogFile {
    /// Takes one whole entry. Its later lines are indented, so that no text in it can pass for another entry.
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        match self.path.metadata() {
            Ok(file) if file.len() > self.max_bytes => {
                std::fs::rename(&self.path, self.path.with_extension("old.log"))?;
            }
            Ok(_) => {}
            Err(_) => self.path.parent().map_or(Ok(()), std::fs::create_dir_all)?,
        }
        let text = String::from_utf8_lossy(entry).trim_end().replace(['\r', '\n'], "\n    ") + "\n";
        // The log holds chat and players' addresses, so only its owner may read it.
        let mut file = disk::private_options().create(true).append(true).open(&self.path)?;
        file.write_all(text.as_bytes())?;
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_file_makes_way_and_no_entry_can_forge_another() {
        let dir = tempfile::tempdir().unwrap();
        let mut file = RotatingLogFile { path: dir.path().join("logs/a.log"), max_bytes: 10 };
        for entry in ["the oldest entry\n", "one\n", "two\nthree\n", "four\n"] {
            file.write_all(entry.as_bytes()).unwrap();
        }
        let read =
            |name: &str| std::fs::read_to_string(dir.path().join("logs").join(name)).unwrap();
        assert_eq!([read("a.old.log"), read("a.log")], ["one\ntwo\n    three\n", "four\n"]);
    }
}
