//! Whether a player is in danger, so that leaving the game is no way out of it.

use glam::Vec3;

use super::explosions::DANGER_RANGE;
use crate::base::PlayerId;
use crate::sim::{CollisionSpace, MovementMedium, Pawn, Ray, World};

/// A zombie that chases a player is a danger within this many metres.
const CHASE_RANGE: f32 = 40.0;
/// A drop of this many metres ends safely, if it is at no more than this many metres a second.
const SAFE_DROP: f32 = 3.5;
const SAFE_SPEED: f32 = 8.0;

pub fn is_in_danger(world: &World, id: PlayerId) -> bool {
    let Some(player) = world.players.get(&id) else { return false };
    if world.mode_rules.is_cooperative || !player.is_alive() {
        return false;
    }
    let feet = player.feet();
    let mut chasers = world.zombie_ai.chasing(id).filter_map(|zombie| world.actors.get(zombie));
    let is_chased = chasers.any(|zombie| zombie.position.distance(feet) < CHASE_RANGE);
    let mut grenades = world.dropped_items.live_grenades(&world.space);
    let is_by_a_grenade = grenades.any(|grenade| grenade.position.distance(feet) < DANGER_RANGE);
    let is_exposed = !world.space.layout.map.is_in_safezone(feet);
    let is_threatened = is_exposed && (player.danger_ticks > 0 || is_chased || is_by_a_grenade);
    is_threatened || is_off_safe_ground(&player.pawn, &world.space)
}

/// Whether the pawn is falling, flying or under water, and so has yet to come through it.
pub fn is_off_safe_ground(pawn: &Pawn, space: &CollisionSpace) -> bool {
    let motion = &pawn.motion;
    if pawn.ride.is_none() && motion.gait().medium != MovementMedium::Air {
        return space.water_depth(motion.eye()) > 0.0;
    }
    let down = Ray { origin: motion.position + Vec3::Y, direction: Vec3::NEG_Y };
    let is_high =
        space.cast_ray(down, SAFE_DROP).is_none() && space.water_depth(down.at(SAFE_DROP)) == 0.0;
    is_high || -motion.velocity.y > SAFE_SPEED
}
