//! Reticles are drawn as lines at the screen's own resolution, so they are sharp at any lens
//! quality. Their marks are true angles.

use egui::{Align2, Color32, Pos2, Stroke, vec2};
use glam::Vec2;

use super::theme::{TEXT, UiPen, mono_font};
use crate::base::{short_text, smoothstep};
use crate::camera::lens_radius;
use crate::content::{FocalPlane, ReticleArm, ReticleDef, ReticleScale};
use crate::scene::{FrameContext, darkness};

const ETCHED: Color32 = Color32::from_rgba_premultiplied(6, 7, 8, 235);
const LIT: Color32 = Color32::from_rgb(255, 84, 52);
/// Etched marks glow like this at night, dimly enough to see past.
const GLOWING: Color32 = Color32::from_rgba_premultiplied(168, 48, 30, 200);
/// A scale whose marks are fewer pixels apart than this would be a smear, and is left out.
const MIN_MARK_PIXELS: f32 = 2.8;
/// Numbers need this many points from one to the next.
const MIN_NUMBER_POINTS: f32 = 17.0;
const MIN_TICK_POINTS: f32 = 3.5;
/// The legend is this share of the way from the middle to the bottom of the lens.
const LEGEND_DROP: f32 = 0.66;
const LEGEND_PADDING: egui::Vec2 = vec2(5.0, 2.0);

struct ReticlePainter<'a> {
    pen: UiPen<'a>,
    /// The lens has this radius, and a milliradian this length, in points.
    radius: f32,
    milliradian: f32,
    etched: Color32,
}

pub fn draw(pen: &UiPen, context: &FrameContext) -> Option<()> {
    let client = context.client;
    let optics = context.camera.optics;
    let sight = client.pawn().sight(&client.content).filter(|_| context.camera.is_first_person)?;
    let reticle = client.content.reticles.get(&sight.reticle).filter(|_| !optics.is_sight_dead)?;
    let set_zoom = client.pawn().sight_zoom(&client.content);
    let is_true = sight.focal_plane == FocalPlane::First || set_zoom == sight.zoom;
    let zoom = if is_true { optics.sight_zoom } else { sight.zoom };
    let glow = smoothstep(0.3, 0.7, darkness(client.time()));
    let painter = ReticlePainter {
        pen: pen.faded_if_visible(smoothstep(0.75, 1.0, optics.aim_alpha))?,
        radius: lens_radius(<[f32; 2]>::from(pen.screen.size()).into()),
        milliradian: pen.screen.height() / 2000.0 / context.camera.viewpoint.half_tangent(zoom),
        etched: ETCHED.lerp_to_gamma(GLOWING, glow),
    };
    painter.draw(reticle);
    let finest = painter.legible_scales(reticle).min_by(|a, b| a.step.total_cmp(&b.step))?;
    let key = if is_true { "hud.reticle_marks" } else { "hud.reticle_marks_at" };
    let legend = pen.format(key, &[("step", &finest.step), ("zoom", &sight.zoom)]);
    let at = pen.screen.center() + vec2(10.0, LEGEND_DROP * painter.radius);
    let galley = pen.layout(&legend, mono_font(11.0), TEXT);
    let backing = Align2::LEFT_CENTER.anchor_size(at, galley.size() + 2.0 * LEGEND_PADDING);
    painter.pen.faded(0.6).panel(backing);
    painter.pen.painter.galley(backing.min + LEGEND_PADDING, galley, TEXT);
    Some(())
}

impl ReticlePainter<'_> {
    fn draw(&self, reticle: &ReticleDef) {
        for line in &reticle.lines {
            let stroke = Stroke::new(line.width, self.color(line.lit));
            self.line([line.from, line.to], stroke);
            if line.mirror {
                self.line([line.from, line.to].map(|end| end.with_x(-end.x)), stroke);
            }
        }
        for scale in self.legible_scales(reticle) {
            let finest_numbered =
                self.legible_scales(reticle).find(|it| self.has_room_for_numbers(it));
            let is_numbered = self.has_room_for_numbers(scale);
            // A coarser scale numbers only what lies past the end of a finer one.
            let numbered_from =
                finest_numbered.filter(|it| it.step < scale.step).map_or(0.0, |it| it.until);
            for &arm in &scale.arms {
                for distance in
                    scale.distances().take_while(|it| it * self.milliradian < self.radius)
                {
                    self.mark(scale, arm, distance, is_numbered && distance > numbered_from);
                }
            }
        }
        for dot in
            reticle.dots.iter().filter(|dot| dot.at.length() * self.milliradian < self.radius)
        {
            let at = self.to_screen(dot.at);
            self.pen.painter.circle_filled(at, 2.0 * dot.radius, LIT.gamma_multiply(0.2));
            self.pen.painter.circle_filled(at, dot.radius, LIT);
        }
    }

    fn legible_scales<'r>(
        &self,
        reticle: &'r ReticleDef,
    ) -> impl Iterator<Item = &'r ReticleScale> {
        let pixels = self.milliradian * self.pen.painter.pixels_per_point();
        reticle.scales.iter().filter(move |scale| scale.step * pixels >= MIN_MARK_PIXELS)
    }

    fn has_room_for_numbers(&self, scale: &ReticleScale) -> bool {
        scale.numbered && scale.step * self.milliradian >= MIN_NUMBER_POINTS
    }

    fn color(&self, is_lit: bool) -> Color32 {
        if is_lit { LIT } else { self.etched }
    }

    fn to_screen(&self, point: Vec2) -> Pos2 {
        self.pen.screen.center() + vec2(point.x, -point.y) * self.milliradian
    }

    /// Draws the part of a line that is inside the lens.
    fn line(&self, [from, to]: [Vec2; 2], stroke: Stroke) {
        let (direction, length) = (to - from).normalize_and_length();
        let nearest = -from.dot(direction);
        let rim = self.radius / self.milliradian;
        let half_chord = (rim * rim - from.length_squared() + nearest * nearest).sqrt();
        let [start, end] = [(nearest - half_chord).max(0.0), (nearest + half_chord).min(length)];
        if half_chord > 0.0 && start < end {
            self.segment(
                [start, end].map(|along| self.to_screen(from + direction * along)),
                stroke,
            );
        }
    }

    /// egui would move a level or upright line onto the grid of pixels, and so off its angle.
    fn segment(&self, ends: [Pos2; 2], stroke: Stroke) {
        self.pen.painter.line(ends.into(), stroke);
    }

    fn mark(&self, scale: &ReticleScale, arm: ReticleArm, distance: f32, is_numbered: bool) {
        let at = self.to_screen(arm.direction() * distance);
        let color = self.color(scale.lit);
        let is_upright = matches!(arm, ReticleArm::Up | ReticleArm::Down);
        let (across, anchor) = if is_upright {
            (egui::Vec2::RIGHT, Align2::LEFT_CENTER)
        } else {
            (egui::Vec2::DOWN, Align2::CENTER_TOP)
        };
        let half =
            scale.length.map_or(2.0, |it| (it * self.milliradian).max(MIN_TICK_POINTS) / 2.0);
        if scale.length.is_some() {
            self.segment([at - across * half, at + across * half], Stroke::new(1.0, color));
        } else {
            self.pen.painter.circle_filled(at, half, color);
        }
        if is_numbered {
            let text = short_text!("{distance}");
            self.pen.plain_text(at + across * (half + 3.0), anchor, &text, mono_font(9.0), color);
        }
    }
}
