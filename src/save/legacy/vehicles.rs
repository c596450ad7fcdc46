//! The rows of vehicles.

use anyhow::Result;
use glam::{Quat, Vec3, Vec4};
use rusqlite::Transaction;

use super::{Saved, each, map, numbers};
use crate::sim::{Chassis, VehicleRecord};

/// Metres a second.
const FASTEST: f32 = 100.0;

pub fn read(from: &Transaction, saved: &mut Saved) -> Result<()> {
    each(from, "vehicles", |row| {
        let turn = Vec4::from(numbers(row, ["qx", "qy", "qz", "qw"])?);
        let chassis = Chassis {
            position: numbers(row, ["x", "y", "z"])?.into(),
            rotation: Quat::from_vec4(if turn.is_normalized() { turn } else { Vec4::W }),
            velocity: Vec3::from(numbers(row, ["vx", "vy", "vz"])?).clamp_length_max(FASTEST),
            spin: Vec3::ZERO,
        };
        let [health, fuel, power] = numbers(row, ["health", "fuel", "power"])?;
        let berth = row.get::<_, Option<u32>>("berth")?.map(|it| it as usize);
        map(saved, row)?.state.vehicles.push(VehicleRecord {
            kind: row.get("kind")?,
            berth,
            chassis,
            health,
            fuel,
            power,
            steering: 0.0,
        });
        Ok(())
    })
}
