//! Why the ghost is red, the keys that work it, and the health of the piece that is looked at.

use egui::{Align2, Rect, vec2};

use crate::client::{Client, Ghost};
use crate::content::Language;
use crate::scene::Moment;
use crate::settings::Control;
use crate::sim::building::{Denial, Obstacle, Piece};
use crate::sim::piece_in_reach;
use crate::ui::theme::{ALARM, GOOD, MARGIN, Pen, TEXT, words};

/// From the bottom of the screen to above the prompt for what is held.
const ABOVE_HELD: f32 = MARGIN + 35.0;

pub fn explain(denial: &Denial, client: &Client, language: &Language) -> String {
    let (key, what) = match denial {
        Denial::Obstructed(Obstacle::Player(id)) if *id == client.id() => ("yourself", ""),
        Denial::Obstructed(Obstacle::Player(id)) => {
            ("player", client.name_of(*id).unwrap_or_default())
        }
        Denial::Obstructed(Obstacle::Thing(name)) => ("obstructed", name.as_str()),
        other => (other.into(), ""),
    };
    language.fill(&format!("denial.{key}"), &[("what", &what)])
}

pub fn draw(pen: &Pen, moment: &Moment) {
    let client = moment.client;
    let pointer = moment.perspective.pointer;
    let ghost = moment.ghost();
    let has_hammer = client
        .pawn()
        .in_hand
        .guid()
        .and_then(|it| client.content.melee(it))
        .is_some_and(|it| it.repairs > 0);
    let looked_at = match pointer.in_workzone {
        true => client.pointed_at(pointer.ray).and_then(|id| client.space.built().get(id)),
        false => piece_in_reach(&client.space, client.pawn().sightline(client.surroundings()))
            .map(|(_, piece)| piece),
    };
    match &ghost {
        Some(Ghost { verdict: Err(denial), .. }) => {
            let rect = pen.label(
                pen.screen.center() + vec2(0.0, 34.0),
                Align2::CENTER_CENTER,
                &explain(denial, client, pen.voice.language),
            );
            pen.painter.rect_filled(rect.with_max_x(rect.left() + 3.0), 1, ALARM);
        }
        Some(_) => {}
        None => drop(
            looked_at.map(|piece| health(pen, piece, has_hammer || pointer.in_workzone, client)),
        ),
    }
    let keys: &[(Control, &str)] = match (&ghost, pointer.in_workzone) {
        (Some(_), true) => &[
            (Control::Fire, "put"),
            (Control::Aim, "turn"),
            (Control::Melee, "remove"),
            (Control::Use, "leave"),
        ],
        (None, true) => &[
            (Control::Fire, "pick"),
            (Control::Melee, "remove"),
            (Control::CameraWorkzone, "close"),
        ],
        (Some(Ghost { stands_free: true, .. }), _) => {
            &[(Control::Aim, "turn"), (Control::FireMode, "lower"), (Control::Reload, "raise")]
        }
        (Some(_), _) => &[(Control::Aim, "turn")],
        (None, _) if has_hammer && looked_at.is_some_and(|it| client.is_allied_with(it.owner)) => {
            &[(Control::Aim, "salvage"), (Control::Fire, "repair")]
        }
        (None, _) => &[],
    };
    let bottom = if pointer.in_workzone { super::held::HEIGHT + 4.0 } else { ABOVE_HELD };
    for (row, (control, verb)) in
        (0u8..).zip(keys.iter().filter(|(control, _)| pen.voice.hint(*control).is_some()))
    {
        let at = pen.screen.right_bottom() - vec2(MARGIN, bottom + 35.0 * f32::from(row));
        pen.prompt(at, Align2::RIGHT_BOTTOM, *control, pen.say(&format!("building.{verb}")));
    }
}

/// A sound piece shows it only if it `is_asked` for.
fn health(pen: &Pen, piece: &Piece, is_asked: bool, client: &Client) -> Option<()> {
    let name = &client.content.item(piece.kind)?.name;
    let full = client.content.buildable(piece.kind)?.health;
    (is_asked || piece.health < full).then_some(())?;
    let at = pen.screen.center() + vec2(0.0, 26.0);
    pen.text(
        at,
        Align2::CENTER_CENTER,
        &format!("{name} · {} / {full}", piece.health),
        words(13.0),
        TEXT,
    );
    let share = f32::from(piece.health) / f32::from(full);
    pen.gauge(
        Rect::from_center_size(at + vec2(0.0, 13.0), vec2(120.0, 3.0)),
        share,
        if share < 0.3 { ALARM } else { GOOD },
    );
    Some(())
}
