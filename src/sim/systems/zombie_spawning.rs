//! Where zombies come from and go to: each site keeps its number, and hordes set out by night.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::progression::{award_xp, reach_goal};
use super::wildlife;
use crate::base::{Aabb, PlayerId, TICKS_PER_SECOND, TimeOfDay, yaw_rotation};
use crate::content::CreatureDefId;
use crate::sim::building::EnclosureQuery;
use crate::sim::world::loot::loot_item;
use crate::sim::world::zombies::ZombieSite;
use crate::sim::{
    Actor, ActorId, CollisionSpace, DroppedItemRecord, GameEvent, Players, Stance, TutorialGoal,
    World, ZombieKind, ZombieOrigin,
};

/// A horde starts this many metres from its prey.
const HORDE_DISTANCE: f32 = 55.0;
/// No zombie appears within this many metres of a player.
const MIN_SPAWN_DISTANCE: f32 = 30.0;
/// Players within this many metres of each other share a horde.
const SHARED_HORDE_DISTANCE: f32 = 30.0;
/// A site gets one zombie back in this many ticks.
pub(super) const REFILL_TICKS: u32 = 120 * TICKS_PER_SECOND;
const SPAWN_ATTEMPTS: usize = 12;
/// What a zombie drops comes from this loot table, and lies for this many ticks.
const DROP_TABLE: &str = "zombie";
const DROP_TICKS: u32 = 5 * 60 * TICKS_PER_SECOND;

pub(super) fn step(world: &mut World, time_before: TimeOfDay) {
    let are_allowed = world.rules.zombies;
    let were_filled = std::mem::replace(&mut world.zombie_sites.are_filled, are_allowed);
    if are_allowed && world.mode_rules.site_zombies {
        if !were_filled {
            refill_sites(world, usize::MAX);
        } else if world.age % REFILL_TICKS == 1 {
            refill_sites(world, 1);
        }
    }
    if world.mode_rules.site_zombies {
        wildlife::step(world);
    }

    let mut waves = world.content.zombies.hordes.waves.iter();
    let due_wave =
        waves.find(|wave| time_before < wave.at.0 && wave.at.0 <= world.time).map(|wave| wave.size);
    if are_allowed
        && world.mode_rules.hordes
        && let Some(size) = due_wave
    {
        send_wave(world, size);
    }
    if world.age % TICKS_PER_SECOND == 1 {
        world.zombie_ai.despawn(&mut world.actors, &world.players, are_allowed);
    }
}

/// Adds to each site up to `max_count` of the zombies that it lacks.
fn refill_sites(world: &mut World, max_count: usize) {
    for index in 0..world.zombie_sites.sites.len() {
        let site = world.zombie_sites.sites[index];
        let missing = world.zombie_sites.missing(
            index,
            &world.zombie_ai,
            &world.actors,
            world.rules.difficulty,
        );
        for kind in missing.into_iter().take(max_count) {
            let origin = ZombieOrigin::Site(index);
            match site {
                ZombieSite::Area { center, radius, .. } => {
                    spawn_near(world, kind, center, radius, origin)
                }
                ZombieSite::Lair { feet, .. }
                    if world.players.distance_to(feet) > MIN_SPAWN_DISTANCE =>
                {
                    spawn_at(world, kind, feet, origin)
                }
                ZombieSite::Lair { .. } => {}
            }
        }
    }
}

fn send_wave(world: &mut World, first_night_size: f32) {
    let content = world.content.clone();
    let hordes = &content.zombies.hordes;
    let living = world.players.living_people();
    let prey: Vec<_> =
        living.map(|player| (player.pawn.id, player.feet(), player.career.nights)).collect();
    for (index, &(id, feet, nights)) in prey.iter().enumerate() {
        let mut size = first_night_size
            + hordes.growth_per_night * f32::from(nights.min(hordes.max_growth_nights));
        if prey[..index].iter().any(|(_, other, _)| other.distance(feet) < SHARED_HORDE_DISTANCE) {
            size *= hordes.companion_share;
        }
        // A siege has waves of its own.
        let is_besieged =
            world.besieged_station.is_some_and(|station| station.distance(feet) < HORDE_DISTANCE);
        if !is_besieged && !world.space.layout.map.is_in_safezone(feet) {
            let size = (size * world.rules.difficulty.severity_factor()).round() as usize;
            send_horde(world, id, size);
        }
    }
}

/// Sends a horde from one side. Returns how many came, or `None` if there is no such player or no dry land round them.
pub fn send_horde(world: &mut World, prey: PlayerId, size: usize) -> Option<usize> {
    let player = world.players.get(&prey)?;
    let (feet, nights) = (player.feet(), player.career.nights);
    let before = world.zombie_ai.count();
    let bearing = spawn_horde(world, feet, size, nights, ZombieOrigin::Horde(prey))?;
    world.events.push(GameEvent::HordeSent { by: prey, bearing });
    Some(world.zombie_ai.count() - before)
}

/// Every kind of zombie comes to a siege.
pub(super) fn send_besiegers(world: &mut World, station: Vec3, size: usize) {
    let Some(bearing) = spawn_horde(world, station, size, u16::MAX, ZombieOrigin::Siege) else {
        return;
    };
    let near = world
        .players
        .living_people()
        .filter(|player| player.feet().distance(station) < HORDE_DISTANCE);
    world.events.extend(near.map(|player| GameEvent::HordeSent { by: player.pawn.id, bearing }));
}

/// Returns the bearing from `goal` at which the horde starts.
fn spawn_horde(
    world: &mut World,
    goal: Vec3,
    size: usize,
    nights: u16,
    origin: ZombieOrigin,
) -> Option<f32> {
    let start_at = |bearing: f32| goal + yaw_rotation(bearing) * Vec3::NEG_Z * HORDE_DISTANCE;
    let first = world.rng.unit() * 360.0;
    let mut bearings = (0..8u8).map(|eighth| (first + 45.0 * f32::from(eighth)) % 360.0);
    let bearing = bearings.find(|bearing| {
        let start = start_at(*bearing);
        world.space.water_depth(start.with_y(world.space.terrain_under(start).0)) == 0.0
    })?;
    let radius = 8.0 + (size as f32).sqrt();
    for number in 1..=size {
        let kind = world.content.zombies.hordes.kind_of(number, nights);
        spawn_near(world, kind, start_at(bearing).xz(), radius, origin);
    }
    Some(bearing)
}

fn spawn_near(
    world: &mut World,
    kind: ZombieKind,
    center: Vec2,
    radius: f32,
    origin: ZombieOrigin,
) {
    let terrain = &world.space.layout.terrain;
    let candidates: [Vec3; SPAWN_ATTEMPTS] =
        std::array::from_fn(|_| terrain.on_ground(center + world.rng.in_disc() * radius));
    if let Some(feet) =
        candidates.into_iter().find(|feet| can_spawn_at(&world.space, &world.players, *feet))
    {
        spawn_at(world, kind, feet, origin);
    }
}

fn spawn_at(world: &mut World, kind: ZombieKind, feet: Vec3, origin: ZombieOrigin) {
    let zombie = Actor::zombie(kind, pick_creature(world, kind), &world.content, feet);
    if world.zombie_ai.room_for_more() > 0
        && let Ok(id) = world.zombie_ai.spawn(&mut world.actors, &world.space, zombie, origin)
    {
        world.actors[id].yaw = world.rng.unit() * 360.0;
    }
}

/// Each creature of this kind takes its share of the zombies. Shares that add up to more than 1 are scaled down.
fn pick_creature(world: &mut World, kind: ZombieKind) -> Option<CreatureDefId> {
    let shares: Vec<(CreatureDefId, f32)> = world
        .content
        .creatures_with_ids()
        .filter(|(_, def)| ZombieKind::of_creature(def) == Some(kind))
        .map(|(id, def)| (id, def.settings.share))
        .collect();
    let total = shares.iter().map(|(_, share)| *share).reduce(|a, b| a + b)?;
    let mut roll = world.rng.unit() * total.max(1.0);
    shares.into_iter().find_map(|(id, share)| {
        roll -= share;
        (roll < 0.0).then_some(id)
    })
}

/// A zombie appears only on dry, open ground, away from everybody and from all that they have built.
pub(super) fn can_spawn_at(space: &CollisionSpace, players: &Players, feet: Vec3) -> bool {
    let column = Aabb { min: feet - 2.0, max: feet + 8.0 };
    space.water_depth(feet) == 0.0
        && space.clamp_to_map(feet) == feet
        && !space.layout.map.is_in_safezone(feet)
        && space.body_fits(feet + Vec3::Y * 0.05, Stance::Stand.capsule_height())
        && space.pieces_in(column).next().is_none()
        && players.distance_to(feet) > MIN_SPAWN_DISTANCE
        && !EnclosureQuery::around(feet, space, |_| true).contains(feet)
}

/// Only a zombie earns experience. A creature with a loot table of its own drops from that.
pub(super) fn on_actor_killed(world: &mut World, id: ActorId, killer: Option<PlayerId>) {
    let actor = world.actors[id];
    let content = world.content.clone();
    if let Some(killer) =
        killer.filter(|id| world.players.get(id).is_some_and(|killer| !killer.is_raider))
    {
        if let Some(kind) = actor.zombie_kind() {
            award_xp(world, killer, content.zombies.of(kind).xp.into());
            world.tally.zombies = world.tally.zombies.saturating_add(1);
        } else if actor.roams() {
            world.tally.animals = world.tally.animals.saturating_add(1);
            reach_goal(world, killer, TutorialGoal::Hunt);
        }
    }

    let own_table = actor.creature_def(&content).and_then(|def| def.settings.loot.as_deref());
    if let Some(table) = own_table.or(actor.zombie_kind().map(|_| DROP_TABLE))
        && world.mode_rules.zombie_loot
    {
        drop_loot(world, table, actor.center());
    }
}

pub(super) fn drop_loot(world: &mut World, table: &str, at: Vec3) {
    let content = world.content.clone();
    for (def, count) in
        content.find_loot(table, world.rules.difficulty.loot_factor(), &mut world.rng)
    {
        let fresh = DroppedItemRecord::fresh(loot_item(def, count), at);
        let record = DroppedItemRecord { ticks_left: DROP_TICKS, ..fresh };
        let velocity = (world.rng.in_cube() * 0.8).with_y(2.0);
        world.dropped_items.add(&mut world.space, record, velocity);
    }
}
