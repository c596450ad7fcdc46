use std::cell::RefCell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;

use crate::base::{seeded_cases, yaw_rotation};
use crate::content::map::PropInstance;
use crate::sim::CommandButton::{Crouch, Jump, LeanLeft, LeanRight, Prone, Sprint, Use};
use crate::sim::systems::{commands, placing, spawning};
use crate::sim::testing::{ME, PawnFixture, ceiling, facing, ledge, tapping, walking};
use crate::sim::{CollisionSpace, CommandButton, GameMode, Pawn, PlayerCommand, World};

/// A crate at four times its size is this many metres wide.
const WALL: f32 = 3.12;

/// Fifty blocks in a row along `bearing`, whose left faces make one wall through `start`.
fn joined(start: Vec3, bearing: f32, height: f32) -> Vec<PropInstance> {
    let offset = |index: u8| Vec3::new(WALL / 2.0, height - 3.16, -WALL * f32::from(index));
    let block = |index| PropInstance {
        position: start + yaw_rotation(bearing) * offset(index),
        yaw: bearing,
        scale: 4.0,
        tint: 0.0,
    };
    (0..50).map(block).collect()
}

#[test]
fn sliding_along_fifty_joined_walls_never_stalls_at_any_angle() {
    for (start, bearing) in [(Vec3::ZERO, 0.0), (Vec3::new(11.3, 0.0, -230.7), 27.0)] {
        let mut fixture = PawnFixture::with_blocks(&joined(start, bearing, 3.0));
        let along = yaw_rotation(bearing) * Vec3::NEG_Z;
        for (angle, buttons) in
            (5..=85u8).step_by(5).flat_map(|angle| [(angle, &[][..]), (angle, &[Crouch])])
        {
            let command = facing(bearing + f32::from(angle), 90.0, walking(buttons));
            fixture
                .pawn
                .motion
                .teleport(start + yaw_rotation(bearing) * Vec3::NEG_X * 0.41, &fixture.space);
            let mut feet = fixture.run(1.0, command).motion.position;
            let expected =
                fixture.pawn.motion.stance.speed() * f32::from(angle).to_radians().cos() / 60.0;
            while (feet - start).dot(along) < 49.0 * WALL {
                fixture.tick(command);
                let before = std::mem::replace(&mut feet, fixture.pawn.motion.position);
                let share = (feet - before).dot(along) / expected;
                assert!(share > 0.9 && feet.y == 0.0, "{angle}° {buttons:?} at {feet}: {share}");
            }
        }
    }
}

#[test]
fn seams_in_a_floor_never_snag() {
    for bearing in [0.0, 27.0] {
        let start = Vec3::new(11.3, 0.0, -130.7);
        let mut fixture = PawnFixture::with_blocks(&joined(start, bearing, 2.0));
        for buttons in [&[][..], &[Sprint], &[Crouch], &[Prone]] {
            let command = facing(bearing, 90.0, walking(buttons));
            fixture.pawn.motion.teleport(
                start + yaw_rotation(bearing) * Vec3::new(1.5, 2.005, 0.0),
                &fixture.space,
            );
            fixture.run(1.0, command);
            for _ in 0..1100 {
                let motion = fixture.run(1.0 / 60.0, command).motion;
                let is_smooth = motion.velocity.length() > 0.95 * motion.stance.speed();
                assert!(
                    is_smooth && motion.on_ground() && (motion.position.y - 2.0).abs() < 0.012,
                    "{motion:?}"
                );
            }
        }
    }
}

#[test]
fn stairs_never_snag_going_up_or_down_straight_or_askew() {
    for (rise, run) in [(0.18, 0.28), (0.25, 0.25), (0.39, 0.6)] {
        let steps: Vec<PropInstance> =
            (1..=12u8).map(f32::from).map(|step| ledge(1.0 + step * run, step * rise)).collect();
        let mut fixture = PawnFixture::with_blocks(&steps);
        for (yaw, buttons) in [0.0, 15.0]
            .into_iter()
            .flat_map(|yaw| [(yaw, &[][..]), (yaw, &[Sprint]), (yaw, &[Crouch])])
        {
            fixture.pawn =
                Pawn::new(ME, fixture.space.layout.map.spawns[0], fixture.step_context());
            fixture.pawn.motion.teleport(Vec3::new(-2.0, 0.0, 2.0), &fixture.space);
            for (yaw, end) in [(yaw, -2.5 - 12.0 * run), (yaw + 180.0, 0.0)] {
                let command = facing(yaw, 90.0, walking(buttons));
                let ahead = yaw_rotation(yaw) * Vec3::NEG_Z;
                fixture.run(0.3, command);
                while (end - fixture.pawn.motion.position.z) * ahead.z > 0.0 {
                    let motion = fixture.run(1.0 / 60.0, command).motion;
                    let pace = motion.velocity.dot(ahead) / motion.stance.speed();
                    assert!(pace > 0.7 && motion.on_ground(), "{rise} {yaw} {pace}: {motion:?}");
                }
            }
        }
    }
}

#[test]
fn a_wall_is_never_ground() {
    let mut fixture = PawnFixture::with_blocks(&[ledge(0.5, 7.0)]);
    let jumping = PlayerCommand { movement: Vec2::Y, ..tapping(Jump) };
    for _ in 0..300 {
        let motion = fixture.run(1.0 / 60.0, jumping).motion;
        assert!(
            motion.position.y < 1.11 && motion.on_ground() == (motion.position.y == 0.0),
            "{motion:?}"
        );
    }
    fixture.pawn.motion.teleport(Vec3::new(0.0, 4.0, -0.09), &fixture.space);
    // A free fall of 4 m takes 0.57 s.
    assert_eq!(fixture.run(0.6, jumping).motion.position.y, 0.0);
}

/// Each move has a yaw, a pitch, a button and a length in ticks.
fn moves() -> impl Strategy<Value = Vec<(f32, f32, CommandButton, u32)>> {
    let buttons = vec![Use, Jump, Jump, Sprint, Crouch, Prone, LeanLeft, LeanRight];
    prop::collection::vec(
        (0.0..360.0f32, 40.0..150.0f32, prop::sample::select(buttons), 1..50u32),
        1..16,
    )
}

fn commands(moves: Vec<(f32, f32, CommandButton, u32)>) -> impl Iterator<Item = PlayerCommand> {
    moves.into_iter().flat_map(|(yaw, pitch, button, ticks)| {
        (0..ticks).map(move |_| {
            facing(yaw, pitch, PlayerCommand { movement: Vec2::Y, ..tapping(button) })
        })
    })
}

fn is_in_the_open(Pawn { motion, .. }: &Pawn, space: &CollisionSpace) -> bool {
    space.body_fits(motion.position, motion.stance.capsule_height())
        && motion.position.y >= space.layout.terrain.height(motion.position.xz())
        && space.has_line_of_sight(motion.position + Vec3::Y * 0.3, motion.eye())
}

#[test]
fn no_series_of_moves_among_blocks_ends_inside_one() {
    let askew = PropInstance { yaw: 25.0, ..ledge(-9.5, 1.0) };
    let fixture =
        PawnFixture::with_blocks(&[ledge(1.0, 0.3), ledge(2.5, 0.9), ceiling(3.0, 2.3), askew]);
    let start = fixture.pawn;
    let fixture = RefCell::new(fixture);
    proptest!(seeded_cases(128), |(moves in moves())| {
        let fixture = &mut *fixture.borrow_mut();
        fixture.pawn = start;
        for command in commands(moves) {
            fixture.tick(command);
            prop_assert!(is_in_the_open(&fixture.pawn, &fixture.space), "{:?}", fixture.pawn.motion);
        }
    });
}

#[test]
fn no_series_of_moves_on_either_map_ends_inside_a_solid_or_under_the_terrain() {
    for mode in [GameMode::Range, GameMode::Survival] {
        let world = World::of(mode, 0);
        let layout = &world.space.layout;
        let ladders =
            layout.attachments.ladders.iter().flat_map(|ladder| [ladder.foot, ladder.top]);
        let mut course = Vec::new();
        if mode == GameMode::Range {
            course.extend((17..92u8).step_by(3).map(|z| Vec3::new(14.0, 0.0, z.into())));
        }
        let cliffs = layout.terrain.heights.iter().zip(0..).filter_map(|(_, index): (_, u32)| {
            let node = layout.terrain.node(
                [index / (layout.terrain.cells + 1), index % (layout.terrain.cells + 1)].into(),
            );
            (world.space.terrain_under(node).1.y < 0.6).then_some(node)
        });
        let starts: Vec<Vec3> = ladders
            .chain(course)
            .chain(layout.loot.iter().map(|point| point.at))
            .chain(cliffs.step_by(4).take(40))
            .collect();
        let world = RefCell::new(world);
        proptest!(seeded_cases(400), |(start in prop::sample::select(starts), moves in moves())| {
            let world = &mut *world.borrow_mut();
            spawning::join(world, ME);
            prop_assume!(placing::teleport(world, ME, start).is_ok());
            for command in commands(moves) {
                commands::run_command(world, ME, &command);
                prop_assert!(is_in_the_open(world.me(), &world.space), "{:?}", world.me().motion);
            }
        });
    }
}
