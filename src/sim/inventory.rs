use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::base::Guid;
use crate::content::ItemDef;

/// Each item, or stack of them, takes one place.
const PLACES: usize = 32;
const BEST_QUALITY: u8 = 100;
const NO_ATTACHMENT: [u8; 16] = [0; 16];

/// An item's state belongs to it wherever it goes. A gun's is a `GunState`. Glasses with a vision
/// keep on or off in one byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub guid: Guid,
    pub count: u16,
    /// From 0 to 100.
    pub quality: u8,
    pub state: Vec<u8>,
}

/// Stored as a byte each for `ammo` and `selector`, and then the GUID of each attachment, or zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GunState {
    /// In the magazine.
    pub ammo: u8,
    /// A place in the gun's fire modes.
    pub selector: u8,
    pub attachments: Attachments,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachments {
    pub sight: Option<Guid>,
    pub bayonet: Option<Guid>,
}

/// A place on a gun.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Mount {
    Sight,
    Bayonet,
}

impl Attachments {
    pub fn at(&mut self, mount: Mount) -> &mut Option<Guid> {
        match mount {
            Mount::Sight => &mut self.sight,
            Mount::Bayonet => &mut self.bayonet,
        }
    }
}

impl Item {
    /// One, as it comes from the rack: a gun loaded, and glasses switched off.
    pub fn new(def: &ItemDef) -> Self {
        let mut item = Self { guid: def.guid, count: 1, quality: BEST_QUALITY, state: Vec::new() };
        if let Some(gun) = &def.gun {
            item.set_gun_state(GunState { ammo: gun.magazine.get(), ..GunState::default() });
        } else if def.garment.as_ref().is_some_and(|garment| garment.vision.is_some()) {
            item.state.push(0);
        }
        item
    }

    /// Bytes that are missing read as zero.
    pub fn gun_state(&self) -> GunState {
        let byte = |at: usize| self.state.get(at).copied().unwrap_or(0);
        let guid = |from: usize| {
            let bytes = std::array::from_fn(|at| byte(from + at));
            (bytes != NO_ATTACHMENT).then(|| Guid::from_bytes(bytes))
        };
        let attachments = Attachments { sight: guid(2), bayonet: guid(2 + NO_ATTACHMENT.len()) };
        GunState { ammo: byte(0), selector: byte(1), attachments }
    }

    pub fn set_gun_state(&mut self, GunState { ammo, selector, attachments }: GunState) {
        let guids = [attachments.sight, attachments.bayonet];
        self.state.clear();
        self.state.extend([ammo, selector]);
        self.state.extend(guids.into_iter().flat_map(|it| it.map_or(NO_ATTACHMENT, Guid::bytes)));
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

    /// Adds new items. The caller checks `overflow` afterwards.
    pub fn add(&mut self, def: &ItemDef, count: u32) {
        self.stack(def, &Item::new(def), count);
    }

    /// Adds `count` that are `like` one, filling stacks first. The caller checks `overflow` afterwards.
    pub fn stack(&mut self, def: &ItemDef, like: &Item, mut count: u32) {
        let stack = u32::from(def.stack.get());
        let is_alike = |it: &&mut Item| {
            (it.guid, it.quality, &it.state) == (like.guid, like.quality, &like.state)
        };
        for item in self.0.iter_mut().filter(is_alike) {
            let added = stack.saturating_sub(u32::from(item.count)).min(count);
            item.count += added as u16;
            count -= added;
        }
        while count > 0 {
            let added = stack.min(count);
            self.0.push(Item { count: added as u16, ..like.clone() });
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

    /// Takes up to `count` from `place`. If that empties it, later places move down.
    pub fn take(&mut self, place: usize, count: u16) -> Item {
        let stack = &mut self.0[place];
        if count >= stack.count {
            return self.0.remove(place);
        }
        stack.count -= count;
        Item { count, ..stack.clone() }
    }
}
