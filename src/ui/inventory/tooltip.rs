//! An item's tooltip, and the combined stats of everything that the player wears.

use egui::{Align2, Color32, Rect, StrokeKind, pos2, vec2};

use super::layout::InventoryTile;
use crate::client::Client;
use crate::content::{ClothingSlot, Content, GarmentDef, ItemUsage, StringTable};
use crate::sim::{HitZone, protection};
use crate::ui::theme::{ACCENT, ALARM, GOOD, MENU_PANEL, MUTED, PADDING, TEXT, UiPen, text_font};

const WIDTH: f32 = 216.0;
const TITLE_HEIGHT: f32 = 26.0;
const ROW_HEIGHT: f32 = 18.0;

/// A stat's language key under `stat.`, and its value.
type TooltipStat = (&'static str, String);

pub fn quality_color(quality: u8) -> Color32 {
    match quality {
        0..25 => ALARM,
        25..60 => ACCENT,
        _ => GOOD,
    }
}

/// Formats a multiplier as a change in percent.
fn format_change(multiplier: f32) -> String {
    match ((multiplier - 1.0) * 100.0).round() as i32 {
        0 => "–".to_owned(),
        percent @ 1.. => format!("+{percent}%"),
        percent => format!("−{}%", -percent),
    }
}

fn garment_stats(
    garment: &GarmentDef,
    quality: u8,
    language: &StringTable,
) -> [Option<TooltipStat>; 6] {
    let changed = |key: &'static str, multiplier: f32| {
        (multiplier != 1.0).then(|| (key, format_change(multiplier)))
    };
    [
        Some(("quality", format!("{quality}%"))),
        (garment.pockets.area() > 0).then(|| ("pockets", garment.pockets.to_string())),
        changed("damage_taken", protection(garment, quality)),
        changed("speed", garment.speed),
        changed("fall_damage", garment.fall_damage),
        garment
            .prevents_broken_legs
            .then(|| ("legs", language.text("stat.unbreakable").to_owned())),
    ]
}

fn usage_stats(
    usage: ItemUsage,
    tile: &InventoryTile,
    content: &Content,
) -> Vec<Option<TooltipStat>> {
    let amount = |key: &'static str, value: f32, unit: &str| {
        (value != 0.0).then(|| (key, format!("{value}{unit}")))
    };
    let share = |key: &'static str, value: f32| amount(key, (value * 100.0).round(), "%");
    let named = |key: &'static str, guid| Some((key, content.item(guid?)?.name.clone()));
    match usage {
        ItemUsage::Gun(gun) => vec![
            amount("damage", gun.damage().torso, ""),
            amount("pellets", gun.pellets.get().into(), "").filter(|_| gun.pellets.get() > 1),
            amount("rate", gun.rounds_per_minute, ""),
            amount("range", gun.range, " m"),
            amount("muzzle_speed", gun.round.muzzle_speed.round(), " m/s"),
            tile.item
                .map(|item| ("loaded", format!("{} / {}", item.gun_state().ammo, gun.magazine))),
            named("takes", content.item_named(&gun.rounds).ok().map(|rounds| rounds.guid)),
            named("sight", tile.attachments.sight),
            named("bayonet", tile.attachments.bayonet),
            named("fitted", tile.attachments.suppressor),
            named("fitted", tile.attachments.lamp),
            named("fitted", tile.attachments.sunshade),
        ],
        ItemUsage::Viewer(viewer) => vec![amount("range", viewer.measures.unwrap_or(0.0), " m")],
        ItemUsage::Melee(melee) => vec![
            amount("damage", melee.damage().torso, ""),
            amount("range", melee.reach, " m"),
            amount("time", melee.seconds, " s"),
        ],
        ItemUsage::Piece(piece) => vec![
            amount("health", piece.health.into(), ""),
            (piece.storage.area() > 0).then(|| ("storage", piece.storage.to_string())),
        ],
        ItemUsage::Grenade(grenade) => vec![
            amount("damage", grenade.damage, ""),
            amount("radius", grenade.radius, " m"),
            amount("fuse", grenade.fuse_seconds, " s"),
        ],
        ItemUsage::Consumable(consumable) => {
            vec![
                amount("health", consumable.health, ""),
                share("food", consumable.food),
                share("water", consumable.water),
                share("stamina", consumable.stamina),
                amount("time", consumable.seconds, " s"),
            ]
        }
    }
}

fn item_stats(tile: &InventoryTile, content: &Content, language: &StringTable) -> Vec<TooltipStat> {
    let def = tile.def;
    let translate = |key: String| language.text(&key).to_owned();
    let mut stats = vec![def.slot().map(|slot| ("slot", translate(format!("slot.{slot}"))))];
    if let Some(garment) = &def.garment {
        stats.extend(garment_stats(garment, tile.quality, language));
    }
    if let Some(usage) = def.usage() {
        stats.extend(usage_stats(usage, tile, content));
    }
    let filter = tile
        .item
        .filter(|_| def.slot() == Some(ClothingSlot::Mask))
        .and_then(|item| item.state.first());
    stats.extend([
        filter.map(|percent| ("filter", format!("{percent}%"))),
        def.sight.as_ref().map(|sight| match sight.min_zoom {
            Some(min) => ("zoom", format!("{min}–{}×", sight.zoom)),
            None => ("zoom", format!("{}×", sight.zoom)),
        }),
        def.sight
            .as_ref()
            .and_then(|sight| Some(("objective", format!("{} mm", sight.objective?)))),
        def.vision()
            .map(|vision| ("vision", translate(format!("stat.{}", <&str>::from(vision.kind))))),
        (def.stack.get() > 1).then(|| ("count", format!("{} / {}", tile.count, def.stack))),
        Some(("size", def.size.to_string())),
        def.garment
            .as_ref()
            .filter(|garment| !garment.drops_on_death)
            .map(|_| ("on_death", translate("stat.destroyed".into()))),
        tile.is_death_drop.then(|| ("death_drop", String::new())),
    ]);
    stats.into_iter().flatten().collect()
}

fn draw_stats(pen: &UiPen, stats: &[TooltipStat], rect: Rect) {
    let height = rect.height() / stats.len() as f32;
    let font = text_font((height * 0.72).clamp(9.0, 13.0));
    for (row, (key, value)) in stats.iter().enumerate() {
        let y = rect.top() + (row as f32 + 0.5) * height;
        pen.plain_text(
            pos2(rect.left(), y),
            Align2::LEFT_CENTER,
            pen.translate(&format!("stat.{key}")),
            font.clone(),
            MUTED,
        );
        pen.plain_text(pos2(rect.right(), y), Align2::RIGHT_CENTER, value, font.clone(), TEXT);
    }
}

/// The tooltip goes next to `beside`, the item's rows of its panel, so that it hides none of the
/// item's neighbours.
pub fn draw(pen: &UiPen, tile: &InventoryTile, client: &Client, beside: Rect) {
    let stats = item_stats(tile, &client.content, pen.localizer.language);
    let about = tile.def.about.clone().unwrap_or_default();
    let about = pen.painter.layout(about, text_font(12.5), MUTED, WIDTH - 2.0 * PADDING);
    let top_height = TITLE_HEIGHT + if about.is_empty() { 0.0 } else { about.size().y + 4.0 };
    let size = vec2(WIDTH, top_height + stats.len() as f32 * ROW_HEIGHT + 2.0 * PADDING);
    let area = pen.screen.shrink(4.0);
    let left = if beside.right() + 6.0 + WIDTH <= area.right() {
        beside.right() + 6.0
    } else {
        beside.left() - 6.0 - WIDTH
    };
    let rect =
        Rect::from_min_size(pos2(left, beside.top()).min(area.max - size).max(area.min), size);
    pen.painter.rect(
        rect,
        6,
        MENU_PANEL.to_opaque(),
        (1.0, MUTED.gamma_multiply(0.35)),
        StrokeKind::Inside,
    );
    let inner = rect.shrink(PADDING);
    pen.plain_text(inner.min, Align2::LEFT_TOP, &tile.def.name, text_font(16.0), TEXT);
    pen.painter.galley(inner.min + vec2(0.0, TITLE_HEIGHT), about, MUTED);
    draw_stats(pen, &stats, inner.with_min_y(inner.top() + top_height));
}

pub fn draw_outfit(pen: &UiPen, client: &Client, rect: Rect) {
    let wardrobe = &client.gear.wardrobe;
    let outfit = client.pawn().outfit;
    let zones = [
        ("head", HitZone::Head),
        ("torso", HitZone::Torso),
        ("arms", HitZone::Arm),
        ("legs_hit", HitZone::Leg),
    ];
    let zones = zones.map(|(key, zone)| (key, wardrobe.protection(zone, &client.content)));
    let all =
        zones.into_iter().chain([("speed", outfit.speed), ("fall_damage", outfit.fall_damage)]);
    draw_stats(
        pen,
        &all.map(|(key, multiplier)| (key, format_change(multiplier))).collect::<Vec<_>>(),
        rect.shrink2(vec2(2.0, 0.0)),
    );
}
