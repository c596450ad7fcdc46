//! The rows of vehicles.

use anyhow::Result;
use glam::{Quat, Vec3, Vec4};
use rusqlite::Transaction;

use super::{LegacyWorld, for_each_row, map_of, read_floats};
use crate::sim::{ChassisState, VehicleRecord};

/// Metres a second.
const MAX_SPEED: f32 = 100.0;

pub fn read(from: &Transaction, saved: &mut LegacyWorld) -> Result<()> {
    for_each_row(from, "vehicles", |row| {
        let turn = Vec4::from(read_floats(row, ["qx", "qy", "qz", "qw"])?);
        let chassis = ChassisState {
            position: read_floats(row, ["x", "y", "z"])?.into(),
            rotation: Quat::from_vec4(if turn.is_normalized() { turn } else { Vec4::W }),
            velocity: Vec3::from(read_floats(row, ["vx", "vy", "vz"])?).clamp_length_max(MAX_SPEED),
            angular_velocity: Vec3::ZERO,
        };
        let [health, fuel, power] = read_floats(row, ["health", "fuel", "power"])?;
        let berth = row.get::<_, Option<u32>>("berth")?.map(|it| it as usize);
        map_of(saved, row)?.state.vehicles.push(VehicleRecord {
            kind: row.get("kind")?,
            spawn: berth,
            chassis,
            health,
            fuel,
            power,
            steering: 0.0,
        });
        Ok(())
    })
}
