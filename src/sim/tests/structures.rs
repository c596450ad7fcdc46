use glam::{Vec2, Vec3};

use crate::base::PlayerId;
use crate::content::PieceRole;
use crate::sim::CommandButton::{Aim, Fire, Use};
use crate::sim::building::{PieceId, PieceSupportRequirement};
use crate::sim::systems::{construction, explosions, items, placing, spawning};
use crate::sim::testing::{ME, OTHER, PLOT, tapping, walking};
use crate::sim::{
    CommandButton, DamageCause, GameEvent, GameMode, GameRules, InventoryCell, InventoryPage,
    ItemPlacement, PieceEventKind, PlayerCommand, RequestRefusal, World,
};

const FLOOR: PieceId = PieceId(0);
const WALL: PieceId = PieceId(5);
const DOOR: PieceId = PieceId(7);
const ON_THE_WALL: Vec3 = Vec3::new(69.5, 1.9, 28.0);
const ON_THE_DOOR: Vec3 = Vec3::new(70.0, 1.6, 32.0);

fn hut() -> World {
    let mut world = World::of(GameMode::Range, 0).with_hut();
    spawning::join(&mut world, OTHER);
    placing::teleport(&mut world, ME, PLOT - Vec3::X * 0.5).unwrap();
    world
}

fn work(world: &mut World, id: PlayerId, point: Vec3, button: CommandButton) {
    for _ in 0..30 {
        world.act_at(id, point, PlayerCommand::IDLE);
    }
    world.act_at(id, point, tapping(button));
    for _ in 0..65 {
        world.act_at(id, point, PlayerCommand::IDLE);
    }
}

fn health(world: &World, id: PieceId) -> Option<u16> {
    world.space.pieces().get(id).map(|piece| piece.health)
}

#[test]
fn health_rises_from_wood_to_stone_to_metal_for_every_shape() {
    let content = hut().content;
    for shape in [
        "floor", "roof", "hatch", "stairs", "ramp", "wall", "doorway", "window", "rampart",
        "pillar", "post", "door",
    ] {
        let healths = ["wood", "stone", "metal"].map(|material| {
            content.piece(content.guid(&format!("{material}_{shape}"))).unwrap().health
        });
        assert!(healths.is_sorted_by(|a, b| a < b), "{shape}");
    }
}

#[test]
fn a_wall_takes_bullets_and_blasts_and_only_its_group_mends_or_salvages_it() {
    let mut world = hut();
    let full = health(&world, WALL).unwrap();
    world.arm(&["carbine"]);
    work(&mut world, ME, ON_THE_WALL, Fire);
    assert_eq!(health(&world, WALL), Some(full - 28 / 2));
    world.ready(OTHER, "hammer", PLOT - Vec3::X * 0.5);
    placing::teleport(&mut world, ME, Vec3::ZERO).unwrap();
    work(&mut world, OTHER, ON_THE_WALL, Fire);
    work(&mut world, OTHER, ON_THE_WALL, Aim);
    assert!(
        health(&world, WALL) == Some(full - 14 - 25)
            && world
                .events
                .contains(&GameEvent::Refused { by: OTHER, why: RequestRefusal::NotYours })
    );

    assert_eq!(
        world.groups.accept_invitation(&mut world.players, OTHER),
        Err(RequestRefusal::NotInvited)
    );
    world
        .groups
        .invite(&mut world.players, &world.mode_rules, ME, OTHER)
        .and_then(|()| world.groups.accept_invitation(&mut world.players, OTHER))
        .unwrap();
    work(&mut world, OTHER, ON_THE_WALL, Fire);
    assert_eq!(health(&world, WALL), Some(full));
    let content = world.content.clone();
    explosions::explode(
        &mut world,
        ME,
        Vec3::new(70.0, 0.0, 26.0),
        9.0,
        content.item_named("grenade").unwrap().grenade.as_ref().unwrap(),
    );
    assert!(
        health(&world, WALL) < Some(full - 50) && health(&world, PieceId(9)) == Some(200),
        "the wall shields the crate"
    );
    work(&mut world, OTHER, ON_THE_WALL, Aim);
    assert_eq!(
        (
            health(&world, WALL),
            world.players[&OTHER].gear.inventory.count(content.guid("wood_wall"))
        ),
        (None, 1)
    );
}

#[test]
fn a_group_takes_no_friendly_fire_until_one_leaves_it() {
    let mut world = hut();
    placing::teleport(&mut world, OTHER, PLOT + Vec3::X * 4.0).unwrap();
    world.arm(&["pistol"]);
    world
        .groups
        .invite(&mut world.players, &world.mode_rules, OTHER, ME)
        .and_then(|()| world.groups.accept_invitation(&mut world.players, ME))
        .unwrap();
    let healths = [(); 2].map(|()| {
        work(&mut world, ME, PLOT + Vec3::new(4.0, 1.2, 0.0), Fire);
        world.groups.leave(&mut world.players, OTHER);
        world.players[&OTHER].pawn.vitals.health
    });
    assert!(healths[0] == 100.0 && healths[1] < 100.0, "{healths:?}");
}

#[test]
fn a_door_bars_the_way_opens_only_to_its_group_and_never_swings_into_anybody() {
    let mut world = hut();
    let is_open = |world: &World| world.space.pieces().get(DOOR).unwrap().is_open;
    let walk_in = |world: &mut World| {
        for _ in 0..40 {
            world.act_at(OTHER, ON_THE_DOOR.with_z(0.0), walking(&[]));
        }
        world.players[&OTHER].pawn.motion.position.z < 32.0
    };
    placing::teleport(&mut world, OTHER, Vec3::new(70.0, 0.0, 33.5)).unwrap();
    work(&mut world, OTHER, ON_THE_DOOR, Use);
    assert!(!is_open(&world) && !walk_in(&mut world));
    placing::teleport(&mut world, ME, Vec3::new(69.4, 0.35, 31.2)).unwrap();
    work(&mut world, ME, ON_THE_DOOR, Use);
    assert!(!is_open(&world));
    placing::teleport(&mut world, ME, Vec3::new(71.0, 0.35, 30.5)).unwrap();
    work(&mut world, ME, ON_THE_DOOR, Use);
    assert!(is_open(&world) && walk_in(&mut world));
}

#[test]
fn a_crate_holds_things_while_it_is_in_reach_and_spills_them_when_it_breaks() {
    let mut world = hut();
    world.arm(&["axe"]);
    let [hands, container] = [InventoryPage::HANDS, InventoryPage::CONTAINER]
        .map(|page| ItemPlacement { corner: InventoryCell { page, x: 0, y: 0 }, is_turned: false });
    assert_eq!(
        items::move_item(&mut world, ME, hands.corner, container),
        Err(RequestRefusal::OutOfReach)
    );
    work(&mut world, ME, PLOT + Vec3::new(1.0, 0.4, -1.0), Use);
    items::move_item(&mut world, ME, hands.corner, container).unwrap();
    assert!(
        world.me().in_hand.guid().is_none()
            && world.container_opened_by(&world.players[&ME]).unwrap().items.len() == 1
    );
    placing::teleport(&mut world, ME, Vec3::new(70.0, 0.0, 26.5)).unwrap();
    world.tick(PlayerCommand::IDLE);
    assert_eq!(
        items::move_item(&mut world, ME, container.corner, hands),
        Err(RequestRefusal::OutOfReach)
    );
    construction::demolish(&mut world, FLOOR, ME, PieceEventKind::Broke);
    assert_eq!((world.space.pieces().count(), world.dropped_stacks().count()), (0, 1));
}

#[test]
fn a_bed_is_where_its_builder_wakes_for_as_long_as_it_stands() {
    let mut world = hut();
    world.ready(ME, "bed", PLOT + Vec3::new(1.0, 0.0, 1.0));
    construction::begin_building(
        &mut world,
        ME,
        crate::sim::building::PlacementPose { position: PLOT - Vec3::X, yaw: 0.0 },
    )
    .unwrap();
    world.run(1.0, PlayerCommand::IDLE);
    let distances = [(); 2].map(|()| {
        world.kill(ME, DamageCause::Fall);
        let woke = world.run(16.0, PlayerCommand::IDLE).motion.position;
        construction::demolish(&mut world, PieceId(10), ME, PieceEventKind::Broke);
        woke.distance(PLOT)
    });
    assert!(distances[0] < 2.0 && distances[1] > 50.0, "{distances:?}");
}

#[test]
fn a_piece_falls_with_its_last_support_unless_the_rule_is_off() {
    let mut world = hut();
    let counts = [1, 2, 3, 4].map(|pillar| {
        construction::demolish(&mut world, PieceId(pillar), ME, PieceEventKind::Broke);
        world.space.pieces().count()
    });
    // The wall goes with its second pillar, and the doorway, the door and the roof with the last.
    assert_eq!(counts, [9, 7, 6, 2]);
    let mut world = hut();
    world.set_rules(GameRules { collapse: false, ..GameRules::default() });
    construction::demolish(&mut world, FLOOR, ME, PieceEventKind::Broke);
    assert_eq!(world.space.pieces().count(), 9);
}

#[test]
fn after_any_demolition_in_a_township_all_that_stands_is_held_up() {
    let mut world = World::of(GameMode::Range, 0);
    construction::add_town(&mut world, Vec2::new(70.0, 30.0), 900, ME).unwrap();
    let is_sound = |world: &World, need: PieceSupportRequirement| {
        world.space.pieces().iter().all(|(_, piece)| {
            piece.role == PieceRole::Floor
                || world.build_context().is_supported(piece.role, piece.site, need)
        })
    };
    assert!(is_sound(&world, PieceSupportRequirement::ToBeBuilt));
    for id in (0..900).map(|step| PieceId(step * 37 % 900)) {
        construction::demolish(&mut world, id, ME, PieceEventKind::Broke);
        assert!(is_sound(&world, PieceSupportRequirement::ToStand), "{id:?}");
    }
    assert_eq!(world.space.pieces().count(), 0);
}

#[test]
fn what_lay_where_a_floor_goes_ends_on_it_and_falls_when_that_has_gone() {
    let mut world = World::of(GameMode::Range, 0);
    placing::teleport(&mut world, ME, Vec3::new(70.0, 0.0, 32.0)).unwrap();
    world.arm(&["beans"]);
    items::drop_item(&mut world, ME, None).unwrap();
    world.run(2.0, PlayerCommand::IDLE);
    world.ready(ME, "wood_floor", Vec3::new(70.0, 0.0, 36.0));
    construction::begin_building(
        &mut world,
        ME,
        crate::sim::building::PlacementPose { position: PLOT.with_y(1.0), yaw: 0.0 },
    )
    .unwrap();
    let heights = [(); 2].map(|()| {
        world.run(6.0, PlayerCommand::IDLE);
        construction::demolish(&mut world, FLOOR, ME, PieceEventKind::Broke);
        (world.dropped_items.states(&world.space).next().unwrap().1.position.y * 2.0).floor() / 2.0
    });
    assert_eq!(heights, [1.0, 0.0]);
}
