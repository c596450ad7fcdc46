//! Assigns gamepads to local players. The first player always has the keyboard, and may have a pad
//! too.

use gilrs::Button;

use super::gamepad_state::{GamepadEvent, GamepadState};
use super::{LocalInputState, MenuInput};
use crate::settings::{InputKey, InputSettings};

/// For this long after a key press, a pad that is touched is taken to be somebody else's.
const KEYBOARD_HOLD_SECONDS: f32 = 3.0;

/// A gamepad event, attributed to a local player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalPlayerPadEvent {
    Key {
        player: usize,
        key: InputKey,
        is_down: bool,
    },
    /// The index may be one past the last player, which asks for a new one.
    Joined {
        player: usize,
    },
}

impl LocalPlayerPadEvent {
    pub fn player(self) -> usize {
        let (Self::Key { player, .. } | Self::Joined { player }) = self;
        player
    }
}

/// The local players that an unassigned pad could join.
#[derive(Clone, Copy, Debug)]
pub struct LocalPlayerSlots {
    pub players: usize,
    /// A game is running, and it has room for another local player.
    pub can_add_player: bool,
}

struct AssignedGamepad<Id> {
    id: Id,
    state: GamepadState,
    player: Option<usize>,
}

pub struct GamepadAssignments<Id> {
    pads: Vec<AssignedGamepad<Id>>,
    /// This is `None` until the first player has used any device.
    first_player_uses_pad: Option<bool>,
    /// The keyboard still counts as being in the first player's hands for this long.
    keyboard_hold_seconds: f32,
}

impl<Id> Default for GamepadAssignments<Id> {
    fn default() -> Self {
        Self { pads: Vec::new(), first_player_uses_pad: None, keyboard_hold_seconds: 0.0 }
    }
}

impl<Id: Copy + PartialEq> GamepadAssignments<Id> {
    pub fn on_keyboard_input(&mut self) {
        self.first_player_uses_pad = Some(false);
        self.keyboard_hold_seconds = KEYBOARD_HOLD_SECONDS;
    }

    pub fn update(&mut self, seconds: f32) {
        self.keyboard_hold_seconds = (self.keyboard_hold_seconds - seconds).max(0.0);
    }

    /// Returns the pad that `player` is using.
    pub fn pad_of(&self, player: usize) -> Option<Id> {
        let pad = self.pads.iter().find(|pad| pad.player == Some(player))?;
        (player > 0 || self.first_player_uses_pad == Some(true)).then_some(pad.id)
    }

    /// Frees the pads of players who have left.
    pub fn retain_players(&mut self, players: usize) {
        for pad in &mut self.pads {
            pad.player.take_if(|player| *player >= players);
        }
    }

    pub(super) fn apply(
        &mut self,
        id: Id,
        event: GamepadEvent,
        capacity: LocalPlayerSlots,
        events: &mut Vec<LocalPlayerPadEvent>,
    ) {
        let index = self.pads.iter().position(|pad| pad.id == id).unwrap_or_else(|| {
            self.pads.push(AssignedGamepad { id, state: GamepadState::default(), player: None });
            self.pads.len() - 1
        });
        if let Some(player) = self.player_to_join(index, event, capacity) {
            // The press that joins does nothing else.
            self.pads[index] =
                AssignedGamepad { id, state: GamepadState::default(), player: Some(player) };
            events.push(LocalPlayerPadEvent::Joined { player });
            return;
        }
        let mut presses = Vec::new();
        self.pads[index].state.apply(event, &mut presses);
        if self.pads[index].state.is_active()
            && self.pads[index].player.is_none_or(|player| player == 0)
        {
            self.assign_to_first_player(index);
        }
        if let Some(player) = self.pads[index].player {
            for (key, is_down) in presses {
                events.push(LocalPlayerPadEvent::Key { player, key, is_down });
            }
        }
        if let GamepadEvent::Unplugged = event {
            self.pads.remove(index);
        }
    }

    /// Does nothing if the first player is using another device.
    fn assign_to_first_player(&mut self, index: usize) {
        let is_free = self.keyboard_hold_seconds == 0.0 || self.pads[index].player == Some(0);
        if is_free && self.pad_of(0).is_none_or(|used| used == self.pads[index].id) {
            for pad in self.pads.iter_mut().filter(|pad| pad.player == Some(0)) {
                pad.player = None;
            }
            self.pads[index].player = Some(0);
            self.first_player_uses_pad = Some(true);
        }
    }

    /// Any button claims a player who is waiting for a pad. Start adds a player, if the first
    /// player is using another device.
    fn player_to_join(
        &self,
        index: usize,
        event: GamepadEvent,
        capacity: LocalPlayerSlots,
    ) -> Option<usize> {
        let GamepadEvent::Button(button, true) = event else { return None };
        let pad = &self.pads[index];
        if pad.player.is_some_and(|player| self.pad_of(player).is_some()) {
            return None;
        }
        let waiting = (1..capacity.players).find(|&player| self.pad_of(player).is_none());
        let adds_player = button == Button::Start
            && capacity.can_add_player
            && self.first_player_uses_pad.is_some()
            && (pad.player.is_none() || self.keyboard_hold_seconds > 0.0);
        waiting.or(adds_player.then_some(capacity.players))
    }

    pub fn apply_sticks(
        &self,
        player: usize,
        input: &mut LocalInputState,
        settings: &InputSettings,
    ) {
        let pad = self.pads.iter().find(|pad| pad.player == Some(player));
        pad.map_or(&GamepadState::default(), |pad| &pad.state).apply_sticks(input, settings);
    }

    /// Returns the menu direction that `player` holds, or with `None` that any player holds.
    pub fn held_direction(&self, player: Option<usize>) -> Option<MenuInput> {
        self.pads
            .iter()
            .filter(|pad| pad.player.is_some() && (player.is_none() || pad.player == player))
            .find_map(|pad| pad.state.held_direction())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(
        assignments: &mut GamepadAssignments<char>,
        pad: char,
        button: Button,
        players: usize,
    ) -> Vec<LocalPlayerPadEvent> {
        let mut events = Vec::new();
        assignments.apply(
            pad,
            GamepadEvent::Button(button, true),
            LocalPlayerSlots { players, can_add_player: players < 4 },
            &mut events,
        );
        events
    }

    fn key(player: usize, key: InputKey, is_down: bool) -> Vec<LocalPlayerPadEvent> {
        vec![LocalPlayerPadEvent::Key { player, key, is_down }]
    }

    #[test]
    fn a_lone_pad_is_the_first_players_and_start_on_a_second_joins() {
        let mut assignments = GamepadAssignments::default();
        assert_eq!(
            press(&mut assignments, 'a', Button::Start, 1),
            key(0, InputKey::PadStart, true)
        );
        assert_eq!(press(&mut assignments, 'b', Button::South, 1), []);
        assert_eq!(
            press(&mut assignments, 'b', Button::Start, 1),
            [LocalPlayerPadEvent::Joined { player: 1 }]
        );
        assert_eq!(press(&mut assignments, 'b', Button::West, 2), key(1, InputKey::PadX, true));
        assert_eq!(press(&mut assignments, 'a', Button::West, 2), key(0, InputKey::PadX, true));
    }

    #[test]
    fn a_pad_joins_a_player_who_is_on_the_keyboard_and_each_stick_moves_its_own_player() {
        let mut assignments = GamepadAssignments::default();
        assignments.on_keyboard_input();
        assert_eq!(press(&mut assignments, 'a', Button::South, 1), []);
        assert_eq!(
            press(&mut assignments, 'a', Button::Start, 1),
            [LocalPlayerPadEvent::Joined { player: 1 }]
        );
        let capacity = LocalPlayerSlots { players: 2, can_add_player: true };
        assignments.apply(
            'a',
            GamepadEvent::Axis(gilrs::Axis::LeftStickY, 1.0),
            capacity,
            &mut Vec::new(),
        );
        let pushes = [0, 1].map(|player| {
            let mut input = LocalInputState::default();
            assignments.apply_sticks(
                player,
                &mut input,
                &crate::settings::Settings::default().input,
            );
            input.move_stick.y
        });
        assert_eq!(pushes, [0.0, 1.0]);
    }

    #[test]
    fn a_seat_whose_pad_is_unplugged_lets_go_and_waits_for_any_other() {
        let mut assignments = GamepadAssignments::default();
        let mut events = Vec::new();
        assert_eq!(
            press(&mut assignments, 'a', Button::South, 2),
            [LocalPlayerPadEvent::Joined { player: 1 }]
        );
        press(&mut assignments, 'a', Button::RightTrigger2, 2);
        assignments.apply(
            'a',
            GamepadEvent::Unplugged,
            LocalPlayerSlots { players: 2, can_add_player: true },
            &mut events,
        );
        assert_eq!(events, key(1, InputKey::PadRT, false));
        assert_eq!(
            press(&mut assignments, 'b', Button::North, 2),
            [LocalPlayerPadEvent::Joined { player: 1 }]
        );
    }
}
