//! The character preview: the player as others see them, turning on the spot.

use egui::{Color32, Rect, vec2};
use glam::{Quat, Vec2, Vec3};

use super::size_in_pixels;
use crate::base::{Srgb, ViewAngles};
use crate::render::{MeshInstance, ThumbnailCamera};
use crate::scene::{FrameContext, PosedPlayer};
use crate::sim::{Gait, PlayerAnimator, PlayerFigure, Stance};
use crate::ui::theme::{FULL_UV, SHADOW, UiPen};

/// The image spans this many metres, across and from the feet up.
const SPAN: Vec2 = Vec2::new(1.25, 2.3);
const FLOOR: f32 = 0.08;
const SECONDS_PER_TURN: f64 = 16.0;
/// The turn slows by this share while the character faces the viewer.
const FRONT_SLOWDOWN: f32 = 0.75;

#[derive(Default)]
pub struct CharacterPreview {
    /// The interface's time when the preview came into view.
    shown_at: f64,
    /// The interface's time when the preview was last drawn.
    drawn_at: Option<f64>,
    /// This is scratch memory.
    instances: Vec<MeshInstance>,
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
        seat: None,
        is_gunner: false,
        vehicle_rotation: Quat::IDENTITY,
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
        let animator = PlayerAnimator::on_level_ground(&figure);
        let posed = PosedPlayer::new(
            figure,
            &animator,
            context.client.pose_context(&figure, context.blend),
        );
        let scale = (rect.width() / SPAN.x).min(rect.height() / SPAN.y);
        let center = Vec2::Y * (SPAN.y / 2.0 - FLOOR);
        let to_screen = |at: Vec3| rect.center() + vec2(at.x - center.x, center.y - at.y) * scale;
        pen.painter.add(egui::Shape::ellipse_filled(
            to_screen(Vec3::ZERO),
            vec2(0.42, 0.06) * scale,
            SHADOW,
        ));
        if let Some(painter) = pen.thumbnails {
            let density = pen.painter.pixels_per_point();
            let size = size_in_pixels(rect.size(), density);
            let camera = ThumbnailCamera {
                size,
                center,
                pixels_per_metre: scale * density,
                is_animated: true,
            };
            let body = posed.dressed(&costume, painter.catalog);
            self.instances.clear();
            body.add_instances(Vec3::ONE, 0.0, &mut self.instances);
            posed.add_held_item(&costume, painter.catalog, Vec3::ONE, &mut self.instances);
            let texture = painter.add(camera, self.instances.iter().copied(), Some(body.pose()));
            pen.painter.image(texture, rect, FULL_UV, Color32::WHITE);
        }
        for particle in costume.emitters(&posed).flat_map(|emitter| emitter.particles(seconds, 1.0))
        {
            let Srgb([red, green, blue]) = Srgb::from_linear(particle.color);
            for (radius, opacity) in [(0.022, 0.2), (0.009, 1.0)] {
                let color =
                    Color32::from_rgb(red, green, blue).gamma_multiply(opacity * particle.strength);
                pen.painter.circle_filled(to_screen(particle.position), radius * scale, color);
            }
        }
    }
}
