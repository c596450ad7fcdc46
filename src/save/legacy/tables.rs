//! The world that is being read, and the helpers that every table's reader shares.

use anyhow::{Context, Result, ensure};
use rusqlite::{Row, Transaction};

use crate::base::PlayerId;
use crate::sim::{Arena, ArenaRecord};

/// A float beyond this counts as damage.
const MAX_MAGNITUDE: f32 = 1e5;

pub struct LegacyWorld {
    pub seed: u64,
    /// Each arena that has been played has a record, and the latest is last.
    pub maps: Vec<(Arena, ArenaRecord)>,
}

/// Calls `read` for each row of a table, in the order that the rows were written.
pub fn for_each_row(
    from: &Transaction,
    table: &str,
    mut read: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut query = from.prepare(&format!("SELECT * FROM {table} ORDER BY rowid"))?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        read(row).with_context(|| format!("a row of `{table}`"))?;
    }
    Ok(())
}

/// Returns the record of the arena that a row belongs to.
pub fn map_of<'a>(saved: &'a mut LegacyWorld, row: &Row) -> Result<&'a mut ArenaRecord> {
    let arena = read_arena(row)?;
    let found = saved.maps.iter_mut().find(|(other, _)| *other == arena);
    found.map(|(_, map)| map).context("its map is missing")
}

pub fn read_arena(row: &Row) -> Result<Arena> {
    Ok(row.get::<_, String>("mode")?.parse()?)
}

pub fn read_player_id(row: &Row, column: &str) -> Result<PlayerId> {
    Ok(PlayerId(row.get::<_, i64>(column)?.cast_unsigned()))
}

pub fn read_floats<const N: usize>(row: &Row, columns: [&str; N]) -> Result<[f32; N]> {
    let mut numbers = [0.0f32; N];
    for (number, column) in numbers.iter_mut().zip(columns) {
        *number = row.get(column)?;
        ensure!(number.abs() <= MAX_MAGNITUDE, "`{column}` is {number}");
    }
    Ok(numbers)
}
