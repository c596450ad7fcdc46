//! Turns those who die into ragdolls, thrown by whatever has just struck them.

use fnv::FnvHashMap;
use glam::{Affine3A, Vec3};

use super::ragdoll::{Blow, Ragdoll};
use crate::base::{PlayerId, Rng, ease};
use crate::scene::FrameContext;
use crate::scene::pool::EffectPool;
use crate::sim::{DamageTarget, GameEvent, HitSurface, SkeletonPose};

/// An event comes before the death that it causes is drawn, but by no more than this many seconds.
const BLOW_SECONDS: f32 = 0.7;
const RESERVED_CORPSES: usize = 64;
/// A bullet or a blade gives this many metres a second where it lands, and several together at most this.
const HIT_SPEED: f32 = 2.6;
const MAX_HIT_SPEED: f32 = 4.5;
/// A hit belongs to a body whose middle is within this many metres.
const HIT_RANGE: f32 = 1.3;
/// A blast throws a body at its centre at this many metres a second.
const BLAST_SPEED: f32 = 9.0;
/// A vehicle within this many metres has run the body over, if it is faster than this.
const VEHICLE_RANGE: f32 = 5.0;
const MIN_VEHICLE_SPEED: f32 = 3.0;
/// Somebody who was dead before they came into view has had this many seconds to settle.
const SETTLING_SECONDS: f32 = 2.5;
/// A ragdoll wakes when the server's corpse has moved this many metres, as when its floor has gone.
const WAKING_DISTANCE: f32 = 0.3;
/// A corpse lies for only seconds, so it cools at this fast rate. One that the client did not see fall has this share of its heat.
const COOLING_RATE: f32 = 0.14;
const FOUND_WARMTH: f32 = 0.4;

#[derive(Clone, Copy)]
enum Impact {
    Hit { point: Vec3, direction: Vec3 },
    Blast { center: Vec3, radius: f32 },
    Hurt { player: PlayerId, direction: Vec3 },
}

struct Corpse {
    ragdoll: Ragdoll,
    /// The server had the corpse here when the ragdoll last woke.
    anchor: Vec3,
    is_present: bool,
    /// The body has this share of its heat left.
    warmth: f32,
}

/// A body in its last pose.
pub struct DyingBody {
    pub skeleton: SkeletonPose,
    pub transform: Affine3A,
    pub velocity: Vec3,
    /// The client has seen it alive.
    pub is_fresh: bool,
}

pub struct Corpses {
    impacts: EffectPool<Impact>,
    corpses: FnvHashMap<DamageTarget, Corpse>,
}

impl Default for Corpses {
    fn default() -> Self {
        Self {
            impacts: EffectPool::new("blows", 64, BLOW_SECONDS),
            corpses: FnvHashMap::with_capacity_and_hasher(RESERVED_CORPSES, Default::default()),
        }
    }
}

impl Corpses {
    pub fn on_event(&mut self, event: &GameEvent, now: f64) {
        let impact = match *event {
            GameEvent::Hit { hit, .. } if matches!(hit.struck, HitSurface::Body(_)) => {
                Impact::Hit { point: hit.point, direction: -hit.normal }
            }
            GameEvent::Exploded { at, radius, .. } => Impact::Blast { center: at, radius },
            GameEvent::Hurt { by, damage } => {
                Impact::Hurt { player: by, direction: damage.direction }
            }
            _ => return,
        };
        self.impacts.add(now, impact);
    }

    /// Says that `who` lies dead at `position`. `dying` is called the first time.
    pub fn keep(
        &mut self,
        who: DamageTarget,
        position: Vec3,
        context: &FrameContext,
        dying: impl FnOnce() -> DyingBody,
    ) {
        if let Some(corpse) = self.corpses.get_mut(&who) {
            corpse.is_present = true;
            if corpse.anchor.distance(position) > WAKING_DISTANCE {
                corpse.anchor = position;
                corpse.ragdoll.wake();
            }
            return;
        }
        let DyingBody { skeleton, transform, velocity, is_fresh } = dying();
        let rng = Rng::keyed(&position.to_array().map(|axis| axis.to_bits().into()));
        let mut ragdoll = Ragdoll::new(
            &skeleton,
            transform,
            velocity,
            self.blow_to(who, position + Vec3::Y, context),
            rng,
        );
        let warmth = if is_fresh { 1.0 } else { FOUND_WARMTH };
        ragdoll.untangle(&context.client.space);
        if !is_fresh {
            ragdoll.advance(SETTLING_SECONDS, &context.client.space);
        }
        self.corpses.insert(who, Corpse { ragdoll, anchor: position, is_present: true, warmth });
    }

    /// Forgets the corpses that have not been kept since the last call, and moves the rest on.
    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        self.corpses.retain(|_, corpse| std::mem::take(&mut corpse.is_present));
        for corpse in self.corpses.values_mut() {
            corpse.ragdoll.advance(seconds, &context.client.space);
            corpse.warmth = ease(corpse.warmth, 0.0, COOLING_RATE, seconds);
        }
    }

    /// Returns the share of its heat that a body has, which while it lives is 1.
    pub fn warmth(&self, who: DamageTarget) -> f32 {
        self.corpses.get(&who).map_or(1.0, |corpse| corpse.warmth)
    }

    pub fn ragdoll(&self, who: DamageTarget) -> Option<&Ragdoll> {
        Some(&self.corpses.get(&who)?.ragdoll)
    }

    fn blow_to(&self, who: DamageTarget, middle: Vec3, context: &FrameContext) -> Blow {
        let mut vehicles =
            context.client.vehicles(context.blend).map(|(_, vehicle)| vehicle.chassis);
        let runs_over = vehicles.find(|it| {
            it.position.distance(middle) < VEHICLE_RANGE && it.velocity.length() > MIN_VEHICLE_SPEED
        });
        let mut thrown = runs_over
            .map_or(Vec3::ZERO, |it| it.velocity * 1.1 + Vec3::Y * it.velocity.length() * 0.3);
        let mut hits = Blow::default();
        let mut shoved = Vec3::ZERO;
        for (_, impact) in self.impacts.alive(context.seconds) {
            match *impact {
                Impact::Hit { point, direction } if point.distance(middle) < HIT_RANGE => {
                    hits = Blow {
                        point: Some(point),
                        velocity: hits.velocity + direction * HIT_SPEED,
                    };
                }
                Impact::Blast { center, radius } if center.distance(middle) < radius => {
                    let away =
                        ((middle - center).normalize_or_zero() + Vec3::Y * 0.6).normalize_or_zero();
                    thrown += away * BLAST_SPEED * (1.0 - center.distance(middle) / radius).sqrt();
                }
                Impact::Hurt { player, direction } if who == DamageTarget::Player(player) => {
                    shoved = direction.with_y(0.0) * HIT_SPEED;
                }
                Impact::Hit { .. } | Impact::Blast { .. } | Impact::Hurt { .. } => {}
            }
        }
        match hits.point {
            _ if thrown != Vec3::ZERO => Blow { point: None, velocity: thrown },
            Some(_) => Blow { velocity: hits.velocity.clamp_length_max(MAX_HIT_SPEED), ..hits },
            None => Blow { point: Some(middle + Vec3::Y * 0.4), velocity: shoved },
        }
    }
}
