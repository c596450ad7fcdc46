//! The menu's pages, and the rows of the main, pause, settings and camera pages.

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::rows::{MenuAction, MenuRow};
use super::{
    GraphicsBenchmarkKind, HostingState, LobbyState, MachineSettingOptions, MenuDialog,
    MenuGameView, MenuRequest, OptionComparison, WorldHostingMode, settings,
};
use crate::camera::{CameraTool, CameraToolSet};
use crate::console::{ConsoleCommand, FrontendCommand, ToggleablePanel};
use crate::net::PlayerRequest;
use crate::settings::{BindableAction, FREE_SPEED_KEY, Settings};
use crate::sim::GameMode;
use crate::ui::ProfilerOverlay;
use crate::ui::localizer::Localizer;

/// The split view opens on this option, whose values differ in any scene.
const FIRST_COMPARED: &str = "graphics.shadows";

/// All that the pages are made from.
pub struct MenuContext<'a> {
    pub settings: &'a Settings,
    pub localizer: Localizer<'a>,
    pub machine: &'a MachineSettingOptions,
    pub profiler: &'a ProfilerOverlay,
    pub shown_panels: &'a [ToggleablePanel],
    pub camera_tools: CameraToolSet,
    pub lobby: &'a LobbyState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MenuPage {
    Main,
    Pause,
    Settings(SettingsTab),
    Tiers,
    Compare(OptionComparison),
    /// Leads to the profiler and the free camera, in a mode whose pause menu keeps them out of the way.
    Tools,
    Profiler,
    Camera,
    Character,
    Group,
    Map,
    /// Lists the group of recipes with this index.
    Crafting(usize),
    Skills,
    Worlds(WorldHostingMode),
    /// Offers what can be done with the world of this name.
    World(String, WorldHostingMode),
    /// Lists the backups of the world with this name.
    Backups(String),
    /// Sets the rules of a match in this mode, and starts it.
    MatchSetup(GameMode),
    Host,
    Join,
    Multiplayer,
    Loadout,
    Stages,
    Rules,
    /// Lists the values of the setting with this key.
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
    /// Returns the pages that the console's `menu` command can open.
    pub fn named(settings: &Settings) -> impl Iterator<Item = Self> + use<> {
        let pages = [
            Self::Main,
            Self::Pause,
            Self::Tiers,
            Self::Compare(OptionComparison::new(FIRST_COMPARED, settings)),
            Self::Tools,
            Self::Profiler,
            Self::Camera,
            Self::Character,
            Self::Group,
            Self::Map,
            Self::Crafting(0),
            Self::Skills,
            Self::Worlds(WorldHostingMode::Solo),
            Self::MatchSetup(GameMode::Skirmish),
            Self::Host,
            Self::Join,
            Self::Multiplayer,
            Self::Loadout,
            Self::Stages,
            Self::Rules,
        ];
        pages.into_iter().chain(SettingsTab::VARIANTS.iter().copied().map(Self::Settings))
    }

    /// Returns the page that comes between the main page and a game of `mode`, if one does.
    pub fn setup_for(mode: GameMode) -> Option<Self> {
        if mode == GameMode::Survival {
            Some(Self::Worlds(WorldHostingMode::Solo))
        } else {
            mode.rules().matches.then_some(Self::MatchSetup(mode))
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Pause => "pause",
            Self::Settings(tab) => tab.into(),
            Self::Tiers => "tiers",
            Self::Compare(_) => "compare",
            Self::Tools => "tools",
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
            Self::MatchSetup(mode) => mode.into(),
            Self::Host => "host",
            Self::Join => "join",
            Self::Multiplayer => "together",
            Self::Loadout => "loadout",
            Self::Stages => "stages",
            Self::Rules => "rules",
            Self::ValueList(key) => key,
            Self::Dialog(dialog) => dialog.into(),
        }
    }

    /// Returns the shortcut that opens this page, which closes it too.
    pub fn shortcut(&self) -> Option<BindableAction> {
        match self {
            Self::Map => Some(BindableAction::Map),
            Self::Crafting(_) => Some(BindableAction::Crafting),
            Self::Skills => Some(BindableAction::Skills),
            _ => None,
        }
    }

    /// Returns the row that has the focus when the page opens.
    pub(super) fn first_focus(&self) -> usize {
        match self {
            Self::Dialog(dialog) if dialog.is_risky() => 1,
            _ => 0,
        }
    }

    pub(super) fn on_back(&self) -> Option<MenuAction> {
        match self {
            Self::Main => None,
            Self::Dialog(dialog) => Some(dialog.on_back()),
            _ => Some(MenuAction::Close(None)),
        }
    }

    pub(super) fn rows(&self, context: &MenuContext) -> Vec<MenuRow> {
        let button = |(id, action): (&str, MenuAction)| context.button(id, action);
        match self {
            Self::Main => main_rows(context),
            Self::Pause => pause_rows(context),
            Self::Map => vec![context.back()],
            Self::Crafting(group) => context.crafting_rows(*group),
            Self::Skills => context.skill_rows(),
            Self::Group => context.group_rows(),
            Self::Character => context.character_rows(),
            Self::Worlds(open_mode) => context.worlds_rows(*open_mode),
            Self::World(name, open_mode) => context.world_rows(name, *open_mode),
            Self::Backups(name) => context.backup_rows(name),
            Self::MatchSetup(mode) => context.match_setup_rows(*mode),
            Self::Host => context.host_rows(),
            Self::Join => context.join_rows(),
            Self::Multiplayer => context.multiplayer_rows(),
            Self::Loadout => context.loadout_rows(),
            Self::Stages => context.stage_rows(),
            Self::Rules => context.rule_rows(),
            Self::Settings(tab) => tab_rows(*tab, context),
            Self::Tiers => context.tier_rows(),
            Self::Compare(comparison) => comparison.rows(context),
            Self::Tools => tool_rows(context).into_iter().chain([context.back()]).collect(),
            Self::Profiler => context.profiler_rows(),
            Self::Camera => camera_rows(context),
            Self::ValueList(key) => settings::value_list_rows(key, context),
            Self::Dialog(dialog) => dialog.buttons().into_iter().map(button).collect(),
        }
    }
}

impl SettingsTab {
    /// Returns the keys of the tab's settings, in the order shown.
    pub(super) fn keys(self) -> Vec<&'static str> {
        let home = |key: &str| Self::VARIANTS.iter().find(|tab| tab.takes(key));
        Settings::keys().filter(|key| home(key) == Some(&self)).collect()
    }

    /// A setting is on the first tab that takes it.
    fn takes(self, key: &str) -> bool {
        let prefixes: &[&str] = match self {
            Self::Graphics => &["graphics.", "display.dynamic_", "display.tuning_"],
            Self::Display => &["display.", "camera.fov"],
            Self::Controls => &["input."],
            Self::Keys => &["bindings."],
            Self::Sound => &["audio."],
            Self::Comfort => &["camera."],
        };
        prefixes.iter().any(|prefix| key.starts_with(prefix))
    }
}

fn main_rows(context: &MenuContext) -> Vec<MenuRow> {
    let mut rows = Vec::new();
    if let Some((name, _)) = context.lobby.worlds.first() {
        let row = context.request_button(
            "menu.continue",
            MenuRequest::EnterWorld(name.clone(), WorldHostingMode::Solo),
        );
        let description =
            context.localizer.language.format("menu.continue_world", &[("name", name)]);
        rows.push(MenuRow { description, ..row });
    }
    for &mode in GameMode::VARIANTS {
        let action = match MenuPage::setup_for(mode) {
            Some(page) => MenuAction::Open(page),
            None => MenuAction::Request(MenuRequest::Play(mode)),
        };
        rows.push(context.button(&format!("menu.{mode}"), action));
    }
    rows.extend([
        context.button("menu.host", MenuAction::Open(MenuPage::Host)),
        context.button("menu.join", MenuAction::Open(MenuPage::Join)),
        context.button("menu.character", MenuAction::Open(MenuPage::Character)),
        context
            .button("menu.settings", MenuAction::Open(MenuPage::Settings(SettingsTab::Graphics))),
        context.request_button("menu.quit", MenuRequest::Quit),
    ]);
    rows
}

/// Lists the pause menu's rows that depend on the mode.
fn mode_rows(game: &MenuGameView, context: &MenuContext) -> Vec<MenuRow> {
    let link = |id: &str, page: MenuPage| context.button(id, MenuAction::Open(page));
    let closing = |id: &str, request| context.button(id, MenuAction::Close(Some(request)));
    let mode = game.mode.rules();
    let mut rows = Vec::new();
    if mode.is_side_on() {
        if game.is_admin {
            let restart = MenuRequest::Restart { mode: game.mode, map: game.map.clone() };
            rows.push(closing("menu.restart", restart));
        }
        return rows;
    }
    if mode.loadouts {
        rows.push(link("menu.loadout", MenuPage::Loadout));
    } else if mode.stages {
        rows.push(link("menu.stages", MenuPage::Stages));
    } else {
        rows.push(link("menu.map", MenuPage::Map));
    }
    if mode.harvest {
        rows.push(link("menu.crafting", MenuPage::Crafting(0)));
    }
    if mode.experience {
        rows.push(link("menu.skills", MenuPage::Skills));
    }
    if mode.matches && game.rules.teams {
        rows.push(closing("menu.switch_team", MenuRequest::Server(PlayerRequest::SwitchTeam)));
    }
    if game.is_admin {
        rows.push(link("menu.rules", MenuPage::Rules));
    }
    rows
}

fn tool_rows(context: &MenuContext) -> [MenuRow; 2] {
    let link = |id: &str, page: MenuPage| context.button(id, MenuAction::Open(page));
    [link("menu.profiler", MenuPage::Profiler), link("menu.camera", MenuPage::Camera)]
}

fn pause_rows(context: &MenuContext) -> Vec<MenuRow> {
    let link = |id: &str, page: MenuPage| context.button(id, MenuAction::Open(page));
    let mut rows = vec![context.button("menu.resume", MenuAction::Close(None))];
    let mut later_rows = Vec::new();
    let mut may_group = false;
    if let Some(game) = &context.lobby.game {
        // These pages matter less to somebody who is only trying things, and so come later.
        if game.mode.rules().tutorial {
            later_rows = mode_rows(game, context);
        } else {
            rows.extend(mode_rows(game, context));
        }
        let is_multiplayer = game.local_players > 1 || game.hosting != HostingState::Private;
        may_group = is_multiplayer && game.mode.rules().groups;
    }
    rows.push(link("menu.settings", MenuPage::Settings(SettingsTab::Graphics)));
    rows.push(link("menu.character", MenuPage::Character));
    rows.push(link("menu.together", MenuPage::Multiplayer));
    if may_group {
        rows.push(link("menu.group", MenuPage::Group));
    }
    if context.lobby.game.as_ref().is_some_and(|game| game.mode.rules().story) {
        rows.push(link("menu.tools", MenuPage::Tools));
    } else {
        rows.extend(tool_rows(context));
    }
    rows.extend(later_rows);
    rows.push(context.request_button("menu.leave", MenuRequest::Leave));
    rows.push(context.request_button("menu.quit", MenuRequest::Quit));
    rows
}

fn tab_rows(tab: SettingsTab, context: &MenuContext) -> Vec<MenuRow> {
    let mut rows: Vec<MenuRow> = if tab == SettingsTab::Keys {
        BindableAction::VARIANTS
            .iter()
            .map(|action| settings::binding_row(*action, context))
            .collect()
    } else {
        tab.keys().into_iter().map(|key| settings::setting_row(key, context)).collect()
    };
    if tab == SettingsTab::Comfort {
        rows.push(panel_row("command.guide", ToggleablePanel::Guide, context));
    }
    if tab == SettingsTab::Graphics {
        let benchmark =
            |id: &str, kind| context.request_button(id, MenuRequest::StartBenchmark(kind));
        rows.push(benchmark("menu.tune", GraphicsBenchmarkKind::Tuning));
        rows.push(benchmark("menu.measure", GraphicsBenchmarkKind::Measuring));
        let comparison = OptionComparison::new(FIRST_COMPARED, context.settings);
        rows.push(context.button("menu.compare", MenuAction::Open(MenuPage::Compare(comparison))));
        rows.push(context.request_button("menu.tiers", MenuRequest::ListTiers));
    } else {
        rows.push(context.button("menu.reset", MenuAction::ResetTab(tab)));
    }
    rows.push(context.back());
    rows
}

/// Makes an on/off row, whose `request` is given the state to switch to.
pub(super) fn switch_row(
    id: &str,
    is_on: bool,
    request: impl Fn(bool) -> MenuRequest,
    context: &MenuContext,
) -> MenuRow {
    let language = context.localizer.language;
    let all = vec![
        (language.text("values.false").to_owned(), request(false)),
        (language.text("values.true").to_owned(), request(true)),
    ];
    context.choice_row(id, all, is_on.into())
}

pub(super) fn frontend_request(command: FrontendCommand) -> MenuRequest {
    MenuRequest::Command(ConsoleCommand::Frontend(command))
}

pub(super) fn panel_row(id: &str, panel: ToggleablePanel, context: &MenuContext) -> MenuRow {
    let show = |is_on| frontend_request(FrontendCommand::Show(panel, is_on));
    switch_row(id, context.shown_panels.contains(&panel), show, context)
}

fn camera_rows(context: &MenuContext) -> Vec<MenuRow> {
    let mut rows = Vec::new();
    for &tool in CameraTool::VARIANTS {
        let id = format!("command.camera_{tool}");
        let switch = |is_on| MenuRequest::SetCameraTool(tool, is_on);
        rows.push(switch_row(&id, context.camera_tools.has(tool), switch, context));
    }
    rows.push(settings::setting_row(FREE_SPEED_KEY, context));
    rows.push(context.back());
    rows
}
