//! What the last edit of a shader did: a pass's output before and after, and the changed passes' times.

use egui::{Align2, Rect, vec2};

use super::snapshot_image::{SnapshotImage, fit};
use super::{FONT_SIZE, ProfilerPanel, ROW_HEIGHT};
use crate::profile::{FlightRecorder, FrameSample, Percentiles, TextureSnapshot};
use crate::ui::theme::{ACCENT, FULL_UV, MARGIN, MUTED, PADDING, PANEL, TEXT, UiPen, mono_font};

const PICTURE_SIZE: egui::Vec2 = vec2(220.0, 124.0);
const GAP: f32 = 8.0;
const COLUMN_WIDTH: f32 = 72.0;
/// Each time is a median over up to this many frames.
const TIMED_FRAMES: usize = 60;
const MAX_LISTED_PASSES: usize = 4;

pub struct ShaderEdit {
    passes: Vec<EditedPass>,
    pictures: Option<[(TextureSnapshot, SnapshotImage); 2]>,
}

struct EditedPass {
    name: &'static str,
    before_ms: Option<f32>,
    after_ms: Vec<f32>,
}

impl ShaderEdit {
    pub fn new(
        changed: &[&'static str],
        pictures: Option<[TextureSnapshot; 2]>,
        recorder: &FlightRecorder,
    ) -> Self {
        let edited = |&name: &&'static str| {
            let recent = recorder.frames().iter().rev().take(TIMED_FRAMES);
            let before_ms = median(recent.filter_map(|frame| frame.pass(name)?.gpu_ms));
            EditedPass { name, before_ms, after_ms: Vec::new() }
        };
        let mut passes: Vec<EditedPass> = changed.iter().map(edited).collect();
        passes.sort_by(|a, b| b.before_ms.unwrap_or(0.0).total_cmp(&a.before_ms.unwrap_or(0.0)));
        let pictures = pictures.map(|pair| pair.map(|it| (it, SnapshotImage::default())));
        Self { passes, pictures }
    }

    /// A few frames from before the edit may still arrive, but the median soon outvotes them.
    pub fn record(&mut self, sample: &FrameSample) {
        for pass in self.passes.iter_mut().filter(|pass| pass.after_ms.len() < TIMED_FRAMES) {
            pass.after_ms.extend(sample.pass(pass.name).and_then(|timed| timed.gpu_ms));
        }
    }

    pub fn draw(&mut self, pen: &UiPen) {
        let rows = 1 + self.passes.len().min(MAX_LISTED_PASSES);
        let pictures_height = if self.pictures.is_some() { PICTURE_SIZE.y + GAP } else { 0.0 };
        let height = rows as f32 * ROW_HEIGHT + pictures_height + 2.0 * PADDING;
        let corner = pen.screen.left_bottom() + vec2(MARGIN, -MARGIN - height);
        let width = 2.0 * (PICTURE_SIZE.x + PADDING) + GAP;
        // The vitals lie behind the panel.
        pen.painter.rect_filled(
            Rect::from_min_size(corner, vec2(width, height + 6.0)),
            6,
            PANEL.to_opaque(),
        );
        let mut panel = ProfilerPanel::new(pen, corner, width);
        if let Some(pictures) = &mut self.pictures {
            let mut room = Rect::from_min_size(panel.allocate(pictures_height).min, PICTURE_SIZE);
            let mapping = pictures[0].0.default_mapping();
            for ((snapshot, image), when) in pictures.iter_mut().zip(["before", "after"]) {
                image.draw(pen, fit(snapshot, room), snapshot, FULL_UV, mapping);
                let label = format!("{}, {when}", snapshot.pass);
                pen.text(
                    room.min + vec2(4.0, 2.0),
                    Align2::LEFT_TOP,
                    &label,
                    mono_font(FONT_SIZE),
                    TEXT,
                );
                room = room.translate(vec2(PICTURE_SIZE.x + GAP, 0.0));
            }
        }
        let title = format!("shader edit: {} changed", self.passes.len());
        panel.row(
            &title,
            &["before ms", "after ms", "change"].map(String::from),
            COLUMN_WIDTH,
            MUTED,
        );
        for pass in self.passes.iter().take(MAX_LISTED_PASSES) {
            let (before, after) = (pass.before_ms, median(pass.after_ms.iter().copied()));
            let change =
                before.zip(after).map(|(old, new)| format!("{:+.0}%", 100.0 * (new / old - 1.0)));
            let [before, after] = [before, after].map(|ms| ms.map(|ms| format!("{ms:.2}")));
            let cells =
                [before, after, change].map(|cell| cell.unwrap_or_else(|| "n/a".to_owned()));
            let is_pictured = self.pictures.as_ref().is_some_and(|it| it[0].0.pass == pass.name);
            panel.row(pass.name, &cells, COLUMN_WIDTH, if is_pictured { ACCENT } else { TEXT });
        }
        panel.finish();
    }
}

fn median(times: impl Iterator<Item = f32>) -> Option<f32> {
    Percentiles::of(times).map(|times| times.p50)
}
