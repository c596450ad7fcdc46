//! The parts of `state` and `places` that are about the story, the map's fixtures and its animals.

use glam::Vec3;
use serde::Serialize;

use crate::client::Client;
use crate::content::map::{FixtureId, MapFixture};
use crate::content::model::FixtureKind;
use crate::sim::{StoryTally, UseTarget};

#[derive(Serialize)]
pub struct StoryJson<'a> {
    day: u16,
    done: Vec<&'a str>,
    open: Vec<StepJson<'a>>,
    /// The besieged station has this much health left.
    siege: Option<f32>,
    airdrop: Option<Vec3>,
    ending: Option<StoryTally>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    id: &'a str,
    at: Option<Vec3>,
    needs: Vec<&'a String>,
}

impl<'a> StoryJson<'a> {
    pub fn new(client: &'a Client) -> Option<Self> {
        let (def, state) = (client.story_def()?, &client.story);
        let done = def.steps.iter().zip(&state.steps).filter(|(_, progress)| progress.is_done);
        let open = state.open_steps(def).map(|(index, step)| StepJson {
            id: &step.id,
            at: client.space.layout.step_fixture(step).map(|(_, it)| it.center()),
            needs: state.missing_needs(def, index).map(|(_, item)| item).collect(),
        });
        Some(Self {
            day: state.day(),
            done: done.map(|(step, _)| step.id.as_str()).collect(),
            open: open.collect(),
            siege: state.siege.map(|siege| siege.health),
            airdrop: state.airdrop.map(|airdrop| airdrop.at),
            ending: state.ending.map(|ending| ending.tally),
        })
    }
}

#[derive(Serialize)]
pub struct FixtureJson<'a> {
    kind: &'static str,
    name: &'a str,
    at: Vec3,
    key: Option<&'a str>,
    /// Only a door has this.
    open: Option<bool>,
}

impl<'a> FixtureJson<'a> {
    pub fn new(id: FixtureId, fixture: &'a MapFixture, client: &Client) -> Self {
        let def = &fixture.def;
        let open = (def.kind == FixtureKind::Door).then(|| client.space.door(id).is_open());
        Self {
            kind: def.kind.into(),
            name: &def.name,
            at: fixture.center(),
            key: def.key.as_deref(),
            open,
        }
    }
}

pub fn fixture_in_reach(client: &Client) -> Option<FixtureJson<'_>> {
    let UseTarget::Fixture(id, fixture) = client.in_reach()? else { return None };
    Some(FixtureJson::new(id, fixture, client))
}

#[derive(Serialize)]
pub struct AnimalJson<'a> {
    kind: &'a str,
    position: Vec3,
    fleeing: bool,
}

pub fn animals(client: &Client) -> Vec<AnimalJson<'_>> {
    let living =
        client.actors(1.0).filter(|(_, actor)| actor.zombie_kind().is_none() && !actor.is_down());
    let animals = living.filter_map(|(_, actor)| {
        let kind = &actor.creature_def(&client.content)?.id;
        Some(AnimalJson { kind, position: actor.position, fleeing: actor.is_alerted })
    });
    animals.collect()
}
