//! The battery that a player's tubes and thermal sights share. Each life starts with a full one.

use super::items;
use crate::base::{PlayerId, TimeOfDay};
use crate::content::{ClothingSlot, Content, VisionEffect};
use crate::sim::{GameEvent, Player, World};

/// A battery lasts this long on the world's clock, which is two nights.
pub const BATTERY_MILLISECONDS: u32 = 2 * TimeOfDay::DAWN.since(TimeOfDay::DUSK);

pub(super) fn step(world: &mut World, time_before: TimeOfDay) {
    if !world.mode_rules.batteries {
        return;
    }
    let elapsed = world.time.since(time_before);
    let mut run_out = Vec::new();
    for player in world.players.values_mut() {
        let is_in_use = draws_power(player, &world.content);
        if is_in_use {
            player.battery_used_ms = (player.battery_used_ms + elapsed).min(BATTERY_MILLISECONDS);
        }
        if player.battery_used_ms >= BATTERY_MILLISECONDS && player.is_alive() {
            run_out.push(player.pawn.id);
        }
    }
    for id in run_out {
        replace_battery(world, id);
    }
}

fn draws_power(player: &Player, content: &Content) -> bool {
    let pawn = &player.pawn;
    let aimed = pawn.sight(content).filter(|_| pawn.aim.alpha > 0.0).and_then(|it| it.vision);
    [aimed, player.gear.wardrobe.vision(content)].iter().flatten().any(VisionEffect::needs_battery)
}

/// With no spare, the goggles go off, and stay so until the player finds one.
fn replace_battery(world: &mut World, by: PlayerId) {
    let Some(player) = world.players.get(&by) else { return };
    let is_battery = |guid| world.content.item(guid).is_some_and(|item| item.battery);
    let spare = player.gear.inventory.items().position(|item| is_battery(item.guid));
    let is_replaced = spare.is_some_and(|index| {
        items::change_gear(world, by, |gear, _| Ok(gear.inventory.take(index, 1))).is_ok()
    });
    let Some(player) = world.players.get_mut(&by) else { return };
    if is_replaced {
        player.battery_used_ms = 0;
    }
    let wardrobe = &mut player.gear.wardrobe;
    let are_goggles_dead =
        !is_replaced && wardrobe.vision(&world.content).is_some_and(|it| it.needs_battery());
    if are_goggles_dead
        && let Some(glasses) = wardrobe.worn(ClothingSlot::Glasses).map(|item| item.guid)
        && let Some(on) = wardrobe.toggle_vision()
    {
        world.events.push(GameEvent::SwitchedVision { by, glasses, on });
    }
    if is_replaced || are_goggles_dead || !player.pawn.is_battery_flat {
        player.pawn.is_battery_flat = !is_replaced;
        player.interventions += 1;
        world.events.push(GameEvent::BatteryRanOut { by, is_replaced });
    }
}
