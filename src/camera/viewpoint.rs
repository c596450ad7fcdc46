use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::half_tangent;
use crate::base::ease;
use crate::settings;
use crate::sim::Stance;

const SPRINT_DEGREES: f32 = 10.0;
const FOV_EASING: f32 = 8.0;

/// Where a camera is and how wide it sees.
#[derive(Clone, Copy, Debug)]
pub struct CameraViewpoint {
    pub position: Vec3,
    pub rotation: Quat,
    /// Vertical, in degrees, before any zoom.
    pub fov: f32,
}

impl CameraViewpoint {
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The tangent of half the vertical angle that is left at `zoom`.
    pub fn half_tangent(&self, zoom: f32) -> f32 {
        half_tangent(self.fov) / zoom
    }

    /// Where what lies along `direction` shows: right and up from the centre, in half screen heights.
    pub fn project(&self, direction: Vec3, zoom: f32) -> Option<Vec2> {
        let seen = self.rotation.inverse() * direction;
        (seen.z < 0.0).then(|| seen.xy() / (-seen.z * self.half_tangent(zoom)))
    }
}

/// The player's field of view, widened by sprinting. Zoom is `ViewOptics`' part.
#[derive(Debug, Default)]
pub struct SmoothedFov {
    /// `None` until the first update, so that the game does not start with a zoom.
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
