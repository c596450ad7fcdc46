//! The places that the player's side has marked.

use egui::{Align2, vec2};

use crate::scene::FrameContext;
use crate::ui::theme::{COOL, UiPen, text_font};

/// A mark gives no distance, or binoculars would be a rangefinder.
pub fn draw(pen: &UiPen, context: &FrameContext) {
    let client = context.client;
    let view = &context.camera;
    for mark in &client.place_marks {
        let Some(at) = pen.project_through_sight(mark.at - view.viewpoint.position, view) else {
            continue;
        };
        pen.pointer(at - vec2(0.0, 6.0), COOL);
        if let Some(name) = client.name_of(mark.by).filter(|_| mark.by != client.id()) {
            pen.text(at - vec2(0.0, 19.0), Align2::CENTER_BOTTOM, name, text_font(12.0), COOL);
        }
    }
}
