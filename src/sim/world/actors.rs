//! The bodies that no player drives: steel plates, dummies and zombies.

use glam::Vec3;
use slotmap::SlotMap;

use crate::content::Content;
use crate::content::map::MapLayout;
use crate::sim::{Actor, ActorId, ActorSpawnKind, CollisionSpace, RequestRefusal};

const MAX_ACTORS: usize = 1024;
/// Nothing is put further than this many metres above or below sea level.
const MAX_HEIGHT: f32 = 5_000.0;

pub type Actors = SlotMap<ActorId, Actor>;

/// The plates and dummies that a map starts with.
pub fn targets_of(layout: &MapLayout, content: &Content) -> Actors {
    let terrain = &layout.terrain;
    let mut actors = Actors::with_key();
    for plate in &layout.map.plates {
        actors.insert(Actor::plate(terrain.on_ground(plate.at), plate.diameter));
    }
    for dummy in &layout.map.dummies {
        actors.insert(Actor::spawned(
            ActorSpawnKind::Dummy,
            content,
            terrain.on_ground(dummy.at),
            dummy.yaw,
        ));
    }
    actors
}

pub fn add_actor(
    actors: &mut Actors,
    space: &CollisionSpace,
    actor: Actor,
) -> Result<ActorId, RequestRefusal> {
    check_position(space, actor.position)?;
    if actors.len() >= MAX_ACTORS {
        let why = format!("the world already has {MAX_ACTORS} things in it");
        return Err(RequestRefusal::BadCommand(why));
    }
    Ok(actors.insert(actor))
}

/// Refuses a position that is off the map.
pub fn check_position(space: &CollisionSpace, position: Vec3) -> Result<(), RequestRefusal> {
    if space.clamp_to_map(position) == position && position.y.abs() <= MAX_HEIGHT {
        Ok(())
    } else {
        Err(RequestRefusal::BadPlace("outside the map".to_owned()))
    }
}
