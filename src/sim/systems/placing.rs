//! Putting a player or an actor at a position that somebody has named.

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::base::{PlayerId, yaw_rotation};
use crate::content::CreatureDefId;
use crate::sim::building::EnclosureQuery;
use crate::sim::world::actors::{add_actor, check_position};
use crate::sim::{
    Actor, ActorId, ActorKind, ActorSpawnKind, CollisionSpace, RequestRefusal, Stance, World,
    ZombieOrigin,
};

/// A teleport looks for room these many metres up and aside.
const TELEPORT_RISES: [f32; 6] = [0.0, 0.01, 0.25, 0.5, 1.0, 2.0];
const TELEPORT_SIDESTEPS: [f32; 3] = [0.0, 0.5, 1.0];
/// The way there is traced this many metres above the feet, so that it does not graze the floor.
const ANKLE_HEIGHT: f32 = 0.1;
/// Somebody whose position is taken is put on one of these rings round it, each so many metres out.
const FALLBACK_RINGS: [i32; 10] = [2, 3, 4, 6, 8, 12, 16, 24, 32, 48];
const FALLBACK_DIRECTIONS: [(i32, i32); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];
/// A spawned actor faces south, toward the firing line.
const SPAWN_YAW: f32 = 180.0;

/// Moves a player to `feet`, or as near as there is room on the same side of every solid.
pub fn teleport(world: &mut World, id: PlayerId, feet: Vec3) -> Result<(), RequestRefusal> {
    check_position(&world.space, feet)?;
    let player = world.players.find_mut(id)?;
    let Some(feet) = find_room(&world.space, feet, player.pawn.motion.stance.capsule_height())
    else {
        return Err(RequestRefusal::BadPlace(
            "inside something solid or under the ground".to_owned(),
        ));
    };
    player.pawn.teleports = player.pawn.teleports.wrapping_add(1);
    player.stand_at(feet, &world.space, &world.rules, &mut world.events);
    Ok(())
}

fn find_room(space: &CollisionSpace, feet: Vec3, height: f32) -> Option<Vec3> {
    let ankle = Vec3::Y * ANKLE_HEIGHT;
    for sidestep in TELEPORT_SIDESTEPS {
        for eighth in 0..8u8 {
            let offset = yaw_rotation(f32::from(eighth) * 45.0) * Vec3::X * sidestep;
            for rise in TELEPORT_RISES {
                let candidate = feet + offset + Vec3::Y * rise;
                if space.body_fits(candidate, height)
                    && !space.crosses_solid(feet + ankle, candidate + ankle)
                {
                    return Some(candidate);
                }
            }
        }
    }
    None
}

/// The buildings of those who are not in the group of `id`.
fn strangers_buildings(
    world: &World,
    id: PlayerId,
    around: Vec3,
) -> EnclosureQuery<'_, impl Fn(PlayerId) -> bool> {
    let is_stranger =
        move |owner: PlayerId| owner != PlayerId::NOBODY && !world.groups.are_allied(id, owner);
    EnclosureQuery::around(around, &world.space, is_stranger)
}

pub fn is_in_strangers_building(world: &World, id: PlayerId, feet: Vec3) -> bool {
    strangers_buildings(world, id, feet).contains(feet)
}

/// Puts somebody who is coming into the world at `feet`, or else on open ground near by, and never
/// in a stranger's building. Returns whether there was such a position.
pub(super) fn place_near(world: &mut World, id: PlayerId, feet: Vec3) -> bool {
    if teleport(world, id, feet).is_ok()
        && !is_in_strangers_building(world, id, world.players[&id].feet())
    {
        return true;
    }
    open_ground_near(world, id, feet).is_some_and(|ground| teleport(world, id, ground).is_ok())
}

fn open_ground_near(world: &World, id: PlayerId, feet: Vec3) -> Option<Vec3> {
    let space = &world.space;
    let mut buildings = strangers_buildings(world, id, feet);
    for ring in FALLBACK_RINGS {
        for direction in FALLBACK_DIRECTIONS {
            let offset = IVec2::from(direction) * ring;
            let ground = space.layout.terrain.on_ground(feet.xz() + offset.as_vec2());
            if space.body_fits(ground, Stance::Stand.capsule_height())
                && space.water_depth(ground) <= space.water_depth(feet)
                && !buildings.contains(ground)
            {
                return Some(ground);
            }
        }
    }
    None
}

pub fn spawn_actor(
    world: &mut World,
    kind: ActorSpawnKind,
    position: Vec3,
) -> Result<ActorId, RequestRefusal> {
    place_actor(world, Actor::spawned(kind, &world.content, position, SPAWN_YAW))
}

pub fn spawn_creature(
    world: &mut World,
    id: CreatureDefId,
    position: Vec3,
) -> Result<ActorId, RequestRefusal> {
    let def = world
        .content
        .creature(id)
        .ok_or_else(|| RequestRefusal::BadCommand("there is no such creature".to_owned()))?;
    place_actor(world, Actor::of_creature(id, def, &world.content, position, SPAWN_YAW))
}

fn place_actor(world: &mut World, actor: Actor) -> Result<ActorId, RequestRefusal> {
    let World { actors, space, .. } = world;
    match actor.kind {
        ActorKind::Zombie { .. } => {
            world.zombie_ai.spawn(actors, space, actor, ZombieOrigin::Placed)
        }
        ActorKind::Animal { .. } => world.animal_ai.spawn(actors, space, actor),
        ActorKind::Plate { .. } | ActorKind::Dummy { .. } | ActorKind::Marker => {
            add_actor(actors, space, actor)
        }
    }
}
