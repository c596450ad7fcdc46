//! Vehicle definitions: the engine, the colliders, the seats and the moving parts.

use glam::Vec3;
use serde::Deserialize;

use crate::base::{Aabb, Guid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum VehicleClass {
    Car,
    Plane,
    Helicopter,
    Blimp,
}

impl VehicleClass {
    pub fn flies(self) -> bool {
        self != Self::Car
    }
}

/// An index into `Content::vehicles`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Deserialize)]
pub struct VehicleDefId(pub u16);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleDef {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub model: String,
    pub engine: VehicleClass,
    pub sound: String,
    pub health: f32,
    /// The top speed, in metres a second.
    pub top_speed: f32,
    /// The speed gained in the first second from rest, in metres a second.
    pub acceleration: f32,
    /// How long a tank lasts at full power.
    pub fuel_minutes: f32,
    /// The boxes that collide with the world. The first is the body, which sets the centre of mass
    /// and the inertia. Bullets hit the model's hulls instead.
    pub hull: Vec<Aabb>,
    pub wheels: WheelsDef,
    #[serde(default = "default_follow_distance")]
    pub follow_distance: f32,
    /// This is added to every occupant's eye height, in metres.
    #[serde(default)]
    pub passenger_offset: f32,
    /// This is added to the driver's eye height as well, in metres.
    #[serde(default)]
    pub driver_offset: f32,
    /// A held roll or pitch key counts as this many degrees of mouse movement a tick.
    #[serde(default = "default_air_turn_responsiveness")]
    pub air_turn_responsiveness: f32,
    /// An aircraft turns this many degrees a second for each degree of mouse movement a tick.
    #[serde(default)]
    pub agility: f32,
    /// The seats, counted from 1, in which a backpack stays visible.
    #[serde(default)]
    pub open_seats: Vec<u8>,
    pub steering_wheel: Option<String>,
    #[serde(default)]
    pub rotors: Vec<RotorDef>,
    pub turret: Option<TurretDef>,
    /// The floor position of each seat, in model space. The first is the driver's.
    #[serde(skip)]
    pub seats: Vec<Vec3>,
}

fn default_follow_distance() -> f32 {
    5.5
}

fn default_air_turn_responsiveness() -> f32 {
    2.0
}

/// Wheels with no model stand for the corners of skids.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WheelsDef {
    pub model: Option<String>,
    pub radius: f32,
    /// The centre of each wheel, in model space. Those ahead of the origin steer.
    #[serde(skip)]
    pub hubs: Vec<Vec3>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RotorDef {
    pub model: String,
    pub point: String,
    /// The axis of rotation, whose length is the revolutions a second at full power.
    pub spin: Vec3,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TurretDef {
    /// The gunner's seat, counted from 1. The turret turns about it.
    pub seat: u8,
    pub base: String,
    pub barrel: String,
    /// The id of the gun item whose ballistics the turret uses.
    pub(super) gun: String,
    pub sound: String,
    /// The yaw limits, in degrees from straight ahead.
    pub yaw: [f32; 2],
    /// The pitch limits, in degrees from straight up.
    pub pitch: [f32; 2],
    /// The GUID of `gun`.
    #[serde(skip)]
    pub shoots_like: Option<Guid>,
    /// The barrel's pivot, in the base's model space.
    #[serde(skip)]
    pub pivot: Vec3,
    /// The gunner's aim point, in the barrel's model space.
    #[serde(skip)]
    pub sight: Option<Vec3>,
}

impl VehicleDef {
    /// Returns the turret that is worked from `seat_index`, which counts from 0.
    pub fn turret_at(&self, seat_index: u8) -> Option<&TurretDef> {
        self.turret.as_ref().filter(|turret| turret.seat - 1 == seat_index)
    }

    pub fn hides_backpack(&self, seat_index: u8) -> bool {
        !self.open_seats.contains(&seat_index.saturating_add(1))
    }

    /// Returns the mass in kilograms, as if every body were equally dense.
    pub fn mass(&self) -> f32 {
        const DENSITY: f32 = 240.0;
        (self.hull[0].half_extents() * 2.0).element_product().max(f32::EPSILON) * DENSITY
    }

    /// The centre of mass is low in the body, so that the vehicle seldom rolls over.
    pub fn center_of_mass(&self) -> Vec3 {
        Vec3::Y * (self.hull[0].min.y + self.hull[0].half_extents().y / 2.0)
    }

    /// Returns the principal moments of inertia for a unit of mass, as for a box that encloses the
    /// body and the wheel hubs.
    pub fn inertia(&self) -> Vec3 {
        let mut half_extents = self.hull[0].half_extents();
        for hub in &self.wheels.hubs {
            half_extents = half_extents.max(hub.abs());
        }
        (Vec3::splat(half_extents.length_squared()) - half_extents * half_extents) / 3.0
    }
}
