//! Tracers, impacts, explosions and muzzle flashes. Each is a function of its age, so nothing is
//! stepped, and they look the same at any frame rate.

mod explosion;
mod headlamp_flash;
mod impact;
mod rubble;
mod shell;

use explosion::{EXPLOSION_SECONDS, ExplosionEffect, SPLASH_SECONDS, SplashEffect};
use glam::{Vec3, Vec4};
use headlamp_flash::{HEADLAMP_FLASH_SECONDS, HeadlampFlash};
use impact::IMPACT_SECONDS;
use rubble::{RUBBLE_SECONDS, RubbleEffect};
use shell::{EjectedShell, SHELL_SECONDS};

use super::pool::EffectPool;
use super::{FrameContext, lamps, wind};
use crate::base::{Rng, smoothstep};
use crate::profile::EffectPoolStats;
use crate::render::{
    EffectSprite, EnvironmentLighting, LightMobility, PunctualLight, SpriteShape, ViewportFrame,
};
use crate::sim::{GameEvent, PieceEventKind, TraceHit};

pub const FLASH_SECONDS: f32 = 0.05;
const FLASH_COLOR: Vec3 = Vec3::new(1.0, 0.55, 0.2);
/// The reduced-flashes setting leaves this share of a flash.
const REDUCED_FLASH: f32 = 0.1;
const FLASH_BRIGHTNESS: f32 = 9.0;
const FLASH_RANGE: f32 = 10.0;
/// Another player's flash is larger than life, so that it gives them away.
const DISTANT_FLASH_SCALE: f32 = 2.0;

const TRACER_COLOR: Vec4 = Vec4::new(5.0, 2.0, 0.5, 0.0);
const TRACER_RADIUS: f32 = 0.008;
/// The streak is as long as the bullet flies in this many seconds.
const TRACER_TRAIL: f32 = 0.035;
const MAX_TRACER_SECONDS: f32 = 2.0;

const SPARK_COLOR: Vec4 = Vec4::new(7.0, 3.6, 1.2, 0.0);
const CHIP_GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);
/// An impact throws this many chips at a detail of 1. Dust can hide a player, so its amount never
/// changes.
const CHIPS: f32 = 7.0;
/// An explosion or a splash throws this many times as many.
const BLAST_CHIPS: usize = 4;

pub fn flash_color(context: &FrameContext) -> Vec3 {
    FLASH_COLOR * if context.settings.camera.reduced_flashes { REDUCED_FLASH } else { 1.0 }
}

/// Returns a muzzle flash's star and glow.
pub fn flash_sprites(
    position: Vec3,
    scale: f32,
    color: Vec3,
    age: f32,
    mut rng: Rng,
) -> [EffectSprite; 2] {
    let fade = 1.0 - age / FLASH_SECONDS;
    let sprite = |shape: SpriteShape, radius: f32, brightness: f32| EffectSprite {
        shape,
        position,
        radius: radius * scale,
        color: (color * brightness * fade).extend(0.0),
        heat: fade,
    };
    let star = SpriteShape::Flash { angle: rng.unit() * std::f32::consts::TAU };
    [sprite(star, rng.between(0.11, 0.16), 9.0), sprite(SpriteShape::Glow, 0.2, 1.2)]
}

/// Returns a generator that is the same on every frame for an effect at `point`.
fn rng_at(point: Vec3) -> Rng {
    Rng::keyed(&point.to_array().map(|axis| u64::from(axis.to_bits())))
}

/// Returns the streak and the position of a particle that left `origin` `age` seconds ago.
fn ballistic_streak(origin: Vec3, velocity: Vec3, age: f32) -> (SpriteShape, Vec3) {
    let at = |age: f32| origin + velocity * age + CHIP_GRAVITY * age * age / 2.0;
    (SpriteShape::Streak { tail: at((age - 0.03).max(0.0)) }, at(age))
}

struct MuzzleFlash {
    muzzle: Vec3,
    /// When this is false, the viewmodel draws the flash, and only its light is added here.
    is_in_world: bool,
}

struct BulletTracer {
    muzzle: Vec3,
    end: Vec3,
    speed: f32,
}

/// All short-lived effects, in pools that are allocated once.
pub struct VisualEffects {
    flashes: EffectPool<MuzzleFlash>,
    tracers: EffectPool<BulletTracer>,
    impacts: EffectPool<TraceHit>,
    blasts: EffectPool<ExplosionEffect>,
    splashes: EffectPool<SplashEffect>,
    rubble: EffectPool<RubbleEffect>,
    /// The viewmodel's own shells are models, and are not in this pool.
    shells: EffectPool<EjectedShell>,
    headlamp_flashes: EffectPool<HeadlampFlash>,
}

impl Default for VisualEffects {
    fn default() -> Self {
        Self {
            flashes: EffectPool::new("flashes", 32, FLASH_SECONDS),
            tracers: EffectPool::new("tracers", 256, MAX_TRACER_SECONDS),
            impacts: EffectPool::new("impacts", 128, IMPACT_SECONDS),
            blasts: EffectPool::new("blasts", 16, EXPLOSION_SECONDS),
            splashes: EffectPool::new("splashes", 16, SPLASH_SECONDS),
            rubble: EffectPool::new("rubble", 48, RUBBLE_SECONDS),
            shells: EffectPool::new("far shells", 64, SHELL_SECONDS),
            headlamp_flashes: EffectPool::new("blinks", 8, HEADLAMP_FLASH_SECONDS),
        }
    }
}

impl VisualEffects {
    /// `muzzle` returns where the shooter's muzzle is drawn, if it is drawn.
    pub fn on_event(
        &mut self,
        event: &GameEvent,
        muzzle: impl Fn() -> Option<Vec3>,
        context: &FrameContext,
    ) {
        let client = context.client;
        let now = context.seconds;
        match *event {
            GameEvent::Fired { by, from, .. } => {
                let is_in_world = by != client.id()
                    || !context.camera.is_first_person
                    || client.pawn().ride.is_some();
                let muzzle = lamps::kept_off_walls(&client.space, from, muzzle().unwrap_or(from));
                self.flashes.add(now, MuzzleFlash { muzzle, is_in_world });
                if is_in_world {
                    self.shells.add(now, EjectedShell::new(from, muzzle));
                }
            }
            GameEvent::BulletTrace { gun, from, to, .. } => {
                if let Some(speed) = client.content.gun(gun).map(|gun| gun.tracer_speed) {
                    self.tracers.add(
                        now,
                        BulletTracer { muzzle: muzzle().unwrap_or(from), end: to, speed },
                    );
                }
            }
            GameEvent::SwitchedVision { by, glasses, .. } => {
                if let Some(flash) = HeadlampFlash::new(by, glasses, context) {
                    self.headlamp_flashes.add(now, flash);
                }
            }
            GameEvent::Hit { hit, .. } => self.impacts.add(now, hit),
            GameEvent::Exploded { at, radius, .. } => {
                self.blasts.add(now, ExplosionEffect::new(at, radius, &client.space));
            }
            GameEvent::Harvested { at, is_felled: true, .. } => {
                self.rubble.add(now, RubbleEffect { position: at, is_collapse: false })
            }
            GameEvent::Splashed { at, speed, .. } => {
                self.splashes.add(now, SplashEffect { position: at, speed })
            }
            GameEvent::PieceChanged {
                at,
                action:
                    action @ (PieceEventKind::Built | PieceEventKind::Salvaged | PieceEventKind::Broke),
                ..
            } => self.rubble.add(
                now,
                RubbleEffect { position: at, is_collapse: action == PieceEventKind::Broke },
            ),
            _ => {}
        }
    }

    pub fn add_to_frame(
        &self,
        context: &FrameContext,
        daylight: &EnvironmentLighting,
        frame: &mut ViewportFrame,
    ) {
        let now = context.seconds;
        let chips = (CHIPS * context.settings.graphics.detail) as usize;
        let light = daylight.sky_light + daylight.key_light * 0.6;
        let color = flash_color(context);
        let ViewportFrame { sprites, lights, .. } = frame;
        for (age, hit) in self.impacts.alive(now) {
            impact::add_sprites(hit, age, light, chips, sprites);
        }
        for (age, splash) in self.splashes.alive(now) {
            splash.add_sprites(age, light, chips * BLAST_CHIPS, sprites);
        }
        for (age, rubble) in self.rubble.alive(now) {
            rubble.add_sprites(age, light, sprites);
        }
        for (age, blast) in self.blasts.alive(now) {
            blast.add_sprites(age, light, wind::smoke_drift(context), chips * BLAST_CHIPS, sprites);
            lights.extend(blast.light(age, color));
        }
        sprites.extend(self.headlamp_flashes.alive(now).map(|(age, flash)| flash.sprite(age)));
        sprites.extend(self.shells.alive(now).map(|(age, shell)| shell.sprite(age, light)));
        sprites.extend(self.tracers.alive(now).filter_map(|(age, tracer)| tracer.sprite(age)));
        for (age, &MuzzleFlash { muzzle, is_in_world }) in self.flashes.alive(now) {
            if is_in_world && lamps::halo(context, muzzle, 0.0, color).is_some() {
                sprites.extend(flash_sprites(
                    muzzle,
                    DISTANT_FLASH_SCALE,
                    color,
                    age,
                    rng_at(muzzle),
                ));
            }
            let faded = color * FLASH_BRIGHTNESS * (1.0 - age / FLASH_SECONDS);
            lights.push(PunctualLight::point(muzzle, faded, FLASH_RANGE, LightMobility::Flash));
        }
    }

    pub fn pool_stats(&self, now: f64) -> [EffectPoolStats; 8] {
        let Self { flashes, tracers, impacts, blasts, splashes, rubble, shells, headlamp_flashes } =
            self;
        [
            flashes.stats(now),
            tracers.stats(now),
            impacts.stats(now),
            blasts.stats(now),
            splashes.stats(now),
            rubble.stats(now),
            shells.stats(now),
            headlamp_flashes.stats(now),
        ]
    }
}

impl BulletTracer {
    /// The streak's head stops at the hit, and it fades as its tail catches up.
    fn sprite(&self, age: f32) -> Option<EffectSprite> {
        let (direction, length) = (self.end - self.muzzle).normalize_and_length();
        let head = age * self.speed;
        let trail = TRACER_TRAIL * self.speed;
        let fade = smoothstep(length + trail, length, head);
        let along = |distance: f32| self.muzzle + direction * distance.clamp(0.0, length);
        (fade > 0.0).then(|| EffectSprite {
            shape: SpriteShape::Streak { tail: along(head - trail) },
            position: along(head),
            radius: TRACER_RADIUS,
            color: TRACER_COLOR * fade,
            heat: fade,
        })
    }
}
