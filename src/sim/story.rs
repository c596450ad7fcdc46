//! How far a world has come in its map's story. Every client has a copy.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::base::TICKS_PER_SECOND;
use crate::content::map::MapLayout;
use crate::content::{StoryDef, StoryStepDef};
use crate::sim::VehicleId;

/// An airdrop comes down from this many metres, in this many ticks.
pub const AIRDROP_HEIGHT: f32 = 240.0;
pub const AIRDROP_TICKS: u32 = 45 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepProgress {
    /// Each of the step's needs that has been fitted has its bit set.
    pub fitted: u8,
    pub is_done: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SiegeState {
    pub step: u8,
    /// The station has this much health left.
    pub health: f32,
    /// Nobody has been holding the station for this many seconds.
    pub unheld_seconds: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AirdropState {
    /// The crate lands here.
    pub at: Vec3,
    /// The crate lands when the weather's clock, which clients share, comes to this tick.
    pub landing_tick: u32,
    pub has_landed: bool,
}

/// What all of a world's players have done between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoryTally {
    pub zombies: u32,
    pub raiders: u32,
    pub animals: u32,
    pub searches: u32,
    pub deaths: u32,
    /// The longest shot that killed anything flew this many metres.
    pub longest_shot: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoryEnding {
    pub day: u16,
    /// The story ended at this tick of the weather's clock.
    pub tick: u32,
    pub tally: StoryTally,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoryState {
    /// The world has seen this many dawns.
    pub dawns: u16,
    /// This runs parallel to the story's steps.
    pub steps: Vec<StepProgress>,
    pub siege: Option<SiegeState>,
    pub airdrop: Option<AirdropState>,
    pub ending: Option<StoryEnding>,
    /// Lists each vehicle that still lacks its part, with the index of its spawn in `MapDef::vehicles`.
    pub broken_vehicles: Vec<(VehicleId, u16)>,
}

impl StoryState {
    /// The first day is day 1.
    pub fn day(&self) -> u16 {
        self.dawns.saturating_add(1)
    }

    pub fn progress(&self, step: usize) -> StepProgress {
        self.steps.get(step).copied().unwrap_or_default()
    }

    pub fn is_running(&self, step: usize) -> bool {
        self.progress(step).is_done
            || self.siege.is_some_and(|siege| usize::from(siege.step) == step)
    }

    /// Returns the first step that must come before `step`, and is not done.
    pub fn awaited_by<'a>(&self, story: &'a StoryDef, step: usize) -> Option<&'a StoryStepDef> {
        let mut earlier = story.steps[step].after.iter().filter_map(|id| story.step_index(id));
        earlier.find(|index| !self.progress(*index).is_done).map(|index| &story.steps[index])
    }

    /// Lists the steps that can be taken now, each with its index.
    pub fn open_steps<'a>(
        &self,
        story: &'a StoryDef,
    ) -> impl Iterator<Item = (usize, &'a StoryStepDef)> {
        let steps = story.steps.iter().enumerate();
        steps.filter(|(index, _)| {
            !self.progress(*index).is_done && self.awaited_by(story, *index).is_none()
        })
    }

    /// Lists the ids of the items that a step still needs, each with its index among the needs.
    pub fn missing_needs<'a>(
        &self,
        story: &'a StoryDef,
        step: usize,
    ) -> impl Iterator<Item = (usize, &'a String)> + use<'a> {
        let fitted = self.progress(step).fitted;
        story.steps[step]
            .needs
            .iter()
            .enumerate()
            .filter(move |(index, _)| fitted >> index & 1 == 0)
    }

    /// Returns the id of the item that a vehicle needs before anybody can get in.
    pub fn vehicle_need<'a>(&self, id: VehicleId, layout: &'a MapLayout) -> Option<&'a String> {
        let (_, spawn) = self.broken_vehicles.iter().find(|(broken, _)| *broken == id)?;
        layout.map.vehicles.get(usize::from(*spawn))?.needs.as_ref()
    }

    /// Whether a lamp of the map at `point` has power.
    pub fn has_power(&self, story: &StoryDef, point: Vec3) -> bool {
        let is_dark = |(index, step): (usize, &StoryStepDef)| {
            step.powers.is_some_and(|grid| grid.contains(point.xz())) && !self.is_running(index)
        };
        !story.steps.iter().enumerate().any(is_dark)
    }
}
