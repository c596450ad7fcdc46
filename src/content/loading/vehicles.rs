//! Loads `vehicles/`, and reads each vehicle's seats, wheels and turret from its models' points.

use anyhow::Result;
use glam::Vec3;

use super::references::look_up_item;
use crate::content::data::{ContentFiles, build_each};
use crate::content::model::Model;
use crate::content::vehicle::{TurretDef, VehicleDef};
use crate::content::{Content, SpannedTomlFile};

const MAX_SEATS: usize = 16;
const MIN_WHEELS: usize = 3;

pub fn load(content: &mut Content, files: &ContentFiles) {
    let files = files.files_by_id("vehicles");
    let vehicles = build_each(&files, |id, file| read_vehicle(content, file, id));
    content.vehicles = vehicles.into_values().collect();
    content.manifest.add("vehicle", &files);
}

fn read_vehicle(content: &Content, file: &SpannedTomlFile, id: &str) -> Result<VehicleDef> {
    let mut vehicle = VehicleDef { id: id.to_owned(), ..file.parse()? };
    if let Some(model) = file.look_up("model", &vehicle.model, &content.models) {
        vehicle.seats = numbered_points(model, "seat");
        vehicle.wheels.hubs = numbered_points(model, "wheel");
        file.require(
            (1..=MAX_SEATS).contains(&vehicle.seats.len())
                && vehicle.wheels.hubs.len() >= MIN_WHEELS,
            "model",
            "its model needs the points `seat_1` (up to 16) and `wheel_1` to `wheel_3` (or more)",
        );
    }
    check_vehicle(content, file, &vehicle);
    if let Some(turret) = &mut vehicle.turret {
        resolve_turret(content, file, turret, vehicle.seats.len());
    }
    Ok(vehicle)
}

/// Returns the points `name_1`, `name_2` and so on, up to the first that is missing.
fn numbered_points(model: &Model, name: &str) -> Vec<Vec3> {
    (1..)
        .map(|number| format!("{name}_{number}"))
        .take_while(|point| model.has_point(point))
        .map(|point| model.point(&point))
        .collect()
}

fn check_vehicle(content: &Content, file: &SpannedTomlFile, vehicle: &VehicleDef) {
    let is_solid = !vehicle.hull.is_empty()
        && vehicle.hull.iter().all(|aabb| aabb.half_extents().min_element() >= 0.05);
    file.require(is_solid, "hull", "it needs boxes, each at least 0.1 m every way");

    file.look_up("sound", &vehicle.sound, &content.sounds);
    for rotor in &vehicle.rotors {
        file.look_up("model", &rotor.model, &content.models);
    }
    if let Some(model) = &vehicle.wheels.model {
        file.look_up("model", model, &content.models);
    }
    if let Some(model) = &vehicle.steering_wheel {
        file.look_up("model", model, &content.models);
    }

    file.check_range("health", vehicle.health, 1.0..=1e5);
    file.check_range("top_speed", vehicle.top_speed, 1.0..=80.0);
    file.check_range("acceleration", vehicle.acceleration, 0.1..=50.0);
    file.check_range("fuel_minutes", vehicle.fuel_minutes, 0.1..=1e4);
    file.check_range("radius", vehicle.wheels.radius, 0.05..=3.0);
    file.check_range("follow_distance", vehicle.follow_distance, 1.0..=100.0);
    file.check_range("passenger_offset", vehicle.passenger_offset, -1.5..=1.5);
    file.check_range("driver_offset", vehicle.driver_offset, -1.5..=1.5);
    file.check_range("air_turn_responsiveness", vehicle.air_turn_responsiveness, 0.0..=4.0);
    file.check_range("agility", vehicle.agility, 0.0..=90.0);
}

fn resolve_turret(
    content: &Content,
    file: &SpannedTomlFile,
    turret: &mut TurretDef,
    seat_count: usize,
) {
    file.check_range("seat", turret.seat.into(), 2.0..=seat_count as f32);
    file.look_up("sound", &turret.sound, &content.sounds);
    let [min_yaw, max_yaw] = turret.yaw;
    file.check_range("yaw", min_yaw, -180.0..=180.0);
    file.check_range("yaw", max_yaw, min_yaw..=180.0);
    let [min_pitch, max_pitch] = turret.pitch;
    file.check_range("pitch", min_pitch, 0.0..=180.0);
    file.check_range("pitch", max_pitch, min_pitch..=180.0);

    if let Some(base) = file.look_up("model", &turret.base, &content.models) {
        turret.pivot = base.point("gun");
    }
    if let Some(barrel) = file.look_up("model", &turret.barrel, &content.models)
        && barrel.has_point("sight")
    {
        turret.sight = Some(barrel.point("sight"));
    }
    if let Some(item) = look_up_item(content, file, &turret.gun) {
        file.require(item.gun.is_some(), &turret.gun, "that item is no gun");
        turret.shoots_like = Some(item.guid);
    }
}
