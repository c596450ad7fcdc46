//! The spent shell of a gun that is seen in third person.

use glam::Vec3;

use super::particles::{ballistic_streak, rng_at};
use crate::render::EffectSprite;

/// A shell lasts about as long as it takes to reach the ground.
pub const SHELL_SECONDS: f32 = 0.7;
const BRASS: Vec3 = Vec3::new(0.75, 0.5, 0.14);
const RADIUS: f32 = 0.009;
/// A shell is ejected at these speeds, in metres a second.
const RIGHT_SPEED: f32 = 1.6;
const UP_SPEED: f32 = 1.5;

pub struct EjectedShell {
    port: Vec3,
    velocity: Vec3,
}

impl EjectedShell {
    pub fn new(eye: Vec3, muzzle: Vec3) -> Self {
        let right = (muzzle - eye).cross(Vec3::Y).normalize_or(Vec3::X);
        let velocity = right * RIGHT_SPEED + Vec3::Y * UP_SPEED + rng_at(muzzle).in_cube() * 0.4;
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
