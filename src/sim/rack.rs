//! Taking things from the rack. It never runs out, and nobody gets two of a kind from it.

use super::kit::{SPARE_MAGAZINES, rounds_of};
use super::space::ray_to_box;
use super::{Kit, Ray, Refusal, Space};
use crate::content::model::Pickup;
use crate::content::{Content, ItemDef};

const REACH: f32 = 3.5;

/// The nearest pickup along `ray`, if nothing solid is in the way.
pub fn pickup_in_reach(space: &Space, ray: Ray) -> Option<&Pickup> {
    let pickups = space.layout.fittings.pickups.iter();
    let hits =
        pickups.filter_map(|pickup| Some((pickup, ray_to_box(ray, pickup.at, pickup.extent)?)));
    let (pickup, distance) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance <= REACH && space.cast_ray(ray, distance).is_none()).then_some(pickup)
}

/// Puts the item to use at once: a gun in hand, a sight on that gun, or a garment on the body.
pub fn take(kit: &mut Kit, content: &Content, pickup: &Pickup) -> Result<(), Refusal> {
    let named = |id: &str| content.item_named(id).map_err(|_| Refusal::UnknownItem);
    let item = named(&pickup.item)?;
    if let Some(gun) = &item.gun {
        let is_new = supply(kit, content, item);
        kit.equip(Some(item))?;
        if let Some(rounds) = rounds_of(content, gun) {
            let full = SPARE_MAGAZINES * u32::from(gun.magazine.get());
            kit.inventory.add(rounds, full.saturating_sub(kit.inventory.count(rounds.guid)));
        }
        match &pickup.sight {
            Some(sight) if is_new => take_sight(kit, content, named(sight)?),
            _ => Ok(()),
        }
    } else if let Some(garment) = &item.garment {
        if kit.wardrobe.worn(garment.slot).is_some_and(|worn| worn.guid == item.guid) {
            return Ok(());
        }
        supply(kit, content, item);
        kit.wear(item)
    } else {
        take_sight(kit, content, item)
    }
}

fn take_sight(kit: &mut Kit, content: &Content, sight: &ItemDef) -> Result<(), Refusal> {
    if kit.held().is_some_and(|held| held.sight() == Some(sight.guid)) {
        return Ok(());
    }
    supply(kit, content, sight);
    let fits = kit
        .held()
        .and_then(|held| content.gun(held.guid))
        .is_some_and(|gun| gun.sights.contains(&sight.id));
    if fits { kit.attach(content, Some(sight)) } else { Ok(()) }
}

/// Adds the item unless the inventory has one, and returns whether it did.
fn supply(kit: &mut Kit, content: &Content, item: &ItemDef) -> bool {
    let is_new = kit.inventory.find(item.guid).is_none();
    if is_new {
        kit.give(content, item, 1);
    }
    is_new
}
