//! The SQL that adds format 2's tables and columns to a world of format 1.

pub const FROM_1_TO_2: &str = "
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
";
