//! Checks that an item's references exist, and that its numbers are in range.

use super::references::{check_worn_model, look_up_item};
use crate::content::{
    AccessoryDef, ConsumableDef, Content, GarmentDef, GrenadeDef, GridSize, GunDef, ItemDef,
    ItemUsage, MeleeDef, PieceDef, RoundDef, SightDef, SpannedTomlFile, VisionEffect,
};

pub fn check_item(content: &Content, file: &SpannedTomlFile, item: &ItemDef) {
    if let Some(model) = file.look_up("model", &item.model, &content.models) {
        for point in required_points(item) {
            let message = format!("its model needs the point `{point}`");
            file.require(model.has_point(point), "model", message);
        }
    }
    check_grid_size(file, "size", item.size, 1.0);

    let message = "an item is only one of a gun, a melee weapon, a grenade, a consumable, a piece and a viewer";
    file.require(item.usages().count() <= 1, "name", message);
    match item.usage() {
        Some(ItemUsage::Gun(gun)) => {
            check_gun_references(content, file, gun);
            check_gun_ranges(file, gun);
        }
        Some(ItemUsage::Melee(melee)) => check_melee(content, file, melee),
        Some(ItemUsage::Grenade(grenade)) => check_grenade(file, grenade),
        Some(ItemUsage::Consumable(consumable)) => check_consumable(content, file, consumable),
        Some(ItemUsage::Piece(piece)) => check_piece(content, file, piece),
        Some(ItemUsage::Viewer(viewer)) => {
            let has_fixed_zoom = item.sight.as_ref().is_some_and(|sight| sight.min_zoom.is_none());
            file.require(has_fixed_zoom, "viewer", "a viewer needs a `sight` with no `min_zoom`");
            file.check_range("measures", viewer.measures.unwrap_or(1.0), 1.0..=5_000.0);
        }
        None => {}
    }

    if let Some(sight) = &item.sight {
        check_sight(content, file, sight);
    }
    if let Some(accessory) = &item.accessory {
        check_accessory(content, file, accessory);
    }
    check_item_kinds(content, file, item.declared_fits(), "gun", |item| item.gun.is_some());
    if let Some(round) = item.round {
        file.check_range("bc", round.bc, RoundDef::COEFFICIENTS);
        file.check_range("muzzle_speed", round.muzzle_speed, RoundDef::MUZZLE_SPEEDS);
    }
    if let Some(garment) = &item.garment {
        check_garment(content, file, garment);
    }
    if let Some(worn) = item.attire() {
        check_worn_model(content, file, worn);
    }
    if let Some(vision) = item.vision() {
        check_vision(file, vision);
    }
}

fn check_sight(content: &Content, file: &SpannedTomlFile, sight: &SightDef) {
    file.check_range("zoom", sight.zoom, 1.0..=50.0);
    if let Some(min_zoom) = sight.min_zoom {
        file.check_range("min_zoom", min_zoom, 1.0..=sight.zoom);
    }
    if let Some(objective) = sight.objective {
        file.check_range("objective", objective, 5.0..=200.0);
    }
    file.check_range("lens_radius", sight.lens_radius, 0.005..=0.1);
    file.look_up("reticle", &sight.reticle, &content.reticles);
}

fn check_vision(file: &SpannedTomlFile, vision: VisionEffect) {
    file.check_range("fog", vision.fog, 0.0..=1.0);
    file.check_range("sensor", vision.sensor.into(), 32.0..=2048.0);
    if let Some(field) = vision.field {
        file.check_range("field", field, 10.0..=120.0);
        file.require(vision.is_tube(), "field", "only a `military` or `civilian` tube has a field");
    }
}

fn check_accessory(content: &Content, file: &SpannedTomlFile, accessory: &AccessoryDef) {
    let kinds = [accessory.suppressor.is_some(), accessory.lamp.is_some(), accessory.sunshade];
    let message = "an accessory is exactly one of a suppressor, a lamp and a sunshade";
    file.require(kinds.into_iter().filter(|is| *is).count() == 1, "accessory", message);
    if let Some(suppressor) = &accessory.suppressor {
        file.check_range("noise", suppressor.noise, 0.0..=1.0);
        file.look_up("sound", &suppressor.sound, &content.sounds);
    }
    if let Some(lamp) = &accessory.lamp {
        file.check_range("brightness", lamp.brightness, 0.0..=100_000.0);
        file.check_range("range", lamp.range, 1.0..=300.0);
        file.require(lamp.infrared || !lamp.laser, "laser", "only an `infrared` lamp has a laser");
        file.check_range("cone", lamp.cone, 1.0..=170.0);
    }
}

/// Returns the named points that the item's model must have.
fn required_points(item: &ItemDef) -> Vec<&'static str> {
    let mut points = Vec::new();
    if item.usage().is_some() {
        points.push("grip");
    }
    if let Some(gun) = &item.gun {
        points.extend(["muzzle", "rail", "fore"]);
        if !gun.bayonets.is_empty() {
            points.push("lug");
        }
    }
    if item.sight.is_some() {
        points.push("eyepiece");
    }
    points
}

/// Checks that each of `ids` is an item of the kind that `noun` names.
fn check_item_kinds(
    content: &Content,
    file: &SpannedTomlFile,
    ids: &[String],
    noun: &str,
    is_of_kind: fn(&ItemDef) -> bool,
) {
    for id in ids {
        file.require(
            look_up_item(content, file, id).is_none_or(is_of_kind),
            id,
            format!("`{id}` is no {noun}"),
        );
    }
}

fn check_grid_size(
    file: &SpannedTomlFile,
    key: &str,
    GridSize(width, height): GridSize,
    min_side: f32,
) {
    for side in [width, height] {
        file.check_range(key, side.into(), min_side..=GridSize::MAX_SIDE.into());
    }
}

fn check_piece(content: &Content, file: &SpannedTomlFile, piece: &PieceDef) {
    let is_solid = content.models.get(&piece.model).is_none_or(|model| !model.hulls.is_empty());
    file.require(is_solid, "model", "a piece's model needs a part that is `solid`");
    file.check_range("health", piece.health.into(), 1.0..=u16::MAX.into());
    file.check_range("bullets", piece.bullets, 0.0..=10.0);
    file.check_range("claim_radius", piece.claim_radius, 0.0..=PieceDef::MAX_CLAIM_RADIUS);
    if let Some(spikes) = piece.spikes {
        file.check_range("damage", spikes.damage, 0.0..=1e4);
        file.check_range("wear", spikes.wear, 0.0..=1e4);
    }
    check_grid_size(file, "storage", piece.storage, 0.0);
    file.look_up("sound", &piece.sound, &content.sounds);
    file.look_up("sound", &piece.break_sound, &content.sounds);
}

fn check_garment(content: &Content, file: &SpannedTomlFile, garment: &GarmentDef) {
    check_grid_size(file, "pockets", garment.pockets, 0.0);
    file.check_range("armour", garment.armour, 0.0..=1.0);
    file.check_range("speed", garment.speed, 0.1..=3.0);
    file.check_range("fall_damage", garment.fall_damage, 0.0..=10.0);
    file.require(garment.state.len() <= u8::MAX.into(), "state", "a state has at most 255 bytes");
    file.look_up("sound", &garment.sound, &content.sounds);
}

fn check_damage(file: &SpannedTomlFile, damage: f32, head_multiplier: f32, limb_multiplier: f32) {
    file.check_range("damage", damage, 0.0..=10_000.0);
    file.check_range("head_multiplier", head_multiplier, 0.0..=100.0);
    file.check_range("limb_multiplier", limb_multiplier, 0.0..=100.0);
}

fn check_melee(content: &Content, file: &SpannedTomlFile, melee: &MeleeDef) {
    file.look_up("sound", &melee.sound, &content.sounds);
    check_damage(file, melee.damage, melee.head_multiplier, melee.limb_multiplier);
    file.check_range("reach", melee.reach, 0.5..=10.0);
    file.check_range("seconds", melee.seconds, 0.05..=10.0);
}

fn check_grenade(file: &SpannedTomlFile, grenade: &GrenadeDef) {
    file.check_range("damage", grenade.damage, 0.0..=10_000.0);
    file.check_range("radius", grenade.radius, 0.1..=100.0);
    file.check_range("shake_degrees", grenade.shake_degrees, 0.0..=90.0);
    file.check_range("fuse_seconds", grenade.fuse_seconds, 0.1..=60.0);
    file.check_range("throw_speed", grenade.throw_speed, 0.0..=100.0);
}

fn check_consumable(content: &Content, file: &SpannedTomlFile, consumable: &ConsumableDef) {
    file.look_up("sound", &consumable.sound, &content.sounds);
    file.check_range("seconds", consumable.seconds, 0.1..=60.0);
    file.check_range("health", consumable.health, 0.0..=100.0);
    file.check_range("stamina", consumable.stamina, 0.0..=1.0);
    file.check_range("food", consumable.food, 0.0..=1.0);
    file.check_range("water", consumable.water, 0.0..=1.0);
    file.check_range("hallucination_seconds", consumable.hallucination_seconds, 0.0..=600.0);
}

fn check_gun_references(content: &Content, file: &SpannedTomlFile, gun: &GunDef) {
    look_up_item(content, file, &gun.rounds);
    check_item_kinds(content, file, &gun.sights, "sight", |item| item.sight.is_some());
    check_item_kinds(content, file, &gun.bayonets, "melee weapon", |item| item.melee.is_some());
    check_item_kinds(content, file, &gun.accessories, "accessory", |item| item.accessory.is_some());
    for sound in gun.bolt_sound.iter().chain([&gun.sound]) {
        file.look_up("sound", sound, &content.sounds);
    }
    file.look_up("sound", &gun.reload_sound, &content.sounds);
    file.look_up("model", &gun.casing, &content.models);
}

fn check_gun_ranges(file: &SpannedTomlFile, gun: &GunDef) {
    file.require(!gun.fire_modes.is_empty(), "fire_modes", "a gun needs at least one fire mode");
    check_damage(file, gun.damage, gun.head_multiplier, gun.limb_multiplier);
    file.check_range("pellets", f32::from(gun.pellets.get()), 1.0..=32.0);
    file.check_range("barrel_factor", gun.barrel_factor, 0.25..=2.0);
    file.check_range("aim_speed", gun.aim_speed, 0.0..=2.0);
    file.check_range("noise_radius", gun.noise_radius, 0.0..=5_000.0);
    file.check_range("range", gun.range, 1.0..=5_000.0);
    file.check_range("rounds_per_minute", gun.rounds_per_minute, 1.0..=3_600.0);
    file.check_range("reload_seconds", gun.reload_seconds, 0.1..=60.0);
    file.check_range("aim_seconds", gun.aim_seconds, 0.01..=5.0);
    file.check_range("zoom", gun.zoom, 1.0..=50.0);
    file.check_range("spread", gun.spread, 0.0..=45.0);
    file.check_range("tracer_speed", gun.tracer_speed, 1.0..=10_000.0);
    let recoil = &gun.recoil;
    let kick = &gun.kick;
    for degrees in recoil.yaw {
        file.check_range("yaw", degrees, -45.0..=45.0);
    }
    for degrees in recoil.rise {
        file.check_range("rise", degrees, -45.0..=45.0);
    }
    for fraction in recoil.recovery.to_array() {
        file.check_range("recovery", fraction, 0.0..=1.0);
    }
    for degrees in kick.degrees.to_array() {
        file.check_range("degrees", degrees, 0.0..=45.0);
    }
    file.check_range("return_speed", kick.return_speed, 0.0..=1000.0);
    file.check_range("snappiness", kick.snappiness, 0.0..=1000.0);
    for factor in gun.poses.factors() {
        file.check_range("poses", factor, 0.0..=100.0);
    }
}
