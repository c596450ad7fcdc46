//! What a player's deaths have left lying: how far off each pile is, and how long it has.

use egui::{Align2, Pos2, vec2};

use crate::client::Client;
use crate::sim::DeathPile;
use crate::ui::theme::{ALARM, COOL, UiPen};

/// With fewer seconds left than this, its mark turns red.
const URGENT_SECONDS: u32 = 120;
const GAP: f32 = 6.0;

pub fn time_left(pile: &DeathPile) -> String {
    format!("{}:{:02}", pile.seconds_left / 60, pile.seconds_left % 60)
}

pub fn color(pile: &DeathPile) -> egui::Color32 {
    if pile.seconds_left < URGENT_SECONDS { ALARM } else { COOL }
}

/// A line for each, upward from `corner`. Returns where the next line may stand.
pub fn draw(pen: &UiPen, mut corner: Pos2, client: &Client) -> Pos2 {
    for pile in &client.remains.piles {
        let metres = pile.at.distance(client.pawn().motion.position).round();
        let fields: [(&str, &dyn std::fmt::Display); 2] =
            [("metres", &metres), ("time", &time_left(pile))];
        let text = pen.localizer.language.format("hud.pile_away", &fields);
        let label = pen.label(corner, Align2::LEFT_BOTTOM, &text);
        pen.line(
            [label.left_top() + vec2(1.0, 3.0), label.left_bottom() + vec2(1.0, -3.0)],
            2.5,
            color(pile),
        );
        corner.y = label.top() - GAP;
    }
    corner
}
