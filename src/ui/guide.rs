//! The guide panel: a newcomer's first steps, ticked off as they are done, and then the keys.

use egui::{Align2, Pos2, Rect, Stroke, Vec2, vec2};
use smallvec::SmallVec;

use super::localizer::Localizer;
use super::theme::{GOOD, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};
use crate::base::{ShortText, TimeOfDay, short_text};
use crate::scene::FrameContext;
use crate::settings::{BindableAction, InputKey, QualityTier};
use crate::sim::{GameEvent, HitSurface, Stance};

const WIDTH: f32 = 268.0;
const ROW_HEIGHT: f32 = 21.0;
/// A plate beyond this distance is the 300 m one, from anywhere on the firing line.
const FAR_PLATE_METRES: f32 = 280.0;
const DAYTIME: std::ops::Range<TimeOfDay> = TimeOfDay::at(4, 30)..TimeOfDay::at(19, 30);

#[derive(Clone, Copy, PartialEq)]
enum TutorialStep {
    Rifle,
    Scope,
    Plate,
    Night,
    Goggles,
    Pool,
    Tier,
    Profiler,
}

/// Each step, with its language key and the action that its hint names.
const STEPS: [(TutorialStep, &str, BindableAction); 8] = [
    (TutorialStep::Rifle, "guide.rifle", BindableAction::Use),
    (TutorialStep::Scope, "guide.scope", BindableAction::Aim),
    (TutorialStep::Plate, "guide.plate", BindableAction::Fire),
    (TutorialStep::Night, "guide.night", BindableAction::NextTime),
    (TutorialStep::Goggles, "guide.goggles", BindableAction::Vision),
    (TutorialStep::Pool, "guide.pool", BindableAction::Sprint),
    (TutorialStep::Tier, "guide.tier", BindableAction::NextTier),
    (TutorialStep::Profiler, "guide.profiler", BindableAction::Profiler),
];

const KEYS: &[(&[BindableAction], &str)] = &[
    (
        &[
            BindableAction::Forward,
            BindableAction::Left,
            BindableAction::Back,
            BindableAction::Right,
        ],
        "guide.move",
    ),
    (&[BindableAction::Sprint], "bindings.sprint"),
    (&[BindableAction::Jump], "bindings.jump"),
    (&[BindableAction::Crouch, BindableAction::Prone], "guide.stance"),
    (&[BindableAction::LeanLeft, BindableAction::LeanRight], "guide.lean"),
    (&[BindableAction::Melee], "bindings.melee"),
    (&[BindableAction::Reload], "bindings.reload"),
    (&[BindableAction::FireMode], "bindings.fire_mode"),
    (
        &[
            BindableAction::Guns,
            BindableAction::MeleeWeapons,
            BindableAction::Grenades,
            BindableAction::Supplies,
        ],
        "guide.hold",
    ),
    (&[BindableAction::Pieces], "guide.pieces"),
    (&[BindableAction::Inventory], "bindings.inventory"),
    (&[BindableAction::Map], "guide.map"),
    (&[BindableAction::Crafting, BindableAction::Skills], "guide.journal"),
    (&[BindableAction::Drop], "bindings.drop"),
    (&[BindableAction::NextSight, BindableAction::NextGlasses], "guide.optics"),
    (&[BindableAction::RangeCard], "bindings.range_card"),
    (&[BindableAction::Lamp], "guide.lamp"),
    (&[BindableAction::Perspective], "guide.perspective"),
    (&[BindableAction::NextScopeMode], "guide.scope_mode"),
    (&[BindableAction::Console], "bindings.console"),
    (&[BindableAction::Guide], "guide.hide"),
];

/// These keys would be cheating in survival.
const RANGE_KEYS: &[(&[BindableAction], &str)] =
    &[(&[BindableAction::CameraFly], "guide.fly"), (&[BindableAction::NextTime], "guide.time")];

/// The menu's key comes last.
const MAX_KEYS: usize = KEYS.len() + RANGE_KEYS.len() + 1;

#[derive(Default)]
pub struct TutorialGuide {
    done: [bool; STEPS.len()],
    first_tier: Option<QualityTier>,
}

struct TutorialRow<'a> {
    is_done: bool,
    text: &'a str,
    hint: ShortText,
}

impl TutorialGuide {
    pub fn on_event(&mut self, event: &GameEvent) {
        if let GameEvent::Hit { hit, .. } = event {
            self.complete_if(
                TutorialStep::Plate,
                matches!(hit.struck, HitSurface::Plate { .. }) && hit.distance > FAR_PLATE_METRES,
            );
        }
    }

    pub fn update(&mut self, context: &FrameContext, shows_profiler: bool) {
        let client = context.client;
        let tier = context.settings.graphics.tier;
        self.complete_if(TutorialStep::Rifle, client.pawn().weapon().is_some());
        self.complete_if(TutorialStep::Scope, context.camera.optics.scope.is_some());
        self.complete_if(TutorialStep::Night, !DAYTIME.contains(&client.time()));
        self.complete_if(
            TutorialStep::Goggles,
            client.gear.wardrobe.vision(&client.content).is_some(),
        );
        self.complete_if(TutorialStep::Pool, client.pawn().motion.stance == Stance::Swim);
        let changed_tier = *self.first_tier.get_or_insert(tier) != tier;
        self.complete_if(TutorialStep::Tier, changed_tier);
        self.complete_if(TutorialStep::Profiler, shows_profiler);
    }

    /// Only the range has steps. Survival has goals of its own.
    fn rows<'a>(
        &self,
        context: &FrameContext<'a>,
        localizer: Localizer<'a>,
    ) -> SmallVec<[TutorialRow<'a>; STEPS.len()]> {
        let steps = STEPS.iter().filter(|_| context.client.mode_rules.tutorial);
        let row =
            |&(step, text, action): &(TutorialStep, &'static str, BindableAction)| TutorialRow {
                is_done: self.done[step as usize],
                text: localizer.language.text(text),
                hint: localizer.binding_name(action).unwrap_or_else(ShortText::new),
            };
        steps.map(row).collect()
    }

    fn complete_if(&mut self, step: TutorialStep, is_done: bool) {
        self.done[step as usize] |= is_done;
    }

    pub fn draw(&self, pen: &UiPen, context: &FrameContext, has_clock: bool) {
        let steps = self.rows(context, pen.localizer);
        let keys = key_hints(pen.localizer, context);
        let rows = (1 + steps.len() + keys.len().div_ceil(2)) as f32;
        let panel = Rect::from_min_size(
            pen.screen.min + Vec2::splat(MARGIN),
            vec2(WIDTH, rows * ROW_HEIGHT + 2.5 * PADDING),
        );
        pen.panel(panel);
        let inner = WIDTH - 2.0 * PADDING;
        let mut at = panel.min + vec2(PADDING, PADDING + ROW_HEIGHT / 2.0 - 3.0);
        let title: ShortText =
            context.client.space.layout.map.name.chars().flat_map(char::to_uppercase).collect();
        pen.text(at, Align2::LEFT_CENTER, &title, mono_font(12.0), MUTED);
        if has_clock {
            let time = short_text!("{}", context.client.time());
            pen.text(at + vec2(inner, 0.0), Align2::RIGHT_CENTER, &time, mono_font(12.0), MUTED);
        }
        for TutorialRow { is_done, text, hint } in steps {
            at.y += ROW_HEIGHT;
            draw_checkbox(pen, at + vec2(5.0, 0.0), is_done);
            pen.text(
                at + vec2(18.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                text_font(13.5),
                if is_done { MUTED } else { TEXT },
            );
            pen.key_cap(at + vec2(inner, 0.0), Align2::RIGHT_CENTER, &hint);
        }
        at.y += PADDING;
        pen.separator(at.x..=at.x + inner, at.y + 4.0);
        draw_keys(pen, at, &keys);
    }
}

fn draw_keys(pen: &UiPen, mut at: Pos2, keys: &[(ShortText, &str)]) {
    for row in keys.chunks(2) {
        at.y += ROW_HEIGHT;
        for ((key, text), x) in row.iter().zip([0.0, WIDTH / 2.0 - PADDING]) {
            let cap = pen.key_cap(at + vec2(x, 0.0), Align2::LEFT_CENTER, key);
            pen.text(
                cap.right_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                text_font(12.5),
                MUTED,
            );
        }
    }
}

/// Returns each key's name, and what it does.
fn key_hints<'a>(
    localizer: Localizer<'a>,
    context: &FrameContext,
) -> SmallVec<[(ShortText, &'a str); MAX_KEYS]> {
    let more = if context.client.mode_rules.hordes { &[] } else { RANGE_KEYS };
    let menu = (
        localizer.fixed_key_name(InputKey::Escape, InputKey::PadStart),
        localizer.language.text("guide.menu"),
    );
    localizer.key_hints(KEYS).chain(localizer.key_hints(more)).chain([menu]).collect()
}

pub fn draw_checkbox(pen: &UiPen, center: Pos2, is_done: bool) {
    if is_done {
        let tick = [vec2(-4.0, 0.0), vec2(-1.0, 3.5), vec2(5.0, -4.0)].map(|point| center + point);
        pen.painter.line(tick.into(), Stroke::new(1.8, GOOD));
    } else {
        pen.painter.circle_stroke(center, 4.0, Stroke::new(1.0, MUTED));
    }
}
