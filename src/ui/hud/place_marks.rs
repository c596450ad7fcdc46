//! The places that the player's side has marked.

use egui::{Align2, Stroke, vec2};

use crate::scene::FrameContext;
use crate::ui::theme::{COOL, SHADOW, TEXT, UiPen, text_font};

/// A ring of this many points leaves the marked thing in sight.
const RADIUS: f32 = 9.0;

/// A mark gives no distance, or binoculars would be a rangefinder.
pub fn draw(pen: &UiPen, context: &FrameContext) {
    let client = context.client;
    let view = &context.camera;
    for mark in &client.place_marks {
        let Some(at) = pen.project_through_sight(mark.at - view.viewpoint.position, view) else {
            continue;
        };
        pen.painter.circle_stroke(at, RADIUS, Stroke::new(4.0, SHADOW));
        pen.painter.circle_stroke(at, RADIUS, Stroke::new(2.0, TEXT));
        pen.pointer(at, RADIUS + 2.0, view, COOL);
        if let Some(name) = client.name_of(mark.by).filter(|_| mark.by != client.id()) {
            pen.text(
                at - vec2(0.0, RADIUS + 15.0),
                Align2::CENTER_BOTTOM,
                name,
                text_font(12.0),
                COOL,
            );
        }
    }
}
