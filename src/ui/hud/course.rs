//! The course's HUD: the clock, the progress bar, the level's signs, and the result.

use egui::{Align2, Rect, vec2};

use crate::base::{ShortText, TICK_SECONDS, short_text};
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::ui::theme::{ACCENT, GOOD, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};

const SIZE: egui::Vec2 = vec2(260.0, 54.0);

fn format_time(ticks: u32) -> ShortText {
    let hundredths = (ticks as f32 * TICK_SECONDS * 100.0).round() as u32;
    short_text!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

pub fn draw(pen: &UiPen, context: &FrameContext) -> Option<()> {
    let client = context.client;
    let course = client.space.layout.map.course.as_ref()?;
    let run = client.pawn().course_run?;
    let x = client.pawn().motion.position.x;
    super::vitals::draw(pen, context);
    super::held_item::draw(pen, context);
    let panel = Align2::CENTER_TOP.anchor_size(pen.screen.center_top() + vec2(0.0, MARGIN), SIZE);
    pen.faded(0.7).panel(panel);
    let inner = panel.shrink(PADDING);
    pen.text(
        inner.left_top() + vec2(0.0, 8.0),
        Align2::LEFT_CENTER,
        &format_time(run.ticks),
        mono_font(22.0),
        TEXT,
    );
    let best = client
        .best_ticks
        .map(|ticks| pen.format("hud.best_time", &[("time", &format_time(ticks))]));
    pen.text(
        inner.right_top() + vec2(0.0, 10.0),
        Align2::RIGHT_CENTER,
        best.as_deref().unwrap_or_default(),
        text_font(13.0),
        MUTED,
    );
    let checkpoints = &course.checkpoints.0;
    let bar = inner.with_min_y(inner.bottom() - 3.0);
    let share = |x: f32| {
        egui::remap_clamp(x, checkpoints[0].x..=checkpoints[checkpoints.len() - 1].x, 0.0..=1.0)
    };
    pen.gauge(bar, share(x), TEXT);
    for (index, checkpoint) in checkpoints.iter().enumerate() {
        let mark = Rect::from_center_size(
            bar.left_center() + vec2(bar.width() * share(checkpoint.x), 0.0),
            vec2(3.0, 8.0),
        );
        pen.painter.rect_filled(
            mark,
            1,
            if index <= run.checkpoint.into() { GOOD } else { ACCENT },
        );
    }
    let bottom = pen.screen.center_bottom() - vec2(0.0, 76.0);
    if run.is_finished {
        let key =
            if client.best_ticks == Some(run.ticks) { "hud.new_best" } else { "hud.finished" };
        let text = pen.format(key, &[("time", &format_time(run.ticks))]);
        let banner = Rect::from_center_size(
            pen.screen.center() - vec2(0.0, 110.0),
            vec2(pen.text_width(&text, text_font(30.0)) + 4.0 * PADDING, 58.0),
        );
        pen.panel(banner);
        pen.text(banner.center(), Align2::CENTER_CENTER, &text, text_font(30.0), TEXT);
        pen.prompt(
            bottom,
            Align2::CENTER_CENTER,
            BindableAction::Use,
            pen.translate("hud.run_again"),
        );
    }
    if let Some(sign) = course.signs.iter().find(|sign| sign.x.contains(x)) {
        pen.label(bottom, Align2::CENTER_CENTER, &sign.text);
    }
    Some(())
}
