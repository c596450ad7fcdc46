use glam::{Vec2, Vec3};

use crate::base::ViewAngles;
use crate::sim::CommandButton::{Aim, Crouch, Jump, LeanLeft, LeanRight, Prone, Sprint};
use crate::sim::testing::{PawnFixture, ceiling, facing, holding, ledge, tapping, walking};
use crate::sim::{HitSurface, HitZone, PlayerCommand, PlayerFigure, Ray, Stance};

fn speed(fixture: &mut PawnFixture, command: PlayerCommand) -> f32 {
    let before = fixture.run(1.0, command).motion.position;
    fixture.run(1.0, command).motion.position.distance(before)
}

#[test]
fn each_stance_has_its_speed_and_crouch_beats_sprint() {
    let mut fixture = PawnFixture::empty().holding("carbine", None);
    for (buttons, expected) in [
        (&[][..], 4.5),
        (&[Sprint], 7.0),
        (&[Crouch], 2.5),
        (&[Crouch, Sprint], 2.5),
        (&[Prone], 1.5),
        (&[Aim, Sprint], 4.5 * 0.75),
    ] {
        let found = speed(&mut fixture, walking(buttons));
        assert!((found - expected).abs() < 0.001, "{buttons:?}: {found}");
    }
}

#[test]
fn a_diagonal_is_no_faster_and_half_a_push_is_half_the_speed() {
    let mut fixture = PawnFixture::empty();
    for (movement, expected) in
        [(Vec2::ONE, 4.5), (Vec2::Y * 0.5, 2.25), (Vec2::Y * 1e30, 4.5), (Vec2::NAN, 0.0)]
    {
        let found = speed(&mut fixture, PlayerCommand { movement, ..PlayerCommand::IDLE });
        assert!((found - expected).abs() < 0.001, "{movement}: {found}");
    }
}

#[test]
fn a_jump_peaks_at_1_10_and_one_pressed_in_the_air_is_dropped() {
    let mut fixture = PawnFixture::empty();
    let heights = (0..120).map(|tick| {
        fixture.tick(if tick == 0 || tick == 30 { tapping(Jump) } else { PlayerCommand::IDLE });
        fixture.pawn.motion.position.y
    });
    let heights: Vec<f32> = heights.collect();
    assert!((heights.iter().copied().fold(0.0, f32::max) - 1.1).abs() < 0.01);
    // Up and down takes 2·√(2·1.1/25) s, which is 35.6 ticks.
    assert!(heights[34] > 0.0 && heights[35..].iter().all(|height| *height == 0.0));
}

#[test]
fn after_landing_a_tenth_of_a_second_passes_before_the_next_jump() {
    let mut fixture = PawnFixture::empty();
    fixture.tick(tapping(Jump));
    fixture.run(35.0 / 60.0, PlayerCommand::IDLE);
    let refused = (0..20).take_while(|_| fixture.run(1.0 / 60.0, tapping(Jump)).motion.on_ground());
    assert_eq!(refused.count(), 6);
}

#[test]
fn falling_tops_out_at_55_metres_a_second() {
    let mut fixture = PawnFixture::empty();
    fixture.pawn.motion.teleport(Vec3::Y * 400.0, &fixture.space);
    assert_eq!(fixture.run(3.0, PlayerCommand::IDLE).motion.velocity.y, -55.0);
    assert_eq!(fixture.run(7.0, PlayerCommand::IDLE).motion.position.y, 0.0);
}

#[test]
fn a_step_of_0_4_is_climbed_at_any_speed_and_a_higher_one_is_a_wall() {
    for buttons in [&[][..], &[Sprint], &[Crouch], &[Prone]] {
        let seconds = if buttons == [Sprint] { 0.9 } else { 1.8 };
        let end = |height| {
            PawnFixture::with_blocks(&[ledge(1.0, height)])
                .run(seconds, walking(buttons))
                .motion
                .position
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
    let mut fixture = PawnFixture::with_blocks(&[ledge(0.5, 3.0)]);
    let motion = fixture
        .run(1.0, PlayerCommand { look: ViewAngles { yaw: 30.0, pitch: 90.0 }, ..walking(&[]) })
        .motion;
    assert!(motion.velocity.abs_diff_eq(Vec3::X * 2.25, 0.05), "{}", motion.velocity);
}

#[test]
fn standing_up_needs_head_room() {
    let mut fixture = PawnFixture::with_blocks(&[ceiling(1.0, 1.5)]);
    fixture.run(1.5, walking(&[Crouch]));
    assert_eq!(fixture.run(0.1, PlayerCommand::IDLE).motion.stance, Stance::Crouch);
    assert_eq!(fixture.run(3.0, walking(&[])).motion.stance, Stance::Stand);
}

#[test]
fn the_eyes_sink_easing_at_four_and_the_stance_limits_pitch() {
    let mut fixture = PawnFixture::empty();
    let pawn = fixture.run(
        0.25,
        PlayerCommand { look: ViewAngles { yaw: 0.0, pitch: 175.0 }, ..holding(&[Crouch]) },
    );
    assert!((pawn.motion.eye_height - (1.2 + 0.55 / std::f32::consts::E)).abs() < 1e-4);
    assert_eq!(pawn.look().pitch, 160.0);
}

#[test]
fn a_jump_still_counts_for_0_15_s_after_walking_off_an_edge() {
    let rises = |late: u32| {
        let mut fixture = PawnFixture::with_blocks(&[ledge(-7.0, 5.0)]);
        fixture.pawn.motion.teleport(Vec3::Y * 5.005, &fixture.space);
        while fixture.run(1.0 / 60.0, walking(&[])).motion.on_ground() {}
        fixture.run(late as f32 / 60.0, walking(&[]));
        fixture.run(1.0 / 60.0, tapping(Jump)).motion.velocity.y > 0.0
    };
    assert_eq!([0, 8, 9].map(rises), [true, true, false]);
}

#[test]
fn the_eyes_stay_a_quarter_of_a_metre_under_a_low_ceiling() {
    let mut fixture = PawnFixture::with_blocks(&[ceiling(1.0, 1.3)]);
    let eye = fixture.aim_after(2.0, walking(&[Crouch])).origin;
    assert!((eye.y - 1.05).abs() < 0.005 && eye.z < -2.0, "{eye}");
}

#[test]
fn leaning_moves_the_aim_ray_and_the_head_to_that_side() {
    for (button, side) in [(LeanRight, 1.0), (LeanLeft, -1.0)] {
        let mut fixture = PawnFixture::empty();
        let pawn = fixture.run(1.0, holding(&[button]));
        assert_eq!((pawn.motion.lean, pawn.motion.eye().x), (side, side * 0.4));
        let struck = |x: f32| {
            let ray = Ray { origin: Vec3::new(x, 1.7, -9.0), direction: Vec3::Z };
            let figure = PlayerFigure::of(pawn);
            figure.settled_skeleton().cast_ray(figure.transform(), ray).map(|hit| hit.struck)
        };
        assert_eq!(
            [struck(side * 0.4), struck(side * 0.1)],
            [Some(HitSurface::Body(HitZone::Head)), None]
        );
    }
}

#[test]
fn a_lean_needs_clear_space_and_never_puts_the_head_in_a_wall() {
    let mut fixture = PawnFixture::with_blocks(&[ledge(0.45, 3.0)]);
    let wall_on_left = |command| facing(90.0, 90.0, command);
    let wall_on_right = |command| facing(270.0, 90.0, command);
    assert_eq!(fixture.aim_after(1.0, wall_on_left(holding(&[LeanLeft]))).origin, Vec3::Y * 1.75);
    assert_eq!(fixture.run(1.0, wall_on_left(holding(&[LeanRight]))).motion.lean, 1.0);
    for _ in 0..30 {
        assert!(
            fixture.run(1.0 / 60.0, wall_on_right(holding(&[LeanRight]))).motion.eye().z > -0.251
        );
    }
    for buttons in [[LeanRight, Sprint], [LeanRight, Prone]] {
        assert_eq!(PawnFixture::empty().run(1.0, walking(&buttons)).motion.lean, 0.0);
    }
}
