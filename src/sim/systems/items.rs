//! Changes to what a player owns, and passing items to and from containers and the ground.

use std::cmp::Reverse;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::progression::reach_goal;
use crate::base::{Guid, PlayerId};
use crate::content::{ClothingSlot, Content, ItemDef, ItemUsage};
use crate::sim::{
    CosmeticToggle, DeathDrop, DroppedItemId, GameEvent, HandGesture, InventoryCell,
    InventoryEntry, InventoryOverflowPolicy, InventoryPage, ItemDropCause, ItemPlacement,
    ItemStack, Pawn, Player, PlayerGear, RequestRefusal, SightAdjustment, TutorialGoal, World,
    is_nearby,
};

/// A dropped item is tossed at these metres a second, along the aim and upward.
const TOSS_SPEED: f32 = 3.5;
const TOSS_UPWARD_SPEED: f32 = 1.5;
/// A tossed item starts this many metres below the eyes, if they are high enough.
const TOSS_DROP: f32 = 0.4;

/// Where an item from the ground is to go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PickupDestination {
    Anywhere,
    /// An item that does not fit there goes anywhere.
    At(ItemPlacement),
    Body(ClothingSlot),
}

impl PickupDestination {
    /// A garment goes on if its slot is empty.
    pub(super) fn natural(player: &Player, item: Guid, content: &Content) -> Self {
        match content.garment(item) {
            Some(garment) if player.gear.wardrobe.worn(garment.slot).is_none() => {
                Self::Body(garment.slot)
            }
            _ => Self::Anywhere,
        }
    }
}

/// Runs `Player::transact`, and puts whatever that spills on the ground.
fn transact<T>(
    world: &mut World,
    by: PlayerId,
    overflow: InventoryOverflowPolicy,
    change: impl FnOnce(&mut PlayerGear, &Content) -> Result<T, RequestRefusal>,
) -> Result<T, RequestRefusal> {
    let player = world.players.find_mut(by)?;
    let content = &world.content;
    let (result, spilled) =
        player.transact(content, overflow, &mut world.events, |gear| change(gear, content))?;
    if player.gear.inventory.items().any(|item| content.gun(item.guid).is_some()) {
        player.reach_goal(TutorialGoal::Arm, &world.mode_rules, &mut world.events);
    }
    if ClothingSlot::all().iter().any(|slot| player.gear.wardrobe.worn(*slot).is_some()) {
        player.reach_goal(TutorialGoal::Dress, &world.mode_rules, &mut world.events);
    }
    world.dropped_items.spill_from_pawn(&mut world.space, &player.pawn, spilled);
    Ok(result)
}

/// Refuses a change after which not everything fits.
pub fn change_gear<T>(
    world: &mut World,
    by: PlayerId,
    change: impl FnOnce(&mut PlayerGear, &Content) -> Result<T, RequestRefusal>,
) -> Result<T, RequestRefusal> {
    transact(world, by, InventoryOverflowPolicy::Refuse, change)
}

/// Changes what is worn in `slot`. What no longer fits falls to the ground.
pub fn change_clothes<T>(
    world: &mut World,
    by: PlayerId,
    slot: ClothingSlot,
    change: impl FnOnce(&mut PlayerGear, &Content) -> Result<T, RequestRefusal>,
) -> Result<T, RequestRefusal> {
    let player = world.players.find(by)?;
    if player.pawn.is_busy() && player.gear.holds_from(InventoryPage::of(slot)) {
        return Err(RequestRefusal::Busy);
    }
    transact(world, by, InventoryOverflowPolicy::Spill, change)
}

/// What there is no room for falls to the ground.
pub fn give(
    world: &mut World,
    by: PlayerId,
    def: &ItemDef,
    count: u16,
) -> Result<(), RequestRefusal> {
    transact(world, by, InventoryOverflowPolicy::Spill, |gear, _| {
        gear.inventory.add(def, count.into());
        Ok(())
    })
}

pub fn set_toggle(
    world: &mut World,
    by: PlayerId,
    toggle: CosmeticToggle,
    is_on: bool,
) -> Result<(), RequestRefusal> {
    change_gear(world, by, |gear, _| {
        gear.wardrobe.toggles.set(toggle, is_on);
        Ok(())
    })
}

/// The pawn's step has already applied the item's effect.
pub(super) fn consume_held(world: &mut World, pawn: &Pawn) {
    if let Some(ItemUsage::Consumable(consumed)) = pawn.usage(&world.content)
        && consumed.food + consumed.water > 0.0
    {
        reach_goal(world, pawn.id, TutorialGoal::Eat);
    }
    let meal = world.players.get_mut(&pawn.id).and_then(|player| player.held_before_meal.take());
    change_gear(world, pawn.id, |gear, _| gear.take_held(1)).ok();
    if let Some((_, before)) = meal.filter(|(eaten, _)| Some(*eaten) == pawn.in_hand.guid()) {
        change_gear(world, pawn.id, |gear, content| {
            gear.equip(before.and_then(|guid| content.item(guid)))
        })
        .ok();
    }
}

/// Moves a stack within the inventory, or into, out of or within the player's open container.
pub fn move_item(
    world: &mut World,
    by: PlayerId,
    from: InventoryCell,
    to: ItemPlacement,
) -> Result<(), RequestRefusal> {
    if from.page != InventoryPage::CONTAINER && to.corner.page != InventoryPage::CONTAINER {
        return change_gear(world, by, |gear, content| gear.move_item(content, from, to));
    }
    let player = world.players.get(&by).ok_or(RequestRefusal::OutOfReach)?;
    let id = player.open_container.ok_or(RequestRefusal::OutOfReach)?;
    let container = world.container_opened_by(player);
    let mut container = container.ok_or(RequestRefusal::OutOfReach)?.clone();
    change_gear(world, by, |gear, content| {
        gear.move_item_with_container(&mut container, content, from, to)
    })?;
    world.set_container(id, container);
    Ok(())
}

/// Takes all that there is room for from the player's open container, or else from the ground
/// round them, and wears what an empty slot can.
pub fn take_all(world: &mut World, by: PlayerId) -> Result<(), RequestRefusal> {
    let player = world.players.find(by)?;
    let Some(id) = player.open_container else { return take_all_nearby(world, by) };
    let mut container =
        world.container_opened_by(player).ok_or(RequestRefusal::NothingToTake)?.clone();
    let mut outcome = Ok(());
    // Garments go first, since their pockets make room for the rest.
    container.items.sort_by_key(|entry| world.content.garment(entry.item.guid).is_none());
    container.items.retain(|InventoryEntry { item, .. }| {
        let taken = change_gear(world, by, |gear, content| {
            let def = content.item(item.guid).ok_or(RequestRefusal::UnknownItem)?;
            gear.inventory.stack(def, item, item.count.into(), None);
            let has_empty_slot = def.slot().is_some_and(|slot| gear.wardrobe.worn(slot).is_none());
            if has_empty_slot { gear.wear(def) } else { Ok(()) }
        });
        let is_left = taken.is_err();
        if is_left {
            outcome = taken;
        } else {
            world.events.push(GameEvent::PickedUp { by, item: item.guid });
        }
        is_left
    });
    world.set_container(id, container);
    outcome
}

fn take_all_nearby(world: &mut World, by: PlayerId) -> Result<(), RequestRefusal> {
    let eye = world.players.find(by)?.pawn.motion.eye();
    let states = world.dropped_items.states(&world.space);
    let mut nearby: Vec<_> =
        states.filter(|(_, item)| is_nearby(&world.space, eye, item)).collect();
    // The garments with the most pockets go on first. The largest things are then the hardest to fit.
    nearby.sort_by_key(|(_, item)| {
        let pockets = world.content.garment(item.guid).map(|garment| garment.pockets.area());
        Reverse((pockets, world.content.item(item.guid).map(|def| def.size.area())))
    });
    let mut outcome = if nearby.is_empty() { Err(RequestRefusal::NothingToTake) } else { Ok(()) };
    for (id, item) in nearby {
        let destination =
            PickupDestination::natural(world.players.find(by)?, item.guid, &world.content);
        outcome = outcome.and(pick_up(world, by, id, destination));
    }
    outcome
}

/// Eats, drinks or applies what is in `cell`. What was in hand is taken up again afterward.
pub fn consume_from(
    world: &mut World,
    by: PlayerId,
    cell: InventoryCell,
) -> Result<(), RequestRefusal> {
    let pawn = world.players.find(by)?.pawn;
    if pawn.gesture.is_some() || !pawn.has_free_hands() {
        return Err(RequestRefusal::HandsBusy);
    }
    let (guid, gesture) = change_gear(world, by, |gear, content| {
        gear.hold(content, cell)?;
        let def = gear
            .held()
            .and_then(|held| content.item(held.guid))
            .ok_or(RequestRefusal::EmptyCell)?;
        let consumable = def
            .consumable
            .as_ref()
            .ok_or_else(|| RequestRefusal::wrong_kind(def, "thing to use up"))?;
        Ok((def.guid, HandGesture::new(consumable.manner.into(), consumable.seconds)))
    })?;
    let player = world.players.find_mut(by)?;
    player.pawn.gesture = Some(gesture);
    player.held_before_meal = Some((guid, pawn.in_hand.guid()));
    // The player's client has not predicted the gesture, so it is told of the sound alone.
    let (at, content) = (player.pawn.motion.eye(), world.content.clone());
    if let Some(ItemUsage::Consumable(consumable)) = content.usage(guid) {
        world.sound(by, at, &consumable.sound);
    }
    Ok(())
}

/// Tosses a stack of `what`, or else of what is in hand, onto the ground.
pub fn drop_item(
    world: &mut World,
    by: PlayerId,
    what: Option<Guid>,
) -> Result<(), RequestRefusal> {
    let item = change_gear(world, by, |gear, content| match what {
        Some(guid) => gear.take_stack(content.item(guid).ok_or(RequestRefusal::UnknownItem)?),
        None => gear.take_held(u16::MAX),
    })?;
    toss(world, by, item)
}

pub fn drop_from(
    world: &mut World,
    by: PlayerId,
    cell: InventoryCell,
) -> Result<(), RequestRefusal> {
    let item = change_gear(world, by, |gear, content| gear.take_from(content, cell))?;
    toss(world, by, item)
}

/// Takes a garment off into a place in the inventory, or else onto the ground.
pub fn take_off_garment(
    world: &mut World,
    by: PlayerId,
    slot: ClothingSlot,
    to: Option<ItemPlacement>,
) -> Result<(), RequestRefusal> {
    let to_toss = change_clothes(world, by, slot, |gear, content| {
        if to.is_none() && gear.wardrobe.garment(slot, content).is_some() {
            gear.take_off(slot).map(Some)
        } else {
            gear.unwear(slot, to).map(|()| None)
        }
    })?;
    match to_toss {
        Some(item) => toss(world, by, item),
        None => Ok(()),
    }
}

pub(super) fn toss(world: &mut World, by: PlayerId, item: ItemStack) -> Result<(), RequestRefusal> {
    let pawn = &mut world.players.find_mut(by)?.pawn;
    pawn.shield_ticks = 0;
    let from = pawn.motion.upright_eye() - Vec3::Y * TOSS_DROP.min(pawn.motion.eye_height / 4.0);
    let velocity = pawn.motion.velocity
        + pawn.facing() * Vec3::NEG_Z * TOSS_SPEED
        + Vec3::Y * TOSS_UPWARD_SPEED;
    world.events.push(GameEvent::Dropped { by, item: item.guid });
    world.dropped_items.drop_from_pawn(
        &mut world.space,
        pawn,
        item,
        ItemDropCause::Dropped,
        from,
        velocity,
    );
    Ok(())
}

pub fn pick_up(
    world: &mut World,
    by: PlayerId,
    id: DroppedItemId,
    to: PickupDestination,
) -> Result<(), RequestRefusal> {
    let eye = world.players.find(by)?.pawn.motion.eye();
    let dropped = world.dropped_items.get(id).ok_or(RequestRefusal::OutOfReach)?;
    if !is_nearby(&world.space, eye, &dropped.state(&world.space)) {
        return Err(RequestRefusal::OutOfReach);
    }
    let item = dropped.item.clone();
    let content = world.content.clone();
    let def = content.item(item.guid).ok_or(RequestRefusal::UnknownItem)?;
    let stow = |gear: &mut PlayerGear, count: u16, placement: Option<ItemPlacement>| {
        gear.inventory.stack(def, &item, count.into(), placement);
        Ok(())
    };
    match to {
        PickupDestination::Anywhere => {
            change_gear(world, by, |gear, _| stow(gear, item.count, None))?
        }
        PickupDestination::At(placement) => {
            change_gear(world, by, |gear, _| stow(gear, item.count, Some(placement)))?;
        }
        PickupDestination::Body(slot) if def.slot() != Some(slot) => {
            return Err(RequestRefusal::NoRoomThere);
        }
        PickupDestination::Body(slot) => change_clothes(world, by, slot, |gear, _| {
            gear.put_on(slot, ItemStack { count: 1, ..item.clone() }, None);
            stow(gear, item.count.saturating_sub(1), None)
        })?,
    }
    if world.dropped_items.remove(&mut world.space, id).is_some_and(|taken| taken.is_loot()) {
        world.loot_spawns.on_taken(id);
        reach_goal(world, by, TutorialGoal::Search);
    }
    world.events.push(GameEvent::PickedUp { by, item: item.guid });
    Ok(())
}

pub(super) fn drop_on_death(world: &mut World, pawn: &Pawn, was_killed_by_player: bool) {
    let loses_clothes = if was_killed_by_player {
        world.rules.lose_clothes_pvp
    } else {
        world.rules.lose_clothes_pve
    };
    let lost = match world.mode_rules.death_drop {
        DeathDrop::Nothing => return,
        DeathDrop::HeldItem => {
            change_gear(world, pawn.id, |gear, content| Ok(gear.take_match_drops(content)))
        }
        DeathDrop::Everything => change_gear(world, pawn.id, |gear, content| {
            let mut lost = gear.take_all();
            lost.extend(gear.unshelve(content));
            if loses_clothes {
                lost.extend(gear.strip(content));
            }
            Ok(lost)
        }),
    };
    world.dropped_items.spill_from_pawn(&mut world.space, pawn, lost.unwrap_or_default());
    if let Some(player) = world.players.get_mut(&pawn.id) {
        player.death_markers.last_death = Some(pawn.motion.position);
    }
    world.dropped_items.update_death_piles(&world.space, &mut world.players);
}

pub fn clear_ground(world: &mut World) {
    world.dropped_items.clear(&mut world.space);
    world.loot_spawns.on_ground_cleared();
}

/// Gives a player who has no rounds to spare a magazine's worth for the gun in hand.
pub fn top_up_rounds(world: &mut World, id: PlayerId) {
    let content = world.content.clone();
    if let Some(player) = world.players.get(&id)
        && player.pawn.weapon().is_some_and(|weapon| weapon.reserve == 0)
        && let Some(gun) = player.pawn.gun(&content)
        && let Ok(rounds) = content.item_named(&gun.rounds)
    {
        give(world, id, rounds, gun.magazine.get().into()).ok();
    }
}

/// Unlike a change of gear, this does not make the player draw the gun again.
pub fn adjust_sight(
    world: &mut World,
    id: PlayerId,
    adjustment: SightAdjustment,
) -> Result<(), RequestRefusal> {
    let player = world.players.find_mut(id)?;
    player.gear.adjust_sight(&world.content, adjustment)?;
    player.pawn.hold(player.gear.in_hand(&world.content));
    player.interventions += 1;
    Ok(())
}
