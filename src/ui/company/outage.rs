//! The banner that says why the world has stopped.

use egui::{Align2, vec2};

use crate::client::{Client, LinkState};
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
    let width = pen.width(title, words(18.0)).max(pen.width(&detail, words(13.0)));
    let center = pen.screen.center_top() + vec2(0.0, pen.screen.height() * HEIGHT_SHARE);
    pen.panel(Align2::CENTER_CENTER.anchor_size(center, vec2(width + 4.0 * PADDING, 58.0)));
    pen.text(center - vec2(0.0, 10.0), Align2::CENTER_CENTER, title, words(18.0), ALARM);
    pen.text(center + vec2(0.0, 13.0), Align2::CENTER_CENTER, &detail, words(13.0), QUIET);
}
