//! The sidebars of the crafting and skills pages.

use egui::{Align2, Rect, Vec2, vec2};

use super::multiplayer::badge;
use super::theme::{
    ACCENT, ALARM, GOOD, MARGIN, MENU_PANEL, MUTED, TEXT, UiPen, mono_font, text_font,
};
use super::thumbnails::{ItemIconCache, ItemIconDesc};
use crate::client::Client;
use crate::content::{CraftingRecipe, ItemDef};
use crate::sim::ingredients;

const WIDTH: f32 = 280.0;
const ICON_HEIGHT: f32 = 170.0;
const ROW_HEIGHT: f32 = 40.0;

fn draw_panel(pen: &UiPen, area: Rect, height: f32) -> Rect {
    let panel = Rect::from_min_size(area.min, vec2(WIDTH.min(area.width()), height + 2.0 * MARGIN));
    pen.painter.rect_filled(panel, 8, MENU_PANEL);
    panel.shrink(MARGIN)
}

/// Shows the recipe's output, and how much of each ingredient the player has.
pub fn draw_recipe(
    pen: &UiPen,
    area: Rect,
    recipe: &CraftingRecipe,
    icons: &mut ItemIconCache,
    client: &Client,
) {
    let content = &client.content;
    let Some(def) = content.item(recipe.output) else { return };
    let inner =
        draw_panel(pen, area, ICON_HEIGHT + 30.0 + recipe.ingredients.len() as f32 * ROW_HEIGHT);
    let mut icon = |item: &ItemDef, rect: Rect| {
        icons.draw(
            pen,
            content,
            ItemIconDesc { item, model: &item.model, attachments: Default::default() },
            rect,
            false,
        )
    };
    pen.text(inner.center_top(), Align2::CENTER_TOP, &def.name, text_font(17.0), TEXT);
    icon(def, Rect::from_min_size(inner.min + vec2(0.0, 26.0), vec2(inner.width(), ICON_HEIGHT)));
    for (row, (item, count)) in
        (0u8..).zip(ingredients(recipe, def.piece.is_some(), &client.pawn().skills))
    {
        let at = inner.min + vec2(0.0, ICON_HEIGHT + 30.0 + ROW_HEIGHT * (f32::from(row) + 0.5));
        let owned = client.gear.inventory.count(item);
        let Some(ingredient) = content.item(item) else { return };
        icon(
            ingredient,
            Rect::from_center_size(at + vec2(ROW_HEIGHT / 2.0, 0.0), Vec2::splat(ROW_HEIGHT)),
        );
        pen.text(
            at + vec2(ROW_HEIGHT + 8.0, 0.0),
            Align2::LEFT_CENTER,
            &ingredient.name,
            text_font(14.5),
            TEXT,
        );
        let color = if owned >= count.into() { GOOD } else { ALARM };
        pen.text(
            at + vec2(inner.width(), 0.0),
            Align2::RIGHT_CENTER,
            &format!("{owned} / {count}"),
            mono_font(14.0),
            color,
        );
    }
}

pub fn draw_career(pen: &UiPen, area: Rect, client: &Client) {
    let inner = draw_panel(pen, area, 190.0);
    let career = client.player_state.career;
    let language = pen.localizer.language;
    let line = |top: f32, inset: f32, text: &str, color| {
        pen.text(inner.min + vec2(inset, top), Align2::LEFT_CENTER, text, text_font(15.0), color)
    };
    pen.text(
        inner.min,
        Align2::LEFT_TOP,
        &language.format("menu.xp", &[("xp", &career.xp)]),
        mono_font(26.0),
        ACCENT,
    );
    badge::draw(pen, inner.min + vec2(badge::WIDTH / 2.0, 52.0), career.reputation);
    let title = format!("{} {:+}", badge::title(career.reputation, language), career.reputation.0);
    line(52.0, badge::WIDTH + 6.0, &title, badge::color(career.reputation));
    let skillset = language.text(&format!("values.{}", <&str>::from(career.skillset))).to_owned();
    line(76.0, 0.0, &language.format("menu.skillset", &[("name", &skillset)]), TEXT);
    line(100.0, 0.0, &language.format("menu.nights", &[("count", &career.nights)]), TEXT);
    pen.paragraph(
        inner.min + vec2(0.0, 120.0),
        inner.width(),
        pen.translate("menu.earning"),
        13.0,
        MUTED,
    );
}
