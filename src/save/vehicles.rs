//! The rows of vehicles.

use anyhow::Result;
use glam::{Quat, Vec3, Vec4};
use rusqlite::{Transaction, params};

use super::Saved;
use super::rows::{each, map, numbers};
use crate::sim::{Arena, Chassis, MapRecord, VehicleRecord};

/// Metres a second.
const FASTEST: f32 = 100.0;

pub fn write(to: &Transaction, arena: &Arena, map: &MapRecord) -> Result<()> {
    let mut insert =
        to.prepare("INSERT INTO vehicles VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for VehicleRecord { kind, berth, chassis, health, fuel, power } in &map.vehicles {
        let (Chassis { position: at, rotation: q, velocity: v, .. }, berth) =
            (chassis, berth.map(|it| it as u32));
        insert.execute(params![
            arena.to_string(),
            kind,
            berth,
            health,
            fuel,
            power,
            at.x,
            at.y,
            at.z,
            q.x,
            q.y,
            q.z,
            q.w,
            v.x,
            v.y,
            v.z
        ])?;
    }
    Ok(())
}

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
        map(saved, row)?.vehicles.push(VehicleRecord {
            kind: row.get("kind")?,
            berth,
            chassis,
            health,
            fuel,
            power,
        });
        Ok(())
    })
}
