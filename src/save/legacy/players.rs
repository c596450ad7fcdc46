//! Reads the tables of players and of what they carry.

use anyhow::{Context, Result};
use glam::Vec3;
use rusqlite::{Row, Transaction};

use super::items::read_inventory_item;
use super::tables::{LegacyWorld, for_each_row, map_of, read_floats, read_player_id};
use crate::base::ViewAngles;
use crate::save::ClothingFile;
use crate::sim::{
    FULL_HEALTH, InventoryEntry, LivingPlayerRecord, MovementRecord, PawnRecord, PlayerGear,
    PlayerRecord, PlayerScore, PlayerVitals,
};

pub fn read(from: &Transaction, saved: &mut LegacyWorld) -> Result<()> {
    for_each_row(from, "players", |row| {
        map_of(saved, row)?.players.insert(read_player_id(row, "id")?, read_player(row)?);
        Ok(())
    })?;
    for_each_row(from, "carried", |row| {
        let owner = map_of(saved, row)?.players.get_mut(&read_player_id(row, "owner")?);
        let entry = InventoryEntry { is_held: row.get("held")?, ..read_inventory_item(row)? };
        owner.context("its owner is missing")?.gear.restore_entry(entry, row.get("shelved")?);
        Ok(())
    })
}

fn read_player(row: &Row) -> Result<PlayerRecord> {
    let mut gear = PlayerGear::default();
    if let Some(bytes) = row.get::<_, Option<Vec<u8>>>("wardrobe")? {
        gear.wardrobe = ClothingFile::read(&bytes).context("its wardrobe")?.into_wardrobe();
    }
    // The body's columns are null for a dead player.
    let is_alive = row.get::<_, Option<f32>>("health")?.is_some();
    let living = if is_alive { Some(read_body(row)?) } else { None };
    let score = PlayerScore { kills: row.get("kills")?, deaths: row.get("deaths")? };
    Ok(PlayerRecord { name: row.get("name")?, gear, score, living, ..PlayerRecord::default() })
}

fn read_body(row: &Row) -> Result<LivingPlayerRecord> {
    let [x, y, z, yaw, pitch] = read_floats(row, ["x", "y", "z", "yaw", "pitch"])?;
    let [health, food, water, falling] = read_floats(row, ["health", "food", "water", "falling"])?;
    let vitals = PlayerVitals {
        health: health.clamp(1.0, FULL_HEALTH),
        broken_ticks: row.get("broken_ticks")?,
        food: food.clamp(0.0, 1.0),
        water: water.clamp(0.0, 1.0),
        ..PlayerVitals::default()
    };
    let pawn = PawnRecord {
        motion: MovementRecord::falling_at(Vec3::new(x, y, z), falling),
        look: ViewAngles { yaw, pitch },
        vitals,
        hands: Default::default(),
        is_third_person: false,
        is_seated: row.get("seated")?,
    };
    Ok(LivingPlayerRecord {
        pawn,
        placement: None,
        aggressor_ticks: 0,
        danger_ticks: 0,
        sheltered_ms: 0,
        time: None,
        terrain_revision: 0,
    })
}
