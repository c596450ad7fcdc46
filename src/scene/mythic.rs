//! The particles of a mythic cosmetic. Their positions are a function of time, so they need no
//! pool.

use std::f32::consts::TAU;

use glam::Vec3;

use super::costume::MythicEmitter;
use crate::base::Rng;
use crate::content::ParticleDrift;
use crate::render::{EffectSprite, SpriteShape};

const PARTICLE_COUNT: u32 = 16;
const LIFETIME: f64 = 1.7;
/// The radius, the travel and the margin are in metres.
const PARTICLE_RADIUS: f32 = 0.05;
const TRAVEL: f32 = 0.32;
const SPAWN_MARGIN: f32 = 0.06;
const BRIGHTNESS: f32 = 5.0;

pub struct MythicParticle {
    pub position: Vec3,
    /// The colour is linear.
    pub color: Vec3,
    /// The strength is from 0 to 1.
    pub strength: f32,
}

impl MythicEmitter<'_> {
    /// `scale` shortens the particles' travel.
    pub fn particles(
        &self,
        seconds: f64,
        scale: f32,
    ) -> impl Iterator<Item = MythicParticle> + use<> {
        let transform = self.transform;
        let extent = self.extent + SPAWN_MARGIN * scale;
        let drift = self.mythic.drift;
        let [young, old] = self.mythic.rgb.map(|color| color.to_linear());
        (0..PARTICLE_COUNT).map(move |index| {
            let cycles = seconds / LIFETIME + f64::from(index) / f64::from(PARTICLE_COUNT);
            let age = cycles.fract().abs() as f32;
            let mut rng = Rng::keyed(&[index.into(), cycles as u64]);
            let start = rng.in_cube() * 0.8;
            let (sin, cos) = ((rng.unit() + age * 0.6) * TAU).sin_cos();
            let (local, rise) = match drift {
                ParticleDrift::Rise => (start, age),
                ParticleDrift::Fall => (start, 0.7 - age),
                ParticleDrift::Circle => (Vec3::new(sin, start.y, cos), 0.1 * sin),
            };
            let position = transform.transform_point3(local * extent)
                + Vec3::new(sin * 0.1, rise, cos * 0.1) * TRAVEL * scale;
            MythicParticle {
                position,
                color: young.lerp(old, age),
                strength: 4.0 * age * (1.0 - age),
            }
        })
    }

    /// `scale` shrinks the particles, for a gun that is close to the eye.
    pub fn sprites(&self, seconds: f64, scale: f32) -> impl Iterator<Item = EffectSprite> + use<> {
        self.particles(seconds, scale).map(move |particle| EffectSprite {
            shape: SpriteShape::Glow,
            position: particle.position,
            radius: PARTICLE_RADIUS * scale,
            color: (particle.color * particle.strength * BRIGHTNESS).extend(0.0),
            heat: 0.0,
        })
    }
}
