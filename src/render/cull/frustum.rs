//! A view's frustum, and the distances by which it selects LODs.

use glam::{Mat4, Vec3, Vec4};

use super::BoundedInstance;
use crate::base::Aabb;
use crate::render::{LodExtras, LodRange, RenderView};

/// The largest error of a LOD, in pixels or texels of its target.
const MAX_LOD_ERROR: f32 = 0.5;

/// Trim stands out by about this many metres, so a shadow map with larger texels leaves it out.
const TRIM_DEPTH: f32 = 0.04;

/// Lush parts are not drawn through a scope.
const MAX_LUSH_ZOOM: f32 = 2.0;

/// At worst, a tuft of grass gets a scope's zoom to the power of one minus this.
const GRASS_THINNING: f32 = 0.7;

/// The frustum of one pass, with the parameters of its LOD selection.
#[derive(Clone)]
pub struct Frustum {
    pub eye: Vec3,
    /// The first matrix holds the side planes, and the second the near and far planes. Each row is
    /// a plane that faces inward and is relative to the eye.
    pub planes: [Mat4; 2],
    pub magnification: f32,
    pub focus: Option<Vec3>,
    /// The player's detail setting, which scales the range of decoration.
    pub detail: f32,
    /// A LOD may have this many metres of error, plus `tolerance_per_metre` times its distance.
    pub tolerance: f32,
    pub tolerance_per_metre: f32,
    /// A LOD with more extras than these is passed over.
    pub extras: LodExtras,
}

impl Frustum {
    /// `clip_from_eye` gives the planes, and `view` the LOD parameters.
    pub fn new(view: &RenderView, clip_from_eye: Mat4, detail: f32) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_eye.row(row));
        let planes = [Mat4::from_cols(w + x, w - x, w + y, w - y), Mat4::from_cols(z, w - z, z, z)];
        let RenderView { position: eye, magnification, focus, .. } = *view;
        let is_lush = detail >= LodExtras::MIN_LUSH_DETAIL && magnification < MAX_LUSH_ZOOM;
        Self {
            eye,
            planes: planes.map(|columns| columns.transpose()),
            magnification,
            focus,
            detail,
            tolerance: 0.0,
            tolerance_per_metre: 0.0,
            extras: if is_lush { LodExtras::Lush } else { LodExtras::Trim },
        }
    }

    /// Allows LOD error for a perspective view in which a pixel spans this many radians.
    #[must_use]
    pub fn with_pixel_angle(self, radians: f32) -> Self {
        Self { tolerance: 0.0, tolerance_per_metre: radians * MAX_LOD_ERROR, ..self }
    }

    /// Allows LOD error for a shadow map in which a texel spans this many metres.
    #[must_use]
    pub fn with_texel_size(self, metres: f32) -> Self {
        let extras = if metres < TRIM_DEPTH { LodExtras::Trim } else { LodExtras::None };
        Self { tolerance: metres * MAX_LOD_ERROR, tolerance_per_metre: 0.0, extras, ..self }
    }

    #[must_use]
    pub fn without_trim(self) -> Self {
        Self { extras: LodExtras::None, ..self }
    }

    pub fn intersects(&self, bounds: Aabb) -> bool {
        let center = (bounds.center() - self.eye).extend(1.0);
        let extent = bounds.half_extents().extend(0.0);
        self.planes
            .iter()
            .all(|planes| (planes * center + planes.abs() * extent).cmpge(Vec4::ZERO).all())
    }

    /// Returns the largest LOD error that `bounded` may have, in its mesh's own units.
    pub fn max_lod_error(&self, bounded: &BoundedInstance) -> f32 {
        let distance = self.apparent_distance(bounded.volume.bounds);
        let metres = self.tolerance + self.tolerance_per_metre * distance * self.magnification;
        metres / bounded.instance.scale.max_element()
    }

    /// Returns the distance by which to select a LOD for `bounded`, whose mesh is drawn up to `range`.
    pub fn lod_distance(&self, bounded: &BoundedInstance, range: LodRange) -> f32 {
        let is_thinned = self.magnification > 1.0 && !range.is_unlimited();
        let zoom = if is_thinned { self.thinned_zoom(bounded) } else { self.magnification };
        self.zoomed_distance(zoom, bounded.volume.bounds)
    }

    /// A scope sees the ground edge on, where tufts of grass stand many deep. Each therefore takes its
    /// own share of the zoom, and they thin out with distance.
    fn thinned_zoom(&self, bounded: &BoundedInstance) -> f32 {
        // This is Fibonacci hashing, which `cull.wgsl` can repeat exactly.
        let hash = bounded.instance.position.x.to_bits().wrapping_mul(0x9e37_79b9);
        let random = (hash >> 8) as f32 / (1 << 24) as f32;
        self.magnification.powf(1.0 - GRASS_THINNING * random)
    }

    /// Returns the distance to `bounds` divided by the zoom, or its distance to the focus if that
    /// is less.
    pub(super) fn apparent_distance(&self, bounds: Aabb) -> f32 {
        self.zoomed_distance(self.magnification, bounds)
    }

    fn zoomed_distance(&self, zoom: f32, bounds: Aabb) -> f32 {
        let zoomed = bounds.distance(self.eye) / zoom;
        self.focus.map_or(zoomed, |focus| zoomed.min(bounds.distance(focus)))
    }
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::directx::perspective_infinite_reverse;

    use super::*;

    fn seen(focus: Option<Vec3>, x: f32, z: f32) -> Option<f32> {
        let view =
            RenderView { position: Vec3::X, magnification: 4.0, focus, ..Default::default() };
        let center = Vec3::new(1.0 + x, 0.0, z);
        let bounds = Aabb { min: center - 1.0, max: center + 1.0 };
        let frustum =
            Frustum::new(&view, perspective_infinite_reverse(90f32.to_radians(), 1.0, 0.02), 1.0);
        frustum.intersects(bounds).then(|| frustum.apparent_distance(bounds))
    }

    #[test]
    fn a_box_is_kept_while_any_of_it_is_in_view_and_seems_nearer_under_zoom() {
        assert_eq!(seen(None, 0.0, -4001.0), Some(1000.0));
        assert!(seen(None, 11.9, -10.0).is_some());
        assert_eq!((seen(None, 12.1, -10.0), seen(None, 0.0, 2.0)), (None, None));
    }

    #[test]
    fn what_is_near_the_focus_seems_near() {
        assert_eq!(seen(Some(Vec3::new(1.0, 0.0, -390.0)), 0.0, -401.0), Some(10.0));
    }
}
