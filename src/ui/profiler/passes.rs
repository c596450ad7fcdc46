//! The main panel: how long frames take, what they wait on, and each pass's share.

use egui::{Align2, vec2};

use super::{ProfilerDebugImage, ProfilerOverlay, ProfilerPanel, charts, format_count};
use crate::profile::{FrameBottleneck, PassSample, Percentiles, mean_passes};
use crate::settings::{BindableAction, GraphicsSettings};
use crate::ui::theme::{ACCENT, COOL, MARGIN, MUTED, TEXT, UiPen, mono_font};

pub const WIDTH: f32 = 456.0;
const COLUMN_WIDTH: f32 = 46.0;
const GRAPH_HEIGHT: f32 = 48.0;
const MAX_NAME_LENGTH: usize = 24;

impl ProfilerOverlay {
    pub(super) fn draw_passes(&self, pen: &UiPen, graphics: &GraphicsSettings) {
        let mut panel =
            ProfilerPanel::new(pen, pen.screen.right_top() + vec2(-WIDTH - MARGIN, MARGIN), WIDTH);
        self.draw_headline(&mut panel, graphics);
        charts::draw_frame_times(pen, panel.allocate(GRAPH_HEIGHT), &self.frames);
        panel.allocate(6.0);
        if let Some(newest) = self.frames.back() {
            charts::draw_timeline(pen, panel.allocate(charts::TIMELINE_HEIGHT), newest);
        }
        panel.allocate(6.0);
        self.draw_table(&mut panel);
        panel.allocate(3.0);
        panel.row(&self.adapter.chars().take(62).collect::<String>(), &[], 0.0, MUTED);
        let hint = |(action, text): (BindableAction, &str)| {
            Some(format!("{} {text}", pen.localizer.binding_name(action)?))
        };
        let keys = [
            (BindableAction::Freeze, "freeze"),
            (BindableAction::PreviousView, "and"),
            (BindableAction::NextView, "view a pass or overdraw"),
            (BindableAction::Capture, "capture"),
        ];
        let hints = keys.into_iter().filter_map(hint).collect::<Vec<_>>().join(" · ");
        panel.row(&hints.replace("and ·", "and"), &[], 0.0, MUTED);
        panel.finish();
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
            let text =
                format!("{}waits on {bottleneck}", if self.is_frozen { "FROZEN · " } else { "" });
            pen.plain_text(
                rect.right_top() + vec2(0.0, 2.0),
                Align2::RIGHT_TOP,
                &text,
                mono_font(12.0),
                ACCENT,
            );
        }
        let GraphicsSettings { tier, scope_mode, shadows, antialiasing, .. } = graphics;
        let all = Percentiles::of(self.frames.iter().map(|frame| frame.frame_ms));
        panel.row(
            &format!("{tier} · {scope_mode} · shadows {shadows} · aa {antialiasing}"),
            all.map(|all| format!("p50 {:.1} p99 {:.1}", all.p50, all.p99)).as_slice(),
            0.0,
            MUTED,
        );
        panel.allocate(3.0);
    }

    fn draw_table(&self, panel: &mut ProfilerPanel) {
        let passes = mean_passes(self.recent_frames());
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
