//! Another player's bullet on the wire, for its tracer and its impact.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::NetId;
use super::entity::Quantizer;
use crate::sim::{HitSurface, TraceHit};

const METRES: Quantizer = Quantizer::new(32.0, 20_000.0);
/// Each axis of a normal takes one of this many values, so that all three fit in a byte.
const NORMAL_STEPS: u8 = 5;

/// One pellet, in about 11 bytes. The client takes the gun and the muzzle from the shooter's state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedPellet {
    pub shooter: NetId,
    /// An instant pellet stopped here, and a flying one left the bore pointing here.
    end: [i32; 3],
    /// The surface that the pellet hit, and its packed normal.
    impact: Option<(HitSurface, u8)>,
}

impl PackedPellet {
    pub fn new(shooter: NetId, end: Vec3) -> Self {
        Self { shooter, end: METRES.pack_vec3(end), impact: None }
    }

    pub fn set_hit(&mut self, hit: TraceHit) {
        self.impact = Some((hit.struck, pack_normal(hit.normal)));
    }

    pub fn end(&self) -> Vec3 {
        METRES.unpack_vec3(self.end)
    }

    pub fn hit(&self, from: Vec3) -> Option<TraceHit> {
        let (struck, packed_normal) = self.impact?;
        let point = self.end();
        let normal = unpack_normal(packed_normal);
        Some(TraceHit { point, normal, distance: from.distance(point), struck })
    }
}

/// The axes become the digits of a number in base `NORMAL_STEPS`, with X the lowest.
fn pack_normal(normal: Vec3) -> u8 {
    let half = f32::from(NORMAL_STEPS / 2);
    let [x, y, z] =
        normal.to_array().map(|axis| (axis.clamp(-1.0, 1.0) * half + half).round() as u8);
    x + NORMAL_STEPS * (y + NORMAL_STEPS * z)
}

fn unpack_normal(packed: u8) -> Vec3 {
    let half = f32::from(NORMAL_STEPS / 2);
    let axis = |digit: u32| f32::from(packed / NORMAL_STEPS.pow(digit) % NORMAL_STEPS) - half;
    Vec3::new(axis(0), axis(1), axis(2)).normalize_or(Vec3::Y)
}
