use serde::{Deserialize, Serialize};

use crate::base::Guid;
use crate::content::ItemDef;

/// Each item, or stack of them, takes one place.
const PLACES: usize = 32;
const BEST_QUALITY: u8 = 100;

/// An item's state belongs to it wherever it goes. A gun keeps the rounds in its magazine in one
/// byte, and then its sight's GUID if it has one. Glasses with a vision keep on or off in one byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub guid: Guid,
    pub count: u16,
    /// From 0 to 100.
    pub quality: u8,
    pub state: Vec<u8>,
}

impl Item {
    /// One, as it comes from the rack: a gun loaded, and glasses switched off.
    pub fn new(def: &ItemDef) -> Self {
        let state = match (&def.gun, &def.garment) {
            (Some(gun), _) => vec![gun.magazine.get()],
            (_, Some(garment)) if garment.vision.is_some() => vec![0],
            _ => Vec::new(),
        };
        Self { guid: def.guid, count: 1, quality: BEST_QUALITY, state }
    }

    pub fn ammo(&self) -> u8 {
        self.state.first().copied().unwrap_or(0)
    }

    pub fn sight(&self) -> Option<Guid> {
        Some(Guid::from_bytes(self.state.get(1..)?.try_into().ok()?))
    }

    pub fn set_gun_state(&mut self, ammo: u8, sight: Option<Guid>) {
        self.state.clear();
        self.state.push(ammo);
        self.state.extend(sight.into_iter().flat_map(Guid::bytes));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory(Vec<Item>);

/// By how many places the inventory is too small.
#[derive(Debug, PartialEq, Eq)]
pub struct Overflow(pub usize);

impl Inventory {
    pub fn items(&self) -> &[Item] {
        &self.0
    }

    pub fn get_mut(&mut self, place: usize) -> Option<&mut Item> {
        self.0.get_mut(place)
    }

    pub fn find(&self, guid: Guid) -> Option<usize> {
        self.0.iter().position(|item| item.guid == guid)
    }

    pub fn count(&self, guid: Guid) -> u32 {
        self.0.iter().filter(|item| item.guid == guid).map(|item| u32::from(item.count)).sum()
    }

    /// Adds new items, filling stacks first. The caller checks `overflow` afterwards.
    pub fn add(&mut self, def: &ItemDef, mut count: u32) {
        let stack = u32::from(def.stack.get());
        for item in self.0.iter_mut().filter(|item| item.guid == def.guid) {
            let added = stack.saturating_sub(u32::from(item.count)).min(count);
            item.count += added as u16;
            count -= added;
        }
        while count > 0 {
            let added = stack.min(count);
            self.0.push(Item { count: added as u16, ..Item::new(def) });
            count -= added;
        }
    }

    /// The caller checks `overflow` afterwards.
    pub fn push(&mut self, item: Item) {
        self.0.push(item);
    }

    pub fn overflow(&self) -> Option<Overflow> {
        (self.0.len() > PLACES).then(|| Overflow(self.0.len() - PLACES))
    }

    /// Takes one item from `place`. If that empties it, later places move down.
    pub fn take_one(&mut self, place: usize) -> Item {
        self.0[place].count -= 1;
        let one = Item { count: 1, ..self.0[place].clone() };
        if self.0[place].count == 0 {
            self.0.remove(place);
        }
        one
    }
}
