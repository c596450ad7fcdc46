//! Which team a person is on. Only people are counted here, because bots even out the rest.

use glam::Vec3;

use super::PlayerTable;
use crate::base::PlayerId;
use crate::sim::systems::{combat, spawning};
use crate::sim::{DamageCause, DamageInfo, FULL_HEALTH, RequestRefusal, Team, World};

/// Moves a newcomer to the other team, if theirs has two more people than that one.
pub(super) fn balance_newcomer(id: PlayerId, players: &PlayerTable, world: &mut World) {
    let Some(team) = world.players[&id].team else { return };
    if count_people(team, players, world) > count_people(team.rival(), players, world) + 1 {
        spawning::switch_team(world, id);
    }
}

/// Moves a player to the other team at their own request. Friends may all be on one side, as long
/// as bots can make up the other.
pub fn switch(
    id: PlayerId,
    players: &PlayerTable,
    world: &mut World,
) -> Result<(), RequestRefusal> {
    let team = world.players[&id].team.ok_or(RequestRefusal::NoTeams)?;
    let own = count_people(team, players, world);
    let rival = count_people(team.rival(), players, world);
    if rival >= own && rival >= players.count().div_ceil(2) {
        return Err(RequestRefusal::TeamIsFull);
    }
    // Switching kills a player who is not newly spawned, or it would be a way out of any fight.
    if world.players[&id].pawn.shield_ticks == 0 {
        let damage =
            DamageInfo { amount: FULL_HEALTH, cause: DamageCause::Command, direction: Vec3::Y };
        combat::hurt(world, id, damage)?;
    }
    spawning::switch_team(world, id);
    Ok(())
}

fn count_people(team: Team, players: &PlayerTable, world: &World) -> usize {
    let everyone = players.with_bodies(world);
    everyone.filter(|(player, body)| !player.is_bot() && body.team == Some(team)).count()
}
