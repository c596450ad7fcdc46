use glam::{Vec2, Vec3};

use crate::base::{PlayerId, Rng};
use crate::content::Content;
use crate::sim::systems::{placing, spawning};
use crate::sim::{
    Actor, ActorKind, ActorSpawnKind, GameMode, HitSurface, HitZone, Ray, RequestRefusal, World,
};

const EYE: Vec3 = Vec3::new(0.0, 1.75, 0.0);

fn range(seed: u64) -> World {
    World::new(Content::shared(), GameMode::Range, seed).unwrap()
}

fn toward(target: Vec3) -> Ray {
    Ray { origin: EYE, direction: (target - EYE).normalize() }
}

#[test]
fn the_lane_and_the_building_plot_are_clear_for_any_seed() {
    for world in [0, 1, 2].map(range) {
        let lane =
            (-1600..=80).flat_map(|z| [-1.6, 0.0, 1.6].map(|x| Vec2::new(x, z as f32 / 4.0)));
        let plot =
            (81..200).flat_map(|x| (1..120).map(move |z| Vec2::new(x as f32, z as f32) / 2.0));
        for position in lane.chain(plot) {
            assert!(
                world.space.body_fits(Vec3::new(position.x, 0.0, position.y), 30.0),
                "blocked at {position}"
            );
        }
        assert!(world.actors.values().all(|actor| actor.position.x.abs() > 3.0));
    }
}

#[test]
fn every_plate_is_in_clear_view_from_the_spawn() {
    for world in [0, 1, 2].map(range) {
        assert!(world.space.layout.map.plates.iter().any(|plate| plate.at.y == -300.0));
        for plate in &world.space.layout.map.plates {
            let center = Vec3::new(plate.at.x, plate.diameter * 1.05, plate.at.y);
            let (hit, _) = world.trace(PlayerId(1), toward(center), 800.0).unwrap();
            assert_eq!(
                hit.struck,
                HitSurface::Plate { diameter: plate.diameter },
                "at {}",
                plate.at
            );
        }
    }
}

#[test]
fn bullets_meet_the_same_ground_that_feet_stand_on() {
    let space = crate::sim::testing::PawnFixture::empty().space;
    let mut rng = Rng::keyed(&[1]);
    for _ in 0..500 {
        let origin = Vec3::new(40.0 + rng.signed() * 500.0, 200.0, -172.0 + rng.signed() * 500.0);
        let hit = space.cast_ray(Ray { origin, direction: Vec3::NEG_Y }, 400.0).unwrap();
        assert!((hit.point.y - space.terrain_under(origin).0).abs() < 0.01, "at {origin}");
    }
}

#[test]
fn a_struck_plate_swings_away_and_comes_to_rest() {
    let mut plate = Actor::plate(Vec3::NEG_Z * 50.0, 1.0);
    plate.take_damage(28.0, Vec3::NEG_Z, &Content::shared());
    for _ in 0..12 {
        plate.step(25.0);
    }
    assert!(plate.transform().transform_point3(Vec3::NEG_Y).z < -50.1);
    for _ in 0..900 {
        plate.step(25.0);
    }
    assert!(plate.tilt.abs() < 0.001);
}

#[test]
fn a_dummy_has_hit_zones_at_any_range_falls_to_a_head_shot_and_gets_up() {
    let mut dummy =
        Actor::spawned(ActorSpawnKind::Dummy, &Content::shared(), Vec3::NEG_Z * 390.0, 180.0);
    let space = &crate::sim::testing::PawnFixture::empty().space;
    let content = &crate::content::Content::shared();
    let zone = |x, y| {
        dummy.cast_ray(toward(Vec3::new(x, y, -390.0)), space, content).map(|hit| hit.struck)
    };
    let zones =
        [HitZone::Head, HitZone::Torso, HitZone::Leg].map(|zone| Some(HitSurface::Body(zone)));
    assert_eq!([zone(0.0, 1.7), zone(0.0, 1.2), zone(0.12, 0.4)], zones);
    assert_eq!(zone(0.2, 1.8), None);

    let ray = toward(Vec3::new(0.0, 1.7, -390.0));
    assert!(dummy.take_damage(130.0, ray.direction, &Content::shared()));
    for _ in 0..60 {
        dummy.step(25.0);
    }
    assert_eq!(dummy.cast_ray(ray, space, content), None);
    for _ in 0..240 {
        dummy.step(25.0);
    }
    assert!(
        dummy.cast_ray(ray, space, content).is_some()
            && dummy.kind == ActorKind::Dummy { health: 100.0, ticks_down: 0 }
    );
}

#[test]
fn a_teleport_finds_room_nearby_or_says_why_not() {
    let mut world = range(0);
    let id = PlayerId(1);
    spawning::join(&mut world, id);
    let in_crate = Vec3::new(-6.0, 0.0, 6.5);
    placing::teleport(&mut world, id, in_crate).unwrap();
    let feet = world.players[&id].pawn.motion.position;
    assert!(feet != in_crate && feet.distance(in_crate) < 2.5 && world.space.body_fits(feet, 2.0));
    for position in [Vec3::NEG_Y * 10.0, Vec3::X * 5000.0] {
        assert!(matches!(
            placing::teleport(&mut world, id, position),
            Err(RequestRefusal::BadPlace(_))
        ));
    }
}
