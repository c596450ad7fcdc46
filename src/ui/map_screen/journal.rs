//! The story beside the map: the steps that are open, each with its ring on the map, and those that are done.

use egui::{Align2, Pos2, Rect, vec2};
use glam::Vec3Swizzles;

use super::view::MapProjection;
use crate::client::Client;
use crate::content::StoryDef;
use crate::ui::hud::story::{draw_summary, next_place};
use crate::ui::theme::{ACCENT, GOOD, MUTED, SHADOW, TEXT, UiPen, mono_font, text_font};

pub const WIDTH: f32 = 262.0;
const INDENT: f32 = 22.0;
const RING_RADIUS: f32 = 8.0;

fn draw_number(pen: &UiPen, at: Pos2, number: usize) {
    pen.painter.circle(at, RING_RADIUS, SHADOW, (2.0, ACCENT));
    pen.plain_text(at, Align2::CENTER_CENTER, &number.to_string(), mono_font(11.0), TEXT);
}

/// Lists the number of each open step that has a place, with the bounds of its ring.
pub fn rings(
    story: &StoryDef,
    client: &Client,
    view: &MapProjection,
) -> impl Iterator<Item = (usize, Rect)> {
    (1..).zip(client.story.open_steps(story)).filter_map(|(number, (index, _))| {
        let center = view.clamped_point(next_place(story, index, client)?.xz());
        Some((number, Rect::from_pos(center).expand(RING_RADIUS)))
    })
}

pub fn draw_marks(pen: &UiPen, story: &StoryDef, client: &Client, view: &MapProjection) {
    for (number, ring) in rings(story, client, view) {
        draw_number(pen, ring.center(), number);
    }
}

pub fn draw(pen: &UiPen, story: &StoryDef, client: &Client, rect: Rect) {
    if let Some(ending) = client.story.ending {
        draw_summary(pen, rect.min, rect.width(), story, ending);
        return;
    }
    pen.plain_text(rect.min, Align2::LEFT_TOP, pen.translate("story.title"), text_font(20.0), TEXT);
    let mut y = rect.top() + 30.0;
    let mut write = |indent: f32, text: String, size: f32, color, gap: f32| {
        let galley = pen.painter.layout(text, text_font(size), color, rect.width() - indent);
        let top = y;
        y += galley.size().y + gap;
        if y < rect.bottom() {
            pen.painter.galley(Pos2::new(rect.left() + indent, top), galley, color);
        }
        top
    };
    write(0.0, story.premise.clone(), 12.5, MUTED, 14.0);
    for (number, (index, step)) in (1..).zip(client.story.open_steps(story)) {
        let top = write(INDENT, step.name.clone(), 14.0, ACCENT, 2.0);
        draw_number(pen, Pos2::new(rect.left(), top) + vec2(8.0, 9.0), number);
        let parts = client
            .story
            .missing_needs(story, index)
            .filter_map(|(_, id)| client.content.item_named(id).ok());
        let parts: Vec<&str> = parts.map(|part| part.name.as_str()).collect();
        if !parts.is_empty() {
            write(
                INDENT,
                pen.format("story.needs", &[("parts", &parts.join(", "))]).into_string(),
                12.5,
                TEXT,
                2.0,
            );
        }
        let has_place = client.space.layout.step_fixture(step).is_some();
        write(
            INDENT,
            if has_place { &step.hint } else { pen.translate("story.by_airdrop") }.to_owned(),
            12.5,
            MUTED,
            12.0,
        );
    }
    for (step, _) in
        story.steps.iter().zip(&client.story.steps).filter(|(_, progress)| progress.is_done).rev()
    {
        write(INDENT, step.name.clone(), 12.5, GOOD.gamma_multiply(0.8), 3.0);
    }
}
