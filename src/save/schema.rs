//! The tables of a world, and how an older file comes by them.

use anyhow::{Result, ensure};
use rusqlite::{Connection, Transaction};

/// "NGLS", so that no other program's database is taken for a world.
const APPLICATION_ID: i32 = 0x4e47_4c53;

/// Each takes a file from the version that is its index to the next. None may ever be edited.
const MIGRATIONS: [&str; 2] = ["
    CREATE TABLE world (seed INTEGER NOT NULL) STRICT;
    CREATE TABLE maps (mode TEXT NOT NULL UNIQUE, time_ms INTEGER NOT NULL) STRICT;
    CREATE TABLE players (
        mode TEXT NOT NULL, id INTEGER NOT NULL, name TEXT NOT NULL,
        kills INTEGER NOT NULL, deaths INTEGER NOT NULL, wardrobe BLOB,
        x REAL, y REAL, z REAL, yaw REAL, pitch REAL, health REAL, broken_ticks INTEGER, falling REAL,
        PRIMARY KEY (mode, id)
    ) STRICT;
    CREATE TABLE carried (
        mode TEXT NOT NULL, owner INTEGER NOT NULL,
        guid BLOB NOT NULL, count INTEGER NOT NULL, quality INTEGER NOT NULL, state BLOB NOT NULL,
        page INTEGER, x INTEGER, y INTEGER, turned INTEGER, held INTEGER NOT NULL, shelved INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE ground (
        mode TEXT NOT NULL,
        guid BLOB NOT NULL, count INTEGER NOT NULL, quality INTEGER NOT NULL, state BLOB NOT NULL,
        x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
        qx REAL NOT NULL, qy REAL NOT NULL, qz REAL NOT NULL, qw REAL NOT NULL,
        ticks_left INTEGER NOT NULL, death_drop INTEGER NOT NULL
    ) STRICT;
", "
    CREATE TABLE pieces (
        mode TEXT NOT NULL, number INTEGER NOT NULL, guid BLOB NOT NULL,
        base INTEGER NOT NULL, base_x REAL NOT NULL, base_y REAL NOT NULL, base_z REAL NOT NULL, base_yaw REAL NOT NULL,
        x INTEGER NOT NULL, z INTEGER NOT NULL, level INTEGER NOT NULL, turn INTEGER NOT NULL,
        health INTEGER NOT NULL, owner INTEGER NOT NULL, open INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE stored (
        mode TEXT NOT NULL, piece INTEGER NOT NULL,
        guid BLOB NOT NULL, count INTEGER NOT NULL, quality INTEGER NOT NULL, state BLOB NOT NULL,
        page INTEGER, x INTEGER, y INTEGER, turned INTEGER
    ) STRICT;
    CREATE TABLE sleepers (mode TEXT NOT NULL, piece INTEGER NOT NULL, player INTEGER NOT NULL) STRICT;
    CREATE TABLE members (mode TEXT NOT NULL, player INTEGER NOT NULL, band INTEGER NOT NULL) STRICT;
    ALTER TABLE maps ADD COLUMN difficulty TEXT;
    ALTER TABLE players ADD COLUMN food REAL DEFAULT 1.0;
    ALTER TABLE players ADD COLUMN water REAL DEFAULT 1.0;
    CREATE TABLE careers (
        mode TEXT NOT NULL, player INTEGER NOT NULL, xp INTEGER NOT NULL, reputation INTEGER NOT NULL,
        skillset TEXT NOT NULL, goals TEXT NOT NULL, nights INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE skills (mode TEXT NOT NULL, player INTEGER NOT NULL, skill TEXT NOT NULL, level INTEGER NOT NULL) STRICT;
    CREATE TABLE stumps (mode TEXT NOT NULL, x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, ticks_left INTEGER NOT NULL) STRICT;
    CREATE TABLE stocks (
        mode TEXT NOT NULL, x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, round INTEGER NOT NULL, ticks_left INTEGER NOT NULL
    ) STRICT;
    ALTER TABLE players ADD COLUMN seated INTEGER DEFAULT 0;
    CREATE TABLE vehicles (
        mode TEXT NOT NULL, kind TEXT NOT NULL, berth INTEGER, health REAL NOT NULL, fuel REAL NOT NULL, power REAL NOT NULL,
        x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, qx REAL NOT NULL, qy REAL NOT NULL, qz REAL NOT NULL, qw REAL NOT NULL,
        vx REAL NOT NULL, vy REAL NOT NULL, vz REAL NOT NULL
    ) STRICT;
"];

/// A sound file that this game must leave alone.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("it is another program's database")]
    Foreign,
    #[error("it is from a newer Nightglass (its format is {0}, and this game reads up to {newest}); update the game", newest = MIGRATIONS.len())]
    Newer(u32),
}

/// 0 is a file with nothing in it yet.
pub fn version(database: &Connection) -> Result<usize> {
    let id: i32 = database.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let version: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(id != APPLICATION_ID || version as usize <= MIGRATIONS.len(), Unusable::Newer(version));
    let tables: u32 =
        database.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    ensure!(id == APPLICATION_ID || (id, version, tables) == (0, 0, 0), Unusable::Foreign);
    Ok(version as usize)
}

/// The file changes only if the transaction is committed.
pub fn migrate(transaction: &Transaction) -> Result<()> {
    for (index, migration) in (0u32..).zip(MIGRATIONS).skip(version(transaction)?) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", index + 1)?;
    }
    Ok(())
}
