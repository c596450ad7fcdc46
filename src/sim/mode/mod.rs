//! Game modes. A mode is a table of `ModeRules` and a `ModeController` with a few hooks, in a file
//! of its own. The rest of the game reads the rules, and never guesses the mode from other state.

mod course;
mod range;
mod rules;
mod skirmish;
mod survival;
mod trials;

pub use rules::{DeathDrop, ModeRules, MovementPlane};
use serde::{Deserialize, Serialize};
pub use skirmish::{MatchResult, MatchState};
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};
pub use trials::{MissCause, MissReport, TrialState, start_stage as start_trial_stage};

use super::ballistics::Projectile;
use super::{DamageTarget, PlayerCommand, Ray, Team, World};
use crate::base::PlayerId;
use crate::content::Content;
use crate::content::map::{MapDef, SpawnPoint};

/// The menus list the modes in this order. Players type, and worlds store, the names in snake case.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum GameMode {
    Range,
    Survival,
    Skirmish,
    Course,
    Trials,
}

impl GameMode {
    pub fn controller(self) -> &'static dyn ModeController {
        match self {
            Self::Range => &range::RangeMode,
            Self::Survival => &survival::SurvivalMode,
            Self::Skirmish => &skirmish::SkirmishMode,
            Self::Course => &course::CourseMode,
            Self::Trials => &trials::TrialsMode,
        }
    }

    /// The rules before a map is chosen.
    pub fn rules(self) -> ModeRules {
        self.controller().rules()
    }

    /// The rules that are played by on `map`. The server and each client work them out alike.
    pub fn rules_on(self, map: &MapDef) -> ModeRules {
        let rules = self.controller().rules_on(map);
        ModeRules { day_from: map.day_from.map(|start| start.0).or(rules.day_from), ..rules }
    }

    pub fn default_map(self) -> &'static str {
        self.rules().default_map
    }

    /// The ids and names of the maps that mods have added, and that this mode can be played on.
    pub fn added_maps(self, content: &Content) -> impl Iterator<Item = (&str, &str)> {
        let is_built_in =
            |id: &str| <Self as VariantArray>::VARIANTS.iter().any(|mode| mode.default_map() == id);
        let suits = move |map: &MapDef| {
            map.course.is_some() == self.rules().is_side_on()
                && !(self.rules().stages && map.trials.is_empty())
        };
        let added = content.maps().filter(move |(id, map)| !is_built_in(id) && suits(map));
        added.map(|(id, map)| (id, map.name.as_str()))
    }
}

/// What a mode keeps from tick to tick. Every snapshot carries it to every client.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModeState {
    #[default]
    Stateless,
    Match(MatchState),
    Trial(TrialState),
}

impl ModeState {
    pub fn as_match(self) -> Option<MatchState> {
        if let Self::Match(state) = self { Some(state) } else { None }
    }

    pub fn as_trial(self) -> Option<TrialState> {
        if let Self::Trial(state) = self { Some(state) } else { None }
    }

    pub fn is_match_over(self) -> bool {
        self.as_match().is_some_and(MatchState::is_over)
    }
}

/// How one pellet ended.
pub struct ShotOutcome {
    pub sight_line: Ray,
    /// An instant bullet has no flight.
    pub at_muzzle: Option<Projectile>,
    pub ticks_flown: u32,
    /// The world that the shooter saw was this many ticks old.
    pub ticks_behind: f32,
    pub struck: Option<DamageTarget>,
}

/// The hooks of a mode, which run only on the server. Each does nothing unless the mode defines it.
///
/// A controller has no fields, so a hook may call any system, and that may call another hook.
/// State goes in `World::mode_state`.
pub trait ModeController {
    fn rules(&self) -> ModeRules;

    /// Only a mode whose rules depend on the map defines this.
    fn rules_on(&self, _map: &MapDef) -> ModeRules {
        self.rules()
    }

    /// The world has just been made, and no save has been loaded into it yet.
    fn on_start(&self, _world: &mut World) {}

    /// Somebody is about to join an empty world, or teams have been turned on or off.
    fn restart(&self, _world: &mut World) {}

    /// The team for a newcomer.
    fn choose_team(&self, _world: &World) -> Option<Team> {
        None
    }

    /// A player spawns where they first joined if this returns `None`. A newcomer is not in the world yet.
    fn choose_spawn(
        &self,
        _world: &World,
        _id: PlayerId,
        _team: Option<Team>,
    ) -> Option<SpawnPoint> {
        None
    }

    /// A player has joined or respawned, and stands at their spawn.
    fn on_spawn(&self, _world: &mut World, _id: PlayerId) {}

    /// A player has died and the scores are counted, but nothing has dropped yet.
    fn on_death(&self, _world: &mut World, _victim: PlayerId, _killer: Option<PlayerId>) {}

    /// A living player's command has run.
    fn on_player_command(&self, _world: &mut World, _id: PlayerId, _command: &PlayerCommand) {}

    /// A pellet has stopped, or is spent.
    fn on_shot_landed(&self, _world: &mut World, _shot: &ShotOutcome) {}

    /// Runs once a tick, after everything else has moved.
    fn step(&self, _world: &mut World) {}
}
