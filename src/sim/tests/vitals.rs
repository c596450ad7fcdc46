use glam::{Vec2, Vec3};

use crate::sim::CommandButton::{Fire, Jump, Sprint};
use crate::sim::skill::SkillMastery;
use crate::sim::systems::{items, placing, spawning};
use crate::sim::testing::{ME, PawnFixture, tapping, walking};
use crate::sim::wardrobe::OutfitModifiers;
use crate::sim::{GameMode, PlayerCommand, PlayerVitals, Stance, World};

fn dropped(height: f32, outfit: OutfitModifiers) -> PawnFixture {
    let mut fixture = PawnFixture::empty();
    fixture.pawn.outfit = outfit;
    fixture.pawn.motion.teleport(Vec3::Y * height, &fixture.space);
    while !fixture.run(1.0 / 60.0, PlayerCommand::IDLE).motion.on_ground() {}
    fixture
}

#[test]
fn a_fall_costs_five_health_for_each_metre_a_second_past_18_once_it_is_past_20() {
    // From a height h the speed is √(2·25·h): 19.7, 21, 25, 30 and 40 metres a second.
    for (height, damage) in [(7.8, 0.0), (8.82, 15.0), (12.5, 35.0), (18.0, 60.0), (32.0, 100.0)] {
        let vitals = dropped(height, OutfitModifiers::BARE).pawn.vitals;
        assert!((100.0 - vitals.health - damage).abs() < 0.05, "{height} m: {}", vitals.health);
        assert_eq!(vitals.legs_broken(), damage > 0.0 && damage < 100.0, "{height} m");
    }
}

#[test]
fn clothing_and_strength_scale_a_fall_after_its_cap_of_101() {
    let padded =
        OutfitModifiers { fall_damage: 0.5, prevents_broken_legs: true, ..OutfitModifiers::BARE };
    let vitals = dropped(200.0, padded).pawn.vitals;
    assert_eq!((vitals.health, vitals.legs_broken()), (49.5, false));
    assert_eq!(
        PlayerVitals::default().land(30.0, SkillMastery::FULL, OutfitModifiers::BARE),
        Some(15.0)
    );
}

#[test]
fn broken_legs_bar_sprinting_and_jumping_for_a_minute() {
    let mut fixture = dropped(10.0, OutfitModifiers::BARE);
    let trying =
        PlayerCommand { movement: Vec2::Y, pressed: tapping(Jump).pressed, ..walking(&[Sprint]) };
    for _ in 0..3600 {
        let motion = fixture.run(1.0 / 60.0, trying).motion;
        assert!(motion.stance == Stance::Stand && motion.on_ground());
    }
    let motion = fixture.run(0.1, trying).motion;
    assert!(motion.stance == Stance::Sprint && motion.position.y > 0.3);
}

#[test]
fn sprinting_and_jumping_spend_stamina_and_rest_brings_it_back() {
    let mut fixture = PawnFixture::empty();
    assert_eq!(fixture.run(1.0 / 60.0, tapping(Jump)).vitals.stamina, 0.95);
    assert_eq!(fixture.run(2.0, walking(&[])).vitals.stamina, 1.0);
    assert_eq!(fixture.run(24.9, walking(&[Sprint])).motion.stance, Stance::Sprint);
    assert_eq!(fixture.run(0.2, walking(&[Sprint])).motion.stance, Stance::Stand);
    assert!(fixture.run(0.2, tapping(Jump)).motion.on_ground());
    // A sprint needs a second's rest, and then a fifth of the bar, which fills an eighth a second.
    assert_eq!(fixture.run(2.2, walking(&[Sprint])).motion.stance, Stance::Stand);
    assert_eq!(fixture.run(0.2, walking(&[Sprint])).motion.stance, Stance::Sprint);
}

#[test]
fn each_consumable_does_its_good_at_the_end_of_its_time_and_is_used_up() {
    type VitalsCheck = fn(PlayerVitals) -> bool;
    let goods: [(&str, f32, VitalsCheck); 5] = [
        ("bandage", 3.0, |vitals| vitals.health.round() == 75.0),
        ("splint", 3.0, |vitals| !vitals.legs_broken()),
        ("beans", 2.5, |vitals| vitals.health.round() == 55.0),
        ("canteen", 2.0, |vitals| vitals.stamina == 1.0),
        ("berries", 1.5, |vitals| vitals.hallucination_ticks > 19 * 60),
    ];
    let mut world = World::of(GameMode::Range, 0);
    for (id, seconds, is_done) in goods {
        spawning::join(&mut world, ME);
        placing::teleport(&mut world, ME, Vec3::Y * 18.0).unwrap();
        world.run(2.0, PlayerCommand::IDLE);
        world.players.get_mut(&ME).unwrap().pawn.vitals.stamina = 0.0;
        world.arm(&[id]);
        world.tick(tapping(Fire));
        assert!(!is_done(world.run(seconds - 0.1, PlayerCommand::IDLE).vitals), "{id}");
        assert!(is_done(world.run(0.1, PlayerCommand::IDLE).vitals), "{id}");
        assert!(
            world.me().in_hand.guid().is_none()
                && world.players[&ME].gear.inventory.entries().is_empty()
        );
    }
}

#[test]
fn putting_a_bandage_away_half_used_keeps_it_and_heals_nothing() {
    let mut world = World::of(GameMode::Range, 0);
    world.players.get_mut(&ME).unwrap().pawn.vitals.hurt(50.0);
    world.arm(&["bandage"]);
    world.run(2.0, tapping(Fire));
    items::change_gear(&mut world, ME, |gear, _| gear.equip(None)).unwrap();
    assert_eq!(world.run(3.0, PlayerCommand::IDLE).vitals.health, 50.0);
    assert_eq!(world.players[&ME].gear.inventory.items().count(), 1);
}
