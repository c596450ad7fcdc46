//! What a player owns: the inventory, the wardrobe and what is in hand.
//!
//! Every change is tried on a copy and kept only if it all fits, so nothing is lost or doubled.

use serde::{Deserialize, Serialize};

use super::inventory::{Inventory, Overflow};
use super::wardrobe::Wardrobe;
use super::{InHand, Item, Mount, Weapon};
use crate::base::Guid;
use crate::content::{Content, Gun, ItemDef, Loadout, Pouch, Slot};

/// The magazines' worth of rounds that come with a gun.
pub const SPARE_MAGAZINES: u32 = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    pub inventory: Inventory,
    pub wardrobe: Wardrobe,
    /// The place in the inventory of what is in hand.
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
    NoGun,
    #[error("there is nothing in hand")]
    NothingHeld,
    #[error("`{attachment}` does not fit `{gun}`")]
    DoesNotFit { attachment: String, gun: String },
    #[error("the gun has no {0} on it")]
    EmptyMount(Mount),
    #[error("the dead cannot do that")]
    Dead,
    #[error("there is no player {0}")]
    UnknownPlayer(String),
    #[error("nothing is worn in the {0} slot")]
    EmptySlot(Slot),
    #[error("the server has no such item")]
    UnknownItem,
    #[error("only a skirmish has loadouts")]
    NoLoadouts,
    #[error("this game has no teams")]
    NoTeams,
    #[error("the other team has too many players already")]
    TeamIsFull,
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
    pub fn transact<T>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut draft = self.clone();
        let result = change(&mut draft)?;
        if let Some(Overflow(places)) = draft.inventory.overflow() {
            return Err(Refusal::NoRoom(places));
        }
        *self = draft;
        Ok(result)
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
            Some(item) if item.usage().is_none() => return Err(wrong_kind(item, "thing to hold")),
            Some(item) if self.held().is_some_and(|held| held.guid == item.guid) => self.held,
            Some(item) => Some(self.place_of(item)?),
            None => None,
        };
        Ok(())
    }

    /// With the first item in hand, what fits it on it, and garments worn.
    pub fn of_loadout(content: &Content, loadout: &Loadout) -> Result<Self, Refusal> {
        let items = || loadout.items.iter().filter_map(|id| content.item_named(id).ok());
        let mut kit = Self::default();
        items().for_each(|item| kit.give(content, item, 1));
        kit.equip(items().next())?;
        for item in items() {
            if item.garment.is_some() {
                kit.wear(item)?;
            } else if kit.mount_for(content, item).is_some() {
                kit.attach(content, item)?;
            }
        }
        Ok(kit)
    }

    /// What can be held, each kind once, by pouch and then in the order that it was got.
    pub fn belt<'a>(&self, content: &'a Content) -> Vec<(Pouch, &'a ItemDef)> {
        let items = self.inventory.items().iter().enumerate();
        let firsts = items.filter(|(place, item)| self.inventory.find(item.guid) == Some(*place));
        let defs = firsts.filter_map(|(_, item)| content.item(item.guid));
        let mut belt: Vec<_> = defs.filter_map(|def| Some((def.usage()?.pouch(), def))).collect();
        belt.sort_by_key(|(pouch, _)| *pouch);
        belt
    }

    /// Where `item` would go on the held gun, if it fits.
    pub fn mount_for(&self, content: &Content, item: &ItemDef) -> Option<Mount> {
        let gun = content.gun(self.held()?.guid)?;
        let mounts = [(Mount::Sight, &gun.sights), (Mount::Bayonet, &gun.bayonets)];
        mounts.into_iter().find(|(_, ids)| ids.contains(&item.id)).map(|(mount, _)| mount)
    }

    pub fn has_attached(&self, item: &ItemDef) -> bool {
        let attachments = self.held().map(|held| held.gun_state().attachments).unwrap_or_default();
        [attachments.sight, attachments.bayonet].contains(&Some(item.guid))
    }

    /// Fits a sight or a bayonet to the held gun. What it replaces goes to the inventory.
    pub fn attach(&mut self, content: &Content, item: &ItemDef) -> Result<(), Refusal> {
        let gun = self.held_gun(content)?;
        if item.sight.is_none() && item.melee.is_none() {
            return Err(wrong_kind(item, "sight or bayonet"));
        }
        let misfit = || Refusal::DoesNotFit { attachment: item.id.clone(), gun: gun.id.clone() };
        let mount = self.mount_for(content, item).ok_or_else(misfit)?;
        if !self.has_attached(item) {
            self.take(self.place_of(item)?, 1);
            self.exchange(content, mount, Some(item.guid));
        }
        Ok(())
    }

    pub fn detach(&mut self, content: &Content, mount: Mount) -> Result<(), Refusal> {
        self.held_gun(content)?;
        self.exchange(content, mount, None).map(drop).ok_or(Refusal::EmptyMount(mount))
    }

    /// Returns what was on the mount, which is now in the inventory.
    fn exchange(&mut self, content: &Content, mount: Mount, new: Option<Guid>) -> Option<Guid> {
        let held = self.inventory.get_mut(self.held?)?;
        let mut state = held.gun_state();
        let old = std::mem::replace(state.attachments.at(mount), new);
        held.set_gun_state(state);
        self.inventory.add(content.item(old?)?, 1);
        old
    }

    fn held_gun<'a>(&self, content: &'a Content) -> Result<&'a ItemDef, Refusal> {
        let held = self.held().and_then(|held| content.item(held.guid));
        held.filter(|item| item.gun.is_some()).ok_or(Refusal::NoGun)
    }

    pub fn wear(&mut self, item: &ItemDef) -> Result<(), Refusal> {
        let slot = item.garment.as_ref().ok_or_else(|| wrong_kind(item, "garment"))?.slot;
        let garment = self.take(self.place_of(item)?, 1);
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

    /// What is held, as the step function needs it.
    pub fn in_hand(&self, content: &Content) -> InHand {
        let Some(held) = self.held() else { return InHand::Nothing };
        match content.gun(held.guid).and_then(|gun| rounds_of(content, gun)) {
            Some(rounds) => InHand::Gun(Weapon::new(
                held.guid,
                held.gun_state(),
                self.inventory.count(rounds.guid),
            )),
            None => InHand::Tool(held.guid),
        }
    }

    /// Records the rounds that the step function fired and loaded.
    pub fn store(&mut self, content: &Content, weapon: &Weapon) {
        let held = self.held.and_then(|place| self.inventory.get_mut(place));
        let Some(held) = held.filter(|held| held.guid == weapon.gun) else { return };
        held.set_gun_state(weapon.state);
        let Some(rounds) = content.gun(weapon.gun).and_then(|gun| rounds_of(content, gun)) else {
            return;
        };
        while let spent @ 1.. = self.inventory.count(rounds.guid).saturating_sub(weapon.reserve)
            && let Some(place) = self.inventory.find(rounds.guid)
        {
            self.take(place, u16::try_from(spent).unwrap_or(u16::MAX));
        }
    }

    /// Takes up to `count` of what is in hand.
    pub fn take_held(&mut self, count: u16) -> Result<Item, Refusal> {
        Ok(self.take(self.held.ok_or(Refusal::NothingHeld)?, count))
    }

    /// Takes a whole stack of `item`: the one in hand, if that is it.
    pub fn take_stack(&mut self, item: &ItemDef) -> Result<Item, Refusal> {
        match self.held() {
            Some(held) if held.guid == item.guid => self.take_held(u16::MAX),
            _ => Ok(self.take(self.place_of(item)?, u16::MAX)),
        }
    }

    /// Empties the inventory, and returns just what was in hand and a stack of its rounds.
    pub fn take_spoils(&mut self, content: &Content) -> Vec<Item> {
        let held = self.held().cloned();
        let rounds = held.as_ref().and_then(|it| rounds_of(content, content.gun(it.guid)?));
        let rounds =
            self.take_all().into_iter().find(|it| rounds.is_some_and(|def| def.guid == it.guid));
        held.into_iter().chain(rounds).collect()
    }

    /// Empties the inventory.
    pub fn take_all(&mut self) -> Vec<Item> {
        self.held = None;
        std::mem::take(&mut self.inventory).items().to_vec()
    }

    fn place_of(&self, item: &ItemDef) -> Result<usize, Refusal> {
        self.inventory.find(item.guid).ok_or_else(|| Refusal::NotOwned(item.id.clone()))
    }

    /// Takes up to `count` from a place, and keeps `held` on the same item.
    fn take(&mut self, place: usize, count: u16) -> Item {
        let empties = self.inventory.items()[place].count <= count;
        self.held = match self.held {
            Some(held) if empties && held == place => None,
            Some(held) if empties && held > place => Some(held - 1),
            unchanged => unchanged,
        };
        self.inventory.take(place, count)
    }
}

pub fn rounds_of<'a>(content: &'a Content, gun: &Gun) -> Option<&'a ItemDef> {
    content.items().find(|item| item.id == gun.rounds)
}
