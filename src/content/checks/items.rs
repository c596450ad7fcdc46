use crate::base::Guid;
use crate::content::manifest::digest;
use crate::content::{
    ConsumableDef, Content, DataFile, DataFilesById, GarmentDef, GrenadeDef, GridSize, GunDef,
    ItemDef, ItemUsage, MeleeDef, PieceDef, WornModel,
};

const GUN_POINTS: [&str; 3] = ["muzzle", "rail", "fore"];
const SIGHT_POINTS: [&str; 1] = ["eyepiece"];

/// The item's GUID, or if it has none of its own, one to suggest and to go on with.
pub fn unique_guid(content: &Content, files: &DataFilesById, item: &ItemDef) -> Guid {
    let file = &files[&item.id];
    let halves = [file.label(), item.name.clone()].map(|it| digest(file.digest(), it.as_bytes()));
    let spare =
        Guid::from_bytes((u128::from(halves[0]) << 64 | u128::from(halves[1])).to_le_bytes());
    let label = |other: &ItemDef| files[&other.id].label();
    if let Some(other) =
        content.items().find(|it| it.legacy_id.is_some() && it.legacy_id == item.legacy_id)
    {
        file.require(false, "legacy_id", format!("{} has this id too", label(other)));
    }
    let why = match content.item(item.guid) {
        Some(other) => format!("{} has this GUID too", label(other)),
        None if item.guid.legacy_id().is_none() => return item.guid,
        None => "it needs a GUID".to_owned(),
    };
    file.require(
        false,
        "guid",
        format!("{why}; give it one of its own, such as guid = \"{spare}\""),
    );
    spare
}

pub fn check_item(content: &Content, file: &DataFile, item: &ItemDef) {
    let model = file.look_up("model", &item.model, &content.models);
    let needs_points = |points: &[&str]| {
        for name in points.iter().filter(|name| model.is_some_and(|it| !it.has_point(name))) {
            file.require(false, "model", format!("its model needs the point `{name}`"));
        }
    };
    let message =
        "an item is only one of a gun, a melee weapon, a grenade, a consumable and a piece";
    file.require(item.usages().count() <= 1, "name", message);
    item.usage().into_iter().for_each(|_| needs_points(&["grip"]));
    match item.usage() {
        Some(ItemUsage::Gun(gun)) => {
            needs_points(&GUN_POINTS);
            gun.bayonets.first().into_iter().for_each(|_| needs_points(&["lug"]));
            check_gun_references(content, file, gun);
            self::check_gun_ranges(file, gun);
        }
        Some(ItemUsage::Melee(melee)) => self::check_melee(content, file, melee),
        Some(ItemUsage::Grenade(grenade)) => self::check_grenade(file, grenade),
        Some(ItemUsage::Consumable(consumable)) => {
            self::check_consumable(content, file, consumable)
        }
        Some(ItemUsage::Piece(piece)) => self::check_piece(content, file, piece),
        None => {}
    }
    if let Some(sight) = &item.sight {
        needs_points(&SIGHT_POINTS);
        file.check_range("zoom", sight.zoom, 1.0..=50.0);
        file.check_range("lens_radius", sight.lens_radius, 0.005..=0.1);
        check_item_kinds(content, file, &sight.fits, "gun", |it| it.gun.is_some());
    }
    check_grid_size(file, "size", item.size, 1.0);
    for it in item.garment.iter() {
        check_garment(content, file, it);
    }
    if let Some(it) = item.attire() {
        check_attire(content, file, it);
    }
    if let Some(it) = item.vision() {
        file.check_range("fog", it.fog, 0.0..=1.0);
    }
}

fn check_item_kinds(
    content: &Content,
    file: &DataFile,
    ids: &[String],
    noun: &str,
    is_one: fn(&ItemDef) -> bool,
) {
    for id in ids {
        file.require(
            file.look_up_item(id, content).is_none_or(is_one),
            id,
            format!("`{id}` is no {noun}"),
        );
    }
}

fn check_grid_size(file: &DataFile, key: &str, GridSize(width, height): GridSize, least: f32) {
    for side in [width, height] {
        file.check_range(key, side.into(), least..=GridSize::MAX_SIDE.into());
    }
}

fn check_piece(content: &Content, file: &DataFile, piece: &PieceDef) {
    let is_solid = content.models.get(&piece.model).is_none_or(|it| !it.hulls.is_empty());
    file.require(is_solid, "model", "a piece's model needs a part that is `solid`");
    file.check_range("health", piece.health.into(), 1.0..=u16::MAX.into());
    file.check_range("bullets", piece.bullets, 0.0..=10.0);
    check_grid_size(file, "storage", piece.storage, 0.0);
    file.look_up("sound", &piece.sound, &content.sounds);
    file.look_up("sound", &piece.break_sound, &content.sounds);
}

fn check_garment(content: &Content, file: &DataFile, garment: &GarmentDef) {
    check_grid_size(file, "pockets", garment.pockets, 0.0);
    file.check_range("armour", garment.armour, 0.0..=1.0);
    file.check_range("speed", garment.speed, 0.1..=3.0);
    file.check_range("fall_damage", garment.fall_damage, 0.0..=10.0);
    file.require(garment.state.len() <= u8::MAX.into(), "state", "a state has at most 255 bytes");
    file.look_up("sound", &garment.sound, &content.sounds);
}

pub fn check_attire(content: &Content, file: &DataFile, attire: WornModel) {
    file.look_up("model", attire.model, &content.models);
    attire.sleeves.and_then(|color| file.look_up("color", color, &content.palette.0));
}

fn check_damage(file: &DataFile, damage: f32, head_multiplier: f32, limb_multiplier: f32) {
    file.check_range("damage", damage, 0.0..=10_000.0);
    file.check_range("head_multiplier", head_multiplier, 0.0..=100.0);
    file.check_range("limb_multiplier", limb_multiplier, 0.0..=100.0);
}

fn check_melee(content: &Content, file: &DataFile, melee: &MeleeDef) {
    file.look_up("sound", &melee.sound, &content.sounds);
    check_damage(file, melee.damage, melee.head_multiplier, melee.limb_multiplier);
    file.check_range("reach", melee.reach, 0.5..=10.0);
    file.check_range("seconds", melee.seconds, 0.05..=10.0);
}

fn check_grenade(file: &DataFile, grenade: &GrenadeDef) {
    file.check_range("damage", grenade.damage, 0.0..=10_000.0);
    file.check_range("radius", grenade.radius, 0.1..=100.0);
    file.check_range("shake_degrees", grenade.shake_degrees, 0.0..=90.0);
    file.check_range("fuse_seconds", grenade.fuse_seconds, 0.1..=60.0);
    file.check_range("throw_speed", grenade.throw_speed, 0.0..=100.0);
}

fn check_consumable(content: &Content, file: &DataFile, consumable: &ConsumableDef) {
    file.look_up("sound", &consumable.sound, &content.sounds);
    file.check_range("seconds", consumable.seconds, 0.1..=60.0);
    file.check_range("health", consumable.health, 0.0..=100.0);
    file.check_range("stamina", consumable.stamina, 0.0..=1.0);
    file.check_range("food", consumable.food, 0.0..=1.0);
    file.check_range("water", consumable.water, 0.0..=1.0);
    file.check_range("hallucination_seconds", consumable.hallucination_seconds, 0.0..=600.0);
}

fn check_gun_references(content: &Content, file: &DataFile, gun: &GunDef) {
    file.look_up_item(&gun.rounds, content);
    check_item_kinds(content, file, &gun.sights, "sight", |it| it.sight.is_some());
    check_item_kinds(content, file, &gun.bayonets, "melee weapon", |it| it.melee.is_some());
    file.look_up("sound", &gun.sound, &content.sounds);
    file.look_up("sound", &gun.reload_sound, &content.sounds);
    file.look_up("model", &gun.casing, &content.models);
}

fn check_gun_ranges(file: &DataFile, gun: &GunDef) {
    file.require(!gun.fire_modes.is_empty(), "fire_modes", "a gun needs at least one fire mode");
    check_damage(file, gun.damage, gun.head_multiplier, gun.limb_multiplier);
    file.check_range("pellets", f32::from(gun.pellets.get()), 1.0..=32.0);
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
    for it in recoil.yaw {
        file.check_range("yaw", it, -45.0..=45.0);
    }
    for it in recoil.rise {
        file.check_range("rise", it, -45.0..=45.0);
    }
    for it in recoil.recovery.to_array() {
        file.check_range("recovery", it, 0.0..=1.0);
    }
    for it in kick.degrees.to_array() {
        file.check_range("degrees", it, 0.0..=45.0);
    }
    file.check_range("return_speed", kick.return_speed, 0.0..=1000.0);
    file.check_range("snappiness", kick.snappiness, 0.0..=1000.0);
    for it in gun.poses.factors() {
        file.check_range("poses", it, 0.0..=100.0);
    }
}
