//! Reads the table of vehicles.

use anyhow::Result;
use glam::{Quat, Vec3};
use rusqlite::Transaction;

use super::tables::{LegacyWorld, for_each_row, map_of, read_floats};
use crate::sim::{ChassisState, VehicleRecord};

/// A vehicle is slowed to this many metres a second as it is read.
const MAX_SPEED: f32 = 100.0;

pub fn read(from: &Transaction, saved: &mut LegacyWorld) -> Result<()> {
    for_each_row(from, "vehicles", |row| {
        let rotation = Quat::from_array(read_floats(row, ["qx", "qy", "qz", "qw"])?);
        let chassis = ChassisState {
            position: read_floats(row, ["x", "y", "z"])?.into(),
            rotation: if rotation.is_normalized() { rotation } else { Quat::IDENTITY },
            velocity: Vec3::from(read_floats(row, ["vx", "vy", "vz"])?).clamp_length_max(MAX_SPEED),
            angular_velocity: Vec3::ZERO,
        };
        let [health, fuel, power] = read_floats(row, ["health", "fuel", "power"])?;
        let spawn = row.get::<_, Option<u32>>("berth")?.map(|index| index as usize);
        map_of(saved, row)?.state.vehicles.push(VehicleRecord {
            kind: row.get("kind")?,
            spawn,
            chassis,
            health,
            fuel,
            power,
            steering: 0.0,
            is_mended: true,
        });
        Ok(())
    })
}
