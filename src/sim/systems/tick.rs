//! One tick of everything that no player's command drives.

use glam::Vec3;
use smallvec::SmallVec;

use super::{
    airdrop, batteries, bullets, explosions, night, resting, siege, spikes, story, vehicle_damage,
    vehicle_pushing, weather, zombie_attacks, zombie_spawning,
};
use crate::base::{Aabb, PlayerId, TICKS_PER_SECOND, TimeOfDay};
use crate::content::PieceRole;
use crate::sim::building::BuildingPiece;
use crate::sim::world::zombies::ZombieContext;
use crate::sim::{Player, Stance, Vehicle, World};

/// What zombies can see and hear of each player is brought up to date once in this many ticks.
const PERCEPTION_TICKS: usize = TICKS_PER_SECOND as usize / 2;
/// A lamp within this many metres shows a player to zombies.
const LAMP_RANGE: f32 = 7.0;

pub fn step(world: &mut World) {
    let time_before = world.time;
    world.age = world.age.wrapping_add(1);
    let haste = resting::step(world);
    if world.mode_rules.day_from.is_some() && world.rules.day_minutes > 0.0 {
        world.time = world.time.after_tick(world.rules.day_minutes / haste);
    }
    weather::step(world, time_before);
    for actor in world.actors.values_mut() {
        actor.step(world.space.layout.map.gravity);
    }
    world.smoke.step();
    step_vehicles(world);
    night::step(world, time_before);
    step_story(world, time_before);
    zombie_spawning::step(world, time_before);
    world.players.step_timers();
    update_perception(world);
    step_zombies(world);
    zombie_attacks::step_spit(world);
    spikes::step(world);
    bullets::step(world);
    batteries::step(world, time_before);
    world.place_marks.step();
    world.loot_spawns.step(
        world.age,
        world.rules.difficulty,
        &world.players,
        &mut world.dropped_items,
        &mut world.space,
    );
    if world.age.is_multiple_of(TICKS_PER_SECOND) {
        regrow_props(world);
        world.fixtures.count_down(&world.space.layout, &world.players);
        world.garrisons.count_down();
        world.dropped_items.expire_old(&mut world.space, &mut world.players);
    }
    world.dropped_items.step(&mut world.space, &mut world.events);
    explosions::detonate_due_grenades(world);
    world.structures.rooms.step();
    world.arena.mode.controller().step(world);
    world.dropped_items.heaps.record_changes();
}

fn step_story(world: &mut World, time_before: TimeOfDay) {
    let layout = world.space.layout.clone();
    world.besieged_station = None;
    story::list_broken_vehicles(world);
    if let Some(story) = world.rules.story_on(&world.mode_rules, &layout.map) {
        story::step(world, story);
        siege::step(world, story, time_before);
        airdrop::step(world, story, time_before);
    }
}

/// A driven vehicle has already been moved by its driver's command, and one that sleeps costs nothing.
fn step_vehicles(world: &mut World) {
    let vehicles = world.vehicles.all.iter().map(|(id, entry)| (*id, entry.vehicle));
    let active = vehicles.filter(|(_, vehicle)| !vehicle.is_asleep() || vehicle.is_wreck());
    for id in active.map(|(id, _)| id).collect::<Vec<_>>() {
        let driver = world.players.driver(id);
        if driver.is_none() {
            // An earlier vehicle may have pushed this one.
            let Some(mut vehicle) = world.vehicles.get(id).copied() else { continue };
            let velocity = vehicle.chassis.velocity;
            let impact = vehicle.step(id, None, &world.content, &world.space);
            world.vehicles.set(&mut world.space, &mut world.players, &world.content, id, vehicle);
            vehicle_damage::on_crash(world, id, PlayerId::NOBODY, impact);
            vehicle_pushing::push_touched_vehicle(world, id, velocity, PlayerId::NOBODY);
        }
        vehicle_damage::run_over(world, id, driver);
        vehicle_damage::land_passengers(world, id);
        if world.vehicles.get(id).is_some_and(Vehicle::is_wreck) {
            vehicle_damage::step_wreck(world, id);
        }
    }
}

/// A few players have their turn in each tick.
fn update_perception(world: &mut World) {
    let ids = world.players.keys().copied();
    let due = ids.skip(world.age as usize % PERCEPTION_TICKS).step_by(PERCEPTION_TICKS);
    for id in due.collect::<SmallVec<[PlayerId; 4]>>() {
        let Some(feet) =
            world.players.get(&id).filter(|player| !player.is_raider).map(Player::feet)
        else {
            continue;
        };
        let is_near_lamp = is_near_lamp(world, feet);
        let Some(player) = world.players.get_mut(&id) else { continue };
        player.is_near_lamp = is_near_lamp;
        if let Some(radius) = footstep_radius(player) {
            world.make_noise(id, feet, radius);
        }
    }
}

/// Metres within which zombies hear a moving player.
fn footstep_radius(player: &Player) -> Option<f32> {
    let motion = &player.pawn.motion;
    motion.is_moving().then_some(match motion.stance {
        Stance::Drive => 45.0,
        Stance::Sprint => 14.0,
        Stance::Stand | Stance::Swim | Stance::Climb => 6.0,
        Stance::Crouch | Stance::Prone | Stance::Sit => 1.5,
    })
}

/// A lamp behind a wall shows nobody.
fn is_near_lamp(world: &World, feet: Vec3) -> bool {
    let World { space, content, .. } = world;
    let story = world.rules.story_on(&world.mode_rules, &space.layout.map);
    let has_power = |lamp: Vec3| story.is_none_or(|story| world.story.has_power(story, lamp));
    let lights_player = |lamp: Vec3| !space.crosses_solid(lamp, feet + Vec3::Y);
    let is_lamp = |piece: &BuildingPiece| {
        let model = content.piece(piece.kind).and_then(|def| content.models.get(&def.model));
        let mut lamps = model.into_iter().flat_map(|model| &model.attachments.lamps);
        lamps.any(|lamp| lights_player(piece.site.transform().transform_point3(lamp.at)))
    };
    let mut fixed = space.layout.attachments.lamps.iter();
    let mut pieces = space.pieces_in(Aabb::from_points([feet]).expanded(LAMP_RANGE));
    fixed.any(|lamp| {
        lamp.at.distance(feet) < LAMP_RANGE && has_power(lamp.at) && lights_player(lamp.at)
    }) || pieces.any(|(_, piece)| piece.role == PieceRole::Furniture && is_lamp(piece))
}

fn step_zombies(world: &mut World) {
    let context = ZombieContext {
        content: &world.content,
        space: &world.space,
        smoke: &world.smoke,
        players: &world.players,
        vehicles: &world.vehicles,
        movement: world.mode_rules.movement,
        difficulty: world.rules.difficulty,
        time: world.time,
        sight_factor: world.weather.sight_factor(),
        age: world.age,
        seed: world.seed,
        wind: world.weather.wind,
        besieged_station: world.besieged_station,
    };
    world.animal_ai.step(&mut world.actors, &context);
    for attack in world.zombie_ai.step(&mut world.actors, &context) {
        zombie_attacks::apply(world, attack);
    }
}

fn regrow_props(world: &mut World) {
    let actors = world.actors.values().map(|actor| actor.position);
    let bodies = world.players.values().map(Player::feet).chain(actors);
    if let Some(bounds) = world.harvest.regrow(&mut world.space, bodies) {
        world.zombie_ai.on_solids_changed(bounds);
    }
}
