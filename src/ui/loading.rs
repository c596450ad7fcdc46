//! The loading screen.

use egui::{Align2, Color32, Rect, vec2};

use super::theme::{ACCENT, MUTED, TEXT, UiPen, mono_font, text_font};

const BACKGROUND: Color32 = Color32::from_rgb(17, 22, 27);

pub fn draw(pen: &UiPen, step: &str, share: f32) {
    let center = pen.screen.center();
    pen.painter.rect_filled(pen.screen, 0, BACKGROUND);
    pen.text(
        center - vec2(0.0, 22.0),
        Align2::CENTER_BOTTOM,
        "N I G H T G L A S S",
        mono_font(28.0),
        TEXT,
    );
    pen.gauge(Rect::from_center_size(center, vec2(320.0, 4.0)), share, ACCENT);
    pen.text(
        center + vec2(0.0, 16.0),
        Align2::CENTER_TOP,
        pen.translate(step),
        text_font(15.0),
        MUTED,
    );
}
