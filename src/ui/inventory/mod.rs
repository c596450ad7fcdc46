//! The inventory screen. The mouse, the keys and a gamepad all move one cursor, which picks things up
//! and puts them down. It changes nothing itself, and only returns requests for the server.

mod actions;
mod draw;
mod layout;
mod tooltip;

use actions::InventoryDropTarget;
use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2};
use layout::{
    InventoryLayout, InventoryPanelKind, InventoryTile, InventoryTileSource, size_in_cells,
};

use super::thumbnails::{CharacterPreview, ItemIconCache};
use crate::client::Client;
use crate::input::MenuInput;
use crate::net::PlayerRequest;
use crate::settings::InputKey;
use crate::sim::InventoryPage;

/// From a cell's corner to its middle.
const HALF_CELL: Vec2 = Vec2::splat(0.5);

#[derive(Clone, Copy)]
struct DraggedItem {
    source: InventoryTileSource,
    is_turned: bool,
    /// From its top left corner to the cursor.
    grab_offset: Vec2,
}

#[derive(Default)]
pub struct InventoryScreen {
    is_open: bool,
    /// In cells.
    cursor: Pos2,
    /// Where it was when the screen opened. No tooltip hides anything until it has moved.
    initial_cursor: Pos2,
    dragged: Option<DraggedItem>,
    /// Of the ground.
    ground_page: usize,
    /// From cells to points, as it was last drawn.
    to_screen: TSTransform,
    icons: ItemIconCache,
    preview: CharacterPreview,
}

impl InventoryScreen {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// The cursor starts in the hands. The dead have no inventory.
    pub fn set_open(&mut self, is_open: bool, client: &Client) {
        self.is_open = is_open && client.pawn().vitals.is_alive();
        self.dragged = None;
        let hands = InventoryLayout::new(client, self.ground_page)
            .panels
            .into_iter()
            .find(|it| it.kind == InventoryPanelKind::Page(InventoryPage::HANDS));
        self.cursor = hands.map_or(Pos2::ZERO, |it| it.rect.min + HALF_CELL);
        self.initial_cursor = self.cursor;
    }

    /// `at` is in points.
    pub fn move_cursor(&mut self, at: Pos2) {
        self.cursor = self.to_screen.inverse() * at;
    }

    /// Any key, mouse button or gamepad button going down.
    pub fn press(
        &mut self,
        key: InputKey,
        is_shifted: bool,
        client: &Client,
    ) -> Option<PlayerRequest> {
        let layout = InventoryLayout::new(client, self.ground_page);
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
                self.ground_page = layout.ground_pages[0];
                None
            }
            (InputKey::KeyR | InputKey::PadRB, _) => self.rotate(&layout, client),
            (InputKey::MouseLeft, _) | (_, Some(MenuInput::Accept)) if self.dragged.is_some() => {
                self.put_down(client)
            }
            (InputKey::MouseLeft, _) | (_, Some(MenuInput::Accept)) => {
                self.pick_up(&layout, key == InputKey::MouseLeft, client)
            }
            (_, nav) => {
                self.navigate(nav?, client);
                None
            }
        }
    }

    pub fn release(&mut self, key: InputKey, client: &Client) -> Option<PlayerRequest> {
        (key == InputKey::MouseLeft).then(|| self.put_down(client))?
    }

    pub fn navigate(&mut self, nav: MenuInput, client: &Client) {
        let way = match nav {
            MenuInput::Up => Vec2::UP,
            MenuInput::Down => Vec2::DOWN,
            MenuInput::Left => Vec2::LEFT,
            MenuInput::Right => Vec2::RIGHT,
            MenuInput::Back => return self.is_open = self.dragged.take().is_some(),
            _ => return,
        };
        let layout = InventoryLayout::new(client, self.ground_page);
        let skipped = layout
            .tile_at(self.cursor)
            .filter(|_| self.dragged.is_none())
            .map_or(Rect::NOTHING, |it| it.rect);
        self.cursor = layout.next_cell(self.cursor, way, skipped).unwrap_or(self.cursor);
    }

    /// The mouse holds an item where it took hold, and a cursor that steps holds it by its first cell.
    fn pick_up(
        &mut self,
        layout: &InventoryLayout,
        is_by_mouse: bool,
        client: &Client,
    ) -> Option<PlayerRequest> {
        if let InventoryPanelKind::Toggle(toggle) = layout.panel_at(self.cursor)?.kind {
            return Some(PlayerRequest::Toggle(toggle, !client.kit.wardrobe.toggles.is_on(toggle)));
        }
        let InventoryTile { source, def, rect, is_turned, .. } = *layout.tile_at(self.cursor)?;
        let grip =
            (self.cursor - rect.min) / rect.size() * size_in_cells(def.size.rotated(is_turned));
        self.cursor = if is_by_mouse { self.cursor } else { rect.min + HALF_CELL };
        self.dragged = Some(DraggedItem {
            source,
            is_turned,
            grab_offset: if is_by_mouse { grip } else { HALF_CELL },
        });
        None
    }

    fn put_down(&mut self, client: &Client) -> Option<PlayerRequest> {
        let landing = self.drop_target(&InventoryLayout::new(client, self.ground_page), client);
        self.dragged = None;
        landing?.request
    }

    /// With nothing carried, it turns what is under the cursor where it lies.
    fn rotate(&mut self, layout: &InventoryLayout, client: &Client) -> Option<PlayerRequest> {
        if let Some(carried) = &mut self.dragged {
            *carried = DraggedItem {
                is_turned: !carried.is_turned,
                grab_offset: carried.grab_offset.yx(),
                ..*carried
            };
            return None;
        }
        let InventoryTile { source: InventoryTileSource::Stowed(_), rect, is_turned, .. } =
            layout.tile_at(self.cursor)?
        else {
            return None;
        };
        actions::drop_target(
            layout.tile_at(self.cursor)?,
            !is_turned,
            [rect.min, self.cursor],
            layout,
            client,
        )?
        .request
    }

    /// `None` too if it has gone meanwhile.
    fn dragged_tile<'a>(
        &self,
        layout: &InventoryLayout<'a>,
    ) -> Option<(InventoryTile<'a>, DraggedItem)> {
        let carried = self.dragged?;
        Some((*layout.tiles.iter().find(|tile| tile.source == carried.source)?, carried))
    }

    fn drop_target(
        &self,
        layout: &InventoryLayout,
        client: &Client,
    ) -> Option<InventoryDropTarget> {
        let (tile, DraggedItem { is_turned, grab_offset: grip, .. }) = self.dragged_tile(layout)?;
        actions::drop_target(&tile, is_turned, [self.cursor - grip, self.cursor], layout, client)
    }
}
