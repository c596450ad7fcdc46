//! A row for any setting, from its key alone.

use super::rows::{MenuAction, MenuChoices, MenuRow, MenuWidget};
use super::{MenuContext, MenuPage, MenuRequest, SettingsTab};
use crate::content::StringTable;
use crate::profile::GraphicsOptionCosts;
use crate::render::Size;
use crate::settings::{BindableAction, ResolutionSetting, Settings, TIER_KEY, VideoOutputSettings};

/// What this machine offers, as far as the host knows.
#[derive(Default)]
pub struct MachineCapabilities {
    pub monitors: Vec<String>,
    pub resolutions: Vec<Size>,
    pub adapters: Vec<String>,
    pub languages: Vec<String>,
    pub costs: GraphicsOptionCosts,
}

fn value(settings: &Settings, key: &str) -> String {
    settings.get(key).map(|value| value.to_string()).unwrap_or_default()
}

/// A graphics option's default is its tier's.
fn reset_request(key: &'static str, facts: &MenuContext) -> MenuRequest {
    MenuRequest::Set { key, value: value(&Settings::for_tier(facts.settings.graphics.tier), key) }
}

/// Each value that the menu offers, and the present one whatever it is.
fn offered_values(key: &str, facts: &MenuContext) -> Vec<String> {
    let machine = facts.machine;
    let present = value(facts.settings, key);
    let auto = ["auto".to_owned()].into_iter();
    let mut values: Vec<String> = match key {
        "display.monitor" => (0..=machine.monitors.len()).map(|it| it.to_string()).collect(),
        "display.adapter" => auto.chain(machine.adapters.iter().cloned()).collect(),
        "display.language" => machine.languages.clone(),
        "display.resolution" => auto
            .chain(machine.resolutions.iter().map(|it| ResolutionSetting(Some(*it)).to_string()))
            .collect(),
        _ => Settings::menu_steps(key),
    };
    if !values.contains(&present) {
        let number = |word: &str| word.parse::<f32>().ok();
        values.insert(values.partition_point(|it| number(it) <= number(&present)), present);
    }
    values
}

/// The name of one of a setting's values.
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

fn value_label(key: &str, value: &str, facts: &MenuContext) -> String {
    let monitor = value.parse().ok().filter(|_| key == "display.monitor");
    match monitor.and_then(|number: usize| facts.machine.monitors.get(number.checked_sub(1)?)) {
        Some(name) => format!("{value}: {name}"),
        None => value_name(key, value, facts.localizer.language),
    }
}

pub fn setting_row(key: &'static str, facts: &MenuContext) -> MenuRow {
    let present = value(facts.settings, key);
    let language = facts.localizer.language;
    // Each change of these must be confirmed, so they are picked from a list and not stepped through.
    if VideoOutputSettings::KEYS.contains(&key) {
        let link = MenuWidget::Link(
            value_label(key, &present, facts),
            MenuAction::Open(MenuPage::ValueList(key)),
        );
        return MenuRow::new(key, link, language);
    }
    let values = offered_values(key, facts);
    let chosen = values.iter().position(|it| *it == present).unwrap_or_default();
    let all = values
        .into_iter()
        .map(|value| (value_name(key, &value, language), MenuRequest::Set { key, value }));
    let is_scale = is_slider(key);
    let reset = Some(reset_request(key, facts));
    let mut options = MenuChoices { all: all.collect(), chosen, is_slider: is_scale, reset };
    let graphics = facts.settings.graphics;
    if key == TIER_KEY && graphics != graphics.tier.graphics() {
        let tier = &mut options.all[chosen].0;
        *tier = language.format("menu.changed", &[("tier", tier)]);
    }
    let cost =
        key.starts_with("graphics.").then(|| match facts.machine.costs.extra_ms(key, &present) {
            Some(ms) => language.format("menu.cost", &[("ms", &format!("{ms:.*}", decimals(ms)))]),
            None => language.text("menu.unmeasured").to_owned(),
        });
    MenuRow { cost, ..MenuRow::new(key, MenuWidget::Choices(options), language) }
}

/// The interface's own size is stepped, because its slider would move under the mouse.
fn is_slider(key: &str) -> bool {
    Settings::range(key).is_some() && key != "display.ui_scale"
}

fn decimals(ms: f32) -> usize {
    usize::from(ms < 100.0) + usize::from(ms < 1.0 && ms > 0.0)
}

pub fn value_list_rows(key: &'static str, facts: &MenuContext) -> Vec<MenuRow> {
    let language = facts.localizer.language;
    let pick = |value: String| MenuRow {
        label: value_label(key, &value, facts),
        id: value.clone(),
        ..MenuRow::new(
            key,
            MenuWidget::Button(MenuAction::Close(Some(MenuRequest::Set { key, value }))),
            language,
        )
    };
    let back = MenuRow::new("menu.back", MenuWidget::Button(MenuAction::Close(None)), language);
    offered_values(key, facts).into_iter().map(pick).chain([back]).collect()
}

/// It says which of its keys do something else too.
pub fn binding_row(control: BindableAction, facts: &MenuContext) -> MenuRow {
    let bindings = &facts.settings.bindings;
    let language = facts.localizer.language;
    let conflicts = bindings[control].keys().flat_map(|key| {
        bindings.actions_for(key).filter(|other| *other != control).map(move |other| {
            let key = facts.localizer.key_name(key);
            let other = language.text(other.setting_key());
            language.format("menu.conflict", &[("key", &key), ("action", &other)])
        })
    });
    let about = conflicts.collect::<Vec<_>>().join(" ");
    let about = if about.is_empty() { language.text("menu.rebind").to_owned() } else { about };
    MenuRow {
        description: about,
        ..MenuRow::new(control.setting_key(), MenuWidget::Binding(control), language)
    }
}

/// What puts a tab's settings back to their defaults.
pub fn reset_requests(tab: SettingsTab, facts: &MenuContext) -> Vec<MenuRequest> {
    let defaults = tab.keys().into_iter().map(|key| reset_request(key, facts));
    let changes = |it: &MenuRequest| !matches!(it, MenuRequest::Set { key, value: to } if *to == value(facts.settings, key));
    defaults.filter(changes).collect()
}
