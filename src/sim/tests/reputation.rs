use glam::Vec3;

use crate::base::{PlayerId, Srgb};
use crate::sim::systems::{combat, placing, spawning};
use crate::sim::testing::{ME, OTHER, tapping};
use crate::sim::{
    CommandButton, DamageCause, DamageInfo, GameMode, PlayerCommand, Reputation, World,
};

#[test]
fn each_title_holds_from_its_first_number_to_its_last_and_has_its_words() {
    let language = crate::content::StringTable::default();
    for (first, last, title) in [
        (i32::MIN, -200, "Villain"),
        (-199, -100, "Bandit"),
        (-99, -33, "Gangster"),
        (-32, -8, "Outlaw"),
        (-7, -1, "Thug"),
        (0, 0, "Neutral"),
        (1, 7, "Vigilante"),
        (8, 32, "Constable"),
        (33, 99, "Deputy"),
        (100, 199, "Sheriff"),
        (200, i32::MAX, "Paragon"),
    ] {
        assert_eq!([first, last].map(|points| Reputation(points).title().to_string()), [title; 2]);
        assert_eq!(language.find(&format!("title.{}", title.to_lowercase())), Some(title));
    }
}

#[test]
fn the_colour_goes_from_red_through_yellow_and_white_to_green() {
    for (reputation, color) in [
        (i32::MIN, [255, 0, 0]),
        (-200, [255, 0, 0]),
        (-150, [255, 128, 0]),
        (-100, [255, 255, 0]),
        (-50, [255, 255, 128]),
        (0, [255, 255, 255]),
        (100, [128, 255, 128]),
        (200, [0, 255, 0]),
        (i32::MAX, [0, 255, 0]),
    ] {
        assert_eq!(Reputation(reputation).color(), Srgb(color), "{reputation}");
    }
}

fn pair(others_reputation: i32) -> World {
    let mut world = World::of(GameMode::Range, 0);
    spawning::join(&mut world, OTHER);
    world.players.change_reputation(OTHER, others_reputation);
    world
}

fn strike(world: &mut World, by: PlayerId, victim: PlayerId, amount: f32) {
    combat::hurt(
        world,
        victim,
        DamageInfo { amount, cause: DamageCause::Melee(by), direction: Vec3::Y },
    )
    .unwrap();
}

fn mine(world: &World) -> i32 {
    world.players[&ME].career.reputation.0
}

#[test]
fn a_kill_moves_the_killer_by_the_victims_reputation_down_for_murder_and_up_for_defence() {
    for (theirs, shift) in [(0, 1), (12, 12), (-12, 12), (300, 25), (-26, 25)] {
        let [murder, defence] = [false, true].map(|is_provoked| {
            let mut world = pair(theirs);
            if is_provoked {
                strike(&mut world, OTHER, ME, 1.0);
            }
            strike(&mut world, ME, OTHER, 100.0);
            mine(&world)
        });
        assert_eq!([murder, defence], [-shift, shift]);
    }
}

#[test]
fn an_aggressor_is_fair_game_for_thirty_seconds() {
    let after = |seconds: f32| {
        let mut world = pair(0);
        strike(&mut world, OTHER, ME, 1.0);
        world.run(seconds, PlayerCommand::IDLE);
        strike(&mut world, ME, OTHER, 100.0);
        mine(&world)
    };
    assert_eq!([after(29.9), after(30.1)], [1, -1]);
}

#[test]
fn healing_another_gives_one_and_only_if_they_needed_it() {
    let tend = |wound: f32| {
        let mut world = pair(0);
        placing::teleport(&mut world, OTHER, Vec3::NEG_Z * 1.5).unwrap();
        combat::hurt(
            &mut world,
            OTHER,
            DamageInfo { amount: wound, cause: DamageCause::Fall, direction: Vec3::Y },
        )
        .unwrap();
        world.arm(&["bandage"]);
        world.tick(tapping(CommandButton::Aim));
        world.run(5.0, PlayerCommand::IDLE);
        (mine(&world), world.players[&OTHER].pawn.vitals.health > 100.0 - wound)
    };
    assert_eq!([tend(50.0), tend(0.0)], [(1, true), (0, false)]);
}
