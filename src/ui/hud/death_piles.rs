//! The piles of items that the player's deaths have left: each one's distance and time to live.

use egui::{Align2, Pos2, vec2};

use crate::base::{ShortText, short_text};
use crate::client::Client;
use crate::sim::DeathPile;
use crate::ui::theme::{ALARM, COOL, UiPen};

/// A pile's marker turns red with fewer seconds left than this.
const URGENT_SECONDS: u32 = 120;
const GAP: f32 = 6.0;

pub fn time_left(pile: &DeathPile) -> ShortText {
    short_text!("{}:{:02}", pile.seconds_left / 60, pile.seconds_left % 60)
}

pub fn color(pile: &DeathPile) -> egui::Color32 {
    if pile.seconds_left < URGENT_SECONDS { ALARM } else { COOL }
}

/// Draws a line for the nearest pile and for any that is about to go, upward from `corner`.
/// Returns the corner for the next line.
pub fn draw(pen: &UiPen, mut corner: Pos2, client: &Client) -> Pos2 {
    let piles = &client.death_markers.piles;
    let distance = |pile: &DeathPile| pile.at.distance(client.pawn().motion.position);
    let nearest = piles.iter().map(distance).fold(f32::MAX, f32::min);
    for pile in
        piles.iter().filter(|pile| distance(pile) == nearest || pile.seconds_left < URGENT_SECONDS)
    {
        let metres = distance(pile).round();
        let fields: [(&str, &dyn std::fmt::Display); 2] =
            [("metres", &metres), ("time", &time_left(pile))];
        let text = pen.format("hud.pile_away", &fields);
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
