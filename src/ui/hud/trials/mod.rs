//! The trials' HUD: the lesson, a pointer to the target, what became of the last miss, and the score.

mod miss;
mod panel;

use egui::text::LayoutJob;
use egui::{Align2, Rect, vec2};
use glam::{Vec3, Vec3Swizzles};
use panel::{WIDTH, append_with_keys, draw_panel};

use crate::base::{short_text, smoothstep};
use crate::client::Client;
use crate::content::map::{TrialMarker, TrialStageDef, TrialTargetDef};
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::TrialState;
use crate::sim::ballistics::FIGURE_HEIGHT;
use crate::ui::theme::{ACCENT, GOOD, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};

const TITLE_HEIGHT: f32 = 26.0;
/// The pointer stands this many points over its target.
const POINTER_LIFT: f32 = 14.0;
/// It fades to this share between these many points from a scope's middle, so that it hides no marks.
const POINTER_FAINT: f32 = 0.2;
const POINTER_FADE: [f32; 2] = [110.0, 50.0];
/// Banners are this many points above the middle of the screen.
const BANNER_LIFT: f32 = 150.0;

pub fn draw(pen: &UiPen, context: &FrameContext) -> Option<()> {
    let client = context.client;
    let layout = &client.space.layout;
    let state = client.trial()?;
    let stage = state.stage_def(layout)?;
    let target = state.target_def(layout);
    let lesson = draw_lesson(pen, state, stage, target, known_range(context));
    if let Some(score) = state.final_score(layout) {
        draw_score(pen, score, state, client);
    } else if state.pause_ticks > 0 {
        draw_banner(pen, pen.translate("trial.hit"));
    }
    let target = target?;
    draw_pointer(pen, target, context);
    let sight = client.pawn().sight(&client.content);
    let reticle = sight.and_then(|sight| client.content.reticles.get(&sight.reticle));
    let has_scale = reticle.is_some_and(|it| it.scales.iter().any(|scale| scale.numbered));
    miss::draw(pen, lesson.left_bottom() + vec2(0.0, 8.0), state.last_miss?, target, has_scale);
    Some(())
}

/// Returns the distance to the target, unless finding that is the lesson.
pub fn known_range(context: &FrameContext) -> Option<f32> {
    let client = context.client;
    let target = client.trial()?.target_def(&client.space.layout)?;
    let feet = client.pawn().motion.position;
    (target.marker == TrialMarker::Distance).then(|| target.at.distance(feet.xz()))
}

fn draw_lesson(
    pen: &UiPen,
    state: TrialState,
    stage: &TrialStageDef,
    target: Option<&TrialTargetDef>,
    range: Option<f32>,
) -> Rect {
    let mut job = LayoutJob::default();
    let hint = target.map_or("", |target| target.hint.as_str());
    append_with_keys(&mut job, pen, &stage.lesson, if hint.is_empty() { TEXT } else { MUTED });
    if !hint.is_empty() {
        append_with_keys(&mut job, pen, &format!("\n\n{hint}"), TEXT);
    }
    if let Some(metres) = range {
        let text = pen.format("trial.range", &[("metres", &metres.round())]);
        append_with_keys(&mut job, pen, &format!("\n{text}"), ACCENT);
    }
    append_with_keys(&mut job, pen, &format!("\n\n{}", pen.translate("trial.stages")), MUTED);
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
    let from_middle = top.distance(pen.screen.center());
    let fade = smoothstep(POINTER_FADE[0], POINTER_FADE[1], from_middle)
        * f32::from(view.optics.scope.is_some());
    let pen = pen.faded(1.0 - fade * (1.0 - POINTER_FAINT));
    let tip = pen.pointer(top, POINTER_LIFT, view, ACCENT);
    if target.marker == TrialMarker::Distance {
        let text = short_text!("{:.0} m", (placed - view.viewpoint.position).length());
        pen.text(tip - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, &text, mono_font(13.0), ACCENT);
    }
    Some(())
}

fn draw_banner(pen: &UiPen, text: &str) -> Rect {
    let width = pen.text_width(text, text_font(24.0)) + 4.0 * PADDING;
    let banner =
        Rect::from_center_size(pen.screen.center() - vec2(0.0, BANNER_LIFT), vec2(width, 52.0));
    pen.panel(banner);
    pen.text(banner.center(), Align2::CENTER_CENTER, text, text_font(24.0), TEXT);
    banner
}

fn draw_score(pen: &UiPen, score: u8, state: TrialState, client: &Client) {
    let stages = &client.space.layout.map.trials;
    let best_of = |stage: &TrialStageDef| client.best_scores.get(&stage.id).copied().unwrap_or(0);
    let best = stages.get(usize::from(state.stage)).map_or(0, best_of).max(score);
    let banner =
        draw_banner(pen, &pen.format("trial.score", &[("score", &score), ("best", &best)]));
    let at = banner.center_bottom() + vec2(0.0, 24.0);
    if usize::from(state.stage) + 1 < stages.len() {
        pen.prompt(at, Align2::CENTER_CENTER, BindableAction::Use, pen.translate("trial.next"));
    } else {
        let total: usize = stages.iter().map(|stage| usize::from(best_of(stage))).sum();
        let text = pen.format("trial.end", &[("total", &total), ("most", &(100 * stages.len()))]);
        pen.label(at, Align2::CENTER_CENTER, &text);
    }
    let at = at + vec2(0.0, 36.0);
    pen.prompt(at, Align2::CENTER_CENTER, BindableAction::Map, pen.translate("trial.choose"));
}
