//! How long things stay on the ground, and that nobody can shorten that for another.

use glam::Vec3;

use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::content::ClothingSlot;
use crate::sim::building::PieceId;
use crate::sim::systems::{construction, items, persistence, placing, rejoining, spawning, tick};
use crate::sim::testing::{ME, PLOT, tapping};
use crate::sim::{
    CommandButton, DamageCause, GameEvent, GameMode, InventoryCell, InventoryPage, ItemPlacement,
    PieceEventKind, PlayerCommand, World,
};

const OTHER: PlayerId = PlayerId(2);
const NEAR: Vec3 = Vec3::new(70.0, 0.0, 36.0);
const FAR: Vec3 = Vec3::new(20.0, 0.0, -390.0);

fn pass(world: &mut World, seconds: u32) {
    for _ in 0..seconds * TICKS_PER_SECOND {
        tick::step(world);
    }
}

fn count(world: &World, item: &str) -> usize {
    world.dropped_stacks().filter(|stack| stack.guid == world.content.guid(item)).count()
}

fn drop_one(world: &mut World, id: PlayerId, item: &str) {
    let content = world.content.clone();
    items::give(world, id, content.item_named(item).unwrap(), 1).unwrap();
    items::drop_item(world, id, Some(content.guid(item))).unwrap();
}

/// `ME` has died at `at` with a carbine, and `OTHER` is near the firing line.
fn with_a_death(at: Vec3) -> World {
    let mut world = World::of(GameMode::Range, 0);
    spawning::join(&mut world, OTHER);
    placing::teleport(&mut world, ME, at).unwrap();
    world.arm(&["carbine"]);
    world.kill(ME, DamageCause::Fall);
    world
}

fn seconds_left(world: &World) -> Vec<u32> {
    world.players[&ME].death_markers.piles.iter().map(|pile| pile.seconds_left).collect()
}

#[test]
fn no_flood_of_drops_or_spills_takes_anothers_things_away() {
    let mut world = with_a_death(NEAR);
    drop_one(&mut world, ME, "axe");
    for _ in 0..650 {
        drop_one(&mut world, OTHER, "wood_pillar");
    }
    assert_eq!(count(&world, "wood_pillar"), 512);
    let content = world.content.clone();
    for _ in 0..30 {
        items::give(&mut world, OTHER, content.item_named("helmet").unwrap(), 100).unwrap();
    }
    assert_eq!([count(&world, "carbine"), count(&world, "axe")], [1, 1]);
    let heaped = persistence::full_record(&world, "").heaps.values().flatten().count();
    assert_eq!(
        count(&world, "helmet") + heaped + world.players[&OTHER].gear.inventory.items().count(),
        3000
    );
    world.arm(&["pistol"]);
    items::drop_item(&mut world, ME, None).unwrap();
    assert!(
        heaped > 0 && persistence::full_record(&world, "").heaps.keys().any(|key| key.owner == ME),
        "it waits for room"
    );
}

#[test]
fn a_pile_ages_only_while_its_owner_is_alive_and_in_the_game() {
    let mut world = with_a_death(FAR);
    world.run(14.0, PlayerCommand::IDLE);
    assert_eq!(seconds_left(&world), [1800]);
    world.tick(tapping(CommandButton::Jump));
    pass(&mut world, 100);
    assert_eq!(seconds_left(&world), [1700]);
    rejoining::leave(&mut world, ME, "Ash");
    pass(&mut world, 1800);
    assert_eq!(
        (count(&world, "carbine"), persistence::full_record(&world, "").heaps.len()),
        (0, 1)
    );
    placing::teleport(&mut world, OTHER, FAR + Vec3::Z * 60.0).unwrap();
    pass(&mut world, 1);
    assert_eq!(count(&world, "carbine"), 1, "others can still find it");
    placing::teleport(&mut world, OTHER, NEAR).unwrap();
    pass(&mut world, 1);
    spawning::join(&mut world, ME);
    assert_eq!(seconds_left(&world), [1700]);
    pass(&mut world, 1699);
    assert_eq!(count(&world, "carbine"), 1);
    pass(&mut world, 1);
    assert_eq!((count(&world, "carbine"), seconds_left(&world)), (0, vec![]));
}

#[test]
fn nothing_vanishes_in_front_of_anybody() {
    let mut world = World::of(GameMode::Range, 0);
    drop_one(&mut world, ME, "axe");
    pass(&mut world, 1900);
    assert_eq!(count(&world, "axe"), 1);
    placing::teleport(&mut world, ME, FAR).unwrap();
    pass(&mut world, 1);
    assert_eq!(count(&world, "axe"), 0);
}

#[test]
fn what_falls_out_of_a_crate_waits_for_the_crates_owner() {
    let mut world = World::of(GameMode::Range, 0).with_hut();
    world.arm(&["axe"]);
    placing::teleport(&mut world, ME, PLOT).unwrap();
    world.act_at(ME, PLOT + Vec3::new(1.0, 0.4, -1.0), tapping(CommandButton::Use));
    let [hands, container] = [InventoryPage::HANDS, InventoryPage::CONTAINER]
        .map(|page| InventoryCell { page, x: 0, y: 0 });
    items::move_item(&mut world, ME, hands, ItemPlacement { corner: container, is_turned: false })
        .unwrap();
    rejoining::leave(&mut world, ME, "Ash");
    spawning::join(&mut world, OTHER);
    construction::demolish(&mut world, PieceId(9), OTHER, PieceEventKind::Broke);
    pass(&mut world, 1900);
    assert_eq!(count(&world, "axe"), 1);
}

#[test]
fn goggles_that_have_no_room_fall_and_their_owner_is_told() {
    let mut world = World::of(GameMode::Range, 0);
    world.dress(ME, &["goggles_military"]);
    let content = world.content.clone();
    items::give(&mut world, ME, content.item_named("red_dot").unwrap(), 40).unwrap();
    world.events.clear();
    items::change_clothes(&mut world, ME, ClothingSlot::Glasses, |gear, _| {
        gear.unwear(ClothingSlot::Glasses, None)
    })
    .unwrap();
    let item = content.guid("goggles_military");
    assert!(world.events.contains(&GameEvent::Spilled { by: ME, item, count: 1 }));
}
