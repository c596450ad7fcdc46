use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::base::Rng;

/// Tufts of grass, scattered over a disc. Each blade is one single-sided triangle. Half of them are
/// back-face culled from any viewpoint, but a blade is edge-on as it appears, so it does not pop.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrassBladesShape {
    tufts: u8,
    /// The number of blades in each tuft.
    count: u8,
    radius: f32,
    height: f32,
    width: f32,
}

impl GrassBladesShape {
    pub fn triangles(&self, rng: &mut Rng) -> Vec<[Vec3; 3]> {
        let on_ground = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
        let mut triangles = Vec::new();
        for _ in 0..self.tufts {
            let center = rng.in_disc() * self.radius;
            for _ in 0..self.count {
                let out = rng.in_disc();
                let height = self.height * rng.between(0.6, 1.0);
                let across = rng.in_disc().normalize_or(Vec2::X) * self.width / 2.0;
                let root = center + out * self.width * 1.5;
                let tip = on_ground(root + out * height * 0.6) + Vec3::Y * height;
                triangles.push([on_ground(root - across), on_ground(root + across), tip]);
            }
        }
        triangles
    }
}
