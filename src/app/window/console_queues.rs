//! The commands that wait for their turn in the game loop: each local player's, and `--script`'s.

use std::sync::mpsc::Sender;

use anyhow::Result;

use crate::app::game::{Game, LoopControl};
use crate::app::script::{QueuedConsoleCommand, ScriptOutput, ScriptStatus};
use crate::app::{ConsoleScript, print};
use crate::console::MAX_LOCAL_PLAYERS;

/// What one player's keys and menus have asked for. The first player's has the console's lines too.
struct LocalPlayerConsoleQueue {
    sender: Sender<Result<QueuedConsoleCommand>>,
    script: ConsoleScript,
}

pub struct ConsoleQueues {
    /// A failing command in one of these is only reported.
    players: [LocalPlayerConsoleQueue; MAX_LOCAL_PLAYERS],
    /// The script from `--script`, until it ends. A failing line in it ends the game.
    pub script: Option<ConsoleScript>,
    /// The keys of the settings that players' commands have changed, and that are yet to be saved.
    changed_settings: Vec<String>,
}

impl ConsoleQueues {
    pub fn new(script: Option<ConsoleScript>) -> Self {
        let players = std::array::from_fn(|_| {
            let (sender, script) = ConsoleScript::with_sender(None);
            LocalPlayerConsoleQueue { sender, script }
        });
        Self { players, script, changed_settings: Vec::new() }
    }

    pub fn push(&self, seat: usize, command: QueuedConsoleCommand) {
        // The receiver lives in `self`, so this cannot fail.
        self.players[seat].sender.send(Ok(command)).ok();
    }

    pub fn is_awaiting_answer(&self) -> bool {
        self.players.iter().any(|queue| queue.script.is_awaiting_answer())
    }

    pub fn take_changed_settings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.changed_settings)
    }

    /// Runs every command that is ready.
    pub fn run(&mut self, game: &mut Game) -> Result<LoopControl> {
        for seat in 0..MAX_LOCAL_PLAYERS {
            if self.run_player_queue(seat, game) == LoopControl::Stop {
                return Ok(LoopControl::Stop);
            }
        }
        let Some(script) = &mut self.script else { return Ok(LoopControl::Continue) };
        let status = script.run(game, |output| match output {
            ScriptOutput::Text(text) => print(text),
            ScriptOutput::SettingChanged(_) => Ok(()),
        })?;
        match status {
            ScriptStatus::Quit => return Ok(LoopControl::Stop),
            ScriptStatus::Ended => self.script = None,
            ScriptStatus::Waiting => {}
        }
        Ok(LoopControl::Continue)
    }

    fn run_player_queue(&mut self, seat: usize, game: &mut Game) -> LoopControl {
        let script = &mut self.players[seat].script;
        // `seat` in the console must not hand the first player's shortcuts to another for good.
        script.seat = seat;
        let mut printed = Vec::new();
        let status = script.run(game, |output| {
            match output {
                ScriptOutput::Text(text) => printed.push(text),
                ScriptOutput::SettingChanged(key) => self.changed_settings.push(key),
            }
            Ok(())
        });
        for text in &printed {
            game.frontend.ui.console.print(text);
        }
        match status {
            Ok(ScriptStatus::Quit) => return LoopControl::Stop,
            Ok(ScriptStatus::Waiting | ScriptStatus::Ended) => {}
            Err(error) => {
                let seat = seat.min(game.session.players.len() - 1);
                game.frontend.announce(seat, &format!("{error:#}"), &game.session);
            }
        }
        LoopControl::Continue
    }
}
