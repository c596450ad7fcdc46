//! Combat logging: the body of a player who leaves in danger stays for a while, and they can
//! resume it.
//!
//! The player stays in the table all that time, so plugins and the scoreboard still have them.

use super::{PlayerControllerKind, ServerPlayer};
use crate::base::{PlayerId, TICKS_PER_SECOND, seconds_to_ticks};
use crate::sim::systems::{commands, danger};
use crate::sim::{PlayerCommand, World};

/// No fuel tank lasts this long, so only an aircraft that is stuck in a tree is still up after it.
const MAX_FLIGHT_TICKS: u32 = 60 * 60 * TICKS_PER_SECOND;

/// Whether the body of a player who has just disconnected must stay in the world.
pub fn is_required(player: &ServerPlayer, world: &World) -> bool {
    // A player whom the server itself removes is not running away.
    player.pending_disconnect.is_none()
        && world.rules().linger_seconds > 0.0
        && danger::is_in_danger(world, player.id)
}

/// Whether an absent player's body may go now. A fall or a flight is seen through to its end.
pub fn is_over(player: &ServerPlayer, world: &World) -> bool {
    let PlayerControllerKind::Absent { ticks } = player.controller else { return false };
    let pawn = &world.players[&player.id].pawn;
    let is_time_up = ticks >= seconds_to_ticks(world.rules().linger_seconds);
    player.pending_disconnect.is_some()
        || ticks >= MAX_FLIGHT_TICKS
        || pawn.vitals.ticks_dead >= world.mode_rules.min_respawn_ticks
        || (is_time_up && !danger::is_off_safe_ground(pawn, &world.space))
}

/// Runs one tick for an absent player.
pub fn step(player: &mut ServerPlayer, world: &mut World) {
    run_idle_command(player.id, world);
    if let PlayerControllerKind::Absent { ticks } = &mut player.controller {
        *ticks = ticks.saturating_add(1);
    }
}

/// Stands in for a client that has hung or left, so that its body still falls and drowns.
pub fn run_idle_command(id: PlayerId, world: &mut World) {
    let Some(body) = world.players.get_mut(&id) else { return };
    let held = body.pawn.motion.stance.button().into_iter().collect();
    let command = PlayerCommand { look: body.pawn.input_look, held, ..PlayerCommand::IDLE };
    body.interventions += 1;
    commands::run_command(world, id, &command);
}
