//! The whole story, from the beach to the boat.
//!
//! `NIGHTGLASS_SEED` plays it on another island, and `NIGHTGLASS_DROWN_WITH` names an item to lose in the sea on the way.

use glam::{Vec3, Vec3Swizzles};

use super::packing::is_done;
use super::*;
use crate::content::ClothingSlot;
use crate::sim::DamageCause;

/// A bot that dies often needs this long, since what it loses comes back only after half an hour.
const MAX_DAYS: u16 = 14;
const VILLAGE_STEPS: [&str; 3] = ["shop", "constable", "pistol"];
const LATER_STEPS: [&str; 10] = [
    "rifle",
    "car",
    "wreck",
    "east_outpost",
    "west_outpost",
    "armoury",
    "bunker",
    "generator",
    "radio",
    "lighthouse",
];
const VILLAGE: Vec3 = Vec3::new(215.0, 4.5, 340.0);
const SOUTHERN_SEA: Vec3 = Vec3::new(300.0, 0.0, 520.0);
const EASTERN_SEA: Vec3 = Vec3::new(560.0, 0.0, -60.0);

fn island(links: &[LinkConditions]) -> IslandGame {
    let seed = std::env::var("NIGHTGLASS_SEED").map_or(0, |seed| seed.parse().unwrap());
    IslandGame::new(seed, &[], links)
}

/// What a bot does between the story's steps: it arms and dresses itself, and strips what it has taken.
fn provide(bot: &mut Castaway, client: &mut Client) -> Option<PlayerCommand> {
    let feet = client.pawn().motion.position.xz();
    let is_safe = bot.garrisons(client).all(|(_, at)| at.distance(feet) > 100.0);
    let layout = client.space.layout.clone();
    let mut places = layout.map.places.iter().zip(&layout.place_centers);
    let camp =
        places.find(|(place, at)| is_safe && !place.raiders.is_empty() && at.distance(feet) < 45.0);
    let slots = [ClothingSlot::Shirt, ClothingSlot::Pants, ClothingSlot::Backpack];
    let is_dressed = slots.iter().all(|slot| client.gear.wardrobe.worn(*slot).is_some());
    bot.tend_gear(client)
        .or_else(|| bot.glean(client, if is_safe { 14.0 } else { 0.0 }))
        .or_else(|| bot.arm(client))
        .or_else(|| bot.recover(client))
        .or_else(|| bot.carry_out(client, "shop"))
        .or_else(|| if is_dressed { None } else { bot.ransack(client, VILLAGE, 60.0) })
        .or_else(|| bot.ransack(client, layout.terrain.on_ground(*camp?.1) + Vec3::Y, 40.0))
}

fn play(bot: &mut Castaway, client: &mut Client, steps: &[&str]) -> Option<PlayerCommand> {
    provide(bot, client).or_else(|| steps.iter().find_map(|step| bot.carry_out(client, step)))
}

/// Plays until `is_over` holds of every client. Returns what caused each death, and where it was.
fn play_until(
    island: &mut IslandGame,
    is_over: impl Fn(&Client) -> bool,
    mut plan: impl FnMut(usize, &mut Castaway, &mut Client) -> Option<PlayerCommand>,
) -> Vec<(DamageCause, Vec3)> {
    let mut deaths = Vec::new();
    let mut errands = vec![String::new(); island.castaways.len()];
    while !island.game.clients.iter().all(&is_over) {
        island
            .tick(|index, bot, client| plan(index, bot, client).unwrap_or(Castaway::stand(client)));
        for (index, (bot, client)) in island.castaways.iter().zip(&island.game.clients).enumerate()
        {
            let (day, time, feet) =
                (client.story.day(), client.time(), client.pawn().motion.position);
            for event in &island.game.events[index] {
                if let GameEvent::Died { by, cause, .. } = *event
                    && by == client.id()
                {
                    println!("Day {day}, {time}, at {feet:.0}: {index} dies by {cause:?}");
                    deaths.push((cause, feet));
                }
            }
            if errands[index] != bot.errand {
                println!("Day {day}, {time}, at {feet:.0}: {index} is {}", bot.errand);
                errands[index].clone_from(&bot.errand);
            }
            assert!(day <= MAX_DAYS, "{index} is still {} at {feet}", bot.errand);
        }
    }
    let client = &island.game.clients[0];
    println!("It is over on day {}, after {} deaths", client.story.day(), deaths.len());
    deaths
}

/// The bot swims out and drowns the first time that it carries `item`.
fn play_alone(steps: &[&str], item: Option<&str>, is_over: impl Fn(&Client) -> bool) -> IslandGame {
    let mut island = island(&[PERFECT]);
    let mut has_dived = false;
    let deaths = play_until(&mut island, is_over, |_, bot, client| {
        if !has_dived && item.is_some_and(|id| client.gear.owns(client.content.guid(id))) {
            let feet = client.pawn().motion.position;
            return Some(
                bot.drown(client, if feet.z > 200.0 { SOUTHERN_SEA } else { EASTERN_SEA }),
            );
        }
        has_dived |= bot.errand == "drowning";
        play(bot, client, steps)
    });
    let has_drowned =
        deaths.iter().any(|(cause, at)| *cause == DamageCause::Drowning && at.y < -1.0);
    assert!(has_drowned || item.is_none());
    island
}

fn has_ended(client: &Client) -> bool {
    client.story.ending.is_some()
        && VILLAGE_STEPS.iter().chain(&LATER_STEPS).all(|step| is_done(client, step))
}

#[test]
#[ignore = "long"]
fn one_castaway_plays_the_story_to_its_end() {
    let steps = [&VILLAGE_STEPS[..], &["generator"], &LATER_STEPS].concat();
    let island =
        play_alone(&steps, std::env::var("NIGHTGLASS_DROWN_WITH").ok().as_deref(), has_ended);
    assert!(island.game.clients[0].story.ending.unwrap().tally.raiders >= 18);
}

#[test]
#[ignore = "long"]
fn soak_the_generator_is_started_though_its_spark_plug_sinks_with_a_drowned_castaway() {
    play_alone(&["generator"], Some("spark_plug"), |client| is_done(client, "generator"));
}

#[test]
#[ignore = "long"]
fn soak_two_clients_share_the_story_between_them_and_both_see_its_end() {
    let mut island = island(&[CLEAN, BAD]);
    island.game.run_gameplay(0, "invite P2");
    island.game.run_gameplay(1, "accept");
    // The first fetches the parts. The second starts the generator, and then waits at the lighthouse.
    let parts: Vec<&str> =
        VILLAGE_STEPS.into_iter().chain(LATER_STEPS).filter(|step| *step != "generator").collect();
    let lighthouse = Vec3::new(400.0, 30.0, -376.0);
    play_until(&mut island, has_ended, |index, bot, client| match index {
        0 => play(bot, client, &parts),
        _ => play(bot, client, &["generator"]).or_else(|| {
            let post =
                if is_done(client, "radio") { lighthouse } else { Vec3::new(215.0, 3.5, 385.0) };
            Some(bot.rest(client, post))
        }),
    });
    assert!(island.game.clients.iter().all(|client| is_done(client, "generator")));
}
