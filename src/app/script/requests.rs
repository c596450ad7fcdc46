//! Turns each gameplay command into the request that the server takes.

use anyhow::{Context, Result};

use crate::base::text;
use crate::client::Client;
use crate::console::GameplayCommand;
use crate::net::{MAX_CHAT_CHARS, PlayerRequest};
use crate::sim::{
    AttachmentMount, InventoryCell, InventoryPage, ItemPlacement, PickupDestination,
    RequestRefusal, SightAdjustment,
};

pub fn request(command: GameplayCommand, client: &Client) -> Result<PlayerRequest> {
    let guid = |id: &str| client.content.item_named(id).map(|item| item.guid);
    Ok(match command {
        GameplayCommand::Equip(id) => PlayerRequest::Equip(Some(guid(&id)?)),
        GameplayCommand::Unequip => PlayerRequest::Equip(None),
        GameplayCommand::Attach(id) => PlayerRequest::Attach(guid(&id)?),
        GameplayCommand::Detach(None) => PlayerRequest::Detach(AttachmentMount::Sight),
        GameplayCommand::Detach(Some(mount)) => {
            PlayerRequest::Detach(text::parse_choice("mount", &mount)?)
        }
        GameplayCommand::Zoom(zoom) => PlayerRequest::AdjustSight(SightAdjustment::Zoom(zoom)),
        GameplayCommand::Zero { metres } => {
            PlayerRequest::AdjustSight(SightAdjustment::Zero(metres))
        }
        GameplayCommand::Trial(number) => PlayerRequest::Trial(number - 1),
        GameplayCommand::Drop(id) => PlayerRequest::Drop(id.as_deref().map(guid).transpose()?),
        GameplayCommand::Wear(id) => wear(&id, client)?,
        GameplayCommand::Unwear(slot) => {
            PlayerRequest::Wear(text::parse_choice("slot", &slot)?, InventoryCell::NOTHING)
        }
        GameplayCommand::Move { from, to, is_turned } => {
            let [from, corner] =
                [from, to].map(|[page, x, y]| InventoryCell { page: InventoryPage(page), x, y });
            PlayerRequest::Move(from, ItemPlacement { corner, is_turned })
        }
        GameplayCommand::Take(id) => take(&id, client)?,
        GameplayCommand::TakeAll => PlayerRequest::TakeAll,
        GameplayCommand::Consume(id) => PlayerRequest::Consume(largest_stack(&id, client)?),
        GameplayCommand::Split(id) => PlayerRequest::Split(largest_stack(&id, client)?),
        GameplayCommand::Hotbar { slot, item: Some(id) } => {
            PlayerRequest::AssignHotbar(guid(&id)?, Some(slot - 1))
        }
        GameplayCommand::Hotbar { slot, item: None } => {
            let item = client.gear.hotbar.0.get(usize::from(slot - 1)).copied().flatten();
            PlayerRequest::AssignHotbar(item.context("that slot is empty")?, None)
        }
        GameplayCommand::Pin(at) => PlayerRequest::TogglePin(at),
        GameplayCommand::Toggle { toggle, is_on } => {
            let toggle = text::parse_choice("toggle", &toggle)?;
            PlayerRequest::Toggle(
                toggle,
                is_on.unwrap_or(!client.gear.wardrobe.toggles.is_on(toggle)),
            )
        }
        GameplayCommand::Loadout(id) => {
            let ids = || client.content.loadouts.iter().map(|loadout| &loadout.id);
            let number = (0..).zip(ids()).find(|(_, known)| **known == id);
            PlayerRequest::Loadout(number.ok_or_else(|| text::unknown("loadout", &id, ids()))?.0)
        }
        GameplayCommand::Craft(id) => PlayerRequest::Craft(guid(&id)?),
        GameplayCommand::Learn(skill) => PlayerRequest::Learn(text::parse_choice("skill", &skill)?),
        GameplayCommand::Invite(name) => PlayerRequest::Invite(name),
        GameplayCommand::AcceptInvitation => PlayerRequest::AcceptInvitation,
        GameplayCommand::LeaveGroup => PlayerRequest::LeaveGroup,
        GameplayCommand::SwitchTeam => PlayerRequest::SwitchTeam,
        GameplayCommand::Say { text, to_team } => {
            PlayerRequest::Say { text: text::sanitize_line(&text, MAX_CHAT_CHARS), to_team }
        }
    })
}

fn wear(id: &str, client: &Client) -> Result<PlayerRequest> {
    let def = client.content.item_named(id)?;
    let slot = def.slot().ok_or_else(|| RequestRefusal::wrong_kind(def, "garment"))?;
    let entry = client.gear.inventory.entries().iter().find(|entry| entry.item.guid == def.guid);
    let placement = entry
        .and_then(|entry| entry.place)
        .ok_or_else(|| RequestRefusal::NotOwned(def.id.clone()))?;
    Ok(PlayerRequest::Wear(slot, placement.corner))
}

fn largest_stack(id: &str, client: &Client) -> Result<InventoryCell> {
    let guid = client.content.item_named(id)?.guid;
    let stacks = client.gear.inventory.entries().iter().filter(|entry| entry.item.guid == guid);
    let place = stacks.max_by_key(|entry| entry.item.count).and_then(|entry| entry.place);
    Ok(place.ok_or_else(|| RequestRefusal::NotOwned(id.to_owned()))?.corner)
}

fn take(id: &str, client: &Client) -> Result<PlayerRequest> {
    let guid = client.content.item_named(id)?.guid;
    let feet = client.pawn().motion.position;
    let nearest = client
        .nearby_items()
        .filter(|(_, item)| item.guid == guid)
        .min_by(|(_, a), (_, b)| a.position.distance(feet).total_cmp(&b.position.distance(feet)));
    let (item_id, _) = nearest.with_context(|| format!("no `{id}` lies within reach"))?;
    Ok(PlayerRequest::Take(item_id, PickupDestination::Anywhere))
}
