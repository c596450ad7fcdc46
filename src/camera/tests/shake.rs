use std::f32::consts::E;

use glam::{Quat, Vec3};

use super::super::CameraViewpoint;
use super::{CameraFixture, assert_near};
use crate::base::ViewAngles;
use crate::camera::shake::{CameraShake, ShakeReceiver, ShakeSource};
use crate::settings::{CameraSettings, FlinchMode, Settings};
use crate::sim::testing::{ME, OTHER};
use crate::sim::{DamageCause, DamageInfo, GameEvent, PlayerCommand, SkillMastery};

fn settings() -> CameraSettings {
    Settings::default().camera
}

fn receiver(settings: &CameraSettings, yaw: f32, toughness: SkillMastery) -> ShakeReceiver<'_> {
    let view = CameraViewpoint {
        position: Vec3::ZERO,
        rotation: ViewAngles { yaw, pitch: 90.0 }.rotation(),
        fov: 90.0,
    };
    ShakeReceiver { view, toughness, settings }
}

fn hit(amount: f32, direction: Vec3) -> DamageInfo {
    DamageInfo { amount, cause: DamageCause::Command, direction }
}

/// Returns the rotation in degrees about the camera's right, up and back axes.
fn degrees(rotation: Quat) -> Vec3 {
    rotation.to_scaled_axis().map(f32::to_degrees)
}

fn flinched(damage: DamageInfo, receiver: ShakeReceiver) -> CameraShake {
    let mut shake = CameraShake::default();
    shake.add_flinch(damage, receiver);
    shake
}

/// Applies a blast of 20° and 10 m, `distance` to the north.
fn shaken(distance: f32, receiver: ShakeReceiver) -> CameraShake {
    let mut shake = CameraShake::default();
    shake.add_blast(
        ShakeSource { position: Vec3::NEG_Z * distance, radius: 10.0, degrees: 20.0 },
        receiver,
    );
    shake
}

#[test]
fn a_flinch_is_half_a_degree_for_each_damage_up_to_25_about_up_cross_the_hit() {
    for (amount, direction, yaw, toughness, expected) in [
        (10.0, Vec3::Z, 0.0, SkillMastery::NONE, Vec3::X * 5.0),
        (90.0, Vec3::Z, 0.0, SkillMastery::NONE, Vec3::X * 12.5),
        (90.0, Vec3::Z, 0.0, SkillMastery::FULL, Vec3::X * 3.125),
        (10.0, Vec3::new(0.6, 0.8, 0.0), 0.0, SkillMastery::NONE, Vec3::NEG_Z * 5.0),
        (10.0, Vec3::X, 90.0, SkillMastery::NONE, Vec3::NEG_X * 5.0),
        (10.0, Vec3::Y, 90.0, SkillMastery::NONE, Vec3::NEG_X * 5.0),
    ] {
        let shake = flinched(hit(amount, direction), receiver(&settings(), yaw, toughness));
        assert_near(degrees(shake.rotation()), expected);
    }
}

#[test]
fn the_modes_keep_all_of_a_flinch_its_roll_or_none_and_the_intensity_scales_it() {
    for (flinch, flinch_intensity, expected) in [
        (FlinchMode::Directional, 0.5, Vec3::new(4.0, 0.0, -3.0)),
        (FlinchMode::RollOnly, 1.0, Vec3::NEG_Z * 6.0),
        (FlinchMode::Off, 1.0, Vec3::ZERO),
        (FlinchMode::Directional, 0.0, Vec3::ZERO),
    ] {
        let settings = CameraSettings { flinch, flinch_intensity, ..settings() };
        let shake = flinched(
            hit(20.0, Vec3::new(0.6, 0.0, 0.8)),
            receiver(&settings, 0.0, SkillMastery::NONE),
        );
        assert_near(degrees(shake.rotation()), expected);
    }
}

#[test]
fn a_flinch_eases_back_at_four_and_a_new_hit_adds_to_what_is_left() {
    let mut fixture = CameraFixture::new();
    let hurt = |by| GameEvent::Hurt { by, damage: hit(20.0, Vec3::Z) };
    assert_eq!(fixture.on_event(&hurt(OTHER)).viewpoint.rotation, Quat::IDENTITY);
    fixture.on_event(&hurt(ME));
    assert_near(
        degrees(fixture.run(0.25, PlayerCommand::IDLE).viewpoint.rotation),
        Vec3::X * 10.0 / E,
    );
    let view = fixture.on_event(&hurt(ME));
    assert_near(degrees(view.viewpoint.rotation), Vec3::X * (10.0 + 10.0 / E));
    assert_eq!(view.look, ViewAngles::NORTH);
}

#[test]
fn a_blast_displaces_the_spring_by_one_less_the_square_of_the_way_to_its_edge() {
    for (distance, toughness, shake_intensity, expected) in [
        (5.0, SkillMastery::NONE, 1.0, 15.0),
        (9.0, SkillMastery::NONE, 1.0, 3.8),
        (5.0, SkillMastery::FULL, 1.0, 7.5),
        (5.0, SkillMastery::NONE, 0.2, 3.0),
        (5.0, SkillMastery::NONE, 0.0, 0.0),
        (10.5, SkillMastery::NONE, 1.0, 0.0),
    ] {
        let shake = shaken(
            distance,
            receiver(&CameraSettings { shake_intensity, ..settings() }, 0.0, toughness),
        );
        assert_near(shake.spring.displacement, Vec3::X * expected);
    }
}

#[test]
fn the_spring_and_what_is_shown_match_the_exact_damped_oscillator_at_any_frame_rate() {
    // x″ = −75x − 6x′ and s′ = 6(x − s), from x = 15 at rest and s = 0.
    let omega = (75.0f32 - 9.0).sqrt();
    let exact = |t: f32| {
        let (sin, cos) = (omega * t).sin_cos();
        let decay = (-3.0 * t).exp();
        let a = 15.0;
        let b = 15.0 * 3.0 / omega;
        let p = 6.0 * (3.0 * a - omega * b) / 75.0;
        let q = 6.0 * (3.0 * b + omega * a) / 75.0;
        (decay * (a * cos + b * sin), decay * (p * cos + q * sin) - p * (-6.0 * t).exp())
    };
    for fps in [2u8, 30, 60, 144, 240] {
        let mut shake = shaken(5.0, receiver(&settings(), 0.0, SkillMastery::NONE));
        for frame in 1..=3 * u16::from(fps) {
            shake.update(1.0 / f32::from(fps));
            let (spring, shown) = exact(f32::from(frame) / f32::from(fps));
            assert_near(shake.spring.displacement, Vec3::X * spring);
            assert_near(degrees(shake.rotation()), Vec3::X * shown);
        }
    }
}

#[test]
fn settling_times_agree_within_two_percent_from_30_to_240_fps() {
    let settings = settings();
    let still = 0.1;
    let receiver = receiver(&settings, 0.0, SkillMastery::NONE);
    // This finds when it last came within a tenth of a degree, interpolating between two frames.
    let settling = |mut shake: CameraShake, fps: f32| {
        let sizes: Vec<f32> = std::iter::repeat_with(|| {
            shake.update(1.0 / fps);
            degrees(shake.rotation()).length()
        })
        .take(5 * fps as usize)
        .collect();
        let last = sizes.iter().rposition(|size| *size > still).unwrap();
        (last as f32 + 1.0 + (sizes[last] - still) / (sizes[last] - sizes[last + 1])) / fps
    };
    for fps in [30.0, 60.0, 144.0, 240.0] {
        let flinch = settling(flinched(hit(25.0, Vec3::Z), receiver), fps);
        assert!((flinch / (125f32.ln() / 4.0) - 1.0).abs() < 0.02, "{fps}: {flinch}");
        let shake = settling(shaken(5.0, receiver), fps) / settling(shaken(5.0, receiver), 1000.0);
        assert!((shake - 1.0).abs() < 0.02, "{fps}: {shake}");
    }
}

#[test]
fn what_is_not_finite_a_heap_of_blasts_and_a_ten_second_frame_leave_a_working_camera() {
    let settings = settings();
    let receiver = receiver(&settings, 0.0, SkillMastery::NONE);
    let mut shake = CameraShake::default();
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, f32::MAX] {
        shake.add_flinch(hit(number, Vec3::splat(number)), receiver);
        for (at, radius, degrees) in [(number, 9.0, 9.0), (1.0, number, 9.0), (1.0, 9.0, number)] {
            shake.add_blast(ShakeSource { position: Vec3::X * at, radius, degrees }, receiver);
        }
        shake.update(0.1);
        assert!(shake.rotation().is_normalized(), "{number}");
    }
    shake.update(10.0);
    assert_eq!(shake.rotation(), Quat::IDENTITY);
    shake.add_flinch(hit(10.0, Vec3::Z), receiver);
    assert_near(degrees(shake.rotation()), Vec3::X * 5.0);
}
