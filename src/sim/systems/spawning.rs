//! Where and with what a player comes into the world.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{beds, items, placing, rejoining};
use crate::base::{PlayerId, yaw_rotation};
use crate::content::map::SpawnPoint;
use crate::sim::{
    CommandButton, GameEvent, Pawn, Player, PlayerCommand, PlayerGear, RequestRefusal, Stance,
    World,
};

/// Whoever joins while somebody stands on their spawn is put these many metres to its right.
const SPAWN_OFFSETS: [f32; 5] = [0.0, -1.5, 1.5, -3.0, 3.0];

pub fn join(world: &mut World, id: PlayerId) {
    let controller = world.arena.mode.controller();
    let people = world.players.people().count();
    if people == 0 {
        controller.restart(world);
    }
    let team = controller.choose_team(world);
    let spawns = &world.space.layout.map.spawns;
    let home = free_spot_beside(world, spawns[people % spawns.len()]);
    let spawn = controller.choose_spawn(world, id, team).unwrap_or(home);
    let mut pawn = Pawn::new(id, spawn, world.step_context());
    pawn.spread_seed = people as u8 + 1;
    world.players.insert(id, Player::new(pawn, team, home));
    match world.absent_players.take(id) {
        Some(record) => rejoining::restore_player(world, id, record),
        None => {
            place_at_spawn(world, id);
            equip_loadout(world, id).ok();
        }
    }
    world.dropped_items.on_join(&mut world.space, &mut world.players, id);
    controller.on_spawn(world, id);
}

pub(super) fn respawn_if_due(world: &mut World, id: PlayerId, command: &PlayerCommand) {
    let Some(player) = world.players.get_mut(&id) else { return };
    if player.is_raider {
        return;
    }
    let asks = command.pressed.has(CommandButton::Jump) || command.pressed.has(CommandButton::Use);
    let wait =
        if asks { world.mode_rules.min_respawn_ticks } else { world.mode_rules.max_respawn_ticks };
    if player.pawn.vitals.ticks_dead >= wait {
        player.pawn.input_look = command.look.clamped(f32::MIN..=f32::MAX);
        respawn(world, id);
    }
}

pub fn respawn(world: &mut World, id: PlayerId) {
    let controller = world.arena.mode.controller();
    let Some(&Player { mut pawn, team, home, .. }) = world.players.get(&id) else { return };
    let spawn = controller.choose_spawn(world, id, team).unwrap_or(home);
    pawn.respawn(spawn, world.step_context());
    if let Some(player) = world.players.get_mut(&id) {
        player.pawn = pawn;
        player.interventions += 1;
        player.danger_ticks = 0;
        player.battery_used_ms = 0;
    }
    place_at_spawn(world, id);
    world.events.push(GameEvent::Respawned { by: id });
    // A loadout that cannot be carried leaves them empty-handed, and still in the game.
    equip_loadout(world, id).ok();
    controller.on_spawn(world, id);
}

/// The living take a new life at once, so that nobody changes sides among their enemies.
pub fn switch_team(world: &mut World, id: PlayerId) {
    let Some(player) = world.players.get_mut(&id) else { return };
    let Some(team) = player.team else { return };
    player.team = Some(team.rival());
    if player.is_alive() {
        respawn(world, id);
    }
}

/// The player has the loadout from their next life, or at once while they have spawn protection.
pub fn choose_loadout(world: &mut World, id: PlayerId, index: u8) -> Result<(), RequestRefusal> {
    if !world.mode_rules.loadouts {
        return Err(RequestRefusal::NoLoadouts);
    }
    if usize::from(index) >= world.content.loadouts.len() {
        return Err(RequestRefusal::UnknownItem);
    }
    let player = world.players.find_mut(id)?;
    player.loadout = index;
    if player.pawn.shield_ticks > 0 { equip_loadout(world, id) } else { Ok(()) }
}

/// In a mode with loadouts, replaces the player's gear with the one that they have chosen.
fn equip_loadout(world: &mut World, id: PlayerId) -> Result<(), RequestRefusal> {
    if !world.mode_rules.loadouts {
        return Ok(());
    }
    let index = usize::from(world.players.find(id)?.loadout);
    items::change_gear(world, id, |gear, content| {
        let loadout = content.loadouts.get(index).ok_or(RequestRefusal::UnknownItem)?;
        let toggles = gear.wardrobe.toggles;
        *gear = PlayerGear::of_items(content, &loadout.items)?;
        gear.wardrobe.toggles = toggles;
        Ok(())
    })
}

/// Moves a player who stands at a spawn to their bed. A player with no bed stays, or goes to
/// another spawn if this one is built over. If all are, they go to open ground near by.
pub(super) fn place_at_spawn(world: &mut World, id: PlayerId) {
    let Some(here) = world.players.get(&id).map(Player::feet) else { return };
    if beds::wake(world, id) {
        return;
    }
    let is_free = |feet: &Vec3| {
        world.space.body_fits(*feet + Vec3::Y * 0.01, Stance::Stand.capsule_height())
            && !placing::is_in_strangers_building(world, id, *feet)
    };
    if !is_free(&here) {
        let layout = &world.space.layout;
        let mut spawns = layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at));
        let feet = spawns.find(is_free).unwrap_or(here);
        placing::place_near(world, id, feet);
    }
}

pub fn free_spot_beside(world: &World, spawn: SpawnPoint) -> SpawnPoint {
    let right = (yaw_rotation(spawn.yaw) * Vec3::X).xz();
    let is_free = |at: &Vec2| {
        let feet = world.space.layout.terrain.on_ground(*at);
        world.players.distance_to(feet) > 1.0
            && (*at == spawn.at || world.space.body_fits(feet, Stance::Stand.capsule_height()))
    };
    let at = SPAWN_OFFSETS.map(|offset| spawn.at + right * offset).into_iter().find(is_free);
    SpawnPoint { at: at.unwrap_or(spawn.at), ..spawn }
}
