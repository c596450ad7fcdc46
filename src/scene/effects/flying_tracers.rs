//! The tracers of flying bullets. The client flies each for itself, so they show the real drop and drift.

use glam::Vec3;

use super::{TRACER_COLOR, TRACER_RADIUS, TRACER_TRAIL};
use crate::base::{PlayerId, TICK_SECONDS};
use crate::render::{EffectSprite, SpriteShape};
use crate::scene::FrameContext;
use crate::sim::ballistics::Projectile;

const MAX_TRACERS: usize = 256;
/// A tracer starts at the muzzle as it is drawn, and has joined the true path after this long.
const MERGING_SECONDS: f32 = 0.08;
/// A hit within this many metres of a tracer's line is taken to be its own.
const HIT_TOLERANCE: f32 = 1.0;

struct FlyingTracer {
    by: PlayerId,
    bullet: Projectile,
    muzzle_offset: Vec3,
    fired_at: f64,
}

pub struct FlyingTracers(Vec<FlyingTracer>);

impl Default for FlyingTracers {
    fn default() -> Self {
        Self(Vec::with_capacity(MAX_TRACERS))
    }
}

impl FlyingTracers {
    pub fn launch(&mut self, by: PlayerId, bullet: Projectile, muzzle: Vec3, now: f64) {
        if self.0.len() == MAX_TRACERS {
            self.0.remove(0);
        }
        self.0.push(FlyingTracer {
            by,
            bullet,
            muzzle_offset: muzzle - bullet.position,
            fired_at: now,
        });
    }

    /// Only the server knows what a bullet does to a body, so its word ends a tracer that the map has not.
    pub fn on_hit(&mut self, by: PlayerId, point: Vec3) {
        let is_its_hit = |tracer: &FlyingTracer| {
            let offset = point - tracer.bullet.position;
            tracer.by == by && offset.reject_from(tracer.bullet.velocity).length() < HIT_TOLERANCE
        };
        if let Some(index) = self.0.iter().position(is_its_hit) {
            self.0.remove(index);
        }
    }

    /// Each bullet is kept within a tick behind the present, and is carried on from there when it is drawn.
    pub fn update(&mut self, context: &FrameContext) {
        let client = context.client;
        let wind = client.weather.wind_on_bullets(&client.mode_rules);
        self.0.retain_mut(|tracer| {
            let age = (context.seconds - tracer.fired_at) as f32;
            while tracer.bullet.seconds + TICK_SECONDS <= age {
                let next = tracer.bullet.after(TICK_SECONDS, wind);
                if next.is_spent()
                    || !client.space.has_line_of_sight(tracer.bullet.position, next.position)
                {
                    return false;
                }
                tracer.bullet = next;
            }
            age >= 0.0
        });
    }

    pub fn sprites(&self, now: f64) -> impl Iterator<Item = EffectSprite> {
        self.0.iter().map(move |FlyingTracer { bullet, muzzle_offset, fired_at, .. }| {
            let at = |age: f32| {
                let offset = *muzzle_offset * (1.0 - age / MERGING_SECONDS).max(0.0);
                bullet.position + bullet.velocity * (age - bullet.seconds) + offset
            };
            let age = (now - fired_at) as f32;
            EffectSprite {
                shape: SpriteShape::Streak { tail: at((age - TRACER_TRAIL).max(0.0)) },
                position: at(age),
                radius: TRACER_RADIUS,
                color: TRACER_COLOR,
                heat: 1.0,
            }
        })
    }
}
