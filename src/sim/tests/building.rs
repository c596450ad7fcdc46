use glam::Vec3;
use proptest::prelude::*;

use crate::base::{ViewAngles, seeded_cases, yaw_rotation};
use crate::sim::building::{GhostAdjustment, PlacementError, PlacementObstacle, PlacementPose};
use crate::sim::systems::{commands, construction, items, placing, spawning};
use crate::sim::testing::{ME, OTHER, PLOT};
use crate::sim::{
    ActorSpawnKind, GameEvent, GameMode, PieceEventKind, PlayerCommand, Ray, RequestRefusal, World,
    ZombieKind,
};

const SOUTH: Vec3 = Vec3::new(70.0, 0.0, 36.0);

fn at(position: Vec3) -> PlacementPose {
    PlacementPose { position, yaw: 0.0 }
}

fn owned(world: &World) -> [usize; 2] {
    [ME, OTHER]
        .map(|id| world.players.get(&id).map_or(0, |player| player.gear.inventory.items().count()))
}

fn both_wait(world: &mut World, ticks: u32) {
    for _ in 0..ticks {
        for id in [ME, OTHER] {
            commands::run_command(world, id, &PlayerCommand::IDLE);
        }
    }
}

#[test]
fn each_reason_is_reached() {
    let thing = |name: &str| PlacementError::Obstructed(PlacementObstacle::Thing(name.into()));
    let mut range = World::of(GameMode::Range, 0).with_hut();
    placing::spawn_actor(&mut range, ActorSpawnKind::Dummy, Vec3::new(64.0, 0.0, 36.0)).unwrap();
    let mut island = World::of(GameMode::Survival, 0);
    let mut check =
        |on_the_island: bool, kind: &str, feet: Vec3, position: Vec3, reason: PlacementError| {
            let world = if on_the_island { &mut island } else { &mut range };
            let ground = if on_the_island {
                Vec3::Y * world.space.terrain_under(position).0
            } else {
                Vec3::ZERO
            };
            world.ready(ME, kind, feet.with_y(world.space.terrain_under(feet).0));
            assert_eq!(
                construction::begin_building(world, ME, at(position + ground)),
                Err(reason.into()),
                "{kind} at {position}"
            );
        };
    check(false, "wood_floor", SOUTH, Vec3::new(86.0, 1.75, 36.0), PlacementError::TooFar);
    check(false, "wood_wall", SOUTH, PLOT + Vec3::X * 20.0 / 3.0, PlacementError::Unsupported);
    check(false, "wood_roof", SOUTH, PLOT + Vec3::new(8.0, 3.2, 0.0), PlacementError::Unsupported);
    check(false, "wood_floor", SOUTH, Vec3::new(78.0, 6.1, 36.0), PlacementError::Unsupported);
    check(false, "wood_wall", SOUTH, PLOT - Vec3::Z * 2.0, PlacementError::Occupied);
    check(false, "wood_floor", SOUTH, PLOT + Vec3::X * 3.0, PlacementError::Occupied);
    check(false, "bed", SOUTH, PLOT + Vec3::new(0.5, 0.0, -0.5), thing("wood door"));
    check(
        false,
        "bed",
        PLOT + Vec3::X * 5.0,
        PLOT + Vec3::new(0.5, 0.0, -0.5),
        PlacementError::Occupied,
    );
    check(
        false,
        "wood_floor",
        SOUTH,
        SOUTH + Vec3::Y * 0.3,
        PlacementError::Obstructed(PlacementObstacle::Player(ME)),
    );
    check(false, "wood_floor", SOUTH, Vec3::new(64.0, 0.3, 36.0), thing("dummy"));
    check(
        false,
        "wood_floor",
        Vec3::new(30.0, 0.0, 9.0),
        Vec3::new(35.0, 0.3, 9.0),
        thing("supply stand"),
    );
    check(false, "wood_floor", SOUTH, Vec3::new(78.0, -0.5, 36.0), PlacementError::Buried);
    check(
        true,
        "wood_floor",
        Vec3::new(215.0, 0.0, 362.0),
        Vec3::new(215.0, 0.3, 368.0),
        PlacementError::Safezone,
    );
    check(
        true,
        "wood_floor",
        Vec3::new(-335.0, 0.0, 200.0),
        Vec3::new(-335.0, 0.3, 206.0),
        PlacementError::NoBuildZone,
    );
}

#[test]
fn a_request_from_afar_or_with_no_number_or_without_the_item_builds_nothing() {
    let mut world = World::of(GameMode::Range, 0);
    placing::teleport(&mut world, ME, SOUTH).unwrap();
    assert_eq!(
        construction::begin_building(&mut world, ME, at(PLOT)),
        Err(RequestRefusal::NoPiece)
    );
    world.ready(ME, "wood_floor", SOUTH);
    let eye = world.me().motion.eye();
    for placement in [
        at(eye + Vec3::X * 16.0),
        at(Vec3::NAN),
        at(PLOT.with_x(f32::INFINITY)),
        PlacementPose { yaw: f32::NAN, ..at(PLOT) },
    ] {
        assert_eq!(
            construction::begin_building(&mut world, ME, placement),
            Err(PlacementError::TooFar.into())
        );
    }
    construction::begin_building(&mut world, ME, at(eye + Vec3::X * 15.9)).unwrap();
    world.run(0.9, PlayerCommand::IDLE);
    items::drop_item(&mut world, ME, None).unwrap();
    world.run(1.0, PlayerCommand::IDLE);
    assert_eq!(world.space.pieces().count(), 0);
}

#[test]
fn the_sound_and_the_alert_come_at_four_fifths_of_a_second_and_the_piece_at_its_end() {
    let mut world = World::of(GameMode::Range, 0);
    world.ready(ME, "wood_floor", SOUTH);
    world.actors.clear();
    let positions = [7.0, 9.0].map(|metres| SOUTH + Vec3::X * metres);
    let zombies = positions.map(|position| {
        placing::spawn_actor(&mut world, ActorSpawnKind::Zombie(ZombieKind::Walker), position)
            .unwrap()
    });
    construction::begin_building(&mut world, ME, at(PLOT)).unwrap();
    let history: Vec<_> = (1..=70)
        .map(|tick| {
            commands::run_command(&mut world, ME, &PlayerCommand::IDLE);
            let has_sounded = world.events.iter().any(|event| {
                matches!(event, GameEvent::PieceChanged { action: PieceEventKind::Hammered, .. })
            });
            (
                tick,
                (
                    has_sounded,
                    zombies.map(|id| world.zombie_ai.is_alerted(id)),
                    world.space.pieces().count(),
                ),
            )
        })
        .collect();
    let changes: Vec<_> =
        history.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| pair[1]).collect();
    assert_eq!(changes, [(48, (true, [true, false], 0)), (60, (true, [true, false], 1))]);
    assert_eq!(owned(&world), [0, 0]);
}

#[test]
fn of_two_who_claim_one_place_on_one_tick_the_loser_keeps_the_item_and_is_told_why() {
    let mut world = World::of(GameMode::Range, 0);
    spawning::join(&mut world, OTHER);
    for id in [ME, OTHER] {
        world.ready(id, "wood_floor", SOUTH);
        construction::begin_building(&mut world, id, at(PLOT)).unwrap();
    }
    both_wait(&mut world, 60);
    assert_eq!((world.space.pieces().count(), owned(&world)), (1, [0, 1]));
    assert!(
        world
            .events
            .contains(&GameEvent::Refused { by: OTHER, why: PlacementError::Occupied.into() })
    );
    assert!(world.players[&OTHER].gear.held().is_none());
}

#[test]
fn somebody_who_steps_in_during_the_work_stops_it() {
    let mut world = World::of(GameMode::Range, 0);
    spawning::join(&mut world, OTHER);
    world.ready(ME, "wood_floor", SOUTH);
    construction::begin_building(&mut world, ME, at(PLOT)).unwrap();
    both_wait(&mut world, 59);
    placing::teleport(&mut world, OTHER, PLOT.with_y(0.0)).unwrap();
    both_wait(&mut world, 1);
    assert_eq!((world.space.pieces().count(), owned(&world)), (0, [1, 0]));
    assert!(world.events.contains(&GameEvent::Refused {
        by: ME,
        why: PlacementError::Obstructed(PlacementObstacle::Player(OTHER)).into()
    }));
}

#[test]
fn the_ghost_turns_by_its_kinds_step_and_a_free_foundation_rises_by_notches_within_a_metre() {
    let world = World::of(GameMode::Range, 0).with_hut();
    let ghost = |kind: &str, from: Vec3, to: Vec3, adjustment: GhostAdjustment| {
        let ray = Ray { origin: PLOT + from, direction: (to - from).normalize() };
        world
            .build_context()
            .propose_placement(world.content.guid(kind), ray, adjustment)
            .unwrap()
            .0
    };
    let mut forward = GhostAdjustment::default();
    let mut backward = GhostAdjustment::default();
    let mut raised = GhostAdjustment::default();
    forward.turn(false);
    backward.turn(true);
    let roof = Vec3::new(0.0, 5.0, 1.5);
    for (kind, from, to, step) in [
        ("wood_floor", Vec3::new(9.0, 1.4, 5.0), Vec3::new(9.0, -0.35, 0.0), 90.0),
        ("wood_stairs", roof, Vec3::new(0.0, 3.2, -1.0), 90.0),
        ("wood_wall", Vec3::Y, Vec3::new(2.0, 1.0, 0.0), 180.0),
        ("wood_pillar", roof, Vec3::new(1.8, 3.2, -1.8), 30.0),
    ] {
        let [still, ahead, back] = [GhostAdjustment::default(), forward, backward]
            .map(|adjustment| ghost(kind, from, to, adjustment).yaw);
        assert_eq!(
            [ahead - still, still - back].map(|turn| turn.rem_euclid(360.0).round()),
            [step; 2],
            "{kind}"
        );
    }
    let height = |adjustment: GhostAdjustment| {
        ghost("wood_floor", Vec3::new(19.0, 1.4, 5.0), Vec3::new(19.0, -0.35, 0.0), adjustment)
            .position
            .y
    };
    for (notches, metres) in [(3, 0.15), (100, 1.0), (-100, -1.0)] {
        raised.raise(notches);
        assert!((height(raised) - height(GhostAdjustment::default()) - metres).abs() < 1e-5);
    }
}

#[test]
fn stairs_descend_from_a_foundations_edge_and_a_player_walks_up_them() {
    let mut world = World::of(GameMode::Range, 0);
    world.put("stone_floor", PLOT.with_y(3.0), 0.0).unwrap();
    let foot = PLOT.with_y(-0.2) + Vec3::Z * 4.0;
    assert_eq!(world.put("stone_stairs", foot, 90.0), Err(PlacementError::Unsupported));
    world.put("stone_stairs", foot, 0.0).unwrap();
    placing::teleport(&mut world, ME, SOUTH + Vec3::Z).unwrap();
    let feet = world.run(1.9, crate::sim::testing::walking(&[])).motion.position;
    assert!((feet.y - 3.0).abs() < 0.02 && feet.z < 32.0, "{feet}");
}

proptest! {
    #![proptest_config(seeded_cases(24))]

    #[test]
    fn building_never_moves_a_player_or_leaves_one_inside_a_solid(
        tries in prop::collection::vec((0..8usize, 0.0..360.0f32, 40.0..170.0f32, 0.0..360.0f32, 0.0..2.6f32), 40),
    ) {
        const KINDS: [&str; 8] = ["floor", "pillar", "wall", "doorway", "roof", "stairs", "rampart", "door"];
        let mut world = World::of(GameMode::Range, 0).with_hut();
        spawning::join(&mut world, OTHER);
        for (kind, yaw, pitch, bearing, metres) in tries {
            let kind = format!("wood_{}", KINDS[kind]);
            world.ready(ME, &kind, PLOT - Vec3::X);
            placing::teleport(&mut world, OTHER, PLOT + yaw_rotation(bearing) * Vec3::NEG_Z * metres).ok();
            both_wait(&mut world, 40);
            let ray = Ray { origin: world.me().motion.eye(), direction: ViewAngles { yaw, pitch }.forward() };
            let (placement, _) = world.build_context().propose_placement(world.content.guid(&kind), ray, GhostAdjustment::default()).unwrap();
            let feet = |world: &World| [ME, OTHER].map(|id| world.players[&id].pawn.motion.position);
            let before = feet(&world);
            if construction::begin_building(&mut world, ME, placement).is_ok() {
                both_wait(&mut world, 65);
                prop_assert!(before.iter().zip(feet(&world)).all(|(a, b)| a.distance(b) < 0.02 && world.space.body_fits(b, 2.0)), "{kind}");
            }
        }
    }
}
