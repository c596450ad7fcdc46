//! Runs console commands against the game, in order, waiting wherever one takes time.
//!
//! The commands come as text from a file, standard input or the in-game console, or as typed values
//! from keys and menus.

mod handlers;
pub mod requests;

use std::io::BufRead;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result};

use super::game::{Game, LoopControl};
use super::platform::signals;
use crate::base::{Tick, text};
use crate::client::RequestTicket;
use crate::console::{self, ConsoleCommand};
use crate::net::{AdminRequest, PlayerRequest};

/// A script that blocks on its next line checks for a quit signal this often.
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A command that waits in a script's queue.
pub enum QueuedConsoleCommand {
    /// Text that a person wrote, which has yet to be parsed.
    Line(String),
    /// Any command but an admin's, which goes as `Admin`.
    Command(ConsoleCommand),
    Server(PlayerRequest),
    Admin(AdminRequest),
}

/// Why a script stopped running commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptStatus {
    /// The script waits for ticks, a response from the server or more commands.
    Waiting,
    Ended,
    Quit,
}

/// What a command hands back to whoever runs the script.
pub enum ScriptOutput {
    Text(String),
    /// The setting with this key was changed.
    SettingChanged(String),
}

enum ScriptWait {
    Until(Tick),
    Answer(RequestTicket),
    /// The script waits until every wanted local player has joined.
    LocalPlayers,
}

pub struct ConsoleScript {
    /// Errors start with this name. A player's own queue has none.
    name: Option<String>,
    queue: Receiver<Result<QueuedConsoleCommand>>,
    /// Whether the game stands still until the next line comes.
    is_blocking: bool,
    line_number: usize,
    wait: Option<ScriptWait>,
    /// The `Game::session_generation` in which `wait` began. A wait ends with its session.
    wait_generation: u32,
    /// The index of the local player for whom the commands act.
    pub seat: usize,
}

impl ConsoleScript {
    pub fn from_text(name: &str, text: &str) -> Self {
        let (sender, script) = Self::with_sender(Some(name));
        for line in text.lines() {
            sender.send(Ok(QueuedConsoleCommand::Line(line.to_owned()))).ok();
        }
        script
    }

    /// The path `-` is standard input, whose lines run as they arrive.
    pub fn open(path: &Path) -> Result<Self> {
        if path != Path::new("-") {
            return Ok(Self::from_text(&path.display().to_string(), &text::read(path)?));
        }
        let (sender, script) = Self::with_sender(Some("standard input"));
        let decode = |line: std::io::Result<Vec<u8>>| {
            text::decode(&line?).ok().context("this line is not UTF-8 text")
        };
        std::thread::spawn(move || {
            for line in std::io::stdin().lock().split(b'\n') {
                if sender.send(decode(line).map(QueuedConsoleCommand::Line)).is_err() {
                    break;
                }
            }
        });
        Ok(script)
    }

    /// Makes a script that runs what is sent to it, and ends when the sender is dropped.
    pub fn with_sender(name: Option<&str>) -> (Sender<Result<QueuedConsoleCommand>>, Self) {
        let (sender, queue) = channel();
        let script = Self {
            name: name.map(String::from),
            queue,
            is_blocking: false,
            line_number: 0,
            // A named script starts once the players that the command line asked for are there.
            wait: name.map(|_| ScriptWait::LocalPlayers),
            wait_generation: 0,
            seat: 0,
        };
        (sender, script)
    }

    pub fn is_awaiting_answer(&self) -> bool {
        matches!(self.wait, Some(ScriptWait::Answer(_)))
    }

    /// Makes `run` block on the next line, since a virtual clock must not run on without it.
    #[must_use]
    pub fn blocking(self) -> Self {
        Self { is_blocking: true, ..self }
    }

    /// Runs commands until one takes time. After an error, the next call goes on with the next one.
    pub fn run(
        &mut self,
        game: &mut Game,
        mut output: impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<ScriptStatus> {
        self.run_queue(game, &mut output).map_err(|error| match &self.name {
            Some(name) => error.context(format!("{name}:{}", self.line_number)),
            None => error,
        })
    }

    fn run_queue(
        &mut self,
        game: &mut Game,
        output: &mut impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<ScriptStatus> {
        let timeout = if self.is_blocking { SIGNAL_POLL_INTERVAL } else { Duration::ZERO };
        while self.poll_wait(game, output)? {
            let queued = match self.queue.recv_timeout(timeout) {
                Ok(queued) => queued,
                Err(RecvTimeoutError::Timeout) if !self.is_blocking => break,
                Err(RecvTimeoutError::Timeout) if signals::is_quit_requested() => {
                    return Ok(ScriptStatus::Quit);
                }
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(ScriptStatus::Ended),
            };
            self.line_number += 1;
            self.wait_generation = game.session_generation;
            if self.run_queued(queued?, game, output)? == LoopControl::Stop {
                return Ok(ScriptStatus::Quit);
            }
        }
        Ok(ScriptStatus::Waiting)
    }

    fn run_queued(
        &mut self,
        queued: QueuedConsoleCommand,
        game: &mut Game,
        output: &mut impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<LoopControl> {
        match queued {
            QueuedConsoleCommand::Line(mut line) => {
                // A plugin's command may be typed without its slash.
                let name = text::first_word(&line).0.to_lowercase();
                if game.session.client().plugin_commands.contains_key(&name) {
                    line = format!("/{}", line.trim());
                }
                if let Some(command) = console::parse(&line)? {
                    return self.run_command(command, Some(line), game, output);
                }
            }
            QueuedConsoleCommand::Command(command) => {
                return self.run_command(command, None, game, output);
            }
            QueuedConsoleCommand::Server(request) => {
                self.send_request(request, &mut game.session)?
            }
            QueuedConsoleCommand::Admin(request) => {
                let loads_map = matches!(request, AdminRequest::Restart { .. });
                self.send_as_admin(PlayerRequest::Admin(request), loads_map, game)?;
            }
        }
        Ok(LoopControl::Continue)
    }

    /// Returns whether the next command may run. A refused request or a failed join is an error.
    fn poll_wait(
        &mut self,
        game: &mut Game,
        output: &mut impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<bool> {
        if self.wait_generation != game.session_generation {
            self.wait = None;
        }
        let session = &mut game.session;
        let have_all_joined = session.players.len() >= session.wanted_players;
        let outcome = match (&self.wait, session.players.get_mut(self.seat)) {
            (None, _) => Ok(()),
            // The player has left, so nothing more will come.
            (Some(ScriptWait::Until(_) | ScriptWait::Answer(_)), None) => Ok(()),
            (Some(ScriptWait::Until(tick)), Some(player)) => {
                if player.client.tick < *tick {
                    return Ok(false);
                }
                Ok(())
            }
            (Some(ScriptWait::Answer(ticket)), Some(player)) => {
                let Some(response) = player.client.take_response(*ticket) else { return Ok(false) };
                if let Some(text) = player.client.console_output.take() {
                    output(ScriptOutput::Text(text))?;
                }
                response.map_err(anyhow::Error::from)
            }
            (Some(ScriptWait::LocalPlayers), _) => {
                if !have_all_joined {
                    return Ok(false);
                }
                session.join_error.take().map_or(Ok(()), Err)
            }
        };
        self.wait = None;
        outcome.map(|()| true)
    }
}
