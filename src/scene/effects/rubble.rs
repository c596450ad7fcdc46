//! The dust of a piece going up or coming down.

use glam::Vec3;

use super::{rng_at, thrown};
use crate::base::smoothstep;
use crate::render::{Sprite, SpriteShape};

pub const RUBBLE_SECONDS: f32 = 1.8;
const DUST: Vec3 = Vec3::new(0.46, 0.4, 0.32);
const SPLINTER: Vec3 = Vec3::new(0.16, 0.12, 0.08);
const PUFFS: usize = 9;
const SPLINTERS: usize = 14;

pub struct Rubble {
    pub at: Vec3,
    pub is_a_crash: bool,
}

impl Rubble {
    /// `light` is what falls on the dust.
    pub fn add(&self, age: f32, light: Vec3, sprites: &mut Vec<Sprite>) {
        let mut rng = rng_at(self.at);
        let size = if self.is_a_crash { 1.0 } else { 0.45 };
        let spread = (age / RUBBLE_SECONDS).sqrt();
        let fade = smoothstep(RUBBLE_SECONDS * size, 0.0, age);
        sprites.extend((0..PUFFS).filter(|_| fade > 0.0).map(|_| Sprite {
            shape: SpriteShape::Puff,
            position: self.at + rng.in_cube() * (1.1 + spread * size) - Vec3::Y * spread * 0.5,
            radius: size * (0.6 + 1.1 * spread),
            color: (DUST * light).extend(1.0) * 0.7 * fade * size,
            heat: 0.0,
        }));
        sprites.extend((0..SPLINTERS).filter(|_| self.is_a_crash).map(|_| {
            let (shape, position) =
                thrown(self.at + rng.in_cube() * 1.3, rng.in_cube() * 2.5 + Vec3::Y, age);
            Sprite {
                shape,
                position,
                radius: 0.07,
                color: (SPLINTER * light).extend(1.0) * fade,
                heat: 0.0,
            }
        }));
    }
}
