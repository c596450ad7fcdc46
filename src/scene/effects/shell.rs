//! The spent shell of a gun that is seen from outside.

use glam::Vec3;

use super::{ballistic_streak, rng_at};
use crate::render::EffectSprite;

/// About as long as it takes to reach the ground.
pub const SHELL_SECONDS: f32 = 0.7;
const BRASS: Vec3 = Vec3::new(0.75, 0.5, 0.14);
const RADIUS: f32 = 0.009;
/// Metres a second, to the right and up.
const EJECTION: [f32; 2] = [1.6, 1.5];

pub struct EjectedShell {
    port: Vec3,
    velocity: Vec3,
}

impl EjectedShell {
    pub fn new(eye: Vec3, muzzle: Vec3) -> Self {
        let right = (muzzle - eye).cross(Vec3::Y).normalize_or(Vec3::X);
        let velocity = right * EJECTION[0] + Vec3::Y * EJECTION[1] + rng_at(muzzle).in_cube() * 0.4;
        Self { port: eye.midpoint(muzzle).with_y(muzzle.y), velocity }
    }

    pub fn sprite(&self, age: f32, light: Vec3) -> EffectSprite {
        let (shape, position) = ballistic_streak(self.port, self.velocity, age);
        EffectSprite {
            shape,
            position,
            radius: RADIUS,
            color: (BRASS * light).extend(1.0),
            heat: 0.5,
        }
    }
}
