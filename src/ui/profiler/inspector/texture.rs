//! Shows one texture, with a choice of channel and range, a zoom, and the value under the pointer.

use egui::{Align2, Rect, Vec2, vec2};

use super::widgets::{BUTTON_HEIGHT, InspectorPen};
use crate::profile::{TexelEncoding, TexelMapping, TextureSnapshot};
use crate::ui::profiler::ROW_HEIGHT;
use crate::ui::profiler::snapshot_image::{SnapshotImage, fit, texel_at};
use crate::ui::theme::{FULL_UV, MUTED, TEXT};

const CHANNEL_NAMES: [&str; 4] = ["r", "g", "b", "a"];
/// Scrolling by this many points doubles the zoom.
const POINTS_PER_DOUBLING: f32 = 80.0;
/// At most, the view is zoomed until it is this many texels high.
const MIN_VISIBLE_TEXELS: f32 = 8.0;
const SLIDER_LABEL_WIDTH: f32 = 130.0;

pub struct TextureViewer {
    pass: String,
    snapshot: TextureSnapshot,
    mapping: TexelMapping,
    /// The sliders run over these values.
    limits: [f64; 2],
    /// The part of the texture that is in view, in UVs.
    region: Rect,
    image: SnapshotImage,
}

impl TextureViewer {
    pub fn new(pass: &str, snapshot: TextureSnapshot) -> Self {
        let mapping = snapshot.default_mapping();
        let image = SnapshotImage::default();
        let (pass, limits) = (pass.to_owned(), mapping.range);
        let mut viewer = Self { pass, snapshot, mapping, limits, region: FULL_UV, image };
        viewer.set_range(mapping.range);
        viewer
    }

    pub fn cell(&self) -> [&str; 2] {
        [&self.pass, &self.snapshot.resource]
    }

    /// The sliders reach over both `range` and all of the channel's values.
    fn set_range(&mut self, range: [f64; 2]) {
        let [least, greatest] = self.snapshot.value_range(self.mapping.channel);
        self.limits = [least.min(range[0]), greatest.max(range[1])];
        self.mapping.range = range;
    }

    pub fn draw(&mut self, pen: &InspectorPen, mut room: Rect) {
        let TextureSnapshot { resource, format, size: [width, height], .. } = &self.snapshot;
        let title = format!("{resource} after {}: {width}x{height}, {format}", self.pass);
        pen.text(room.min, Align2::LEFT_TOP, &title, TEXT);
        room.min.y += ROW_HEIGHT + 4.0;
        self.draw_buttons(pen, room.min);
        room.min.y += BUTTON_HEIGHT + 4.0;
        for (end, name) in ["black", "white"].into_iter().enumerate() {
            self.draw_slider(pen, room.with_max_y(room.top() + BUTTON_HEIGHT), end, name);
            room.min.y += BUTTON_HEIGHT;
        }
        room.min.y += 4.0;
        let rect = fit(&self.snapshot, room.with_max_y(room.bottom() - 3.0 * ROW_HEIGHT));
        self.zoom_and_pan(pen, rect);
        self.image.draw(pen.pen, rect, &self.snapshot, self.region, self.mapping);
        let below = rect.left_bottom() + vec2(0.0, 6.0);
        match pen.hover(rect) {
            Some(at) => pen.text(below, Align2::LEFT_TOP, &self.describe_texel(rect, at), TEXT),
            None => pen.text(
                below,
                Align2::LEFT_TOP,
                "point for a value · scroll to zoom · drag to pan",
                MUTED,
            ),
        }
    }

    fn draw_buttons(&mut self, pen: &InspectorPen, mut cursor: egui::Pos2) {
        let channels = self.snapshot.channels;
        let all = (channels > 1).then_some(("rgb", None));
        let single = (0..channels).map(|channel| (CHANNEL_NAMES[channel], Some(channel)));
        for (name, channel) in all.into_iter().chain(single) {
            if pen.button(&mut cursor, name, self.mapping.channel == channel) {
                self.mapping.channel = channel;
                self.set_range(self.mapping.range);
            }
        }
        cursor.x += 12.0;
        if pen.button(&mut cursor, "fit the range", false) {
            self.set_range(self.snapshot.value_range(self.mapping.channel));
        }
        if pen.button(&mut cursor, "0 to 1", false) {
            self.set_range([0.0, 1.0]);
        }
    }

    fn draw_slider(&mut self, pen: &InspectorPen, rect: Rect, end: usize, name: &str) {
        let [least, greatest] = self.limits;
        let value = self.mapping.range[end];
        pen.text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            &format!("{name} {}", self.format(value)),
            MUTED,
        );
        let share = (value - least) / (greatest - least).max(f64::MIN_POSITIVE);
        let track =
            rect.with_min_x(rect.left() + SLIDER_LABEL_WIDTH).with_max_x(rect.right() - 6.0);
        if let Some(share) = pen.slider(track, share as f32) {
            self.mapping.range[end] = least + (greatest - least) * f64::from(share);
        }
    }

    fn zoom_and_pan(&mut self, pen: &InspectorPen, rect: Rect) {
        let mut corner = self.region.min.to_vec2();
        let mut side = self.region.width();
        if let Some(at) = pen.hover(rect).filter(|_| pen.scroll != 0.0) {
            let least = (MIN_VISIBLE_TEXELS / self.snapshot.size[1] as f32).min(1.0);
            let zoomed = (side * (-pen.scroll / POINTS_PER_DOUBLING).exp2()).clamp(least, 1.0);
            corner += (at - rect.min) / rect.size() * (side - zoomed);
            side = zoomed;
        }
        if pen.drag(rect).is_some() {
            corner -= pen.motion / rect.size() * side;
        }
        let corner = corner.clamp(Vec2::ZERO, Vec2::splat((1.0 - side).max(0.0)));
        self.region = Rect::from_min_size(corner.to_pos2(), Vec2::splat(side));
    }

    fn describe_texel(&self, rect: Rect, at: egui::Pos2) -> String {
        let texel =
            texel_at(&self.snapshot, self.region.lerp_inside((at - rect.min) / rect.size()));
        let value = self.snapshot.value(texel).unwrap_or_default().to_array();
        let named = CHANNEL_NAMES.iter().zip(value).take(self.snapshot.channels);
        let values: Vec<String> =
            named.map(|(name, it)| format!("{name} {}", self.format(it))).collect();
        let [x, y] = texel.map(|side| side * self.snapshot.stride);
        format!("{x}, {y}\n{}", values.join("  "))
    }

    fn format(&self, value: f64) -> String {
        match self.snapshot.encoding {
            TexelEncoding::Integer => format!("{:#010x}", value as u32),
            TexelEncoding::Depth => format!("{value:.7}"),
            TexelEncoding::Display | TexelEncoding::Linear => format!("{value:.4}"),
        }
    }
}
