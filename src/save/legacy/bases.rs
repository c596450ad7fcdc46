//! The rows of pieces, of what is in them, and of groups. A piece's number is its place among its map's.

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rusqlite::{Row, Transaction};

use super::{Saved, each, id, map, numbers, stowed};
use crate::base::Guid;
use crate::sim::building::{Base, BaseId, PieceId, Site, Spot};
use crate::sim::{GroupId, PieceRecord};

pub fn read(from: &Transaction, saved: &mut Saved) -> Result<()> {
    each(from, "pieces", |row| {
        let pieces = &mut map(saved, row)?.pieces;
        let id = PieceId(row.get("number")?);
        ensure!(id.index() == pieces.len(), "it is out of order");
        pieces.insert(id, piece(row)?);
        Ok(())
    })?;
    each(from, "stored", |row| {
        stowed(row).and_then(|it| holder(saved, row).map(|piece| piece.items.push(it)))
    })?;
    each(from, "sleepers", |row| {
        id(row, "player").and_then(|it| holder(saved, row).map(|piece| piece.sleepers.push(it)))
    })?;
    each(from, "members", |row| {
        map(saved, row)?.groups.insert(id(row, "player")?, GroupId(row.get("band")?));
        Ok(())
    })
}

fn holder<'a>(saved: &'a mut Saved, row: &Row) -> Result<&'a mut PieceRecord> {
    map(saved, row)?.pieces.get_mut(&PieceId(row.get("piece")?)).context("its piece is missing")
}

fn piece(row: &Row) -> Result<PieceRecord> {
    let [x, y, z, yaw] = numbers(row, ["base_x", "base_y", "base_z", "base_yaw"])?;
    let base = Base { id: BaseId(row.get("base")?), origin: Vec3::new(x, y, z), yaw };
    let spot = Spot { x: row.get("x")?, z: row.get("z")?, level: row.get("level")? };
    Ok(PieceRecord {
        kind: Guid::from_bytes(row.get("guid")?),
        site: Site { base, spot, turn: row.get("turn")? },
        health: row.get("health")?,
        owner: id(row, "owner")?,
        is_open: row.get("open")?,
        items: Vec::new(),
        sleepers: Vec::new(),
        is_mislaid: false,
    })
}
