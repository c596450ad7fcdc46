//! The profiler overlay. Its labels are those of the exports, and are not translated.

mod frame_chart;
mod inspector;
mod passes;
mod resources;
mod shader_edit;
mod snapshot_image;
mod timeline;

use anyhow::Result;
use egui::{Align2, Color32, Pos2, Rect, Vec2, vec2};
use inspector::Inspector;
use shader_edit::ShaderEdit;
use strum::VariantArray;

use super::theme::{ALARM, MARGIN, PADDING, TEXT, UiPen, mono_font};
use crate::base::text;
use crate::profile::{
    EffectPoolStats, FlightRecorder, FramePacingLimits, FrameSample, GpuMemoryUsage, Percentiles,
    RecorderState, TextureSnapshot, TickStats,
};
use crate::render::DebugView;
use crate::settings::GraphicsSettings;

const GRAPHED_FRAMES: usize = 120;
/// The tables average over at most this many frames, or this many milliseconds, so that they hold
/// still enough to read.
const AVERAGED_FRAMES: usize = 30;
const AVERAGED_MS: f32 = 500.0;
const ROW_HEIGHT: f32 = 15.0;
const FONT_SIZE: f32 = 11.0;

/// The image that is shown in place of the final frame.
#[derive(Clone, Debug, PartialEq)]
pub enum ProfilerDebugImage {
    World(DebugView),
    /// The output of the pass with this name.
    Pass(String),
}

/// The statistics that do not come with each frame's sample.
#[derive(Default)]
pub struct ProfilerResourceStats {
    pub memory: GpuMemoryUsage,
    pub ticks: TickStats,
    pub pools: Vec<EffectPoolStats>,
    pub pacing: FramePacingLimits,
}

pub struct ProfilerOverlay {
    pub adapter: String,
    pub recorder: FlightRecorder,
    pub inspector: Inspector,
    pub view: ProfilerDebugImage,
    /// The number of frames so far, while a capture is being recorded.
    pub captured_frames: Option<usize>,
    shader_edit: Option<ShaderEdit>,
    resources: ProfilerResourceStats,
    /// The passes of the newest frame, even while the overlay is frozen.
    pass_names: Vec<&'static str>,
}

impl Default for ProfilerOverlay {
    fn default() -> Self {
        Self {
            adapter: String::new(),
            recorder: FlightRecorder::default(),
            inspector: Inspector::default(),
            view: ProfilerDebugImage::World(DebugView::Normal),
            captured_frames: None,
            shader_edit: None,
            resources: ProfilerResourceStats::default(),
            pass_names: Vec::new(),
        }
    }
}

impl ProfilerOverlay {
    /// Hands each sample that there is now no room for to `recycle`.
    pub fn record(&mut self, sample: FrameSample, recycle: impl FnMut(FrameSample)) {
        self.record_pass_names(&sample);
        if let Some(edit) = &mut self.shader_edit {
            edit.record(&sample);
        }
        self.recorder.record(sample, recycle);
    }

    /// A frozen overlay keeps its figures while the game goes on.
    pub fn is_frozen(&self) -> bool {
        self.recorder.state() == RecorderState::Frozen
    }

    pub fn on_shader_edit(
        &mut self,
        changed: &[&'static str],
        pictures: Option<[TextureSnapshot; 2]>,
    ) {
        self.shader_edit = Some(ShaderEdit::new(changed, pictures, &self.recorder));
    }

    pub fn forget_shader_edit(&mut self) {
        self.shader_edit = None;
    }

    pub fn record_pass_names(&mut self, sample: &FrameSample) {
        // A compute pass has no target to show.
        let names = sample.passes.iter().filter(|pass| pass.size != [0, 0]).map(|pass| pass.name);
        self.pass_names.clear();
        self.pass_names
            .extend(names.filter(|name| !name.starts_with("inspect") && *name != "overlay"));
    }

    pub fn set_resources(&mut self, resources: ProfilerResourceStats) {
        if !self.is_frozen() {
            self.resources = resources;
        }
    }

    /// Returns the names of all views, and the index of the current one.
    pub fn views(&self) -> (Vec<String>, usize) {
        let debug_views = DebugView::VARIANTS.iter().map(DebugView::to_string);
        let views: Vec<String> =
            debug_views.chain(self.pass_names.iter().map(|name| (*name).to_owned())).collect();
        let shown = views.iter().position(|view| *view == self.view.name());
        (views, shown.unwrap_or_default())
    }

    pub fn set_view(&mut self, name: &str) -> Result<()> {
        self.view = match name.parse() {
            Ok(view) => ProfilerDebugImage::World(view),
            Err(_) if self.pass_names.contains(&name) => ProfilerDebugImage::Pass(name.to_owned()),
            Err(_) => return Err(text::unknown("view", name, self.views().0)),
        };
        Ok(())
    }

    fn shown_frame(&self) -> Option<&FrameSample> {
        Some(&self.recorder.frames()[self.recorder.shown()?])
    }

    /// Yields the picked frame alone, or else the newest that ran the same passes, so that the tables
    /// follow a change at once.
    fn recent_frames(&self) -> impl Iterator<Item = &FrameSample> + Clone {
        fn names(frame: &FrameSample) -> impl Iterator<Item = &'static str> {
            frame.passes.iter().map(|pass| pass.name)
        }
        let mut spent = 0.0;
        let end = self.recorder.shown().map_or(0, |shown| shown + 1);
        let count = if self.recorder.picked().is_some() { 1 } else { AVERAGED_FRAMES };
        self.recorder.frames().range(..end).rev().take(count).take_while(move |frame| {
            let has_room = spent < AVERAGED_MS;
            spent += frame.frame_ms;
            has_room && self.shown_frame().is_some_and(|newest| names(newest).eq(names(frame)))
        })
    }

    fn mean(&self, part: impl Fn(&FrameSample) -> Option<f32>) -> Option<f32> {
        Percentiles::of(self.recent_frames().filter_map(part)).map(|percentiles| percentiles.mean)
    }

    /// `has_room` says that no menu covers the second panel's place.
    pub fn draw(&mut self, pen: &UiPen, graphics: &GraphicsSettings, has_room: bool) {
        self.draw_passes(pen, graphics);
        if has_room && pen.screen.width() > passes::WIDTH + resources::WIDTH + 3.0 * MARGIN {
            self.draw_resources(pen);
        }
        if let Some(edit) = self.shader_edit.as_mut().filter(|_| has_room) {
            edit.draw(pen);
        }
    }

    pub fn draw_inspector(&mut self, pen: &UiPen, has_mouse: bool) {
        self.inspector.draw(pen, &mut self.recorder, has_mouse);
    }

    /// Draws what must show even while the panels are hidden: the capture indicator and the debug
    /// view's legend.
    pub fn draw_notices(&self, pen: &UiPen) {
        let bottom = pen.screen.center_bottom() - vec2(0.0, MARGIN);
        if let Some(frames) = self.captured_frames {
            let text = pen.format("hud.capturing", &[("frames", &frames)]);
            let at = pen.screen.center_top() + vec2(0.0, 64.0);
            let label = pen.label(at, Align2::CENTER_TOP, &format!("     {text}"));
            pen.painter.circle_filled(label.left_center() + vec2(PADDING + 4.0, 0.0), 5.0, ALARM);
        }
        let labels: &[&str] = match self.view {
            ProfilerDebugImage::World(DebugView::Normal) => return,
            ProfilerDebugImage::World(DebugView::Overdraw) => &["1", "2", "3", "4", "5+"],
            ProfilerDebugImage::World(DebugView::Cascades) => &["0", "1", "2", "3", "focus"],
            ProfilerDebugImage::World(DebugView::Levels) => &["0", "1", "2", "3", "4+"],
            ProfilerDebugImage::Pass(_) => &[],
        };
        let title = pen.label(
            bottom - vec2(0.0, 22.0),
            Align2::CENTER_BOTTOM,
            &format!("view {}", self.view.name()),
        );
        for (index, (label, [red, green, blue])) in labels.iter().zip(DebugView::COLORS).enumerate()
        {
            let center = title.center_bottom() + vec2(46.0 * (index as f32 - 2.0), 13.0);
            pen.painter.rect_filled(
                Rect::from_center_size(center, vec2(44.0, 18.0)),
                3,
                Color32::from_rgb(red, green, blue),
            );
            pen.text(center, Align2::CENTER_CENTER, label, mono_font(FONT_SIZE), TEXT);
        }
    }
}

impl ProfilerDebugImage {
    fn name(&self) -> String {
        match self {
            Self::World(view) => view.to_string(),
            Self::Pass(name) => name.clone(),
        }
    }
}

/// A panel that grows downward as lines are written on it.
struct ProfilerPanel<'a> {
    pen: &'a UiPen<'a>,
    background: egui::layers::ShapeIdx,
    corner: Pos2,
    /// The next row starts here.
    cursor: Pos2,
    width: f32,
}

impl<'a> ProfilerPanel<'a> {
    fn new(pen: &'a UiPen, corner: Pos2, width: f32) -> Self {
        let background = pen.painter.add(egui::Shape::Noop);
        Self {
            pen,
            background,
            corner,
            cursor: corner + Vec2::splat(PADDING),
            width: width - 2.0 * PADDING,
        }
    }

    /// Reserves `height` points, and returns their rectangle.
    fn allocate(&mut self, height: f32) -> Rect {
        let rect = Rect::from_min_size(self.cursor, vec2(self.width, height));
        self.cursor.y += height;
        rect
    }

    /// Draws a name, and cells whose right edges are `column` points apart.
    fn row(&mut self, name: &str, cells: &[String], column: f32, color: Color32) {
        let rect = self.allocate(ROW_HEIGHT);
        self.pen.plain_text(rect.min, Align2::LEFT_TOP, name, mono_font(FONT_SIZE), color);
        for (index, cell) in cells.iter().rev().enumerate() {
            let at = rect.right_top() - vec2(column * index as f32, 0.0);
            self.pen.plain_text(at, Align2::RIGHT_TOP, cell, mono_font(FONT_SIZE), color);
        }
    }

    /// Draws a bar behind the next row.
    fn bar(&self, share: f32, color: Color32) {
        let size = vec2((self.width + 6.0) * share.clamp(0.0, 1.0), ROW_HEIGHT - 1.0);
        let rect = Rect::from_min_size(self.cursor - vec2(3.0, 1.0), size);
        self.pen.painter.rect_filled(rect, 2, color.gamma_multiply(0.3));
    }

    fn finish(self) {
        let rect = Rect::from_min_max(
            self.corner,
            self.cursor + vec2(self.width + PADDING, PADDING - 3.0),
        );
        self.pen
            .painter
            .set(self.background, egui::Shape::rect_filled(rect, 6, super::theme::PANEL));
    }
}

/// Formats a count with about three significant figures.
fn format_count(number: u64) -> String {
    match number as f32 {
        ..1e3 => number.to_string(),
        value @ ..99_950.0 => format!("{:.1}k", value / 1e3),
        value @ ..999_500.0 => format!("{:.0}k", value / 1e3),
        value => format!("{:.2}M", value / 1e6),
    }
}
