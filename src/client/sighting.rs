//! What the client works out for the optics' displays: a rangefinder's reading, and the trials' target.

use glam::Vec3Swizzles;
use serde::Serialize;

use super::Client;
use crate::sim::{Actor, Ray, TrialState};

/// Both distances are in metres.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RangeReading {
    pub slant: f32,
    /// A bullet drops as it would on level ground at about this distance.
    pub level: f32,
}

impl Client {
    /// Returns what a raised rangefinder reads along `ray`.
    pub fn range_reading(&self, ray: Ray) -> Option<RangeReading> {
        let viewer = self.pawn().viewer(&self.content).filter(|_| self.pawn().aim.alpha == 1.0)?;
        let slant = self.trace(ray, viewer.measures?)?.distance;
        Some(RangeReading { slant, level: slant * ray.direction.xz().length() })
    }

    pub fn trial(&self) -> Option<TrialState> {
        self.player_state.mode_state.as_trial()
    }

    /// Returns the target that is waiting to be hit, if it is near enough to have been sent.
    pub fn trial_target(&self, blend: f32) -> Option<Actor> {
        let state = self.trial().filter(|state| state.target_def(&self.space.layout).is_some())?;
        self.actors(blend).find(|(id, _)| state.is_target(*id)).map(|(_, actor)| actor)
    }
}
