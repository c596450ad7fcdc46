//! The trials' HUD: the lesson, a pointer to the target, what became of the last miss, and the score.

use egui::text::LayoutJob;
use egui::{Align2, Color32, Pos2, Rect, Stroke, TextFormat, vec2};
use glam::Vec3;
use strum::VariantArray;

use crate::base::{ShortText, short_text};
use crate::content::map::{TrialMarker, TrialStageDef, TrialTargetDef};
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::ballistics::FIGURE_HEIGHT;
use crate::sim::{MissCause, MissReport, TrialState};
use crate::ui::theme::{
    ACCENT, ALARM, GOOD, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font,
};

const WIDTH: f32 = 290.0;
const TITLE_HEIGHT: f32 = 26.0;
const DIAGRAM_SIDE: f32 = 74.0;
/// The pointer stands this many points over its target, clear of the reticle's middle.
const POINTER_LIFT: f32 = 14.0;
/// A correction under this many milliradians is not worth giving.
const MIN_CORRECTION: f32 = 0.15;

pub fn draw(pen: &UiPen, context: &FrameContext) -> Option<()> {
    let client = context.client;
    let layout = &client.space.layout;
    let state = client.trial()?;
    let stage = state.stage_def(layout)?;
    let target = state.target_def(layout);
    let lesson = draw_lesson(pen, state, stage, target);
    if let Some(score) = state.final_score(layout) {
        draw_score(pen, score, client.best_scores.get(&stage.id).copied());
    }
    let target = target?;
    draw_pointer(pen, target, context);
    draw_miss(pen, lesson.left_bottom() + vec2(0.0, 8.0), state.last_miss?, target);
    Some(())
}

/// Appends `text`, with each `{action}` in it as the name of that action's key.
fn append_with_keys(job: &mut LayoutJob, pen: &UiPen, text: &str, color: Color32) {
    let plain = TextFormat::simple(text_font(13.5), color);
    let key = TextFormat {
        background: ACCENT.gamma_multiply(0.16),
        ..TextFormat::simple(text_font(13.5), ACCENT)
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
fn draw_panel(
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

fn draw_lesson(
    pen: &UiPen,
    state: TrialState,
    stage: &TrialStageDef,
    target: Option<&TrialTargetDef>,
) -> Rect {
    let mut job = LayoutJob::default();
    let hint = target.map_or("", |target| target.hint.as_str());
    append_with_keys(&mut job, pen, &stage.lesson, if hint.is_empty() { TEXT } else { MUTED });
    if !hint.is_empty() {
        append_with_keys(&mut job, pen, &format!("\n\n{hint}"), TEXT);
    }
    let corner = pen.screen.min + vec2(MARGIN, MARGIN);
    let panel = draw_panel(pen, corner, vec2(0.0, TITLE_HEIGHT), 0.0, job);
    let title = short_text!("{}. {}", u16::from(state.stage) + 1, stage.name);
    let at = panel.min + vec2(PADDING, PADDING + 8.0);
    pen.plain_text(at, Align2::LEFT_CENTER, &title, text_font(17.0), TEXT);
    let progress = short_text!("{}/{}", state.hits, stage.targets.len());
    let at = at + vec2(WIDTH - 2.0 * PADDING, 0.0);
    pen.plain_text(at, Align2::RIGHT_CENTER, &progress, mono_font(14.0), GOOD);
    panel
}

fn draw_pointer(pen: &UiPen, target: &TrialTargetDef, context: &FrameContext) -> Option<()> {
    let client = context.client;
    let view = &context.camera;
    let placed = client.space.layout.terrain.on_ground(target.at);
    let feet = client.trial_target(context.blend).map_or(placed, |actor| actor.position);
    let height = target.plate.map_or(FIGURE_HEIGHT, |diameter| 2.0 * diameter);
    let offset = feet + Vec3::Y * height - view.viewpoint.position;
    let top =
        pen.project_through_sight(offset, view).filter(|_| target.marker != TrialMarker::None)?;
    let tip = top - vec2(0.0, POINTER_LIFT);
    pen.pointer(tip, ACCENT);
    if target.marker == TrialMarker::Distance {
        let text = short_text!("{:.0} m", (placed - view.viewpoint.position).length());
        pen.text(tip - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, &text, mono_font(13.0), ACCENT);
    }
    Some(())
}

fn draw_miss(pen: &UiPen, corner: Pos2, miss: MissReport, target: &TrialTargetDef) {
    let mut job = LayoutJob::default();
    let why = short_text!("trial.{}", <&str>::from(miss.cause));
    if miss.cause == MissCause::Wild {
        append_with_keys(&mut job, pen, pen.translate(&why), TEXT);
        draw_panel(pen, corner, egui::Vec2::ZERO, 0.0, job);
        return;
    }
    let offset = miss.offset();
    let mrad = offset * 1000.0 / f32::from(miss.metres_away.max(1));
    let words = |amounts: glam::Vec2, keys: [[&str; 2]; 2]| {
        let axes = [(amounts.y, mrad.y), (amounts.x, mrad.x)].into_iter().zip(keys);
        let shown = axes.filter(|((_, mrad), _)| mrad.abs() >= MIN_CORRECTION);
        let parts = shown.map(|((amount, _), keys)| {
            pen.format(
                keys[usize::from(amount > 0.0)],
                &[("amount", &format_args!("{:.1}", amount.abs()))],
            )
        });
        parts.collect::<Vec<ShortText>>().join(", ")
    };
    let place = words(offset, [["trial.low", "trial.high"], ["trial.left", "trial.right"]]);
    let remedy =
        words(mrad, [["trial.higher", "trial.lower"], ["trial.more_right", "trial.more_left"]]);
    append_with_keys(&mut job, pen, &pen.format("trial.missed", &[("place", &place)]), ALARM);
    append_with_keys(&mut job, pen, &format!("\n{}", pen.translate(&why)), TEXT);
    if miss.cause != MissCause::Cover {
        let remedy = pen.format("trial.remedy", &[("remedy", &remedy)]);
        append_with_keys(&mut job, pen, &format!("\n{remedy}"), GOOD);
    }
    draw_panel(pen, corner, vec2(DIAGRAM_SIDE + PADDING, 0.0), DIAGRAM_SIDE, job);
    draw_diagram(
        pen,
        Rect::from_min_size(corner + vec2(PADDING, PADDING), egui::Vec2::splat(DIAGRAM_SIDE)),
        offset,
        target,
    );
}

/// Draws the target and the miss to scale.
fn draw_diagram(pen: &UiPen, rect: Rect, offset: glam::Vec2, target: &TrialTargetDef) {
    let half_size = target.plate.map_or(1.2, |diameter| diameter / 2.0);
    let points_per_metre = 0.42 * rect.width() / offset.abs().max_element().max(half_size);
    let at = |right: f32, up: f32| rect.center() + vec2(right, -up) * points_per_metre;
    pen.painter.rect_filled(rect, 4, MUTED.gamma_multiply(0.12));
    if target.plate.is_some() {
        pen.painter.circle_filled(rect.center(), (half_size * points_per_metre).max(1.5), TEXT);
    } else {
        pen.painter.rect_filled(Rect::from_two_pos(at(-0.25, -1.2), at(0.25, 0.38)), 2, TEXT);
        pen.painter.circle_filled(at(0.0, 0.55), 0.15 * points_per_metre, TEXT);
    }
    let passed = at(offset.x, offset.y);
    pen.painter.line_segment([rect.center(), passed], Stroke::new(1.0, ALARM.gamma_multiply(0.5)));
    pen.painter.circle_filled(passed, 3.5, ALARM);
}

fn draw_score(pen: &UiPen, score: u8, best: Option<u8>) {
    let best = best.unwrap_or(score).max(score);
    let text = pen.format("trial.score", &[("score", &score), ("best", &best)]);
    let width = pen.text_width(&text, text_font(24.0)) + 4.0 * PADDING;
    let banner = Rect::from_center_size(pen.screen.center() - vec2(0.0, 130.0), vec2(width, 52.0));
    pen.panel(banner);
    pen.text(banner.center(), Align2::CENTER_CENTER, &text, text_font(24.0), TEXT);
    let at = banner.center_bottom() + vec2(0.0, 24.0);
    pen.prompt(at, Align2::CENTER_CENTER, BindableAction::Use, pen.translate("trial.next"));
    pen.prompt(
        at + vec2(0.0, 36.0),
        Align2::CENTER_CENTER,
        BindableAction::Map,
        pen.translate("trial.choose"),
    );
}
