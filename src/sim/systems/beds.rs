//! Where a player wakes who has a bed.

use glam::{Vec3, Vec3Swizzles};

use super::placing;
use crate::base::{PlayerId, yaw_rotation};
use crate::sim::{GameEvent, RequestRefusal, Stance, World};

/// A bed is overrun while a zombie is within this many metres of it.
const OVERRUN_RADIUS: f32 = 12.0;
/// Its sleeper then wakes this many metres away, and at least half as far from any enemy.
const REFUGE_DISTANCE: f32 = 45.0;
const REFUGE_BEARINGS: u8 = 16;
/// Ground that is this many metres above or below the bed may be beyond a cliff.
const MAX_REFUGE_RISE: f32 = 12.0;

/// Moves the player to their bed, or clear of it if it is overrun. Returns whether they were moved.
pub(super) fn wake(world: &mut World, id: PlayerId) -> bool {
    let Some(bed) = world.structures.bed_of(&world.space, &world.groups, id) else { return false };
    let (is_moved, refusal) = if placing::is_in_strangers_building(world, id, bed) {
        (false, Some(RequestRefusal::BedEnclosed))
    } else if zombies(world).any(|feet| feet.distance(bed) < OVERRUN_RADIUS) {
        let refuge = find_refuge(world, id, bed);
        let is_moved = refuge.is_some_and(|feet| placing::teleport(world, id, feet).is_ok());
        (is_moved, Some(RequestRefusal::BedOverrun))
    } else {
        let result = placing::teleport(world, id, bed);
        (result.is_ok(), result.err())
    };
    world.events.extend(refusal.map(|why| GameEvent::Refused { by: id, why }));
    is_moved
}

fn zombies(world: &World) -> impl Iterator<Item = Vec3> {
    let living = world.actors.values().filter(|it| it.zombie_kind().is_some() && !it.is_down());
    living.map(|zombie| zombie.position)
}

/// Finds the dry, open ground round the bed that is furthest from zombies and raiders.
fn find_refuge(world: &World, id: PlayerId, bed: Vec3) -> Option<Vec3> {
    let space = &world.space;
    let clearance = |feet: Vec3| {
        let raiders = world.players.living().filter(|it| it.is_raider).map(|it| it.feet());
        zombies(world).chain(raiders).map(|enemy| enemy.distance(feet)).fold(f32::MAX, f32::min)
    };
    let ring = (0..REFUGE_BEARINGS).map(|index| {
        let bearing = 360.0 * f32::from(index) / f32::from(REFUGE_BEARINGS);
        let offset = yaw_rotation(bearing) * Vec3::NEG_Z * REFUGE_DISTANCE;
        space.layout.terrain.on_ground((bed + offset).xz())
    });
    let is_open = |feet: &Vec3| {
        (feet.y - bed.y).abs() < MAX_REFUGE_RISE
            && space.water_depth(*feet) == 0.0
            && space.body_fits(*feet + Vec3::Y * 0.25, Stance::Stand.capsule_height())
            && !placing::is_in_strangers_building(world, id, *feet)
    };
    let best = ring.filter(is_open).max_by(|a, b| clearance(*a).total_cmp(&clearance(*b)));
    best.filter(|feet| clearance(*feet) > REFUGE_DISTANCE / 2.0)
}
