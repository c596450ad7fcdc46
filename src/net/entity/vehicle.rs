//! A vehicle on the wire, as those who do not drive it are told.

use glam::{Vec2, Vec3};

use super::packing::{EntityWords, Quantizer};
use crate::content::{Content, VehicleDefId};
use crate::sim::{ChassisState, Vehicle};

const SPEED: Quantizer = Quantizer(8.0, 200.0);
const LAPS: Quantizer = Quantizer(200.0, Vehicle::LAP);
const DEGREES: Quantizer = Quantizer(1.0, 90.0);
const FRACTION: Quantizer = Quantizer(100.0, 1.0);

pub fn pack(it: &Vehicle) -> [i32; 19] {
    let [x, y, z, i, j, k, w] = it.chassis.quantized_pose();
    let [east, up, south] = it.chassis.velocity.to_array().map(|it| SPEED.pack(it));
    let [wheels, rotors] = it.laps.to_array().map(|it| LAPS.pack(it));
    let [power, fuel] = [it.power, it.fuel].map(|it| FRACTION.pack(it));
    // Only a wreck may round to one.
    let health = FRACTION.pack(it.health).max((!it.is_wreck()).into());
    let steering = DEGREES.pack(it.steering);
    let kind = it.kind.0.into();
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
        wheels,
        rotors,
        steering,
        power,
        fuel,
        health,
        it.is_running.into(),
        it.is_asleep().into(),
        kind,
    ]
}

pub fn unpack(words: &EntityWords, content: &Content) -> Option<Vehicle> {
    let [x, y, z, i, j, k, w, east, up, south, rest @ ..] = *words;
    let [wheels, rotors, steering, power, fuel, health, is_running, is_asleep, kind, ..] = rest;
    let kind = Some(VehicleDefId(kind as u16)).filter(|it| content.vehicle(*it).is_some())?;
    let velocity = Vec3::from([east, up, south].map(|it| SPEED.unpack(it)));
    let [power, fuel, health] = [power, fuel, health].map(|it| FRACTION.unpack(it).abs());
    Some(Vehicle {
        kind,
        chassis: ChassisState {
            velocity,
            ..ChassisState::from_quantized_pose([x, y, z, i, j, k, w])
        },
        health,
        fuel,
        power,
        is_running: is_running != 0,
        steering: DEGREES.unpack(steering),
        laps: Vec2::from([wheels, rotors].map(|it| LAPS.unpack(it))),
        still_ticks: if is_asleep != 0 { u8::MAX } else { 0 },
    })
}
