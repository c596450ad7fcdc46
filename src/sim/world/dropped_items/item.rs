//! One item on the ground: live in the world, as it is saved, and as a client sees it.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::{Guid, PlayerId, TICKS_PER_SECOND};
use crate::sim::space::RigidBodyId;
use crate::sim::{CollisionSpace, GunAttachments, ItemStack};

/// How long an item lies on the ground, unless the mode says otherwise.
pub const LIFETIME_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;

slotmap::new_key_type! { pub struct DroppedItemId; }

/// How an item came to be on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemDropCause {
    /// The item's owner let go of it.
    Dropped,
    /// The item fell out of a crate or a pocket.
    Spilled,
    Died,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DroppedItemKind {
    Fallen(ItemDropCause),
    /// A grenade whose fuse is burning.
    LiveGrenade,
    /// The item of a loot spawn, which neither expires nor is saved.
    Loot,
}

pub struct DroppedItem {
    pub item: ItemStack,
    pub body: RigidBodyId,
    pub owner: PlayerId,
    /// Ticks until a grenade goes off, or any other item vanishes.
    pub(super) ticks_left: u32,
    pub(super) kind: DroppedItemKind,
    /// The body's velocity after the last step, against which a bounce is measured.
    pub(super) velocity: Vec3,
}

impl DroppedItem {
    pub fn is_loot(&self) -> bool {
        self.kind == DroppedItemKind::Loot
    }

    pub fn is_live_grenade(&self) -> bool {
        self.kind == DroppedItemKind::LiveGrenade
    }

    pub fn position(&self, space: &CollisionSpace) -> Vec3 {
        space.body_pose(self.body).0
    }

    pub(super) fn cause(&self) -> Option<ItemDropCause> {
        match self.kind {
            DroppedItemKind::Fallen(cause) => Some(cause),
            DroppedItemKind::LiveGrenade | DroppedItemKind::Loot => None,
        }
    }

    /// Loot and live grenades have no record of this kind.
    pub(super) fn record(&self, space: &CollisionSpace) -> Option<DroppedItemRecord> {
        let cause = self.cause()?;
        let (position, rotation) = space.body_pose(self.body);
        let Self { owner, ticks_left, .. } = *self;
        let item = self.item.clone();
        Some(DroppedItemRecord { item, position, rotation, ticks_left, owner, cause })
    }

    pub fn state(&self, space: &CollisionSpace) -> DroppedItemState {
        let (position, rotation) = space.body_pose(self.body);
        let ItemStack { guid, count, quality, .. } = self.item;
        DroppedItemState {
            guid,
            count,
            quality,
            attachments: self.item.gun_state().attachments,
            position,
            rotation,
            is_live: self.is_live_grenade(),
            is_death_drop: self.cause() == Some(ItemDropCause::Died),
            is_loot: self.is_loot(),
        }
    }
}

/// An item on the ground, as it is saved.
#[derive(Clone, Debug, PartialEq)]
pub struct DroppedItemRecord {
    pub item: ItemStack,
    pub position: Vec3,
    pub rotation: Quat,
    /// Ticks until the item vanishes. The count runs only while the item's owner is in the game.
    pub ticks_left: u32,
    pub owner: PlayerId,
    pub cause: ItemDropCause,
}

impl DroppedItemRecord {
    /// An item that belongs to nobody, with its whole lifetime ahead.
    pub fn fresh(item: ItemStack, position: Vec3) -> Self {
        Self {
            item,
            position,
            rotation: Quat::IDENTITY,
            ticks_left: LIFETIME_TICKS,
            owner: PlayerId::NOBODY,
            cause: ItemDropCause::Dropped,
        }
    }
}

/// A grenade whose fuse is burning, as it is saved.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveGrenadeRecord {
    pub item: ItemStack,
    pub position: Vec3,
    pub velocity: Vec3,
    pub ticks_left: u32,
    pub owner: PlayerId,
}

/// An item on the ground, as it is replicated to clients.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DroppedItemState {
    pub guid: Guid,
    pub count: u16,
    pub quality: u8,
    pub attachments: GunAttachments,
    /// The position is that of the middle of the item's model.
    pub position: Vec3,
    pub rotation: Quat,
    /// Whether the item is a grenade whose fuse is burning.
    pub is_live: bool,
    pub is_death_drop: bool,
    pub is_loot: bool,
}

impl DroppedItemState {
    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        let position = self.position.lerp(later.position, share);
        Self { position, rotation: self.rotation.slerp(later.rotation, share), ..later }
    }
}
