//! Cached cascaded shadow maps, with a budget for each frame.
//!
//! A cascade is a light-aligned cube around the eye, with a margin. Its map is kept, and only the tiles
//! where a caster has moved are drawn again. As the eye nears the margin or the light turns, the next
//! map is drawn into a spare layer, a few columns in each frame, and is swapped in when it is whole.
//! The number of columns follows how fast the maps go stale, so every frame does about the same work.
//!
//! Only the nearest cascade shows the wind, so it is redrawn whole in every frame.

mod map;
mod tiles;
mod uniform;

use std::ops::Range;

use glam::Vec3;
pub use map::ShadowMap;
pub use tiles::{ShadowTileMask, TILES_PER_SIDE, TileRegion};

use super::{RenderView, ViewportFrame, WindSway};
use crate::base::Aabb;
use crate::settings::ShadowQuality;

/// The most cascades around the eye.
pub const MAX_CASCADES: usize = 4;
/// The index of the extra cascade that covers a scope's focus.
pub const FOCUS_CASCADE: usize = MAX_CASCADES;
/// A cascade's target may drift from its centre by this fraction of its range.
const MARGIN: f32 = 0.08;
/// The focus sways, so its cascade has a wider margin.
const FOCUS_MARGIN: f32 = 0.25;
/// A lens shows much that is nearer and further than its focus, so the focus cascade covers this many
/// times its field there. A texel is then about a pixel.
const FOCUS_FIELDS: f32 = 2.5;
/// The focus cascade's range stays within these limits, in metres.
const FOCUS_RANGE_LIMITS: [f32; 2] = [12.0, 128.0];
/// A map is due to be replaced once the light has turned by this many radians, which moves a roof's
/// shadow by a centimetre or two.
const LIGHT_STEP: f32 = 2e-3;
/// A map whose light is further off than this many radians cannot be used at all.
const LIGHT_JUMP: f32 = 0.012;
/// A scope's first map is drawn over this many seconds, while its lens is still dark.
const FIRST_FOCUS_SECONDS: f32 = 0.12;
/// A map that has been begun is finished within this many seconds, even if nothing moves.
const MAX_REFRESH_SECONDS: f32 = 1.0;

/// What must be drawn into a cascade's map in this frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShadowRedraw {
    Whole,
    /// The dirty tiles are cleared, and all that touches them is drawn.
    Tiles,
    /// The map has just been swapped in, and also lacks every entity.
    TilesAndEntities,
}

#[derive(Clone, Copy, Debug)]
pub struct ShadowCascade {
    pub map: ShadowMap,
    wanted: CascadeRequest,
    pub redraw: ShadowRedraw,
    pub dirty: ShadowTileMask,
}

/// What a cascade should cover in this frame.
#[derive(Clone, Copy, Debug)]
struct CascadeRequest {
    target: Vec3,
    /// The cascade is sampled up to this far from its target, along each of the light's axes.
    range: f32,
    half_size: f32,
    view: RenderView,
}

/// A cascade's next map, which is being drawn into the spare layer. It holds no entities.
#[derive(Clone, Debug)]
pub struct ShadowRefresh {
    cascade: usize,
    pub map: ShadowMap,
    /// The columns of tiles that this frame draws.
    pub columns: Range<u32>,
    /// This runs from 0 to 1.
    progress: f32,
    /// Static casters have changed here since the map was begun.
    dirty: ShadowTileMask,
}

#[derive(Default)]
pub struct CascadedShadowMaps {
    pub cascades: [Option<ShadowCascade>; MAX_CASCADES + 1],
    pub refresh: Option<ShadowRefresh>,
    pub resolution: u32,
    /// There is a layer for each cascade around the eye, one for the focus, and a spare.
    pub layers: u32,
    toward_light: Vec3,
    seconds: f32,
    sway: WindSway,
    /// The last frame had shadow maps, so this one can build on them.
    is_continuous: bool,
}

impl CascadedShadowMaps {
    /// Makes the next frame redraw every map whole.
    pub fn invalidate(&mut self) {
        *self = Self::default();
    }

    /// This must be called once for each frame that is drawn, and the frame must draw what it asks.
    pub fn update(&mut self, frame: &ViewportFrame, quality: ShadowQuality, has_wind: bool) {
        let layers = quality.cascade_distances().len() as u32 + 2;
        if (self.resolution, self.layers) != (quality.map_size(), layers) {
            *self = Self { resolution: quality.map_size(), layers, ..Self::default() };
        }
        let elapsed = (frame.seconds - self.seconds).abs();
        let toward_light = frame.view.lighting.key_direction;
        let light_turn = toward_light.distance(self.toward_light);
        (self.seconds, self.sway, self.toward_light) = (frame.seconds, frame.sway, toward_light);
        let requests = requests(frame, quality);
        self.refresh.take_if(|refresh| {
            let is_usable = |wanted: CascadeRequest| refresh.map.holds(&wanted, toward_light);
            refresh.progress == 1.0 || !requests[refresh.cascade].is_some_and(is_usable)
        });

        // This is the share of its life that the fastest-ageing map has used up in this frame.
        let mut ageing = light_turn / LIGHT_STEP;
        for (index, wanted) in requests.into_iter().enumerate() {
            let is_windswept = index == 0 && has_wind && elapsed > 0.0;
            let old = self.cascades[index];
            match (old, wanted) {
                (_, None) => self.cascades[index] = None,
                (Some(old), Some(wanted))
                    if !is_windswept && old.map.holds(&wanted, toward_light) =>
                {
                    let travel = wanted.target.distance(old.wanted.target);
                    ageing = ageing.max(travel / old.map.slack(&wanted));
                    let (redraw, dirty) = (ShadowRedraw::Tiles, ShadowTileMask::NONE);
                    self.cascades[index] = Some(ShadowCascade { wanted, redraw, dirty, ..old });
                }
                (None, Some(_)) if self.is_continuous && elapsed < FIRST_FOCUS_SECONDS => {}
                (_, Some(wanted)) => self.redraw_whole(index, wanted),
            }
        }
        self.spend_budget(&requests, ageing, elapsed);
        self.is_continuous = true;
    }

    fn redraw_whole(&mut self, index: usize, wanted: CascadeRequest) {
        self.refresh.take_if(|refresh| refresh.cascade == index);
        let layer = self.cascades[index].map_or_else(|| self.free_layer(), |old| old.map.layer);
        let map = self.next_map(index, &wanted, layer);
        let (redraw, dirty) = (ShadowRedraw::Whole, ShadowTileMask::ALL);
        self.cascades[index] = Some(ShadowCascade { map, wanted, redraw, dirty });
    }

    fn next_map(&self, index: usize, wanted: &CascadeRequest, layer: u32) -> ShadowMap {
        let old_center = self.cascades[index].map_or(Vec3::ZERO, |old| old.map.center);
        ShadowMap::new(wanted, old_center, self.toward_light, self.resolution, self.sway, layer)
    }

    fn free_layer(&self) -> u32 {
        let maps = self.cascades.iter().flatten().map(|cascade| &cascade.map);
        let maps = maps.chain(self.refresh.as_ref().map(|refresh| &refresh.map));
        maps.fold(0u32, |used, map| used | 1 << map.layer).trailing_ones()
    }

    /// Draws this frame's share of the next map.
    fn spend_budget(&mut self, requests: &[Option<CascadeRequest>], ageing: f32, elapsed: f32) {
        let kept = || {
            let cascades = self.cascades.iter().enumerate();
            cascades.filter_map(|(index, cascade)| {
                let cascade = cascade.as_ref().filter(|it| it.redraw != ShadowRedraw::Whole)?;
                Some((index, cascade.map.staleness(&cascade.wanted, self.toward_light)))
            })
        };
        // The kept maps take turns, and each must last through its own next turn too.
        let turns = kept().count() as f32 + 1.0;
        let stalest = kept().max_by(|a, b| a.1.total_cmp(&b.1));
        let mut pace = (turns * ageing).max(elapsed / MAX_REFRESH_SECONDS);
        let mut next =
            stalest.filter(|(_, staleness)| *staleness * turns >= 1.0).map(|(index, _)| index);

        if requests[FOCUS_CASCADE].is_some() && self.cascades[FOCUS_CASCADE].is_none() {
            self.refresh.take_if(|refresh| refresh.cascade != FOCUS_CASCADE);
            pace = pace.max(elapsed / FIRST_FOCUS_SECONDS);
            next = Some(FOCUS_CASCADE);
        } else if pace >= 1.0 {
            // There is no time to spread a map over frames, so at most one is redrawn in place.
            self.refresh = None;
            if let Some((index, 1.0..)) = stalest
                && let Some(wanted) = requests[index]
            {
                self.redraw_whole(index, wanted);
            }
            return;
        }
        if self.refresh.is_none()
            && let Some(cascade) = next
            && let Some(wanted) = requests[cascade]
        {
            let map = self.next_map(cascade, &wanted, self.free_layer());
            let dirty = ShadowTileMask::NONE;
            self.refresh =
                Some(ShadowRefresh { cascade, map, columns: 0..0, progress: 0.0, dirty });
        }
        let Some(refresh) = &mut self.refresh else { return };
        refresh.progress = (refresh.progress + pace).min(1.0);
        refresh.columns = refresh.columns.end..(refresh.progress * TILES_PER_SIDE as f32) as u32;
        if refresh.progress == 1.0
            && let Some(wanted) = requests[refresh.cascade]
        {
            let ShadowRefresh { map, dirty, .. } = *refresh;
            let redraw = ShadowRedraw::TilesAndEntities;
            self.cascades[refresh.cascade] = Some(ShadowCascade { map, wanted, redraw, dirty });
        }
    }

    /// Call this after `update`, for the old and the new bounds of an entity that has changed.
    pub fn mark_moved(&mut self, bounds: Aabb) {
        for cascade in self.cascades.iter_mut().flatten() {
            if cascade.redraw == ShadowRedraw::Tiles {
                cascade.dirty.mark(cascade.map.uv_bounds(bounds));
            }
        }
    }

    /// Call this after `update`, for static casters that have come or gone.
    pub fn mark_rebuilt(&mut self, bounds: Aabb) {
        for cascade in self.cascades.iter_mut().flatten() {
            cascade.dirty.mark(cascade.map.uv_bounds(bounds));
        }
        if let Some(refresh) = &mut self.refresh {
            refresh.dirty.mark(refresh.map.uv_bounds(bounds));
        }
    }
}

fn requests(
    frame: &ViewportFrame,
    quality: ShadowQuality,
) -> [Option<CascadeRequest>; MAX_CASCADES + 1] {
    let mut requests = [None; MAX_CASCADES + 1];
    let view = RenderView { magnification: 1.0, focus: None, ..frame.view };
    for (request, &range) in requests.iter_mut().zip(quality.cascade_distances()) {
        let half_size = ShadowMap::half_size_for(range, MARGIN);
        *request = Some(CascadeRequest { target: view.position, range, half_size, view });
    }
    if let Some((view, target)) = frame.scope_focus().filter(|_| quality != ShadowQuality::Blobs) {
        let [min_range, max_range] = FOCUS_RANGE_LIMITS;
        let field = target.distance(view.position) * view.tan_half_fov;
        let range = (FOCUS_FIELDS * field).clamp(min_range, max_range);
        // The size goes in half octaves, so that the texels seldom change.
        let octaves = ShadowMap::half_size_for(range, FOCUS_MARGIN).log2();
        let half_size = ((2.0 * octaves).ceil() / 2.0).exp2();
        requests[FOCUS_CASCADE] = Some(CascadeRequest { target, range, half_size, view: *view });
    }
    requests
}

#[cfg(test)]
mod tests;
