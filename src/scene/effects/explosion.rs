//! Explosions, and the spray of a body that plunges into water. Sizes are in metres.

use glam::{Vec3, Vec4};

use super::impact::IMPACT_LIFT;
use super::{SPARK_COLOR, ballistic_streak, rng_at};
use crate::base::smoothstep;
use crate::render::{EffectSprite, LightMobility, PunctualLight, SpriteShape};
use crate::scene::lamps;
use crate::sim::{CollisionSpace, Ray};

pub const EXPLOSION_SECONDS: f32 = 8.0;
pub const SPLASH_SECONDS: f32 = 1.4;
const LIGHT_SECONDS: f32 = 0.3;
const FIRE_SECONDS: f32 = 0.4;
const SPARK_SECONDS: f32 = 0.9;
const SMOKE_SECONDS: f32 = 3.6;
const FIRE_COLOR: Vec3 = Vec3::new(2.6, 0.62, 0.08);
const SMOKE_ALBEDO: Vec3 = Vec3::new(0.085, 0.075, 0.065);
const SPRAY_ALBEDO: Vec3 = Vec3::new(0.8, 0.86, 0.88);
/// The fireball is this share of the damage radius, up to `MAX_SIZE`.
const VISIBLE_SHARE: f32 = 0.36;
const MAX_SIZE: f32 = 6.0;
const FLAMES: usize = 7;
const PUFFS: usize = 9;

pub struct ExplosionEffect {
    position: Vec3,
    size: f32,
    light_position: Vec3,
    /// The scorch mark's position and normal, if the ground is near enough.
    scorch: Option<(Vec3, Vec3)>,
}

impl ExplosionEffect {
    pub fn new(center: Vec3, radius: f32, space: &CollisionSpace) -> Self {
        let size = (radius * VISIBLE_SHARE).min(MAX_SIZE);
        let down = Ray { origin: center + Vec3::Y * IMPACT_LIFT, direction: Vec3::NEG_Y };
        let scorch = space.cast_ray(down, size / 2.0).map(|ground| (ground.point, ground.normal));
        let light_position = lamps::kept_off_walls(space, center, center + Vec3::Y * size / 2.0);
        Self { position: center, size, light_position, scorch }
    }

    pub fn light(&self, age: f32, flash: Vec3) -> Option<PunctualLight> {
        let fade = smoothstep(LIGHT_SECONDS, 0.0, age);
        let color = flash * 25.0 * self.size * self.size * fade;
        let light =
            PunctualLight::point(self.light_position, color, 7.0 * self.size, LightMobility::Flash);
        (fade > 0.0).then_some(light)
    }

    /// `light` is the light that falls on the smoke, and `drift` the velocity that the wind gives it.
    pub fn add_sprites(
        &self,
        age: f32,
        light: Vec3,
        drift: Vec3,
        sparks: usize,
        sprites: &mut Vec<EffectSprite>,
    ) {
        let center = self.position;
        let size = self.size;
        let mut rng = rng_at(self.position);
        let warmth = 1.0 - age / EXPLOSION_SECONDS;
        sprites.extend(self.scorch.map(|(point, normal)| EffectSprite {
            shape: SpriteShape::Decal { normal },
            position: point + normal * 3.0 * IMPACT_LIFT,
            radius: size * 0.45,
            color: Vec4::W * 0.85 * smoothstep(0.0, 0.3, warmth),
            heat: warmth * 0.6,
        }));
        let mut cloud = |count: usize, seconds: f32, reach: f32, color: Vec4, heat: f32| {
            let spread = 1.0 - (-age / seconds * 9.0).exp();
            let fade = smoothstep(seconds, 0.0, age);
            for _ in 0..count {
                let direction =
                    rng.in_cube() * 0.55 + Vec3::Y * (0.45 + age * rng.between(0.1, 0.5));
                let radius =
                    size * reach * rng.between(0.4, 0.65) * (0.4 + 0.6 * spread + 0.1 * age);
                let position = center + direction * size * reach * spread + drift * age;
                let color = color * fade;
                let puff = EffectSprite {
                    shape: SpriteShape::Puff,
                    position,
                    radius,
                    color,
                    heat: heat * fade,
                };
                if fade > 0.0 {
                    sprites.push(puff);
                }
            }
        };
        cloud(PUFFS, SMOKE_SECONDS, 1.15, (SMOKE_ALBEDO * light).extend(1.0) * 0.8, 0.1);
        cloud(FLAMES, FIRE_SECONDS, 0.8, FIRE_COLOR.extend(0.6), 1.0);

        let fade = smoothstep(SPARK_SECONDS, 0.0, age);
        if fade <= 0.0 {
            return;
        }
        for _ in 0..sparks {
            let velocity = (rng.in_cube() + Vec3::Y * 0.9) * size * rng.between(2.0, 6.0);
            let (shape, position) = ballistic_streak(center, velocity, age);
            sprites.push(EffectSprite {
                shape,
                position,
                radius: 0.02,
                color: SPARK_COLOR * fade,
                heat: fade,
            });
        }
    }
}

pub struct SplashEffect {
    pub position: Vec3,
    /// The speed of whatever fell in, in metres a second.
    pub speed: f32,
}

impl SplashEffect {
    pub fn add_sprites(
        &self,
        age: f32,
        light: Vec3,
        drops: usize,
        sprites: &mut Vec<EffectSprite>,
    ) {
        let mut rng = rng_at(self.position);
        let fade = smoothstep(SPLASH_SECONDS, 0.0, age);
        let color = (SPRAY_ALBEDO * light).extend(1.0) * fade;
        let strength = self.speed.min(25.0).sqrt();
        sprites.push(EffectSprite {
            shape: SpriteShape::Decal { normal: Vec3::Y },
            position: self.position + Vec3::Y * IMPACT_LIFT,
            radius: 0.8 + 1.4 * age,
            color: color * 0.6,
            heat: 0.0,
        });
        for _ in 0..drops {
            let velocity = (rng.in_cube() * 0.4 + Vec3::Y) * strength * 1.1;
            let (_, position) = ballistic_streak(self.position, velocity, age);
            let spray = EffectSprite {
                shape: SpriteShape::Puff,
                position,
                radius: 0.1 + 0.3 * age,
                color: color * 0.6,
                heat: 0.0,
            };
            if position.y > self.position.y {
                sprites.push(spray);
            }
        }
    }
}
