//! Loads `stories/` into the maps of the same ids.

use anyhow::Result;

use super::references::look_up_item;
use crate::content::data::{ContentFiles, SpannedTomlFile, build_each};
use crate::content::map::MapDef;
use crate::content::model::FixtureKind;
use crate::content::story::{AirdropDef, MAX_NEEDS};
use crate::content::{Content, StoryDef, StoryStepDef};

const MAX_STEPS: f32 = 64.0;

pub fn load(content: &mut Content, files: &ContentFiles) {
    let files = files.files_by_id("stories");
    for (id, story) in build_each(&files, |id, file| read_story(content, id, file)) {
        // A mod that replaces a map has none of the places that the game's own story is about.
        if let Some(map) = content.maps.get_mut(&id)
            && (files[&id].is_from_mod() || !map.is_from_mod)
        {
            map.story = Some(story);
        }
    }
    content.manifest.add("story", &files);
}

fn read_story(content: &Content, id: &str, file: &SpannedTomlFile) -> Result<StoryDef> {
    let story: StoryDef = file.parse()?;
    let map = file.look_up("map", id, &content.maps);
    // The game's own story is not told on a mod's map.
    let map = map.filter(|map| file.is_from_mod() || !map.is_from_mod);
    file.check_range("steps", story.steps.len() as f32, 1.0..=MAX_STEPS);
    for (index, step) in story.steps.iter().enumerate() {
        file.require(
            story.step_index(&step.id) == Some(index),
            &step.id,
            "another step has this id",
        );
        for earlier in &step.after {
            let is_earlier = story.step_index(earlier).is_some_and(|other| other < index);
            file.require(is_earlier, earlier, "no step above this one has that id");
        }
        if let Some(station) = &step.station {
            file.require(
                story.step_at(station) == Some(index),
                station,
                "another step has this station",
            );
            if let Some(map) = map.filter(|_| content.models.contains_key(station)) {
                let message = "neither the map nor any of its places puts this model down";
                file.require(is_put_down(content, map, station), station, message);
            }
        }
        check_step(content, file, step);
    }
    if let Some(arrival) = &story.ending.arrival {
        file.look_up("model", &arrival.model, &content.models);
        file.look_up("sound", &arrival.sound, &content.sounds);
        file.check_range("seconds", arrival.seconds, 1.0..=3600.0);
    }
    if let Some(airdrop) = &story.airdrop {
        check_airdrop(content, file, airdrop);
    }
    Ok(story)
}

/// Whether a fixture stands on the map, by itself or as a part of a building.
fn is_put_down(content: &Content, map: &MapDef, fixture: &str) -> bool {
    let of_map = map.placements().map(|(_, prop)| &prop.model);
    let of_places = map.places.iter().flat_map(|place| {
        let refits = place.refits.iter().map(|refit| &refit.model);
        place.props.iter().map(|prop| &prop.model).chain(refits)
    });
    of_map.chain(of_places).any(|id| {
        let mut parts = content.models.get(id).into_iter().flat_map(|it| &it.attachments.fixtures);
        id == fixture || parts.any(|part| part.model == fixture)
    })
}

fn check_step(content: &Content, file: &SpannedTomlFile, step: &StoryStepDef) {
    let has_one_task = step.find.is_some() != step.station.is_some();
    file.require(has_one_task, &step.id, "a step needs exactly one of `find` and `station`");
    let needs_station = !step.needs.is_empty() || step.siege.is_some();
    file.require(
        step.station.is_some() || !needs_station,
        &step.id,
        "`needs` and `siege` are for a step with a `station`",
    );
    file.check_range("needs", step.needs.len() as f32, 0.0..=MAX_NEEDS as f32);
    for item in step.needs.iter().chain(&step.find) {
        look_up_item(content, file, item);
    }
    for sound in step.sound.iter().chain(&step.running_sound) {
        file.look_up("sound", sound, &content.sounds);
    }
    if let Some(id) = &step.station
        && let Some(model) = file.look_up("model", id, &content.models)
    {
        let is_station = model.fixture.as_ref().is_some_and(|it| it.kind == FixtureKind::Station);
        file.require(is_station, id, "its model needs a `fixture` whose kind is `station`");
    }
    if let Some(grid) = step.powers {
        file.check_range("radius", grid.radius, 0.0..=10_000.0);
    }
    if let Some(siege) = &step.siege {
        let is_at_night = siege.latest_start.0.is_night();
        file.require(is_at_night, "latest_start", "it must be between 20:30 and 05:30");
        file.check_range("radius", siege.radius, 5.0..=1000.0);
        file.check_range("health", siege.health, 1.0..=1e6);
        file.check_range("wave_size", siege.wave_size, 0.0..=500.0);
        file.check_range("wave_minutes", siege.wave_minutes, 5.0..=600.0);
    }
}

fn check_airdrop(content: &Content, file: &SpannedTomlFile, airdrop: &AirdropDef) {
    if let Some(item) = look_up_item(content, file, &airdrop.item) {
        let has_storage =
            item.piece.as_ref().is_some_and(|piece| piece.storage.area() > 0 && piece.is_public);
        file.require(has_storage, &airdrop.item, "it must be a `public` piece with `storage`");
    }
    file.look_up("model", &airdrop.parachute, &content.models);
    file.require(!airdrop.loot.is_empty(), "loot", "it needs at least one table");
    for table in &airdrop.loot {
        file.look_up("table", table, &content.loot);
    }
    file.check_range("raiders", airdrop.raiders.len() as f32, 0.0..=8.0);
    for kind in &airdrop.raiders {
        file.look_up("raider", kind, &content.raiders);
    }
}
