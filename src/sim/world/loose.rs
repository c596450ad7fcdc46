//! Dropped items and thrown grenades. Each is a rigid body.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::World;
use crate::base::{Guid, PlayerId, TICK_SECONDS, TICKS_PER_SECOND, heading, ticks_in};
use crate::sim::space::{BodyId, BodyShape};
use crate::sim::{Attachments, Event, Item, Pawn, Space};

/// Past this many, the one that has lain longest goes.
const MOST_LOOSE: usize = 512;
const LIFETIME_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;
const SKIRMISH_LIFETIME_TICKS: u32 = 30 * TICKS_PER_SECOND;
const GRENADE_RADIUS: f32 = 0.045;
/// Metres a second. A smaller change of velocity makes no sound.
const QUIETEST_BOUNCE: f32 = 2.0;
/// An item is let go on its side, but for this many radians, so that it lands lying.
const DROPPED_ROLL: f32 = 1.3;

slotmap::new_key_type! { pub struct LooseId; }

pub struct Loose {
    pub item: Item,
    pub body: BodyId,
    /// Who let go of it.
    by: PlayerId,
    /// Until it goes off, or else vanishes.
    ticks_left: u32,
    is_live: bool,
    is_death_drop: bool,
    /// A cache's. It neither expires nor is saved.
    pub is_loot: bool,
    velocity: Vec3,
}

impl Loose {
    pub fn seen(&self, space: &Space) -> Strewn {
        let (position, rotation) = space.body_pose(self.body);
        let Self {
            item: Item { guid, count, quality, .. }, is_live, is_death_drop, is_loot, ..
        } = *self;
        let attachments = self.item.gun_state().attachments;
        Strewn {
            guid,
            count,
            quality,
            attachments,
            position,
            rotation,
            is_live,
            is_death_drop,
            is_loot,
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
    pub is_death_drop: bool,
}

impl Lying {
    pub fn fresh(item: Item, position: Vec3) -> Self {
        Self {
            item,
            position,
            rotation: Quat::IDENTITY,
            ticks_left: LIFETIME_TICKS,
            is_death_drop: false,
        }
    }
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

    pub fn clear_ground(&mut self) {
        self.loose
            .keys()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| drop(self.remove_loose(id)));
    }

    pub(super) fn strew(&mut self, from: &Pawn, item: Item, position: Vec3, velocity: Vec3) {
        // Across the player's way, so that a long gun does not start in the wall ahead.
        let rotation = self.resting_turn(&item, from.look().yaw - 90.0);
        let ticks_left =
            if self.standing.is_some() { SKIRMISH_LIFETIME_TICKS } else { LIFETIME_TICKS };
        let is_death_drop = !from.vitals.is_alive();
        self.lay(from.id, Lying { item, position, rotation, ticks_left, is_death_drop }, velocity);
    }

    pub(super) fn resting_turn(&self, item: &Item, yaw: f32) -> Quat {
        let extent = self.extent_of(item);
        let fall = if extent.z < extent.x { Quat::from_rotation_x } else { Quat::from_rotation_z };
        heading(yaw) * fall(DROPPED_ROLL)
    }

    pub(super) fn lay_loot(&mut self, lying: Lying) -> Option<LooseId> {
        let id = self.lay(PlayerId::NOBODY, lying, Vec3::ZERO)?;
        self.loose[id].is_loot = true;
        Some(id)
    }

    fn extent_of(&self, item: &Item) -> Vec3 {
        let def = self.content.item(item.guid);
        let model = def.and_then(|def| self.content.models.get(&def.model));
        def.zip(model)
            .map_or(Vec3::ZERO, |(def, model)| model.bounds.extent() * def.resting_scale())
    }

    /// One of a missing mod waits out of play.
    pub(super) fn lay(&mut self, by: PlayerId, lying: Lying, velocity: Vec3) -> Option<LooseId> {
        if self.content.item(lying.item.guid).is_none() {
            self.mislaid.0.push(lying);
            return None;
        }
        let Lying { item, position, rotation, ticks_left, is_death_drop } = lying;
        let shape = BodyShape::Block { extent: self.extent_of(&item) };
        let body = self.space.add_body(shape, position, rotation, velocity);
        let (is_live, is_loot) = (false, false);
        Some(self.add_loose(Loose {
            item,
            body,
            by,
            ticks_left,
            is_live,
            is_death_drop,
            is_loot,
            velocity,
        }))
    }

    /// All but live grenades and loot.
    pub(super) fn lying(&self) -> impl Iterator<Item = Lying> {
        self.loose.values().filter(|it| !it.is_live && !it.is_loot).map(|it| {
            let (position, rotation) = self.space.body_pose(it.body);
            let Loose { ticks_left, is_death_drop, .. } = *it;
            Lying { item: it.item.clone(), position, rotation, ticks_left, is_death_drop }
        })
    }

    pub(super) fn throw(&mut self, pawn: &Pawn) {
        let Ok(item) = self.change_kit(pawn.id, |kit, _| kit.take_held(1)) else { return };
        let Some(grenade) = self.content.item(item.guid).and_then(|it| it.grenade.as_ref()) else {
            return;
        };
        let (ray, shape) =
            (self.aim_of(pawn).crosshair(), BodyShape::Ball { radius: GRENADE_RADIUS });
        let velocity = ray.direction * grenade.throw_speed + pawn.motion.velocity;
        let body = self.space.add_body(shape, ray.origin, pawn.look().rotation(), velocity);
        let (by, ticks_left) = (pawn.id, ticks_in(grenade.fuse_seconds));
        self.add_loose(Loose {
            item,
            body,
            by,
            ticks_left,
            is_live: true,
            is_death_drop: false,
            is_loot: false,
            velocity,
        });
    }

    fn add_loose(&mut self, loose: Loose) -> LooseId {
        let lying = self.loose.iter().filter(|(_, it)| !it.is_live && !it.is_loot);
        let oldest = lying.min_by_key(|(_, it)| it.ticks_left).map(|(id, _)| id);
        if let Some(oldest) = oldest.filter(|_| self.loose.len() >= MOST_LOOSE + self.caches.len())
        {
            self.remove_loose(oldest);
        }
        self.loose.insert(loose)
    }

    pub(super) fn remove_loose(&mut self, id: LooseId) -> Option<Loose> {
        self.note_gone(id);
        self.loose.remove(id).inspect(|loose| self.space.remove_body(loose.body))
    }

    pub(super) fn step_loose(&mut self) {
        self.space.step_bodies(self.loose.values().map(|loose| loose.body));
        let pull = Vec3::NEG_Y * self.space.layout.map.gravity * TICK_SECONDS;
        for loose in self.loose.values_mut() {
            let (at, velocity) =
                (self.space.body_pose(loose.body).0, self.space.body_velocity(loose.body));
            let speed = velocity.distance(std::mem::replace(&mut loose.velocity, velocity) + pull);
            if speed > QUIETEST_BOUNCE && !loose.is_loot && self.space.water_depth(at) == 0.0 {
                self.events.push(Event::Bounced { by: loose.by, at, speed });
            }
            loose.ticks_left = loose.ticks_left.saturating_sub((!loose.is_loot).into());
        }
        let spent =
            |world: &Self| world.loose.iter().find(|(_, it)| it.ticks_left == 0).map(|it| it.0);
        while let Some(id) = spent(self) {
            self.expire(id);
        }
    }

    fn expire(&mut self, id: LooseId) -> Option<()> {
        let at = self.space.body_pose(self.loose[id].body).0;
        let loose = self.remove_loose(id).filter(|loose| loose.is_live)?;
        let content = self.content.clone();
        let grenade = content.item(loose.item.guid)?.grenade.as_ref()?;
        self.explode(loose.by, at, grenade.radius, grenade);
        Some(())
    }
}
