//! A dedicated server's standard input, which is its console, and may be closed.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::app::diagnostics::background_writer::BackgroundWriter;
use crate::app::diagnostics::logging;
use crate::app::state;
use crate::base::{TICK_SECONDS, text};
use crate::console::{self, ConsoleCommand, GameplayCommand};
use crate::profile::{Percentiles, resident_bytes};
use crate::server::Server;

/// Answers are dropped once this many bytes wait for standard output. One `pieces` can be 13 MB.
const MAX_QUEUED_BYTES: usize = 64 << 20;

/// Writes to standard output, after whatever has been logged until then.
struct OrderedStdout;

impl Write for OrderedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        logging::flush();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub struct ServerTerminal {
    output: BackgroundWriter,
    lines: Receiver<String>,
    /// A `wait` holds back the next line until this moment.
    resume_at: Instant,
    line_number: usize,
    has_quit: bool,
}

impl ServerTerminal {
    pub fn open() -> Result<Self> {
        let report_dropped = |_: &mut OrderedStdout, count: usize| {
            tracing::warn!("{count} answers were dropped, since standard output was not read");
        };
        let output = BackgroundWriter::start(OrderedStdout, MAX_QUEUED_BYTES, report_dropped)?;
        let (sender, lines) = channel();
        std::thread::spawn(move || read_stdin(&sender));
        Ok(Self { output, lines, resume_at: Instant::now(), line_number: 0, has_quit: false })
    }

    fn print(&self, answer: impl Display) {
        self.output.send(format!("{answer}\n").into_bytes());
    }

    /// Runs the lines that have come, and returns whether the server goes on.
    /// `ticks` holds the durations of the latest ticks, in milliseconds.
    pub fn run_pending_lines(&mut self, server: &mut Server, ticks: &VecDeque<f32>) -> bool {
        while !self.has_quit
            && self.resume_at <= Instant::now()
            && let Ok(line) = self.lines.try_recv()
        {
            self.line_number += 1;
            if let Err(error) = self.run_line(server, &line, ticks) {
                tracing::error!("standard input:{}: {error:#}", self.line_number);
            }
        }
        !self.has_quit
    }

    fn run_line(&mut self, server: &mut Server, line: &str, ticks: &VecDeque<f32>) -> Result<()> {
        let line = line.trim().trim_start_matches(['/', '\u{feff}']);
        if server.plugin_commands().contains_key(&text::first_word(line).0.to_lowercase()) {
            return Ok(server.run_plugin_command(None, line)?);
        }
        let Some(command) = console::parse(line)? else { return Ok(()) };
        let world = &server.world;
        match command {
            ConsoleCommand::Quit => self.has_quit = true,
            ConsoleCommand::Wait { ticks } => {
                self.resume_at = Instant::now() + Duration::from_secs_f32(TICK_SECONDS) * ticks
            }
            ConsoleCommand::Admin(_) => {
                if let Some(answer) = server.run_console_line(None, line)? {
                    self.print(answer);
                }
            }
            ConsoleCommand::Gameplay(GameplayCommand::Say { text, .. }) => {
                server.say(None, &text, false)
            }
            ConsoleCommand::Get { key } => self.print(state::key_value(
                &key,
                &world.rules().in_force(world.bullets_fly()).get(&key)?,
            )),
            ConsoleCommand::Players => self.print(state::players(server.roster())?),
            ConsoleCommand::Pieces => {
                self.print(state::pieces(world.space.pieces(), &world.content, |_| false)?)
            }
            ConsoleCommand::State => self.print(status_json(server, ticks)),
            ConsoleCommand::Help => self.print(console::server_help(&server.plugin_commands())),
            ConsoleCommand::Gameplay(_)
            | ConsoleCommand::Input(_)
            | ConsoleCommand::Camera(_)
            | ConsoleCommand::Frontend(_)
            | ConsoleCommand::Local(_) => {
                bail!("that is for a player; `help` lists what the server takes")
            }
        }
        Ok(())
    }
}

impl Drop for ServerTerminal {
    fn drop(&mut self) {
        self.output.wait_until_written();
    }
}

fn read_stdin(console: &Sender<String>) {
    // In a shell's background, reading then fails, where it would have stopped the process.
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block().ok();
    for line in std::io::stdin().lock().split(b'\n') {
        match line {
            Ok(line) => drop(console.send(String::from_utf8_lossy(&line).into_owned())),
            Err(_) => std::thread::sleep(Duration::from_secs(1)),
        }
    }
}

fn status_json(Server { world, .. }: &Server, ticks: &VecDeque<f32>) -> serde_json::Value {
    serde_json::json!({
        "mode": world.arena.mode.to_string(),
        "map": world.arena.map,
        "time": world.time.to_string(),
        "world": {
            "players": world.players.people().count(),
            "pieces": world.space.pieces().count(),
            "zombies": world.actors.values().filter(|actor| actor.zombie_kind().is_some()).count(),
        },
        "tick_ms": Percentiles::of(ticks.iter().copied()),
        "resident_bytes": resident_bytes(),
    })
}
