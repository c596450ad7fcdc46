//! Where the last miss went, why, and what to do about it.

use egui::text::LayoutJob;
use egui::{Pos2, Rect, Stroke, vec2};
use glam::Vec2;

use super::panel::{append_with_keys, draw_panel};
use crate::base::{ShortText, short_text};
use crate::content::map::TrialTargetDef;
use crate::sim::{MissCause, MissReport};
use crate::ui::theme::{ALARM, GOOD, MUTED, PADDING, TEXT, UiPen};

const DIAGRAM_SIDE: f32 = 74.0;
/// An error one way is not worth giving if it is under this share of the error the other way.
const MIN_ERROR_SHARE: f32 = 0.25;
/// A figure's legs stand this many metres to each side, and start this far under its chest.
const LEG_SPREAD: f32 = 0.2;
const HIP_DEPTH: f32 = 0.3;
const FOOT_DEPTH: f32 = 1.2;

/// `has_scale` says whether the sight has numbers to correct by.
pub fn draw(pen: &UiPen, corner: Pos2, miss: MissReport, target: &TrialTargetDef, has_scale: bool) {
    let mut job = LayoutJob::default();
    let why = short_text!("trial.{}", <&str>::from(miss.cause));
    let why = pen.format(&why, &[("metres", &miss.metres_away)]);
    if miss.cause == MissCause::Wild {
        append_with_keys(&mut job, pen, &why, TEXT);
        draw_panel(pen, corner, egui::Vec2::ZERO, 0.0, job);
        return;
    }
    let offset = miss.offset();
    let is_at_legs = offset.x.abs() < LEG_SPREAD && (HIP_DEPTH..FOOT_DEPTH).contains(&-offset.y);
    let place = if target.plate.is_none() && is_at_legs && miss.cause != MissCause::Cover {
        pen.translate("trial.legs").to_owned()
    } else {
        in_words(pen, offset, [["trial.low", "trial.high"], ["trial.left", "trial.right"]])
    };
    append_with_keys(&mut job, pen, &pen.format("trial.missed", &[("place", &place)]), ALARM);
    append_with_keys(&mut job, pen, &format!("\n{why}"), TEXT);
    if has_scale && miss.cause != MissCause::Cover {
        let mrad = offset * 1000.0 / f32::from(miss.metres_away.max(1));
        let keys = [["trial.higher", "trial.lower"], ["trial.more_right", "trial.more_left"]];
        let key = if miss.cause == MissCause::Zero { "trial.other_remedy" } else { "trial.remedy" };
        let remedy = pen.format(key, &[("remedy", &in_words(pen, mrad, keys))]);
        append_with_keys(&mut job, pen, &format!("\n{remedy}"), GOOD);
    }
    draw_panel(pen, corner, vec2(DIAGRAM_SIDE + PADDING, 0.0), DIAGRAM_SIDE, job);
    let diagram =
        Rect::from_min_size(corner + vec2(PADDING, PADDING), egui::Vec2::splat(DIAGRAM_SIDE));
    draw_diagram(pen, diagram, offset, target);
}

/// `keys` name the negative and the positive way, up and down and then across.
fn in_words(pen: &UiPen, error: Vec2, keys: [[&str; 2]; 2]) -> String {
    let least = MIN_ERROR_SHARE * error.abs().max_element();
    let axes = [error.y, error.x].into_iter().zip(keys);
    let parts = axes.filter(|(amount, _)| amount.abs() >= least).map(|(amount, keys)| {
        let size = format_args!("{:.1}", amount.abs());
        pen.format(keys[usize::from(amount > 0.0)], &[("amount", &size)])
    });
    parts.collect::<Vec<ShortText>>().join(", ")
}

/// Draws the target and the miss to scale.
fn draw_diagram(pen: &UiPen, rect: Rect, offset: Vec2, target: &TrialTargetDef) {
    let half_size = target.plate.map_or(FOOT_DEPTH, |diameter| diameter / 2.0);
    let points_per_metre = 0.42 * rect.width() / offset.abs().max_element().max(half_size);
    let at = |right: f32, up: f32| rect.center() + vec2(right, -up) * points_per_metre;
    pen.painter.rect_filled(rect, 4, MUTED.gamma_multiply(0.12));
    if target.plate.is_some() {
        pen.painter.circle_filled(rect.center(), (half_size * points_per_metre).max(1.5), TEXT);
    } else {
        pen.painter.rect_filled(Rect::from_two_pos(at(-0.25, -HIP_DEPTH), at(0.25, 0.38)), 2, TEXT);
        for side in [-LEG_SPREAD, LEG_SPREAD] {
            let leg = [at(side * 0.8, -HIP_DEPTH), at(side * 1.2, -FOOT_DEPTH)];
            pen.painter.line_segment(leg, Stroke::new(0.15 * points_per_metre, TEXT));
        }
        pen.painter.circle_filled(at(0.0, 0.55), 0.15 * points_per_metre, TEXT);
    }
    let passed = at(offset.x, offset.y);
    pen.painter.line_segment([rect.center(), passed], Stroke::new(1.0, ALARM.gamma_multiply(0.5)));
    pen.painter.circle_filled(passed, 2.5, ALARM);
}
