//! The trials: short, scored stages that each teach one thing about optics.
//!
//! A stage sets the hour and the weather, so everybody on a server shoots it together, for one score.

mod miss;

use glam::{Vec2, Vec3};
pub use miss::{MissCause, MissReport};
use serde::{Deserialize, Serialize};

use super::{DeathDrop, ModeController, ModeRules, ModeState, ShotOutcome};
use crate::base::{PlayerId, TICK_SECONDS, TICKS_PER_SECOND};
use crate::content::map::{MapLayout, TrialSky, TrialStageDef, TrialTargetDef};
use crate::sim::systems::{items, spawning};
use crate::sim::{
    Actor, ActorId, ActorSpawnKind, CommandButton, DamageTarget, MoonAge, PlayerCommand,
    PlayerGear, RequestRefusal, SightAdjustment, WeatherKind, Wind, World,
};

/// A target is worth these points when it is hit with the first shot, the second, and so on.
const POINTS: [u8; 5] = [100, 70, 50, 30, 10];
/// A target that has been hit stays for this long, to be seen swinging or falling.
const PAUSE_TICKS: u8 = 3 * TICKS_PER_SECOND as u8 / 2;
/// A moving target turns back this many metres to each side.
const TRAVEL: f32 = 9.0;
/// A figure reaches this many metres to each side of its chest, and down to its feet.
const FIGURE_HALF_SIZE: Vec2 = Vec2::new(0.25, 1.2);
/// Figures face the firing line, to the south.
const FIGURE_YAW: f32 = 180.0;
/// The moon is this many days old: a crescent that has set by night.
const MOON_DAYS: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialState {
    pub stage: u8,
    /// This many of the stage's targets have been hit.
    pub hits: u8,
    /// The target that is up has been missed this many times.
    pub misses: u8,
    points: u16,
    /// The next target comes up after this many ticks.
    pub pause_ticks: u8,
    pub last_miss: Option<MissReport>,
    /// The number of the target's actor.
    target_number: u32,
    /// The world had this age when the target came up.
    raised_at: u32,
}

impl TrialState {
    pub fn stage_def(self, layout: &MapLayout) -> Option<&TrialStageDef> {
        layout.map.trials.get(usize::from(self.stage))
    }

    /// Returns the target that is waiting to be hit.
    pub fn target_def(self, layout: &MapLayout) -> Option<&TrialTargetDef> {
        self.stage_def(layout)?
            .targets
            .get(usize::from(self.hits))
            .filter(|_| self.pause_ticks == 0)
    }

    pub fn is_target(self, id: ActorId) -> bool {
        id.number() == self.target_number
    }

    /// Returns the mean of the targets' points, once all are hit.
    pub fn final_score(self, layout: &MapLayout) -> Option<u8> {
        let count = self.stage_def(layout)?.targets.len();
        (usize::from(self.hits) == count).then(|| (usize::from(self.points) / count.max(1)) as u8)
    }
}

pub struct TrialsMode;

impl ModeController for TrialsMode {
    fn rules(&self) -> ModeRules {
        ModeRules {
            default_map: "trials",
            bullets_fly: true,
            stages: true,
            site_zombies: false,
            experience: false,
            is_cooperative: true,
            is_persistent: false,
            death_drop: DeathDrop::Nothing,
            ..ModeRules::SANDBOX
        }
    }

    fn on_start(&self, world: &mut World) {
        start_stage(world, 0).ok();
    }

    fn on_spawn(&self, world: &mut World, id: PlayerId) {
        issue_gear(world, id);
    }

    /// The use button goes on from a finished stage. Rounds never run out.
    fn on_player_command(&self, world: &mut World, id: PlayerId, command: &PlayerCommand) {
        let Some(state) = world.mode_state.as_trial() else { return };
        let layout = &world.space.layout;
        if command.pressed.has(CommandButton::Use) && state.final_score(layout).is_some() {
            // The last stage has no next, and stays as it ended.
            start_stage(world, state.stage + 1).ok();
        }
        items::top_up_rounds(world, id);
    }

    fn on_shot_landed(&self, world: &mut World, shot: &ShotOutcome) {
        let Some(mut state) = world.mode_state.as_trial() else { return };
        let layout = world.space.layout.clone();
        let Some(def) = state.target_def(&layout) else { return };
        let Some((id, actor)) = world.actors.iter().find(|(id, _)| state.is_target(*id)) else {
            return;
        };
        let ticks_up = world.age.wrapping_sub(state.raised_at);
        // A bullet that left before the target came up was meant for the one before.
        let Some(fired_ticks) = ticks_up.checked_sub(shot.ticks_flown) else { return };
        if shot.struck == Some(DamageTarget::Actor(id)) {
            state.points += u16::from(POINTS[usize::from(state.misses).min(POINTS.len() - 1)]);
            state.hits += 1;
            state.misses = 0;
            state.last_miss = None;
            state.pause_ticks = PAUSE_TICKS;
        } else {
            let fired_seconds = (fired_ticks as f32 - shot.ticks_behind) * TICK_SECONDS;
            let above_feet = actor.center() - actor.position;
            let center = |seconds: f32| feet_of(def, fired_seconds + seconds, &layout) + above_feet;
            state.misses = state.misses.saturating_add(1);
            let half_size =
                def.plate.map_or(FIGURE_HALF_SIZE, |diameter| Vec2::splat(diameter / 2.0));
            let wind = world.weather.wind.velocity_3d();
            state.last_miss = Some(MissReport::new(shot, center, half_size, wind));
        }
        world.mode_state = ModeState::Trial(state);
    }

    fn step(&self, world: &mut World) {
        let Some(mut state) = world.mode_state.as_trial() else { return };
        if state.pause_ticks > 0 {
            state.pause_ticks -= 1;
            if state.pause_ticks == 0 {
                raise_target(world, &mut state);
            }
            world.mode_state = ModeState::Trial(state);
        }
        let layout = &world.space.layout;
        let seconds = world.age.wrapping_sub(state.raised_at) as f32 * TICK_SECONDS;
        if let Some(def) = state.target_def(layout)
            && let Some((_, actor)) = world.actors.iter_mut().find(|(id, _)| state.is_target(*id))
        {
            actor.position = feet_of(def, seconds, layout);
        }
    }
}

/// Returns where a target stands once it has been up for `seconds`. One that moves starts out eastward.
fn feet_of(target: &TrialTargetDef, seconds: f32, layout: &MapLayout) -> Vec3 {
    let along = (seconds * target.speed + TRAVEL).rem_euclid(4.0 * TRAVEL);
    let east = TRAVEL - (along - 2.0 * TRAVEL).abs();
    layout.terrain.on_ground(target.at.with_x(target.at.x + east))
}

pub fn start_stage(world: &mut World, stage: u8) -> Result<(), RequestRefusal> {
    let layout = world.space.layout.clone();
    let count = layout.map.trials.len();
    if !world.mode_rules.stages {
        return Err(RequestRefusal::BadCommand("only the trials have stages".to_owned()));
    }
    let Some(def) = layout.map.trials.get(usize::from(stage)) else {
        return Err(RequestRefusal::BadCommand(format!("this map has {count} stages")));
    };
    world.time = def.time.0;
    world.weather.set_kind(match def.sky {
        TrialSky::Clear => WeatherKind::Clear,
        TrialSky::Overcast => WeatherKind::Overcast,
        TrialSky::Fog => WeatherKind::Fog,
        TrialSky::Rain => WeatherKind::Rain,
    });
    world.weather.set_wind(Wind::new(def.wind[0], def.wind[1]));
    world.weather.moon = MoonAge::from_days(MOON_DAYS);
    let target_number = world.mode_state.as_trial().map_or(0, |state| state.target_number);
    let mut state = TrialState { stage, target_number, ..TrialState::default() };
    raise_target(world, &mut state);
    world.mode_state = ModeState::Trial(state);
    // This puts everybody on the firing line, facing the targets, and issues their gear.
    for id in world.players.keys().copied().collect::<Vec<_>>() {
        spawning::respawn(world, id);
    }
    Ok(())
}

/// Takes the last target away, and puts up the next if there is one.
fn raise_target(world: &mut World, state: &mut TrialState) {
    world.actors.retain(|id, _| !state.is_target(id));
    state.target_number = 0;
    let layout = &world.space.layout;
    let Some(def) = state.target_def(layout) else { return };
    let feet = feet_of(def, 0.0, layout);
    let actor = match def.plate {
        Some(diameter) => Actor::plate(feet, diameter),
        None => Actor::spawned(ActorSpawnKind::Dummy, &world.content, feet, FIGURE_YAW),
    };
    state.target_number = world.actors.insert(actor).number();
    state.raised_at = world.age;
}

fn issue_gear(world: &mut World, id: PlayerId) {
    let layout = world.space.layout.clone();
    let Some(def) = world.mode_state.as_trial().and_then(|it| it.stage_def(&layout)) else {
        return;
    };
    // Gear that cannot be carried leaves the player with what they had.
    items::change_gear(world, id, |gear, content| {
        *gear = PlayerGear::of_items(content, &def.items)?;
        def.zoom.map_or(Ok(()), |zoom| gear.adjust_sight(content, SightAdjustment::Zoom(zoom)))
    })
    .ok();
}
