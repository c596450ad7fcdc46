//! The `state` command: the client's view as one line of JSON. Scripts rely on these field names.

mod belongings;
mod building;
mod company;
mod vehicles;

use std::collections::BTreeMap;

use belongings::{Carried, Looks, Loose};
use building::Placement;
pub use building::pieces;
pub use company::players;
use company::{Contest, Net, Other};
use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;
use strum::VariantArray;

use super::seat::Seat;
use crate::base::{Guid, TICK_SECONDS};
use crate::content::Vision;
use crate::settings::Settings;
use crate::sim::{ActorKind, Goal, Pile, Skill};

#[derive(Serialize)]
struct State<'a> {
    tick: u32,
    mode: String,
    map: String,
    time: String,
    player: Player<'a>,
    camera: Camera,
    weapon: Option<Weapon<'a>>,
    vision: Visions,
    #[serde(flatten)]
    looks: Looks,
    inventory: Vec<Carried<'a>>,
    /// Of the crate that is open.
    crate_items: Option<Vec<Carried<'a>>>,
    placement: Option<Placement>,
    group: Vec<String>,
    world: World<'a>,
    others: Vec<Other<'a>>,
    #[serde(rename = "match")]
    contest: Option<Contest<'a>>,
    course: Option<Progress>,
    chat: Vec<String>,
    net: Net,
    menu: Option<MenuPlace>,
}

#[derive(Serialize)]
struct Progress {
    checkpoint: u8,
    seconds: f32,
    best_seconds: Option<f32>,
    finished: bool,
    scrolling: bool,
    fade: f32,
}

#[derive(Serialize)]
pub struct MenuPlace {
    pub page: &'static str,
    /// The row, by its setting's key or its key in the language file.
    pub focus: String,
}

#[derive(Serialize)]
struct Player<'a> {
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
    seat: Option<vehicles::Seat<'a>>,
    hallucinating: bool,
    stamina: f32,
    breath: f32,
    food: f32,
    water: f32,
    xp: u32,
    reputation: i32,
    last_death: Option<Vec3>,
    death_piles: Vec<Pile>,
    title: String,
    skillset: &'static str,
    skills: BTreeMap<String, u8>,
    /// Those that have been reached.
    goals: Vec<String>,
    nights: u16,
    speed_multiplier: f32,
    fall_multiplier: f32,
    /// The name of the site that they are in.
    site: Option<&'a str>,
    in_safezone: bool,
    near_edge: bool,
    permissions: Vec<String>,
}

#[derive(Serialize)]
struct Camera {
    mode: &'static str,
    position: Vec3,
    forward: Vec3,
    up: Vec3,
    fov: f32,
    wind: f32,
    tools: Vec<String>,
    /// Where cover would stop a third-person shot.
    blocked_at: Option<Vec3>,
}

#[derive(Serialize)]
struct Weapon<'a> {
    item: &'a str,
    /// A gun's magazine, or how many of anything else there are.
    ammo: u32,
    shots_fired: u32,
    fire_mode: Option<&'static str>,
    sight: Option<&'a str>,
    bayonet: Option<&'a str>,
    aim: f32,
    reloading: bool,
    last_hit: Option<LastHit>,
}

/// The last thing that the server said one of the player's bullets struck.
#[derive(Serialize)]
struct LastHit {
    what: &'static str,
    point: Vec3,
    distance: f32,
}

#[derive(Serialize)]
struct Visions {
    view: &'static str,
    scope: &'static str,
}

#[derive(Serialize)]
struct World<'a> {
    players: usize,
    pieces: usize,
    dummies: usize,
    zombies: usize,
    /// On the ground or in the air.
    items: Vec<Loose<'a>>,
    /// What lies where the map put it.
    loot: Vec<Loose<'a>>,
    /// Trees and rocks.
    felled: usize,
    vehicles: Vec<vehicles::Listed<'a>>,
    /// The living zombies within 60 m, the nearest first.
    near_zombies: Vec<company::Zombie>,
}

/// What `get` prints. `value` is JSON already.
pub fn entry(key: &str, value: &str) -> String {
    format!(r#"{{"key":{},"value":{value}}}"#, serde_json::json!(key))
}

pub fn json(
    seat: &Seat,
    settings: &Settings,
    menu: Option<MenuPlace>,
) -> serde_json::Result<String> {
    let client = &seat.client;
    let view = seat.perspective(1.0, settings);
    let optics = view.optics;
    let kind = |vision: Option<Vision>| vision.map_or("none", |vision| vision.kind.into());
    let count =
        |is: fn(ActorKind) -> bool| client.actors(1.0).filter(|(_, actor)| is(actor.kind)).count();
    serde_json::to_string(&State {
        tick: client.tick.0,
        mode: client.arena.mode.to_string(),
        map: client.arena.map.clone(),
        time: client.time().to_string(),
        player: player(seat),
        camera: camera(seat, settings),
        weapon: weapon(seat),
        vision: Visions { view: kind(optics.view_vision), scope: kind(optics.lens_vision) },
        looks: belongings::looks(
            &client.kit.wardrobe,
            &client.appearance(client.id()).character,
            &client.content,
        ),
        inventory: belongings::carried(client.kit.inventory.stowed(), &client.content),
        crate_items: client
            .store
            .as_ref()
            .map(|it| belongings::carried(&it.items, &client.content)),
        placement: client.ghost(view.pointer).filter(|_| view.can_build()).map(Into::into),
        group: client.fellowship.mates.iter().map(ToString::to_string).collect(),
        world: World {
            players: client.roster.len(),
            pieces: client.space.built().count(),
            dummies: count(|kind| matches!(kind, ActorKind::Dummy { .. })),
            zombies: count(|kind| matches!(kind, ActorKind::Zombie { .. })),
            items: belongings::loose(client, false),
            loot: belongings::loose(client, true),
            vehicles: vehicles::all(client),
            felled: client.space.felled().len(),
            near_zombies: company::zombies(client),
        },
        others: company::others(client),
        contest: company::contest(client),
        course: client.pawn().run.map(|run| Progress {
            checkpoint: run.checkpoint,
            seconds: run.ticks as f32 * TICK_SECONDS,
            best_seconds: client.best_ticks.map(|it| it as f32 * TICK_SECONDS),
            finished: run.is_finished,
            scrolling: run.scroll.is_some(),
            fade: view.side.fade,
        }),
        chat: company::chat(client),
        net: company::net(client),
        menu,
    })
}

fn id(seat: &Seat, guid: Guid) -> &str {
    belongings::id(&seat.client.content, guid)
}

fn player(seat: &Seat) -> Player<'_> {
    let pawn = seat.client.pawn();
    let motion = &pawn.motion;
    let look = pawn.look_with(seat.controls.hand);
    let map = &seat.client.space.layout.map;
    let career = seat.client.own.career;
    Player {
        id: pawn.id.to_string(),
        name: seat.client.name_of(pawn.id),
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
        seat: vehicles::seat(pawn.ride.map(|it| it.seat), &seat.client),
        hallucinating: pawn.vitals.hallucination_ticks > 0,
        stamina: pawn.vitals.stamina,
        breath: pawn.vitals.breath,
        food: pawn.vitals.food,
        water: pawn.vitals.water,
        xp: career.xp,
        reputation: career.reputation.0,
        last_death: seat.client.remains.last_death,
        death_piles: seat.client.remains.piles.clone(),
        title: career.reputation.title().to_string(),
        skillset: career.skillset.into(),
        skills: Skill::VARIANTS.iter().map(|it| (it.to_string(), pawn.skills.level(*it))).collect(),
        goals: Goal::VARIANTS
            .iter()
            .filter(|it| career.has_reached(**it))
            .map(Goal::to_string)
            .collect(),
        nights: career.nights,
        speed_multiplier: pawn.speed_factor(),
        fall_multiplier: pawn.outfit.fall_damage,
        site: map.site_at(motion.position.xz()).map(|site| site.name.as_str()),
        near_edge: pawn.is_near_the_edge(&seat.client.space),
        in_safezone: map.is_safe(motion.position),
        permissions: seat.client.permissions().iter().map(|it| it.to_string()).collect(),
    }
}

fn camera(seat: &Seat, settings: &Settings) -> Camera {
    let perspective = seat.perspective(1.0, settings);
    let viewpoint = perspective.viewpoint;
    let zoom = perspective.optics.view_zoom;
    Camera {
        mode: perspective.mode.into(),
        wind: perspective.wind,
        tools: perspective.tools.iter().map(|tool| tool.to_string()).collect(),
        blocked_at: seat
            .client
            .obstacle(perspective.look, 1.0)
            .filter(|_| perspective.mode.is_in_play()),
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

fn weapon(seat: &Seat) -> Option<Weapon<'_>> {
    let client = &seat.client;
    let pawn = seat.client.pawn();
    let guid = pawn.in_hand.guid()?;
    let attachments = pawn.in_hand.attachments();
    let state = pawn.weapon().map(|weapon| weapon.state);
    let mode = state.zip(pawn.gun(&client.content)).map(|(it, gun)| gun.fire_mode(it.selector));
    Some(Weapon {
        item: id(seat, guid),
        ammo: state.map_or(client.kit.inventory.count(guid), |state| state.ammo.into()),
        shots_fired: pawn.shots_fired,
        fire_mode: mode.map(Into::into),
        sight: attachments.sight.map(|guid| id(seat, guid)),
        bayonet: attachments.bayonet.map(|guid| id(seat, guid)),
        aim: pawn.aim.alpha,
        reloading: pawn.weapon().is_some_and(|weapon| weapon.is_reloading()),
        last_hit: seat.client.last_hit.map(|hit| LastHit {
            what: hit.struck.into(),
            point: hit.point,
            distance: hit.distance,
        }),
    })
}
