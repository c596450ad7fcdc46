//! Which gamepad is whose. The first player always has the keyboard, and may have a pad too.

use gilrs::Button;

use super::gamepad_state::{GamepadEvent, GamepadState};
use super::{MenuInput, PlayerInput};
use crate::settings::{InputKey, InputSettings};

/// Seconds after a key in which a pad that is touched is taken to be somebody else's.
const KEYBOARD_HOLD_SECONDS: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalPlayerPadEvent {
    Key {
        player: usize,
        key: InputKey,
        is_down: bool,
    },
    /// The seat may be the next, which is yet to be made.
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

/// What a pad that is nobody's could join.
#[derive(Clone, Copy, Debug)]
pub struct SplitScreenCapacity {
    pub players: usize,
    /// There is room for another, and a game to join.
    pub can_add_player: bool,
}

struct AssignedGamepad<Id> {
    id: Id,
    state: GamepadState,
    player: Option<usize>,
}

pub struct GamepadAssignments<Id> {
    pads: Vec<AssignedGamepad<Id>>,
    /// What the first player last used, if anything.
    first_player_uses_pad: Option<bool>,
    /// Seconds for which the keyboard still counts as being in their hands.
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

    /// The pad that the player in `seat` is using.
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
        capacity: SplitScreenCapacity,
        events: &mut Vec<LocalPlayerPadEvent>,
    ) {
        let place = self.pads.iter().position(|pad| pad.id == id).unwrap_or_else(|| {
            self.pads.push(AssignedGamepad { id, state: GamepadState::default(), player: None });
            self.pads.len() - 1
        });
        if let Some(player) = self.player_to_join(place, event, capacity) {
            // The press that joins does nothing else.
            self.pads[place] =
                AssignedGamepad { id, state: GamepadState::default(), player: Some(player) };
            return events.push(LocalPlayerPadEvent::Joined { player });
        }
        let mut presses = Vec::new();
        self.pads[place].state.apply(event, &mut presses);
        if self.pads[place].state.is_active()
            && self.pads[place].player.is_none_or(|player| player == 0)
        {
            self.assign_to_first_player(place);
        }
        let player = self.pads[place].player;
        events.extend(presses.into_iter().filter_map(|(key, is_down)| {
            Some(LocalPlayerPadEvent::Key { player: player?, key, is_down })
        }));
        if let GamepadEvent::Unplugged = event {
            self.pads.remove(place);
        }
    }

    /// Unless they are using another.
    fn assign_to_first_player(&mut self, place: usize) {
        let is_free = self.keyboard_hold_seconds == 0.0 || self.pads[place].player == Some(0);
        if is_free && self.pad_of(0).is_none_or(|used| used == self.pads[place].id) {
            for pad in self.pads.iter_mut().filter(|pad| pad.player == Some(0)) {
                pad.player = None;
            }
            self.pads[place].player = Some(0);
            self.first_player_uses_pad = Some(true);
        }
    }

    /// Any button takes a seat that is waiting for a pad. Start makes a new one, if the first
    /// player is playing with something else.
    fn player_to_join(
        &self,
        place: usize,
        event: GamepadEvent,
        capacity: SplitScreenCapacity,
    ) -> Option<usize> {
        let (GamepadEvent::Button(button, true), pad) = (event, &self.pads[place]) else {
            return None;
        };
        let is_spare = pad.player.is_none_or(|player| self.pad_of(player).is_none());
        let waiting = (1..capacity.players).find(|&player| self.pad_of(player).is_none());
        let adds = button == Button::Start
            && capacity.can_add_player
            && self.first_player_uses_pad.is_some()
            && (pad.player.is_none() || self.keyboard_hold_seconds > 0.0);
        waiting.or(adds.then_some(capacity.players)).filter(|_| is_spare)
    }

    pub fn apply_sticks(
        &self,
        player: usize,
        controls: &mut PlayerInput,
        settings: &InputSettings,
    ) {
        let pad = self.pads.iter().find(|pad| pad.player == Some(player));
        pad.map_or(&GamepadState::default(), |pad| &pad.state).apply_sticks(controls, settings);
    }

    /// Of the player in `seat`, or else of any.
    pub fn held_direction(&self, player: Option<usize>) -> Option<MenuInput> {
        self.pads
            .iter()
            .filter(|pad| pad.player.is_some() && pad.player == player.or(pad.player))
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
            SplitScreenCapacity { players, can_add_player: players < 4 },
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
        let capacity = SplitScreenCapacity { players: 2, can_add_player: true };
        assignments.apply(
            'a',
            GamepadEvent::Axis(gilrs::Axis::LeftStickY, 1.0),
            capacity,
            &mut Vec::new(),
        );
        let pushes = [0, 1].map(|player| {
            let mut controls = PlayerInput::default();
            assignments.apply_sticks(
                player,
                &mut controls,
                &crate::settings::Settings::default().input,
            );
            controls.move_stick.y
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
            SplitScreenCapacity { players: 2, can_add_player: true },
            &mut events,
        );
        assert_eq!(events, key(1, InputKey::PadRT, false));
        assert_eq!(
            press(&mut assignments, 'b', Button::North, 2),
            [LocalPlayerPadEvent::Joined { player: 1 }]
        );
    }
}
