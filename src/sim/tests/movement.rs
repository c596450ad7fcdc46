use glam::{Vec2, Vec3};
use proptest::prelude::*;

use crate::base::{Look, seeded_cases};
use crate::sim::Button::{Aim, Crouch, Jump, Prone, Sprint};
use crate::sim::testing::{Bench, ceiling, holding, ledge, tapping, walking};
use crate::sim::{Command, Pawn, Stance};

fn speed(bench: &mut Bench, command: Command) -> f32 {
    let before = bench.run(1.0, command).motion.position;
    bench.run(1.0, command).motion.position.distance(before)
}

#[test]
fn each_stance_has_its_speed_and_crouch_beats_sprint() {
    let mut bench = Bench::empty().holding("carbine", None);
    for (buttons, expected) in [
        (&[][..], 4.5),
        (&[Sprint], 7.0),
        (&[Crouch], 2.5),
        (&[Crouch, Sprint], 2.5),
        (&[Prone], 1.5),
        (&[Aim, Sprint], 4.5 * 0.75),
    ] {
        let found = speed(&mut bench, walking(buttons));
        assert!((found - expected).abs() < 0.001, "{buttons:?}: {found}");
    }
}

#[test]
fn a_diagonal_is_no_faster_and_half_a_push_is_half_the_speed() {
    let mut bench = Bench::empty();
    for (movement, expected) in
        [(Vec2::ONE, 4.5), (Vec2::Y * 0.5, 2.25), (Vec2::Y * 1e30, 4.5), (Vec2::NAN, 0.0)]
    {
        let found = speed(&mut bench, Command { movement, ..Command::IDLE });
        assert!((found - expected).abs() < 0.001, "{movement}: {found}");
    }
}

#[test]
fn a_jump_peaks_at_1_10_and_one_pressed_in_the_air_is_dropped() {
    let mut bench = Bench::empty();
    let heights = (0..120).map(|tick| {
        bench.tick(if tick == 0 || tick == 30 { tapping(Jump) } else { Command::IDLE });
        bench.pawn.motion.position.y
    });
    let heights: Vec<f32> = heights.collect();
    assert!((heights.iter().copied().fold(0.0, f32::max) - 1.1).abs() < 0.01);
    // Up and down takes 2·√(2·1.1/25) s, which is 35.6 ticks.
    assert!(heights[34] > 0.0 && heights[35..].iter().all(|height| *height == 0.0));
}

#[test]
fn after_landing_a_tenth_of_a_second_passes_before_the_next_jump() {
    let mut bench = Bench::empty();
    bench.tick(tapping(Jump));
    bench.run(35.0 / 60.0, Command::IDLE);
    let refused = (0..20).take_while(|_| bench.run(1.0 / 60.0, tapping(Jump)).motion.on_ground());
    assert_eq!(refused.count(), 6);
}

#[test]
fn falling_tops_out_at_55_metres_a_second() {
    let mut bench = Bench::empty();
    bench.pawn.motion.teleport(Vec3::Y * 400.0, &bench.space);
    assert_eq!(bench.run(3.0, Command::IDLE).motion.velocity.y, -55.0);
    assert_eq!(bench.run(7.0, Command::IDLE).motion.position.y, 0.0);
}

#[test]
fn a_step_of_0_4_is_climbed_at_any_speed_and_a_higher_one_is_a_wall() {
    for buttons in [&[][..], &[Sprint], &[Crouch], &[Prone]] {
        let seconds = if buttons == [Sprint] { 0.9 } else { 1.8 };
        let end = |height| {
            Bench::with_blocks(&[ledge(1.0, height)]).run(seconds, walking(buttons)).motion.position
        };
        assert!(
            end(0.39).z < -2.0 && (end(0.39).y - 0.39).abs() < 0.01,
            "{buttons:?}: {}",
            end(0.39)
        );
        assert!(end(0.45).abs_diff_eq(Vec3::NEG_Z * 0.6, 0.01), "{buttons:?}: {}", end(0.45));
    }
}

#[test]
fn a_wall_keeps_the_part_of_the_speed_that_runs_along_it() {
    let mut bench = Bench::with_blocks(&[ledge(0.5, 3.0)]);
    let motion =
        bench.run(1.0, Command { look: Look { yaw: 30.0, pitch: 90.0 }, ..walking(&[]) }).motion;
    assert!(motion.velocity.abs_diff_eq(Vec3::X * 2.25, 0.05), "{}", motion.velocity);
}

#[test]
fn standing_up_needs_head_room() {
    let mut bench = Bench::with_blocks(&[ceiling(1.0, 1.5)]);
    bench.run(1.5, walking(&[Crouch]));
    assert_eq!(bench.run(0.1, Command::IDLE).motion.stance, Stance::Crouch);
    assert_eq!(bench.run(3.0, walking(&[])).motion.stance, Stance::Stand);
}

#[test]
fn the_eyes_sink_easing_at_four_and_the_stance_limits_pitch() {
    let mut bench = Bench::empty();
    let pawn =
        bench.run(0.25, Command { look: Look { yaw: 0.0, pitch: 175.0 }, ..holding(&[Crouch]) });
    assert!((pawn.motion.eye_height - (1.2 + 0.55 / std::f32::consts::E)).abs() < 1e-4);
    assert_eq!(pawn.look().pitch, 160.0);
}

#[test]
fn no_series_of_moves_ends_inside_a_solid_or_under_the_ground() {
    let askew = crate::content::map::Prop { yaw: 25.0, ..ledge(-9.5, 1.0) };
    let bench = Bench::with_blocks(&[ledge(1.0, 0.3), ledge(2.5, 0.9), ceiling(3.0, 2.3), askew]);
    let start = bench.pawn;
    let bench = std::cell::RefCell::new(bench);
    let spell = (0.0..360.0f32, prop::sample::select(vec![Jump, Sprint, Crouch, Prone]), 1..40u32);
    proptest!(seeded_cases(48), |(spells in prop::collection::vec(spell, 1..16))| {
        let bench = &mut *bench.borrow_mut();
        bench.pawn = start;
        for (yaw, button, ticks) in spells {
            for _ in 0..ticks {
                bench.tick(Command { movement: Vec2::Y, look: Look { yaw, pitch: 90.0 }, ..tapping(button) });
                let Pawn { motion, .. } = bench.pawn;
                prop_assert!(bench.space.body_fits(motion.position, motion.stance.capsule_height()), "{motion:?}");
            }
        }
    });
}
