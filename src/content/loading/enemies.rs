//! Loads `zombies.toml` and `raiders.toml`.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::references::look_up_item;
use crate::base::text;
use crate::content::data::{ContentFiles, SpannedTomlFile};
use crate::content::{Content, RaiderDef, ZombieCatalog, ZombieDef, ZombieKind};

pub fn load(content: &mut Content, files: &ContentFiles) {
    if let Some(file) = files.read_layered_file("zombies.toml")
        && let Some(catalog) = file.ok_or_report(file.parse())
    {
        check_zombies(content, &file, &catalog);
        content.zombies = catalog;
        content.manifest.add_one("list", "zombies", &file);
    }
    if let Some(file) = files.read_layered_file("raiders.toml")
        && let Some(raiders) = file.ok_or_report(file.parse())
    {
        check_raiders(content, &file, &raiders);
        content.raiders = raiders;
        content.manifest.add_one("list", "raiders", &file);
    }
}

fn check_zombies(content: &Content, file: &SpannedTomlFile, catalog: &ZombieCatalog) {
    let names: Vec<&str> = ZombieKind::VARIANTS.iter().map(|kind| kind.into()).collect();
    for name in &names {
        file.require(catalog.kinds.contains_key(*name), "kinds", format!("`{name}` is missing"));
    }
    for (name, def) in &catalog.kinds {
        file.require(names.contains(&name.as_str()), name, text::unknown("kind", name, &names));
        check_zombie(content, file, def);
    }

    let hordes = &catalog.hordes;
    file.check_range("growth_per_night", hordes.growth_per_night, 0.0..=100.0);
    file.check_range("max_growth_nights", hordes.max_growth_nights.into(), 0.0..=100.0);
    file.check_range("companion_share", hordes.companion_share, 0.0..=1.0);
    for wave in &hordes.waves {
        file.check_range("size", wave.size, 0.0..=500.0);
    }
    for mix in &hordes.mix {
        file.check_range("every", mix.every.into(), 1.0..=1000.0);
    }
}

fn check_zombie(content: &Content, file: &SpannedTomlFile, def: &ZombieDef) {
    file.require(!def.models.is_empty(), "models", "a kind needs at least one model");
    for id in &def.models {
        let is_person =
            file.look_up("model", id, &content.models).is_none_or(|model| model.is_person());
        file.require(is_person, id, "a zombie's model needs `person = true`");
    }
    file.look_up("sound", &def.cry, &content.sounds);
    file.check_range("pitch", def.pitch, 0.25..=4.0);
    file.check_range("health", def.health, 1.0..=1e5);
    file.check_range("speed", def.speed, 0.5..=12.0);
    file.check_range("rush_speed", def.rush_speed.unwrap_or(1.0), 0.5..=12.0);
    file.check_range("damage", def.damage, 0.0..=1e3);
    file.check_range("piece_damage", def.piece_damage, 0.0..=1e4);
    file.check_range("grab_seconds", def.grab_seconds, 0.0..=4.0);
    file.check_range("poise", def.poise, 1.0..=1e5);
    file.check_range("sight", def.sight, 0.0..=200.0);
    file.check_range("climb_height", def.climb_height, 0.0..=20.0);
    let check_timing = |windup_seconds: f32, rest_seconds: f32, sound: &str| {
        file.check_range("windup_seconds", windup_seconds, 0.1..=10.0);
        file.check_range("rest_seconds", rest_seconds, 1.0..=600.0);
        file.look_up("sound", sound, &content.sounds);
    };
    if let Some(scream) = &def.scream {
        file.check_range("radius", scream.radius, 0.0..=1000.0);
        check_timing(scream.windup_seconds, scream.rest_seconds, &scream.sound);
    }
    if let Some(spit) = &def.spit {
        file.check_range("range", spit.range, 1.0..=60.0);
        file.check_range("damage", spit.damage, 0.0..=1e3);
        check_timing(spit.windup_seconds, spit.rest_seconds, &spit.sound);
    }
}

fn check_raiders(content: &Content, file: &SpannedTomlFile, raiders: &BTreeMap<String, RaiderDef>) {
    for (id, def) in raiders {
        let items: Vec<_> =
            def.items.iter().map(|item| look_up_item(content, file, item)).collect();
        let has_gun = items.first().is_some_and(|item| item.is_none_or(|item| item.gun.is_some()));
        file.require(has_gun, id, "the first of its `items` must be a gun");
        file.look_up("table", &def.loot, &content.loot);
        file.check_range("sight", def.sight, 0.0..=400.0);
        file.check_range("aim_error", def.aim_error, 0.0..=20.0);
    }
}
