//! Where animals come from: a map keeps its number of each, in herds out in the country.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::zombie_spawning::{REFILL_TICKS, can_spawn_at};
use crate::content::{CreatureDef, CreatureDefId};
use crate::sim::world::zombies::ZombieSite;
use crate::sim::{Actor, World, ZombieKind};

/// A herd appears within this many metres of a site, and its members this near each other.
const PASTURE_RADIUS: f32 = 150.0;
const HERD_RADIUS: f32 = 6.0;
const ATTEMPTS: usize = 12;

pub(super) fn step(world: &mut World) {
    if !std::mem::replace(&mut world.animal_ai.is_stocked, true) {
        refill(world, usize::MAX);
    } else if world.age % REFILL_TICKS == 1 {
        refill(world, 1);
    }
}

/// Adds up to `max_herds` of each animal that the map lacks. The game's own are there to be eaten, and so only where there is hunger.
fn refill(world: &mut World, max_herds: usize) {
    let content = world.content.clone();
    let is_game_country = world.mode_rules.hunger;
    let animals = content.creatures_with_ids().filter(|(_, def)| {
        ZombieKind::of_creature(def).is_none() && (def.is_from_mod || is_game_country)
    });
    for (id, def) in animals {
        let is_alive =
            |actor: &&Actor| actor.creature.is_some_and(|it| it.def == id) && !actor.is_down();
        let missing = usize::from(def.settings.count)
            .saturating_sub(world.actors.values().filter(is_alive).count());
        let herd = usize::from(def.settings.herd);
        for first in (0..missing).step_by(herd).take(max_herds) {
            spawn_herd(world, id, def, herd.min(missing - first));
        }
    }
}

fn spawn_herd(world: &mut World, id: CreatureDefId, def: &CreatureDef, count: usize) {
    let Some(middle) = (0..ATTEMPTS).find_map(|_| pasture(world, def)) else { return };
    for member in 0..count {
        let beside =
            world.space.layout.terrain.on_ground(middle.xz() + world.rng.in_disc() * HERD_RADIUS);
        let feet = if member > 0 && can_spawn_at(&world.space, &world.players, beside) {
            beside
        } else {
            middle
        };
        let animal = Actor::of_creature(id, def, &world.content, feet, world.rng.unit() * 360.0);
        if world.animal_ai.spawn(&mut world.actors, &world.space, animal).is_err() {
            return;
        }
    }
}

/// Tries one place for a herd. It is outside the sites themselves, and too far off to take fright.
fn pasture(world: &mut World, def: &CreatureDef) -> Option<Vec3> {
    let center = match world.rng.pick(&world.zombie_sites.sites) {
        Some(ZombieSite::Area { center, .. }) => *center,
        Some(ZombieSite::Lair { feet, .. }) => feet.xz(),
        None => Vec2::ZERO,
    };
    let layout = &world.space.layout;
    let feet = layout.terrain.on_ground(center + world.rng.in_disc() * PASTURE_RADIUS);
    let is_wild = layout.map.site_at(feet.xz()).is_none();
    let is_free = can_spawn_at(&world.space, &world.players, feet)
        && world.players.distance_to(feet) > def.settings.wariness;
    (is_wild && is_free).then_some(feet)
}
