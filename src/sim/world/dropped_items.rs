//! Dropped items and thrown grenades. Each is a rigid body.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::World;
use crate::base::{Guid, PlayerId, TICK_SECONDS, TICKS_PER_SECOND, seconds_to_ticks, yaw_rotation};
use crate::sim::space::{RigidBodyId, RigidBodyShape};
use crate::sim::{CollisionSpace, GameEvent, GunAttachments, ItemStack, Pawn};

/// One owner may have dropped this many things. Past it, their own oldest goes.
const MAX_DROPPED_PER_OWNER: usize = 512;
/// Past this many loose bodies, things wait in heaps. Network tags run out at about 4,000.
const MAX_DROPPED_ITEMS: usize = 2500;
/// What falls at a death has room of its own on top.
const MAX_DROPPED_ITEMS_WITH_DEATHS: usize = 3000;
const LIFETIME_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;
const SKIRMISH_LIFETIME_TICKS: u32 = 30 * TICKS_PER_SECOND;
const GRENADE_RADIUS: f32 = 0.045;
/// Metres a second. A smaller change of velocity makes no sound.
const MIN_BOUNCE_SPEED: f32 = 2.0;
/// An item is let go on its side, but for this many radians, so that it lands lying.
const DROPPED_ROLL: f32 = 1.3;

slotmap::new_key_type! { pub struct DroppedItemId; }

/// How a thing came to be on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropCause {
    /// Its owner let go of it.
    Dropped,
    /// It fell out of a crate or a pocket.
    Spilled,
    Died,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum DroppedItemKind {
    Fallen(DropCause),
    /// A grenade whose fuse is burning.
    LiveGrenade,
    /// A cache's. It neither expires nor is saved.
    Loot,
}

pub struct DroppedItem {
    pub item: ItemStack,
    pub body: RigidBodyId,
    pub(super) owner: PlayerId,
    /// Until it goes off, or else vanishes.
    pub(super) ticks_left: u32,
    kind: DroppedItemKind,
    velocity: Vec3,
}

impl DroppedItem {
    pub fn is_loot(&self) -> bool {
        self.kind == DroppedItemKind::Loot
    }

    /// Loot and live grenades have none.
    pub(super) fn cause(&self) -> Option<DropCause> {
        if let DroppedItemKind::Fallen(fall) = self.kind { Some(fall) } else { None }
    }

    pub(super) fn record(&self, space: &CollisionSpace) -> Option<DroppedItemRecord> {
        let fall = self.cause()?;
        let (position, rotation) = space.body_pose(self.body);
        let Self { owner, ticks_left, .. } = *self;
        Some(DroppedItemRecord {
            item: self.item.clone(),
            position,
            rotation,
            ticks_left,
            owner,
            cause: fall,
        })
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
            is_live: self.kind == DroppedItemKind::LiveGrenade,
            is_death_drop: self.kind == DroppedItemKind::Fallen(DropCause::Died),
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
    /// Until it vanishes.
    pub ticks_left: u32,
    /// Its clock goes by their time in the game.
    pub owner: PlayerId,
    pub cause: DropCause,
}

impl DroppedItemRecord {
    /// It is nobody's.
    pub fn fresh(item: ItemStack, position: Vec3) -> Self {
        Self {
            item,
            position,
            rotation: Quat::IDENTITY,
            ticks_left: LIFETIME_TICKS,
            owner: PlayerId::NOBODY,
            cause: DropCause::Dropped,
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

/// A loose item, as far as it can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DroppedItemState {
    pub guid: Guid,
    pub count: u16,
    pub quality: u8,
    pub attachments: GunAttachments,
    /// Of the middle of its model.
    pub position: Vec3,
    pub rotation: Quat,
    /// Its fuse is burning.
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

impl World {
    pub fn dropped_item_states(&self) -> impl Iterator<Item = (DroppedItemId, DroppedItemState)> {
        self.dropped_items.iter().map(|(id, loose)| (id, loose.state(&self.space)))
    }

    #[cfg(test)]
    pub fn dropped_stacks(&self) -> impl Iterator<Item = &ItemStack> {
        self.dropped_items.values().map(|loose| &loose.item)
    }

    #[cfg(test)]
    pub fn move_all_dropped_items(&mut self, to: Vec3) {
        for loose in self.dropped_items.values() {
            self.space.move_body(loose.body, to);
        }
    }

    pub fn clear_ground(&mut self) {
        self.changed_heaps.extend(std::mem::take(&mut self.heaps).into_keys());
        for id in self.dropped_items.keys().collect::<Vec<_>>() {
            drop(self.remove_dropped_item(id));
        }
    }

    pub(super) fn drop_from_pawn(
        &mut self,
        from: &Pawn,
        item: ItemStack,
        fall: DropCause,
        at: Vec3,
        velocity: Vec3,
    ) {
        // Across the player's way, so that a long gun does not start in the wall ahead.
        let rotation = self.resting_rotation(&item, from.look().yaw - 90.0);
        let ticks_left =
            if self.match_state.is_some() { SKIRMISH_LIFETIME_TICKS } else { LIFETIME_TICKS };
        let lying = DroppedItemRecord {
            item,
            position: at,
            rotation,
            ticks_left,
            owner: from.id,
            cause: fall,
        };
        self.add_dropped_item(lying, velocity);
    }

    pub(super) fn resting_rotation(&self, item: &ItemStack, yaw: f32) -> Quat {
        let extent = self.extent_of(item);
        let fall = if extent.z < extent.x { Quat::from_rotation_x } else { Quat::from_rotation_z };
        yaw_rotation(yaw) * fall(DROPPED_ROLL)
    }

    pub(super) fn add_loot(&mut self, lying: DroppedItemRecord) -> DroppedItemId {
        self.insert_dropped_item(lying, DroppedItemKind::Loot, Vec3::ZERO)
    }

    fn extent_of(&self, item: &ItemStack) -> Vec3 {
        let def = self.content.item(item.guid);
        let model = def.and_then(|def| self.content.models.get(&def.model));
        def.zip(model)
            .map_or(Vec3::ZERO, |(def, model)| model.bounds.half_extents() * def.resting_scale())
    }

    pub(super) fn has_room_for(&self, fall: DropCause) -> bool {
        self.dropped_items.len()
            < if fall == DropCause::Died {
                MAX_DROPPED_ITEMS_WITH_DEATHS
            } else {
                MAX_DROPPED_ITEMS
            }
    }

    /// One of a missing mod waits out of play.
    pub(super) fn add_dropped_item(&mut self, lying: DroppedItemRecord, velocity: Vec3) {
        if self.content.item(lying.item.guid).is_none() {
            return self.missing_mod_items.push(lying);
        }
        if lying.cause == DropCause::Dropped {
            self.limit_drops_of(lying.owner);
        }
        if self.has_room_for(lying.cause) {
            let kind = DroppedItemKind::Fallen(lying.cause);
            self.insert_dropped_item(lying, kind, velocity);
        } else {
            self.add_to_heap(lying);
        }
    }

    fn limit_drops_of(&mut self, owner: PlayerId) {
        let own = || {
            let all = self.dropped_items.iter();
            all.filter(|(_, it)| it.owner == owner && it.cause() == Some(DropCause::Dropped))
        };
        if own().count() >= MAX_DROPPED_PER_OWNER
            && let Some((oldest, _)) = own().min_by_key(|(_, it)| it.ticks_left)
        {
            self.remove_dropped_item(oldest);
        }
    }

    fn insert_dropped_item(
        &mut self,
        lying: DroppedItemRecord,
        kind: DroppedItemKind,
        velocity: Vec3,
    ) -> DroppedItemId {
        let DroppedItemRecord { item, position, rotation, ticks_left, owner, .. } = lying;
        let shape = RigidBodyShape::Cuboid { extent: self.extent_of(&item) };
        let body = self.space.add_body(shape, position, rotation, velocity);
        self.dropped_items.insert(DroppedItem { item, body, owner, ticks_left, kind, velocity })
    }

    /// All but live grenades and loot.
    pub(super) fn dropped_item_records(&self) -> impl Iterator<Item = DroppedItemRecord> {
        self.dropped_items.values().filter_map(|it| it.record(&self.space))
    }

    pub(super) fn throw_grenade(&mut self, pawn: &Pawn) {
        let Ok(item) = self.change_kit(pawn.id, |kit, _| kit.take_held(1)) else { return };
        let Some(grenade) = self.content.item(item.guid).and_then(|it| it.grenade.as_ref()) else {
            return;
        };
        let ray = self.aim_of(pawn).crosshair();
        let velocity = ray.direction * grenade.throw_speed + pawn.motion.velocity;
        let owner = pawn.id;
        let ticks_left = seconds_to_ticks(grenade.fuse_seconds);
        self.add_grenade(LiveGrenadeRecord {
            item,
            position: ray.origin,
            velocity,
            ticks_left,
            owner,
        });
    }

    pub(super) fn add_grenade(&mut self, grenade: LiveGrenadeRecord) {
        let LiveGrenadeRecord { item, position, velocity, ticks_left, owner } = grenade;
        let shape = RigidBodyShape::Ball { radius: GRENADE_RADIUS };
        let body = self.space.add_body(shape, position, Quat::IDENTITY, velocity);
        self.dropped_items.insert(DroppedItem {
            item,
            body,
            owner,
            ticks_left,
            kind: DroppedItemKind::LiveGrenade,
            velocity,
        });
    }

    pub(super) fn live_grenades(&self) -> impl Iterator<Item = LiveGrenadeRecord> {
        self.dropped_items.values().filter(|it| it.kind == DroppedItemKind::LiveGrenade).map(|it| {
            LiveGrenadeRecord {
                item: it.item.clone(),
                position: self.space.body_pose(it.body).0,
                velocity: it.velocity,
                ticks_left: it.ticks_left,
                owner: it.owner,
            }
        })
    }

    pub(super) fn remove_dropped_item(&mut self, id: DroppedItemId) -> Option<DroppedItem> {
        self.on_loot_removed(id);
        self.dropped_items.remove(id).inspect(|loose| self.space.remove_body(loose.body))
    }

    pub(super) fn step_dropped_items(&mut self) {
        self.space.step_bodies(self.dropped_items.values().map(|loose| loose.body));
        let pull = Vec3::NEG_Y * self.space.layout.map.gravity * TICK_SECONDS;
        for loose in self.dropped_items.values_mut() {
            let at = self.space.body_pose(loose.body).0;
            let velocity = self.space.body_velocity(loose.body);
            let speed = velocity.distance(std::mem::replace(&mut loose.velocity, velocity) + pull);
            if speed > MIN_BOUNCE_SPEED && !loose.is_loot() && self.space.water_depth(at) == 0.0 {
                self.events.push(GameEvent::Bounced { by: loose.owner, at, speed });
            }
            if loose.kind == DroppedItemKind::LiveGrenade {
                loose.ticks_left = loose.ticks_left.saturating_sub(1);
            }
        }
        let is_due = |(_, it): &(DroppedItemId, &DroppedItem)| {
            it.kind == DroppedItemKind::LiveGrenade && it.ticks_left == 0
        };
        while let Some((id, _)) = self.dropped_items.iter().find(is_due) {
            self.detonate(id);
        }
    }

    fn detonate(&mut self, id: DroppedItemId) -> Option<()> {
        let at = self.space.body_pose(self.dropped_items[id].body).0;
        let loose = self.remove_dropped_item(id)?;
        let content = self.content.clone();
        let grenade = content.item(loose.item.guid)?.grenade.as_ref()?;
        self.explode(loose.owner, at, grenade.radius, grenade);
        Some(())
    }
}
