//! The three layouts: a title with buttons, a sheet of options, and a dialog.

use egui::epaint::Mesh;
use egui::{Align2, Color32, IMEPurpose, Rect, Vec2, pos2, vec2};
use strum::VariantArray;

use super::pointer::{Hotspot, Target};
use super::rows::Row;
use super::widgets::Easel;
use super::{Dialog, Doors, Facts, Menu, Open, Page, Tab};
use crate::settings::Key;
use crate::ui::theme::{ACCENT, MARGIN, PADDING, Pen, QUIET, SHADOW, SHEET, TEXT, figures, words};

const TITLE_INSET: f32 = 72.0;
const TITLE_ROW: Vec2 = vec2(300.0, 44.0);
/// For the heading above the rows and the text below them.
const TITLE_SURROUND: f32 = 180.0;
const SHEET_WIDTH: f32 = 580.0;
const SHEET_ROW: f32 = 30.0;
const SHEET_HEAD: f32 = 48.0;
const SHEET_FOOT: f32 = 92.0;
const DIALOG_WIDTH: f32 = 460.0;
const DIALOG_ROW: f32 = 34.0;
const DIALOG_PADDING: f32 = 24.0;

impl Menu {
    pub fn draw(&mut self, pen: &Pen, facts: &Facts) {
        let is_dialog = |open: &Open| matches!(open.page, Page::Dialog(_));
        let first = self.stack.iter().rposition(|open| !is_dialog(open)).unwrap_or_default();
        for open in &mut self.stack[first..] {
            self.hotspots.clear();
            let rows = open.page.rows(facts);
            let focus = open.focus;
            let slot = self.slot;
            let hotspots = &mut self.hotspots;
            let easel = &mut Easel { pen, focus, slot, hotspots };
            match &open.page {
                Page::Main => title(easel, ["menu.title", "menu.tagline"], &rows),
                Page::Pause => {
                    let is_private =
                        facts.lobby.game.as_ref().is_none_or(|it| it.doors == Doors::Shut);
                    title(
                        easel,
                        if is_private {
                            ["menu.paused", ""]
                        } else {
                            ["menu.in_game", "menu.goes_on"]
                        },
                        &rows,
                    )
                }
                Page::Map => {}
                Page::Dialog(it) => dialog(easel, it, &rows),
                _ => sheet(easel, open, &rows),
            }
        }
    }
}

/// Darkens the scene's left side, and leaves its right alone.
fn scrim(pen: &Pen) {
    let mut mesh = Mesh::default();
    for (index, (x, opacity)) in (0..).zip([(0.0, 0.9), (320.0, 0.72), (560.0, 0.26), (820.0, 0.0)])
    {
        for y in [pen.screen.top(), pen.screen.bottom()] {
            mesh.colored_vertex(pos2(x, y), SHEET.gamma_multiply(opacity));
        }
        if index > 0 {
            mesh.indices.extend([0, 1, 2, 1, 3, 2].map(|corner: u32| 2 * index - 2 + corner));
        }
    }
    pen.painter.add(mesh);
}

fn title(easel: &mut Easel, [name, tagline]: [&str; 2], rows: &[Row]) {
    let pen = easel.pen;
    scrim(pen);
    let height = TITLE_ROW.y.min((pen.screen.height() - TITLE_SURROUND) / rows.len() as f32);
    let top = pen.screen.center().y - height * rows.len() as f32 / 2.0 + 20.0;
    let heading = pos2(TITLE_INSET, top - 62.0);
    let spaced: String = pen.say(name).to_uppercase().chars().flat_map(|it| [it, ' ']).collect();
    pen.text(heading, Align2::LEFT_BOTTOM, &spaced, figures(28.0), TEXT);
    pen.painter.rect_filled(
        Rect::from_min_size(heading + vec2(0.0, 6.0), vec2(56.0, 2.0)),
        0,
        ACCENT,
    );
    pen.text(heading + vec2(0.0, 16.0), Align2::LEFT_TOP, pen.say(tagline), words(15.0), QUIET);
    let mut rect = Rect::from_min_size(pos2(TITLE_INSET - MARGIN, top), vec2(TITLE_ROW.x, height));
    for (index, row) in rows.iter().enumerate() {
        easel.large_button(index, row, rect);
        rect = rect.translate(vec2(0.0, height));
    }
    let about = rows.get(easel.focus).map_or("", |row| &row.about);
    pen.paragraph(pos2(TITLE_INSET, rect.top() + MARGIN), TITLE_ROW.x + 40.0, about, 14.0, QUIET);
}

/// The room for a picture.
pub fn beside_the_sheet(pen: &Pen) -> Rect {
    let room = pen.screen.shrink(MARGIN);
    let left = room.left() + SHEET_WIDTH + MARGIN;
    room.with_min_x(left).with_max_x(room.right().min(left + room.height() * 0.62).max(left + 1.0))
}

fn sheet(easel: &mut Easel, open: &mut Open, rows: &[Row]) {
    let pen = easel.pen;
    let room = easel.pen.screen.shrink(MARGIN);
    let shown =
        (((room.height() - SHEET_HEAD - SHEET_FOOT) / SHEET_ROW) as usize).clamp(1, rows.len());
    let height = SHEET_HEAD + shown as f32 * SHEET_ROW + SHEET_FOOT;
    let panel = Rect::from_min_size(room.min, vec2(SHEET_WIDTH.min(room.width()), height));
    pen.painter.rect_filled(panel, 8, SHEET);
    let inner = panel.shrink2(vec2(PADDING, 0.0));
    sheet_head(easel, &open.page, inner.with_max_y(inner.top() + SHEET_HEAD - 8.0));

    let lowest = (open.focus + 1).saturating_sub(shown);
    open.scroll = open.scroll.clamp(lowest, open.focus).min(rows.len() - shown);
    let list = inner.with_min_y(inner.top() + SHEET_HEAD).with_max_y(inner.bottom() - SHEET_FOOT);
    let has_costs = rows.iter().any(|row| row.cost.is_some());
    for (place, (index, row)) in rows.iter().enumerate().skip(open.scroll).take(shown).enumerate() {
        let top = list.top() + place as f32 * SHEET_ROW;
        easel.option(index, row, list.with_min_y(top).with_max_y(top + SHEET_ROW), has_costs);
    }
    if shown < rows.len() {
        let y = |row: usize| list.top() + list.height() * row as f32 / rows.len() as f32;
        let x = panel.right() - 6.0;
        let ys = y(open.scroll)..=y(open.scroll + shown);
        pen.painter.vline(x, ys, (3.0, QUIET.gamma_multiply(0.6)));
    }
    let about = rows.get(open.focus).map_or("", |row| &row.about);
    sheet_foot(pen, about, inner.with_min_y(list.bottom() + 6.0), &open.page);
}

fn sheet_head(easel: &mut Easel, page: &Page, rect: Rect) {
    let pen = easel.pen;
    pen.rule(rect.x_range(), rect.bottom());
    let Page::Settings(current) = *page else {
        let key = if let Page::Pick(key) = page {
            key.to_string()
        } else {
            format!("menu.{}", page.name())
        };
        let at = rect.left_center() + vec2(PADDING, 2.0);
        let key = format!("{key}.name");
        let title = if let Page::World(name, _) = page { name } else { pen.say(&key) };
        pen.text(at, Align2::LEFT_CENTER, title, words(17.0), TEXT);
        return;
    };
    let width = rect.width() / Tab::VARIANTS.len() as f32;
    for &tab in Tab::VARIANTS {
        let left = rect.left() + width * f32::from(tab as u8);
        let rect = rect.with_min_x(left).with_max_x(left + width);
        let key = format!("tab.{}", <&str>::from(tab));
        let color = if tab == current { TEXT } else { QUIET };
        pen.text(
            rect.center() + vec2(0.0, 2.0),
            Align2::CENTER_CENTER,
            pen.say(&key),
            words(16.0),
            color,
        );
        if tab == current {
            pen.painter.hline(rect.shrink(8.0).x_range(), rect.bottom(), (2.0, ACCENT));
        }
        easel.hotspots.push(Hotspot { rect, target: Target::Tab(tab) });
    }
}

fn sheet_foot(pen: &Pen, about: &str, rect: Rect, page: &Page) {
    pen.rule(rect.x_range(), rect.top());
    let inner = rect.shrink2(vec2(PADDING, 8.0));
    pen.paragraph(inner.min, inner.width(), about, 13.5, QUIET);
    let hints = [
        Some((Key::Enter, Key::PadA, "menu.hint_accept")),
        Some((Key::Escape, Key::PadB, "menu.back")),
        matches!(page, Page::Settings(_)).then_some((Key::Delete, Key::PadX, "menu.hint_clear")),
        matches!(page, Page::Settings(_) | Page::Crafting(_)).then_some((
            Key::Tab,
            Key::PadRB,
            "menu.hint_tab",
        )),
    ];
    let named = hints
        .into_iter()
        .flatten()
        .map(|(keyboard, gamepad, does)| (pen.voice.either(keyboard, gamepad), does));
    pen.hints(inner.left_bottom() - vec2(0.0, 10.0), named, 12.5);
}

fn dialog(easel: &mut Easel, dialog: &Dialog, rows: &[Row]) {
    let pen = easel.pen;
    pen.painter.rect_filled(pen.screen, 0, Color32::from_black_alpha(130));
    let [title, text] = dialog.words(pen.voice.language);
    let width = DIALOG_WIDTH.min(pen.screen.width()) - 2.0 * DIALOG_PADDING;
    let text_height = pen.painter.layout(text.clone(), words(14.5), QUIET, width).size().y;
    let share = if let Dialog::Working { share, .. } = dialog { Some(*share) } else { None };
    let room = match dialog {
        Dialog::Working { .. } => 40.0,
        Dialog::Typing { .. } => DIALOG_ROW + 2.0 * PADDING,
        _ => MARGIN,
    };
    let above_rows = 34.0 + text_height + room;
    let size = vec2(width, above_rows + rows.len() as f32 * DIALOG_ROW - 8.0);
    let inner = Rect::from_center_size(pen.screen.center(), size);
    let edge = (1.0, QUIET.gamma_multiply(0.25));
    pen.painter.rect(
        inner.expand(DIALOG_PADDING),
        8,
        SHEET.to_opaque(),
        edge,
        egui::StrokeKind::Inside,
    );
    pen.text(inner.min, Align2::LEFT_TOP, &title, words(20.0), TEXT);
    pen.paragraph(inner.min + vec2(0.0, 34.0), width, &text, 14.5, QUIET);
    let mut rect = Rect::from_min_size(inner.min + vec2(0.0, above_rows), vec2(width, DIALOG_ROW));
    if let Some(share) = share {
        pen.gauge(Rect::from_min_size(rect.min - vec2(0.0, 22.0), vec2(width, 4.0)), share, ACCENT);
    }
    if let Dialog::Typing { field, text, .. } = dialog {
        let shown =
            if field.is_secret() { "•".repeat(text.chars().count()) } else { text.clone() };
        let caret = text_box(pen, rect.translate(vec2(0.0, -DIALOG_ROW - PADDING)), &shown);
        let purpose = if field.is_secret() { IMEPurpose::Password } else { IMEPurpose::Normal };
        pen.accept_text(caret, purpose);
    }
    for (index, row) in rows.iter().enumerate() {
        easel.option(index, row, rect, false);
        rect = rect.translate(vec2(0.0, DIALOG_ROW));
    }
}

/// Text that is too long runs off to the left, so that its end stays in view. Returns the caret.
fn text_box(pen: &Pen, rect: Rect, text: &str) -> Rect {
    pen.painter.rect(rect, 3, SHADOW, (1.0, ACCENT), egui::StrokeKind::Inside);
    let inner = rect.shrink2(vec2(PADDING, 7.0));
    let font = figures(15.0);
    let end =
        pos2((inner.left() + pen.width(text, font.clone())).min(inner.right()), inner.center().y);
    pen.within(inner.expand(2.0)).plain(end, Align2::RIGHT_CENTER, text, font, TEXT);
    pen.painter.vline(end.x + 2.0, inner.y_range(), (1.5, ACCENT));
    Rect::from_x_y_ranges(end.x..=end.x + 2.0, inner.y_range())
}
