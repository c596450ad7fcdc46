use glam::{Vec2, Vec3};

use crate::sim::CommandButton::{Crouch, Fire, Jump};
use crate::sim::systems::placing;
use crate::sim::testing::{ME, facing, holding, tapping, walking};
use crate::sim::{DamageCause, GameEvent, GameMode, PlayerCommand, Stance, World};

const POOL_LEVEL: f32 = -0.3;

fn afloat() -> World {
    let mut world = World::of(GameMode::Range, 0);
    placing::teleport(&mut world, ME, Vec3::new(14.0, -1.0, 80.0)).unwrap();
    world.run(3.0, PlayerCommand::IDLE);
    world
}

#[test]
fn a_swimmer_floats_with_the_eyes_clear_goes_at_3_and_cannot_fire() {
    let mut world = afloat();
    world.arm(&["carbine"]);
    let start = world.run(1.0, facing(90.0, 90.0, walking(&[]))).motion.position;
    let pawn = world.run(1.0, facing(90.0, 10.0, walking(&[Fire])));
    assert!(
        pawn.motion.position.abs_diff_eq(start + Vec3::X * 3.0, 0.002),
        "{}",
        pawn.motion.position
    );
    assert!(pawn.motion.eye().y > POOL_LEVEL + 0.2 && pawn.vitals.breath == 1.0);
    assert_eq!((pawn.motion.stance, pawn.look().pitch, pawn.shots_fired), (Stance::Swim, 45.0, 0));
}

#[test]
fn looking_down_dives_at_the_same_speed_and_an_idle_diver_drifts_up() {
    let mut world = afloat();
    let motion = world.run(0.8, facing(90.0, 135.0, walking(&[]))).motion;
    assert!(
        motion.velocity.abs_diff_eq(Vec3::new(1.0, -1.0, 0.0) * 3.0 * 0.5f32.sqrt(), 0.001),
        "{motion:?}"
    );
    assert!(motion.eye().y < POOL_LEVEL - 1.0);
    assert!(world.run(4.0, PlayerCommand::IDLE).motion.eye().y > POOL_LEVEL + 0.2);
}

#[test]
fn diving_spends_breath_and_then_health_and_air_brings_breath_back() {
    let mut world = afloat();
    let vitals = world.run(10.2, holding(&[Crouch])).vitals;
    assert!((vitals.breath - 0.5).abs() < 0.01 && vitals.health == 100.0, "{vitals:?}");
    assert_eq!(world.run(13.5, holding(&[Crouch])).vitals.health, 70.0);
    assert_eq!(world.run(7.0, holding(&[Jump])).vitals.breath, 1.0);
    world.run(31.0, holding(&[Crouch]));
    assert!(world.events.contains(&GameEvent::Died {
        by: ME,
        cause: DamageCause::Drowning,
        with: None
    }));
}

#[test]
fn deep_water_breaks_any_fall() {
    let mut world = World::of(GameMode::Range, 0);
    for height in (0..20u8).map(|index| 16.0 + 3.31 * f32::from(index)) {
        placing::teleport(&mut world, ME, Vec3::new(14.0, height, 80.0)).unwrap();
        let pawn = world.run(8.0, PlayerCommand::IDLE);
        assert_eq!(
            (pawn.vitals.health, pawn.motion.stance),
            (100.0, Stance::Swim),
            "from {height} m"
        );
    }
}

#[test]
fn a_swimmer_leaves_the_pool_by_its_steps_or_by_jumping_at_its_side() {
    let jumping = PlayerCommand { movement: Vec2::Y, ..tapping(Jump) };
    for command in [facing(322.0, 90.0, walking(&[])), facing(270.0, 90.0, jumping)] {
        let mut world = afloat();
        let is_out = (0..400).any(|_| {
            let motion = world.tick(command).motion;
            motion.on_ground() && motion.position.y > 0.05
        });
        assert!(is_out, "{:?}", world.me().motion);
    }
}
