//! Tracers, impacts, explosions and muzzle flashes. Each but a flying bullet is a function of its age, so
//! they look the same at any frame rate.

mod explosion;
mod flying_tracers;
mod headlamp_flash;
mod impact;
mod marks;
mod particles;
mod rubble;
mod shell;
mod smoke_column;
mod splash;

use explosion::ExplosionEffect;
use flying_tracers::FlyingTracers;
use glam::{Vec3, Vec4};
use headlamp_flash::{HEADLAMP_FLASH_SECONDS, HeadlampFlash};
use impact::{IMPACT_SECONDS, ImpactEffect, ImpactMaterial};
use marks::{MarkKind, Marks};
use particles::{Emitter, rng_at};
use rubble::{RUBBLE_SECONDS, RubbleEffect};
use shell::{EjectedShell, SHELL_SECONDS};
use splash::SPLASH_SECONDS;

use super::pool::EffectPool;
use super::{FrameContext, lamps, wind};
use crate::base::{Rng, smoothstep};
use crate::content::SurfaceKind;
use crate::content::model::SmokeColumnDef;
use crate::profile::EffectPoolStats;
use crate::render::{
    EffectSprite, EnvironmentLighting, LightMobility, PunctualLight, SpriteShape, ViewportFrame,
};
use crate::sim::ballistics::Projectile;
use crate::sim::{ActorKind, GameEvent, HitSurface, PieceEventKind, Ray, SmokeCloud, TraceHit};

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

/// Under a roof within this many metres, particles get this share of the daylight.
const ROOF_HEIGHT: f32 = 8.0;
const INDOOR_EXPOSURE: f32 = 0.25;
/// Blood is thrown this many metres past a wound.
const BLOOD_RANGE: f32 = 2.5;
/// Past this range, a bullet throws up more dust in proportion, up to this factor, so that its shooter can spot the strike.
const FAR_IMPACT_METRES: f32 = 200.0;
const MAX_IMPACT_SCALE: f32 = 3.5;
/// An impact throws this many chips at a detail of 1.
const CHIPS: f32 = 9.0;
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
    flying_tracers: FlyingTracers,
    /// The shot whose pellets come next was suppressed, and so they leave no tracers.
    is_suppressed: bool,
    impacts: EffectPool<ImpactEffect>,
    marks: Marks,
    blasts: EffectPool<ExplosionEffect>,
    /// Each is a point of the surface, and the speed of what fell in.
    splashes: EffectPool<(Vec3, f32)>,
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
            flying_tracers: FlyingTracers::default(),
            is_suppressed: false,
            impacts: EffectPool::new("impacts", 128, IMPACT_SECONDS),
            marks: Marks::default(),
            blasts: EffectPool::new("blasts", 16, SmokeCloud::SECONDS),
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
            GameEvent::Fired { by, from, suppressor, .. } => {
                self.is_suppressed = suppressor.is_some();
                let is_in_world = by != client.id()
                    || !context.camera.is_first_person
                    || client.pawn().ride.is_some_and(|ride| ride.gun.is_some());
                let muzzle = lamps::kept_off_walls(&client.space, from, muzzle().unwrap_or(from));
                if !self.is_suppressed {
                    self.flashes.add(now, MuzzleFlash { muzzle, is_in_world });
                }
                if is_in_world {
                    self.shells.add(now, EjectedShell::new(from, muzzle));
                }
            }
            GameEvent::BulletTrace { .. } | GameEvent::BulletLaunched { .. }
                if self.is_suppressed => {}
            GameEvent::BulletLaunched { by, gun, from, toward } => {
                if let Some(gun) = client.content.gun(gun)
                    && let Some(direction) = (toward - from).try_normalize()
                {
                    let bullet = Projectile::new(gun.round, Ray { origin: from, direction });
                    self.flying_tracers.launch(by, bullet, muzzle().unwrap_or(from), now);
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
            GameEvent::Hit { by, hit, .. } => {
                if !matches!(hit.struck, HitSurface::World(_)) {
                    self.flying_tracers.on_hit(by, hit.point);
                }
                self.on_hit(hit, context);
            }
            GameEvent::Exploded { at, radius, .. } => {
                let blast = ExplosionEffect::new(
                    at,
                    radius,
                    exposure_at(at, context),
                    &client.weather,
                    &client.space,
                );
                blast.scorch(&mut self.marks, &client.space, now);
                self.blasts.add(now, blast);
            }
            GameEvent::Harvested { at, is_felled: true, .. } => {
                self.rubble.add(now, RubbleEffect { position: at, is_collapse: false })
            }
            GameEvent::Splashed { at, speed, .. } => self.splashes.add(now, (at, speed)),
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

    fn on_hit(&mut self, hit: TraceHit, context: &FrameContext) {
        let (space, now) = (&context.client.space, context.seconds);
        let TraceHit { point, normal, .. } = hit;
        let material = material_of(hit, context);
        let exposure = exposure_at(point + normal * 0.1, context);
        let scale = (hit.distance / FAR_IMPACT_METRES).clamp(1.0, MAX_IMPACT_SCALE);
        self.impacts.add(now, ImpactEffect { point, normal, material, exposure, scale });
        let mut rng = rng_at(point);
        match (hit.struck, material) {
            (HitSurface::World(surface), _) => {
                let inward = Ray { origin: point + normal * 0.05, direction: -normal };
                self.marks.project(
                    inward,
                    0.1,
                    marks::hole_radius(surface),
                    MarkKind::Hole,
                    space,
                    now,
                );
            }
            (_, ImpactMaterial::Blood) => {
                for drop in [0.1, 0.8, 3.0] {
                    let direction =
                        (rng.in_cube() * 0.25 - normal - Vec3::Y * drop).normalize_or(Vec3::NEG_Y);
                    let kind = MarkKind::Blood { exposure };
                    self.marks.project(
                        Ray { origin: point, direction },
                        BLOOD_RANGE,
                        rng.between(0.1, 0.26),
                        kind,
                        space,
                        now,
                    );
                }
            }
            (HitSurface::Body(_) | HitSurface::Plate { .. }, _) => {}
        }
    }

    pub fn update(&mut self, context: &FrameContext) {
        self.flying_tracers.update(context);
        self.marks.update(&context.client.space, context.seconds);
    }

    pub fn add_to_frame(
        &self,
        context: &FrameContext,
        daylight: &EnvironmentLighting,
        frame: &mut ViewportFrame,
    ) {
        let now = context.seconds;
        let chips = (CHIPS * context.settings.graphics.detail) as usize;
        let light = light_on_particles(daylight);
        let color = flash_color(context);
        let ViewportFrame { sprites, lights, .. } = frame;
        sprites.extend(self.marks.sprites(now, light, context.settings.camera.blood));
        let drift = wind::smoke_drift(context);
        let mut emitter =
            Emitter { origin: Vec3::ZERO, direction: Vec3::Y, age: 0.0, light, drift, sprites };
        for (age, impact) in self.impacts.alive(now) {
            impact.emit(
                emitter.restart(impact.point, impact.normal, age, light * impact.exposure),
                chips,
            );
        }
        for (age, &(surface, speed)) in self.splashes.alive(now) {
            splash::emit(
                emitter.restart(surface, Vec3::Y, age, light),
                1.4 * speed.min(25.0).sqrt(),
                chips * BLAST_CHIPS,
            );
        }
        for (age, rubble) in self.rubble.alive(now) {
            rubble.emit(emitter.restart(rubble.position, Vec3::Y, age, light));
        }
        for (age, blast) in self.blasts.alive(now) {
            emitter.restart(blast.position(), Vec3::Y, age, light * blast.exposure);
            blast.emit(&mut emitter, chips * BLAST_CHIPS, color, context.camera.viewpoint.position);
            lights.extend(blast.light(age, color));
        }
        sprites.extend(self.headlamp_flashes.alive(now).map(|(age, flash)| flash.sprite(age)));
        sprites.extend(self.shells.alive(now).map(|(age, shell)| shell.sprite(age, light)));
        sprites.extend(self.tracers.alive(now).filter_map(|(age, tracer)| tracer.sprite(age)));
        sprites.extend(self.flying_tracers.sprites(now));
        for (age, &MuzzleFlash { muzzle, is_in_world }) in self.flashes.alive(now) {
            if is_in_world && !lamps::is_behind_wall(muzzle, context) {
                sprites.extend(lamps::halo(muzzle, 1.0, context));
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

    pub fn pool_stats(&self, now: f64) -> [EffectPoolStats; 9] {
        let Self {
            flashes,
            tracers,
            impacts,
            marks,
            blasts,
            splashes,
            rubble,
            shells,
            headlamp_flashes,
            ..
        } = self;
        [
            flashes.stats(now),
            tracers.stats(now),
            impacts.stats(now),
            marks.stats(now),
            blasts.stats(now),
            splashes.stats(now),
            rubble.stats(now),
            shells.stats(now),
            headlamp_flashes.stats(now),
        ]
    }
}

/// A particle has no normal, so it takes the sky's light and a share of the sun's or the moon's.
fn light_on_particles(daylight: &EnvironmentLighting) -> Vec3 {
    daylight.sky_light + daylight.key_light * 0.6
}

pub fn add_smoke_columns<'a>(
    columns: impl IntoIterator<Item = &'a SmokeColumnDef>,
    daylight: &EnvironmentLighting,
    context: &FrameContext,
    frame: &mut ViewportFrame,
) {
    for column in columns {
        smoke_column::add(column, light_on_particles(daylight), context, &mut frame.sprites);
    }
}

fn exposure_at(point: Vec3, context: &FrameContext) -> f32 {
    let is_roofed = context.client.space.crosses_solid(point, point + Vec3::Y * ROOF_HEIGHT);
    if is_roofed { INDOOR_EXPOSURE } else { 1.0 }
}

/// A dummy is stuffed, and so is everybody for a player who has turned blood off.
fn material_of(hit: TraceHit, context: &FrameContext) -> ImpactMaterial {
    /// A hit on a body is a dummy's if one's chest is within this many metres.
    const DUMMY_RANGE: f32 = 1.3;
    let is_on_a_dummy = || {
        let mut actors = context.client.actors(context.blend).map(|(_, actor)| actor);
        actors.any(|it| {
            matches!(it.kind, ActorKind::Dummy { .. })
                && it.center().distance(hit.point) < DUMMY_RANGE
        })
    };
    match hit.struck {
        HitSurface::World(surface) => ImpactMaterial::Surface(surface),
        HitSurface::Plate { diameter } => ImpactMaterial::Plate(diameter),
        HitSurface::Body(_) if context.settings.camera.blood && !is_on_a_dummy() => {
            ImpactMaterial::Blood
        }
        HitSurface::Body(_) => ImpactMaterial::Surface(SurfaceKind::Cloth),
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
