//! A world as rows. It is always written whole, so an item is never in two places or in none.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3, Vec4};
use rusqlite::{Row, Transaction, params};

use super::{Clothing, Saved, bases, survival, vehicles};
use crate::base::{Guid, Look, PlayerId, TimeOfDay};
use crate::content::Slot;
use crate::sim::{
    Arena, BEST_QUALITY, Cell, Item, Kit, Lying, MapRecord, Mode, Page, Place, PlayerRecord, Score,
    Stowed, Whereabouts,
};

const LARGEST_NUMBER: f32 = 1e5;

pub fn write(to: &Transaction, saved: &Saved) -> Result<()> {
    let mut tables = to.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    for table in
        tables.query_map([], |row| row.get::<_, String>(0))?.collect::<Result<Vec<_>, _>>()?
    {
        to.execute(&format!("DELETE FROM \"{table}\""), [])?;
    }
    to.execute("INSERT INTO world (seed) VALUES (?)", [saved.seed.cast_signed()])?;
    for (arena, map) in &saved.maps {
        to.execute(
            "INSERT INTO maps (mode, time_ms, difficulty) VALUES (?, ?, ?)",
            params![
                arena.to_string(),
                map.time.milliseconds(),
                map.difficulty.map(|it| it.to_string())
            ],
        )?;
        for (id, player) in &map.players {
            write_player(to, arena, *id, player)?;
            write_carried(to, arena, *id, &player.kit)?;
        }
        map.ground.iter().try_for_each(|lying| write_lying(to, arena, lying))?;
        bases::write(to, arena, map)?;
        survival::write(to, arena, map)?;
        vehicles::write(to, arena, map)?;
    }
    Ok(())
}

fn write_player(
    to: &Transaction,
    arena: &Arena,
    id: PlayerId,
    player: &PlayerRecord,
) -> Result<()> {
    let PlayerRecord { name, kit, score, whereabouts, .. } = player;
    let is_lost =
        whereabouts.is_none() && Slot::all().iter().all(|it| kit.wardrobe.worn(*it).is_none());
    let wardrobe =
        (arena.mode == Mode::Survival && !is_lost).then(|| Clothing::of(&kit.wardrobe).write());
    let number = |of: fn(Whereabouts) -> f32| whereabouts.map(of);
    to.prepare_cached(
        "INSERT INTO players (mode, id, name, kills, deaths, wardrobe, x, y, z, yaw, pitch, health, broken_ticks, falling, food, water, seated)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        arena.to_string(), id.0.cast_signed(), name, score.kills, score.deaths, wardrobe,
        number(|it| it.position.x), number(|it| it.position.y), number(|it| it.position.z),
        number(|it| it.look.yaw), number(|it| it.look.pitch), number(|it| it.health),
        whereabouts.map(|it| it.broken_ticks), number(|it| it.falling), number(|it| it.food), number(|it| it.water),
        whereabouts.map(|it| it.is_seated),
    ])?;
    Ok(())
}

/// Only survival keeps wardrobes. Elsewhere what was worn is shelved, and so comes back in the inventory.
fn write_carried(to: &Transaction, arena: &Arena, owner: PlayerId, kit: &Kit) -> Result<()> {
    let worn = Slot::all()
        .into_iter()
        .filter(|_| arena.mode != Mode::Survival)
        .filter_map(|it| kit.wardrobe.worn(it));
    let worn: Vec<_> =
        worn.map(|item| Stowed { item: item.clone(), place: None, is_held: false }).collect();
    let in_play = kit.inventory.stowed().iter().map(|it| (it, false));
    let mut insert = to.prepare_cached(
        "INSERT INTO carried (mode, owner, guid, count, quality, state, page, x, y, turned, held, shelved)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (Stowed { item, place, is_held }, is_shelved) in
        in_play.chain(kit.shelved.iter().chain(&worn).map(|it| (it, true)))
    {
        let corner = place.map(|it| it.corner);
        insert.execute(params![
            arena.to_string(),
            owner.0.cast_signed(),
            item.guid.bytes(),
            item.count,
            item.quality,
            item.state,
            corner.map(|it| it.page.0),
            corner.map(|it| it.x),
            corner.map(|it| it.y),
            place.map(|it| it.is_turned),
            is_held,
            is_shelved,
        ])?;
    }
    Ok(())
}

fn write_lying(to: &Transaction, arena: &Arena, lying: &Lying) -> Result<()> {
    let Lying { item, position: at, rotation: turn, ticks_left, is_death_drop } = lying;
    to.prepare_cached(
        "INSERT INTO ground (mode, guid, count, quality, state, x, y, z, qx, qy, qz, qw, ticks_left, death_drop)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        arena.to_string(), item.guid.bytes(), item.count, item.quality, item.state,
        at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, ticks_left, is_death_drop,
    ])?;
    Ok(())
}

pub fn read(from: &Transaction) -> Result<Saved> {
    let seed: i64 = from.query_row("SELECT seed FROM world", [], |row| row.get(0))?;
    let mut saved = Saved { seed: seed.cast_unsigned(), maps: Vec::new() };
    each(from, "maps", |row| {
        let time = TimeOfDay::of_milliseconds(row.get("time_ms")?);
        let difficulty =
            row.get::<_, Option<String>>("difficulty")?.map(|it| it.parse()).transpose()?;
        saved.update(arena(row)?, MapRecord { difficulty, ..MapRecord::empty(time) });
        Ok(())
    })?;
    each(from, "players", |row| {
        map(&mut saved, row)?.players.insert(id(row, "id")?, Arc::new(player(row)?));
        Ok(())
    })?;
    each(from, "carried", |row| {
        let (map, owner) = (saved.map(&arena(row)?), id(row, "owner")?);
        let owner =
            map.and_then(|map| map.players.get_mut(&owner)).context("its owner is missing")?;
        Arc::make_mut(owner)
            .kit
            .unpack(Stowed { is_held: row.get("held")?, ..stowed(row)? }, row.get("shelved")?);
        Ok(())
    })?;
    each(from, "ground", |row| {
        map(&mut saved, row)?.ground.push(lying(row)?);
        Ok(())
    })?;
    bases::read(from, &mut saved)?;
    survival::read(from, &mut saved)?;
    vehicles::read(from, &mut saved)?;
    Ok(saved)
}

/// In the order that they were written.
pub(super) fn each(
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

pub(super) fn map<'a>(saved: &'a mut Saved, row: &Row) -> Result<&'a mut MapRecord> {
    saved.map(&arena(row)?).context("its map is missing")
}

fn arena(row: &Row) -> Result<Arena> {
    Ok(row.get::<_, String>("mode")?.parse()?)
}

pub(super) fn id(row: &Row, column: &str) -> Result<PlayerId> {
    Ok(PlayerId(row.get::<_, i64>(column)?.cast_unsigned()))
}

pub(super) fn numbers<const N: usize>(row: &Row, columns: [&str; N]) -> Result<[f32; N]> {
    let mut numbers = [0.0f32; N];
    for (number, column) in numbers.iter_mut().zip(columns) {
        *number = row.get(column)?;
        ensure!(number.abs() <= LARGEST_NUMBER, "`{column}` is {number}");
    }
    Ok(numbers)
}

fn item(row: &Row) -> Result<Item> {
    let (guid, count) = (Guid::from_bytes(row.get("guid")?), row.get("count")?);
    let item = Item { guid, count, quality: row.get("quality")?, state: row.get("state")? };
    ensure!(
        count > 0 && item.quality <= BEST_QUALITY && item.state.len() <= u8::MAX.into(),
        "no item can be like it"
    );
    Ok(item)
}

fn player(row: &Row) -> Result<PlayerRecord> {
    let mut kit = Kit::default();
    if let Some(bytes) = row.get::<_, Option<Vec<u8>>>("wardrobe")? {
        kit.wardrobe = Clothing::read(&bytes).context("its wardrobe")?.into_wardrobe();
    }
    let whereabouts = |_: f32| -> Result<Whereabouts> {
        let [x, y, z, yaw, pitch, health, food, water, falling] =
            numbers(row, ["x", "y", "z", "yaw", "pitch", "health", "food", "water", "falling"])?;
        let (position, look) = (Vec3::new(x, y, z), Look { yaw, pitch });
        Ok(Whereabouts {
            position,
            look,
            health,
            broken_ticks: row.get("broken_ticks")?,
            food,
            water,
            falling,
            is_seated: row.get("seated")?,
        })
    };
    let whereabouts = row.get::<_, Option<f32>>("health")?.map(whereabouts).transpose()?;
    let score = Score { kills: row.get("kills")?, deaths: row.get("deaths")? };
    Ok(PlayerRecord { name: row.get("name")?, kit, score, whereabouts, ..PlayerRecord::default() })
}

pub(super) fn stowed(row: &Row) -> Result<Stowed> {
    let place = |page: u8| -> Result<Place> {
        let corner = Cell { page: Page(page), x: row.get("x")?, y: row.get("y")? };
        Ok(Place { corner, is_turned: row.get("turned")? })
    };
    let place = row.get::<_, Option<u8>>("page")?.map(place).transpose()?;
    Ok(Stowed { item: item(row)?, place, is_held: false })
}

fn lying(row: &Row) -> Result<Lying> {
    let rotation = Quat::from_vec4(Vec4::from(numbers(row, ["qx", "qy", "qz", "qw"])?));
    Ok(Lying {
        item: item(row)?,
        position: numbers(row, ["x", "y", "z"])?.into(),
        rotation: if rotation.is_normalized() { rotation } else { Quat::IDENTITY },
        ticks_left: row.get("ticks_left")?,
        is_death_drop: row.get("death_drop")?,
    })
}
