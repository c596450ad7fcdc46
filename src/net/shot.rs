use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::NetId;
use super::entity::packing::SHOT_METRES;
use crate::sim::{HitSurface, TraceHit};

/// A normal's axes each take one of this many values, so that all three fit a byte.
const NORMAL_STEPS: u8 = 5;

/// One pellet of somebody else's, in about 11 bytes. Who fired it tells the gun and where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedShot {
    pub shooter: NetId,
    end: [i32; 3],
    /// With the surface's normal.
    impact: Option<(HitSurface, u8)>,
}

impl PackedShot {
    pub fn new(shooter: NetId, end: Vec3) -> Self {
        Self { shooter, end: end.to_array().map(|metres| SHOT_METRES.pack(metres)), impact: None }
    }

    pub fn set_hit(&mut self, hit: TraceHit) {
        let half = f32::from(NORMAL_STEPS / 2);
        let steps =
            hit.normal.to_array().map(|axis| (axis.clamp(-1.0, 1.0) * half + half).round() as u8);
        self.impact =
            Some((hit.struck, steps.iter().rfold(0, |sum, step| sum * NORMAL_STEPS + step)));
    }

    pub fn end(&self) -> Vec3 {
        self.end.map(|word| SHOT_METRES.unpack(word)).into()
    }

    pub fn hit(&self, from: Vec3) -> Option<TraceHit> {
        let (struck, normal) = self.impact?;
        let point = self.end();
        let axis = |power: u32| {
            f32::from(normal / NORMAL_STEPS.pow(power) % NORMAL_STEPS) - f32::from(NORMAL_STEPS / 2)
        };
        let normal = Vec3::from([0, 1, 2].map(axis)).normalize_or(Vec3::Y);
        Some(TraceHit { point, normal, distance: from.distance(point), struck })
    }
}
