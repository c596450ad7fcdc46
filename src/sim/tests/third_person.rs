use glam::Vec3;

use crate::base::TICK_SECONDS;
use crate::sim::CommandButton::{Aim, Fire, LeanLeft, LeanRight, Melee, Perspective};
use crate::sim::rules::CameraRule;
use crate::sim::systems::{placing, spawning};
use crate::sim::testing::{ME, OTHER, PawnFixture, holding, ledge, tapping};
use crate::sim::{
    ActorSpawnKind, AimLine, CommandButton, GameEvent, GameMode, GameRules, HitSurface,
    PlayerCommand, TraceHit, World,
};

/// `ME` stands on bare ground with a steadied rifle, and looks over the shoulder of `lean`.
fn over_shoulder(fixture: PawnFixture, lean: CommandButton) -> World {
    let mut world = World::of(GameMode::Range, 0);
    world.space = fixture.space;
    world.actors.clear();
    world.arm(&["marksman_rifle"]);
    world.tick(tapping(Perspective));
    world.tick(tapping(lean));
    world.run(2.0, holding(&[Aim]));
    world
}

fn aim_line(world: &World) -> AimLine {
    world.me().boom().aim_line(world.me().look(), &world.space)
}

fn obstacle(world: &World) -> Option<Vec3> {
    aim_line(world).obstacle(|ray, range| Some(world.trace(ME, ray, range)?.0))
}

/// Where the crosshair is, `distance` north of the player.
fn under_crosshair(world: &World, distance: f32) -> Vec3 {
    let ray = aim_line(world).crosshair();
    ray.at(ray.origin.z + distance)
}

fn hit_by(world: &mut World, button: CommandButton) -> TraceHit {
    world.tick(PlayerCommand { held: holding(&[Aim, button]).held, ..tapping(button) });
    world.run(0.5, holding(&[Aim]));
    let hit =
        |event: GameEvent| if let GameEvent::Hit { hit, .. } = event { Some(hit) } else { None };
    world.events.drain(..).find_map(hit).unwrap()
}

#[test]
fn a_target_under_the_crosshair_is_hit_at_any_distance_from_either_shoulder() {
    for (lean, side) in [(LeanLeft, -1.0), (LeanRight, 1.0)] {
        for distance in [1.0, 3.0, 8.0, 100.0] {
            let mut world = over_shoulder(PawnFixture::empty(), lean);
            let chest = under_crosshair(&world, distance);
            assert!(chest.x * side > 1.0);
            placing::spawn_actor(&mut world, ActorSpawnKind::Dummy, chest.with_y(0.0)).unwrap();
            assert_eq!(obstacle(&world), None);
            let hit = hit_by(&mut world, Fire);
            assert!(
                matches!(hit.struck, HitSurface::Body(_)) && hit.point.distance(chest) < 0.45,
                "{distance}: {hit:?}"
            );
        }
    }
}

#[test]
fn a_blow_goes_to_what_the_crosshair_covers_too() {
    let mut world = over_shoulder(PawnFixture::empty(), LeanRight);
    let feet = under_crosshair(&world, 1.0).with_y(0.0);
    placing::spawn_actor(&mut world, ActorSpawnKind::Dummy, feet).unwrap();
    assert!(matches!(hit_by(&mut world, Melee).struck, HitSurface::Body(_)));
}

#[test]
fn cover_in_front_of_the_eyes_takes_the_shot_and_is_marked() {
    // The cover's right edge is half a metre to the right: past the eyes, and short of the crosshair.
    let mut cover = ledge(1.0, 3.0);
    cover.position.x = -3.4;
    let mut world = over_shoulder(PawnFixture::with_blocks(&[cover]), LeanRight);
    let feet = under_crosshair(&world, 20.0).with_y(0.0);
    placing::spawn_actor(&mut world, ActorSpawnKind::Dummy, feet).unwrap();
    let mark = obstacle(&world).unwrap();
    let hit = hit_by(&mut world, Fire);
    assert!(
        matches!(hit.struck, HitSurface::World(_)) && (hit.point.z + 1.0).abs() < 1e-3,
        "{hit:?}"
    );
    assert!(mark.distance(hit.point) < 0.01);
}

#[test]
fn the_rule_applies_at_once_and_on_joining_and_each_switch_raises_an_event() {
    let mut world = World::of(GameMode::Range, 0);
    let switches = |world: &mut World| {
        let switch = |event: GameEvent| match event {
            GameEvent::ChangedPerspective { by: ME, is_third_person } => Some(is_third_person),
            _ => None,
        };
        world.events.drain(..).filter_map(switch).collect::<Vec<_>>()
    };
    for (camera, by_rule, by_two_presses, on_joining) in [
        (CameraRule::Both, &[][..], &[true, false][..], false),
        (CameraRule::Third, &[true], &[], true),
        (CameraRule::Vehicle, &[false], &[], false),
        (CameraRule::First, &[], &[], false),
    ] {
        world.set_rules(GameRules { camera, ..GameRules::default() });
        assert_eq!(switches(&mut world), by_rule);
        world.run(2.0 * TICK_SECONDS, tapping(Perspective));
        assert_eq!(switches(&mut world), by_two_presses);
        spawning::join(&mut world, OTHER);
        assert_eq!(world.players[&OTHER].pawn.boom_state.is_third_person, on_joining);
    }
}

#[test]
fn the_camera_of_somebody_with_their_back_to_a_truck_stays_out_of_it() {
    use crate::sim::{ChassisState, Vehicle};
    let mut world = World::of(GameMode::Range, 0);
    let mut boom = world.me().boom();
    let kind = world.content.vehicle_named("truck").unwrap();
    boom.extension = 1.0;
    let behind = |world: &World| boom.camera_position(glam::Quat::IDENTITY, &world.space).z;
    assert!(behind(&world) > 1.5);
    // The truck's side is about a metre behind the player.
    let truck = Vehicle::new(kind, ChassisState::parked(Vec3::new(0.5, 0.0, 2.1), 90.0));
    world.vehicles.add(&mut world.space, truck, None).unwrap();
    assert!(behind(&world) < 0.8, "{}", behind(&world));
}
