//! The siege of a station: its light draws every zombie, and it must be held until dawn.

use glam::Vec3;

use super::{story, zombie_spawning};
use crate::base::{PlayerId, TICKS_PER_SECOND, TimeOfDay};
use crate::content::{SiegeDef, StoryDef};
use crate::sim::{RequestRefusal, SiegeState, World};

/// A siege is lost once nobody has held the station for this long.
pub const MAX_UNHELD_SECONDS: u16 = 90;
const MILLISECONDS_PER_MINUTE: f32 = 60_000.0;

pub(super) fn begin(world: &mut World, step: usize, def: &SiegeDef) -> Result<(), RequestRefusal> {
    let latest = def.latest_start.0;
    if world.story.siege.is_some()
        || world.time.since(TimeOfDay::DUSK) > latest.since(TimeOfDay::DUSK)
    {
        return Err(RequestRefusal::WrongHour { from: TimeOfDay::DUSK, to: latest });
    }
    world.story.siege =
        Some(SiegeState { step: step as u8, health: def.health, unheld_seconds: 0 });
    Ok(())
}

pub(super) fn step(world: &mut World, story: &StoryDef, time_before: TimeOfDay) {
    let Some(siege) = world.story.siege else { return };
    let index = usize::from(siege.step);
    let step = &story.steps[index];
    let station = world.space.layout.step_fixture(step).map(|(_, it)| it.center());
    let (Some(def), Some(station)) = (&step.siege, station) else {
        return lose(world, story, index);
    };
    world.besieged_station = Some(station);

    if siege.health <= 0.0 || siege.unheld_seconds >= MAX_UNHELD_SECONDS {
        world.far_sound(station, "break_metal");
        return lose(world, story, index);
    }
    if !world.time.is_night() {
        return story::complete_step(world, story, index);
    }

    let wave_of = |time: TimeOfDay| {
        time.since(TimeOfDay::DUSK) / (def.wave_minutes * MILLISECONDS_PER_MINUTE) as u32
    };
    if world.rules.zombies && wave_of(world.time) != wave_of(time_before) {
        send_wave(world, def, station);
    }
    if world.age.is_multiple_of(TICKS_PER_SECOND) {
        world.zombie_ai.hear(&world.actors, station, f32::MAX);
        let is_held = holders(world, def, station) > 0;
        let unheld_seconds = if is_held { 0 } else { siege.unheld_seconds + 1 };
        world.story.siege = Some(SiegeState { unheld_seconds, ..siege });
    }
}

fn holders(world: &World, def: &SiegeDef, station: Vec3) -> usize {
    world
        .players
        .living_people()
        .filter(|player| player.feet().distance(station) < def.radius)
        .count()
}

fn send_wave(world: &mut World, def: &SiegeDef, station: Vec3) {
    let companions = holders(world, def, station).saturating_sub(1) as f32;
    let size = def.wave_size * (1.0 + companions * world.content.zombies.hordes.companion_share);
    let size = (size * world.rules.difficulty.severity_factor()).round() as usize;
    zombie_spawning::send_besiegers(world, station, size);
}

/// The last of the step's needs is its fuel, which has burnt. The other parts stay fitted.
fn lose(world: &mut World, story: &StoryDef, index: usize) {
    world.story.siege = None;
    if let Some(last) = story.steps[index].needs.len().checked_sub(1) {
        world.story.steps[index].fitted &= !(1 << last);
    }
}

pub(super) fn batter_station(world: &mut World, amount: f32) {
    if let (Some(siege), Some(station)) = (&mut world.story.siege, world.besieged_station) {
        siege.health -= amount;
        world.sound(PlayerId::NOBODY, station, "build_metal");
    }
}
