//! Item stacks, and the state that a gun keeps in one.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::base::Guid;
use crate::content::ItemDef;

pub const MAX_QUALITY: u8 = 100;
const NO_ATTACHMENT: [u8; 16] = [0; 16];

/// A stack of one kind of item.
///
/// Its `state` goes with it everywhere. A gun's is a `GunState`, and glasses with a vision keep on
/// or off in one byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemStack {
    pub guid: Guid,
    pub count: u16,
    /// Quality runs from 0 to `MAX_QUALITY`.
    pub quality: u8,
    pub state: Vec<u8>,
}

/// A gun's item state. It is stored as a byte each for `ammo` and `selector`, and then the GUID of
/// each attachment, or zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GunState {
    /// This many rounds are in the magazine.
    pub ammo: u8,
    /// This indexes the gun's fire modes.
    pub selector: u8,
    pub attachments: GunAttachments,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GunAttachments {
    pub sight: Option<Guid>,
    pub bayonet: Option<Guid>,
}

/// A place on a gun that takes an attachment.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum AttachmentMount {
    Sight,
    Bayonet,
}

impl GunAttachments {
    pub fn mount_mut(&mut self, mount: AttachmentMount) -> &mut Option<Guid> {
        match mount {
            AttachmentMount::Sight => &mut self.sight,
            AttachmentMount::Bayonet => &mut self.bayonet,
        }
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
        let guid = |from: usize| {
            let bytes = std::array::from_fn(|at| byte(from + at));
            (bytes != NO_ATTACHMENT).then(|| Guid::from_bytes(bytes))
        };
        let attachments = GunAttachments { sight: guid(2), bayonet: guid(2 + NO_ATTACHMENT.len()) };
        GunState { ammo: byte(0), selector: byte(1), attachments }
    }

    pub fn set_gun_state(&mut self, GunState { ammo, selector, attachments }: GunState) {
        self.state.clear();
        self.state.extend([ammo, selector]);
        for attachment in [attachments.sight, attachments.bayonet] {
            self.state.extend(attachment.map_or(NO_ATTACHMENT, Guid::bytes));
        }
    }
}
