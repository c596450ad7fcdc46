//! The `places` command: what the map marks, as one line of JSON.

use glam::Vec3;
use serde::Serialize;

use super::story::FixtureJson;
use crate::base::Aabb;
use crate::client::Client;
use crate::content::map::{LootPoint, Safezone};
use crate::content::model::Ladder;

/// Resources are listed within this many metres of the player.
const MAX_RESOURCE_DISTANCE: f32 = 80.0;

#[derive(Serialize)]
struct PlacesJson<'a> {
    map: &'a str,
    /// The count includes trees, rocks, buildings and the like, but not grass.
    props: usize,
    sites: Vec<MapSiteJson<'a>>,
    places: Vec<PlaceJson<'a>>,
    fixtures: Vec<FixtureJson<'a>>,
    spawns: Vec<Vec3>,
    roads: Vec<Vec<Vec3>>,
    loot: &'a [LootPoint],
    ladders: &'a [Ladder],
    safezones: &'a [Safezone],
    no_build: &'a [Aabb],
    /// The trees and rocks that stand near by, the nearest first.
    resources: Vec<ResourceJson<'a>>,
}

#[derive(Serialize)]
struct ResourceJson<'a> {
    model: &'a str,
    item: &'a str,
    at: Vec3,
}

fn nearby_resources(client: &Client) -> Vec<ResourceJson<'_>> {
    let space = &client.space;
    let feet = client.pawn().motion.position;
    let near = space.layout.all_props().filter(|(id, (_, prop))| {
        prop.position.distance(feet) < MAX_RESOURCE_DISTANCE && !space.felled().contains(id)
    });
    let mut found: Vec<_> = near
        .filter_map(|(_, (model, prop))| {
            Some(ResourceJson {
                model,
                item: &client.content.resources.find_by_model(model)?.item,
                at: prop.position,
            })
        })
        .collect();
    found.sort_by(|a, b| a.at.distance(feet).total_cmp(&b.at.distance(feet)));
    found
}

#[derive(Serialize)]
struct MapSiteJson<'a> {
    name: &'a str,
    at: Vec3,
    radius: f32,
}

#[derive(Serialize)]
struct PlaceJson<'a> {
    id: &'a str,
    name: Option<&'a str>,
    at: Vec3,
}

pub fn json(client: &Client) -> serde_json::Result<String> {
    let layout = &client.space.layout;
    let map = &layout.map;
    let terrain = &layout.terrain;
    let sites = map.sites.iter().map(|site| MapSiteJson {
        name: &site.name,
        at: terrain.on_ground(site.at),
        radius: site.radius,
    });
    let places = map.places.iter().zip(&layout.place_centers).map(|(place, center)| PlaceJson {
        id: &place.id,
        name: place.name.as_deref(),
        at: terrain.on_ground(*center),
    });
    serde_json::to_string(&PlacesJson {
        map: &map.name,
        props: layout.props.values().map(Vec::len).sum(),
        sites: sites.collect(),
        places: places.collect(),
        fixtures: layout
            .fixtures_with_ids()
            .map(|(id, fixture)| FixtureJson::new(id, fixture, client))
            .collect(),
        spawns: map.spawns.iter().map(|spawn| terrain.on_ground(spawn.at)).collect(),
        roads: map
            .roads
            .iter()
            .map(|road| {
                road.centerline().into_iter().map(|point| terrain.on_ground(point)).collect()
            })
            .collect(),
        loot: &layout.loot,
        ladders: &layout.attachments.ladders,
        safezones: &map.safezones,
        no_build: &map.no_build,
        resources: nearby_resources(client),
    })
}
