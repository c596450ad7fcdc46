//! Which gamepad is whose. The first player always has the keyboard, and may have a pad too.

use gilrs::Button;

use super::pad::{PadEvent, PadState};
use super::{Controls, Nav};
use crate::settings::{Input, Key};

/// Seconds after a key in which a pad that is touched is taken to be somebody else's.
const KEYBOARD_GRIP: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadNews {
    Key {
        seat: usize,
        key: Key,
        is_down: bool,
    },
    /// The seat may be the next, which is yet to be made.
    Joins {
        seat: usize,
    },
}

impl PadNews {
    pub fn seat(self) -> usize {
        let (Self::Key { seat, .. } | Self::Joins { seat }) = self;
        seat
    }
}

/// What a pad that is nobody's could join.
#[derive(Clone, Copy, Debug)]
pub struct Seating {
    pub seats: usize,
    /// There is room for another, and a game to join.
    pub can_grow: bool,
}

struct Pad<Id> {
    id: Id,
    state: PadState,
    seat: Option<usize>,
}

pub struct Couch<Id> {
    pads: Vec<Pad<Id>>,
    /// What the first player last used, if anything.
    leader_uses_pad: Option<bool>,
    /// Seconds for which the keyboard still counts as being in their hands.
    keyboard_grip: f32,
}

impl<Id> Default for Couch<Id> {
    fn default() -> Self {
        Self { pads: Vec::new(), leader_uses_pad: None, keyboard_grip: 0.0 }
    }
}

impl<Id: Copy + PartialEq> Couch<Id> {
    pub fn yield_to_keyboard(&mut self) {
        self.leader_uses_pad = Some(false);
        self.keyboard_grip = KEYBOARD_GRIP;
    }

    pub fn advance(&mut self, seconds: f32) {
        self.keyboard_grip = (self.keyboard_grip - seconds).max(0.0);
    }

    /// The pad that the player in `seat` is using.
    pub fn pad_of(&self, seat: usize) -> Option<Id> {
        let pad = self.pads.iter().find(|pad| pad.seat == Some(seat))?;
        (seat > 0 || self.leader_uses_pad == Some(true)).then_some(pad.id)
    }

    /// Frees the pads of players who have left.
    pub fn keep_seats(&mut self, seats: usize) {
        for pad in &mut self.pads {
            pad.seat.take_if(|seat| *seat >= seats);
        }
    }

    pub(super) fn apply(
        &mut self,
        id: Id,
        event: PadEvent,
        seating: Seating,
        news: &mut Vec<PadNews>,
    ) {
        let place = self.pads.iter().position(|pad| pad.id == id).unwrap_or_else(|| {
            self.pads.push(Pad { id, state: PadState::default(), seat: None });
            self.pads.len() - 1
        });
        if let Some(seat) = self.seat_to_join(place, event, seating) {
            // The press that joins does nothing else.
            self.pads[place] = Pad { id, state: PadState::default(), seat: Some(seat) };
            return news.push(PadNews::Joins { seat });
        }
        let mut presses = Vec::new();
        self.pads[place].state.apply(event, &mut presses);
        if self.pads[place].state.is_touched() && self.pads[place].seat.is_none_or(|seat| seat == 0)
        {
            self.hand_to_leader(place);
        }
        let seat = self.pads[place].seat;
        news.extend(
            presses
                .into_iter()
                .filter_map(|(key, is_down)| Some(PadNews::Key { seat: seat?, key, is_down })),
        );
        if let PadEvent::Unplugged = event {
            self.pads.remove(place);
        }
    }

    /// Unless they are using another.
    fn hand_to_leader(&mut self, place: usize) {
        let is_free = self.keyboard_grip == 0.0 || self.pads[place].seat == Some(0);
        if is_free && self.pad_of(0).is_none_or(|used| used == self.pads[place].id) {
            for pad in self.pads.iter_mut().filter(|pad| pad.seat == Some(0)) {
                pad.seat = None;
            }
            self.pads[place].seat = Some(0);
            self.leader_uses_pad = Some(true);
        }
    }

    /// Any button takes a seat that is waiting for a pad. Start makes a new one, if the first
    /// player is playing with something else.
    fn seat_to_join(&self, place: usize, event: PadEvent, seating: Seating) -> Option<usize> {
        let (PadEvent::Button(button, true), pad) = (event, &self.pads[place]) else { return None };
        let is_spare = pad.seat.is_none_or(|seat| self.pad_of(seat).is_none());
        let waiting = (1..seating.seats).find(|&seat| self.pad_of(seat).is_none());
        let adds = button == Button::Start
            && seating.can_grow
            && self.leader_uses_pad.is_some()
            && (pad.seat.is_none() || self.keyboard_grip > 0.0);
        waiting.or(adds.then_some(seating.seats)).filter(|_| is_spare)
    }

    pub fn steer(&self, seat: usize, controls: &mut Controls, settings: &Input) {
        let pad = self.pads.iter().find(|pad| pad.seat == Some(seat));
        pad.map_or(&PadState::default(), |pad| &pad.state).steer(controls, settings);
    }

    /// Of the player in `seat`, or else of any.
    pub fn direction(&self, seat: Option<usize>) -> Option<Nav> {
        self.pads
            .iter()
            .filter(|pad| pad.seat.is_some() && pad.seat == seat.or(pad.seat))
            .find_map(|pad| pad.state.direction())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(couch: &mut Couch<char>, pad: char, button: Button, seats: usize) -> Vec<PadNews> {
        let mut news = Vec::new();
        couch.apply(
            pad,
            PadEvent::Button(button, true),
            Seating { seats, can_grow: seats < 4 },
            &mut news,
        );
        news
    }

    fn key(seat: usize, key: Key, is_down: bool) -> Vec<PadNews> {
        vec![PadNews::Key { seat, key, is_down }]
    }

    #[test]
    fn a_lone_pad_is_the_first_players_and_start_on_a_second_joins() {
        let mut couch = Couch::default();
        assert_eq!(press(&mut couch, 'a', Button::Start, 1), key(0, Key::PadStart, true));
        assert_eq!(press(&mut couch, 'b', Button::South, 1), []);
        assert_eq!(press(&mut couch, 'b', Button::Start, 1), [PadNews::Joins { seat: 1 }]);
        assert_eq!(press(&mut couch, 'b', Button::West, 2), key(1, Key::PadX, true));
        assert_eq!(press(&mut couch, 'a', Button::West, 2), key(0, Key::PadX, true));
    }

    #[test]
    fn a_pad_joins_a_player_who_is_on_the_keyboard_and_each_stick_moves_its_own_player() {
        let mut couch = Couch::default();
        couch.yield_to_keyboard();
        assert_eq!(press(&mut couch, 'a', Button::South, 1), []);
        assert_eq!(press(&mut couch, 'a', Button::Start, 1), [PadNews::Joins { seat: 1 }]);
        let seating = Seating { seats: 2, can_grow: true };
        couch.apply('a', PadEvent::Axis(gilrs::Axis::LeftStickY, 1.0), seating, &mut Vec::new());
        let pushes = [0, 1].map(|seat| {
            let mut controls = Controls::default();
            couch.steer(seat, &mut controls, &crate::settings::Settings::default().input);
            controls.move_stick.y
        });
        assert_eq!(pushes, [0.0, 1.0]);
    }

    #[test]
    fn a_seat_whose_pad_is_unplugged_lets_go_and_waits_for_any_other() {
        let mut couch = Couch::default();
        let mut news = Vec::new();
        assert_eq!(press(&mut couch, 'a', Button::South, 2), [PadNews::Joins { seat: 1 }]);
        press(&mut couch, 'a', Button::RightTrigger2, 2);
        couch.apply('a', PadEvent::Unplugged, Seating { seats: 2, can_grow: true }, &mut news);
        assert_eq!(news, key(1, Key::PadRT, false));
        assert_eq!(press(&mut couch, 'b', Button::North, 2), [PadNews::Joins { seat: 1 }]);
    }
}
