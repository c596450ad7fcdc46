//! The one aim ray. It starts at the eyes, and in third person it is turned to what the crosshair covers.

use glam::{Quat, Vec3};

use super::{Ray, TraceHit};
use crate::base::ViewAngles;

/// Metres. A crosshair on the sky covers a point this far off.
const MAX_DISTANCE: f32 = 1000.0;
/// The aim goes this far into what is covered, so that it cannot graze past from its other angle.
const TARGET_DEPTH: f32 = 0.05;
/// What the aim meets within this of the covered point is no cover, but the same thing.
const NEAR_ENOUGH: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct AimLine {
    pub eye: Vec3,
    /// With sway.
    pub facing: Quat,
    /// Where the crosshair is seen from, before any flinch or shake.
    pub camera: Vec3,
}

impl AimLine {
    pub fn crosshair(&self) -> Ray {
        Ray { origin: self.camera, direction: self.facing * Vec3::NEG_Z }
    }

    /// From the eyes, with the camera there too. `trace` finds what a bullet would hit within a range.
    #[must_use]
    pub fn converged(self, trace: impl Fn(Ray, f32) -> Option<TraceHit>) -> Self {
        self.crosshair_target(trace).map_or(self, |point| self.toward(point))
    }

    /// Where cover stops a shot short of what the crosshair covers.
    pub fn obstacle(self, trace: impl Fn(Ray, f32) -> Option<TraceHit>) -> Option<Vec3> {
        let point = self.crosshair_target(&trace)?;
        let range = self.eye.distance(point) - NEAR_ENOUGH;
        (range > 0.0).then(|| Some(trace(self.toward(point).crosshair(), range)?.point))?
    }

    /// `None` in first person, where the two rays are one.
    fn crosshair_target(&self, trace: impl Fn(Ray, f32) -> Option<TraceHit>) -> Option<Vec3> {
        let ray = (self.camera != self.eye).then(|| self.crosshair())?;
        Some(ray.at(trace(ray, MAX_DISTANCE).map_or(MAX_DISTANCE, |hit| hit.distance + TARGET_DEPTH)))
    }

    fn toward(self, point: Vec3) -> Self {
        Self {
            eye: self.eye,
            facing: ViewAngles::from_direction(point - self.eye).rotation(),
            camera: self.eye,
        }
    }
}
