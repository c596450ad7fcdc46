//! Loads `places/` into the maps that they name, and checks the fixtures of models.

use std::collections::BTreeMap;

use anyhow::Result;

use super::references::look_up_item;
use crate::content::data::{ContentFiles, DataFilesById, SpannedTomlFile, build_each};
use crate::content::map::PlaceDef;
use crate::content::{Content, GridSize};

/// A place's posts and patrols are within this many metres of its middle.
const MAX_OFFSET: f32 = 1000.0;
const MAX_SEARCH: f32 = 200.0;
/// A game has room for 28 raiders, and some of those come for the airdrop.
const MAX_POSTS: usize = 24;

pub fn load(content: &mut Content, files: &ContentFiles) {
    let files = files.files_by_id("places");
    let mut posts_by_map = BTreeMap::new();
    for (id, place) in build_each(&files, |_, file| read_place(content, file, &mut posts_by_map)) {
        if let Some(map) = content.maps.get_mut(&place.map) {
            map.places.push(PlaceDef { id, ..place });
        }
    }
    content.manifest.add("place", &files);
}

fn read_place(
    content: &Content,
    file: &SpannedTomlFile,
    posts_by_map: &mut BTreeMap<String, usize>,
) -> Result<PlaceDef> {
    let mut place: PlaceDef = file.parse()?;
    let Some(map) = file.look_up("map", &place.map, &content.maps) else { return Ok(place) };
    // A mod that replaces a map has other ground, on which the game's own places would make no sense.
    if map.is_from_mod && !file.is_from_mod() {
        place.map.clear();
        return Ok(place);
    }
    let half_size = map.terrain.cells as f32 * map.terrain.cell_size / 2.0;
    let is_on_terrain = (place.at - map.terrain.center).abs().max_element() <= half_size;
    file.require(
        is_on_terrain,
        "at",
        format!("it must be within {half_size} m of the terrain's `center`"),
    );
    file.check_range("search", place.search, 0.0..=MAX_SEARCH);
    for prop in &place.props {
        file.look_up("model", &prop.model, &content.models);
        file.check_range("scale", prop.scale, 0.05..=1000.0);
    }
    for refit in &place.refits {
        file.look_up("model", &refit.model, &content.models);
        let message = format!("the map has no prop at {} to refit", place.at + refit.at);
        file.require(map.has_prop_at(place.at + refit.at), &refit.model, message);
    }
    let of_props = place.props.iter().map(|prop| &prop.loot);
    let of_refits = place.refits.iter().map(|refit| &refit.loot);
    for table in of_props.chain(of_refits).chain([&place.loot]).flatten() {
        file.look_up("table", table, &content.loot);
    }
    let posts = posts_by_map.entry(place.map.clone()).or_default();
    *posts += place.raiders.len();
    file.require(
        place.raiders.is_empty() || *posts <= MAX_POSTS,
        "raiders",
        format!("a map has at most {MAX_POSTS} posts"),
    );
    for post in &place.raiders {
        file.look_up("raider", &post.kind, &content.raiders);
        file.check_range("height", post.height, -100.0..=100.0);
        file.check_range("yaw", post.yaw, -360.0..=360.0);
        for point in post.patrol.iter().chain([&post.at]) {
            file.require(
                point.length() <= MAX_OFFSET,
                &post.kind,
                "its post or patrol is too far from the place",
            );
        }
    }
    Ok(place)
}

/// Models are loaded before the items, sounds and loot tables that their fixtures name.
pub fn check_fixtures(content: &Content, model_files: &DataFilesById) {
    for (id, model) in &content.models {
        let (Some(file), Some(fixture)) = (model_files.get(id), &model.fixture) else { continue };
        if let Some(key) = &fixture.key {
            look_up_item(content, file, key);
        }
        if let Some(table) = &fixture.loot {
            file.look_up("table", table, &content.loot);
        }
        if let Some(sound) = &fixture.sound {
            file.look_up("sound", sound, &content.sounds);
        }
        for side in [fixture.size.0, fixture.size.1] {
            file.check_range("size", side.into(), 1.0..=GridSize::MAX_SIDE.into());
        }
        file.check_range("health", fixture.health, 1.0..=1e6);
    }
}
