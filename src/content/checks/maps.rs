use crate::content::map::{Berth, Course, Map, Stand};
use crate::content::model::Model;
use crate::content::{Content, DataFile};

/// From the origin, in metres.
const FURTHEST: f32 = 50_000.0;

pub fn pickups(content: &Content, file: &DataFile, model: &Model) {
    for id in model.fittings.pickups.iter().flat_map(|it| it.sight.iter().chain([&it.item])) {
        file.item(id, content);
    }
}

pub fn map(content: &Content, file: &DataFile, map: &Map) {
    names_in_map(content, file, map);
    file.require(!map.spawns.is_empty(), "spawns", "a map needs at least one spawn");
    let reach = map.terrain.cells as f32 * map.terrain.cell_size / 2.0;
    let is_on_it = |spawn: &Stand| (spawn.at - map.terrain.center).abs().max_element() <= reach;
    file.require(
        map.spawns.iter().all(is_on_it),
        "spawns",
        format!("each must be within {reach} m of the terrain's `center`"),
    );
    for road in &map.roads {
        file.within("width", road.width, 0.5..=50.0);
        for point in road.points.iter() {
            file.within("points", point.abs().max_element(), 0.0..=FURTHEST);
        }
    }
    for pool in &map.terrain.pools {
        file.within("depth", pool.depth, 0.1..=50.0);
    }
    for plate in &map.plates {
        file.within("diameter", plate.diameter, 0.05..=20.0);
    }
    let scatters = || map.scatter.iter().chain(&map.undergrowth);
    for scatter in scatters() {
        file.within("count", scatter.count as f32, 0.0..=2e6);
    }
    for scale in scatters().flat_map(|it| it.scale).chain(map.placements().map(|(_, it)| it.scale))
    {
        file.within("scale", scale, 0.05..=1000.0);
    }
    for it in map.chart.iter() {
        file.within("size", it.size, 10.0..=FURTHEST);
    }
    for it in map.course.iter() {
        course(content, file, it);
    }
    file.within("gravity", map.gravity, 1.0..=100.0);
    file.within("jump_height", map.jump_height, 0.0..=50.0);
    file.within("cells", map.terrain.cells as f32, 32.0..=1024.0);
    file.within("cell_size", map.terrain.cell_size, 0.5..=32.0);
}

fn course(content: &Content, file: &DataFile, course: &Course) {
    for id in &course.loadout.items {
        file.item(id, content);
    }
    let distances =
        course.focus.iter().filter_map(|it| it.distance).chain([course.camera.distance]);
    for it in distances {
        file.within("distance", it, 4.0..=100.0);
    }
    file.within("speed", course.camera.speed, 0.01..=10.0);
    file.within("fade_speed", course.camera.fade_speed, 0.1..=100.0);
    for quake in course.quakes.iter() {
        file.within("metres", quake.metres, 0.0..=2.0);
    }
    if let Some(chase) = &course.chase {
        file.look_up("model", &chase.boss, &content.models);
        let message = "its `speed` must be from 1 to 7, which is a player's best";
        file.require((1.0..=7.0).contains(&chase.speed), "chase", message);
    }
}

fn names_in_map(content: &Content, file: &DataFile, map: &Map) {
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
    for Berth { kind, .. } in &map.vehicles {
        file.judge(kind, content.vehicle_named(kind));
    }
}
