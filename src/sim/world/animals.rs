//! Animal AI. An animal grazes and strolls, and runs from people, noise and pain.

use glam::{Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

use super::Actors;
use super::actors::add_actor;
use super::zombies::ZombieContext;
use crate::base::{Rng, TICK_SECONDS, TICKS_PER_SECOND, yaw_rotation};
use crate::content::Content;
use crate::sim::creature::top_speed;
use crate::sim::zombie::{WANDER_SPEED, ZombieLocomotion};
use crate::sim::{
    Actor, ActorId, ActorKind, CapsuleMover, CollisionSpace, Gait, Illumination, Player,
    RequestRefusal, Stance, daylight_at,
};

const THINK_TICKS: u32 = 6;
const FLIGHT_TICKS: u32 = 6 * TICKS_PER_SECOND;
/// An animal decides anew whether to stand or to stroll after this many ticks.
const MOOD_TICKS: u32 = 5 * TICKS_PER_SECOND;
const STROLL_CHANCE: f32 = 0.65;
/// It looks and sniffs about once in this many thinks.
const THINKS_PER_CHECK: u32 = 4;
/// It sees somebody who keeps low from this share of its wariness, and at night from this share of that.
const LOW_SHARE: f32 = 0.5;
const NIGHT_SHARE: f32 = 0.4;
/// It hears somebody whom it cannot see from this share.
const HEARING_SHARE: f32 = 0.15;
/// A wind of at least this many metres a second carries a scent, to these many times its wariness.
const MIN_SCENT_WIND: f32 = 1.0;
const SCENT_SHARE: f32 = 1.6;
/// The scent fills a cone downwind, whose half angle has this cosine.
const SCENT_CONE: f32 = 0.8;
/// When one bolts, so does any other within this many metres.
const HERD_RANGE: f32 = 20.0;
/// It stands still with nobody within this many metres.
const ACTIVE_DISTANCE: f32 = 400.0;
/// It turns away from water that is deeper than this many metres.
const MAX_WADING_DEPTH: f32 = 0.15;
/// It turns by this many degrees from what bars its way, and keeps to that course for this many ticks.
const DETOUR_DEGREES: f32 = 60.0;
const DETOUR_TICKS: u32 = TICKS_PER_SECOND;

/// A living animal, as it is saved. It wakes calm.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimalRecord {
    pub creature: String,
    pub position: Vec3,
    pub yaw: f32,
    pub health: f32,
}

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
        let mut alarm = None;
        for (id, brain) in &mut self.brains {
            let animal = &mut actors[id];
            animal.glide(brain.locomotion.step_per_tick);
            if context.age.wrapping_add(id.number()).is_multiple_of(THINK_TICKS) {
                let was_calm = !animal.is_alerted;
                brain.think(id, animal, context);
                if was_calm && animal.is_alerted {
                    alarm = Some((animal.position, brain.threat));
                }
            }
        }
        if let Some((at, threat)) = alarm {
            let herd = self
                .brains
                .iter_mut()
                .filter(|(id, _)| actors[*id].position.distance(at) < HERD_RANGE);
            for (_, brain) in herd {
                brain.flee(threat);
            }
        }
    }

    pub fn records(&self, actors: &Actors, content: &Content) -> Vec<AnimalRecord> {
        let record = |animal: &Actor| {
            let ActorKind::Animal { health, ticks_down: 0 } = animal.kind else { return None };
            let creature = animal.creature_def(content)?.id.clone();
            Some(AnimalRecord { creature, position: animal.position, yaw: animal.yaw, health })
        };
        self.brains.keys().filter_map(|id| record(actors.get(id)?)).collect()
    }

    /// An animal of a missing mod is left out.
    pub fn restore(
        &mut self,
        actors: &mut Actors,
        space: &CollisionSpace,
        content: &Content,
        record: &AnimalRecord,
    ) {
        let Some(id) = content.creature_named(&record.creature) else { return };
        let Some(def) = content.creature(id) else { return };
        let mut animal = Actor::of_creature(id, def, content, record.position, record.yaw);
        if let ActorKind::Animal { health, .. } = &mut animal.kind {
            *health = record.health.clamp(f32::MIN_POSITIVE, *health);
            self.spawn(actors, space, animal).ok();
        }
    }
}

/// Whether an animal hears, smells or sees somebody.
fn notices(animal: &Actor, wariness: f32, player: &Player, context: &ZombieContext) -> bool {
    let motion = &player.pawn.motion;
    let (direction, distance) = (animal.position - motion.position).normalize_and_length();
    let keeps_low = matches!(motion.stance, Stance::Crouch | Stance::Prone);
    let range = wariness * if keeps_low { LOW_SHARE } else { 1.0 };
    let is_downwind = context.wind.speed >= MIN_SCENT_WIND
        && context.wind.velocity_3d().normalize_or_zero().dot(direction) > SCENT_CONE;
    if distance < range * HEARING_SHARE || (is_downwind && distance < wariness * SCENT_SHARE) {
        return true;
    }
    let daylight = match player.illumination(context.content) {
        Illumination::None => daylight_at(motion.eye(), context.time, context.space),
        Illumination::NearLamp | Illumination::CarriedLamp => 1.0,
    };
    let sight = range * context.sight_factor * (NIGHT_SHARE + (1.0 - NIGHT_SHARE) * daylight);
    distance < sight && context.space.has_line_of_sight(animal.position + Vec3::Y, motion.eye())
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
        let thinks = context.age.wrapping_add(id.number()) / THINK_TICKS;
        let notices = |player: &&Player| notices(animal, def.settings.wariness, player, context);
        if thinks.is_multiple_of(THINKS_PER_CHECK)
            && let Some(threat) = players.living_people().find(notices)
        {
            self.flee(threat.feet());
        }
        animal.is_alerted = self.flight_ticks > 0;

        let mood = context.age.wrapping_add(id.number().wrapping_mul(97)) / MOOD_TICKS;
        let mut rng = Rng::keyed(&[context.seed, id.number().into(), mood.into()]);
        let strolls = rng.unit() < STROLL_CHANCE && players.distance_to(feet) < ACTIVE_DISTANCE;
        let speed = if animal.is_alerted {
            top_speed(def, context.content) * animal.pace()
        } else if strolls {
            WANDER_SPEED
        } else {
            0.0
        };
        if speed == 0.0
            && animal.gait.speed == 0.0
            && self.locomotion.step_per_tick == Vec3::ZERO
            && self.locomotion.step_end.is_some()
        {
            return;
        }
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
