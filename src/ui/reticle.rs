//! Reticles are drawn as lines at the screen's own resolution, so they are sharp at any lens
//! quality.

use egui::{Color32, Pos2, Stroke, Vec2, vec2};

use super::theme::UiPen;
use crate::base::smoothstep;
use crate::camera::lens_radius;
use crate::content::ReticleStyle;
use crate::scene::FrameContext;

const ETCHED: Color32 = Color32::from_rgba_premultiplied(6, 7, 8, 235);
const LIT: Color32 = Color32::from_rgb(255, 84, 52);
const LIT_AMBER: Color32 = Color32::from_rgb(255, 196, 96);
const ARMS: [Vec2; 4] = [Vec2::LEFT, Vec2::RIGHT, Vec2::DOWN, Vec2::UP];
/// Mil dots are this many milliradians apart.
const DOT_SPACING: f32 = 10.0;

/// Draws in units of the lens's radius, from the centre of the screen.
struct ReticlePainter<'a> {
    pen: UiPen<'a>,
    radius: f32,
}

pub fn draw(pen: &UiPen, context: &FrameContext) {
    if !context.camera.is_first_person {
        return;
    }
    let Some(sight) = context.client.pawn().sight(&context.client.content) else { return };
    let viewpoint = context.camera.viewpoint;
    let optics = context.camera.optics;
    let radius = lens_radius(<[f32; 2]>::from(pen.screen.size()).into());
    let painter =
        ReticlePainter { pen: pen.faded(smoothstep(0.75, 1.0, optics.aim_alpha)), radius };
    let milliradian =
        pen.screen.height() / 2.0 / viewpoint.half_tangent(optics.sight_zoom) / 1000.0 / radius;
    match sight.reticle {
        ReticleStyle::Dot => painter.lit_dot(2.2),
        ReticleStyle::Duplex => {
            painter.crosshair(0.3);
            painter.lit_dot(1.3);
        }
        ReticleStyle::MilDot => painter.mil_dots(milliradian * DOT_SPACING),
        ReticleStyle::Chevron => painter.chevron(),
        ReticleStyle::Box => painter.brackets(),
    }
}

impl ReticlePainter<'_> {
    fn to_screen(&self, point: Vec2) -> Pos2 {
        self.pen.screen.center() + point * self.radius
    }

    fn line(&self, from: Vec2, to: Vec2, width: f32, color: Color32) {
        self.pen
            .painter
            .line_segment([self.to_screen(from), self.to_screen(to)], Stroke::new(width, color));
    }

    fn lit_dot(&self, size: f32) {
        self.pen.painter.circle_filled(
            self.to_screen(Vec2::ZERO),
            size * 2.0,
            LIT.gamma_multiply(0.2),
        );
        self.pen.painter.circle_filled(self.to_screen(Vec2::ZERO), size, LIT);
    }

    /// Draws fine hairs that thicken into posts from `posts` outward, and leave the very centre
    /// clear.
    fn crosshair(&self, posts: f32) {
        for arm in ARMS {
            self.line(arm * 0.018, arm * posts, 1.0, ETCHED);
            self.line(arm * posts, arm, 3.6, ETCHED);
        }
    }

    fn mil_dots(&self, spacing: f32) {
        const POSTS: f32 = 0.58;
        self.crosshair(POSTS);
        let distances = (1..=16u8)
            .map(|index| f32::from(index) * spacing)
            .filter(|distance| *distance < POSTS - 0.02);
        for (distance, arm) in distances.flat_map(|distance| ARMS.map(|arm| (distance, arm))) {
            self.pen.painter.circle_filled(self.to_screen(arm * distance), 2.0, ETCHED);
        }
        self.lit_dot(1.0);
    }

    /// The tip is the point of impact.
    fn chevron(&self) {
        for side in [-1.0, 1.0] {
            self.line(Vec2::ZERO, vec2(0.04 * side, 0.055), 1.8, LIT_AMBER);
            self.line(vec2(0.14 * side, 0.0), vec2(0.55 * side, 0.0), 1.2, ETCHED);
            self.line(vec2(0.55 * side, 0.0), vec2(side, 0.0), 3.6, ETCHED);
        }
        self.line(vec2(0.0, 0.1), Vec2::DOWN, 1.2, ETCHED);
        for (down, half) in [(0.18, 0.06), (0.3, 0.045), (0.42, 0.03)] {
            self.line(vec2(-half, down), vec2(half, down), 1.2, ETCHED);
        }
    }

    fn brackets(&self) {
        for arm in ARMS {
            self.line(arm * 0.035, arm * 0.11, 1.4, LIT);
            self.line(arm * 0.5, arm * 0.8, 1.2, LIT.gamma_multiply(0.6));
            let corner = (arm + arm.rot90()) * 0.24;
            self.line(corner, corner - arm * 0.06, 1.2, LIT);
            self.line(corner, corner - arm.rot90() * 0.06, 1.2, LIT);
        }
        self.lit_dot(1.0);
    }
}
