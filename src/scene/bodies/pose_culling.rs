//! Finds the bodies that show neither themselves nor their shadows, and so need no pose.

use glam::{Vec3, Vec3A};

use crate::render::{RenderView, Size};

/// A body's shadow is followed for this many metres, which allows for a low sun and a slope.
const SHADOW_REACH: f32 = 40.0;

pub struct PoseCuller {
    eye: Vec3A,
    /// The normals of the view's four sides face inward.
    normals: [Vec3A; 4],
    /// This leads from a body to the far end of its shadow.
    shadow: Vec3A,
}

impl PoseCuller {
    pub fn new(view: &RenderView, [width, height]: Size) -> Self {
        let tan_half_width = view.tan_half_fov * width as f32 / height as f32;
        let normals = [
            Vec3A::new(1.0, 0.0, -tan_half_width),
            Vec3A::new(-1.0, 0.0, -tan_half_width),
            Vec3A::new(0.0, 1.0, -view.tan_half_fov),
            Vec3A::new(0.0, -1.0, -view.tan_half_fov),
        ];
        Self {
            eye: view.position.into(),
            normals: normals.map(|normal| view.rotation * normal.normalize()),
            shadow: (-view.lighting.key_direction * SHADOW_REACH).into(),
        }
    }

    /// Returns whether a sphere, or its shadow, may be in view.
    pub fn may_show(&self, center: Vec3, radius: f32) -> bool {
        let body = Vec3A::from(center) - self.eye;
        let reaches =
            |normal: &Vec3A| normal.dot(body) + normal.dot(self.shadow).max(0.0) > -radius;
        self.normals.iter().all(reaches)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_is_kept_if_it_touches_the_view_or_its_shadow_may_fall_into_it() {
        let shows = |center: Vec3, key_direction: Vec3| {
            // The view faces −Z, and is 90° wide.
            let mut view = RenderView { tan_half_fov: 0.5, ..Default::default() };
            view.lighting.key_direction = key_direction;
            PoseCuller::new(&view, [200, 100]).may_show(center, 1.0)
        };
        let beside = |x: f32| shows(Vec3::new(x, 0.0, -10.0), Vec3::Y);
        assert_eq!([0.0, 11.0, -11.0, 12.0, -12.0].map(beside), [true, true, true, false, false]);
        let behind = |metres: f32, sun: Vec3| shows(Vec3::Z * metres, sun);
        assert!(behind(30.0, Vec3::Z) && !behind(30.0, Vec3::NEG_Z) && !behind(50.0, Vec3::Z));
    }
}
