//! The next few of a survivor's first goals, with the clock. Both go once all are reached.

use egui::{Align2, Rect, Vec2, vec2};
use strum::VariantArray;

use crate::client::Client;
use crate::settings::Control;
use crate::sim::Goal;
use crate::ui::guide::tick_box;
use crate::ui::theme::{MARGIN, PADDING, Pen, QUIET, TEXT, figures, words};

const SHOWN: usize = 3;
const WIDTH: f32 = 268.0;
const ROW: f32 = 21.0;

fn control(goal: Goal) -> Option<Control> {
    Some(match goal {
        Goal::Search | Goal::Dress => Control::Use,
        Goal::Eat => Control::Supplies,
        Goal::Gather => Control::Fire,
        Goal::Craft | Goal::Bed => Control::Crafting,
        Goal::Arm => Control::Map,
        Goal::Shelter => Control::Pieces,
        Goal::Learn => Control::Skills,
        Goal::Goggles => Control::Vision,
        Goal::Dawn => return None,
    })
}

/// Returns the height that it takes.
pub fn draw(pen: &Pen, client: &Client) -> Option<f32> {
    let open = Goal::VARIANTS
        .iter()
        .filter(|it| client.space.layout.map.survival && !client.own.career.has_reached(**it));
    let goals: Vec<_> = open.take(SHOWN).collect();
    let inner = WIDTH - 2.0 * PADDING;
    let about = pen.voice.language.about(&format!("goal.{}", goals.first()?));
    let about = pen.painter.layout(about.to_owned(), words(12.0), QUIET, inner - 18.0);
    let height = (1 + goals.len()) as f32 * ROW + about.size().y + 1.5 * PADDING;
    let panel = Rect::from_min_size(pen.screen.min + Vec2::splat(MARGIN), vec2(WIDTH, height));
    pen.faded(0.85).panel(panel);
    let mut at = panel.min + vec2(PADDING, PADDING + 5.0);
    pen.text(at, Align2::LEFT_CENTER, pen.say("hud.goals"), figures(12.0), QUIET);
    pen.text(
        at + vec2(inner, 0.0),
        Align2::RIGHT_CENTER,
        &client.time().to_string(),
        figures(12.0),
        QUIET,
    );
    for (index, goal) in goals.into_iter().enumerate() {
        at.y += ROW;
        tick_box(pen, at + vec2(5.0, 0.0), false);
        pen.text(
            at + vec2(18.0, 0.0),
            Align2::LEFT_CENTER,
            pen.say(&format!("goal.{goal}.name")),
            words(13.5),
            TEXT,
        );
        let key = control(*goal).and_then(|it| pen.voice.hint(it));
        key.map(|key| pen.key(at + vec2(inner, 0.0), Align2::RIGHT_CENTER, &key));
        if index == 0 {
            pen.painter.galley(at + vec2(18.0, 10.0), about.clone(), QUIET);
            at.y += about.size().y + 2.0;
        }
    }
    Some(height + 6.0)
}
