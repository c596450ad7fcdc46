use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::base::Guid;
use crate::content::ItemDef;

pub const MAX_QUALITY: u8 = 100;
const NO_ATTACHMENT: [u8; 16] = [0; 16];

/// An item's state belongs to it wherever it goes. A gun's is a `GunState`. Glasses with a vision
/// keep on or off in one byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemStack {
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
    pub attachments: GunAttachments,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GunAttachments {
    pub sight: Option<Guid>,
    pub bayonet: Option<Guid>,
}

/// A place on a gun.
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
    /// One, as it comes from the rack: a gun loaded, and glasses switched off.
    pub fn new(def: &ItemDef) -> Self {
        let mut item = Self::plain(def.guid);
        if let Some(gun) = &def.gun {
            item.set_gun_state(GunState { ammo: gun.magazine.get(), ..GunState::default() });
        } else if let Some(garment) = &def.garment {
            item.state.clone_from(&garment.state);
            item.state.extend((garment.vision.is_some() && garment.state.is_empty()).then_some(0));
        }
        item
    }

    /// One with no state, which may be of a kind that this game does not know.
    pub fn plain(guid: Guid) -> Self {
        Self { guid, count: 1, quality: MAX_QUALITY, state: Vec::new() }
    }

    /// Whether the two can share a stack.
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
        let guids = [attachments.sight, attachments.bayonet];
        self.state.clear();
        self.state.extend([ammo, selector]);
        self.state.extend(guids.into_iter().flat_map(|it| it.map_or(NO_ATTACHMENT, Guid::bytes)));
    }
}
