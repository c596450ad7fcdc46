//! What is on each page.

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::rows::{Effect, Options, Row, Widget};
use super::{Dialog, Doors, Lobby, Machine, Outing, Request, Work, options};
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
    pub lobby: &'a Lobby,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Main,
    Pause,
    Settings(Tab),
    Profiler,
    Camera,
    Character,
    Group,
    Map,
    /// With the place of a group of recipes.
    Crafting(usize),
    Skills,
    Worlds(Outing),
    /// With its name.
    World(String, Outing),
    /// It lists the backups of the world with this name.
    Backups(String),
    Skirmish,
    Host,
    Join,
    Together,
    Loadout,
    Rules,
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
        let company =
            [Self::Skirmish, Self::Host, Self::Join, Self::Together, Self::Loadout, Self::Rules];
        [
            Self::Main,
            Self::Pause,
            Self::Profiler,
            Self::Camera,
            Self::Character,
            Self::Group,
            Self::Map,
            Self::Crafting(0),
            Self::Skills,
            Self::Worlds(Outing::Alone),
        ]
        .into_iter()
        .chain(company)
        .chain(tabs)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Pause => "pause",
            Self::Settings(tab) => tab.into(),
            Self::Profiler => "profiler",
            Self::Camera => "camera",
            Self::Character => "character",
            Self::Group => "group",
            Self::Map => "map",
            Self::Crafting(_) => "crafting",
            Self::Skills => "skills",
            Self::Worlds(_) => "worlds",
            Self::World(..) => "world",
            Self::Backups(_) => "backups",
            Self::Skirmish => "skirmish",
            Self::Host => "host",
            Self::Join => "join",
            Self::Together => "together",
            Self::Loadout => "loadout",
            Self::Rules => "rules",
            Self::Pick(key) => key,
            Self::Dialog(dialog) => dialog.into(),
        }
    }

    /// The control that opens it closes it too.
    pub fn control(&self) -> Option<Control> {
        match self {
            Self::Map => Some(Control::Map),
            Self::Crafting(_) => Some(Control::Crafting),
            Self::Skills => Some(Control::Skills),
            _ => None,
        }
    }

    /// A blind press of Enter must not keep a display that shows nothing, trust a stranger, or change a world.
    pub(super) fn first_focus(&self) -> usize {
        usize::from(matches!(
            self,
            Self::Dialog(
                Dialog::KeepOutput { .. }
                    | Dialog::KeyChanged(_)
                    | Dialog::Delete(_)
                    | Dialog::Restore(..)
                    | Dialog::GroundChanged(..)
            )
        ))
    }

    pub(super) fn on_back(&self) -> Option<Effect> {
        match self {
            Self::Main => None,
            Self::Dialog(dialog) => Some(dialog.on_back()),
            _ => Some(Effect::Close(None)),
        }
    }

    pub(super) fn rows(&self, facts: &Facts) -> Vec<Row> {
        let button = |(id, effect): (&str, Effect)| facts.button(id, effect);
        match self {
            Self::Main => main_rows(facts),
            Self::Pause => pause_rows(facts),
            Self::Map => vec![facts.back()],
            Self::Crafting(group) => facts.crafting_rows(*group),
            Self::Skills => facts.skill_rows(),
            Self::Group => facts.group_rows(),
            Self::Character => facts.character_rows(),
            Self::Worlds(outing) => facts.worlds_rows(*outing),
            Self::World(name, outing) => facts.world_rows(name, *outing),
            Self::Backups(name) => facts.backup_rows(name),
            Self::Skirmish => facts.skirmish_rows(),
            Self::Host => facts.host_rows(),
            Self::Join => facts.join_rows(),
            Self::Together => facts.together_rows(),
            Self::Loadout => facts.loadout_rows(),
            Self::Rules => facts.rule_rows(),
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

fn main_rows(facts: &Facts) -> Vec<Row> {
    vec![
        facts.button("menu.range", Effect::Ask(Request::Play(Mode::Range))),
        facts.button("menu.survival", Effect::Open(Page::Worlds(Outing::Alone))),
        facts.button("menu.skirmish", Effect::Open(Page::Skirmish)),
        facts.button("menu.course", Effect::Ask(Request::Play(Mode::Course))),
        facts.button("menu.host", Effect::Open(Page::Host)),
        facts.button("menu.join", Effect::Open(Page::Join)),
        facts.button("menu.character", Effect::Open(Page::Character)),
        facts.button("menu.settings", Effect::Open(Page::Settings(Tab::Graphics))),
        facts.button("menu.quit", Effect::Ask(Request::Quit)),
    ]
}

fn pause_rows(facts: &Facts) -> Vec<Row> {
    let skirmish = facts.lobby.game.as_ref().filter(|game| game.mode == Mode::Skirmish);
    let survival = facts.lobby.game.as_ref().filter(|game| game.mode == Mode::Survival);
    let range = facts.lobby.game.as_ref().filter(|game| game.mode == Mode::Range);
    let has_company =
        facts.lobby.game.as_ref().is_some_and(|it| {
            it.mode != Mode::Skirmish && (it.seats > 1 || it.doors != Doors::Shut)
        });
    let open = |id: &str, page: Page| Some(facts.button(id, Effect::Open(page)));
    let rows = [
        Some(facts.button("menu.resume", Effect::Close(None))),
        facts.lobby.game.as_ref().filter(|it| it.mode == Mode::Course && it.is_admin).map(|it| {
            let line = format!("mode course {}", it.map);
            facts.button("menu.restart", Effect::Close(Some(Request::Line(line))))
        }),
        survival.and(open("menu.map", Page::Map)),
        survival.and(open("menu.crafting", Page::Crafting(0))),
        survival.and(open("menu.skills", Page::Skills)),
        skirmish.and(open("menu.loadout", Page::Loadout)),
        skirmish.filter(|game| game.rules.teams).map(|_| {
            facts.button(
                "menu.switch_team",
                Effect::Close(Some(Request::Line("switch_team".to_owned()))),
            )
        }),
        skirmish.or(survival).filter(|game| game.is_admin).and(open("menu.rules", Page::Rules)),
        open("menu.settings", Page::Settings(Tab::Graphics)),
        open("menu.character", Page::Character),
        open("menu.together", Page::Together),
        open("menu.group", Page::Group).filter(|_| has_company),
        open("menu.profiler", Page::Profiler),
        open("menu.camera", Page::Camera),
        // These matter less on the range, and so come later.
        range.and(open("menu.map", Page::Map)),
        range.and(open("menu.skills", Page::Skills)),
        range.filter(|game| game.is_admin).and(open("menu.rules", Page::Rules)),
        Some(facts.button("menu.leave", Effect::Ask(Request::Leave))),
        Some(facts.button("menu.quit", Effect::Ask(Request::Quit))),
    ];
    rows.into_iter().flatten().collect()
}

fn tab_rows(tab: Tab, facts: &Facts) -> Vec<Row> {
    let button = |id: &str, effect: Effect| facts.button(id, effect);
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
    rows.push(facts.back());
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
    let profiler = facts.profiler;
    let language = facts.voice.language;
    let (views, chosen) = profiler.views();
    let all = views.into_iter().map(|view| (view.clone(), Request::Line(format!("view {view}"))));
    let reset = Some(Request::Line("view normal".to_owned()));
    let view = Options { all: all.collect(), chosen, is_scale: false, reset };
    vec![
        panel("profiler", Panel::Profiler, facts),
        switch("freeze", profiler.is_frozen, facts),
        Row::new("command.view", Widget::Options(view), language),
        switch("capture", profiler.captured.is_some(), facts),
        facts.back(),
    ]
}

fn camera_rows(facts: &Facts) -> Vec<Row> {
    let tool = |tool: &Tool| switch(&format!("camera {tool}"), facts.tools.has(*tool), facts);
    Tool::VARIANTS
        .iter()
        .map(tool)
        .chain([options::row(FREE_SPEED_KEY, facts), facts.back()])
        .collect()
}
