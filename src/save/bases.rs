//! The rows of pieces, of what is in them, and of groups. A piece's number is its place among its map's.

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rusqlite::{Row, Transaction, params};

use super::Saved;
use super::rows::{each, id, map, numbers, stowed};
use crate::base::Guid;
use crate::sim::building::{Base, BaseId, Site, Spot};
use crate::sim::{Arena, GroupId, MapRecord, PieceRecord, Stowed};

pub fn write(to: &Transaction, arena: &Arena, map: &MapRecord) -> Result<()> {
    let mode = arena.to_string();
    let mut insert = to.prepare(
        "INSERT INTO pieces (mode, number, guid, base, base_x, base_y, base_z, base_yaw, x, z, level, turn, health, owner, open)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (number, piece) in (0u32..).zip(&map.pieces) {
        let Site { base: Base { id, origin, yaw }, spot, turn } = piece.site;
        insert.execute(params![
            mode,
            number,
            piece.kind.bytes(),
            id.0,
            origin.x,
            origin.y,
            origin.z,
            yaw,
            spot.x,
            spot.z,
            spot.level,
            turn,
            piece.health,
            piece.owner.0.cast_signed(),
            piece.is_open,
        ])?;
        piece.items.iter().try_for_each(|it| write_stored(to, &mode, number, it))?;
        for sleeper in &piece.sleepers {
            to.execute(
                "INSERT INTO sleepers (mode, piece, player) VALUES (?, ?, ?)",
                params![mode, number, sleeper.0.cast_signed()],
            )?;
        }
    }
    for (player, group) in &map.groups {
        to.execute(
            "INSERT INTO members (mode, player, band) VALUES (?, ?, ?)",
            params![mode, player.0.cast_signed(), group.0],
        )?;
    }
    Ok(())
}

fn write_stored(
    to: &Transaction,
    mode: &str,
    piece: u32,
    Stowed { item, place, .. }: &Stowed,
) -> Result<()> {
    let corner = place.map(|it| it.corner);
    to.prepare_cached("INSERT INTO stored (mode, piece, guid, count, quality, state, page, x, y, turned) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            mode, piece, item.guid.bytes(), item.count, item.quality, item.state,
            corner.map(|it| it.page.0), corner.map(|it| it.x), corner.map(|it| it.y), place.map(|it| it.is_turned),
        ])?;
    Ok(())
}

pub fn read(from: &Transaction, saved: &mut Saved) -> Result<()> {
    each(from, "pieces", |row| {
        let pieces = &mut map(saved, row)?.pieces;
        ensure!(row.get::<_, u32>("number")? as usize == pieces.len(), "it is out of order");
        pieces.push(piece(row)?);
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
    map(saved, row)?
        .pieces
        .get_mut(row.get::<_, u32>("piece")? as usize)
        .context("its piece is missing")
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
    })
}
