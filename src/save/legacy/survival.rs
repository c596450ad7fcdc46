//! The rows of what players have earned, and of what they have taken from the land.

use anyhow::{Context, Result};
use rusqlite::{Row, Transaction};

use super::{Saved, each, id, map, numbers};
use crate::sim::{Career, PlayerRecord, Reputation, Stock};

pub fn read(from: &Transaction, saved: &mut Saved) -> Result<()> {
    let place = |row: &Row| numbers(row, ["x", "y", "z"]).map(Into::into);
    each(from, "careers", |row| {
        player(saved, row)?.career = career(row)?;
        Ok(())
    })?;
    each(from, "skills", |row| {
        player(saved, row)?.skills.set(row.get::<_, String>("skill")?.parse()?, row.get("level")?);
        Ok(())
    })?;
    each(from, "stumps", |row| {
        map(saved, row)?.state.stumps.push((place(row)?, row.get("ticks_left")?));
        Ok(())
    })?;
    each(from, "stocks", |row| {
        let stock =
            Stock { at: place(row)?, round: row.get("round")?, ticks_left: row.get("ticks_left")? };
        map(saved, row)?.state.stocks.push(stock);
        Ok(())
    })
}

fn player<'a>(saved: &'a mut Saved, row: &Row) -> Result<&'a mut PlayerRecord> {
    map(saved, row)?.players.get_mut(&id(row, "player")?).context("its player is missing")
}

fn career(row: &Row) -> Result<Career> {
    let mut career = Career::default();
    (career.xp, career.nights) = (row.get("xp")?, row.get("nights")?);
    career.reputation = Reputation(row.get("reputation")?);
    career.skillset = row.get::<_, String>("skillset")?.parse()?;
    for goal in row.get::<_, String>("goals")?.split_whitespace() {
        career.reach(goal.parse()?);
    }
    Ok(career)
}
