use glam::{Vec2, Vec3};

use crate::content::model::Ladder;
use crate::sim::CommandButton::{Fire, Jump};
use crate::sim::systems::{commands, placing, spawning};
use crate::sim::testing::{ME, facing, holding, tapping, walking};
use crate::sim::{GameMode, Pawn, PlayerCommand, Stance, World};

fn bearing(ladder: &Ladder) -> f32 {
    let offset = ladder.top - ladder.foot;
    offset.x.atan2(-offset.z).to_degrees()
}

/// Runs `command` until `is_done`, for at most 20 s.
fn until(world: &mut World, command: PlayerCommand, is_done: impl Fn(&Pawn) -> bool) -> bool {
    (0..1200).any(|_| {
        commands::run_command(world, ME, &command);
        is_done(world.me())
    })
}

#[test]
fn every_ladder_on_both_maps_can_be_walked_up_and_walked_down_unhurt() {
    for mode in [GameMode::Range, GameMode::Survival] {
        let mut world = World::of(mode, 0);
        let ladders = world.space.layout.attachments.ladders.clone();
        assert!(ladders.len() > 5);
        for ladder in ladders {
            let [up, down] =
                [0.0, 180.0].map(|turn| facing(bearing(&ladder) + turn, 90.0, walking(&[])));
            spawning::join(&mut world, ME);
            placing::teleport(&mut world, ME, ladder.foot).unwrap();
            let is_up = |pawn: &Pawn| {
                pawn.motion.on_ground() && (pawn.motion.position - ladder.top).length() < 0.3
            };
            assert!(
                until(&mut world, up, is_up),
                "{ladder:?}: stuck at {}",
                world.me().motion.position
            );
            assert!(
                until(&mut world, down, |pawn| pawn.motion.stance == Stance::Climb),
                "{ladder:?}"
            );
            assert!(
                until(&mut world, down, |pawn| pawn.motion.stance != Stance::Climb),
                "{ladder:?}"
            );
            let Pawn { motion, vitals, .. } = world.me();
            let is_down = motion.position.distance(ladder.foot) < 0.75 && vitals.health == 100.0;
            assert!(is_down, "{ladder:?}: let go at {}", motion.position);
        }
    }
}

#[test]
fn a_climber_rises_at_2_25_hangs_on_cannot_fire_and_can_jump_off() {
    let mut world = World::of(GameMode::Range, 0);
    let ladders = &world.space.layout.attachments.ladders;
    let ladder = *ladders.iter().find(|ladder| ladder.foot.y == 0.0 && ladder.top.y > 6.0).unwrap();
    let toward = |command| facing(bearing(&ladder), 170.0, command);
    world.arm(&["carbine"]);
    placing::teleport(&mut world, ME, ladder.foot).unwrap();
    let start = world.run(0.6, toward(walking(&[]))).motion.position;
    let pawn = *world.run(1.0, toward(walking(&[Fire])));
    assert!(
        pawn.motion.position.abs_diff_eq(start + Vec3::Y * 2.25, 0.002),
        "{}",
        pawn.motion.position
    );
    assert_eq!(
        (pawn.motion.stance, pawn.look().pitch, pawn.shots_fired),
        (Stance::Climb, 100.0, 0)
    );

    let height = world.run(1.0, toward(holding(&[]))).motion.position.y;
    assert_eq!(world.run(1.0, toward(holding(&[]))).motion.position.y, height);
    let back = toward(PlayerCommand { movement: Vec2::NEG_Y * 0.5, ..PlayerCommand::IDLE });
    assert!(world.run(1.0, back).motion.velocity.abs_diff_eq(Vec3::NEG_Y * 1.125, 1e-5));
    world.tick(toward(tapping(Jump)));
    assert!(world.run(1.0, toward(holding(&[]))).motion.on_ground());
}
