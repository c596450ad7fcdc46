//! The main panel: how long frames take, what they wait on, and each pass's share.

use std::ops::Range;

use egui::{Align2, vec2};

use super::frame_chart::FrameChart;
use super::timeline::FrameTimeline;
use super::{GRAPHED_FRAMES, ProfilerDebugImage, ProfilerOverlay, ProfilerPanel, format_count};
use crate::profile::{FrameBottleneck, PassSample, Percentiles, RecorderState, summarize_passes};
use crate::settings::{BindableAction, GraphicsSettings};
use crate::ui::theme::{ACCENT, ALARM, COOL, MARGIN, MUTED, TEXT, UiPen, mono_font};

pub const WIDTH: f32 = 456.0;
const COLUMN_WIDTH: f32 = 46.0;
const GRAPH_HEIGHT: f32 = 48.0;
const MAX_NAME_LENGTH: usize = 24;
const MAX_LINE_LENGTH: usize = 64;

impl ProfilerOverlay {
    pub(super) fn draw_passes(&self, pen: &UiPen, graphics: &GraphicsSettings) {
        let mut panel =
            ProfilerPanel::new(pen, pen.screen.right_top() + vec2(-WIDTH - MARGIN, MARGIN), WIDTH);
        self.draw_headline(&mut panel, graphics);
        let (recorder, frames) = (&self.recorder, self.graphed_frames());
        let rect = panel.allocate(GRAPH_HEIGHT);
        FrameChart { recorder, frames, capacity: GRAPHED_FRAMES, rect }.draw(pen);
        panel.allocate(3.0);
        self.draw_hitch(&mut panel);
        panel.allocate(3.0);
        if let Some(timeline) = FrameTimeline::of_shown(recorder) {
            timeline.draw(pen, panel.allocate(timeline.height()));
        }
        panel.allocate(6.0);
        self.draw_table(&mut panel);
        panel.allocate(3.0);
        panel.row(&cut_short(&self.adapter), &[], 0.0, MUTED);
        let hint = |(action, text): (BindableAction, &str)| {
            Some(format!("{} {text}", pen.localizer.binding_name(action)?))
        };
        let view_keys = [
            (BindableAction::Freeze, "freeze"),
            (BindableAction::PreviousView, "and"),
            (BindableAction::NextView, "view a pass or overdraw"),
        ];
        let recording_keys = [
            (BindableAction::Inspector, "inspect"),
            (BindableAction::KeepRecording, "keep the last 30 s"),
            (BindableAction::Capture, "capture"),
        ];
        for keys in [view_keys, recording_keys] {
            let hints = keys.into_iter().filter_map(hint).collect::<Vec<_>>().join(" · ");
            panel.row(&hints.replace("and ·", "and"), &[], 0.0, MUTED);
        }
        panel.finish();
    }

    /// The graph ends with the newest frame, or else a little after the picked one.
    fn graphed_frames(&self) -> Range<usize> {
        let shown = self.recorder.shown().unwrap_or_default();
        let end = self.recorder.frames().len().min(shown + GRAPHED_FRAMES / 2);
        end.saturating_sub(GRAPHED_FRAMES)..end
    }

    /// Names the picked frame's hitch, or else the newest.
    fn draw_hitch(&self, panel: &mut ProfilerPanel) {
        let recorder = &self.recorder;
        let found = match recorder.picked() {
            Some(index) => recorder.hitch_at(index).map(|hitch| (index, hitch)),
            None => recorder.hitches().next_back(),
        };
        let count = [format!("{} hitches", recorder.hitches().count())];
        let Some((index, hitch)) = found else {
            panel.row("no hitch", &count, 0.0, MUTED);
            panel.row("", &[], 0.0, MUTED);
            return;
        };
        let age = recorder.age_seconds(index);
        let text = format!("{}: {:.1} ms, {age:.0} s ago", hitch.cause, hitch.frame_ms);
        panel.row(&text, &count, 0.0, ALARM);
        panel.row(&cut_short(&hitch.growth_summary()), &[], 0.0, MUTED);
    }

    fn draw_headline(&self, panel: &mut ProfilerPanel, graphics: &GraphicsSettings) {
        let pen = panel.pen;
        let rect = panel.allocate(20.0);
        if let Some(ms) = self.mean(|frame| Some(frame.frame_ms)) {
            let text = format!("{ms:.1} ms  {:.0} fps", 1000.0 / ms);
            pen.plain_text(rect.min, Align2::LEFT_TOP, &text, mono_font(15.0), TEXT);
            let cpu = self.mean(|frame| Some(frame.cpu_ms()));
            let gpu = self.mean(|frame| frame.gpu_ms);
            let bottleneck =
                FrameBottleneck::classify(ms, cpu.unwrap_or_default(), gpu, self.resources.pacing);
            let bottleneck =
                bottleneck.map_or("GPU or vsync".to_owned(), |bottleneck| bottleneck.to_string());
            let state = match self.recorder.state() {
                RecorderState::Running => "",
                RecorderState::Armed => "ARMED · ",
                RecorderState::Frozen => "FROZEN · ",
            };
            let text = format!("{state}waits on {bottleneck}");
            pen.plain_text(
                rect.right_top() + vec2(0.0, 2.0),
                Align2::RIGHT_TOP,
                &text,
                mono_font(12.0),
                ACCENT,
            );
        }
        let GraphicsSettings { tier, scope_mode, shadows, antialiasing, .. } = graphics;
        let all = Percentiles::of(
            self.recorder.frames().range(self.graphed_frames()).map(|frame| frame.frame_ms),
        );
        panel.row(
            &format!("{tier} · {scope_mode} · shadows {shadows} · aa {antialiasing}"),
            all.map(|all| format!("p50 {:.1} p99 {:.1}", all.p50, all.p99)).as_slice(),
            0.0,
            MUTED,
        );
        panel.allocate(3.0);
    }

    fn draw_table(&self, panel: &mut ProfilerPanel) {
        let passes: Vec<PassSample> =
            summarize_passes(self.recent_frames()).into_iter().map(|pass| pass.mean).collect();
        let heads = ["gpu ms", "cpu ms", "draws", "tris", "verts", "frags"];
        panel.row("pass", &heads.map(String::from), COLUMN_WIDTH, MUTED);
        let total: f32 = passes.iter().filter_map(|pass| pass.gpu_ms).sum();
        for pass in &passes {
            panel.bar(pass.gpu_ms.map_or(0.0, |ms| ms / total), COOL);
            let is_shown =
                matches!(&self.view, ProfilerDebugImage::Pass(name) if name == pass.name);
            let name = &pass.name[pass.name.len().saturating_sub(MAX_NAME_LENGTH)..];
            let cells = cells(pass.gpu_ms, Some(pass.cpu_ms), std::slice::from_ref(pass));
            panel.row(name, &cells, COLUMN_WIDTH, if is_shown { ACCENT } else { TEXT });
        }
        let gpu = self.mean(|frame| frame.gpu_ms);
        let cpu = self.mean(|frame| Some(frame.cpu_ms()));
        panel.row("whole frame", &cells(gpu, cpu, &passes), COLUMN_WIDTH, ACCENT);
    }
}

fn cut_short(line: &str) -> String {
    line.chars().take(MAX_LINE_LENGTH).collect()
}

/// The counts are summed over `passes`.
fn cells(gpu_ms: Option<f32>, cpu_ms: Option<f32>, passes: &[PassSample]) -> [String; 6] {
    let time = |ms: Option<f32>| ms.map(|ms| format!("{ms:.*}", if ms < 100.0 { 2 } else { 0 }));
    let sum = |part: fn(&PassSample) -> Option<u64>| {
        passes.iter().map(part).sum::<Option<u64>>().map(format_count)
    };
    [
        time(gpu_ms),
        time(cpu_ms),
        sum(|pass| Some(pass.draws.into())),
        sum(|pass| Some(pass.triangles.into())),
        sum(|pass| Some(pass.invocations?.vertex)),
        sum(|pass| Some(pass.invocations?.fragment)),
    ]
    .map(|cell| cell.unwrap_or_else(|| "n/a".to_owned()))
}
