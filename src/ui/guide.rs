//! A newcomer's first steps, ticked off as they are done. Then the keys.

use egui::{Align2, Pos2, Rect, Stroke, Vec2, vec2};

use super::theme::{GOOD, MARGIN, PADDING, Pen, QUIET, TEXT, figures, words};
use super::voice::Voice;
use crate::base::TimeOfDay;
use crate::scene::Moment;
use crate::settings::{Control, Key, Tier};
use crate::sim::{Event, Mode, Stance, Struck};

const WIDTH: f32 = 268.0;
const ROW: f32 = 21.0;
/// The 300 m plate, from anywhere on the firing line.
const FAR_PLATE_METRES: f32 = 280.0;
const DAYTIME: std::ops::Range<TimeOfDay> = TimeOfDay::at(4, 30)..TimeOfDay::at(19, 30);

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Rifle,
    Scope,
    Plate,
    Night,
    Goggles,
    Pool,
    Tier,
    Profiler,
}

/// Each with the key of its text.
const STEPS: [(Step, &str, Control); 8] = [
    (Step::Rifle, "guide.rifle", Control::Use),
    (Step::Scope, "guide.scope", Control::Aim),
    (Step::Plate, "guide.plate", Control::Fire),
    (Step::Night, "guide.night", Control::NextTime),
    (Step::Goggles, "guide.goggles", Control::Vision),
    (Step::Pool, "guide.pool", Control::Sprint),
    (Step::Tier, "guide.tier", Control::NextTier),
    (Step::Profiler, "guide.profiler", Control::Profiler),
];

const KEYS: &[(&[Control], &str)] = &[
    (&[Control::Forward, Control::Left, Control::Back, Control::Right], "guide.move"),
    (&[Control::Sprint], "bindings.sprint"),
    (&[Control::Jump], "bindings.jump"),
    (&[Control::Crouch, Control::Prone], "guide.stance"),
    (&[Control::LeanLeft, Control::LeanRight], "guide.lean"),
    (&[Control::Melee], "bindings.melee"),
    (&[Control::Reload], "bindings.reload"),
    (&[Control::FireMode], "bindings.fire_mode"),
    (&[Control::Guns, Control::MeleeWeapons, Control::Grenades, Control::Supplies], "guide.hold"),
    (&[Control::Pieces], "guide.pieces"),
    (&[Control::Inventory], "bindings.inventory"),
    (&[Control::Map], "guide.map"),
    (&[Control::Crafting, Control::Skills], "guide.journal"),
    (&[Control::Drop], "bindings.drop"),
    (&[Control::NextSight, Control::NextGlasses], "guide.optics"),
    (&[Control::Perspective], "guide.perspective"),
    (&[Control::NextScopeMode], "guide.scope_mode"),
    (&[Control::Console], "bindings.console"),
    (&[Control::Guide], "guide.hide"),
];

/// These would be cheating in survival.
const RANGE_KEYS: &[(&[Control], &str)] =
    &[(&[Control::CameraFly], "guide.fly"), (&[Control::NextTime], "guide.time")];

#[derive(Default)]
pub struct Guide {
    done: [bool; STEPS.len()],
    first_tier: Option<Tier>,
}

struct Row<'a> {
    is_done: bool,
    text: &'a str,
    hint: String,
}

impl Guide {
    pub fn witness(&mut self, event: &Event) {
        if let Event::Hit { hit, .. } = event {
            self.note(
                Step::Plate,
                matches!(hit.struck, Struck::Plate { .. }) && hit.distance > FAR_PLATE_METRES,
            );
        }
    }

    pub fn watch(&mut self, moment: &Moment, shows_profiler: bool) {
        let client = moment.client;
        let tier = moment.settings.graphics.tier;
        self.note(Step::Rifle, client.pawn().weapon().is_some());
        self.note(Step::Scope, moment.perspective.optics.scope.is_some());
        self.note(Step::Night, !DAYTIME.contains(&client.time()));
        self.note(Step::Goggles, client.kit.wardrobe.vision(&client.content).is_some());
        self.note(Step::Pool, client.pawn().motion.stance == Stance::Swim);
        let changed_tier = *self.first_tier.get_or_insert(tier) != tier;
        self.note(Step::Tier, changed_tier);
        self.note(Step::Profiler, shows_profiler);
    }

    /// Those of the range. Survival has goals of its own.
    fn rows<'a>(&self, moment: &Moment<'a>, voice: Voice<'a>) -> Vec<Row<'a>> {
        let steps = STEPS.iter().filter(|_| moment.client.arena.mode == Mode::Range);
        let row = |&(step, text, control): &(Step, &'static str, Control)| Row {
            is_done: self.done[step as usize],
            text: voice.language.say(text),
            hint: voice.hint(control).unwrap_or_default(),
        };
        steps.map(row).collect()
    }

    fn note(&mut self, step: Step, is_done: bool) {
        self.done[step as usize] |= is_done;
    }

    pub fn draw(&self, pen: &Pen, moment: &Moment, has_clock: bool) {
        let goals = self.rows(moment, pen.voice);
        let keys = keys(pen.voice, moment);
        let rows = (1 + goals.len() + keys.len().div_ceil(2)) as f32;
        let panel = Rect::from_min_size(
            pen.screen.min + Vec2::splat(MARGIN),
            vec2(WIDTH, rows * ROW + 2.5 * PADDING),
        );
        pen.panel(panel);
        let inner = WIDTH - 2.0 * PADDING;
        let mut at = panel.min + vec2(PADDING, PADDING + ROW / 2.0 - 3.0);
        pen.text(
            at,
            Align2::LEFT_CENTER,
            &moment.client.space.layout.map.name.to_uppercase(),
            figures(12.0),
            QUIET,
        );
        if has_clock {
            let time = moment.client.time().to_string();
            pen.text(at + vec2(inner, 0.0), Align2::RIGHT_CENTER, &time, figures(12.0), QUIET);
        }
        for Row { is_done, text, hint } in goals {
            at.y += ROW;
            tick_box(pen, at + vec2(5.0, 0.0), is_done);
            pen.text(
                at + vec2(18.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                words(13.5),
                if is_done { QUIET } else { TEXT },
            );
            pen.key(at + vec2(inner, 0.0), Align2::RIGHT_CENTER, &hint);
        }
        at.y += PADDING;
        pen.rule(at.x..=at.x + inner, at.y + 4.0);
        draw_keys(pen, at, &keys);
    }
}

fn draw_keys(pen: &Pen, mut at: Pos2, keys: &[(String, &str)]) {
    for row in keys.chunks(2) {
        at.y += ROW;
        for ((key, text), x) in row.iter().zip([0.0, WIDTH / 2.0 - PADDING]) {
            let cap = pen.key(at + vec2(x, 0.0), Align2::LEFT_CENTER, key);
            pen.text(
                cap.right_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                words(12.5),
                QUIET,
            );
        }
    }
}

/// Each key's name, and what it does.
fn keys<'a>(voice: Voice<'a>, moment: &Moment) -> Vec<(String, &'a str)> {
    let more = if moment.client.space.layout.map.survival { &[] } else { RANGE_KEYS };
    let menu = (voice.either(Key::Escape, Key::PadStart), voice.language.say("guide.menu"));
    voice.hints(KEYS).into_iter().chain(voice.hints(more)).chain([menu]).collect()
}

pub fn tick_box(pen: &Pen, center: Pos2, is_done: bool) {
    if is_done {
        let tick = [vec2(-4.0, 0.0), vec2(-1.0, 3.5), vec2(5.0, -4.0)].map(|point| center + point);
        pen.painter.line(tick.into(), Stroke::new(1.8, GOOD));
    } else {
        pen.painter.circle_stroke(center, 4.0, Stroke::new(1.0, QUIET));
    }
}
