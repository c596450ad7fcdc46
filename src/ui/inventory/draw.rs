//! Draws the inventory screen, as large as the player's part of the screen allows.

use egui::emath::TSTransform;
use egui::{Align2, Color32, Rect, StrokeKind, Vec2, pos2, vec2};

use super::layout::{HEADING, Kind, Layout, Panel, Tile, extent};
use super::{Inventory, deeds, tooltip};
use crate::client::Client;
use crate::content::Slot;
use crate::scene::Moment;
use crate::settings::Key;
use crate::sim::{BEST_QUALITY, Page};
use crate::ui::pictures::Subject;
use crate::ui::theme::{ACCENT, ALARM, GOOD, Pen, QUIET, SHEET, TEXT, figures, words};

/// In cells: round the panels, and under them for the keys.
const BORDER: f32 = 0.45;
const FOOT: f32 = 0.85;
/// In points.
const LARGEST_CELL: f32 = 48.0;
const WELL: Color32 = Color32::from_rgb(34, 41, 48);
const TILE: Color32 = Color32::from_rgb(66, 77, 87);

impl Inventory {
    pub fn draw(&mut self, pen: &Pen, moment: &Moment) {
        let client = moment.client;
        let layout = Layout::of(moment.client, self.sheet);
        let sheet = layout.whole.with_max_y(layout.whole.bottom() + FOOT).expand(BORDER);
        let scale =
            (pen.screen.shrink(8.0).size() / sheet.size()).min_elem().clamp(1.0, LARGEST_CELL);
        self.to_screen = TSTransform::new(pen.screen.center() - sheet.center() * scale, scale);
        pen.painter.rect_filled(self.to_screen * sheet, 8, SHEET);
        self.preview.draw(pen, moment, self.to_screen * layout.portrait);
        for panel in layout.panels.iter() {
            self.draw_panel(pen, panel, client);
        }
        self.draw_sheets(pen, &layout);
        tooltip::draw_outfit(pen, client, self.to_screen * layout.stats);
        let carried = self.carried_tile(&layout);
        for tile in &layout.tiles {
            let is_lifted = carried.is_some_and(|(it, _)| it.source == tile.source);
            self.draw_tile(&pen.faded(if is_lifted { 0.3 } else { 1.0 }), tile, moment);
        }
        let hovered = layout.tile_at(self.cursor).filter(|_| carried.is_none());
        self.draw_keys(
            pen,
            hovered,
            client,
            self.to_screen * sheet.shrink(BORDER).with_min_y(layout.whole.bottom() + 0.4),
        );
        self.draw_cursor(pen, &layout, client);
        if let Some((tile, it)) = carried {
            let rect = Rect::from_min_size(
                self.cursor - it.grip,
                extent(tile.def.size.turned(it.is_turned)),
            );
            self.draw_tile(
                &pen.faded(0.8),
                &Tile { rect: rect.translate(Vec2::splat(-0.08)), is_turned: it.is_turned, ..tile },
                moment,
            );
        }
        if let Some((tile, panel)) = hovered.zip(layout.panel_at(self.cursor))
            && self.cursor != self.first_cursor
        {
            let row = Rect::from_x_y_ranges(panel.rect.x_range(), tile.rect.y_range());
            tooltip::draw(pen, tile, client, self.to_screen * row);
        }
    }

    /// Text keeps in step with the cells, down to what can still be read.
    fn text_size(&self) -> f32 {
        (self.to_screen.scaling * 0.31).clamp(9.0, 14.0)
    }

    fn draw_panel(&self, pen: &Pen, panel: &Panel, client: &Client) {
        for cell in panel.cells() {
            pen.painter.rect_filled((self.to_screen * cell).shrink(1.0), 2, WELL);
        }
        let rect = self.to_screen * panel.rect;
        let font = words(self.text_size());
        let garment = |slot: Slot| {
            Some(client.content.item(client.kit.wardrobe.worn(slot)?.guid)?.name.as_str())
        };
        let key = match panel.kind {
            Kind::Toggle(toggle) => {
                let is_on = client.kit.wardrobe.toggles.is_on(toggle);
                let name = format!("inventory.{toggle}");
                let lamp = rect.left_center() + vec2(rect.height() * 0.42, 0.0);
                let radius = rect.height() * 0.13;
                pen.painter.circle(
                    lamp,
                    radius,
                    if is_on { GOOD } else { WELL },
                    (1.0, if is_on { GOOD } else { QUIET }),
                );
                return pen.plain(
                    lamp + vec2(2.2 * radius, 0.0),
                    Align2::LEFT_CENTER,
                    pen.say(&name),
                    font,
                    if is_on { TEXT } else { QUIET },
                );
            }
            Kind::Worn(slot) => format!("slot.{slot}"),
            Kind::Ground => "inventory.ground".to_owned(),
            Kind::Page(Page::STORE) => "inventory.store".to_owned(),
            Kind::Page(Page::HANDS) => "inventory.hands".to_owned(),
            Kind::Page(page) => page
                .slot()
                .and_then(garment)
                .map_or(format!("inventory.weapon_{}", page.0 + 1), String::from),
        };
        pen.plain(
            rect.left_top() + vec2(2.0, -HEADING * self.to_screen.scaling * 0.12),
            Align2::LEFT_BOTTOM,
            pen.say(&key),
            font,
            QUIET,
        );
    }

    fn draw_sheets(&self, pen: &Pen, layout: &Layout) -> Option<()> {
        let [shown, count] = layout.ground_sheets;
        let ground = layout.panels.iter().find(|it| it.kind == Kind::Ground)?;
        let at = (count > 1).then(|| self.to_screen * ground.rect.right_top() - vec2(2.0, 2.0))?;
        let cap = pen.key(at, Align2::RIGHT_BOTTOM, &pen.voice.either(Key::Tab, Key::PadRT));
        pen.plain(
            cap.left_center() - vec2(6.0, 0.0),
            Align2::RIGHT_CENTER,
            &format!("{shown} / {count}"),
            words(self.text_size()),
            TEXT,
        );
        Some(())
    }

    fn draw_tile(&mut self, pen: &Pen, tile: &Tile, moment: &Moment) {
        let rect = (self.to_screen * tile.rect).shrink(1.0);
        let client = moment.client;
        let edge =
            if tile.is_held { ACCENT.gamma_multiply(0.7) } else { TEXT.gamma_multiply(0.12) };
        pen.painter.rect(
            rect,
            3,
            if tile.is_held { TILE.lerp_to_gamma(ACCENT, 0.16) } else { TILE },
            (1.0, edge),
            StrokeKind::Inside,
        );
        let model = if tile.item.is_some() {
            moment.costume(client.id()).model_of(tile.def)
        } else {
            &tile.def.model
        };
        let subject = Subject { item: tile.def, model, attachments: tile.attachments };
        // In a weapon slot, a pistol must not grow to a rifle's size.
        let natural = extent(tile.def.size.turned(tile.is_turned)) * self.to_screen.scaling * 1.45;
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
                figures(self.text_size() - 1.5),
                TEXT,
            );
        }
        if tile.quality < BEST_QUALITY {
            let bar = Rect::from_min_max(
                rect.left_bottom() + vec2(4.0, -6.0),
                rect.right_bottom() - vec2(4.0, 4.0),
            );
            pen.gauge(
                bar,
                f32::from(tile.quality) / f32::from(BEST_QUALITY),
                tooltip::quality_color(tile.quality),
            );
        }
        if tile.is_death_drop {
            pen.painter.circle_filled(rect.right_top() + vec2(-6.0, 6.0), 2.5, ALARM);
        }
    }

    fn draw_cursor(&self, pen: &Pen, layout: &Layout, client: &Client) -> Option<()> {
        let cell = || layout.panel_at(self.cursor)?.cells().find(|it| it.contains(self.cursor));
        let (rect, color) = match self.landing(layout, client) {
            Some(landing) => (landing.rect, if landing.is_allowed { GOOD } else { ALARM }),
            None => (layout.tile_at(self.cursor).map(|it| it.rect).or_else(cell)?, ACCENT),
        };
        let fill = color.gamma_multiply(if color == ACCENT { 0.06 } else { 0.25 });
        pen.painter.rect(self.to_screen * rect, 3, fill, (2.0, color), StrokeKind::Inside);
        Some(())
    }

    fn draw_keys(&self, pen: &Pen, hovered: Option<&Tile>, client: &Client, rect: Rect) {
        let either = |keyboard: Key, gamepad: Key| pen.voice.either(keyboard, gamepad);
        let click = either(Key::MouseLeft, Key::PadA);
        let is_carrying = self.carried.is_some();
        let shifted = format!("{}+{click}", pen.voice.key_name(Key::ShiftLeft));
        let quick = if pen.voice.device == crate::ui::Device::Gamepad {
            either(Key::KeyG, Key::PadY)
        } else {
            shifted
        };
        let hints = [
            Some((click, if is_carrying { "inventory.put_down" } else { "inventory.move" })),
            Some((either(Key::KeyR, Key::PadRB), "inventory.turn")),
            hovered
                .and_then(|it| deeds::usage(it, client))
                .map(|(_, verb)| (either(Key::MouseRight, Key::PadX), verb)),
            hovered.and_then(|it| deeds::quick_move(it, client)).map(|(_, verb)| (quick, verb)),
            Some((
                either(Key::Escape, Key::PadB),
                if is_carrying { "dialog.cancel" } else { "inventory.close" },
            )),
        ];
        pen.hints(
            pos2(rect.left(), rect.center().y),
            hints.into_iter().flatten(),
            self.text_size(),
        );
    }
}
