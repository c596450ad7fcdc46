//! Crosshair, compass, ammunition, breath, and the prompt for what can be used.

use egui::{Align2, Rect, Vec2, pos2, vec2};

use super::theme::{
    ACCENT, ALARM, COOL, MARGIN, PADDING, Pen, QUIET, SHADOW, TEXT, figures, words,
};
use crate::base::{Look, smoothstep};
use crate::content::Slot;
use crate::scene::Moment;
use crate::settings::Control;
use crate::sim::pickup_in_reach;

/// The compass shows this many degrees to each side, at this many points a degree.
const COMPASS_DEGREES: f32 = 62.0;
const COMPASS_SCALE: f32 = 2.4;
pub const BEARINGS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const CROSSHAIR_ARM: f32 = 7.0;

pub fn draw(pen: &Pen, moment: &Moment) {
    let unaimed = pen.faded(1.0 - moment.perspective.optics.aim_alpha * 2.0);
    crosshair(&unaimed, moment);
    compass(&unaimed, moment.perspective.look);
    ammunition(pen, moment);
    glasses(pen, moment);
    breath(pen, moment);
    prompt(&unaimed, moment);
}

/// Its arms stand at the edge of the spread cone.
fn crosshair(pen: &Pen, moment: &Moment) {
    let (center, pawn) = (pen.screen.center(), moment.client.pawn());
    pen.painter.circle(center, 1.3, TEXT, (0.8, SHADOW));
    let Some(gun) = pawn.gun(&moment.client.content) else { return };
    let spread = pawn.spread(gun).to_radians().tan();
    let gap = spread / moment.perspective.viewpoint.half_tangent(1.0) * pen.screen.height() / 2.0;
    for arm in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
        let start = center + arm * gap.max(3.0);
        pen.line([start, start + arm * CROSSHAIR_ARM], 1.4, TEXT);
    }
}

fn compass(pen: &Pen, look: Look) {
    let top = pen.screen.center_top() + vec2(0.0, MARGIN);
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
    pen.line([top + vec2(0.0, 19.0), top + vec2(0.0, 24.0)], 1.5, TEXT);
}

fn ammunition(pen: &Pen, moment: &Moment) -> Option<()> {
    let (content, weapon) = (&moment.client.content, moment.client.pawn().weapon?);
    let (item, gun) = (content.item(weapon.gun)?, content.gun(weapon.gun)?);
    let title = match weapon.sight.and_then(|sight| content.item(sight)) {
        _ if weapon.is_reloading() => pen.say("hud.reloading").to_owned(),
        Some(sight) => format!("{} · {}", item.name, sight.name),
        None => item.name.clone(),
    };
    let corner = pen.screen.right_bottom() - Vec2::splat(MARGIN + PADDING);
    let title_width = pen.painter.layout_no_wrap(title.clone(), words(14.0), TEXT).size().x;
    let contents = Rect::from_min_max(corner - vec2(title_width.max(120.0), 54.0), corner);
    pen.faded(0.7).panel(contents.expand(PADDING));
    let reserve = pen.text(
        corner - vec2(0.0, 11.0),
        Align2::RIGHT_BOTTOM,
        &format!(" / {}", weapon.reserve),
        figures(14.0),
        QUIET,
    );
    let is_low = u16::from(weapon.ammo) * 5 <= u16::from(gun.magazine.get());
    let color = if is_low { ALARM } else { TEXT };
    let count = pen.text(
        pos2(reserve.left(), corner.y - 7.0),
        Align2::RIGHT_BOTTOM,
        &weapon.ammo.to_string(),
        figures(28.0),
        color,
    );
    pen.text(pos2(corner.x, count.top()), Align2::RIGHT_BOTTOM, &title, words(14.0), TEXT);
    let share = f32::from(weapon.ammo) / f32::from(gun.magazine.get());
    pen.gauge(contents.with_min_y(corner.y - 3.0), share, color);
    Some(())
}

fn glasses(pen: &Pen, moment: &Moment) -> Option<()> {
    let (content, wardrobe) = (&moment.client.content, &moment.client.kit.wardrobe);
    let item = content.item(wardrobe.worn(Slot::Glasses)?.guid)?;
    let at = pen.screen.left_bottom() + vec2(MARGIN, -MARGIN);
    let text = format!(
        "{} · {}",
        item.name,
        pen.say(if wardrobe.vision(content).is_some() { "values.true" } else { "values.false" })
    );
    pen.prompt(at, Align2::LEFT_BOTTOM, Control::Vision, &text);
    Some(())
}

fn breath(pen: &Pen, moment: &Moment) {
    let (optics, breath) = (moment.perspective.optics, moment.client.pawn().aim.breath);
    let at = pen.screen.center_bottom() - vec2(0.0, MARGIN + 12.0);
    if breath < 1.0 {
        let color = if breath < 0.25 { ALARM } else { COOL };
        pen.gauge(Rect::from_center_size(at, vec2(140.0, 4.0)), breath, color);
    } else if optics.sight_zoom > 1.0 {
        pen.faded(optics.aim_alpha * 0.9).prompt(
            at,
            Align2::CENTER_CENTER,
            Control::HoldBreath,
            pen.say("hud.hold_breath"),
        );
    }
}

fn prompt(pen: &Pen, moment: &Moment) -> Option<()> {
    let client = moment.client;
    let pickup = pickup_in_reach(&client.space, client.pawn().aim_ray())?;
    let item = client.content.item_named(&pickup.item).ok()?;
    let fits = client.pawn().gun(&client.content).is_some_and(|gun| gun.sights.contains(&item.id));
    let verb = match item.garment {
        Some(_) => "hud.wear",
        None if fits => "hud.fit",
        None => "hud.take",
    };
    pen.prompt(
        pen.screen.center() + vec2(0.0, 64.0),
        Align2::CENTER_CENTER,
        Control::Use,
        &pen.voice.language.fill(verb, &[("item", &item.name)]),
    );
    Some(())
}
