//! The rows of what players have earned, and of what they have taken from the land.

use std::sync::Arc;

use anyhow::{Context, Result};
use rusqlite::{Row, Transaction, params};
use strum::VariantArray;

use super::Saved;
use super::rows::{each, id, map, numbers};
use crate::sim::{Arena, Career, Goal, MapRecord, PlayerRecord, Reputation, Skill, Stock};

pub fn write(to: &Transaction, arena: &Arena, map: &MapRecord) -> Result<()> {
    let mode = arena.to_string();
    for (id, player) in &map.players {
        let (id, career) = (id.0.cast_signed(), player.career);
        let goals: Vec<_> = Goal::VARIANTS
            .iter()
            .filter(|it| career.has_reached(**it))
            .map(Goal::to_string)
            .collect();
        to.prepare_cached("INSERT INTO careers VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute(params![
            mode,
            id,
            career.xp,
            career.reputation.0,
            <&str>::from(career.skillset),
            goals.join(" "),
            career.nights,
        ])?;
        for &skill in Skill::VARIANTS.iter().filter(|it| player.skills.level(**it) > 0) {
            let row = params![mode, id, skill.to_string(), player.skills.level(skill)];
            to.prepare_cached("INSERT INTO skills VALUES (?, ?, ?, ?)")?.execute(row)?;
        }
    }
    for (at, left) in &map.stumps {
        to.prepare_cached("INSERT INTO stumps VALUES (?, ?, ?, ?, ?)")?
            .execute(params![mode, at.x, at.y, at.z, left])?;
    }
    for Stock { at, round, ticks_left } in &map.stocks {
        let row = params![mode, at.x, at.y, at.z, round, ticks_left];
        to.prepare_cached("INSERT INTO stocks VALUES (?, ?, ?, ?, ?, ?)")?.execute(row)?;
    }
    Ok(())
}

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
        map(saved, row)?.stumps.push((place(row)?, row.get("ticks_left")?));
        Ok(())
    })?;
    each(from, "stocks", |row| {
        let stock =
            Stock { at: place(row)?, round: row.get("round")?, ticks_left: row.get("ticks_left")? };
        map(saved, row)?.stocks.push(stock);
        Ok(())
    })
}

fn player<'a>(saved: &'a mut Saved, row: &Row) -> Result<&'a mut PlayerRecord> {
    Ok(Arc::make_mut(
        map(saved, row)?.players.get_mut(&id(row, "player")?).context("its player is missing")?,
    ))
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
