//! What a raised sight is set to and the keys that change it, a rangefinder's reading, and the battery.

use egui::{Align2, Color32, Pos2, Rect, vec2};
use smallvec::SmallVec;

use super::held_item;
use crate::base::{ShortText, short_text};
use crate::camera::lens_radius;
use crate::content::{VisionEffect, VisionEffectKind};
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::{Ray, SightSetting};
use crate::ui::theme::{ALARM, GOOD, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};

const WIDTH: f32 = 268.0;
const ROW_HEIGHT: f32 = 20.0;
const READOUT: Color32 = Color32::from_rgb(255, 96, 60);
const LOW_BATTERY: u8 = 15;

type SightRow = (&'static [BindableAction], ShortText);

pub fn draw(pen: &UiPen, context: &FrameContext) {
    draw_battery(pen, context);
    let Some(pen) = pen.faded_if_visible(2.0 * context.camera.optics.aim_alpha - 1.0) else {
        return;
    };
    draw_range_reading(&pen, context);
    let rows = rows(&pen, context);
    if rows.is_empty() {
        return;
    }
    let corner = pen.screen.right_bottom() - vec2(MARGIN, held_item::HEIGHT + 6.0);
    let size = vec2(WIDTH, rows.len() as f32 * ROW_HEIGHT + PADDING);
    let panel = Align2::RIGHT_BOTTOM.anchor_size(corner, size);
    pen.faded(0.7).panel(panel);
    let mut at = panel.right_top() + vec2(-PADDING, (PADDING + ROW_HEIGHT) / 2.0);
    for (actions, text) in &rows {
        let keys = pen.localizer.key_hints(&[(actions, "")]).next();
        if let Some((names, _)) = keys {
            pen.key_cap(at, Align2::RIGHT_CENTER, &names);
        }
        let start = egui::pos2(panel.left() + PADDING, at.y);
        pen.text(start, Align2::LEFT_CENTER, text, text_font(13.5), TEXT);
        at.y += ROW_HEIGHT;
    }
}

/// Lists only what the gun in hand has, and zeroing only while bullets fly.
fn rows(pen: &UiPen, context: &FrameContext) -> SmallVec<[SightRow; 7]> {
    use BindableAction::*;
    let client = context.client;
    let pawn = client.pawn();
    let mut rows = SmallVec::<[SightRow; 7]>::new();
    let Some(weapon) = pawn.weapon() else { return rows };
    let setting = weapon.state.sight_setting;
    let sight = pawn.sight(&client.content);
    if let Some(sight) = sight.filter(|sight| sight.min_zoom.is_some()) {
        rows.push((&[ZoomIn, ZoomOut], pen.format("hud.zoom", &[("zoom", &setting.zoom(sight))])));
    }
    if client.bullets_fly() {
        rows.push((&[ZeroUp, ZeroDown], pen.format("hud.zero", &[("metres", &setting.zero)])));
        let [right, up] = setting.clicks.map(|it| f32::from(it) * SightSetting::CLICK_MRAD);
        let turret =
            |key: &str, mrad: f32| pen.format(key, &[("mrad", &format_args!("{mrad:+.1}"))]);
        if sight.is_some_and(|sight| sight.is_scope()) || setting.clicks != [0; 2] {
            rows.push((&[ClickUp, ClickDown], turret("hud.elevation", up)));
            rows.push((&[ClickLeft, ClickRight], turret("hud.windage", right)));
        }
        rows.push((&[RangeCard], pen.translate("bindings.range_card").into()));
    }
    let is_thermal = |vision: &VisionEffect| vision.kind == VisionEffectKind::Thermal;
    if let Some(vision) = sight.and_then(|sight| sight.vision).filter(is_thermal) {
        let palette: &str = vision.with_palette_turned(setting.palette_turns).palette.into();
        rows.push((&[Palette], pen.translate(&short_text!("hud.{palette}")).into()));
    }
    if let Some(lamp) = weapon.state.attachments.lamp.and_then(|guid| client.content.item(guid)) {
        let key = if weapon.state.is_lamp_on { "hud.lamp_on" } else { "hud.lamp_off" };
        rows.push((&[Lamp], pen.format(key, &[("item", &lamp.name)])));
    }
    rows
}

fn draw_range_reading(pen: &UiPen, context: &FrameContext) {
    let client = context.client;
    if client.pawn().viewer(&client.content).is_none_or(|viewer| viewer.measures.is_none()) {
        return;
    }
    let viewpoint = context.camera.viewpoint;
    let ray = Ray { origin: viewpoint.position, direction: viewpoint.forward() };
    let radius = lens_radius(<[f32; 2]>::from(pen.screen.size()).into());
    let at = pen.screen.center() + vec2(0.0, 0.36 * radius);
    let Some(reading) = client.range_reading(ray) else {
        pen.text(at, Align2::CENTER_CENTER, "--- m", mono_font(26.0), READOUT);
        return;
    };
    pen.text(
        at,
        Align2::CENTER_CENTER,
        &short_text!("{:.0} m", reading.slant),
        mono_font(26.0),
        READOUT,
    );
    let level = pen.format("hud.level_distance", &[("metres", &reading.level.round())]);
    pen.text(at + vec2(0.0, 25.0), Align2::CENTER_CENTER, &level, mono_font(14.0), READOUT);
}

/// The gauge shows while anything draws on the battery, or would if there were one.
fn draw_battery(pen: &UiPen, context: &FrameContext) {
    let optics = context.camera.optics;
    let visions = [optics.view_vision, optics.lens_vision];
    let is_in_use =
        optics.is_sight_dead || visions.iter().flatten().any(VisionEffect::needs_battery);
    if !is_in_use || !context.client.mode_rules.batteries {
        return;
    }
    let percent = context.client.player_state.battery;
    let color = if percent <= LOW_BATTERY { ALARM } else { GOOD };
    let corner: Pos2 = pen.screen.center_top() + vec2(180.0, MARGIN + 3.0);
    let cell = Rect::from_min_size(corner, vec2(26.0, 10.0));
    pen.gauge(cell, f32::from(percent) / 100.0, color);
    pen.painter.rect_filled(
        Rect::from_center_size(cell.right_center() + vec2(2.5, 0.0), vec2(2.0, 5.0)),
        0,
        MUTED,
    );
    pen.text(
        cell.right_center() + vec2(9.0, 0.0),
        Align2::LEFT_CENTER,
        &short_text!("{percent}%"),
        mono_font(11.0),
        color,
    );
}
