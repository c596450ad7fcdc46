//! Which trees and rocks are part harvested or felled, and when each grows back.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use crate::base::{Aabb, TICKS_PER_SECOND};
use crate::content::Content;
use crate::content::map::{MapLayout, PropId};
use crate::sim::CollisionSpace;

pub const REGROWTH_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;
/// Nothing grows back with a piece or a body within this many metres, for each unit of its scale.
const REGROWTH_CLEARANCE: f32 = 4.0;

#[derive(Default)]
pub struct HarvestState {
    /// The share of each prop that has been taken.
    progress: BTreeMap<PropId, f32>,
    /// Ticks until each felled prop may grow back.
    felled: BTreeMap<PropId, u32>,
    /// Props felled or regrown since the server last drained this list.
    pub changed: Vec<PropId>,
}

fn bounds_of(layout: &MapLayout, id: PropId) -> Option<Aabb> {
    let (_, prop) = layout.prop(id)?;
    Some(Aabb::from_points([prop.position]).expanded(REGROWTH_CLEARANCE * prop.scale.max(1.0)))
}

impl HarvestState {
    /// Takes a further `share` of the prop, and returns the shares taken before and after.
    pub fn take_share(&mut self, id: PropId, share: f32) -> (f32, f32) {
        let progress = self.progress.entry(id).or_default();
        let before = *progress;
        *progress = (before + share).min(1.0);
        (before, *progress)
    }

    /// Returns the bounds in which the prop stood.
    pub fn fell(&mut self, space: &mut CollisionSpace, id: PropId, ticks: u32) -> Option<Aabb> {
        self.progress.remove(&id);
        self.felled.insert(id, ticks);
        self.changed.push(id);
        space.set_felled(id, true);
        bounds_of(&space.layout, id)
    }

    /// Runs once a second, and brings back at most one prop, whose bounds it returns.
    pub fn regrow(
        &mut self,
        space: &mut CollisionSpace,
        mut bodies: impl Iterator<Item = Vec3>,
    ) -> Option<Aabb> {
        for ticks_left in self.felled.values_mut() {
            *ticks_left = ticks_left.saturating_sub(TICKS_PER_SECOND);
        }
        let (&id, _) = self.felled.iter().find(|(_, ticks_left)| **ticks_left == 0)?;
        let bounds = bounds_of(&space.layout, id)?;
        if bodies.any(|feet| bounds.contains(feet)) || space.pieces_in(bounds).next().is_some() {
            self.felled.insert(id, REGROWTH_TICKS / 10);
            return None;
        }
        self.felled.remove(&id);
        self.changed.push(id);
        space.set_felled(id, false);
        Some(bounds)
    }

    /// A stump is saved by its position, which outlasts a change in what else is on the map.
    pub fn stumps(&self, layout: &MapLayout) -> Vec<(Vec3, u32)> {
        let felled = self.felled.iter();
        felled
            .filter_map(|(id, ticks_left)| Some((layout.prop(*id)?.1.position, *ticks_left)))
            .collect()
    }

    /// Returns the bounds of each prop that it fells.
    pub fn restore(
        &mut self,
        space: &mut CollisionSpace,
        content: &Content,
        stumps: &[(Vec3, u32)],
    ) -> Vec<Aabb> {
        let key = |at: Vec3| (at.xz() * 10.0).round().as_ivec2().to_array();
        let stumps: BTreeMap<_, _> = stumps.iter().map(|(at, ticks)| (key(*at), *ticks)).collect();
        let mut cleared = Vec::new();
        for (id, (model, prop)) in space.layout.clone().all_props() {
            if let Some(&ticks_left) = stumps.get(&key(prop.position))
                && content.resources.find_by_model(model).is_some()
            {
                cleared.extend(self.fell(space, id, ticks_left));
            }
        }
        self.changed.clear();
        cleared
    }
}
