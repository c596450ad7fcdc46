use glam::Vec3;
use proptest::prelude::*;

use crate::base::{Rng, seconds_to_ticks, seeded_cases};
use crate::content::Content;
use crate::content::map::PropId;
use crate::sim::systems::{items, placing, progression, tick};
use crate::sim::testing::{ME, tapping};
use crate::sim::{
    CommandButton, Difficulty, GameMode, GameRules, PlayerCommand, PlayerVitals, Skill,
    TutorialGoal, World,
};

fn island() -> World {
    let mut world = World::of(GameMode::Survival, 0);
    world.set_rules(GameRules { zombies: false, ..world.rules() });
    world
}

fn pass(world: &mut World, seconds: f32) {
    for _ in 0..seconds_to_ticks(seconds) {
        tick::step(world);
    }
}

#[test]
fn water_lasts_35_minutes_and_food_50_and_each_want_then_takes_a_point_in_three_seconds() {
    let mut vitals = PlayerVitals::default();
    let mut minute = || (0..3600).filter_map(|_| vitals.step_hunger(1.0)).sum::<f32>();
    let damage: Vec<f32> = (0..52).map(|_| minute()).collect();
    assert_eq!([33, 36, 48, 51].map(|minute| damage[minute]), [0.0, 20.0, 20.0, 40.0]);
}

/// Stands `ME` by a lone oak, and chops until it is down. Returns the oak, its position and
/// the number of blows.
fn chop(world: &mut World) -> (PropId, Vec3, usize) {
    let layout = world.space.layout.clone();
    let mut oaks = layout.all_props().filter(|(_, (model, _))| *model == "oak");
    let (id, (_, oak)) =
        oaks.find(|(_, (_, oak))| oak.position.distance(Vec3::ZERO) > 200.0).unwrap();
    let stand = layout.terrain.on_ground(glam::vec2(oak.position.x + 1.4, oak.position.z));
    placing::teleport(world, ME, stand).unwrap();
    let blows = (1..80).find(|_| {
        let trunk = oak.position.with_y(world.me().motion.eye().y);
        world.act_at(ME, trunk, tapping(CommandButton::Fire));
        for _ in 0..90 {
            world.act_at(ME, trunk, PlayerCommand::IDLE);
        }
        world.space.felled().contains(&id)
    });
    (id, oak.position, blows.unwrap())
}

#[test]
fn a_tree_gives_15_wood_or_30_to_a_master_and_falls_sooner_to_an_axe() {
    let [fists, axe, master] = [(false, 0), (true, 0), (true, 5)].map(|(has_axe, level)| {
        let mut world = island();
        world.players.get_mut(&ME).unwrap().pawn.skills.set(Skill::Gathering, level);
        world.supply(&[("daypack", 1)]);
        if has_axe {
            world.arm(&["axe"]);
        }
        let (_, _, blows) = chop(&mut world);
        assert!(world.players[&ME].career.has_reached(TutorialGoal::Gather));
        (world.carried("wood"), blows)
    });
    assert_eq!([fists.0, axe.0, master.0], [15, 15, 30]);
    assert!(axe.1 * 3 < fists.1, "{axe:?} {fists:?}");
}

#[test]
fn a_felled_tree_is_no_longer_solid_and_is_back_in_half_an_hour_unless_somebody_stands_there() {
    let mut world = island();
    world.arm(&["axe"]);
    let (id, root, _) = chop(&mut world);
    assert!(world.space.body_fits(root + Vec3::Y, 1.0));
    pass(&mut world, 31.0 * 60.0);
    assert!(world.space.felled().contains(&id));
    placing::teleport(&mut world, ME, Vec3::new(215.0, 4.0, 385.0)).unwrap();
    pass(&mut world, 3.1 * 60.0);
    assert!(world.space.felled().is_empty() && !world.space.body_fits(root + Vec3::Y, 1.0));
}

#[test]
fn crafting_takes_all_of_a_recipe_or_nothing() {
    let mut world = island();
    let axe = world.content.guid("stone_axe");
    world.supply(&[("wood", 5), ("stone", 3)]);
    let held = |world: &World| ["wood", "stone", "stone_axe"].map(|item| world.carried(item));
    assert_eq!((progression::craft(&mut world, ME, axe), held(&world)), (Ok(()), [3, 1, 1]));
    let carbine = world.content.guid("carbine");
    assert!(progression::craft(&mut world, ME, axe).is_err());
    assert!(progression::craft(&mut world, ME, carbine).is_err());
    assert_eq!(held(&world), [3, 1, 1]);
}

#[test]
fn loot_is_the_same_on_coming_back_and_what_is_taken_returns_only_after_twelve_minutes() {
    let mut world = island();
    let beach = Vec3::new(213.0, 3.5, 380.0);
    let visit = |world: &mut World| {
        placing::teleport(world, ME, beach + Vec3::new(0.0, 30.0, -200.0)).unwrap();
        pass(world, 1.1);
        placing::teleport(world, ME, beach + Vec3::X).unwrap();
        pass(world, 2.0);
        world
            .dropped_items
            .states(&world.space)
            .filter(|(_, item)| item.position.distance(beach) < 1.0)
            .collect::<Vec<_>>()
    };
    let names = |found: &[(_, crate::sim::DroppedItemState)]| {
        found.iter().map(|(_, item)| item.guid).collect::<std::collections::BTreeSet<_>>()
    };
    let first = visit(&mut world);
    assert_eq!((first.len(), names(&first)), (2, names(&visit(&mut world))));
    items::clear_ground(&mut world);
    pass(&mut world, 11.5 * 60.0);
    assert_eq!(visit(&mut world).len(), 0);
    placing::teleport(&mut world, ME, beach + Vec3::X * 20.0 + Vec3::Y).unwrap();
    pass(&mut world, 31.0);
    assert_eq!(visit(&mut world).len(), 2);
}

#[test]
fn the_best_guns_lie_in_the_bunker_and_a_hard_world_has_less() {
    let content = Content::shared();
    let share = |table: &str, difficulty: Difficulty, counts: &dyn Fn(&str) -> bool| {
        let mut rng = Rng::keyed(&[1]);
        let rolls = (0..5000).map(|_| content.roll_loot(table, difficulty.loot_factor(), &mut rng));
        rolls.flatten().filter(|(def, _)| counts(&def.id)).count() as f32 / 5000.0
    };
    let is_best = |id: &str| ["carbine", "machine_gun", "goggles_military"].contains(&id);
    assert!(share("bunker", Difficulty::Normal, &is_best) > 0.05);
    assert_eq!(share("village", Difficulty::Normal, &is_best), 0.0);
    let [normal, hard] = [Difficulty::Normal, Difficulty::Hard]
        .map(|difficulty| share("village", difficulty, &|_| true));
    assert!((hard / normal - 0.7).abs() < 0.04);
}

#[test]
fn a_teleport_out_of_a_fall_never_ends_inside_a_solid_and_never_hurts() {
    let world = std::cell::RefCell::new(island());
    proptest!(seeded_cases(300), |(x in 195.0..235.0f32, z in 285.0..370.0f32, up in -1.0..1.0f32)| {
        let mut world = world.borrow_mut();
        placing::teleport(&mut world, ME, Vec3::new(215.0, 200.0, 330.0)).unwrap();
        let falling = world.run(1.5, PlayerCommand::IDLE).motion.position;
        match placing::teleport(&mut world, ME, Vec3::new(x, 3.5 + up, z)) {
            Ok(()) => {
                prop_assert!(world.space.body_fits(world.me().motion.position, 1.8));
                prop_assert_eq!(world.run(0.7, PlayerCommand::IDLE).vitals.health, 100.0);
            }
            Err(_) => prop_assert_eq!(world.me().motion.position, falling),
        }
    });
}
