//! Things that stand on the range to be shot at. Their shapes are outside the `Space`.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use super::space::ray_to_capsule;
use super::{Hit, Ray, Struck};
use crate::base::{TICK_SECONDS, TICKS_PER_SECOND, heading};
use crate::content::Gun;

slotmap::new_key_type! { pub struct ActorId; }

/// A plate's frame is this many diameters high, and its centre hangs `PLATE_DROP` below that.
const PLATE_HINGE: f32 = 1.9;
const PLATE_DROP: f32 = 0.85;
/// Radians a second for each point of damage, for a plate 1 m across.
const PLATE_PUSH: f32 = 0.035;
const PLATE_DAMPING: f32 = 1.1;
const PLATE_FASTEST: f32 = 5.0;

const DUMMY_HEALTH: f32 = 100.0;
const DUMMY_DOWN_TICKS: u32 = 3 * TICKS_PER_SECOND;
const DUMMY_DOWN_TILT: f32 = 1.5;
const DUMMY_PUSH: f32 = 0.03;
const DUMMY_STIFFNESS: f32 = 60.0;
const DUMMY_DAMPING: f32 = 11.0;

/// The capsules of a standing figure: zone, the two ends, and the radius.
const BODY: [(Zone, [Vec3; 2], f32); 6] = [
    (Zone::Head, [Vec3::new(0.0, 1.66, 0.0), Vec3::new(0.0, 1.74, 0.0)], 0.14),
    (Zone::Torso, [Vec3::new(0.0, 1.05, 0.0), Vec3::new(0.0, 1.31, 0.0)], 0.22),
    (Zone::Limb, [Vec3::new(0.29, 1.42, 0.0), Vec3::new(0.34, 0.88, 0.0)], 0.08),
    (Zone::Limb, [Vec3::new(-0.29, 1.42, 0.0), Vec3::new(-0.34, 0.88, 0.0)], 0.08),
    (Zone::Limb, [Vec3::new(0.11, 0.85, 0.0), Vec3::new(0.12, 0.12, 0.0)], 0.11),
    (Zone::Limb, [Vec3::new(-0.11, 0.85, 0.0), Vec3::new(-0.12, 0.12, 0.0)], 0.11),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Zone {
    Head,
    Torso,
    Limb,
}

/// What the `spawn` command can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Spawnable {
    Dummy,
    Marker,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ActorKind {
    Plate {
        diameter: f32,
    },
    /// It lies down when its health is gone, and gets up again healed.
    Dummy {
        health: f32,
        ticks_down: u32,
    },
    /// An unlit ball 1 m across, for checking sights. Bullets pass through it.
    Marker,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub kind: ActorKind,
    /// The ground under a plate or a dummy, and the centre of a marker.
    pub position: Vec3,
    pub yaw: f32,
    /// Radians about its own X axis.
    pub tilt: f32,
    tilt_speed: f32,
}

impl Actor {
    pub fn plate(position: Vec3, diameter: f32) -> Self {
        Self::at_rest(ActorKind::Plate { diameter }, position, 0.0)
    }

    pub fn spawned(what: Spawnable, position: Vec3, yaw: f32) -> Self {
        let kind = match what {
            Spawnable::Dummy => ActorKind::Dummy { health: DUMMY_HEALTH, ticks_down: 0 },
            Spawnable::Marker => ActorKind::Marker,
        };
        Self::at_rest(kind, position, yaw)
    }

    fn at_rest(kind: ActorKind, position: Vec3, yaw: f32) -> Self {
        Self { kind, position, yaw, tilt: 0.0, tilt_speed: 0.0 }
    }

    /// The pose of the part that moves. A plate's origin is its hinge.
    pub fn pose(&self) -> Affine3A {
        let hinge = match self.kind {
            ActorKind::Plate { diameter } => Vec3::Y * diameter * PLATE_HINGE,
            _ => Vec3::ZERO,
        };
        let rotation = heading(self.yaw) * Quat::from_rotation_x(self.tilt);
        Affine3A::from_rotation_translation(rotation, self.position + hinge)
    }

    pub fn step(&mut self, gravity: f32) {
        let pull = match &mut self.kind {
            ActorKind::Plate { diameter } => {
                -gravity / (*diameter * PLATE_DROP) * libm::sinf(self.tilt)
                    - PLATE_DAMPING * self.tilt_speed
            }
            ActorKind::Dummy { health, ticks_down } => {
                if *ticks_down == 1 {
                    *health = DUMMY_HEALTH;
                }
                *ticks_down = ticks_down.saturating_sub(1);
                let rest = if *ticks_down > 0 { DUMMY_DOWN_TILT } else { 0.0 };
                DUMMY_STIFFNESS * (rest - self.tilt) - DUMMY_DAMPING * self.tilt_speed
            }
            ActorKind::Marker => 0.0,
        };
        self.tilt_speed += pull * TICK_SECONDS;
        self.tilt += self.tilt_speed * TICK_SECONDS;
    }

    pub fn hit_by(&self, ray: Ray) -> Option<Hit> {
        let pose = self.pose();
        let (distance, normal, struck) = match self.kind {
            ActorKind::Plate { diameter } => {
                let center = pose.transform_point3(Vec3::NEG_Y * diameter * PLATE_DROP);
                let face = pose.transform_vector3(Vec3::Z);
                let distance = (center - ray.origin).dot(face) / ray.direction.dot(face);
                let hits = distance > 0.0 && ray.at(distance).distance(center) <= diameter / 2.0;
                hits.then(|| {
                    (distance, face * -ray.direction.dot(face).signum(), Struck::Plate { diameter })
                })?
            }
            ActorKind::Dummy { .. } => {
                let zones = BODY.iter().filter_map(|&(zone, ends, radius)| {
                    Some((
                        ray_to_capsule(ray, ends.map(|end| pose.transform_point3(end)), radius)?,
                        zone,
                    ))
                });
                let (distance, zone) = zones.min_by(|a, b| a.0.total_cmp(&b.0))?;
                (distance, -ray.direction, Struck::Body(zone))
            }
            ActorKind::Marker => return None,
        };
        Some(Hit { point: ray.at(distance), normal, distance, struck })
    }

    /// Takes a bullet from `gun` that flew along `direction`.
    pub fn take(&mut self, hit: &Hit, direction: Vec3, gun: &Gun) {
        let from_front = direction.dot(heading(self.yaw) * Vec3::Z);
        let damage = match hit.struck {
            Struck::Body(Zone::Head) => gun.damage * gun.head_multiplier,
            Struck::Body(Zone::Limb) => gun.damage * gun.limb_multiplier,
            _ => gun.damage,
        };
        match &mut self.kind {
            ActorKind::Plate { diameter } => {
                let speed = self.tilt_speed - from_front * damage * PLATE_PUSH / diameter.sqrt();
                self.tilt_speed = speed.clamp(-PLATE_FASTEST, PLATE_FASTEST);
            }
            ActorKind::Dummy { health, ticks_down: ticks_down @ 0 } => {
                self.tilt_speed += from_front * damage * DUMMY_PUSH;
                *health = (*health - damage).max(0.0);
                if *health == 0.0 {
                    *ticks_down = DUMMY_DOWN_TICKS;
                }
            }
            ActorKind::Dummy { .. } | ActorKind::Marker => {}
        }
    }
}
