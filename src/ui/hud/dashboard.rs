//! The vehicle HUD: speed, fuel and health, the seat's keys, and a turret's aim.

use egui::{Align2, Pos2, Rect, Shape, Vec2, vec2};
use glam::Vec3;

use super::held_item;
use crate::base::short_text;
use crate::content::{VehicleClass, VehicleDef};
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::{Ray, RideState};
use crate::ui::theme::{
    ACCENT, ALARM, COOL, GOOD, MARGIN, MUTED, PADDING, PANEL, TEXT, UiPen, mono_font, text_font,
};

const WIDTH: f32 = 196.0;
const ROW_HEIGHT: f32 = 17.0;
const LOW_SHARE: f32 = 0.2;
/// A turret's aim marker is this many metres away when it points at the sky.
const MAX_AIM_DISTANCE: f32 = 500.0;

pub fn draw(pen: &UiPen, context: &FrameContext, ride: RideState) {
    let Some(def) = context.client.content.vehicle(ride.vehicle.kind) else { return };
    let pawn = context.client.pawn();
    // What a passenger holds is shown in the corner.
    let lift = if pawn.has_free_hands() && pawn.in_hand.guid().is_some() {
        held_item::HEIGHT
    } else {
        0.0
    };
    let gauges = draw_gauges(
        &pen.within(pen.screen.with_max_y(pen.screen.bottom() - lift)),
        context,
        ride,
        def,
    );
    let keys = key_hints(ride, pawn.aims_from_seat(), def);
    let mut at = gauges.right_top() - vec2(PADDING, 20.0);
    // The background's size is known only once the keys have been drawn on it.
    let background = pen.painter.add(Shape::Noop);
    let mut bounds = Rect::NOTHING;
    for (actions, text_key) in keys.rev() {
        let mut row =
            pen.text(at, Align2::RIGHT_CENTER, pen.translate(text_key), text_font(13.0), TEXT);
        row.min.x -= 4.0;
        for key in actions.iter().rev().filter_map(|action| pen.localizer.binding_name(*action)) {
            row |= pen.key_cap(egui::pos2(row.left() - 3.0, at.y), Align2::RIGHT_CENTER, &key);
        }
        bounds |= row;
        at.y -= 21.0;
    }
    let panel = bounds.expand2(vec2(PADDING, PADDING / 2.0));
    pen.painter.set(background, Shape::rect_filled(panel, 6, PANEL.gamma_multiply(0.7)));
    if pawn.aims_from_seat() && !context.camera.is_first_person {
        draw_aim_ring(pen, context, ride);
    }
}

fn draw_gauges(pen: &UiPen, context: &FrameContext, ride: RideState, def: &VehicleDef) -> Rect {
    let vehicle = ride.vehicle;
    let chassis = ride.vehicle.chassis;
    let rows = [
        Some(("hud.fuel", vehicle.fuel, if vehicle.fuel < LOW_SHARE { ALARM } else { ACCENT })),
        Some(("hud.hull", vehicle.health, if vehicle.health < LOW_SHARE { ALARM } else { GOOD })),
        (def.engine == VehicleClass::Plane).then_some(("hud.throttle", vehicle.power, COOL)),
        ride.gun.map(|_| ("hud.heat", ride.heat, if ride.is_overheated { ALARM } else { COOL })),
    ];
    let size = vec2(WIDTH, 62.0 + ROW_HEIGHT * rows.iter().flatten().count() as f32);
    let panel =
        Align2::RIGHT_BOTTOM.anchor_size(pen.screen.right_bottom() - Vec2::splat(MARGIN), size);
    pen.faded(0.7).panel(panel);
    let inner = panel.shrink(PADDING);
    let seat = short_text!("{} · {}/{}", def.name, ride.seat.index + 1, def.seats.len());
    pen.text(inner.left_top() - vec2(0.0, 4.0), Align2::LEFT_TOP, &seat, text_font(13.0), MUTED);
    let draw_number = |at: Pos2, anchor: Align2, key: &str, value: f32| {
        pen.text(
            at,
            anchor,
            &pen.format(key, &[("n", &short_text!("{value:.0}"))]),
            mono_font(18.0),
            TEXT,
        );
    };
    draw_number(
        inner.left_top() + vec2(0.0, 14.0),
        Align2::LEFT_TOP,
        "hud.speed",
        chassis.velocity.length() * 3.6,
    );
    if def.engine.flies() {
        let height =
            chassis.position.y - context.client.space.terrain_under(chassis.position).0.max(0.0);
        draw_number(
            inner.right_top() + vec2(0.0, 14.0),
            Align2::RIGHT_TOP,
            "hud.height",
            height.max(0.0),
        );
    }
    for (row, (key, share, color)) in rows.into_iter().flatten().enumerate() {
        let at = inner.left_top() + vec2(0.0, 48.0 + ROW_HEIGHT * row as f32);
        pen.text(at, Align2::LEFT_CENTER, pen.translate(key), text_font(12.0), TEXT);
        pen.gauge(
            Rect::from_min_max(at + vec2(58.0, -2.0), egui::pos2(inner.right(), at.y + 2.0)),
            share,
            color,
        );
    }
    panel
}

/// Some actions, and the language key of what they do.
type KeyHint = (&'static [BindableAction], &'static str);

fn key_hints(
    ride: RideState,
    is_armed: bool,
    def: &VehicleDef,
) -> impl DoubleEndedIterator<Item = &'static KeyHint> {
    use BindableAction::*;
    const STEERING: KeyHint = (&[RollLeft, RollRight, PitchUp, PitchDown], "hud.fly");
    const TURNING: KeyHint = (&[Left, Right], "hud.turn");
    const LOOKING: KeyHint = (&[Aim], "hud.look_about");
    let seat_hints: &[KeyHint] = match def.engine {
        _ if is_armed => &[(&[Fire], "hud.shoot")],
        _ if !ride.is_driving() => &[],
        VehicleClass::Car => &[
            (&[Forward, Left, Back, Right], "hud.drive"),
            (&[Jump], "hud.handbrake"),
            (&[Fire], "hud.horn"),
        ],
        VehicleClass::Plane => &[(&[Forward, Back], "hud.throttle"), TURNING, STEERING, LOOKING],
        VehicleClass::Helicopter => {
            &[(&[Forward, Back], "hud.climb"), TURNING, STEERING, (&[Jump], "hud.hover"), LOOKING]
        }
        VehicleClass::Blimp => {
            &[(&[Jump, Crouch], "hud.climb"), (&[Forward, Back], "hud.throttle"), TURNING, LOOKING]
        }
    };
    let reload: &KeyHint = if is_armed && ride.gun.is_none() {
        &(&[Reload], "hud.reload_or_next_seat")
    } else {
        &(&[Reload], "hud.next_seat")
    };
    let common: [&KeyHint; 3] = [&(&[Perspective], "hud.view"), reload, &(&[Use], "hud.get_out")];
    seat_hints.iter().chain(common)
}

/// In third person, a weapon in a seat does not point at the centre of the screen.
fn draw_aim_ring(pen: &UiPen, context: &FrameContext, ride: RideState) {
    let view = &context.camera;
    let ray = Ray {
        origin: context.client.interpolated_pawn(context.blend).boom.eye,
        direction: ride.facing(view.local_look) * Vec3::NEG_Z,
    };
    let point = context
        .client
        .trace(ray, MAX_AIM_DISTANCE)
        .map_or(ray.at(MAX_AIM_DISTANCE), |hit| hit.point);
    if let Some(at) = pen.project(point - view.viewpoint.position, view) {
        pen.arc(at, 7.0, 0.0..360.0, 1.4, TEXT);
    }
}
