//! Draws the inventory screen, as large as the player's part of the screen allows.

use egui::emath::TSTransform;
use egui::{Align2, Color32, Rect, StrokeKind, Vec2, pos2, vec2};

use super::layout::{
    HEADING_HEIGHT, InventoryPanel, InventoryPanelKind, InventoryScreenLayout, InventoryTile,
    size_in_cells,
};
use super::{InventoryScreen, actions, tooltip};
use crate::base::short_text;
use crate::client::Client;
use crate::content::ClothingSlot;
use crate::scene::FrameContext;
use crate::settings::InputKey;
use crate::sim::{HOTBAR_SLOTS, InventoryPage, MAX_QUALITY};
use crate::ui::theme::{ACCENT, ALARM, GOOD, MENU_PANEL, MUTED, TEXT, UiPen, mono_font, text_font};
use crate::ui::thumbnails::ItemIconDesc;

/// The border round the panels, and the footer for the key hints, are in cells.
const BORDER: f32 = 0.45;
const FOOTER_HEIGHT: f32 = 0.85;
/// A cell is at most this many points wide.
const MAX_CELL_SIZE: f32 = 48.0;
const CELL_COLOR: Color32 = Color32::from_rgb(34, 41, 48);
const TILE_COLOR: Color32 = Color32::from_rgb(66, 77, 87);

impl InventoryScreen {
    pub fn draw(&mut self, pen: &UiPen, context: &FrameContext) {
        let client = context.client;
        let layout = InventoryScreenLayout::new(context.client, self.ground_page);
        let background =
            layout.bounds.with_max_y(layout.bounds.bottom() + FOOTER_HEIGHT).expand(BORDER);
        let scale = (pen.screen.shrink(8.0).size() / background.size())
            .min_elem()
            .clamp(1.0, MAX_CELL_SIZE);
        self.to_screen = TSTransform::new(pen.screen.center() - background.center() * scale, scale);
        pen.painter.rect_filled(self.to_screen * background, 8, MENU_PANEL);
        self.preview.draw(pen, context, self.to_screen * layout.portrait);
        for panel in layout.panels.iter() {
            self.draw_panel(pen, panel, client);
        }
        self.draw_ground_pager(pen, &layout);
        tooltip::draw_outfit(pen, client, self.to_screen * layout.stats);
        let drag = self.dragged_tile(&layout);
        for tile in &layout.tiles {
            let is_dragged = drag.is_some_and(|(dragged, _)| dragged.source == tile.source);
            self.draw_tile(&pen.faded(if is_dragged { 0.3 } else { 1.0 }), tile, context);
        }
        let hovered = layout.tile_at(self.cursor).filter(|_| drag.is_none());
        self.draw_key_hints(
            pen,
            hovered,
            client,
            self.to_screen * background.shrink(BORDER).with_min_y(layout.bounds.bottom() + 0.4),
        );
        self.draw_cursor(pen, &layout, client);
        if let Some((tile, dragged)) = drag {
            let rect = Rect::from_min_size(
                self.cursor - dragged.grab_offset,
                size_in_cells(tile.def.size.rotated(dragged.is_turned)),
            );
            self.draw_tile(
                &pen.faded(0.8),
                &InventoryTile {
                    rect: rect.translate(Vec2::splat(-0.08)),
                    is_turned: dragged.is_turned,
                    ..tile
                },
                context,
            );
        }
        if let Some((tile, panel)) = hovered.zip(layout.panel_at(self.cursor))
            && self.cursor != self.initial_cursor
        {
            let row = Rect::from_x_y_ranges(panel.rect.x_range(), tile.rect.y_range());
            tooltip::draw(pen, tile, client, self.to_screen * row);
        }
    }

    /// Text scales with the cells, down to the smallest size that can still be read.
    fn text_size(&self) -> f32 {
        (self.to_screen.scaling * 0.31).clamp(9.0, 14.0)
    }

    fn draw_panel(&self, pen: &UiPen, panel: &InventoryPanel, client: &Client) {
        for cell in panel.cells() {
            pen.painter.rect_filled((self.to_screen * cell).shrink(1.0), 2, CELL_COLOR);
        }
        let rect = self.to_screen * panel.rect;
        let font = text_font(self.text_size());
        let garment = |slot: ClothingSlot| {
            Some(client.content.item(client.gear.wardrobe.worn(slot)?.guid)?.name.as_str())
        };
        let key = match panel.kind {
            InventoryPanelKind::Toggle(toggle) => {
                let is_on = client.gear.wardrobe.toggles.is_on(toggle);
                let name = format!("inventory.{toggle}");
                let indicator = rect.left_center() + vec2(rect.height() * 0.42, 0.0);
                let radius = rect.height() * 0.13;
                pen.painter.circle(
                    indicator,
                    radius,
                    if is_on { GOOD } else { CELL_COLOR },
                    (1.0, if is_on { GOOD } else { MUTED }),
                );
                pen.plain_text(
                    indicator + vec2(2.2 * radius, 0.0),
                    Align2::LEFT_CENTER,
                    pen.translate(&name),
                    font,
                    if is_on { TEXT } else { MUTED },
                );
                return;
            }
            InventoryPanelKind::Worn(slot) => format!("slot.{slot}"),
            InventoryPanelKind::Ground => "inventory.ground".to_owned(),
            InventoryPanelKind::Page(InventoryPage::CONTAINER) => {
                let fixture = client.last_searched.and_then(|id| client.space.layout.fixture(id));
                fixture.map_or("inventory.store", |fixture| &fixture.def.name).to_owned()
            }
            InventoryPanelKind::Page(InventoryPage::HANDS) => "inventory.hands".to_owned(),
            InventoryPanelKind::Page(page) => page
                .slot()
                .and_then(garment)
                .map_or(format!("inventory.weapon_{}", page.0 + 1), String::from),
        };
        pen.plain_text(
            rect.left_top() + vec2(2.0, -HEADING_HEIGHT * self.to_screen.scaling * 0.12),
            Align2::LEFT_BOTTOM,
            pen.translate(&key),
            font,
            MUTED,
        );
    }

    fn draw_ground_pager(&self, pen: &UiPen, layout: &InventoryScreenLayout) {
        let shown = layout.ground_page + 1;
        let count = layout.ground_page_count;
        if count <= 1 {
            return;
        }
        let Some(ground) =
            layout.panels.iter().find(|panel| panel.kind == InventoryPanelKind::Ground)
        else {
            return;
        };
        let at = self.to_screen * ground.rect.right_top() - vec2(2.0, 2.0);
        let cap = pen.key_cap(
            at,
            Align2::RIGHT_BOTTOM,
            &pen.localizer.fixed_key_name(InputKey::Tab, InputKey::PadRT),
        );
        pen.plain_text(
            cap.left_center() - vec2(6.0, 0.0),
            Align2::RIGHT_CENTER,
            &format!("{shown} / {count}"),
            text_font(self.text_size()),
            TEXT,
        );
    }

    fn draw_tile(&mut self, pen: &UiPen, tile: &InventoryTile, context: &FrameContext) {
        let rect = (self.to_screen * tile.rect).shrink(1.0);
        let client = context.client;
        let edge =
            if tile.is_held { ACCENT.gamma_multiply(0.7) } else { TEXT.gamma_multiply(0.12) };
        pen.painter.rect(
            rect,
            3,
            if tile.is_held { TILE_COLOR.lerp_to_gamma(ACCENT, 0.16) } else { TILE_COLOR },
            (1.0, edge),
            StrokeKind::Inside,
        );
        let model = if tile.item.is_some() {
            context.costume(client.id()).model_of(tile.def)
        } else {
            &tile.def.model
        };
        let icon = ItemIconDesc { item: tile.def, model, attachments: tile.attachments };
        // In a weapon slot, a pistol must not grow to a rifle's size.
        let natural =
            size_in_cells(tile.def.size.rotated(tile.is_turned)) * self.to_screen.scaling * 1.45;
        self.icons.draw(
            pen,
            &client.content,
            icon,
            Rect::from_center_size(rect.center(), natural.min(rect.size())),
            tile.is_turned,
        );
        let rounds =
            tile.item.filter(|_| tile.def.gun.is_some()).map(|item| item.gun_state().ammo.into());
        if let Some(count) = rounds.or((tile.count > 1).then_some(tile.count)) {
            pen.text(
                rect.right_bottom() - vec2(3.0, 1.0),
                Align2::RIGHT_BOTTOM,
                &count.to_string(),
                mono_font(self.text_size() - 1.5),
                TEXT,
            );
        }
        if let Some(slot) =
            client.gear.hotbar.slot_of(tile.def.guid).filter(|_| actions::can_go_on_hotbar(tile))
        {
            pen.text(
                rect.left_top() + vec2(4.0, 2.0),
                Align2::LEFT_TOP,
                &(slot + 1).to_string(),
                mono_font(self.text_size() - 1.0),
                ACCENT,
            );
        }
        if tile.quality < MAX_QUALITY {
            let bar = Rect::from_min_max(
                rect.left_bottom() + vec2(4.0, -6.0),
                rect.right_bottom() - vec2(4.0, 4.0),
            );
            pen.gauge(
                bar,
                f32::from(tile.quality) / f32::from(MAX_QUALITY),
                tooltip::quality_color(tile.quality),
            );
        }
        if tile.is_death_drop {
            pen.painter.circle_filled(rect.right_top() + vec2(-6.0, 6.0), 2.5, ALARM);
        }
    }

    fn draw_cursor(&self, pen: &UiPen, layout: &InventoryScreenLayout, client: &Client) {
        let cell = || layout.panel_at(self.cursor)?.cells().find(|cell| cell.contains(self.cursor));
        let (rect, color) = if let Some(target) = self.drop_target(layout, client) {
            (target.rect, if target.is_allowed { GOOD } else { ALARM })
        } else if let Some(rect) = layout.tile_at(self.cursor).map(|tile| tile.rect).or_else(cell) {
            (rect, ACCENT)
        } else {
            return;
        };
        let fill = color.gamma_multiply(if color == ACCENT { 0.06 } else { 0.25 });
        pen.painter.rect(self.to_screen * rect, 3, fill, (2.0, color), StrokeKind::Inside);
    }

    fn draw_key_hints(
        &self,
        pen: &UiPen,
        hovered: Option<&InventoryTile>,
        client: &Client,
        rect: Rect,
    ) {
        let key_name =
            |keyboard: InputKey, gamepad: InputKey| pen.localizer.fixed_key_name(keyboard, gamepad);
        let click = key_name(InputKey::MouseLeft, InputKey::PadA);
        let is_dragging = self.dragged.is_some();
        let shifted = short_text!("{}+{click}", pen.localizer.key_name(InputKey::ShiftLeft));
        let quick = if pen.localizer.device == crate::ui::InputDeviceKind::Gamepad {
            key_name(InputKey::KeyG, InputKey::PadY)
        } else {
            shifted
        };
        let hotbar_keys = if pen.localizer.device == crate::ui::InputDeviceKind::Gamepad {
            pen.localizer.key_name(InputKey::PadLB)
        } else {
            short_text!("1–{HOTBAR_SLOTS}")
        };
        let hints = [
            Some((click, if is_dragging { "inventory.put_down" } else { "inventory.move" })),
            (is_dragging || hovered.is_some_and(|tile| tile.def.size.0 != tile.def.size.1))
                .then(|| (key_name(InputKey::KeyR, InputKey::PadRB), "inventory.turn")),
            hovered
                .and_then(|tile| actions::use_action(tile, client))
                .map(|(_, verb)| (key_name(InputKey::MouseRight, InputKey::PadX), verb)),
            hovered
                .and_then(|tile| actions::quick_move(tile, client))
                .map(|(_, verb)| (quick, verb)),
            hovered
                .and_then(actions::split)
                .map(|_| (key_name(InputKey::KeyX, InputKey::PadLT), "inventory.split")),
            hovered
                .filter(|tile| actions::can_go_on_hotbar(tile))
                .map(|_| (hotbar_keys, "inventory.hotbar")),
            actions::can_take_all(client)
                .then(|| (key_name(InputKey::KeyT, InputKey::PadRS), "inventory.take_all")),
            Some((
                key_name(InputKey::Escape, InputKey::PadB),
                if is_dragging { "dialog.cancel" } else { "inventory.close" },
            )),
        ];
        pen.key_hints(
            pos2(rect.left(), rect.center().y),
            hints.into_iter().flatten(),
            self.text_size(),
        );
    }
}
