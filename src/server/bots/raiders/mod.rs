//! Raiders: the bots who hold a map's posts in survival. They send the same commands as anybody.

mod brain;
mod posts;
mod sight;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use glam::Vec3;

pub use brain::RaiderBrain;
use posts::DutyRoster;
pub use sight::RaiderEyes;

use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::server::players::{PlayerControllerKind, PlayerTable};
use crate::sim::systems::{commands, raiders};
use crate::sim::{GameEvent, PlayerCommand, SightScreens, Stance, World};

/// A calm raider with no person within this many metres stands still, and costs nothing.
const WAKING_DISTANCE: f32 = 330.0;
/// A shout, or a death, alerts every raider within this many metres.
const EARSHOT: f32 = 60.0;
/// A raider hears a shot these many times as far as a zombie does.
const SHOT_HEARING: f32 = 2.0;
/// A muzzle's flash gives the shooter away for this many ticks.
const FLASH_TICKS: u32 = 90;
/// A raider hears a sprint and a walk within these many metres.
const SPRINT_EARSHOT: f32 = 14.0;
const WALK_EARSHOT: f32 = 5.0;

/// A noise from `at`, which tells each raider within `radius` metres of `heard_at` that an enemy is there.
struct Alarm {
    at: Vec3,
    heard_at: Vec3,
    radius: f32,
    is_shot: bool,
}

impl Alarm {
    fn noise(at: Vec3, radius: f32) -> Self {
        Self { at, heard_at: at, radius, is_shot: false }
    }
}

/// Adds, removes and runs the raiders of one round.
#[derive(Default)]
pub struct RaiderDirector {
    roster: DutyRoster,
    screens: OnceCell<SightScreens>,
    alarms: Vec<Alarm>,
    /// Each person whose muzzle has flashed, with the ticks for which it still shows them.
    flashes: Vec<(PlayerId, u32)>,
    clock: u32,
}

impl RaiderDirector {
    pub fn on_events(&mut self, world: &World) {
        if world.garrisons.duties.is_empty() {
            return;
        }
        let eye_of_person = |id: PlayerId| {
            world.players.get(&id).filter(|it| !it.is_raider).map(|it| it.pawn.motion.eye())
        };
        let feet_of_raider =
            |id: PlayerId| world.players.get(&id).filter(|it| it.is_raider).map(|it| it.feet());
        for event in &world.events {
            match *event {
                GameEvent::Fired { by, gun, suppressor, from } if eye_of_person(by).is_some() => {
                    let suppressor = suppressor.and_then(|guid| world.content.suppressor(guid));
                    let noise = world.content.gun(gun).map_or(0.0, |gun| gun.noise_radius)
                        * suppressor.map_or(1.0, |it| it.noise);
                    let radius = noise * SHOT_HEARING * world.weather.hearing_factor();
                    self.alarms.push(Alarm { is_shot: true, ..Alarm::noise(from, radius) });
                    if suppressor.is_none() {
                        self.flashes.retain(|(id, _)| *id != by);
                        self.flashes.push((by, FLASH_TICKS));
                    }
                }
                GameEvent::Hurt { by, damage } => {
                    let attacker = damage.cause.attacker().and_then(eye_of_person);
                    if let Some((at, heard_at)) = attacker.zip(feet_of_raider(by)) {
                        // One who dies at once has no time to call out, and is only heard to fall.
                        let radius =
                            if world.players[&by].is_alive() { EARSHOT } else { SPRINT_EARSHOT };
                        self.alarms.push(Alarm { heard_at, ..Alarm::noise(at, radius) });
                    }
                }
                GameEvent::Exploded { at, .. } => self.alarms.push(Alarm::noise(at, 3.0 * EARSHOT)),
                _ => {}
            }
        }
    }

    /// Lets each raider think, and runs their command.
    pub fn run(&mut self, players: &mut PlayerTable, world: &mut World, seed: u64) {
        let is_new_second = self.clock.is_multiple_of(TICKS_PER_SECOND);
        self.clock = self.clock.wrapping_add(1);
        if is_new_second {
            self.roster.update(players, world, seed);
        }
        if world.garrisons.duties.is_empty() {
            return;
        }
        if self.clock.is_multiple_of(TICKS_PER_SECOND / 2) {
            self.listen_for_steps(world);
        }
        self.flashes.retain_mut(|(_, ticks_left)| {
            *ticks_left -= 1;
            *ticks_left > 0
        });
        let flashes: Vec<PlayerId> = self.flashes.iter().map(|(id, _)| *id).collect();
        let alarms = std::mem::take(&mut self.alarms);

        for player in players.raiders_mut() {
            let PlayerControllerKind::Raider(brain) = &mut player.controller else { continue };
            let feet = world.players[&player.id].feet();
            let was_alert = brain.is_alert();
            for alarm in alarms.iter().filter(|alarm| alarm.heard_at.distance(feet) < alarm.radius)
            {
                if alarm.is_shot {
                    brain.hear_shot(alarm.at, feet);
                } else {
                    brain.alert(alarm.at, feet);
                }
            }
            if is_new_second {
                raiders::resupply(world, player.id);
            }
            if let Some(command) = self.think(player.id, brain, was_alert, &flashes, world) {
                commands::run_command(world, player.id, &command);
            }
        }
    }

    /// Returns `None` for a raider who need not be moved at all.
    fn think(
        &mut self,
        id: PlayerId,
        brain: &mut RaiderBrain,
        was_alert: bool,
        flashes: &[PlayerId],
        world: &mut World,
    ) -> Option<PlayerCommand> {
        let raider = &world.players[&id];
        let resting = PlayerCommand { look: raider.pawn.input_look, ..PlayerCommand::IDLE };
        let is_awake = brain.is_alert()
            || brain.is_on_the_way()
            || world.players.distance_to(raider.feet()) < WAKING_DISTANCE;
        if !raider.is_alive() {
            return Some(resting);
        }
        if !is_awake && !raider.pawn.motion.is_moving() && raider.pawn.motion.on_ground() {
            return None;
        }
        if !is_awake {
            return Some(resting);
        }

        let sight = world.content.raiders.get(&world.garrisons.duties.get(&id)?.kind)?.sight;
        let screens =
            self.screens.get_or_init(|| SightScreens::new(&world.space.layout, &world.content));
        let (command, sighting) =
            brain.think(&RaiderEyes { world, screens, raider, sight }, flashes);
        let heard_at = raider.pawn.motion.eye();
        if let Some(at) = sighting {
            self.alarms.push(Alarm { heard_at, ..Alarm::noise(at, EARSHOT) });
            world.far_sound(heard_at, if was_alert { "raider_shout" } else { "raider_alarm" });
        }
        Some(command)
    }

    fn listen_for_steps(&mut self, world: &World) {
        for motion in world
            .players
            .living_people()
            .map(|person| &person.pawn.motion)
            .filter(|motion| motion.is_moving())
        {
            let radius = match motion.stance {
                Stance::Drive => EARSHOT,
                Stance::Sprint => SPRINT_EARSHOT,
                Stance::Stand | Stance::Swim | Stance::Climb => WALK_EARSHOT,
                Stance::Crouch | Stance::Prone | Stance::Sit => continue,
            };
            self.alarms.push(Alarm::noise(motion.eye(), radius * world.weather.hearing_factor()));
        }
    }
}
