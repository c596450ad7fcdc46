//! Where one shadow map lies in the world.
//!
//! A map moves only by whole texels, so shadow edges do not shimmer. As the sun moves, the texel grid
//! turns about its own centre, and so does not sweep across the ground.

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3};

use super::{CascadeRequest, LIGHT_JUMP, LIGHT_STEP, ShadowTileMask, TileRegion};
use crate::base::Aabb;
use crate::render::{RenderView, WindSway};

/// This fraction of a map's size is left for the filter, and for the light to turn.
const BORDER: f32 = 0.02;
/// Casters up to this many metres toward the light from a map's centre are drawn.
const MAX_CASTER_DISTANCE: f32 = 500.0;
/// A map's depth spans this many metres, with its centre in the middle.
const DEPTH_SPAN: f32 = 4096.0;
/// A map of the wrong size is at least this stale, which gets it replaced in its turn.
const WRONG_SIZE_STALENESS: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct ShadowMap {
    pub layer: u32,
    light_from_world: Mat3,
    pub(super) center: Vec3,
    half_size: f32,
    /// The side of one texel, in metres.
    pub texel_size: f32,
    /// Casters keep the LODs and the sway that they had when the map was begun.
    pub view: RenderView,
    pub sway: WindSway,
}

/// In light space, X and Y run along a map's UV axes, and Z points at the light. X is level, so walls
/// and posts line up with the texels, and each column of tiles crosses the ground.
pub(super) fn light_from_world(toward_light: Vec3) -> Mat3 {
    let right = Vec3::Y.cross(toward_light).normalize_or(Vec3::X);
    Mat3::from_cols(right, right.cross(toward_light), toward_light).transpose()
}

impl ShadowMap {
    /// Returns half the side of a map whose target may drift by the fraction `margin` of `range`.
    pub(super) fn half_size_for(range: f32, margin: f32) -> f32 {
        range * (1.0 + margin) / (1.0 - BORDER)
    }

    pub(super) fn new(
        wanted: &CascadeRequest,
        old_center: Vec3,
        toward_light: Vec3,
        resolution: u32,
        sway: WindSway,
        layer: u32,
    ) -> Self {
        let light_from_world = light_from_world(toward_light);
        let CascadeRequest { target, half_size, view, .. } = *wanted;
        let texel_size = 2.0 * half_size / resolution as f32;
        let texels = (light_from_world * (target - old_center) / texel_size).round();
        let center = old_center + light_from_world.transpose() * texels * texel_size;
        Self { layer, light_from_world, center, half_size, texel_size, view, sway }
    }

    /// Returns how many metres the target may drift from the centre.
    pub(super) fn slack(&self, wanted: &CascadeRequest) -> f32 {
        self.half_size * (1.0 - BORDER) - wanted.range
    }

    fn drift(&self, wanted: &CascadeRequest) -> f32 {
        (self.light_from_world * (wanted.target - self.center)).abs().max_element()
    }

    /// Near the zenith, the map's axes turn faster than the light does.
    fn turn(&self, toward_light: Vec3) -> f32 {
        let difference = light_from_world(toward_light) - self.light_from_world;
        difference.row(2).length().max(difference.row(0).length() / 2.0)
    }

    /// Returns whether the map can still stand in for what is wanted.
    pub(super) fn holds(&self, wanted: &CascadeRequest, toward_light: Vec3) -> bool {
        self.drift(wanted) < self.slack(wanted) && self.turn(toward_light) < LIGHT_JUMP
    }

    /// Returns 0 for a new map, and 1 for one that should have been replaced by now.
    pub(super) fn staleness(&self, wanted: &CascadeRequest, toward_light: Vec3) -> f32 {
        let least = if self.half_size == wanted.half_size { 0.0 } else { WRONG_SIZE_STALENESS };
        (self.drift(wanted) / self.slack(wanted))
            .max(self.turn(toward_light) / LIGHT_STEP)
            .max(least)
    }

    /// Maps a position that is relative to `origin` to the map's UV and depth.
    pub(super) fn texture_from(&self, origin: Vec3) -> Affine3A {
        let spans = Vec3::new(2.0 * self.half_size, 2.0 * self.half_size, DEPTH_SPAN);
        Affine3A::from_mat3_translation(Mat3::from_diagonal(spans.recip()), Vec3::splat(0.5))
            * self.light_from(origin)
    }

    fn light_from(&self, origin: Vec3) -> Affine3A {
        Affine3A::from_mat3_translation(
            self.light_from_world,
            self.light_from_world * (origin - self.center),
        )
    }

    /// Returns the minimum and the maximum UV of `bounds`.
    pub(super) fn uv_bounds(&self, bounds: Aabb) -> [Vec2; 2] {
        let center = self.light_from_world * (bounds.center() - self.center);
        let extent = self.light_from_world.abs() * bounds.half_extents();
        [center - extent, center + extent]
            .map(|corner| corner.truncate() * 0.5 / self.half_size + 0.5)
    }

    pub fn region(&self, tiles: ShadowTileMask) -> TileRegion {
        TileRegion { tiles, uv_from_world: self.texture_from(Vec3::ZERO) }
    }

    /// Returns a projection to draw with, and a shallower one to cull with. Both are relative to
    /// the eye of the map's own view.
    pub fn projections(&self) -> [Mat4; 2] {
        let half = self.half_size;
        let cull_span = half + MAX_CASTER_DISTANCE;
        [(DEPTH_SPAN, 0.5), (cull_span, half / cull_span)].map(|(span, middle)| {
            Mat4::from_translation(Vec3::Z * middle)
                * Mat4::from_scale(Vec3::new(half, -half, span).recip())
                * self.light_from(self.view.position)
        })
    }
}
