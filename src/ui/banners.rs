//! Banners: why the world has stopped, and that its edge is near.

use egui::{Align2, vec2};

use crate::client::{Client, LinkState};
use crate::sim::CEILING_WARNING;
use crate::ui::theme::{ALARM, PADDING, Pen, QUIET, words};

/// The banner's place, as a share of the screen's height. It leaves the compass and the crosshair clear.
const HEIGHT_SHARE: f32 = 0.27;

pub fn draw_outage(pen: &Pen, client: &Client) {
    let detail = match client.link_state() {
        LinkState::Connected => return,
        LinkState::Interrupted => "hud.waiting_for_server",
        LinkState::Rejoining => "hud.rejoining",
    };
    let title = pen.say("hud.interrupted");
    let detail = pen.voice.language.fill(detail, &[("seconds", &client.silence.as_secs().max(1))]);
    banner(pen, title, &detail);
}

pub fn draw_edge_warning(pen: &Pen, client: &Client) {
    if client.link_state() == LinkState::Connected && client.pawn().is_near_the_edge(&client.space)
    {
        let is_high = client.pawn().motion.position.y > CEILING_WARNING;
        let advice = if is_high { "hud.ceiling_advice" } else { "hud.edge_advice" };
        banner(pen, pen.say("hud.edge"), pen.say(advice));
    }
}

fn banner(pen: &Pen, title: &str, detail: &str) {
    let width = pen.width(title, words(18.0)).max(pen.width(detail, words(13.0)));
    let center = pen.screen.center_top() + vec2(0.0, pen.screen.height() * HEIGHT_SHARE);
    pen.panel(Align2::CENTER_CENTER.anchor_size(center, vec2(width + 4.0 * PADDING, 58.0)));
    pen.text(center - vec2(0.0, 10.0), Align2::CENTER_CENTER, title, words(18.0), ALARM);
    pen.text(center + vec2(0.0, 13.0), Align2::CENTER_CENTER, detail, words(13.0), QUIET);
}
