//! Stores a world's rows in SQLite, and verifies the checksum of every row that it reads.
//!
//! Each function opens the file afresh, so between saves it is whole and can be copied.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Error, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row, params};
use strum::VariantArray;

use super::records::{SaveBatch, from_json, to_json};
use super::rows::{RowChecksumTally, SaveHeader, SaveRowEdits, SaveRowId, SaveRowKind, SaveRows};
use super::{SaveTime, legacy};

/// The id spells "NGLS", and keeps another program's database from being taken for a world.
const APPLICATION_ID: i32 = 0x4e47_4c53;
pub const FORMAT: u32 = 3;
const SCHEMA: &str = "CREATE TABLE records (
    kind TEXT NOT NULL, scope TEXT NOT NULL, key TEXT NOT NULL,
    value TEXT NOT NULL, checksum INTEGER NOT NULL,
    UNIQUE (kind, scope, key)
) STRICT";
const SELECT: &str = "SELECT kind, scope, key, value, checksum FROM records";
const BY_ID: &str = "WHERE kind = ? AND scope = ? AND key = ?";

/// The file is intact, but this game must leave it alone.
#[derive(Debug, thiserror::Error)]
pub enum IncompatibleWorldError {
    #[error("it is another program's database")]
    Foreign,
    #[error(
        "it is from a newer Nightglass (its format is {0}, and this game reads up to {FORMAT}); update the game"
    )]
    Newer(u32),
}

/// Whether the fault is in the file's bytes, and not in the disk, the permissions or the format's version.
pub fn is_corruption(error: &Error) -> bool {
    use ErrorCode::*;
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    let is_environmental = matches!(
        code,
        Some(
            PermissionDenied
                | DatabaseBusy
                | DatabaseLocked
                | ReadOnly
                | SystemIoFailure
                | DiskFull
                | CannotOpen
                | OutOfMemory
        )
    );
    !is_environmental && !error.is::<IncompatibleWorldError>() && !error.is::<std::io::Error>()
}

/// Rewords an SQLite error for a player, without its code.
pub fn to_plain_error(error: Error) -> Error {
    match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::DiskFull) => Error::msg("the disk is full"),
        Some(ErrorCode::SystemIoFailure) => Error::msg("the disk is full or failing"),
        Some(ErrorCode::DatabaseCorrupt) => Error::msg("it is cut short or scrambled"),
        Some(ErrorCode::NotADatabase) => Error::msg("it does not begin as a world does"),
        Some(_) => Error::msg(error.to_string()),
        None => error,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum WorldReadScope {
    /// Reads all but the lazy rows. An older format is always read whole.
    Eager,
    /// Reads every row, and runs SQLite's integrity check.
    Whole,
}

/// Even a reader opens the file for writing, so that SQLite can roll back a commit that a crash cut short.
fn open(path: &Path) -> Result<Connection> {
    ensure!(path.try_exists()?, "it has gone");
    Ok(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?)
}

fn read_format(database: &Connection) -> Result<u32> {
    let id: i32 = database.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let format: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(id != APPLICATION_ID || format <= FORMAT, IncompatibleWorldError::Newer(format));
    let tables: u32 =
        database.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    ensure!((id, format, tables) != (0, 0, 0), "it is empty");
    ensure!(id == APPLICATION_ID, IncompatibleWorldError::Foreign);
    Ok(format)
}

/// Returns a row's id, value and checksum, or an error if the checksum is wrong.
fn read_verified_row(row: &Row) -> Result<(SaveRowId, String, u32)> {
    let kind = row.get::<_, String>(0)?.parse().context("a row is of no known kind")?;
    let id = SaveRowId { kind, scope: row.get(1)?, key: row.get(2)? };
    let value: String = row.get(3)?;
    let checksum: u32 = row.get(4)?;
    ensure!(id.checksum(&value) == checksum, "a `{}` row fails its checksum", <&str>::from(kind));
    Ok((id, value, checksum))
}

fn select(database: &Connection, id: &SaveRowId) -> Result<Option<String>> {
    let mut query = database.prepare(&format!("{SELECT} {BY_ID}"))?;
    let mut rows = query.query(params![<&str>::from(id.kind), id.scope, id.key])?;
    let Some((found, value, _)) = rows.next()?.map(read_verified_row).transpose()? else {
        return Ok(None);
    };
    ensure!(found == *id, "its index leads to the wrong row");
    Ok(Some(value))
}

fn read_header(database: &Connection) -> Result<SaveHeader> {
    from_json(&select(database, &SaveRowId::header())?.context("its header is missing")?)
}

/// Hands each row to `visit`, and returns the format and the header. The file does not change.
pub fn read(
    path: &Path,
    read_scope: WorldReadScope,
    mut visit: impl FnMut(SaveRowId, String),
) -> Result<(u32, SaveHeader)> {
    let mut database = open(path)?;
    let format = read_format(&database)?;
    if read_scope == WorldReadScope::Whole || format < FORMAT {
        let verdict: String =
            database.pragma_query_value(None, "integrity_check", |row| row.get(0))?;
        ensure!(verdict == "ok", "{}", verdict.lines().last().unwrap_or_default());
    }
    if format < FORMAT {
        let legacy::LegacyWorld { seed, maps } = legacy::read(&mut database, format)?;
        let mut arenas = Vec::new();
        for (arena, map) in maps {
            arenas.push(arena.to_string());
            for (id, value) in SaveBatch::whole(arena, map).into_edits() {
                visit(id, value.unwrap_or_default());
            }
        }
        let saved_at = path.metadata()?.modified()?.into();
        return Ok((format, SaveHeader { seed, saved_at, arenas, tallies: BTreeMap::new() }));
    }
    // One transaction sees one save, even while a game is writing the next.
    let database = database.transaction()?;
    let schema: String =
        database.query_row("SELECT sql FROM sqlite_schema WHERE type = 'table'", [], |row| {
            row.get(0)
        })?;
    ensure!(schema == SCHEMA, "its table is not a world's");
    let header = read_header(&database)?;
    let mut query = database.prepare(&format!("{SELECT} WHERE kind = ?"))?;
    for &kind in SaveRowKind::VARIANTS {
        if kind == SaveRowKind::Header || (kind.is_lazy() && read_scope == WorldReadScope::Eager) {
            continue;
        }
        let mut rows = query.query([<&str>::from(kind)])?;
        let mut tally = RowChecksumTally::default();
        while let Some(row) = rows.next()? {
            let (id, value, checksum) = read_verified_row(row)?;
            tally.add(checksum);
            visit(id, value);
        }
        if tally != header.tally(kind) {
            bail!("its `{}` rows are not those that were saved", <&str>::from(kind));
        }
    }
    Ok((format, header))
}

/// Returns the time in a world's header. Older formats have none.
pub fn saved_at(path: &Path) -> Option<SaveTime> {
    Some(read_header(&open(path).ok()?).ok()?.saved_at)
}

pub fn get(path: &Path, id: &SaveRowId) -> Result<Option<String>> {
    select(&open(path)?, id)
}

/// Returns up to `limit` rows of one kind and scope.
pub fn scan(path: &Path, kind: SaveRowKind, scope: &str, limit: u32) -> Result<SaveRows> {
    let database = open(path)?;
    let mut query = database.prepare(&format!("{SELECT} WHERE kind = ? AND scope = ? LIMIT ?"))?;
    let rows =
        query.query_and_then(params![<&str>::from(kind), scope, limit], read_verified_row)?;
    rows.map(|row| row.map(|(id, value, _)| (id, value))).collect()
}

/// Returns the intact lazy rows of a damaged file. It scans from both ends, since a bad page stops a scan.
pub fn salvage(path: &Path) -> SaveRows {
    let mut found = SaveRows::new();
    for order in ["ASC", "DESC"] {
        salvage_in_order(path, order, &mut found).ok();
    }
    found
}

fn salvage_in_order(path: &Path, order: &str, found: &mut SaveRows) -> Result<()> {
    let database = open(path)?;
    let mut query = database.prepare(&format!("{SELECT} ORDER BY rowid {order}"))?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        if let Ok((id, value, _)) = read_verified_row(row)
            && id.kind.is_lazy()
        {
            found.insert(id, value);
        }
    }
    Ok(())
}

/// Writes a row, or with `None` deletes it, and updates the tallies in `header`.
fn put(
    database: &Connection,
    header: &mut SaveHeader,
    id: &SaveRowId,
    value: Option<&str>,
) -> Result<()> {
    let kind: &str = id.kind.into();
    let old: Option<(String, u32)> = database
        .prepare_cached(&format!("SELECT value, checksum FROM records {BY_ID}"))?
        .query_row(params![kind, id.scope, id.key], |row| Ok((row.get(0)?, row.get(1)?)))
        .optional()?;
    if old.as_ref().map(|(value, _)| value.as_str()) == value {
        return Ok(());
    }
    let tally = header.tallies.entry(id.kind).or_default();
    if let Some((_, checksum)) = old {
        tally.remove(checksum);
    }
    let Some(value) = value else {
        let mut delete = database.prepare_cached(&format!("DELETE FROM records {BY_ID}"))?;
        delete.execute(params![kind, id.scope, id.key])?;
        return Ok(());
    };
    tally.add(id.checksum(value));
    upsert(database, id, value)
}

fn upsert(database: &Connection, id: &SaveRowId, value: &str) -> Result<()> {
    let mut statement = database.prepare_cached(
        "INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT DO UPDATE SET value = ?4, checksum = ?5",
    )?;
    let kind: &str = id.kind.into();
    statement.execute(params![kind, id.scope, id.key, value, id.checksum(value)])?;
    Ok(())
}

/// Applies `edits` in one transaction, to the save whose header is `old`. Returns `new` with its tallies.
pub fn commit(
    path: &Path,
    old: &SaveHeader,
    mut new: SaveHeader,
    edits: &SaveRowEdits,
) -> Result<SaveHeader> {
    let mut database = open(path)?;
    // A commit is the journal's deletion, and only this level makes that outlast a power cut.
    database.pragma_update(None, "synchronous", "EXTRA")?;
    let transaction = database.transaction()?;
    ensure!(read_header(&transaction)? == *old, "it is not the file that was last saved");
    new.tallies.clone_from(&old.tallies);
    for (id, value) in edits {
        put(&transaction, &mut new, id, value.as_deref())?;
    }
    upsert(&transaction, &SaveRowId::header(), &to_json(&new))?;
    transaction.commit()?;
    Ok(new)
}

/// Writes a draft, which needs no journal. Returns `header` with its tallies.
pub fn create<'a>(
    path: &Path,
    mut header: SaveHeader,
    rows: impl Iterator<Item = (&'a SaveRowId, &'a String)>,
) -> Result<SaveHeader> {
    let mut database = Connection::open(path)?;
    database.pragma_update(None, "journal_mode", "OFF")?;
    let transaction = database.transaction()?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", FORMAT)?;
    transaction.execute(SCHEMA, [])?;
    header.tallies.clear();
    for (id, value) in rows {
        header.tallies.entry(id.kind).or_default().add(id.checksum(value));
        upsert(&transaction, id, value)?;
    }
    upsert(&transaction, &SaveRowId::header(), &to_json(&header))?;
    transaction.commit()?;
    Ok(header)
}

/// The contents of an intact world, counted over all of its modes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldSummary {
    pub format: u32,
    pub saved_at: SaveTime,
    pub pieces: usize,
    pub players: usize,
}

pub(super) fn verify(path: &Path) -> Result<WorldSummary> {
    let mut pieces = 0;
    let mut players = BTreeSet::new();
    let (format, header) = read(path, WorldReadScope::Whole, |id, _| {
        if id.kind == SaveRowKind::Piece {
            pieces += 1;
        } else if id.kind == SaveRowKind::Player {
            players.insert(id.key);
        }
    })?;
    Ok(WorldSummary { format, saved_at: header.saved_at, pieces, players: players.len() })
}

/// Reads all of a world, which a game may have open. The error says what is wrong with it.
pub fn check(path: &Path) -> Result<WorldSummary> {
    verify(path).map_err(to_plain_error)
}
