//! The line along which a player shoots, strikes and uses things.
//!
//! It starts at the eyes. In third person it converges on whatever the crosshair covers.

use glam::{Quat, Vec3};

use super::{Ray, TraceHit};
use crate::base::ViewAngles;

/// A crosshair on the sky aims at a point this many metres away.
const MAX_DISTANCE: f32 = 1000.0;
/// The aim goes this many metres into its target, so that it cannot graze past from its other angle.
const TARGET_DEPTH: f32 = 0.05;
/// A hit within this many metres of the target is the target itself, and not cover.
const TARGET_TOLERANCE: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct AimLine {
    pub eye: Vec3,
    /// The rotation includes sway.
    pub facing: Quat,
    /// The crosshair is seen from here, before any flinch or shake.
    pub camera: Vec3,
}

impl AimLine {
    pub fn crosshair(&self) -> Ray {
        Ray { origin: self.camera, direction: self.facing * Vec3::NEG_Z }
    }

    /// Returns the line from the eyes to the crosshair's target.
    /// `trace` finds what a bullet would hit within a range.
    #[must_use]
    pub fn converged(self, trace: impl Fn(Ray, f32) -> Option<TraceHit>) -> Self {
        self.crosshair_target(trace).map_or(self, |point| self.toward(point))
    }

    /// Finds where cover would stop a shot short of the crosshair's target.
    pub fn obstacle(self, trace: impl Fn(Ray, f32) -> Option<TraceHit>) -> Option<Vec3> {
        let point = self.crosshair_target(&trace)?;
        let range = self.eye.distance(point) - TARGET_TOLERANCE;
        if range > 0.0 { Some(trace(self.toward(point).crosshair(), range)?.point) } else { None }
    }

    /// Returns `None` in first person, where the camera's ray is already the eyes'.
    fn crosshair_target(&self, trace: impl Fn(Ray, f32) -> Option<TraceHit>) -> Option<Vec3> {
        if self.camera == self.eye {
            return None;
        }
        let ray = self.crosshair();
        let distance =
            trace(ray, MAX_DISTANCE).map_or(MAX_DISTANCE, |hit| hit.distance + TARGET_DEPTH);
        Some(ray.at(distance))
    }

    fn toward(self, point: Vec3) -> Self {
        Self {
            eye: self.eye,
            facing: ViewAngles::from_direction(point - self.eye).rotation(),
            camera: self.eye,
        }
    }
}
