//! The building HUD: why a placement is refused, the key hints, and the targeted piece's health.

use egui::{Align2, Rect, vec2};

use crate::base::{ShortText, short_text};
use crate::client::{Client, PlacementGhost};
use crate::content::StringTable;
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::building::{BuildingPiece, PlacementError, PlacementObstacle};
use crate::sim::piece_in_reach;
use crate::ui::theme::{ALARM, GOOD, MARGIN, TEXT, UiPen, text_font};

/// The key hints start this far above the bottom of the screen, clear of the held item's prompt.
const ABOVE_HELD: f32 = MARGIN + 35.0;

pub fn denial_text(denial: &PlacementError, client: &Client, language: &StringTable) -> ShortText {
    let (key, what) = match denial {
        PlacementError::Obstructed(PlacementObstacle::Player(id)) if *id == client.id() => {
            ("yourself", "")
        }
        PlacementError::Obstructed(PlacementObstacle::Player(id)) => {
            ("player", client.name_of(*id).unwrap_or_default())
        }
        PlacementError::Obstructed(PlacementObstacle::Thing(name)) => ("obstructed", name.as_str()),
        other => (other.into(), ""),
    };
    short_text!("{}", language.fill(&short_text!("denial.{key}"), &[("what", &what)]))
}

pub fn draw(pen: &UiPen, context: &FrameContext) {
    let client = context.client;
    let pointer = context.camera.pointer;
    let ghost = context.ghost();
    let has_hammer = has_hammer(client);
    let looked_at = if pointer.in_workzone {
        client.pointed_at(pointer.ray).and_then(|id| client.space.pieces().get(id))
    } else {
        piece_in_reach(&client.space, client.pawn().aim_line(client.step_context()))
            .map(|(_, piece)| piece)
    };
    match &ghost {
        Some(PlacementGhost { verdict: Err(denial), .. }) => {
            let rect = pen.label(
                pen.screen.center() + vec2(0.0, 34.0),
                Align2::CENTER_CENTER,
                &denial_text(denial, client, pen.localizer.language),
            );
            pen.painter.rect_filled(rect.with_max_x(rect.left() + 3.0), 1, ALARM);
        }
        Some(_) => {}
        None => {
            if let Some(piece) = looked_at {
                draw_health(pen, piece, has_hammer || pointer.in_workzone, client);
            }
        }
    }
    let keys: &[(BindableAction, &str)] = match (&ghost, pointer.in_workzone) {
        (Some(_), true) => &[
            (BindableAction::Fire, "put"),
            (BindableAction::Aim, "turn"),
            (BindableAction::Melee, "remove"),
            (BindableAction::Use, "leave"),
        ],
        (None, true) => &[
            (BindableAction::Fire, "pick"),
            (BindableAction::Melee, "remove"),
            (BindableAction::CameraWorkzone, "close"),
        ],
        (Some(PlacementGhost { is_freestanding: true, .. }), _) => &[
            (BindableAction::Aim, "turn"),
            (BindableAction::FireMode, "lower"),
            (BindableAction::Reload, "raise"),
        ],
        (Some(_), _) => &[(BindableAction::Aim, "turn")],
        (None, _)
            if has_hammer && looked_at.is_some_and(|piece| client.is_allied_with(piece.owner)) =>
        {
            &[(BindableAction::Aim, "salvage"), (BindableAction::Fire, "repair")]
        }
        (None, _) => &[],
    };
    let bottom = if pointer.in_workzone { super::held_item::HEIGHT + 4.0 } else { ABOVE_HELD };
    for (row, (action, verb)) in
        (0u8..).zip(keys.iter().filter(|(action, _)| pen.localizer.binding_name(*action).is_some()))
    {
        let at = pen.screen.right_bottom() - vec2(MARGIN, bottom + 35.0 * f32::from(row));
        pen.prompt(
            at,
            Align2::RIGHT_BOTTOM,
            *action,
            pen.translate(&short_text!("building.{verb}")),
        );
    }
}

pub(super) fn has_hammer(client: &Client) -> bool {
    let held = client.pawn().in_hand.guid().and_then(|guid| client.content.melee(guid));
    held.is_some_and(|melee| melee.repairs > 0)
}

/// An undamaged piece shows its health only with `always`.
fn draw_health(pen: &UiPen, piece: &BuildingPiece, always: bool, client: &Client) {
    let Some(item) = client.content.item(piece.kind) else { return };
    let Some(def) = client.content.piece(piece.kind) else { return };
    let name = &item.name;
    let full = def.health;
    if !always && piece.health >= full {
        return;
    }
    let at = pen.screen.center() + vec2(0.0, 26.0);
    pen.text(
        at,
        Align2::CENTER_CENTER,
        &short_text!("{name} · {} / {full}", piece.health),
        text_font(13.0),
        TEXT,
    );
    let share = f32::from(piece.health) / f32::from(full);
    pen.gauge(
        Rect::from_center_size(at + vec2(0.0, 13.0), vec2(120.0, 3.0)),
        share,
        if share < 0.3 { ALARM } else { GOOD },
    );
}
