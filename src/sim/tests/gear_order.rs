//! The order in which the island can give up its gear, worked out from its locks, guards and loot tables.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use crate::content::map::MapLayout;
use crate::content::model::FixtureKind;
use crate::content::{Content, LootTable};
use crate::sim::{StorageContainer, world::loot::loot_item};

/// Something that holds loot, and the items that it takes to get at it.
struct Source<'a> {
    table: &'a str,
    needs: Vec<&'a str>,
}

/// Raiders cannot be beaten without a rifle, and the bunker and the armoury have locked doors.
fn source<'a>(layout: &'a MapLayout, at: Vec3, table: &'a str, key: Option<&'a str>) -> Source<'a> {
    let mut places = layout.map.places.iter().zip(&layout.place_centers);
    let is_guarded =
        places.any(|(place, center)| !place.raiders.is_empty() && center.distance(at.xz()) < 60.0);
    let needs =
        [key, is_guarded.then_some("marksman_rifle"), layout.cellar_at(at).map(|_| "bunker_card")];
    Source { table, needs: needs.into_iter().flatten().collect() }
}

/// Returns for each item how many locks and garrisons stand before the first that luck could give.
fn depths(layout: &MapLayout, content: &Content) -> BTreeMap<String, usize> {
    let fixtures = layout.fixtures.iter();
    let containers = fixtures.filter_map(|it| {
        Some(source(layout, it.center(), it.def.loot.as_deref()?, it.def.key.as_deref()))
    });
    let open = layout.loot.iter().map(|point| source(layout, point.at, &point.table, None));
    let anywhere =
        ["zombie", "tree", "rock", "airdrop_early"].map(|table| Source { table, needs: vec![] });
    let sources: Vec<Source> = containers.chain(open).chain(anywhere).collect();
    let mut depths = BTreeMap::new();
    for depth in 0..12 {
        let open = sources
            .iter()
            .filter(|source| source.needs.iter().all(|need| depths.contains_key(*need)));
        let tables = open.map(|source| &content.loot[source.table]);
        let found: Vec<&String> = tables.flat_map(LootTable::possible_items).collect();
        for item in found {
            depths.entry(item.clone()).or_insert(depth);
        }
    }
    depths
}

#[test]
fn on_ten_seeds_no_gear_can_be_had_before_that_of_an_earlier_day_and_every_part_can_be_had() {
    let days: [&[&str]; 4] = [
        &["jeans", "hoodie", "axe", "headlamp", "pistol"],
        &["marksman_rifle", "binoculars"],
        &["scope_4x", "goggles_civilian"],
        &["thermal_scope_4x", "truck_key", "magneto", "lamp_bulb", "lamp_motor", "code_book"],
    ];
    let content = Content::shared();
    for seed in 0..10 {
        let layout = content.generate_layout("island", seed, &Default::default()).unwrap();
        let depths = depths(&layout, &content);
        let depths_of = |day: usize| days[day].iter().map(|item| depths[*item]);
        for day in 1..days.len() {
            assert!(
                depths_of(day - 1).max() < depths_of(day).min(),
                "seed {seed}, day {day}: {depths:?}"
            );
        }
        // No other gun comes before the pistol, and no other magnifying sight or tube before the third day's.
        for (id, depth) in &depths {
            let def = content.item_named(id).unwrap();
            let is_tube =
                def.garment.as_ref().is_some_and(|it| it.vision.is_some()) && id != "headlamp";
            let is_scope = def.sight.as_ref().is_some_and(|it| it.is_scope()) && id != "binoculars";
            assert!(def.gun.is_none() || *depth >= depths["pistol"], "{id}");
            assert!(!(is_tube || is_scope) || *depth >= depths["scope_4x"], "{id}");
        }

        let story = layout.map.story.as_ref().unwrap();
        let parts = story.steps.iter().flat_map(|step| step.needs.iter().chain(&step.find));
        for part in parts.chain(layout.map.vehicles.iter().filter_map(|it| it.needs.as_ref())) {
            assert!(depths.contains_key(part), "{part}");
        }
        let containers = layout.fixtures.iter().filter(|it| it.def.kind == FixtureKind::Container);
        assert!(containers.count() + layout.loot.len() >= 400);
    }
}

#[test]
fn every_container_has_room_for_all_that_it_always_holds() {
    let content = Content::shared();
    for fixture in content.generate_layout("island", 0, &Default::default()).unwrap().fixtures {
        let mut container = StorageContainer { size: fixture.def.size, items: Vec::new() };
        let certain: Vec<_> =
            fixture.def.loot.iter().flat_map(|table| content.certain_loot(table)).collect();
        for &(def, count) in &certain {
            container.add(&content, loot_item(def, count));
        }
        assert_eq!(container.items.len(), certain.len(), "{}", fixture.model);
    }
}
