//! Reads worlds of formats 1 and 2, which had a table for each kind of thing and no checksums.

mod bases;
mod schema;
mod survival;
mod vehicles;

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3, Vec4};
use rusqlite::{Connection, Row, Transaction};

use super::Clothing;
use crate::base::{Guid, Look, PlayerId, TimeOfDay};
use crate::sim::{
    Arena, BEST_QUALITY, Cell, FULL_HEALTH, Fall, Item, Kit, Lying, MapRecord, MapState,
    MotionRecord, Page, PawnRecord, Place, PlayerRecord, Score, Stowed, Vitals, Whereabouts,
};

const LARGEST_NUMBER: f32 = 1e5;

pub struct Saved {
    pub seed: u64,
    /// Each arena that has been played has a record, and the latest is last.
    pub maps: Vec<(Arena, MapRecord)>,
}

/// The file does not change, since the transaction is never committed.
pub fn read(database: &mut Connection, format: u32) -> Result<Saved> {
    let from = &database.transaction()?;
    if format == 1 {
        from.execute_batch(schema::FROM_1_TO_2)?;
    }
    let seed: i64 = from.query_row("SELECT seed FROM world", [], |row| row.get(0))?;
    let mut saved = Saved { seed: seed.cast_unsigned(), maps: Vec::new() };
    each(from, "maps", |row| {
        let time = TimeOfDay::of_milliseconds(row.get("time_ms")?);
        let difficulty =
            row.get::<_, Option<String>>("difficulty")?.map(|it| it.parse()).transpose()?;
        saved
            .maps
            .push((arena(row)?, MapRecord::of(MapState { difficulty, ..MapState::at(time) })));
        Ok(())
    })?;
    each(from, "players", |row| {
        map(&mut saved, row)?.players.insert(id(row, "id")?, player(row)?);
        Ok(())
    })?;
    each(from, "carried", |row| {
        let owner = map(&mut saved, row)?.players.get_mut(&id(row, "owner")?);
        let stowed = Stowed { is_held: row.get("held")?, ..stowed(row)? };
        owner.context("its owner is missing")?.kit.unpack(stowed, row.get("shelved")?);
        Ok(())
    })?;
    each(from, "ground", |row| {
        map(&mut saved, row)?.state.lying.push(lying(row)?);
        Ok(())
    })?;
    bases::read(from, &mut saved)?;
    survival::read(from, &mut saved)?;
    vehicles::read(from, &mut saved)?;
    Ok(saved)
}

/// In the order that they were written.
fn each(from: &Transaction, table: &str, mut read: impl FnMut(&Row) -> Result<()>) -> Result<()> {
    let mut query = from.prepare(&format!("SELECT * FROM {table} ORDER BY rowid"))?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        read(row).with_context(|| format!("a row of `{table}`"))?;
    }
    Ok(())
}

fn map<'a>(saved: &'a mut Saved, row: &Row) -> Result<&'a mut MapRecord> {
    let arena = arena(row)?;
    let found = saved.maps.iter_mut().find(|(it, _)| *it == arena);
    found.map(|(_, map)| map).context("its map is missing")
}

fn arena(row: &Row) -> Result<Arena> {
    Ok(row.get::<_, String>("mode")?.parse()?)
}

fn id(row: &Row, column: &str) -> Result<PlayerId> {
    Ok(PlayerId(row.get::<_, i64>(column)?.cast_unsigned()))
}

fn numbers<const N: usize>(row: &Row, columns: [&str; N]) -> Result<[f32; N]> {
    let mut numbers = [0.0f32; N];
    for (number, column) in numbers.iter_mut().zip(columns) {
        *number = row.get(column)?;
        ensure!(number.abs() <= LARGEST_NUMBER, "`{column}` is {number}");
    }
    Ok(numbers)
}

fn item(row: &Row) -> Result<Item> {
    let guid = Guid::from_bytes(row.get("guid")?);
    let count = row.get("count")?;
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
        let [food, water] = [food, water].map(|share| share.clamp(0.0, 1.0));
        let health = health.clamp(1.0, FULL_HEALTH);
        let broken_ticks = row.get("broken_ticks")?;
        let pawn = PawnRecord {
            motion: MotionRecord::falling_at(Vec3::new(x, y, z), falling),
            look: Look { yaw, pitch },
            vitals: Vitals { health, broken_ticks, food, water, ..Vitals::default() },
            hands: Default::default(),
            is_third_person: false,
            is_seated: row.get("seated")?,
        };
        let (plan, aggressor_ticks, danger_ticks, sheltered_ms, time, ground_revision) =
            Default::default();
        Ok(Whereabouts {
            pawn,
            plan,
            aggressor_ticks,
            danger_ticks,
            sheltered_ms,
            time,
            ground_revision,
        })
    };
    let whereabouts = row.get::<_, Option<f32>>("health")?.map(whereabouts).transpose()?;
    let score = Score { kills: row.get("kills")?, deaths: row.get("deaths")? };
    Ok(PlayerRecord { name: row.get("name")?, kit, score, whereabouts, ..PlayerRecord::default() })
}

fn stowed(row: &Row) -> Result<Stowed> {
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
        // Whose it was is not known, so no clock of anybody else's may take it away.
        owner: PlayerId::NOBODY,
        fall: if row.get("death_drop")? { Fall::Died } else { Fall::Spilled },
    })
}
