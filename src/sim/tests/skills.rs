//! Toughness is tested with the cameras, Gathering with harvests and Mechanics with vehicles.

use glam::Vec3;
use strum::VariantArray;

use crate::sim::CommandButton::{Aim, Fire, HoldBreath, Reload};
use crate::sim::systems::{commands, placing, progression};
use crate::sim::testing::{ME, PawnFixture, holding, tapping, walking};
use crate::sim::{
    ActorSpawnKind, DamageCause, GameMode, GameRules, PlayerCommand, RequestRefusal, Skill,
    Skillset, World, ZombieKind,
};

/// What `measure` gives at full mastery, over what it gives with none.
fn gain(skill: Skill, measure: impl Fn(&mut PawnFixture) -> f32) -> f32 {
    let [none, full] = [0, 5].map(|level| {
        let mut fixture = PawnFixture::empty().holding("marksman_rifle", Some("scope_8x"));
        fixture.pawn.skills.set(skill, level);
        measure(&mut fixture)
    });
    full / none
}

fn ticks_until(
    fixture: &mut PawnFixture,
    command: PlayerCommand,
    holds: impl Fn(&PawnFixture) -> bool,
) -> f32 {
    let ticks = (1..10_000).find(|_| {
        fixture.tick(command);
        holds(fixture)
    });
    ticks.unwrap() as f32
}

#[test]
fn each_skill_of_the_body_has_its_effect() {
    let spread = |fixture: &mut PawnFixture| {
        fixture.pawn.spread(fixture.pawn.gun(&fixture.content).unwrap())
    };
    let recoil = |fixture: &mut PawnFixture| {
        fixture.run(0.5, PlayerCommand::IDLE);
        fixture.tick(tapping(Fire));
        fixture.pawn.aim.offset.length()
    };
    let reload = |fixture: &mut PawnFixture| {
        recoil(fixture);
        fixture.run(1.5, PlayerCommand::IDLE);
        fixture.tick(tapping(Reload));
        ticks_until(fixture, PlayerCommand::IDLE, |fixture| !fixture.pawn.is_busy())
    };
    let speed = |fixture: &mut PawnFixture| fixture.run(1.0, walking(&[])).motion.velocity.length();
    let sway = |fixture: &mut PawnFixture| fixture.run(2.0, holding(&[Aim])).aim.sway.length();
    let breath = |fixture: &mut PawnFixture| {
        ticks_until(fixture, holding(&[Aim, HoldBreath]), |fixture| {
            fixture.pawn.vitals.breath == 0.0
        })
    };
    let fall = |fixture: &mut PawnFixture| {
        fixture.pawn.motion.teleport(Vec3::Y * 18.0, &fixture.space);
        100.0 - fixture.run(3.0, PlayerCommand::IDLE).vitals.health
    };
    for (name, found, expected) in [
        ("spread", gain(Skill::Marksman, spread), 0.6),
        ("recoil", gain(Skill::Marksman, recoil), 0.6),
        ("reload", gain(Skill::Dexterity, reload), 0.67),
        ("speed", gain(Skill::Athletics, speed), 1.25),
        ("sway", gain(Skill::Lungs, sway), 0.5),
        ("breath", gain(Skill::Lungs, breath), 2.0),
        ("fall", gain(Skill::Strength, fall), 0.25),
    ] {
        assert!((found - expected).abs() < 0.01, "{name}: {found}");
    }
}

fn master(mode: GameMode, skill: Skill, level: u8) -> World {
    let mut world = World::of(mode, 0);
    world.players.get_mut(&ME).unwrap().pawn.skills.set(skill, level);
    world
}

#[test]
fn stealth_halves_how_far_a_shot_is_heard() {
    let is_heard = |level: u8, share: f32| {
        let mut world = master(GameMode::Range, Skill::Stealth, level);
        world.arm(&["pistol"]);
        world.run(0.5, PlayerCommand::IDLE);
        let radius = world.me().gun(&world.content).unwrap().noise_radius;
        let id = placing::spawn_actor(
            &mut world,
            ActorSpawnKind::Zombie(ZombieKind::Walker),
            Vec3::X * radius * share,
        )
        .unwrap();
        commands::run_command(&mut world, ME, &tapping(Fire));
        world.zombie_ai.is_alerted(id)
    };
    let cases = [(0, 0.97), (0, 1.03), (5, 0.47), (5, 0.53)];
    assert_eq!(cases.map(|(level, share)| is_heard(level, share)), [true, false, true, false]);
}

#[test]
fn metabolism_halves_hunger_and_thirst_and_first_aid_heals_half_as_much_again() {
    let [plain, slow] = [0, 5].map(|level| {
        let mut world = master(GameMode::Survival, Skill::Metabolism, level);
        let vitals = world.run(9.0, PlayerCommand::IDLE).vitals;
        1.0 - glam::vec2(vitals.food, vitals.water)
    });
    assert!((slow / plain).abs_diff_eq(glam::Vec2::splat(0.5), 0.01));
    let [plain, skilled] = [0, 5].map(|level| {
        let mut world = master(GameMode::Range, Skill::FirstAid, level);
        world.players.get_mut(&ME).unwrap().pawn.vitals.health = 10.0;
        world.arm(&["bandage"]);
        world.tick(tapping(Fire));
        world.run(5.0, PlayerCommand::IDLE).vitals.health - 10.0
    });
    assert_eq!(skilled / plain, 1.5);
}

#[test]
fn carpentry_takes_a_third_off_pieces_and_off_nothing_else() {
    let spent = |item: &str| {
        let mut world = master(GameMode::Range, Skill::Carpentry, 5);
        world.supply(&[("wood", 20), ("scrap", 1)]);
        let guid = world.content.guid(item);
        progression::craft(&mut world, ME, guid).unwrap();
        20 - world.carried("wood")
    };
    assert_eq!([spent("wood_floor"), spent("storage_crate"), spent("club")], [4, 6, 4]);
}

fn soldier(rules: GameRules, seed: u64) -> World {
    let mut world = World::of(GameMode::Range, seed);
    world.set_rules(rules);
    world.players.get_mut(&ME).unwrap().career.skillset = Skillset::Soldier;
    world
}

#[test]
fn level_n_costs_ten_n_or_half_that_in_ones_skillset_if_the_rule_is_on() {
    for (skillset_reduces_cost, &skill) in [false, true]
        .into_iter()
        .flat_map(|on| Skill::VARIANTS.iter().map(move |skill| (on, skill)))
    {
        let mut world = soldier(GameRules { skillset_reduces_cost, ..GameRules::default() }, 0);
        let is_cheap = skillset_reduces_cost && matches!(skill, Skill::Marksman | Skill::Dexterity);
        for cost in if is_cheap { [5, 10, 15, 20, 25] } else { [10, 20, 30, 40, 50] } {
            progression::award_xp(&mut world, ME, cost - 1);
            assert_eq!(
                progression::learn_skill(&mut world, ME, skill),
                Err(RequestRefusal::TooLittleXp(cost as u32))
            );
            progression::award_xp(&mut world, ME, 1);
            assert_eq!(
                (progression::learn_skill(&mut world, ME, skill), world.players[&ME].career.xp),
                (Ok(()), 0)
            );
        }
        assert_eq!(progression::learn_skill(&mut world, ME, skill), Err(RequestRefusal::Mastered));
    }
}

#[test]
fn death_takes_half_the_experience_and_one_level_but_none_of_the_skillsets_if_the_rule_is_on() {
    for skillset_prevents_loss in [false, true] {
        let mut world = soldier(GameRules { skillset_prevents_loss, ..GameRules::default() }, 1);
        let mut lost = std::collections::BTreeSet::new();
        for _ in 0..120 {
            let player = world.players.get_mut(&ME).unwrap();
            for skill in Skill::VARIANTS.iter() {
                player.pawn.skills.set(*skill, 2);
            }
            player.career.xp = 80;
            player.career.skillset = Skillset::Soldier;
            player.pawn.vitals.health = 100.0;
            world.kill(ME, DamageCause::Fall);
            let levels = Skill::VARIANTS.iter().map(|skill| world.me().skills.level(*skill));
            assert_eq!((levels.clone().sum::<u8>(), world.players[&ME].career.xp), (23, 40));
            lost.extend(levels.clone().position(|level| level == 1));
        }
        assert!(lost.into_iter().eq(if skillset_prevents_loss { 2..12 } else { 0..12 }));
    }
}
