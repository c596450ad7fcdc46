//! Item stacks, and the state that a gun keeps in one.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::SightSetting;

use crate::base::Guid;
use crate::content::{Content, ItemDef, SightDef};

pub const MAX_QUALITY: u8 = 100;
const NO_ATTACHMENT: [u8; 16] = [0; 16];
/// A gun's state always has its sight and its bayonet.
const SHORT_STATE_MOUNTS: usize = 2;
const LAMP_SWITCH_BYTE: usize = 2 + AttachmentMount::ALL.len() * NO_ATTACHMENT.len();

/// A stack of one kind of item.
///
/// Its `state` goes with it everywhere. A gun's is a `GunState`, a sight's is its `SightSetting` once
/// that has been changed, and glasses with a vision keep on or off in one byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemStack {
    pub guid: Guid,
    pub count: u16,
    /// Quality runs from 0 to `MAX_QUALITY`.
    pub quality: u8,
    pub state: Vec<u8>,
}

/// A gun's item state. It is stored as a byte each for `ammo` and `selector`, the GUID of each
/// attachment or zeros, a byte for the lamp's switch, and the sight's setting. All that follows the
/// bayonet is left out while it is as new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GunState {
    /// This many rounds are in the magazine.
    pub ammo: u8,
    /// This indexes the gun's fire modes.
    pub selector: u8,
    pub attachments: GunAttachments,
    pub is_lamp_on: bool,
    /// This is the setting of the fitted sight, or else of the iron sights.
    pub sight_setting: SightSetting,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GunAttachments {
    pub sight: Option<Guid>,
    pub bayonet: Option<Guid>,
    pub suppressor: Option<Guid>,
    pub lamp: Option<Guid>,
    pub sunshade: Option<Guid>,
}

/// A place on a gun that takes an attachment.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum AttachmentMount {
    Sight,
    Bayonet,
    Suppressor,
    Lamp,
    Sunshade,
}

impl AttachmentMount {
    /// A gun's state and the wire have the mounts in this order.
    pub const ALL: [Self; 5] =
        [Self::Sight, Self::Bayonet, Self::Suppressor, Self::Lamp, Self::Sunshade];

    /// Returns the mount that `item` would go on, on a gun that takes it.
    pub fn of(item: &ItemDef) -> Option<Self> {
        match &item.accessory {
            Some(accessory) if accessory.suppressor.is_some() => Some(Self::Suppressor),
            Some(accessory) if accessory.lamp.is_some() => Some(Self::Lamp),
            Some(_) => Some(Self::Sunshade),
            None if item.sight.is_some() && item.viewer.is_none() => Some(Self::Sight),
            None => item.melee.as_ref().map(|_| Self::Bayonet),
        }
    }
}

impl GunAttachments {
    pub fn mount_mut(&mut self, mount: AttachmentMount) -> &mut Option<Guid> {
        match mount {
            AttachmentMount::Sight => &mut self.sight,
            AttachmentMount::Bayonet => &mut self.bayonet,
            AttachmentMount::Suppressor => &mut self.suppressor,
            AttachmentMount::Lamp => &mut self.lamp,
            AttachmentMount::Sunshade => &mut self.sunshade,
        }
    }

    /// Returns the fitted sight, or if `held` is a viewer, its own.
    pub fn sight_on(self, held: Guid, content: &Content) -> Option<&SightDef> {
        match self.sight {
            Some(sight) => content.sight(sight),
            None => content.item(held).filter(|item| item.viewer.is_some())?.sight.as_ref(),
        }
    }

    pub fn to_array(self) -> [Option<Guid>; 5] {
        [self.sight, self.bayonet, self.suppressor, self.lamp, self.sunshade]
    }

    pub fn from_array([sight, bayonet, suppressor, lamp, sunshade]: [Option<Guid>; 5]) -> Self {
        Self { sight, bayonet, suppressor, lamp, sunshade }
    }
}

impl ItemStack {
    /// Makes one item as it comes from the rack: a gun is loaded, and glasses are switched off.
    pub fn new(def: &ItemDef) -> Self {
        let mut item = Self::plain(def.guid);
        if let Some(gun) = &def.gun {
            item.set_gun_state(GunState { ammo: gun.magazine.get(), ..GunState::default() });
        } else if let Some(garment) = &def.garment {
            item.state.clone_from(&garment.state);
            if garment.vision.is_some() && garment.state.is_empty() {
                item.state.push(0);
            }
        }
        item
    }

    /// Makes one item with no state. Its kind may be unknown to this game.
    pub fn plain(guid: Guid) -> Self {
        Self { guid, count: 1, quality: MAX_QUALITY, state: Vec::new() }
    }

    pub fn can_stack_with(&self, other: &Self) -> bool {
        (self.guid, self.quality, &self.state) == (other.guid, other.quality, &other.state)
    }

    /// Bytes that are missing read as zero.
    pub fn gun_state(&self) -> GunState {
        let byte = |at: usize| self.state.get(at).copied().unwrap_or(0);
        let guid = |mount: usize| {
            let bytes = std::array::from_fn(|at| byte(2 + mount * NO_ATTACHMENT.len() + at));
            (bytes != NO_ATTACHMENT).then(|| Guid::from_bytes(bytes))
        };
        let setting = self.state.get(LAMP_SWITCH_BYTE + 1..).unwrap_or_default();
        GunState {
            ammo: byte(0),
            selector: byte(1),
            attachments: GunAttachments::from_array(std::array::from_fn(guid)),
            is_lamp_on: byte(LAMP_SWITCH_BYTE) != 0,
            sight_setting: SightSetting::from_bytes(setting),
        }
    }

    pub fn set_gun_state(&mut self, gun: GunState) {
        self.state.clear();
        self.state.extend([gun.ammo, gun.selector]);
        let GunAttachments { sight, bayonet, .. } = gun.attachments;
        let short = GunState {
            ammo: gun.ammo,
            selector: gun.selector,
            attachments: GunAttachments { sight, bayonet, ..GunAttachments::default() },
            ..GunState::default()
        };
        let mounts = if gun == short { SHORT_STATE_MOUNTS } else { AttachmentMount::ALL.len() };
        for attachment in gun.attachments.to_array().into_iter().take(mounts) {
            self.state.extend(attachment.map_or(NO_ATTACHMENT, Guid::bytes));
        }
        if gun != short {
            self.state.push(gun.is_lamp_on.into());
            self.state.extend(gun.sight_setting.to_bytes());
        }
    }
}
