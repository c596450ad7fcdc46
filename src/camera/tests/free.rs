use std::f32::consts::E;

use glam::Vec3;
use proptest::prelude::*;
use strum::VariantArray;

use super::super::CameraTool::{Fly, Focus, Lock, Smooth, Stats, Track};
use super::super::{CameraMode, CameraPose, CameraTool};
use super::{CameraFixture, assert_near};
use crate::base::{ViewAngles, ViewDelta, seeded_cases};
use crate::sim::CommandButton::{Aim, Crouch, Fire, Jump, Perspective};
use crate::sim::testing::{ME, PawnFixture, holding, tapping, walking};
use crate::sim::{GameEvent, Permission, PermissionSet, PlayerCommand, Stance};

const PIVOT: Vec3 = Vec3::new(0.0, 1.05, 0.0);

fn with(tools: &[CameraTool]) -> CameraFixture {
    let mut fixture = CameraFixture::new();
    for tool in tools.iter() {
        fixture.toggle(*tool);
    }
    fixture
}

#[test]
fn flying_covers_sixteen_metres_a_second_and_leaves_the_body_as_it_is() {
    let mut fixture = CameraFixture::on(PawnFixture::empty().holding("carbine", None));
    let start = fixture.run(3.0, holding(&[Crouch])).viewpoint.position;
    fixture.toggle(Fly);
    fixture.turn(90.0, 0.0);
    assert_near(fixture.run(1.0, walking(&[])).viewpoint.position, start + Vec3::X * 16.0);
    let view = fixture
        .run(0.5, PlayerCommand { pressed: tapping(Jump).pressed, ..holding(&[Jump, Fire]) });
    assert_near(view.viewpoint.position, start + Vec3::new(16.0, 8.0, 0.0));
    assert!(view.mode == CameraMode::Free && view.shows_body && view.viewpoint.fov < 70.0);
    let pawn = fixture.bench.pawn;
    assert_eq!((pawn.motion.position, pawn.motion.stance), (Vec3::ZERO, Stance::Crouch));
    assert_eq!((pawn.look(), pawn.shots_fired), (ViewAngles::NORTH, 0));
}

#[test]
fn its_field_of_view_is_its_own_and_starts_at_the_base() {
    let mut fixture = CameraFixture::new();
    fixture.settings.camera.fov = 70.0;
    fixture.toggle(Fly);
    assert_eq!(fixture.view().viewpoint.fov, 70.0);
    assert!(fixture.run(3.0, holding(&[Aim])).viewpoint.fov > 100.0);
    fixture.toggle(Fly);
    assert!((fixture.view().viewpoint.fov - 70.0).abs() < 1e-3);
}

#[test]
fn the_orbit_answers_the_mouse_exactly_as_looking_does() {
    let mut looking = with(&[]);
    let mut orbiting = with(&[Lock]);
    for fixture in [&mut looking, &mut orbiting] {
        fixture.settings.input.invert_look = true;
    }
    for (right, down) in [(30.0, 10.0), (-400.0, -55.0), (0.25, 20.0)] {
        let turned = |fixture: &mut CameraFixture| fixture.turn(right, down).viewpoint.forward();
        assert_near(turned(&mut orbiting), turned(&mut looking));
    }
}

#[test]
fn tracking_is_carried_by_the_body_points_anywhere_and_turns_smoothing_on() {
    let mut fixture = with(&[Track]);
    let start = fixture.turn(90.0, 0.0).viewpoint.position;
    assert!(fixture.director.tools().has(Smooth));
    fixture.run(3.0, PlayerCommand::IDLE);
    fixture.run(2.0, walking(&[]));
    let view = fixture.run(4.0, PlayerCommand::IDLE).viewpoint;
    let pawn = fixture.bench.pawn;
    assert_near(view.position, start + pawn.motion.position);
    assert_near(view.forward(), Vec3::X);
    // The body walked away from the camera, and turned that way.
    assert!(pawn.motion.position.normalize().x > 0.999 && (pawn.look().yaw - 90.0).abs() < 0.01);
}

#[test]
fn a_locked_camera_turns_about_where_the_pivot_was() {
    let mut fixture = with(&[Track, Smooth, Lock]);
    let start = fixture.view().viewpoint.position;
    assert_eq!(fixture.run(2.0, walking(&[])).viewpoint.position, start);
    let arm = start - PIVOT;
    assert_near(
        fixture.turn(90.0, 0.0).viewpoint.position,
        PIVOT + Vec3::new(-arm.z, arm.y, arm.x),
    );
}

#[test]
fn a_focused_camera_stays_put_and_keeps_looking_at_the_player_who_has_the_mouse() {
    let mut fixture = with(&[Lock, Focus]);
    let start = fixture.turn(90.0, 0.0).viewpoint.position;
    let view = fixture.run(2.0, walking(&[])).viewpoint;
    let feet = fixture.bench.pawn.motion.position;
    assert!(view.position == start && feet.x > 8.0);
    assert_near(view.forward(), (feet + PIVOT - start).normalize());
}

#[test]
fn smoothing_eases_at_four() {
    let mut fixture = with(&[Fly, Smooth]);
    fixture.turn(40.0, 0.0);
    let forward = fixture.run(0.25, PlayerCommand::IDLE).viewpoint.forward();
    assert_near(forward, ViewAngles { yaw: 40.0 - 40.0 / E, pitch: 90.0 }.forward());
    fixture.run(1.0, walking(&[]));
    let [a, b, c] = [0.0, 0.25, 9.0]
        .map(|seconds| fixture.run(seconds, PlayerCommand::IDLE).viewpoint.position);
    assert_near(c - b, (c - a) / E);
}

fn orders(tools: &[CameraTool]) -> Vec<Vec<CameraTool>> {
    let starting_with = |first: &CameraTool| {
        let rest: Vec<CameraTool> = tools.iter().copied().filter(|tool| tool != first).collect();
        orders(&rest).into_iter().map(|order| [&[*first], &order[..]].concat()).collect::<Vec<_>>()
    };
    if tools.is_empty() { vec![vec![]] } else { tools.iter().flat_map(starting_with).collect() }
}

#[test]
fn every_order_of_toggles_on_and_then_off_returns_to_the_normal_view() {
    let orders = orders(&[Fly, Track, Lock, Focus, Smooth]);
    let mut fixture = CameraFixture::new().in_third_person();
    let normal = fixture.view().viewpoint;
    for (on, off) in orders.iter().flat_map(|on| orders.iter().map(move |off| (on, off))) {
        for &tool in on.iter().chain(off) {
            fixture.toggle(tool);
            if fixture.director.tools().captures_look_input() {
                fixture.turn(7.0, 3.0);
            }
        }
        let view = fixture.view();
        assert_eq!(view.mode, CameraMode::Third, "{on:?} {off:?}");
        assert_eq!(
            (view.viewpoint.position, view.viewpoint.rotation),
            (normal.position, normal.rotation)
        );
    }
}

#[test]
fn losing_a_permission_ends_just_its_own_tools_from_any_state() {
    let mut fixture = CameraFixture::new();
    for state in 0..1u8 << CameraTool::VARIANTS.len() {
        for lost in [Permission::FreeCamera, Permission::SpectatorStats, Permission::Workzone] {
            fixture.director = Default::default();
            fixture.permissions = PermissionSet::ALL;
            for (_, tool) in
                (0..).zip(CameraTool::VARIANTS).filter(|(bit, _)| state >> bit & 1 == 1)
            {
                fixture.toggle(*tool);
            }
            let kept: Vec<CameraTool> =
                fixture.director.tools().iter().filter(|tool| tool.permission() != lost).collect();
            fixture.permissions.set(lost, false);
            let view = fixture.run(1.0 / 60.0, PlayerCommand::IDLE);
            assert_eq!(view.tools.iter().collect::<Vec<_>>(), kept);
            assert_eq!(view.mode == CameraMode::Free, view.tools.detaches_camera());
        }
    }
    fixture.permissions = PermissionSet::default();
    assert!([Fly, Stats].iter().all(|tool| {
        fixture.with_director(|camera, subject, _| camera.set_tool(*tool, true, subject)).is_err()
    }));
}

#[test]
fn the_switch_and_the_rule_each_lead_from_the_free_camera_to_first_person() {
    for mut fixture in [CameraFixture::new(), CameraFixture::new().in_third_person()] {
        fixture.toggle(Fly);
        assert_eq!(fixture.run(1.0 / 60.0, tapping(Perspective)).mode, CameraMode::First);
    }
    let forced = GameEvent::ChangedPerspective { by: ME, is_third_person: false };
    assert_eq!(with(&[Lock, Focus]).on_event(&forced).mode, CameraMode::First);
}

#[test]
fn a_pose_has_pitch_zero_when_level_and_junk_is_refused() {
    let pose = CameraPose {
        position: Vec3::new(1.5, -2.0, 300.25),
        look: ViewAngles { yaw: 270.0, pitch: 100.0 },
    };
    assert_eq!(pose.to_string(), "[1.5, -2, 300.25]:10,270");
    for text in ["[1.5, -2, 300.25]:10,270", " [1.5,-2e0,+300.25] : 10.0 , -90\r\n"] {
        assert_eq!(text.parse::<CameraPose>().unwrap(), pose);
    }
    let junk = [
        "",
        ":",
        "hello",
        "[1,2]:3,4",
        "[1,2,3,4]:5,6",
        "[1,2,3]:4",
        "[1,2,3]:4,5,6",
        "[1,2,3]:4,5:6",
        "1,2,3:4,5",
    ];
    let not_finite =
        ["[NaN,2,3]:4,5", "[1,inf,3]:4,5", "[1,2,3]:nan,5", "[1,2,3]:4,1e99", "[1e30,2,3]:4,5"];
    for text in junk.iter().chain(&not_finite) {
        assert!(text.parse::<CameraPose>().is_err(), "{text}");
    }
}

#[test]
fn look_input_that_is_not_finite_resets_the_orbit_and_a_long_frame_flies_on() {
    let mut fixture = with(&[Lock, Fly, Smooth]);
    fixture.turn(50.0, 20.0);
    fixture.with_director(|director, subject, _| {
        director.apply_look_input(ViewDelta::new(f32::NAN, f32::INFINITY), subject)
    });
    let start = fixture.run(1.0 / 60.0, walking(&[])).viewpoint.position;
    fixture.with_director(|director, subject, now| director.update(now + 10.0, subject));
    let view = fixture.view().viewpoint;
    assert_near(view.forward(), Vec3::NEG_Z);
    assert!(view.position.distance(start + Vec3::NEG_Z * 160.0) < 0.5, "{view:?}");
}

proptest! {
    #![proptest_config(seeded_cases(512))]

    #[test]
    fn any_text_is_refused_or_is_a_finite_pose(text in r"\[?(-?[0-9.e]{1,4}|nan|é),[0-9 ]{1,3},[0-9]\]?:[-0-9e]{1,4},[0-9e]{1,4}") {
        if let Ok(pose) = text.parse::<CameraPose>() {
            prop_assert!(pose.position.is_finite() && pose.look.rotation().is_normalized());
        }
    }
}
