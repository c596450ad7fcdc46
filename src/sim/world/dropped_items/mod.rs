//! Dropped items, loot and thrown grenades. Each is a rigid body.

mod expiry;
mod heaps;
mod item;

use std::sync::Arc;

pub use expiry::{DeathMarkers, DeathPile};
use glam::{Quat, Vec3};
pub use heaps::ItemHeapKey;
use heaps::ItemHeaps;
use item::DroppedItemKind;
pub use item::{
    DroppedItem, DroppedItemId, DroppedItemRecord, DroppedItemState, ItemDropCause, LIFETIME_TICKS,
    LiveGrenadeRecord,
};
use slotmap::SlotMap;

use crate::base::{PlayerId, TICK_SECONDS, yaw_rotation};
use crate::content::Content;
use crate::sim::building::BuildingPiece;
use crate::sim::space::RigidBodyShape;
use crate::sim::{CollisionSpace, GameEvent, ItemStack, ModeRules, Pawn};

/// One owner may have dropped this many items. Each further drop removes their oldest.
const MAX_DROPPED_PER_OWNER: usize = 512;
/// Past this many rigid bodies, items wait in heaps. Net ids run out at about 4,000.
const MAX_DROPPED_ITEMS: usize = 2500;
/// What falls at a death has room of its own on top.
const MAX_DROPPED_ITEMS_WITH_DEATHS: usize = 3000;
const GRENADE_RADIUS: f32 = 0.045;
/// A bounce is heard only if it changes the velocity by more than this many metres a second.
const MIN_BOUNCE_SPEED: f32 = 2.0;
/// An item is let go rolled by this many radians, nearly on its side, so that it lands lying.
const DROPPED_ROLL: f32 = 1.3;
/// Spilled items leave at these metres a second.
const SPILL_OUTWARD_SPEED: f32 = 2.2;
const SPILL_UPWARD_SPEED: f32 = 3.5;
/// The golden angle spreads any number of items evenly.
const SPILL_DEGREES: f32 = 137.5;
/// An item inside a new piece moves out of it in steps of this many metres.
const RESCUE_STEP: f32 = 0.25;
const MAX_RESCUE_STEPS: u8 = 26;

pub struct DroppedItems {
    content: Arc<Content>,
    /// In a world that is not saved, clocks never stop and items vanish in plain view.
    is_persistent: bool,
    lifetime_ticks: u32,
    items: SlotMap<DroppedItemId, DroppedItem>,
    pub heaps: ItemHeaps,
    /// Items of missing mods wait here, out of play, and are saved again.
    missing_mod_records: Vec<DroppedItemRecord>,
}

impl DroppedItems {
    pub fn new(content: Arc<Content>, mode: &ModeRules) -> Self {
        Self {
            content,
            is_persistent: mode.is_persistent,
            lifetime_ticks: mode.dropped_item_ticks,
            items: SlotMap::with_key(),
            heaps: ItemHeaps::default(),
            missing_mod_records: Vec::new(),
        }
    }

    pub fn get(&self, id: DroppedItemId) -> Option<&DroppedItem> {
        self.items.get(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &DroppedItem> {
        self.items.values()
    }

    pub fn states(
        &self,
        space: &CollisionSpace,
    ) -> impl Iterator<Item = (DroppedItemId, DroppedItemState)> {
        self.items.iter().map(|(id, dropped)| (id, dropped.state(space)))
    }

    pub fn add(&mut self, space: &mut CollisionSpace, record: DroppedItemRecord, velocity: Vec3) {
        if self.content.item(record.item.guid).is_none() {
            return self.missing_mod_records.push(record);
        }
        if record.cause == ItemDropCause::Dropped {
            self.limit_drops_of(space, record.owner);
        }
        if self.has_room_for(record.cause) {
            let kind = DroppedItemKind::Fallen(record.cause);
            self.insert(space, record, kind, velocity);
        } else {
            self.heaps.add(record);
        }
    }

    pub fn add_loot(
        &mut self,
        space: &mut CollisionSpace,
        item: ItemStack,
        position: Vec3,
        yaw: f32,
    ) -> DroppedItemId {
        let rotation = self.resting_rotation(&item, yaw);
        let record = DroppedItemRecord { rotation, ..DroppedItemRecord::fresh(item, position) };
        self.insert(space, record, DroppedItemKind::Loot, Vec3::ZERO)
    }

    pub fn add_grenade(&mut self, space: &mut CollisionSpace, grenade: LiveGrenadeRecord) {
        let LiveGrenadeRecord { item, position, velocity, ticks_left, owner } = grenade;
        let shape = RigidBodyShape::Ball { radius: GRENADE_RADIUS };
        let body = space.add_body(shape, position, Quat::IDENTITY, velocity);
        let kind = DroppedItemKind::LiveGrenade;
        self.items.insert(DroppedItem { item, body, owner, ticks_left, kind, velocity });
    }

    pub fn drop_from_pawn(
        &mut self,
        space: &mut CollisionSpace,
        pawn: &Pawn,
        item: ItemStack,
        cause: ItemDropCause,
        position: Vec3,
        velocity: Vec3,
    ) {
        // The item lies across the player's way, so that a long gun does not start in the wall ahead.
        let rotation = self.resting_rotation(&item, pawn.look().yaw - 90.0);
        let ticks_left = self.lifetime_ticks;
        let record =
            DroppedItemRecord { item, position, rotation, ticks_left, owner: pawn.id, cause };
        self.add(space, record, velocity);
    }

    /// Scatters `items` round the pawn that carried them.
    pub fn spill_from_pawn(
        &mut self,
        space: &mut CollisionSpace,
        pawn: &Pawn,
        items: Vec<ItemStack>,
    ) {
        let waist = pawn.motion.position + Vec3::Y * pawn.motion.stance.capsule_height() / 2.0;
        let cause =
            if pawn.vitals.is_alive() { ItemDropCause::Spilled } else { ItemDropCause::Died };
        for (index, item) in items.into_iter().enumerate() {
            let outward = yaw_rotation(index as f32 * SPILL_DEGREES) * Vec3::NEG_Z;
            let velocity = outward * SPILL_OUTWARD_SPEED + Vec3::Y * SPILL_UPWARD_SPEED;
            self.drop_from_pawn(space, pawn, item, cause, waist, velocity);
        }
    }

    /// The spilled items belong to whoever owns the container.
    pub fn spill_from_container(
        &mut self,
        space: &mut CollisionSpace,
        container: &BuildingPiece,
        items: impl Iterator<Item = ItemStack>,
    ) {
        let position = container.site.position() + Vec3::Y;
        for (index, item) in items.enumerate() {
            let velocity = yaw_rotation(index as f32 * SPILL_DEGREES) * Vec3::new(0.0, 3.0, 1.2);
            let record = DroppedItemRecord {
                owner: container.owner,
                cause: ItemDropCause::Spilled,
                ..DroppedItemRecord::fresh(item, position)
            };
            self.add(space, record, velocity);
        }
    }

    pub fn remove(&mut self, space: &mut CollisionSpace, id: DroppedItemId) -> Option<DroppedItem> {
        let dropped = self.items.remove(id)?;
        space.remove_body(dropped.body);
        Some(dropped)
    }

    /// Removes every item, heaps included.
    pub fn clear(&mut self, space: &mut CollisionSpace) {
        self.heaps.clear();
        for id in self.items.keys().collect::<Vec<_>>() {
            self.remove(space, id);
        }
    }

    /// Moves the bodies by one tick, and burns the fuses.
    pub fn step(&mut self, space: &mut CollisionSpace, events: &mut Vec<GameEvent>) {
        space.step_bodies(self.items.values().map(|dropped| dropped.body));
        let gravity_step = Vec3::NEG_Y * space.layout.map.gravity * TICK_SECONDS;
        for dropped in self.items.values_mut() {
            let at = dropped.position(space);
            let velocity = space.body_velocity(dropped.body);
            let speed = velocity.distance(dropped.velocity + gravity_step);
            dropped.velocity = velocity;
            if speed > MIN_BOUNCE_SPEED && !dropped.is_loot() && space.water_depth(at) == 0.0 {
                events.push(GameEvent::Bounced { by: dropped.owner, at, speed });
            }
            if dropped.is_live_grenade() {
                dropped.ticks_left = dropped.ticks_left.saturating_sub(1);
            }
        }
    }

    /// Removes one grenade whose fuse has burnt down, and returns it with its position.
    pub fn pop_due_grenade(&mut self, space: &mut CollisionSpace) -> Option<(DroppedItem, Vec3)> {
        let (id, grenade) = self
            .items
            .iter()
            .find(|(_, dropped)| dropped.is_live_grenade() && dropped.ticks_left == 0)?;
        let position = grenade.position(space);
        Some((self.remove(space, id)?, position))
    }

    /// Each item inside `piece` takes the shortest way out that crosses no other solid, upward if it can.
    pub fn move_out_of(&self, space: &mut CollisionSpace, piece: &BuildingPiece) {
        let Some(shape) = piece.placed_shape(space, &self.content) else { return };
        let steps = [Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X]
            .map(|direction| piece.site.transform().transform_vector3(direction) * RESCUE_STEP);
        for dropped in self.items.values() {
            let position = dropped.position(space);
            if !shape.contains(position) {
                continue;
            }
            let counts = (1..=MAX_RESCUE_STEPS).map(f32::from);
            let mut exits =
                counts.flat_map(|count| steps.map(|step| (position + step * count, step)));
            let exit = exits.find(|&(exit, step)| {
                !shape.contains(exit)
                    && !shape.contains(exit - step / 2.0)
                    && exit.y > space.terrain_under(exit).0
                    && !space.crosses_solid(position, exit)
            });
            if let Some((exit, _)) = exit {
                space.move_body(dropped.body, exit);
            }
        }
    }

    /// What a save keeps of the items that are in no heap. Loot and live grenades are not among them.
    pub fn records(&self, space: &CollisionSpace) -> Vec<DroppedItemRecord> {
        let mut records = self.missing_mod_records.clone();
        if self.is_persistent {
            records.reserve(self.items.len());
            records.extend(self.items.values().filter_map(|dropped| dropped.record(space)));
        }
        records
    }

    pub fn live_grenades(&self, space: &CollisionSpace) -> impl Iterator<Item = LiveGrenadeRecord> {
        let grenades = self.items.values().filter(|dropped| dropped.is_live_grenade());
        grenades.map(|grenade| LiveGrenadeRecord {
            item: grenade.item.clone(),
            position: grenade.position(space),
            velocity: grenade.velocity,
            ticks_left: grenade.ticks_left,
            owner: grenade.owner,
        })
    }

    fn has_room_for(&self, cause: ItemDropCause) -> bool {
        let limit = match cause {
            ItemDropCause::Died => MAX_DROPPED_ITEMS_WITH_DEATHS,
            ItemDropCause::Dropped | ItemDropCause::Spilled => MAX_DROPPED_ITEMS,
        };
        self.items.len() < limit
    }

    fn limit_drops_of(&mut self, space: &mut CollisionSpace, owner: PlayerId) {
        let own = || {
            self.items.iter().filter(|(_, dropped)| {
                dropped.owner == owner && dropped.cause() == Some(ItemDropCause::Dropped)
            })
        };
        if own().count() >= MAX_DROPPED_PER_OWNER
            && let Some((oldest, _)) = own().min_by_key(|(_, dropped)| dropped.ticks_left)
        {
            self.remove(space, oldest);
        }
    }

    fn insert(
        &mut self,
        space: &mut CollisionSpace,
        record: DroppedItemRecord,
        kind: DroppedItemKind,
        velocity: Vec3,
    ) -> DroppedItemId {
        let DroppedItemRecord { item, position, rotation, ticks_left, owner, .. } = record;
        let shape = RigidBodyShape::Cuboid { extent: self.half_extents(&item) };
        let body = space.add_body(shape, position, rotation, velocity);
        self.items.insert(DroppedItem { item, body, owner, ticks_left, kind, velocity })
    }

    fn resting_rotation(&self, item: &ItemStack, yaw: f32) -> Quat {
        let half_extents = self.half_extents(item);
        let roll = if half_extents.z < half_extents.x {
            Quat::from_rotation_x(DROPPED_ROLL)
        } else {
            Quat::from_rotation_z(DROPPED_ROLL)
        };
        yaw_rotation(yaw) * roll
    }

    fn half_extents(&self, item: &ItemStack) -> Vec3 {
        let Some(def) = self.content.item(item.guid) else { return Vec3::ZERO };
        let model = self.content.models.get(&def.model);
        model.map_or(Vec3::ZERO, |model| model.bounds.half_extents() * def.resting_scale())
    }
}
