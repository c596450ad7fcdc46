//! The held gun's state machine: its fire timer, selector, magazine and reload.

use serde::{Deserialize, Serialize};

use super::item::GunState;
use super::{ButtonSet, CommandButton, PlayerCommand, SkillMastery};
use crate::base::{Guid, seconds_to_ticks};
use crate::content::{FireMode, GunDef, SightDef};

const BURST_ROUNDS: u8 = 3;
/// A pull that comes this many ticks too early still fires, so that quick tapping drops no shots.
const EARLY_PULL_TICKS: f32 = 5.0;
/// A turret whose key is held clicks again after this many ticks, and from then on at this interval.
const CLICK_REPEAT_DELAY: u8 = 20;
const CLICK_REPEAT_INTERVAL: u8 = 3;
/// Rounding in the carried remainder must not cost a whole tick.
const SLACK: f32 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldGun {
    pub gun: Guid,
    pub state: GunState,
    /// This many rounds are in the inventory. They move only when a reload ends, so an interrupted
    /// one loses none.
    pub reserve: u32,
    pub trigger: GunTimers,
    /// A turret's key has been held for this many ticks.
    dialling_ticks: u8,
}

/// The timers of a held gun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GunTimers {
    /// The next shot is this many ticks away. The timer carries its remainder, and is never below −1.
    pub cooldown: f32,
    /// The last pull of the trigger still has this many shots coming.
    pub queued_shots: u8,
    /// The reload ends after this many ticks. It is 0 when there is none.
    pub reload_ticks: u32,
    /// A gun that loads singly goes on to the next round.
    pub keeps_loading: bool,
}

/// The fire timer of a gun that was put away, so that drawing it again fires no sooner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HolsteredCooldown {
    gun: Guid,
    ticks: u16,
}

impl HolsteredCooldown {
    pub fn ticked(self) -> Option<Self> {
        Some(Self { ticks: self.ticks.checked_sub(1)?, ..self })
    }

    /// Hands `kept` to `drawn` if it is that gun's, and keeps whichever timer has longer to run.
    pub fn swap(kept: &mut Option<Self>, holstered: Option<&HeldGun>, drawn: Option<&mut HeldGun>) {
        if let Some(drawn) = drawn
            && let Some(own) = kept.take_if(|kept| kept.gun == drawn.gun)
        {
            drawn.trigger.cooldown = own.ticks.into();
        }
        if let Some(holstered) = holstered {
            let ticks = holstered.trigger.cooldown.ceil() as u16;
            if kept.is_none_or(|kept| ticks >= kept.ticks) {
                *kept = Some(Self { gun: holstered.gun, ticks });
            }
        }
    }
}

/// What a gun did in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GunTickEvent {
    Fired,
    BeganReload,
    /// The trigger was pulled with nothing left to load.
    DryFired,
    ChangedFireMode,
}

impl HeldGun {
    pub fn new(gun: Guid, state: GunState, reserve: u32) -> Self {
        Self { gun, state, reserve, trigger: GunTimers::default(), dialling_ticks: 0 }
    }

    pub fn is_reloading(&self) -> bool {
        self.trigger.reload_ticks > 0
    }

    /// Returns the ticks that a reload takes.
    pub fn reload_length(gun: &GunDef, dexterity: SkillMastery) -> u32 {
        seconds_to_ticks(gun.reload_seconds * dexterity.reduces_by(1.0 / 3.0)).max(1)
    }

    pub fn step(
        &mut self,
        gun: &GunDef,
        command: &PlayerCommand,
        dexterity: SkillMastery,
    ) -> Option<GunTickEvent> {
        let action = if self.is_reloading() {
            self.step_reload(gun, command)
        } else {
            self.step_trigger(gun, command)
        };
        if action == Some(GunTickEvent::Fired) {
            self.state.ammo -= 1;
            self.trigger.queued_shots = self.trigger.queued_shots.saturating_sub(1);
            self.trigger.cooldown += gun.ticks_between_shots() - 1.0;
        } else if self.trigger.cooldown <= SLACK {
            self.trigger.cooldown = 0.0;
        } else {
            self.trigger.cooldown -= 1.0;
        }
        if action == Some(GunTickEvent::BeganReload) {
            self.trigger.reload_ticks = Self::reload_length(gun, dexterity);
            self.trigger.keeps_loading = true;
        }
        if self.is_reloading() || self.state.ammo == 0 {
            self.trigger.queued_shots = 0;
        }
        action
    }

    /// Works the sight's rings and turrets, and the lamp's switch. Returns whether anything clicked.
    pub fn step_controls(
        &mut self,
        gun: &GunDef,
        sight: Option<&SightDef>,
        command: &PlayerCommand,
    ) -> bool {
        use CommandButton::{ClickDown, ClickLeft, ClickRight, ClickUp};
        let before = self.state;
        let turrets = [ClickUp, ClickDown, ClickLeft, ClickRight];
        let held: ButtonSet = turrets.into_iter().filter(|it| command.held.has(*it)).collect();
        self.dialling_ticks =
            if held == ButtonSet::default() { 0 } else { self.dialling_ticks + 1 };
        self.state.sight_setting.turn(command.pressed, gun, sight);
        if self.dialling_ticks >= CLICK_REPEAT_DELAY {
            self.dialling_ticks = CLICK_REPEAT_DELAY - CLICK_REPEAT_INTERVAL;
            self.state.sight_setting.turn(held, gun, sight);
        }
        self.state.is_lamp_on ^=
            command.pressed.has(CommandButton::Lamp) && self.state.attachments.lamp.is_some();
        self.state != before
    }

    /// Returns how many rounds a reload would move.
    fn loadable_rounds(&self, gun: &GunDef) -> u8 {
        u32::from(gun.magazine.get().saturating_sub(self.state.ammo)).min(self.reserve) as u8
    }

    fn step_reload(&mut self, gun: &GunDef, command: &PlayerCommand) -> Option<GunTickEvent> {
        self.trigger.keeps_loading &= !command.pressed.has(CommandButton::Fire);
        self.trigger.reload_ticks -= 1;
        if self.is_reloading() {
            return None;
        }
        let rounds = if gun.loads_singly {
            self.loadable_rounds(gun).min(1)
        } else {
            self.loadable_rounds(gun)
        };
        self.state.ammo += rounds;
        self.reserve -= u32::from(rounds);
        (self.trigger.keeps_loading && self.loadable_rounds(gun) > 0)
            .then_some(GunTickEvent::BeganReload)
    }

    fn step_trigger(&mut self, gun: &GunDef, command: &PlayerCommand) -> Option<GunTickEvent> {
        let pulled = command.pressed.has(CommandButton::Fire);
        let is_empty = self.state.ammo == 0;
        if self.loadable_rounds(gun) > 0
            && (command.pressed.has(CommandButton::Reload) || (pulled && is_empty))
        {
            return Some(GunTickEvent::BeganReload);
        }
        if command.pressed.has(CommandButton::FireMode) && gun.fire_modes.len() > 1 {
            let next = (usize::from(self.state.selector) + 1) % gun.fire_modes.len();
            self.state.selector = next as u8;
            self.trigger.queued_shots = 0;
            return Some(GunTickEvent::ChangedFireMode);
        }
        if is_empty {
            return pulled.then_some(GunTickEvent::DryFired);
        }
        let mode = gun.fire_mode(self.state.selector);
        if pulled && self.trigger.queued_shots == 0 && self.trigger.cooldown <= EARLY_PULL_TICKS {
            self.trigger.queued_shots = if mode == FireMode::Burst { BURST_ROUNDS } else { 1 };
        }
        let wants_to_fire = self.trigger.queued_shots > 0
            || (mode == FireMode::Auto && command.held.has(CommandButton::Fire));
        (wants_to_fire && self.trigger.cooldown <= SLACK).then_some(GunTickEvent::Fired)
    }
}
