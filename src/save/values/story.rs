//! The saved form of a story's progress, of the map's containers and of its animals.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{SavedInventoryItem, finite, finite_number};
use crate::sim;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedTally {
    zombies: u32,
    raiders: u32,
    animals: u32,
    searches: u32,
    deaths: u32,
    longest_shot: f32,
}

impl SavedTally {
    fn of(tally: sim::StoryTally) -> Self {
        let sim::StoryTally { zombies, raiders, animals, searches, deaths, longest_shot } = tally;
        Self {
            zombies,
            raiders,
            animals,
            searches,
            deaths,
            longest_shot: finite_number(longest_shot),
        }
    }

    fn read(self) -> sim::StoryTally {
        let Self { zombies, raiders, animals, searches, deaths, longest_shot } = self;
        sim::StoryTally { zombies, raiders, animals, searches, deaths, longest_shot }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedStory {
    dawns: u16,
    done: Vec<String>,
    fitted: BTreeMap<String, Vec<String>>,
    siege: Option<(String, f32)>,
    /// Where the crate lands, at which tick of the weather's clock, and whether it has.
    airdrop: Option<([f32; 3], u32, bool)>,
    /// The day and the tick of the ending, and the tally then.
    ending: Option<(u16, u32, SavedTally)>,
    tally: SavedTally,
}

impl SavedStory {
    pub fn of(story: &sim::StoryRecord) -> Self {
        Self {
            dawns: story.dawns,
            done: story.done.clone(),
            fitted: story.fitted.clone(),
            siege: story.siege.clone().map(|(step, health)| (step, finite_number(health))),
            airdrop: story.airdrop.map(|it| (finite(it.at), it.landing_tick, it.has_landed)),
            ending: story.ending.map(|it| (it.day, it.tick, SavedTally::of(it.tally))),
            tally: SavedTally::of(story.tally),
        }
    }

    pub fn read(self) -> sim::StoryRecord {
        sim::StoryRecord {
            dawns: self.dawns,
            done: self.done,
            fitted: self.fitted,
            siege: self.siege,
            airdrop: self.airdrop.map(|(at, landing_tick, has_landed)| sim::AirdropState {
                at: at.into(),
                landing_tick,
                has_landed,
            }),
            ending: self.ending.map(|(day, tick, tally)| sim::StoryEnding {
                day,
                tick,
                tally: tally.read(),
            }),
            tally: self.tally.read(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedContainer {
    at: [f32; 3],
    items: Vec<SavedInventoryItem>,
    round: u32,
    ticks_left: u32,
}

impl SavedContainer {
    pub fn of(container: &sim::FixtureContainerRecord) -> Self {
        let items = container.items.iter().map(SavedInventoryItem::of).collect();
        Self {
            at: finite(container.at),
            items,
            round: container.round,
            ticks_left: container.ticks_left,
        }
    }

    pub fn read(self) -> Result<sim::FixtureContainerRecord> {
        let items = self.items.into_iter().map(SavedInventoryItem::read).collect::<Result<_>>()?;
        Ok(sim::FixtureContainerRecord {
            at: self.at.into(),
            items,
            round: self.round,
            ticks_left: self.ticks_left,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedAnimal {
    creature: String,
    position: [f32; 3],
    yaw: f32,
    health: f32,
}

impl SavedAnimal {
    pub fn of(animal: &sim::AnimalRecord) -> Self {
        let [yaw, health] = finite([animal.yaw, animal.health]);
        Self { creature: animal.creature.clone(), position: finite(animal.position), yaw, health }
    }

    pub fn read(self) -> sim::AnimalRecord {
        let Self { creature, position, yaw, health } = self;
        sim::AnimalRecord { creature, position: position.into(), yaw, health }
    }
}
