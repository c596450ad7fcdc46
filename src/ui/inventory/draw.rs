//! Draws the inventory screen, as large as the player's part of the screen allows.

use egui::emath::TSTransform;
use egui::{Align2, Color32, Rect, StrokeKind, Vec2, pos2, vec2};

use super::layout::{
    HEADING_HEIGHT, InventoryLayout, InventoryPanel, InventoryPanelKind, InventoryTile,
    size_in_cells,
};
use super::{InventoryScreen, actions, tooltip};
use crate::client::Client;
use crate::content::ClothingSlot;
use crate::scene::FrameContext;
use crate::settings::InputKey;
use crate::sim::{InventoryPage, MAX_QUALITY};
use crate::ui::theme::{ACCENT, ALARM, GOOD, MENU_PANEL, MUTED, TEXT, UiPen, mono_font, text_font};
use crate::ui::thumbnails::ItemIconDesc;

/// In cells: round the panels, and under them for the keys.
const BORDER: f32 = 0.45;
const FOOTER_HEIGHT: f32 = 0.85;
/// In points.
const MAX_CELL_SIZE: f32 = 48.0;
const CELL_COLOR: Color32 = Color32::from_rgb(34, 41, 48);
const TILE_COLOR: Color32 = Color32::from_rgb(66, 77, 87);

impl InventoryScreen {
    pub fn draw(&mut self, pen: &UiPen, context: &FrameContext) {
        let client = context.client;
        let layout = InventoryLayout::new(context.client, self.ground_page);
        let sheet = layout.bounds.with_max_y(layout.bounds.bottom() + FOOTER_HEIGHT).expand(BORDER);
        let scale =
            (pen.screen.shrink(8.0).size() / sheet.size()).min_elem().clamp(1.0, MAX_CELL_SIZE);
        self.to_screen = TSTransform::new(pen.screen.center() - sheet.center() * scale, scale);
        pen.painter.rect_filled(self.to_screen * sheet, 8, MENU_PANEL);
        self.preview.draw(pen, context, self.to_screen * layout.portrait);
        for panel in layout.panels.iter() {
            self.draw_panel(pen, panel, client);
        }
        self.draw_ground_pager(pen, &layout);
        tooltip::draw_outfit(pen, client, self.to_screen * layout.stats);
        let carried = self.dragged_tile(&layout);
        for tile in &layout.tiles {
            let is_lifted = carried.is_some_and(|(it, _)| it.source == tile.source);
            self.draw_tile(&pen.faded(if is_lifted { 0.3 } else { 1.0 }), tile, context);
        }
        let hovered = layout.tile_at(self.cursor).filter(|_| carried.is_none());
        self.draw_key_hints(
            pen,
            hovered,
            client,
            self.to_screen * sheet.shrink(BORDER).with_min_y(layout.bounds.bottom() + 0.4),
        );
        self.draw_cursor(pen, &layout, client);
        if let Some((tile, it)) = carried {
            let rect = Rect::from_min_size(
                self.cursor - it.grab_offset,
                size_in_cells(tile.def.size.rotated(it.is_turned)),
            );
            self.draw_tile(
                &pen.faded(0.8),
                &InventoryTile {
                    rect: rect.translate(Vec2::splat(-0.08)),
                    is_turned: it.is_turned,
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

    /// Text keeps in step with the cells, down to what can still be read.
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
            Some(client.content.item(client.kit.wardrobe.worn(slot)?.guid)?.name.as_str())
        };
        let key = match panel.kind {
            InventoryPanelKind::Toggle(toggle) => {
                let is_on = client.kit.wardrobe.toggles.is_on(toggle);
                let name = format!("inventory.{toggle}");
                let lamp = rect.left_center() + vec2(rect.height() * 0.42, 0.0);
                let radius = rect.height() * 0.13;
                pen.painter.circle(
                    lamp,
                    radius,
                    if is_on { GOOD } else { CELL_COLOR },
                    (1.0, if is_on { GOOD } else { MUTED }),
                );
                return pen.plain_text(
                    lamp + vec2(2.2 * radius, 0.0),
                    Align2::LEFT_CENTER,
                    pen.translate(&name),
                    font,
                    if is_on { TEXT } else { MUTED },
                );
            }
            InventoryPanelKind::Worn(slot) => format!("slot.{slot}"),
            InventoryPanelKind::Ground => "inventory.ground".to_owned(),
            InventoryPanelKind::Page(InventoryPage::CONTAINER) => "inventory.store".to_owned(),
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

    fn draw_ground_pager(&self, pen: &UiPen, layout: &InventoryLayout) -> Option<()> {
        let [shown, count] = layout.ground_pages;
        let ground = layout.panels.iter().find(|it| it.kind == InventoryPanelKind::Ground)?;
        let at = (count > 1).then(|| self.to_screen * ground.rect.right_top() - vec2(2.0, 2.0))?;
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
        Some(())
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
        let subject = ItemIconDesc { item: tile.def, model, attachments: tile.attachments };
        // In a weapon slot, a pistol must not grow to a rifle's size.
        let natural =
            size_in_cells(tile.def.size.rotated(tile.is_turned)) * self.to_screen.scaling * 1.45;
        self.icons.draw(
            pen,
            &client.content,
            subject,
            Rect::from_center_size(rect.center(), natural.min(rect.size())),
            tile.is_turned,
        );
        let rounds =
            tile.item.filter(|_| tile.def.gun.is_some()).map(|it| it.gun_state().ammo.into());
        if let Some(count) = rounds.or(Some(tile.count).filter(|it| *it > 1)) {
            pen.text(
                rect.right_bottom() - vec2(3.0, 1.0),
                Align2::RIGHT_BOTTOM,
                &count.to_string(),
                mono_font(self.text_size() - 1.5),
                TEXT,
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

    fn draw_cursor(&self, pen: &UiPen, layout: &InventoryLayout, client: &Client) -> Option<()> {
        let cell = || layout.panel_at(self.cursor)?.cells().find(|it| it.contains(self.cursor));
        let (rect, color) = match self.drop_target(layout, client) {
            Some(landing) => (landing.rect, if landing.is_allowed { GOOD } else { ALARM }),
            None => (layout.tile_at(self.cursor).map(|it| it.rect).or_else(cell)?, ACCENT),
        };
        let fill = color.gamma_multiply(if color == ACCENT { 0.06 } else { 0.25 });
        pen.painter.rect(self.to_screen * rect, 3, fill, (2.0, color), StrokeKind::Inside);
        Some(())
    }

    fn draw_key_hints(
        &self,
        pen: &UiPen,
        hovered: Option<&InventoryTile>,
        client: &Client,
        rect: Rect,
    ) {
        let either =
            |keyboard: InputKey, gamepad: InputKey| pen.localizer.fixed_key_name(keyboard, gamepad);
        let click = either(InputKey::MouseLeft, InputKey::PadA);
        let is_carrying = self.dragged.is_some();
        let shifted = format!("{}+{click}", pen.localizer.key_name(InputKey::ShiftLeft));
        let quick = if pen.localizer.device == crate::ui::InputDeviceKind::Gamepad {
            either(InputKey::KeyG, InputKey::PadY)
        } else {
            shifted
        };
        let hints = [
            Some((click, if is_carrying { "inventory.put_down" } else { "inventory.move" })),
            Some((either(InputKey::KeyR, InputKey::PadRB), "inventory.turn")),
            hovered
                .and_then(|it| actions::use_action(it, client))
                .map(|(_, verb)| (either(InputKey::MouseRight, InputKey::PadX), verb)),
            hovered.and_then(|it| actions::quick_move(it, client)).map(|(_, verb)| (quick, verb)),
            Some((
                either(InputKey::Escape, InputKey::PadB),
                if is_carrying { "dialog.cancel" } else { "inventory.close" },
            )),
        ];
        pen.key_hints(
            pos2(rect.left(), rect.center().y),
            hints.into_iter().flatten(),
            self.text_size(),
        );
    }
}
