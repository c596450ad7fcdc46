//! The main menu, the pause menu and the settings.
//!
//! Every page is one list of rows, made afresh from the settings whenever it is drawn or used. One row
//! has the focus. Keys, gamepads and the mouse all come down to moving that and acting on it.

mod character;
mod comparison;
mod crafting;
mod dialog;
mod draw;
mod group;
mod lobby;
mod pages;
mod pointer;
mod profiler;
mod rows;
mod settings;
mod tiers;
mod widgets;
mod worlds;

pub use comparison::{ComparisonCosts, OptionComparison};
pub use crafting::GearAndSkillsView;
pub use dialog::{GraphicsBenchmarkKind, MenuDialog};
pub(super) use draw::sidebar_rect;
pub use group::GroupPageState;
pub use lobby::{HostingState, LobbyState, MenuGameView, MenuTextField};
pub use pages::{MenuContext, MenuPage, SettingsTab};
use pointer::MenuHitBox;
use rows::{MenuAction, MenuRow, MenuWidget};
pub use settings::{MachineSettingOptions, value_name};
use strum::VariantArray;
pub use tiers::TierListEntry;
pub use worlds::{BackupListEntry, WorldCheckResult, WorldHostingMode};

use super::map_screen::MapView;
use crate::camera::CameraTool;
use crate::console::ConsoleCommand;
use crate::content::{Content, CraftingRecipe};
use crate::input::MenuInput;
use crate::net::PlayerRequest;
use crate::settings::{BindableAction, GraphicsSettings, InputKey, KeyBinding};
use crate::sim::GameMode;

/// What the menu asks the window to do. The menu changes nothing outside itself.
#[derive(Clone, Debug, PartialEq)]
pub enum MenuRequest {
    Set {
        key: &'static str,
        value: String,
    },
    UseGraphics(GraphicsSettings),
    /// Reads the saved tiers, and opens their page.
    ListTiers,
    /// Saves the graphics settings under this name, in place of any tier that has it.
    SaveTier(String),
    CopyTier,
    PasteTier,
    /// Runs a command that needs no admin, for the player who opened the menu.
    Command(ConsoleCommand),
    /// Sends the server a request from the player who opened the menu.
    Server(PlayerRequest),
    SetRule {
        key: String,
        value: String,
    },
    Restart {
        mode: GameMode,
        map: String,
    },
    SetCameraTool(CameraTool, bool),
    /// Replaces the page in front. `take_requests` does this itself.
    ReplacePage(MenuPage),
    Play(GameMode),
    EnterWorld(String, WorldHostingMode),
    DeleteWorld(String),
    ListBackups(String),
    AcceptChangedTerrain(String, WorldHostingMode),
    /// Holds the name of the world, and then that of its backup.
    RestoreBackup(String, String),
    /// Lets others join a new game of this mode, or else the one under way.
    Host(Option<GameMode>),
    SelectHostMode(GameMode),
    /// Chooses the next game's map. `None` is the mode's default.
    SelectMap(Option<String>),
    SubmitField(MenuTextField, String),
    /// Connects to the server again, and accepts its changed key.
    TrustNewKey,
    CancelJoin,
    /// Puts this text on the clipboard.
    Copy(String),
    /// Ends the game that is being played, and returns to the main menu.
    Leave,
    Quit,
    StartBenchmark(GraphicsBenchmarkKind),
    /// Stops the benchmark that is running, or skips the one that is offered.
    CancelBenchmark,
    KeepDisplayChange,
    RevertDisplayChange,
}

struct OpenMenuPage {
    page: MenuPage,
    focus: usize,
    /// The first row in view.
    scroll: usize,
}

#[derive(Default)]
pub struct Menu {
    /// The gamepad's LB went down while the menu was waiting for a key to bind.
    is_lb_down: bool,
    /// The last page is in front. With no pages, the menu is closed.
    stack: Vec<OpenMenuPage>,
    /// The index of the binding's key that has the focus.
    binding_slot: usize,
    /// The areas that the mouse can click, as they were last drawn.
    hit_boxes: Vec<MenuHitBox>,
    pointer: Option<egui::Pos2>,
    dragged: Option<MenuHitBox>,
    requests: Vec<MenuRequest>,
    pub(super) map_view: MapView,
}

impl Menu {
    pub fn is_open(&self) -> bool {
        !self.stack.is_empty()
    }

    /// Whether the scene behind is only a backdrop, and no game.
    pub fn is_title(&self) -> bool {
        self.stack.first().is_some_and(|open| open.page == MenuPage::Main)
    }

    /// Returns whether `page` is in front, or just behind a dialog.
    pub fn shows(&self, page: &MenuPage) -> bool {
        self.stack
            .iter()
            .rfind(|open| !matches!(open.page, MenuPage::Dialog(_)))
            .is_some_and(|open| open.page == *page)
    }

    /// Returns what the split view shows, while its page is in front or just behind a dialog.
    pub fn comparison(&self) -> Option<&OptionComparison> {
        match &self.stack.iter().rfind(|open| !matches!(open.page, MenuPage::Dialog(_)))?.page {
            MenuPage::Compare(comparison) => Some(comparison),
            _ => None,
        }
    }

    /// Returns the crafting page's focused recipe, or the nearest one if the focus is on another row.
    pub(super) fn focused_recipe<'a>(&self, content: &'a Content) -> Option<&'a CraftingRecipe> {
        let OpenMenuPage { page: MenuPage::Crafting(group), focus, .. } = self.stack.last()? else {
            return None;
        };
        crafting::recipes(content, *group).take((*focus).max(1)).last()
    }

    fn is_on_map(&self) -> bool {
        self.stack.last().is_some_and(|open| open.page == MenuPage::Map)
    }

    pub fn go_back(&mut self) {
        self.stack.pop();
    }

    /// Closes every page, and then opens `page` if there is one.
    pub fn reset_to(&mut self, page: Option<MenuPage>) {
        self.stack.clear();
        if let Some(page) = page {
            self.open(page);
        }
    }

    pub fn open(&mut self, page: MenuPage) {
        self.stack.push(OpenMenuPage { focus: page.first_focus(), page, scroll: 0 });
        self.dragged = None;
        self.hit_boxes = Vec::new();
        self.map_view = MapView::default();
    }

    pub fn dialog(&self) -> Option<&MenuDialog> {
        match &self.stack.last()?.page {
            MenuPage::Dialog(dialog) => Some(dialog),
            _ => None,
        }
    }

    /// Replaces any open dialog. One of the same kind is updated in place, and keeps its focus.
    pub fn show_dialog(&mut self, dialog: MenuDialog) {
        let same_kind =
            |open: &MenuDialog| std::mem::discriminant(open) == std::mem::discriminant(&dialog);
        match self.stack.last_mut().map(|open| &mut open.page) {
            Some(MenuPage::Dialog(open)) if same_kind(open) => *open = dialog,
            _ => {
                self.close_dialog();
                self.open(MenuPage::Dialog(dialog));
            }
        }
    }

    /// Returns the text that is being typed, and the most characters that it may have.
    pub fn edited_text(&mut self) -> Option<(&mut String, usize)> {
        match &mut self.stack.last_mut()?.page {
            MenuPage::Dialog(MenuDialog::Typing { field, text, .. }) => {
                Some((text, field.max_chars()))
            }
            _ => None,
        }
    }

    pub fn close_dialog(&mut self) {
        self.stack.pop_if(|open| matches!(open.page, MenuPage::Dialog(_)));
    }

    pub fn take_requests(&mut self) -> Vec<MenuRequest> {
        let requests = std::mem::take(&mut self.requests);
        for request in &requests {
            if let (MenuRequest::ReplacePage(page), Some(open)) = (request, self.stack.last_mut()) {
                open.page = page.clone();
            }
        }
        requests
    }

    /// Returns how many pages are open and what has the focus, which tells whether something moved.
    pub fn cursor(&self) -> (usize, Option<(&'static str, usize, usize)>) {
        (
            self.stack.len(),
            self.stack.last().map(|open| (open.page.name(), open.focus, self.binding_slot)),
        )
    }

    /// Returns the names of the page in front and of the row with the focus.
    pub fn focus_names(&self, context: &MenuContext) -> Option<(&'static str, String)> {
        let open = self.stack.last()?;
        Some((open.page.name(), self.focused_row(context).map(|row| row.id).unwrap_or_default()))
    }

    fn focused_row(&self, context: &MenuContext) -> Option<MenuRow> {
        let open = self.stack.last()?;
        open.page.rows(context).into_iter().nth(open.focus)
    }

    /// Counts down, in real time, the wait for a key to bind.
    pub fn advance(&mut self, seconds: f32) {
        if let Some(MenuPage::Dialog(MenuDialog::Listening { seconds_left, .. })) =
            self.stack.last_mut().map(|open| &mut open.page)
        {
            *seconds_left -= seconds;
            if *seconds_left <= 0.0 {
                self.close_dialog();
            }
        }
    }

    /// LB is bound only as it comes up, since another button may yet join it.
    pub fn release(&mut self, key: InputKey, context: &MenuContext) {
        self.end_drag();
        if key == InputKey::PadLB
            && std::mem::take(&mut self.is_lb_down)
            && let Some(&MenuDialog::Listening { control, slot, .. }) = self.dialog()
        {
            self.try_bind(key, control, slot, context);
        }
    }

    fn try_bind(
        &mut self,
        key: InputKey,
        control: BindableAction,
        slot: usize,
        context: &MenuContext,
    ) {
        if key.is_gamepad() == (slot == KeyBinding::PAD_SLOT) {
            self.close_dialog();
            self.bind(control, slot, Some(key), context);
        }
    }

    /// Handles any key, mouse button or gamepad button that goes down.
    pub fn press(&mut self, key: InputKey, context: &MenuContext) {
        if let Some(&MenuDialog::Listening { control, slot, .. }) = self.dialog() {
            if key.opens_menu() {
                self.close_dialog();
            } else if key == InputKey::PadLB {
                self.is_lb_down = true;
            } else {
                self.try_bind(key, control, slot, context);
            }
            return;
        }
        if let Some(shortcut) = self.stack.last().and_then(|open| open.page.shortcut())
            && context.settings.bindings[shortcut].keys().any(|bound| bound == key)
        {
            self.go_back();
            return;
        }
        if self.is_on_map()
            && let Some(input) = MapView::input_of(key)
        {
            return self.navigate(input, context);
        }
        match key {
            InputKey::MouseLeft => self.click(context),
            InputKey::MouseRight => self.navigate(MenuInput::Clear, context),
            InputKey::WheelUp => self.scroll(false, context),
            InputKey::WheelDown => self.scroll(true, context),
            _ => {
                if let Some(input) = MenuInput::from_key(key) {
                    self.navigate(input, context);
                }
            }
        }
    }

    pub fn navigate(&mut self, input: MenuInput, context: &MenuContext) {
        if self.is_on_map() && input != MenuInput::Back {
            let pin = self.map_view.navigate(input);
            return self
                .requests
                .extend(pin.map(|at| MenuRequest::Server(PlayerRequest::TogglePin(at))));
        }
        let Some(open) = self.stack.last_mut() else { return };
        let mut rows = open.page.rows(context);
        let cycle = |index: usize, count: usize, forward: bool| {
            (index + if forward { 1 } else { count - 1 }) % count
        };
        match (input, &open.page) {
            (MenuInput::Back, page) => {
                if let Some(action) = page.on_back() {
                    self.apply(action, context);
                }
            }
            (MenuInput::NextTab | MenuInput::PreviousTab, &MenuPage::Settings(tab)) => {
                let tabs = SettingsTab::VARIANTS;
                let next = cycle(tab as usize, tabs.len(), input == MenuInput::NextTab);
                self.apply(MenuAction::SwitchTab(tabs[next]), context);
            }
            (MenuInput::NextTab | MenuInput::PreviousTab, &MenuPage::Crafting(group)) => {
                let game = context.lobby.game.as_ref();
                let count =
                    game.map_or(1, |game| crafting::recipe_groups(&game.content).len().max(1));
                open.page = MenuPage::Crafting(cycle(group, count, input == MenuInput::NextTab));
                open.focus = 0;
            }
            // The page has lost rows since the focus was placed.
            _ if open.focus >= rows.len() => open.focus = 0,
            (MenuInput::Up | MenuInput::Down, _) => {
                open.focus = cycle(open.focus, rows.len(), input == MenuInput::Down)
            }
            _ => {
                let row = rows.swap_remove(open.focus);
                self.activate_row(row, input, context);
            }
        }
    }

    fn activate_row(&mut self, row: MenuRow, input: MenuInput, context: &MenuContext) {
        match (row.widget, input) {
            (
                MenuWidget::Button(action)
                | MenuWidget::Link(_, action)
                | MenuWidget::Value(_, action)
                | MenuWidget::Purchase { is_affordable: true, action, .. },
                MenuInput::Accept,
            ) => self.apply(action, context),
            (MenuWidget::Binding(_), MenuInput::Left) => {
                self.binding_slot = self.binding_slot.saturating_sub(1)
            }
            (MenuWidget::Binding(_), MenuInput::Right) => {
                self.binding_slot = (self.binding_slot + 1).min(KeyBinding::PAD_SLOT)
            }
            (MenuWidget::Binding(control), MenuInput::Accept) => {
                self.show_dialog(MenuDialog::listening(control, self.binding_slot))
            }
            (MenuWidget::Binding(control), MenuInput::Clear) => {
                self.bind(control, self.binding_slot, None, context)
            }
            (MenuWidget::Choices(choices), _) => self.requests.extend(choices.request_for(input)),
            _ => {}
        }
    }

    fn bind(
        &mut self,
        control: BindableAction,
        slot: usize,
        key: Option<InputKey>,
        context: &MenuContext,
    ) {
        let mut binding = context.settings.bindings[control];
        binding.0[slot] = key;
        self.requests
            .push(MenuRequest::Set { key: control.setting_key(), value: binding.to_string() });
    }

    fn apply(&mut self, action: MenuAction, context: &MenuContext) {
        match action {
            MenuAction::Request(request) => self.requests.push(request),
            MenuAction::Open(page) => self.open(page),
            MenuAction::Close(request) => {
                self.stack.pop();
                self.requests.extend(request);
            }
            MenuAction::SwitchTab(tab) => {
                self.stack.pop();
                self.open(MenuPage::Settings(tab));
            }
            MenuAction::ResetTab(tab) => {
                self.requests.extend(settings::reset_requests(tab, context))
            }
        }
    }
}

#[cfg(test)]
mod tests;
