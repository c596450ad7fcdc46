//! Reads worlds of formats 1 and 2, which had a table for each kind of thing and no checksums.

mod bases;
mod schema;
mod survival;
mod vehicles;

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3, Vec4};
use rusqlite::{Connection, Row, Transaction};

use super::ClothingFile;
use crate::base::{Guid, PlayerId, TimeOfDay, ViewAngles};
use crate::sim::{
    Arena, DropCause, DroppedItemRecord, FULL_HEALTH, InventoryCell, InventoryEntry, InventoryPage,
    ItemPlacement, ItemStack, LivingPlayerRecord, MAX_QUALITY, MapRecord, MapStateRecord,
    MovementRecord, PawnRecord, PlayerKit, PlayerRecord, PlayerScore, PlayerVitals,
};

const MAX_MAGNITUDE: f32 = 1e5;

pub struct LegacyWorld {
    pub seed: u64,
    /// Each arena that has been played has a record, and the latest is last.
    pub maps: Vec<(Arena, MapRecord)>,
}

/// The file does not change, since the transaction is never committed.
pub fn read(database: &mut Connection, format: u32) -> Result<LegacyWorld> {
    let from = &database.transaction()?;
    if format == 1 {
        from.execute_batch(schema::FROM_1_TO_2)?;
    }
    let seed: i64 = from.query_row("SELECT seed FROM world", [], |row| row.get(0))?;
    let mut saved = LegacyWorld { seed: seed.cast_unsigned(), maps: Vec::new() };
    for_each_row(from, "maps", |row| {
        let time = TimeOfDay::from_milliseconds(row.get("time_ms")?);
        let difficulty =
            row.get::<_, Option<String>>("difficulty")?.map(|it| it.parse()).transpose()?;
        saved.maps.push((
            read_arena(row)?,
            MapRecord::of(MapStateRecord { difficulty, ..MapStateRecord::at(time) }),
        ));
        Ok(())
    })?;
    for_each_row(from, "players", |row| {
        map_of(&mut saved, row)?.players.insert(read_player_id(row, "id")?, read_player(row)?);
        Ok(())
    })?;
    for_each_row(from, "carried", |row| {
        let owner = map_of(&mut saved, row)?.players.get_mut(&read_player_id(row, "owner")?);
        let stowed = InventoryEntry { is_held: row.get("held")?, ..read_inventory_item(row)? };
        owner.context("its owner is missing")?.kit.restore_entry(stowed, row.get("shelved")?);
        Ok(())
    })?;
    for_each_row(from, "ground", |row| {
        map_of(&mut saved, row)?.state.dropped_items.push(read_dropped_item(row)?);
        Ok(())
    })?;
    bases::read(from, &mut saved)?;
    survival::read(from, &mut saved)?;
    vehicles::read(from, &mut saved)?;
    Ok(saved)
}

/// In the order that they were written.
fn for_each_row(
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

fn map_of<'a>(saved: &'a mut LegacyWorld, row: &Row) -> Result<&'a mut MapRecord> {
    let arena = read_arena(row)?;
    let found = saved.maps.iter_mut().find(|(it, _)| *it == arena);
    found.map(|(_, map)| map).context("its map is missing")
}

fn read_arena(row: &Row) -> Result<Arena> {
    Ok(row.get::<_, String>("mode")?.parse()?)
}

fn read_player_id(row: &Row, column: &str) -> Result<PlayerId> {
    Ok(PlayerId(row.get::<_, i64>(column)?.cast_unsigned()))
}

fn read_floats<const N: usize>(row: &Row, columns: [&str; N]) -> Result<[f32; N]> {
    let mut numbers = [0.0f32; N];
    for (number, column) in numbers.iter_mut().zip(columns) {
        *number = row.get(column)?;
        ensure!(number.abs() <= MAX_MAGNITUDE, "`{column}` is {number}");
    }
    Ok(numbers)
}

fn read_item(row: &Row) -> Result<ItemStack> {
    let guid = Guid::from_bytes(row.get("guid")?);
    let count = row.get("count")?;
    let item = ItemStack { guid, count, quality: row.get("quality")?, state: row.get("state")? };
    ensure!(
        count > 0 && item.quality <= MAX_QUALITY && item.state.len() <= u8::MAX.into(),
        "no item can be like it"
    );
    Ok(item)
}

fn read_player(row: &Row) -> Result<PlayerRecord> {
    let mut kit = PlayerKit::default();
    if let Some(bytes) = row.get::<_, Option<Vec<u8>>>("wardrobe")? {
        kit.wardrobe = ClothingFile::read(&bytes).context("its wardrobe")?.into_wardrobe();
    }
    let whereabouts = |_: f32| -> Result<LivingPlayerRecord> {
        let [x, y, z, yaw, pitch, health, food, water, falling] = read_floats(
            row,
            ["x", "y", "z", "yaw", "pitch", "health", "food", "water", "falling"],
        )?;
        let [food, water] = [food, water].map(|share| share.clamp(0.0, 1.0));
        let health = health.clamp(1.0, FULL_HEALTH);
        let broken_ticks = row.get("broken_ticks")?;
        let pawn = PawnRecord {
            motion: MovementRecord::falling_at(Vec3::new(x, y, z), falling),
            look: ViewAngles { yaw, pitch },
            vitals: PlayerVitals { health, broken_ticks, food, water, ..PlayerVitals::default() },
            hands: Default::default(),
            is_third_person: false,
            is_seated: row.get("seated")?,
        };
        let (plan, aggressor_ticks, danger_ticks, sheltered_ms, time, ground_revision) =
            Default::default();
        Ok(LivingPlayerRecord {
            pawn,
            placement: plan,
            aggressor_ticks,
            danger_ticks,
            sheltered_ms,
            time,
            terrain_revision: ground_revision,
        })
    };
    let whereabouts = row.get::<_, Option<f32>>("health")?.map(whereabouts).transpose()?;
    let score = PlayerScore { kills: row.get("kills")?, deaths: row.get("deaths")? };
    Ok(PlayerRecord {
        name: row.get("name")?,
        kit,
        score,
        living: whereabouts,
        ..PlayerRecord::default()
    })
}

fn read_inventory_item(row: &Row) -> Result<InventoryEntry> {
    let place = |page: u8| -> Result<ItemPlacement> {
        let corner =
            InventoryCell { page: InventoryPage(page), x: row.get("x")?, y: row.get("y")? };
        Ok(ItemPlacement { corner, is_turned: row.get("turned")? })
    };
    let place = row.get::<_, Option<u8>>("page")?.map(place).transpose()?;
    Ok(InventoryEntry { item: read_item(row)?, place, is_held: false })
}

fn read_dropped_item(row: &Row) -> Result<DroppedItemRecord> {
    let rotation = Quat::from_vec4(Vec4::from(read_floats(row, ["qx", "qy", "qz", "qw"])?));
    Ok(DroppedItemRecord {
        item: read_item(row)?,
        position: read_floats(row, ["x", "y", "z"])?.into(),
        rotation: if rotation.is_normalized() { rotation } else { Quat::IDENTITY },
        ticks_left: row.get("ticks_left")?,
        // Whose it was is not known, so no clock of anybody else's may take it away.
        owner: PlayerId::NOBODY,
        cause: if row.get("death_drop")? { DropCause::Died } else { DropCause::Spilled },
    })
}
