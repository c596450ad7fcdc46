//! The next few survival goals and the story's next step, with the clock. The panel disappears once all are done.

use egui::{Align2, Color32, Rect, Vec2, vec2};
use smallvec::SmallVec;
use strum::VariantArray;

use super::story;
use crate::base::{TimeOfDay, short_text};
use crate::client::Client;
use crate::settings::BindableAction;
use crate::sim::TutorialGoal;
use crate::sim::systems::resting;
use crate::ui::guide::draw_checkbox;
use crate::ui::theme::{ACCENT, MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};

const MAX_GOALS: usize = 2;
const WIDTH: f32 = 268.0;
const ROW_HEIGHT: f32 = 21.0;
/// A hut that is begun by this time is done before dark.
const BUILDING_TIME: TimeOfDay = TimeOfDay::at(13, 0);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum GoalUrgency {
    Now,
    InTurn,
    Later,
}

fn action_for(goal: TutorialGoal) -> Option<BindableAction> {
    Some(match goal {
        TutorialGoal::Search | TutorialGoal::Dress => BindableAction::Use,
        TutorialGoal::Eat => BindableAction::Supplies,
        TutorialGoal::Gather => BindableAction::Fire,
        TutorialGoal::Craft
        | TutorialGoal::Bed
        | TutorialGoal::Workbench
        | TutorialGoal::Fortify => BindableAction::Crafting,
        TutorialGoal::Arm => BindableAction::Map,
        TutorialGoal::Shelter => BindableAction::Pieces,
        TutorialGoal::Learn => BindableAction::Skills,
        TutorialGoal::Goggles => BindableAction::Vision,
        TutorialGoal::Dawn | TutorialGoal::Hunt => return None,
    })
}

struct GoalRow<'a> {
    name: &'a str,
    about: Option<&'a str>,
    action: Option<BindableAction>,
    color: Color32,
}

/// Only the first of the goals says more than its name.
fn rows<'a>(pen: &UiPen<'a>, client: &'a Client) -> SmallVec<[GoalRow<'a>; 3]> {
    let language = pen.localizer.language;
    let is_open = |goal: TutorialGoal| {
        client.mode_rules.goals && !client.player_state.career.has_reached(goal)
    };
    let mut open: SmallVec<[_; 16]> =
        TutorialGoal::VARIANTS.iter().filter(|goal| is_open(**goal)).collect();
    // Advice for the night is no use behind a goal that can wait.
    let is_bedtime = resting::is_bedtime(&client.mode_rules, client.time());
    open.sort_by_key(|goal| match goal {
        TutorialGoal::Shelter | TutorialGoal::Dawn if is_bedtime => GoalUrgency::Now,
        TutorialGoal::Shelter if client.time() >= BUILDING_TIME => GoalUrgency::Now,
        TutorialGoal::Dawn => GoalUrgency::Later,
        _ => GoalUrgency::InTurn,
    });
    let goals = open.into_iter().take(MAX_GOALS).enumerate().map(|(index, goal)| GoalRow {
        name: language.find(&short_text!("goal.{goal}.name")).unwrap_or_default(),
        about: language.find(&short_text!("goal.{goal}.about")).filter(|_| index == 0),
        action: action_for(*goal),
        color: TEXT,
    });
    let step = story::current_step(client).map(|(_, step)| GoalRow {
        name: &step.name,
        about: Some(&step.hint),
        action: Some(BindableAction::Map),
        color: ACCENT,
    });
    goals.chain(step).collect()
}

/// Returns the height that the panel takes, or `None` if there is no panel.
pub fn draw(pen: &UiPen, client: &Client) -> Option<f32> {
    let rows = rows(pen, client);
    if rows.is_empty() {
        return None;
    }
    let inner = WIDTH - 2.0 * PADDING;
    let layout =
        |about: &str| pen.painter.layout(about.to_owned(), text_font(12.0), MUTED, inner - 18.0);
    let abouts: SmallVec<[_; 3]> = rows.iter().map(|row| row.about.map(layout)).collect();
    let text_height: f32 = abouts.iter().flatten().map(|about| about.size().y + 2.0).sum();
    let height = (1 + rows.len()) as f32 * ROW_HEIGHT + text_height + 1.5 * PADDING;
    let panel = Rect::from_min_size(pen.screen.min + Vec2::splat(MARGIN), vec2(WIDTH, height));
    pen.faded(0.85).panel(panel);

    let mut at = panel.min + vec2(PADDING, PADDING + 5.0);
    pen.text(at, Align2::LEFT_CENTER, pen.translate("hud.goals"), mono_font(12.0), MUTED);
    let clock =
        pen.format("hud.day_and_time", &[("day", &client.story.day()), ("time", &client.time())]);
    pen.text(at + vec2(inner, 0.0), Align2::RIGHT_CENTER, &clock, mono_font(12.0), MUTED);
    for (row, about) in rows.iter().zip(abouts) {
        at.y += ROW_HEIGHT;
        draw_checkbox(pen, at + vec2(5.0, 0.0), false);
        pen.text(at + vec2(18.0, 0.0), Align2::LEFT_CENTER, row.name, text_font(13.5), row.color);
        if let Some(key) = row.action.and_then(|action| pen.localizer.binding_name(action)) {
            pen.key_cap(at + vec2(inner, 0.0), Align2::RIGHT_CENTER, &key);
        }
        if let Some(about) = about {
            let height = about.size().y;
            pen.painter.galley(at + vec2(18.0, 10.0), about, MUTED);
            at.y += height + 2.0;
        }
    }
    Some(height + 6.0)
}
