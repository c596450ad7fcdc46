//! What a file's types cannot say: that its names exist and its numbers are usable.

use anyhow::Result;

use super::file::DataFile;
use super::map::Map;
use super::model::Model;
use super::{
    Attire, Buildable, Cells, Consumable, Content, Garment, Grenade, Gun, ItemDef, Melee, Usage,
};

const GUN_POINTS: [&str; 3] = ["muzzle", "rail", "fore"];
/// From the origin, in metres.
const FURTHEST: f32 = 50_000.0;
const SIGHT_POINTS: [&str; 1] = ["eyepiece"];

pub fn ids_are_free(content: &Content, file: &DataFile, item: &ItemDef) -> Result<()> {
    if item.guid.legacy_id().is_some() {
        return Err(file.problem("guid", "a GUID may not be all zeros but for its last two bytes"));
    }
    if let Some(other) = content.item(item.guid) {
        return Err(file.problem("guid", format!("`{}` has this GUID too", other.id)));
    }
    match content
        .items()
        .find(|other| other.legacy_id.is_some() && other.legacy_id == item.legacy_id)
    {
        Some(other) => Err(file.problem("legacy_id", format!("`{}` has this id too", other.id))),
        None => Ok(()),
    }
}

pub fn item(content: &Content, file: &DataFile, item: &ItemDef) -> Result<()> {
    let model = file.look_up("model", &item.model, &content.models)?;
    let needs_points = |points: &[&str]| match points.iter().find(|name| !model.has_point(name)) {
        Some(name) => Err(file.problem("model", format!("its model needs the point `{name}`"))),
        None => Ok(()),
    };
    file.all_finite()?;
    if item.usages().count() > 1 {
        let message =
            "an item is only one of a gun, a melee weapon, a grenade, a consumable and a piece";
        return Err(file.problem("name", message));
    }
    item.usage().map_or(Ok(()), |_| needs_points(&["grip"]))?;
    match item.usage() {
        Some(Usage::Gun(gun)) => {
            needs_points(&GUN_POINTS)?;
            gun.bayonets.first().map_or(Ok(()), |_| needs_points(&["lug"]))?;
            names_in_gun(content, file, gun)?;
            self::gun(file, gun)?;
        }
        Some(Usage::Melee(melee)) => self::melee(content, file, melee)?,
        Some(Usage::Grenade(grenade)) => self::grenade(file, grenade)?,
        Some(Usage::Consumable(consumable)) => self::consumable(content, file, consumable)?,
        Some(Usage::Piece(piece)) => self::piece(content, file, piece)?,
        None => {}
    }
    if let Some(sight) = &item.sight {
        needs_points(&SIGHT_POINTS)?;
        file.within("zoom", sight.zoom, 1.0..=50.0)?;
        file.within("lens_radius", sight.lens_radius, 0.005..=0.1)?;
    }
    cells(file, "size", item.size, 1.0)?;
    item.garment.as_ref().map_or(Ok(()), |it| garment(content, file, it))?;
    item.attire().map_or(Ok(()), |it| attire(content, file, it))?;
    item.vision().map_or(Ok(()), |vision| file.within("fog", vision.fog, 0.0..=1.0))
}

fn cells(file: &DataFile, key: &str, Cells(width, height): Cells, least: f32) -> Result<()> {
    [width, height]
        .into_iter()
        .try_for_each(|side| file.within(key, side.into(), least..=Cells::LONGEST.into()))
}

fn piece(content: &Content, file: &DataFile, piece: &Buildable) -> Result<()> {
    if file.look_up("model", &piece.model, &content.models)?.solids.is_empty() {
        return Err(file.problem("model", "a piece's model needs a part that is `solid`"));
    }
    file.within("health", piece.health.into(), 1.0..=u16::MAX.into())?;
    file.within("bullets", piece.bullets, 0.0..=10.0)?;
    cells(file, "storage", piece.storage, 0.0)?;
    [&piece.sound, &piece.break_sound]
        .into_iter()
        .try_for_each(|id| file.look_up("sound", id, &content.sounds).map(drop))
}

fn garment(content: &Content, file: &DataFile, garment: &Garment) -> Result<()> {
    cells(file, "pockets", garment.pockets, 0.0)?;
    file.within("armour", garment.armour, 0.0..=1.0)?;
    file.within("speed", garment.speed, 0.1..=3.0)?;
    file.within("fall_damage", garment.fall_damage, 0.0..=10.0)?;
    if garment.state.len() > u8::MAX.into() {
        return Err(file.problem("state", "a state has at most 255 bytes"));
    }
    file.look_up("sound", &garment.sound, &content.sounds).map(drop)
}

pub fn attire(content: &Content, file: &DataFile, attire: Attire) -> Result<()> {
    file.look_up("model", attire.model, &content.models)?;
    attire
        .sleeves
        .map_or(Ok(()), |color| file.look_up("color", color, &content.palette.0).map(drop))
}

fn names_in_gun(content: &Content, file: &DataFile, gun: &Gun) -> Result<()> {
    let named = |id: &str| file.item(id, content);
    named(&gun.rounds)?;
    for id in &gun.sights {
        named(id)?.sight.as_ref().ok_or_else(|| file.problem(id, format!("`{id}` is no sight")))?;
    }
    for id in &gun.bayonets {
        let no_blade = || file.problem(id, format!("`{id}` is no melee weapon"));
        named(id)?.melee.as_ref().ok_or_else(no_blade)?;
    }
    file.look_up("sound", &gun.sound, &content.sounds)?;
    file.look_up("sound", &gun.reload_sound, &content.sounds)?;
    file.look_up("model", &gun.casing, &content.models).map(drop)
}

fn damage(file: &DataFile, damage: f32, head_multiplier: f32, limb_multiplier: f32) -> Result<()> {
    file.within("damage", damage, 0.0..=10_000.0)?;
    file.within("head_multiplier", head_multiplier, 0.0..=100.0)?;
    file.within("limb_multiplier", limb_multiplier, 0.0..=100.0)
}

fn melee(content: &Content, file: &DataFile, melee: &Melee) -> Result<()> {
    file.look_up("sound", &melee.sound, &content.sounds)?;
    damage(file, melee.damage, melee.head_multiplier, melee.limb_multiplier)?;
    file.within("reach", melee.reach, 0.5..=10.0)?;
    file.within("seconds", melee.seconds, 0.05..=10.0)
}

fn grenade(file: &DataFile, grenade: &Grenade) -> Result<()> {
    file.within("damage", grenade.damage, 0.0..=10_000.0)?;
    file.within("radius", grenade.radius, 0.1..=100.0)?;
    file.within("shake_degrees", grenade.shake_degrees, 0.0..=90.0)?;
    file.within("fuse_seconds", grenade.fuse_seconds, 0.1..=60.0)?;
    file.within("throw_speed", grenade.throw_speed, 0.0..=100.0)
}

fn consumable(content: &Content, file: &DataFile, consumable: &Consumable) -> Result<()> {
    file.look_up("sound", &consumable.sound, &content.sounds)?;
    file.within("seconds", consumable.seconds, 0.1..=60.0)?;
    file.within("health", consumable.health, 0.0..=100.0)?;
    file.within("stamina", consumable.stamina, 0.0..=1.0)?;
    file.within("food", consumable.food, 0.0..=1.0)?;
    file.within("water", consumable.water, 0.0..=1.0)?;
    file.within("hallucination_seconds", consumable.hallucination_seconds, 0.0..=600.0)
}

fn gun(file: &DataFile, gun: &Gun) -> Result<()> {
    if gun.fire_modes.is_empty() {
        return Err(file.problem("fire_modes", "a gun needs at least one fire mode"));
    }
    damage(file, gun.damage, gun.head_multiplier, gun.limb_multiplier)?;
    file.within("pellets", f32::from(gun.pellets.get()), 1.0..=32.0)?;
    file.within("aim_speed", gun.aim_speed, 0.0..=2.0)?;
    file.within("noise_radius", gun.noise_radius, 0.0..=5_000.0)?;
    file.within("range", gun.range, 1.0..=5_000.0)?;
    file.within("rounds_per_minute", gun.rounds_per_minute, 1.0..=3_600.0)?;
    file.within("reload_seconds", gun.reload_seconds, 0.1..=60.0)?;
    file.within("aim_seconds", gun.aim_seconds, 0.01..=5.0)?;
    file.within("zoom", gun.zoom, 1.0..=50.0)?;
    file.within("spread", gun.spread, 0.0..=45.0)?;
    file.within("tracer_speed", gun.tracer_speed, 1.0..=10_000.0)
}

pub fn pickups(content: &Content, file: &DataFile, model: &Model) -> Result<()> {
    let mut ids = model.fittings.pickups.iter().flat_map(|it| it.sight.iter().chain([&it.item]));
    ids.try_for_each(|id| file.item(id, content).map(drop))
}

pub fn map(content: &Content, file: &DataFile, map: &Map) -> Result<()> {
    names_in_map(content, file, map)?;
    file.all_finite()?;
    if map.spawns.is_empty() {
        return Err(file.problem("spawns", "a map needs at least one spawn"));
    }
    for road in &map.roads {
        file.within("width", road.width, 0.5..=50.0)?;
        road.points.iter().try_for_each(|point| {
            file.within("points", point.abs().max_element(), 0.0..=FURTHEST)
        })?;
    }
    for pool in &map.terrain.pools {
        file.within("depth", pool.depth, 0.1..=50.0)?;
    }
    for plate in &map.plates {
        file.within("diameter", plate.diameter, 0.05..=20.0)?;
    }
    let scatters = || map.scatter.iter().chain(&map.undergrowth);
    scatters().try_for_each(|scatter| file.within("count", scatter.count as f32, 0.0..=2e6))?;
    for scale in scatters().flat_map(|it| it.scale).chain(map.placements().map(|(_, it)| it.scale))
    {
        file.within("scale", scale, 0.05..=1000.0)?;
    }
    map.course.iter().try_for_each(|it| course(content, file, it))?;
    file.within("gravity", map.gravity, 1.0..=100.0)?;
    file.within("jump_height", map.jump_height, 0.0..=50.0)?;
    file.within("cells", f32::from(map.terrain.cells), 32.0..=1024.0)?;
    file.within("cell_size", map.terrain.cell_size, 0.5..=32.0)
}

fn course(content: &Content, file: &DataFile, course: &super::map::Course) -> Result<()> {
    course.loadout.items.iter().try_for_each(|id| file.item(id, content).map(drop))?;
    let distances =
        course.focus.iter().filter_map(|it| it.distance).chain([course.camera.distance]);
    distances.into_iter().try_for_each(|it| file.within("distance", it, 4.0..=100.0))?;
    file.within("speed", course.camera.speed, 0.01..=10.0)?;
    file.within("fade_speed", course.camera.fade_speed, 0.1..=100.0)?;
    course.quakes.iter().try_for_each(|it| file.within("metres", it.metres, 0.0..=2.0))?;
    course.chase.iter().try_for_each(|chase| {
        file.look_up("model", &chase.boss, &content.models)?;
        file.within("speed", chase.speed, 1.0..=7.0).map_err(|_| {
            file.problem("chase", "its `speed` must be from 1 to 7, which is a player's best")
        })
    })
}

fn names_in_map(content: &Content, file: &DataFile, map: &Map) -> Result<()> {
    let scattered = map.scatter.iter().chain(&map.undergrowth).flat_map(|scatter| &scatter.models);
    for model in map.placements().map(|(_, prop)| &prop.model).chain(scattered) {
        file.look_up("model", model, &content.models)?;
    }
    let tables = map.sites.iter().filter_map(|site| site.loot.as_ref());
    for table in tables.chain(map.loot.iter().map(|point| &point.table)) {
        file.look_up("table", table, &content.loot)?;
    }
    let roads =
        map.roads.iter().flat_map(|it| it.shoulder.iter().chain(&it.dashes).chain([&it.color]));
    let yards = map.sites.iter().flat_map(|site| &site.paving).map(|it| &it.color);
    roads
        .chain(yards)
        .try_for_each(|color| file.look_up("color", color, &content.palette.0).map(drop))
}
