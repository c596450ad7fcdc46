//! A vehicle on the wire. Its driver gets the exact state instead, as part of their pawn.

use glam::Vec2;

use super::words::{EntityWords, Quantizer};
use crate::content::{Content, VehicleDefId};
use crate::sim::{ChassisState, Vehicle};

const SPEED: Quantizer = Quantizer::new(8.0, 200.0);
const LAPS: Quantizer = Quantizer::new(200.0, Vehicle::LAP);
const DEGREES: Quantizer = Quantizer::new(1.0, 90.0);
const FRACTION: Quantizer = Quantizer::new(100.0, 1.0);

pub fn pack(vehicle: &Vehicle) -> [i32; 19] {
    let [x, y, z, i, j, k, w] = vehicle.chassis.quantized_pose();
    let [east, up, south] = SPEED.pack_vec3(vehicle.chassis.velocity);
    // A working vehicle's health must never round to zero, which means a wreck.
    let health = FRACTION.pack(vehicle.health).max(i32::from(!vehicle.is_wreck()));
    [
        x,
        y,
        z,
        i,
        j,
        k,
        w,
        east,
        up,
        south,
        LAPS.pack(vehicle.laps.x),
        LAPS.pack(vehicle.laps.y),
        DEGREES.pack(vehicle.steering),
        FRACTION.pack(vehicle.power),
        FRACTION.pack(vehicle.fuel),
        health,
        vehicle.is_running.into(),
        vehicle.is_asleep().into(),
        vehicle.kind.0.into(),
    ]
}

pub fn unpack(words: &EntityWords, content: &Content) -> Option<Vehicle> {
    let [x, y, z, i, j, k, w, east, up, south, rest @ ..] = *words;
    let [wheels, rotors, steering, power, fuel, health, is_running, is_asleep, kind, ..] = rest;
    let kind = VehicleDefId(kind as u16);
    // A kind that the content lacks makes the record malformed.
    content.vehicle(kind)?;
    Some(Vehicle {
        kind,
        chassis: ChassisState {
            velocity: SPEED.unpack_vec3([east, up, south]),
            ..ChassisState::from_quantized_pose([x, y, z, i, j, k, w])
        },
        health: FRACTION.unpack(health).abs(),
        fuel: FRACTION.unpack(fuel).abs(),
        power: FRACTION.unpack(power).abs(),
        is_running: is_running != 0,
        steering: DEGREES.unpack(steering),
        laps: Vec2::new(LAPS.unpack(wheels), LAPS.unpack(rotors)),
        still_ticks: if is_asleep != 0 { u8::MAX } else { 0 },
    })
}
