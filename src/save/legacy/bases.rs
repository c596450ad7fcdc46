//! Reads the tables of pieces, of their contents, and of groups. Each map's pieces are numbered in order.

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rusqlite::{Row, Transaction};

use super::items::read_inventory_item;
use super::tables::{LegacyWorld, for_each_row, map_of, read_floats, read_player_id};
use crate::base::Guid;
use crate::sim::building::{BaseId, BaseLattice, LatticeSpot, PieceId, PieceSite};
use crate::sim::{GroupId, PieceRecord};

pub fn read(from: &Transaction, saved: &mut LegacyWorld) -> Result<()> {
    for_each_row(from, "pieces", |row| {
        let pieces = &mut map_of(saved, row)?.pieces;
        let id = PieceId(row.get("number")?);
        ensure!(id.index() == pieces.len(), "it is out of order");
        pieces.insert(id, read_piece(row)?);
        Ok(())
    })?;
    for_each_row(from, "stored", |row| {
        let entry = read_inventory_item(row)?;
        piece_of(saved, row)?.items.push(entry);
        Ok(())
    })?;
    for_each_row(from, "sleepers", |row| {
        let player = read_player_id(row, "player")?;
        piece_of(saved, row)?.sleepers.push(player);
        Ok(())
    })?;
    for_each_row(from, "members", |row| {
        map_of(saved, row)?
            .groups
            .insert(read_player_id(row, "player")?, GroupId(row.get("band")?));
        Ok(())
    })
}

fn piece_of<'a>(saved: &'a mut LegacyWorld, row: &Row) -> Result<&'a mut PieceRecord> {
    map_of(saved, row)?.pieces.get_mut(&PieceId(row.get("piece")?)).context("its piece is missing")
}

fn read_piece(row: &Row) -> Result<PieceRecord> {
    let [x, y, z, yaw] = read_floats(row, ["base_x", "base_y", "base_z", "base_yaw"])?;
    let base = BaseLattice { id: BaseId(row.get("base")?), origin: Vec3::new(x, y, z), yaw };
    let spot = LatticeSpot { x: row.get("x")?, z: row.get("z")?, level: row.get("level")? };
    Ok(PieceRecord {
        kind: Guid::from_bytes(row.get("guid")?),
        site: PieceSite { base, spot, turn: row.get("turn")? },
        health: row.get("health")?,
        owner: read_player_id(row, "owner")?,
        is_open: row.get("open")?,
        items: Vec::new(),
        sleepers: Vec::new(),
        is_out_of_play: false,
    })
}
