//! Crosshair, compass, and the prompt for what can be used. Vitals and what is held each have a file.

mod belt;
pub mod building;
mod dashboard;
pub mod goals;
mod held;
pub mod remains;
pub mod stopwatch;
mod vitals;

pub use belt::Belt;
use egui::{Align2, Rect, Vec2, vec2};

use super::theme::{ACCENT, ALARM, MARGIN, Pen, SHADOW, TEXT, figures};
use crate::base::{Look, smoothstep};
use crate::client::Client;
use crate::content::Role;
use crate::scene::Moment;
use crate::settings::Control;
use crate::sim::{Stance, Takeable};

/// The compass shows this many degrees to each side, at this many points a degree.
const COMPASS_DEGREES: f32 = 62.0;
const COMPASS_SCALE: f32 = 2.4;
pub const BEARINGS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const CROSSHAIR_ARM: f32 = 7.0;

pub fn draw(pen: &Pen, moment: &Moment) {
    let view = &moment.perspective;
    // From behind the body there are no sights to take the crosshair's place.
    let unaimed = pen.faded(1.0 - view.optics.aim_alpha * 2.0 * f32::from(view.is_own_eyes));
    compass(&unaimed, moment.perspective.look, moment.client);
    vitals::draw(pen, moment);
    if let Some(ride) = moment.client.stride(moment.blend).ride {
        return dashboard::draw(pen, moment, ride).unwrap_or_default();
    }
    crosshair(&unaimed, moment);
    obstacle(pen, moment);
    held::draw(pen, moment);
    building::draw(pen, moment);
    prompt(pen, moment);
}

/// Its arms stand at the edge of the spread cone. It stays on the aim while the picture is jolted.
fn crosshair(pen: &Pen, moment: &Moment) {
    let view = &moment.perspective;
    let pawn = moment.client.pawn();
    let Some(center) = pen.locate(view.look.forward(), view) else { return };
    pen.painter.circle(center, 1.3, TEXT, (0.8, SHADOW));
    let is_ready = !pawn.motion.stance.needs_both_hands();
    let Some(gun) = pawn.gun(&moment.client.content).filter(|_| is_ready) else { return };
    let spread = pawn.spread(gun).to_radians().tan();
    let gap =
        spread / view.viewpoint.half_tangent(view.optics.view_zoom) * pen.screen.height() / 2.0;
    for arm in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
        let start = center + arm * gap.max(3.0);
        pen.line([start, start + arm * CROSSHAIR_ARM], 1.4, TEXT);
    }
}

/// A barred ring on the cover that a third-person shot would hit.
fn obstacle(pen: &Pen, moment: &Moment) -> Option<()> {
    const RADIUS: f32 = 8.0;
    let client = moment.client;
    let view = &moment.perspective;
    client.pawn().weapon().filter(|_| !client.pawn().motion.stance.needs_both_hands())?;
    let point = client.obstacle(view.look, moment.blend)?;
    let at = pen.locate(point - view.viewpoint.position, view)?;
    pen.arc(at, RADIUS, 0.0..360.0, 2.0, ALARM);
    pen.line([-1.0, 1.0].map(|end| at + vec2(0.7, -0.7) * RADIUS * end), 2.0, ALARM);
    Some(())
}

fn compass(pen: &Pen, look: Look, client: &Client) {
    let top = pen.screen.center_top() + vec2(0.0, MARGIN);
    let size = vec2(2.0 * COMPASS_DEGREES * COMPASS_SCALE, 20.0);
    pen.faded(0.35).panel(Rect::from_center_size(top + vec2(0.0, 8.0), size));
    for bearing in (0..360u16).step_by(15) {
        let off = (Look { yaw: f32::from(bearing), ..look } - look).x;
        if off.abs() > COMPASS_DEGREES {
            continue;
        }
        let pen = pen.faded(smoothstep(COMPASS_DEGREES, COMPASS_DEGREES * 0.6, off.abs()));
        let at = top + vec2(off * COMPASS_SCALE, 8.0);
        if bearing % 45 == 0 {
            let color = if bearing == 0 { ACCENT } else { TEXT };
            pen.text(
                at,
                Align2::CENTER_CENTER,
                BEARINGS[usize::from(bearing / 45)],
                figures(13.0),
                color,
            );
        } else {
            pen.faded(0.7).line([at - vec2(0.0, 3.0), at + vec2(0.0, 3.0)], 1.0, TEXT);
        }
    }
    for pile in &client.remains.piles {
        // One that is behind waits at the nearer end.
        let off = (Look::along(pile.at - client.pawn().motion.eye()) - look).x;
        let at = top + vec2(off.clamp(-COMPASS_DEGREES, COMPASS_DEGREES) * COMPASS_SCALE, 22.0);
        pen.painter.circle(at, 3.5, remains::color(pile), (1.0, SHADOW));
    }
    pen.line([top + vec2(0.0, 19.0), top + vec2(0.0, 24.0)], 1.5, TEXT);
}

fn prompt(pen: &Pen, moment: &Moment) {
    let pawn = moment.client.pawn();
    let screen = pen.screen;
    if let Some(text) = offer(pen, moment) {
        pen.prompt(screen.center() + vec2(0.0, 64.0), Align2::CENTER_CENTER, Control::Use, &text);
    }
    let zoom = moment.perspective.optics.sight_zoom;
    let (control, text) = match pawn.motion.stance {
        Stance::Climb => (Control::Jump, "hud.let_go"),
        Stance::Swim if moment.is_submerged() => (Control::Jump, "hud.rise"),
        Stance::Swim => (Control::Crouch, "hud.dive"),
        _ if zoom > 1.0 && pawn.vitals.breath == 1.0 => (Control::HoldBreath, "hud.hold_breath"),
        _ if is_missing_a_scope(moment) => (Control::Perspective, "hud.scope_view"),
        _ => return,
    };
    let at = screen.center_bottom() - vec2(0.0, MARGIN + 28.0);
    pen.faded(0.9).prompt(at, Align2::CENTER_CENTER, control, pen.say(text));
}

/// Aiming a scoped gun in third person, where the rules would allow the first.
fn is_missing_a_scope(Moment { client, perspective, .. }: &Moment) -> bool {
    perspective.optics.aim_alpha == 1.0
        && !perspective.is_own_eyes
        && !client.rules().camera.is_third_person(false, false)
        && client.pawn().sight(&client.content).is_some_and(|it| it.is_scope())
}

/// What pressing use would do.
fn offer(pen: &Pen, moment: &Moment) -> Option<String> {
    let client = moment.client;
    let content = &moment.client.content;
    let (verb, name) = match client.in_reach().filter(|_| {
        moment.perspective.optics.aim_alpha < 0.5 && !moment.perspective.pointer.in_workzone
    })? {
        Takeable::OnShow(pickup) => {
            let item = content.item_named(&pickup.item).ok()?;
            let verb = match client.kit.mount_for(content, item) {
                Some(_) => "hud.fit",
                None if item.garment.is_some() => "hud.wear",
                None => "hud.take",
            };
            (verb, item.name.clone())
        }
        Takeable::Fitting(_, piece) => {
            let verb = match piece.role {
                Role::Door | Role::Bed if !client.is_allied_with(piece.owner) => "hud.locked",
                Role::Door if piece.is_open => "hud.shut",
                Role::Bed => "hud.claim",
                _ => "hud.open",
            };
            (verb, content.item(piece.kind)?.name.clone())
        }
        Takeable::Vehicle(id) => {
            let vehicle = client.vehicle(id, 1.0).filter(|it| !it.is_a_wreck())?;
            ("hud.get_in", content.vehicle(vehicle.kind)?.name.clone())
        }
        Takeable::Water => ("hud.drink", String::new()),
        Takeable::Dropped(_, it) => {
            let item = content.item(it.guid)?;
            let is_bare = item.slot().is_some_and(|slot| client.kit.wardrobe.worn(slot).is_none());
            (
                if is_bare { "hud.wear" } else { "hud.take" },
                held::counted(&item.name, it.count.into()),
            )
        }
    };
    Some(pen.voice.language.fill(verb, &[("item", &name)]))
}
