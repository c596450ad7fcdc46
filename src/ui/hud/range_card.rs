//! The range card of the gun in hand.

use egui::{Align2, Color32, Rect, vec2};
use smallvec::SmallVec;

use super::trials;
use crate::base::{ShortText, short_text};
use crate::scene::FrameContext;
use crate::sim::ballistics::{RangeCardRow, crosswind, range_card};
use crate::ui::theme::{ACCENT, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};

const COLUMNS: [&str; 5] = ["card.range", "card.figure", "card.hold", "card.wind", "card.lead"];
const COLUMN_WIDTH: f32 = 58.0;
const ROW_HEIGHT: f32 = 17.0;
/// The card starts this far down, under the kill feed.
const TOP: f32 = 110.0;
/// Less than this many metres a second or milliradians is none.
const NEGLIGIBLE: f32 = 0.05;

pub fn draw(pen: &UiPen, context: &FrameContext) -> Option<()> {
    let client = context.client;
    let pawn = client.pawn();
    let rows: SmallVec<[RangeCardRow; 12]> =
        range_card(pawn, &client.content, client.weather.wind)?.collect();
    let corner = pen.screen.right_top() + vec2(-MARGIN, TOP);
    if !client.bullets_fly() {
        pen.label(corner, Align2::RIGHT_TOP, pen.translate("card.instant"));
        return None;
    }
    let size = vec2(COLUMNS.len() as f32 * COLUMN_WIDTH, (rows.len() as f32 + 6.5) * ROW_HEIGHT);
    let panel: Rect = Align2::RIGHT_TOP.anchor_size(corner, size + vec2(2.0, 1.5) * PADDING);
    pen.panel(panel);
    let mut at = panel.min + vec2(PADDING, PADDING + 6.0);
    let mut line = |text: &str, size: f32, color: Color32| {
        pen.plain_text(at, Align2::LEFT_CENTER, text, text_font(size), color);
        at.y += ROW_HEIGHT;
    };
    let name = &client.content.item(pawn.in_hand.guid()?)?.name;
    line(
        &pen.format("card.title", &[("item", name), ("metres", &pawn.sight_setting().zero)]),
        14.0,
        TEXT,
    );
    line(&wind_text(pen, crosswind(pawn, client.weather.wind)), 12.5, MUTED);

    let cell = |column: usize, y: f32| egui::pos2(at.x + (column + 1) as f32 * COLUMN_WIDTH, y);
    let mut y = at.y + 5.0;
    for (column, key) in COLUMNS.into_iter().enumerate() {
        pen.plain_text(
            cell(column, y),
            Align2::RIGHT_CENTER,
            pen.translate(key),
            text_font(12.0),
            MUTED,
        );
    }
    pen.separator(at.x..=at.x + size.x, y + ROW_HEIGHT / 2.0);
    let trial_range = trials::known_range(context);
    for row in rows {
        y += ROW_HEIGHT;
        let is_lit =
            trial_range.is_some_and(|metres| (f32::from(row.range_m) - metres).abs() < 50.0);
        let color = if is_lit { ACCENT } else { TEXT };
        let cells = [
            short_text!("{} m", row.range_m),
            short_text!("{:.1}", row.figure_mrad),
            directed(pen, row.hold_mrad, ["card.down", "card.up"]),
            directed(pen, row.wind_mrad, ["card.left", "card.right"]),
            short_text!("{:.1}", row.lead_mrad),
        ];
        for (column, text) in cells.into_iter().enumerate() {
            pen.plain_text(cell(column, y), Align2::RIGHT_CENTER, &text, mono_font(12.0), color);
        }
    }
    pen.paragraph(
        egui::pos2(at.x, y + 0.8 * ROW_HEIGHT),
        size.x,
        pen.translate("card.about"),
        11.5,
        MUTED,
    );
    Some(())
}

/// `keys` name the negative direction and the positive one.
fn directed(pen: &UiPen, mrad: f32, keys: [&str; 2]) -> ShortText {
    if mrad.abs() < NEGLIGIBLE {
        return "0".into();
    }
    pen.format(keys[usize::from(mrad > 0.0)], &[("mrad", &format_args!("{:.1}", mrad.abs()))])
}

fn wind_text(pen: &UiPen, crosswind: f32) -> ShortText {
    let key = match crosswind {
        speed if speed.abs() < NEGLIGIBLE => "card.no_wind",
        speed if speed > 0.0 => "card.wind_from_left",
        _ => "card.wind_from_right",
    };
    pen.format(key, &[("speed", &format_args!("{:.1}", crosswind.abs()))])
}
