//! Makes the row for any setting from its key alone.

use super::rows::{MenuAction, MenuChoiceSelector, MenuRow, MenuWidget};
use super::{ComparisonCosts, MenuContext, MenuPage, MenuRequest, SettingsTab, TierListEntry};
use crate::content::StringTable;
use crate::profile::GraphicsOptionCosts;
use crate::render::Size;
use crate::settings::{BindableAction, ResolutionSetting, Settings, TIER_KEY, VideoOutputSettings};

/// What this machine offers, as far as the window has found out.
#[derive(Default)]
pub struct MachineSettingOptions {
    pub monitors: Vec<String>,
    pub resolutions: Vec<Size>,
    pub adapters: Vec<String>,
    pub languages: Vec<String>,
    pub costs: GraphicsOptionCosts,
    pub comparison_costs: ComparisonCosts,
    pub tiers: Vec<TierListEntry>,
}

fn value(settings: &Settings, key: &str) -> String {
    settings.get(key).map(|value| value.to_string()).unwrap_or_default()
}

/// A graphics option's default is that of the chosen tier.
fn default_value(key: &str, context: &MenuContext) -> String {
    value(&Settings::for_tier(context.settings.graphics.tier), key)
}

/// Returns the values that the menu offers, which include the present one whatever it is.
pub(super) fn offered_values(key: &str, context: &MenuContext) -> Vec<String> {
    let machine = context.machine;
    let present = value(context.settings, key);
    let auto = std::iter::once("auto".to_owned());
    let mut values: Vec<String> = match key {
        "display.monitor" => {
            (0..=machine.monitors.len()).map(|number| number.to_string()).collect()
        }
        "display.adapter" => auto.chain(machine.adapters.iter().cloned()).collect(),
        "display.language" => machine.languages.clone(),
        "display.resolution" => {
            let sizes =
                machine.resolutions.iter().map(|size| ResolutionSetting(Some(*size)).to_string());
            auto.chain(sizes).collect()
        }
        _ => Settings::menu_steps(key),
    };
    if !values.contains(&present) {
        let number = |word: &str| word.parse::<f32>().ok();
        values.insert(values.partition_point(|value| number(value) <= number(&present)), present);
    }
    values
}

/// Returns the localized name of one of a setting's values.
pub fn value_name(key: &str, value: &str, language: &StringTable) -> String {
    let named =
        language.find(&format!("{key}.{value}")).or(language.find(&format!("values.{value}")));
    let pattern = format!("{key}.shown");
    match (named, value.parse::<f32>()) {
        (Some(name), _) => name.to_owned(),
        (None, Ok(number)) if language.find(&pattern).is_some() => {
            language.format(&pattern, &[("number", &value), ("percent", &(number * 100.0).round())])
        }
        _ => value.to_owned(),
    }
}

fn value_label(key: &str, value: &str, context: &MenuContext) -> String {
    if key == "display.monitor"
        && let Ok(number @ 1..) = value.parse::<usize>()
        && let Some(name) = context.machine.monitors.get(number - 1)
    {
        return format!("{value}: {name}");
    }
    value_name(key, value, context.localizer.language)
}

pub fn setting_row(key: &'static str, context: &MenuContext) -> MenuRow {
    let present = value(context.settings, key);
    let language = context.localizer.language;
    // Each change of these must be confirmed, so they are picked from a list and not stepped through.
    if VideoOutputSettings::KEYS.contains(&key) {
        let link = MenuWidget::Link(
            value_label(key, &present, context),
            MenuAction::Open(MenuPage::ValueList(key)),
        );
        return context.row(key, link);
    }
    let values = offered_values(key, context);
    let chosen = values.iter().position(|value| *value == present).unwrap_or_default();
    let all = values
        .into_iter()
        .map(|value| (value_name(key, &value, language), MenuRequest::Set { key, value }));
    let is_slider = is_slider(key);
    let reset = Some(MenuRequest::Set { key, value: default_value(key, context) });
    let mut choices = MenuChoiceSelector { all: all.collect(), chosen, is_slider, reset };
    let graphics = context.settings.graphics;
    if key == TIER_KEY && graphics != graphics.tier.graphics() {
        let tier = &mut choices.all[chosen].0;
        *tier = language.format("menu.changed", &[("tier", tier)]);
    }
    let cost = crate::settings::GraphicsSettings::has_key(key).then(|| {
        match context.machine.costs.extra_ms(key, &present) {
            Some(ms) => language.format("menu.cost", &[("ms", &format!("{ms:.*}", decimals(ms)))]),
            None => language.text("menu.unmeasured").to_owned(),
        }
    });
    MenuRow { cost, ..context.row(key, MenuWidget::Choices(choices)) }
}

/// The interface's own size is stepped, because its slider would move under the mouse.
fn is_slider(key: &str) -> bool {
    Settings::range(key).is_some() && key != "display.ui_scale"
}

/// Returns the number of decimal places with which a cost is shown.
pub(super) fn decimals(ms: f32) -> usize {
    if ms > 0.0 && ms < 1.0 {
        2
    } else if ms < 100.0 {
        1
    } else {
        0
    }
}

pub fn value_list_rows(key: &'static str, context: &MenuContext) -> Vec<MenuRow> {
    let mut rows = Vec::new();
    for value in offered_values(key, context) {
        let label = value_label(key, &value, context);
        let set = MenuRequest::Set { key, value: value.clone() };
        rows.push(MenuRow {
            id: value,
            label,
            ..context.button(key, MenuAction::Close(Some(set)))
        });
    }
    rows.push(context.back());
    rows
}

/// The row's description says which of the action's keys do something else too.
pub fn binding_row(action: BindableAction, context: &MenuContext) -> MenuRow {
    let bindings = &context.settings.bindings;
    let language = context.localizer.language;
    let mut conflicts = Vec::new();
    for key in bindings[action].keys() {
        for other in bindings.rivals(action, key) {
            let key = context.localizer.key_name(key);
            let other = language.text(other.setting_key());
            conflicts.push(language.format("menu.conflict", &[("key", &key), ("action", &other)]));
        }
    }
    let description = if conflicts.is_empty() {
        language.text("menu.rebind").to_owned()
    } else {
        conflicts.join(" ")
    };
    MenuRow { description, ..context.row(action.setting_key(), MenuWidget::Binding(action)) }
}

/// Returns a request for each of the tab's settings that differs from its default.
pub fn reset_requests(tab: SettingsTab, context: &MenuContext) -> Vec<MenuRequest> {
    let mut requests = Vec::new();
    for key in tab.keys() {
        let default = default_value(key, context);
        if default != value(context.settings, key) {
            requests.push(MenuRequest::Set { key, value: default });
        }
    }
    requests
}
