//! The character preview: the player as others see them, turning on the spot.

use egui::{Color32, Rect, TextureHandle, TextureOptions, vec2};
use glam::{Affine3A, Vec2, Vec3};

use super::rasterizer::IconRasterizer;
use crate::base::{Srgb, ViewAngles};
use crate::scene::FrameContext;
use crate::sim::{Gait, PlayerFigure, Stance};
use crate::ui::theme::{FULL_UV, SHADOW, UiPen};

/// The image spans this many metres, across and from the feet up.
const SPAN: Vec2 = Vec2::new(1.25, 2.3);
const FLOOR: f32 = 0.08;
/// An image taller than this many pixels is stretched instead, so that its cost is bounded.
const MAX_HEIGHT: f32 = 720.0;
const SECONDS_PER_TURN: f64 = 16.0;
/// The turn slows by this share while the character faces the viewer.
const FRONT_SLOWDOWN: f32 = 0.75;

#[derive(Default)]
pub struct CharacterPreview {
    texture: Option<TextureHandle>,
    /// The interface's time when the preview came into view.
    shown_at: f64,
    /// The interface's time when the preview was last drawn.
    drawn_at: Option<f64>,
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
    /// This uses the interface's clock, so that the character turns while the game is paused.
    fn seconds_shown(&mut self, pen: &UiPen) -> f64 {
        let now = pen.painter.ctx().input(|input| input.time);
        let is_continuing = self.drawn_at.is_some_and(|drawn_at| now - drawn_at < 1.0);
        if !is_continuing {
            self.shown_at = now;
        }
        self.drawn_at = Some(now);
        now - self.shown_at
    }

    pub fn draw(&mut self, pen: &UiPen, context: &FrameContext, rect: Rect) {
        let seconds = self.seconds_shown(pen);
        let angle = (seconds / SECONDS_PER_TURN).fract() as f32 * std::f32::consts::TAU;
        let figure =
            standing_figure(context, 160.0 + (angle - FRONT_SLOWDOWN * angle.sin()).to_degrees());
        let costume = context.costume(context.client.id());
        let skeleton = figure.pose().skeleton();
        let mut rasterizer = IconRasterizer::default();
        for layer in costume.layers() {
            let Some(model) = costume.content.models.get(layer.model) else { continue };
            let bone = |joint: Option<&str>| {
                joint
                    .and_then(|name| name.parse().ok())
                    .map_or(Affine3A::IDENTITY, |bone| skeleton.bone_transform(bone))
            };
            rasterizer.add_model(model, layer.tint, |joint| Some(figure.transform() * bone(joint)));
        }
        if let Some((item, transform)) = costume.held_item(&figure, &skeleton) {
            rasterizer.add_item(
                costume.content,
                costume.model_of(item),
                figure.attachments,
                transform,
            );
        }
        let scale = (rect.width() / SPAN.x).min(rect.height() / SPAN.y);
        let center = Vec2::Y * (SPAN.y / 2.0 - FLOOR);
        let to_screen = |at: Vec3| rect.center() + vec2(at.x - center.x, center.y - at.y) * scale;
        pen.painter.add(egui::Shape::ellipse_filled(
            to_screen(Vec3::ZERO),
            vec2(0.42, 0.06) * scale,
            SHADOW,
        ));
        self.draw_image(pen, &rasterizer, rect, center, scale);
        for particle in
            costume.emitters(&figure, &skeleton).flat_map(|emitter| emitter.particles(seconds, 1.0))
        {
            let Srgb([red, green, blue]) = Srgb::from_linear(particle.color);
            for (radius, opacity) in [(0.022, 0.2), (0.009, 1.0)] {
                let color =
                    Color32::from_rgb(red, green, blue).gamma_multiply(opacity * particle.strength);
                pen.painter.circle_filled(to_screen(particle.position), radius * scale, color);
            }
        }
    }

    fn draw_image(
        &mut self,
        pen: &UiPen,
        rasterizer: &IconRasterizer,
        rect: Rect,
        center: Vec2,
        scale: f32,
    ) {
        let density = pen.painter.pixels_per_point().min(MAX_HEIGHT / rect.height());
        let size =
            <[f32; 2]>::from(rect.size() * density).map(|side| (side.round() as usize).max(1));
        let image = rasterizer.render(size, center, scale * density);
        let blank = || {
            pen.painter.ctx().load_texture(
                "preview",
                egui::ColorImage::filled([1, 1], Color32::BLACK),
                TextureOptions::LINEAR,
            )
        };
        let texture = self.texture.get_or_insert_with(blank);
        texture.set(image, TextureOptions::LINEAR);
        pen.painter.image(texture.id(), rect, FULL_UV, Color32::WHITE);
    }
}
