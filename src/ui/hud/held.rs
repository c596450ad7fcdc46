//! The corner that shows what is in hand, and the ring that shows something being used up.

use egui::{Align2, Rect, Vec2, pos2, vec2};

use crate::content::Manner;
use crate::content::{Gun, ItemDef, Usage};
use crate::scene::Moment;
use crate::settings::Control;
use crate::sim::{Move, Weapon};
use crate::ui::theme::{ALARM, MARGIN, PADDING, Pen, QUIET, TEXT, figures, words};

/// From the screen's bottom edge to above the panel.
pub const HEIGHT: f32 = MARGIN + 2.0 * PADDING + 54.0;

pub fn counted(name: &str, count: u32) -> String {
    if count > 1 { format!("{name} ×{count}") } else { name.to_owned() }
}

pub fn draw(pen: &Pen, moment: &Moment) -> Option<()> {
    let client = moment.client;
    let pawn = moment.client.pawn();
    let item = client.content.item(pawn.in_hand.guid()?)?;
    let verb = match item.usage()? {
        Usage::Gun(gun) => return ammunition(pen, moment, item, gun, pawn.weapon()?),
        Usage::Melee(_) => "hud.strike",
        Usage::Piece(_) => "hud.build",
        Usage::Grenade(_) => "hud.throw",
        Usage::Consumable(_) => "hud.consume",
    };
    let name = counted(&item.name, client.kit.inventory.count(item.guid));
    let text = pen.voice.language.fill(verb, &[("item", &name)]);
    let corner = pen.screen.right_bottom() - Vec2::splat(MARGIN);
    pen.prompt(corner, Align2::RIGHT_BOTTOM, Control::Fire, &text);

    if matches!(item.usage(), Some(Usage::Consumable(it)) if it.manner == Manner::Apply)
        && client.roster.len() > 1
    {
        pen.prompt(
            corner - Vec2::Y * 35.0,
            Align2::RIGHT_BOTTOM,
            Control::Aim,
            pen.say("hud.tend"),
        );
    }

    let using = pawn.gesture.filter(|it| {
        matches!(
            it.kind,
            Move::Eat | Move::Drink | Move::Apply | Move::Tend | Move::Build | Move::Salvage
        )
    })?;
    pen.arc(pen.screen.center(), 20.0, 0.0..360.0 * using.progress(moment.blend), 3.0, TEXT);
    Some(())
}

fn ammunition(
    pen: &Pen,
    moment: &Moment,
    item: &ItemDef,
    gun: &Gun,
    weapon: &Weapon,
) -> Option<()> {
    let state = weapon.state;
    let content = &moment.client.content;
    let title = match state.attachments.sight.and_then(|sight| content.item(sight)) {
        _ if weapon.is_reloading() => pen.say("hud.reloading").to_owned(),
        Some(sight) => format!("{} · {}", item.name, sight.name),
        None => item.name.clone(),
    };
    let corner = pen.screen.right_bottom() - Vec2::splat(MARGIN + PADDING);
    let title_width = pen.painter.layout_no_wrap(title.clone(), words(14.0), TEXT).size().x;
    let contents = Rect::from_min_max(corner - vec2(title_width.max(150.0), 54.0), corner);
    pen.faded(0.7).panel(contents.expand(PADDING));

    let baseline = corner.y - 11.0;
    let reserve = format!(" / {}", weapon.reserve);
    let reserve =
        pen.text(pos2(corner.x, baseline), Align2::RIGHT_BOTTOM, &reserve, figures(14.0), QUIET);
    let is_low = u16::from(state.ammo) * 5 <= u16::from(gun.magazine.get());
    let at = pos2(reserve.left(), baseline + 4.0);
    let color = if is_low { ALARM } else { TEXT };
    let count = pen.text(at, Align2::RIGHT_BOTTOM, &state.ammo.to_string(), figures(28.0), color);
    pen.text(pos2(corner.x, count.top()), Align2::RIGHT_BOTTOM, &title, words(14.0), TEXT);
    let mode = format!("fire_mode.{}", <&str>::from(gun.fire_mode(state.selector)));
    pen.text(
        pos2(contents.left(), baseline),
        Align2::LEFT_BOTTOM,
        pen.say(&mode),
        figures(11.0),
        QUIET,
    );
    let share = f32::from(state.ammo) / f32::from(gun.magazine.get());
    pen.gauge(contents.with_min_y(corner.y - 3.0), share, color);
    Some(())
}
