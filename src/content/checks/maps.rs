use crate::content::map::{CourseDef, MapDef, SpawnPoint, VehicleSpawn};
use crate::content::model::Model;
use crate::content::{Content, DataFile};

/// From the origin, in metres.
const MAX_COORDINATE: f32 = 50_000.0;

pub fn check_pickups(content: &Content, file: &DataFile, model: &Model) {
    for id in model.attachments.pickups.iter().flat_map(|it| it.sight.iter().chain([&it.item])) {
        file.look_up_item(id, content);
    }
}

pub fn check_map(content: &Content, file: &DataFile, map: &MapDef) {
    check_map_references(content, file, map);
    file.require(!map.spawns.is_empty(), "spawns", "a map needs at least one spawn");
    let reach = map.terrain.cells as f32 * map.terrain.cell_size / 2.0;
    let is_on_it =
        |spawn: &SpawnPoint| (spawn.at - map.terrain.center).abs().max_element() <= reach;
    file.require(
        map.spawns.iter().all(is_on_it),
        "spawns",
        format!("each must be within {reach} m of the terrain's `center`"),
    );
    for road in &map.roads {
        file.check_range("width", road.width, 0.5..=50.0);
        for point in road.points.iter() {
            file.check_range("points", point.abs().max_element(), 0.0..=MAX_COORDINATE);
        }
    }
    for pool in &map.terrain.pools {
        file.check_range("depth", pool.depth, 0.1..=50.0);
    }
    for plate in &map.plates {
        file.check_range("diameter", plate.diameter, 0.05..=20.0);
    }
    let scatters = || map.scatter.iter().chain(&map.undergrowth);
    for scatter in scatters() {
        file.check_range("count", scatter.count as f32, 0.0..=2e6);
    }
    for scale in scatters().flat_map(|it| it.scale).chain(map.placements().map(|(_, it)| it.scale))
    {
        file.check_range("scale", scale, 0.05..=1000.0);
    }
    for it in map.chart.iter() {
        file.check_range("size", it.size, 10.0..=MAX_COORDINATE);
    }
    for it in map.course.iter() {
        check_course(content, file, it);
    }
    file.check_range("gravity", map.gravity, 1.0..=100.0);
    file.check_range("jump_height", map.jump_height, 0.0..=50.0);
    file.check_range("cells", map.terrain.cells as f32, 32.0..=1024.0);
    file.check_range("cell_size", map.terrain.cell_size, 0.5..=32.0);
}

fn check_course(content: &Content, file: &DataFile, course: &CourseDef) {
    for id in &course.loadout.items {
        file.look_up_item(id, content);
    }
    let distances =
        course.focus.iter().filter_map(|it| it.distance).chain([course.camera.distance]);
    for it in distances {
        file.check_range("distance", it, 4.0..=100.0);
    }
    file.check_range("speed", course.camera.speed, 0.01..=10.0);
    file.check_range("fade_speed", course.camera.fade_speed, 0.1..=100.0);
    for quake in course.quakes.iter() {
        file.check_range("metres", quake.metres, 0.0..=2.0);
    }
    if let Some(chase) = &course.chase {
        file.look_up("model", &chase.boss, &content.models);
        let message = "its `speed` must be from 1 to 7, which is a player's best";
        file.require((1.0..=7.0).contains(&chase.speed), "chase", message);
    }
}

fn check_map_references(content: &Content, file: &DataFile, map: &MapDef) {
    let scattered = map.scatter.iter().chain(&map.undergrowth).flat_map(|scatter| &scatter.models);
    for model in map.placements().map(|(_, prop)| &prop.model).chain(scattered) {
        file.look_up("model", model, &content.models);
    }
    let tables = map.sites.iter().filter_map(|site| site.loot.as_ref());
    for table in tables.chain(map.loot.iter().map(|point| &point.table)) {
        file.look_up("table", table, &content.loot);
    }
    let roads =
        map.roads.iter().flat_map(|it| it.shoulder.iter().chain(&it.dashes).chain([&it.color]));
    let yards = map.sites.iter().flat_map(|site| &site.paving).map(|it| &it.color);
    for color in roads.chain(yards) {
        file.look_up("color", color, &content.palette.0);
    }
    for VehicleSpawn { kind, .. } in &map.vehicles {
        file.ok_or_report_at(kind, content.vehicle_named(kind));
    }
}
