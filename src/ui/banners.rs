//! Warning banners for a lost connection and for the edge of the map.

use egui::{Align2, vec2};

use crate::client::{Client, LinkState};
use crate::sim::WARNING_ALTITUDE;
use crate::ui::theme::{ALARM, MUTED, PADDING, UiPen, text_font};

/// A banner is this share of the way down the screen, clear of the compass and the crosshair.
const HEIGHT_SHARE: f32 = 0.27;

pub fn draw_outage(pen: &UiPen, client: &Client) {
    let detail = match client.link_state() {
        LinkState::Connected => return,
        LinkState::Interrupted => "hud.waiting_for_server",
        LinkState::Rejoining => "hud.rejoining",
    };
    let title = pen.translate("hud.interrupted");
    let detail = pen.format(detail, &[("seconds", &client.silence.as_secs().max(1))]);
    draw_banner(pen, title, &detail);
}

pub fn draw_edge_warning(pen: &UiPen, client: &Client) {
    if client.link_state() == LinkState::Connected && client.pawn().is_near_map_edge(&client.space)
    {
        let is_high = client.pawn().motion.position.y > WARNING_ALTITUDE;
        let advice = if is_high { "hud.ceiling_advice" } else { "hud.edge_advice" };
        draw_banner(pen, pen.translate("hud.edge"), pen.translate(advice));
    }
}

fn draw_banner(pen: &UiPen, title: &str, detail: &str) {
    let width = pen.text_width(title, text_font(18.0)).max(pen.text_width(detail, text_font(13.0)));
    let center = pen.screen.center_top() + vec2(0.0, pen.screen.height() * HEIGHT_SHARE);
    pen.panel(Align2::CENTER_CENTER.anchor_size(center, vec2(width + 4.0 * PADDING, 58.0)));
    pen.text(center - vec2(0.0, 10.0), Align2::CENTER_CENTER, title, text_font(18.0), ALARM);
    pen.text(center + vec2(0.0, 13.0), Align2::CENTER_CENTER, detail, text_font(13.0), MUTED);
}
