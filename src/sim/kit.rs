//! What a player owns: the inventory, the wardrobe and which gun is in hand.
//!
//! Every change is tried on a copy and kept only if it all fits, so nothing is lost or doubled.

use serde::{Deserialize, Serialize};

use super::inventory::{Inventory, Overflow};
use super::wardrobe::Wardrobe;
use super::{Item, Weapon};
use crate::base::Guid;
use crate::content::{Content, Gun, ItemDef, Slot};

/// The magazines' worth of rounds that come with a gun.
pub const SPARE_MAGAZINES: u32 = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    pub inventory: Inventory,
    pub wardrobe: Wardrobe,
    /// The place in the inventory of the gun in hand.
    held: Option<usize>,
}

/// Why the server said no.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("no room in the inventory: it needs {0} more free places")]
    NoRoom(usize),
    #[error("there is no `{0}` in the inventory; `give {0}` adds one")]
    NotOwned(String),
    #[error("`{item}` is not a {kind}")]
    WrongKind { item: String, kind: String },
    #[error("no gun is in hand; `equip` one first")]
    EmptyHands,
    #[error("`{sight}` does not fit `{gun}`")]
    DoesNotFit { sight: String, gun: String },
    #[error("the gun has no sight on it")]
    NoSight,
    #[error("nothing is worn in the {0} slot")]
    EmptySlot(Slot),
    #[error("the server has no such item")]
    UnknownItem,
    #[error("that place is {0}")]
    BadPlace(String),
    #[error("asked too soon after the last time")]
    TooSoon,
    #[error("only an admin may do that")]
    NotAdmin,
    #[error("{0}")]
    BadCommand(String),
}

fn wrong_kind(item: &ItemDef, kind: &str) -> Refusal {
    Refusal::WrongKind { item: item.id.clone(), kind: kind.to_owned() }
}

impl Kit {
    /// Keeps what `change` did only if it succeeds and the inventory holds the result.
    pub fn transact(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut draft = self.clone();
        change(&mut draft)?;
        if let Some(Overflow(places)) = draft.inventory.overflow() {
            return Err(Refusal::NoRoom(places));
        }
        *self = draft;
        Ok(())
    }

    pub fn held(&self) -> Option<&Item> {
        self.inventory.items().get(self.held?)
    }

    pub fn give(&mut self, content: &Content, item: &ItemDef, count: u16) {
        self.inventory.add(item, u32::from(count));
        if let Some(gun) = &item.gun
            && let Some(rounds) = rounds_of(content, gun)
        {
            self.inventory
                .add(rounds, u32::from(count) * SPARE_MAGAZINES * u32::from(gun.magazine.get()));
        }
    }

    pub fn equip(&mut self, item: Option<&ItemDef>) -> Result<(), Refusal> {
        self.held = match item {
            Some(item) if item.gun.is_none() => return Err(wrong_kind(item, "gun")),
            Some(item) if self.held().is_some_and(|held| held.guid == item.guid) => self.held,
            Some(item) => Some(self.place_of(item)?),
            None => None,
        };
        Ok(())
    }

    /// Swaps the held gun's sight for `sight`. The old one goes to the inventory.
    pub fn attach(&mut self, content: &Content, sight: Option<&ItemDef>) -> Result<(), Refusal> {
        let held = self.held().cloned().ok_or(Refusal::EmptyHands)?;
        let gun = content.item(held.guid).ok_or(Refusal::UnknownItem)?;
        match sight {
            Some(sight) if sight.sight.is_none() => return Err(wrong_kind(sight, "sight")),
            Some(sight) if held.sight() == Some(sight.guid) => return Ok(()),
            Some(sight) if !gun.gun.as_ref().is_some_and(|gun| gun.sights.contains(&sight.id)) => {
                return Err(Refusal::DoesNotFit { sight: sight.id.clone(), gun: gun.id.clone() });
            }
            Some(sight) => drop(self.take(sight)?),
            None if held.sight().is_none() => return Err(Refusal::NoSight),
            None => {}
        }
        if let Some(old) = held.sight().and_then(|guid| content.item(guid)) {
            self.inventory.add(old, 1);
        }
        self.set_held_state(held.ammo(), sight.map(|sight| sight.guid));
        Ok(())
    }

    pub fn wear(&mut self, item: &ItemDef) -> Result<(), Refusal> {
        let slot = item.garment.as_ref().ok_or_else(|| wrong_kind(item, "garment"))?.slot;
        let garment = self.take(item)?;
        if let Some(old) = self.wardrobe.replace(slot, Some(garment)) {
            self.inventory.push(old);
        }
        Ok(())
    }

    pub fn unwear(&mut self, slot: Slot) -> Result<(), Refusal> {
        let old = self.wardrobe.replace(slot, None).ok_or(Refusal::EmptySlot(slot))?;
        self.inventory.push(old);
        Ok(())
    }

    /// The held gun as the step function needs it.
    pub fn weapon(&self, content: &Content) -> Option<Weapon> {
        let held = self.held()?;
        let reserve = self.inventory.count(rounds_of(content, content.gun(held.guid)?)?.guid);
        Some(Weapon::new(held.guid, held.sight(), held.ammo(), reserve))
    }

    /// Records the rounds that the step function fired and loaded.
    pub fn store(&mut self, content: &Content, weapon: &Weapon) {
        self.set_held_state(weapon.ammo, weapon.sight);
        let Some(rounds) = content.gun(weapon.gun).and_then(|gun| rounds_of(content, gun)) else {
            return;
        };
        while self.inventory.count(rounds.guid) > weapon.reserve && self.take(rounds).is_ok() {}
    }

    fn set_held_state(&mut self, ammo: u8, sight: Option<Guid>) {
        if let Some(held) = self.held.and_then(|place| self.inventory.get_mut(place)) {
            held.set_gun_state(ammo, sight);
        }
    }

    fn place_of(&self, item: &ItemDef) -> Result<usize, Refusal> {
        self.inventory.find(item.guid).ok_or_else(|| Refusal::NotOwned(item.id.clone()))
    }

    /// Takes one out of the inventory, and keeps `held` on the same gun.
    fn take(&mut self, item: &ItemDef) -> Result<Item, Refusal> {
        let place = self.place_of(item)?;
        let empties = self.inventory.items()[place].count == 1;
        self.held = match self.held {
            Some(held) if empties && held == place => None,
            Some(held) if empties && held > place => Some(held - 1),
            unchanged => unchanged,
        };
        Ok(self.inventory.take_one(place))
    }
}

pub fn rounds_of<'a>(content: &'a Content, gun: &Gun) -> Option<&'a ItemDef> {
    content.items().find(|item| item.id == gun.rounds)
}
