//! Draws one row, and records its hit boxes for the mouse.

use egui::{Align2, Color32, Pos2, Rect, Stroke, vec2};

use super::pointer::{MenuClickTarget, MenuHitBox, MenuRowPart};
use super::rows::{MenuChoiceSelector, MenuRow, MenuWidget};
use crate::input::MenuInput;
use crate::settings::{BindableAction, KeyBinding};
use crate::ui::theme::{
    ACCENT, ALARM, COOL, GOOD, MARGIN, MUTED, PADDING, SHADOW, TEXT, UiPen, mono_font, text_font,
};

/// The share of a row that its label takes.
const LABEL_SHARE: f32 = 0.4;
const COST_WIDTH: f32 = 78.0;
/// The width of the number beside a slider.
const FIGURE_WIDTH: f32 = 72.0;
const ARROW_WIDTH: f32 = 36.0;
const FONT_SIZE: f32 = 15.0;

pub struct MenuRowPainter<'a> {
    pub pen: &'a UiPen<'a>,
    pub focus: usize,
    pub binding_slot: usize,
    pub hit_boxes: &'a mut Vec<MenuHitBox>,
}

impl MenuRowPainter<'_> {
    fn add_hit_box(&mut self, rect: Rect, index: usize, part: MenuRowPart) {
        self.hit_boxes.push(MenuHitBox { rect, target: MenuClickTarget::Row(index, part) });
    }

    /// Highlights the row if it has the focus, and returns the colour for its controls.
    fn begin_row(&mut self, index: usize, rect: Rect) -> Color32 {
        self.add_hit_box(rect, index, MenuRowPart::Button(MenuInput::Accept));
        if index != self.focus {
            return MUTED;
        }
        let rect = rect.shrink2(vec2(0.0, 1.0));
        self.pen.painter.rect_filled(rect, 3, TEXT.gamma_multiply(0.08));
        self.pen.painter.rect_filled(rect.with_max_x(rect.left() + 3.0), 1, ACCENT);
        ACCENT
    }

    pub fn large_button(&mut self, index: usize, row: &MenuRow, rect: Rect) {
        let color = if self.begin_row(index, rect) == ACCENT { ACCENT } else { TEXT };
        let at = rect.left_center() + vec2(MARGIN, 0.0);
        self.pen.text(at, Align2::LEFT_CENTER, &row.label, text_font(22.0), color);
    }

    pub fn row(&mut self, index: usize, row: &MenuRow, rect: Rect, has_costs: bool) {
        let pen = self.pen;
        let color = self.begin_row(index, rect);
        let inner = rect.shrink2(vec2(PADDING, 0.0));
        let label = if matches!(row.widget, MenuWidget::Button(_)) && color == ACCENT {
            ACCENT
        } else {
            TEXT
        };
        pen.text(inner.left_center(), Align2::LEFT_CENTER, &row.label, text_font(FONT_SIZE), label);
        if let Some(cost) = &row.cost {
            pen.text(inner.right_center(), Align2::RIGHT_CENTER, cost, mono_font(12.0), COOL);
        }
        let field = inner
            .with_min_x(inner.left() + inner.width() * LABEL_SHARE)
            .with_max_x(inner.right() - if has_costs { COST_WIDTH } else { 0.0 });
        match &row.widget {
            MenuWidget::Button(_) => {
                self.chevron(inner.right_center() - vec2(6.0, 0.0), vec2(1.0, 0.0), color)
            }
            MenuWidget::Link(value, _) => {
                self.value(field.shrink2(vec2(MARGIN, 0.0)), value);
                self.chevron(field.right_center() - vec2(6.0, 0.0), vec2(0.0, 1.0), color);
            }
            MenuWidget::Value(value, _) => self.value(field, value),
            MenuWidget::Label(value) => {
                pen.text(field.center(), Align2::CENTER_CENTER, value, text_font(FONT_SIZE), MUTED);
            }
            MenuWidget::Purchase { price, is_affordable, .. } => {
                let color = if *is_affordable { GOOD } else { MUTED };
                pen.text(field.right_center(), Align2::RIGHT_CENTER, price, text_font(13.0), color);
            }
            MenuWidget::Choices(choices) if choices.is_slider => {
                self.slider(index, choices, field, color)
            }
            MenuWidget::Choices(choices) => self.stepper(index, choices, field, color),
            MenuWidget::Binding(control) => self.binding_slots(index, *control, field),
        }
    }

    /// Draws `text` centred, and cuts it short if it is too long.
    fn value(&self, rect: Rect, text: &str) {
        let mut job =
            egui::text::LayoutJob::simple_singleline(text.to_owned(), text_font(FONT_SIZE), TEXT);
        job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
        let galley = self.pen.painter.layout_job(job);
        self.pen.painter.galley(rect.center() - galley.size() / 2.0, galley, TEXT);
    }

    fn chevron(&self, center: Pos2, direction: egui::Vec2, color: Color32) {
        let tip = direction * 2.5;
        let side = direction.rot90() * 5.0;
        let points = vec![center - tip + side, center + tip, center - tip - side];
        self.pen.painter.line(points, Stroke::new(1.6, color));
    }

    fn stepper(&mut self, index: usize, choices: &MenuChoiceSelector, field: Rect, color: Color32) {
        self.value(field.shrink2(vec2(MARGIN, 0.0)), &choices.all[choices.chosen].0);
        self.chevron(field.left_center() + vec2(4.0, 0.0), vec2(-1.0, 0.0), color);
        self.chevron(field.right_center() - vec2(6.0, 0.0), vec2(1.0, 0.0), color);
        let back =
            Rect::from_center_size(field.left_center(), vec2(2.0 * ARROW_WIDTH, field.height()));
        self.add_hit_box(back, index, MenuRowPart::Button(MenuInput::Left));
    }

    fn slider(&mut self, index: usize, choices: &MenuChoiceSelector, field: Rect, color: Color32) {
        let pen = self.pen;
        let track = field.with_max_x(field.right() - FIGURE_WIDTH).shrink2(vec2(4.0, 0.0));
        let share = choices.chosen as f32 / (choices.all.len() - 1).max(1) as f32;
        let knob = track.left_center() + vec2(track.width() * share, 0.0);
        pen.painter.hline(track.x_range(), knob.y, (3.0, MUTED.gamma_multiply(0.25)));
        pen.painter.hline(track.left()..=knob.x, knob.y, (3.0, color));
        pen.painter.circle_filled(knob, 6.0, if color == ACCENT { ACCENT } else { TEXT });
        let figure = &choices.all[choices.chosen].0;
        pen.text(field.right_center(), Align2::RIGHT_CENTER, figure, text_font(FONT_SIZE), TEXT);
        self.add_hit_box(track.expand2(vec2(4.0, 0.0)), index, MenuRowPart::SliderTrack);
    }

    fn binding_slots(&mut self, index: usize, control: BindableAction, field: Rect) {
        let pen = self.pen;
        let bindings = self.pen.localizer.bindings;
        let width = field.width() / bindings[control].0.len() as f32;
        for (slot, key) in bindings[control].0.into_iter().enumerate() {
            let left = field.left() + width * slot as f32;
            let rect = field.with_min_x(left).with_max_x(left + width);
            let conflicts = key.is_some_and(|key| bindings.rivals(control, key).next().is_some());
            let edge = if index == self.focus && slot == self.binding_slot {
                ACCENT
            } else if conflicts {
                ALARM
            } else {
                MUTED.gamma_multiply(0.2)
            };
            pen.painter.rect(
                rect.shrink2(vec2(3.0, 4.0)),
                3,
                SHADOW,
                (1.0, edge),
                egui::StrokeKind::Inside,
            );
            let is_pad = slot == KeyBinding::PAD_SLOT;
            let empty = pen.translate(if is_pad { "menu.no_button" } else { "menu.no_key" });
            let (name, color) = match key {
                Some(key) if conflicts => (pen.localizer.key_name(key), ALARM),
                Some(key) => (pen.localizer.key_name(key), if is_pad { COOL } else { TEXT }),
                None => (empty.into(), MUTED.gamma_multiply(0.25)),
            };
            pen.text(rect.center(), Align2::CENTER_CENTER, &name, mono_font(11.5), color);
            self.add_hit_box(rect, index, MenuRowPart::BindingSlot(slot));
        }
    }
}
