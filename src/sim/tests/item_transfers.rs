use glam::Vec3;

use crate::base::seconds_to_ticks;
use crate::content::{Content, GridSize};
use crate::sim::CommandButton::{Fire, FireMode, Melee, Reload, Use};
use crate::sim::systems::{combat, commands, items, placing, spawning};
use crate::sim::testing::{ME, OTHER, facing, tapping};
use crate::sim::{
    DamageCause, DamageInfo, GameEvent, GameMode, ItemStack, PlayerCommand, RequestRefusal, World,
};

/// Counts the rounds in magazines, in the inventory and on the ground.
fn rounds(world: &World) -> u32 {
    let content = &world.content;
    let carried = world.players[&ME].gear.inventory.items();
    let count = |item: &ItemStack| match content.item(item.guid).unwrap() {
        def if def.gun.is_some() => u32::from(item.gun_state().ammo),
        _ => item.count.into(),
    };
    carried.chain(world.dropped_stacks()).map(count).sum()
}

#[test]
fn switching_dropping_striking_or_dying_on_any_tick_of_a_reload_conserves_ammunition() {
    let content = Content::shared();
    let mut world = World::of(GameMode::Range, 0);
    let interruptions: [fn(&mut World); 5] = [
        |world| {
            items::change_gear(world, ME, |gear, content| {
                gear.equip(content.item_named("pistol").ok())
            })
            .unwrap()
        },
        |world| items::drop_item(world, ME, None).unwrap(),
        |world| {
            let gun = world.me().gun(&world.content).unwrap();
            let rounds = world.content.guid(&gun.rounds);
            items::drop_item(world, ME, Some(rounds)).unwrap();
        },
        |world| commands::run_command(world, ME, &tapping(Melee)),
        |world| {
            combat::hurt(
                world,
                ME,
                DamageInfo { amount: 100.0, cause: DamageCause::Command, direction: Vec3::Y },
            )
            .unwrap()
        },
    ];
    for item in content.items().filter(|item| item.gun.is_some()) {
        // The gun that loads singly gets the time for two shells.
        let ticks = seconds_to_ticks(item.gun.as_ref().unwrap().reload_seconds.max(1.2)) + 2;
        for (tick, interrupt) in
            (0..ticks).flat_map(|tick| interruptions.map(|interrupt| (tick, interrupt)))
        {
            items::clear_ground(&mut world);
            world.events.clear();
            spawning::join(&mut world, ME);
            world.arm(&[&item.id, "pistol"]);
            let before = rounds(&world);
            for _ in 0..60 {
                commands::run_command(&mut world, ME, &facing(0.0, 10.0, tapping(Fire)));
            }
            commands::run_command(&mut world, ME, &tapping(Reload));
            assert!(world.me().weapon().unwrap().is_reloading());
            for _ in 0..tick {
                commands::run_command(&mut world, ME, &PlayerCommand::IDLE);
            }
            interrupt(&mut world);
            for _ in 0..ticks {
                commands::run_command(&mut world, ME, &PlayerCommand::IDLE);
            }
            assert_eq!(
                rounds(&world) + world.me().shots_fired,
                before,
                "{} at tick {tick}",
                item.id
            );
        }
    }
}

fn look_at_the_ground(world: &World, command: PlayerCommand) -> PlayerCommand {
    let direction = (world.dropped_items.states(&world.space).next().unwrap().1.position
        - world.me().motion.eye())
    .normalize();
    facing(direction.x.atan2(-direction.z).to_degrees(), direction.y.acos().to_degrees(), command)
}

#[test]
fn a_dropped_gun_comes_to_rest_and_is_picked_up_as_it_was_by_one_player_alone() {
    let mut world = World::of(GameMode::Range, 0);
    spawning::join(&mut world, OTHER);
    placing::teleport(&mut world, OTHER, glam::Vec3::ZERO).unwrap();
    world.arm(&["carbine", "scope_4x", "bayonet"]);
    world.run(0.1, tapping(Fire));
    world.tick(tapping(FireMode));
    let gun = world.players[&ME].gear.held().cloned();
    items::drop_item(&mut world, ME, None).unwrap();
    world.run(3.0, PlayerCommand::IDLE);
    let (_, dropped) = world.dropped_items.states(&world.space).next().unwrap();
    assert!(
        (0.0..0.15).contains(&dropped.position.y) && world.me().weapon().is_none(),
        "{dropped:?}"
    );

    world.tick(facing(180.0, 120.0, tapping(Use)));
    assert_eq!(world.dropped_items.states(&world.space).count(), 1);
    let reaching = look_at_the_ground(&world, tapping(Use));
    for id in [OTHER, ME] {
        commands::run_command(&mut world, id, &reaching);
    }
    let held = [OTHER, ME].map(|id| world.players[&id].gear.held().cloned());
    assert_eq!((held, world.dropped_items.states(&world.space).count()), ([gun, None], 0));
}

#[test]
fn an_item_stays_on_the_ground_when_there_is_no_room_for_it() {
    let mut world = World::of(GameMode::Range, 0);
    world.arm(&["axe"]);
    items::drop_item(&mut world, ME, None).unwrap();
    world.run(2.0, PlayerCommand::IDLE);
    // Two axes go in the weapon slots, and the hands take three lying and two upright.
    world.arm(&["axe"; 7]);
    world.tick(look_at_the_ground(&world, tapping(Use)));
    assert_eq!(
        world.events.last(),
        Some(&GameEvent::Refused {
            by: ME,
            why: RequestRefusal::NoRoom { size: GridSize(3, 1), count: 1 }
        })
    );
    assert_eq!(world.dropped_items.states(&world.space).count(), 1);
}

#[test]
fn nothing_dropped_against_a_wall_on_a_hill_or_at_the_maps_edge_is_lost() {
    let mut world = World::of(GameMode::Range, 0);
    let edge = world.space.clamp_to_map(Vec3::X * 9000.0);
    for (position, yaw) in
        [(Vec3::new(14.0, 0.0, 54.05), 180.0), (Vec3::new(-27.0, 0.0, -3.0), 270.0), (edge, 90.0)]
    {
        items::clear_ground(&mut world);
        world.events.clear();
        let feet = position.with_y(world.space.terrain_under(position).0);
        placing::teleport(&mut world, ME, feet).unwrap();
        world.arm(&["marksman_rifle"]);
        world.tick(facing(yaw, 90.0, PlayerCommand::IDLE));
        items::drop_item(&mut world, ME, None).unwrap();
        world.run(4.0, PlayerCommand::IDLE);
        world.tick(look_at_the_ground(&world, tapping(Use)));
        assert!(
            world.me().weapon().is_some(),
            "at {position}: {:?}",
            world.dropped_items.states(&world.space).next()
        );
    }
}
