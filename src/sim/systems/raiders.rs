//! A raider's body coming and going. The server's bots are their minds.

use glam::{Vec3, Vec3Swizzles};

use super::progression::award_xp;
use super::{items, placing, zombie_spawning};
use crate::base::PlayerId;
use crate::content::map::SpawnPoint;
use crate::sim::{GameEvent, Pawn, Player, PlayerGear, RaiderDuty, World};

/// Puts a raider in the world, and returns whether there was room at `feet`.
pub fn add(world: &mut World, id: PlayerId, duty: RaiderDuty, feet: Vec3, yaw: f32) -> bool {
    let content = world.content.clone();
    let Some(def) = content.raiders.get(&duty.kind) else { return false };
    let spawn = SpawnPoint { at: feet.xz(), yaw };
    let mut pawn = Pawn::new(id, spawn, world.step_context());
    pawn.spread_seed = id.0 as u8;
    world.players.insert(id, Player { is_raider: true, ..Player::new(pawn, None, spawn) });
    world.garrisons.duties.insert(id, duty);

    let equipped = items::change_gear(world, id, |gear, content| {
        *gear = PlayerGear::of_items(content, &def.items)?;
        Ok(())
    });
    let is_added = equipped.is_ok() && placing::teleport(world, id, feet).is_ok();
    if !is_added {
        remove(world, id);
    }
    is_added
}

pub fn remove(world: &mut World, id: PlayerId) {
    world.players.remove(&id);
    world.garrisons.duties.remove(&id);
}

/// A raider neither starves nor runs out of rounds or batteries.
pub fn resupply(world: &mut World, id: PlayerId) {
    if let Some(raider) = world.players.get_mut(&id) {
        raider.pawn.vitals.food = 0.5;
        raider.pawn.vitals.water = 0.5;
        raider.battery_used_ms = 0;
    }
    items::top_up_rounds(world, id);
}

/// What a raider carried is not dropped, so that no gun comes out of its turn.
pub(super) fn on_killed(world: &mut World, id: PlayerId, killer: Option<PlayerId>) {
    let content = world.content.clone();
    let Some(duty) = world.garrisons.duties.get(&id) else { return };
    let Some(def) = content.raiders.get(&duty.kind) else { return };
    if let Some(post) = duty.post.clone() {
        world.garrisons.vacate(post);
    }
    if let Some(by) = killer {
        world.events.push(GameEvent::Killed { by });
        world.tally.raiders = world.tally.raiders.saturating_add(1);
        award_xp(world, by, def.xp.into());
    }
    let chest = world.players[&id].feet() + Vec3::Y;
    zombie_spawning::drop_loot(world, &def.loot, chest);
}
