//! What is on each page.

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::rows::{MenuAction, MenuChoices, MenuRow, MenuWidget};
use super::{
    BenchmarkKind, HostingState, LobbyState, MachineCapabilities, MenuDialog, MenuRequest,
    WorldOpenMode, settings,
};
use crate::camera::{CameraTool, CameraToolSet};
use crate::console::OverlayPanel;
use crate::settings::{BindableAction, FREE_SPEED_KEY, Settings};
use crate::sim::GameMode;
use crate::ui::ProfilerOverlay;
use crate::ui::localizer::Localizer;

/// All that the pages are made from.
pub struct MenuContext<'a> {
    pub settings: &'a Settings,
    pub localizer: Localizer<'a>,
    pub machine: &'a MachineCapabilities,
    pub profiler: &'a ProfilerOverlay,
    pub shown_panels: &'a [OverlayPanel],
    pub camera_tools: CameraToolSet,
    pub lobby: &'a LobbyState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MenuPage {
    Main,
    Pause,
    Settings(SettingsTab),
    Profiler,
    Camera,
    Character,
    Group,
    Map,
    /// With the place of a group of recipes.
    Crafting(usize),
    Skills,
    Worlds(WorldOpenMode),
    /// With its name.
    World(String, WorldOpenMode),
    /// It lists the backups of the world with this name.
    Backups(String),
    Skirmish,
    Host,
    Join,
    Multiplayer,
    Loadout,
    Rules,
    /// A list of the values of the setting with this key.
    ValueList(&'static str),
    Dialog(MenuDialog),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum SettingsTab {
    Graphics,
    Display,
    Controls,
    Keys,
    Sound,
    Comfort,
}

impl MenuPage {
    /// Those that the console can open.
    pub fn named() -> impl Iterator<Item = Self> {
        let tabs = SettingsTab::VARIANTS.iter().copied().map(Self::Settings);
        let company =
            [Self::Skirmish, Self::Host, Self::Join, Self::Multiplayer, Self::Loadout, Self::Rules];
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
            Self::Worlds(WorldOpenMode::Solo),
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
            Self::Multiplayer => "together",
            Self::Loadout => "loadout",
            Self::Rules => "rules",
            Self::ValueList(key) => key,
            Self::Dialog(dialog) => dialog.into(),
        }
    }

    /// The control that opens it closes it too.
    pub fn control(&self) -> Option<BindableAction> {
        match self {
            Self::Map => Some(BindableAction::Map),
            Self::Crafting(_) => Some(BindableAction::Crafting),
            Self::Skills => Some(BindableAction::Skills),
            _ => None,
        }
    }

    /// A blind press of Enter must not keep a display that shows nothing, trust a stranger, or change a world.
    pub(super) fn first_focus(&self) -> usize {
        usize::from(matches!(
            self,
            Self::Dialog(
                MenuDialog::KeepOutput { .. }
                    | MenuDialog::KeyChanged(_)
                    | MenuDialog::Delete(_)
                    | MenuDialog::Restore(..)
                    | MenuDialog::GroundChanged(..)
            )
        ))
    }

    pub(super) fn on_back(&self) -> Option<MenuAction> {
        match self {
            Self::Main => None,
            Self::Dialog(dialog) => Some(dialog.on_back()),
            _ => Some(MenuAction::Close(None)),
        }
    }

    pub(super) fn rows(&self, facts: &MenuContext) -> Vec<MenuRow> {
        let button = |(id, effect): (&str, MenuAction)| facts.button(id, effect);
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
            Self::Multiplayer => facts.together_rows(),
            Self::Loadout => facts.loadout_rows(),
            Self::Rules => facts.rule_rows(),
            Self::Settings(tab) => tab_rows(*tab, facts),
            Self::Profiler => profiler_rows(facts),
            Self::Camera => camera_rows(facts),
            Self::ValueList(key) => settings::value_list_rows(key, facts),
            Self::Dialog(dialog) => dialog.buttons().into_iter().map(button).collect(),
        }
    }
}

impl SettingsTab {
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

fn main_rows(facts: &MenuContext) -> Vec<MenuRow> {
    vec![
        facts.button("menu.range", MenuAction::Request(MenuRequest::Play(GameMode::Range))),
        facts.button("menu.survival", MenuAction::Open(MenuPage::Worlds(WorldOpenMode::Solo))),
        facts.button("menu.skirmish", MenuAction::Open(MenuPage::Skirmish)),
        facts.button("menu.course", MenuAction::Request(MenuRequest::Play(GameMode::Course))),
        facts.button("menu.host", MenuAction::Open(MenuPage::Host)),
        facts.button("menu.join", MenuAction::Open(MenuPage::Join)),
        facts.button("menu.character", MenuAction::Open(MenuPage::Character)),
        facts.button("menu.settings", MenuAction::Open(MenuPage::Settings(SettingsTab::Graphics))),
        facts.button("menu.quit", MenuAction::Request(MenuRequest::Quit)),
    ]
}

fn pause_rows(facts: &MenuContext) -> Vec<MenuRow> {
    let skirmish = facts.lobby.game.as_ref().filter(|game| game.mode == GameMode::Skirmish);
    let survival = facts.lobby.game.as_ref().filter(|game| game.mode == GameMode::Survival);
    let range = facts.lobby.game.as_ref().filter(|game| game.mode == GameMode::Range);
    let has_company = facts.lobby.game.as_ref().is_some_and(|it| {
        it.mode != GameMode::Skirmish
            && (it.local_players > 1 || it.hosting != HostingState::Private)
    });
    let open = |id: &str, page: MenuPage| Some(facts.button(id, MenuAction::Open(page)));
    let rows = [
        Some(facts.button("menu.resume", MenuAction::Close(None))),
        facts.lobby.game.as_ref().filter(|it| it.mode == GameMode::Course && it.is_admin).map(
            |it| {
                let line = format!("mode course {}", it.map);
                facts.button("menu.restart", MenuAction::Close(Some(MenuRequest::Line(line))))
            },
        ),
        survival.and(open("menu.map", MenuPage::Map)),
        survival.and(open("menu.crafting", MenuPage::Crafting(0))),
        survival.and(open("menu.skills", MenuPage::Skills)),
        skirmish.and(open("menu.loadout", MenuPage::Loadout)),
        skirmish.filter(|game| game.rules.teams).map(|_| {
            facts.button(
                "menu.switch_team",
                MenuAction::Close(Some(MenuRequest::Line("switch_team".to_owned()))),
            )
        }),
        skirmish.or(survival).filter(|game| game.is_admin).and(open("menu.rules", MenuPage::Rules)),
        open("menu.settings", MenuPage::Settings(SettingsTab::Graphics)),
        open("menu.character", MenuPage::Character),
        open("menu.together", MenuPage::Multiplayer),
        open("menu.group", MenuPage::Group).filter(|_| has_company),
        open("menu.profiler", MenuPage::Profiler),
        open("menu.camera", MenuPage::Camera),
        // These matter less on the range, and so come later.
        range.and(open("menu.map", MenuPage::Map)),
        range.and(open("menu.skills", MenuPage::Skills)),
        range.filter(|game| game.is_admin).and(open("menu.rules", MenuPage::Rules)),
        Some(facts.button("menu.leave", MenuAction::Request(MenuRequest::Leave))),
        Some(facts.button("menu.quit", MenuAction::Request(MenuRequest::Quit))),
    ];
    rows.into_iter().flatten().collect()
}

fn tab_rows(tab: SettingsTab, facts: &MenuContext) -> Vec<MenuRow> {
    let button = |id: &str, effect: MenuAction| facts.button(id, effect);
    let mut rows: Vec<MenuRow> = match tab {
        SettingsTab::Keys => {
            BindableAction::VARIANTS.iter().map(|it| settings::binding_row(*it, facts)).collect()
        }
        _ => tab.keys().into_iter().map(|key| settings::setting_row(key, facts)).collect(),
    };
    match tab {
        SettingsTab::Graphics => rows.extend([
            button(
                "menu.tune",
                MenuAction::Request(MenuRequest::StartBenchmark(BenchmarkKind::Tuning)),
            ),
            button(
                "menu.measure",
                MenuAction::Request(MenuRequest::StartBenchmark(BenchmarkKind::Measuring)),
            ),
        ]),
        SettingsTab::Comfort => rows.extend([
            panel("guide", OverlayPanel::Guide, facts),
            button("menu.reset", MenuAction::ResetTab(tab)),
        ]),
        _ => rows.push(button("menu.reset", MenuAction::ResetTab(tab))),
    }
    rows.push(facts.back());
    rows
}

/// A row for a console command that takes `on` or `off`.
fn switch(command: &str, is_on: bool, facts: &MenuContext) -> MenuRow {
    let language = facts.localizer.language;
    let all = [("values.false", "off"), ("values.true", "on")].map(|(label, word)| {
        (language.text(label).to_owned(), MenuRequest::Line(format!("{command} {word}")))
    });
    let options =
        MenuChoices { all: all.into(), chosen: is_on.into(), is_slider: false, reset: None };
    MenuRow::new(
        &format!("command.{}", command.replace(' ', "_")),
        MenuWidget::Choices(options),
        language,
    )
}

fn panel(command: &str, panel: OverlayPanel, facts: &MenuContext) -> MenuRow {
    switch(command, facts.shown_panels.contains(&panel), facts)
}

fn profiler_rows(facts: &MenuContext) -> Vec<MenuRow> {
    let profiler = facts.profiler;
    let language = facts.localizer.language;
    let (views, chosen) = profiler.views();
    let all =
        views.into_iter().map(|view| (view.clone(), MenuRequest::Line(format!("view {view}"))));
    let reset = Some(MenuRequest::Line("view normal".to_owned()));
    let view = MenuChoices { all: all.collect(), chosen, is_slider: false, reset };
    vec![
        panel("profiler", OverlayPanel::Profiler, facts),
        switch("freeze", profiler.is_frozen, facts),
        MenuRow::new("command.view", MenuWidget::Choices(view), language),
        switch("capture", profiler.captured_frames.is_some(), facts),
        facts.back(),
    ]
}

fn camera_rows(facts: &MenuContext) -> Vec<MenuRow> {
    let tool =
        |tool: &CameraTool| switch(&format!("camera {tool}"), facts.camera_tools.has(*tool), facts);
    CameraTool::VARIANTS
        .iter()
        .map(tool)
        .chain([settings::setting_row(FREE_SPEED_KEY, facts), facts.back()])
        .collect()
}
