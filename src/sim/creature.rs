//! An actor that wears an animated model of its own: which clip it plays, and what a bullet meets.

use glam::{Affine3A, Mat3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::body::{HitCapsule, cast_at_capsules};
use super::zombie::WANDER_SPEED;
use super::{Actor, ActorKind, ActorSpawnKind, CollisionSpace, HitZone, Ray, TraceHit, ZombieKind};
use crate::base::TICK_SECONDS;
use crate::content::{
    Content, CreatureDef, CreatureDefId, CreatureKind, CreatureMotion, GaitClip, HitBox,
};

const ANIMAL_HEALTH: f32 = 40.0;
/// An animal flees at this many metres a second, which is faster than a player sprints.
const ANIMAL_SPEED: f32 = 7.5;
/// A clip is played no slower and no faster than these multiples of its own rate, even if its feet then slide.
const PLAYBACK_RATES: [f32; 2] = [0.4, 3.0];
/// A creature is still below this many metres a second, as it is on the wire.
const STILL_SPEED: f32 = 0.1;
/// An animal is on the terrain within this many metres of it.
const GROUND_RANGE: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Creature {
    pub def: CreatureDefId,
    /// Its idle, walk and run clips advance by this many 1024ths of a loop in each tick.
    pub cadences: [u8; 3],
}

impl Creature {
    pub const MAX_CADENCE: u8 = 127;

    fn new(id: CreatureDefId, def: &CreatureDef, content: &Content) -> Self {
        let matched = |gait: &GaitClip, speed: f32| {
            let own = 1.0 / gait.clip.seconds;
            let [slowest, fastest] = PLAYBACK_RATES.map(|rate| rate * own);
            gait.metres_per_loop.map_or(own, |metres| (speed / metres).clamp(slowest, fastest))
        };
        let idle = def.idle.as_ref().map_or(1.0, |clip| 1.0 / clip.seconds);
        let loops_per_second =
            [idle, matched(&def.walk, WANDER_SPEED), matched(&def.run, top_speed(def, content))];
        let cadence =
            |rate: f32| ((rate * TICK_SECONDS * 1024.0).round() as u8).clamp(1, Self::MAX_CADENCE);
        Self { def: id, cadences: loops_per_second.map(cadence) }
    }
}

impl ZombieKind {
    /// Returns `None` for an animal.
    pub fn of_creature(def: &CreatureDef) -> Option<Self> {
        match def.settings.kind {
            CreatureKind::Animal => None,
            CreatureKind::Walker => Some(Self::Walker),
            CreatureKind::Runner => Some(Self::Runner),
            CreatureKind::Brute => Some(Self::Brute),
        }
    }
}

/// Returns the metres a second at which a creature chases or flees.
pub fn top_speed(def: &CreatureDef, content: &Content) -> f32 {
    let usual =
        ZombieKind::of_creature(def).map_or(ANIMAL_SPEED, |kind| content.zombies.of(kind).speed);
    def.settings.speed.unwrap_or(usual)
}

impl Actor {
    pub fn of_creature(
        id: CreatureDefId,
        def: &CreatureDef,
        content: &Content,
        position: Vec3,
        yaw: f32,
    ) -> Self {
        let health = def.settings.health;
        let kind = match ZombieKind::of_creature(def) {
            Some(zombie_kind) => ActorKind::Zombie {
                zombie_kind,
                health: health.unwrap_or(content.zombies.of(zombie_kind).health),
                ticks_down: 0,
            },
            None => ActorKind::Animal { health: health.unwrap_or(ANIMAL_HEALTH), ticks_down: 0 },
        };
        Self {
            creature: Some(Creature::new(id, def, content)),
            ..Self::at_rest(kind, position, yaw)
        }
    }

    /// Makes a zombie that faces south. It is a plain one unless `creature` is of its kind.
    pub fn zombie(
        kind: ZombieKind,
        creature: Option<CreatureDefId>,
        content: &Content,
        feet: Vec3,
    ) -> Self {
        const YAW: f32 = 180.0;
        match creature.and_then(|id| Some((id, content.creature(id)?))) {
            Some((id, def)) if ZombieKind::of_creature(def) == Some(kind) => {
                Self::of_creature(id, def, content, feet, YAW)
            }
            _ => Self::spawned(ActorSpawnKind::Zombie(kind), content, feet, YAW),
        }
    }

    pub fn creature_def<'a>(&self, content: &'a Content) -> Option<&'a CreatureDef> {
        content.creature(self.creature?.def)
    }

    /// Returns the clip that loops while a living creature does not strike.
    fn looping_motion(&self) -> CreatureMotion {
        match (self.gait.speed > STILL_SPEED, self.is_alerted) {
            (false, _) => CreatureMotion::Idle,
            (true, false) => CreatureMotion::Walk,
            (true, true) => CreatureMotion::Run,
        }
    }

    pub(super) fn creature_cycles_per_tick(&self, creature: Creature) -> f32 {
        f32::from(creature.cadences[self.looping_motion() as usize]) / 1024.0
    }

    /// Returns what a living creature is doing, and how far through it that is, from 0 to 1.
    pub fn creature_motion(&self, def: &CreatureDef) -> (CreatureMotion, f32) {
        if self.swing > 0.0 && def.attack.is_some() {
            (CreatureMotion::Attack, self.swing)
        } else {
            (self.looping_motion(), self.gait.phase.rem_euclid(1.0))
        }
    }

    /// Returns a creature's transform. An animal on the terrain lies along its slope, so that all four feet touch.
    pub fn transform_on(&self, space: &CollisionSpace) -> Affine3A {
        let transform = self.transform();
        let (ground, normal) = space.terrain_under(self.position);
        if self.zombie_kind().is_some() || self.position.y - ground > GROUND_RANGE {
            return transform;
        }
        let slope = Mat3A::from_quat(Quat::from_rotation_arc(Vec3::Y, normal));
        Affine3A { matrix3: slope * transform.matrix3, ..transform }
    }

    pub(super) fn cast_at_creature(
        &self,
        def: &CreatureDef,
        space: &CollisionSpace,
        ray: Ray,
    ) -> Option<TraceHit> {
        if (self.position - ray.origin).reject_from_normalized(ray.direction).length() > def.reach {
            return None;
        }
        let (motion, share) = self.creature_motion(def);
        let nodes = def.rig.node_transforms(&def.sample(motion, share), def.root);
        let capsules =
            def.hit_boxes.iter().filter_map(|hit_box| capsule_in(hit_box, nodes[hit_box.node]));
        cast_at_capsules(capsules, self.transform_on(space), ray)
    }
}

/// Returns the capsule that touches all six sides of a box, or `None` if the box has no volume.
fn capsule_in(hit_box: &HitBox, node: Affine3A) -> Option<HitCapsule> {
    /// A flat part, such as a cape, is given this share of its length as its thickness.
    const MIN_THICKNESS: f32 = 0.1;
    let half = hit_box.bounds.half_extents();
    let half = half.max(Vec3::splat(half.max_element() * MIN_THICKNESS));
    let longest = half.max_position();
    let mut radii = half;
    radii[longest] = (half.element_sum() - half[longest]) / 2.0;
    let end = (half - radii) / radii;
    let transform =
        node * Affine3A::from_translation(hit_box.bounds.center()) * Affine3A::from_scale(radii);
    let zone = if hit_box.is_head { HitZone::Head } else { HitZone::Torso };
    transform.matrix3.determinant().is_normal().then_some(HitCapsule {
        zone,
        transform,
        ends: [-end, end],
    })
}
