use glam::Vec3;

use crate::sim::CommandButton::{Aim, Crouch, Fire, Jump, Melee, Prone};
use crate::sim::systems::{combat, commands, explosions, placing, spawning};
use crate::sim::testing::{ME, OTHER, facing, holding, tapping, walking};
use crate::sim::{
    CommandButton, DamageCause, DamageInfo, GameEvent, GameMode, PlayerCommand, World,
};

/// `ME` is at the origin, and `OTHER` this far down the lane with their back turned.
fn duel(distance: f32, ids: &[&str]) -> World {
    let mut world = World::of(GameMode::Range, 0);
    spawning::join(&mut world, OTHER);
    placing::teleport(&mut world, OTHER, Vec3::NEG_Z * distance).unwrap();
    world.arm(ids);
    world
}

fn lost(world: &World) -> f32 {
    100.0 - world.players[&OTHER].pawn.vitals.health
}

fn shoot_at(world: &mut World, point: Vec3) {
    let direction = (point - world.me().motion.eye()).normalize();
    let aimed =
        facing(direction.x.asin().to_degrees(), direction.y.acos().to_degrees(), holding(&[Aim]));
    world.run(0.3, aimed);
    world.tick(PlayerCommand { pressed: tapping(Fire).pressed, ..aimed });
}

fn kill(world: &mut World) {
    combat::hurt(
        world,
        ME,
        DamageInfo { amount: 100.0, cause: DamageCause::Command, direction: Vec3::Y },
    )
    .unwrap();
}

#[test]
fn a_bullet_deals_its_damage_by_hit_zone_and_a_kill_is_credited_to_the_shooter() {
    for (x, y, damage) in [(0.0, 1.7, 56.0), (0.0, 1.2, 28.0), (0.12, 0.4, 19.6), (0.6, 1.2, 0.0)] {
        let mut world = duel(10.0, &["carbine"]);
        shoot_at(&mut world, Vec3::new(x, y, -10.0));
        assert!((lost(&world) - damage).abs() < 1e-4, "at {x}, {y}: {}", lost(&world));
    }
    let mut world = duel(10.0, &["marksman_rifle"]);
    shoot_at(&mut world, Vec3::new(0.0, 1.7, -10.0));
    let died = GameEvent::Died {
        by: OTHER,
        cause: DamageCause::Shot(ME),
        with: world.me().in_hand.guid(),
    };
    assert!(world.events.contains(&died) && world.events.contains(&GameEvent::Killed { by: ME }));
}

#[test]
fn hit_zones_follow_the_stance() {
    for (stance, height, damage) in [(Crouch, 1.7, 0.0), (Prone, 1.0, 0.0), (Prone, 0.15, 28.0)] {
        let mut world = duel(10.0, &["carbine"]);
        for _ in 0..120 {
            commands::run_command(&mut world, OTHER, &facing(90.0, 90.0, holding(&[stance])));
        }
        shoot_at(&mut world, Vec3::new(if damage > 0.0 { -0.5 } else { 0.0 }, height, -10.0));
        assert_eq!(lost(&world), damage, "{stance:?} at {height}");
    }
}

/// Returns the health lost to a second of holding `button`, aimed at the chest from `distance`.
fn struck(ids: &[&str], button: CommandButton, distance: f32) -> f32 {
    let mut world = duel(distance, ids);
    let pitch = 90.0 + (0.5 / distance).atan().to_degrees();
    world.tick(facing(0.0, pitch, tapping(button)));
    world.run(0.85, facing(0.0, pitch, holding(&[button])));
    lost(&world)
}

#[test]
fn a_held_button_swings_at_the_weapons_own_pace_and_nothing_lands_beyond_its_reach() {
    assert_eq!([struck(&["axe"], Fire, 2.0), struck(&["axe"], Fire, 3.0)], [60.0, 0.0]);
    assert_eq!(
        [struck(&["chainsaw"], Fire, 1.5), struck(&[], Fire, 1.5)],
        [8.0 * 11.0, 2.0 * 12.0]
    );
}

#[test]
fn a_bayonet_makes_a_rifles_blow_longer_and_harder() {
    let bare = &["marksman_rifle"][..];
    let fixed = &["marksman_rifle", "bayonet"][..];
    assert_eq!([struck(bare, Melee, 1.5), struck(bare, Melee, 2.7)], [20.0, 0.0]);
    assert_eq!(struck(fixed, Melee, 2.7), 40.0);
}

#[test]
fn a_grenade_bounces_comes_to_rest_and_goes_off_three_seconds_after_it_leaves_the_hand() {
    let mut world = duel(100.0, &["grenade"]);
    world.tick(facing(0.0, 165.0, tapping(Fire)));
    let heights = (0..240).filter_map(|_| {
        world.tick(facing(0.0, 165.0, PlayerCommand::IDLE));
        world.dropped_items.states(&world.space).next().map(|(_, item)| item.position.y)
    });
    let heights: Vec<f32> = heights.collect();
    let rebound = heights[10..].iter().copied().fold(0.0, f32::max);
    assert!(
        heights.len() == 179 && rebound > 0.5 && (0.0..0.15).contains(&heights[178]),
        "{heights:?}"
    );
    assert!(world.events.iter().any(|event| matches!(event, GameEvent::Bounced { .. })));
    assert!(matches!(
        world.events.iter().rfind(|event| matches!(event, GameEvent::Exploded { .. })),
        Some(GameEvent::Exploded { radius: 9.0, .. })
    ));
    assert!(
        world.me().in_hand.guid().is_none()
            && world.dropped_items.states(&world.space).next().is_none()
    );
}

#[test]
fn a_grenade_at_full_speed_passes_through_neither_a_thin_wall_nor_the_ground() {
    let mut world = World::of(GameMode::Range, 0);
    for index in 0..12u8 {
        let x = 3.4 + 0.15 * f32::from(index);
        let pitch = if index.is_multiple_of(2) { 90.0 } else { 179.0 };
        spawning::join(&mut world, ME);
        // The rack's boards are 4 cm thick, at Z = −3.84.
        placing::teleport(&mut world, ME, Vec3::new(x, 0.0, -2.0 - (x - 3.4) / 4.0)).unwrap();
        world.arm(&["grenade"]);
        world.tick(facing(0.0, pitch, tapping(Fire)));
        for tick in 0..200 {
            world.tick(facing(0.0, pitch, PlayerCommand::IDLE));
            let is_through = |at: Vec3| at.y < -0.05 || (tick < 40 && at.z < -3.84);
            assert!(
                !world
                    .dropped_items
                    .states(&world.space)
                    .any(|(_, item)| is_through(item.position)),
                "from {x} at {pitch}"
            );
        }
    }
}

#[test]
fn a_blast_falls_off_to_its_edge_and_a_wall_stops_it() {
    let damage_at = |victim: Vec3, blast: Vec3| {
        let mut world = duel(0.0, &[]);
        placing::teleport(&mut world, OTHER, victim).unwrap();
        let content = world.content.clone();
        let grenade = content.item_named("grenade").unwrap().grenade.as_ref().unwrap();
        explosions::explode(&mut world, ME, blast + Vec3::Y * 0.875, 10.0, grenade);
        lost(&world)
    };
    let lane = Vec3::NEG_Z * 40.0;
    let found = [2.0, 5.0, 9.0, 10.5].map(|away| damage_at(lane, lane + Vec3::Z * away).round());
    assert_eq!(found, [100.0, 45.0, 2.0, 0.0]);
    // The hut stands between the victim and the blast.
    assert_eq!(damage_at(Vec3::new(-17.5, 0.0, 16.0), Vec3::new(-9.0, 0.0, 16.0)), 0.0);
}

#[test]
fn the_dead_neither_move_nor_look_and_may_return_after_three_seconds() {
    let mut world = duel(10.0, &["carbine"]);
    placing::teleport(&mut world, ME, Vec3::NEG_Z * 50.0).unwrap();
    let alive = *world.run(1.0, walking(&[]));
    kill(&mut world);
    let struggling =
        facing(140.0, 60.0, PlayerCommand { pressed: tapping(Jump).pressed, ..walking(&[Fire]) });
    let dead = *world.run(2.9, struggling);
    assert_eq!(
        (dead.motion.position, dead.look(), dead.vitals.health),
        (alive.motion.position, alive.look(), 0.0)
    );

    let reborn = world.run(0.1, struggling);
    assert_eq!(
        (reborn.motion.position, reborn.look(), reborn.vitals.health),
        (Vec3::ZERO, alive.look(), 100.0)
    );
    kill(&mut world);
    assert!(!world.run(14.9, PlayerCommand::IDLE).vitals.is_alive());
    assert!(world.run(0.1, PlayerCommand::IDLE).vitals.is_alive());
}
