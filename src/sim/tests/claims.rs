//! What keeps a base: locks, claims, spikes and the host's rules. Also its fire and its workbench.

use glam::Vec3;

use crate::sim::CommandButton::Use;
use crate::sim::building::{PlacementError, PlacementPose};
use crate::sim::systems::{construction, explosions, placing, progression, spawning};
use crate::sim::testing::{ME, OTHER, PLOT, tapping};
use crate::sim::{
    ActorKind, ActorSpawnKind, GameMode, GameRules, PlayerCommand, RequestRefusal, World,
    ZombieKind,
};

fn plot() -> World {
    let mut world = World::of(GameMode::Range, 0);
    world.actors.clear();
    spawning::join(&mut world, OTHER);
    world
}

fn form_group(world: &mut World) {
    world.groups.invite(&mut world.players, &world.mode_rules, ME, OTHER).unwrap();
    world.groups.accept_invitation(&mut world.players, OTHER).unwrap();
}

#[test]
fn a_crate_opens_to_its_owners_group_alone() {
    let mut world = plot().with_hut();
    placing::teleport(&mut world, OTHER, PLOT).unwrap();
    let opens = |world: &mut World| {
        world.act_at(OTHER, PLOT + Vec3::new(1.0, 0.4, -1.0), tapping(Use));
        (0..60).for_each(|_| world.act_at(OTHER, PLOT, PlayerCommand::IDLE));
        world.players[&OTHER].open_container.is_some()
    };
    assert!(!opens(&mut world));
    form_group(&mut world);
    assert!(opens(&mut world));
}

#[test]
fn a_flag_keeps_strangers_from_building_within_25_metres() {
    let mut world = plot();
    world.put("claim_flag", PLOT.with_y(0.0) + Vec3::NEG_Z * 12.0, 0.0).unwrap();
    let build = |world: &mut World, metres: f32| {
        let position = PLOT + Vec3::Z * (metres - 12.0);
        world.ready(OTHER, "wood_floor", position.with_y(0.0) + Vec3::X * 4.0);
        construction::validate_build(world, OTHER, PlacementPose { position, yaw: 0.0 }).map(drop)
    };
    assert_eq!(build(&mut world, 24.0), Err(RequestRefusal::from(PlacementError::Claimed)));
    assert_eq!(build(&mut world, 26.0), Ok(()));
    form_group(&mut world);
    assert_eq!(build(&mut world, 24.0), Ok(()));
}

#[test]
fn spikes_wound_a_zombie_and_spare_their_owner() {
    let mut world = plot();
    let spikes = PLOT.with_y(0.0);
    world.put("wood_spikes", spikes, 0.0).unwrap();
    placing::teleport(&mut world, ME, spikes + Vec3::Y * 0.3).unwrap();
    assert_eq!(world.run(2.0, PlayerCommand::IDLE).vitals.health, 100.0);
    placing::teleport(&mut world, ME, spikes + Vec3::Z * 6.0).unwrap();
    let brute = placing::spawn_actor(
        &mut world,
        ActorSpawnKind::Zombie(ZombieKind::Brute),
        spikes + Vec3::NEG_Z * 4.0,
    )
    .unwrap();
    world.run(4.0, PlayerCommand::IDLE);
    assert!(matches!(world.actors[brute].kind, ActorKind::Zombie { health, .. } if health < 400.0));
}

#[test]
fn the_host_decides_what_a_stranger_can_do_to_a_base_and_to_one_whose_owner_is_away() {
    let harm = |rules: GameRules, is_away: bool| {
        let mut world = plot();
        world.set_rules(rules);
        let floor = world.put("wood_floor", PLOT, 0.0).unwrap();
        placing::teleport(&mut world, OTHER, PLOT + Vec3::X * 9.0).unwrap();
        if is_away {
            world.players.remove(&ME);
        }
        let before = world.space.pieces().get(floor).unwrap().health;
        let content = world.content.clone();
        let grenade = content.item_named("grenade").unwrap().grenade.as_ref().unwrap();
        explosions::explode(&mut world, OTHER, PLOT + Vec3::Y * 3.0, 5.0, grenade);
        f32::from(before - world.space.pieces().get(floor).unwrap().health)
    };
    let usual = GameRules::default();
    let full = harm(usual, false);
    assert!(full > 0.0);
    assert_eq!(harm(GameRules { offline_damage: 0.25, ..usual }, false), full);
    assert!((harm(GameRules { offline_damage: 0.25, ..usual }, true) - full / 4.0).abs() <= 1.0);
    assert_eq!(harm(GameRules { pvp: false, ..usual }, false), 0.0);
}

#[test]
fn meat_is_cooked_by_a_fire_and_a_medkit_is_made_at_a_workbench() {
    for (item, place) in [("roast", "cooking_fire"), ("medkit", "workbench")] {
        let mut world = plot();
        world.supply(&[("raw_meat", 1), ("bandage", 3), ("cloth", 2)]);
        placing::teleport(&mut world, ME, PLOT.with_y(0.0) + Vec3::Z * 2.0).unwrap();
        let guid = world.content.guid(item);
        assert!(matches!(
            progression::craft(&mut world, ME, guid),
            Err(RequestRefusal::NotNear(_))
        ));
        world.put(place, PLOT.with_y(0.0), 0.0).unwrap();
        progression::craft(&mut world, ME, guid).unwrap();
        assert_eq!(world.carried(item), 1);
    }
}
