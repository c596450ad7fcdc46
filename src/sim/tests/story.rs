//! The island's doors, containers, stations and siege, and the airdrop.

use glam::{Vec3, Vec3Swizzles};

use crate::base::{TimeOfDay, ViewAngles, yaw_rotation};
use crate::content::map::FixtureId;
use crate::content::model::FixtureKind;
use crate::sim::CommandButton::{Jump, Use};
use crate::sim::systems::{airdrop, items, placing, story};
use crate::sim::testing::{ME, tapping};
use crate::sim::{
    DamageCause, GameMode, GameRules, PlayerCommand, RESTOCK_TICKS, Stance, UseTarget, World,
    find_use_target,
};

fn island() -> World {
    let mut world = World::of(GameMode::Survival, 0);
    world.set_rules(GameRules { zombies: false, ..world.rules() });
    world
}

fn fixture_of(world: &World, model: &str) -> FixtureId {
    world.space.layout.fixtures_with_ids().find(|(_, it)| it.model == model).unwrap().0
}

/// Stands `ME` where the crosshair finds the fixture, and returns the look that does, if there is such a place.
fn stand_by(world: &mut World, id: FixtureId) -> Option<ViewAngles> {
    let center = world.space.layout.fixture(id).unwrap().center();
    let round = (0..48u8).map(|step| {
        center + yaw_rotation(f32::from(step) * 22.5) * Vec3::Z * (0.9 + 0.6 * f32::from(step / 16))
    });
    round.into_iter().find_map(|above| {
        let feet = world.space.first_between(above + Vec3::Y * 0.3, above - Vec3::Y * 3.0)?.point
            + Vec3::Y * 0.05;
        world.space.body_fits(feet, Stance::Stand.capsule_height()).then_some(())?;
        placing::teleport(world, ME, feet).ok()?;
        let look = ViewAngles::from_direction(center - world.me().motion.eye());
        let mut pawn = *world.me();
        pawn.input_look = look;
        let target = find_use_target(
            world.step_context(),
            [].into_iter(),
            pawn.aim_line(world.step_context()),
        );
        matches!(target, Some(UseTarget::Fixture(found, _)) if found == id).then_some(look)
    })
}

fn handle(world: &mut World, model: &str) {
    let look = stand_by(world, fixture_of(world, model)).unwrap();
    world.run(1.0, PlayerCommand { look, ..PlayerCommand::IDLE });
    world.tick(PlayerCommand { look, ..tapping(Use) });
}

fn is_done(world: &World, step: &str) -> bool {
    world
        .story
        .progress(world.space.layout.map.story.as_ref().unwrap().step_index(step).unwrap())
        .is_done
}

fn finish(world: &mut World, steps: &[&str]) {
    let def = world.space.layout.map.story.clone().unwrap();
    for step in steps {
        story::complete_step(world, &def, def.step_index(step).unwrap());
    }
}

#[test]
fn every_container_door_and_station_has_a_place_from_which_it_can_be_used() {
    let mut world = island();
    let layout = world.space.layout.clone();
    let unusable = layout.fixtures_with_ids().filter(|(id, _)| stand_by(&mut world, *id).is_none());
    let unusable: Vec<_> =
        unusable.map(|(_, it)| format!("{} at {:.1}", it.model, it.center())).collect();
    assert_eq!(unusable, [""; 0]);
    assert!(layout.fixtures.iter().filter(|it| it.def.kind == FixtureKind::Door).count() > 20);
}

#[test]
fn a_lock_needs_its_key_and_what_is_taken_is_back_in_half_an_hour() {
    let mut world = island();
    let loot = |world: &mut World| {
        handle(world, "gun_locker");
        items::take_all(world, ME).ok();
        world.carried("farm_key")
    };
    assert_eq!(loot(&mut world), 0);
    world.supply(&[("police_key", 1)]);
    assert_eq!([loot(&mut world), loot(&mut world)], [1, 1]);
    placing::teleport(&mut world, ME, Vec3::new(215.0, 3.6, 385.0)).unwrap();
    for _ in 0..RESTOCK_TICKS / 60 {
        world.fixtures.count_down(&world.space.layout, &world.players);
    }
    assert_eq!((loot(&mut world), world.carried("police_key")), (2, 1));
}

#[test]
fn the_village_is_dark_until_the_generator_has_both_its_parts() {
    let mut world = island();
    finish(&mut world, &["shop"]);
    let def = world.space.layout.map.story.clone().unwrap();
    let lit = ["fuel_can", "spark_plug"].map(|part| {
        world.supply(&[(part, 1)]);
        handle(&mut world, "generator");
        (world.carried(part), world.story.has_power(&def, Vec3::new(215.0, 8.0, 340.0)))
    });
    assert_eq!(lit, [(0, false), (0, true)]);
}

fn besieged() -> World {
    let mut world = island();
    finish(&mut world, &["radio", "bunker"]);
    world.supply(&[("lamp_bulb", 1), ("lamp_motor", 1), ("fuel_can", 1)]);
    handle(&mut world, "lighthouse_switchgear");
    assert!(world.story.siege.is_none(), "it must not start by day");
    world.time = TimeOfDay::at(21, 0);
    handle(&mut world, "lighthouse_switchgear");
    assert!(world.story.siege.is_some());
    world
}

#[test]
fn a_siege_is_won_at_dawn_and_lost_with_its_fuel_by_walking_away_or_leaving_the_game() {
    let mut world = besieged();
    world.time = TimeOfDay::at(5, 29);
    world.run(3.0, PlayerCommand::IDLE);
    assert!(is_done(&world, "lighthouse") && world.story.ending.is_some());

    for leaves_the_game in [false, true] {
        let mut world = besieged();
        placing::teleport(&mut world, ME, Vec3::new(215.0, 3.6, 385.0)).unwrap();
        if leaves_the_game {
            world.players.remove(&ME);
        }
        (0..92 * 60).for_each(|_| crate::sim::systems::tick::step(&mut world));
        let def = world.space.layout.map.story.as_ref().unwrap();
        let needs: Vec<_> =
            world.story.missing_needs(def, def.steps.len() - 1).map(|(_, id)| id).collect();
        assert!(world.story.siege.is_none() && world.story.ending.is_none());
        assert_eq!(needs, ["fuel_can"]);
    }
}

#[test]
fn an_airdrop_falls_at_one_on_dry_land_a_walk_away_and_the_next_takes_its_place() {
    let mut world = island();
    world.time = TimeOfDay::at(12, 59);
    world.run(50.0, PlayerCommand::IDLE);
    let drop = world.story.airdrop.unwrap();
    let distance = drop.at.xz().distance(world.me().motion.position.xz());
    assert!(drop.has_landed && drop.at.y > 0.0 && (160.0..=320.0).contains(&distance));
    let def = world.space.layout.map.story.clone().unwrap();
    airdrop::send(&mut world, &def).unwrap();
    world.run(46.0, PlayerCommand::IDLE);
    assert_eq!(world.space.pieces().count(), 1);

    let (id, _) = world.space.pieces().iter().next().unwrap();
    world.structures.set_container(&world.space, id, Default::default());
    world.run(1.0, PlayerCommand::IDLE);
    assert_eq!((world.space.pieces().count(), world.story.airdrop), (0, None));
}

#[test]
fn one_press_takes_back_and_puts_on_all_that_a_death_left() {
    let mut world = island();
    let at = Vec3::new(215.0, 3.6, 345.0);
    placing::teleport(&mut world, ME, at).unwrap();
    world.dress(ME, &["jeans", "hoodie", "hiking_pack"]);
    world.supply(&[("axe", 1), ("fuel_can", 1), ("beans", 3), ("police_key", 1), ("pistol", 1)]);
    world.kill(ME, DamageCause::Drowning);
    world.run(6.0, PlayerCommand::IDLE);
    world.tick(tapping(Jump));
    placing::teleport(&mut world, ME, at).unwrap();
    assert_eq!(world.carried("axe"), 0);
    assert_eq!(items::take_all(&mut world, ME), Ok(()));
    let carried =
        ["axe", "fuel_can", "beans", "police_key", "pistol", "jeans"].map(|id| world.carried(id));
    assert_eq!(carried, [1, 1, 3, 1, 1, 0]);
    assert!(world.players[&ME].gear.owns(world.content.guid("jeans")));
}

#[test]
fn the_storys_prose_keeps_its_capitals() {
    let story = island().space.layout.map.story.clone().unwrap();
    let of_steps = story
        .steps
        .iter()
        .flat_map(|step| [&step.name, &step.hint].into_iter().chain(&step.outcome));
    for text in of_steps.chain([&story.premise, &story.ending.title, &story.ending.text]) {
        assert!(text.starts_with(char::is_uppercase), "{text}");
    }
}
