//! A client is told only what its player could see or hear, and always in time.

use glam::{Vec2, Vec3};

use super::*;
use crate::base::{Rng, yaw_rotation};
use crate::content::PieceRole;
use crate::sim::building::{PieceId, PieceLayer};
use crate::sim::systems::{construction, placing};
use crate::sim::testing::{ClosedBaseFixture, ME, PLOT, facing, holding, tapping, walking};
use crate::sim::{CollisionSpace, CommandButton, OverheardSound, PieceEventKind, PlayerFigure};

const GUEST: PlayerId = PlayerId(2);

/// The first player, an admin, owns whatever is built. The second is a guest.
fn pair(link: LinkConditions) -> TestGame {
    TestGame::range(&[(PlayerRole::Admin, link), (PlayerRole::Guest, link)])
}

fn teleport_both(game: &mut TestGame, first: Vec3, guest: Vec3) {
    placing::teleport(&mut game.server.world, ME, first).unwrap();
    placing::teleport(&mut game.server.world, GUEST, guest).unwrap();
}

fn is_drawn(game: &TestGame) -> bool {
    game.clients[1].remote_players(1.0).any(|(id, _)| id == ME)
}

/// Builds a straight wall, 24 m long, that runs west from 2 m east of `PLOT`, along its north edge.
fn build_a_wall(game: &mut TestGame, storeys: u8, fourth: &str) {
    let world = &mut game.server.world;
    for cell in 0..6u8 {
        let middle = PLOT + Vec3::NEG_X * 4.0 * f32::from(cell);
        world.put("stone_floor", middle, 0.0).unwrap();
        for level in
            (0..storeys).map(|storey| middle + Vec3::new(0.0, 3.2 * f32::from(storey), -2.0))
        {
            for x in [-2.0, 2.0] {
                world.put("stone_pillar", level + Vec3::X * x, 0.0).ok();
            }
            world.put(if cell == 3 { fourth } else { "stone_wall" }, level, 0.0).unwrap();
        }
    }
}

#[test]
fn somebody_behind_a_hill_is_not_sent_unless_to_a_mate_or_a_permission() {
    let mut game = TestGame::of(GameMode::Survival, &[("zombies", "off"), ("raiders", "off")]);
    for role in [PlayerRole::Admin, PlayerRole::Guest] {
        game.join(role, CLEAN);
    }
    let [west, east, top] = [[-110.0, -120.0], [190.0, -120.0], [30.0, -120.0]]
        .map(|point| game.server.world.space.layout.terrain.on_ground(Vec2::from(point)) + Vec3::Y);
    teleport_both(&mut game, west, east);
    game.run(1.0);
    assert!(!is_drawn(&game) && game.clients[0].remote_players(1.0).count() == 1);
    for line in [
        "grant spectator_stats P2",
        "revoke spectator_stats P2",
        "grant free_camera P2",
        "revoke free_camera P2",
    ] {
        game.admin(0, line);
        game.run(0.5);
        assert_eq!(is_drawn(&game), line.starts_with("grant"), "{line}");
    }
    placing::teleport(&mut game.server.world, ME, top + Vec3::Y * 90.0).unwrap();
    game.run(0.3);
    assert!(is_drawn(&game));
    teleport_both(&mut game, west, east);
    game.server
        .world
        .groups
        .invite(&mut game.server.world.players, &game.server.world.mode_rules, ME, GUEST)
        .and_then(|()| {
            game.server.world.groups.accept_invitation(&mut game.server.world.players, GUEST)
        })
        .unwrap();
    game.run(1.0);
    assert!(is_drawn(&game));
}

#[test]
fn a_wall_hides_somebody_until_it_falls_and_a_window_does_not() {
    for (fourth, is_hidden) in [("stone_wall", true), ("stone_window", false)] {
        let mut game = pair(CLEAN);
        build_a_wall(&mut game, 1, fourth);
        teleport_both(&mut game, Vec3::new(58.0, 0.0, 22.0), Vec3::new(58.0, 0.0, 36.0));
        game.run(1.0);
        assert_eq!(is_drawn(&game), !is_hidden);
        let wall = game
            .server
            .world
            .space
            .first_between(Vec3::new(58.0, 0.8, 36.0), Vec3::new(58.0, 0.8, 22.0));
        let id = wall.unwrap().piece.unwrap();
        construction::demolish(&mut game.server.world, id, ME, PieceEventKind::Broke);
        while game.clients[1].space.pieces().get(id).is_some() {
            game.tick();
        }
        assert!(is_drawn(&game));
    }
}

#[test]
fn nothing_in_a_closed_base_is_sent_to_a_stranger_until_it_is_open() {
    for (seed, link) in (0..12).zip([PERFECT, CLEAN].into_iter().cycle()) {
        let mut game = TestGame::range(&[(PlayerRole::Admin, link)]);
        let mut rng = Rng::keyed(&[seed]);
        let base = ClosedBaseFixture::random(&mut game.server.world, &mut rng);
        placing::teleport(&mut game.server.world, ME, base.middle()).unwrap();
        game.arm(0, "beans");
        game.run_gameplay(0, "drop");
        game.run(2.0);
        game.join(PlayerRole::Guest, link);
        let secrets = |game: &TestGame| {
            let client = &game.clients[1];
            let pieces = || client.space.pieces().iter();
            assert!(pieces().all(|(_, piece)| piece.owner == PlayerId::NOBODY));
            let indoors = pieces().filter(|(id, _)| !base.shell.contains(id)).count();
            [indoors, client.dropped_items(1.0).count(), client.remote_players(1.0).count()]
                .map(|count| count > 0)
        };
        placing::teleport(&mut game.server.world, GUEST, PLOT + Vec3::Y * (base.height() + 0.1))
            .unwrap();
        for _ in 0..90 {
            assert_eq!(secrets(&game), [false; 3], "{seed}");
            game.tick();
        }
        assert_eq!(game.clients[1].space.pieces().count(), base.shell.len());

        let built = game.server.world.space.pieces();
        let (id, roof) = built
            .iter()
            .find(|(_, piece)| piece.role == PieceRole::Roof)
            .map(|(id, piece)| (id, *piece))
            .unwrap();
        placing::teleport(&mut game.server.world, GUEST, PLOT + Vec3::Y * 60.0).unwrap();
        construction::edit_piece(&mut game.server.world, ME, id, None).unwrap();
        game.run(0.5);
        assert_eq!(secrets(&game), [true; 3], "{seed}");
        construction::add_piece(&mut game.server.world, roof).unwrap();
        game.run(0.5);
        assert_eq!(secrets(&game), [false; 3], "{seed}");
        placing::teleport(&mut game.server.world, GUEST, base.middle() + Vec3::X).unwrap();
        game.run(0.5);
        assert_eq!(secrets(&game), [true; 3], "{seed}");
    }
}

#[test]
fn a_group_is_told_of_its_own_pieces_and_their_owners_wherever_they_are() {
    let mut game = pair(CLEAN);
    ClosedBaseFixture::random(&mut game.server.world, &mut Rng::keyed(&[3]));
    let knows_all = |game: &mut TestGame| {
        game.run(1.0);
        let [own, true_one] =
            [&game.clients[1].space, &game.server.world.space].map(CollisionSpace::pieces);
        let has_furniture = own.iter().any(|(_, piece)| piece.layer() == PieceLayer::Furniture);
        assert_eq!(has_furniture, own.get(PieceId(0)).unwrap().owner == ME);
        own.iter().eq(true_one.iter())
    };
    assert!(!knows_all(&mut game));
    game.server
        .world
        .groups
        .invite(&mut game.server.world.players, &game.server.world.mode_rules, ME, GUEST)
        .and_then(|()| {
            game.server.world.groups.accept_invitation(&mut game.server.world.players, GUEST)
        })
        .unwrap();
    assert!(knows_all(&mut game));
    game.server.world.groups.leave(&mut game.server.world.players, GUEST);
    assert!(!knows_all(&mut game));
    game.admin(0, "grant workzone P2");
    assert!(knows_all(&mut game));
}

#[test]
fn somebody_hidden_is_heard_from_a_coarse_place_and_is_not_named() {
    for link in [PERFECT, CLEAN] {
        let mut game = pair(link);
        let base = ClosedBaseFixture::random(&mut game.server.world, &mut Rng::keyed(&[1]));
        game.arm(0, "carbine");
        teleport_both(&mut game, base.middle(), PLOT + Vec3::new(0.0, -0.3, 15.0));
        game.run(1.0);
        game.events[1].clear();
        for turn in 0..12u8 {
            let button = if turn == 8 { CommandButton::Reload } else { CommandButton::Fire };
            game.commands[0] = facing(
                f32::from(turn) * 90.0,
                90.0,
                PlayerCommand { movement: Vec2::Y, ..tapping(button) },
            );
            game.run(0.3);
        }
        let mut sounds = Vec::new();
        for event in &game.events[1] {
            let GameEvent::Heard { at, sound } = event else { panic!("{event:?}") };
            let is_on_the_grid = (*at / Vec3::new(2.0, 1.0, 2.0)).fract() == Vec3::ZERO;
            assert!(is_on_the_grid && at.distance(base.middle()) < 8.0, "{at}");
            sounds.push(*sound);
        }
        let gun = Content::shared().guid("carbine");
        assert!(
            sounds.contains(&OverheardSound::Shot(gun))
                && sounds.contains(&OverheardSound::Reload(gun))
        );
        assert!(
            sounds.iter().any(|sound| matches!(sound, OverheardSound::Step { .. })),
            "{sounds:?}"
        );
    }
}

/// Returns whether any part of `figure`, or of a gun that it holds, is in the open from `camera`.
fn could_be_seen(figure: &PlayerFigure, camera: Vec3, space: &CollisionSpace) -> bool {
    let around = (0..8u8).map(|eighth| yaw_rotation(f32::from(eighth) * 45.0) * Vec3::X * 0.4);
    let body =
        around.flat_map(|aside| [0.1, 1.0, 1.9].map(|y| figure.position + aside + Vec3::Y * y));
    let muzzle = figure.held.map(|_| {
        (figure.transform() * figure.settled_skeleton().held_transform())
            .transform_point3(Vec3::NEG_Z * 0.85)
    });
    body.chain(muzzle).any(|point| space.has_line_of_sight(camera, point))
}

/// The first two players are a wall's end away from each other. One or both sprint for it, and the guest may
/// jump, lean or be in third person. Returns whether the other was hidden at first, and was in time.
fn round_the_corner(game: &mut TestGame, rng: &mut Rng) -> (bool, bool) {
    let mut side =
        |z: f32, depth: f32| Vec3::new(rng.between(57.0, 63.0), 0.4, z + depth * rng.unit());
    let north = side(27.2, -7.0);
    let south = side(28.7, 7.0);
    if rng.unit() < 0.5 {
        teleport_both(game, north, south)
    } else {
        teleport_both(game, south, north)
    }
    game.commands.fill(facing(90.0, 90.0, PlayerCommand::IDLE));
    let wants_third = rng.unit() < 0.4;
    if game.clients[1].pawn().boom_state.is_third_person != wants_third {
        game.commands[1].pressed = tapping(CommandButton::Perspective).pressed;
        game.tick();
        game.commands[1].pressed = Default::default();
    }
    for client in 0..2 {
        game.player(client).pawn.vitals = Default::default();
    }
    game.run(0.7);
    let was_hidden = !is_drawn(game);
    let runners = *rng.pick(&[[true, false], [false, true], [true, true]]).unwrap();
    for tick in 0..600 {
        for (client, runs) in runners.into_iter().enumerate() {
            let feet = game.clients[client].pawn().motion.position;
            let other = game.player(1 - client).pawn.motion.position;
            let goal = if feet.x < 73.0 { feet.with_x(80.0) } else { other.with_x(74.0) };
            let yaw =
                ViewAngles::from_direction((goal - feet).with_y(0.0).normalize_or(Vec3::X)).yaw;
            let lean =
                if tick / 20 % 2 == 0 { CommandButton::LeanLeft } else { CommandButton::LeanRight };
            let command = if runs { walking(&[CommandButton::Sprint]) } else { holding(&[lean]) };
            let pressed = if rng.unit() < 0.02 {
                tapping(CommandButton::Jump).pressed
            } else {
                Default::default()
            };
            game.commands[client] = facing(yaw, 90.0, PlayerCommand { pressed, ..command });
        }
        game.tick();
        // The third client is an admin on the same link, and so draws what the guest would with no culling.
        let guest = &game.clients[1];
        let observer = &game.clients[2];
        let figure = observer.remote_players(1.0).find(|(id, _)| *id == ME).unwrap().1;
        let mut looks =
            (0..8u8).map(|eighth| ViewAngles { yaw: f32::from(eighth) * 45.0, pitch: 100.0 });
        let camera = |look: ViewAngles| {
            guest.interpolated_pawn(1.0).boom.camera_position(look.rotation(), &guest.space)
        };
        if looks.any(|look| could_be_seen(&figure, camera(look), &guest.space)) {
            return (was_hidden, guest.remote_players(1.0).any(|(id, _)| id == ME));
        }
    }
    panic!("they never met");
}

#[test]
#[ignore = "long"]
fn at_150_ms_somebody_who_sprints_round_a_corner_is_drawn_on_the_first_frame_1000_times_in_1000() {
    let mut game = pair(CLEAN);
    let mut rng = Rng::keyed(&[]);
    game.join(PlayerRole::Admin, CLEAN);
    placing::teleport(&mut game.server.world, PlayerId(3), Vec3::new(60.0, 0.0, -300.0)).unwrap();
    build_a_wall(&mut game, 2, "stone_wall");
    game.arm(0, "marksman_rifle");
    game.run(2.0);
    let mut hidden = 0;
    let mut in_time = 0;
    let mut trials = 0;
    // Only a trial that begins with the runner hidden shows anything.
    while hidden < 1000 {
        let (was_hidden, was_in_time) = round_the_corner(&mut game, &mut rng);
        trials += 1;
        hidden += u32::from(was_hidden);
        in_time += u32::from(was_hidden && was_in_time);
        assert!(trials < 1500 && (was_hidden || was_in_time), "{hidden} of {trials}");
    }
    println!("{in_time} of {hidden} were in time, and {} more were never hidden", trials - hidden);
    assert_eq!(in_time, 1000);
}
