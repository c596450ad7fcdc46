//! Tracers, impacts and the light of muzzle flashes. Each is a function of its age, so nothing is
//! stepped, and they look the same at any frame rate.

use glam::{Vec3, Vec4};

use super::Moment;
use super::pool::Pool;
use crate::base::{Rng, smoothstep};
use crate::content::Surface;
use crate::render::{Frame, Light, Lighting, Sprite, SpriteShape};
use crate::sim::{Event, Hit, Struck};

pub const FLASH_SECONDS: f32 = 0.05;
const FLASH_COLOR: Vec3 = Vec3::new(1.0, 0.55, 0.2);
/// The share of a flash that is left when the player has asked for less.
const REDUCED_FLASH: f32 = 0.1;
const FLASH_BRIGHTNESS: f32 = 9.0;
const FLASH_RANGE: f32 = 10.0;

const TRACER_COLOR: Vec4 = Vec4::new(5.0, 2.0, 0.5, 0.0);
const TRACER_RADIUS: f32 = 0.008;
/// The streak is as long as the bullet flies in this many seconds.
const TRACER_TRAIL: f32 = 0.035;
const LONGEST_FLIGHT: f32 = 4.0;

const IMPACT_SECONDS: f32 = 2.0;
/// How far an impact lies off its surface, in metres.
const IMPACT_LIFT: f32 = 0.01;
const HOLE_RADIUS: f32 = 0.05;
const DUST_SECONDS: f32 = 1.1;
const SPARK_SECONDS: f32 = 0.3;
const SPARK_COLOR: Vec4 = Vec4::new(7.0, 3.6, 1.2, 0.0);
const CHIP_GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);
const PUFFS: usize = 4;
/// At a detail of 1. Dust can hide somebody, so its amount never changes.
const CHIPS: f32 = 7.0;

pub fn flash_color(moment: &Moment) -> Vec3 {
    FLASH_COLOR * if moment.settings.camera.reduced_flashes { REDUCED_FLASH } else { 1.0 }
}

struct Shot {
    muzzle: Vec3,
    end: Vec3,
    speed: f32,
}

#[derive(Default)]
pub struct Effects {
    shots: Pool<Shot, 128>,
    impacts: Pool<Hit, 128>,
}

impl Effects {
    /// `muzzle` is where the shooter's is drawn, if it is.
    pub fn witness(&mut self, event: &Event, muzzle: Option<Vec3>, moment: &Moment) {
        match *event {
            Event::Fired { gun, from, to, .. } => {
                if let Some(gun) = moment.client.content.gun(gun) {
                    let shot =
                        Shot { muzzle: muzzle.unwrap_or(from), end: to, speed: gun.tracer_speed };
                    self.shots.add(moment.seconds, shot);
                }
            }
            Event::Hit { hit, .. } => self.impacts.add(moment.seconds, hit),
            _ => {}
        }
    }

    pub fn add(&self, moment: &Moment, daylight: &Lighting, frame: &mut Frame) {
        let (now, chips) = (moment.seconds, (CHIPS * moment.settings.graphics.detail) as usize);
        let light = daylight.sky_light + daylight.key_light * 0.6;
        for (age, hit) in self.impacts.alive(now, IMPACT_SECONDS) {
            add_impact(hit, age, light, chips, &mut frame.sprites);
        }
        frame.sprites.extend(
            self.shots.alive(now, LONGEST_FLIGHT).filter_map(|(age, shot)| shot.tracer(age)),
        );
        frame.lights.extend(self.shots.alive(now, FLASH_SECONDS).map(|(age, shot)| Light {
            position: shot.muzzle,
            color: flash_color(moment) * FLASH_BRIGHTNESS * (1.0 - age / FLASH_SECONDS),
            range: FLASH_RANGE,
            direction: Vec3::Y,
            cone: -1.0,
        }));
    }
}

impl Shot {
    /// Its head stops at the hit, and it fades as its tail catches up.
    fn tracer(&self, age: f32) -> Option<Sprite> {
        let (direction, length) = (self.end - self.muzzle).normalize_and_length();
        let (head, trail) = (age * self.speed, TRACER_TRAIL * self.speed);
        let left = smoothstep(length + trail, length, head);
        let along = |distance: f32| self.muzzle + direction * distance.clamp(0.0, length);
        (left > 0.0).then(|| Sprite {
            shape: SpriteShape::Streak { tail: along(head - trail) },
            position: along(head),
            radius: TRACER_RADIUS,
            color: TRACER_COLOR * left,
            heat: left,
        })
    }
}

/// The colour of what a bullet knocks loose, and how large its cloud grows, in metres.
fn debris(struck: Struck) -> (Vec3, f32) {
    match struck {
        Struck::World(Surface::Earth) => (Vec3::new(0.40, 0.30, 0.18), 0.6),
        Struck::World(Surface::Stone) => (Vec3::new(0.45, 0.44, 0.42), 0.35),
        Struck::World(Surface::Wood) => (Vec3::new(0.48, 0.34, 0.18), 0.22),
        Struck::World(Surface::Cloth) | Struck::Body(_) => (Vec3::new(0.55, 0.46, 0.26), 0.25),
        Struck::World(Surface::Water) => (Vec3::new(0.75, 0.82, 0.85), 0.5),
        Struck::World(Surface::Metal) => (Vec3::splat(0.3), 0.15),
        Struck::Plate { diameter } => (Vec3::splat(0.22), 0.4 * diameter),
    }
}

fn add_impact(hit: &Hit, age: f32, light: Vec3, chips: usize, sprites: &mut Vec<Sprite>) {
    let mut rng = Rng::keyed(&hit.point.to_array().map(|it| u64::from(it.to_bits())));
    let origin = hit.point + hit.normal * IMPACT_LIFT;
    let warmth = 1.0 - age / IMPACT_SECONDS;
    // Plates, people and water move, and would leave a hole hanging in the air.
    if matches!(hit.struck, Struck::World(surface) if surface != Surface::Water) {
        let color = Vec4::W * 0.9 * smoothstep(0.0, 0.2, warmth);
        let shape = SpriteShape::Stain { normal: hit.normal };
        sprites.push(Sprite { shape, position: origin, radius: HOLE_RADIUS, color, heat: warmth });
    }

    let (albedo, size) = debris(hit.struck);
    let (spread, fade) = ((age / DUST_SECONDS).sqrt(), smoothstep(DUST_SECONDS, 0.0, age));
    for _ in 0..PUFFS {
        let drift = hit.normal * rng.between(0.4, 1.7) + rng.in_cube() * 0.5 + Vec3::Y * 0.3;
        let (position, radius) = (origin + drift * size * spread, size * (0.25 + 0.75 * spread));
        let color = (albedo * light).extend(1.0) * 0.55 * fade;
        sprites.extend((fade > 0.0).then_some(Sprite {
            shape: SpriteShape::Puff,
            position,
            radius,
            color,
            heat: 0.1 * fade,
        }));
    }

    let left = smoothstep(SPARK_SECONDS, 0.0, age);
    let sparks = matches!(hit.struck, Struck::Plate { .. } | Struck::World(Surface::Metal));
    let color = if sparks { SPARK_COLOR } else { (albedo * light * 0.4).extend(1.0) } * left;
    for _ in (0..chips).filter(|_| left > 0.0) {
        let velocity = (hit.normal + rng.in_cube() * 1.1) * rng.between(2.0, 5.0);
        let at = |age: f32| origin + velocity * age + CHIP_GRAVITY * age * age / 2.0;
        let shape = SpriteShape::Streak { tail: at((age - 0.03).max(0.0)) };
        sprites.push(Sprite { shape, position: at(age), radius: 0.006, color, heat: left });
    }
}
