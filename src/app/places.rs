//! The `places` command: what the map marks, as one line of JSON.

use glam::Vec3;
use serde::Serialize;

use crate::base::Bounds;
use crate::content::map::{Layout, LootPoint, Safezone};
use crate::content::model::Ladder;

#[derive(Serialize)]
struct Places<'a> {
    map: &'a str,
    /// Trees, rocks, buildings and the like, but not grass.
    props: usize,
    sites: Vec<Site<'a>>,
    spawns: Vec<Vec3>,
    loot: &'a [LootPoint],
    ladders: &'a [Ladder],
    safezones: &'a [Safezone],
    no_build: &'a [Bounds],
}

#[derive(Serialize)]
struct Site<'a> {
    name: &'a str,
    at: Vec3,
    radius: f32,
}

pub fn json(layout: &Layout) -> serde_json::Result<String> {
    let (map, terrain) = (&layout.map, &layout.terrain);
    let sites = map.sites.iter().map(|it| Site {
        name: &it.name,
        at: terrain.on_ground(it.at),
        radius: it.radius,
    });
    serde_json::to_string(&Places {
        map: &map.name,
        props: layout.props.values().map(Vec::len).sum(),
        sites: sites.collect(),
        spawns: map.spawns.iter().map(|it| terrain.on_ground(it.at)).collect(),
        loot: &layout.loot,
        ladders: &layout.fittings.ladders,
        safezones: &map.safezones,
        no_build: &map.no_build,
    })
}
