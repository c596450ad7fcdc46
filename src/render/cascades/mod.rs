//! Cached cascaded shadow maps: where each cascade lies, and how much of it must be redrawn.
//!
//! Each cascade is a light-aligned cube around the eye, with a margin. It keeps its map until the
//! eye leaves that margin or the light turns, and meanwhile redraws only the tiles where a caster
//! has moved. Only the nearest cascade shows the wind, so it is redrawn whole in every frame.
//!
//! A cube moves only by whole texels, so shadow edges do not shimmer. As the sun moves, each texel
//! grid turns about its own centre, and so does not sweep across the ground.

mod tiles;

use std::sync::Arc;

use glam::{Affine3A, Mat3, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
pub use tiles::ShadowTileMask;

use super::mesh_registry::MeshRegistry;
use super::{Frame, MeshInstance, RenderView, StaticBatch};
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
/// This further fraction of the range leaves room for the PCF filter.
const BORDER: f32 = 0.015;
/// The focus cascade's range is a power of two between these, so that it seldom changes.
const FOCUS_RANGE_LIMITS: [f32; 2] = [16.0, 128.0];
/// Casters up to this many metres toward the light from a cascade's centre are drawn.
const MAX_CASTER_DISTANCE: f32 = 500.0;
/// Every map's depth spans this many metres. `shadows.wgsl` has the same number.
const DEPTH_SPAN: f32 = 4096.0;
/// The middle of that span follows the eye in steps of this many metres.
const DEPTH_STEP: f32 = 512.0;
/// The maps follow the light in steps of this many radians, which move a roof's shadow by 3 mm.
const LIGHT_STEP: f32 = 6e-4;
/// A light that turns by more radians than this at once has been set, and the grids start afresh.
const LIGHT_JUMP: f32 = 0.02;

/// The part of a shadow map that must be redrawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate each frame")]
pub enum ShadowDirtyRegion {
    All,
    Tiles(ShadowTileMask),
}

#[derive(Clone, Copy, Debug)]
pub struct ShadowCascade {
    center: Vec3,
    half_size: f32,
    /// The cascade is sampled up to this far from its target, along each of the light's axes.
    range: f32,
    /// The view and the time when the map was last drawn whole. Casters keep the LODs and the sway
    /// that they had then.
    pub view: RenderView,
    pub seconds: f32,
    pub dirty: ShadowDirtyRegion,
}

#[derive(Default)]
pub struct CascadedShadowMaps {
    toward_light: Vec3,
    /// In light space, X and Y run along the maps' UV axes, and Z points at the light.
    pub light_from_world: Mat3,
    /// The light-space Z at which a map's depth is 0.5.
    depth_center: f32,
    pub cascades: [Option<ShadowCascade>; MAX_CASCADES + 1],
    pub resolution: u32,
    eye: Vec3,
    /// The dynamic casters as the maps show them.
    casters: Vec<MeshInstance>,
    /// The batches that the maps show, sorted by address.
    static_batches: Vec<Arc<StaticBatch>>,
}

impl CascadedShadowMaps {
    /// Makes the next frame redraw every map whole.
    pub fn invalidate(&mut self) {
        self.cascades = Default::default();
    }

    /// This must be called once for each frame that is drawn.
    pub fn update(&mut self, frame: &Frame, shadows: ShadowQuality, meshes: &MeshRegistry) {
        self.eye = frame.view.position;
        let has_turned = self.update_light(frame.view.lighting.key_direction, shadows.map_size());
        let unzoomed = RenderView { magnification: 1.0, focus: None, ..frame.view };
        for (index, &range) in shadows.cascade_distances().iter().enumerate() {
            let is_outdated = has_turned || (index == 0 && meshes.has_sway);
            self.fit_cascade(index, self.eye, range, is_outdated, unzoomed, frame.seconds);
        }
        match frame.scope_focus() {
            Some((view, focus)) if shadows != ShadowQuality::Blobs => {
                let radius = focus.distance(view.position) * view.tan_half_fov;
                let [min_range, max_range] = FOCUS_RANGE_LIMITS;
                let range = radius.clamp(min_range, max_range).log2().ceil().exp2();
                self.fit_cascade(FOCUS_CASCADE, focus, range, has_turned, *view, frame.seconds);
            }
            _ => self.cascades[FOCUS_CASCADE] = None,
        }
        self.mark_moved_casters(frame, meshes);
        self.mark_changed_batches(frame, meshes);
    }

    /// Returns whether every map has gone out of date.
    fn update_light(&mut self, toward_light: Vec3, resolution: u32) -> bool {
        let turn = toward_light.distance(self.toward_light);
        if self.resolution != resolution || turn > LIGHT_JUMP {
            self.resolution = resolution;
            self.invalidate();
        }
        let has_turned = turn > LIGHT_STEP
            || (self.toward_light.dot(self.eye) - self.depth_center).abs() > DEPTH_STEP;
        if has_turned {
            let rotation = Mat3::from_quat(Quat::from_rotation_arc(toward_light, Vec3::Z));
            self.light_from_world = Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)) * rotation;
            self.toward_light = toward_light;
            self.depth_center = toward_light.dot(self.eye);
        }
        has_turned
    }

    /// Keeps a cascade if it still holds everything within `range` of `target`, or else recentres
    /// it.
    fn fit_cascade(
        &mut self,
        index: usize,
        target: Vec3,
        range: f32,
        is_outdated: bool,
        view: RenderView,
        seconds: f32,
    ) {
        let margin = if index == FOCUS_CASCADE { FOCUS_MARGIN } else { MARGIN };
        let old = self.cascades[index].filter(|old| old.range == range);
        let old_center = old.map_or(Vec3::ZERO, |old| old.center);
        let drift = self.light_from_world * (target - old_center);
        let is_valid = !is_outdated && drift.abs().max_element() < range * margin;
        if is_valid && let Some(old) = old {
            let dirty = ShadowDirtyRegion::Tiles(ShadowTileMask::NONE);
            self.cascades[index] = Some(ShadowCascade { dirty, ..old });
            return;
        }
        let half_size = range * (1.0 + margin + BORDER);
        let texel = 2.0 * half_size / self.resolution as f32;
        let center =
            old_center + self.light_from_world.transpose() * (drift / texel).round() * texel;
        let dirty = ShadowDirtyRegion::All;
        self.cascades[index] =
            Some(ShadowCascade { center, half_size, range, view, seconds, dirty });
    }

    /// Marks the old and the new bounds of each dynamic caster that has changed.
    fn mark_moved_casters(&mut self, frame: &Frame, meshes: &MeshRegistry) {
        let instances = frame.dynamic_instances.iter().chain(&frame.shadow_casters);
        let casters = instances.filter(|instance| meshes.mesh(instance.mesh).casts_shadow);
        let mut known = std::mem::take(&mut self.casters);
        let mut previous = known.iter();
        for caster in casters.clone() {
            let before = previous.next();
            if before == Some(caster) {
                continue;
            }
            if let Some(before) = before {
                self.mark_dirty(meshes.with_bounds(before).volume.bounds);
            }
            self.mark_dirty(meshes.with_bounds(caster).volume.bounds);
        }
        for gone in previous {
            self.mark_dirty(meshes.with_bounds(gone).volume.bounds);
        }
        known.clear();
        known.extend(casters);
        self.casters = known;
    }

    /// Marks the bounds of the batches that have been added or removed.
    fn mark_changed_batches(&mut self, frame: &Frame, meshes: &MeshRegistry) {
        let contains = |sorted: &[Arc<StaticBatch>], batch: &Arc<StaticBatch>| {
            sorted.binary_search_by_key(&Arc::as_ptr(batch), Arc::as_ptr).is_ok()
        };
        if frame.static_batches.len() == self.static_batches.len()
            && frame.static_batches.iter().all(|batch| contains(&self.static_batches, batch))
        {
            return;
        }
        let before = std::mem::take(&mut self.static_batches);
        let mut now = frame.static_batches.clone();
        now.sort_unstable_by_key(Arc::as_ptr);
        let removed = before.iter().filter(|batch| !contains(&now, batch));
        let added = now.iter().filter(|batch| !contains(&before, batch));
        for batch in removed.chain(added) {
            self.mark_dirty(batch.volume(meshes).bounds);
        }
        self.static_batches = now;
    }

    fn mark_dirty(&mut self, bounds: Aabb) {
        for cascade in self.cascades.iter_mut().flatten() {
            let area = cascade.uv_bounds(self.light_from_world, bounds);
            if let ShadowDirtyRegion::Tiles(tiles) = &mut cascade.dirty {
                tiles.mark(area);
            }
        }
    }

    /// Returns whether a caster within `bounds` must be drawn into `cascade`.
    pub fn is_dirty(&self, cascade: &ShadowCascade, bounds: Aabb) -> bool {
        match &cascade.dirty {
            ShadowDirtyRegion::All => true,
            ShadowDirtyRegion::Tiles(tiles) => {
                tiles.overlaps(cascade.uv_bounds(self.light_from_world, bounds))
            }
        }
    }

    pub fn view_cascades(&self) -> impl Iterator<Item = &ShadowCascade> {
        self.cascades[..MAX_CASCADES].iter().flatten()
    }

    /// Returns whether any cascade around the eye overlaps `bounds`.
    pub fn covers(&self, bounds: Aabb) -> bool {
        self.view_cascades()
            .last()
            .is_some_and(|last| self.light_space_distance(self.eye, bounds) < last.range)
    }

    /// Returns whether the focus cascade may be the best for some of `bounds`.
    pub fn focus_covers(&self, bounds: Aabb) -> bool {
        self.cascades[FOCUS_CASCADE]
            .is_some_and(|focus| self.light_space_distance(focus.center, bounds) < focus.half_size)
    }

    /// Returns the largest gap between `point` and `bounds` along any of the light's axes.
    fn light_space_distance(&self, point: Vec3, bounds: Aabb) -> f32 {
        let axes = self.light_from_world;
        ((axes * (bounds.center() - point)).abs() - axes.abs() * bounds.half_extents())
            .max_element()
    }

    /// Returns each cascade's mapping for the shaders. XY is the UV of `eye`, Z is the UV units per
    /// metre, and W is the range.
    pub fn uv_mappings(&self, eye: Vec3) -> [Vec4; MAX_CASCADES + 1] {
        self.cascades.map(|cascade| {
            cascade.map_or(Vec4::ZERO, |cascade| {
                let [eye_uv, _] =
                    cascade.uv_bounds(self.light_from_world, Aabb { min: eye, max: eye });
                eye_uv.extend(0.5 / cascade.half_size).extend(cascade.range)
            })
        })
    }

    /// XYZ is the focus cascade's centre in light space, relative to `eye`. W is its half size.
    pub fn focus_cube(&self, eye: Vec3) -> Vec4 {
        let cube = |focus: ShadowCascade| {
            (self.light_from_world * (focus.center - eye)).extend(focus.half_size)
        };
        self.cascades[FOCUS_CASCADE].map_or(Vec4::ZERO, cube)
    }

    /// Returns the side of one texel, in metres.
    pub fn texel_size(&self, cascade: &ShadowCascade) -> f32 {
        2.0 * cascade.half_size / self.resolution as f32
    }

    /// Returns the shadow-map depth of `point`.
    pub fn depth_of(&self, point: Vec3) -> f32 {
        0.5 + (self.toward_light.dot(point) - self.depth_center) / DEPTH_SPAN
    }

    /// Returns a projection to draw with, and a shallower one to cull with. Both are relative to
    /// the eye of the cascade's own view.
    pub fn projections(&self, cascade: &ShadowCascade) -> [Mat4; 2] {
        let half = cascade.half_size;
        let eye = cascade.view.position;
        let centered = Affine3A::from_mat3(self.light_from_world)
            * Affine3A::from_translation(eye - cascade.center);
        let spans = [
            (DEPTH_SPAN, self.depth_of(cascade.center)),
            (half + MAX_CASTER_DISTANCE, half / (half + MAX_CASTER_DISTANCE)),
        ];
        spans.map(|(span, middle)| {
            Mat4::from_translation(Vec3::Z * middle)
                * Mat4::from_scale(Vec3::new(half, -half, span).recip())
                * centered
        })
    }
}

impl ShadowCascade {
    /// Returns the minimum and the maximum UV of `bounds`.
    fn uv_bounds(&self, axes: Mat3, bounds: Aabb) -> [Vec2; 2] {
        let center = axes * (bounds.center() - self.center);
        let extent = axes.abs() * bounds.half_extents();
        [center - extent, center + extent].map(|corner| corner.xy() * 0.5 / self.half_size + 0.5)
    }
}

#[cfg(test)]
mod tests;
