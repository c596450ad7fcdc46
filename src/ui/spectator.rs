//! The admin's tools on screen: the free camera's toggles and keys, and stats over players.

use egui::{Align2, Rect, Vec2, vec2};
use glam::Vec3;
use strum::VariantArray;

use super::Device;
use super::guide::tick_box;
use super::theme::{ALARM, GOOD, MARGIN, PADDING, Pen, QUIET, TEXT, figures, words};
use crate::base::PlayerId;
use crate::camera::Tool;
use crate::scene::Moment;
use crate::settings::{Control, Key};
use crate::sim::{FULL_HEALTH, Figure};

const WIDTH: f32 = 250.0;
const ROW: f32 = 21.0;
/// Metres from the eyes up to the foot of a player's tag.
pub const TAG_LIFT: f32 = 0.4;
const TAG_BAR: f32 = 72.0;

const FLYING_KEYS: [(&[Control], &str); 5] = [
    (&[Control::Forward, Control::Left, Control::Back, Control::Right], "guide.move"),
    (&[Control::LeanLeft, Control::LeanRight], "guide.down_up"),
    (&[Control::Sprint], "guide.faster"),
    (&[Control::Fire, Control::Aim], "guide.zoom"),
    (&[Control::PreviousItem], "guide.speed"),
];

pub fn draw_tools(pen: &Pen, moment: &Moment) {
    let tools = moment.perspective.tools;
    let voice = pen.voice;
    let mut keys = voice.hints(if tools.has(Tool::Fly) { &FLYING_KEYS } else { &[] });
    keys.extend(voice.hints(&[(&[Control::Perspective], "guide.return")]));
    let clipboard = (format!("{}+C V", voice.key_name(Key::ControlLeft)), pen.say("guide.pose"));
    keys.extend((voice.device == Device::Keyboard).then_some(clipboard));

    let height = (1 + Tool::VARIANTS.len() + keys.len()) as f32 * ROW + 2.0 * PADDING;
    let panel = Rect::from_min_size(pen.screen.min + Vec2::splat(MARGIN), vec2(WIDTH, height));
    pen.panel(panel);
    let mut at = panel.min + vec2(PADDING, PADDING + 6.0);
    let across = vec2(WIDTH - 2.0 * PADDING, 0.0);
    let figure = format!(
        "{} m/s · {:.0}°",
        moment.settings.camera.free_speed, moment.perspective.viewpoint.fov
    );
    pen.text(
        at,
        Align2::LEFT_CENTER,
        &pen.say("menu.camera.name").to_uppercase(),
        figures(12.0),
        QUIET,
    );
    pen.text(at + across, Align2::RIGHT_CENTER, &figure, figures(12.0), QUIET);
    for &tool in Tool::VARIANTS {
        at.y += ROW;
        tick_box(pen, at + vec2(5.0, 0.0), tools.has(tool));
        let name = format!("command.camera_{tool}.name");
        pen.text(at + vec2(18.0, 0.0), Align2::LEFT_CENTER, pen.say(&name), words(13.5), TEXT);
        voice.hint(tool.control()).map(|key| pen.key(at + across, Align2::RIGHT_CENTER, &key));
    }
    at.y += PADDING / 2.0;
    pen.rule(at.x..=at.x + across.x, at.y + 7.0);
    for (key, text) in keys {
        at.y += ROW;
        pen.text(at, Align2::LEFT_CENTER, text, words(12.5), QUIET);
        pen.key(at + across, Align2::RIGHT_CENTER, &key);
    }
}

/// They show through walls, which is what they are for.
pub fn draw_stats(pen: &Pen, moment: &Moment) {
    let client = moment.client;
    let view = &moment.perspective;
    if view.tools.has(Tool::Stats) {
        let own = view.shows_body.then(|| (client.id(), client.stride(moment.blend).figure));
        for (id, figure) in client.bystanders(moment.blend).chain(own) {
            tag(pen, id, &figure, moment);
        }
    }
}

fn tag(pen: &Pen, id: PlayerId, figure: &Figure, moment: &Moment) -> Option<()> {
    let view = &moment.perspective;
    let health = figure.health?;
    let height = figure.eye_height * (1.0 - figure.fallen) + TAG_LIFT;
    let at = pen.locate(figure.position + Vec3::Y * height - view.viewpoint.position, view)?;
    let held = figure.held.and_then(|guid| moment.client.content.item(guid));
    let detail =
        format!("{:.0} · {}", health.ceil(), held.map_or(pen.say("hud.unarmed"), |it| &it.name));
    let name = moment.client.name_of(id)?;

    let width = |text: &str, size: f32| pen.width(text, words(size));
    let size = vec2(width(name, 14.0).max(width(&detail, 12.0)).max(TAG_BAR) + PADDING, 46.0);
    let panel = Align2::CENTER_BOTTOM.anchor_size(at, size);
    pen.faded(0.8).panel(panel);
    pen.text(panel.center_top() + vec2(0.0, 3.0), Align2::CENTER_TOP, name, words(14.0), TEXT);
    let share = health / FULL_HEALTH;
    let bar = Rect::from_center_size(panel.center() + vec2(0.0, 1.0), vec2(size.x - PADDING, 3.0));
    pen.gauge(bar, share, ALARM.lerp_to_gamma(GOOD, share));
    pen.text(at - vec2(0.0, 3.0), Align2::CENTER_BOTTOM, &detail, words(12.0), QUIET);
    Some(())
}
