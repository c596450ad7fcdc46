//! A kind of vehicle: what moves it, its seats, and the parts of it that turn.

use anyhow::Result;
use glam::Vec3;
use serde::Deserialize;

use super::model::Model;
use super::{Content, DataFile};
use crate::base::{Aabb, Guid};

const MAX_SEATS: usize = 16;
const MIN_WHEELS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum VehicleEngineKind {
    Car,
    Plane,
    Helicopter,
    Blimp,
}

impl VehicleEngineKind {
    pub fn flies(self) -> bool {
        self != Self::Car
    }
}

/// By its place among the content's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Deserialize)]
pub struct VehicleDefId(pub u16);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleDef {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub model: String,
    pub engine: VehicleEngineKind,
    pub sound: String,
    pub health: f32,
    /// Metres a second, and what it gains in the first.
    pub top_speed: f32,
    pub acceleration: f32,
    /// How long a tank lasts at full power.
    pub fuel_minutes: f32,
    /// What meets the world. The first is the body, and sets how it turns. Bullets meet the model's solids.
    pub hull: Vec<Aabb>,
    pub wheels: WheelsDef,
    #[serde(default = "default_follow_distance")]
    pub follow_distance: f32,
    /// Added to the height of everyone's eyes, and then to the driver's.
    #[serde(default)]
    pub passenger_offset: f32,
    #[serde(default)]
    pub driver_offset: f32,
    /// What a roll or pitch key gives, in degrees of the mouse a tick.
    #[serde(default = "default_air_turn_responsiveness")]
    pub air_turn_responsiveness: f32,
    /// Degrees a second that it turns for each of those.
    #[serde(default)]
    pub agility: f32,
    /// Counted from 1. Any other hides a backpack.
    #[serde(default)]
    pub open_seats: Vec<u8>,
    pub steering_wheel: Option<String>,
    #[serde(default)]
    pub rotors: Vec<RotorDef>,
    pub turret: Option<TurretDef>,
    /// The floor under each sitter. The first is the driver's.
    #[serde(skip)]
    pub seats: Vec<Vec3>,
}

fn default_follow_distance() -> f32 {
    5.5
}

fn default_air_turn_responsiveness() -> f32 {
    2.0
}

/// Those with no model are the corners of skids.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WheelsDef {
    pub model: Option<String>,
    pub radius: f32,
    /// Those ahead of the origin steer.
    #[serde(skip)]
    pub hubs: Vec<Vec3>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RotorDef {
    pub model: String,
    pub point: String,
    /// Its length is the turns a second at full power.
    pub spin: Vec3,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TurretDef {
    /// Counted from 1. It turns about that seat.
    pub seat: u8,
    pub base: String,
    pub barrel: String,
    /// The item that it shoots like.
    gun: String,
    pub sound: String,
    /// Its limits: from straight ahead, and from straight up.
    pub yaw: [f32; 2],
    pub pitch: [f32; 2],
    #[serde(skip)]
    pub shoots_like: Option<Guid>,
    /// Of the barrel on the base, and the aim point on the barrel, if it has one.
    #[serde(skip)]
    pub pivot: Vec3,
    #[serde(skip)]
    pub sight: Option<Vec3>,
}

fn numbered_points(model: &Model, name: &str) -> Vec<Vec3> {
    let names = (1..).map(|number| format!("{name}_{number}"));
    names.take_while(|it| model.has_point(it)).map(|it| model.point(&it)).collect()
}

impl VehicleDef {
    pub(super) fn read(id: &str, file: &DataFile, content: &Content) -> Result<Self> {
        let mut def = Self { id: id.to_owned(), ..file.parse()? };
        if let Some(model) = file.look_up("model", &def.model, &content.models) {
            def.seats = numbered_points(model, "seat");
            def.wheels.hubs = numbered_points(model, "wheel");
            let has_all =
                (1..=MAX_SEATS).contains(&def.seats.len()) && def.wheels.hubs.len() >= MIN_WHEELS;
            let needs = "its model needs the points `seat_1` (up to 16) and `wheel_1` to `wheel_3` (or more)";
            file.require(has_all, "model", needs);
        }
        let is_solid = !def.hull.is_empty()
            && def.hull.iter().all(|it| it.half_extents().min_element() >= 0.05);
        file.require(is_solid, "hull", "it needs boxes, each at least 0.1 m every way");
        def.check(file, content);
        for it in def.turret.iter_mut() {
            it.resolve(def.seats.len(), file, content);
        }
        Ok(def)
    }

    fn check(&self, file: &DataFile, content: &Content) {
        file.look_up("sound", &self.sound, &content.sounds);
        let parts = self.rotors.iter().map(|it| &it.model);
        for model in parts.chain(&self.wheels.model).chain(&self.steering_wheel) {
            file.look_up("model", model, &content.models);
        }
        [
            ("health", self.health, 1.0..=1e5),
            ("top_speed", self.top_speed, 1.0..=80.0),
            ("acceleration", self.acceleration, 0.1..=50.0),
            ("fuel_minutes", self.fuel_minutes, 0.1..=1e4),
            ("radius", self.wheels.radius, 0.05..=3.0),
            ("follow_distance", self.follow_distance, 1.0..=100.0),
            ("passenger_offset", self.passenger_offset, -1.5..=1.5),
            ("driver_offset", self.driver_offset, -1.5..=1.5),
            ("air_turn_responsiveness", self.air_turn_responsiveness, 0.0..=4.0),
            ("agility", self.agility, 0.0..=90.0),
        ]
        .into_iter()
        .for_each(|(key, value, range)| file.check_range(key, value, range));
    }

    /// The one that `place`, counted from 0, works.
    pub fn turret_at(&self, place: u8) -> Option<&TurretDef> {
        self.turret.as_ref().filter(|it| it.seat - 1 == place)
    }

    pub fn hides_backpack(&self, place: u8) -> bool {
        !self.open_seats.contains(&place.saturating_add(1))
    }

    /// Low in the body, so that it seldom rolls over.
    pub fn center_of_mass(&self) -> Vec3 {
        Vec3::Y * (self.hull[0].min.y + self.hull[0].half_extents().y / 2.0)
    }

    /// For each unit of mass, about each of its axes.
    pub fn inertia(&self) -> Vec3 {
        let reach =
            self.wheels.hubs.iter().fold(self.hull[0].half_extents(), |all, it| all.max(it.abs()));
        (Vec3::splat(reach.length_squared()) - reach * reach) / 3.0
    }
}

impl TurretDef {
    fn resolve(&mut self, seats: usize, file: &DataFile, content: &Content) {
        file.check_range("seat", self.seat.into(), 2.0..=seats as f32);
        file.look_up("sound", &self.sound, &content.sounds);
        for (key, [least, most], whole) in
            [("yaw", self.yaw, -180.0..=180.0), ("pitch", self.pitch, 0.0..=180.0)]
        {
            file.check_range(key, least, whole.clone());
            file.check_range(key, most, least..=*whole.end());
        }
        let [base, barrel] =
            [&self.base, &self.barrel].map(|it| file.look_up("model", it, &content.models));
        let gun = file.look_up_item(&self.gun, content);
        file.require(gun.is_none_or(|it| it.gun.is_some()), &self.gun, "that item is no gun");
        self.shoots_like = gun.map(|it| it.guid);
        self.pivot = base.map(|it| it.point("gun")).unwrap_or_default();
        self.sight = barrel.filter(|it| it.has_point("sight")).map(|it| it.point("sight"));
    }
}
