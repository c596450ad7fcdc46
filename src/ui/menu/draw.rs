//! The layouts: a title with buttons, a sheet of options, a strip under the split view, and a dialog.

use egui::epaint::Mesh;
use egui::{Align2, Color32, IMEPurpose, Rect, Vec2, pos2, vec2};
use strum::VariantArray;

use super::pointer::{MenuClickTarget, MenuHitBox};
use super::rows::MenuRow;
use super::widgets::MenuRowPainter;
use super::{HostingState, Menu, MenuContext, MenuDialog, MenuPage, OpenMenuPage, SettingsTab};
use crate::settings::InputKey;
use crate::ui::theme::{
    ACCENT, MARGIN, MENU_PANEL, MUTED, PADDING, SHADOW, TEXT, UiPen, mono_font, text_font,
};

const TITLE_INSET: f32 = 72.0;
const TITLE_ROW: Vec2 = vec2(300.0, 44.0);
/// The height that is kept for the heading above the rows and the text below them.
const TITLE_SURROUND: f32 = 180.0;
const SHEET_WIDTH: f32 = 580.0;
const SHEET_ROW: f32 = 30.0;
const SHEET_HEAD: f32 = 48.0;
const SHEET_FOOT: f32 = 92.0;
const STRIP_WIDTH: f32 = 480.0;
const STRIP_ROW: f32 = 25.0;
const STRIP_FOOT: f32 = 34.0;
const DIALOG_WIDTH: f32 = 460.0;
const DIALOG_ROW: f32 = 34.0;
const DIALOG_PADDING: f32 = 24.0;

impl Menu {
    pub fn draw(&mut self, pen: &UiPen, context: &MenuContext) {
        let is_dialog = |open: &OpenMenuPage| matches!(open.page, MenuPage::Dialog(_));
        let first = self.stack.iter().rposition(|open| !is_dialog(open)).unwrap_or_default();
        for open in &mut self.stack[first..] {
            self.hit_boxes.clear();
            let rows = open.page.rows(context);
            let painter = &mut MenuRowPainter {
                pen,
                focus: open.focus,
                binding_slot: self.binding_slot,
                hit_boxes: &mut self.hit_boxes,
            };
            let game = context.lobby.game.as_ref();
            let is_private = game.is_none_or(|game| game.hosting == HostingState::Private);
            match &open.page {
                MenuPage::Main => draw_title_page(painter, "menu.title", "menu.tagline", &rows),
                MenuPage::Pause if is_private => draw_title_page(painter, "menu.paused", "", &rows),
                MenuPage::Pause => draw_title_page(painter, "menu.in_game", "menu.goes_on", &rows),
                // `GameUi` draws the map, and the page's one row only closes it.
                MenuPage::Map => {}
                MenuPage::Dialog(dialog) => draw_dialog(painter, dialog, &rows),
                MenuPage::Compare(comparison) => {
                    comparison.draw(pen, &context.machine.comparison_costs);
                    draw_strip(painter, &rows);
                }
                _ => draw_sheet(painter, open, &rows),
            }
        }
    }
}

/// Darkens the scene's left side, and leaves its right alone.
fn draw_scrim(pen: &UiPen) {
    let mut mesh = Mesh::default();
    for (index, (x, opacity)) in (0..).zip([(0.0, 0.9), (320.0, 0.72), (560.0, 0.26), (820.0, 0.0)])
    {
        for y in [pen.screen.top(), pen.screen.bottom()] {
            mesh.colored_vertex(pos2(x, y), MENU_PANEL.gamma_multiply(opacity));
        }
        if index > 0 {
            mesh.indices.extend([0, 1, 2, 1, 3, 2].map(|vertex: u32| 2 * index - 2 + vertex));
        }
    }
    pen.painter.add(mesh);
}

fn draw_title_page(painter: &mut MenuRowPainter, name: &str, tagline: &str, rows: &[MenuRow]) {
    let pen = painter.pen;
    draw_scrim(pen);
    let height = TITLE_ROW.y.min((pen.screen.height() - TITLE_SURROUND) / rows.len() as f32);
    let top = pen.screen.center().y - height * rows.len() as f32 / 2.0 + 20.0;
    let heading = pos2(TITLE_INSET, top - 62.0);
    let spaced: String =
        pen.translate(name).to_uppercase().chars().flat_map(|letter| [letter, ' ']).collect();
    pen.text(heading, Align2::LEFT_BOTTOM, &spaced, mono_font(28.0), TEXT);
    pen.painter.rect_filled(
        Rect::from_min_size(heading + vec2(0.0, 6.0), vec2(56.0, 2.0)),
        0,
        ACCENT,
    );
    pen.text(
        heading + vec2(0.0, 16.0),
        Align2::LEFT_TOP,
        pen.translate(tagline),
        text_font(15.0),
        MUTED,
    );
    let mut rect = Rect::from_min_size(pos2(TITLE_INSET - MARGIN, top), vec2(TITLE_ROW.x, height));
    for (index, row) in rows.iter().enumerate() {
        painter.large_button(index, row, rect);
        rect = rect.translate(vec2(0.0, height));
    }
    let description = rows.get(painter.focus).map_or("", |row| &row.description);
    pen.paragraph(
        pos2(TITLE_INSET, rect.top() + MARGIN),
        TITLE_ROW.x + 40.0,
        description,
        14.0,
        MUTED,
    );
}

/// Returns the space beside the sheet, where a page may show a preview.
pub fn sidebar_rect(pen: &UiPen) -> Rect {
    let room = pen.screen.shrink(MARGIN);
    let left = room.left() + SHEET_WIDTH + MARGIN;
    room.with_min_x(left).with_max_x(room.right().min(left + room.height() * 0.62).max(left + 1.0))
}

fn draw_sheet(painter: &mut MenuRowPainter, open: &mut OpenMenuPage, rows: &[MenuRow]) {
    let pen = painter.pen;
    let room = painter.pen.screen.shrink(MARGIN);
    let shown =
        (((room.height() - SHEET_HEAD - SHEET_FOOT) / SHEET_ROW) as usize).clamp(1, rows.len());
    let height = SHEET_HEAD + shown as f32 * SHEET_ROW + SHEET_FOOT;
    let panel = Rect::from_min_size(room.min, vec2(SHEET_WIDTH.min(room.width()), height));
    pen.painter.rect_filled(panel, 8, MENU_PANEL);
    let inner = panel.shrink2(vec2(PADDING, 0.0));
    draw_sheet_header(painter, &open.page, inner.with_max_y(inner.top() + SHEET_HEAD - 8.0));

    let lowest = (open.focus + 1).saturating_sub(shown);
    open.scroll = open.scroll.clamp(lowest, open.focus).min(rows.len() - shown);
    let list = inner.with_min_y(inner.top() + SHEET_HEAD).with_max_y(inner.bottom() - SHEET_FOOT);
    let has_costs = rows.iter().any(|row| row.cost.is_some());
    for (index, row) in rows.iter().enumerate().skip(open.scroll).take(shown) {
        let top = list.top() + (index - open.scroll) as f32 * SHEET_ROW;
        painter.row(index, row, list.with_min_y(top).with_max_y(top + SHEET_ROW), has_costs);
    }
    if shown < rows.len() {
        let y = |row: usize| list.top() + list.height() * row as f32 / rows.len() as f32;
        let x = panel.right() - 6.0;
        let ys = y(open.scroll)..=y(open.scroll + shown);
        pen.painter.vline(x, ys, (3.0, MUTED.gamma_multiply(0.6)));
    }
    let description = rows.get(open.focus).map_or("", |row| &row.description);
    draw_sheet_footer(pen, description, inner.with_min_y(list.bottom() + 6.0), &open.page);
}

/// Draws the rows low on the screen and with no heading, which leaves the scene in view.
fn draw_strip(painter: &mut MenuRowPainter, rows: &[MenuRow]) {
    let pen = painter.pen;
    let size = vec2(STRIP_WIDTH, rows.len() as f32 * STRIP_ROW + STRIP_FOOT + PADDING);
    let panel = Align2::CENTER_BOTTOM.align_size_within_rect(size, pen.screen.shrink(MARGIN));
    pen.painter.rect_filled(panel, 8, MENU_PANEL);
    let mut rect = Rect::from_min_size(
        panel.min + vec2(PADDING, 8.0),
        vec2(size.x - 2.0 * PADDING, STRIP_ROW),
    );
    for (index, row) in rows.iter().enumerate() {
        painter.row(index, row, rect, false);
        rect = rect.translate(vec2(0.0, STRIP_ROW));
    }
    let description = rows.get(painter.focus).map_or("", |row| &row.description);
    pen.paragraph(
        rect.min + vec2(PADDING, 2.0),
        rect.width() - 2.0 * PADDING,
        description,
        12.5,
        MUTED,
    );
}

fn draw_sheet_header(painter: &mut MenuRowPainter, page: &MenuPage, rect: Rect) {
    let pen = painter.pen;
    pen.separator(rect.x_range(), rect.bottom());
    let MenuPage::Settings(current) = *page else {
        let key = if let MenuPage::ValueList(key) = page {
            key.to_string()
        } else {
            format!("menu.{}", page.name())
        };
        let at = rect.left_center() + vec2(PADDING, 2.0);
        let key = format!("{key}.name");
        let title = if let MenuPage::World(name, _) = page { name } else { pen.translate(&key) };
        pen.text(at, Align2::LEFT_CENTER, title, text_font(17.0), TEXT);
        return;
    };
    let width = rect.width() / SettingsTab::VARIANTS.len() as f32;
    for &tab in SettingsTab::VARIANTS {
        let left = rect.left() + width * f32::from(tab as u8);
        let rect = rect.with_min_x(left).with_max_x(left + width);
        let key = format!("tab.{}", <&str>::from(tab));
        let color = if tab == current { TEXT } else { MUTED };
        pen.text(
            rect.center() + vec2(0.0, 2.0),
            Align2::CENTER_CENTER,
            pen.translate(&key),
            text_font(16.0),
            color,
        );
        if tab == current {
            pen.painter.hline(rect.shrink(8.0).x_range(), rect.bottom(), (2.0, ACCENT));
        }
        painter.hit_boxes.push(MenuHitBox { rect, target: MenuClickTarget::Tab(tab) });
    }
}

fn draw_sheet_footer(pen: &UiPen, description: &str, rect: Rect, page: &MenuPage) {
    pen.separator(rect.x_range(), rect.top());
    let inner = rect.shrink2(vec2(PADDING, 8.0));
    pen.paragraph(inner.min, inner.width(), description, 13.5, MUTED);
    let mut hints = vec![
        (InputKey::Enter, InputKey::PadA, "menu.hint_accept"),
        (InputKey::Escape, InputKey::PadB, "menu.back"),
    ];
    if matches!(page, MenuPage::Settings(_)) {
        hints.push((InputKey::Delete, InputKey::PadX, "menu.hint_clear"));
    }
    if matches!(page, MenuPage::Settings(_) | MenuPage::Crafting(_)) {
        hints.push((InputKey::Tab, InputKey::PadRB, "menu.hint_tab"));
    }
    let named = hints
        .into_iter()
        .map(|(keyboard, gamepad, text)| (pen.localizer.fixed_key_name(keyboard, gamepad), text));
    pen.key_hints(inner.left_bottom() - vec2(0.0, 10.0), named, 12.5);
}

fn draw_dialog(painter: &mut MenuRowPainter, dialog: &MenuDialog, rows: &[MenuRow]) {
    let pen = painter.pen;
    pen.painter.rect_filled(pen.screen, 0, Color32::from_black_alpha(130));
    let [title, text] = dialog.title_and_text(pen.localizer.language);
    let width = DIALOG_WIDTH.min(pen.screen.width()) - 2.0 * DIALOG_PADDING;
    let text_height = pen.painter.layout(text.clone(), text_font(14.5), MUTED, width).size().y;
    let room = match dialog {
        MenuDialog::Working { .. } => 40.0,
        MenuDialog::Typing { .. } => DIALOG_ROW + 2.0 * PADDING,
        _ => MARGIN,
    };
    let above_rows = 34.0 + text_height + room;
    let size = vec2(width, above_rows + rows.len() as f32 * DIALOG_ROW - 8.0);
    let inner = Rect::from_center_size(pen.screen.center(), size);
    let edge = (1.0, MUTED.gamma_multiply(0.25));
    pen.painter.rect(
        inner.expand(DIALOG_PADDING),
        8,
        MENU_PANEL.to_opaque(),
        edge,
        egui::StrokeKind::Inside,
    );
    pen.text(inner.min, Align2::LEFT_TOP, &title, text_font(20.0), TEXT);
    pen.paragraph(inner.min + vec2(0.0, 34.0), width, &text, 14.5, MUTED);
    let mut rect = Rect::from_min_size(inner.min + vec2(0.0, above_rows), vec2(width, DIALOG_ROW));
    if let MenuDialog::Working { progress, .. } = *dialog {
        let bar = Rect::from_min_size(rect.min - vec2(0.0, 22.0), vec2(width, 4.0));
        pen.gauge(bar, progress, ACCENT);
    }
    if let MenuDialog::Typing { field, text, .. } = dialog {
        let shown =
            if field.is_secret() { "•".repeat(text.chars().count()) } else { text.clone() };
        let caret = draw_text_box(pen, rect.translate(vec2(0.0, -DIALOG_ROW - PADDING)), &shown);
        let purpose = if field.is_secret() { IMEPurpose::Password } else { IMEPurpose::Normal };
        pen.enable_ime(caret, purpose);
    }
    for (index, row) in rows.iter().enumerate() {
        painter.row(index, row, rect, false);
        rect = rect.translate(vec2(0.0, DIALOG_ROW));
    }
}

/// Text that is too long runs off to the left, so that its end stays in view. Returns the caret.
fn draw_text_box(pen: &UiPen, rect: Rect, text: &str) -> Rect {
    pen.painter.rect(rect, 3, SHADOW, (1.0, ACCENT), egui::StrokeKind::Inside);
    let inner = rect.shrink2(vec2(PADDING, 7.0));
    let font = mono_font(15.0);
    let end = pos2(
        (inner.left() + pen.text_width(text, font.clone())).min(inner.right()),
        inner.center().y,
    );
    pen.within(inner.expand(2.0)).plain_text(end, Align2::RIGHT_CENTER, text, font, TEXT);
    pen.painter.vline(end.x + 2.0, inner.y_range(), (1.5, ACCENT));
    Rect::from_x_y_ranges(end.x..=end.x + 2.0, inner.y_range())
}
