//! A blast: a flash, a fireball, a ring of dust, debris, and smoke that stays. Sizes are in metres.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use super::marks::{MarkKind, Marks};
use super::particles::{ChipBurst, DustBurst, Emitter, rng_at};
use super::splash;
use crate::base::smoothstep;
use crate::render::{EffectSprite, LightMobility, PunctualLight, SpriteShape};
use crate::scene::lamps;
use crate::sim::{CollisionSpace, Ray, SmokeCloud, Weather};

const FLASH_SECONDS: f32 = 0.1;
const LIGHT_SECONDS: f32 = 0.35;
/// The smoke is on fire for up to this many seconds.
const FIRE_SECONDS: f32 = 0.65;
const WHITE_HOT: Vec3 = Vec3::new(7.0, 3.4, 0.7);
const RED_HOT: Vec3 = Vec3::new(1.7, 0.26, 0.03);
const SOOT: Vec3 = Vec3::new(0.035, 0.032, 0.03);
const ASH: Vec3 = Vec3::new(0.2, 0.19, 0.18);
const EARTH: Vec3 = Vec3::new(0.33, 0.26, 0.17);
const PUFFS: usize = 34;
/// The dust races out along the ground this many ways.
const DUST_SPOKES: u8 = 10;
const SCORCH_RAYS: usize = 28;

pub struct ExplosionEffect {
    cloud: SmokeCloud,
    /// The size of the fireball.
    size: f32,
    light_position: Vec3,
    /// Each puff's offset from the cloud's centre, in radii. None is beyond a wall.
    puffs: [Vec3; PUFFS],
    is_on_ground: bool,
    /// A blast under water throws up spray from this point of the surface.
    surface: Option<Vec3>,
    pub exposure: f32,
}

impl ExplosionEffect {
    pub fn new(
        center: Vec3,
        radius: f32,
        exposure: f32,
        weather: &Weather,
        space: &CollisionSpace,
    ) -> Self {
        let cloud = SmokeCloud::new(center, radius, weather, space);
        let size = (radius * 0.3).min(5.0);
        let origin = center + Vec3::Y * 0.1;
        let mut rng = rng_at(center);
        let puffs = std::array::from_fn(|index| {
            // The first puffs fill the core, and the rest stand out from it in lobes.
            let along = index as f32 / (PUFFS - 1) as f32;
            let (sin, cos) = (index as f32 * 2.4).sin_cos();
            let rise = rng.between(-0.35, 1.0);
            let offset = Vec3::new(sin, rise * (1.0 + along), cos).normalize()
                * (0.2 + along * rng.between(0.8, 1.25));
            let offset = offset.with_y(offset.y.max(-0.3));
            let wanted = cloud.center(1.0) + offset * size;
            let room = space
                .first_entered(origin, wanted)
                .map(|wall| wanted - origin.lerp(wall.point, 0.7));
            offset - room.unwrap_or_default() / size
        });
        let depth = space.water_depth(center);
        Self {
            cloud,
            size,
            light_position: lamps::kept_off_walls(space, center, center + Vec3::Y * size / 2.0),
            puffs,
            is_on_ground: space
                .cast_ray(Ray { origin, direction: Vec3::NEG_Y }, size / 2.0)
                .is_some(),
            surface: (depth > 0.0).then_some(center + Vec3::Y * depth),
            exposure,
        }
    }

    pub fn position(&self) -> Vec3 {
        self.cloud.origin
    }

    /// Blackens the ground and the walls that are near.
    pub fn scorch(&self, marks: &mut Marks, space: &CollisionSpace, now: f64) {
        let origin = self.position() + Vec3::Y * 0.4;
        marks.project(
            Ray { origin, direction: Vec3::NEG_Y },
            self.size,
            0.7 * self.size,
            MarkKind::Scorch,
            space,
            now,
        );
        let mut rng = rng_at(origin);
        for _ in 0..SCORCH_RAYS {
            let direction =
                (rng.in_cube() * Vec3::new(1.0, 0.35, 1.0) - Vec3::Y * 0.12).normalize_or(Vec3::X);
            marks.project(
                Ray { origin, direction },
                self.size,
                self.size * rng.between(0.04, 0.2),
                MarkKind::Scorch,
                space,
                now,
            );
        }
    }

    pub fn light(&self, age: f32, flash: Vec3) -> Option<PunctualLight> {
        let fade = smoothstep(LIGHT_SECONDS, 0.0, age);
        let color = flash * 32.0 * self.size * self.size * fade;
        (fade > 0.0).then(|| {
            PunctualLight::point(self.light_position, color, 8.0 * self.size, LightMobility::Flash)
        })
    }

    /// `count` is the number of fragments, and `flash` the colour of the flash.
    pub fn emit(&self, emitter: &mut Emitter, count: usize, flash: Vec3, eye: Vec3) {
        let size = self.size;
        if let Some(surface) = self.surface {
            emitter.origin = surface;
            return splash::emit(emitter, 3.5 * size, 2 * count);
        }
        for spoke in (0..DUST_SPOKES).filter(|_| self.is_on_ground) {
            let (sin, cos) = (f32::from(spoke) / f32::from(DUST_SPOKES) * TAU).sin_cos();
            emitter.direction = Vec3::new(sin, 0.06, cos);
            let reach = size * (1.7 + 0.05 * f32::from(spoke * 7 % DUST_SPOKES));
            emitter.dust(DustBurst {
                albedo: EARTH,
                count: 4,
                reach,
                radius: 0.22 * size,
                spread: 0.14,
                seconds: 2.0,
            });
        }
        self.add_smoke(emitter, eye);
        emitter.direction = Vec3::Y;
        let debris = ChipBurst {
            albedo: EARTH * 0.25,
            size: 0.1 * size,
            aspect: 0.75,
            speed: 5.5 * size,
            spread: 1.1,
            seconds: 2.2,
        };
        emitter.chips(debris, 2 * count);
        emitter.sparks(2 * count, 11.0 * size, 1.0);
        let fade = 1.0 - emitter.age / FLASH_SECONDS;
        if fade > 0.0 {
            let star = SpriteShape::Flash { angle: rng_at(self.position()).unit() * TAU };
            for (shape, radius, brightness) in [(star, 2.0, 22.0), (SpriteShape::Glow, 3.0, 5.0)] {
                let color = (flash * brightness * fade).extend(0.0);
                emitter.sprites.push(EffectSprite {
                    shape,
                    position: self.light_position,
                    radius: radius * size,
                    color,
                    heat: fade,
                });
            }
        }
    }

    fn add_smoke(&self, emitter: &mut Emitter, eye: Vec3) {
        let age = emitter.age;
        let (center, radius) = (self.cloud.center(age), self.cloud.radius(age));
        let density = SmokeCloud::density(age);
        let first = emitter.sprites.len();
        let mut rng = rng_at(self.position());
        for offset in self.puffs {
            // The outside cools first.
            let burning = smoothstep(
                FIRE_SECONDS * (1.35 - offset.length().min(1.0)) * rng.between(0.7, 1.3),
                0.0,
                age,
            );
            let fire = RED_HOT.lerp(WHITE_HOT, burning * burning) * smoothstep(0.0, 0.35, burning);
            let albedo = SOOT.lerp(ASH, smoothstep(0.3, 5.0, age))
                * rng.between(0.85, 1.15)
                * (1.0 + 0.4 * offset.y);
            let outer = offset.length().min(1.0);
            let swirl = (rng.in_cube() * 0.035 + Vec3::Y * offset.y.max(0.0) * 0.07) * age;
            let left = smoothstep(0.0, rng.between(0.5, 1.0), density);
            emitter.sprites.push(EffectSprite {
                shape: SpriteShape::Smoke {
                    angle: rng.unit() * TAU + 0.12 * rng.signed() * age,
                    seed: rng.unit(),
                },
                position: center + (offset + swirl) * radius,
                radius: radius * (0.62 - 0.3 * outer) * rng.between(0.75, 1.1) * (0.5 + 0.5 * left),
                color: Vec4::from((albedo * emitter.light + fire, 1.0))
                    * (0.88 - 0.42 * outer * smoothstep(0.2, 2.0, age))
                    * left,
                heat: burning,
            });
        }
        // Blending needs the furthest first.
        let distance = |sprite: &EffectSprite| sprite.position.distance_squared(eye);
        emitter.sprites[first..].sort_unstable_by(|a, b| distance(b).total_cmp(&distance(a)));
    }
}
