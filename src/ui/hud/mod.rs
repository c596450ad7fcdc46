//! The HUD's widgets. This file has the crosshair, the compass and the prompts.

pub mod building;
pub mod course;
mod dashboard;
pub mod death_piles;
pub mod goals;
mod held_item;
mod hotbar;
pub mod place_marks;
pub mod range_card;
pub mod sight;
pub mod story;
pub mod trials;
mod vitals;

use egui::{Align2, Color32, Rect, Vec2, vec2};
pub use hotbar::HudHotbar;

use super::theme::{ACCENT, ALARM, MARGIN, PIN, TEXT, UiPen, mono_font};
use crate::base::{ShortText, ViewAngles, smoothstep};
use crate::client::Client;
use crate::content::PieceRole;
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::{RestState, Stance, UseTarget};

/// The compass shows this many degrees to each side.
const COMPASS_DEGREES: f32 = 62.0;
/// The compass has this many points to a degree.
const COMPASS_SCALE: f32 = 2.4;
pub const BEARINGS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
/// A light mark with this round it reads against a bright sky as well as at night.
const OUTLINE: Color32 = Color32::from_black_alpha(215);
const CROSSHAIR_ARM: f32 = 7.0;

pub fn draw(pen: &UiPen, context: &FrameContext) {
    let view = &context.camera;
    // Aiming hides the crosshair only in first person, where the sights take its place.
    let unaimed = pen.faded_if_visible(if view.is_first_person {
        1.0 - view.optics.aim_alpha * 2.0
    } else {
        1.0
    });
    if let Some(pen) = &unaimed {
        draw_compass(pen, context.camera.look, context.client);
    }
    vitals::draw(pen, context);
    if let Some(ride) = context.client.interpolated_pawn(context.blend).ride {
        dashboard::draw(pen, context, ride);
        if context.client.pawn().has_free_hands() {
            held_item::draw(pen, context);
            if let Some(pen) = unaimed.filter(|_| view.is_first_person) {
                draw_crosshair(&pen, context);
            }
        }
        return;
    }
    if let Some(pen) = &unaimed {
        draw_crosshair(pen, context);
    }
    draw_blocked_shot(pen, context);
    held_item::draw(pen, context);
    building::draw(pen, context);
    draw_prompts(pen, context);
}

/// The arms stand at the edge of the spread cone. The crosshair stays on the aim while the camera
/// shakes.
fn draw_crosshair(pen: &UiPen, context: &FrameContext) {
    let view = &context.camera;
    let pawn = context.client.pawn();
    let facing = context
        .client
        .interpolated_pawn(context.blend)
        .ride
        .map(|ride| ride.facing(view.local_look));
    let aim = facing.map_or(view.look.forward(), |facing| facing * glam::Vec3::NEG_Z);
    let Some(center) = pen.project(aim, view) else { return };
    pen.painter.circle(center, 1.6, TEXT, (1.2, OUTLINE));
    if !pawn.has_free_hands() {
        return;
    }
    let Some(gun) = pawn.gun(&context.client.content) else { return };
    let spread = pawn.spread(gun).to_radians().tan();
    let gap =
        spread / view.viewpoint.half_tangent(view.optics.view_zoom) * pen.screen.height() / 2.0;
    for arm in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
        let start = center + arm * gap.max(3.0);
        pen.painter
            .line_segment([start - arm, start + arm * (CROSSHAIR_ARM + 1.0)], (3.6, OUTLINE));
        pen.painter.line_segment([start, start + arm * CROSSHAIR_ARM], (1.5, TEXT));
    }
}

/// Draws a barred ring on the cover that a third-person shot would hit.
fn draw_blocked_shot(pen: &UiPen, context: &FrameContext) {
    const RADIUS: f32 = 8.0;
    let client = context.client;
    let view = &context.camera;
    if client.pawn().weapon().is_none() || client.pawn().motion.stance.needs_both_hands() {
        return;
    }
    let Some(point) = client.obstacle(view.look, context.blend) else { return };
    let Some(at) = pen.project(point - view.viewpoint.position, view) else { return };
    pen.arc(at, RADIUS, 0.0..360.0, 2.0, ALARM);
    pen.line([-1.0, 1.0].map(|end| at + vec2(0.7, -0.7) * RADIUS * end), 2.0, ALARM);
}

fn draw_compass(pen: &UiPen, look: ViewAngles, client: &Client) {
    let top = pen.screen.center_top() + vec2(0.0, MARGIN);
    let size = vec2(2.0 * COMPASS_DEGREES * COMPASS_SCALE, 20.0);
    pen.faded(0.8).panel(Rect::from_center_size(top + vec2(0.0, 8.0), size));
    for bearing in (0..360u16).step_by(15) {
        let offset = (ViewAngles { yaw: f32::from(bearing), ..look } - look).x;
        if offset.abs() > COMPASS_DEGREES {
            continue;
        }
        let pen = pen.faded(smoothstep(COMPASS_DEGREES, COMPASS_DEGREES * 0.6, offset.abs()));
        let at = top + vec2(offset * COMPASS_SCALE, 8.0);
        if bearing % 45 == 0 {
            let color = if bearing == 0 { ACCENT } else { TEXT };
            pen.text(
                at,
                Align2::CENTER_CENTER,
                BEARINGS[usize::from(bearing / 45)],
                mono_font(13.0),
                color,
            );
        } else {
            pen.faded(0.7).line([at - vec2(0.0, 3.0), at + vec2(0.0, 3.0)], 1.0, TEXT);
        }
    }
    let eye = client.pawn().motion.eye();
    let piles = client.death_markers.piles.iter().map(|pile| (pile.at, death_piles::color(pile)));
    let pins = client.pins.iter().map(|pin| (glam::Vec3::new(pin.x, eye.y, pin.y), PIN));
    for (point, color) in piles.chain(pins).chain(story::compass_marks(client)) {
        // A mark that is off the compass is pinned to its nearer end.
        let offset = (ViewAngles::from_direction(point - eye) - look).x;
        let at = top + vec2(offset.clamp(-COMPASS_DEGREES, COMPASS_DEGREES) * COMPASS_SCALE, 23.0);
        pen.painter.circle(at, 3.5, color, (1.0, OUTLINE));
    }
    pen.line([top + vec2(0.0, 19.0), top + vec2(0.0, 24.0)], 1.5, TEXT);
}

fn draw_prompts(pen: &UiPen, context: &FrameContext) {
    let pawn = context.client.pawn();
    let screen = pen.screen;
    let rest = match context.client.player_state.rest {
        RestState::Up => None,
        RestState::Waiting => Some("hud.waiting_to_rest"),
        RestState::Resting => Some("hud.resting"),
    };
    if let Some(key) = rest {
        let text = pen.format(key, &[("time", &context.client.time())]);
        pen.label(screen.center() + vec2(0.0, 64.0), Align2::CENTER_CENTER, &text);
    } else if let Some(text) = use_prompt(pen, context) {
        pen.prompt(
            screen.center() + vec2(0.0, 64.0),
            Align2::CENTER_CENTER,
            BindableAction::Use,
            &text,
        );
    }
    let zoom = context.camera.optics.sight_zoom;
    let (action, text) = match pawn.motion.stance {
        Stance::Climb => (BindableAction::Jump, "hud.let_go"),
        Stance::Swim if context.is_submerged() => (BindableAction::Jump, "hud.rise"),
        Stance::Swim => (BindableAction::Crouch, "hud.dive"),
        _ if zoom > 1.0 && pawn.vitals.breath == 1.0 => {
            (BindableAction::HoldBreath, "hud.hold_breath")
        }
        _ if should_suggest_first_person(context) => {
            (BindableAction::Perspective, "hud.scope_view")
        }
        _ => return,
    };
    let at = screen.center_bottom() - vec2(0.0, MARGIN + 28.0);
    pen.faded(0.9).prompt(at, Align2::CENTER_CENTER, action, pen.translate(text));
}

/// Returns whether the player is aiming a scoped gun in third person, and the rules allow first
/// person.
fn should_suggest_first_person(FrameContext { client, camera, .. }: &FrameContext) -> bool {
    camera.optics.aim_alpha == 1.0
        && !camera.is_first_person
        && !client.rules().camera.is_third_person(false, false)
        && client.pawn().sight(&client.content).is_some_and(|sight| sight.is_scope())
}

/// Describes what pressing use would do.
fn use_prompt(pen: &UiPen, context: &FrameContext) -> Option<ShortText> {
    let client = context.client;
    let content = &context.client.content;
    if context.camera.optics.aim_alpha >= 0.5 || context.camera.pointer.in_workzone {
        return None;
    }
    let (verb, name) = match client.in_reach()? {
        UseTarget::Rack(pickup) => {
            let item = content.item_named(&pickup.item).ok()?;
            let verb = match client.gear.mount_for(content, item) {
                Some(_) => "hud.fit",
                None if item.garment.is_some() => "hud.wear",
                None => "hud.take",
            };
            (verb, item.name.as_str().into())
        }
        UseTarget::Piece(_, piece) => {
            let verb = match piece.role {
                _ if !content.piece(piece.kind)?.is_public
                    && !client.is_allied_with(piece.owner) =>
                {
                    "hud.locked"
                }
                PieceRole::Door if piece.is_open => "hud.shut",
                PieceRole::Bed if client.mode_rules.hordes => "hud.rest",
                PieceRole::Bed => "hud.claim",
                _ => "hud.open",
            };
            (verb, content.item(piece.kind)?.name.as_str().into())
        }
        UseTarget::Vehicle(id) => {
            let vehicle = client.vehicle(id, 1.0).filter(|vehicle| !vehicle.is_wreck())?;
            let name = &content.vehicle(vehicle.kind)?.name;
            if let Some(need) = client.story.vehicle_need(id, &client.space.layout) {
                return Some(story::parts_prompt(pen, name, [need].into_iter(), client));
            }
            if vehicle.health < 1.0 {
                let percent = (vehicle.health * 100.0).floor();
                return Some(
                    pen.format("hud.get_in_damaged", &[("item", name), ("percent", &percent)]),
                );
            }
            ("hud.get_in", name.as_str().into())
        }
        UseTarget::Fixture(id, fixture) => return story::fixture_prompt(pen, id, fixture, client),
        UseTarget::Lever(_) if client.bullets_fly() => ("hud.lever_to_instant", ShortText::new()),
        UseTarget::Lever(_) => ("hud.lever_to_ballistic", ShortText::new()),
        UseTarget::Water => ("hud.drink", ShortText::new()),
        UseTarget::Dropped(_, dropped) => {
            let item = content.item(dropped.guid)?;
            let slot_is_empty =
                item.slot().is_some_and(|slot| client.gear.wardrobe.worn(slot).is_none());
            let verb = if slot_is_empty { "hud.wear" } else { "hud.take" };
            (verb, held_item::name_with_count(&item.name, dropped.count.into()))
        }
    };
    Some(pen.format(verb, &[("item", &name)]))
}
