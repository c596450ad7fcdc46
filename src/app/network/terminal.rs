//! A dedicated server's standard input, which is its console, and may be closed.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::app::outlet::Outlet;
use crate::app::{logging, state};
use crate::base::{TICK_SECONDS, text};
use crate::console::{self, Command, GearCommand};
use crate::profile::{Spread, resident_bytes};
use crate::server::Server;

/// Answers are dropped once this many bytes wait for standard output. One `pieces` can be 13 MB.
const MAX_QUEUED_BYTES: usize = 64 << 20;

/// Standard output, behind whatever has been logged until then.
struct Answers;

impl Write for Answers {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        logging::flush();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub struct Terminal {
    answers: Outlet,
    lines: Receiver<String>,
    /// After `wait`, no line runs before this.
    resumes: Instant,
    line_number: usize,
    has_quit: bool,
}

impl Terminal {
    pub fn open() -> Result<Self> {
        let tell_of_gap = |_: &mut Answers, count: usize| {
            tracing::warn!("{count} answers were dropped, since standard output was not read");
        };
        let answers = Outlet::start(Answers, MAX_QUEUED_BYTES, tell_of_gap)?;
        let (sender, lines) = channel();
        std::thread::spawn(move || read_console(&sender));
        Ok(Self { answers, lines, resumes: Instant::now(), line_number: 0, has_quit: false })
    }

    fn print(&self, answer: impl Display) {
        self.answers.send(format!("{answer}\n").into_bytes());
    }

    /// Runs the lines that have come, and returns whether the server goes on. `ticks` are the last ones' milliseconds.
    pub fn serve(&mut self, server: &mut Server, ticks: &VecDeque<f32>) -> bool {
        while !self.has_quit
            && self.resumes <= Instant::now()
            && let Ok(line) = self.lines.try_recv()
        {
            self.line_number += 1;
            if let Err(error) = self.obey(server, &line, ticks) {
                tracing::error!("standard input:{}: {error:#}", self.line_number);
            }
        }
        !self.has_quit
    }

    fn obey(&mut self, server: &mut Server, line: &str, ticks: &VecDeque<f32>) -> Result<()> {
        let line = line.trim().trim_start_matches(['/', '\u{feff}']);
        if server.plugin_commands().contains_key(&text::first_word(line).0.to_lowercase()) {
            return Ok(server.run_plugin_command(None, line)?);
        }
        let (Some(command), world) = (console::parse(line)?, &server.world) else { return Ok(()) };
        match command {
            Command::Quit => self.has_quit = true,
            Command::Wait { ticks } => {
                self.resumes = Instant::now() + Duration::from_secs_f32(TICK_SECONDS) * ticks
            }
            Command::World(_) => {
                if let Some(answer) = server.run_line(None, line)? {
                    self.print(answer);
                }
            }
            Command::Gear(GearCommand::Say { text, .. }) => server.say(None, &text, false),
            Command::Get { key } => self.print(state::entry(&key, &world.rules().get(&key)?)),
            Command::Players => self.print(state::players(server.roster().iter())?),
            Command::Pieces => {
                self.print(state::pieces(world.space.built(), &world.content, |_| false)?)
            }
            Command::State => self.print(health(server, ticks)),
            Command::Help => self.print(console::help(&server.plugin_commands(), is_offered)),
            _ => bail!("that is for a player; `help` lists what the server takes"),
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.answers.wait_until_written();
    }
}

/// `set` is listed for the rules' sake.
fn is_offered(command: Command) -> bool {
    use Command::*;
    matches!(
        command,
        World(_)
            | Gear(GearCommand::Say { to_team: false, .. })
            | Set { .. }
            | Get { .. }
            | Wait { .. }
            | Players
            | Pieces
            | State
            | Help
            | Quit
    )
}

fn read_console(console: &Sender<String>) {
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

fn health(Server { world, .. }: &Server, ticks: &VecDeque<f32>) -> serde_json::Value {
    serde_json::json!({
        "mode": world.arena.mode.to_string(),
        "map": world.arena.map,
        "time": world.time.to_string(),
        "world": {
            "players": world.players.len(),
            "pieces": world.space.built().count(),
            "zombies": world.actors.values().filter(|it| it.breed().is_some()).count(),
        },
        "tick_ms": Spread::of(ticks.iter().copied()),
        "resident_bytes": resident_bytes(),
    })
}
