use std::cell::RefCell;
use std::f32::consts::E;

use glam::{Vec2, Vec3};
use proptest::prelude::*;

use super::super::CameraMode;
use super::super::hallucination::HallucinationState;
use super::{CameraFixture, assert_near};
use crate::base::{Rng, ViewAngles, seeded_cases};
use crate::content::map::PropInstance;
use crate::sim::CommandButton::{Aim, Crouch, Jump, LeanLeft, LeanRight, Prone, Sprint};
use crate::sim::testing::{ME, PawnFixture, ceiling, holding, ledge, tapping, walking};
use crate::sim::{GameEvent, PlayerCommand};

/// Returns a two-metre boom along a direction given as forward, up and right, when facing north.
fn boom(forward: f32, up: f32, right: f32) -> Vec3 {
    Vec3::new(right, up, -forward).normalize() * 2.0
}

#[test]
fn the_eyes_reach_each_stances_height_easing_at_four() {
    for (button, height) in [(Crouch, 1.2), (Prone, 0.35)] {
        let mut fixture = CameraFixture::new();
        let eased = fixture.run(0.25, holding(&[button])).viewpoint.position;
        assert_near(eased, Vec3::Y * (height + (1.75 - height) / E));
        assert_near(fixture.run(3.0, holding(&[button])).viewpoint.position, Vec3::Y * height);
    }
}

#[test]
fn each_stance_limits_the_pitch() {
    for (buttons, limits) in
        [(&[][..], [0.0, 180.0]), (&[Crouch], [20.0, 160.0]), (&[Prone], [60.0, 120.0])]
    {
        let mut fixture = CameraFixture::new();
        fixture.run(0.1, holding(buttons));
        assert_eq!([-500.0, 1000.0].map(|down| fixture.turn(0.0, down).look.pitch), limits);
    }
}

#[test]
fn sprinting_widens_the_view_by_its_share_of_ten_degrees_easing_at_eight() {
    let mut fixture = CameraFixture::new();
    fixture.settings.camera.sprint_boost = 0.5;
    let fov = fixture.run(0.25, walking(&[Sprint])).viewpoint.fov;
    assert!((fov - (95.0 - 5.0 / (E * E))).abs() < 1e-3, "{fov}");
}

#[test]
fn the_shoulder_camera_hangs_two_metres_from_each_stances_pivot() {
    for (buttons, pivot) in [(&[][..], 1.05), (&[Crouch], 0.805), (&[Prone], 0.395 + 0.5)] {
        let view = CameraFixture::new().in_third_person().run(3.0, holding(buttons));
        assert_near(view.viewpoint.position, Vec3::Y * pivot + boom(-1.5, 0.25, 1.0));
        assert_near(view.viewpoint.forward(), Vec3::NEG_Z);
        assert!(view.mode == CameraMode::Third && view.shows_body);
    }
}

#[test]
fn the_last_lean_chooses_the_shoulder_easing_at_eight_and_rolls_nothing() {
    let mut fixture = CameraFixture::new().in_third_person();
    let view = fixture.run(0.25, holding(&[LeanLeft])).viewpoint;
    assert_near(view.position, Vec3::Y * 1.05 + boom(-1.5, 0.25, -1.0 + 2.0 / (E * E)));
    assert_near(view.rotation * Vec3::Y, Vec3::Y);
    assert_near(
        fixture.run(2.0, PlayerCommand::IDLE).viewpoint.position,
        Vec3::Y * 1.05 + boom(-1.5, 0.25, -1.0),
    );
}

#[test]
fn without_the_shoulder_rule_it_looks_over_the_head_and_follows_the_lean() {
    for (buttons, pivot, right) in
        [(&[][..], 1.605, 0.0), (&[LeanRight], 1.605, 0.5), (&[Crouch, LeanLeft], 0.805, -0.5)]
    {
        let mut fixture = CameraFixture::new().in_third_person();
        fixture.bench.rules.shoulder_camera = false;
        let position = fixture.run(3.0, holding(buttons)).viewpoint.position;
        assert_near(position, Vec3::Y * pivot + boom(-1.5, 0.5, right));
    }
}

#[test]
fn a_wall_behind_stops_the_camera_a_radius_short_and_a_close_one_hides_the_body() {
    for (distance, shows_body) in [(1.5, true), (0.8, false)] {
        let mut fixture =
            CameraFixture::on(PawnFixture::with_blocks(&[ledge(distance, 5.0)])).in_third_person();
        let view = fixture.turn(180.0, 0.0);
        assert!((view.viewpoint.position.z + distance - 0.39).abs() < 1e-3, "{view:?}");
        assert_eq!(view.shows_body, shows_body);
    }
}

#[test]
fn on_open_ground_the_camera_stays_a_metre_and_a_half_away_at_every_prone_pitch() {
    for (shoulder_camera, lean) in [(true, LeanLeft), (true, LeanRight), (false, LeanLeft)] {
        let mut fixture = CameraFixture::new().in_third_person();
        fixture.bench.rules.shoulder_camera = shoulder_camera;
        fixture.run(3.0, holding(&[Prone, lean]));
        for pitch in 60..=120u8 {
            fixture.input_look.pitch = pitch.into();
            let position = fixture.view().viewpoint.position;
            assert!(
                position.distance(Vec3::Y * 0.35) >= 1.5 && position.y > 0.389,
                "{pitch}: {position}"
            );
        }
    }
}

#[test]
fn aiming_in_third_person_zooms_by_a_quarter_whatever_the_sight() {
    for sight in ["scope_8x", "red_dot"] {
        let mut fixture = CameraFixture::on(PawnFixture::empty().holding("carbine", Some(sight)))
            .in_third_person();
        let view = fixture.run(0.5, holding(&[Aim]));
        assert_eq!(
            (view.is_first_person, view.optics.scope, view.optics.view_zoom),
            (false, None, 1.25)
        );
        assert_eq!(fixture.run(0.5, PlayerCommand::IDLE).optics.view_zoom, 1.0);
    }
}

#[test]
fn lowering_a_swaying_scope_does_not_move_the_view() {
    let mut fixture =
        CameraFixture::on(PawnFixture::empty().holding("marksman_rifle", Some("scope_8x")));
    let swayed = fixture.run(1.5, holding(&[Aim])).viewpoint.forward();
    assert!(swayed.angle_between(Vec3::NEG_Z).to_degrees() > 1.0);
    for _ in 0..60 {
        assert!(
            fixture
                .run(1.0 / 60.0, PlayerCommand::IDLE)
                .viewpoint
                .forward()
                .abs_diff_eq(swayed, 1e-6)
        );
    }
}

#[test]
fn the_death_camera_eases_at_two_after_a_yaw_that_falls_by_sixteen_a_second() {
    let mut fixture = CameraFixture::new();
    fixture.turn(40.0, -10.0);
    fixture.run(0.1, PlayerCommand::IDLE);
    fixture.bench.pawn.vitals.hurt(100.0);
    // The rule, stepped finely.
    let mut look = ViewAngles { yaw: 40.0, pitch: 80.0 };
    let mut target = ViewAngles { yaw: 40.0, pitch: 122.0 };
    for _ in 0..10 {
        let view = fixture.view();
        assert_eq!(view.mode, CameraMode::Death);
        assert_near(view.viewpoint.forward(), look.forward());
        if look.pitch > 90.0 {
            assert_near(view.viewpoint.position, Vec3::Y - look.forward() * 4.0);
        }
        assert!(view.viewpoint.position.y > 0.389);
        fixture.turn(30.0, 30.0);
        fixture.run(0.5, tapping(crate::sim::CommandButton::Perspective));
        for _ in 0..500 {
            target.yaw -= 16.0 * 0.001;
            look = look + (target - look) * (1.0 - (-2.0f32 * 0.001).exp());
        }
    }
    assert!(!fixture.bench.pawn.boom_state.is_third_person);
}

#[test]
fn a_hallucination_inverts_each_axis_a_quarter_of_the_time_until_it_ends() {
    let mut counts = [0u16; 4];
    for seed in 0..8000 {
        let mut trip = HallucinationState::default();
        trip.update(0.1, 1200, Rng::keyed(&[seed]));
        let signs = trip.look_signs();
        counts[usize::from(signs.x < 0.0) + 2 * usize::from(signs.y < 0.0)] += 1;
        trip.update(5.0, 900, Rng::keyed(&[seed, 1]));
        assert!(trip.look_signs() == signs && trip.strength() > 0.99);
        trip.update(0.1, 0, Rng::keyed(&[seed]));
        assert_eq!((trip.look_signs(), trip.strength()), (Vec2::ONE, 0.0));
    }
    // Neither, one, the other and both are 9, 3, 3 and 1 sixteenths.
    assert!(
        counts.iter().zip([4500, 1500, 1500, 500]).all(|(found, due)| found.abs_diff(due) < 120),
        "{counts:?}"
    );
}

#[test]
fn no_moves_or_blasts_among_blocks_put_the_near_plane_in_one() {
    let askew = PropInstance { yaw: 25.0, ..ledge(-9.5, 4.0) };
    let beside = |x: f32, block: PropInstance| PropInstance {
        position: block.position + Vec3::X * x,
        ..block
    };
    let blocks =
        [ledge(4.0, 5.0), beside(-4.2, ceiling(0.6, 1.25)), beside(4.2, ceiling(0.6, 0.85)), askew];
    let fixture = RefCell::new(CameraFixture::on(PawnFixture::with_blocks(&blocks)));
    let start = fixture.borrow().bench.pawn;
    let buttons = vec![Jump, Sprint, Crouch, Prone, LeanLeft, LeanRight];
    let spell = (-70.0..70.0f32, 0.0..180.0f32, prop::sample::subsequence(buttons, 0..3), 1..40u32);
    proptest!(seeded_cases(200), |(is_third in any::<bool>(), spells in prop::collection::vec(spell, 1..12))| {
        let fixture = &mut *fixture.borrow_mut();
        fixture.bench.pawn = start;
        fixture.input_look = ViewAngles::NORTH;
        fixture.bench.pawn.boom_state.is_third_person = is_third;
        for (turn, pitch, buttons, ticks) in spells {
            fixture.input_look = ViewAngles { yaw: fixture.input_look.yaw + turn, pitch };
            fixture.on_event(&GameEvent::Exploded { by: ME, at: Vec3::X * turn, radius: 1000.0, shake: 90.0 });
            for _ in 0..ticks {
                let command = walking(&buttons);
                let view = fixture.run(1.0 / 60.0, PlayerCommand { pressed: command.held, ..command }).viewpoint;
                let space = &fixture.bench.space;
                let heart = fixture.bench.pawn.motion.position + Vec3::Y * 0.4;
                // The near plane is at its widest, with a field of view of 120° and an aspect of 32:9.
                let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
                    .map(|[x, y]| view.position + view.rotation * Vec3::new(6.16 * x, 1.74 * y, -1.0) * 0.02);
                let is_clear = corners.iter().all(|corner| space.has_line_of_sight(view.position, *corner));
                prop_assert!(is_clear && heart.distance(view.position) < 3.5, "{view:?}");
            }
        }
    });
}
