//! The gun in the hands: its fire timer, magazine and reload.

use serde::{Deserialize, Serialize};

use super::{Button, Command};
use crate::base::{Guid, TICKS_PER_SECOND, ticks_in};
use crate::content::{FireMode, Gun};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    pub gun: Guid,
    pub sight: Option<Guid>,
    /// In the magazine.
    pub ammo: u8,
    /// In the inventory. Rounds move only when a reload ends, so an interrupted one loses none.
    pub reserve: u32,
    /// Ticks until the next shot. It carries its remainder, and is never below −1.
    cooldown: f32,
    /// Ticks until the reload ends; 0 when there is none.
    pub reload_ticks: u32,
}

/// What a gun did in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed<Shot> {
    Fired(Shot),
    BeganReload,
    /// The trigger was pulled with nothing left to load.
    Clicked,
}

impl Weapon {
    pub fn new(gun: Guid, sight: Option<Guid>, ammo: u8, reserve: u32) -> Self {
        Self { gun, sight, ammo, reserve, cooldown: 0.0, reload_ticks: 0 }
    }

    /// `fresh` with this gun's timers, for when something other than the gun itself changed.
    pub fn refreshed(self, fresh: Self) -> Self {
        Self { cooldown: self.cooldown, reload_ticks: self.reload_ticks, ..fresh }
    }

    pub fn is_reloading(&self) -> bool {
        self.reload_ticks > 0
    }

    pub fn step(&mut self, gun: &Gun, command: &Command) -> Option<Deed<()>> {
        let deed = self.act(gun, command);
        match deed {
            Some(Deed::Fired(())) => {
                self.ammo -= 1;
                self.cooldown += 60.0 * TICKS_PER_SECOND as f32 / gun.rounds_per_minute - 1.0;
            }
            _ if self.is_ready() => self.cooldown = 0.0,
            _ => self.cooldown -= 1.0,
        }
        if deed == Some(Deed::BeganReload) {
            self.reload_ticks = ticks_in(gun.reload_seconds);
        }
        deed
    }

    fn is_ready(&self) -> bool {
        /// Rounding in the carried remainder must not cost a whole tick.
        const SLACK: f32 = 1e-3;
        self.cooldown <= SLACK
    }

    fn act(&mut self, gun: &Gun, command: &Command) -> Option<Deed<()>> {
        let room = u32::from(gun.magazine.get().saturating_sub(self.ammo)).min(self.reserve);
        if self.is_reloading() {
            self.reload_ticks -= 1;
            if self.reload_ticks == 0 {
                self.ammo += room as u8;
                self.reserve -= room;
            }
            return None;
        }
        let pulled = command.pressed.has(Button::Fire);
        let squeezed =
            pulled || (gun.fire_mode == FireMode::Auto && command.held.has(Button::Fire));
        if room > 0 && (command.pressed.has(Button::Reload) || (pulled && self.ammo == 0)) {
            Some(Deed::BeganReload)
        } else if self.ammo == 0 {
            pulled.then_some(Deed::Clicked)
        } else {
            (squeezed && self.is_ready()).then_some(Deed::Fired(()))
        }
    }
}
