//! The player's vitals: health and stamina in the corner, ailments and glasses above them, and
//! breath at the bottom centre.

use egui::{Align2, Color32, Pos2, Rect, vec2};

use crate::base::{TICKS_PER_SECOND, short_text};
use crate::content::ClothingSlot;
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::{FULL_HEALTH, PlayerVitals};
use crate::ui::theme::{
    ACCENT, ALARM, COOL, GOOD, MARGIN, PADDING, TEXT, UiPen, mono_font, text_font,
};

const BAR_WIDTH: f32 = 128.0;
const HEIGHT: f32 = 42.0;
const NUMBER_WIDTH: f32 = 52.0;
const GAP: f32 = 6.0;
/// A gauge turns red below this share.
const LOW_SHARE: f32 = 0.25;

fn gauge_color(share: f32, usual: Color32) -> Color32 {
    if share < LOW_SHARE { ALARM } else { usual }
}

pub fn draw(pen: &UiPen, context: &FrameContext) {
    let vitals = &context.client.pawn().vitals;
    let corner = pen.screen.left_bottom() + vec2(MARGIN, -MARGIN);
    let panel =
        Align2::LEFT_BOTTOM.anchor_size(corner, vec2(NUMBER_WIDTH + BAR_WIDTH + PADDING, HEIGHT));
    draw_gauges(pen, panel, vitals);
    if context.client.mode_rules.hunger {
        draw_food_and_water(pen, panel, vitals);
    }

    let mut at = super::death_piles::draw(pen, panel.left_top() - vec2(0.0, GAP), context.client);
    for (key, ticks) in [
        ("hud.broken_legs", vitals.broken_ticks),
        ("hud.hallucinating", vitals.hallucination_ticks),
    ] {
        if ticks > 0 {
            let text = pen.format(key, &[("seconds", &ticks.div_ceil(TICKS_PER_SECOND))]);
            at.y = pen.label(at, Align2::LEFT_BOTTOM, &text).top() - GAP;
        }
    }
    draw_glasses(pen, at, context);
    if vitals.breath < 1.0 {
        let at = pen.screen.center_bottom() - vec2(0.0, MARGIN + 2.0);
        pen.gauge(
            Rect::from_center_size(at, vec2(140.0, 4.0)),
            vitals.breath,
            gauge_color(vitals.breath, COOL),
        );
    }
}

fn draw_gauges(pen: &UiPen, panel: Rect, vitals: &PlayerVitals) {
    let health = vitals.health / FULL_HEALTH;
    pen.faded(0.7).panel(panel);
    let number = short_text!("{:.0}", vitals.health.ceil());
    let at = panel.left_center() + vec2(NUMBER_WIDTH - GAP, 0.0);
    pen.text(at, Align2::RIGHT_CENTER, &number, mono_font(20.0), gauge_color(health, TEXT));
    let bar = |top: f32, height: f32| {
        Rect::from_min_size(panel.min + vec2(NUMBER_WIDTH, top), vec2(BAR_WIDTH, height))
    };
    pen.gauge(bar(13.0, 7.0), health, gauge_color(health, GOOD));
    pen.gauge(bar(26.0, 3.0), vitals.stamina, if vitals.is_exhausted { ALARM } else { ACCENT });
}

/// The panel goes to the right of `beside`.
fn draw_food_and_water(pen: &UiPen, beside: Rect, vitals: &PlayerVitals) {
    let panel = Rect::from_min_size(beside.right_top() + vec2(GAP, 0.0), vec2(BAR_WIDTH, HEIGHT));
    pen.faded(0.7).panel(panel);
    for (key, share, color, top) in
        [("hud.food", vitals.food, ACCENT, 13.0), ("hud.water", vitals.water, COOL, 29.0)]
    {
        let at = panel.min + vec2(PADDING - 2.0, top);
        pen.text(
            at,
            Align2::LEFT_CENTER,
            pen.translate(key),
            text_font(12.0),
            gauge_color(share, TEXT),
        );
        pen.gauge(
            Rect::from_min_size(at + vec2(42.0, -2.0), vec2(BAR_WIDTH - 62.0, 4.0)),
            share,
            gauge_color(share, color),
        );
    }
}

fn draw_glasses(pen: &UiPen, at: Pos2, context: &FrameContext) {
    let content = &context.client.content;
    let wardrobe = &context.client.gear.wardrobe;
    let Some(worn) = wardrobe.worn(ClothingSlot::Glasses) else { return };
    let Some(item) = content.item(worn.guid).filter(|item| item.vision().is_some()) else { return };
    let state = if wardrobe.vision(content).is_some() { "values.true" } else { "values.false" };
    pen.prompt(
        at,
        Align2::LEFT_BOTTOM,
        BindableAction::Vision,
        &short_text!("{} · {}", item.name, pen.translate(state)),
    );
}
