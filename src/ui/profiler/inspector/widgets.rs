//! The inspector's mouse, and the few controls that it needs.

use egui::{Align2, Color32, Pos2, Rect, Vec2, vec2};

use crate::ui::profiler::FONT_SIZE;
use crate::ui::theme::{ACCENT, MENU_PANEL, MUTED, TEXT, UiPen, mono_font};

pub const BUTTON_HEIGHT: f32 = 20.0;
const BUTTON_GAP: f32 = 6.0;

/// A pen, with what the mouse did in this frame.
pub struct InspectorPen<'a> {
    pub pen: &'a UiPen<'a>,
    pub pointer: Option<Pos2>,
    is_pressed: bool,
    /// Where the button went down, while it is held.
    drag_origin: Option<Pos2>,
    pub motion: Vec2,
    pub scroll: f32,
}

impl<'a> InspectorPen<'a> {
    pub fn new(pen: &'a UiPen<'a>, has_mouse: bool) -> Self {
        pen.painter.ctx().input(|input| {
            let pointer = &input.pointer;
            Self {
                pen,
                pointer: pointer.latest_pos().filter(|_| has_mouse),
                is_pressed: pointer.primary_pressed(),
                drag_origin: pointer.press_origin().filter(|_| pointer.primary_down()),
                motion: pointer.delta(),
                scroll: input.smooth_scroll_delta.y,
            }
        })
    }

    pub fn hover(&self, rect: Rect) -> Option<Pos2> {
        self.pointer.filter(|at| rect.contains(*at))
    }

    pub fn is_clicked(&self, rect: Rect) -> bool {
        self.is_pressed && self.hover(rect).is_some()
    }

    /// Returns the pointer while a press that began in `rect` lasts.
    pub fn drag(&self, rect: Rect) -> Option<Pos2> {
        let is_dragged = self.drag_origin.is_some_and(|origin| rect.contains(origin));
        self.pointer.filter(|_| is_dragged || self.is_clicked(rect))
    }

    pub fn text(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) {
        self.pen.plain_text(at, anchor, text, mono_font(FONT_SIZE), color);
    }

    /// Draws a button at `cursor`, moves that past it, and returns whether it was clicked.
    pub fn button(&self, cursor: &mut Pos2, label: &str, is_on: bool) -> bool {
        let width = self.pen.text_width(label, mono_font(FONT_SIZE)) + 14.0;
        let rect = Rect::from_min_size(*cursor, vec2(width, BUTTON_HEIGHT));
        cursor.x += width + BUTTON_GAP;
        let fill = if self.hover(rect).is_some() { 0.2 } else { 0.08 };
        let edge = if is_on { ACCENT } else { MUTED.gamma_multiply(0.3) };
        self.pen.painter.rect(
            rect,
            3,
            TEXT.gamma_multiply(fill),
            (1.0, edge),
            egui::StrokeKind::Inside,
        );
        self.text(rect.center(), Align2::CENTER_CENTER, label, if is_on { ACCENT } else { TEXT });
        self.is_clicked(rect)
    }

    /// Draws a slider with its knob `share` of the way along, and returns where it has been dragged.
    pub fn slider(&self, rect: Rect, share: f32) -> Option<f32> {
        let y = rect.center().y;
        self.pen.painter.hline(rect.x_range(), y, (3.0, MUTED.gamma_multiply(0.25)));
        let knob = egui::pos2(rect.left() + rect.width() * share.clamp(0.0, 1.0), y);
        self.pen.painter.circle_filled(knob, 5.0, ACCENT);
        let at = self.drag(rect.expand2(vec2(6.0, 0.0)))?;
        Some(((at.x - rect.left()) / rect.width()).clamp(0.0, 1.0))
    }

    /// Draws `text` beside `at`, and keeps it on the screen.
    pub fn tooltip(&self, at: Pos2, text: &str) {
        let galley = self.pen.layout(text, mono_font(FONT_SIZE), TEXT);
        let size = galley.size() + vec2(14.0, 10.0);
        let corner = (at + vec2(14.0, 16.0)).min(self.pen.screen.max - size);
        let edge = (1.0, MUTED.gamma_multiply(0.4));
        let rect = Rect::from_min_size(corner, size);
        self.pen.painter.rect(rect, 4, MENU_PANEL.to_opaque(), edge, egui::StrokeKind::Inside);
        self.pen.painter.galley(corner + vec2(7.0, 5.0), galley, TEXT);
    }
}
