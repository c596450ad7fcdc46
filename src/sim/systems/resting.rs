//! Resting at a bed, which hurries the clock through the quiet hours.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{PlayerId, TimeOfDay};
use crate::sim::{ModeRules, Player, RequestRefusal, World};

/// The clock runs these many times as fast while everybody rests.
const HASTE: f32 = 30.0;
/// A rest by day ends at this time, and one that is begun later ends at dawn.
const BEDTIME: TimeOfDay = TimeOfDay::at(17, 30);
/// Whoever moves this many metres has got up.
const RISING_DISTANCE: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RestState {
    #[default]
    Up,
    /// Somebody else is still up.
    Waiting,
    Resting,
}

/// Where and when a player lay down.
#[derive(Clone, Copy, Debug)]
pub struct Rest {
    feet: Vec3,
    is_bedtime: bool,
}

pub fn is_bedtime(mode: &ModeRules, time: TimeOfDay) -> bool {
    mode.hordes && !(TimeOfDay::DAWN..BEDTIME).contains(&time)
}

pub fn state_of(world: &World, player: &Player) -> RestState {
    match player.rest {
        None => RestState::Up,
        Some(_) if is_everybody_resting(world) => RestState::Resting,
        Some(_) => RestState::Waiting,
    }
}

/// Does nothing in a mode without hordes.
pub(super) fn begin(world: &mut World, by: PlayerId) -> Result<(), RequestRefusal> {
    if !world.mode_rules.hordes {
        return Ok(());
    }
    if is_hunted(world, by) {
        return Err(RequestRefusal::Hunted);
    }
    let is_bedtime = is_bedtime(&world.mode_rules, world.time);
    let player = world.players.find_mut(by)?;
    player.rest = Some(Rest { feet: player.feet(), is_bedtime });
    Ok(())
}

/// Gets up whoever must, and returns how many times its usual pace the clock has in this tick.
pub(super) fn step(world: &mut World) -> f32 {
    let must_rise = |player: &&Player| {
        player.rest.is_some_and(|rest| {
            rest.feet.distance(player.feet()) > RISING_DISTANCE
                || !player.is_alive()
                || rest.is_bedtime != is_bedtime(&world.mode_rules, world.time)
                || is_hunted(world, player.pawn.id)
        })
    };
    let risers: Vec<_> = world.players.people().filter(must_rise).map(|it| it.pawn.id).collect();
    for player in world.players.values_mut().filter(|it| risers.contains(&it.pawn.id)) {
        player.rest = None;
    }
    if is_everybody_resting(world) { HASTE } else { 1.0 }
}

/// The dead count too, since they are about to come back.
fn is_everybody_resting(world: &World) -> bool {
    let mut people = world.players.people().peekable();
    people.peek().is_some() && people.all(|player| player.rest.is_some())
}

fn is_hunted(world: &World, id: PlayerId) -> bool {
    world.story.siege.is_some()
        || world.players.get(&id).is_some_and(|player| player.danger_ticks > 0)
        || world
            .zombie_ai
            .chasing(id)
            .any(|zombie| world.actors.get(zombie).is_some_and(|it| !it.is_down()))
}
