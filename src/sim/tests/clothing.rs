use glam::Vec3;

use crate::base::ViewAngles;
use crate::content::{ClothingSlot, Content, GridSize};
use crate::sim::CommandButton::{Fire, Reload};
use crate::sim::systems::{items, placing, spawning};
use crate::sim::testing::{ME, OTHER, tapping};
use crate::sim::{
    DamageCause, GameEvent, GameMode, GameRules, HitZone, InventoryCell, InventoryPage,
    ItemPlacement, PlayerCommand, PlayerFigure, Ray, RequestRefusal, World, page_size,
};

fn dressed(garments: &[&str]) -> World {
    let mut world = World::of(GameMode::Range, 0);
    world.dress(ME, garments);
    world
}

fn place(page: u8, x: u8, y: u8, is_turned: bool) -> ItemPlacement {
    ItemPlacement { corner: InventoryCell { page: InventoryPage(page), x, y }, is_turned }
}

fn take_off(world: &mut World, slot: ClothingSlot) -> Result<(), RequestRefusal> {
    items::change_clothes(world, ME, slot, |gear, content| {
        gear.wear_from_cell(content, slot, InventoryCell::NOTHING)
    })
}

fn on_the_ground(world: &World) -> Vec<&str> {
    let mut ids: Vec<_> = world
        .dropped_stacks()
        .map(|item| world.content.item(item.guid).unwrap().id.as_str())
        .collect();
    ids.sort_unstable();
    ids
}

#[test]
fn there_are_several_garments_for_each_slot_and_at_least_28_in_all() {
    let content = Content::shared();
    let counts = ClothingSlot::all()
        .map(|slot| content.items().filter(|def| def.slot() == Some(slot)).count());
    assert!(
        counts.iter().all(|count| *count >= 3) && counts.iter().sum::<usize>() >= 28,
        "{counts:?}"
    );
}

#[test]
fn speed_and_fall_damage_are_products_over_the_slots_and_follow_every_change() {
    let mut world = dressed(&["heavy_vest", "large_backpack", "tactical_pants"]);
    assert!((world.me().outfit.speed - 0.646).abs() < 1e-6);
    world.dress(ME, &["parachute_pants"]);
    let outfit = world.me().outfit;
    assert!(
        (outfit.speed - 0.68).abs() < 1e-6
            && outfit.fall_damage == 0.0
            && outfit.prevents_broken_legs
    );
}

#[test]
fn armour_covers_its_zones_by_its_quality_and_each_hit_costs_one() {
    let world = dressed(&["helmet", "heavy_vest", "parka", "tactical_pants"]);
    let mut wardrobe = world.players[&ME].gear.wardrobe.clone();
    wardrobe.worn_mut(ClothingSlot::Hat).unwrap().quality = 50;
    for (zone, expected, expected_damage) in [
        (HitZone::Head, 0.6 + 0.4 * 0.5, vec![(ClothingSlot::Hat, 49)]),
        (HitZone::Torso, 0.6 * 0.9, vec![(ClothingSlot::Vest, 99), (ClothingSlot::Shirt, 99)]),
        (HitZone::Arm, 0.9 + 0.1 * 0.01, vec![(ClothingSlot::Shirt, 98)]),
        (HitZone::Leg, 0.85, vec![(ClothingSlot::Pants, 99)]),
    ] {
        let mut damaged = Vec::new();
        let share = wardrobe
            .absorb_hit(zone, &world.content, |slot, quality| damaged.push((slot, quality)));
        assert!(
            (share - expected).abs() < 1e-6 && damaged == expected_damage,
            "{zone:?}: {share}, {damaged:?}"
        );
    }
}

#[test]
fn a_shot_at_a_vest_hurts_less_and_wears_it_down() {
    let losses = [&[][..], &["heavy_vest"]].map(|garments| {
        let mut world = World::of(GameMode::Range, 0);
        spawning::join(&mut world, OTHER);
        placing::teleport(&mut world, OTHER, Vec3::NEG_Z * 3.0).unwrap();
        world.dress(OTHER, garments);
        world.arm(&["pistol"]);
        let look = ViewAngles::from_direction(Vec3::new(0.0, 1.2, -3.0) - world.me().motion.eye());
        world.run(1.0, PlayerCommand { look, ..PlayerCommand::IDLE });
        world.tick(PlayerCommand { look, ..tapping(Fire) });
        let damaged = world.events.contains(&GameEvent::GarmentDamaged {
            by: OTHER,
            slot: ClothingSlot::Vest,
            quality: 99,
        });
        (100.0 - world.players[&OTHER].pawn.vitals.health, damaged)
    });
    assert!(
        (losses[1].0 / losses[0].0 - 0.6).abs() < 1e-4 && losses[1].1 && !losses[0].1,
        "{losses:?}"
    );
}

#[test]
fn taking_off_a_backpack_removes_its_room_and_what_no_longer_fits_falls() {
    let mut world = dressed(&["daypack"]);
    world.arm(&[&["pistol"][..], &["red_dot"; 4 * 3 + 5 * 3]].concat());
    take_off(&mut world, ClothingSlot::Backpack).unwrap();
    let gear = &world.players[&ME].gear;
    assert_eq!(
        page_size(InventoryPage::of(ClothingSlot::Backpack), gear, &world.content),
        GridSize(0, 0)
    );
    // The pack itself falls, with the twelve items that were in it.
    assert_eq!((gear.inventory.items().count(), on_the_ground(&world).len()), (1 + 15, 13));
}

#[test]
fn what_is_held_from_a_pocket_is_put_away_first_unless_it_is_busy() {
    let mut world = dressed(&["field_jacket"]);
    world.arm(&["pistol"]);
    items::change_gear(&mut world, ME, |gear, content| {
        gear.move_item(content, place(0, 0, 0, false).corner, place(2, 1, 1, false))
    })
    .unwrap();
    world.run(1.0, tapping(Fire));
    world.tick(tapping(Reload));
    let before = world.players[&ME].gear.clone();
    assert_eq!(
        (take_off(&mut world, ClothingSlot::Shirt), &world.players[&ME].gear),
        (Err(RequestRefusal::Busy), &before)
    );
    world.run(4.0, PlayerCommand::IDLE);
    take_off(&mut world, ClothingSlot::Shirt).unwrap();
    assert!(
        world.me().weapon().is_none() && world.players[&ME].gear.inventory.items().count() == 3
    );
}

#[test]
fn an_item_moves_turns_trades_places_and_stacks_only_where_it_fits() {
    let mut world = dressed(&[]);
    world.arm(&["bayonet", "red_dot", "beans"]);
    let mut shift = |from: ItemPlacement, to: ItemPlacement| {
        items::change_gear(&mut world, ME, |gear, content| gear.move_item(content, from.corner, to))
    };
    assert_eq!(
        shift(place(9, 1, 0, false), place(9, 4, 0, false)),
        Err(RequestRefusal::NoRoomThere)
    );
    assert_eq!(shift(place(9, 1, 0, false), place(9, 4, 0, true)), Ok(()));
    assert_eq!(
        shift(place(9, 2, 0, false), place(0, 0, 0, false)),
        Err(RequestRefusal::NoRoomThere)
    );
    assert_eq!(shift(place(9, 2, 0, false), place(9, 3, 0, false)), Ok(()));
    assert_eq!(shift(place(9, 0, 2, false), place(9, 1, 2, false)), Err(RequestRefusal::EmptyCell));
    assert_eq!(
        shift(place(9, 2, 0, false), place(200, 255, 255, true)),
        Err(RequestRefusal::NoRoomThere)
    );
    let places: Vec<_> = world.players[&ME]
        .gear
        .inventory
        .entries()
        .iter()
        .map(|entry| entry.place.unwrap())
        .collect();
    assert_eq!(places, [place(9, 4, 0, true), place(9, 3, 0, false), place(9, 2, 0, false)]);
}

#[test]
fn the_cause_of_death_picks_the_rule_that_takes_the_clothes() {
    for (cause, pvp, pve, strips) in [
        (DamageCause::Shot(OTHER), true, false, true),
        (DamageCause::Shot(OTHER), false, true, false),
        (DamageCause::Fall, true, false, false),
        (DamageCause::Explosion(ME), false, true, true),
    ] {
        let mut world = dressed(&["t_shirt", "helmet"]);
        world.arm(&["beans"]);
        world.set_rules(GameRules {
            lose_clothes_pvp: pvp,
            lose_clothes_pve: pve,
            ..GameRules::default()
        });
        world.kill(ME, cause);
        let worn = ClothingSlot::all()
            .iter()
            .filter(|slot| world.players[&ME].gear.wardrobe.worn(**slot).is_some())
            .count();
        let expected = if strips { (vec!["beans", "helmet"], 0) } else { (vec!["beans"], 2) };
        assert_eq!((on_the_ground(&world), worn), expected, "{cause:?}");
        assert!(world.dropped_items.states(&world.space).all(|(_, item)| item.is_death_drop));
    }
}

#[test]
fn a_left_hander_is_hit_as_the_mirror_image_of_a_right_hander() {
    let mut world = dressed(&[]);
    world.arm(&["carbine"]);
    let right = PlayerFigure { lean: 0.7, ..PlayerFigure::of(world.me()) };
    let left = PlayerFigure { is_left_handed: true, lean: -0.7, ..right };
    let mut hits = 0;
    for (x, y) in (-12..12).flat_map(|x| (0..40).map(move |y| (x as f32 * 0.051, y as f32 * 0.05)))
    {
        let struck = |figure: &PlayerFigure, x: f32| {
            figure
                .settled_skeleton()
                .cast_ray(
                    figure.transform(),
                    Ray { origin: Vec3::new(x, y, -3.0), direction: Vec3::Z },
                )
                .map(|hit| hit.struck)
        };
        assert_eq!(struck(&right, x), struck(&left, -x), "at {x}, {y}");
        hits += usize::from(struck(&right, x).is_some());
    }
    assert!(hits > 100);
}
