use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::base::Rng;

/// Blades of grass in tufts, strewn over a disc. Each is one triangle with no back: half of them
/// face away from any eye, and turn edge-on as they come and go.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrassBladesShape {
    tufts: u8,
    /// In each tuft.
    count: u8,
    radius: f32,
    height: f32,
    width: f32,
}

impl GrassBladesShape {
    pub fn triangles(&self, rng: &mut Rng) -> Vec<[Vec3; 3]> {
        let level = |it: Vec2| Vec3::new(it.x, 0.0, it.y);
        let mut triangles = Vec::new();
        for _ in 0..self.tufts {
            let center = rng.in_disc() * self.radius;
            triangles.extend((0..self.count).map(|_| {
                let out = rng.in_disc();
                let height = self.height * rng.between(0.6, 1.0);
                let across = rng.in_disc().normalize_or(Vec2::X) * self.width / 2.0;
                let root = center + out * self.width * 1.5;
                let tip = level(root + out * height * 0.6) + Vec3::Y * height;
                [level(root - across), level(root + across), tip]
            }));
        }
        triangles
    }
}
