//! Which nights count as survived: those spent in the game, and outside a safezone.

use super::fixtures;
use crate::base::TimeOfDay;
use crate::sim::{TutorialGoal, World};

/// This many milliseconds of the game's clock may be spent out of harm's way: half a minute of a usual night.
const MAX_SHELTERED_MS: u32 = 15 * 60 * 1000;

pub(super) fn step(world: &mut World, time_before: TimeOfDay) {
    let map = &world.space.layout.map;
    for player in world.players.values_mut() {
        if !time_before.is_night() {
            player.sheltered_ms = 0;
        } else if map.is_in_safezone(player.feet()) {
            player.sheltered_ms = player.sheltered_ms.saturating_add(world.time.since(time_before));
        }
    }
    if time_before < TimeOfDay::DAWN && TimeOfDay::DAWN <= world.time {
        end_night(world);
    }
}

fn end_night(world: &mut World) {
    world.zombie_ai.call_off_horde(None);
    world.story.dawns = world.story.dawns.saturating_add(1);
    fixtures::mend_doors(world);
    for player in world.players.values_mut() {
        let is_safe = world.space.layout.map.is_in_safezone(player.feet());
        if player.is_alive() && !is_safe && player.sheltered_ms <= MAX_SHELTERED_MS {
            player.career.nights = player.career.nights.saturating_add(1);
            player.reach_goal(TutorialGoal::Dawn, &world.mode_rules, &mut world.events);
        }
    }
}

/// How much of this night somebody has missed, who had missed `sheltered_ms` when they left.
pub(super) fn shelter_after_absence(sheltered_ms: u32, left_at: TimeOfDay, now: TimeOfDay) -> u32 {
    sheltered_ms.saturating_add(now.since(left_at)).min(now.since(TimeOfDay::DUSK))
}
