//! A map's story: the steps that lead to its ending, and its airdrops.

use glam::Vec2;
use serde::Deserialize;

use super::map::ClockTime;

/// A step's progress is one bit for each of its needs.
pub const MAX_NEEDS: usize = 8;

/// A file in `stories/`, whose id is that of its map.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoryDef {
    /// The map screen shows this above the steps.
    pub premise: String,
    /// The story ends when the last step is done.
    pub steps: Vec<StoryStepDef>,
    pub ending: EndingDef,
    pub airdrop: Option<AirdropDef>,
}

/// A step has either an item to `find`, or a `station` to mend.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoryStepDef {
    /// Saved worlds know the step by its id.
    pub id: String,
    pub name: String,
    pub hint: String,
    /// Everybody is told this when the step is done.
    pub outcome: Option<String>,
    /// The step is not shown, and its station does not start, until these steps are done.
    #[serde(default)]
    pub after: Vec<String>,
    pub find: Option<String>,
    /// This is the id of a model whose fixture is a station.
    pub station: Option<String>,
    #[serde(default)]
    pub needs: Vec<String>,
    /// The station makes the first sound as it starts, and the second for as long as it runs.
    pub sound: Option<String>,
    pub running_sound: Option<String>,
    pub powers: Option<PowerGrid>,
    pub siege: Option<SiegeDef>,
}

/// The map's lamps within `radius` metres of `at` are dark until the step's station runs.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PowerGrid {
    pub at: Vec2,
    pub radius: f32,
}

impl PowerGrid {
    pub fn contains(self, point: Vec2) -> bool {
        self.at.distance_squared(point) < self.radius * self.radius
    }
}

/// A station with a siege starts only in the evening, and must be held until dawn.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiegeDef {
    /// It can be started from dusk until this time.
    pub latest_start: ClockTime,
    /// Somebody must stay within this many metres of the station.
    pub radius: f32,
    /// Zombies wreck the station with this much damage.
    pub health: f32,
    /// A wave of this size sets out after each so many minutes of the game's clock.
    pub wave_size: f32,
    pub wave_minutes: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndingDef {
    pub title: String,
    pub text: String,
    pub arrival: Option<ArrivalDef>,
}

/// A boat that comes in over the water at the ending, and then lies there.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArrivalDef {
    pub model: String,
    pub from: Vec2,
    pub to: Vec2,
    pub seconds: f32,
    pub sound: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AirdropDef {
    pub at: ClockTime,
    /// The crate is this item, which is a piece with storage.
    pub item: String,
    pub parachute: String,
    /// The first day's crate holds the first loot table, and so on. The last serves all later days.
    pub loot: Vec<String>,
    /// One raider of each of these kinds comes for the crate, on `raiders_from_day` and every day after.
    #[serde(default)]
    pub raiders: Vec<String>,
    #[serde(default)]
    pub raiders_from_day: u16,
}

impl StoryDef {
    pub fn step_index(&self, id: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.id == id)
    }

    /// Finds the step that is carried out at a station of this model.
    pub fn step_at(&self, model: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.station.as_deref() == Some(model))
    }
}
