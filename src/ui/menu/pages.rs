//! What is on each page.

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::rows::{Effect, Options, Row, Widget};
use super::{Dialog, Machine, Request, Work, options};
use crate::camera::{Tool, Tools};
use crate::console::Panel;
use crate::settings::{Control, FREE_SPEED_KEY, Settings};
use crate::sim::Mode;
use crate::ui::Profiler;
use crate::ui::voice::Voice;

/// All that the pages are made from.
pub struct Facts<'a> {
    pub settings: &'a Settings,
    pub voice: Voice<'a>,
    pub machine: &'a Machine,
    pub profiler: &'a Profiler,
    pub shown: &'a [Panel],
    pub tools: Tools,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Main,
    Pause,
    Settings(Tab),
    Profiler,
    Camera,
    /// A list of the values of the setting with this key.
    Pick(&'static str),
    Dialog(Dialog),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Tab {
    Graphics,
    Display,
    Controls,
    Keys,
    Sound,
    Comfort,
}

impl Page {
    /// Those that the console can open.
    pub fn named() -> impl Iterator<Item = Self> {
        let tabs = Tab::VARIANTS.iter().copied().map(Self::Settings);
        [Self::Main, Self::Pause, Self::Profiler, Self::Camera].into_iter().chain(tabs)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Pause => "pause",
            Self::Settings(tab) => tab.into(),
            Self::Profiler => "profiler",
            Self::Camera => "camera",
            Self::Pick(key) => key,
            Self::Dialog(dialog) => dialog.into(),
        }
    }

    /// A blind press of Enter must not keep a display that shows nothing.
    pub(super) fn first_focus(&self) -> usize {
        usize::from(matches!(self, Self::Dialog(Dialog::KeepOutput { .. })))
    }

    pub(super) fn on_back(&self) -> Option<Effect> {
        match self {
            Self::Main => None,
            Self::Dialog(dialog) => Some(dialog.on_back()),
            _ => Some(Effect::Close(None)),
        }
    }

    pub(super) fn rows(&self, facts: &Facts) -> Vec<Row> {
        let button = |(id, effect): (&str, Effect)| {
            Row::new(id, Widget::Button(effect), facts.voice.language)
        };
        let settings = ("menu.settings", Effect::Open(Self::Settings(Tab::Graphics)));
        let quit = ("menu.quit", Effect::Ask(Request::Quit));
        match self {
            Self::Main => [
                ("menu.range", Effect::Ask(Request::Play(Mode::Range))),
                ("menu.survival", Effect::Ask(Request::Play(Mode::Survival))),
                settings,
                quit,
            ]
            .map(button)
            .into(),
            Self::Pause => [
                ("menu.resume", Effect::Close(None)),
                settings,
                ("menu.profiler", Effect::Open(Self::Profiler)),
                ("menu.camera", Effect::Open(Self::Camera)),
                ("menu.leave", Effect::Ask(Request::Leave)),
                quit,
            ]
            .map(button)
            .into(),
            Self::Settings(tab) => tab_rows(*tab, facts),
            Self::Profiler => profiler_rows(facts),
            Self::Camera => camera_rows(facts),
            Self::Pick(key) => options::picks(key, facts),
            Self::Dialog(dialog) => dialog.buttons().into_iter().map(button).collect(),
        }
    }
}

impl Tab {
    /// The keys of its settings, in the order shown.
    pub(super) fn keys(self) -> Vec<&'static str> {
        let home = |key: &str| Self::VARIANTS.iter().find(|tab| tab.takes(key));
        Settings::keys().filter(|key| home(key) == Some(&self)).collect()
    }

    /// A setting is on the first tab that takes it.
    fn takes(self, key: &str) -> bool {
        let starts: &[&str] = match self {
            Self::Graphics => &["graphics.", "display.dynamic_", "display.tuning_"],
            Self::Display => &["display.", "camera.fov"],
            Self::Controls => &["input."],
            Self::Keys => &["bindings."],
            Self::Sound => &["audio."],
            Self::Comfort => &["camera."],
        };
        starts.iter().any(|start| key.starts_with(start))
    }
}

fn tab_rows(tab: Tab, facts: &Facts) -> Vec<Row> {
    let language = facts.voice.language;
    let button = |id: &str, effect: Effect| Row::new(id, Widget::Button(effect), language);
    let mut rows: Vec<Row> = match tab {
        Tab::Keys => Control::VARIANTS.iter().map(|it| options::binding(*it, facts)).collect(),
        _ => tab.keys().into_iter().map(|key| options::row(key, facts)).collect(),
    };
    match tab {
        Tab::Graphics => rows.extend([
            button("menu.tune", Effect::Ask(Request::Start(Work::Tuning))),
            button("menu.measure", Effect::Ask(Request::Start(Work::Measuring))),
        ]),
        Tab::Comfort => rows.extend([
            panel("guide", Panel::Guide, facts),
            button("menu.reset", Effect::Reset(tab)),
        ]),
        _ => rows.push(button("menu.reset", Effect::Reset(tab))),
    }
    rows.push(button("menu.back", Effect::Close(None)));
    rows
}

/// A row for a console command that takes `on` or `off`.
fn switch(command: &str, is_on: bool, facts: &Facts) -> Row {
    let language = facts.voice.language;
    let all = [("values.false", "off"), ("values.true", "on")].map(|(label, word)| {
        (language.say(label).to_owned(), Request::Line(format!("{command} {word}")))
    });
    let options = Options { all: all.into(), chosen: is_on.into(), is_scale: false, reset: None };
    Row::new(&format!("command.{}", command.replace(' ', "_")), Widget::Options(options), language)
}

fn panel(command: &str, panel: Panel, facts: &Facts) -> Row {
    switch(command, facts.shown.contains(&panel), facts)
}

fn profiler_rows(facts: &Facts) -> Vec<Row> {
    let (profiler, language) = (facts.profiler, facts.voice.language);
    let (views, chosen) = profiler.views();
    let all = views.into_iter().map(|view| (view.clone(), Request::Line(format!("view {view}"))));
    let reset = Some(Request::Line("view normal".to_owned()));
    let view = Options { all: all.collect(), chosen, is_scale: false, reset };
    vec![
        panel("profiler", Panel::Profiler, facts),
        switch("freeze", profiler.is_frozen, facts),
        Row::new("command.view", Widget::Options(view), language),
        switch("capture", profiler.captured.is_some(), facts),
        Row::new("menu.back", Widget::Button(Effect::Close(None)), language),
    ]
}

fn camera_rows(facts: &Facts) -> Vec<Row> {
    let tool = |tool: &Tool| switch(&format!("camera {tool}"), facts.tools.has(*tool), facts);
    let back = Row::new("menu.back", Widget::Button(Effect::Close(None)), facts.voice.language);
    Tool::VARIANTS.iter().map(tool).chain([options::row(FREE_SPEED_KEY, facts), back]).collect()
}
