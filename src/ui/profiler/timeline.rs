//! One frame's timeline, with a track for the GPU and for each thread.

use egui::{Align2, Color32, Rect, vec2};

use crate::profile::{FlightRecorder, FrameSample};
use crate::ui::theme::{ACCENT, COOL, GOOD, MUTED, SHADOW, TEXT, UiPen, mono_font};

const TRACK_HEIGHT: f32 = 16.0;
const TRACK_LABEL_WIDTH: f32 = 48.0;
/// The `work`, `cpu` and `gpu` tracks always stand above the threads' tracks.
const FIXED_TRACKS: usize = 3;
const LETTER_WIDTH: f32 = 6.1;

pub struct FrameTimeline<'a> {
    frame: &'a FrameSample,
    threads: &'a [&'static str],
}

impl<'a> FrameTimeline<'a> {
    pub fn of_shown(recorder: &'a FlightRecorder) -> Option<Self> {
        Some(Self { frame: &recorder.frames()[recorder.shown()?], threads: recorder.threads() })
    }

    pub fn height(&self) -> f32 {
        (FIXED_TRACKS + self.threads.len()) as f32 * TRACK_HEIGHT
    }

    /// All tracks but `work` share one scale. The GPU has its own clock, so its frame is placed where
    /// the CPU submitted it. Returns a label for the slice under the pointer.
    pub fn draw(&self, pen: &UiPen, rect: Rect) -> Option<String> {
        let frame = self.frame;
        let mut hovered = None;
        let submitted = frame.cpu_ms();
        let length = frame.frame_ms.max(submitted + frame.gpu_ms.unwrap_or_default());
        for (row, name, span_ms) in [(0.0, "work", submitted), (1.0, "cpu", length)] {
            let mut track = TimelineTrack::new(pen, rect, row, name, span_ms, &mut hovered);
            let mut now = 0.0;
            for (stage, ms) in frame.stages.iter().filter(|(_, ms)| *ms > 0.0) {
                if !stage.is_waiting() {
                    track.draw_slice(stage.into(), now, ms, GOOD);
                } else if name == "cpu" {
                    track.draw_slice(stage.into(), now, ms, MUTED.gamma_multiply(0.5));
                }
                now += ms;
            }
        }
        let mut gpu = TimelineTrack::new(pen, rect, 2.0, "gpu", length, &mut hovered);
        for (pass, ms) in frame.passes.iter().filter_map(|pass| Some((pass, pass.gpu_ms?))) {
            gpu.draw_slice(pass.name, submitted + pass.gpu_start_ms, ms, COOL);
        }
        for (index, thread) in self.threads.iter().enumerate() {
            let row = (FIXED_TRACKS + index) as f32;
            let mut track = TimelineTrack::new(pen, rect, row, thread, length, &mut hovered);
            // A span ends after those inside it, so going backward draws them over it.
            for span in frame.spans.iter().rev().filter(|span| span.thread == *thread) {
                track.draw_slice(span.kind.into(), span.start_ms, span.ms, ACCENT);
            }
        }
        hovered
    }
}

/// One row of the timeline, whose full width stands for `ms` milliseconds.
struct TimelineTrack<'a> {
    pen: &'a UiPen<'a>,
    rect: Rect,
    ms: f32,
    slices: usize,
    hovered: &'a mut Option<String>,
}

impl<'a> TimelineTrack<'a> {
    fn new(
        pen: &'a UiPen,
        timeline: Rect,
        row: f32,
        name: &str,
        ms: f32,
        hovered: &'a mut Option<String>,
    ) -> Self {
        let rect = Rect::from_min_size(
            timeline.min + vec2(0.0, row * TRACK_HEIGHT),
            vec2(timeline.width(), TRACK_HEIGHT - 2.0),
        );
        pen.plain_text(rect.left_center(), Align2::LEFT_CENTER, name, mono_font(10.0), MUTED);
        let rect = rect.with_min_x(rect.left() + TRACK_LABEL_WIDTH);
        pen.painter.rect_filled(rect, 2, SHADOW.gamma_multiply(0.6));
        Self { pen, rect, ms: ms.max(f32::EPSILON), slices: 0, hovered }
    }

    fn draw_slice(&mut self, name: &str, start_ms: f32, ms: f32, color: Color32) {
        let x = |ms: f32| self.rect.left() + self.rect.width() * (ms / self.ms).clamp(0.0, 1.0);
        let rect =
            self.rect.with_min_x(x(start_ms)).with_max_x(x(start_ms + ms).max(x(start_ms) + 1.0));
        self.slices += 1;
        let color = color.gamma_multiply(if self.slices.is_multiple_of(2) { 0.45 } else { 0.7 });
        self.pen.painter.rect_filled(rect, 0, color);
        if rect.width() > name.len() as f32 * LETTER_WIDTH + 2.0 {
            self.pen.plain_text(rect.center(), Align2::CENTER_CENTER, name, mono_font(10.0), TEXT);
        }
        if self.pen.painter.ctx().pointer_hover_pos().is_some_and(|at| rect.contains(at)) {
            *self.hovered = Some(format!("{name} {ms:.2} ms"));
        }
    }
}
