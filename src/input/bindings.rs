//! Which key or button does what. Keys are bound by their place on the keyboard, not their letter.

use gilrs::Button as Pad;
use winit::event::MouseButton as Mouse;
use winit::keyboard::KeyCode as Key;

use super::{Action, Controls, Source};
use Binding::{Does, Runs};

/// Something done to the game or the kit, once for each press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// The gun with this index among those that the player owns.
    Gun(usize),
    NextGun,
    Holster,
    NextSight,
    NextGlasses,
    NextTime,
    NextMode,
    NextTier,
    NextScopeMode,
    Guide,
    Profiler,
    Console,
    FreeCursor,
    Fullscreen,
    Screenshot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Binding {
    Does(Action),
    Runs(Shortcut),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Desk {
    Key(Key),
    Mouse(Mouse),
}

/// Q, E, V and F1 to F7 are kept free for leaning, melee and the cameras.
const DESK: &[(Desk, Binding)] = &[
    (Desk::Key(Key::KeyW), Does(Action::Forward)),
    (Desk::Key(Key::KeyS), Does(Action::Back)),
    (Desk::Key(Key::KeyA), Does(Action::Left)),
    (Desk::Key(Key::KeyD), Does(Action::Right)),
    (Desk::Key(Key::Space), Does(Action::Jump)),
    (Desk::Key(Key::ShiftLeft), Does(Action::Sprint)),
    (Desk::Key(Key::KeyC), Does(Action::Crouch)),
    (Desk::Key(Key::ControlLeft), Does(Action::Crouch)),
    (Desk::Key(Key::KeyZ), Does(Action::Prone)),
    (Desk::Mouse(Mouse::Left), Does(Action::Fire)),
    (Desk::Mouse(Mouse::Right), Does(Action::Aim)),
    (Desk::Key(Key::KeyR), Does(Action::Reload)),
    (Desk::Key(Key::KeyF), Does(Action::Use)),
    (Desk::Key(Key::KeyB), Does(Action::HoldBreath)),
    (Desk::Mouse(Mouse::Back), Does(Action::HoldBreath)),
    (Desk::Key(Key::KeyN), Does(Action::Vision)),
    (Desk::Key(Key::Digit1), Runs(Shortcut::Gun(0))),
    (Desk::Key(Key::Digit2), Runs(Shortcut::Gun(1))),
    (Desk::Key(Key::Digit3), Runs(Shortcut::Holster)),
    (Desk::Key(Key::KeyX), Runs(Shortcut::NextSight)),
    (Desk::Key(Key::KeyG), Runs(Shortcut::NextGlasses)),
    (Desk::Key(Key::KeyT), Runs(Shortcut::NextTime)),
    (Desk::Key(Key::KeyH), Runs(Shortcut::Guide)),
    (Desk::Key(Key::F7), Runs(Shortcut::NextMode)),
    (Desk::Key(Key::F8), Runs(Shortcut::NextTier)),
    (Desk::Key(Key::F9), Runs(Shortcut::Profiler)),
    (Desk::Key(Key::F10), Runs(Shortcut::NextScopeMode)),
    (Desk::Key(Key::F11), Runs(Shortcut::Fullscreen)),
    (Desk::Key(Key::F12), Runs(Shortcut::Screenshot)),
    (Desk::Key(Key::Backquote), Runs(Shortcut::Console)),
    (Desk::Key(Key::Escape), Runs(Shortcut::FreeCursor)),
];

const PAD: &[(Pad, Binding)] = &[
    (Pad::South, Does(Action::Jump)),
    (Pad::East, Does(Action::Crouch)),
    (Pad::West, Does(Action::Reload)),
    (Pad::North, Does(Action::Use)),
    (Pad::LeftThumb, Does(Action::Sprint)),
    (Pad::RightThumb, Does(Action::Prone)),
    (Pad::LeftTrigger2, Does(Action::Aim)),
    (Pad::RightTrigger2, Does(Action::Fire)),
    (Pad::LeftTrigger, Does(Action::HoldBreath)),
    (Pad::RightTrigger, Runs(Shortcut::NextGun)),
    (Pad::DPadUp, Does(Action::Vision)),
    (Pad::DPadDown, Runs(Shortcut::NextTime)),
    (Pad::DPadLeft, Runs(Shortcut::NextSight)),
    (Pad::DPadRight, Runs(Shortcut::NextTier)),
    (Pad::Select, Runs(Shortcut::Profiler)),
    (Pad::Start, Runs(Shortcut::Guide)),
];

/// Passes on a key or mouse button going down or up, and returns the shortcut that it set off.
pub fn desk(controls: &mut Controls, input: Desk, down: bool) -> Option<Shortcut> {
    let index = DESK.iter().position(|(bound, _)| *bound == input)?;
    apply(controls, Source::Desk(index), DESK[index].1, down)
}

pub fn pad(controls: &mut Controls, pad: usize, button: Pad, down: bool) -> Option<Shortcut> {
    let (_, binding) = PAD.iter().find(|(bound, _)| *bound == button)?;
    apply(controls, Source::Pad(pad), *binding, down)
}

fn apply(
    controls: &mut Controls,
    source: Source,
    binding: Binding,
    down: bool,
) -> Option<Shortcut> {
    match (binding, down) {
        (Does(action), true) => controls.press(source, action),
        (Does(action), false) => controls.release(source, action),
        (Runs(shortcut), _) => return down.then_some(shortcut),
    }
    None
}
