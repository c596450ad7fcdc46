//! Using the map's fixtures: its doors, its containers and their locks.

use glam::Vec3;

use super::progression::reach_goal;
use super::story;
use crate::base::PlayerId;
use crate::content::map::{FixtureId, MapFixture};
use crate::content::model::FixtureKind;
use crate::sim::space::BODY_RADIUS;
use crate::sim::{ContainerId, DoorState, GameEvent, RequestRefusal, TutorialGoal, World};

/// Zombies within these many metres hear a door, and a search.
const DOOR_NOISE_RADIUS: f32 = 7.0;
const SEARCH_NOISE_RADIUS: f32 = 9.0;

pub(super) fn use_fixture(
    world: &mut World,
    by: PlayerId,
    id: FixtureId,
) -> Result<(), RequestRefusal> {
    let layout = world.space.layout.clone();
    let fixture = layout.fixture(id).ok_or(RequestRefusal::OutOfReach)?;
    match fixture.def.kind {
        FixtureKind::Door => use_door(world, by, id, fixture),
        FixtureKind::Container => search(world, by, id, fixture),
        FixtureKind::Station => story::use_station(world, by, fixture),
    }
}

/// A key is kept, so that it opens the next lock of its kind too.
fn unlock(world: &mut World, by: PlayerId, fixture: &MapFixture) -> Result<(), RequestRefusal> {
    let key = fixture.def.key.as_ref().filter(|_| world.rules.has_story(&world.mode_rules));
    let Some(key) = key.and_then(|id| world.content.item_named(id).ok()) else { return Ok(()) };
    let has_key = world.players.find(by)?.gear.inventory.find(key.guid).is_some();
    let refusal = RequestRefusal::Locked { key: key.name.clone() };
    world.sound(by, fixture.center(), if has_key { "unlock" } else { "locked" });
    if has_key { Ok(()) } else { Err(refusal) }
}

fn use_door(
    world: &mut World,
    by: PlayerId,
    id: FixtureId,
    door: &MapFixture,
) -> Result<(), RequestRefusal> {
    let state = match world.space.door(id) {
        DoorState::Untouched => {
            unlock(world, by, door)?;
            DoorState::Open
        }
        DoorState::Shut => DoorState::Open,
        DoorState::Open if is_doorway_taken(world, door) => {
            return Err(RequestRefusal::DoorwayTaken);
        }
        DoorState::Open => DoorState::Shut,
        DoorState::Broken => return Ok(()),
    };
    set_door(world, id, state);
    world.sound(by, door.center(), door.def.sound.as_deref().unwrap_or("door"));
    world.make_noise(by, door.center(), DOOR_NOISE_RADIUS);
    Ok(())
}

fn is_doorway_taken(world: &World, door: &MapFixture) -> bool {
    let to_door = door.transform.inverse();
    let players =
        world.players.values().filter(|player| player.is_alive()).map(|player| player.feet());
    let actors = world.actors.values().filter(|actor| !actor.is_down()).map(|actor| actor.position);
    players
        .chain(actors)
        .any(|feet| door.bounds.distance(to_door.transform_point3(feet + Vec3::Y)) < BODY_RADIUS)
}

fn set_door(world: &mut World, id: FixtureId, state: DoorState) {
    let Some(bounds) = world.space.layout.fixture(id).map(MapFixture::world_bounds) else { return };
    world.space.set_door(id, state);
    world.fixtures.changed_doors.push(id);
    world.zombie_ai.on_solids_changed(bounds);
}

pub(super) fn batter_door(world: &mut World, id: FixtureId, amount: f32) {
    let Some(door) = world.space.layout.fixture(id) else { return };
    let (at, health) = (door.center(), door.def.health);
    let is_broken = world.fixtures.damage_door(id, amount) >= health;
    world.sound(PlayerId::NOBODY, at, if is_broken { "break_wood" } else { "build_wood" });
    if is_broken {
        set_door(world, id, DoorState::Broken);
    }
}

/// Each broken door is back on its hinges, and stands open so that it traps nobody.
pub(super) fn mend_doors(world: &mut World) {
    world.fixtures.mend_doors();
    let broken = world.space.doors().filter(|(_, state)| *state == DoorState::Broken);
    for id in broken.map(|(id, _)| id).collect::<Vec<_>>() {
        set_door(world, id, DoorState::Open);
    }
}

fn search(
    world: &mut World,
    by: PlayerId,
    id: FixtureId,
    fixture: &MapFixture,
) -> Result<(), RequestRefusal> {
    unlock(world, by, fixture)?;
    let chance_factor = world.rules.difficulty.loot_factor();
    if world.fixtures.open_container(id, fixture, &world.content, world.seed, chance_factor) {
        world.tally.searches = world.tally.searches.saturating_add(1);
    }
    world.players.find_mut(by)?.open_container = Some(ContainerId::Fixture(id));
    world.events.push(GameEvent::Searched { by, fixture: id });
    world.sound(by, fixture.center(), fixture.def.sound.as_deref().unwrap_or("rummage"));
    world.make_noise(by, fixture.center(), SEARCH_NOISE_RADIUS);
    reach_goal(world, by, TutorialGoal::Search);
    Ok(())
}
