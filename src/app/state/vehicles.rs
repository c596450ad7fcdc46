//! The parts of `state` that are about vehicles.

use glam::Vec3;
use serde::Serialize;

use crate::client::Client;
use crate::sim::{Vehicle, VehicleId, VehicleSeat};

#[derive(Serialize)]
pub struct VehicleJson<'a> {
    id: u8,
    kind: &'a str,
    position: Vec3,
    velocity: Vec3,
    forward: Vec3,
    up: Vec3,
    speed: f32,
    health: f32,
    fuel: f32,
    power: f32,
    asleep: bool,
}

#[derive(Serialize)]
pub struct VehicleSeatJson<'a> {
    /// Seats count from 1, which is the driver's.
    number: u8,
    role: &'static str,
    vehicle: VehicleJson<'a>,
}

fn vehicle_json(id: VehicleId, vehicle: Vehicle, client: &Client) -> Option<VehicleJson<'_>> {
    let Vehicle { kind, chassis, health, fuel, power, .. } = vehicle;
    Some(VehicleJson {
        id: id.0,
        kind: &client.content.vehicle(kind)?.id,
        position: chassis.position,
        velocity: chassis.velocity,
        forward: chassis.forward(),
        up: chassis.rotation * Vec3::Y,
        speed: chassis.speed(),
        health,
        fuel,
        power,
        asleep: vehicle.is_asleep(),
    })
}

pub fn all(client: &Client) -> Vec<VehicleJson<'_>> {
    client.vehicles(1.0).filter_map(|(id, vehicle)| vehicle_json(id, vehicle, client)).collect()
}

pub fn seat(seat: Option<VehicleSeat>, client: &Client) -> Option<VehicleSeatJson<'_>> {
    let VehicleSeat { vehicle: id, index } = seat?;
    let vehicle = client.vehicle(id, 1.0)?;
    let role = match client.content.vehicle(vehicle.kind)?.turret_at(index) {
        Some(_) => "turret",
        None if index == 0 => "driver",
        None => "passenger",
    };
    Some(VehicleSeatJson {
        number: index.saturating_add(1),
        role,
        vehicle: vehicle_json(id, vehicle, client)?,
    })
}
