//! The next few survival goals, with the clock. The panel disappears once all are reached.

use egui::{Align2, Rect, Vec2, vec2};
use smallvec::SmallVec;
use strum::VariantArray;

use crate::base::short_text;
use crate::client::Client;
use crate::settings::BindableAction;
use crate::sim::TutorialGoal;
use crate::ui::guide::draw_checkbox;
use crate::ui::theme::{MARGIN, MUTED, PADDING, TEXT, UiPen, mono_font, text_font};

const MAX_SHOWN: usize = 3;
const WIDTH: f32 = 268.0;
const ROW_HEIGHT: f32 = 21.0;

fn action_for(goal: TutorialGoal) -> Option<BindableAction> {
    Some(match goal {
        TutorialGoal::Search | TutorialGoal::Dress => BindableAction::Use,
        TutorialGoal::Eat => BindableAction::Supplies,
        TutorialGoal::Gather => BindableAction::Fire,
        TutorialGoal::Craft | TutorialGoal::Bed => BindableAction::Crafting,
        TutorialGoal::Arm => BindableAction::Map,
        TutorialGoal::Shelter => BindableAction::Pieces,
        TutorialGoal::Learn => BindableAction::Skills,
        TutorialGoal::Goggles => BindableAction::Vision,
        TutorialGoal::Dawn => return None,
    })
}

/// Returns the height that the panel takes, or `None` if there is no panel.
pub fn draw(pen: &UiPen, client: &Client) -> Option<f32> {
    let open = TutorialGoal::VARIANTS
        .iter()
        .filter(|goal| client.mode_rules.goals && !client.player_state.career.has_reached(**goal));
    let goals: SmallVec<[_; MAX_SHOWN]> = open.take(MAX_SHOWN).collect();
    let inner = WIDTH - 2.0 * PADDING;
    let about = pen.localizer.language.setting_help(&short_text!("goal.{}", goals.first()?));
    let about = pen.painter.layout(about.to_owned(), text_font(12.0), MUTED, inner - 18.0);
    let height = (1 + goals.len()) as f32 * ROW_HEIGHT + about.size().y + 1.5 * PADDING;
    let panel = Rect::from_min_size(pen.screen.min + Vec2::splat(MARGIN), vec2(WIDTH, height));
    pen.faded(0.85).panel(panel);
    let mut at = panel.min + vec2(PADDING, PADDING + 5.0);
    pen.text(at, Align2::LEFT_CENTER, pen.translate("hud.goals"), mono_font(12.0), MUTED);
    pen.text(
        at + vec2(inner, 0.0),
        Align2::RIGHT_CENTER,
        &short_text!("{}", client.time()),
        mono_font(12.0),
        MUTED,
    );
    for (index, goal) in goals.into_iter().enumerate() {
        at.y += ROW_HEIGHT;
        draw_checkbox(pen, at + vec2(5.0, 0.0), false);
        pen.text(
            at + vec2(18.0, 0.0),
            Align2::LEFT_CENTER,
            pen.translate(&short_text!("goal.{goal}.name")),
            text_font(13.5),
            TEXT,
        );
        if let Some(key) = action_for(*goal).and_then(|action| pen.localizer.binding_name(action)) {
            pen.key_cap(at + vec2(inner, 0.0), Align2::RIGHT_CENTER, &key);
        }
        if index == 0 {
            pen.painter.galley(at + vec2(18.0, 10.0), about.clone(), MUTED);
            at.y += about.size().y + 2.0;
        }
    }
    Some(height + 6.0)
}
