//! Runs console lines against the game, from a file, standard input or the in-game console.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result};
use serde_json::json;

use super::game::Game;
use super::session::Session;
use super::{Loading, places, state};
use crate::base::{Tick, text};
use crate::client::Ticket;
use crate::console::{self, Command, ControlCommand, GearCommand, RULE_PREFIX, WorldCommand};
use crate::input::{Action, Source};
use crate::net::Request;
use crate::sim::Mount;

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
}

pub struct Script {
    /// For errors. The console has none.
    name: Option<String>,
    lines: Receiver<Result<String>>,
    /// Whether the game stands still until the next line comes.
    is_patient: bool,
    line_number: usize,
    wait: Option<Wait>,
}

impl Script {
    pub fn of_text(name: &str, text: &str) -> Self {
        let (sender, script) = Self::fed(Some(name));
        text.lines().for_each(|line| drop(sender.send(Ok(line.to_owned()))));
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
                wait: None,
            },
        )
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
        while self.is_ready(&mut game.session)? {
            let next = if self.is_patient {
                self.lines.recv().map_err(Into::into)
            } else {
                self.lines.try_recv()
            };
            let line = match next {
                Ok(line) => line,
                Err(std::sync::mpsc::TryRecvError::Empty) => break,
                Err(std::sync::mpsc::TryRecvError::Disconnected) => return Ok(Pause::Ended),
            };
            self.line_number += 1;
            let line = line?;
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

    fn is_ready(&mut self, session: &mut Session) -> Result<bool> {
        let outcome = match self.wait {
            Some(Wait::Until(tick)) => (session.client.tick >= tick).then_some(Ok(())),
            Some(Wait::Answer(ticket)) => session.client.take_answer(ticket),
            None => Some(Ok(())),
        };
        let Some(outcome) = outcome else { return Ok(false) };
        self.wait = None;
        Ok(outcome.map(|()| true)?)
    }

    fn execute(&mut self, command: Command, line: &str, game: &mut Game) -> Result<Option<Output>> {
        let session = &mut game.session;
        match command {
            Command::World(command) => {
                if let WorldCommand::Mode(_) = command {
                    game.stage.show_progress(Loading::Land);
                }
                self.wait =
                    Some(Wait::Answer(session.client.request(Request::Admin(line.to_owned()))?))
            }
            Command::Gear(command) => {
                let request = gear_request(&command, session)?;
                self.wait = Some(Wait::Answer(session.client.request(request)?));
            }
            Command::Control(command) => self.wait = control(&command, session)?,
            Command::Wait { ticks } => {
                self.wait = Some(Wait::Until(session.client.tick.after(ticks)))
            }
            Command::Hitch { seconds } => game.hitch = Some(seconds),
            Command::Set { key, value } => {
                session.settings.set(&key, &value)?;
                return Ok(Some(Output::Changed(key)));
            }
            Command::Get { key } => return Ok(Some(Output::Text(get(&key, session)?))),
            Command::Settings => {
                let all: BTreeMap<_, _> = session.settings.clone().values().collect();
                return Ok(Some(Output::Text(serde_json::to_string(&all)?)));
            }
            Command::Camera(command) => {
                return Ok(session.command_camera(&command)?.map(Output::Text));
            }
            Command::Places => {
                return Ok(Some(Output::Text(places::json(&session.client.space.layout)?)));
            }
            Command::Help => return Ok(Some(Output::Text(console::help()))),
            // A script sees the newest tick, wherever between two ticks the frame happens to be.
            Command::State => {
                game.animate(1.0);
                let menu = game.stage.menu_place(&game.session);
                return Ok(Some(Output::Text(state::json(&game.session, menu)?)));
            }
            Command::Screen(command) => {
                game.animate(1.0);
                return Ok(game.stage.execute(&command, &game.session)?.map(Output::Text));
            }
            Command::Quit => {}
        }
        Ok(None)
    }
}

fn gear_request(command: &GearCommand, session: &Session) -> Result<Request> {
    let guid = |id: &str| session.client.content.item_named(id).map(|item| item.guid);
    Ok(match command {
        GearCommand::Equip(id) => Request::Equip(Some(guid(id)?)),
        GearCommand::Unequip => Request::Equip(None),
        GearCommand::Attach(id) => Request::Attach(guid(id)?),
        GearCommand::Detach(None) => Request::Detach(Mount::Sight),
        GearCommand::Detach(Some(mount)) => Request::Detach(text::choice("mount", mount)?),
        GearCommand::Drop(id) => Request::Drop(id.as_deref().map(guid).transpose()?),
        GearCommand::Wear(id) => Request::Wear(guid(id)?),
        GearCommand::Unwear(slot) => Request::Unwear(text::choice("slot", slot)?),
    })
}

fn control(command: &ControlCommand, session: &mut Session) -> Result<Option<Wait>> {
    let action = |name: &str| text::choice::<Action>("action", name);
    match command {
        ControlCommand::Look(look) => session.controls.face(*look, session.client.pawn()),
        ControlCommand::Mouse(counts) => session.move_mouse(*counts),
        ControlCommand::Press(name) => session.controls.press(Source::Script, action(name)?),
        ControlCommand::Release(name) => session.controls.release(Source::Script, action(name)?),
        ControlCommand::Tap(name) => {
            session.controls.latch(action(name)?);
            return Ok(Some(Wait::Until(session.client.tick.after(1))));
        }
    }
    Ok(None)
}

fn get(key: &str, session: &Session) -> Result<String> {
    // Written straight to text, since a JSON value would widen 0.1 to 0.10000000149.
    let value = match key.starts_with(RULE_PREFIX) {
        true => session.client.rules().get(key)?,
        false => serde_json::to_string(&session.settings.get(key)?)?,
    };
    Ok(format!(r#"{{"key":{},"value":{value}}}"#, json!(key)))
}
