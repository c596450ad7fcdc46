use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::{TimeOfDay, ViewAngles, seconds_to_ticks};
use crate::content::{Content, SurfaceKind};
use crate::sim::systems::{commands, tick};
use crate::sim::testing::{ME, walking};
use crate::sim::{
    CommandButton, GameMode, GameRules, HitSurface, PlayerCommand, Ray, Stance, World,
};

fn island(seed: u64) -> World {
    World::of(GameMode::Survival, seed)
}

fn feet(world: &World) -> Vec3 {
    world.players[&ME].pawn.motion.position
}

/// Walks straight at `goal` for at most 40 s, and returns whether it got there.
fn walk_to(world: &mut World, goal: Vec2, buttons: &[CommandButton]) -> bool {
    (0..seconds_to_ticks(40.0)).any(|_| {
        let offset = goal - feet(world).xz();
        let look = ViewAngles {
            yaw: offset.x.atan2(-offset.y).to_degrees().rem_euclid(360.0),
            pitch: 90.0,
        };
        commands::run_command(
            world,
            ME,
            &PlayerCommand {
                look,
                movement: Vec2::Y * offset.length().min(1.0),
                ..walking(buttons)
            },
        );
        offset.length() < 0.1
    })
}

#[test]
fn spawns_loot_and_the_feet_of_ladders_have_room_for_a_player() {
    for world in [0, 1, 2].map(island) {
        let layout = &world.space.layout;
        let spawns = layout.map.spawns.iter().map(|spawn| layout.terrain.on_ground(spawn.at));
        let loot = layout.loot.iter().map(|point| point.at);
        for position in
            spawns.chain(loot).chain(layout.attachments.ladders.iter().map(|ladder| ladder.foot))
        {
            assert!(world.space.body_fits(position + Vec3::Y * 0.05, 1.2), "no room at {position}");
            let floor = Ray { origin: position + Vec3::splat(0.1), direction: Vec3::NEG_Y };
            assert!(
                world.space.cast_ray(floor, 0.3).is_some() && position.y > 0.5,
                "no dry floor at {position}"
            );
        }
        assert!(layout.map.is_in_safezone(feet(&world)) && layout.loot.len() > 40);
    }
}

#[test]
fn the_pier_can_be_walked_and_whoever_steps_off_it_swims_and_can_wade_ashore() {
    let mut world = island(0);
    assert!(
        walk_to(&mut world, Vec2::new(215.0, 437.0), &[]) && feet(&world).y > 1.8,
        "{}",
        feet(&world)
    );
    assert!(
        walk_to(&mut world, Vec2::new(205.0, 437.0), &[])
            && walk_to(&mut world, Vec2::new(205.0, 446.0), &[])
    );
    // The plunge takes the head under, and a swimmer who rests comes up.
    let motion = world.run(2.0, PlayerCommand::IDLE).motion;
    assert!(
        motion.stance == Stance::Swim && (0.1..0.6).contains(&motion.eye().y),
        "{}",
        motion.eye()
    );

    let shot = Ray { origin: motion.eye(), direction: Vec3::new(0.0, -0.6, 0.8) };
    let (hit, _) = world.trace(ME, shot, 100.0).unwrap();
    assert!(hit.struck == HitSurface::World(SurfaceKind::Water) && hit.point.y.abs() < 1e-3);
    assert!(walk_to(&mut world, Vec2::new(205.0, 385.0), &[]) && feet(&world).y > 3.0);
}

#[test]
fn the_islands_day_takes_its_set_minutes_and_the_ranges_stands_still() {
    let after_ten_seconds = |mode, day_minutes| {
        let mut world = World::new(Content::shared(), mode, 0).unwrap();
        world.set_rules(GameRules { day_minutes, ..GameRules::default() });
        for _ in 0..600 {
            tick::step(&mut world);
        }
        world.time
    };
    assert_eq!(after_ten_seconds(GameMode::Survival, 48.0), TimeOfDay::at(8, 5));
    assert_eq!(after_ten_seconds(GameMode::Survival, 1.0), TimeOfDay::at(12, 0));
    assert_eq!(after_ten_seconds(GameMode::Survival, 0.0), TimeOfDay::at(8, 0));
    assert_eq!(after_ten_seconds(GameMode::Range, 1.0), TimeOfDay::NOON);
}

#[test]
fn zombies_keep_moving_near_where_they_began_and_stay_out_of_walls() {
    let mut world = island(0);
    tick::step(&mut world);
    world.actors.retain(|_, actor| actor.zombie_kind().is_some());
    let homes: Vec<Vec3> = world.actors.values().map(|zombie| zombie.position).collect();
    let waists = |world: &World| {
        world.actors.values().map(|zombie| zombie.position + Vec3::Y).collect::<Vec<_>>()
    };
    for _ in 0..seconds_to_ticks(90.0) / 6 {
        let before = waists(&world);
        for _ in 0..6 {
            tick::step(&mut world);
        }
        assert!(
            before
                .into_iter()
                .zip(waists(&world))
                .all(|(from, to)| world.space.has_line_of_sight(from, to))
        );
    }
    assert!(homes.len() > 5);
    for (zombie, home) in world.actors.values().zip(homes) {
        assert!(
            (0.01..40.0).contains(&zombie.position.distance(home)),
            "{home}: {}",
            zombie.position
        );
    }
}
