//! Reads worlds of formats 1 and 2, which had a table for each kind of thing and no checksums.

mod bases;
mod items;
mod players;
mod schema;
mod survival;
mod tables;
mod vehicles;

use anyhow::Result;
use items::read_dropped_item;
use rusqlite::Connection;
pub use tables::LegacyWorld;
use tables::{for_each_row, map_of, read_arena};

use crate::base::TimeOfDay;
use crate::sim::{ArenaRecord, ArenaStateRecord};

/// Reads the whole world. The file does not change, since the transaction is never committed.
pub fn read(database: &mut Connection, format: u32) -> Result<LegacyWorld> {
    let from = &database.transaction()?;
    if format == 1 {
        from.execute_batch(schema::FROM_1_TO_2)?;
    }
    let seed: i64 = from.query_row("SELECT seed FROM world", [], |row| row.get(0))?;
    let mut saved = LegacyWorld { seed: seed.cast_unsigned(), maps: Vec::new() };
    for_each_row(from, "maps", |row| {
        let time = TimeOfDay::from_milliseconds(row.get("time_ms")?);
        let difficulty: Option<String> = row.get("difficulty")?;
        let difficulty = difficulty.map(|name| name.parse()).transpose()?;
        let state = ArenaStateRecord { difficulty, ..ArenaStateRecord::at(time) };
        saved.maps.push((read_arena(row)?, ArenaRecord::of(state)));
        Ok(())
    })?;
    players::read(from, &mut saved)?;
    for_each_row(from, "ground", |row| {
        map_of(&mut saved, row)?.state.dropped_items.push(read_dropped_item(row)?);
        Ok(())
    })?;
    bases::read(from, &mut saved)?;
    survival::read(from, &mut saved)?;
    vehicles::read(from, &mut saved)?;
    Ok(saved)
}
