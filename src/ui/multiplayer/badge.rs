//! A reputation's icon and colour.

use egui::{Color32, Pos2, Shape, Stroke, Vec2, vec2};

use crate::content::StringTable;
use crate::sim::Reputation;
use crate::ui::theme::UiPen;

pub const WIDTH: f32 = 16.0;

pub fn color(reputation: Reputation) -> Color32 {
    let [red, green, blue] = reputation.color().0;
    Color32::from_rgb(red, green, blue)
}

pub fn title(reputation: Reputation, language: &StringTable) -> String {
    language.text(&format!("title.{}", reputation.title().to_string().to_lowercase())).to_owned()
}

/// Draws a ring at neutral, and then one to three chevrons, up or down. Past those come a star and
/// a ringed star, or crossed blades and ringed blades.
pub fn draw(pen: &UiPen, center: Pos2, reputation: Reputation) {
    let rank = reputation.title().rank();
    let stroke = Stroke::new(1.5, color(reputation));
    let level = rank.unsigned_abs();
    let up = -f32::from(rank.signum());
    if matches!(level, 0 | 5) {
        pen.painter.circle_stroke(center, if level == 0 { 3.0 } else { 7.0 }, stroke);
    }
    match rank {
        4.. => {
            let point = |step: u8| {
                center
                    + Vec2::angled((f32::from(step) * 36.0 - 90.0).to_radians())
                        * if step.is_multiple_of(2) { 5.0 } else { 2.0 }
            };
            pen.painter.add(Shape::closed_line((0..10).map(point).collect(), stroke));
        }
        ..=-4 => {
            for arm in [vec2(4.0, 4.0), vec2(4.0, -4.0)] {
                pen.painter.line_segment([center - arm, center + arm], stroke);
            }
        }
        _ => {
            for chevron in 0..level {
                let middle =
                    center + vec2(0.0, (f32::from(chevron) - f32::from(level - 1) / 2.0) * 3.6);
                let points = [vec2(-5.0, -1.8 * up), vec2(0.0, 1.8 * up), vec2(5.0, -1.8 * up)];
                pen.painter.line(points.map(|point| middle + point).into(), stroke);
            }
        }
    }
}
