//! What each console command does on the player's machine.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::{ConsoleScript, ScriptOutput, ScriptWait, requests};
use crate::app::game::{Game, LoopControl};
use crate::app::session::GameSession;
use crate::app::session::local_player::LocalPlayer;
use crate::app::state::places;
use crate::app::{LoadingStep, state};
use crate::base::{PlayerId, text};
use crate::console::{
    self, AdminCommand, ConsoleCommand, LocalCommand, RULE_PREFIX, ScriptedInputCommand,
};
use crate::input::{ActionHoldSource, InputAction};
use crate::net::PlayerRequest;
use crate::settings::Settings;

impl ConsoleScript {
    /// `line` is the text that `command` was parsed from, if it was.
    pub(super) fn run_command(
        &mut self,
        command: ConsoleCommand,
        line: Option<String>,
        game: &mut Game,
        output: &mut impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<LoopControl> {
        let seat = self.seat;
        let session = &mut game.session;
        let mut printed = None;
        match command {
            ConsoleCommand::Admin(command) => {
                let line = line.context("an admin's command must reach the server as a line")?;
                let loads_map = matches!(command, AdminCommand::Mode { .. });
                self.send_as_admin(PlayerRequest::ConsoleLine(line), loads_map, game)?;
            }
            ConsoleCommand::Gameplay(command) => {
                let client = &find_player(&mut session.players, seat)?.client;
                let request = requests::request(command, client)?;
                self.send_request(request, session)?;
            }
            ConsoleCommand::Input(command) => {
                let player = find_player(&mut session.players, seat)?;
                self.wait = apply_input(&command, player, &session.settings)?;
            }
            ConsoleCommand::Camera(command) => {
                let player = find_player(&mut session.players, seat)?;
                printed = player.run_camera_command(&command, &session.settings)?;
            }
            ConsoleCommand::Frontend(command) => {
                // A script sees the newest tick, wherever between two ticks the frame happens to be.
                game.animate(1.0);
                printed = game.frontend.run_command(&command, seat, &game.session)?;
            }
            ConsoleCommand::Local(command) => {
                printed = self.run_local_command(command, game, output)?
            }
            ConsoleCommand::Get { key } => printed = Some(setting_or_rule_json(&key, session)?),
            ConsoleCommand::Wait { ticks } => {
                let now = find_player(&mut session.players, seat)?.client.tick;
                self.wait = Some(ScriptWait::Until(now.after(ticks)));
            }
            ConsoleCommand::Players => {
                printed = Some(state::players(session.client().roster.values())?);
            }
            ConsoleCommand::State => {
                game.animate(1.0);
                let menu = game.frontend.menu_focus(&game.session);
                let player = find_player(&mut game.session.players, seat)?;
                printed = Some(state::json(player, &game.session.settings, menu)?);
            }
            ConsoleCommand::Pieces => {
                let client = &find_player(&mut session.players, seat)?.client;
                let is_ours = |owner: PlayerId| client.is_allied_with(owner);
                printed = Some(state::pieces(client.space.pieces(), &client.content, is_ours)?);
            }
            ConsoleCommand::Help => {
                printed = Some(console::player_help(&session.client().plugin_commands));
            }
            ConsoleCommand::Quit => return Ok(LoopControl::Stop),
        }
        if let Some(text) = printed {
            output(ScriptOutput::Text(text))?;
        }
        Ok(LoopControl::Continue)
    }

    /// Returns what the command prints.
    fn run_local_command(
        &mut self,
        command: LocalCommand,
        game: &mut Game,
        output: &mut impl FnMut(ScriptOutput) -> Result<()>,
    ) -> Result<Option<String>> {
        let session = &mut game.session;
        match command {
            LocalCommand::Character { feature, choice } => {
                self.change_character(&feature, &choice, session)?;
            }
            LocalCommand::Set { key, value } => {
                session.settings.set(&key, &value)?;
                output(ScriptOutput::SettingChanged(key))?;
            }
            LocalCommand::LoadTier(word) => {
                let graphics = game.frontend.tiers.load(&word)?.graphics;
                session.settings.graphics = graphics;
                for key in graphics.keys_to_save() {
                    output(ScriptOutput::SettingChanged(key.to_owned()))?;
                }
            }
            LocalCommand::SaveTier(word) => {
                let path = game.frontend.tiers.save(&word, session.settings.graphics)?;
                return Ok(Some(serde_json::json!({ "file": path.to_string_lossy() }).to_string()));
            }
            LocalCommand::Hitch { seconds } => game.hitch_seconds = Some(seconds),
            LocalCommand::Seat(number) => {
                ensure!(
                    number <= session.wanted_players,
                    "there is no player {number} at this machine; `seats {number}` adds them"
                );
                self.seat = number - 1;
                self.wait = Some(ScriptWait::LocalPlayers);
            }
            LocalCommand::Seats(count) => {
                session.wanted_players = count;
                session.update_player_count();
                self.seat = self.seat.min(count - 1);
                self.wait = Some(ScriptWait::LocalPlayers);
            }
            LocalCommand::StartTiming => {}
            LocalCommand::Settings => {
                let values: BTreeMap<_, _> = session.settings.clone().values().collect();
                return Ok(Some(serde_json::to_string(&values)?));
            }
            LocalCommand::Places => return Ok(Some(places::json(session.client())?)),
        }
        Ok(None)
    }

    /// Sends `request`, and makes the script wait for the server's response.
    pub(super) fn send_request(
        &mut self,
        request: PlayerRequest,
        session: &mut GameSession,
    ) -> Result<()> {
        let client = &mut find_player(&mut session.players, self.seat)?.client;
        self.wait = Some(ScriptWait::Answer(client.send_tracked_request(request)?));
        Ok(())
    }

    pub(super) fn send_as_admin(
        &mut self,
        request: PlayerRequest,
        loads_map: bool,
        game: &mut Game,
    ) -> Result<()> {
        if loads_map && game.session.client().player_state.is_admin {
            game.frontend.show_progress(LoadingStep::GeneratingWorld);
        }
        self.send_request(request, &mut game.session)
    }

    fn change_character(
        &mut self,
        feature: &str,
        choice: &str,
        session: &mut GameSession,
    ) -> Result<()> {
        let player = find_player(&mut session.players, self.seat)?;
        let key = player.character.set_by_key(feature, choice, &player.client.content)?;
        let request = PlayerRequest::Character(player.character.clone());
        let ticket = player.client.send_tracked_request(request)?;
        // As with settings, what the player chooses is saved, and what a script does is not.
        if self.name.is_none() {
            session.identities.profile(self.seat).set(&key, choice)?;
        }
        self.wait = Some(ScriptWait::Answer(ticket));
        Ok(())
    }
}

fn find_player(players: &mut [LocalPlayer], seat: usize) -> Result<&mut LocalPlayer> {
    players.get_mut(seat).context("that player has left; `seat 1` is the first")
}

/// Returns what the script must wait for before it goes on.
fn apply_input(
    command: &ScriptedInputCommand,
    player: &mut LocalPlayer,
    settings: &Settings,
) -> Result<Option<ScriptWait>> {
    let action = |name: &str| text::parse_choice::<InputAction>("action", name);
    match command {
        ScriptedInputCommand::Look(look) => player.controls.face(*look, player.client.pawn()),
        ScriptedInputCommand::Mouse(counts) => player.move_mouse(*counts, settings),
        ScriptedInputCommand::Lift(notches) => player.client.placement.adjustment.raise(*notches),
        ScriptedInputCommand::Press(name) => {
            player.controls.press(ActionHoldSource::Script, action(name)?)
        }
        ScriptedInputCommand::Release(name) => {
            player.controls.release(ActionHoldSource::Script, action(name)?)
        }
        ScriptedInputCommand::Tap(name) => {
            player.controls.latch(action(name)?);
            return Ok(Some(ScriptWait::Until(player.client.tick.after(1))));
        }
    }
    Ok(None)
}

fn setting_or_rule_json(key: &str, session: &GameSession) -> Result<String> {
    // The value is written straight to text, since a JSON value would widen 0.1 to 0.10000000149.
    let value = if key.starts_with(RULE_PREFIX) {
        let client = session.client();
        client.rules().in_force(client.bullets_fly()).get(key)?
    } else {
        serde_json::to_string(&session.settings.get(key)?)?
    };
    Ok(state::key_value(key, &value))
}
