//! The placement ghost, the workzone, and how built pieces reach clients.

use std::collections::BTreeSet;

use glam::Vec3;

use super::{BAD, CLEAN, PERFECT, TestGame};
use crate::base::{PlayerId, Rng, ViewAngles, yaw_rotation};
use crate::client::Client;
use crate::net::PlayerRequest;
use crate::server::PlayerRole;
use crate::sim::building::{BuildAimRay, BuildingPiece, PieceId, PieceLayer, PlacementPose};
use crate::sim::systems::{construction, persistence, placing};
use crate::sim::testing::{PLOT, tapping};
use crate::sim::{
    CollisionSpace, CommandButton, GameMode, PieceEventKind, PlayerCommand, Ray, RequestRefusal,
    World,
};

fn pointer(client: &Client, look: ViewAngles, in_workzone: bool) -> BuildAimRay {
    BuildAimRay {
        ray: Ray { origin: client.pawn().motion.eye(), direction: look.forward() },
        in_workzone,
    }
}

/// A guest is not told who owns what.
fn are_alike(one: &CollisionSpace, other: &CollisionSpace) -> bool {
    let unowned = |(id, piece): (PieceId, &BuildingPiece)| {
        (id, BuildingPiece { owner: PlayerId::NOBODY, ..*piece })
    };
    one.pieces().iter().map(unowned).eq(other.pieces().iter().map(unowned))
}

#[test]
fn the_ghost_agrees_with_the_server_wherever_it_points_at_a_growing_base() {
    const KINDS: [&str; 9] = [
        "wood_floor",
        "wood_pillar",
        "stone_wall",
        "wood_doorway",
        "wood_door",
        "metal_roof",
        "wood_stairs",
        "wood_post",
        "bed",
    ];
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT), (PlayerRole::Admin, PERFECT)]);
    let mut rng = Rng::keyed(&[10]);
    game.admin(0, "give large_backpack;teleport 70 0 36");
    game.run_gameplay(0, "wear large_backpack");
    game.admin(0, &KINDS.map(|kind| format!("give {kind} 20")).join(";"));
    game.admin(1, "teleport 74 0 38");
    let mut verdicts = BTreeSet::new();
    for step in 0..700 {
        if game
            .request(
                0,
                PlayerRequest::Equip(Some(game.maps.content.guid(KINDS[step % KINDS.len()]))),
            )
            .0
            .is_err()
        {
            continue;
        }
        let feet = PLOT + rng.in_cube().with_y(0.0) * 7.0;
        placing::teleport(&mut game.server.world, PlayerId(1), feet).ok();
        game.run(0.4);
        let look = ViewAngles { yaw: rng.unit() * 360.0, pitch: rng.between(70.0, 135.0) };
        let ghost = game.clients[0].ghost(pointer(&game.clients[0], look, false)).unwrap();
        assert_eq!(
            game.request(0, PlayerRequest::Build(ghost.plan)).0,
            ghost.verdict.clone().map_err(RequestRefusal::from),
            "{ghost:?}"
        );
        game.run(f32::from(ghost.verdict.is_ok()));
        verdicts.insert(ghost.verdict.as_ref().map_or_else(<&str>::from, |()| "green"));
    }
    assert!(verdicts.len() >= 5 && game.server.world.space.pieces().count() > 60, "{verdicts:?}");
}

#[test]
fn a_ring_of_floors_closes_exactly_on_a_client_and_after_reloading() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, BAD)]);
    let side = |turn: u8| {
        (0..6u8).map(move |_| yaw_rotation(37.3 + f32::from(turn) * 90.0) * Vec3::NEG_Z * 4.0)
    };
    let mut at = Vec3::new(58.123, 0.35, 36.456);
    for step in (0..4).flat_map(side) {
        game.server.world.put("wood_floor", at, 37.3).unwrap();
        // Each floor is requested beside the last, and a little off, as no real request is exact.
        at =
            game.server.world.space.pieces().iter().last().unwrap().1.site.position() + step + 0.02;
    }
    game.run(2.0);
    let mut reloaded = World::new(game.maps.content.clone(), GameMode::Range, 0).unwrap();
    persistence::restore(&mut reloaded, crate::save::tests::reloaded(&game.server.world)).unwrap();
    for space in [&game.clients[0].space, &reloaded.space] {
        let [first, last] = [0, 23].map(|id| space.pieces().get(PieceId(id)).unwrap().site);
        assert!(are_alike(space, &game.server.world.space) && first.base == last.base);
        assert!(
            first.spot.local().distance(last.spot.local()) == 4.0
                && (first.position().distance(last.position()) - 4.0).abs() < 1e-4
        );
    }
}

#[test]
fn joining_beside_5000_changing_pieces_on_a_lossy_link_ends_exact_with_walls_before_crates() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT)]);
    game.admin(0, "township 5000 70 30");
    game.join(PlayerRole::Guest, BAD);
    let mut most_in_a_tick = 0;
    let mut ticks = 0;
    while ticks < 120 || !are_alike(&game.clients[1].space, &game.server.world.space) {
        let before = game.clients[1].space.pieces().count();
        if ticks < 100 {
            construction::demolish(
                &mut game.server.world,
                PieceId(ticks * 47),
                PlayerId(1),
                PieceEventKind::Broke,
            );
            game.server
                .world
                .put("storage_crate", Vec3::new(70.0, 0.35, 34.0 + (ticks % 3) as f32 / 2.0), 0.0)
                .ok();
        }
        game.tick();
        let known = game.clients[1].space.pieces();
        let all = game.server.world.space.pieces();
        let has_a_crate = known.iter().any(|(_, piece)| piece.layer() == PieceLayer::Furniture);
        assert!(
            !has_a_crate
                || all
                    .iter()
                    .all(|(id, piece)| piece.layer() != PieceLayer::Edge || known.get(id).is_some()),
            "at tick {ticks}"
        );
        most_in_a_tick = most_in_a_tick.max(known.count().saturating_sub(before));
        ticks += 1;
        assert!(ticks < 600);
    }
    assert!(
        game.clients[1].space.pieces().count() > 4500 && most_in_a_tick <= 192,
        "{most_in_a_tick}"
    );
}

#[test]
fn the_ghost_holds_still_from_the_click_until_the_piece_stands() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, CLEAN)]);
    game.admin(0, "teleport 70 0 36;give wood_floor");
    game.arm(0, "wood_floor");
    let [north, east] =
        [0.0, 90.0].map(|yaw| pointer(&game.clients[0], ViewAngles { yaw, pitch: 108.0 }, false));
    let clicked = game.clients[0].ghost(north);
    game.clients[0].update_ghost(&tapping(CommandButton::Fire), north);
    let stillness = (0..90).map(|_| {
        game.tick();
        game.clients[0].update_ghost(&PlayerCommand::IDLE, east);
        game.clients[0].ghost(east) == clicked
    });
    let ticks = stillness.filter(|is_still| *is_still).count();
    assert!((58..=75).contains(&ticks) && game.clients[0].space.pieces().count() == 1, "{ticks}");
}

#[test]
fn the_workzone_moves_turns_and_removes_but_only_with_its_permission() {
    let mut game = TestGame::range(&[(PlayerRole::Guest, PERFECT), (PlayerRole::Admin, PERFECT)]);
    let id = game.server.world.put("wood_floor", Vec3::new(0.0, 0.35, -30.0), 0.0).unwrap();
    assert_eq!(
        game.request(
            0,
            PlayerRequest::EditPiece(id, Some(PlacementPose { position: PLOT, yaw: 0.0 }))
        )
        .0,
        Err(RequestRefusal::NoWorkzone)
    );
    game.admin(1, "grant workzone P1");
    let mut click = |button: CommandButton, at: Vec3| {
        let aim = pointer(&game.clients[0], game.aim(0, at), true);
        game.clients[0].update_ghost(&tapping(button), aim);
        game.run(0.1);
        game.clients[1]
            .space
            .pieces()
            .get(id)
            .map(|piece| (piece.site.position().z.round(), piece.site.yaw().round()))
    };
    let far = Vec3::new(0.0, 0.2, -28.0);
    let near = Vec3::NEG_Z * 12.0;
    let seen = [
        click(CommandButton::Fire, far),
        click(CommandButton::Aim, near),
        click(CommandButton::Fire, near),
        click(CommandButton::Melee, near),
    ];
    assert_eq!(seen, [Some((-30.0, 0.0)), Some((-30.0, 0.0)), Some((-12.0, 90.0)), None]);
}

#[test]
fn a_builder_cannot_take_something_else_in_hand_until_the_piece_stands() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT)]);
    game.admin(0, "teleport 70 0 36");
    game.arm(0, "wood_floor");
    game.request(
        0,
        PlayerRequest::Build(PlacementPose { position: Vec3::new(70.0, 0.3, 31.0), yaw: 0.0 }),
    )
    .0
    .unwrap();
    assert_eq!(game.request(0, PlayerRequest::Equip(None)).0, Err(RequestRefusal::HandsBusy));
    game.run(1.5);
    assert_eq!(game.server.world.space.pieces().count(), 1);
}
