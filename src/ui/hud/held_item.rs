//! The corner that shows what is in hand, and the ring that shows something being used up.

use egui::{Align2, Rect, Vec2, pos2, vec2};

use crate::content::ConsumeAnimation;
use crate::content::{GunDef, ItemDef, ItemUsage};
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::{GestureKind, HeldGun};
use crate::ui::theme::{ALARM, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};

/// From the screen's bottom edge to above the panel.
pub const HEIGHT: f32 = MARGIN + 2.0 * PADDING + 54.0;

pub fn name_with_count(name: &str, count: u32) -> String {
    if count > 1 { format!("{name} ×{count}") } else { name.to_owned() }
}

pub fn draw(pen: &UiPen, context: &FrameContext) -> Option<()> {
    let client = context.client;
    let pawn = context.client.pawn();
    let item = client.content.item(pawn.in_hand.guid()?)?;
    let verb = match item.usage()? {
        ItemUsage::Gun(gun) => return draw_ammo(pen, context, item, gun, pawn.weapon()?),
        ItemUsage::Melee(_) => "hud.strike",
        ItemUsage::Piece(_) => "hud.build",
        ItemUsage::Grenade(_) => "hud.throw",
        ItemUsage::Consumable(_) => "hud.consume",
    };
    let name = name_with_count(&item.name, client.kit.inventory.count(item.guid));
    let text = pen.localizer.language.format(verb, &[("item", &name)]);
    let corner = pen.screen.right_bottom() - Vec2::splat(MARGIN);
    pen.prompt(corner, Align2::RIGHT_BOTTOM, BindableAction::Fire, &text);

    if matches!(item.usage(), Some(ItemUsage::Consumable(it)) if it.manner == ConsumeAnimation::Apply)
        && client.roster.len() > 1
    {
        pen.prompt(
            corner - Vec2::Y * 35.0,
            Align2::RIGHT_BOTTOM,
            BindableAction::Aim,
            pen.translate("hud.tend"),
        );
    }

    let using = pawn.gesture.filter(|it| {
        matches!(
            it.kind,
            GestureKind::Eat
                | GestureKind::Drink
                | GestureKind::Apply
                | GestureKind::Tend
                | GestureKind::Build
                | GestureKind::Salvage
        )
    })?;
    pen.arc(pen.screen.center(), 20.0, 0.0..360.0 * using.progress(context.blend), 3.0, TEXT);
    Some(())
}

fn draw_ammo(
    pen: &UiPen,
    context: &FrameContext,
    item: &ItemDef,
    gun: &GunDef,
    weapon: &HeldGun,
) -> Option<()> {
    let state = weapon.state;
    let content = &context.client.content;
    let title = match state.attachments.sight.and_then(|sight| content.item(sight)) {
        _ if weapon.is_reloading() => pen.translate("hud.reloading").to_owned(),
        Some(sight) => format!("{} · {}", item.name, sight.name),
        None => item.name.clone(),
    };
    let corner = pen.screen.right_bottom() - Vec2::splat(MARGIN + PADDING);
    let title_width = pen.painter.layout_no_wrap(title.clone(), text_font(14.0), TEXT).size().x;
    let contents = Rect::from_min_max(corner - vec2(title_width.max(150.0), 54.0), corner);
    pen.faded(0.7).panel(contents.expand(PADDING));

    let baseline = corner.y - 11.0;
    let reserve = format!(" / {}", weapon.reserve);
    let reserve =
        pen.text(pos2(corner.x, baseline), Align2::RIGHT_BOTTOM, &reserve, mono_font(14.0), MUTED);
    let is_low = u16::from(state.ammo) * 5 <= u16::from(gun.magazine.get());
    let at = pos2(reserve.left(), baseline + 4.0);
    let color = if is_low { ALARM } else { TEXT };
    let count = pen.text(at, Align2::RIGHT_BOTTOM, &state.ammo.to_string(), mono_font(28.0), color);
    pen.text(pos2(corner.x, count.top()), Align2::RIGHT_BOTTOM, &title, text_font(14.0), TEXT);
    let mode = format!("fire_mode.{}", <&str>::from(gun.fire_mode(state.selector)));
    pen.text(
        pos2(contents.left(), baseline),
        Align2::LEFT_BOTTOM,
        pen.translate(&mode),
        mono_font(11.0),
        MUTED,
    );
    let share = f32::from(state.ammo) / f32::from(gun.magazine.get());
    pen.gauge(contents.with_min_y(corner.y - 3.0), share, color);
    Some(())
}
