//! Console commands as the requests that they stand for.

use anyhow::{Context, Result};

use crate::base::text;
use crate::client::Client;
use crate::console::GearCommand;
use crate::net::{LONGEST_CHAT, Request};
use crate::sim::{Cell, Destination, Mount, Page, Place, Refusal, Stowed};

pub fn request(command: GearCommand, client: &Client) -> Result<Request> {
    let guid = |id: &str| client.content.item_named(id).map(|item| item.guid);
    Ok(match command {
        GearCommand::Equip(id) => Request::Equip(Some(guid(&id)?)),
        GearCommand::Unequip => Request::Equip(None),
        GearCommand::Attach(id) => Request::Attach(guid(&id)?),
        GearCommand::Detach(None) => Request::Detach(Mount::Sight),
        GearCommand::Detach(Some(mount)) => Request::Detach(text::choice("mount", &mount)?),
        GearCommand::Drop(id) => Request::Drop(id.as_deref().map(guid).transpose()?),
        GearCommand::Wear(id) => wear(&id, client)?,
        GearCommand::Unwear(slot) => Request::Swap(text::choice("slot", &slot)?, Cell::NOTHING),
        GearCommand::Move { from, to, is_turned } => {
            let [from, corner] = [from, to].map(|[page, x, y]| Cell { page: Page(page), x, y });
            Request::Move(from, Place { corner, is_turned })
        }
        GearCommand::Take(id) => take(&id, client)?,
        GearCommand::Toggle { toggle, is_on } => {
            let toggle = text::choice("toggle", &toggle)?;
            Request::Toggle(toggle, is_on.unwrap_or(!client.kit.wardrobe.toggles.is_on(toggle)))
        }
        GearCommand::Loadout(id) => {
            let ids = || client.content.loadouts.iter().map(|loadout| &loadout.id);
            let number = (0..).zip(ids()).find(|(_, known)| **known == id);
            Request::Loadout(number.ok_or_else(|| text::unknown("loadout", &id, ids()))?.0)
        }
        GearCommand::Craft(id) => Request::Craft(guid(&id)?),
        GearCommand::Learn(skill) => Request::Learn(text::choice("skill", &skill)?),
        GearCommand::Invite(name) => Request::Invite(name),
        GearCommand::AcceptInvitation => Request::AcceptInvitation,
        GearCommand::LeaveGroup => Request::LeaveGroup,
        GearCommand::SwitchTeam => Request::SwitchTeam,
        GearCommand::Say { text, to_team } => {
            Request::Say { text: text::tidy(&text, LONGEST_CHAT), to_team }
        }
    })
}

fn wear(id: &str, client: &Client) -> Result<Request> {
    let def = client.content.item_named(id)?;
    let slot = def.slot().ok_or_else(|| Refusal::wrong_kind(def, "garment"))?;
    let stowed = client.kit.inventory.stowed().iter().find(|it| it.item.guid == def.guid);
    let place =
        stowed.and_then(|it: &Stowed| it.place).ok_or_else(|| Refusal::NotOwned(def.id.clone()))?;
    Ok(Request::Swap(slot, place.corner))
}

fn take(id: &str, client: &Client) -> Result<Request> {
    let guid = client.content.item_named(id)?.guid;
    let feet = client.pawn().motion.position;
    let nearest = client
        .nearby()
        .filter(|(_, it)| it.guid == guid)
        .min_by(|a, b| a.1.position.distance(feet).total_cmp(&b.1.position.distance(feet)));
    Ok(Request::Take(
        nearest.with_context(|| format!("no `{id}` lies within reach"))?.0,
        Destination::Anywhere,
    ))
}
