//! What is saved comes back, and a series of saves adds up to the world.

use glam::Vec3;
use proptest::prelude::*;

use super::*;
use crate::base::seeded_cases;
use crate::sim::building::PieceId;
use crate::sim::systems::{
    construction, explosions, items, persistence, placing, progression, rejoining, spawning,
};
use crate::sim::testing::{PLOT, tapping};
use crate::sim::{
    CommandButton, CosmeticToggle, DamageCause, InventoryCell, InventoryPage, ItemPlacement,
    PieceEventKind,
};

#[test]
fn a_survival_world_comes_back_exactly_but_for_the_wardrobe_of_somebody_who_lost_it() {
    let mut world = played(GameMode::Survival);
    world.players.get_mut(&ME).unwrap().gear.wardrobe.toggles.set(CosmeticToggle::Skin, false);
    assert_eq!(reloaded(&world), persistence::full_record(&world, "Ash"));
    world.kill(ME, DamageCause::Fall);
    let map = reloaded(&world);
    assert_eq!((&map.players[&ME].gear, map.state.dropped_items.len()), (&Default::default(), 7));
}

#[test]
fn a_career_needs_and_taken_loot_come_back() {
    let mut world = World::of(GameMode::Survival, 0);
    progression::award_xp(&mut world, ME, 47);
    world.players.change_reputation(ME, -40);
    progression::learn_skill(&mut world, ME, crate::sim::Skill::Stealth).unwrap();
    world.run(7.0, PlayerCommand::IDLE);
    items::clear_ground(&mut world);
    let mut again = World::new(Content::shared(), GameMode::Survival, 0).unwrap();
    persistence::restore(&mut again, reloaded(&world)).unwrap();
    spawning::join(&mut again, ME);
    let kept = |world: &World| {
        (
            world.players[&ME].career,
            world.me().skills,
            world.me().vitals.food,
            persistence::map_state(world).loot_spawns,
        )
    };
    assert_eq!(kept(&again), kept(&world));
    assert!(world.me().vitals.food < 1.0 && !kept(&world).3.is_empty());
}

#[test]
fn a_pilot_comes_back_in_the_air_in_their_seat() {
    let mut world = World::of(GameMode::Survival, 0);
    world.drive("helicopter", glam::Vec3::new(-335.0, 5.0, 200.0));
    world.run(5.0, crate::sim::testing::walking(&[]));
    let mut again = World::new(Content::shared(), GameMode::Survival, 0).unwrap();
    persistence::restore(&mut again, reloaded(&world)).unwrap();
    spawning::join(&mut again, ME);
    assert_eq!(persistence::map_state(&again).vehicles, persistence::map_state(&world).vehicles);
    assert!(
        again.run(2.0, PlayerCommand::IDLE).is_driving() && again.me().motion.position.y > 25.0
    );
}

#[test]
fn outside_survival_no_wardrobe_is_loaded_and_what_was_worn_is_carried() {
    let mut world = World::new(Content::shared(), GameMode::Range, 0).unwrap();
    persistence::restore(&mut world, reloaded(&played(GameMode::Range))).unwrap();
    spawning::join(&mut world, ME);
    let gear = &world.players[&ME].gear;
    assert_eq!((&gear.wardrobe, gear.inventory.items().count()), (&Default::default(), 6));
    assert!(world.me().weapon().is_some_and(|weapon| weapon.state.attachments.sight.is_some()));
}

#[test]
fn what_has_lost_its_room_lies_at_its_owners_feet() {
    let mut before = World::of(GameMode::Range, 0);
    before.dress(ME, &["daypack"]);
    before.arm(&[&["axe"][..], &["red_dot"; 20]].concat());
    let mut after = World::new(Content::shared(), GameMode::Range, 0).unwrap();
    persistence::restore(&mut after, reloaded(&before)).unwrap();
    spawning::join(&mut after, ME);
    assert_eq!(after.players[&ME].gear.inventory.items().chain(after.dropped_stacks()).count(), 22);
}

#[test]
fn the_mark_of_a_death_and_its_pile_come_back() {
    let mut world = played(GameMode::Survival);
    world.kill(ME, DamageCause::Fall);
    let at = world.me().motion.position;
    let mut again = World::new(Content::shared(), GameMode::Survival, 0).unwrap();
    persistence::restore(&mut again, reloaded(&world)).unwrap();
    spawning::join(&mut again, ME);
    let markers = &again.players[&ME].death_markers;
    assert_eq!((markers.last_death, markers.piles[0].seconds_left), (Some(at), 30 * 60));
}

#[test]
fn a_number_that_is_not_finite_cannot_make_a_world_unreadable() {
    let mut world = played(GameMode::Range);
    world.players.get_mut(&ME).unwrap().pawn.motion.position =
        Vec3::new(f32::NAN, f32::INFINITY, 3.0);
    let position = reloaded(&world).players[&ME].living.unwrap().pawn.motion.position;
    assert!(position.is_finite() && position.z == 3.0);
}

#[test]
fn a_save_holds_only_the_pieces_that_changed_and_the_players_who_were_there() {
    let mut world = World::of(GameMode::Range, 0).with_hut();
    spawning::join(&mut world, OTHER);
    rejoining::leave(&mut world, OTHER, "Birch");
    let first = changes_of(&mut world).changes;
    assert_eq!((first.pieces.len(), first.players.len()), (10, 2));
    construction::demolish(&mut world, PieceId(9), ME, PieceEventKind::Broke);
    let second = changes_of(&mut world).changes;
    assert_eq!(second.pieces, [(PieceId(9), None)].into());
    assert_eq!(second.players.keys().collect::<Vec<_>>(), [&ME]);
}

/// Makes the kind of change that `number` picks. A change that the rules refuse is part of the test.
fn change(world: &mut World, number: u8, file: &mut WorldFileHandle) {
    let [hands, store] = [InventoryPage::HANDS, InventoryPage::CONTAINER]
        .map(|page| ItemPlacement { corner: InventoryCell { page, x: 0, y: 0 }, is_turned: false });
    let work = |world: &mut World, offset: Vec3| {
        placing::teleport(world, ME, PLOT + Vec3::new(0.3, 0.0, 0.4)).ok();
        world.act_at(ME, PLOT + offset, tapping(CommandButton::Use));
    };
    match number {
        0 => work(world, Vec3::new(0.0, 1.2, 2.0)),
        1 => work(world, Vec3::new(-1.0, 0.3, -0.6)),
        2 | 3 => {
            work(world, Vec3::new(1.0, 0.4, -1.0));
            let (from, to) = if number == 2 { (hands, store) } else { (store, hands) };
            items::move_item(world, ME, from.corner, to).ok();
        }
        4 => drop(world.put("bed", PLOT + Vec3::new(-1.0, 0.0, -0.6), 0.0)),
        5 => drop(world.put("wood_floor", PLOT + Vec3::X * 4.0, 0.0)),
        6 | 7 => {
            construction::demolish(world, PieceId(u32::from(number) + 3), ME, PieceEventKind::Broke)
        }
        8 => {
            let content = Content::shared();
            let grenade = content.item_named("grenade").unwrap().grenade.as_ref().unwrap();
            explosions::explode(world, ME, PLOT + Vec3::new(0.0, 1.0, -7.0), 6.0, grenade);
        }
        9 => drop(
            world
                .groups
                .invite(&mut world.players, &world.mode_rules, ME, OTHER)
                .and_then(|()| world.groups.accept_invitation(&mut world.players, OTHER)),
        ),
        10 => world.groups.leave(&mut world.players, ME),
        11 if world.players.contains_key(&OTHER) => {
            placing::teleport(world, OTHER, Vec3::new(0.0, 0.0, -390.0)).unwrap();
            items::give(world, OTHER, Content::shared().item_named("axe").unwrap(), 1).unwrap();
            items::drop_item(world, OTHER, Some(world.content.guid("axe"))).unwrap();
            rejoining::leave(world, OTHER, "Ash");
            world.run(1.0, PlayerCommand::IDLE);
        }
        11 => {
            if rejoining::needs_saved_player(world, OTHER) {
                world
                    .absent_players
                    .load(OTHER, file.player(&world.arena, OTHER).unwrap().unwrap());
            }
            spawning::join(world, OTHER);
        }
        _ => file.save(changes_of(world)).unwrap(),
    }
}

proptest! {
    #![proptest_config(seeded_cases(24))]

    #[test]
    fn any_series_of_saves_adds_up_to_the_world(numbers in prop::collection::vec(0..15u8, 30)) {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("a");
        let mut world = World::of(GameMode::Range, 0).with_hut();
        let mut file = open(&path);
        spawning::join(&mut world, OTHER);
        world.arm(&["axe"]);
        for number in numbers {
            change(&mut world, number, &mut file);
        }
        let whole = persistence::full_record(&world, "Ash");
        file.save(changes_of(&mut world)).unwrap();
        drop(file);
        let players: Vec<PlayerId> = whole.players.keys().copied().collect();
        prop_assert_eq!(open(&path).read_arena(&world.arena, &players).unwrap(), Some(whole));
        prop_assert!(check(&path).is_ok());
    }
}

#[test]
fn a_save_returns_while_the_disk_is_held_up_and_one_that_fails_is_in_the_next() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), [1]);
    let save_thread = SaveThread::start(open(&path)).unwrap();
    let rival = rusqlite::Connection::open(&path).unwrap();
    let mut world = World::of(GameMode::Range, 0).with_hut();
    let [first, second] = [(); 2].map(|()| changes_of(&mut world));
    rival.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let receipt = save_thread.submit(move |file| Ok(file.save(first)?));
    assert!(receipt.poll().is_none());
    assert!(receipt.wait().unwrap_err().to_string().contains("not saved"));
    drop(rival);
    save_thread.submit(move |file| Ok(file.save(second)?)).wait().unwrap();
    assert_eq!(check(&path).unwrap().pieces, 10);
}
