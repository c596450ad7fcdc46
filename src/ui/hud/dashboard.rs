//! For somebody in a vehicle: its speed, fuel and health, the seat's keys, and a turret's aim.

use egui::{Align2, Pos2, Rect, Shape, Vec2, vec2};
use glam::Vec3;

use crate::content::{Engine, VehicleDef};
use crate::scene::Moment;
use crate::settings::Control;
use crate::sim::{Ray, Ride};
use crate::ui::theme::{
    ACCENT, ALARM, COOL, GOOD, MARGIN, PADDING, PANEL, Pen, QUIET, TEXT, figures, words,
};

const WIDTH: f32 = 196.0;
const ROW: f32 = 17.0;
const LOW: f32 = 0.2;
/// Metres. A turret's mark on the sky is this far off.
const FURTHEST: f32 = 500.0;

pub fn draw(pen: &Pen, moment: &Moment, ride: Ride) -> Option<()> {
    let def = moment.client.content.vehicle(ride.vehicle.kind)?;
    let below = gauges(pen, moment, ride, def);
    let keys = keys(ride, def);
    let mut at = below.right_top() - vec2(PADDING, 20.0);
    // Its size is known only once the keys are drawn on it.
    let behind = pen.painter.add(Shape::Noop);
    let mut bounds = Rect::NOTHING;
    for (controls, does) in keys.into_iter().rev() {
        let mut row = pen.text(at, Align2::RIGHT_CENTER, pen.say(does), words(13.0), TEXT);
        row.min.x -= 4.0;
        for key in controls.iter().rev().filter_map(|it| pen.voice.hint(*it)) {
            row |= pen.key(egui::pos2(row.left() - 3.0, at.y), Align2::RIGHT_CENTER, &key);
        }
        bounds |= row;
        at.y -= 21.0;
    }
    let panel = bounds.expand2(vec2(PADDING, PADDING / 2.0));
    pen.painter.set(behind, Shape::rect_filled(panel, 6, PANEL.gamma_multiply(0.7)));
    ride.gun.and_then(|_| mark(pen, moment, ride))
}

fn gauges(pen: &Pen, moment: &Moment, ride: Ride, def: &VehicleDef) -> Rect {
    let vehicle = ride.vehicle;
    let chassis = ride.vehicle.chassis;
    let rows = [
        Some(("hud.fuel", vehicle.fuel, if vehicle.fuel < LOW { ALARM } else { ACCENT })),
        Some(("hud.hull", vehicle.health, if vehicle.health < LOW { ALARM } else { GOOD })),
        (def.engine == Engine::Plane).then_some(("hud.throttle", vehicle.power, COOL)),
        ride.gun.map(|_| ("hud.heat", ride.heat, if ride.is_overheated { ALARM } else { COOL })),
    ];
    let size = vec2(WIDTH, 62.0 + ROW * rows.iter().flatten().count() as f32);
    let panel =
        Align2::RIGHT_BOTTOM.anchor_size(pen.screen.right_bottom() - Vec2::splat(MARGIN), size);
    pen.faded(0.7).panel(panel);
    let inner = panel.shrink(PADDING);
    let seat = format!("{} · {}/{}", def.name, ride.seat.place + 1, def.seats.len());
    pen.text(inner.left_top() - vec2(0.0, 4.0), Align2::LEFT_TOP, &seat, words(13.0), QUIET);
    let figure = |at: Pos2, anchor: Align2, key: &str, value: f32| {
        pen.text(
            at,
            anchor,
            &pen.voice.language.fill(key, &[("n", &format!("{value:.0}"))]),
            figures(18.0),
            TEXT,
        );
    };
    figure(
        inner.left_top() + vec2(0.0, 14.0),
        Align2::LEFT_TOP,
        "hud.speed",
        chassis.velocity.length() * 3.6,
    );
    if def.engine.flies() {
        let height =
            chassis.position.y - moment.client.space.terrain_under(chassis.position).0.max(0.0);
        figure(
            inner.right_top() + vec2(0.0, 14.0),
            Align2::RIGHT_TOP,
            "hud.height",
            height.max(0.0),
        );
    }
    for (row, (key, share, color)) in rows.into_iter().flatten().enumerate() {
        let at = inner.left_top() + vec2(0.0, 48.0 + ROW * row as f32);
        pen.text(at, Align2::LEFT_CENTER, pen.say(key), words(12.0), TEXT);
        pen.gauge(
            Rect::from_min_max(at + vec2(58.0, -2.0), egui::pos2(inner.right(), at.y + 2.0)),
            share,
            color,
        );
    }
    panel
}

fn keys(ride: Ride, def: &VehicleDef) -> Vec<(&'static [Control], &'static str)> {
    use Control::*;
    let steering: (&[Control], &str) = (&[RollLeft, RollRight, PitchUp, PitchDown], "hud.fly");
    let turning = (&[Left, Right][..], "hud.turn");
    let looking = (&[Aim][..], "hud.look_about");
    let own: Vec<(&[Control], &str)> = match def.engine {
        _ if ride.gun.is_some() => vec![(&[Fire], "hud.shoot")],
        _ if !ride.is_driving() => Vec::new(),
        Engine::Car => vec![
            (&[Forward, Left, Back, Right], "hud.drive"),
            (&[Jump], "hud.handbrake"),
            (&[Fire], "hud.horn"),
        ],
        Engine::Plane => vec![(&[Forward, Back], "hud.throttle"), turning, steering, looking],
        Engine::Helicopter => vec![
            (&[Forward, Back], "hud.climb"),
            turning,
            steering,
            (&[Jump], "hud.hover"),
            looking,
        ],
        Engine::Blimp => vec![
            (&[Jump, Crouch], "hud.climb"),
            (&[Forward, Back], "hud.throttle"),
            turning,
            looking,
        ],
    };
    let common: [(&[Control], &str); 3] =
        [(&[Perspective], "hud.view"), (&[Reload], "hud.next_seat"), (&[Use], "hud.get_out")];
    own.into_iter().chain(common).collect()
}

/// From behind, the middle of the picture is not where the turret points.
fn mark(pen: &Pen, moment: &Moment, ride: Ride) -> Option<()> {
    let view = Some(&moment.perspective).filter(|it| !it.is_own_eyes)?;
    let ray = Ray {
        origin: moment.client.stride(moment.blend).boom.eye,
        direction: ride.facing(view.own_look) * Vec3::NEG_Z,
    };
    let point = moment.client.trace(ray, FURTHEST).map_or(ray.at(FURTHEST), |it| it.point);
    let at = pen.locate(point - view.viewpoint.position, view)?;
    pen.arc(at, 7.0, 0.0..360.0, 1.4, TEXT);
    Some(())
}
