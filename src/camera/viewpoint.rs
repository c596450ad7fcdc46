//! A camera's position, rotation and field of view.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::base::ease;
use crate::settings;
use crate::sim::Stance;

const SPRINT_DEGREES: f32 = 10.0;
const FOV_EASING: f32 = 8.0;

/// Returns the tangent of half of `fov`, which is in degrees. Zoom divides this, and not the angle.
pub fn half_tangent(fov: f32) -> f32 {
    (fov.to_radians() / 2.0).tan()
}

/// A camera's position, rotation and field of view.
#[derive(Clone, Copy, Debug)]
pub struct CameraViewpoint {
    pub position: Vec3,
    pub rotation: Quat,
    /// The field of view is vertical, in degrees, and before any zoom.
    pub fov: f32,
}

impl CameraViewpoint {
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Returns the tangent of half the vertical field of view at `zoom`.
    pub fn half_tangent(&self, zoom: f32) -> f32 {
        half_tangent(self.fov) / zoom
    }

    /// Projects `direction` onto the screen: right and up from the centre, in half screen heights.
    /// Returns `None` if it points behind the camera.
    pub fn project(&self, direction: Vec3, zoom: f32) -> Option<Vec2> {
        let local = self.rotation.inverse() * direction;
        (local.z < 0.0).then(|| local.xy() / (-local.z * self.half_tangent(zoom)))
    }
}

/// The player's field of view, which sprinting widens. `ViewOptics` applies zoom on top of it.
#[derive(Debug, Default)]
pub struct SmoothedFov {
    /// This is `None` until the first update, so that the game does not start with a zoom.
    degrees: Option<f32>,
}

impl SmoothedFov {
    pub fn update(&mut self, seconds: f32, stance: Stance, settings: &settings::CameraSettings) {
        let boost =
            if stance == Stance::Sprint { SPRINT_DEGREES * settings.sprint_boost } else { 0.0 };
        let target = settings.fov + boost;
        self.degrees =
            Some(self.degrees.map_or(target, |fov| ease(fov, target, FOV_EASING, seconds)));
    }

    pub fn degrees(&self, settings: &settings::CameraSettings) -> f32 {
        self.degrees.unwrap_or(settings.fov)
    }
}
