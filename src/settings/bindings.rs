//! Which keys and buttons do what.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use strum::{EnumCount, IntoStaticStr, VariantArray, VariantNames};

use super::Key;
use crate::base::text;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", prefix = "bindings.")]
pub enum Control {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Sprint,
    Crouch,
    Prone,
    LeanLeft,
    LeanRight,
    Fire,
    Aim,
    HoldBreath,
    Reload,
    FireMode,
    Melee,
    Use,
    Inventory,
    Drop,
    Vision,
    Perspective,
    RollLeft,
    RollRight,
    PitchUp,
    PitchDown,
    Guns,
    MeleeWeapons,
    Grenades,
    Supplies,
    Holster,
    Pieces,
    NextItem,
    PreviousItem,
    NextSight,
    Bayonet,
    NextGlasses,
    Scores,
    Chat,
    Map,
    Crafting,
    Skills,
    NextTime,
    NextTier,
    NextScopeMode,
    Guide,
    Console,
    Fullscreen,
    Screenshot,
    Profiler,
    Freeze,
    NextView,
    PreviousView,
    Capture,
    CameraFly,
    CameraTrack,
    CameraLock,
    CameraFocus,
    CameraSmooth,
    CameraWorkzone,
    CameraStats,
}

impl Control {
    /// The key of its setting.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// The admin's tools answer to a key only with Shift held, so that no stray press takes the view away.
    pub fn needs_shift(self) -> bool {
        self as usize >= Self::CameraFly as usize
    }

    fn default_keys(self) -> &'static [Key] {
        use Key::*;
        match self {
            Self::Forward => &[KeyW],
            Self::Back => &[KeyS],
            Self::Left => &[KeyA],
            Self::Right => &[KeyD],
            Self::Jump => &[Space, PadA],
            Self::Sprint => &[ShiftLeft, PadLS],
            Self::Crouch => &[KeyC, ControlLeft, PadB],
            Self::Prone => &[KeyZ, PadLBB],
            Self::LeanLeft => &[KeyQ, PadLeft],
            Self::LeanRight => &[KeyE, PadRight],
            Self::Fire => &[MouseLeft, PadRT],
            Self::Aim => &[MouseRight, PadLT],
            Self::HoldBreath => &[KeyB, MouseBack, PadLB],
            Self::Reload => &[KeyR, PadX],
            Self::FireMode => &[KeyY, MouseMiddle, PadDown],
            Self::Melee => &[KeyV, MouseForward, PadRS],
            Self::Use => &[KeyF, PadY],
            Self::Inventory => &[KeyI, PadBack],
            Self::Drop => &[KeyG, PadLBY],
            Self::Vision => &[KeyN, PadUp],
            Self::Perspective => &[KeyL, PadLBA],
            Self::RollLeft => &[ArrowLeft],
            Self::RollRight => &[ArrowRight],
            Self::PitchUp => &[ArrowDown],
            Self::PitchDown => &[ArrowUp],
            Self::Guns => &[Digit1],
            Self::MeleeWeapons => &[Digit2],
            Self::Grenades => &[Digit3],
            Self::Supplies => &[Digit4],
            Self::Holster => &[Digit5],
            Self::Pieces => &[Digit6],
            Self::NextItem => &[WheelDown, PadRB],
            Self::PreviousItem => &[WheelUp, PadLBRB],
            Self::NextSight => &[KeyX, PadLBX],
            Self::Bayonet => &[KeyU, PadLBRS],
            Self::NextGlasses => &[KeyJ, PadLBUp],
            Self::Scores => &[Tab, PadLBBack],
            Self::Chat => &[Enter],
            Self::Map => &[KeyM],
            Self::Crafting => &[KeyO],
            Self::Skills => &[KeyP],
            Self::NextTime => &[KeyT, PadLBDown],
            Self::NextTier => &[F8],
            Self::NextScopeMode => &[F10],
            Self::Guide => &[KeyH],
            Self::Console => &[Backquote],
            Self::Fullscreen => &[F11],
            Self::Screenshot => &[F12],
            Self::Profiler => &[F9, PadLBLS],
            Self::Freeze => &[Backslash],
            Self::NextView => &[BracketRight],
            Self::PreviousView => &[BracketLeft],
            Self::Capture => &[KeyK],
            Self::CameraFly => &[F1],
            Self::CameraTrack => &[F2],
            Self::CameraLock => &[F3],
            Self::CameraFocus => &[F4],
            Self::CameraSmooth => &[F5],
            Self::CameraWorkzone => &[F6],
            Self::CameraStats => &[F7],
        }
    }
}

/// Two slots for keys and mouse buttons, and then one for a gamepad's button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Binding(pub [Option<Key>; 3]);

impl Binding {
    pub const PAD_SLOT: usize = 2;

    fn of(keys: impl IntoIterator<Item = Key>) -> Result<Self> {
        let mut binding = Self::default();
        for key in keys {
            ensure!(!key.opens_menu(), "`{key}` always opens the menu, and cannot be bound");
            let (desk, pad) = binding.0.split_at_mut(Self::PAD_SLOT);
            let slots = if key.is_on_pad() { pad } else { desk };
            let free = slots.iter_mut().find(|slot| slot.is_none_or(|other| other == key));
            *free.context("a binding holds two keys or mouse buttons, and one gamepad button")? =
                Some(key);
        }
        Ok(binding)
    }

    pub fn keys(self) -> impl Iterator<Item = Key> {
        self.0.into_iter().flatten()
    }
}

/// Any punctuation may stand between the names, so a TOML array reads as meant.
impl FromStr for Binding {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        let names = list.split(|letter: char| !letter.is_alphanumeric());
        let keys = names
            .filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("none"))
            .map(key_named);
        Self::of(keys.collect::<Result<Vec<Key>>>()?)
    }
}

/// A bare letter or digit is what people write first, so that is taken too.
fn key_named(name: &str) -> Result<Key> {
    let found = ["", "Key", "Digit"].iter().find_map(|kind| format!("{kind}{name}").parse().ok());
    found.ok_or_else(|| text::unknown("key", name, <Key as VariantNames>::VARIANTS))
}

impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<String> = self.keys().map(|key| key.to_string()).collect();
        if names.is_empty() { "none".fmt(out) } else { names.join(",").fmt(out) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings([Binding; Control::COUNT]);

impl Bindings {
    /// All that `key` is bound to. More than one is a conflict, and they all happen.
    pub fn controls(&self, key: Key) -> impl Iterator<Item = Control> + '_ {
        Control::VARIANTS.iter().copied().filter(move |it| self[*it].0.contains(&Some(key)))
    }
}

impl Default for Bindings {
    fn default() -> Self {
        let keys = |index: usize| Control::VARIANTS[index].default_keys().iter().copied();
        Self(std::array::from_fn(|index| Binding::of(keys(index)).unwrap_or_default()))
    }
}

impl Index<Control> for Bindings {
    type Output = Binding;

    fn index(&self, control: Control) -> &Binding {
        &self.0[control as usize]
    }
}

impl IndexMut<Control> for Bindings {
    fn index_mut(&mut self, control: Control) -> &mut Binding {
        &mut self.0[control as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_everything_has_a_key_and_nothing_conflicts() {
        let bindings = Bindings::default();
        for &control in Control::VARIANTS {
            assert!(bindings[control].0[0].is_some(), "{control:?}");
            assert!(bindings[control].keys().all(|key| bindings.controls(key).eq([control])));
        }
    }

    #[test]
    fn a_binding_reads_as_meant_however_it_is_written() {
        for list in ["KeyC,Digit1,PadB", "padb c 1", r#"["KeyC", "PadB", "digit1", "c"]"#] {
            assert_eq!(list.parse::<Binding>().unwrap().to_string(), "KeyC,Digit1,PadB");
        }
        assert_eq!("None".parse::<Binding>().unwrap(), Binding::default());
        for list in ["a b c", "PadA PadB", "Escape", "Spce"] {
            assert!(list.parse::<Binding>().is_err(), "{list}");
        }
    }
}
