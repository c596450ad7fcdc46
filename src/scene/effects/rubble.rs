//! The dust and splinters of a piece that is built or destroyed.

use glam::Vec3;

use super::{ballistic_streak, rng_at};
use crate::base::smoothstep;
use crate::render::{EffectSprite, SpriteShape};

pub const RUBBLE_SECONDS: f32 = 1.8;
const DUST: Vec3 = Vec3::new(0.46, 0.4, 0.32);
const SPLINTER: Vec3 = Vec3::new(0.16, 0.12, 0.08);
const PUFFS: usize = 9;
const SPLINTERS: usize = 14;

pub struct RubbleEffect {
    pub position: Vec3,
    pub is_collapse: bool,
}

impl RubbleEffect {
    /// `light` is the light that falls on the dust.
    pub fn add_sprites(&self, age: f32, light: Vec3, sprites: &mut Vec<EffectSprite>) {
        let mut rng = rng_at(self.position);
        let size = if self.is_collapse { 1.0 } else { 0.45 };
        let spread = (age / RUBBLE_SECONDS).sqrt();
        let fade = smoothstep(RUBBLE_SECONDS * size, 0.0, age);
        if fade > 0.0 {
            for _ in 0..PUFFS {
                sprites.push(EffectSprite {
                    shape: SpriteShape::Puff,
                    position: self.position + rng.in_cube() * (1.1 + spread * size)
                        - Vec3::Y * spread * 0.5,
                    radius: size * (0.6 + 1.1 * spread),
                    color: (DUST * light).extend(1.0) * 0.7 * fade * size,
                    heat: 0.0,
                });
            }
        }
        if self.is_collapse {
            for _ in 0..SPLINTERS {
                let origin = self.position + rng.in_cube() * 1.3;
                let velocity = rng.in_cube() * 2.5 + Vec3::Y;
                let (shape, position) = ballistic_streak(origin, velocity, age);
                let color = (SPLINTER * light).extend(1.0) * fade;
                sprites.push(EffectSprite { shape, position, radius: 0.07, color, heat: 0.0 });
            }
        }
    }
}
