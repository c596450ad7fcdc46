//! The split view, which shows two values of one graphics option side by side with what each costs.

use std::collections::VecDeque;

use egui::{Align2, pos2, vec2};

use super::rows::{MenuAction, MenuChoiceSelector, MenuRow, MenuWidget};
use super::settings::{decimals, offered_values, value_name};
use super::{MenuContext, MenuPage, MenuRequest};
use crate::profile::{FrameSample, Percentiles};
use crate::settings::{GraphicsSettings, Settings};
use crate::ui::theme::{MARGIN, TEXT, UiPen};

/// The divider moves across the screen in this many steps.
const DIVIDER_STEPS: usize = 20;
/// Each cost is a median over up to this many frames.
const TIMED_FRAMES: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct OptionComparison {
    pub key: &'static str,
    /// The values on the left and on the right.
    pub values: [String; 2],
    divider_step: usize,
}

impl OptionComparison {
    /// The present value goes on the left, and the one before it on the right.
    pub fn new(key: &'static str, settings: &Settings) -> Self {
        let present = settings.get(key).map(|value| value.to_string()).unwrap_or_default();
        let steps = Settings::menu_steps(key);
        let position = steps.iter().position(|step| *step == present);
        let other = position.map_or(0, |index| if index == 0 { 1 } else { index - 1 });
        Self { key, values: [present, steps[other].clone()], divider_step: DIVIDER_STEPS / 2 }
    }

    /// Returns the share of the screen's width that shows the left value.
    pub fn divider(&self) -> f32 {
        self.divider_step as f32 / DIVIDER_STEPS as f32
    }

    fn replaced(self) -> MenuRequest {
        MenuRequest::ReplacePage(MenuPage::Compare(self))
    }

    pub(super) fn rows(&self, context: &MenuContext) -> Vec<MenuRow> {
        let language = context.localizer.language;
        let keys: Vec<_> = Settings::keys().filter(|key| GraphicsSettings::has_key(key)).collect();
        let option = |&key: &&'static str| {
            let next = Self { divider_step: self.divider_step, ..Self::new(key, context.settings) };
            (language.text(&format!("{key}.name")).to_owned(), next.replaced())
        };
        let chosen = keys.iter().position(|key| *key == self.key).unwrap_or_default();
        let mut options =
            context.choice_row("menu.compared", keys.iter().map(option).collect(), chosen);
        if self.key.starts_with("graphics.scope") {
            language.text("menu.compare_aimed").clone_into(&mut options.description);
        }
        let keep = |id: &str, side: usize| {
            let set = MenuRequest::Set { key: self.key, value: self.values[side].clone() };
            context.button(id, MenuAction::Close(Some(set)))
        };
        vec![
            options,
            self.value_row("menu.left_value", 0, context),
            self.value_row("menu.right_value", 1, context),
            self.divider_row(context),
            keep("menu.use_left", 0),
            keep("menu.use_right", 1),
        ]
    }

    fn value_row(&self, id: &str, side: usize, context: &MenuContext) -> MenuRow {
        let values = offered_values(self.key, context);
        let chosen = values.iter().position(|value| *value == self.values[side]);
        let choice = |value: String| {
            let name = value_name(self.key, &value, context.localizer.language);
            let mut next = self.clone();
            next.values[side] = value;
            (name, next.replaced())
        };
        context.choice_row(id, values.into_iter().map(choice).collect(), chosen.unwrap_or_default())
    }

    fn divider_row(&self, context: &MenuContext) -> MenuRow {
        let place = |divider_step: usize| {
            let label = format!("{}%", 100 * divider_step / DIVIDER_STEPS);
            (label, Self { divider_step, ..self.clone() }.replaced())
        };
        let all = (0..=DIVIDER_STEPS).map(place).collect();
        let slider =
            MenuChoiceSelector { all, chosen: self.divider_step, is_slider: true, reset: None };
        context.row("menu.divider", MenuWidget::Choices(slider))
    }

    /// Draws the divider, with each side's value and cost beside it.
    pub(super) fn draw(&self, pen: &UiPen, costs: &ComparisonCosts) {
        let x = pen.screen.left() + pen.screen.width() * self.divider();
        pen.line([pos2(x, pen.screen.top()), pos2(x, pen.screen.bottom())], 1.5, TEXT);
        let top = pen.screen.center_top() + vec2(0.0, MARGIN);
        for (side, (anchor, gap)) in
            [(Align2::RIGHT_TOP, -MARGIN), (Align2::LEFT_TOP, MARGIN)].into_iter().enumerate()
        {
            let value = value_name(self.key, &self.values[side], pen.localizer.language);
            let text = match costs.median_ms(side) {
                Some(ms) => {
                    let ms = format!("{ms:.*}", decimals(ms).max(1));
                    pen.format("menu.side_cost", &[("value", &value), ("ms", &ms)]).to_string()
                }
                None => value,
            };
            pen.label(top + vec2(gap, 0.0), anchor, &text);
        }
    }
}

/// The GPU's time for each side's whole picture, over the recent frames.
#[derive(Default)]
pub struct ComparisonCosts(VecDeque<[f32; 2]>);

impl ComparisonCosts {
    pub fn record(&mut self, sample: &FrameSample) {
        // A change of either value remakes the render targets, and outdates the earlier frames.
        if sample.events.rebuild.is_some() {
            self.0.clear();
            return;
        }
        let sides = ["/player1", "/player2"].map(|suffix| {
            let passes = sample.passes.iter().filter(|pass| pass.name.ends_with(suffix));
            passes.filter_map(|pass| pass.gpu_ms).reduce(|a, b| a + b)
        });
        if let [Some(left), Some(right)] = sides {
            self.0.truncate(TIMED_FRAMES - 1);
            self.0.push_front([left, right]);
        }
    }

    fn median_ms(&self, side: usize) -> Option<f32> {
        Percentiles::of(self.0.iter().map(|sides| sides[side])).map(|times| times.p50)
    }
}
