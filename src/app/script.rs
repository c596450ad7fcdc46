//! Runs console lines against the game, from a file, standard input or the in-game console.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::game::Game;
use super::seat::Seat;
use super::session::Session;
use super::{Loading, gear, places, signals, state};
use crate::base::{PlayerId, Tick, text};
use crate::client::Ticket;
use crate::console::{self, Command, ControlCommand, RULE_PREFIX, WorldCommand};
use crate::input::{Action, Source};
use crate::net::Request;
use crate::settings::Settings;

/// How often a script that waits for its next line looks for a signal.
const GLANCE: Duration = Duration::from_millis(50);

/// Why a script stopped running lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It waits for ticks, an answer or more lines.
    Waiting,
    Ended,
    Quit,
}

/// What a line gives back to the host.
pub enum Output {
    Text(String),
    /// The setting with this key was changed.
    Changed(String),
}

enum Wait {
    Until(Tick),
    Answer(Ticket),
    Seats,
}

pub struct Script {
    /// For errors. The console has none.
    name: Option<String>,
    lines: Receiver<Result<String>>,
    /// Whether the game stands still until the next line comes.
    is_patient: bool,
    line_number: usize,
    /// With the session that it is in.
    wait: Option<(Wait, u32)>,
    /// Whose lines these are, from 0.
    pub seat: usize,
}

impl Script {
    pub fn of_text(name: &str, text: &str) -> Self {
        let (sender, script) = Self::fed(Some(name));
        for line in text.lines() {
            drop(sender.send(Ok(line.to_owned())));
        }
        script
    }

    /// `-` is standard input, which is run as it arrives.
    pub fn open(path: &Path) -> Result<Self> {
        if path != Path::new("-") {
            return Ok(Self::of_text(&path.display().to_string(), &text::read(path)?));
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
                is_patient: false,
                line_number: 0,
                // A script starts once the players that it was given are there.
                wait: name.map(|_| (Wait::Seats, 0)),
                seat: 0,
            },
        )
    }

    /// For one player's shortcuts.
    pub fn of_seat(seat: usize) -> (Sender<Result<String>>, Self) {
        let (sender, script) = Self::fed(None);
        (sender, Self { seat, ..script })
    }

    pub fn awaits_an_answer(&self) -> bool {
        matches!(self.wait, Some((Wait::Answer(_), _)))
    }

    /// For a virtual clock, which must not run on while a line is on its way.
    #[must_use]
    pub fn patient(self) -> Self {
        Self { is_patient: true, ..self }
    }

    /// Runs lines until one takes time. After an error it can go on with the next line.
    pub fn run(
        &mut self,
        game: &mut Game,
        mut output: impl FnMut(Output) -> Result<()>,
    ) -> Result<Pause> {
        self.run_lines(game, &mut output).map_err(|error| match &self.name {
            Some(name) => error.context(format!("{name}:{}", self.line_number)),
            None => error,
        })
    }

    fn run_lines(
        &mut self,
        game: &mut Game,
        output: &mut impl FnMut(Output) -> Result<()>,
    ) -> Result<Pause> {
        while self.is_ready(game, output)? {
            let line = match self.lines.recv_timeout(if self.is_patient {
                GLANCE
            } else {
                Duration::ZERO
            }) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) if !self.is_patient => break,
                Err(RecvTimeoutError::Timeout) if signals::ask_to_quit() => return Ok(Pause::Quit),
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(Pause::Ended),
            };
            self.line_number += 1;
            let mut line = line?;
            let name = text::first_word(&line).0.to_lowercase();
            if game.session.client().plugin_commands.contains_key(&name) {
                line = format!("/{}", line.trim());
            }
            match console::parse(&line)? {
                Some(Command::Quit) => return Ok(Pause::Quit),
                Some(command) => {
                    self.execute(command, &line, game)?.map_or(Ok(()), &mut *output)?
                }
                None => {}
            }
        }
        Ok(Pause::Waiting)
    }

    fn is_ready(
        &mut self,
        Game { session, sessions, .. }: &mut Game,
        output: &mut impl FnMut(Output) -> Result<()>,
    ) -> Result<bool> {
        let are_all_seated = session.seats.len() >= session.wanted_seats;
        let seat = session.seats.get_mut(self.seat);
        let outcome = match (self.wait.as_ref().filter(|(_, of)| of == sessions), seat) {
            (Some((Wait::Until(tick), _)), Some(seat)) => {
                (seat.client.tick >= *tick).then_some(Ok(()))
            }
            (Some((Wait::Answer(ticket), _)), Some(seat)) => {
                let answer = seat.client.take_answer(*ticket);
                let printed = seat.client.printed.take_if(|_| answer.is_some());
                printed.into_iter().try_for_each(|text| output(Output::Text(text)))?;
                answer.map(|it| Ok(it?))
            }
            (Some((Wait::Seats, _)), _) => {
                are_all_seated.then(|| session.mishap.take().map_or(Ok(()), Err))
            }
            _ => Some(Ok(())),
        };
        let Some(outcome) = outcome else { return Ok(false) };
        self.wait = None;
        outcome.map(|()| true)
    }

    fn execute(&mut self, command: Command, line: &str, game: &mut Game) -> Result<Option<Output>> {
        let session = &mut game.session;
        let text = match command {
            Command::Hitch { seconds } => {
                game.hitch = Some(seconds);
                None
            }
            Command::Set { key, value } => {
                session.settings.set(&key, &value)?;
                return Ok(Some(Output::Changed(key)));
            }
            Command::Seat(number) => {
                ensure!(
                    number <= session.wanted_seats,
                    "there is no player {number} at this machine; `seats {number}` adds them"
                );
                self.seat = number - 1;
                self.wait = Some((Wait::Seats, game.sessions));
                None
            }
            Command::Seats(count) => {
                session.wanted_seats = count;
                self.wait = Some((Wait::Seats, game.sessions));
                self.seat = self.seat.min(count - 1);
                session.fill_seats();
                None
            }
            Command::Get { key } => Some(get(&key, session)?),
            Command::Settings => Some(serde_json::to_string(
                &session.settings.clone().values().collect::<BTreeMap<_, _>>(),
            )?),
            Command::Places => Some(places::json(session.client())?),
            Command::Players => Some(state::players(session.client().roster.values())?),
            Command::Help => Some(console::help(&session.client().plugin_commands, |_| true)),
            // A script sees the newest tick, wherever between two ticks the frame happens to be.
            Command::Screen(command) => {
                game.animate(1.0);
                game.stage.execute(&command, self.seat, &game.session)?
            }
            command => self.act(command, line, game)?,
        };
        Ok(text.map(Output::Text))
    }

    /// For those that one player gives. Returns what it prints.
    fn act(&mut self, command: Command, line: &str, game: &mut Game) -> Result<Option<String>> {
        match command {
            Command::World(WorldCommand::Mode { .. }) if game.session.client().own.is_admin => {
                game.stage.show_progress(Loading::Land)
            }
            Command::State => game.animate(1.0),
            _ => {}
        }
        let menu =
            (command == Command::State).then(|| game.stage.menu_place(&game.session)).flatten();
        let Session { seats, settings, passport, .. } = &mut game.session;
        let seat =
            seats.get_mut(self.seat).context("that player has left; `seat 1` is the first")?;
        let wait = match command {
            Command::World(_) => {
                Some(Wait::Answer(seat.client.request(Request::Admin(line.to_owned()))?))
            }
            Command::Gear(command) => {
                Some(Wait::Answer(seat.client.request(gear::request(command, &seat.client)?)?))
            }
            Command::Character { feature, choice } => {
                let key = seat.character.change(&feature, &choice, &seat.client.content)?;
                let ticket = seat.client.request(Request::Character(seat.character.clone()))?;
                // As with settings, what the player chooses is kept, and what a script does is not.
                if self.name.is_none() {
                    passport.profile(self.seat).set(&key, &choice)?;
                }
                Some(Wait::Answer(ticket))
            }
            Command::Control(command) => control(&command, seat, settings)?,
            Command::Wait { ticks } => Some(Wait::Until(seat.client.tick.after(ticks))),
            Command::Camera(command) => return seat.command_camera(&command, settings),
            Command::Pieces => {
                let client = &seat.client;
                let built = seat.client.space.built();
                let is_ours = |owner: PlayerId| client.is_allied_with(owner);
                return Ok(Some(state::pieces(built, &client.content, is_ours)?));
            }
            Command::State => return Ok(Some(state::json(seat, settings, menu)?)),
            _ => None,
        };
        self.wait = wait.map(|wait| (wait, game.sessions));
        Ok(None)
    }
}

fn control(command: &ControlCommand, seat: &mut Seat, settings: &Settings) -> Result<Option<Wait>> {
    let action = |name: &str| text::choice::<Action>("action", name);
    match command {
        ControlCommand::Look(look) => seat.controls.face(*look, seat.client.pawn()),
        ControlCommand::Mouse(counts) => seat.move_mouse(*counts, settings),
        ControlCommand::Lift(notches) => seat.client.builder.adjustment.raise(*notches),
        ControlCommand::Press(name) => seat.controls.press(Source::Script, action(name)?),
        ControlCommand::Release(name) => seat.controls.release(Source::Script, action(name)?),
        ControlCommand::Tap(name) => {
            seat.controls.latch(action(name)?);
            return Ok(Some(Wait::Until(seat.client.tick.after(1))));
        }
    }
    Ok(None)
}

fn get(key: &str, session: &Session) -> Result<String> {
    // Written straight to text, since a JSON value would widen 0.1 to 0.10000000149.
    let value = match key.starts_with(RULE_PREFIX) {
        true => session.client().rules().get(key)?,
        false => serde_json::to_string(&session.settings.get(key)?)?,
    };
    Ok(state::entry(key, &value))
}
