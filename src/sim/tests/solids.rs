//! Single cases of what must not cross a solid, and of how a base fails.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::{Rng, yaw_rotation};
use crate::content::{Bone, PieceRole};
use crate::sim::CommandButton::{Aim, Jump, Prone, Use};
use crate::sim::building::{PieceId, PlacementError, PlacementObstacle, PlacementPose};
use crate::sim::systems::{commands, construction, items, placing, rejoining, spawning};
use crate::sim::testing::{
    ClosedBaseFixture, ME, OTHER, PLOT, PawnFixture, facing, holding, ledge, tapping, walking,
};
use crate::sim::{
    ActorSpawnKind, DamageCause, GameEvent, GameMode, PlayerCommand, PlayerFigure, Ray,
    RequestRefusal, Stance, World, ZombieKind,
};

/// Builds the hut of `with_hut`, and its two other walls.
fn closed_hut() -> World {
    let mut world = World::of(GameMode::Range, 0).with_hut();
    for x in [-2.0, 2.0] {
        world.put("wood_wall", PLOT + Vec3::X * x, 90.0).unwrap();
    }
    world
}

#[test]
fn a_piece_is_built_only_by_somebody_who_can_see_its_place_and_never_on_a_spawn() {
    let mut world = closed_hut();
    let mut validate = |kind: &str, feet: Vec3, position: Vec3| {
        world.ready(ME, kind, feet);
        construction::validate_build(&world, ME, PlacementPose { position, yaw: 0.0 }).map(drop)
    };
    let bed = PLOT + Vec3::NEG_X;
    let wall = PlacementObstacle::Thing("wood wall".to_owned());
    assert_eq!(validate("bed", PLOT + Vec3::X, bed), Ok(()));
    assert_eq!(
        validate("bed", PLOT + Vec3::NEG_X * 3.0, bed),
        Err(PlacementError::Obstructed(wall).into())
    );
    assert!(validate("bed", PLOT + Vec3::Y * 3.21, bed).is_err());
    assert!(validate("torch", PLOT, PLOT + Vec3::Y * 3.2).is_err());
    // A floor reaches 2 m from its middle, and a spawn keeps 2 m clear.
    let floors = [3.9, 4.1].map(|z| validate("wood_floor", Vec3::Z * 9.0, Vec3::new(0.0, 0.35, z)));
    assert_eq!(floors, [Err(PlacementError::NoBuildZone.into()), Ok(())]);
}

#[test]
fn a_roof_can_be_put_on_from_the_ground_outside() {
    let mut world = closed_hut();
    construction::edit_piece(&mut world, ME, PieceId(8), None).unwrap();
    world.ready(ME, "wood_roof", PLOT + Vec3::Z * 5.0);
    assert!(
        construction::validate_build(
            &world,
            ME,
            PlacementPose { position: PLOT + Vec3::Y * 3.2, yaw: 0.0 }
        )
        .is_ok()
    );
}

#[test]
fn a_door_does_not_open_through_the_wall_of_another_base() {
    let opens = |gap: f32| {
        let mut world = World::of(GameMode::Range, 0).with_hut();
        placing::teleport(&mut world, ME, PLOT + Vec3::NEG_Z).unwrap();
        let other = PLOT + Vec3::Z * (4.0 + gap);
        world.put("wood_floor", other, 0.0).unwrap();
        for x in [-2.0, 2.0] {
            world.put("wood_pillar", other + Vec3::new(x, 0.0, -2.0), 0.0).unwrap();
        }
        world.put("wood_wall", other + Vec3::NEG_Z * 2.0, 0.0).unwrap();
        construction::edit_piece(&mut world, ME, PieceId(7), None).unwrap();
        let doors = [0.0, 180.0].map(|yaw| {
            let id = world.put("wood_door", PLOT + Vec3::Z * 2.0, yaw).unwrap();
            world.act_at(ME, PLOT + Vec3::new(0.0, 1.2, 2.0), tapping(Use));
            let is_open = world.space.pieces().get(id).unwrap().is_open;
            construction::edit_piece(&mut world, ME, id, None).unwrap();
            is_open
        });
        doors.into_iter().filter(|is_open| *is_open).count()
    };
    // One way round the door swings inward. Its leaf is 1.4 m long.
    assert_eq!([0.6, 1.8].map(opens), [1, 2]);
}

#[test]
fn no_ray_finds_a_gap_in_a_closed_base() {
    for seed in 0..20 {
        let mut world = World::of(GameMode::Range, 0);
        let mut rng = Rng::keyed(&[seed]);
        let base = ClosedBaseFixture::random(&mut world, &mut rng);
        for (_, piece) in world
            .space
            .pieces()
            .iter()
            .filter(|(_, piece)| matches!(piece.role, PieceRole::Door | PieceRole::Wall))
        {
            let transform = piece.site.transform();
            for (x, y) in [-0.7, -0.695, 0.695, 0.7, 2.0]
                .into_iter()
                .flat_map(|x| [0.0, 0.01, 1.0, 2.39, 2.4, 3.18].map(|y| (x, y)))
            {
                let [from, to] =
                    [-0.3, 0.3].map(|z| transform.transform_point3(Vec3::new(x, y, z)));
                assert!(!world.space.has_line_of_sight(from, to), "{seed}: {x} {y}");
            }
        }
        let seams = base.cells.iter().flat_map(|a| base.cells.iter().map(|b| a.midpoint(*b)));
        for seam in seams.filter(|seam| base.contains(*seam + Vec3::Y)) {
            let hit = world
                .space
                .cast_ray(Ray { origin: seam + Vec3::Y * 9.0, direction: Vec3::NEG_Y }, 9.0);
            assert!((hit.unwrap().point.y - seam.y - base.height()).abs() < 0.01);
        }
    }
}

#[test]
fn a_wall_that_is_built_on_a_thing_moves_it_aside_and_not_onto_the_roof() {
    let mut world = World::of(GameMode::Range, 0).with_hut();
    placing::teleport(&mut world, ME, PLOT + Vec3::new(-1.0, 0.0, 0.5)).unwrap();
    world.arm(&["beans"]);
    items::drop_item(&mut world, ME, None).unwrap();
    world.run(2.0, PlayerCommand::IDLE);
    let edge = PLOT + Vec3::NEG_X * 2.0;
    world.put("wood_floor", PLOT + Vec3::NEG_X * 4.0, 0.0).unwrap();
    world.move_all_dropped_items(edge + Vec3::new(0.02, 0.1, 0.0));
    world.ready(ME, "wood_wall", PLOT);
    construction::begin_building(&mut world, ME, PlacementPose { position: edge, yaw: 90.0 })
        .unwrap();
    world.run(3.0, PlayerCommand::IDLE);
    let at = world.dropped_items.states(&world.space).next().unwrap().1.position - edge;
    assert!(
        world.space.pieces().count() == 12 && at.y < 0.3 && (0.1..0.7).contains(&at.x.abs()),
        "{at}"
    );
}

/// How far north the furthest part of the body is.
fn northernmost(figure: &PlayerFigure) -> f32 {
    let skeleton = figure.settled_skeleton();
    let toes = [(Bone::FootLeft, -0.115), (Bone::FootRight, 0.115)];
    let toes = toes.map(|(bone, x)| {
        (figure.transform() * skeleton.bone_transform(bone)).transform_point3(Vec3::X * x)
    });
    -toes[0].z.min(toes[1].z)
}

#[test]
fn a_prone_body_keeps_its_legs_out_of_a_wall_and_crouches_where_it_has_no_room() {
    let mut fixture = PawnFixture::with_blocks(&[ledge(0.5, 3.0)]);
    let backing = PlayerCommand { movement: Vec2::NEG_Y, ..holding(&[Prone]) };
    for command in [
        facing(180.0, 90.0, backing),
        facing(0.0, 90.0, walking(&[Prone])),
        facing(180.0, 90.0, holding(&[Prone])),
    ] {
        let pawn = *fixture.run(2.0, command);
        assert!(
            pawn.motion.stance == Stance::Prone && northernmost(&PlayerFigure::of(&pawn)) < 0.5
        );
    }
    let mut behind = ledge(0.0, 3.0);
    behind.position.z = 3.9 + 1.0;
    let mut fixture = PawnFixture::with_blocks(&[ledge(0.5, 3.0), behind]);
    let stances =
        [0.0, 90.0].map(|yaw| fixture.run(1.0, facing(yaw, 90.0, holding(&[Prone]))).motion.stance);
    assert_eq!(stances, [Stance::Crouch, Stance::Prone]);
}

#[test]
fn a_gun_comes_down_so_that_its_muzzle_stays_on_this_side_of_a_wall() {
    for gun in ["pistol", "carbine", "marksman_rifle", "machine_gun"] {
        for held in [&[][..], &[Aim], &[crate::sim::CommandButton::Crouch], &[Prone]] {
            for yaw in [0.0, 30.0, 320.0] {
                let mut fixture = PawnFixture::with_blocks(&[ledge(2.5, 3.0)]).holding(gun, None);
                let content = fixture.content.clone();
                let model = &content.models[&content.item_named(gun).unwrap().model];
                assert_eq!(fixture.run(0.5, facing(yaw, 90.0, holding(held))).aim.lowered, 0.0);
                for _ in 0..120 {
                    let figure =
                        PlayerFigure::of(fixture.run(1.0 / 60.0, facing(yaw, 90.0, walking(held))));
                    let hand = figure.transform() * figure.settled_skeleton().held_transform();
                    let muzzle = hand.transform_point3(model.point("muzzle") - model.point("grip"));
                    // A door is 0.08 m thick, and this wall is not very wide.
                    assert!(
                        muzzle.z > -2.58 || muzzle.x.abs() > 3.0,
                        "{gun} {held:?} {yaw}: {muzzle} {}",
                        figure.lowered
                    );
                }
            }
        }
    }
}

#[test]
fn a_hammer_takes_back_only_what_holds_nothing_up() {
    for seed in 0..5 {
        let mut world = World::of(GameMode::Range, 0);
        let mut rng = Rng::keyed(&[seed]);
        let base = ClosedBaseFixture::random(&mut world, &mut rng);
        let mut taken = 0;
        let mut refused = 0;
        placing::teleport(&mut world, ME, base.middle()).unwrap();
        for _ in 0..60 {
            items::change_gear(&mut world, ME, |gear, _| Ok(gear.take_all())).unwrap();
            world.arm(&["hammer"]);
            let before = world.space.pieces().count();
            let look = facing(rng.unit() * 360.0, rng.between(10.0, 170.0), PlayerCommand::IDLE);
            world.tick(PlayerCommand { look: look.look, ..tapping(Aim) });
            world.run(1.1, look);
            let returned = world.players[&ME].gear.inventory.entries().len() - 1;
            assert_eq!(before - world.space.pieces().count(), returned);
            taken += returned;
            refused += world
                .events
                .drain(..)
                .filter(|event| {
                    matches!(event, GameEvent::Refused { why: RequestRefusal::LoadBearing, .. })
                })
                .count();
        }
        assert!(taken > 1 && refused > 1, "{taken} {refused}");
    }
}

#[test]
fn a_horde_breaks_a_door_or_a_wall_and_comes_in_while_the_rest_stands() {
    for seed in 0..12 {
        let mut world = World::of(GameMode::Range, 0);
        let mut rng = Rng::keyed(&[seed]);
        let base = ClosedBaseFixture::random(&mut world, &mut rng);
        placing::teleport(&mut world, ME, base.middle()).unwrap();
        let before: Vec<_> =
            world.space.pieces().iter().map(|(id, piece)| (id, piece.role)).collect();
        let from = PLOT.with_y(0.0) + yaw_rotation(rng.unit() * 360.0) * Vec3::Z * 22.0;
        for kind in [
            ZombieKind::Walker,
            ZombieKind::Walker,
            ZombieKind::Runner,
            ZombieKind::Brute,
            ZombieKind::Brute,
        ] {
            let aside = rng.in_disc() * 3.0;
            let zombie = placing::spawn_actor(
                &mut world,
                ActorSpawnKind::Zombie(kind),
                from + Vec3::new(aside.x, 0.0, aside.y),
            );
            world.zombie_ai.send_after(zombie.unwrap(), ME);
        }
        let is_hurt = (0..120 * 60).any(|_| world.tick(PlayerCommand::IDLE).vitals.health < 100.0);
        let lost = before.iter().filter(|(id, _)| world.space.pieces().get(*id).is_none());
        let lost: Vec<PieceRole> = lost.map(|(_, role)| *role).collect();
        assert!(is_hurt && !lost.is_empty() && lost.len() <= 3, "{seed}: {is_hurt} {lost:?}");
        assert!(
            lost.iter().all(|role| matches!(
                role,
                PieceRole::Door | PieceRole::Wall | PieceRole::Furniture
            )),
            "{seed}: {lost:?}"
        );
    }
}

#[test]
fn a_horde_goes_round_to_the_door_and_brings_down_only_what_it_cannot_enter() {
    let lost = |feet: Vec3| {
        let mut world = closed_hut();
        placing::teleport(&mut world, ME, feet).unwrap();
        let roles: Vec<_> =
            world.space.pieces().iter().map(|(id, piece)| (id, piece.role)).collect();
        for x in [-2.0, 0.0, 2.0] {
            let zombie = placing::spawn_actor(
                &mut world,
                ActorSpawnKind::Zombie(ZombieKind::Brute),
                PLOT + Vec3::new(x, -0.35, -9.0),
            );
            world.zombie_ai.send_after(zombie.unwrap(), ME);
        }
        assert!((0..600 * 60).any(|_| world.tick(PlayerCommand::IDLE).vitals.health < 100.0));
        let lost = roles.into_iter().filter(|(id, _)| world.space.pieces().get(*id).is_none());
        lost.map(|(_, role)| role).collect::<Vec<_>>()
    };
    assert_eq!(lost(PLOT), [PieceRole::Door]);
    assert!(lost(PLOT + Vec3::Y * 3.21).contains(&PieceRole::Roof));
}

#[test]
fn nobody_returns_or_respawns_in_a_strangers_building_but_a_mate_does() {
    for (seed, has_a_roof, are_mates) in (0..24).map(|seed| (seed, seed % 2 == 0, seed % 3 == 0)) {
        let mut world = World::of(GameMode::Range, 0);
        let mut rng = Rng::keyed(&[seed]);
        spawning::join(&mut world, OTHER);
        if are_mates {
            world
                .groups
                .invite(&mut world.players, &world.mode_rules, ME, OTHER)
                .and_then(|()| world.groups.accept_invitation(&mut world.players, OTHER))
                .unwrap();
        }
        placing::teleport(&mut world, OTHER, PLOT).unwrap();
        rejoining::leave(&mut world, OTHER, "Birch");
        let base = ClosedBaseFixture::random(&mut world, &mut rng);
        let roofs = world
            .space
            .pieces()
            .iter()
            .filter(|(_, piece)| piece.role == PieceRole::Roof && !has_a_roof);
        for id in roofs.map(|(id, _)| id).collect::<Vec<_>>() {
            construction::edit_piece(&mut world, ME, id, None).unwrap();
        }
        spawning::join(&mut world, OTHER);
        let feet = world.players[&OTHER].pawn.motion.position;
        assert_eq!(base.contains(feet + Vec3::Y), are_mates, "{seed}");
        assert!(feet.xz().distance(PLOT.xz()) < 12.0, "{seed}: {feet}");
    }
}

#[test]
fn a_bed_or_a_spawn_that_a_stranger_has_walled_in_is_passed_over() {
    let mut world = closed_hut();
    spawning::join(&mut world, OTHER);
    world.ready(OTHER, "bed", PLOT + Vec3::new(0.5, 0.0, 0.5));
    construction::begin_building(
        &mut world,
        OTHER,
        PlacementPose { position: PLOT + Vec3::NEG_X, yaw: 0.0 },
    )
    .unwrap();
    for _ in 0..70 {
        commands::run_command(&mut world, OTHER, &PlayerCommand::IDLE);
    }
    // A world from before spawns were kept clear may have this.
    let spawn = Vec3::Y * 0.35;
    placing::teleport(&mut world, ME, Vec3::Z * 20.0).unwrap();
    world.put("stone_floor", spawn, 0.0).unwrap();
    for (x, z) in [(-2.0, -2.0), (2.0, -2.0)] {
        world.put("stone_pillar", spawn + Vec3::new(x, 0.0, z), 0.0).unwrap();
    }
    world.put("stone_roof", spawn + Vec3::Y * 3.2, 0.0).unwrap();
    world.kill(OTHER, DamageCause::Command);
    for _ in 0..200 {
        commands::run_command(&mut world, OTHER, &tapping(Jump));
    }
    let feet = world.players[&OTHER].pawn.motion.position;
    assert!(
        world.events.contains(&GameEvent::Refused { by: OTHER, why: RequestRefusal::BedEnclosed })
    );
    assert!((2.0..6.0).contains(&feet.xz().abs().max_element()), "{feet}");
}
