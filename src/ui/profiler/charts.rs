//! The graph of frame times, and one frame's timeline.

use std::collections::VecDeque;

use egui::{Align2, Color32, Rect, pos2, vec2};

use super::GRAPHED_FRAMES;
use crate::profile::FrameSample;
use crate::ui::theme::{ACCENT, ALARM, COOL, GOOD, MUTED, SHADOW, TEXT, UiPen, mono_font};

const FRAME_MS_60_FPS: f32 = 1000.0 / 60.0;
const FRAME_MS_30_FPS: f32 = 1000.0 / 30.0;
const TRACK_HEIGHT: f32 = 16.0;
const TRACK_LABEL_WIDTH: f32 = 28.0;
pub const TIMELINE_HEIGHT: f32 = 3.0 * TRACK_HEIGHT;
const LETTER_WIDTH: f32 = 6.1;

/// Draws one bar for each frame, on a scale that doubles until the slowest fits.
pub fn draw_frame_times(pen: &UiPen, rect: Rect, frames: &VecDeque<FrameSample>) {
    pen.painter.rect_filled(rect, 2, SHADOW.gamma_multiply(0.6));
    let slowest = frames.iter().map(|frame| frame.frame_ms).fold(FRAME_MS_30_FPS, f32::max);
    let top_ms = FRAME_MS_30_FPS * (slowest / FRAME_MS_30_FPS).log2().ceil().exp2();
    let level = |ms: f32| rect.bottom() - rect.height() * ms / top_ms;
    let width = rect.width() / GRAPHED_FRAMES as f32;
    for (age, frame) in frames.iter().rev().enumerate() {
        let right = rect.right() - age as f32 * width;
        let color = match frame.frame_ms {
            ms if ms <= FRAME_MS_60_FPS * 1.1 => GOOD,
            ms if ms <= FRAME_MS_30_FPS * 1.1 => ACCENT,
            _ => ALARM,
        };
        let bar = Rect::from_min_max(
            pos2(right - width * 0.7, level(frame.frame_ms)),
            pos2(right, rect.bottom()),
        );
        pen.painter.rect_filled(bar, 0, color.gamma_multiply(0.8));
    }
    pen.painter.hline(rect.x_range(), level(FRAME_MS_60_FPS), (1.0, TEXT.gamma_multiply(0.5)));
    let top = format!("{top_ms:.0} ms");
    pen.text(rect.left_top() + vec2(3.0, 1.0), Align2::LEFT_TOP, &top, mono_font(10.0), MUTED);
}

/// One row of the timeline, whose full width stands for `ms` milliseconds.
struct TimelineTrack<'a> {
    pen: &'a UiPen<'a>,
    rect: Rect,
    ms: f32,
    slices: usize,
}

impl<'a> TimelineTrack<'a> {
    fn new(pen: &'a UiPen, timeline: Rect, row: f32, name: &str, ms: f32) -> Self {
        let rect = Rect::from_min_size(
            timeline.min + vec2(0.0, row * TRACK_HEIGHT),
            vec2(timeline.width(), TRACK_HEIGHT - 2.0),
        );
        pen.plain_text(rect.left_center(), Align2::LEFT_CENTER, name, mono_font(10.0), MUTED);
        let rect = rect.with_min_x(rect.left() + TRACK_LABEL_WIDTH);
        pen.painter.rect_filled(rect, 2, SHADOW.gamma_multiply(0.6));
        Self { pen, rect, ms: ms.max(f32::EPSILON), slices: 0 }
    }

    fn draw_slice(&mut self, name: &str, start_ms: f32, ms: f32, color: Color32) {
        let x = |ms: f32| self.rect.left() + self.rect.width() * (ms / self.ms).min(1.0);
        let rect = self.rect.with_min_x(x(start_ms)).with_max_x(x(start_ms + ms));
        self.slices += 1;
        let color = color.gamma_multiply(if self.slices.is_multiple_of(2) { 0.45 } else { 0.7 });
        self.pen.painter.rect_filled(rect, 0, color);
        if rect.width() > name.len() as f32 * LETTER_WIDTH + 2.0 {
            self.pen.plain_text(rect.center(), Align2::CENTER_CENTER, name, mono_font(10.0), TEXT);
        }
    }
}

/// Draws the CPU's spans and the GPU's passes on one scale, under a row in which the CPU's own work
/// fills the width. The GPU has its own clock, so its frame is placed where the CPU submitted it.
pub fn draw_timeline(pen: &UiPen, rect: Rect, frame: &FrameSample) {
    let spans = || frame.spans.iter();
    let submitted: f32 = spans()
        .take_while(|(span, _)| *span != crate::profile::CpuFrameStage::Submit)
        .map(|(_, ms)| ms)
        .sum();
    let length = frame.frame_ms.max(submitted + frame.gpu_ms.unwrap_or_default());
    let mut work = TimelineTrack::new(pen, rect, 0.0, "work", frame.cpu_ms());
    let mut cpu = TimelineTrack::new(pen, rect, 1.0, "cpu", length);
    let mut now = 0.0;
    let mut worked = 0.0;
    for (span, ms) in spans() {
        cpu.draw_slice(
            span.into(),
            now,
            ms,
            if span.is_waiting() { MUTED.gamma_multiply(0.5) } else { GOOD },
        );
        now += ms;
        if !span.is_waiting() {
            work.draw_slice(span.into(), worked, ms, GOOD);
            worked += ms;
        }
    }
    let mut gpu = TimelineTrack::new(pen, rect, 2.0, "gpu", length);
    for (pass, ms) in frame.passes.iter().filter_map(|pass| Some((pass, pass.gpu_ms?))) {
        gpu.draw_slice(pass.name, submitted + pass.gpu_start_ms, ms, COOL);
    }
}
