//! The inventory screen. The mouse, the keys and a gamepad all move one cursor, which picks things
//! up and puts them down. It changes nothing itself, and only returns requests for the server.

mod actions;
mod draw;
mod layout;
mod tooltip;

use actions::InventoryDropTarget;
use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2};
use layout::{
    InventoryPanelKind, InventoryScreenLayout, InventoryTile, InventoryTileSource, size_in_cells,
};

use super::thumbnails::{CharacterPreview, ItemIconCache};
use crate::client::Client;
use crate::input::MenuInput;
use crate::net::PlayerRequest;
use crate::settings::InputKey;
use crate::sim::InventoryPage;

/// The offset from a cell's corner to its centre.
const HALF_CELL: Vec2 = Vec2::splat(0.5);

#[derive(Clone, Copy)]
struct DraggedItem {
    source: InventoryTileSource,
    is_turned: bool,
    /// The offset from the item's top left corner to the cursor.
    grab_offset: Vec2,
}

#[derive(Default)]
pub struct InventoryScreen {
    is_open: bool,
    /// The cursor's position, in cells.
    cursor: Pos2,
    /// The cursor's position when the screen opened. No tooltip covers anything until it has moved.
    initial_cursor: Pos2,
    dragged: Option<DraggedItem>,
    ground_page: usize,
    /// The transform from cells to points, as of the last draw.
    to_screen: TSTransform,
    icons: ItemIconCache,
    preview: CharacterPreview,
}

impl InventoryScreen {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// The cursor starts in the hands. A dead player cannot open the inventory.
    pub fn set_open(&mut self, is_open: bool, client: &Client) {
        self.is_open = is_open && client.pawn().vitals.is_alive();
        self.dragged = None;
        let hands = InventoryScreenLayout::new(client, self.ground_page)
            .panels
            .into_iter()
            .find(|panel| panel.kind == InventoryPanelKind::Page(InventoryPage::HANDS));
        self.cursor = hands.map_or(Pos2::ZERO, |panel| panel.rect.min + HALF_CELL);
        self.initial_cursor = self.cursor;
    }

    /// `at` is in points.
    pub fn move_cursor(&mut self, at: Pos2) {
        self.cursor = self.to_screen.inverse() * at;
    }

    /// Handles a key, mouse button or gamepad button going down.
    pub fn press(
        &mut self,
        key: InputKey,
        is_shifted: bool,
        client: &Client,
    ) -> Option<PlayerRequest> {
        let layout = InventoryScreenLayout::new(client, self.ground_page);
        let tile = layout.tile_at(self.cursor).filter(|_| self.dragged.is_none());
        match (key, MenuInput::from_key(key)) {
            (InputKey::MouseLeft, _) if is_shifted => Some(actions::quick_move(tile?, client)?.0),
            (InputKey::KeyG | InputKey::Delete | InputKey::PadY, _) => {
                Some(actions::quick_move(tile?, client)?.0)
            }
            (InputKey::MouseRight | InputKey::KeyF | InputKey::PadX, _) => {
                Some(actions::use_action(tile?, client)?.0)
            }
            (InputKey::Tab | InputKey::WheelDown | InputKey::WheelUp | InputKey::PadRT, _) => {
                self.ground_page = layout.ground_page + 1;
                None
            }
            (InputKey::KeyX | InputKey::PadLT, _) => actions::split(tile?),
            (InputKey::KeyT | InputKey::PadRS, _) => {
                actions::can_take_all(client).then_some(PlayerRequest::TakeAll)
            }
            (InputKey::PadLB, _) => actions::next_hotbar_slot(tile?, client),
            (InputKey::KeyR | InputKey::PadRB, _) => self.rotate(&layout, client),
            (InputKey::MouseLeft, _) | (_, Some(MenuInput::Accept)) if self.dragged.is_some() => {
                self.put_down(client)
            }
            (InputKey::MouseLeft, _) | (_, Some(MenuInput::Accept)) => {
                self.pick_up(&layout, key == InputKey::MouseLeft, client)
            }
            (_, input) => {
                self.navigate(input?, client);
                None
            }
        }
    }

    /// Puts the item under the cursor in a slot of the hotbar, or takes it off if it is there.
    pub fn assign_hovered(&self, slot: usize, client: &Client) -> Option<PlayerRequest> {
        let layout = InventoryScreenLayout::new(client, self.ground_page);
        let def = layout.tile_at(self.cursor).filter(|tile| actions::can_go_on_hotbar(tile))?.def;
        let is_there = client.gear.hotbar.slot_of(def.guid) == Some(slot);
        Some(PlayerRequest::AssignHotbar(def.guid, (!is_there).then_some(slot as u8)))
    }

    pub fn release(&mut self, key: InputKey, client: &Client) -> Option<PlayerRequest> {
        if key == InputKey::MouseLeft { self.put_down(client) } else { None }
    }

    pub fn navigate(&mut self, input: MenuInput, client: &Client) {
        let direction = match input {
            MenuInput::Up => Vec2::UP,
            MenuInput::Down => Vec2::DOWN,
            MenuInput::Left => Vec2::LEFT,
            MenuInput::Right => Vec2::RIGHT,
            MenuInput::Back => {
                // Back cancels a drag, and otherwise closes the screen.
                self.is_open = self.dragged.take().is_some();
                return;
            }
            MenuInput::Accept | MenuInput::Clear | MenuInput::NextTab | MenuInput::PreviousTab => {
                return;
            }
        };
        let layout = InventoryScreenLayout::new(client, self.ground_page);
        let skipped = layout
            .tile_at(self.cursor)
            .filter(|_| self.dragged.is_none())
            .map_or(Rect::NOTHING, |tile| tile.rect);
        self.cursor = layout.next_cell(self.cursor, direction, skipped).unwrap_or(self.cursor);
    }

    /// The mouse holds an item where it grabbed it. Keys and gamepads hold it by its first cell.
    fn pick_up(
        &mut self,
        layout: &InventoryScreenLayout,
        is_by_mouse: bool,
        client: &Client,
    ) -> Option<PlayerRequest> {
        if let InventoryPanelKind::Toggle(toggle) = layout.panel_at(self.cursor)?.kind {
            return Some(PlayerRequest::Toggle(
                toggle,
                !client.gear.wardrobe.toggles.is_on(toggle),
            ));
        }
        let InventoryTile { source, def, rect, is_turned, .. } = *layout.tile_at(self.cursor)?;
        let grab_offset = if is_by_mouse {
            (self.cursor - rect.min) / rect.size() * size_in_cells(def.size.rotated(is_turned))
        } else {
            self.cursor = rect.min + HALF_CELL;
            HALF_CELL
        };
        self.dragged = Some(DraggedItem { source, is_turned, grab_offset });
        None
    }

    fn put_down(&mut self, client: &Client) -> Option<PlayerRequest> {
        let target =
            self.drop_target(&InventoryScreenLayout::new(client, self.ground_page), client);
        self.dragged = None;
        target?.request
    }

    /// Rotates the dragged item, or else the item under the cursor in place.
    fn rotate(&mut self, layout: &InventoryScreenLayout, client: &Client) -> Option<PlayerRequest> {
        if let Some(dragged) = &mut self.dragged {
            dragged.is_turned = !dragged.is_turned;
            dragged.grab_offset = dragged.grab_offset.yx();
            return None;
        }
        let tile = layout.tile_at(self.cursor)?;
        if !matches!(tile.source, InventoryTileSource::Stowed(_)) {
            return None;
        }
        actions::drop_target(tile, !tile.is_turned, tile.rect.min, self.cursor, layout, client)?
            .request
    }

    /// Also returns `None` if the dragged item has gone in the meantime.
    fn dragged_tile<'a>(
        &self,
        layout: &InventoryScreenLayout<'a>,
    ) -> Option<(InventoryTile<'a>, DraggedItem)> {
        let dragged = self.dragged?;
        Some((*layout.tiles.iter().find(|tile| tile.source == dragged.source)?, dragged))
    }

    fn drop_target(
        &self,
        layout: &InventoryScreenLayout,
        client: &Client,
    ) -> Option<InventoryDropTarget> {
        let (tile, DraggedItem { is_turned, grab_offset, .. }) = self.dragged_tile(layout)?;
        actions::drop_target(
            &tile,
            is_turned,
            self.cursor - grab_offset,
            self.cursor,
            layout,
            client,
        )
    }
}
