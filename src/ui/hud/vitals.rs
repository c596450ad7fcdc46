//! Health and stamina in the corner, with ailments and glasses above them. Breath, under the aim.

use egui::{Align2, Color32, Pos2, Rect, vec2};

use crate::base::TICKS_PER_SECOND;
use crate::content::Slot;
use crate::scene::Moment;
use crate::settings::Control;
use crate::sim::{FULL_HEALTH, Vitals};
use crate::ui::theme::{ACCENT, ALARM, COOL, GOOD, MARGIN, PADDING, Pen, TEXT, figures, words};

const BAR: f32 = 128.0;
const HEIGHT: f32 = 42.0;
const FIGURE: f32 = 52.0;
const GAP: f32 = 6.0;
/// Below this share, a gauge turns red.
const LOW: f32 = 0.25;

fn warning(share: f32, usual: Color32) -> Color32 {
    if share < LOW { ALARM } else { usual }
}

pub fn draw(pen: &Pen, moment: &Moment) {
    let vitals = &moment.client.pawn().vitals;
    let corner = pen.screen.left_bottom() + vec2(MARGIN, -MARGIN);
    let panel = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(FIGURE + BAR + PADDING, HEIGHT));
    gauges(pen, panel, vitals);
    if moment.client.space.layout.map.survival {
        needs(pen, panel, vitals);
    }

    let mut at = super::remains::draw(pen, panel.left_top() - vec2(0.0, GAP), moment.client);
    for (key, ticks) in [
        ("hud.broken_legs", vitals.broken_ticks),
        ("hud.hallucinating", vitals.hallucination_ticks),
    ] {
        if ticks > 0 {
            let text =
                pen.voice.language.fill(key, &[("seconds", &ticks.div_ceil(TICKS_PER_SECOND))]);
            at.y = pen.label(at, Align2::LEFT_BOTTOM, &text).top() - GAP;
        }
    }
    glasses(pen, at, moment);
    if vitals.breath < 1.0 {
        let at = pen.screen.center_bottom() - vec2(0.0, MARGIN + 2.0);
        pen.gauge(
            Rect::from_center_size(at, vec2(140.0, 4.0)),
            vitals.breath,
            warning(vitals.breath, COOL),
        );
    }
}

fn gauges(pen: &Pen, panel: Rect, vitals: &Vitals) {
    let health = vitals.health / FULL_HEALTH;
    pen.faded(0.7).panel(panel);
    let figure = format!("{:.0}", vitals.health.ceil());
    let at = panel.left_center() + vec2(FIGURE - GAP, 0.0);
    pen.text(at, Align2::RIGHT_CENTER, &figure, figures(20.0), warning(health, TEXT));
    let bar = |top: f32, height: f32| {
        Rect::from_min_size(panel.min + vec2(FIGURE, top), vec2(BAR, height))
    };
    pen.gauge(bar(13.0, 7.0), health, warning(health, GOOD));
    pen.gauge(bar(26.0, 3.0), vitals.stamina, if vitals.is_exhausted { ALARM } else { ACCENT });
}

/// To the right of `beside`.
fn needs(pen: &Pen, beside: Rect, vitals: &Vitals) {
    let panel = Rect::from_min_size(beside.right_top() + vec2(GAP, 0.0), vec2(BAR, HEIGHT));
    pen.faded(0.7).panel(panel);
    for (key, share, color, top) in
        [("hud.food", vitals.food, ACCENT, 13.0), ("hud.water", vitals.water, COOL, 29.0)]
    {
        let at = panel.min + vec2(PADDING - 2.0, top);
        pen.text(at, Align2::LEFT_CENTER, pen.say(key), words(12.0), warning(share, TEXT));
        pen.gauge(
            Rect::from_min_size(at + vec2(42.0, -2.0), vec2(BAR - 62.0, 4.0)),
            share,
            warning(share, color),
        );
    }
}

fn glasses(pen: &Pen, at: Pos2, moment: &Moment) -> Option<()> {
    let content = &moment.client.content;
    let wardrobe = &moment.client.kit.wardrobe;
    let item =
        content.item(wardrobe.worn(Slot::Glasses)?.guid).filter(|it| it.vision().is_some())?;
    let state = if wardrobe.vision(content).is_some() { "values.true" } else { "values.false" };
    pen.prompt(
        at,
        Align2::LEFT_BOTTOM,
        Control::Vision,
        &format!("{} · {}", item.name, pen.say(state)),
    );
    Some(())
}
