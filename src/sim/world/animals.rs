//! Animal AI. An animal grazes and strolls, and runs from people, noise and pain.

use glam::{Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

use super::Actors;
use super::actors::add_actor;
use super::zombies::ZombieContext;
use crate::base::{Rng, TICK_SECONDS, TICKS_PER_SECOND, yaw_rotation};
use crate::sim::creature::top_speed;
use crate::sim::zombie::{WANDER_SPEED, ZombieLocomotion};
use crate::sim::{Actor, ActorId, CapsuleMover, CollisionSpace, Gait, RequestRefusal, Stance};

const THINK_TICKS: u32 = 6;
const FLIGHT_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// An animal decides anew whether to stand or to stroll after this many ticks.
const MOOD_TICKS: u32 = 5 * TICKS_PER_SECOND;
const STROLL_CHANCE: f32 = 0.65;
/// It runs from somebody within this many metres, or half as many if they keep low.
const FLIGHT_DISTANCE: f32 = 9.0;
/// It stands still with nobody within this many metres.
const ACTIVE_DISTANCE: f32 = 400.0;
/// It turns away from water that is deeper than this many metres.
const MAX_WADING_DEPTH: f32 = 0.15;
/// It turns by this many degrees from what bars its way, and keeps to that course for this many ticks.
const DETOUR_DEGREES: f32 = 60.0;
const DETOUR_TICKS: u32 = TICKS_PER_SECOND;

#[derive(Default)]
struct AnimalBrain {
    locomotion: ZombieLocomotion,
    /// It runs from this point for `flight_ticks` more.
    threat: Vec3,
    flight_ticks: u32,
    detour_ticks: u32,
}

#[derive(Default)]
pub struct AnimalAi {
    brains: SecondaryMap<ActorId, AnimalBrain>,
    /// Whether the map has been given its animals.
    pub is_stocked: bool,
}

impl AnimalAi {
    pub fn spawn(
        &mut self,
        actors: &mut Actors,
        space: &CollisionSpace,
        animal: Actor,
    ) -> Result<ActorId, RequestRefusal> {
        let id = add_actor(actors, space, animal)?;
        self.brains.insert(id, AnimalBrain::default());
        Ok(id)
    }

    pub fn scare(&mut self, id: ActorId, threat: Vec3) {
        if let Some(brain) = self.brains.get_mut(id) {
            brain.flee(threat);
        }
    }

    pub fn hear(&mut self, actors: &Actors, at: Vec3, radius: f32) {
        for (id, brain) in &mut self.brains {
            if actors.get(id).is_some_and(|animal| animal.position.distance(at) <= radius) {
                brain.flee(at);
            }
        }
    }

    pub fn step(&mut self, actors: &mut Actors, context: &ZombieContext) {
        self.brains.retain(|id, _| actors.get(id).is_some_and(|animal| !animal.is_down()));
        for (id, brain) in &mut self.brains {
            let animal = &mut actors[id];
            animal.glide(brain.locomotion.step_per_tick);
            if context.age.wrapping_add(id.number()).is_multiple_of(THINK_TICKS) {
                brain.think(id, animal, context);
            }
        }
    }
}

impl AnimalBrain {
    fn flee(&mut self, threat: Vec3) {
        self.threat = threat;
        self.flight_ticks = FLIGHT_TICKS;
    }

    fn think(&mut self, id: ActorId, animal: &mut Actor, context: &ZombieContext) {
        let Some(def) = animal.creature_def(context.content) else { return };
        let ZombieContext { space, players, .. } = *context;
        animal.position = self.locomotion.step_end.unwrap_or(animal.position);
        let feet = animal.position;
        self.flight_ticks = self.flight_ticks.saturating_sub(THINK_TICKS);
        self.detour_ticks = self.detour_ticks.saturating_sub(THINK_TICKS);
        for motion in players.living().map(|player| &player.pawn.motion) {
            let keeps_low = matches!(motion.stance, Stance::Crouch | Stance::Prone);
            if motion.position.distance(feet) < FLIGHT_DISTANCE * if keeps_low { 0.5 } else { 1.0 }
            {
                self.flee(motion.position);
            }
        }
        animal.is_alerted = self.flight_ticks > 0;

        let mood = context.age.wrapping_add(id.number().wrapping_mul(97)) / MOOD_TICKS;
        let mut rng = Rng::keyed(&[context.seed, id.number().into(), mood.into()]);
        let strolls = rng.unit() < STROLL_CHANCE && players.distance_to(feet) < ACTIVE_DISTANCE;
        let speed = if animal.is_alerted {
            top_speed(def) * animal.pace()
        } else if strolls {
            WANDER_SPEED
        } else {
            0.0
        };
        if self.locomotion.is_blocked {
            self.detour_ticks = DETOUR_TICKS;
            animal
                .turn_toward(yaw_rotation(animal.yaw + DETOUR_DEGREES) * Vec3::NEG_Z, THINK_TICKS);
        } else if animal.is_alerted && self.detour_ticks == 0 {
            animal.turn_toward((feet - self.threat).with_y(0.0), THINK_TICKS);
        } else if strolls {
            animal.yaw = (animal.yaw + rng.signed() * 2.0).rem_euclid(360.0);
        }

        let stride =
            yaw_rotation(animal.yaw) * Vec3::NEG_Z * speed * TICK_SECONDS * THINK_TICKS as f32;
        let depth_at = |point: Vec3| space.water_depth(point.with_y(space.terrain_under(point).0));
        let is_too_wet = depth_at(feet + stride) > depth_at(feet).max(MAX_WADING_DEPTH);
        let height = def
            .settings
            .height
            .clamp(Stance::Prone.capsule_height(), Stance::Stand.capsule_height());
        let mover = CapsuleMover { space, height, bodies: &[] };
        self.locomotion.step(
            mover,
            feet,
            if is_too_wet { Vec3::ZERO } else { stride },
            THINK_TICKS,
        );
        self.locomotion.is_blocked |= is_too_wet;
        animal.gait.speed = self.locomotion.step_per_tick.xz().length() / TICK_SECONDS;
        animal.gait.heading = Gait::heading_of(self.locomotion.step_per_tick);
    }
}
