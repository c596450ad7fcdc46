//! Maps each way of handling an item to a request for the server.

use egui::{Pos2, Rect, Vec2};

use super::layout::{
    InventoryPanel, InventoryPanelKind, InventoryScreenLayout, InventoryTile, InventoryTileSource,
    size_in_cells,
};
use crate::client::Client;
use crate::content::ConsumeAnimation;
use crate::net::PlayerRequest;
use crate::sim::{
    HOTBAR_SLOTS, InventoryCell, InventoryPage, ItemPlacement, PickupDestination, PlayerGear,
};

/// The result of dropping a dragged item at the cursor.
pub struct InventoryDropTarget {
    /// With no request, the item goes back where it was.
    pub request: Option<PlayerRequest>,
    pub rect: Rect,
    pub is_allowed: bool,
}

fn is_in_crate(tile: &InventoryTile) -> bool {
    matches!(tile.source, InventoryTileSource::Stowed(place) if place.corner.page == InventoryPage::CONTAINER)
}

/// Returns the player's gear with the open crate's contents, if a crate is open.
fn gear_with_crate(client: &Client) -> PlayerGear {
    client.gear.with_container(&client.open_container.clone().unwrap_or_default(), &client.content)
}

fn drop_request(tile: &InventoryTile) -> Option<PlayerRequest> {
    match tile.source {
        InventoryTileSource::Stowed(place) => {
            (!is_in_crate(tile)).then_some(PlayerRequest::DropFrom(place.corner))
        }
        InventoryTileSource::Worn(slot) => Some(PlayerRequest::TakeOff(slot, None)),
        InventoryTileSource::Ground(_) => None,
    }
}

/// Moves an item between the player and the open crate, or else the ground. Also returns the
/// language key of the verb.
pub fn quick_move(tile: &InventoryTile, client: &Client) -> Option<(PlayerRequest, &'static str)> {
    match tile.source {
        InventoryTileSource::Stowed(from) if client.open_container.is_some() => {
            let to = gear_with_crate(client).find_free_place(
                &client.content,
                tile.def,
                !is_in_crate(tile),
            )?;
            Some((
                PlayerRequest::Move(from.corner, to),
                if is_in_crate(tile) { "inventory.take" } else { "inventory.put_in" },
            ))
        }
        InventoryTileSource::Ground(id) => {
            Some((PlayerRequest::Take(id, PickupDestination::Anywhere), "inventory.take"))
        }
        InventoryTileSource::Stowed(_) | InventoryTileSource::Worn(_) => {
            Some((drop_request(tile)?, "inventory.drop"))
        }
    }
}

pub fn split(tile: &InventoryTile) -> Option<PlayerRequest> {
    let InventoryTileSource::Stowed(place) = tile.source else { return None };
    (tile.count > 1 && !is_in_crate(tile)).then_some(PlayerRequest::Split(place.corner))
}

pub fn can_go_on_hotbar(tile: &InventoryTile) -> bool {
    matches!(tile.source, InventoryTileSource::Stowed(_))
        && !is_in_crate(tile)
        && tile.def.usage().is_some()
}

/// A gamepad moves an item on to the next free slot of the hotbar, and after the last one off it.
pub fn next_hotbar_slot(tile: &InventoryTile, client: &Client) -> Option<PlayerRequest> {
    let hotbar = &client.gear.hotbar;
    let first = hotbar.slot_of(tile.def.guid).map_or(0, |slot| slot + 1);
    let is_free = |slot: &usize| {
        hotbar.0[*slot].is_none_or(|item| client.gear.inventory.find(item).is_none())
    };
    let slot = (first..HOTBAR_SLOTS).find(is_free).map(|slot| slot as u8);
    can_go_on_hotbar(tile).then_some(PlayerRequest::AssignHotbar(tile.def.guid, slot))
}

/// Wears, takes off, uses up, fits, holds or puts away an item. Also returns the language key of the verb.
pub fn use_action(tile: &InventoryTile, client: &Client) -> Option<(PlayerRequest, &'static str)> {
    Some(match (tile.source, tile.def.slot()) {
        _ if is_in_crate(tile) => quick_move(tile, client)?,
        (InventoryTileSource::Worn(slot), _) => {
            (PlayerRequest::Wear(slot, InventoryCell::NOTHING), "inventory.take_off")
        }
        (InventoryTileSource::Stowed(place), Some(slot)) => {
            (PlayerRequest::Wear(slot, place.corner), "inventory.wear")
        }
        (InventoryTileSource::Ground(id), Some(slot)) => {
            (PlayerRequest::Take(id, PickupDestination::Body(slot)), "inventory.wear")
        }
        (InventoryTileSource::Ground(_), None) => quick_move(tile, client)?,
        (InventoryTileSource::Stowed(place), None)
            if let Some(consumable) = &tile.def.consumable =>
        {
            let verb = match consumable.manner {
                ConsumeAnimation::Eat => "inventory.eat",
                ConsumeAnimation::Drink => "inventory.drink",
                ConsumeAnimation::Apply => "inventory.apply",
            };
            (PlayerRequest::Consume(place.corner), verb)
        }
        _ if tile.is_held => (PlayerRequest::Equip(None), "inventory.put_away"),
        _ if client.gear.mount_for(&client.content, tile.def).is_some() => {
            (PlayerRequest::Attach(tile.def.guid), "inventory.fit")
        }
        (InventoryTileSource::Stowed(place), None) if tile.def.usage().is_some() => {
            (PlayerRequest::Hold(place.corner), "inventory.hold")
        }
        (InventoryTileSource::Stowed(_), None) => return None,
    })
}

/// `corner` is the dragged item's top left, and `cursor` picks the panel.
pub fn drop_target(
    tile: &InventoryTile,
    is_turned: bool,
    corner: Pos2,
    cursor: Pos2,
    layout: &InventoryScreenLayout,
    client: &Client,
) -> Option<InventoryDropTarget> {
    let allowed = |request: PlayerRequest, rect: Rect| InventoryDropTarget {
        request: Some(request),
        rect,
        is_allowed: true,
    };
    let panel = |kind: InventoryPanelKind| {
        layout.panels.iter().find(|panel| panel.kind == kind).map(|panel| panel.rect)
    };
    match layout.panel_at(cursor) {
        Some(panel @ &InventoryPanel { kind: InventoryPanelKind::Page(page), .. }) => {
            Some(drop_target_in_page(tile, is_turned, corner, page, panel, client))
        }
        Some(InventoryPanel { kind: InventoryPanelKind::Ground, rect }) => {
            Some(allowed(drop_request(tile)?, *rect))
        }
        None if !layout.bounds.expand(0.5).contains(cursor) => {
            Some(allowed(drop_request(tile)?, panel(InventoryPanelKind::Ground)?))
        }
        _ if layout.portrait.contains(cursor)
            && !matches!(tile.source, InventoryTileSource::Worn(_)) =>
        {
            let rect = tile.def.slot().and_then(|slot| panel(InventoryPanelKind::Worn(slot)));
            Some(allowed(
                use_action(tile, client)?.0,
                rect.unwrap_or(layout.portrait.shrink2(Vec2::X * 1.6)),
            ))
        }
        _ => None,
    }
}

fn drop_target_in_page(
    tile: &InventoryTile,
    is_turned: bool,
    corner: Pos2,
    page: InventoryPage,
    panel: &InventoryPanel,
    client: &Client,
) -> InventoryDropTarget {
    let is_turned = is_turned && panel.is_grid();
    let max_cell = if panel.is_grid() {
        panel.rect.size() - size_in_cells(tile.def.size.rotated(is_turned))
    } else {
        Vec2::ZERO
    };
    let cell = (corner - panel.rect.min).min(max_cell).max(Vec2::ZERO).round();
    let to = ItemPlacement {
        corner: InventoryCell { page, x: cell.x as u8, y: cell.y as u8 },
        is_turned,
    };
    let gear = &client.gear;
    let content = &*client.content;
    let has_room = gear.has_room_at(content, to, tile.def);
    let (request, is_allowed) = match tile.source {
        InventoryTileSource::Stowed(from) if from == to => (None, true),
        InventoryTileSource::Stowed(from) => (
            Some(PlayerRequest::Move(from.corner, to)),
            gear_with_crate(client).move_item(content, from.corner, to).is_ok(),
        ),
        InventoryTileSource::Worn(slot) => (
            Some(PlayerRequest::TakeOff(slot, Some(to))),
            has_room && page != InventoryPage::of(slot),
        ),
        InventoryTileSource::Ground(id) => {
            let stacks = tile.def.stack.get() > 1 && gear.inventory.find(tile.def.guid).is_some();
            (
                Some(PlayerRequest::Take(id, PickupDestination::At(to))),
                has_room || (stacks && page != InventoryPage::CONTAINER),
            )
        }
    };
    InventoryDropTarget {
        request: if is_allowed { request } else { None },
        rect: panel.rect_of(to, tile.def.size),
        is_allowed,
    }
}

pub fn can_take_all(client: &Client) -> bool {
    client.open_container.is_some() || client.nearby_items().next().is_some()
}
