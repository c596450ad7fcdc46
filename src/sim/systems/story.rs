//! A story's steps: finding their items, mending their stations, and the ending.

use super::progression::award_xp;
use super::{items, siege};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::StoryDef;
use crate::content::map::MapFixture;
use crate::sim::{
    GameEvent, RequestRefusal, SiegeState, StoryEnding, StoryRecord, StoryState, VehicleId, World,
};

const STEP_XP: i32 = 10;
/// Zombies within this many metres hear a station start.
const START_NOISE_RADIUS: f32 = 60.0;

/// Runs one tick of a story that is being played.
pub(super) fn step(world: &mut World, story: &StoryDef) {
    if !world.age.is_multiple_of(TICKS_PER_SECOND) {
        return;
    }
    for (index, step) in story.steps.iter().enumerate() {
        if !world.story.progress(index).is_done
            && let Some(item) = step.find.as_ref().and_then(|id| world.content.item_named(id).ok())
            && world.players.living_people().any(|player| player.gear.owns(item.guid))
        {
            complete_step(world, story, index);
        }
    }
}

/// Fits whatever the station needs that the player carries, and starts it once it lacks nothing.
pub(super) fn use_station(
    world: &mut World,
    by: PlayerId,
    station: &MapFixture,
) -> Result<(), RequestRefusal> {
    let layout = world.space.layout.clone();
    let Some(story) = world.rules.story_on(&world.mode_rules, &layout.map) else { return Ok(()) };
    let Some(index) = story.step_at(&station.model) else { return Ok(()) };
    if world.story.is_running(index) {
        return Ok(());
    }

    let mut lacking = Vec::new();
    for (need, id) in world.story.missing_needs(story, index) {
        match fit(world, by, id) {
            Ok(()) => world.story.steps[index].fitted |= 1 << need,
            Err(name) => lacking.push(name),
        }
    }
    if !lacking.is_empty() {
        return Err(RequestRefusal::NeedsParts(lacking.join(", ")));
    }
    if let Some(earlier) = world.story.awaited_by(story, index) {
        return Err(RequestRefusal::NotYet(earlier.name.clone()));
    }

    let step = &story.steps[index];
    match &step.siege {
        Some(def) => siege::begin(world, index, def)?,
        None => complete_step(world, story, index),
    }
    if let Some(sound) = &step.sound {
        world.far_sound(station.center(), sound);
    }
    world.make_noise(PlayerId::NOBODY, station.center(), START_NOISE_RADIUS);
    Ok(())
}

/// Takes one item with this id from the player. The error is the item's name.
fn fit(world: &mut World, by: PlayerId, id: &str) -> Result<(), String> {
    let content = world.content.clone();
    let def = content.item_named(id).map_err(|_| id.to_owned())?;
    items::change_gear(world, by, |gear, _| gear.inventory.spend(def, 1))
        .map_err(|_| def.name.clone())?;
    world.events.push(GameEvent::Fitted { by, item: def.guid });
    Ok(())
}

/// Returns whether the vehicle lacked its part. It is then mended, and the player is still outside.
pub(super) fn mend_vehicle(
    world: &mut World,
    by: PlayerId,
    id: VehicleId,
) -> Result<bool, RequestRefusal> {
    let layout = world.space.layout.clone();
    let Some(need) = world.story.vehicle_need(id, &layout) else { return Ok(false) };
    fit(world, by, need).map_err(RequestRefusal::NeedsParts)?;
    world.vehicles.set_mended(id, true);
    list_broken_vehicles(world);
    Ok(true)
}

/// Brings the story's list up to date with the vehicles and the rules.
pub(super) fn list_broken_vehicles(world: &mut World) {
    let has_story = world.rules.has_story(&world.mode_rules);
    let unmended = world.vehicles.all.iter().filter(|(_, vehicle)| has_story && !vehicle.is_mended);
    world.story.broken_vehicles.clear();
    world
        .story
        .broken_vehicles
        .extend(unmended.filter_map(|(id, vehicle)| Some((*id, vehicle.spawn? as u16))));
}

/// Everybody who is in the world shares in a step.
pub fn complete_step(world: &mut World, story: &StoryDef, index: usize) {
    if std::mem::replace(&mut world.story.steps[index].is_done, true) {
        return;
    }
    world.story.siege.take_if(|siege| usize::from(siege.step) == index);
    for id in world.players.people().map(|player| player.pawn.id).collect::<Vec<_>>() {
        award_xp(world, id, STEP_XP);
    }
    if index + 1 == story.steps.len() {
        world.story.ending = Some(StoryEnding {
            day: world.story.day(),
            tick: world.weather.ticks,
            tally: world.tally,
        });
        let station = world.space.layout.step_fixture(&story.steps[index]);
        if let Some((arrival, (_, station))) = story.ending.arrival.as_ref().zip(station) {
            world.far_sound(station.center(), &arrival.sound);
        }
    }
}

pub(super) fn record(world: &World) -> StoryRecord {
    let StoryState { dawns, airdrop, ending, siege, .. } = world.story;
    let mut record =
        StoryRecord { dawns, airdrop, ending, tally: world.tally, ..StoryRecord::default() };
    let Some(story) = &world.space.layout.map.story else { return record };
    for (step, progress) in story.steps.iter().zip(&world.story.steps) {
        if progress.is_done {
            record.done.push(step.id.clone());
        }
        let needs = step.needs.iter().enumerate();
        for (_, item) in needs.filter(|(index, _)| progress.fitted >> index & 1 == 1) {
            record.fitted.entry(step.id.clone()).or_default().push(item.clone());
        }
    }
    record.siege =
        siege.map(|siege| (story.steps[usize::from(siege.step)].id.clone(), siege.health));
    record
}

pub(super) fn restore(world: &mut World, record: StoryRecord) {
    let StoryRecord { dawns, done, mut fitted, siege, airdrop, ending, tally } = record;
    world.tally = tally;
    world.story = StoryState { dawns, airdrop, ending, ..std::mem::take(&mut world.story) };
    let Some(story) = &world.space.layout.map.story else { return };
    for (step, progress) in story.steps.iter().zip(&mut world.story.steps) {
        progress.is_done = done.contains(&step.id);
        let mut items = fitted.remove(&step.id).unwrap_or_default();
        for (index, need) in step.needs.iter().enumerate() {
            if let Some(found) = items.iter().position(|item| item == need) {
                items.swap_remove(found);
                progress.fitted |= 1 << index;
            }
        }
    }
    world.story.siege = siege.and_then(|(id, health)| {
        Some(SiegeState { step: story.step_index(&id)? as u8, health, unheld_seconds: 0 })
    });
}
