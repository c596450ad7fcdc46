use glam::Vec2;

use super::Action;
use crate::base::{Look, Turn};
use crate::settings::Key;
use crate::sim::{Command, Pawn};

/// Degrees of the mouse that may wait for later ticks, so that a flick or a slow frame is not cut short.
const MOST_STEERING: f32 = 24.0;

/// What holds an action down. Two may hold the same action, and it lasts until both let go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Script,
    Key(Key),
    /// An earlier press, which lasts until the next.
    Toggle,
}

/// One player's hands.
#[derive(Debug)]
pub struct Controls {
    /// The player's own angles, before recoil and sway.
    pub hand: Look,
    /// Right and forward, from −1 to 1.
    pub move_stick: Vec2,
    /// Right and down, from −1 to 1.
    pub look_stick: Vec2,
    /// On a course, where the arrows and the d-pad move too.
    pub is_sidelong: bool,
    /// Aim and sprint then turn a ghost, a step for each press.
    pub is_building: bool,
    /// For an aircraft, and not yet sent.
    steering: Turn,
    held: Vec<(Source, Action)>,
    /// Pressed since the last command, so that a press shorter than a tick still counts.
    latched: Vec<Action>,
    /// A toggled sprint ends when the player stops.
    was_moving: bool,
}

impl Default for Controls {
    fn default() -> Self {
        let move_stick = Vec2::ZERO;
        let look_stick = Vec2::ZERO;
        Self {
            hand: Look::NORTH,
            move_stick,
            look_stick,
            is_sidelong: false,
            is_building: false,
            steering: Turn::ZERO,
            held: Vec::new(),
            latched: Vec::new(),
            was_moving: false,
        }
    }
}

impl Controls {
    pub(super) fn holds(&self, source: Source, action: Action) -> bool {
        self.held.contains(&(source, action))
    }

    pub fn is_down(&self, action: Action) -> bool {
        self.held.iter().any(|(_, held)| *held == action)
    }

    pub fn press(&mut self, source: Source, action: Action) {
        if !self.holds(source, action) {
            self.held.push((source, action));
            self.latch(action);
        }
    }

    /// Holds `action` for the next tick only.
    pub fn latch(&mut self, action: Action) {
        self.latched.push(action);
    }

    /// Forgets any press of `action` since the last command.
    pub fn unlatch(&mut self, action: Action) {
        self.latched.retain(|it| *it != action);
    }

    pub fn release(&mut self, source: Source, action: Action) {
        self.held.retain(|held| *held != (source, action));
    }

    pub fn release_all(&mut self, from: impl Fn(Source) -> bool) {
        self.held.retain(|(source, _)| !from(*source));
    }

    /// Lets go of every key and stick, as when the window loses focus.
    pub fn release_devices(&mut self) {
        self.release_all(|source| matches!(source, Source::Key(_)));
        self.move_stick = Vec2::ZERO;
        self.look_stick = Vec2::ZERO;
    }

    pub fn turn(&mut self, turn: Turn, pawn: &Pawn) {
        if turn != Turn::ZERO {
            self.face(self.hand + pawn.aim.offset + turn, pawn);
        }
    }

    pub fn steer(&mut self, turn: Turn) {
        self.steering = (self.steering + turn).clamp_length_max(MOST_STEERING);
    }

    /// Sets the hand so that the pawn, with its recoil, faces `look` or as near as its stance allows.
    pub fn face(&mut self, look: Look, pawn: &Pawn) {
        if pawn.vitals.is_alive() {
            self.hand = pawn.limit(look) + -pawn.aim.offset;
        }
    }

    /// The command for the next tick. The client gives it its number.
    pub fn command(&mut self, pawn: &Pawn) -> Command {
        // Recoil past straight up must not leave an angle that the mouse has to wind back.
        let look = self.hand + pawn.aim.offset;
        if pawn.limit(look) != look.limited(f32::MIN..=f32::MAX) {
            self.face(look, pawn);
        }
        let down = || self.held.iter().map(|(_, action)| action).chain(&self.latched).copied();
        let amount = |action: Action| f32::from(down().any(|it| it == action));
        let keys = Vec2::new(
            amount(Action::Right) - amount(Action::Left),
            amount(Action::Forward) - amount(Action::Back),
        );
        let held = down().filter_map(Action::button).collect();
        let pressed = self.latched.drain(..).filter_map(Action::button).collect();
        let movement = keys + self.move_stick;
        if std::mem::replace(&mut self.was_moving, movement != Vec2::ZERO) && !self.was_moving {
            self.release(Source::Toggle, Action::Sprint);
        }
        let steer = (self.steering * Command::STEERING_STEPS).to_array().map(|it| it as i8);
        let command = Command { look: self.hand, movement, steer, held, pressed, ..Command::IDLE };
        self.steering -= command.steering();
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Button;
    use crate::sim::testing::{Bench, holding, tapping};

    #[test]
    fn a_press_shorter_than_a_tick_counts_once_and_two_keys_share_an_action() {
        let mut controls = Controls::default();
        let pawn = Bench::empty().pawn;
        controls.press(Source::Key(Key::Space), Action::Jump);
        controls.release(Source::Key(Key::Space), Action::Jump);
        assert_eq!(
            [controls.command(&pawn), controls.command(&pawn)],
            [tapping(Button::Jump), Command::IDLE]
        );

        for key in [Key::KeyC, Key::PadB] {
            controls.press(Source::Key(key), Action::Crouch);
        }
        controls.command(&pawn);
        controls.release(Source::Key(Key::KeyC), Action::Crouch);
        assert_eq!(controls.command(&pawn), holding(&[Button::Crouch]));
    }
}
