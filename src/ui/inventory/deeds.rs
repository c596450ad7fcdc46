//! The request that each way of handling an item stands for.

use egui::{Pos2, Rect, Vec2};

use super::layout::{Kind, Layout, Panel, Source, Tile, extent};
use crate::client::Client;
use crate::net::Request;
use crate::sim::{Cell, Destination, Kit, Page, Place};

/// What letting go of a carried item would do.
pub struct Landing {
    /// With none, it goes back where it was.
    pub request: Option<Request>,
    pub rect: Rect,
    pub is_allowed: bool,
}

fn is_stored(tile: &Tile) -> bool {
    matches!(tile.source, Source::Stowed(place) if place.corner.page == Page::STORE)
}

/// With the open crate's things, if there is one.
fn whole_kit(client: &Client) -> Kit {
    client.kit.with_store(&client.store.clone().unwrap_or_default(), &client.content)
}

fn to_the_ground(tile: &Tile) -> Option<Request> {
    match tile.source {
        Source::Stowed(place) => (!is_stored(tile)).then_some(Request::DropFrom(place.corner)),
        Source::Worn(slot) => Some(Request::Shed(slot, None)),
        Source::Ground(_) => None,
    }
}

/// Between the player and the open crate, or else the ground. Also returns the key of its verb.
pub fn quick_move(tile: &Tile, client: &Client) -> Option<(Request, &'static str)> {
    match tile.source {
        Source::Stowed(from) if client.store.is_some() => {
            let to = whole_kit(client).vacancy(&client.content, tile.def, !is_stored(tile))?;
            Some((
                Request::Move(from.corner, to),
                if is_stored(tile) { "inventory.take" } else { "inventory.put_in" },
            ))
        }
        Source::Ground(id) => Some((Request::Take(id, Destination::Anywhere), "inventory.take")),
        _ => Some((to_the_ground(tile)?, "inventory.drop")),
    }
}

/// Wears, takes off, fits to the gun, holds or puts away. Also returns the key of its verb.
pub fn usage(tile: &Tile, client: &Client) -> Option<(Request, &'static str)> {
    Some(match (tile.source, tile.def.slot()) {
        _ if is_stored(tile) => quick_move(tile, client)?,
        (Source::Worn(slot), _) => (Request::Swap(slot, Cell::NOTHING), "inventory.take_off"),
        (Source::Stowed(place), Some(slot)) => {
            (Request::Swap(slot, place.corner), "inventory.wear")
        }
        (Source::Ground(id), Some(slot)) => {
            (Request::Take(id, Destination::Body(slot)), "inventory.wear")
        }
        (Source::Ground(_), None) => quick_move(tile, client)?,
        _ if tile.is_held => (Request::Equip(None), "inventory.put_away"),
        _ if client.kit.mount_for(&client.content, tile.def).is_some() => {
            (Request::Attach(tile.def.guid), "inventory.fit")
        }
        (Source::Stowed(place), None) => {
            (tile.def.usage().map(|_| Request::Hold(place.corner))?, "inventory.hold")
        }
    })
}

/// `corner` is the carried item's top left, and `cursor` picks the panel.
pub fn landing(
    tile: &Tile,
    is_turned: bool,
    [corner, cursor]: [Pos2; 2],
    layout: &Layout,
    client: &Client,
) -> Option<Landing> {
    let simple =
        |request: Request, rect: Rect| Landing { request: Some(request), rect, is_allowed: true };
    let panel = |kind: Kind| layout.panels.iter().find(|it| it.kind == kind).map(|it| it.rect);
    match layout.panel_at(cursor) {
        Some(panel @ &Panel { kind: Kind::Page(page), .. }) => {
            Some(in_page(tile, is_turned, corner, page, panel, client))
        }
        Some(Panel { kind: Kind::Ground, rect }) => Some(simple(to_the_ground(tile)?, *rect)),
        None if !layout.whole.expand(0.5).contains(cursor) => {
            Some(simple(to_the_ground(tile)?, panel(Kind::Ground)?))
        }
        _ if layout.portrait.contains(cursor) && !matches!(tile.source, Source::Worn(_)) => {
            let rect = tile.def.slot().and_then(|slot| panel(Kind::Worn(slot)));
            Some(simple(
                usage(tile, client)?.0,
                rect.unwrap_or(layout.portrait.shrink2(Vec2::X * 1.6)),
            ))
        }
        _ => None,
    }
}

fn in_page(
    tile: &Tile,
    is_turned: bool,
    corner: Pos2,
    page: Page,
    panel: &Panel,
    client: &Client,
) -> Landing {
    let is_turned = is_turned && panel.is_a_grid();
    let room = if panel.is_a_grid() {
        panel.rect.size() - extent(tile.def.size.turned(is_turned))
    } else {
        Vec2::ZERO
    };
    let cell = (corner - panel.rect.min).min(room).max(Vec2::ZERO).round();
    let to = Place { corner: Cell { page, x: cell.x as u8, y: cell.y as u8 }, is_turned };
    let kit = &client.kit;
    let content = &*client.content;
    let has_room = kit.has_room_at(content, to, tile.def);
    let (request, is_allowed) = match tile.source {
        Source::Stowed(from) if from == to => (None, true),
        Source::Stowed(from) => (
            Some(Request::Move(from.corner, to)),
            whole_kit(client).shift(content, from.corner, to).is_ok(),
        ),
        Source::Worn(slot) => {
            (Some(Request::Shed(slot, Some(to))), has_room && page != Page::of(slot))
        }
        Source::Ground(id) => {
            let stacks = tile.def.stack.get() > 1 && kit.inventory.find(tile.def.guid).is_some();
            (
                Some(Request::Take(id, Destination::At(to))),
                has_room || (stacks && page != Page::STORE),
            )
        }
    };
    Landing {
        request: request.filter(|_| is_allowed),
        rect: panel.rect_of(to, tile.def.size),
        is_allowed,
    }
}
