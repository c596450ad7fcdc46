//! Where zombies and animals come from and go to: each site keeps its number, and hordes set out by night.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::night::DUSK;
use super::progression::award_xp;
use crate::base::{Aabb, PlayerId, TICKS_PER_SECOND, TimeOfDay, yaw_rotation};
use crate::content::CreatureDefId;
use crate::sim::building::EnclosureQuery;
use crate::sim::world::loot::loot_item;
use crate::sim::{
    Actor, ActorId, CollisionSpace, DroppedItemRecord, GameEvent, Players, Stance, World,
    ZombieKind, ZombieOrigin,
};

/// When each wave sets out, and how many zombies it has on a player's first night.
const WAVES: [(TimeOfDay, f32); 3] =
    [(DUSK, 4.0), (TimeOfDay::at(23, 30), 7.0), (TimeOfDay::at(2, 30), 10.0)];
/// Each night survived adds this many zombies to a wave, for up to this many nights.
const GROWTH_PER_NIGHT: f32 = 2.0;
const MAX_GROWTH_NIGHTS: u16 = 8;
/// A horde starts this many metres from its prey.
const HORDE_DISTANCE: f32 = 55.0;
/// No zombie appears within this many metres of a player.
const MIN_SPAWN_DISTANCE: f32 = 30.0;
/// Players within this many metres of each other share a horde.
const SHARED_HORDE_DISTANCE: f32 = 30.0;
/// A site gets one zombie back in this many ticks.
const REFILL_TICKS: u32 = 120 * TICKS_PER_SECOND;
/// An animal appears within this many metres of a site.
const PASTURE_RADIUS: f32 = 150.0;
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
    // Animals are not saved, so a world that has just been opened has none.
    if world.mode_rules.site_zombies {
        if !std::mem::replace(&mut world.animal_ai.is_stocked, true) {
            refill_animals(world, usize::MAX);
        } else if world.age % REFILL_TICKS == 1 {
            refill_animals(world, 1);
        }
    }
    let due_wave = WAVES.iter().find(|(time, _)| time_before < *time && *time <= world.time);
    if are_allowed
        && world.mode_rules.hordes
        && let Some(&(_, size)) = due_wave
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
            spawn_near(world, kind, site.center, site.radius, ZombieOrigin::Site(index));
        }
    }
}

fn send_wave(world: &mut World, first_night_size: f32) {
    let living = world.players.living();
    let prey: Vec<_> =
        living.map(|player| (player.pawn.id, player.feet(), player.career.nights)).collect();
    for (index, &(id, feet, nights)) in prey.iter().enumerate() {
        let mut size =
            first_night_size + GROWTH_PER_NIGHT * f32::from(nights.min(MAX_GROWTH_NIGHTS));
        if prey[..index].iter().any(|(_, other, _)| other.distance(feet) < SHARED_HORDE_DISTANCE) {
            size *= 0.5;
        }
        if !world.space.layout.map.is_in_safezone(feet) {
            let size = (size * world.rules.difficulty.severity_factor()).round() as usize;
            send_horde(world, id, size);
        }
    }
}

/// Sends a horde from one side. Every fourth is a runner, and every tenth a brute. Returns how many
/// came, or `None` if there is no such player or no dry land round them.
pub fn send_horde(world: &mut World, prey: PlayerId, size: usize) -> Option<usize> {
    let feet = world.players.get(&prey)?.feet();
    let start_at = |bearing: f32| feet + yaw_rotation(bearing) * Vec3::NEG_Z * HORDE_DISTANCE;
    let first = world.rng.unit() * 360.0;
    let mut bearings = (0..8u8).map(|eighth| (first + 45.0 * f32::from(eighth)) % 360.0);
    let bearing = bearings.find(|bearing| {
        let start = start_at(*bearing);
        world.space.water_depth(start.with_y(world.space.terrain_under(start).0)) == 0.0
    })?;
    let before = world.zombie_ai.count();
    let radius = 8.0 + (size as f32).sqrt();
    for number in 1..=size {
        let kind = if number.is_multiple_of(10) {
            ZombieKind::Brute
        } else if number.is_multiple_of(4) {
            ZombieKind::Runner
        } else {
            ZombieKind::Walker
        };
        spawn_near(world, kind, start_at(bearing).xz(), radius, ZombieOrigin::Horde(prey));
    }
    world.events.push(GameEvent::HordeSent { by: prey, bearing });
    Some(world.zombie_ai.count() - before)
}

fn spawn_near(
    world: &mut World,
    kind: ZombieKind,
    center: Vec2,
    radius: f32,
    origin: ZombieOrigin,
) {
    let creature = pick_creature(world, kind);
    let terrain = &world.space.layout.terrain;
    let candidates: [Vec3; SPAWN_ATTEMPTS] =
        std::array::from_fn(|_| terrain.on_ground(center + world.rng.in_disc() * radius));
    if world.zombie_ai.room_for_more() > 0
        && let Some(feet) =
            candidates.into_iter().find(|feet| can_spawn_at(&world.space, &world.players, *feet))
        && let zombie = Actor::zombie(kind, creature, &world.content, feet)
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

/// Adds up to `max_count` of each animal that the map lacks, out in the country round its sites.
fn refill_animals(world: &mut World, max_count: usize) {
    let content = world.content.clone();
    let animals =
        content.creatures_with_ids().filter(|(_, def)| ZombieKind::of_creature(def).is_none());
    for (id, def) in animals {
        let is_alive =
            |actor: &&Actor| actor.creature.is_some_and(|it| it.def == id) && !actor.is_down();
        let missing = usize::from(def.settings.count)
            .saturating_sub(world.actors.values().filter(is_alive).count());
        for _ in 0..missing.min(max_count) {
            let Some(feet) = (0..SPAWN_ATTEMPTS).find_map(|_| pasture(world)) else { continue };
            let animal = Actor::of_creature(id, def, feet, world.rng.unit() * 360.0);
            if world.animal_ai.spawn(&mut world.actors, &world.space, animal).is_err() {
                return;
            }
        }
    }
}

/// Tries one place for an animal.
fn pasture(world: &mut World) -> Option<Vec3> {
    let center = world.rng.pick(&world.zombie_sites.sites).map_or(Vec2::ZERO, |site| site.center);
    let feet = world.space.layout.terrain.on_ground(center + world.rng.in_disc() * PASTURE_RADIUS);
    can_spawn_at(&world.space, &world.players, feet).then_some(feet)
}

/// A zombie appears only on dry, open ground, away from everybody and from all that they have built.
fn can_spawn_at(space: &CollisionSpace, players: &Players, feet: Vec3) -> bool {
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
    let center = actor.center();
    if let (Some(killer), Some(kind)) = (killer, actor.zombie_kind()) {
        award_xp(world, killer, kind.stats().xp);
    }
    let own_table = actor.creature_def(&world.content).and_then(|def| def.settings.loot.as_deref());
    let Some(table) = own_table.or(actor.zombie_kind().map(|_| DROP_TABLE)) else { return };
    let loot_factor = world.rules.difficulty.loot_factor();
    if world.mode_rules.zombie_loot
        && let Some((def, count)) = world.content.roll_loot(table, loot_factor, &mut world.rng)
    {
        let fresh = DroppedItemRecord::fresh(loot_item(def, count), center);
        let record = DroppedItemRecord { ticks_left: DROP_TICKS, ..fresh };
        world.dropped_items.add(&mut world.space, record, Vec3::Y * 2.0);
    }
}
