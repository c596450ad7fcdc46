//! Runs console lines against the game, from a file, standard input or the in-game console.

pub mod requests;

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::game::Game;
use super::platform::signals;
use super::session::GameSession;
use super::session::local_player::LocalPlayer;
use super::state::places;
use super::{LoadingStep, state};
use crate::base::{PlayerId, Tick, text};
use crate::client::RequestTicket;
use crate::console::{self, AdminCommand, ConsoleCommand, RULE_PREFIX, ScriptedInputCommand};
use crate::input::{InputAction, InputSource};
use crate::net::PlayerRequest;
use crate::settings::Settings;

/// How often a script that waits for its next line looks for a signal.
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Why a script stopped running lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptStatus {
    /// It waits for ticks, an answer or more lines.
    Waiting,
    Ended,
    Quit,
}

/// What a line gives back to the host.
pub enum ScriptOutput {
    Text(String),
    /// The setting with this key was changed.
    SettingChanged(String),
}

enum ScriptWait {
    Until(Tick),
    Answer(RequestTicket),
    LocalPlayers,
}

pub struct ConsoleScript {
    /// For errors. The console has none.
    name: Option<String>,
    lines: Receiver<Result<String>>,
    /// Whether the game stands still until the next line comes.
    is_blocking: bool,
    line_number: usize,
    /// With the session that it is in.
    wait: Option<(ScriptWait, u32)>,
    /// Whose lines these are, from 0.
    pub seat: usize,
}

impl ConsoleScript {
    pub fn from_text(name: &str, text: &str) -> Self {
        let (sender, script) = Self::fed(Some(name));
        for line in text.lines() {
            drop(sender.send(Ok(line.to_owned())));
        }
        script
    }

    /// `-` is standard input, which is run as it arrives.
    pub fn open(path: &Path) -> Result<Self> {
        if path != Path::new("-") {
            return Ok(Self::from_text(&path.display().to_string(), &text::read(path)?));
        }
        let (sender, script) = Self::fed(Some("standard input"));
        let decode = |line: std::io::Result<Vec<u8>>| {
            text::decode(&line?).ok().context("this line is not UTF-8 text")
        };
        std::thread::spawn(move || {
            std::io::stdin().lock().split(b'\n').all(|line| sender.send(decode(line)).is_ok())
        });
        Ok(script)
    }

    /// A script that runs what is sent to it, and ends when the sender is dropped.
    pub fn fed(name: Option<&str>) -> (Sender<Result<String>>, Self) {
        let (sender, lines) = channel();
        (
            sender,
            Self {
                name: name.map(String::from),
                lines,
                is_blocking: false,
                line_number: 0,
                // A script starts once the players that it was given are there.
                wait: name.map(|_| (ScriptWait::LocalPlayers, 0)),
                seat: 0,
            },
        )
    }

    /// For one player's shortcuts.
    pub fn of_seat(seat: usize) -> (Sender<Result<String>>, Self) {
        let (sender, script) = Self::fed(None);
        (sender, Self { seat, ..script })
    }

    pub fn is_awaiting_answer(&self) -> bool {
        matches!(self.wait, Some((ScriptWait::Answer(_), _)))
    }

    /// For a virtual clock, which must not run on while a line is on its way.
    #[must_use]
    pub fn blocking(self) -> Self {
        Self { is_blocking: true, ..self }
    }

    /// Runs lines until one takes time. After an error it can go on with the next line.
    pub fn run(
        &mut self,
        game: &mut Game,
        mut output: impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<ScriptStatus> {
        self.run_lines(game, &mut output).map_err(|error| match &self.name {
            Some(name) => error.context(format!("{name}:{}", self.line_number)),
            None => error,
        })
    }

    fn run_lines(
        &mut self,
        game: &mut Game,
        output: &mut impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<ScriptStatus> {
        while self.is_ready(game, output)? {
            let line = match self.lines.recv_timeout(if self.is_blocking {
                SIGNAL_POLL_INTERVAL
            } else {
                Duration::ZERO
            }) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) if !self.is_blocking => break,
                Err(RecvTimeoutError::Timeout) if signals::is_quit_requested() => {
                    return Ok(ScriptStatus::Quit);
                }
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(ScriptStatus::Ended),
            };
            self.line_number += 1;
            let mut line = line?;
            let name = text::first_word(&line).0.to_lowercase();
            if game.session.client().plugin_commands.contains_key(&name) {
                line = format!("/{}", line.trim());
            }
            match console::parse(&line)? {
                Some(ConsoleCommand::Quit) => return Ok(ScriptStatus::Quit),
                Some(command) => {
                    self.execute(command, &line, game)?.map_or(Ok(()), &mut *output)?
                }
                None => {}
            }
        }
        Ok(ScriptStatus::Waiting)
    }

    fn is_ready(
        &mut self,
        Game { session, session_generation: sessions, .. }: &mut Game,
        output: &mut impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<bool> {
        let are_all_seated = session.players.len() >= session.wanted_players;
        let seat = session.players.get_mut(self.seat);
        let outcome = match (self.wait.as_ref().filter(|(_, of)| of == sessions), seat) {
            (Some((ScriptWait::Until(tick), _)), Some(seat)) => {
                (seat.client.tick >= *tick).then_some(Ok(()))
            }
            (Some((ScriptWait::Answer(ticket), _)), Some(seat)) => {
                let answer = seat.client.take_response(*ticket);
                let printed = seat.client.console_output.take_if(|_| answer.is_some());
                printed.into_iter().try_for_each(|text| output(ScriptOutput::Text(text)))?;
                answer.map(|it| Ok(it?))
            }
            (Some((ScriptWait::LocalPlayers, _)), _) => {
                are_all_seated.then(|| session.join_error.take().map_or(Ok(()), Err))
            }
            _ => Some(Ok(())),
        };
        let Some(outcome) = outcome else { return Ok(false) };
        self.wait = None;
        outcome.map(|()| true)
    }

    fn execute(
        &mut self,
        command: ConsoleCommand,
        line: &str,
        game: &mut Game,
    ) -> Result<Option<ScriptOutput>> {
        let session = &mut game.session;
        let text = match command {
            ConsoleCommand::Hitch { seconds } => {
                game.hitch_seconds = Some(seconds);
                None
            }
            ConsoleCommand::Set { key, value } => {
                session.settings.set(&key, &value)?;
                return Ok(Some(ScriptOutput::SettingChanged(key)));
            }
            ConsoleCommand::Seat(number) => {
                ensure!(
                    number <= session.wanted_players,
                    "there is no player {number} at this machine; `seats {number}` adds them"
                );
                self.seat = number - 1;
                self.wait = Some((ScriptWait::LocalPlayers, game.session_generation));
                None
            }
            ConsoleCommand::Seats(count) => {
                session.wanted_players = count;
                self.wait = Some((ScriptWait::LocalPlayers, game.session_generation));
                self.seat = self.seat.min(count - 1);
                session.update_player_count();
                None
            }
            ConsoleCommand::Get { key } => Some(get(&key, session)?),
            ConsoleCommand::Settings => Some(serde_json::to_string(
                &session.settings.clone().values().collect::<BTreeMap<_, _>>(),
            )?),
            ConsoleCommand::Places => Some(places::json(session.client())?),
            ConsoleCommand::Players => Some(state::players(session.client().roster.values())?),
            ConsoleCommand::Help => {
                Some(console::help(&session.client().plugin_commands, |_| true))
            }
            // A script sees the newest tick, wherever between two ticks the frame happens to be.
            ConsoleCommand::Frontend(command) => {
                game.animate(1.0);
                game.frontend.run_command(&command, self.seat, &game.session)?
            }
            command => self.act(command, line, game)?,
        };
        Ok(text.map(ScriptOutput::Text))
    }

    /// For those that one player gives. Returns what it prints.
    fn act(
        &mut self,
        command: ConsoleCommand,
        line: &str,
        game: &mut Game,
    ) -> Result<Option<String>> {
        match command {
            ConsoleCommand::Admin(AdminCommand::Mode { .. })
                if game.session.client().player_state.is_admin =>
            {
                game.frontend.show_progress(LoadingStep::GeneratingWorld)
            }
            ConsoleCommand::State => game.animate(1.0),
            _ => {}
        }
        let menu = (command == ConsoleCommand::State)
            .then(|| game.frontend.menu_focus(&game.session))
            .flatten();
        let GameSession { players: seats, settings, identities: passport, .. } = &mut game.session;
        let seat =
            seats.get_mut(self.seat).context("that player has left; `seat 1` is the first")?;
        let wait = match command {
            ConsoleCommand::Admin(_) => Some(ScriptWait::Answer(
                seat.client.send_tracked_request(PlayerRequest::Admin(line.to_owned()))?,
            )),
            ConsoleCommand::Gameplay(command) => Some(ScriptWait::Answer(
                seat.client.send_tracked_request(requests::request(command, &seat.client)?)?,
            )),
            ConsoleCommand::Character { feature, choice } => {
                let key = seat.character.set_by_key(&feature, &choice, &seat.client.content)?;
                let ticket = seat
                    .client
                    .send_tracked_request(PlayerRequest::Character(seat.character.clone()))?;
                // As with settings, what the player chooses is kept, and what a script does is not.
                if self.name.is_none() {
                    passport.profile(self.seat).set(&key, &choice)?;
                }
                Some(ScriptWait::Answer(ticket))
            }
            ConsoleCommand::Input(command) => control(&command, seat, settings)?,
            ConsoleCommand::Wait { ticks } => {
                Some(ScriptWait::Until(seat.client.tick.after(ticks)))
            }
            ConsoleCommand::Camera(command) => return seat.run_camera_command(&command, settings),
            ConsoleCommand::Pieces => {
                let client = &seat.client;
                let built = seat.client.space.pieces();
                let is_ours = |owner: PlayerId| client.is_allied_with(owner);
                return Ok(Some(state::pieces(built, &client.content, is_ours)?));
            }
            ConsoleCommand::State => return Ok(Some(state::json(seat, settings, menu)?)),
            _ => None,
        };
        self.wait = wait.map(|wait| (wait, game.session_generation));
        Ok(None)
    }
}

fn control(
    command: &ScriptedInputCommand,
    seat: &mut LocalPlayer,
    settings: &Settings,
) -> Result<Option<ScriptWait>> {
    let action = |name: &str| text::parse_choice::<InputAction>("action", name);
    match command {
        ScriptedInputCommand::Look(look) => seat.controls.face(*look, seat.client.pawn()),
        ScriptedInputCommand::Mouse(counts) => seat.move_mouse(*counts, settings),
        ScriptedInputCommand::Lift(notches) => seat.client.placement.adjustment.raise(*notches),
        ScriptedInputCommand::Press(name) => {
            seat.controls.press(InputSource::Script, action(name)?)
        }
        ScriptedInputCommand::Release(name) => {
            seat.controls.release(InputSource::Script, action(name)?)
        }
        ScriptedInputCommand::Tap(name) => {
            seat.controls.latch(action(name)?);
            return Ok(Some(ScriptWait::Until(seat.client.tick.after(1))));
        }
    }
    Ok(None)
}

fn get(key: &str, session: &GameSession) -> Result<String> {
    // Written straight to text, since a JSON value would widen 0.1 to 0.10000000149.
    let value = match key.starts_with(RULE_PREFIX) {
        true => session.client().rules().get(key)?,
        false => serde_json::to_string(&session.settings.get(key)?)?,
    };
    Ok(state::key_value(key, &value))
}
