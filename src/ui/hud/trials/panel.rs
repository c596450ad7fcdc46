//! A panel of wrapped text that names keys.

use egui::text::LayoutJob;
use egui::{Color32, Pos2, Rect, TextFormat, vec2};
use strum::VariantArray;

use crate::settings::BindableAction;
use crate::ui::theme::{ACCENT, PADDING, TEXT, UiPen, mono_font, text_font};

pub const WIDTH: f32 = 290.0;

/// Appends `text`, with each `{action}` in it as the name of that action's key.
pub fn append_with_keys(job: &mut LayoutJob, pen: &UiPen, text: &str, color: Color32) {
    let plain = TextFormat::simple(text_font(13.5), color);
    let key = TextFormat {
        valign: egui::Align::Center,
        background: ACCENT.gamma_multiply(0.16),
        ..TextFormat::simple(mono_font(12.5), ACCENT)
    };
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{')
        && let Some((name, after)) = after.split_once('}')
    {
        let is_named =
            |it: &&BindableAction| it.setting_key().strip_prefix("bindings.") == Some(name);
        let bound = BindableAction::VARIANTS.iter().find(is_named);
        let bound = bound.and_then(|action| pen.localizer.binding_name(*action));
        job.append(before, 0.0, plain.clone());
        job.append(&format!("\u{a0}{}\u{a0}", bound.as_deref().unwrap_or(name)), 0.0, key.clone());
        rest = after;
    }
    job.append(rest, 0.0, plain);
}

/// Draws `job` on a panel, past `inset` from its corner.
pub fn draw_panel(
    pen: &UiPen,
    corner: Pos2,
    inset: egui::Vec2,
    min_height: f32,
    mut job: LayoutJob,
) -> Rect {
    job.wrap.max_width = WIDTH - 2.0 * PADDING - inset.x;
    let galley = pen.painter.layout_job(job);
    let height = (galley.size().y + inset.y).max(min_height) + 2.0 * PADDING;
    let panel = Rect::from_min_size(corner, vec2(WIDTH, height));
    pen.panel(panel);
    pen.painter.galley(corner + inset + vec2(PADDING, PADDING), galley, TEXT);
    panel
}
