//! Loads `maps/`, and builds a model for each block of a course.

use super::references::look_up_item;
use crate::content::data::{ContentFiles, build_each};
use crate::content::map::{CourseDef, MapDef, SpawnPoint, course_block_model};
use crate::content::{Content, SpannedTomlFile};

/// The furthest that a road may be from the origin, in metres.
const MAX_COORDINATE: f32 = 50_000.0;

pub fn load(content: &mut Content, files: &ContentFiles) {
    let files = files.files_by_id("maps");
    content.maps = build_each(&files, |_, file| {
        let mut map: MapDef = file.parse()?;
        map.is_from_mod = file.is_from_mod();
        file.ok_or_report(map.terrain.read_heightmap(file));
        check_references(content, file, &map);
        check_ranges(file, &map);
        if let Some(course) = &map.course {
            check_course(content, file, course);
        }
        check_trials(content, file, &map);
        Ok(map)
    });
    for (id, map) in &content.maps {
        let Some(course) = &map.course else { continue };
        for (index, block) in course.blocks.iter().enumerate() {
            let model = course_block_model(block, &content.palette);
            content.models.insert(CourseDef::block_model_id(id, index), model);
        }
    }
    content.manifest.add("map", &files);
}

fn check_references(content: &Content, file: &SpannedTomlFile, map: &MapDef) {
    for (_, placement) in map.placements() {
        file.look_up("model", &placement.model, &content.models);
        if let Some(table) = &placement.loot {
            file.look_up("table", table, &content.loot);
        }
    }
    for rule in map.scatter.iter().chain(&map.undergrowth) {
        for model in &rule.models {
            file.look_up("model", model, &content.models);
        }
    }
    for site in &map.sites {
        if let Some(table) = &site.loot {
            file.look_up("table", table, &content.loot);
        }
        for paving in &site.paving {
            file.look_up("color", &paving.color, &content.palette.0);
        }
    }
    for point in &map.loot {
        file.look_up("table", &point.table, &content.loot);
    }
    for road in &map.roads {
        let colors = [Some(&road.color), road.shoulder.as_ref(), road.dashes.as_ref()];
        for color in colors.into_iter().flatten() {
            file.look_up("color", color, &content.palette.0);
        }
    }
    for spawn in &map.vehicles {
        file.ok_or_report_at(&spawn.kind, content.vehicle_named(&spawn.kind));
        if let Some(item) = &spawn.needs {
            look_up_item(content, file, item);
        }
    }
}

fn check_ranges(file: &SpannedTomlFile, map: &MapDef) {
    file.check_range("gravity", map.gravity, 1.0..=100.0);
    file.check_range("jump_height", map.jump_height, 0.0..=50.0);
    file.check_range("cells", map.terrain.cells as f32, 32.0..=1024.0);
    file.check_range("cell_size", map.terrain.cell_size, 0.5..=32.0);

    file.require(!map.spawns.is_empty(), "spawns", "a map needs at least one spawn");
    let half_size = map.terrain.cells as f32 * map.terrain.cell_size / 2.0;
    let is_on_terrain =
        |spawn: &SpawnPoint| (spawn.at - map.terrain.center).abs().max_element() <= half_size;
    file.require(
        map.spawns.iter().all(is_on_terrain),
        "spawns",
        format!("each must be within {half_size} m of the terrain's `center`"),
    );

    for road in &map.roads {
        file.check_range("width", road.width, 0.5..=50.0);
        for point in &road.points {
            file.check_range("points", point.abs().max_element(), 0.0..=MAX_COORDINATE);
        }
    }
    for pool in &map.terrain.pools {
        file.check_range("depth", pool.depth, 0.1..=50.0);
    }
    for plate in &map.plates {
        file.check_range("diameter", plate.diameter, 0.05..=20.0);
    }
    for rule in map.scatter.iter().chain(&map.undergrowth) {
        file.check_range("count", rule.count as f32, 0.0..=2e6);
        for scale in rule.scale {
            file.check_range("scale", scale, 0.05..=1000.0);
        }
    }
    for (_, placement) in map.placements() {
        file.check_range("scale", placement.scale, 0.05..=1000.0);
    }
    if let Some(chart) = &map.chart {
        file.check_range("size", chart.size, 10.0..=MAX_COORDINATE);
    }
}

fn check_trials(content: &Content, file: &SpannedTomlFile, map: &MapDef) {
    file.check_range("trials", map.trials.len() as f32, 0.0..=100.0);
    for (index, stage) in map.trials.iter().enumerate() {
        let is_unique = map.trials[..index].iter().all(|earlier| earlier.id != stage.id);
        file.require(is_unique, &stage.id, "another stage has this id");
        file.check_range("targets", stage.targets.len() as f32, 1.0..=100.0);
        file.check_range("wind", stage.wind[0], 0.0..=40.0);
        let items = stage.items.iter().filter_map(|id| look_up_item(content, file, id));
        let sights: Vec<_> = items.filter_map(|item| item.sight.as_ref()).collect();
        let has_zoom = |zoom: f32| sights.iter().any(|sight| sight.zooms().contains(&zoom));
        file.require(stage.zoom.is_none_or(has_zoom), "zoom", "none of the stage's sights has it");
        for target in &stage.targets {
            file.check_range("plate", target.plate.unwrap_or(1.0), 0.05..=20.0);
            file.check_range("speed", target.speed, 0.0..=20.0);
        }
    }
}

fn check_course(content: &Content, file: &SpannedTomlFile, course: &CourseDef) {
    for id in &course.loadout.items {
        look_up_item(content, file, id);
    }
    let zone_distances = course.focus.iter().filter_map(|zone| zone.distance);
    for distance in zone_distances.chain([course.camera.distance]) {
        file.check_range("distance", distance, 4.0..=100.0);
    }
    file.check_range("speed", course.camera.speed, 0.01..=10.0);
    file.check_range("fade_speed", course.camera.fade_speed, 0.1..=100.0);
    for quake in &course.quakes {
        file.check_range("metres", quake.metres, 0.0..=2.0);
    }
    if let Some(chase) = &course.chase {
        file.look_up("model", &chase.boss, &content.models);
        let message = "its `speed` must be from 1 to 7, which is a player's best";
        file.require((1.0..=7.0).contains(&chase.speed), "chase", message);
    }
}
