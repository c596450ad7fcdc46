//! The inspector's frames: the whole recording, the frames round the picked one, and its hitches.

use egui::{Align2, Color32, Rect, vec2};

use super::widgets::InspectorPen;
use crate::profile::{FlightRecorder, Neighbours};
use crate::ui::profiler::frame_chart::FrameChart;
use crate::ui::profiler::timeline::FrameTimeline;
use crate::ui::profiler::{GRAPHED_FRAMES, ROW_HEIGHT, format_count};
use crate::ui::theme::{ACCENT, ALARM, MUTED, PADDING, TEXT};

const CHART_HEIGHT: f32 = 56.0;
const COLUMN_WIDTH: f32 = 60.0;
/// The list of hitches takes this share of the width, and the table of passes the rest.
const HITCHES_SHARE: f32 = 0.56;

/// Takes `height` points off the top of `room`.
fn take(room: &mut Rect, height: f32) -> Rect {
    let (top, rest) = room.split_top_bottom_at_y(room.top() + height);
    *room = rest;
    top
}

fn line(pen: &InspectorPen, room: &mut Rect, text: &str, color: Color32) -> Rect {
    let rect = take(room, ROW_HEIGHT);
    let clipped = pen.pen.within(rect);
    InspectorPen::new(&clipped, false).text(rect.min, Align2::LEFT_TOP, text, color);
    rect
}

pub fn draw(pen: &InspectorPen, mut room: Rect, recorder: &mut FlightRecorder) {
    let (Some(shown), Some(timeline)) = (recorder.shown(), FrameTimeline::of_shown(recorder))
    else {
        return;
    };
    let count = recorder.frames().len();
    let mut picked = None;
    let mut tooltip = None;
    // The close-up moves a page at a time, so that it holds still under a click.
    let page_end = count - (count - 1 - shown) / GRAPHED_FRAMES * GRAPHED_FRAMES;
    let page = page_end.saturating_sub(GRAPHED_FRAMES)..page_end;
    let whole =
        format!("the last {:.0} s, {count} frames; click to pick one", recorder.age_seconds(0));
    let close_up = "the frames round it; the arrow keys step";
    for (title, frames, capacity) in [(&*whole, 0..count, count), (close_up, page, GRAPHED_FRAMES)]
    {
        line(pen, &mut room, title, MUTED);
        let chart = FrameChart { recorder, frames, capacity, rect: take(&mut room, CHART_HEIGHT) };
        chart.draw(pen.pen);
        picked = picked.or(pen.drag(chart.rect).and_then(|at| chart.frame_at(at)));
        let hovered = pen.pointer.and_then(|at| chart.frame_at(at));
        tooltip = tooltip.or(hovered.map(|index| describe_frame(recorder, index)));
        take(&mut room, 6.0);
    }
    let hitch = recorder.hitch_at(shown);
    line(
        pen,
        &mut room,
        &describe_frame(recorder, shown),
        if hitch.is_some() { ALARM } else { TEXT },
    );
    line(pen, &mut room, hitch.map_or("", |hitch| &hitch.detail), TEXT);
    tooltip = tooltip.or(timeline.draw(pen.pen, take(&mut room, timeline.height())));
    take(&mut room, 6.0);
    let (hitches, passes) = room.split_left_right_at_fraction(HITCHES_SHARE);
    picked = picked.or(draw_hitches(pen, hitches, recorder));
    draw_passes(pen, passes.with_min_x(passes.left() + PADDING), recorder, shown);
    if let Some((at, text)) = pen.pointer.zip(tooltip) {
        pen.tooltip(at, &text);
    }
    if let Some(index) = picked {
        recorder.pick(index);
    }
}

fn describe_frame(recorder: &FlightRecorder, index: usize) -> String {
    let (age, ms) = (recorder.age_seconds(index), recorder.frames()[index].frame_ms);
    let hitch = recorder.hitch_at(index);
    let cause = hitch.map(|it| format!(", against {:.1}: {}", it.usual_ms, it.cause));
    format!("{age:.2} s ago, {ms:.1} ms{}", cause.unwrap_or_default())
}

/// Lists the newest hitches that fit, and returns the frame of one that is clicked.
fn draw_hitches(pen: &InspectorPen, mut room: Rect, recorder: &FlightRecorder) -> Option<usize> {
    let heading =
        format!("{:>7}{:>8}{:>8}  {:<15}what grew, in ms", "s ago", "ms", "usual", "hitch");
    line(pen, &mut room, &heading, MUTED);
    let mut clicked = None;
    for (index, hitch) in recorder.hitches().rev().take((room.height() / ROW_HEIGHT) as usize) {
        let text = format!(
            "{:>7.2}{:>8.1}{:>8.1}  {:<15}{}",
            recorder.age_seconds(index),
            hitch.frame_ms,
            hitch.usual_ms,
            hitch.cause,
            hitch.growth_summary()
        );
        let is_picked = recorder.picked() == Some(index);
        let rect = line(pen, &mut room, &text, if is_picked { ACCENT } else { TEXT });
        if pen.hover(rect).is_some() {
            pen.pen.painter.rect_filled(rect, 2, TEXT.gamma_multiply(0.08));
        }
        clicked = clicked.or(pen.is_clicked(rect).then_some(index));
    }
    clicked
}

fn draw_passes(pen: &InspectorPen, mut room: Rect, recorder: &FlightRecorder, shown: usize) {
    let rows = ((room.height() / ROW_HEIGHT) as usize).saturating_sub(1);
    let mut row = |name: &str, cells: [String; 4], color: Color32| {
        let rect = line(pen, &mut room, name, color);
        for (index, cell) in cells.iter().rev().enumerate() {
            let at = rect.right_top() - vec2(COLUMN_WIDTH * index as f32, 0.0);
            pen.text(at, Align2::RIGHT_TOP, cell, color);
        }
    };
    row("pass", ["gpu ms", "usual", "draws", "tris"].map(String::from), MUTED);
    let frame = &recorder.frames()[shown];
    let neighbours = Neighbours::of(recorder.frames(), shown);
    let grown = recorder.hitch_at(shown).map_or(&[][..], |hitch| &hitch.passes);
    for pass in frame.passes.iter().take(rows) {
        let usual = neighbours.as_ref().map(|it| it.pass_growth(pass.name, frame).usual_ms);
        let [ms, usual] = [pass.gpu_ms, pass.gpu_ms.and(usual)]
            .map(|ms| ms.map_or("n/a".to_owned(), |ms| format!("{ms:.2}")));
        let [draws, triangles] = [pass.draws, pass.triangles].map(|it| format_count(it.into()));
        let has_grown = grown.iter().any(|growth| growth.name == pass.name);
        row(pass.name, [ms, usual, draws, triangles], if has_grown { ALARM } else { TEXT });
    }
}
