//! Dropped items and thrown grenades. Each is a rigid body.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::World;
use crate::base::{Guid, PlayerId, TICK_SECONDS, TICKS_PER_SECOND, heading, ticks_in};
use crate::sim::space::{BodyId, BodyShape};
use crate::sim::{Attachments, Event, Item, Pawn, Space};

/// One owner may have dropped this many things. Past it, their own oldest goes.
const MAX_DROPPED: usize = 512;
/// Past this many loose bodies, things wait in heaps. Network tags run out at about 4,000.
const MAX_LOOSE: usize = 2500;
/// What falls at a death has room of its own on top.
const MAX_LOOSE_WITH_DEATHS: usize = 3000;
const LIFETIME_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;
const SKIRMISH_LIFETIME_TICKS: u32 = 30 * TICKS_PER_SECOND;
const GRENADE_RADIUS: f32 = 0.045;
/// Metres a second. A smaller change of velocity makes no sound.
const QUIETEST_BOUNCE: f32 = 2.0;
/// An item is let go on its side, but for this many radians, so that it lands lying.
const DROPPED_ROLL: f32 = 1.3;

slotmap::new_key_type! { pub struct LooseId; }

/// How a thing came to be on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fall {
    /// Its owner let go of it.
    Dropped,
    /// It fell out of a crate or a pocket.
    Spilled,
    Died,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Fallen(Fall),
    /// A grenade whose fuse is burning.
    Live,
    /// A cache's. It neither expires nor is saved.
    Loot,
}

pub struct Loose {
    pub item: Item,
    pub body: BodyId,
    pub(super) owner: PlayerId,
    /// Until it goes off, or else vanishes.
    pub(super) ticks_left: u32,
    kind: Kind,
    velocity: Vec3,
}

impl Loose {
    pub fn is_loot(&self) -> bool {
        self.kind == Kind::Loot
    }

    /// Loot and live grenades have none.
    pub(super) fn fall(&self) -> Option<Fall> {
        if let Kind::Fallen(fall) = self.kind { Some(fall) } else { None }
    }

    pub(super) fn lying(&self, space: &Space) -> Option<Lying> {
        let fall = self.fall()?;
        let (position, rotation) = space.body_pose(self.body);
        let Self { owner, ticks_left, .. } = *self;
        Some(Lying { item: self.item.clone(), position, rotation, ticks_left, owner, fall })
    }

    pub fn seen(&self, space: &Space) -> Strewn {
        let (position, rotation) = space.body_pose(self.body);
        let Item { guid, count, quality, .. } = self.item;
        Strewn {
            guid,
            count,
            quality,
            attachments: self.item.gun_state().attachments,
            position,
            rotation,
            is_live: self.kind == Kind::Live,
            is_death_drop: self.kind == Kind::Fallen(Fall::Died),
            is_loot: self.is_loot(),
        }
    }
}

/// An item on the ground, as it is saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Lying {
    pub item: Item,
    pub position: Vec3,
    pub rotation: Quat,
    /// Until it vanishes.
    pub ticks_left: u32,
    /// Its clock goes by their time in the game.
    pub owner: PlayerId,
    pub fall: Fall,
}

impl Lying {
    /// It is nobody's.
    pub fn fresh(item: Item, position: Vec3) -> Self {
        Self {
            item,
            position,
            rotation: Quat::IDENTITY,
            ticks_left: LIFETIME_TICKS,
            owner: PlayerId::NOBODY,
            fall: Fall::Dropped,
        }
    }
}

/// A grenade whose fuse is burning, as it is saved.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveGrenade {
    pub item: Item,
    pub position: Vec3,
    pub velocity: Vec3,
    pub ticks_left: u32,
    pub owner: PlayerId,
}

/// A loose item, as far as it can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strewn {
    pub guid: Guid,
    pub count: u16,
    pub quality: u8,
    pub attachments: Attachments,
    /// Of the middle of its model.
    pub position: Vec3,
    pub rotation: Quat,
    /// Its fuse is burning.
    pub is_live: bool,
    pub is_death_drop: bool,
    pub is_loot: bool,
}

impl Strewn {
    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        let position = self.position.lerp(later.position, share);
        Self { position, rotation: self.rotation.slerp(later.rotation, share), ..later }
    }
}

impl World {
    pub fn strewn(&self) -> impl Iterator<Item = (LooseId, Strewn)> {
        self.loose.iter().map(|(id, loose)| (id, loose.seen(&self.space)))
    }

    #[cfg(test)]
    pub fn loose_items(&self) -> impl Iterator<Item = &Item> {
        self.loose.values().map(|loose| &loose.item)
    }

    #[cfg(test)]
    pub fn move_all_loose(&mut self, to: Vec3) {
        for loose in self.loose.values() {
            self.space.move_body(loose.body, to);
        }
    }

    pub fn clear_ground(&mut self) {
        self.heaped.extend(std::mem::take(&mut self.heaps).into_keys());
        for id in self.loose.keys().collect::<Vec<_>>() {
            drop(self.remove_loose(id));
        }
    }

    pub(super) fn strew(&mut self, from: &Pawn, item: Item, fall: Fall, at: Vec3, velocity: Vec3) {
        // Across the player's way, so that a long gun does not start in the wall ahead.
        let rotation = self.resting_turn(&item, from.look().yaw - 90.0);
        let ticks_left =
            if self.standing.is_some() { SKIRMISH_LIFETIME_TICKS } else { LIFETIME_TICKS };
        let lying = Lying { item, position: at, rotation, ticks_left, owner: from.id, fall };
        self.lay(lying, velocity);
    }

    pub(super) fn resting_turn(&self, item: &Item, yaw: f32) -> Quat {
        let extent = self.extent_of(item);
        let fall = if extent.z < extent.x { Quat::from_rotation_x } else { Quat::from_rotation_z };
        heading(yaw) * fall(DROPPED_ROLL)
    }

    pub(super) fn lay_loot(&mut self, lying: Lying) -> LooseId {
        self.add_loose(lying, Kind::Loot, Vec3::ZERO)
    }

    fn extent_of(&self, item: &Item) -> Vec3 {
        let def = self.content.item(item.guid);
        let model = def.and_then(|def| self.content.models.get(&def.model));
        def.zip(model)
            .map_or(Vec3::ZERO, |(def, model)| model.bounds.extent() * def.resting_scale())
    }

    pub(super) fn has_room_for(&self, fall: Fall) -> bool {
        self.loose.len() < if fall == Fall::Died { MAX_LOOSE_WITH_DEATHS } else { MAX_LOOSE }
    }

    /// One of a missing mod waits out of play.
    pub(super) fn lay(&mut self, lying: Lying, velocity: Vec3) {
        if self.content.item(lying.item.guid).is_none() {
            return self.mislaid.push(lying);
        }
        if lying.fall == Fall::Dropped {
            self.limit_drops_of(lying.owner);
        }
        if self.has_room_for(lying.fall) {
            let kind = Kind::Fallen(lying.fall);
            self.add_loose(lying, kind, velocity);
        } else {
            self.heap_up(lying);
        }
    }

    fn limit_drops_of(&mut self, owner: PlayerId) {
        let own = || {
            let all = self.loose.iter();
            all.filter(|(_, it)| it.owner == owner && it.fall() == Some(Fall::Dropped))
        };
        if own().count() >= MAX_DROPPED
            && let Some((oldest, _)) = own().min_by_key(|(_, it)| it.ticks_left)
        {
            self.remove_loose(oldest);
        }
    }

    fn add_loose(&mut self, lying: Lying, kind: Kind, velocity: Vec3) -> LooseId {
        let Lying { item, position, rotation, ticks_left, owner, .. } = lying;
        let shape = BodyShape::Block { extent: self.extent_of(&item) };
        let body = self.space.add_body(shape, position, rotation, velocity);
        self.loose.insert(Loose { item, body, owner, ticks_left, kind, velocity })
    }

    /// All but live grenades and loot.
    pub(super) fn lying(&self) -> impl Iterator<Item = Lying> {
        self.loose.values().filter_map(|it| it.lying(&self.space))
    }

    pub(super) fn throw(&mut self, pawn: &Pawn) {
        let Ok(item) = self.change_kit(pawn.id, |kit, _| kit.take_held(1)) else { return };
        let Some(grenade) = self.content.item(item.guid).and_then(|it| it.grenade.as_ref()) else {
            return;
        };
        let ray = self.aim_of(pawn).crosshair();
        let velocity = ray.direction * grenade.throw_speed + pawn.motion.velocity;
        let owner = pawn.id;
        let ticks_left = ticks_in(grenade.fuse_seconds);
        self.add_grenade(LiveGrenade { item, position: ray.origin, velocity, ticks_left, owner });
    }

    pub(super) fn add_grenade(&mut self, grenade: LiveGrenade) {
        let LiveGrenade { item, position, velocity, ticks_left, owner } = grenade;
        let shape = BodyShape::Ball { radius: GRENADE_RADIUS };
        let body = self.space.add_body(shape, position, Quat::IDENTITY, velocity);
        self.loose.insert(Loose { item, body, owner, ticks_left, kind: Kind::Live, velocity });
    }

    pub(super) fn live_grenades(&self) -> impl Iterator<Item = LiveGrenade> {
        self.loose.values().filter(|it| it.kind == Kind::Live).map(|it| LiveGrenade {
            item: it.item.clone(),
            position: self.space.body_pose(it.body).0,
            velocity: it.velocity,
            ticks_left: it.ticks_left,
            owner: it.owner,
        })
    }

    pub(super) fn remove_loose(&mut self, id: LooseId) -> Option<Loose> {
        self.note_gone(id);
        self.loose.remove(id).inspect(|loose| self.space.remove_body(loose.body))
    }

    pub(super) fn step_loose(&mut self) {
        self.space.step_bodies(self.loose.values().map(|loose| loose.body));
        let pull = Vec3::NEG_Y * self.space.layout.map.gravity * TICK_SECONDS;
        for loose in self.loose.values_mut() {
            let at = self.space.body_pose(loose.body).0;
            let velocity = self.space.body_velocity(loose.body);
            let speed = velocity.distance(std::mem::replace(&mut loose.velocity, velocity) + pull);
            if speed > QUIETEST_BOUNCE && !loose.is_loot() && self.space.water_depth(at) == 0.0 {
                self.events.push(Event::Bounced { by: loose.owner, at, speed });
            }
            if loose.kind == Kind::Live {
                loose.ticks_left = loose.ticks_left.saturating_sub(1);
            }
        }
        let is_due = |(_, it): &(LooseId, &Loose)| it.kind == Kind::Live && it.ticks_left == 0;
        while let Some((id, _)) = self.loose.iter().find(is_due) {
            self.detonate(id);
        }
    }

    fn detonate(&mut self, id: LooseId) -> Option<()> {
        let at = self.space.body_pose(self.loose[id].body).0;
        let loose = self.remove_loose(id)?;
        let content = self.content.clone();
        let grenade = content.item(loose.item.guid)?.grenade.as_ref()?;
        self.explode(loose.owner, at, grenade.radius, grenade);
        Some(())
    }
}
