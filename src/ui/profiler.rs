//! The frame explains its own cost: a graph of frame times, and each pass's CPU and GPU time.

use std::collections::VecDeque;

use egui::{Align2, Color32, Pos2, Rect, Stroke, pos2, vec2};

use super::theme::{ACCENT, ALARM, COOL, GOOD, MARGIN, PADDING, Pen, QUIET, SHADOW, TEXT, figures};
use crate::profile::{FrameSample, PassSample, Spread, mean_passes};
use crate::settings::Graphics;

const GRAPHED_FRAMES: usize = 120;
/// The table averages at most this many frames, or this many milliseconds, so that it can be read.
const AVERAGED_FRAMES: usize = 30;
const AVERAGED_MS: f32 = 500.0;
const WIDTH: f32 = 384.0;
const GRAPH_HEIGHT: f32 = 64.0;
const ROW: f32 = 16.0;
/// The right edges of the columns of figures.
const COLUMNS: [f32; 4] = [200.0, 252.0, 300.0, WIDTH - 2.0 * PADDING];
/// The frame times of 60 and 30 frames a second.
const SMOOTH_MS: f32 = 1000.0 / 60.0;
const ROUGH_MS: f32 = 1000.0 / 30.0;

#[derive(Default)]
pub struct Profiler {
    pub adapter: String,
    /// The newest last.
    frames: VecDeque<FrameSample>,
}

impl Profiler {
    pub fn record(&mut self, sample: FrameSample) {
        if self.frames.len() == GRAPHED_FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(sample);
    }

    /// The newest frames that ran the same passes, so that the table follows a change at once.
    fn recent(&self) -> impl Iterator<Item = &FrameSample> + Clone {
        let names =
            |frame: &FrameSample| frame.passes.iter().map(|pass| pass.name).collect::<Vec<_>>();
        let newest = self.frames.back().map(names);
        let mut spent = 0.0;
        self.frames.iter().rev().take(AVERAGED_FRAMES).take_while(move |frame| {
            let has_room = spent < AVERAGED_MS;
            spent += frame.frame_ms;
            has_room && Some(names(frame)) == newest
        })
    }

    pub fn draw(&self, pen: &Pen, graphics: &Graphics) {
        let passes = mean_passes(self.recent());
        let height = (passes.len() + 5) as f32 * ROW + GRAPH_HEIGHT + 2.5 * PADDING;
        let panel = Rect::from_min_size(
            pen.screen.right_top() + vec2(-WIDTH - MARGIN, MARGIN),
            vec2(WIDTH, height),
        );
        pen.panel(panel);
        let mut at = panel.min + vec2(PADDING, PADDING);
        self.headline(pen, at, graphics);
        at.y += 2.0 * ROW + 4.0;
        self.graph(pen, Rect::from_min_size(at, vec2(WIDTH - 2.0 * PADDING, GRAPH_HEIGHT)));
        at.y += GRAPH_HEIGHT + 6.0;

        row(pen, at, "pass", ["gpu ms", "cpu ms", "draws", "tris"].map(String::from), QUIET);
        let total: f32 = passes.iter().filter_map(|pass| pass.gpu_ms).sum();
        for pass in &passes {
            at.y += ROW;
            pass_row(pen, at, pass, total);
        }
        at.y += ROW;
        let mean = |part: fn(&FrameSample) -> Option<f32>| {
            Spread::of(self.recent().filter_map(part)).map(|it| it.mean)
        };
        let sum = |part: fn(&PassSample) -> u32| passes.iter().map(part).sum::<u32>().to_string();
        let (gpu, cpu) = (mean(|frame| frame.gpu_ms), mean(|frame| Some(frame.cpu_ms)));
        row(
            pen,
            at,
            "whole frame",
            [time(gpu), time(cpu), sum(|it| it.draws), sum(|it| it.triangles)],
            ACCENT,
        );
        let adapter: String = self.adapter.chars().take(56).collect();
        pen.text(at + vec2(0.0, ROW + 3.0), Align2::LEFT_TOP, &adapter, figures(10.0), QUIET);
    }

    fn headline(&self, pen: &Pen, at: Pos2, graphics: &Graphics) {
        if let Some(now) = Spread::of(self.recent().map(|frame| frame.frame_ms)) {
            let text = format!("{:.1} ms  {:.0} fps", now.mean, 1000.0 / now.mean);
            pen.text(at, Align2::LEFT_TOP, &text, figures(15.0), TEXT);
        }
        if let Some(all) = Spread::of(self.frames.iter().map(|frame| frame.frame_ms)) {
            let text = format!("p50 {:.1}  p99 {:.1}", all.p50, all.p99);
            pen.text(at + vec2(COLUMNS[3], 3.0), Align2::RIGHT_TOP, &text, figures(11.0), QUIET);
        }
        let Graphics { tier, scope_mode, shadows, antialiasing, .. } = graphics;
        let text = format!("{tier} · scope {scope_mode} · shadows {shadows} · aa {antialiasing}");
        pen.text(at + vec2(0.0, ROW + 3.0), Align2::LEFT_TOP, &text, figures(11.0), QUIET);
    }

    /// One bar a frame, on a scale that doubles until the slowest fits.
    fn graph(&self, pen: &Pen, rect: Rect) {
        pen.painter.rect_filled(rect, 2, SHADOW.gamma_multiply(0.6));
        let slowest = self.frames.iter().map(|frame| frame.frame_ms).fold(ROUGH_MS, f32::max);
        let top_ms = ROUGH_MS * (slowest / ROUGH_MS).log2().ceil().exp2();
        let level = |ms: f32| rect.bottom() - rect.height() * ms / top_ms;
        let width = rect.width() / GRAPHED_FRAMES as f32;
        for (age, frame) in self.frames.iter().rev().enumerate() {
            let right = rect.right() - age as f32 * width;
            let color = match frame.frame_ms {
                ms if ms <= SMOOTH_MS * 1.1 => GOOD,
                ms if ms <= ROUGH_MS * 1.1 => ACCENT,
                _ => ALARM,
            };
            let bar = Rect::from_min_max(
                pos2(right - width * 0.7, level(frame.frame_ms)),
                pos2(right, rect.bottom()),
            );
            pen.painter.rect_filled(bar, 0, color.gamma_multiply(0.8));
        }
        pen.painter.hline(
            rect.x_range(),
            level(SMOOTH_MS),
            Stroke::new(1.0, TEXT.gamma_multiply(0.5)),
        );
        pen.text(
            rect.left_top() + vec2(3.0, 1.0),
            Align2::LEFT_TOP,
            &format!("{top_ms:.0} ms"),
            figures(10.0),
            QUIET,
        );
    }
}

fn time(ms: Option<f32>) -> String {
    ms.map_or("n/a".to_owned(), |ms| format!("{ms:.2}"))
}

/// Behind the row lies a bar of the pass's share of the GPU's time.
fn pass_row(pen: &Pen, at: Pos2, pass: &PassSample, total_gpu_ms: f32) {
    if let Some(ms) = pass.gpu_ms {
        let bar = Rect::from_min_size(
            at - vec2(3.0, 1.0),
            vec2(COLUMNS[3] * ms / total_gpu_ms, ROW - 1.0),
        );
        pen.painter.rect_filled(bar, 2, COOL.gamma_multiply(0.3));
    }
    let cells = [
        time(pass.gpu_ms),
        time(Some(pass.cpu_ms)),
        pass.draws.to_string(),
        pass.triangles.to_string(),
    ];
    row(pen, at, pass.name, cells, TEXT);
}

fn row(pen: &Pen, at: Pos2, name: &str, cells: [String; 4], color: Color32) {
    pen.text(at, Align2::LEFT_TOP, name, figures(11.0), color);
    for (cell, right) in cells.iter().zip(COLUMNS) {
        pen.text(at + vec2(right, 0.0), Align2::RIGHT_TOP, cell, figures(11.0), color);
    }
}
