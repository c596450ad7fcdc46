//! The interface's theme: its colours, and a pen that draws text, panels and keys.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use egui::epaint::TextShape;
use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rangef, Rect, Stroke, Vec2, vec2};
use glam::Vec3;

use super::localizer::Localizer;
use crate::base::{ShortText, short_text};
use crate::camera::{CameraView, lens_radius};
use crate::settings::BindableAction;

pub const TEXT: Color32 = Color32::from_rgb(240, 236, 224);
pub const MUTED: Color32 = Color32::from_rgb(170, 176, 172);
/// The accent marks whatever can be used, here as in the world.
pub const ACCENT: Color32 = Color32::from_rgb(240, 146, 58);
pub const GOOD: Color32 = Color32::from_rgb(150, 196, 116);
pub const COOL: Color32 = Color32::from_rgb(118, 172, 214);
pub const ALARM: Color32 = Color32::from_rgb(232, 92, 72);
/// The players' own pins have this colour, on the map and on the compass.
pub const PIN: Color32 = Color32::from_rgb(226, 150, 232);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(13, 16, 19, 205);
/// A menu has more to read than the HUD, so its panel is more opaque.
pub const MENU_PANEL: Color32 = Color32::from_rgba_premultiplied(15, 19, 23, 240);
pub const SHADOW: Color32 = Color32::from_black_alpha(150);

/// The space between a panel and the screen's edge, in points.
pub const MARGIN: f32 = 16.0;
/// The space between a panel's edge and its contents, in points.
pub const PADDING: f32 = 12.0;

/// The UV rectangle that covers a whole texture.
pub const FULL_UV: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

/// Draws themed, localized widgets with egui's painter, within one part of the screen.
#[derive(Clone)]
pub struct UiPen<'a> {
    pub localizer: Localizer<'a>,
    pub painter: Painter,
    pub screen: Rect,
    /// Only a frame that has a scene can show icons.
    pub thumbnails: Option<&'a super::ThumbnailPainter<'a>>,
}

pub fn text_font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn mono_font(size: f32) -> FontId {
    FontId::monospace(size)
}

fn key_cap_size(name: &Galley) -> Vec2 {
    vec2((name.size().x + 10.0).max(18.0), 17.0)
}

impl<'a> UiPen<'a> {
    pub fn new(egui_context: &egui::Context, localizer: Localizer<'a>) -> Self {
        Self {
            localizer,
            painter: egui_context.layer_painter(egui::LayerId::background()),
            screen: egui_context.viewport_rect(),
            thumbnails: None,
        }
    }

    /// Returns a pen that is clipped to `screen`, such as one player's viewport.
    #[must_use]
    pub fn within(&self, screen: Rect) -> Self {
        Self { painter: self.painter.with_clip_rect(screen), screen, ..*self }
    }

    /// egui takes a copy of the text, and finds its layout in a cache.
    pub fn layout(&self, text: &str, font: FontId, color: Color32) -> Arc<Galley> {
        self.painter.layout_no_wrap(text.to_owned(), font, color)
    }

    pub fn text_width(&self, text: &str, font: FontId) -> f32 {
        self.layout(text, font, TEXT).size().x
    }

    /// Returns `None` once it has faded out, so that nothing is laid out unseen.
    pub fn faded_if_visible(&self, opacity: f32) -> Option<Self> {
        (opacity > 0.0).then(|| self.faded(opacity))
    }

    #[must_use]
    pub fn faded(&self, opacity: f32) -> Self {
        let mut pen = self.clone();
        pen.painter.multiply_opacity(opacity.clamp(0.0, 1.0));
        pen
    }

    pub fn translate<'k>(&self, key: &'k str) -> &'k str
    where
        'a: 'k,
    {
        self.localizer.language.text(key)
    }

    /// Translates `key`, and fills in its placeholders.
    pub fn format(&self, key: &str, fields: &[(&str, &dyn Display)]) -> ShortText {
        short_text!("{}", self.localizer.language.fill(key, fields))
    }

    /// Projects a direction from the camera onto the screen. Returns `None` if it points behind.
    pub fn project(&self, direction: Vec3, view: &CameraView) -> Option<Pos2> {
        let point = view.viewpoint.project(direction, view.optics.view_zoom)?;
        Some(self.screen.center() + vec2(point.x, -point.y) * self.screen.height() / 2.0)
    }

    /// Projects as `project` does, but through a raised scope. What lies outside its field is pinned to its rim.
    pub fn project_through_sight(&self, direction: Vec3, view: &CameraView) -> Option<Pos2> {
        if view.optics.scope.is_none() {
            return self.project(direction, view);
        }
        let point = view.viewpoint.project(direction, view.optics.sight_zoom)?;
        let point = (point * self.screen.height() / 2.0).clamp_length_max(self.pointer_rim());
        Some(self.screen.center() + vec2(point.x, -point.y))
    }

    /// What lies outside a scope's picture is shown this many points from its middle.
    fn pointer_rim(&self) -> f32 {
        0.9 * lens_radius(<[f32; 2]>::from(self.screen.size()).into())
    }

    /// Draws a small arrowhead that points down from `lift` points above `at`, and returns its tip.
    /// On a scope's rim it points outward.
    pub fn pointer(&self, at: Pos2, lift: f32, view: &CameraView, color: Color32) -> Pos2 {
        let outward = at - self.screen.center();
        let is_outside = view.optics.scope.is_some() && outward.length() > self.pointer_rim() - 0.5;
        let direction = if is_outside { outward.normalized() } else { egui::Vec2::DOWN };
        let tip = at - direction * lift;
        let (base, across) = (tip - direction * 10.0, direction.rot90() * 6.0);
        let corners = vec![tip, base - across, base + across];
        self.painter.add(egui::Shape::convex_polygon(corners, color, Stroke::new(1.0, SHADOW)));
        tip
    }

    /// Draws text with no shadow, for use on a panel.
    pub fn plain_text(&self, at: Pos2, anchor: Align2, text: &str, font: FontId, color: Color32) {
        self.painter.text(at, anchor, text, font, color);
    }

    /// Draws text that wraps at `width`.
    pub fn paragraph(&self, corner: Pos2, width: f32, text: &str, size: f32, color: Color32) {
        self.painter.galley(
            corner,
            self.painter.layout(text.to_owned(), text_font(size), color, width),
            color,
        );
    }

    /// Draws a faint line between two parts of a panel.
    pub fn separator(&self, x: impl Into<Rangef>, y: f32) {
        self.painter.hline(x, y, Stroke::new(1.0, MUTED.gamma_multiply(0.25)));
    }

    /// Draws text with a shadow, so that it reads against snow or night.
    pub fn text(&self, at: Pos2, anchor: Align2, text: &str, font: FontId, color: Color32) -> Rect {
        self.shadowed(at, anchor, self.layout(text, font, color))
    }

    /// Does what `text` does, for text that is already laid out.
    pub fn shadowed(&self, at: Pos2, anchor: Align2, galley: Arc<Galley>) -> Rect {
        let rect = anchor.anchor_size(at, galley.size());
        let shadow = TextShape::new(rect.min + Vec2::splat(1.0), galley.clone(), SHADOW);
        self.paint_text(shadow.with_override_text_color(SHADOW));
        self.paint_text(TextShape::new(rect.min, galley, TEXT));
        rect
    }

    /// A painter would fade the text by copying its mesh, so the tessellator is asked to instead.
    fn paint_text(&self, text: TextShape) {
        let mut opaque = self.painter.clone();
        opaque.set_opacity(1.0);
        opaque.add(text.with_opacity_factor(self.painter.opacity()));
    }

    /// Draws a line with a dark edge, so that it shows against any background.
    pub fn line(&self, ends: [Pos2; 2], width: f32, color: Color32) {
        self.painter.line_segment(ends, Stroke::new(width + 1.6, SHADOW));
        self.painter.line_segment(ends, Stroke::new(width, color));
    }

    /// `degrees` run clockwise from the top.
    pub fn arc(&self, center: Pos2, radius: f32, degrees: Range<f32>, width: f32, color: Color32) {
        const SEGMENTS: u8 = 32;
        let point = |segment: u8| {
            let angle =
                egui::lerp(degrees.start..=degrees.end, f32::from(segment) / f32::from(SEGMENTS));
            center + Vec2::angled((angle - 90.0).to_radians()) * radius
        };
        for stroke in [Stroke::new(width + 1.6, SHADOW), Stroke::new(width, color)] {
            self.painter.line((0..=SEGMENTS).map(point).collect(), stroke);
        }
    }

    /// Lets the system's input method type at `caret` during this frame, and show its choices
    /// beside it.
    pub fn enable_ime(&self, caret: Rect, purpose: egui::IMEPurpose) {
        let ime = egui::output::IMEOutput {
            purpose,
            rect: caret,
            cursor_rect: caret,
            should_interrupt_composition: false,
        };
        self.painter.ctx().output_mut(|output| output.ime = Some(ime));
    }

    pub fn panel(&self, rect: Rect) {
        self.painter.rect_filled(rect, 6, PANEL);
    }

    /// Draws a line of text on a panel of its own.
    pub fn label(&self, at: Pos2, anchor: Align2, text: &str) -> Rect {
        let galley = self.layout(text, text_font(14.0), TEXT);
        let rect = anchor.anchor_size(at, galley.size() + vec2(2.0 * PADDING, PADDING));
        self.panel(rect);
        self.shadowed(rect.center(), Align2::CENTER_CENTER, galley);
        rect
    }

    /// Draws a key's name on a key cap.
    pub fn key_cap(&self, at: Pos2, anchor: Align2, name: &str) -> Rect {
        self.draw_key_cap(at, anchor, self.layout(name, mono_font(11.0), ACCENT))
    }

    fn draw_key_cap(&self, at: Pos2, anchor: Align2, galley: Arc<Galley>) -> Rect {
        let rect = anchor.anchor_size(at, key_cap_size(&galley));
        self.painter.rect(
            rect,
            3,
            PANEL,
            Stroke::new(1.0, ACCENT.gamma_multiply(0.55)),
            egui::StrokeKind::Inside,
        );
        self.paint_text(TextShape::new(rect.center() - galley.size() / 2.0, galley, ACCENT));
        rect
    }

    /// Draws a row of hints, each a key's name and a language key.
    pub fn key_hints(
        &self,
        mut at: Pos2,
        hints: impl Iterator<Item = (ShortText, &'static str)>,
        size: f32,
    ) {
        for (key, text_key) in hints {
            let start = self.key_cap(at, Align2::LEFT_CENTER, &key).right_center() + vec2(6.0, 0.0);
            let text = self.text(
                start,
                Align2::LEFT_CENTER,
                self.translate(text_key),
                text_font(size),
                MUTED,
            );
            at.x = text.right() + 18.0;
        }
    }

    /// Draws the key that is bound to `action`, and what it does, on a panel.
    pub fn prompt(&self, at: Pos2, anchor: Align2, action: BindableAction, text: &str) {
        let key = self.localizer.binding_name(action).unwrap_or_else(ShortText::new);
        let key = self.layout(&key, mono_font(11.0), ACCENT);
        let text = self.layout(text, text_font(15.0), TEXT);
        let contents = key_cap_size(&key).x + 8.0 + text.size().x;
        let rect = anchor.anchor_size(at, vec2(contents + 2.0 * PADDING, 31.0));
        self.panel(rect);
        let cap =
            self.draw_key_cap(rect.left_center() + vec2(PADDING, 0.0), Align2::LEFT_CENTER, key);
        self.shadowed(cap.right_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, text);
    }

    /// Draws a bar that is `share` full.
    pub fn gauge(&self, rect: Rect, share: f32, color: Color32) {
        self.painter.rect_filled(rect.expand(1.0), 2, SHADOW);
        self.painter.rect_filled(
            rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0)),
            1,
            color,
        );
    }
}
