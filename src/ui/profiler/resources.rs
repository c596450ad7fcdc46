//! The second panel: triangles by kind, memory by target, and the game's ticks, traffic and pools.

use egui::Vec2;

use super::{ProfilerOverlay, ProfilerPanel, format_count};
use crate::profile::{
    BYTES_PER_MEBIBYTE, EffectPoolStats, FrameSample, GpuMemoryUsage, RenderTargetAllocation,
    TickStats,
};
use crate::ui::theme::{ACCENT, COOL, GOOD, MARGIN, MUTED, TEXT, UiPen};

pub const WIDTH: f32 = 300.0;
const COLUMN_WIDTH: f32 = 48.0;
const GAP: f32 = 8.0;
const MAX_NAME_LENGTH: usize = 23;

impl ProfilerOverlay {
    pub(super) fn draw_resources(&self, pen: &UiPen) {
        let mut panel = ProfilerPanel::new(pen, pen.screen.min + Vec2::splat(MARGIN), WIDTH);
        if let Some(frame) = self.shown_frame() {
            draw_triangles(&mut panel, frame);
        }
        panel.allocate(GAP);
        draw_memory(&mut panel, &self.resources.memory);
        panel.allocate(GAP);
        draw_ticks(&mut panel, &self.resources.ticks);
        draw_pools(&mut panel, &self.resources.pools);
        panel.finish();
    }
}

fn draw_triangles(panel: &mut ProfilerPanel, frame: &FrameSample) {
    let total: u32 = frame.triangles.iter().map(|(_, count)| count).sum();
    panel.row("triangles, all passes", &[format_count(total.into())], COLUMN_WIDTH, ACCENT);
    for (kind, triangles) in frame.triangles.iter().filter(|(_, count)| *count > 0) {
        panel.bar(triangles as f32 / total as f32, GOOD);
        panel.row(kind.into(), &[format_count(triangles.into())], COLUMN_WIDTH, TEXT);
    }
}

fn mebibytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / BYTES_PER_MEBIBYTE)
}

fn draw_memory(panel: &mut ProfilerPanel, memory: &GpuMemoryUsage) {
    panel.row("memory, MiB", &[mebibytes(memory.bytes())], COLUMN_WIDTH, ACCENT);
    let mut row = |name: &str, size: String, bytes: u64| {
        panel.bar(bytes as f32 / memory.bytes() as f32, COOL);
        let name: String = name.chars().take(MAX_NAME_LENGTH).collect();
        panel.row(&name, &[size, mebibytes(bytes)], COLUMN_WIDTH, TEXT);
    };
    let used = || memory.targets.iter().filter(|target| !target.names.is_empty());
    for RenderTargetAllocation { names, size: [width, height], bytes } in used() {
        let mut names = names.clone();
        names.dedup();
        row(&names.join(", "), format!("{width}x{height}"), *bytes);
    }
    row("meshes and textures", String::new(), memory.scenery_bytes);
    row("instances", String::new(), memory.instance_bytes);
    let in_use: u64 = used().map(|target| target.bytes).sum();
    let held: u64 = memory.targets.iter().map(|target| target.bytes).sum();
    let pool = format!("pool: {} of {} in use", used().count(), memory.targets.len());
    panel.row(
        &pool,
        &[format!("{} of {}", mebibytes(in_use), mebibytes(held))],
        COLUMN_WIDTH,
        MUTED,
    );
    panel.row(
        "saved by sharing",
        &[mebibytes(memory.unshared_bytes - in_use)],
        COLUMN_WIDTH,
        MUTED,
    );
}

fn draw_ticks(panel: &mut ProfilerPanel, stats: &TickStats) {
    panel.row("ticks, last second", &[], COLUMN_WIDTH, ACCENT);
    let ms = |ms: f32| format!("{ms:.3} ms");
    let rate = |bytes: u64| format!("{:.1} kB/s", bytes as f32 / 1000.0);
    let rows = [
        ("server", ms(stats.server_ms)),
        ("client", ms(stats.client_ms)),
        ("slowest", ms(stats.slowest_ms)),
        ("sent", rate(stats.sent_bytes)),
        ("received", rate(stats.received_bytes)),
        ("corrections so far", stats.corrections.to_string()),
    ];
    for (name, value) in rows {
        panel.row(name, &[value], COLUMN_WIDTH, TEXT);
    }
}

/// Lists only the pools that are in use, or have ever overflowed.
fn draw_pools(panel: &mut ProfilerPanel, pools: &[EffectPoolStats]) {
    for EffectPoolStats { name, alive, capacity, reused } in
        pools.iter().filter(|pool| pool.alive > 0 || pool.reused > 0)
    {
        panel.bar(*alive as f32 / *capacity as f32, COOL);
        panel.row(name, &[format!("{alive} of {capacity}, {reused} reused")], COLUMN_WIDTH, TEXT);
    }
}
