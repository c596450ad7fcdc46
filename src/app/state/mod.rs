//! The JSON that `state`, `players`, `pieces`, `places` and `get` print.
//!
//! Scripts rely on these field names. `docs/scripting.md` gives each field's meaning.

mod building;
mod items;
mod multiplayer;
pub mod places;
mod story;
mod trial;
mod vehicles;
mod weapon;

use std::collections::BTreeMap;

use building::PlacementJson;
pub use building::pieces;
use glam::{Vec3, Vec3Swizzles};
use items::{AppearanceJson, DroppedItemJson, InventoryItemJson};
pub use multiplayer::players;
use multiplayer::{MatchJson, NetStatsJson, RemotePlayerJson};
use serde::Serialize;
use strum::VariantArray;
use trial::TrialJson;
use weapon::WeaponJson;

use super::session::local_player::LocalPlayer;
use crate::base::TICK_SECONDS;
use crate::content::VisionEffect;
use crate::settings::Settings;
use crate::sim::{
    ActorKind, DeathPile, HOTBAR_SLOTS, Skill, TutorialGoal, Weather, WeatherConditions,
    WeatherKind, Wind,
};

#[derive(Serialize)]
struct StateJson<'a> {
    tick: u32,
    mode: String,
    map: String,
    time: String,
    weather: WeatherJson,
    player: PlayerJson<'a>,
    camera: CameraJson,
    weapon: Option<WeaponJson<'a>>,
    vision: VisionJson,
    #[serde(flatten)]
    appearance: AppearanceJson,
    inventory: Vec<InventoryItemJson<'a>>,
    /// The contents of the crate that is open.
    crate_items: Option<Vec<InventoryItemJson<'a>>>,
    placement: Option<PlacementJson>,
    group: Vec<String>,
    world: WorldJson<'a>,
    others: Vec<RemotePlayerJson<'a>>,
    #[serde(rename = "match")]
    match_state: Option<MatchJson<'a>>,
    course: Option<CourseJson>,
    trial: Option<TrialJson<'a>>,
    /// The places that the player and their side have marked.
    marks: Vec<Vec3>,
    raiders: Vec<multiplayer::RemotePlayerJson<'a>>,
    story: Option<story::StoryJson<'a>>,
    in_reach: Option<story::FixtureJson<'a>>,
    pins: &'a [glam::Vec2],
    hotbar: [Option<&'a str>; HOTBAR_SLOTS],
    chat: Vec<String>,
    net: NetStatsJson,
    menu: Option<MenuFocusJson>,
}

#[derive(Serialize)]
struct WeatherJson {
    kind: WeatherKind,
    wind: Wind,
    #[serde(flatten)]
    conditions: WeatherConditions,
    wetness: f32,
    moon_days: f32,
    /// The seconds since lightning struck, while its thunder may still be on the way.
    lightning: Option<f32>,
}

impl WeatherJson {
    fn new(weather: &Weather) -> Self {
        let Weather { kind, wind, conditions, wetness, moon, .. } = *weather;
        let lightning = weather.lightning().map(|strike| strike.age as f32 * TICK_SECONDS);
        Self { kind, wind, conditions, wetness, moon_days: moon.days(), lightning }
    }
}

#[derive(Serialize)]
struct CourseJson {
    checkpoint: u8,
    seconds: f32,
    best_seconds: Option<f32>,
    finished: bool,
    scrolling: bool,
    fade: f32,
}

#[derive(Serialize)]
pub struct MenuFocusJson {
    pub page: &'static str,
    /// The focused row, named by its setting's key or its key in the language file.
    pub focus: String,
}

#[derive(Serialize)]
struct PlayerJson<'a> {
    id: String,
    name: Option<&'a str>,
    position: Vec3,
    velocity: Vec3,
    yaw: f32,
    pitch: f32,
    stance: &'static str,
    eye_height: f32,
    on_ground: bool,
    lean: f32,
    health: f32,
    alive: bool,
    legs_broken: bool,
    seat: Option<vehicles::VehicleSeatJson<'a>>,
    hallucinating: bool,
    grabbed: bool,
    stamina: f32,
    breath: f32,
    battery: u8,
    food: f32,
    water: f32,
    xp: u32,
    reputation: i32,
    last_death: Option<Vec3>,
    death_piles: Vec<DeathPile>,
    title: String,
    skillset: &'static str,
    skills: BTreeMap<String, u8>,
    /// The tutorial goals that have been reached.
    goals: Vec<String>,
    nights: u16,
    speed_multiplier: f32,
    fall_multiplier: f32,
    /// The name of the site that the player is in.
    site: Option<&'a str>,
    in_safezone: bool,
    near_edge: bool,
    permissions: Vec<String>,
}

#[derive(Serialize)]
struct CameraJson {
    mode: &'static str,
    position: Vec3,
    forward: Vec3,
    up: Vec3,
    fov: f32,
    wind: f32,
    tools: Vec<String>,
    /// The point at which cover would stop a third-person shot.
    blocked_at: Option<Vec3>,
}

#[derive(Serialize)]
struct VisionJson {
    view: &'static str,
    scope: &'static str,
}

#[derive(Serialize)]
struct WorldJson<'a> {
    players: usize,
    pieces: usize,
    dummies: usize,
    zombies: usize,
    /// Dropped items, on the ground or in the air.
    items: Vec<DroppedItemJson<'a>>,
    /// Items that still lie where the map put them.
    loot: Vec<DroppedItemJson<'a>>,
    /// How many trees and rocks have been felled.
    felled: usize,
    vehicles: Vec<vehicles::VehicleJson<'a>>,
    /// The living zombies within 60 m, the nearest first.
    near_zombies: Vec<multiplayer::ZombieJson>,
    animals: Vec<story::AnimalJson<'a>>,
}

/// Returns what `get` prints. `value` is JSON already.
pub fn key_value(key: &str, value: &str) -> String {
    format!(r#"{{"key":{},"value":{value}}}"#, serde_json::json!(key))
}

/// Returns what `state` prints: the view of one local player at their newest tick.
pub fn json(
    local_player: &LocalPlayer,
    settings: &Settings,
    menu: Option<MenuFocusJson>,
) -> serde_json::Result<String> {
    let client = &local_player.client;
    let view = local_player.camera_view(1.0, settings);
    let optics = view.optics;
    let kind = |vision: Option<VisionEffect>| vision.map_or("none", |vision| vision.kind.into());
    let count =
        |is: fn(ActorKind) -> bool| client.actors(1.0).filter(|(_, actor)| is(actor.kind)).count();
    serde_json::to_string(&StateJson {
        tick: client.tick.0,
        mode: client.arena.mode.to_string(),
        map: client.arena.map.clone(),
        time: client.time().to_string(),
        weather: WeatherJson::new(&client.weather),
        player: player(local_player),
        camera: camera(local_player, settings),
        weapon: WeaponJson::new(client),
        vision: VisionJson { view: kind(optics.view_vision), scope: kind(optics.lens_vision) },
        appearance: items::appearance(
            &client.gear.wardrobe,
            &client.appearance(client.id()).character,
            &client.content,
        ),
        inventory: items::inventory_items(client.gear.inventory.entries(), &client.content),
        crate_items: client
            .open_container
            .as_ref()
            .map(|container| items::inventory_items(&container.items, &client.content)),
        placement: if view.can_build() { client.ghost(view.pointer).map(Into::into) } else { None },
        group: client.group.mates.iter().map(ToString::to_string).collect(),
        world: WorldJson {
            players: client.roster.len(),
            pieces: client.space.pieces().count(),
            dummies: count(|kind| matches!(kind, ActorKind::Dummy { .. })),
            zombies: count(|kind| matches!(kind, ActorKind::Zombie { .. })),
            items: items::dropped_items(client, false),
            loot: items::dropped_items(client, true),
            vehicles: vehicles::all(client),
            felled: client.space.felled().len(),
            animals: story::animals(client),
            near_zombies: multiplayer::nearby_zombies(client),
        },
        others: multiplayer::remote_players(client, false),
        raiders: multiplayer::remote_players(client, true),
        story: story::StoryJson::new(client),
        in_reach: story::fixture_in_reach(client),
        pins: &client.pins,
        hotbar: client.gear.hotbar.0.map(|slot| Some(client.content.item(slot?)?.id.as_str())),
        match_state: multiplayer::match_state(client),
        course: client.pawn().course_run.map(|run| CourseJson {
            checkpoint: run.checkpoint,
            seconds: run.ticks as f32 * TICK_SECONDS,
            best_seconds: client.best_ticks.map(|ticks| ticks as f32 * TICK_SECONDS),
            finished: run.is_finished,
            scrolling: run.scroll.is_some(),
            fade: view.side.fade,
        }),
        trial: TrialJson::new(client),
        marks: client.place_marks.iter().map(|mark| mark.at).collect(),
        chat: multiplayer::chat(client),
        net: multiplayer::net_stats(client),
        menu,
    })
}

fn player(local_player: &LocalPlayer) -> PlayerJson<'_> {
    let pawn = local_player.client.pawn();
    let motion = &pawn.motion;
    let look = pawn.look_with(local_player.controls.look);
    let map = &local_player.client.space.layout.map;
    let career = local_player.client.player_state.career;
    PlayerJson {
        id: pawn.id.to_string(),
        name: local_player.client.name_of(pawn.id),
        position: motion.position,
        velocity: motion.velocity,
        yaw: look.yaw,
        pitch: look.pitch,
        stance: motion.stance.into(),
        eye_height: motion.eye_height,
        on_ground: motion.on_ground(),
        lean: motion.lean,
        health: pawn.vitals.health,
        alive: pawn.vitals.is_alive(),
        legs_broken: pawn.vitals.legs_broken(),
        seat: vehicles::seat(pawn.ride.map(|ride| ride.seat), &local_player.client),
        hallucinating: pawn.vitals.hallucination_ticks > 0,
        grabbed: pawn.vitals.is_grabbed(),
        stamina: pawn.vitals.stamina,
        breath: pawn.vitals.breath,
        battery: local_player.client.player_state.battery,
        food: pawn.vitals.food,
        water: pawn.vitals.water,
        xp: career.xp,
        reputation: career.reputation.0,
        last_death: local_player.client.death_markers.last_death,
        death_piles: local_player.client.death_markers.piles.clone(),
        title: career.reputation.title().to_string(),
        skillset: career.skillset.into(),
        skills: Skill::VARIANTS
            .iter()
            .map(|skill| (skill.to_string(), pawn.skills.level(*skill)))
            .collect(),
        goals: TutorialGoal::VARIANTS
            .iter()
            .filter(|goal| career.has_reached(**goal))
            .map(TutorialGoal::to_string)
            .collect(),
        nights: career.nights,
        speed_multiplier: pawn.speed_factor(),
        fall_multiplier: pawn.outfit.fall_damage,
        site: map.site_at(motion.position.xz()).map(|site| site.name.as_str()),
        near_edge: pawn.is_near_map_edge(&local_player.client.space),
        in_safezone: map.is_in_safezone(motion.position),
        permissions: local_player
            .client
            .permissions()
            .iter()
            .map(|permission| permission.to_string())
            .collect(),
    }
}

fn camera(local_player: &LocalPlayer, settings: &Settings) -> CameraJson {
    let view = local_player.camera_view(1.0, settings);
    let viewpoint = view.viewpoint;
    let zoom = view.optics.view_zoom;
    CameraJson {
        mode: view.mode.into(),
        wind: view.wind,
        tools: view.tools.iter().map(|tool| tool.to_string()).collect(),
        blocked_at: if view.mode.can_aim() {
            local_player.client.obstacle(view.look, 1.0)
        } else {
            None
        },
        position: viewpoint.position,
        forward: viewpoint.forward(),
        up: viewpoint.rotation * Vec3::Y,
        fov: if zoom == 1.0 {
            viewpoint.fov
        } else {
            2.0 * viewpoint.half_tangent(zoom).atan().to_degrees()
        },
    }
}
