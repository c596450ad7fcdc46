//! Two players do whatever a request can, at random, to one heap of things.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::base::{Guid, PlayerId, Rng};
use crate::content::ClothingSlot;
use crate::sim::systems::{commands, items, placing, spawning};
use crate::sim::testing::{ME, OTHER, tapping};
use crate::sim::{
    CommandButton, DamageCause, GameMode, InventoryCell, InventoryPage, ItemPlacement, ItemStack,
    PickupDestination, RequestRefusal, World,
};

type ItemCounts = BTreeMap<(Guid, u8, Vec<u8>), u32>;

fn count_items(world: &World) -> ItemCounts {
    let kits = || world.players.values().map(|player| &player.gear);
    let worn = kits().flat_map(|gear| {
        ClothingSlot::all().into_iter().filter_map(|slot| gear.wardrobe.worn(slot))
    });
    let mut counts = ItemCounts::new();
    for item in
        kits().flat_map(|gear| gear.inventory.items()).chain(worn).chain(world.dropped_stacks())
    {
        *counts.entry((item.guid, item.quality, item.state.clone())).or_default() +=
            u32::from(item.count);
    }
    counts
}

struct RandomChoices(Rng);

impl RandomChoices {
    fn below(&mut self, count: usize) -> usize {
        (self.0.unit() * count as f32) as usize
    }

    fn any<T: Copy>(&mut self, all: impl IntoIterator<Item = T>) -> Option<T> {
        let all: Vec<T> = all.into_iter().collect();
        all.get(self.below(all.len())).copied()
    }

    fn placement(&mut self) -> ItemPlacement {
        let [page, x, y, turn] =
            [InventoryPage::COUNT, 5, 3, 2].map(|count| self.below(count) as u8);
        ItemPlacement {
            corner: InventoryCell { page: InventoryPage(page), x, y },
            is_turned: turn == 1,
        }
    }
}

/// Drops one item of every kind, which is far more than two can carry. Each garment has a quality
/// and a state of its own.
fn heaped(random: &mut RandomChoices) -> World {
    let mut world = World::of(GameMode::Range, 0);
    spawning::join(&mut world, OTHER);
    for def in world.content.clone().items() {
        let mut item = ItemStack { count: def.stack.get().min(3), ..ItemStack::new(def) };
        if def.garment.is_some() {
            item.quality = random.below(101) as u8;
            item.state = vec![random.below(256) as u8; random.below(4)];
        }
        world.players.get_mut(&ME).unwrap().gear.inventory.push(item, None);
        items::drop_item(&mut world, ME, Some(def.guid)).unwrap();
    }
    world
}

fn act(
    world: &mut World,
    by: PlayerId,
    random: &mut RandomChoices,
) -> Option<Result<(), RequestRefusal>> {
    let gear = world.players[&by].gear.clone();
    let content = world.content.clone();
    let stowed = random
        .any(gear.inventory.entries())
        .map(|entry| (entry.place.unwrap().corner, content.item(entry.item.guid).unwrap()));
    let slot = random.any(ClothingSlot::all())?;
    let to = random.placement();
    Some(match random.below(14) {
        0..=2 => {
            let (cell, slot) = stowed.and_then(|(cell, def)| Some((cell, def.slot()?)))?;
            items::change_clothes(world, by, slot, |gear, content| {
                gear.wear_from_cell(content, slot, cell)
            })
        }
        3 => items::change_clothes(world, by, slot, |gear, content| {
            gear.wear_from_cell(content, slot, InventoryCell::NOTHING)
        }),
        4 => items::take_off_garment(
            world,
            by,
            slot,
            Some(to).filter(|placement| placement.is_turned),
        ),
        5 | 6 => stowed.map(|(cell, _)| {
            items::change_gear(world, by, |gear, content| gear.move_item(content, cell, to))
        })?,
        7 => stowed.map(|(cell, _)| {
            items::change_gear(world, by, |gear, content| gear.hold(content, cell))
        })?,
        8 => items::drop_from(world, by, stowed?.0),
        _ => {
            let (id, item) = random.any(world.dropped_items.states(&world.space))?;
            let body = content.item(item.guid)?.slot().map(PickupDestination::Body);
            let destination = random.any(
                [PickupDestination::Anywhere, PickupDestination::At(to)].into_iter().chain(body),
            )?;
            let [first, second] = [by, if by == ME { OTHER } else { ME }]
                .map(|by| items::pick_up(world, by, id, destination));
            assert!(first.is_err() || second == Err(RequestRefusal::OutOfReach));
            first
        }
    })
}

#[test]
fn ten_thousand_swaps_moves_drops_and_deaths_conserve_every_item_but_what_death_destroys() {
    let mut random = RandomChoices(Rng::keyed(&[9]));
    let mut world = heaped(&mut random);
    let mut expected = count_items(&world);
    let mut tally = BTreeMap::<&str, u32>::new();
    let mut done = 0;
    while done < 10_000 {
        let by = if random.below(2) == 0 { ME } else { OTHER };
        let outcome = if random.below(150) == 0 {
            for worn in ClothingSlot::all()
                .into_iter()
                .filter_map(|slot| world.players[&by].gear.wardrobe.worn(slot))
            {
                if !world.content.garment(worn.guid).unwrap().drops_on_death {
                    expected.remove(&(worn.guid, worn.quality, worn.state.clone())).unwrap();
                    *tally.entry("destroyed").or_default() += 1;
                }
            }
            world.kill(by, DamageCause::Fall);
            while !world.players[&by].pawn.vitals.is_alive() {
                commands::run_command(&mut world, by, &tapping(CommandButton::Jump));
            }
            placing::teleport(&mut world, by, Vec3::ZERO).unwrap();
            "died"
        } else {
            match act(&mut world, by, &mut random) {
                Some(Ok(())) => "done",
                Some(Err(RequestRefusal::NoRoom { .. })) => "full",
                _ => "other",
            }
        };
        done += u32::from(outcome != "other");
        *tally.entry(outcome).or_default() += 1;
        world.events.clear();
        assert_eq!(count_items(&world), expected, "after {done}");
    }
    assert!(tally["full"] > 300 && tally["died"] > 50 && tally["destroyed"] > 0, "{tally:?}");
}
