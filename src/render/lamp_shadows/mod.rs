//! The shadows of lamps: a cube map for each, cached in one atlas and drawn within a budget.
//!
//! Every lamp has a coarse map that holds only walls, which is what keeps light indoors on every tier.
//! The nearest few also get a fine one, which from `LampShadowQuality::High` holds everything. A map is
//! found again by its lamp's position, so a lamp that stands still costs nothing until something moves
//! near it. A lamp gives no light until it has a whole map.

mod atlas;
#[cfg(test)]
mod tests;

use atlas::FaceSet;
pub use atlas::{AtlasSlot, CubeFace, atlas_size};
use glam::Vec3;

use super::cull::Frustum;
use super::frame::RESERVED_PARTS;
use super::lights::MAX_LIGHTS;
use super::view_uniform::{aspect_of, projection};
use super::{LightMobility, PunctualLight, ViewportFrame};
use crate::base::{Aabb, smoothstep};
use crate::settings::LampShadowQuality;

const MAX_FINE_MAPS: usize = 8;
/// Each frame draws at most these many faces of fixed lamps' coarse maps, of their new fine maps, and of
/// the coarse maps of lights that move. The last is the same on every tier, because it decides who is lit.
const FIXED_BUDGET: usize = 6;
const PROMOTION_BUDGET: usize = 2;
const MOVING_BUDGET: usize = 160;
/// Fine maps are redrawn at this many faces a frame for each of them, as people move through them.
const REFRESH_BUDGET_PER_MAP: usize = 3;
/// Only a lamp within this many times its range can have a fine map.
const MAX_FINE_DISTANCE: f32 = 3.0;
/// A lamp that has a fine map counts as this much nearer, so that two never trade it back and forth.
const INCUMBENT_FACTOR: f32 = 0.75;
/// When there are too many lights, the last that are kept fade out, starting at this fraction of
/// the distance to the first that is dropped.
const FADE_FROM: f32 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct ShadowedLight {
    pub light: PunctualLight,
    /// The best map that it has.
    pub map: AtlasSlot,
    /// A map that holds only walls, where it has one.
    pub wall_map: AtlasSlot,
}

/// What a map holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LampCasters {
    Walls,
    All,
    /// This leaves out the player's own unseen body, which would stand in their headlamp's way.
    Visible,
}

/// One face that the frame must draw.
#[derive(Clone, Copy, Debug)]
pub struct FaceJob {
    pub position: Vec3,
    pub range: f32,
    pub slot: AtlasSlot,
    pub face: CubeFace,
    pub casters: LampCasters,
}

#[derive(Clone, Copy)]
struct CachedMap {
    position: Vec3,
    range: f32,
    slot: AtlasSlot,
    casters: LampCasters,
    drawn: FaceSet,
    /// A stale face is out of date, but stays in use until its turn to be redrawn.
    stale: FaceSet,
}

impl CachedMap {
    fn new(light: &PunctualLight, slot: AtlasSlot, casters: LampCasters) -> Self {
        let PunctualLight { position, range, .. } = *light;
        Self { position, range, slot, casters, drawn: FaceSet::NONE, stale: FaceSet::NONE }
    }

    fn is_of(&self, light: &PunctualLight) -> bool {
        self.position == light.position && self.range == light.range
    }

    fn draw(&mut self, faces: FaceSet, budget: &mut usize, jobs: &mut Vec<FaceJob>) {
        let Self { position, range, slot, casters, .. } = *self;
        for face in faces.faces().take(*budget) {
            jobs.push(FaceJob { position, range, slot, face, casters });
            self.drawn.insert(face.into());
            self.stale.remove(face.into());
            *budget -= 1;
        }
    }

    fn covers(&self, faces: FaceSet) -> bool {
        faces.without(self.drawn) == FaceSet::NONE
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    light: PunctualLight,
    is_in_view: bool,
    /// The distance from the eye or the focus, in units of the light's range.
    distance: f32,
}

pub struct LampShadowCache {
    /// The lights that can be drawn with, from near to far.
    pub lights: Vec<ShadowedLight>,
    pub jobs: Vec<FaceJob>,
    coarse: Vec<Option<CachedMap>>,
    fine: [Option<CachedMap>; MAX_FINE_MAPS],
    candidates: Vec<Candidate>,
    /// The frames since the last cut. The first has no budget.
    frames: usize,
}

impl Default for LampShadowCache {
    fn default() -> Self {
        Self {
            lights: Vec::with_capacity(MAX_LIGHTS),
            jobs: Vec::with_capacity(2 * MOVING_BUDGET),
            coarse: vec![None; MAX_LIGHTS],
            fine: [None; MAX_FINE_MAPS],
            candidates: Vec::with_capacity(RESERVED_PARTS),
            frames: 0,
        }
    }
}

impl LampShadowCache {
    pub fn invalidate(&mut self) {
        self.coarse.fill(None);
        self.fine.fill(None);
        self.frames = 0;
    }

    /// Notes that something has moved, come or gone within `bounds`.
    pub fn mark_changed(&mut self, bounds: Aabb, is_wall: bool) {
        let coarse = if is_wall { &mut self.coarse[..] } else { &mut [] };
        for map in coarse.iter_mut().chain(&mut self.fine).flatten() {
            if (is_wall || map.casters != LampCasters::Walls)
                && bounds.distance(map.position) < map.range
            {
                let seeing =
                    FaceSet::seeing_box(bounds.center() - map.position, bounds.half_extents());
                map.stale.insert(seeing.intersection(map.drawn));
            }
        }
    }

    /// This must be called once for each frame that is drawn, and the frame must draw its `jobs`.
    pub fn update(&mut self, frame: &ViewportFrame, quality: LampShadowQuality) {
        self.lights.clear();
        self.jobs.clear();
        self.rank_lights(frame);
        self.assign_fine_maps(quality);
        let Self { lights, jobs, coarse, fine, candidates, frames } = self;
        for map in coarse.iter_mut() {
            map.take_if(|map| !candidates.iter().any(|it| map.is_of(&it.light)));
        }
        let budget = |faces: usize| if *frames == 0 { usize::MAX } else { faces };
        let (mut fixed, mut promotions) = (budget(FIXED_BUDGET), budget(PROMOTION_BUDGET));
        let mut moving = MOVING_BUDGET;
        for Candidate { light, is_in_view, .. } in candidates.iter() {
            let needed = FaceSet::lit_by(light);
            let is_fixed = light.mobility == LightMobility::Fixed;
            let fine_slot =
                fine.iter_mut().flatten().find(|map| map.is_of(light)).and_then(|map| {
                    let budget = if is_fixed { &mut promotions } else { &mut needed.len() };
                    map.draw(needed.without(map.drawn), budget, jobs);
                    map.covers(needed).then_some(map.slot)
                });
            let mut wall_slot = None;
            if (is_fixed || fine_slot.is_none())
                && let Some(map) = find_or_add_coarse(coarse, light)
            {
                let mut wanted = needed.without(map.drawn);
                wanted.insert(map.stale);
                map.draw(wanted, if is_fixed { &mut fixed } else { &mut moving }, jobs);
                wall_slot = map.covers(needed).then_some(map.slot);
            }
            if *is_in_view && let Some(map) = fine_slot.or(wall_slot) {
                lights.push(ShadowedLight {
                    light: *light,
                    map,
                    wall_map: wall_slot.unwrap_or(map),
                });
            }
        }
        // Each map comes first in turn, so that none starves.
        let mut refreshes = REFRESH_BUDGET_PER_MAP * quality.fine_maps();
        for turn in 0..MAX_FINE_MAPS {
            if let Some(map) = &mut fine[(*frames + turn) % MAX_FINE_MAPS] {
                map.draw(map.stale, &mut refreshes, jobs);
            }
        }
        *frames += 1;
    }

    /// Fixed lamps are kept even out of view, so that their maps are ready when the player turns.
    fn rank_lights(&mut self, frame: &ViewportFrame) {
        let view = &frame.view;
        let frustum = Frustum::new(view, projection(view, aspect_of(frame.size)), 1.0);
        let focus = frame.focus();
        let candidate = |light: &PunctualLight| {
            let from_focus = focus.map_or(f32::INFINITY, |focus| focus.distance(light.position));
            let distance = light.position.distance(view.position).min(from_focus) / light.range;
            let is_in_view = frustum.intersects(light.bounds());
            (is_in_view || light.mobility == LightMobility::Fixed).then_some(Candidate {
                light: *light,
                is_in_view,
                distance,
            })
        };
        self.candidates.clear();
        self.candidates.extend(frame.lights.iter().filter_map(candidate));
        self.candidates.sort_unstable_by_key(|it| (!it.is_in_view, it.distance.to_bits()));
        let first_dropped = self.candidates.get(MAX_LIGHTS).filter(|it| it.is_in_view).copied();
        self.candidates.truncate(MAX_LIGHTS);
        if let Some(Candidate { distance: end, .. }) = first_dropped {
            for Candidate { light, distance, .. } in &mut self.candidates {
                light.color *= smoothstep(end + f32::EPSILON, end * FADE_FROM, *distance);
            }
        }
    }

    fn assign_fine_maps(&mut self, quality: LampShadowQuality) {
        let fine = &mut self.fine[..quality.fine_maps()];
        let mut chosen = smallvec::SmallVec::<[(f32, &PunctualLight); MAX_FINE_MAPS + 1]>::new();
        for Candidate { light, distance, .. } in &self.candidates {
            if *distance < MAX_FINE_DISTANCE && light.mobility != LightMobility::Flash {
                let has_map = fine.iter().flatten().any(|map| map.is_of(light));
                let rank = distance * if has_map { INCUMBENT_FACTOR } else { 1.0 };
                chosen.insert(chosen.partition_point(|(other, _)| *other <= rank), (rank, light));
                chosen.truncate(fine.len());
            }
        }
        for map in fine.iter_mut() {
            map.take_if(|map| !chosen.iter().any(|(_, light)| map.is_of(light)));
        }
        for (_, light) in chosen {
            let casters = match light.mobility {
                _ if !quality.has_true_shadows() => LampCasters::Walls,
                LightMobility::Fixed => LampCasters::All,
                LightMobility::Moving | LightMobility::Flash => LampCasters::Visible,
            };
            if !fine.iter().flatten().any(|map| map.is_of(light))
                && let Some(free) = fine.iter().position(Option::is_none)
            {
                fine[free] = Some(CachedMap::new(light, AtlasSlot::fine(free, quality), casters));
            }
        }
    }
}

fn find_or_add_coarse<'a>(
    maps: &'a mut [Option<CachedMap>],
    light: &PunctualLight,
) -> Option<&'a mut CachedMap> {
    let found = maps.iter().position(|map| map.as_ref().is_some_and(|map| map.is_of(light)));
    let index = found.or_else(|| maps.iter().position(Option::is_none))?;
    Some(maps[index].get_or_insert(CachedMap::new(
        light,
        AtlasSlot::coarse(index),
        LampCasters::Walls,
    )))
}
