//! Handing a world's changes to a save, and bringing a saved world back.
//!
//! A piece, a group or a heap is copied in the tick in which it changes, so a save only has to copy
//! the players who are present and the map's state.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{additions, construction, story};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::PieceRole;
use crate::content::map::AdditionId;
use crate::sim::building::{BuildingPiece, MAX_PIECES, PieceId};
use crate::sim::{
    ArenaRecord, ArenaStateRecord, PieceRecord, StorageContainer, UnsavedChanges, World,
};
use crate::sim::{DoorState, DroppedItemRecord, FixtureContainerRecord};

/// The saved age wraps after a day of ticks. Every period that the age times divides that evenly,
/// and no start comes near an overflow.
const MAX_SAVED_AGE: u32 = 24 * 60 * 60 * TICKS_PER_SECOND;

/// A saved arena was played on terrain of another shape.
#[derive(Debug, thiserror::Error)]
#[error(
    "the ground of the map `{0}` is not what this world was played on, so its bases could be buried or left in the air"
)]
pub struct TerrainMismatchError(String);

pub fn map_state(world: &World) -> ArenaStateRecord {
    let layout = &world.space.layout;
    let verdict = |id: AdditionId| (id, !layout.left_out.contains(&id));
    let mut state = ArenaStateRecord {
        additions: layout.additions.iter().map(|addition| verdict(addition.id())).collect(),
        age: world.age % MAX_SAVED_AGE,
        weather: Some(world.weather),
        terrain_version: world.terrain_version,
        difficulty: world.mode_rules.saves_difficulty.then_some(world.rules.difficulty),
        dropped_items: world.dropped_items.records(&world.space),
        stumps: world.harvest.stumps(&world.space.layout),
        vehicles: world.vehicles.records(&world.content),
        loot_spawns: world.loot_spawns.records(),
        ..ArenaStateRecord::at(world.time)
    };
    if world.mode_rules.is_persistent {
        state.grenades = world.dropped_items.live_grenades(&world.space).collect();
        state.zombies = world.zombie_ai.records(&world.actors, &world.content, world.age);
        state.has_filled_sites = world.zombie_sites.are_filled;
        state.animals = world
            .animal_ai
            .is_stocked
            .then(|| world.animal_ai.records(&world.actors, &world.content));
        state.containers = world.fixtures.container_records(layout);
        let door = |(id, state)| Some((layout.fixture(id)?.center(), state));
        state.doors = world.space.doors().filter_map(door).collect();
        state.story = story::record(world);
        state.vacancies = world.garrisons.vacancies.clone();
    }
    state
}

/// The world then forgets those who are away, whose records must be loaded again before they join.
pub fn take_changes<'a>(
    world: &mut World,
    name_of: impl Fn(PlayerId) -> &'a str,
) -> UnsavedChanges {
    let mut changes = UnsavedChanges {
        players: world.absent_players.take_unsaved(),
        pieces: world.structures.take_unsaved(),
        groups: world.groups.take_unsaved(),
        heaps: world.dropped_items.heaps.take_unsaved(),
    };
    if !world.mode_rules.is_persistent {
        return UnsavedChanges::default();
    }
    for (id, player) in world.players.iter().filter(|(_, player)| !player.is_raider) {
        let record = player.record(name_of(*id), world.time, world.terrain_version.revision);
        changes.players.insert(*id, Some(record));
    }
    changes
}

/// Nobody may have joined the world yet.
pub fn restore(world: &mut World, record: ArenaRecord) -> Result<(), TerrainMismatchError> {
    let checksum = record.state.terrain_version.checksum;
    if checksum.is_some() && checksum != world.terrain_version.checksum {
        return Err(TerrainMismatchError(world.arena.map.clone()));
    }
    let left_out = additions::left_out(world, &record);
    // The world has been made from this arena and seed once, so it can be made again.
    if left_out != world.space.layout.left_out
        && let Ok(mut remade) =
            World::without(world.content.clone(), world.arena.clone(), world.seed, &left_out)
    {
        remade.set_rules(world.rules);
        *world = remade;
    }

    let ArenaRecord { state, players, pieces, groups, heaps } = record;
    world.terrain_version.revision = state.terrain_version.revision;
    world.rules.difficulty = state.difficulty.unwrap_or(world.rules.difficulty);
    world.time = state.time;
    world.weather = state.weather.unwrap_or(world.weather);
    world.apply_weather_rule();
    world.age = state.age % MAX_SAVED_AGE;

    let felled = world.harvest.restore(&mut world.space, &world.content, &state.stumps);
    world.structures.cleared.extend(felled);
    world.loot_spawns.restore(&state.loot_spawns);
    world.vehicles.restore(&mut world.space, &world.content, state.vehicles);
    world.groups.restore(groups);
    world.dropped_items.heaps.restore(heaps);
    for (id, player) in players {
        world.absent_players.load(id, player);
    }
    for item in state.dropped_items {
        world.dropped_items.add(&mut world.space, item, Vec3::ZERO);
    }
    restore_pieces(world, pieces);
    restore_fixtures(world, &state.doors, state.containers);
    story::restore(world, state.story);
    world.garrisons.vacancies = state.vacancies;
    // A world from before the places takes its raiders as reliefs, who never appear beside anybody.
    if state.additions.is_empty() {
        for place in &world.space.layout.map.places {
            let posts = (0..place.raiders.len()).map(|index| ((place.id.clone(), index), 0));
            world.garrisons.vacancies.extend(posts);
        }
    }
    world.animal_ai.is_stocked = state.animals.is_some();
    for animal in state.animals.iter().flatten() {
        world.animal_ai.restore(&mut world.actors, &world.space, &world.content, animal);
    }
    world.zombie_sites.are_filled = state.has_filled_sites;
    for zombie in state.zombies {
        world.zombie_ai.restore(&mut world.actors, &world.space, &world.content, world.age, zombie);
    }
    for grenade in state.grenades {
        world.dropped_items.add_grenade(&mut world.space, grenade);
    }
    Ok(())
}

/// What a container held falls out where it stood, if a mod has taken the container away.
fn restore_fixtures(
    world: &mut World,
    doors: &[(Vec3, DoorState)],
    containers: Vec<FixtureContainerRecord>,
) {
    let layout = world.space.layout.clone();
    for &(at, state) in doors {
        if let Some(id) = layout.fixture_at(at) {
            world.space.set_door(id, state);
        }
    }
    for container in containers {
        let at = container.at;
        for entry in world.fixtures.restore_container(&layout, &world.content, container) {
            world.dropped_items.add(
                &mut world.space,
                DroppedItemRecord::fresh(entry.item, at),
                Vec3::ZERO,
            );
        }
    }
}

fn restore_pieces(world: &mut World, pieces: BTreeMap<PieceId, PieceRecord>) {
    world.structures.reserve_ids(pieces.keys().copied());
    // A piece that was out of play comes last, so that it gives way to what was built meanwhile.
    let (out_of_play, in_play): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|(_, piece)| piece.is_out_of_play);
    for (id, record) in in_play.into_iter().chain(out_of_play) {
        world.structures.reserve_base_id(record.site.base.id);
        let is_in_play = rebuild_piece(world, id, &record);
        world.structures.finish_restore(&world.space, id, record, is_in_play);
    }
    world.structures.changed.clear();
    world.zombie_ai.clear_changes();
}

/// Returns false if the piece's kind is unknown, or its place was taken while that was so.
fn rebuild_piece(world: &mut World, id: PieceId, record: &PieceRecord) -> bool {
    let PieceRecord { kind, site, owner, .. } = *record;
    let Some(new) = BuildingPiece::new(kind, site, owner, &world.content) else { return false };
    let Some(size) = world.content.piece(kind).map(|def| def.storage) else { return false };
    let is_taken = world.space.pieces().at(site.base.id, site.spot, new.layer()).is_some();
    if is_taken || id.index() >= MAX_PIECES {
        return false;
    }
    let health = record.health.clamp(1, new.health);
    let is_open = record.is_open && new.role == PieceRole::Door;
    construction::place_piece(world, id, Some(BuildingPiece { health, is_open, ..new }));
    if new.role == PieceRole::Bed {
        world.structures.restore_bed(id, &record.sleepers);
    }
    if !record.items.is_empty() {
        let mut container = StorageContainer { size, items: record.items.clone() };
        let misfits = container.evict_misfits(&world.content).into_iter().map(|entry| entry.item);
        world.dropped_items.spill_from_container(&mut world.space, &new, misfits);
        world.structures.restore_container(id, container);
    }
    true
}

/// All that the world holds, copied afresh. Every series of saves must add up to this.
#[cfg(test)]
pub fn full_record(world: &World, name: &str) -> ArenaRecord {
    let revision = world.terrain_version.revision;
    let present =
        world.players.iter().map(|(id, player)| (*id, player.record(name, world.time, revision)));
    let ids = world.space.pieces().iter().map(|(id, _)| id);
    ArenaRecord {
        state: map_state(world),
        players: world.absent_players.records().chain(present).collect(),
        pieces: ids.map(|id| (id, world.structures.record(&world.space, id).unwrap())).collect(),
        groups: world.groups.members().clone(),
        heaps: world.dropped_items.heaps.all().clone(),
    }
}
