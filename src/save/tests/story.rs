//! What a world keeps of the island's story.

use super::*;
use crate::sim::systems::{spawning, story};
use crate::sim::{DoorState, SiegeState};

#[test]
fn a_save_keeps_the_steps_a_siege_doors_containers_empty_posts_and_animals() {
    let mut world = played(GameMode::Survival);
    let layout = world.space.layout.clone();
    let def = layout.map.story.as_ref().unwrap();
    story::complete_step(&mut world, def, def.step_index("radio").unwrap());
    let last = def.steps.len() - 1;
    world.story.steps[last].fitted = 0b101;
    world.story.siege = Some(SiegeState { step: last as u8, health: 700.0, unheld_seconds: 0 });
    let [(door, _), (chest, fixture)] = ["bunker_door", "sea_chest"]
        .map(|model| layout.fixtures_with_ids().find(|(_, it)| it.model == model).unwrap());
    world.space.set_door(door, DoorState::Open);
    world.fixtures.open_container(chest, fixture, &Content::shared(), 0, 1.0);
    world.garrisons.vacate(("outpost_east".to_owned(), 2));

    let mut again = World::new(Content::shared(), GameMode::Survival, 0).unwrap();
    persistence::restore(&mut again, reloaded(&world)).unwrap();
    spawning::join(&mut again, ME);
    assert_eq!((&again.story.steps, again.story.siege), (&world.story.steps, world.story.siege));
    assert_eq!(again.space.door(door), DoorState::Open);
    assert_eq!(again.fixtures.container(chest).unwrap(), world.fixtures.container(chest).unwrap());
    assert_eq!(again.garrisons.vacancies, world.garrisons.vacancies);
    // The island keeps 12 deer and 8 boar.
    assert_eq!(persistence::map_state(&again).animals.unwrap().len(), 20);
}
