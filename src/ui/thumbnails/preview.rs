//! The player as others see them, turning on the spot.

use egui::{Color32, Rect, TextureHandle, TextureOptions, pos2, vec2};
use glam::{Affine3A, Vec2, Vec3};

use super::rasterizer::IconRasterizer;
use crate::base::{Srgb, ViewAngles};
use crate::scene::FrameContext;
use crate::sim::{Gait, PlayerFigure, Stance};
use crate::ui::theme::{SHADOW, UiPen};

/// The metres that the picture spans, across and from the feet up.
const SPAN: Vec2 = Vec2::new(1.25, 2.3);
const FLOOR: f32 = 0.08;
/// In pixels. A larger picture is stretched, so that its cost has a bound.
const MAX_HEIGHT: f32 = 720.0;
const SECONDS_PER_TURN: f64 = 16.0;
/// It lingers on the front by this share.
const FRONT_SLOWDOWN: f32 = 0.75;

#[derive(Default)]
pub struct CharacterPreview {
    texture: Option<TextureHandle>,
    /// When it came into view, and when it was last drawn.
    shown: Option<[f64; 2]>,
}

fn standing_figure(context: &FrameContext, yaw: f32) -> PlayerFigure {
    PlayerFigure {
        position: Vec3::ZERO,
        look: ViewAngles { yaw, pitch: 100.0 },
        stance: Stance::Stand,
        eye_height: Stance::Stand.eye_height(),
        gait: Gait::default(),
        lean: 0.0,
        aim_alpha: 0.0,
        lowered: 0.0,
        fallen: 0.0,
        ..PlayerFigure::of(context.client.pawn())
    }
}

impl CharacterPreview {
    /// It goes by the interface's clock, and so turns while the game is paused.
    fn seconds_shown(&mut self, pen: &UiPen) -> f64 {
        let now = pen.painter.ctx().input(|input| input.time);
        let since = self.shown.filter(|[_, last]| now - last < 1.0).map_or(now, |[since, _]| since);
        self.shown = Some([since, now]);
        now - since
    }

    pub fn draw(&mut self, pen: &UiPen, context: &FrameContext, rect: Rect) {
        let seconds = self.seconds_shown(pen);
        let angle = (seconds / SECONDS_PER_TURN).fract() as f32 * std::f32::consts::TAU;
        let figure =
            standing_figure(context, 160.0 + (angle - FRONT_SLOWDOWN * angle.sin()).to_degrees());
        let costume = context.costume(context.client.id());
        let skeleton = figure.pose().skeleton();
        let mut sketch = IconRasterizer::default();
        for (layer, model) in costume
            .layers()
            .iter()
            .filter_map(|it| Some((it, costume.content.models.get(it.model)?)))
        {
            let bone = |joint: Option<&str>| {
                joint
                    .and_then(|it| it.parse().ok())
                    .map_or(Affine3A::IDENTITY, |it| skeleton.bone_transform(it))
            };
            sketch.add_model(model, layer.tint, |joint| Some(figure.transform() * bone(joint)));
        }
        if let Some((item, place)) = costume.held_item(&figure, &skeleton) {
            sketch.add_item(costume.content, costume.model_of(item), figure.attachments, place);
        }
        let scale = (rect.width() / SPAN.x).min(rect.height() / SPAN.y);
        let center = Vec2::Y * (SPAN.y / 2.0 - FLOOR);
        let locate = |at: Vec3| rect.center() + vec2(at.x - center.x, center.y - at.y) * scale;
        pen.painter.add(egui::Shape::ellipse_filled(
            locate(Vec3::ZERO),
            vec2(0.42, 0.06) * scale,
            SHADOW,
        ));
        self.draw_image(pen, &sketch, rect, center, scale);
        for mote in
            costume.emitters(&figure, &skeleton).flat_map(|aura| aura.particles(seconds, 1.0))
        {
            let Srgb([red, green, blue]) = Srgb::from_linear(mote.color);
            for (radius, opacity) in [(0.022, 0.2), (0.009, 1.0)] {
                let color =
                    Color32::from_rgb(red, green, blue).gamma_multiply(opacity * mote.strength);
                pen.painter.circle_filled(locate(mote.position), radius * scale, color);
            }
        }
    }

    fn draw_image(
        &mut self,
        pen: &UiPen,
        sketch: &IconRasterizer,
        rect: Rect,
        center: Vec2,
        scale: f32,
    ) {
        let density = pen.painter.pixels_per_point().min(MAX_HEIGHT / rect.height());
        let size = <[f32; 2]>::from(rect.size() * density).map(|it| (it.round() as usize).max(1));
        let image = sketch.render(size, center, scale * density);
        let blank = || {
            pen.painter.ctx().load_texture(
                "preview",
                egui::ColorImage::filled([1, 1], Color32::BLACK),
                TextureOptions::LINEAR,
            )
        };
        let texture = self.texture.get_or_insert_with(blank);
        texture.set(image, TextureOptions::LINEAR);
        pen.painter.image(
            texture.id(),
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
}
