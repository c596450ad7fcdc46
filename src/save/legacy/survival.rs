//! Reads the tables of careers, skills, felled props and looted spawns.

use anyhow::{Context, Result};
use rusqlite::{Row, Transaction};

use super::tables::{LegacyWorld, for_each_row, map_of, read_floats, read_player_id};
use crate::sim::{LootSpawnRecord, PlayerCareer, PlayerRecord, Reputation};

pub fn read(from: &Transaction, saved: &mut LegacyWorld) -> Result<()> {
    let position = |row: &Row| read_floats(row, ["x", "y", "z"]).map(Into::into);
    for_each_row(from, "careers", |row| {
        player_of(saved, row)?.career = read_career(row)?;
        Ok(())
    })?;
    for_each_row(from, "skills", |row| {
        player_of(saved, row)?
            .skills
            .set(row.get::<_, String>("skill")?.parse()?, row.get("level")?);
        Ok(())
    })?;
    for_each_row(from, "stumps", |row| {
        map_of(saved, row)?.state.stumps.push((position(row)?, row.get("ticks_left")?));
        Ok(())
    })?;
    for_each_row(from, "stocks", |row| {
        let loot_spawn = LootSpawnRecord {
            at: position(row)?,
            round: row.get("round")?,
            ticks_left: row.get("ticks_left")?,
        };
        map_of(saved, row)?.state.loot_spawns.push(loot_spawn);
        Ok(())
    })
}

fn player_of<'a>(saved: &'a mut LegacyWorld, row: &Row) -> Result<&'a mut PlayerRecord> {
    map_of(saved, row)?
        .players
        .get_mut(&read_player_id(row, "player")?)
        .context("its player is missing")
}

fn read_career(row: &Row) -> Result<PlayerCareer> {
    let mut career = PlayerCareer::default();
    career.xp = row.get("xp")?;
    career.nights = row.get("nights")?;
    career.reputation = Reputation(row.get("reputation")?);
    career.skillset = row.get::<_, String>("skillset")?.parse()?;
    for goal in row.get::<_, String>("goals")?.split_whitespace() {
        career.mark_reached(goal.parse()?);
    }
    Ok(career)
}
