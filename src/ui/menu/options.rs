//! A row for any setting, from its key alone.

use super::rows::{Effect, Options, Row, Widget};
use super::{Facts, Page, Request, Tab};
use crate::content::Language;
use crate::profile::Costs;
use crate::render::Size;
use crate::settings::{Control, Output, Resolution, Settings, TIER_KEY};

/// What this machine offers, as far as the host knows.
#[derive(Default)]
pub struct Machine {
    pub monitors: Vec<String>,
    pub resolutions: Vec<Size>,
    pub adapters: Vec<String>,
    pub languages: Vec<String>,
    pub costs: Costs,
}

fn value(settings: &Settings, key: &str) -> String {
    settings.get(key).map(|value| value.to_string()).unwrap_or_default()
}

/// A graphics option's default is its tier's.
fn default(key: &'static str, facts: &Facts) -> Request {
    Request::Set { key, value: value(&Settings::on_tier(facts.settings.graphics.tier), key) }
}

/// Each value that the menu offers, and the present one whatever it is.
fn values(key: &str, facts: &Facts) -> Vec<String> {
    let machine = facts.machine;
    let present = value(facts.settings, key);
    let auto = ["auto".to_owned()].into_iter();
    let mut values: Vec<String> = match key {
        "display.monitor" => (0..=machine.monitors.len()).map(|it| it.to_string()).collect(),
        "display.adapter" => auto.chain(machine.adapters.iter().cloned()).collect(),
        "display.language" => machine.languages.clone(),
        "display.resolution" => auto
            .chain(machine.resolutions.iter().map(|it| Resolution(Some(*it)).to_string()))
            .collect(),
        _ => Settings::steps(key),
    };
    if !values.contains(&present) {
        let number = |word: &str| word.parse::<f32>().ok();
        values.insert(values.partition_point(|it| number(it) <= number(&present)), present);
    }
    values
}

/// The name of one of a setting's values.
pub fn value_name(key: &str, value: &str, language: &Language) -> String {
    let named =
        language.find(&format!("{key}.{value}")).or(language.find(&format!("values.{value}")));
    let pattern = format!("{key}.shown");
    match (named, value.parse::<f32>()) {
        (Some(name), _) => name.to_owned(),
        (None, Ok(number)) if language.find(&pattern).is_some() => {
            language.fill(&pattern, &[("number", &value), ("percent", &(number * 100.0).round())])
        }
        _ => value.to_owned(),
    }
}

fn label_here(key: &str, value: &str, facts: &Facts) -> String {
    let monitor = value.parse().ok().filter(|_| key == "display.monitor");
    match monitor.and_then(|number: usize| facts.machine.monitors.get(number.checked_sub(1)?)) {
        Some(name) => format!("{value}: {name}"),
        None => value_name(key, value, facts.voice.language),
    }
}

pub fn row(key: &'static str, facts: &Facts) -> Row {
    let present = value(facts.settings, key);
    let language = facts.voice.language;
    // Each change of these must be confirmed, so they are picked from a list and not stepped through.
    if Output::KEYS.contains(&key) {
        let link = Widget::Link(label_here(key, &present, facts), Effect::Open(Page::Pick(key)));
        return Row::new(key, link, language);
    }
    let values = values(key, facts);
    let chosen = values.iter().position(|it| *it == present).unwrap_or_default();
    let all = values
        .into_iter()
        .map(|value| (value_name(key, &value, language), Request::Set { key, value }));
    let is_scale = is_scale(key);
    let reset = Some(default(key, facts));
    let mut options = Options { all: all.collect(), chosen, is_scale, reset };
    let graphics = facts.settings.graphics;
    if key == TIER_KEY && graphics != graphics.tier.graphics() {
        let tier = &mut options.all[chosen].0;
        *tier = language.fill("menu.changed", &[("tier", tier)]);
    }
    let cost =
        key.starts_with("graphics.").then(|| match facts.machine.costs.extra_ms(key, &present) {
            Some(ms) => language.fill("menu.cost", &[("ms", &format!("{ms:.*}", decimals(ms)))]),
            None => language.say("menu.unmeasured").to_owned(),
        });
    Row { cost, ..Row::new(key, Widget::Options(options), language) }
}

/// The interface's own size is stepped, because its slider would move under the mouse.
fn is_scale(key: &str) -> bool {
    Settings::range(key).is_some() && key != "display.ui_scale"
}

fn decimals(ms: f32) -> usize {
    usize::from(ms < 100.0) + usize::from(ms < 1.0 && ms > 0.0)
}

pub fn picks(key: &'static str, facts: &Facts) -> Vec<Row> {
    let language = facts.voice.language;
    let pick = |value: String| Row {
        label: label_here(key, &value, facts),
        id: value.clone(),
        ..Row::new(key, Widget::Button(Effect::Close(Some(Request::Set { key, value }))), language)
    };
    let back = Row::new("menu.back", Widget::Button(Effect::Close(None)), language);
    values(key, facts).into_iter().map(pick).chain([back]).collect()
}

/// It says which of its keys do something else too.
pub fn binding(control: Control, facts: &Facts) -> Row {
    let bindings = &facts.settings.bindings;
    let language = facts.voice.language;
    let conflicts = bindings[control].keys().flat_map(|key| {
        bindings.controls(key).filter(|other| *other != control).map(move |other| {
            let key = facts.voice.key_name(key);
            let other = language.say(other.key());
            language.fill("menu.conflict", &[("key", &key), ("action", &other)])
        })
    });
    let about = conflicts.collect::<Vec<_>>().join(" ");
    let about = if about.is_empty() { language.say("menu.rebind").to_owned() } else { about };
    Row { about, ..Row::new(control.key(), Widget::Keys(control), language) }
}

/// What puts a tab's settings back to their defaults.
pub fn resets(tab: Tab, facts: &Facts) -> Vec<Request> {
    let defaults = tab.keys().into_iter().map(|key| default(key, facts));
    let changes = |it: &Request| !matches!(it, Request::Set { key, value: to } if *to == value(facts.settings, key));
    defaults.filter(changes).collect()
}
