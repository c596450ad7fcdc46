//! Light culling for forward shading.
//!
//! A view keeps the nearest lights in its frustum, and gives each one bit of a mask. A pixel loops
//! only over the bits that its instance, its screen column and its screen row all have.

use glam::{Vec2, Vec3};

use super::cull::Frustum;
use super::frame::RESERVED_PARTS;
use super::{PunctualLight, RenderView};
use crate::base::{Aabb, smoothstep};

pub const MAX_LIGHTS: usize = 32;
/// The screen has this many columns, and as many rows. `view.wgsl` has the same number.
pub const LIGHT_BANDS: usize = 32;
/// When there are too many lights, the last that are kept fade out, starting at this fraction of
/// the distance to the first that is dropped.
const FADE_FROM: f32 = 0.75;

#[derive(Default)]
pub struct VisibleLights(Vec<PunctualLight>);

impl VisibleLights {
    pub fn select(&mut self, lights: &[PunctualLight], view: &RenderView, frustum: &Frustum) {
        let distance = |light: &PunctualLight| {
            let from_focus =
                view.focus.map_or(f32::INFINITY, |focus| focus.distance(light.position));
            light.position.distance(view.position).min(from_focus) / light.range
        };
        let bounds = |light: &PunctualLight| Aabb {
            min: light.position - light.range,
            max: light.position + light.range,
        };
        self.0.clear();
        self.0.reserve(lights.len().max(RESERVED_PARTS));
        self.0.extend(lights.iter().filter(|light| frustum.intersects(bounds(light))));
        self.0.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(dropped) = self.0.get(MAX_LIGHTS).map(distance) {
            self.0.truncate(MAX_LIGHTS);
            for light in &mut self.0 {
                light.color *=
                    smoothstep(dropped + f32::EPSILON, dropped * FADE_FROM, distance(light));
            }
        }
    }

    pub fn as_slice(&self) -> &[PunctualLight] {
        &self.0
    }

    pub fn mask_for_bounds(&self, bounds: Aabb) -> u32 {
        self.mask(|light| bounds.distance(light.position) < light.range)
    }

    /// Returns the light masks of the columns from the left, and of the rows from the top.
    pub fn band_masks(&self, view: &RenderView, aspect: f32) -> [[u32; LIGHT_BANDS]; 2] {
        [(Vec3::X, aspect), (Vec3::NEG_Y, 1.0)].map(|(axis, stretch)| {
            let across = view.rotation * axis;
            let ahead = view.rotation * Vec3::NEG_Z;
            // Returns the normal of the plane through the eye and one edge of a band. It faces
            // later bands.
            let edge = |index: usize| {
                let tangent =
                    (2.0 * index as f32 / LIGHT_BANDS as f32 - 1.0) * view.tan_half_fov * stretch;
                let normal = Vec2::new(1.0, -tangent).normalize();
                across * normal.x + ahead * normal.y
            };
            std::array::from_fn(|band| {
                let start = edge(band);
                let end = edge(band + 1);
                self.mask(|light| {
                    let offset = light.position - view.position;
                    start.dot(offset) > -light.range && end.dot(offset) < light.range
                })
            })
        })
    }

    fn mask(&self, includes: impl Fn(&PunctualLight) -> bool) -> u32 {
        let mut mask = 0;
        for (bit, light) in self.0.iter().enumerate() {
            if includes(light) {
                mask |= 1 << bit;
            }
        }
        mask
    }
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::directx::perspective_infinite_reverse;

    use super::*;

    const VIEW: fn() -> RenderView = || RenderView { tan_half_fov: 1.0, ..Default::default() };

    fn select(positions: impl IntoIterator<Item = Vec3>) -> VisibleLights {
        let lamp = |position| PunctualLight {
            position,
            color: Vec3::ONE,
            range: 1.0,
            direction: Vec3::Y,
            cos_half_angle: -1.0,
        };
        let frustum =
            Frustum::new(&VIEW(), perspective_infinite_reverse(90f32.to_radians(), 1.0, 0.02), 1.0);
        let mut lights = VisibleLights::default();
        lights.select(&positions.into_iter().map(lamp).collect::<Vec<_>>(), &VIEW(), &frustum);
        lights
    }

    #[test]
    fn lights_behind_take_no_bit_and_the_furthest_fade_out_before_they_are_dropped() {
        let lights = select((-60..60).map(|z| Vec3::NEG_Z * (z as f32 * 10.0 + 5.0)));
        let first = lights.0[0];
        let last = lights.0[MAX_LIGHTS - 1];
        assert_eq!((lights.0.len(), first.position.z, last.position.z), (MAX_LIGHTS, -5.0, -315.0));
        assert!(first.color == Vec3::ONE && last.color.x < 0.05);
    }

    #[test]
    fn a_small_light_is_in_only_the_bands_that_it_covers() {
        // The light is halfway to the right edge and to the top, on a boundary between two bands.
        let bands = select([Vec3::new(50.0, 50.0, -100.0)]).band_masks(&VIEW(), 1.0);
        let lit = bands
            .map(|masks| (0..LIGHT_BANDS).filter(|&band| masks[band] == 1).collect::<Vec<_>>());
        assert_eq!(lit, [[23, 24], [7, 8]]);
    }
}
