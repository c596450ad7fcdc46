//! Taking items from a rack. A rack never runs out, and tops up what a player already has.

use super::gear::{SPARE_MAGAZINES, rounds_of};
use super::{PlayerGear, RequestRefusal};
use crate::base::Guid;
use crate::content::model::ItemDispenserDef;
use crate::content::{Content, ItemDef};

/// A rack tops up an item that stacks, such as grenades, to this many. Pieces come by the stack.
const HANDFUL: u32 = 3;

/// Puts the item to use at once: on the held gun if it fits there, and else on the body or in hand.
pub fn take(
    gear: &mut PlayerGear,
    content: &Content,
    pickup: &ItemDispenserDef,
) -> Result<Guid, RequestRefusal> {
    let named = |id: &str| content.item_named(id).map_err(|_| RequestRefusal::UnknownItem);
    let item = named(&pickup.item)?;
    let is_new = gear.inventory.find(item.guid).is_none();
    put_to_use(gear, content, item)?;
    if let Some(gun) = &item.gun
        && let Some(rounds) = rounds_of(content, gun)
    {
        top_up(gear, rounds, SPARE_MAGAZINES * u32::from(gun.magazine.get()));
    }
    if is_new && let Some(sight) = &pickup.sight {
        put_to_use(gear, content, named(sight)?)?;
    }
    Ok(item.guid)
}

fn put_to_use(
    gear: &mut PlayerGear,
    content: &Content,
    item: &ItemDef,
) -> Result<(), RequestRefusal> {
    let worn = item.garment.as_ref().and_then(|garment| gear.wardrobe.worn(garment.slot));
    if gear.has_attached(item) || worn.is_some_and(|worn| worn.guid == item.guid) {
        return Ok(());
    }
    let stack = item.stack.get().into();
    top_up(gear, item, if item.piece.is_some() { stack } else { HANDFUL.min(stack) });
    if gear.mount_for(content, item).is_some() {
        gear.attach(content, item)
    } else if item.garment.is_some() {
        gear.wear(item)
    } else if item.usage().is_some() {
        gear.equip(Some(item))
    } else {
        Ok(())
    }
}

fn top_up(gear: &mut PlayerGear, item: &ItemDef, count: u32) {
    gear.inventory.add(item, count.saturating_sub(gear.inventory.count(item.guid)));
}
