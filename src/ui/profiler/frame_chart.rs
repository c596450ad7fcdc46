//! The graph of frame times.

use std::ops::Range;

use egui::{Align2, Color32, Pos2, Rect, pos2, vec2};

use crate::profile::{FlightRecorder, FrameSample, Percentiles, RebuildReason};
use crate::ui::theme::{ACCENT, ALARM, GOOD, MUTED, SHADOW, TEXT, UiPen, mono_font};

const FRAME_MS_60_FPS: f32 = 1000.0 / 60.0;
const MIN_TOP_MS: f32 = FRAME_MS_60_FPS / 4.0;
/// A frame that takes over this many times the median runs off the top, and does not set the scale.
const MAX_SCALED_RATIO: f32 = 3.0;

/// Some of the recorder's frames as bars. With more frames than points, a bar is the slowest of several.
pub struct FrameChart<'a> {
    pub recorder: &'a FlightRecorder,
    pub frames: Range<usize>,
    /// The chart has room for this many frames, and the last is at its right.
    pub capacity: usize,
    pub rect: Rect,
}

impl FrameChart<'_> {
    fn frames_per_bar(&self) -> usize {
        (self.capacity as f32 / self.rect.width()).ceil().max(1.0) as usize
    }

    /// Returns the left edge of the frame at `index`.
    fn x(&self, index: usize) -> f32 {
        let age = self.frames.end as f32 - index as f32;
        self.rect.right() - self.rect.width() * age / self.capacity.max(1) as f32
    }

    /// Lists each bar's slowest frame, with the bar's left and right edge.
    fn bars(&self) -> impl Iterator<Item = (usize, [f32; 2])> {
        let (samples, step) = (self.recorder.frames(), self.frames_per_bar());
        self.frames.clone().step_by(step).filter_map(move |first| {
            let end = self.frames.end.min(first + step);
            let slowest = (first..end)
                .max_by(|a, b| samples[*a].frame_ms.total_cmp(&samples[*b].frame_ms))?;
            Some((slowest, [self.x(first), self.x(end)]))
        })
    }

    pub fn frame_at(&self, at: Pos2) -> Option<usize> {
        let is_under = |(_, [left, right]): &(usize, [f32; 2])| (*left..*right).contains(&at.x);
        self.bars().find(is_under).filter(|_| self.rect.contains(at)).map(|(index, _)| index)
    }

    pub fn draw(&self, pen: &UiPen) {
        let (rect, samples) = (self.rect, self.recorder.frames());
        pen.painter.rect_filled(rect, 2, SHADOW.gamma_multiply(0.6));
        let top_ms = top_of_scale(samples.range(self.frames.clone()));
        let level = |ms: f32| rect.bottom() - rect.height() * (ms / top_ms).min(1.0);
        for (index, [left, right]) in self.bars() {
            let ms = samples[index].frame_ms;
            let right = if right - left > 2.5 { right - 0.3 * (right - left) } else { right };
            let bar = Rect::from_min_max(pos2(left, level(ms)), pos2(right, rect.bottom()));
            pen.painter.rect_filled(bar, 0, self.color(index).gamma_multiply(0.8));
        }
        if FRAME_MS_60_FPS < top_ms {
            pen.painter.hline(
                rect.x_range(),
                level(FRAME_MS_60_FPS),
                (1.0, TEXT.gamma_multiply(0.5)),
            );
        }
        if let Some(picked) = self.recorder.picked().filter(|it| self.frames.contains(it)) {
            let marked = rect.with_min_x(self.x(picked)).with_max_x(self.x(picked + 1));
            pen.painter.rect_stroke(marked, 0, (1.0, TEXT), egui::StrokeKind::Outside);
        }
        let top = format!("{top_ms:.0} ms");
        pen.text(rect.left_top() + vec2(3.0, 1.0), Align2::LEFT_TOP, &top, mono_font(10.0), MUTED);
    }

    fn color(&self, index: usize) -> Color32 {
        if self.recorder.hitch_at(index).is_some() {
            ALARM
        } else if self.recorder.frames()[index].frame_ms <= FRAME_MS_60_FPS * 1.1 {
            GOOD
        } else {
            ACCENT
        }
    }
}

/// The scale doubles until the slowest frame of ordinary play fits.
fn top_of_scale<'a>(frames: impl Iterator<Item = &'a FrameSample>) -> f32 {
    let played = frames.filter(|frame| frame.events.rebuild != Some(RebuildReason::Loading));
    let times = Percentiles::of(played.map(|frame| frame.frame_ms));
    let slowest = times.map_or(0.0, |times| times.max.min(MAX_SCALED_RATIO * times.p50));
    MIN_TOP_MS * (slowest / MIN_TOP_MS).max(1.0).log2().ceil().exp2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_the_loading_frame_nor_one_stall_sets_the_scale() {
        let frame = |frame_ms| FrameSample { frame_ms, ..Default::default() };
        let mut frames = vec![frame(2500.0), frame(7.0), frame(8.0)];
        frames[0].events.rebuild = Some(RebuildReason::Loading);
        assert_eq!(top_of_scale(frames.iter()), 1000.0 / 120.0);
        frames.extend([frame(7.0), frame(900.0)]);
        assert_eq!(top_of_scale(frames.iter()), 1000.0 / 30.0);
    }

    #[test]
    fn a_click_picks_the_slowest_frame_of_a_bar_and_any_frame_when_each_has_its_own() {
        let mut recorder = FlightRecorder::default();
        for index in 0..1000 {
            let frame_ms = if index == 503 { 20.0 } else { 4.0 };
            recorder.record(FrameSample { frame_ms, ..Default::default() }, drop);
        }
        let rect = Rect::from_min_size(Pos2::ZERO, vec2(100.0, 10.0));
        let chart = |frames: Range<usize>| FrameChart {
            recorder: &recorder,
            capacity: frames.len(),
            frames,
            rect,
        };
        assert_eq!(chart(0..1000).frame_at(pos2(50.9, 5.0)), Some(503));
        assert_eq!(chart(500..520).frame_at(pos2(52.0, 5.0)), Some(510));
        assert_eq!(chart(500..520).frame_at(pos2(52.0, 15.0)), None);
    }
}
