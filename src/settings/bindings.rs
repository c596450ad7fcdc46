//! Which keys and buttons do what.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use strum::{EnumCount, IntoStaticStr, VariantArray, VariantNames};

use super::InputKey;
use crate::base::text;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", prefix = "bindings.")]
pub enum BindableAction {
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
    ZoomIn,
    ZoomOut,
    ZeroUp,
    ZeroDown,
    ClickUp,
    ClickDown,
    ClickLeft,
    ClickRight,
    Palette,
    Lamp,
    RangeCard,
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
    #[strum(serialize = "slot_7")]
    Slot7,
    #[strum(serialize = "slot_8")]
    Slot8,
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
    KeepRecording,
    Inspector,
    CameraFly,
    CameraTrack,
    CameraLock,
    CameraFocus,
    CameraSmooth,
    CameraWorkzone,
    CameraStats,
}

impl BindableAction {
    /// Each takes up the item in its slot of the hotbar. With none there, it does what its name says.
    pub const HOTBAR: [Self; 8] = [
        Self::Guns,
        Self::MeleeWeapons,
        Self::Grenades,
        Self::Supplies,
        Self::Holster,
        Self::Pieces,
        Self::Slot7,
        Self::Slot8,
    ];

    pub fn hotbar_slot(self) -> Option<usize> {
        Self::HOTBAR.iter().position(|action| *action == self)
    }

    pub fn setting_key(self) -> &'static str {
        self.into()
    }

    /// The admin's tools answer to a key only with Shift held, so that no stray press takes the view away.
    pub fn needs_shift(self) -> bool {
        self as usize >= Self::CameraFly as usize
    }

    /// An action that would interrupt play gives way to any other that its key is bound to.
    pub fn yields_shared_key(self) -> bool {
        matches!(self, Self::KeepRecording | Self::Inspector)
    }

    /// An action of the sight takes its key from any other while the player aims, and otherwise gives it up.
    pub fn works_the_sight(self) -> bool {
        (Self::ZoomIn as usize..=Self::RangeCard as usize).contains(&(self as usize))
    }

    fn default_keys(self) -> &'static [InputKey] {
        use InputKey::*;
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
            Self::ZoomIn => &[WheelUp, Equal, PadRB],
            Self::ZoomOut => &[WheelDown, Minus, PadLBRB],
            Self::ZeroUp => &[PageUp, PadUp],
            Self::ZeroDown => &[PageDown, PadDown],
            Self::ClickUp => &[ArrowUp, PadLBUp],
            Self::ClickDown => &[ArrowDown, PadLBDown],
            Self::ClickLeft => &[ArrowLeft, PadLBX],
            Self::ClickRight => &[ArrowRight, PadLBY],
            Self::Palette => &[Slash, PadLBRS],
            Self::Lamp => &[Period, CapsLock, PadY],
            Self::RangeCard => &[Comma, PadBack],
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
            Self::Slot7 => &[Digit7],
            Self::Slot8 => &[Digit8],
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
            Self::KeepRecording => &[End],
            Self::Inspector => &[Home],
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

/// A binding has two slots for keys and mouse buttons, and then one for a gamepad's button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeyBinding(pub [Option<InputKey>; 3]);

impl KeyBinding {
    pub const PAD_SLOT: usize = 2;

    fn from_keys(keys: impl IntoIterator<Item = InputKey>) -> Result<Self> {
        let mut binding = Self::default();
        for key in keys {
            ensure!(!key.opens_menu(), "`{key}` always opens the menu, and cannot be bound");
            let (desk, pad) = binding.0.split_at_mut(Self::PAD_SLOT);
            let slots = if key.is_gamepad() { pad } else { desk };
            let free = slots
                .iter_mut()
                .find(|slot| slot.is_none_or(|other| other == key))
                .context("a binding holds two keys or mouse buttons, and one gamepad button")?;
            *free = Some(key);
        }
        Ok(binding)
    }

    pub fn keys(self) -> impl Iterator<Item = InputKey> {
        self.0.into_iter().flatten()
    }
}

/// Any punctuation may stand between the names, so a TOML array reads as meant.
impl FromStr for KeyBinding {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        let names = list.split(|letter: char| !letter.is_alphanumeric());
        let keys = names
            .filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("none"))
            .map(parse_key);
        Self::from_keys(keys.collect::<Result<Vec<InputKey>>>()?)
    }
}

/// A bare letter or digit is what people write first, so that is taken too.
fn parse_key(name: &str) -> Result<InputKey> {
    let found = ["", "Key", "Digit"].iter().find_map(|kind| format!("{kind}{name}").parse().ok());
    found.ok_or_else(|| text::unknown("key", name, <InputKey as VariantNames>::VARIANTS))
}

impl fmt::Display for KeyBinding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<String> = self.keys().map(|key| key.to_string()).collect();
        if names.is_empty() { "none".fmt(out) } else { names.join(",").fmt(out) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyBindings([KeyBinding; BindableAction::COUNT]);

impl KeyBindings {
    /// Lists the actions that `key` is bound to.
    pub fn actions_for(&self, key: InputKey) -> impl Iterator<Item = BindableAction> + '_ {
        BindableAction::VARIANTS
            .iter()
            .copied()
            .filter(move |action| self[*action].0.contains(&Some(key)))
    }

    /// Lists what a key does, with the sight raised or lowered. A sight's default key gives way to
    /// an action that the player chose that key for, so that one who walks with the arrows still can.
    pub fn active_actions(
        &self,
        key: InputKey,
        is_sighting: bool,
    ) -> impl Iterator<Item = BindableAction> + '_ {
        let is_chosen = |action: BindableAction| !action.default_keys().contains(&key);
        let chosen = |for_sight: bool| {
            self.actions_for(key).any(|it| it.works_the_sight() == for_sight && is_chosen(it))
        };
        let prefers_sight = is_sighting && (chosen(true) || !chosen(false));
        let suits = move |action: BindableAction| action.works_the_sight() == prefers_sight;
        let has_suited = self.actions_for(key).any(suits);
        self.actions_for(key).filter(move |action| suits(*action) || !has_suited)
    }

    /// Lists the other actions that a key of `action` does at the same time, or in its place.
    pub fn rivals(
        &self,
        action: BindableAction,
        key: InputKey,
    ) -> impl Iterator<Item = BindableAction> + '_ {
        self.active_actions(key, action.works_the_sight()).filter(move |other| *other != action)
    }
}

impl Default for KeyBindings {
    fn default() -> Self {
        let keys = |index: usize| BindableAction::VARIANTS[index].default_keys().iter().copied();
        Self(std::array::from_fn(|index| KeyBinding::from_keys(keys(index)).unwrap_or_default()))
    }
}

impl Index<BindableAction> for KeyBindings {
    type Output = KeyBinding;

    fn index(&self, action: BindableAction) -> &KeyBinding {
        &self.0[action as usize]
    }
}

impl IndexMut<BindableAction> for KeyBindings {
    fn index_mut(&mut self, action: BindableAction) -> &mut KeyBinding {
        &mut self.0[action as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_everything_has_a_key_and_nothing_conflicts() {
        let bindings = KeyBindings::default();
        for &action in BindableAction::VARIANTS {
            assert!(bindings[action].0[0].is_some(), "{action:?}");
            let is_alone = |key| bindings.rivals(action, key).next().is_none();
            assert!(bindings[action].keys().all(is_alone), "{action:?}");
        }
    }

    #[test]
    fn a_key_that_the_player_chose_beats_a_sight_s_default_one_even_while_aiming() {
        use BindableAction::*;
        let mut bindings = KeyBindings::default();
        bindings[Forward] = "ArrowUp".parse().unwrap();
        bindings[ZeroUp] = "KeyR".parse().unwrap();
        let does = |key, is_sighting| bindings.active_actions(key, is_sighting).collect::<Vec<_>>();
        assert_eq!(does(InputKey::ArrowUp, true), [Forward, PitchDown]);
        assert_eq!([does(InputKey::KeyR, true), does(InputKey::KeyR, false)], [[ZeroUp], [Reload]]);
        assert_eq!(
            [does(InputKey::WheelUp, true), does(InputKey::WheelUp, false)],
            [[ZoomIn], [PreviousItem]]
        );
        assert!(bindings.rivals(ClickUp, InputKey::ArrowUp).any(|it| it == Forward));
    }

    #[test]
    fn a_binding_reads_as_meant_however_it_is_written() {
        for list in ["KeyC,Digit1,PadB", "padb c 1", r#"["KeyC", "PadB", "digit1", "c"]"#] {
            assert_eq!(list.parse::<KeyBinding>().unwrap().to_string(), "KeyC,Digit1,PadB");
        }
        assert_eq!("None".parse::<KeyBinding>().unwrap(), KeyBinding::default());
        for list in ["a b c", "PadA PadB", "Escape", "Spce"] {
            assert!(list.parse::<KeyBinding>().is_err(), "{list}");
        }
    }
}
