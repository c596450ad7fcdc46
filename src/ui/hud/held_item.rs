//! The held item's corner of the HUD, and the progress ring for using an item.

use egui::{Align2, Rect, Vec2, pos2, vec2};

use crate::base::{ShortText, short_text};
use crate::content::{ConsumeAnimation, GunDef, ItemDef, ItemUsage};
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::{GestureKind, HeldGun};
use crate::ui::theme::{ALARM, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};

/// The panel reaches this far above the screen's bottom edge.
pub const HEIGHT: f32 = MARGIN + 2.0 * PADDING + 54.0;

pub fn name_with_count(name: &str, count: u32) -> ShortText {
    if count > 1 { short_text!("{name} ×{count}") } else { name.into() }
}

pub fn draw(pen: &UiPen, context: &FrameContext) {
    let client = context.client;
    let pawn = context.client.pawn();
    let Some(item) = pawn.in_hand.guid().and_then(|guid| client.content.item(guid)) else { return };
    let Some(usage) = item.usage() else { return };
    let verb = match usage {
        ItemUsage::Gun(gun) => {
            if let Some(weapon) = pawn.weapon() {
                draw_ammo(pen, context, item, gun, weapon);
            }
            return;
        }
        ItemUsage::Melee(can) if can.fuel > 0.0 => "hud.pour",
        ItemUsage::Melee(tool) if tool.repairs > 0 => "hud.repair",
        ItemUsage::Melee(_) => "hud.strike",
        ItemUsage::Piece(_) => "hud.build",
        ItemUsage::Viewer(_) => "hud.mark",
        ItemUsage::Grenade(_) => "hud.throw",
        ItemUsage::Consumable(_) => "hud.consume",
    };
    let name = name_with_count(&item.name, client.gear.inventory.count(item.guid));
    let text = pen.format(verb, &[("item", &name)]);
    let corner = pen.screen.right_bottom() - Vec2::splat(MARGIN);
    pen.prompt(corner, Align2::RIGHT_BOTTOM, BindableAction::Fire, &text);

    if let Some(ItemUsage::Consumable(consumable)) = item.usage()
        && consumable.manner == ConsumeAnimation::Apply
        && client.roster.len() > 1
    {
        pen.prompt(
            corner - Vec2::Y * 35.0,
            Align2::RIGHT_BOTTOM,
            BindableAction::Aim,
            pen.translate("hud.tend"),
        );
    }

    if let Some(gesture) = pawn.gesture
        && matches!(
            gesture.kind,
            GestureKind::Eat
                | GestureKind::Drink
                | GestureKind::Apply
                | GestureKind::Tend
                | GestureKind::Build
                | GestureKind::Salvage
        )
    {
        pen.arc(pen.screen.center(), 20.0, 0.0..360.0 * gesture.progress(context.blend), 3.0, TEXT);
    }
}

fn draw_ammo(pen: &UiPen, context: &FrameContext, item: &ItemDef, gun: &GunDef, weapon: &HeldGun) {
    let state = weapon.state;
    let content = &context.client.content;
    let title = match state.attachments.sight.and_then(|sight| content.item(sight)) {
        _ if weapon.is_reloading() => pen.translate("hud.reloading").into(),
        Some(sight) => short_text!("{} · {}", item.name, sight.name),
        None => item.name.as_str().into(),
    };
    let corner = pen.screen.right_bottom() - Vec2::splat(MARGIN + PADDING);
    let title = pen.layout(&title, text_font(14.0), TEXT);
    let contents = Rect::from_min_max(corner - vec2(title.size().x.max(150.0), 54.0), corner);
    pen.faded(0.7).panel(contents.expand(PADDING));

    let baseline = corner.y - 11.0;
    let reserve = short_text!(" / {}", weapon.reserve);
    let reserve =
        pen.text(pos2(corner.x, baseline), Align2::RIGHT_BOTTOM, &reserve, mono_font(14.0), MUTED);
    let is_low = u16::from(state.ammo) * 5 <= u16::from(gun.magazine.get());
    let at = pos2(reserve.left(), baseline + 4.0);
    let color = if is_low { ALARM } else { TEXT };
    let count =
        pen.text(at, Align2::RIGHT_BOTTOM, &short_text!("{}", state.ammo), mono_font(28.0), color);
    pen.shadowed(pos2(corner.x, count.top()), Align2::RIGHT_BOTTOM, title);
    let mode = short_text!("fire_mode.{}", <&str>::from(gun.fire_mode(state.selector)));
    pen.text(
        pos2(contents.left(), baseline),
        Align2::LEFT_BOTTOM,
        pen.translate(&mode),
        mono_font(11.0),
        MUTED,
    );
    let share = f32::from(state.ammo) / f32::from(gun.magazine.get());
    pen.gauge(contents.with_min_y(corner.y - 3.0), share, color);
}
