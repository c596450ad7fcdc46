//! Players who leave, and what they find when they come back.

use glam::{Vec3, Vec3Swizzles};

use super::{night, placing, seats, spawning};
use crate::base::PlayerId;
use crate::sim::{CollisionSpace, GameEvent, LivingPlayerRecord, PlayerRecord, Ray, World};

/// A floor is looked for from this many metres above the feet.
const KNEE_HEIGHT: f32 = 0.5;
/// Whoever left while seated gets back a seat that is still within this many metres.
const SEAT_RANGE: f32 = 3.0;

/// A horde that is after the player waits for their return, until dawn.
pub fn leave(world: &mut World, id: PlayerId, name: &str) {
    let Some(player) = world.players.remove(&id) else { return };
    if world.mode_rules.is_persistent {
        let record = player.record(name, world.time, world.terrain_version.revision);
        world.absent_players.on_leave(id, record, !player.death_markers.piles.is_empty());
    }
}

/// Whether a save may know more of the player than the world does.
pub fn needs_saved_player(world: &World, id: PlayerId) -> bool {
    world.mode_rules.is_persistent
        && !world.players.contains_key(&id)
        && !world.absent_players.is_known(id)
}

/// Gives somebody who has just joined what they had when they left.
pub(super) fn restore_player(world: &mut World, id: PlayerId, record: PlayerRecord) {
    let living = record.living;
    let Some(player) = world.players.get_mut(&id) else { return };
    let misfits = player.restore(record, &world.content);
    if !living.is_some_and(|saved| restore_body(world, id, &saved)) {
        spawning::place_at_spawn(world, id);
    }
    if let Some(item) = misfits.first() {
        world.events.push(GameEvent::Spilled {
            by: id,
            item: item.guid,
            count: misfits.len() as u16,
        });
    }
    world.dropped_items.spill_from_pawn(&mut world.space, &world.players[&id].pawn, misfits);
}

/// Returns whether there was room for the player, where they were or near it.
fn restore_body(world: &mut World, id: PlayerId, saved: &LivingPlayerRecord) -> bool {
    let is_placed = restore_position(world, id, saved);
    if let Some(player) = world.players.get_mut(&id) {
        player.pawn.resume(&saved.pawn, &world.rules);
        player.placement = saved.placement;
        player.sheltered_ms = match saved.time {
            Some(left_at) => night::shelter_after_absence(saved.sheltered_ms, left_at, world.time),
            None => 0,
        };
        player.aggressor_ticks = saved.aggressor_ticks;
        player.danger_ticks = saved.danger_ticks;
    }
    is_placed
}

fn restore_position(world: &mut World, id: PlayerId, saved: &LivingPlayerRecord) -> bool {
    let motion = saved.pawn.motion;
    let is_same_terrain = saved.terrain_revision == world.terrain_version.revision;
    if is_same_terrain && !placing::is_in_strangers_building(world, id, motion.position) {
        let is_resumed = if saved.pawn.is_seated {
            let seat = world.vehicles.nearest_seat(&world.content, motion.position, SEAT_RANGE);
            seat.is_some_and(|(vehicle, index)| seats::board(world, id, vehicle, index).is_ok())
        } else {
            let player = world.players.get_mut(&id);
            player.is_some_and(|player| player.pawn.motion.resume(motion, &world.space))
        };
        if is_resumed {
            return true;
        }
    }
    let is_on_foot = is_same_terrain && !saved.pawn.is_seated;
    let feet =
        if is_on_foot { motion.position } else { floor_under(&world.space, motion.position) };
    let is_placed = placing::place_near(world, id, feet);
    // What was built meanwhile is no way out of a fall.
    if is_on_foot && let Some(player) = world.players.get_mut(&id) {
        player.pawn.motion.fall_at(-motion.wish_velocity.y);
    }
    is_placed
}

/// Feet that are under the terrain get its surface.
fn floor_under(space: &CollisionSpace, feet: Vec3) -> Vec3 {
    let surface = space.layout.terrain.on_ground(feet.xz());
    let origin = feet.with_y(feet.y.max(surface.y) + KNEE_HEIGHT);
    let floor = space.cast_ray(Ray { origin, direction: Vec3::NEG_Y }, f32::MAX);
    floor.map_or(surface, |hit| hit.point)
}
