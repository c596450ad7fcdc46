//! What the keys that cycle through items, sights, bayonets and glasses choose next.

use crate::app::script::QueuedConsoleCommand;
use crate::base::Guid;
use crate::client::Client;
use crate::console::{ConsoleCommand, GameplayCommand};
use crate::content::{ClothingSlot, HeldItemCategory, ItemDef};
use crate::net::PlayerRequest;
use crate::sim::{AttachmentMount, InventoryCell};

/// Cycles through the items of `category`, or else through all that can be held, those on the hotbar first.
pub fn next_item(
    client: &Client,
    category: Option<HeldItemCategory>,
    forward: bool,
) -> Option<QueuedConsoleCommand> {
    let mut hotbar = client.gear.holdable_items(&client.content);
    if let Some(category) = category {
        hotbar.retain(|(other, _)| *other == category);
    }
    if !forward {
        hotbar.reverse();
    }
    let held = client.gear.held().map(|item| item.guid);
    let held_index = hotbar.iter().position(|(_, item)| Some(item.guid) == held);
    let (_, item) = held_index.and_then(|index| hotbar.get(index + 1)).or(hotbar.first())?;
    Some(QueuedConsoleCommand::Server(PlayerRequest::Equip(Some(item.guid))))
}

/// Takes up the slot's item, or puts it away if it is in hand. Returns `None` if the player has none.
pub fn hotbar_item(client: &Client, slot: usize) -> Option<QueuedConsoleCommand> {
    let item =
        client.gear.hotbar.0[slot].filter(|item| client.gear.inventory.find(*item).is_some())?;
    let is_held = client.gear.held().is_some_and(|held| held.guid == item);
    Some(QueuedConsoleCommand::Server(PlayerRequest::Equip((!is_held).then_some(item))))
}

pub fn toggle_bayonet(client: &Client) -> Option<QueuedConsoleCommand> {
    let gun = client.pawn().gun(&client.content)?;
    let request = if client.pawn().in_hand.attachments().bayonet.is_some() {
        PlayerRequest::Detach(AttachmentMount::Bayonet)
    } else {
        PlayerRequest::Attach(carried(client).find(|item| gun.bayonets.contains(&item.id))?.guid)
    };
    Some(QueuedConsoleCommand::Server(request))
}

/// Cycles through the sights that fit, and then the bare gun.
pub fn next_sight(client: &Client) -> Option<QueuedConsoleCommand> {
    let gun = client.pawn().gun(&client.content)?;
    let current = client.pawn().in_hand.attachments().sight;
    let sights = carried(client).filter(|item| gun.sights.contains(&item.id));
    let request = match next_by_guid(sights, current) {
        Some(sight) => PlayerRequest::Attach(sight.guid),
        None if current.is_some() => PlayerRequest::Detach(AttachmentMount::Sight),
        None => return None,
    };
    Some(QueuedConsoleCommand::Server(request))
}

/// Cycles through the glasses, and then bare eyes.
pub fn next_glasses(client: &Client) -> Option<QueuedConsoleCommand> {
    let slot = ClothingSlot::Glasses;
    let current = client.gear.wardrobe.worn(slot).map(|item| item.guid);
    let glasses = carried(client)
        .filter(|item| item.garment.as_ref().is_some_and(|garment| garment.slot == slot));
    match next_by_guid(glasses, current) {
        // The command finds their cell when its turn comes, since earlier ones may move them.
        Some(glasses) => {
            let wear = GameplayCommand::Wear(glasses.id.clone());
            Some(QueuedConsoleCommand::Command(ConsoleCommand::Gameplay(wear)))
        }
        None if current.is_some() => {
            Some(QueuedConsoleCommand::Server(PlayerRequest::Wear(slot, InventoryCell::NOTHING)))
        }
        None => None,
    }
}

/// Returns the definitions of the inventory's items, in the order that they were acquired.
fn carried(client: &Client) -> impl Iterator<Item = &ItemDef> {
    client.gear.inventory.items().filter_map(|item| client.content.item(item.guid))
}

/// Returns the item that follows `current`. GUIDs give an order that moving items does not change.
fn next_by_guid<'a>(
    items: impl Iterator<Item = &'a ItemDef>,
    current: Option<Guid>,
) -> Option<&'a ItemDef> {
    items.filter(|item| Some(item.guid) > current).min_by_key(|item| item.guid)
}
