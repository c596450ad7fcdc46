//! What a bot carries, wears, eats and throws away.

use super::Castaway;
use crate::client::Client;
use crate::content::ItemDef;
use crate::net::PlayerRequest;
use crate::sim::{InventoryEntry, ItemPlacement};

/// A key is always worth having, since a cache may have to be opened again.
const KEYS: [&str; 6] =
    ["police_key", "farm_key", "crowbar", "bolt_cutters", "armoury_key", "bunker_card"];
/// Each part is worth having until its step is done.
const PARTS: [(&str, &str); 8] = [
    ("spark_plug", "generator"),
    ("car_battery", "car"),
    ("radio_valve", "radio"),
    ("aerial_cable", "radio"),
    ("code_book", "radio"),
    ("lamp_bulb", "lighthouse"),
    ("lamp_motor", "lighthouse"),
    ("fuel_can", "lighthouse"),
];
/// The bot carries up to so many of each of these. The first are the last to be thrown away.
const SUPPLIES: [(&str, u32); 15] = [
    ("marksman_rifle", 1),
    ("rifle_rounds", 240),
    ("axe", 1),
    ("pistol", 1),
    ("pistol_rounds", 120),
    ("scope_4x", 1),
    ("water_bottle", 4),
    ("medkit", 2),
    ("bandage", 5),
    ("ration", 3),
    ("beans", 5),
    ("soda", 4),
    ("soup", 4),
    ("battery", 2),
    ("cloth", 8),
];

pub fn is_done(client: &Client, step: &str) -> bool {
    client.story.progress(client.story_def().unwrap().step_index(step).unwrap()).is_done
}

fn is_better_to_wear(client: &Client, def: &ItemDef) -> bool {
    let merit = |def: &ItemDef| {
        let garment = def.garment.as_ref().unwrap();
        let sight = match def.id.as_str() {
            "goggles_civilian" | "goggles_military" => 2.0,
            "headlamp" => 1.0,
            _ => 0.0,
        };
        f32::from(garment.pockets.0 * garment.pockets.1) + sight + (1.0 - garment.armour)
    };
    def.slot().is_some_and(|slot| {
        let worn = client.gear.wardrobe.worn(slot).and_then(|worn| client.content.item(worn.guid));
        merit(def) > worn.map_or(0.0, merit)
    })
}

/// Returns 0 for what the bot has no use for, when it has `owned` of them already.
pub fn worth(client: &Client, def: &ItemDef, owned: u32) -> usize {
    let is_needed = KEYS.contains(&def.id.as_str())
        || PARTS.iter().any(|(id, step)| *id == def.id && !is_done(client, step));
    match SUPPLIES.iter().position(|(id, most)| *id == def.id && owned < *most) {
        _ if owned == 0 && is_needed => 100,
        _ if owned == 0 && is_better_to_wear(client, def) => 90,
        _ if def.id == "club" && !client.gear.owns(client.content.guid("axe")) && owned == 0 => 70,
        Some(rank) => 80 - rank,
        None => 0,
    }
}

pub fn worth_taking(client: &Client, def: &ItemDef) -> usize {
    worth(client, def, client.gear.inventory.count(def.guid))
}

/// Returns the carried item that is worth least, with its worth.
fn least_worth(client: &Client) -> Option<(usize, ItemPlacement)> {
    let appraise = |entry: &InventoryEntry| {
        let others = client.gear.inventory.count(entry.item.guid) - u32::from(entry.item.count);
        Some((worth(client, client.content.item(entry.item.guid)?, others), entry.place?))
    };
    client.gear.inventory.entries().iter().filter_map(appraise).min_by_key(|(worth, _)| *worth)
}

/// Whether the item would go in, by itself or onto a stack.
pub fn fits(client: &Client, def: &ItemDef) -> bool {
    client.gear.find_free_place(&client.content, def, false).is_some()
}

impl Castaway {
    /// Sends the next request that taking the best from the open container needs. Returns whether it is finished.
    pub fn unpack_container(&mut self, client: &mut Client) -> bool {
        if client.has_pending_request() || !self.clock.is_multiple_of(20) {
            return false;
        }
        let content = client.content.clone();
        let offer = |entry: &InventoryEntry| Some((content.item(entry.item.guid)?, entry.place?));
        let mut offers: Vec<_> =
            client.open_container.iter().flat_map(|it| &it.items).filter_map(offer).collect();
        offers.sort_by_key(|(def, _)| std::cmp::Reverse(worth_taking(client, def)));
        let request = offers.into_iter().find_map(|(def, from)| {
            let worth = Some(worth_taking(client, def)).filter(|worth| *worth > 0)?;
            match client.gear.find_free_place(&content, def, false) {
                Some(to) => Some(PlayerRequest::Move(from.corner, to)),
                None => least_worth(client)
                    .filter(|(least, _)| *least < worth.min(76))
                    .map(|(_, place)| PlayerRequest::DropFrom(place.corner)),
            }
        });
        request.map(|request| client.send_request(request)).is_none()
    }

    /// Sees to one of the bot's wants, now and then.
    pub fn pack(&mut self, client: &mut Client) {
        if self.clock % 20 != 10 || client.has_pending_request() || client.pawn().gesture.is_some()
        {
            return;
        }
        let content = client.content.clone();
        let vitals = client.pawn().vitals;
        let carried = client.gear.inventory.entries().iter();
        let mut carried =
            carried.filter_map(|entry| Some((content.item(entry.item.guid)?, entry.place?.corner)));
        let request = carried.find_map(|(def, cell)| match &def.consumable {
            Some(it) if it.hallucination_seconds == 0.0 => {
                let is_wanted = (it.water > 0.15 && vitals.water < 0.55)
                    || (it.food > 0.15 && vitals.food < 0.55)
                    || (it.health > 25.0 && vitals.health < 65.0);
                is_wanted.then_some(PlayerRequest::Consume(cell))
            }
            _ if is_better_to_wear(client, def) => Some(PlayerRequest::Wear(def.slot()?, cell)),
            _ if def.id == "scope_4x"
                && client.pawn().in_hand.guid() == Some(content.guid("marksman_rifle"))
                && client.pawn().sight(&content).is_none_or(|it| !it.is_scope()) =>
            {
                Some(PlayerRequest::Attach(def.guid))
            }
            _ if def.id == "cloth" && client.gear.inventory.count(def.guid) >= 8 => {
                let wants_pack = is_better_to_wear(client, content.item_named("daypack").unwrap());
                Some(PlayerRequest::Craft(content.guid(if wants_pack {
                    "daypack"
                } else {
                    "bandage"
                })))
            }
            _ => None,
        });
        let litter = || {
            least_worth(client)
                .filter(|(worth, _)| *worth == 0)
                .map(|(_, place)| PlayerRequest::DropFrom(place.corner))
        };
        if let Some(request) = request.or_else(litter) {
            client.send_request(request);
        }
    }
}
