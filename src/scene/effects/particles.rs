//! The particles that effects are made of. Each is a function of its effect's age and a seeded generator.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use crate::base::{Rng, smoothstep};
use crate::render::{EffectSprite, SpriteShape};

const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);
const SPARK_COLOR: Vec4 = Vec4::new(7.0, 3.6, 1.2, 0.0);
/// A chip tumbles at up to this many radians a second.
const MAX_TUMBLE: f32 = 24.0;

/// Returns a generator that is the same on every frame for an effect at `point`.
pub fn rng_at(point: Vec3) -> Rng {
    Rng::keyed(&point.to_array().map(|axis| u64::from(axis.to_bits())))
}

fn flown(origin: Vec3, velocity: Vec3, age: f32) -> Vec3 {
    origin + velocity * age + GRAVITY * age * age / 2.0
}

/// Returns the streak and the position of a particle that left `origin` `age` seconds ago.
pub fn ballistic_streak(origin: Vec3, velocity: Vec3, age: f32) -> (SpriteShape, Vec3) {
    /// A streak is as long as its particle flies in this many seconds.
    const TRAIL_SECONDS: f32 = 0.03;
    let tail = flown(origin, velocity, (age - TRAIL_SECONDS).max(0.0));
    (SpriteShape::Streak { tail }, flown(origin, velocity, age))
}

/// Fragments that fly out of a point in a cone, and fall.
#[derive(Clone, Copy)]
pub struct ChipBurst {
    pub albedo: Vec3,
    /// This is the length of the largest, in metres.
    pub size: f32,
    pub aspect: f32,
    /// The fastest leaves at this many metres a second.
    pub speed: f32,
    /// This is about the tangent of the cone's half angle.
    pub spread: f32,
    pub seconds: f32,
}

/// Puffs that shoot out of a point, slow down, swell and thin.
#[derive(Clone, Copy)]
pub struct DustBurst {
    pub albedo: Vec3,
    pub count: u8,
    /// The furthest travels this many metres, and the largest grows to this radius.
    pub reach: f32,
    pub radius: f32,
    pub spread: f32,
    pub seconds: f32,
}

/// Adds the sprites of one effect at one age.
pub struct Emitter<'a> {
    pub origin: Vec3,
    pub direction: Vec3,
    pub age: f32,
    /// This light falls on the particles.
    pub light: Vec3,
    /// The wind gives dust this velocity.
    pub drift: Vec3,
    pub sprites: &'a mut Vec<EffectSprite>,
}

impl Emitter<'_> {
    /// Turns to another effect.
    pub fn restart(&mut self, origin: Vec3, direction: Vec3, age: f32, light: Vec3) -> &mut Self {
        (self.origin, self.direction, self.age, self.light) = (origin, direction, age, light);
        self
    }

    /// Each burst has a generator of its own, so that the end of one does not reshuffle the next.
    fn rng(&self, burst: f32) -> Rng {
        rng_at(self.origin + burst)
    }

    pub fn chips(&mut self, burst: ChipBurst, count: usize) {
        if self.age >= burst.seconds {
            return;
        }
        let mut rng = self.rng(burst.speed);
        for _ in 0..count {
            let velocity = (self.direction + rng.in_cube() * burst.spread).normalize_or_zero()
                * burst.speed
                * rng.between(0.35, 1.0);
            let angle = rng.unit() * TAU + rng.signed() * MAX_TUMBLE * self.age;
            let shrunk = smoothstep(burst.seconds, 0.6 * burst.seconds, self.age);
            self.sprites.push(EffectSprite {
                shape: SpriteShape::Chip { angle, aspect: burst.aspect },
                position: flown(self.origin, velocity, self.age),
                radius: burst.size / 2.0 * rng.between(0.5, 1.0) * shrunk,
                color: (burst.albedo * self.light * rng.between(0.75, 1.15)).extend(1.0),
                heat: 0.0,
            });
        }
    }

    pub fn dust(&mut self, burst: DustBurst) {
        let progress = self.age / burst.seconds;
        if progress >= 1.0 {
            return;
        }
        let mut rng = self.rng(burst.reach);
        let travelled = 1.0 - (-9.0 * progress).exp();
        for index in 0..burst.count {
            let along = (f32::from(index) + rng.unit()) / f32::from(burst.count);
            let way = (self.direction + rng.in_cube() * burst.spread).normalize_or_zero();
            // The furthest puffs go first, and shrink more than they fade, which keeps their outlines crisp.
            let left = smoothstep(1.0 - 0.35 * along, 0.2, progress);
            self.sprites.push(EffectSprite {
                shape: SpriteShape::Dust {
                    angle: rng.unit() * TAU + rng.signed() * progress,
                    seed: rng.unit(),
                },
                position: self.origin
                    + way * burst.reach * along * travelled
                    + self.drift * self.age,
                radius: burst.radius
                    * rng.between(0.55, 1.0)
                    * (0.3 + 0.7 * travelled)
                    * (0.45 + 0.55 * left),
                color: (burst.albedo * self.light).extend(1.0) * (0.7 - 0.3 * along) * left.sqrt(),
                heat: 0.0,
            });
        }
    }

    /// The fastest leaves at `speed` metres a second.
    pub fn sparks(&mut self, count: usize, speed: f32, seconds: f32) {
        let mut rng = self.rng(-speed);
        for _ in 0..count {
            let velocity = (self.direction + rng.in_cube() * 1.2) * speed * rng.between(0.3, 0.7);
            let fade = smoothstep(seconds * rng.between(0.4, 1.0), 0.0, self.age);
            let (shape, position) = ballistic_streak(self.origin, velocity, self.age);
            let spark = EffectSprite {
                shape,
                position,
                radius: 0.0008 * speed,
                color: SPARK_COLOR * fade,
                heat: fade,
            };
            self.sprites.extend((fade > 0.0).then_some(spark));
        }
    }

    /// Adds a ripple on water, which grows to `radius`.
    pub fn ripple(&mut self, albedo: Vec3, radius: f32, seconds: f32) {
        let progress = self.age / seconds;
        self.sprites.extend((progress < 1.0).then(|| EffectSprite {
            shape: SpriteShape::Ring { normal: Vec3::Y },
            position: self.origin + Vec3::Y * 0.01,
            radius: radius * progress.sqrt(),
            color: (albedo * self.light).extend(1.0) * 0.7 * (1.0 - progress),
            heat: 0.0,
        }));
    }
}
