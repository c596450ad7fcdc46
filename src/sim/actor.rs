//! Entities other than players that can be shot: steel plates, dummies, zombies, animals and markers.
//!
//! Their shapes are not in the `CollisionSpace`. `trace` tests each actor itself.

use glam::{Affine3A, FloatExt, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    BodyPose, CollisionSpace, Creature, Footwork, Gait, HitSurface, Ray, Stride, TraceHit,
    ZombieKind,
};
use crate::base::{TICK_SECONDS, TICKS_PER_SECOND, ViewAngles, yaw_rotation};
use crate::content::Content;

slotmap::new_key_type! { pub struct ActorId; }

impl ActorId {
    /// Returns a small number that no other existing actor has.
    pub fn number(self) -> u32 {
        self.0.as_ffi() as u32
    }
}

/// A plate's frame is this many diameters high, and its centre hangs `PLATE_DROP` below that.
const PLATE_HINGE: f32 = 1.9;
const PLATE_DROP: f32 = 0.85;
/// A plate 1 m across gains this many radians a second for each point of damage.
const PLATE_PUSH: f32 = 0.035;
const PLATE_DAMPING: f32 = 1.1;
const MAX_PLATE_SPEED: f32 = 5.0;

const CHEST_HEIGHT: f32 = 1.2;
const ANIMAL_CHEST_HEIGHT: f32 = 0.4;
const DUMMY_HEALTH: f32 = 100.0;
const DUMMY_DOWN_TICKS: u32 = 3 * TICKS_PER_SECOND;
const DUMMY_DOWN_TILT: f32 = 1.5;
const DUMMY_PUSH: f32 = 0.03;
const DUMMY_STIFFNESS: f32 = 60.0;
const DUMMY_DAMPING: f32 = 11.0;

/// A blow as great as a zombie's poise bends it at this many radians a second, to about 0.55 radians.
const STAGGER_PUSH: f32 = 10.0;
/// A zombie that is bent by this many radians has only this share of its speed.
const FULL_STAGGER: f32 = 0.4;
const STAGGERED_PACE: f32 = 0.2;

/// A creature has no spine that the game can bend, so it rocks back by this share of a stagger.
const CREATURE_ROCK: f32 = 0.4;
const ANIMAL_POISE: f32 = 60.0;
const MAX_TURN_DEGREES_PER_TICK: f32 = 7.0;

const CORPSE_TICKS: u32 = 15 * TICKS_PER_SECOND;

/// The actors that the `spawn` command can create.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActorSpawnKind {
    Dummy,
    Zombie(ZombieKind),
    Marker,
}

impl ActorSpawnKind {
    /// Each kind has a name that the console knows it by.
    pub const NAMED: [(&str, Self); 8] = [
        ("dummy", Self::Dummy),
        ("zombie", Self::Zombie(ZombieKind::Walker)),
        ("runner", Self::Zombie(ZombieKind::Runner)),
        ("brute", Self::Zombie(ZombieKind::Brute)),
        ("screamer", Self::Zombie(ZombieKind::Screamer)),
        ("spitter", Self::Zombie(ZombieKind::Spitter)),
        ("climber", Self::Zombie(ZombieKind::Climber)),
        ("marker", Self::Marker),
    ];

    /// Lists every name that `spawn` accepts, including those of vehicles and creatures.
    pub fn names(content: &Content) -> Vec<&str> {
        let actors = Self::NAMED.map(|(name, _)| name);
        let vehicles = content.vehicles.iter().map(|vehicle| vehicle.id.as_str());
        let creatures = content.creatures.iter().map(|creature| creature.id.as_str());
        actors.into_iter().chain(vehicles).chain(creatures).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ActorKind {
    Plate {
        diameter: f32,
    },
    /// A dummy lies down when its health is gone, and gets up again healed.
    Dummy {
        health: f32,
        ticks_down: u32,
    },
    /// A zombie's corpse is removed once `ticks_down` has counted down to 1.
    Zombie {
        zombie_kind: ZombieKind,
        health: f32,
        ticks_down: u32,
    },
    /// An animal is always a `Creature`. Its carcass is removed as a zombie's corpse is.
    Animal {
        health: f32,
        ticks_down: u32,
    },
    /// An unlit ball 1 m across, for checking sights. Bullets pass through it.
    Marker,
}

/// An entity that is not a player, with all that a client needs to draw it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub kind: ActorKind,
    /// An animal has this, and so does a zombie from a mod.
    pub creature: Option<Creature>,
    /// This is the ground under a plate or a person, or the centre of a marker.
    pub position: Vec3,
    pub yaw: f32,
    /// The actor is tipped by this many radians about its own X axis. A zombie bends instead.
    pub tilt: f32,
    pub tilt_speed: f32,
    pub gait: Gait,
    /// Whether a zombie is chasing or searching, or an animal is fleeing.
    pub is_alerted: bool,
    /// A zombie's attack has progressed this far, from 0 to 1.
    pub swing: f32,
}

impl Actor {
    pub fn plate(position: Vec3, diameter: f32) -> Self {
        Self::at_rest(ActorKind::Plate { diameter }, position, 0.0)
    }

    pub fn spawned(
        spawn_kind: ActorSpawnKind,
        content: &Content,
        position: Vec3,
        yaw: f32,
    ) -> Self {
        let kind = match spawn_kind {
            ActorSpawnKind::Dummy => ActorKind::Dummy { health: DUMMY_HEALTH, ticks_down: 0 },
            ActorSpawnKind::Zombie(zombie_kind) => ActorKind::Zombie {
                zombie_kind,
                health: content.zombies.of(zombie_kind).health,
                ticks_down: 0,
            },
            ActorSpawnKind::Marker => ActorKind::Marker,
        };
        Self::at_rest(kind, position, yaw)
    }

    pub fn at_rest(kind: ActorKind, position: Vec3, yaw: f32) -> Self {
        Self {
            kind,
            creature: None,
            position,
            yaw,
            tilt: 0.0,
            tilt_speed: 0.0,
            gait: Gait::default(),
            is_alerted: false,
            swing: 0.0,
        }
    }

    #[must_use]
    pub fn lerp(self, later: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(later.position, share),
            gait: self.gait.lerp(later.gait, share),
            tilt: self.tilt.lerp(later.tilt, share.min(1.0)),
            yaw: self.yaw + ((later.yaw - self.yaw + 540.0) % 360.0 - 180.0) * share.min(1.0),
            swing: self.swing.min(later.swing).lerp(later.swing, share).min(1.0),
            ..later
        }
    }

    pub fn is_down(&self) -> bool {
        use ActorKind::{Animal, Dummy, Zombie};
        matches!(
            self.kind,
            Dummy { ticks_down: 1.., .. }
                | Animal { ticks_down: 1.., .. }
                | Zombie { ticks_down: 1.., .. }
        )
    }

    pub fn is_corpse_expired(&self) -> bool {
        use ActorKind::{Animal, Zombie};
        matches!(self.kind, Zombie { ticks_down: 1, .. } | Animal { ticks_down: 1, .. })
    }

    /// Whether it is a zombie or an animal, which move about.
    pub fn roams(&self) -> bool {
        matches!(self.kind, ActorKind::Zombie { .. } | ActorKind::Animal { .. })
    }

    /// Whether it is a zombie with a person's body, and not a mod's creature.
    pub fn is_plain_zombie(&self) -> bool {
        self.zombie_kind().is_some() && self.creature.is_none()
    }

    /// Turns toward `offset`, as far as it can in `ticks`.
    pub fn turn_toward(&mut self, offset: Vec3, ticks: u32) {
        let Some(direction) = offset.try_normalize() else { return };
        let facing = ViewAngles { yaw: self.yaw, ..ViewAngles::NORTH };
        let turn = (ViewAngles::from_direction(direction) - facing).x;
        let max_turn = MAX_TURN_DEGREES_PER_TICK * ticks as f32;
        self.yaw = (self.yaw + turn.clamp(-max_turn, max_turn)).rem_euclid(360.0);
    }

    /// Runs one tick of a walk that covers `step` in each.
    pub fn glide(&mut self, step: Vec3) {
        self.position += step;
        self.gait.phase = (self.gait.phase + self.cycles_per_tick()) % Gait::WRAP_CYCLES;
    }

    pub fn zombie_kind(&self) -> Option<ZombieKind> {
        if let ActorKind::Zombie { zombie_kind, .. } = self.kind { Some(zombie_kind) } else { None }
    }

    /// Returns the transform of the part that moves. A plate's origin is its hinge.
    pub fn transform(&self) -> Affine3A {
        let (hinge, tilt) = match self.kind {
            ActorKind::Plate { diameter } => (Vec3::Y * diameter * PLATE_HINGE, self.tilt),
            ActorKind::Dummy { .. } | ActorKind::Marker => (Vec3::ZERO, self.tilt),
            ActorKind::Zombie { .. } if self.creature.is_none() => (Vec3::ZERO, 0.0),
            ActorKind::Zombie { .. } | ActorKind::Animal { .. } => {
                (Vec3::ZERO, self.tilt * CREATURE_ROCK)
            }
        };
        let rotation = yaw_rotation(self.yaw) * Quat::from_rotation_x(tilt);
        Affine3A::from_rotation_translation(rotation, self.position + hinge)
    }

    /// Only the gait of a living zombie or animal ever moves.
    pub fn cycles_per_tick(&self) -> f32 {
        match (self.creature, self.zombie_kind()) {
            _ if self.is_down() => 0.0,
            (Some(creature), _) => self.creature_cycles_per_tick(creature),
            (None, kind) => kind.map_or(0.0, |kind| kind.cycles_per_tick(self.is_alerted)),
        }
    }

    pub fn stride(&self) -> Stride {
        let is_brute = self.zombie_kind() == Some(ZombieKind::Brute);
        Stride {
            transform: self.transform(),
            gait: self.gait,
            cadence: self.cycles_per_tick() / TICK_SECONDS,
            contact_length: 0.86,
            half_width: if is_brute { 0.3 } else { 0.15 },
        }
    }

    /// Poses a dummy or a zombie.
    pub fn pose(&self, footwork: &Footwork) -> BodyPose {
        match self.zombie_kind() {
            Some(kind) => BodyPose::of_zombie(kind, self, &self.stride(), footwork),
            None => BodyPose::of_dummy(self.tilt_speed),
        }
    }

    /// Returns the share of its speed that a zombie has, which a stagger takes away for a moment.
    pub fn pace(&self) -> f32 {
        1.0.lerp(STAGGERED_PACE, (self.tilt.abs() / FULL_STAGGER).min(1.0))
    }

    pub fn step(&mut self, gravity: f32) {
        let acceleration = match &mut self.kind {
            ActorKind::Plate { diameter } => {
                -gravity / (*diameter * PLATE_DROP) * libm::sinf(self.tilt)
                    - PLATE_DAMPING * self.tilt_speed
            }
            ActorKind::Dummy { health, ticks_down } => {
                if *ticks_down == 1 {
                    *health = DUMMY_HEALTH;
                }
                *ticks_down = ticks_down.saturating_sub(1);
                self.righting_acceleration()
            }
            ActorKind::Zombie { ticks_down, .. } | ActorKind::Animal { ticks_down, .. } => {
                if *ticks_down > 1 {
                    *ticks_down -= 1;
                }
                self.righting_acceleration()
            }
            ActorKind::Marker => 0.0,
        };
        self.tilt_speed += acceleration * TICK_SECONDS;
        self.tilt += self.tilt_speed * TICK_SECONDS;
    }

    /// A damped spring pulls a person toward standing, or a dummy toward lying once it is down.
    fn righting_acceleration(&self) -> f32 {
        let rest = if self.is_down() && !self.roams() { DUMMY_DOWN_TILT } else { 0.0 };
        DUMMY_STIFFNESS * (rest - self.tilt) - DUMMY_DAMPING * self.tilt_speed
    }

    pub fn cast_ray(
        &self,
        ray: Ray,
        space: &CollisionSpace,
        content: &Content,
    ) -> Option<TraceHit> {
        let transform = self.transform();
        match self.kind {
            ActorKind::Plate { diameter } => {
                let center = self.center();
                let face = transform.transform_vector3(Vec3::Z);
                let distance = (center - ray.origin).dot(face) / ray.direction.dot(face);
                let point = ray.at(distance);
                let normal = face * -ray.direction.dot(face).signum();
                let hits = distance > 0.0 && point.distance(center) <= diameter / 2.0;
                hits.then_some(TraceHit {
                    point,
                    normal,
                    distance,
                    struck: HitSurface::Plate { diameter },
                })
            }
            _ if self.roams() && self.is_down() => None,
            _ if self.creature.is_some() => {
                self.cast_at_creature(self.creature_def(content)?, space, ray)
            }
            ActorKind::Dummy { .. } | ActorKind::Zombie { .. } => {
                if !BodyPose::may_be_hit(self.position, ray) {
                    return None;
                }
                self.pose(&Footwork::steady(&self.stride(), space))
                    .skeleton()
                    .cast_ray(transform, ray)
            }
            ActorKind::Animal { .. } | ActorKind::Marker => None,
        }
    }

    /// Returns the middle of a plate, or a person's chest.
    pub fn center(&self) -> Vec3 {
        self.transform().transform_point3(match self.kind {
            ActorKind::Plate { diameter } => Vec3::NEG_Y * diameter * PLATE_DROP,
            ActorKind::Dummy { .. } | ActorKind::Zombie { .. } => Vec3::Y * CHEST_HEIGHT,
            ActorKind::Animal { .. } => Vec3::Y * ANIMAL_CHEST_HEIGHT,
            ActorKind::Marker => Vec3::ZERO,
        })
    }

    /// Takes `damage` that travelled along `direction`, and returns whether that brought it down.
    pub fn take_damage(&mut self, damage: f32, direction: Vec3, content: &Content) -> bool {
        let from_front = direction.dot(yaw_rotation(self.yaw) * Vec3::Z);
        let poise = self.roams().then(|| {
            self.zombie_kind().map_or(ANIMAL_POISE, |kind| content.zombies.of(kind).poise)
        });
        match &mut self.kind {
            ActorKind::Plate { diameter } => {
                let speed = self.tilt_speed - from_front * damage * PLATE_PUSH / diameter.sqrt();
                self.tilt_speed = speed.clamp(-MAX_PLATE_SPEED, MAX_PLATE_SPEED);
            }
            ActorKind::Dummy { health, ticks_down: ticks_down @ 0 }
            | ActorKind::Animal { health, ticks_down: ticks_down @ 0 }
            | ActorKind::Zombie { health, ticks_down: ticks_down @ 0, .. } => {
                self.tilt_speed = match poise {
                    // A blow from the side staggers a zombie as much as any other.
                    Some(poise) => (self.tilt_speed
                        + (STAGGER_PUSH * damage / poise).copysign(from_front))
                    .clamp(-STAGGER_PUSH, STAGGER_PUSH),
                    None => self.tilt_speed + from_front * damage.min(*health) * DUMMY_PUSH,
                };
                *health = (*health - damage).max(0.0);
                if *health == 0.0 {
                    *ticks_down = if poise.is_some() { CORPSE_TICKS } else { DUMMY_DOWN_TICKS };
                    self.gait.speed = 0.0;
                    self.swing = 0.0;
                    self.is_alerted = false;
                    return true;
                }
            }
            ActorKind::Dummy { .. }
            | ActorKind::Zombie { .. }
            | ActorKind::Animal { .. }
            | ActorKind::Marker => {}
        }
        false
    }
}
