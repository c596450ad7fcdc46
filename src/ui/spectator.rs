//! The HUD of the admin's tools: the free camera's toggles and keys, and stats over players.

use egui::{Align2, Rect, Vec2, vec2};
use glam::Vec3;
use strum::VariantArray;

use super::InputDeviceKind;
use super::guide::draw_checkbox;
use super::theme::{ALARM, GOOD, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};
use crate::base::{PlayerId, short_text};
use crate::camera::CameraTool;
use crate::scene::FrameContext;
use crate::settings::{BindableAction, InputKey};
use crate::sim::{FULL_HEALTH, PlayerFigure};

const WIDTH: f32 = 250.0;
const ROW_HEIGHT: f32 = 21.0;
/// A player's tag starts this many metres above their eyes.
pub const TAG_LIFT: f32 = 0.4;
const TAG_BAR_WIDTH: f32 = 72.0;

const FLYING_KEYS: [(&[BindableAction], &str); 5] = [
    (
        &[
            BindableAction::Forward,
            BindableAction::Left,
            BindableAction::Back,
            BindableAction::Right,
        ],
        "guide.move",
    ),
    (&[BindableAction::LeanLeft, BindableAction::LeanRight], "guide.down_up"),
    (&[BindableAction::Sprint], "guide.faster"),
    (&[BindableAction::Fire, BindableAction::Aim], "guide.zoom"),
    (&[BindableAction::PreviousItem], "guide.speed"),
];

pub fn draw_tools(pen: &UiPen, context: &FrameContext) {
    let tools = context.camera.tools;
    let localizer = pen.localizer;
    let flying_keys: &[_] = if tools.has(CameraTool::Fly) { &FLYING_KEYS } else { &[] };
    let mut keys: Vec<_> = localizer.key_hints(flying_keys).collect();
    keys.extend(localizer.key_hints(&[(&[BindableAction::Perspective], "guide.return")]));
    if localizer.device == InputDeviceKind::Keyboard {
        let clipboard_keys = short_text!("{}+C V", localizer.key_name(InputKey::ControlLeft));
        keys.push((clipboard_keys, pen.translate("guide.pose")));
    }

    let height = (1 + CameraTool::VARIANTS.len() + keys.len()) as f32 * ROW_HEIGHT + 2.0 * PADDING;
    let panel = Rect::from_min_size(pen.screen.min + Vec2::splat(MARGIN), vec2(WIDTH, height));
    pen.panel(panel);
    let mut at = panel.min + vec2(PADDING, PADDING + 6.0);
    let across = vec2(WIDTH - 2.0 * PADDING, 0.0);
    let status = format!(
        "{} m/s · {:.0}°",
        context.settings.camera.free_speed, context.camera.viewpoint.fov
    );
    pen.text(
        at,
        Align2::LEFT_CENTER,
        &pen.translate("menu.camera.name").to_uppercase(),
        mono_font(12.0),
        MUTED,
    );
    pen.text(at + across, Align2::RIGHT_CENTER, &status, mono_font(12.0), MUTED);
    for &tool in CameraTool::VARIANTS {
        at.y += ROW_HEIGHT;
        draw_checkbox(pen, at + vec2(5.0, 0.0), tools.has(tool));
        let name = format!("command.camera_{tool}.name");
        pen.text(
            at + vec2(18.0, 0.0),
            Align2::LEFT_CENTER,
            pen.translate(&name),
            text_font(13.5),
            TEXT,
        );
        if let Some(key) = localizer.binding_name(tool.control()) {
            pen.key_cap(at + across, Align2::RIGHT_CENTER, &key);
        }
    }
    at.y += PADDING / 2.0;
    pen.separator(at.x..=at.x + across.x, at.y + 7.0);
    for (key, text) in keys {
        at.y += ROW_HEIGHT;
        pen.text(at, Align2::LEFT_CENTER, text, text_font(12.5), MUTED);
        pen.key_cap(at + across, Align2::RIGHT_CENTER, &key);
    }
}

/// The stats deliberately show through walls.
pub fn draw_stats(pen: &UiPen, context: &FrameContext) {
    let client = context.client;
    let view = &context.camera;
    if view.tools.has(CameraTool::Stats) {
        for (id, figure) in client.remote_players(context.blend) {
            draw_stats_tag(pen, id, &figure, context);
        }
        if view.shows_body {
            let figure = client.interpolated_pawn(context.blend).figure;
            draw_stats_tag(pen, client.id(), &figure, context);
        }
    }
}

fn draw_stats_tag(pen: &UiPen, id: PlayerId, figure: &PlayerFigure, context: &FrameContext) {
    let view = &context.camera;
    let Some(health) = figure.health else { return };
    let height = figure.eye_height * (1.0 - figure.fallen) + TAG_LIFT;
    let offset = figure.position + Vec3::Y * height - view.viewpoint.position;
    let Some(at) = pen.project(offset, view) else { return };
    let held = figure.held.and_then(|guid| context.client.content.item(guid));
    let detail = format!(
        "{:.0} · {}",
        health.ceil(),
        held.map_or(pen.translate("hud.unarmed"), |item| &item.name)
    );
    let Some(name) = context.client.name_of(id) else { return };

    let width = |text: &str, size: f32| pen.text_width(text, text_font(size));
    let size = vec2(width(name, 14.0).max(width(&detail, 12.0)).max(TAG_BAR_WIDTH) + PADDING, 46.0);
    let panel = Align2::CENTER_BOTTOM.anchor_size(at, size);
    pen.faded(0.8).panel(panel);
    pen.text(panel.center_top() + vec2(0.0, 3.0), Align2::CENTER_TOP, name, text_font(14.0), TEXT);
    let share = health / FULL_HEALTH;
    let bar = Rect::from_center_size(panel.center() + vec2(0.0, 1.0), vec2(size.x - PADDING, 3.0));
    pen.gauge(bar, share, ALARM.lerp_to_gamma(GOOD, share));
    pen.text(at - vec2(0.0, 3.0), Align2::CENTER_BOTTOM, &detail, text_font(12.0), MUTED);
}
